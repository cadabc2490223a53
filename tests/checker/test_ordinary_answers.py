"""Wrong answers to ordinary tasks, in which right code stands temptingly close to the fault."""

import re

import pytest

from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.checker import examine
from tests.students import ROOT, define

FOLDER = ROOT / "tests/wrong_answers"


@pytest.mark.parametrize(
    ("name", "number", "said", "unsaid"),
    [
        ("Playlist", 2, "? `current` gives a wrong result", "✗"),
        ("averages", 7, 'So `"Ann"`, which it had, is lost', "no line ever adds"),
        ("averages", 9, "you need a dictionary", "wrong way round"),
        ("border_sum", 2, "never looks at the `4`", "Where should this loop start"),
        ("border_sum", 9, "hides the function `sum`", "wrong way round"),
        ("running_totals", 5, "So `5` counts twice", "No `if`"),
        ("to_binary", 7, "a case to end the calls at", "No `if`"),
        ("top_scorer", 5, "No turn of the loop changes `bestScore`", "lets the wrong value"),
    ],
)
def test_right_code_is_not_blamed(name, number, said, unsaid):
    course = load_course(FOLDER / OWN_FILE)
    text = (FOLDER / f"{name}.txt").read_text(encoding="utf-8")
    source = re.split(r"^--- .+\n", text, flags=re.M)[number]
    message = examine(course[name], define(source, name), course).message
    assert said in message and unsaid not in message, message
