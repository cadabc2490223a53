"""A failed class earns the share of its methods that work."""

import inspect
import re
import time

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.checker import examine
from cardkit.checker.credit import with_credit
from cardkit.runner import watchdog
from tests.course import instructor
from tests.marking.marked import cells, marked
from tests.students import ROOT, define

DECK = """
import random
from cardkit import card

class Link:
    def __init__(self, value, after):
        self.value, self.after = value, after

class CardDeck:
    def __init__(self):
        self.first = self.used = None
        self.size = 0

    def construct_deck(self):
        self.first = None
        self.used, self.size = None, 0
        for suit in "CDHS":
            for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split():
                self.first = Link(card(rank + suit), self.first)
                self.size += 1

    def deal(self):
        if self.first is None:
            raise IndexError("empty")
        link, self.first = self.first, self.first.after
        link.after, self.used = self.used, link
        self.size -= 1
        return link.value

    def __len__(self):
        return self.size

    def __iter__(self):
        link = self.first
        while link:
            yield link.value
            link = link.after

    def shuffle(self):
        links = []
        for link in (self.first, self.used):
            while link:
                links.append(link)
                link = link.after
        random.shuffle(links)
        self.first, self.used, self.size = None, None, len(links)
        for link in links:
            link.after, self.first = self.first, link
"""
WRONG_ERROR = ("IndexError", "ValueError")
NO_KINGS = (" Q K", " Q")
NO_MIXING = ("random.shuffle(links)", "pass")
YIELDS_LINKS = ("yield link.value", "yield link")
PILE = inspect.getsource(instructor.Pile)


def changed(source, *changes):
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


def not_working(result):
    """The methods without a tick. The list, its count and the share must agree."""
    listed = re.findall(r"^  ([✓✗○?]) `(\w+)`", result.text, re.MULTILINE)
    ticks = [sign for sign, _ in listed].count("✓")
    assert result.status == "failed" and result.share == ticks / len(listed) < 1
    assert result.text.startswith(f"{ticks} of {len(listed)} methods work.")
    return [name for sign, name in listed if sign != "✓"]


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ([WRONG_ERROR], ["deal"]),
        ([NO_KINGS], ["construct_deck"]),
        ([("card(rank + suit)", "rank + suit")], ["construct_deck"]),
        ([("        self.first = None\n", "")], ["construct_deck"]),
        ([("        self.size -= 1\n", "")], ["deal"]),
        ([("def deal(self)", "def deal()")], ["deal"]),
        ([("self.size = 0\n", "self.size = 0\n        self.construct_deck()\n")], ["__init__"]),
        ([("def __init__(self):", "def __init__(self, cards):")], ["__init__"]),
        ([YIELDS_LINKS], ["__iter__"]),
        ([NO_MIXING], ["shuffle"]),
        ([YIELDS_LINKS, NO_MIXING], ["__iter__", "shuffle"]),
        ([WRONG_ERROR, NO_MIXING], ["deal", "shuffle"]),
        ([WRONG_ERROR, ("return self.size", "return 52 * bool(self.size)")], ["deal", "__len__"]),
        ([NO_KINGS, NO_MIXING], ["construct_deck", "shuffle"]),
        ([NO_KINGS, ("return self.size", "return 0")], ["construct_deck", "__len__"]),
        ([NO_KINGS, WRONG_ERROR], ["construct_deck", "deal"]),
    ],
)
def test_each_bug_in_a_deck_costs_one_method(changes, lost):
    workbook = cells("from cardkit import check", changed(DECK, *changes), "check(CardDeck)")
    assert not_working(marked("CardDeck", workbook)) == lost


def test_a_machine_that_is_slow_between_trials_gives_the_same_share(monkeypatch):
    deck, exercise = define(changed(DECK, NO_KINGS), "CardDeck"), KIT["CardDeck"]
    verdict, trials = examine(exercise, deck, KIT), []
    monkeypatch.setattr(watchdog, "process_time", lambda: time.process_time() + 60 * len(trials))
    assert with_credit(verdict, exercise, deck, [0], trials.append)[1] == 5 / 6


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ([("pop()", "pop(0)")], ["take"]),
        ([(".append(card)", " = [card]")], ["add"]),
        ([(".append(card)", " = [card]"), ("self.cards", "self.held")], ["add"]),
        ([("self.cards.append(card)", "pass")], ["add"]),
        ([("self.cards = []", "cards = []")], ["__init__"]),
        ([("return len(self.cards)", "return 0")], ["__len__"]),
        ([("self.cards.append(card)", "pass"), ("[-1]", "[0]")], ["add", "top"]),
    ],
)
def test_an_instructors_class_earns_by_method_too(changes, lost):
    own = ROOT / "tests/course/instructor.py"
    assert not_working(marked("Pile", cells(changed(PILE, *changes)), own=own)) == lost


KITS = "from cardkit import blackjack\n"


@pytest.mark.parametrize(
    "source",
    [
        "class CardDeck:\n    pass",
        "class CardDeck:\n    def __init__(self):\n        self.head = None",
        "class CardDeck:\n    def __len__(self): return 0\n    def deal(self): raise IndexError\n"
        "    def __iter__(self): return iter([])\n    def shuffle(self): return None",
        f"{KITS}class CardDeck(blackjack.CardDeck):\n    def deal(self): return None",
        f"{KITS}{changed(DECK, NO_KINGS)}\n    shuffle = blackjack.CardDeck.shuffle",
        f"{KITS}class CardDeck:\n    def __init__(self): self.deck = blackjack.CardDeck()\n"
        "    def construct_deck(self): self.deck.construct_deck()",
    ],
)
def test_a_class_with_no_work_of_its_own_earns_nothing(source):
    result = marked("CardDeck", cells(source))
    assert (result.status != "passed", result.share, result.retried) == (True, 0, 0), result.text
