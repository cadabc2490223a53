"""Statistical tests of whether a shuffle makes every order equally likely.

Each test takes the outcomes of many shuffles of `[0, 1, ..., n - 1]`.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations

Order = tuple[int, ...]

# The chance that one test accuses a fair shuffle.
FALSE_ALARM = 1e-8
_MAX_SIZE_FOR_ORDERS = 4
_LEAST_EXPECTED_COUNT = 30


def is_fair(orders: Sequence[Order]) -> bool:
    """Whether the outcomes are what a fair shuffle could well have given."""
    size = len(orders[0])
    if size <= _MAX_SIZE_FOR_ORDERS:
        every_order = list(permutations(range(size)))
        return fits(orders, dict.fromkeys(every_order, 1 / len(every_order)))
    return not (favours_positions(orders) or keeps_neighbours(orders))


def fits(orders: Sequence[Order], chances: Mapping[Order, float]) -> bool:
    """Whether the outcomes agree with the given chance of each order."""
    counts, total = Counter(orders), len(orders)
    if not counts.keys() <= chances.keys():
        return False
    if any(_is_unlikely(counts[o], total, chance, len(chances)) for o, chance in chances.items()):
        return False
    if total * min(chances.values()) < _LEAST_EXPECTED_COUNT or len(chances) == 1:
        return True
    chi_square = sum((counts[o] - total * p) ** 2 / (total * p) for o, p in chances.items())
    # The Chernoff bound on the tail of the chi-square distribution.
    freedom = len(chances) - 1
    ratio = chi_square / freedom
    return ratio <= 1 or freedom / 2 * (ratio - 1 - math.log(ratio)) < -math.log(FALSE_ALARM)


def favours_positions(orders: Sequence[Order]) -> bool:
    """Whether some card lands somewhere too often or too seldom, or too many stay put."""
    size, total = len(orders[0]), len(orders)
    counts = Counter(pair for order in orders for pair in enumerate(order))
    unmoved = sum(counts[index, index] for index in range(size))
    return _is_unlikely_sum(unmoved, total) or any(
        _is_unlikely(counts[position, card], total, 1 / size, size * size)
        for position in range(size)
        for card in range(size)
    )


def keeps_neighbours(orders: Sequence[Order]) -> bool:
    """Whether cards that began side by side stay so too often, as they do in a mere cut."""
    size, total = len(orders[0]), len(orders)
    counts = Counter(pair for order in orders for pair in pairwise(order))
    return any(
        _is_unlikely(counts[pair], total, 1 / size, 2 * size)
        for card in range(size - 1)
        for pair in ((card, card + 1), (card + 1, card))
    )


def _is_unlikely(count: int, total: int, chance: float, tests: int) -> bool:
    """The Chernoff bound for a binomial count that is one of several looked at."""
    sides = ((count, total * chance), (total - count, total * (1 - chance)))
    surprise = sum(seen * math.log(seen / expected) for seen, expected in sides if seen)
    return surprise > math.log(2 * tests / FALSE_ALARM)


def _is_unlikely_sum(count: int, mean: float) -> bool:
    """The same bound for a Poisson count, which the number of unmoved cards closely follows."""
    surprise = mean - count + (count * math.log(count / mean) if count else 0)
    return surprise > math.log(2 / FALSE_ALARM)
