from random import Random

import pytest

from cardkit.common import fairness
from cardkit.common.fairness import find_bias
from tests.shuffles import BIASED, fair


def outcomes(shuffle, size, count, seed=0):
    rng = Random(seed)
    return [tuple(shuffle(list(range(size)), rng)) for _ in range(count)]


@pytest.mark.parametrize(
    ("size", "count"), [(2, 200), (3, 2000), (4, 1000), (5, 60), (21, 100), (52, 1), (52, 600)]
)
def test_fair_shuffles_pass(size, count):
    assert [find_bias(outcomes(fair, size, count, seed)) for seed in range(10)] == [None] * 10


@pytest.mark.parametrize("name", BIASED)
def test_a_beginners_bias_shows_on_a_full_deck(name):
    assert find_bias(outcomes(BIASED[name], 52, 1500))


@pytest.mark.parametrize(("name", "size", "count"), [("any position", 4, 4000), ("cut", 21, 100)])
def test_a_bias_shows_on_a_small_hand(name, size, count):
    assert all(find_bias(outcomes(BIASED[name], size, count, seed)) for seed in range(5))


def test_false_alarms_are_rarer_than_the_bound_says(monkeypatch):
    """One in a million is too rare to count, so the same bounds are tried at a laxer level."""
    monkeypatch.setattr(fairness, "FALSE_ALARM", 0.005)
    alarms = sum(bool(find_bias(outcomes(fair, 8, 100, seed))) for seed in range(600))
    assert 0 < alarms < 600 * 20 * 0.005
