"""tests/plugin.py, on a small suite of its own."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.classes import write
from tests.students import ROOT

pytestmark = pytest.mark.slow

SUITE = {
    "tests/trick/test_a.py": """
import pytest
def test_new(): pass
@pytest.mark.slow
def test_slow(): pass
@pytest.mark.sampled(1, by=lambda n: n % 2)
@pytest.mark.parametrize("n", range(6))
def test_many(n): pass
@pytest.mark.same_as("notebooks/01_input_loop.ipynb")
def test_twin(): pass
""",
    "tests/test_b.py": "import pytest\ndef test_skipped(): pytest.skip()",
}


@pytest.fixture
def run(tmp_path):
    for name in ("pyproject.toml", "tests/plugin.py", "notebooks/01_input_loop.ipynb"):
        write(tmp_path, {name: (ROOT / name).read_bytes()})
    for name in ("__init__.py", "patience.py"):
        shutil.copy(ROOT / "tests" / name, tmp_path / "tests")
    write(tmp_path, SUITE)

    def run(*options):
        return subprocess.run(
            [sys.executable, "-m", "pytest", *options],
            cwd=tmp_path,
            env=os.environ | {"CARDKIT_NO_SKIPS": "1", "PYTHONIOENCODING": "utf-8"},
            capture_output=True,
            encoding="utf-8",
        )

    return run


def test_a_skip_on_a_worker_fails_a_run_that_allows_none(run):
    done = run("-n", "2", "tests")
    assert "2 workers" in done.stdout and "9 passed, 1 skipped" in done.stdout
    assert done.returncode == 1 and "CARDKIT_NO_SKIPS is set" in done.stdout


def test_a_single_file_needs_no_workers(run):
    done = run("tests/trick/test_a.py")
    assert done.returncode == 0 and "workers" not in done.stdout


def test_the_quick_run_has_its_own_folders_and_a_case_of_each_kind(run):
    listed = re.findall("::(.*)", run("--collect-only", "-q", "--quick").stdout)
    assert listed == ["test_new", "test_many[0]", "test_many[1]", "test_twin"]


@pytest.mark.parametrize(
    ("options", "kept"),
    [([], False), (["--deselect", "notebooks/01_input_loop.ipynb::Cell 3"], True)],
)
def test_a_twin_is_left_out_only_if_the_whole_notebook_runs(run, options, kept):
    listed = run("--collect-only", "-q", *options).stdout
    assert "Cell 2" in listed and ("test_twin" in listed) == kept
