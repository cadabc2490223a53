"""Make an instructor's folder, change it, and read what comes of it."""

import io
import json
import zipfile

import nbformat

from cardkit.release.editions.plan import read_plan
from cardkit.release.editions.tailoring import tailored
from tests.classes import write

RIGHT = "def count_red(hand):\n    return len([c for c in hand if c.suit in ('H', 'D')])"
HEARTS = "def count_red(hand):\n    return len([c for c in hand if c.suit == 'H'])"
WORKBOOK = "exercises/11_colours_workbook.ipynb"
SOLUTION = "solutions/11_colours_solution.ipynb"


def plan_of(folder, settings):
    return read_plan(write(folder, {"course.toml": f'title = "CS 1"\n{settings}'}))


def texts_of(plan, week=None):
    notebooks, faults = tailored(plan, week or len(plan.weeks))
    assert faults == []
    return {name: "\n\n".join(cell.source for cell in one.cells) for name, one in notebooks.items()}


def reword(path, old, new):
    """Change the text of a file, or of a notebook's cells."""
    if path.suffix == ".ipynb":
        old, new = (json.dumps(one, ensure_ascii=False)[1:-1] for one in (old, new))
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def write_notebook(path, *cells):
    """A cell is Markdown, or code if it starts with `>>> `."""
    made = [
        nbformat.v4.new_code_cell(text[4:])
        if text.startswith(">>> ")
        else nbformat.v4.new_markdown_cell(text)
        for text in cells
    ]
    write(path.parent, {path.name: nbformat.writes(nbformat.v4.new_notebook(cells=made))})


def answer(path, source):
    """Put an answer in the place of the workbook's stub."""
    notebook = nbformat.read(path, 4)
    heading = source.partition("(")[0]
    next(cell for cell in notebook.cells if cell.source.startswith(heading)).source = source
    nbformat.write(notebook, path)


def everything_in(data, name=""):
    """Yield each file of a ZIP, and of the wheels in it."""
    if not name.endswith((".zip", ".whl")):
        yield name, data
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for inner in archive.namelist():
            yield from everything_in(archive.read(inner), f"{name}/{inner}")
