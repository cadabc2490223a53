import pytest

from cardkit.student.work_folder import create_progress_file
from tests.kernel import running_kernel


@pytest.fixture
def work(tmp_path):
    (tmp_path / "exercises").mkdir()
    create_progress_file(tmp_path)
    return tmp_path


@pytest.fixture
def fresh(work):
    """A kernel that has imported nothing, for a test that spoils it."""
    with running_kernel(work / "exercises") as kernel:
        yield kernel


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with running_kernel(tmp_path_factory.mktemp("cells")) as kernel:
        kernel.run("from cardkit import card, cards, check")
        yield kernel
