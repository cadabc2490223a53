"""Mark one generated class with this checkout and with another, in turn.

Run from the checkout: python -m benchmarks.marking_against OTHER_CHECKOUT
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.classes import make_class
from tests.students import ROOT

SIZE, ROUNDS, MOST = 40, 2, 1.1


def seconds_to_mark(checkout: Path, folder: Path, out: Path, part: str) -> float:
    """`python -m` takes the package from the current folder."""
    command = [sys.executable, "-m", "cardkit", "grade", f"{folder}", f"--out={out}"]
    command += ["--part", part]
    start = time.perf_counter()
    subprocess.run(command, cwd=checkout, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> int:
    """Print the ratio of the total times."""
    checkouts = [ROOT, Path(sys.argv[1]).resolve()]
    totals = [0.0, 0.0]
    with tempfile.TemporaryDirectory() as top:
        make_class(folder := Path(top, "in"), SIZE)
        for turn in range(ROUNDS):
            for index, checkout in enumerate(checkouts):
                out = Path(top, f"out{turn}{index}")
                totals[index] += seconds_to_mark(checkout, folder, out, "trick")
    ratio = totals[0] / totals[1]
    print(f"{totals[0]:.1f} s against {totals[1]:.1f} s: {ratio:.2f} (target: at most {MOST})")
    return int(ratio > MOST)


if __name__ == "__main__":
    sys.exit(main())
