"""Each release's lessons and solutions run unchanged, and their checks end as they did."""

import json
import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from cardkit.common.notebooks import code_sources, is_code, output_text, outputs_of, source_of
from tests.patience import SECONDS
from tests.promises.release import FIRST, SECOND
from tests.students import ROOT

ARCHIVES = (FIRST / "work-folder.zip", SECOND / "notebooks.zip")
IMPORT = re.compile(r"^(?:from [\w.]+ )?import (?:\([^)]*\)|.*)\n?", re.MULTILINE)
VERDICTS = re.compile(r"✓ Passed\.|Not yet\.|Not started\.|Not checked\.|The widget has gone wrong")


def released_notebooks():
    for path in ARCHIVES:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if re.fullmatch(r"(notebooks|solutions)/.*\.ipynb", name):
                    yield path, name, json.loads(archive.read(name))["cells"]


def ending(cell):
    """A cell's errors and verdicts. The wording around them is free to change."""
    return [
        output.get("ename") or VERDICTS.findall(output_text(output))
        for output in outputs_of(cell)
        if output["output_type"] in ("error", "execute_result")
    ]


def steps(cells):
    return [(IMPORT.sub("", source_of(cell)), ending(cell)) for cell in filter(is_code, cells)]


def is_within_todays(name, cells):
    """Whether today's notebook has each of these cells, in order and with the same ending."""
    if not (ROOT / name).is_file():
        return False
    todays = iter(steps(json.loads((ROOT / name).read_bytes())["cells"]))
    return all(step in todays for step in steps(cells))


def case(path, name, cells):
    """nbval asks more of a notebook than this test does, so what it runs is not run again."""
    marks = [pytest.mark.same_as(name)] if is_within_todays(name, cells) else []
    return pytest.param(path, name, marks=marks, id=f"{path.parent.name}-{name}")


RELEASED = list(released_notebooks())


def test_every_import_of_a_released_notebook_works():
    sources = [source for _, _, cells in RELEASED for source in code_sources(cells)]
    imports = {line for source in sources for line in IMPORT.findall(source) if "cardkit" in line}
    names = {}
    exec("\n".join(imports), names)
    assert {"check", "TrickTable", "HandInForm"} <= names.keys()


@pytest.mark.slow
@pytest.mark.parametrize(("path", "name"), [case(*notebook) for notebook in RELEASED])
def test_a_released_notebook_runs(tmp_path, path, name):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path)
    notebook = nbformat.read(tmp_path / name, 4)
    stored = list(map(ending, notebook.cells))
    client = NotebookClient(notebook, allow_errors=True, store_widget_state=False)
    client.startup_timeout = client.iopub_timeout = SECONDS
    client.execute(cwd=str((tmp_path / name).parent))
    assert list(map(ending, notebook.cells)) == stored
