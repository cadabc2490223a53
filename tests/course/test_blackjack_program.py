"""The check of a whole dealer, on programs in many styles and with bugs planted in them.

Most of the programs play only 1,200 hands. That fails one milestone, and shows all the others.
"""

import sys
from collections import Counter
from pathlib import Path

import pytest

from cardkit.blackjack import exact_odds
from cardkit.checker import Examiner
from cardkit.course.blackjack.blackjack_program import EXERCISE, deck_judge, harness
from cardkit.course.blackjack.blackjack_program.dealer import RIGHT, WRONG_RULES, play_inferred
from cardkit.course.blackjack.blackjack_program.full_run import DeckLog
from cardkit.course.blackjack.blackjack_program.results import is_made_up
from cardkit.course.blackjack.blackjack_program.table_reader import read_results
from cardkit.runner.console import Dialogue
from cardkit.runner.program import Program
from tests.course.test_trick_program import edited

WORKED = (Path(__file__).parents[2] / "solutions" / "blackjack.py").read_text(encoding="utf-8")
PLAIN = """\
import random

class Node:
    def __init__(self, card, next=None):
        self.card, self.next = card, next

class CardDeck:
    def constructDeck(self):
        self.head = self.dealt = None
        for suit in "CDHS":
            for rank in range(1, 14):
                self.head = Node((rank, suit), self.head)

    def deal(self):
        node, self.head = self.head, self.head.next
        node.next, self.dealt = self.dealt, node
        return node.card

    def shuffle(self):
        cards = []
        for node in (self.head, self.dealt):
            while node:
                cards.append(node.card)
                node = node.next
        random.shuffle(cards)
        self.head = self.dealt = None
        for card in cards:
            self.head = Node(card, self.head)

def play(deck):
    total = aces = 0
    while total < 17:
        rank = deck.deal()[0]
        total += 11 if rank == 1 else min(rank, 10)
        aces += rank == 1
        if total > 21 and aces:
            total, aces = total - 10, aces - 1
    return total

HANDS = 1200
deck = CardDeck()
deck.constructDeck()
counts = {}
for hand in range(HANDS):
    deck.shuffle()
    score = play(deck)
    counts[score] = counts.get(score, 0) + 1
for score in range(17, 27):
    print(score, counts.get(score, 0), f"{100 * counts.get(score, 0) / HANDS:.1f}%")
"""
# A list class of its own with a dummy head, bare points in slots, a cursor, and a question.
CURSOR = """\
from random import randrange

class Link:
    __slots__ = "points", "after"
    def __init__(self, points=None, after=None):
        self.points, self.after = points, after

class Chain:
    def __init__(self):
        self.__dummy = Link()
    def push(self, points):
        self.__dummy.after = Link(points, self.__dummy.after)
    def __iter__(self):
        link = self.__dummy
        while link := link.after:
            yield link

class CardDeck:
    def __init__(self):
        self.chain = Chain()
        self.construct_deck()
    def construct_deck(self):
        for points in [11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10] * 4:
            self.chain.push(points)
    def shuffle(self):
        links = list(self.chain)
        for i in range(52):
            j = randrange(i, 52)
            links[i].points, links[j].points = links[j].points, links[i].points
        self.cursor = links[0]
    def give(self):
        points, self.cursor = self.cursor.points, self.cursor.after
        return points

def value(hand):
    total = sum(hand)
    for _ in range(hand.count(11)):
        total -= 10 * (total > 21)
    return total

if __name__ == "__main__":
    input("Press Enter to begin. ")
    hands = min(int(input("How many hands? ")), 1200)
    deck, scores = CardDeck(), []
    for _ in range(hands):
        deck.shuffle()
        hand = []
        while value(hand) < 17:
            hand.append(deck.give())
        scores.append(value(hand))
    print(*range(17, 27))
    print(*(scores.count(s) for s in range(17, 27)))
    print(*(scores.count(s) * 100 / hands for s in range(17, 27)))
    input("Press Enter to leave. ")
"""
MIX, FULL_RUN = "        random.shuffle(cards)\n", ("1200", "100_000")
ENUM = "import enum\nRank = enum.Enum('Rank', 'A B C D E F G H I J K L M')\n"
RIFFLES = """\
        for _ in range(30):
            i, j = random.randrange(52), random.randrange(52)
            cards[i], cards[j] = cards[j], cards[i]
        cut = random.randrange(52)
        cards = [cards[(cut + 7 * place) % 52] for place in range(52)]
"""
BARS = "import matplotlib.pyplot as plt\nplt.bar(list(counts), list(counts.values()))\nplt.show()\n"
WINDOW = """\
from tkinter import *
import turtle
class App(Tk):
    def __init__(self):
        super().__init__()
        Canvas(self, width=self.winfo_screenwidth() // 2).pack(side=LEFT)
App().mainloop()
while True:
    turtle.update()
"""


@pytest.fixture(autouse=True)
def fewer_shuffles(monkeypatch):
    monkeypatch.setattr(deck_judge, "SHUFFLES", 200)


def verdict_on(text, **options):
    verdict = Examiner({}, **options).examine(EXERCISE, Program("blackjack.py", text))
    assert not verdict.faults
    return verdict


def marks(verdict):
    return "".join(finding.state.value[0] for _, finding in verdict.milestones)


def findings(verdict):
    return {milestone.id: finding for milestone, finding in verdict.milestones}


def mistakes(text):
    """Return each milestone's mistake, but for the small number of hands."""
    found = {name: finding.mistake for name, finding in findings(verdict_on(text)).items()}
    return {name: id for name, id in found.items() if id not in (None, "wrong-number-of-hands")}


def test_the_worked_answer_passes_with_its_table_and_chart():
    shares = []
    verdict = verdict_on(WORKED, progress=lambda so_far, share: shares.append((so_far, share)))
    assert verdict and marks(verdict) == "✓" * 7
    assert "Score   Hands  Percent" in verdict.message and "<img" in verdict._repr_html_()
    assert shares and not any(so_far for so_far, _ in shares)


def test_a_dealer_who_burns_a_card_is_judged_by_the_odds_and_needs_no_chart():
    text = edited(
        PLAIN, *FULL_RUN, "    total = aces = 0\n", "    total = aces = deck.deal() and 0\n"
    )
    verdict = verdict_on(text)
    assert verdict and marks(verdict) == "✓✓✓✓✓✓○" and "For the A level" in verdict.message


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        CURSOR,
        edited(
            PLAIN,
            *("(rank, suit)", "'- A 2 3 4 5 6 7 8 9 10 J Q K'.split()[rank] + suit"),
            *("deck.deal()[0]", "' A234567891JQK'.index(deck.deal()[0])"),
        ),
        edited(PLAIN, "(rank, suit)", "rank + 13 * 'CDHS'.index(suit)", "()[0]", "() % 13 or 13"),
        edited(PLAIN, "(rank, suit)", "rank", "()[0]", "()"),
        ENUM + edited(PLAIN, "(rank, suit)", "(Rank(rank), suit)", "()[0]", "()[0].value"),
        edited(
            PLAIN,
            "    score = play(deck)\n",
            "    score = play(deck); print(hand, score, 'x' * 500)\n",
        ),
    ],
    ids=["tuples", "cursor", "texts", "numbers", "bare ranks", "enums", "talkative"],
)
def test_right_programs_lack_only_the_number_of_hands(text):
    verdict = verdict_on(text)
    assert marks(verdict) == "✓✓✓✗✓✓○" and "plays 1,200 hands" in verdict.message


@pytest.mark.parametrize(
    ("end", "expected", "words"),
    [
        ("class CardDeck", "○○○○○○○", "no class called `CardDeck`"),
        ("    def deal", "✓○○○○○○", "a method `shuffle`"),
        ("def play", "✓✓✓○○○○", "plays one hand"),
    ],
)
def test_a_half_written_program_hears_what_comes_next(end, expected, words):
    verdict = verdict_on(PLAIN.partition(end)[0])
    assert marks(verdict) == expected and words in verdict.message


def test_ten_hands_that_are_printed_one_by_one_are_no_table():
    try_out = """
deck = CardDeck()
deck.constructDeck()
for _ in range(10):
    deck.shuffle()
    print([f"{rank}{suit}" for rank, suit in (deck.deal(), deck.deal())], random.randint(17, 26))
"""
    assert marks(verdict_on(PLAIN.partition("def play")[0] + try_out)) == "✓✓✓○○○○"


@pytest.mark.parametrize(
    ("old", "new", "milestone", "mistake"),
    [
        ("range(1, 14)", "range(1, 13)", "deck", "wrong-number-of-cards"),
        ("(rank, suit)", "(rank, 'S')", "deck", "wrong-cards"),
        ("suit), self.head)", "suit))", "deck", "no-chain"),
        (MIX, MIX + "        self.cards = cards\n", "deck", "python-list"),
        (MIX, RIFFLES, "shuffle", "biased"),
        (MIX, "", "shuffle", "never-shuffles"),
        (MIX, "        random.seed(1)\n" + MIX, "shuffle", "reseeds"),
        ("in cards:", "in cards[1:]:", "shuffle", "loses-cards"),
        ("(self.head, self.dealt)", "[self.head]", "deal", "loses-cards"),
        ("total < 17", "total < 17 + (aces > 0)", "dealer", "draws-on-soft-17"),
        ("total < 17", "total < 16", "dealer", "stands-on-16"),
        ("min(rank, 10)", "rank", "dealer", "faces-over-10"),
        ("rank == 1", "rank == 0", "dealer", "ace-always-1"),
        ("21 and aces", "99 and aces", "dealer", "ace-always-11"),
        ("aces - 1", "0", "dealer", "wrong-hand"),
        ("deck.deal()[0]", "random.randint(1, 13)", "dealer", "infinite-deck"),
        (
            "    deck.shuffle()",
            "    deck.constructDeck(); deck.shuffle()",
            "hands",
            "constructs-again",
        ),
        ("get(score, 0) + 1", "get(score, 1) + 1", "table", "miscounts"),
        ("range(17, 27)", "range(17, 26)", "table", "missing-scores"),
        ("/ HANDS", "// HANDS", "table", "wrong-percentages"),
        (
            "100 * counts.get(score, 0) / HANDS:.1f",
            "counts[score] / HANDS:.3f",
            "table",
            "fractions",
        ),
    ],
)
def test_one_bug_fails_one_milestone(old, new, milestone, mistake):
    assert mistakes(edited(PLAIN, old, new)) == {milestone: mistake}


def test_a_slight_bias_shows_in_cards_that_are_bare_values(monkeypatch):
    monkeypatch.undo()
    verdict = verdict_on(edited(CURSOR, "(i, 52)", "(52)"), stops_early=True)
    assert verdict.mistake == "swaps-with-any-position" and marks(verdict) == "✓✗○○○○○"


def test_a_wrong_dealer_is_shown_a_hand_without_the_long_run():
    text = edited(PLAIN, "1200", "10 ** 9", "total < 17", "total < 17 + (aces > 0)")
    message = verdict_on(text, stops_early=True).message.replace("6 and A", "A and 6")
    assert "Your dealer had A and 6, which is 17, and drew another card." in message


@pytest.mark.parametrize(
    "body", ["try: sum(n for n in range(50))\n        except: pass", "print('Dealing' * 9)"]
)
def test_an_endless_loop_late_in_the_run_is_stopped_at_its_line(body):
    loop = f"    while hand == 900:\n        {body}\n"
    verdict = verdict_on(edited(PLAIN, "    score = play", loop + "    score = play"))
    assert verdict.mistake == "endless" and verdict.code_lines[0].text == "while hand == 900:"


def test_a_slow_program_is_not_checked_past_the_limit(monkeypatch):
    monkeypatch.setattr(harness, "MOST_SECONDS", 0.3)
    verdict = verdict_on(edited(PLAIN, "1200", "10 ** 9"))
    assert verdict.status == "not checked" and "may well be right" in verdict.message


@pytest.mark.parametrize(
    ("chart", "state", "mistake"),
    [
        ("import matplotlib\nmatplotlib.use('TkAgg')\n" + BARS, "REACHED", None),
        (BARS.replace("list(counts),", "sorted(counts),"), "FAILS", "heights-out-of-step"),
        (
            BARS.replace("list(counts),", "[*map(str, counts), '22+'],").replace(
                "list(counts.values())", "[*counts.values(), 340]"
            ),
            "REACHED",
            None,
        ),
        (BARS.replace("show()", "show"), "FAILS", "chart-not-shown"),
        (WINDOW, "UNREAD", None),
    ],
    ids=["right", "out of step", "with all busts", "not shown", "window"],
)
def test_the_chart_is_compared_with_the_table(chart, state, mistake):
    before = sys.modules.get("tkinter")
    found = findings(verdict_on(PLAIN + chart))
    assert (found["chart"].state.name, found["chart"].mistake) == (state, mistake)
    assert found["table"].state.name == "REACHED" and sys.modules.get("tkinter") is before


def test_without_matplotlib_only_the_chart_is_not_checked(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert marks(verdict_on(PLAIN + BARS)) == "✓✓✓✗✓✓?"


COUNTS = dict(enumerate([14502, 13985, 13565, 17559, 12207, 7221, 6500, 5774, 4814, 3873], 17))


def rows(layout, order=COUNTS, between="\n"):
    return between.join(layout.format(s=s, n=COUNTS[s], p=COUNTS[s] / 1000) for s in order)


@pytest.mark.parametrize(
    "text",
    [
        "Scores from 17 to 26 in 100,000 hands\n"
        + rows("{s} | {n:,} | {p:.2f} %")
        + "\nBust 28182",
        rows("{n} hands ({p:.0f}%) ended on {s}", sorted(COUNTS, key=COUNTS.get)),
        rows("{s},{n},{p}"),
        rows("{s}: {n}/100000 = {p:.1f}", between="; "),
        rows("Score {s}\n  hands: np.int64({n})\n  share: {p} percent"),
        rows("{s} {n}") + "\n\n" + rows("{s} {p:.3f}"),
        "\n".join(rows(part, between=" ") for part in ("{s}", "{n}", "{p:.0f}")),
        rows("{s}  {n:_}  {p:.2f}").replace(".", ",").replace("_", "."),
        rows("{s} {n:_} {p:.2f}", between=" |\n").replace("_", " "),
        rows("{s} {n} {p}", range(17, 22))
        + "\nOver 21:\n"
        + rows("{s} (>21) {n} {p}", range(22, 27)),
    ],
    ids=range(10),
)
def test_a_table_is_read_in_any_layout(text):
    results = read_results(Dialogue((text,)), [100_000])
    assert results.counts == COUNTS and results.has_shares(100, [100_000])


def test_the_odds_are_the_exact_ones():
    assert RIGHT.odds == pytest.approx({s: float(p) for s, p in exact_odds().items()})
    assert WRONG_RULES[0].odds[17] == pytest.approx(float(exact_odds(hits_soft_17=True)[17]))


@pytest.mark.parametrize("rules", [RIGHT, *WRONG_RULES], ids=lambda rules: rules.mistake)
def test_the_results_alone_name_the_rules(rules):
    counts = Counter({score: int(100_000 * p) for score, p in rules.odds.items() if score})
    counts[20] += 100_000 - sum(int(100_000 * p) for p in rules.odds.values())
    assert play_inferred(DeckLog(shuffles=100_000), [], counts, 100_000).rules is rules


def test_results_that_fit_the_odds_earn_nothing_if_the_deck_is_never_used():
    log, reading = DeckLog(shuffles=100_000, tops=[[10, 10]]), {10: 10}
    assert play_inferred(log, [reading], COUNTS, 100_000).finding.state.name == "UNREAD"


def test_counts_that_no_experiment_gave_are_made_up():
    nothing, copied = Program("a.py", "pass").tree, Program("b.py", f"x = {COUNTS}").tree
    assert not is_made_up(COUNTS, nothing) and is_made_up(COUNTS, copied)
    assert is_made_up({score: round(100_000 * p) for score, p in RIGHT.odds.items()}, nothing)
