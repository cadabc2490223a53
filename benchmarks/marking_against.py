"""Mark generated classes with this checkout and with another, in turn.

Run from the checkout: python -m benchmarks.marking_against OTHER_CHECKOUT
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.classes import make_class, passes_in
from tests.students import ROOT

SMALL, LARGE, LEAST = 40, 300, 2


def seconds_to_mark(checkout: Path, folder: Path, out: Path) -> float:
    """`python -m` takes the package from the current folder."""
    command = [sys.executable, "-m", "cardkit", "grade", f"{folder}", f"--out={out}"]
    start = time.perf_counter()
    subprocess.run([*command, "--part", "trick"], cwd=checkout, capture_output=True, check=True)
    return time.perf_counter() - start


def compare(other: Path, size: int) -> tuple[float, int]:
    """Return how many times as fast this checkout is, and how many of its marks are wrong."""
    ours = theirs = 0.0
    wrong = 0
    with tempfile.TemporaryDirectory() as top:
        passes = make_class(folder := Path(top, "in"), size)
        for turn in range(2 if size == SMALL else 1):
            ours += seconds_to_mark(ROOT, folder, out := Path(top, f"ours{turn}"))
            theirs += seconds_to_mark(other, folder, Path(top, f"theirs{turn}"))
            wrong += sum(len(passes[who] ^ found) for who, found in passes_in(out).items())
    print(
        f"{size} hand-ins: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f} times as fast"
    )
    return theirs / ours, wrong


def main() -> int:
    """Print the ratios of the total times."""
    other = Path(sys.argv[1]).resolve()
    ratios, wrong = zip(compare(other, SMALL), compare(other, LARGE), strict=True)
    print(f"Target: at least {LEAST}. Wrong marks: {sum(wrong)}")
    return int(min(ratios) < LEAST or any(wrong))


if __name__ == "__main__":
    sys.exit(main())
