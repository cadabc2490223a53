"""Time the marking desk with a generated class of 30, and with one of 300.

Run from the checkout: python -m benchmarks.desk
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from tests.classes import make_class
from tests.commands import run
from tests.marks import Tab

SMALL, LARGE, ROUNDS = 30, 300, 7
MOST_GROWTH = LARGE / SMALL


def seconds(step: Callable[[int], object]) -> float:
    """Return the median time of a step, which is told its turn."""
    times = []
    for turn in range(ROUNDS):
        start = time.perf_counter()
        step(turn)
        times.append(time.perf_counter() - start)
    return median(times)


def measure(out: Path) -> dict[str, float]:
    """Each time includes writing the sheet, the report and the pages that change."""
    tab = Tab(out)
    students, column = list(tab.tickets), "play_trick"
    tab.do("comment", *students, column=column, text="Shared", deduction=1)
    return {
        "Open a student": seconds(lambda n: tab.of(students[n])),
        "Open the mistakes": seconds(lambda _: tab.look(view="mistakes")),
        "Save a mark": seconds(
            lambda n: tab.do("mark", students[n], column=column, value=n, why="x")
        ),
        "Reword everyone's comment": seconds(lambda n: tab.do("reword", comment=1, text=n)),
    }


def main() -> int:
    """Print the times, and fail if any grows faster than the class."""
    times = {}
    with tempfile.TemporaryDirectory() as top:
        for size in (SMALL, LARGE):
            make_class(folder := Path(top, f"in{size}"), size)
            run("grade", folder, "--out", out := Path(top, f"out{size}"), "--part", "trick")
            times[size] = measure(out)
    growths = {step: times[LARGE][step] / small for step, small in times[SMALL].items()}
    for step, growth in growths.items():
        print(
            f"{step}: {times[LARGE][step]:.2f} s with {LARGE}, {growth:.1f} times that with {SMALL}"
        )
    return int(max(growths.values()) > 1.2 * MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
