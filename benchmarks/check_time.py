"""How long `check` takes on every sample answer in tests/course/answers/.

Run from the checkout: python -m benchmarks.check_time
"""

import statistics
import sys
import time
from collections import defaultdict

from cardkit import check
from tests.students import samples

TARGET = 0.1
ENDLESS = ("endless-loop", "endless-printing", "endless-recursion", "reads-once")


def main() -> int:
    """Print the median and the slowest time for each exercise, and for endless answers."""
    groups: defaultdict[str, list[float]] = defaultdict(list)
    for sample in samples():
        answer = sample.answer()
        start = time.perf_counter()
        check(answer, sample.exercise)
        seconds = time.perf_counter() - start
        groups["(endless)" if sample.verdict in ENDLESS else sample.exercise].append(seconds)
    groups["(all)"] = [seconds for times in groups.values() for seconds in times]
    print(f"{'':18}{'answers':>8}{'median':>10}{'slowest':>10}")
    for name, times in sorted(groups.items()):
        print(f"{name:18}{len(times):8}{statistics.median(times):9.3f}s{max(times):9.3f}s")
    typical = statistics.median(groups["(all)"])
    quick = sum(seconds < TARGET for seconds in groups["(all)"])
    print(f"{quick} are under the target of {TARGET} s; the median is {typical / TARGET:.2f} of it")
    return int(typical > TARGET)


if __name__ == "__main__":
    sys.exit(main())
