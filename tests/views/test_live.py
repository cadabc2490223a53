"""What every widget does about replaced code and about long work."""

import asyncio
import random

import pytest

from cardkit.blackjack import link
from cardkit.views import DealerPanel, EightsTable, ShuffleLab, Stepper, TrickTable, progress
from tests.students import define

OLD = "def mine(*given):\n    return helper(given)\ndef helper(given):\n    return None\n"
DECK = (
    "from cardkit import blackjack\nclass Deck(blackjack.CardDeck):\n"
    "    def shuffle(self):\n        super().shuffle()\n"
)


def run_again(old, source, name):
    """Run another cell in the notebook that a function came from."""
    space = old.__globals__
    new = define(source, name)
    space[name] = type(old)(new.__code__, space) if type(new) is type(old) else new


@pytest.mark.parametrize(
    "make",
    [
        lambda mine: TrickTable(deal=mine),
        lambda mine: EightsTable(bots={2: mine}),
        lambda mine: EightsTable(is_playable=mine),
        lambda mine: DealerPanel(play=mine),
        lambda mine: ShuffleLab(mine, shuffles=10),
        lambda mine: Stepper(mine, 1),
    ],
)
@pytest.mark.parametrize("name", ["mine", "helper"])
def test_a_widget_says_when_its_code_has_changed_and_only_then(make, name):
    view = make(mine := define(OLD, "mine"))
    run_again(mine, "# A comment.\n" + OLD, name)
    assert "Out of date" not in repr(view)
    run_again(mine, OLD.replace("return", "x = 1\n    return"), name)
    assert repr(view).startswith(f"Out of date. You have changed `{name}`")


def test_a_new_class_outdates_the_lab_and_the_objects_of_the_old_one():
    kind = define(DECK, "Deck")
    lab, deck = ShuffleLab(kind, shuffles=10), kind()
    run_again(kind.shuffle, DECK.replace("super().shuffle()", "pass"), "Deck")
    lab.press("100 more")
    assert repr(lab).startswith("Out of date. You have changed `Deck.shuffle`")
    assert "Run the cell that makes your `Deck`" in repr(Stepper(deck.shuffle))


def test_slices_of_any_length_give_the_same_result_and_leave_no_trace(monkeypatch):
    code = (
        "import random\ncalls = []\ndef mix(hand):\n    calls.append(1)\n"
        "    if len(calls) % 3:\n        random.shuffle(hand)\n"
    )
    mix, state = define(code, "mix"), random.getstate()
    whole = repr(ShuffleLab(mix, shuffles=60, seed=1))
    monkeypatch.setattr(progress, "_A_SLICE", 0)
    assert repr(ShuffleLab(mix, shuffles=60, seed=1)) == whole
    assert mix.__globals__["calls"] == [] and random.getstate() == state


def test_a_slow_shuffle_is_made_as_often_as_was_asked():
    slow = define("def slow(hand):\n    for _ in range(600):\n        pass\n", "slow")
    lab = ShuffleLab(slow, shuffles=10)
    lab.press("10,000 more")
    assert "made 10,010 shuffles" in repr(lab)


def test_stop_keeps_the_shuffles_so_far_and_more_can_be_asked_for_meanwhile(monkeypatch):
    async def play():
        lab = ShuffleLab(random.shuffle, shuffles=10)
        monkeypatch.setattr(progress, "_A_SLICE", 0)
        for label in ("1,000 more", "100 more"):
            lab._controls[label].click()
        assert "1 of 1,099 shuffles" in lab._verdict_box.value
        lab.press("Stop")
        await asyncio.sleep(0.05)
        return repr(lab)

    assert "made 12 shuffles" in asyncio.run(play())


def test_the_lab_says_when_it_is_full(monkeypatch):
    monkeypatch.setattr("cardkit.views.blackjack.shuffle_lab._MOST", 50)
    lab = ShuffleLab(random.shuffle, shuffles=10)
    lab.press("100 more")
    assert "made 50 shuffles. That is the most that the lab keeps." in repr(lab)


NODES = """
class Node:
    def __init__(self, card, next=None):
        self.card = card
        next = next
class Pile:
    def top():
        return 1
    def add(card):
        return card
def push(head, card):
    return Node(card, head)
def remove(head, card):
    return head
def pile():
    return Pile()
def uncalled():
    return pile
"""


@pytest.mark.parametrize(
    ("name", "given", "words"),
    [
        ("remove", [link("AS 7H")], "`remove` takes 2 values (`head, card`), and was given 1."),
        ("pile", [1], "`pile` takes 0 values, and was given 1."),
        ("push", [None, "AS"], "returned a `Node` that has no `.next`"),
        ("pile", [], "returned an object of the class `Pile`"),
        ("uncalled", [], "returned `pile` itself, without calling it"),
    ],
)
def test_the_stepper_says_what_became_of_an_odd_call(name, given, words):
    stepper = Stepper(define(NODES, name), *given)
    stepper.press("End")
    assert words in repr(stepper)


def test_the_stepper_names_a_missing_self():
    pile = define(NODES, "Pile")()
    assert "needs `self`" in repr(Stepper(pile.top)) and "result" not in repr(Stepper(pile.top))
    assert "must be `self`" in repr(Stepper(pile.add, "AS"))
