"""Nothing that a notebook shows gives away the answer to one of its questions."""

import base64
import copy
import html
import json
import re
from itertools import takewhile
from urllib.parse import unquote

import nbformat
import pytest

from cardkit.release.build import fold_giveaways
from tests.students import ROOT

NOTEBOOKS = sorted([*ROOT.glob("notebooks/*_*.ipynb"), *ROOT.glob("exercises/*.ipynb")])
EACH = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
FOLD = re.compile(r"<details>.*?</details>", re.DOTALL)
PICTURE = re.compile(r'src="data:image/svg\+xml(;base64)?,([^"]*)"')
# A shorter run of words or values may turn up anywhere by chance.
TELLING = 4


def cells_of(path):
    return nbformat.reads(path.read_text(encoding="utf-8"), 4).cells


def page_of(cell):
    """All that a cell shows besides its code, as HTML."""
    if cell.cell_type == "markdown":
        return cell.source
    forms = (output.get("data", {"text/plain": output.get("text", "")}) for output in cell.outputs)
    return "\n".join(form.get("text/html") or html.escape(form["text/plain"]) for form in forms)


def words(page):
    text = html.unescape(re.sub(r'<img [^>]*?alt="([^"]*)"[^>]*>|<[^>]*>', r" \1 ", page))
    return re.findall(r"[♣♢♡♠]?-?\w+", text)


def drawn(page):
    """The cards and the tags in its pictures."""
    pictures = [
        base64.b64decode(data).decode() if is_base64 else unquote(data)
        for is_base64, data in PICTURE.findall(page)
    ]
    return set(re.findall(r">([^<>]+)</text>", "".join(pictures)))


def giveaways(cells):
    """Yield each prediction's number, with that of a later cell in its section which tells.

    Folded outputs count too, since Run All unfolds them, and so does GitHub.
    """
    for number, cell in enumerate(cells):
        if not (
            fold := re.search(r"The answer is (.*?)\. The cell shows:(.*)", page_of(cell), re.S)
        ):
            continue
        result = re.sub(r"<p .*", "", fold[2].partition("</p>")[2], flags=re.DOTALL)
        secrets = [" ".join(part) for part in map(words, (fold[1], result)) if len(part) >= TELLING]
        section = takewhile(lambda later: not later.source.startswith("## "), cells[number + 1 :])
        for other, later in enumerate(section, start=number + 1):
            seen = FOLD.sub("", page_of(later))
            is_told = any(f" {secret} " in f" {' '.join(words(seen))} " for secret in secrets)
            is_drawn = len(drawn(result)) >= TELLING and drawn(result) == drawn(seen)
            if is_told or is_drawn:
                yield number, other


@EACH
def test_no_later_cell_shows_what_a_prediction_hides(path):
    assert list(giveaways(cells_of(path))) == []


@EACH
def test_the_stored_outputs_after_a_question_are_folded(path):
    cells = cells_of(path)
    fold_giveaways(rebuilt := copy.deepcopy(cells))
    assert json.dumps(rebuilt, sort_keys=True) == json.dumps(cells, sort_keys=True)


def test_the_welcomes_solution_does_not_stand_open_under_its_puzzle():
    (cell,) = [c for c in cells_of(ROOT / "notebooks/00_welcome.ipynb") if "solution(" in c.source]
    assert cell.metadata.jupyter.outputs_hidden


def test_the_welcome_has_its_quiz_before_the_student_breaks_the_function():
    text = "\n".join(cell.source for cell in cells_of(ROOT / "notebooks/00_welcome.ipynb"))
    assert text.index("quiz(cards_left)") < text.index("Break ")
