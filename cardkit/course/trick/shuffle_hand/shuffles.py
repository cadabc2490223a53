"""Judge a function that shuffles a list in place, and recognise the usual biases."""

import math
from collections import Counter
from itertools import chain, product
from random import Random
from typing import Any

from cardkit.authoring import Attempt, Case, Objection, Trial
from cardkit.common.fairness import Order, count_unmoved, find_bias, fits, keeps_neighbours
from cardkit.course.common.hands import counting
from cardkit.runner import FULL
from cardkit.runner.tracing import identity
from cardkit.runner.values import describe, plain


def orders(trial: Trial) -> list[Order]:
    """Where the cards came from, after each shuffle. Empty if any shuffle changed the cards."""
    hand, outcomes = trial.before.hand, _outcomes(trial)
    # As a rule the cards are the very same objects, and those are the quickest to tell apart.
    place = {identity(card): position for position, card in enumerate(hand)}
    positions = list(map(place.get, map(identity, chain.from_iterable(outcomes))))
    if hand and None not in positions and {*map(len, outcomes)} == {len(hand)}:
        seen: list[Any] = list(zip(*[iter(positions)] * len(hand), strict=True))
        if all(len(set(order)) == len(hand) for order in set(seen)):
            return seen
    if _spoilt(trial) is not None:
        return []
    index = {card: position for position, card in enumerate(hand)}
    return [tuple(index[card] for card in shuffled) for shuffled in outcomes]


def _outcomes(trial: Trial) -> list[list[object]]:
    return [trial.after.hand, *(hand for (hand,) in trial.run.repeats)]


def _spoilt(trial: Trial) -> list[object] | None:
    hand = trial.before.hand
    kinds, cards = {type(card) for card in hand}, set(hand)
    for after in _outcomes(trial):
        if (
            len(after) != len(hand)
            or {type(card) for card in after} != kinds
            or set(after) != cards
        ):
            return list(plain(after))
    return None


def judge_fairness(trial: Trial) -> Objection:
    """Object to a shuffle that changes the cards, or that favours some orders."""
    hand, seen = trial.before.hand, orders(trial)
    if not seen:
        return f"After one shuffle the hand was `{describe(_spoilt(trial))}`: not the same cards."
    if not (bias := find_bias(seen)):
        return None
    counts, possible = Counter(seen).most_common(), math.factorial(len(hand))
    (commonest, most), (rarest, fewest) = counts[0], counts[-1]

    def written(order: Order) -> str:
        return f"`{describe([hand[index] for index in order])}`"

    if len(counts) == 1:
        return f"In {len(seen):,} shuffles, the hand came out as {written(commonest)} every time."
    if possible > len(seen):
        return f"The hand was shuffled {len(seen):,} times. {bias}"
    rare = f"{written(rarest)} came {fewest:,} times"
    if len(counts) < possible:
        rare = f"only {len(counts)} of the orders came at all"
    return (
        f"In {len(seen):,} shuffles, each of the {possible} orders should come about "
        f"{round(len(seen) / possible):,} times. "
        f"{written(commonest)} came {most:,} times, and {rare}."
    )


def sample(attempt: Attempt, size: int = 21, count: int = 100) -> Trial:
    """Shuffle a hand of another size, as evidence of a mistake."""
    return attempt.try_case(Case(counting(size), repeat=count), FULL)


def always_alike(attempt: Attempt) -> bool:
    """Whether a full hand is rearranged, but in the same way every time."""
    seen = set(orders(sample(attempt, count=10)))
    return len(seen) == 1 and seen != {tuple(range(21))}


def reseeds(attempt: Attempt) -> bool:
    """Whether the answer gives itself a seed, and so the same order again and again."""
    return attempt.failure.run.did_call(Random.seed) and len(set(orders(sample(attempt)))) <= 2


def never_stays(attempt: Attempt) -> bool:
    """Whether chance is at work, and yet no card is ever left where it was."""
    seen = orders(sample(attempt))
    return len(set(seen)) > 50 and not count_unmoved(seen)


def an_end_never_moves(attempt: Attempt) -> bool:
    """Whether the first or the last card stays put while others move."""
    seen = orders(sample(attempt))
    return len(set(seen)) > 50 and any(all(order[end] == end for order in seen) for end in (0, 20))


def mixes_too_little(attempt: Attempt) -> bool:
    """Whether a full deck keeps its neighbours, or half as many again stay put as should."""
    seen = orders(sample(attempt, size=52))
    return len(seen) > 50 and (keeps_neighbours(seen) or count_unmoved(seen) > 1.5 * len(seen))


def sometimes_finishes(attempt: Attempt) -> bool:
    """Whether a crash is a matter of chance."""
    return any(attempt.try_case(Case(counting(size))).run.finished for size in range(2, 30))


def swaps_with_any_position(attempt: Attempt) -> bool:
    """Whether the orders come as often as they do when each card is swapped with any other."""
    seen = orders(attempt.failure)
    if not seen or len(seen[0]) > 4:
        return False
    size = len(seen[0])
    forwards, backwards = range(size), range(size - 1, -1, -1)
    sweeps = (forwards, backwards, forwards[:-1], backwards[:-1])
    return any(fits(seen, _chances(size, sweep)) for sweep in sweeps)


def _chances(size: int, sweep: range) -> dict[Order, float]:
    counts: Counter[Order] = Counter()
    for picks in product(range(size), repeat=len(sweep)):
        order = list(range(size))
        for index, pick in zip(sweep, picks, strict=True):
            order[index], order[pick] = order[pick], order[index]
        counts[tuple(order)] += 1
    return {order: count / size ** len(sweep) for order, count in counts.items()}
