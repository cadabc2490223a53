"""What the slides ask of their kernel: each cell's own variables, and its calls in the stepper."""

import os
import random
from types import SimpleNamespace

import pytest
from IPython.core.compilerop import CachingCompiler

from cardkit.release import slide_kernel
from cardkit.release.slide_kernel import START, keep, prepare, rewind, step_through
from cardkit.runner.kernel import PAGE

FUNCTIONS = """
from cardkit.views import rehearse
def double(number, times=2):
    return times * number
def ask():
    return input("Who? ")
total, hand = 1, [5, 6]
"""


@pytest.fixture
def variables(monkeypatch, tmp_path):
    """A shell that has run one cell, under the key "first"."""
    shell = SimpleNamespace(
        user_ns={"__name__": "__main__"}, compile=CachingCompiler(), transform_cell=str
    )
    monkeypatch.setattr(slide_kernel, "current_shell", lambda: shell)
    for setting, value in vars(PAGE).items():  # `prepare` changes these.
        monkeypatch.setattr(PAGE, setting, value)
    monkeypatch.chdir(tmp_path.parent)
    prepare(str(tmp_path))
    assert tmp_path.samefile(os.curdir)
    exec(compile(FUNCTIONS, shell.compile.cache(FUNCTIONS), "exec"), shell.user_ns)
    keep("first")
    return shell.user_ns


def test_a_cell_starts_from_what_the_one_before_it_left(variables):
    exec("same = hand; hand.append(7); total = 2", variables)
    keep("second")
    rewind("first")
    assert (variables["hand"], variables["total"], "same" in variables) == ([5, 6], 1, False)
    rewind(START)
    assert "hand" not in variables
    rewind("second")
    assert variables["same"] is variables["hand"] == [5, 6, 7]


def test_random_numbers_come_again_unless_new_ones_are_wanted(variables):
    drawn = []
    for new_chance in (False, False, True):
        rewind("first", new_chance)
        drawn.append(random.random())
    assert drawn[0] == drawn[1] != drawn[2]


@pytest.mark.parametrize(
    ("source", "number", "call", "ending"),
    [
        ("print(double(3), double(4, times=5))", 0, "double(3)", "returned `6`"),
        ("print(double(3), double(4, times=5))", 1, "double(4, times=5)", "returned `20`"),
        ("double(3)", 1, "The whole cell", "Finished."),
        ("double(3)", 2, "double(3)", "returned `6`"),
        ("hand.append(1)\nfor n in hand:\n    double(hand)", 0, "double(hand)", "1, 5, 6, 1]"),
        ("rehearse(ask, typed=['Ann'])", 0, "rehearse(ask, typed=['Ann'])", 'returned `"Ann"`'),
        ("for n in hand:\n    total += n\nprint(total)", 0, "The whole cell", "12"),
        ("print(len('''a\nb'''))", 0, "The whole cell", "printed:\n    3"),
        ("while True:\n    pass", 0, "The whole cell", "Stopped."),
        ("def broken(:", 0, None, "nothing to step through"),
    ],
)
def test_a_cells_calls_open_in_the_stepper(variables, monkeypatch, source, number, call, ending):
    shown = []
    monkeypatch.setattr(slide_kernel, "display", lambda *seen, **about: shown.append((seen, about)))
    step_through(source, "first", number)
    [([view], about)] = shown
    if call:
        assert about == {"metadata": {"call": call}}
        view.press("End")
    assert ending in repr(view)
