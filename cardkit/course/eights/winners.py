"""`winners`. The seats may come in any order."""

from collections.abc import Callable, Iterator
from itertools import permutations, product
from random import Random
from typing import Any

from cardkit import eights
from cardkit.authoring import Case, Exercise, Mistake, Symptom, Trial, matches_expected
from cardkit.course.common.hands import card_set, seats_in, shuffled_deck
from cardkit.course.common.mistakes import fails_only, is_wrong
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import Card


def _endings(rng: Random) -> Iterator[Case]:
    def ending(sizes: tuple[int, ...], deck: list[Card]) -> Case:
        hands = [[deck.pop() for _ in range(size)] for size in sizes]
        # The sizes are hard to see in the call.
        return Case(hands, note="Seats 0, 1, 2 and 3 hold {}, {}, {} and {} cards.".format(*sizes))

    fixed = [(2, 3, 1, 2), (2, 1, 2, 1), (1, 2, 2, 2), (2, 2, 2, 1), (1, 0, 2, 1), (1, 1, 1, 1)]
    yield from (ending(sizes, shuffled_deck(Random(1))) for sizes in fixed)
    every = [*product((1, 2), repeat=PLAYERS), *permutations(range(PLAYERS))]
    every += [tuple(rng.choices(range(2, 6), k=PLAYERS)) for _ in range(12)]
    every += [(5, 3, 4, 3), (10, 9, 2, 11), (8, 7, 9, 7), (13, 12, 14, 12)]
    yield from (ending(sizes, shuffled_deck(rng)) for sizes in every)


def _sizes(trial: Trial) -> list[int]:
    return [len(hand) for hand in trial.before.hands]


def _items(trial: Trial) -> list[Any]:
    """The result as a list, even if it is a set or a single value."""
    return list(trial.value) if isinstance(trial.value, list | set) else [trial.value]


def _seats_with(trial: Trial, size: int) -> list[int]:
    return [seat for seat, held in enumerate(_sizes(trial)) if held == size]


def _gives(seats: Callable[[Trial], list[int]]) -> Symptom:
    return lambda t: t.finished and seats_in(_items(t)) == seats(t)


def _best_so_far(trial: Trial, ties: bool) -> list[int]:
    """The seats that have no better one before them. Without `ties`, no equal one either."""
    sizes = _sizes(trial)
    return [
        seat
        for seat, size in enumerate(sizes)
        if all(size < earlier + ties for earlier in sizes[:seat])
    ]


def _without(seat: int) -> Symptom:
    """The result is right for a table at which that seat is empty."""

    def seats(trial: Trial) -> list[int]:
        others = {n: size for n, size in enumerate(_sizes(trial)) if n != seat}
        return [n for n, size in others.items() if size == min(others.values())]

    return lambda t: seats_in(t.value) in (seats(t), [n for n in t.expected if n != seat])


def _lowest_cards_win(trial: Trial) -> bool:
    hands = trial.before.hands
    return _items(trial) in ([hands.index(min(hands))], _seats_with(trial, len(min(hands))))


def _every_leader(hands: list[list[Card]]) -> list[int]:
    return [seat for seat in range(len(hands)) if seat in eights.winners(hands[: seat + 1])]


EXERCISE = Exercise(
    reference=eights.winners,
    cases=_endings,
    judge=lambda t: None if seats_in(t.value) == t.expected else matches_expected(t),
    also_right=[lambda hands: set(eights.winners(hands))],
    hints=[
        "Four players hold 3, 1, 4 and 1 cards. Who wins? What did you have to find out first?",
        "There are two jobs: find the smallest number of cards, and then find who has that many.",
        "A seat is an index of `hands`. `len(hands[seat])` is the number of cards at that seat.",
        "Outline: one loop finds the smallest length. A second loop goes through the seats, and "
        "appends each seat whose hand has that length to a new list. Return that list.",
    ],
    mistakes=[
        Mistake(
            "lone-seat",
            "Your function returns a seat on its own. Players can tie, so the result is always "
            "a list of seats, even when there is only one winner.",
            in_every_trial=lambda t: type(t.value) is int and [t.value] == t.expected,
            among=lambda t: len(t.expected) == 1,
        ),
        Mistake(
            "misses-ties",
            "Your code finds only one winner. When players tie for the fewest cards, they all "
            "win. After you have found one, do you go on to look at the other seats?",
            in_every_trial=lambda t: seats_in(t.value) in [[seat] for seat in t.expected],
            like=[lambda hands: eights.winners(hands)[:1]],
        ),
        Mistake(
            "nobody-wins-a-tie",
            "Your code finds no winner when players tie for the fewest cards. They all win. What "
            "does your test say for two hands of the same size?",
            in_every_trial=lambda t: t.finished and t.value in ([], None),
            among=lambda t: len(t.expected) > 1,
            when=fails_only(lambda t: len(t.expected) > 1),
        ),
        Mistake(
            "repeats-a-seat",
            "In a tie, your code gives the same seat more than once. How does it find the seat of "
            "the second winner?",
            in_every_trial=lambda t: t.value == t.expected[:1] * len(t.expected),
            advice={r"\.index\(": "`index` always finds the first match."},
        ),
        Mistake(
            "most-cards-win",
            "Your code picks the player with the most cards. In Crazy Eights the fewest cards win.",
            in_every_trial=lambda t: (
                set() < card_set(t.value) <= set(_seats_with(t, max(_sizes(t))))
            ),
        ),
        Mistake(
            "returns-hands",
            "Your result holds the winners' cards. It should hold their seats. A seat is the "
            "index of a hand in `hands`.",
            in_every_trial=[
                lambda t: t.value == [t.before.hands[seat] for seat in t.expected],
                lambda t: t.value in [t.before.hands[seat] for seat in t.expected],
            ],
        ),
        Mistake(
            "returns-sizes",
            "Your result says how many cards the winner holds. It should say where the winner "
            "sits. A seat is the index of a hand in `hands`.",
            in_every_trial=lambda t: card_set(t.value) == {min(_sizes(t))},
        ),
        Mistake(
            "seats-from-1",
            "Each of your seats is 1 too high. Seats count from 0, like the indexes of a list.",
            in_every_trial=_gives(lambda t: [seat + 1 for seat in t.expected]),
            like=[lambda hands: [seat + 1 for seat in eights.winners(hands)]],
        ),
        Mistake(
            "only-empty-hands",
            "Your code finds a winner only when a hand is empty. A game can also end because the "
            "stock runs out, and then the fewest cards win. What does your code compare each "
            "hand's size with?",
            in_every_trial=lambda t: t.finished and (t.value or []) == _seats_with(t, 0),
            like=[lambda hands: [seat for seat, hand in enumerate(hands) if not hand]],
        ),
        Mistake(
            "keeps-earlier-leaders",
            "Your list keeps a seat that was only the best so far. When a smaller hand turns "
            "up later, the seats before it are not winners any more.",
            in_every_trial=[
                _gives(lambda t: _best_so_far(t, ties=True)),
                _gives(lambda t: _best_so_far(t, ties=False)),
            ],
            like=[_every_leader],
        ),
        Mistake(
            "seats-after-sorting",
            "Your winners always sit at the first seats. Where do your seat numbers come from?",
            in_every_trial=_gives(lambda t: list(range(len(t.expected)))),
            advice={
                r"\bsort(ed)?\(": "After sorting, an index no longer says where a player sits."
            },
        ),
        Mistake(
            "compares-the-cards",
            "Your winners go by which cards the hands hold, and not by how many. What gives the "
            "number of cards in a hand?",
            in_every_trial=_lowest_cards_win,
        ),
        Mistake(
            "skips-a-seat",
            "One seat never wins in your code, even with the fewest cards. Does it look at all "
            "four seats, from 0 to 3?",
            in_every_trial=[_without(0), _without(PLAYERS - 1)],
            like=[lambda hands: eights.winners(hands[:-1])],
        ),
        Mistake(
            "counts-a-seat-twice",
            "You have found the right players, but one is in your list twice. Which line puts "
            "that seat in for the second time?",
            symptom=lambda t: set(t.value) == set(t.expected) and len(t.value) > len(t.expected),
        ),
        Mistake(
            "everybody-wins",
            "Every seat is in your list. Which test should keep a player with more cards out?",
            in_every_trial=_gives(lambda t: list(range(PLAYERS))),
            advice={
                r"\blen\(hands\) *[=<>]|[=<>] len\(hands\)": (
                    "`len(hands)` is the number of players."
                )
            },
        ),
        Mistake(
            "starts-too-low",
            "Your code works until every hand is large. Players who draw a lot can all hold many "
            "cards. Does your code count on a limit?",
            in_every_trial=lambda t: min(_sizes(t)) > 5,
            among=is_wrong,
        ),
    ],
)
