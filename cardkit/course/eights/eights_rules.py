"""Lesson 08: conditions, and changing lists. The exercises on the stock have their own modules."""

from collections.abc import Callable, Iterator
from itertools import permutations, product
from random import Random
from typing import Any

from cardkit import eights
from cardkit.checker import Case, Exercise, Stage, Trial
from cardkit.checker.attempt import Test
from cardkit.checker.exercise import DIFFERENT, Objection
from cardkit.course.eights.drawing_cards import DRAW_UNTIL_PLAYABLE
from cardkit.course.eights.first_card import FIRST_CARD
from cardkit.course.eights.four_hands import DEAL_HANDS
from cardkit.course.eights.matching import (
    CARD_HAS_NO_INDEX,
    RANK_IS_TEXT,
    SUIT_IS_A_LETTER,
    Rule,
    on_pile,
    seats_in,
    some_piles,
    wrong_rules,
)
from cardkit.course.eights.stock_stage import shortened
from cardkit.course.hands import shuffled_deck
from cardkit.course.symptoms import habit, lapse
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import RANKS, SUITS, Card, cards
from cardkit.report import Block, verbatim
from cardkit.runner.values import same

# ---------------------------------------------------------------- is_playable


def _plays(rng: Random) -> Iterator[Case]:
    yield from (on_pile(one, top="5H") for one in cards("2H 5C 2C 8S 8H KH KD"))
    yield from (on_pile(one, top="8S", suit="H") for one in cards("2H 2S 2C 8D 8H"))
    yield from (on_pile(one, top="8S") for one in cards("2S 2H 8D"))
    for top in cards("10D AC QS"):
        yield from (on_pile(Card(rank, "H"), top=top) for rank in RANKS)
    for top, suit, deck in some_piles(18, rng):
        yield on_pile(deck[0], top=top, suit=suit)
        yield on_pile(next(one for one in deck[1:] if one.suit == suit), top=top, suit=suit)


def _decides_by(rule: Rule) -> Test:
    return lambda t: t.run.finished and bool(t.value) == rule(*t.given)


IS_PLAYABLE = Exercise(
    reference=eights.is_playable,
    cases=_plays,
    hints=[
        "There are three separate reasons why a card may be played. Say each of them in words.",
        'A card has a `.rank` and a `.suit`. Both are text, so the rank of an eight is `"8"`.',
        "The suit to follow is the parameter `suit`. After an eight it can differ from `top.suit`.",
        "Outline: write one comparison for the suit, one for the rank and one for an eight. "
        "Return `True` if at least one of them is true, and `False` if none is.",
    ],
    mistakes=[
        habit(
            "always-playable",
            "Your code turns no card down. Does a test look like `x == a or b`? Python reads `b` "
            "as a test of its own, and any card, rank or suit counts as true. Each side of `or` "
            "needs a whole comparison.",
            lambda t: t.value is True or t.value in (8, *RANKS, *SUITS, *t.given),
        ),
        habit(
            "never-playable",
            "Your code turns every card down. One reason to play a card is enough. Do you join "
            "the tests with `and`? Or do you return `False` before all three have been tried?",
            lambda t: t.value is False,
        ),
        *wrong_rules(_decides_by),
        habit(
            "none-for-false",
            "When the card cannot be played, your function gives `None`. That happens when it "
            "reaches its end without a `return`. What should it return then?",
            lambda t: t.run.finished and t.value is None,
            among=lambda t: not t.expected,
            only=True,
        ),
        habit(
            "not-true-or-false",
            "Your function tells the cards apart correctly. But its result must be `True` or "
            "`False`, with no quotes, so that an `if` can use it.",
            _decides_by(eights.is_playable),
            lambda t: t.value.lower() in (("true", "yes") if t.expected else ("false", "no")),
        ),
        RANK_IS_TEXT,
        CARD_HAS_NO_INDEX,
        SUIT_IS_A_LETTER,
    ],
)

# ---------------------------------------------------------------- winners


class _SeatsStage(Stage):
    """Lists the hands one under another, since their sizes are hard to see in a call."""

    def call(self, trial: Trial) -> str:
        return "`winners(hands)`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        hands = enumerate(trial.given[0])
        yield verbatim("\n".join(f"Seat {seat}: {shortened(hand, 6)}" for seat, hand in hands))
        yield from comparison


def _endings(rng: Random) -> Iterator[Case]:
    def ending(sizes: tuple[int, ...], deck: list[Card]) -> Case:
        return Case([[deck.pop() for _ in range(size)] for size in sizes])

    fixed = [(2, 3, 1, 2), (2, 1, 2, 1), (1, 2, 2, 2), (2, 2, 2, 1), (1, 0, 2, 1), (1, 1, 1, 1)]
    yield from (ending(sizes, shuffled_deck(Random(1))) for sizes in fixed)
    every = [*product((1, 2), repeat=PLAYERS), *permutations(range(PLAYERS))]
    every += [tuple(rng.choices(range(2, 6), k=PLAYERS)) for _ in range(12)]
    every += [(5, 3, 4, 3), (10, 9, 2, 11), (8, 7, 9, 7), (13, 12, 14, 12)]
    yield from (ending(sizes, shuffled_deck(rng)) for sizes in every)


def _sizes(trial: Trial) -> list[int]:
    return [len(hand) for hand in trial.given[0]]


def _items(trial: Trial) -> list[Any]:
    """The result as a list, even if it is a set or a single value."""
    return list(trial.value) if isinstance(trial.value, list | set) else [trial.value]


def _has_the_seats(trial: Trial) -> Objection:
    return None if seats_in(trial.value) == trial.expected else DIFFERENT


def _seats_with(trial: Trial, size: int) -> list[int]:
    return [seat for seat, held in enumerate(_sizes(trial)) if held == size]


def _gives(seats: Callable[[Trial], list[int]]) -> Test:
    return lambda t: t.run.finished and sorted(_items(t)) == seats(t)


def _best_so_far(trial: Trial, ties: bool) -> list[int]:
    """The seats that have no better one before them. Without `ties`, no equal one either."""
    sizes = _sizes(trial)
    return [
        seat
        for seat, size in enumerate(sizes)
        if all(size < earlier + ties for earlier in sizes[:seat])
    ]


def _without(seat: int) -> Test:
    """The result is right for a table at which that seat is empty."""

    def seats(trial: Trial) -> list[int]:
        others = {n: size for n, size in enumerate(_sizes(trial)) if n != seat}
        return [n for n, size in others.items() if size == min(others.values())]

    return lambda t: sorted(t.value) in (seats(t), [n for n in t.expected if n != seat])


def _lowest_cards_win(trial: Trial) -> bool:
    hands = trial.given[0]
    return _items(trial) in ([hands.index(min(hands))], _seats_with(trial, len(min(hands))))


WINNERS = Exercise(
    reference=eights.winners,
    cases=_endings,
    judge=_has_the_seats,
    stage=_SeatsStage,
    hints=[
        "Four players hold 3, 1, 4 and 1 cards. Who wins? What did you have to find out first?",
        "There are two jobs: find the smallest number of cards, and then find who has that many.",
        "A seat is an index of `hands`. `len(hands[seat])` is the number of cards at that seat.",
        "Outline: one loop finds the smallest length. A second loop goes through the seats, and "
        "appends each seat whose hand has that length to a new list. Return that list.",
    ],
    mistakes=[
        habit(
            "lone-seat",
            "Your function returns a seat on its own. Players can tie, so the result is always "
            "a list of seats, even when there is only one winner.",
            lambda t: same([t.value], t.expected),
            among=lambda t: len(t.expected) == 1,
        ),
        habit(
            "misses-ties",
            "Your code finds only one winner. When players tie for the fewest cards, they all "
            "win. After you have found one, do you go on to look at the other seats?",
            lambda t: len(t.value) == 1 and _items(t)[0] in t.expected,
        ),
        habit(
            "nobody-wins-a-tie",
            "Your code finds no winner when players tie for the fewest cards. They all win. "
            "Does your test ask for fewer cards than every other player?",
            lambda t: t.run.finished and t.value in ([], None),
            among=lambda t: len(t.expected) > 1,
            only=True,
        ),
        habit(
            "repeats-a-seat",
            "In a tie, your code gives the same seat more than once. Do you use `index`? It "
            "always finds the first match. A loop over the seats knows which one it is at.",
            lambda t: t.value == t.expected[:1] * len(t.expected),
        ),
        habit(
            "most-cards-win",
            "Your code picks the player with the most cards. In Crazy Eights the fewest cards win.",
            lambda t: _items(t) and set(_items(t)) <= set(_seats_with(t, max(_sizes(t)))),
        ),
        habit(
            "returns-hands",
            "Your result holds the winners' cards. It should hold their seats. A seat is the "
            "index of a hand in `hands`.",
            lambda t: t.value == [t.given[0][seat] for seat in t.expected],
            lambda t: t.value in [t.given[0][seat] for seat in t.expected],
        ),
        habit(
            "returns-sizes",
            "Your result says how many cards the winner holds. It should say where the winner "
            "sits. A seat is the index of a hand in `hands`.",
            lambda t: set(_items(t)) == {min(_sizes(t))},
        ),
        habit(
            "seats-from-1",
            "Each of your seats is 1 too high. Seats count from 0, like the indexes of a list.",
            _gives(lambda t: [seat + 1 for seat in t.expected]),
        ),
        habit(
            "only-empty-hands",
            "Your code finds a winner only when a hand is empty. A game can also end because "
            "the stock runs out, and then the fewest cards win. Do you compare with 0, or start "
            "your smallest size at 0? No hand is smaller than that.",
            lambda t: t.run.finished and (t.value or []) == _seats_with(t, 0),
        ),
        habit(
            "keeps-earlier-leaders",
            "Your list keeps a seat that was only the best so far. When a smaller hand turns "
            "up later, the seats before it are not winners any more.",
            _gives(lambda t: _best_so_far(t, ties=True)),
            _gives(lambda t: _best_so_far(t, ties=False)),
        ),
        habit(
            "forgets-earlier-seats",
            "Only the last seat ever gets into your list. Is the list made afresh inside the "
            "loop? Or does your test stand after the loop?",
            _gives(lambda t: [seat for seat in t.expected if seat == PLAYERS - 1]),
        ),
        habit(
            "seats-after-sorting",
            "Your winners always sit at the first seats. Do you sort the hands, or their sizes? "
            "After that, an index no longer says where a player sits.",
            _gives(lambda t: list(range(len(t.expected)))),
        ),
        habit(
            "compares-the-cards",
            "Your code seems to compare the hands themselves. `min` and `<` then look at which "
            "cards they hold, and not at how many. What gives the number of cards in a hand?",
            _lowest_cards_win,
        ),
        habit(
            "skips-a-seat",
            "One seat never wins in your code, even with the fewest cards. Does your loop "
            "reach all four seats, from 0 to 3?",
            _without(0),
            _without(PLAYERS - 1),
        ),
        lapse(
            "counts-a-seat-twice",
            "You have found the right players, but one is in your list twice. Does your list "
            "start with a seat that the loop then adds again? Or can two `if` tests both add it?",
            lambda t: set(t.value) == set(t.expected) and len(t.value) > len(t.expected),
        ),
        habit(
            "nobody-wins",
            "Your list is always empty, so the test that adds a seat is never true. Does it "
            "compare a number of cards with a number of cards? And can any hand have fewer than "
            "the fewest?",
            lambda t: t.value == [],
        ),
        habit(
            "everybody-wins",
            "Every seat is in your list, so the test that adds a seat is always true. "
            "`len(hands)` is the number of players. Do you look at the length of each hand?",
            _gives(lambda t: list(range(PLAYERS))),
        ),
        lapse(
            "starts-too-low",
            "Your code works until every hand is large. Does your smallest size start at a "
            "fixed number? Players who draw a lot can all hold more cards than that.",
            lambda t: min(_sizes(t)) > 5,
        ),
    ],
)

EXERCISES = (IS_PLAYABLE, DEAL_HANDS, FIRST_CARD, DRAW_UNTIL_PLAYABLE, WINNERS)
