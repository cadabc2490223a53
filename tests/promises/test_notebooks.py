"""The release's lessons and solutions run unchanged, and their checks end as they did."""

import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.patience import SECONDS
from tests.promises.release import FIRST, unpack
from tests.students import ROOT

pytestmark = pytest.mark.slow


def case(name, released):
    """nbval asks more of a notebook than this test does, so an unchanged one is left to it."""
    unchanged = (ROOT / name).is_file() and (ROOT / name).read_bytes() == released
    return pytest.param(name, marks=[pytest.mark.same_as(name)] * unchanged)


with zipfile.ZipFile(FIRST / "work-folder.zip") as archive:
    NOTEBOOKS = [
        case(name, archive.read(name))
        for name in archive.namelist()
        if re.match("notebooks/|solutions/", name)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return unpack("work-folder.zip", tmp_path_factory.mktemp("released"))


def endings(notebook):
    """Each cell's errors and verdicts. The wording around them is free to change."""
    words = r"✓ Passed\.|Not yet\.|Not started\.|Not checked\.|The widget has gone wrong"
    return [
        [
            output.get("ename") or re.findall(words, output.get("data", {}).get("text/plain", ""))
            for output in cell.get("outputs", ())
            if output.output_type in ("error", "execute_result")
        ]
        for cell in notebook.cells
    ]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_released_notebook_runs(folder, name):
    notebook = nbformat.read(folder / name, 4)
    stored = endings(notebook)
    client = NotebookClient(notebook, allow_errors=True, store_widget_state=False)
    client.startup_timeout = client.iopub_timeout = SECONDS
    client.execute(cwd=str((folder / name).parent))
    assert endings(notebook) == stored
