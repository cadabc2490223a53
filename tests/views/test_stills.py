"""show, rehearse and plot_positions."""

import pytest

from cardkit import cards, trick
from cardkit.views import pictures, plot_positions, rehearse, show
from tests.students import define


@pytest.fixture
def shown(monkeypatch):
    monkeypatch.setattr(pictures, "display", (displayed := []).append)
    return displayed


def test_a_picture_names_its_cards(shown):
    show(cards("AS 10H"), mark=cards("10H"))
    assert repr(shown[0]) == "[♠A, ♡10] with a star on [♡10]"
    assert 'alt="Cards: ace of spades, ten of hearts (starred)"' in shown[0]._repr_html_()


@pytest.mark.parametrize("value", [None, [], [[], []], [[1], 2], [[[1]]], list(range(999)), "<b>"])
def test_what_cannot_be_drawn_is_quoted(shown, value):
    show(value)
    assert "no cards to show" in repr(shown[0]) and "<b>" not in shown[0]._repr_html_()


def test_a_rehearsal_shows_the_typing_and_what_was_left_over():
    message = rehearse(trick.ask_column, typed=["4", 2, "3"]).message
    assert "«4»\n    Please type 1, 2 or 3." in message
    assert message.endswith('It returned `2`.\nIt never asked for `["3"]`.')


def test_a_charts_text_follows_what_is_drawn():
    chart = plot_positions()
    assert "from 1: (0, 1) (1, 8) (2, 10) (3, 11)" in repr(chart)
    chart.figure.axes[0].lines[0].set_ydata([1, 2, 3, 4])
    assert "from 1: (0, 1) (1, 2) (2, 3) (3, 4)" in repr(chart)


@pytest.mark.parametrize(
    ("move", "words"),
    [(lambda p: None, "returned `None`"), (lambda p: p + 1, "`22`"), (lambda p: 1 / 0, "by zero")],
)
def test_a_rule_that_cannot_be_plotted_is_explained(move, words):
    assert words in plot_positions(move).message


def test_a_rehearsal_shows_only_the_start_of_an_endless_loop():
    ask = define("def ask():\n    input('?')\n    while True:\n        print('No.')", "ask")
    assert rehearse(ask, typed=["4"]).message.count("    No.\n") == 4
