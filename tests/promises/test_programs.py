"""A program, a notebook or an exercises file that was written for the release still works."""

import json
import shutil

import pytest

from cardkit import check, hint, progress
from tests.promises import surface
from tests.promises.release import FIRST, SECOND
from tests.students import define

RELEASED = {one.name: json.loads((one / "surface.json").read_bytes()) for one in (FIRST, SECOND)}
NAMES = surface.names()


@pytest.mark.parametrize(
    ("release", "name"), [(one, name) for one in RELEASED for name in RELEASED[one]["names"]]
)
def test_a_public_name_takes_what_it_took(release, name):
    then, now = RELEASED[release]["names"][name], NAMES[name]
    # Every old call gave what was required, so none can tell that it has gained a default.
    now = [[name, kind, None if [name, kind, None] in then else given] for name, kind, given in now]
    by_place = [one for one in then if one[1] != "KEYWORD_ONLY"]
    assert now[: len(by_place)] == by_place
    assert [one for one in then if one not in now] == []
    assert [one[0] for one in now if one not in then and one[2] is None] == []


@pytest.mark.parametrize("release", RELEASED)
def test_every_command_and_flag_is_there(release):
    now = surface.commands()
    for command, flags in RELEASED[release]["commands"].items():
        assert set(flags) <= set(now[command]), command


@pytest.fixture
def instructors_file(new_student):
    shutil.copy(FIRST / "cardkit_exercises.py", new_student)


@pytest.mark.usefixtures("instructors_file")
@pytest.mark.parametrize(
    ("name", "body", "status", "mistake"),
    [
        ("count_red(hand)", "return len([c for c in hand if c.suit in 'HD'])", "passed", None),
        ("count_red(hand)", "return sum(c.suit == 'H' for c in hand)", "failed", "hearts-only"),
        ("count_red(hand)", "pass", "not started", None),
        ("take_top(stock)", "return stock.pop(0)", "passed", None),
        # With `in_place` and a returned result, only that result counts.
        ("take_top(stock)", "return stock[0]", "passed", None),
        ("take_top(stock)", "return stock.pop()", "failed", None),
        # Neither a prompt nor a complaint was required.
        ("ask_bet(most)", "return next(int(t) for t in iter(input, 0) if t < '6')", "passed", None),
        ("ask_bet(most)", "return int(input())", "failed", None),
    ],
)
def test_an_instructors_file_gives_the_verdicts_that_it_gave(name, body, status, mistake):
    verdict = check(define(f"def {name}:\n    {body}", name.partition("(")[0]))
    assert (verdict.status, verdict.mistake) == (status, mistake)


@pytest.mark.usefixtures("instructors_file")
def test_an_instructors_lessons_have_hints_and_progress():
    assert "Which two suits are red?" in hint("count_red").message
    check(define("def count_red(hand): return -1", "count_red"))
    message = progress().message
    assert "✗ count_red" in message and "take_top is still to do (extra credit)" in message
    assert "12 Bets ○ not started" in message
