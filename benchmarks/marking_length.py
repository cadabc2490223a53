"""Mark notebooks of 300 and of 1,200 cells that redefine their answers and try them.

Run from the checkout: python -m benchmarks.marking_length
"""

import sys
import time

from cardkit.marking.hand_ins.documents import Document
from cardkit.marking.marking_job import Terms, mark_documents
from tests.classes import BOARD, DEAL, RIGHT

SHORT, LONG, ROUNDS, MOST = 300, 1200, 5, 1.2
_CELLS = (DEAL, "hand = [1, 2, 3]\ndeal_columns(hand)", BOARD, "check(format_board)")


def seconds_to_mark(size: int) -> float:
    """Return the best of several times. The notebook must earn full marks."""
    cells = [("code", source) for source in _CELLS] * (size // len(_CELLS))
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        results = mark_documents([Document("long.ipynb", cells, True)], Terms(tuple(RIGHT)))
        times.append(time.perf_counter() - start)
        assert all(result.status == "passed" for result in results.values())
    return min(times)


def main() -> int:
    """Print the time for a further cell, in the long notebook against the short one."""
    base, short, long = map(seconds_to_mark, (len(_CELLS), SHORT, LONG))
    ratio = ((long - base) / LONG) / ((short - base) / SHORT)
    print(f"{len(_CELLS)} cells: {base:.2f} s, {SHORT}: {short:.2f} s, {LONG:,}: {long:.2f} s")
    print(f"Time a cell, {LONG:,} against {SHORT}: {ratio:.2f} (target: at most {MOST})")
    return int(ratio > MOST)


if __name__ == "__main__":
    sys.exit(main())
