from random import Random

import pytest

from cardkit.fairness import is_fair


def outcomes(shuffle, size, count, seed=0):
    dice = Random(seed)
    return [tuple(shuffle(list(range(size)), dice)) for _ in range(count)]


def fair(hand, dice):
    return dice.sample(hand, len(hand))


def any_position(hand, dice):
    for i in range(len(hand)):
        j = dice.randrange(len(hand))
        hand[i], hand[j] = hand[j], hand[i]
    return hand


def cut(hand, dice):
    at = dice.randrange(len(hand))
    return hand[at:] + hand[:at]


def few_swaps(hand, dice):
    for _ in hand:
        i, j = dice.randrange(len(hand)), dice.randrange(len(hand))
        hand[i], hand[j] = hand[j], hand[i]
    return hand


@pytest.mark.parametrize(("size", "count"), [(2, 200), (3, 2000), (4, 1000), (21, 100), (52, 1)])
def test_fair_shuffles_pass(size, count):
    assert all(is_fair(outcomes(fair, size, count, seed)) for seed in range(20))


@pytest.mark.parametrize(
    ("shuffle", "size", "count"), [(any_position, 4, 4000), (cut, 21, 100), (few_swaps, 21, 100)]
)
def test_biased_shuffles_fail(shuffle, size, count):
    assert not any(is_fair(outcomes(shuffle, size, count, seed)) for seed in range(5))
