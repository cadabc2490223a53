import asyncio
import json
import sys
from itertools import product

import pytest

from cardkit import check
from cardkit.blackjack import play_dealer
from cardkit.cli import main
from cardkit.common.usage import UsageError
from cardkit.trick import collect_columns, deal_columns
from cardkit.views import DealerPanel, Demo, Projector, ShuffleLab, TrickTable, plot_positions
from tests.students import ROOT, define


def table(function, seed):
    return TrickTable(collect=function, seed=seed)


def unmoved(columns, chosen):
    """<b>Not bold.</b>"""
    return columns[0] + columns[1] + columns[2]


def demo(title="Trick", make=table, **options):
    return Demo(title, make, **{"right": collect_columns, "wrong": unmoved} | options)


@pytest.fixture(scope="module")
def declared():
    cells = json.loads((ROOT / "notebooks/demos.ipynb").read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    defining = "\n\n".join(source for source in sources if "def " in source)
    return define(defining.replace("= Demo(", "= lambda: Demo("))  # Only the functions are wanted.


def test_the_notebooks_collect_agrees_with_the_reference(declared):
    for size, chosen in product((3, 21, 27), (1, 2, 3)):
        columns = deal_columns(range(size))
        assert declared["collect"](columns, chosen) == collect_columns(columns, chosen)


@pytest.mark.parametrize(
    ("name", "exercise"),
    [("pick_up", "collect_columns"), ("play_hand", "play_dealer"), ("pick_card", "choose_card")],
)
def test_each_bug_is_one_that_the_checker_names(new_student, declared, name, exercise):
    assert check(declared[name], exercise).mistake


def test_reset_keeps_the_bug_and_the_projector_starts_afresh():
    trick = demo(seed=3)
    start = repr(trick)
    assert start == f"Trick, with seed 3.\n{TrickTable(seed=3)!r}"
    trick.press("Bug", "Column 1", "Play again", "Reset")
    assert repr(trick) == start.replace("seed 3.", "seed 3 and the bug.")
    trick.press("Column 1", "Code")
    assert "def unmoved" in repr(trick)
    projector = Projector(demo("Other"), trick)
    projector.press("Trick")
    assert repr(projector) == f"Tabs: Other, Trick\n{start}"


OWN = "def mine(columns, chosen):\n    return joined(columns[::-1])\n"
HELPER = "def joined(columns):\n    return columns[0] + columns[1] + columns[2]\n"


@pytest.mark.parametrize("source", [OWN + HELPER, HELPER + OWN])
def test_a_typed_function_moves_the_cards_until_the_bug_is_switched(source):
    trick = demo()
    trick._use(source)
    trick.press("Reset", "Column 1")
    expected = table(define(HELPER + OWN, "mine"), 1)
    expected.press("Column 1")
    assert repr(trick) == f"Trick, with seed 1 and typed code.\n{expected!r}"
    assert "joined" not in globals()
    trick.press("Bug", "Code")
    assert "def unmoved" in repr(trick)


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("def mine(columns, chosen)\n    return '<b>'", "Line 1: def mine(columns, chosen)\n"),
        ("columns = 3", "needs a function"),
        (f"{OWN}while True:\n    pass", "while True"),
        (f"{OWN}print(nothing)", "NameError"),
    ],
)
def test_typed_code_that_gives_no_function_leaves_the_demo_as_it_was(source, why):
    trick = demo()
    trick.press("Code")
    trick._use(source)
    assert why in repr(trick) and trick._in_use == [collect_columns]


def test_a_reset_ends_a_long_run():
    async def run_and_reset():
        def panel(function, seed):
            return DealerPanel(play=function, seed=seed)

        dealer = demo(make=panel, right=play_dealer, wrong=play_dealer)
        (old,) = dealer._stage.children
        old._controls["100 million"].click()
        dealer.press("Reset")
        played = old._tally.played
        await asyncio.sleep(0.1)
        return played, old._tally.played

    before, after = asyncio.run(run_and_reset())
    assert 0 < before == after


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: demo(seed=-1), "seed must be"),
        (lambda: demo(wrong=[]), "`wrong` needs the function"),
        (lambda: demo(make=TrickTable()), "`make` needs the function"),
        (lambda: demo(make=lambda function, seed: None), "one of the kit's widgets"),
        (lambda: Projector(TrickTable()), "one or more demos"),
    ],
)
def test_bad_options_are_named(make, cause):
    with pytest.raises(UsageError, match=cause):
        make()


EMPTY = json.dumps({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


@pytest.mark.parametrize(
    ("text", "cause"), [(None, "There is no"), ("{", "not a readable"), (f"\ufeff{EMPTY}", "BOM")]
)
def test_the_command_refuses_what_is_no_notebook(tmp_path, capsys, text, cause):
    if text:
        (tmp_path / "mine.ipynb").write_text(text, encoding="utf-8")
    assert main(["demo", str(tmp_path / "mine.ipynb")]) == 2
    assert cause in capsys.readouterr().err


def test_the_widgets_work_where_matplotlib_could_not_be_fetched(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    shuffle = define("import random\ndef mix(hand): random.shuffle(hand)", "mix")
    for view, words in ((DealerPanel(seed=1), "100 hands"), (ShuffleLab(shuffle), "No bias")):
        shown = view._repr_mimebundle_()
        assert words in shown["text/html"] and "could not be loaded" in shown["text/plain"]
    assert "could not be loaded" in plot_positions()._repr_mimebundle_()[0]["text/plain"]
