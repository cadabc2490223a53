"""show_chain, the stepper and plot_cost."""

import random
import re
from xml.etree import ElementTree

import pytest

from cardkit import card, check
from cardkit.blackjack import CardDeck, link
from cardkit.common.usage import UsageError
from cardkit.runner.chains import Camera
from cardkit.views import Stepper, chain_art, pictures, plot_cost, show_chain
from tests.students import define, sample_answer

CODE = """
    import random
    from cardkit.blackjack import Node, length, node_at

    def insert(node, card):
        new = Node(card)
        node.next = new
        new.next = node.next

    def endless(head):
        while head is not None:
            head.next

    def walking(head):
        for index in range(length(head)):
            node_at(head, index).card = random.random()
"""


def test_the_callers_variables_are_found_and_text_stays_text(monkeypatch):
    monkeypatch.setattr(pictures, "display", (shown := []).append)
    first = link(["<b>", 2, 3])
    second = first.next
    show_chain(first, end=second.next)
    assert repr(shown[0]) == '[first] "<b>" → [second] 2 → [end] 3 → None'
    assert "<b>" not in shown[0]._repr_html_()


def test_52_cards_wrap_into_rows_that_fit_a_narrow_pane():
    deck = CardDeck()
    deck.construct_deck()
    (scene,) = chain_art.scenes([Camera().photo({"deck": deck})], tidy=True)
    ranks = [text.text for text in ElementTree.fromstring(chain_art.svg(scene)).iter()]
    assert scene.size[0] <= 520 and ranks.count("Q") == 4


def test_the_stepper_goes_both_ways_on_a_copy():
    head = link("AS 7H")
    stepper = Stepper(define(CODE, "insert"), head, card("QC"))
    start = repr(stepper)
    stepper.press("Next", "Next")
    assert "new.next = node.next" in repr(stepper) and "Cut off: ♡7" in repr(stepper)
    stepper.press("End")
    assert "Finished." in repr(stepper) and "back to ♣Q (a loop)" in repr(stepper)
    stepper.press("Next", "Back", "Back", "Back", "Back")
    assert repr(stepper) == start and head.next.card == card("7H")


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [("endless", [link("AS")], "had not ended"), ("insert", [None, 1], "AttributeError")],
)
def test_the_stepper_ends_where_the_call_went_wrong(name, arguments, words):
    stepper = Stepper(define(CODE, name), *arguments)
    stepper.press("End")
    assert "Stopped." in repr(stepper) and words in repr(stepper)


def test_the_stepper_wants_a_function():
    with pytest.raises(UsageError, match="no brackets"):
        Stepper(3)


@pytest.mark.usefixtures("new_student")
@pytest.mark.parametrize(
    ("exercise", "mistake"), [("push", "links-to-itself"), ("CardDeck", "last-link-set")]
)
def test_a_failed_check_shows_before_and_after_and_steps_through_that_call(exercise, mistake):
    state = random.getstate()
    verdict = check(sample_answer(exercise, mistake), exercise)
    assert len(re.findall(r"<div>(Before|After)[^<]*</div><img ", verdict._repr_html_())) == 2
    stepper = verdict.step_through()
    assert "(a loop)" not in repr(stepper)
    stepper.press("End")
    ending = re.search(r"\S+ → back to \S+ \(a loop\)", repr(stepper))[0]
    assert ending in verdict.message and random.getstate() == state


def test_the_cost_is_counted_in_links():
    lines = repr(plot_cost(define(CODE, "walking"))).splitlines()
    assert f"(52, {52 + sum(range(52))})" in lines[1] and "(52, 52)" in lines[2]
    assert "did not finish on 13 nodes" in plot_cost(define(CODE, "endless")).message
