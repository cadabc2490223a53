import os

import pytest
from hypothesis import settings

from cardkit.course import student
from cardkit.course.progress_file import Progress

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def new_student(tmp_path, monkeypatch):
    """An empty folder to work in, no progress and no hints taken."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(student, "_progress", Progress())
    monkeypatch.setattr(student, "_hints_given", student.Counter())
    return tmp_path


def pytest_sessionfinish(session):
    """With CARDKIT_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CARDKIT_NO_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nCARDKIT_NO_SKIPS is set, and some tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
