"""How often the fairness test finds each beginner's bias, and how often it accuses a fair shuffle.

Run from the checkout: python -m benchmarks.fairness
"""

import sys
from collections.abc import Callable
from random import Random

from cardkit.common.fairness import find_bias
from tests.shuffles import BIASED, fair

# What `check` gives most decks, and a slow one.
SAMPLES = (2400, 1200)
RUNS, FAIR_RUNS = 10, 1000


def accusations(shuffle: Callable[[list[int], Random], list[int]], count: int, runs: int) -> int:
    """Test that many shuffles of 52 cards, with each of several seeds."""
    seeded = (Random(seed) for seed in range(runs))
    samples = ([tuple(shuffle(list(range(52)), rng)) for _ in range(count)] for rng in seeded)
    return sum(find_bias(orders) is not None for orders in samples)


def main() -> int:
    """Print the runs in which a bias was found. A miss on the full sample fails."""
    print(f"{f'Found, out of {RUNS}':28}" + "".join(f"{count:8,}" for count in SAMPLES))
    missed = False
    for name, shuffle in BIASED.items():
        found = [accusations(shuffle, count, RUNS) for count in SAMPLES]
        print(f"{name:28}" + "".join(f"{runs:8}" for runs in found))
        missed |= found[0] < RUNS
    false_alarms = accusations(fair, SAMPLES[0], FAIR_RUNS)
    print(f"A fair shuffle was accused in {false_alarms} of {FAIR_RUNS:,} runs")
    return int(missed or false_alarms > 0)


if __name__ == "__main__":
    sys.exit(main())
