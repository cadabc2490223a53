"""Plant one slip in each right sample of five lines or more, and see if its line is named.

Run from the checkout: python -m benchmarks.planted_slips
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from random import Random
from statistics import median
from time import process_time

from benchmarks.real_failures import share
from cardkit.catalogue.courses import KIT
from cardkit.checker import examine
from tests.slips import planted
from tests.students import Sample, define, samples

SLIPS_A_SAMPLE, LEAST = 3, 0.7


def outcomes(sample: Sample) -> list[tuple[str, bool, float]]:
    """Return the exercise, whether the line was named and the seconds, for each slip that fails."""
    found = []
    name = sample.exercise
    for source, line in planted(sample.source, Random(sample.source), SLIPS_A_SAMPLE, name=name):
        try:
            answer, start = define(source, name), process_time()
        except Exception:  # The slip has moved a line out of its function.
            continue
        if (verdict := examine(KIT[name], answer, KIT)).status == "failed":
            found.append((name, line in verdict.lines, process_time() - start))
    return found


def main() -> int:
    """Print the share for each exercise, and for all."""
    right = [sample for sample in samples() if sample.verdict == "right"]
    with ProcessPoolExecutor() as workers:
        rows = [row for some in workers.map(outcomes, right) for row in some]
    for name in dict.fromkeys(name for name, _, _ in rows):
        named = [hit for one, hit, _ in rows if one == name]
        print(f"{name:22}{share(sum(named), len(named))}")
    hits, seconds = sum(hit for _, hit, _ in rows), [spent for *_, spent in rows]
    print(f"{'All':22}{share(hits, len(rows))}")
    print(f"Seconds for a failing check: median {median(seconds):.2f}, most {max(seconds):.2f}")
    return int(hits < LEAST * len(rows))


if __name__ == "__main__":
    sys.exit(main())
