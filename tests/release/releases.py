"""Small releases of an edition, and a student's changes to them."""

import json

from cardkit.catalogue import correction
from cardkit.catalogue.courses import WELCOME_NOTEBOOK
from cardkit.catalogue.edition import Edition
from cardkit.catalogue.own_exercises import OWN_FILE
from tests.classes import write
from tests.students import ROOT

WORKBOOK, NEXT = "exercises/02_dealing_workbook.ipynb", "exercises/03_collecting_workbook.ipynb"
# One is in a text cell, and one in the docstring of a function that the student is to write.
CORRECTIONS = {"Try it, and then": "Try it first, and then", "Deal the hand into": "Deal it into"}


def release(folder, week=1, title="Cards 101", files=None):
    """Week 2 adds a workbook. From then on, the first has the corrections."""
    lessons = ["02_dealing", "03_collecting"][:week]
    edition = Edition(title, week, f"2027-01-{week:02}T09:00:00+00:00", lessons)
    names = [WELCOME_NOTEBOOK, WORKBOOK, NEXT][: week + 1]
    course = {name: (ROOT / name).read_text(encoding="utf-8") for name in names}
    for old, new in CORRECTIONS.items() if week > 1 else ():
        assert old in course[WORKBOOK]
        course[WORKBOOK] = course[WORKBOOK].replace(old, new)
    write(folder / "course", course | {OWN_FILE: edition.line()} | (files or {}))
    return write(folder, {"README.md": title})


def cells(path):
    return json.loads(path.read_bytes())["cells"]


def as_handed_out(path):
    """The course's cells, without what `progress()` showed when the notebook was built."""
    blank = {"outputs": [], "execution_count": None}
    return [cell | blank if cell["source"] == ["progress()"] else cell for cell in cells(path)]


def texts(path):
    """Each cell's text, without the summary that an update puts first."""
    found = ("".join(cell["source"]) for cell in cells(path))
    return [text for text in found if correction.read(text)[0] != "changes"]


def type_over(path, words, source):
    """Change the first cell that begins with these words."""
    notebook = json.loads(path.read_bytes())
    found = (cell for cell in notebook["cells"] if "".join(cell["source"]).startswith(words))
    next(found)["source"] = source
    path.write_text(json.dumps(notebook), encoding="utf-8")
