"""Mark generated classes with this checkout and with another, in turn.

In the last class no two answers have the same text, so none can be judged only once.
Run from the checkout: python -m benchmarks.marking_against OTHER_CHECKOUT
"""

import json
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

from tests.classes import make_class, passes_in, zipped
from tests.students import ROOT

SMALL, LARGE, LEAST = 40, 300, 2


def make_distinct(folder: Path) -> None:
    """End the first line of each definition with a comment that names its hand-in."""
    for path in folder.iterdir():
        with suppress(zipfile.BadZipFile):
            with zipfile.ZipFile(path) as archive:
                notebooks = {name: json.loads(archive.read(name)) for name in archive.namelist()}
            for cell in (cell for one in notebooks.values() for cell in one["cells"]):
                text = "".join(cell["source"])
                cell["source"] = re.sub(r"(?m)^(def .*|\w+ = .*)$", rf"\1  # {path.stem}", text)
            path.write_bytes(zipped({name: json.dumps(one) for name, one in notebooks.items()}))


def seconds_to_mark(checkout: Path, folder: Path, out: Path) -> float:
    """`python -m` takes the package from the current folder."""
    command = [sys.executable, "-m", "cardkit", "grade", f"{folder}", f"--out={out}"]
    start = time.perf_counter()
    subprocess.run([*command, "--part", "trick"], cwd=checkout, capture_output=True, check=True)
    return time.perf_counter() - start


def compare(other: Path, size: int, distinct: bool = False) -> tuple[float, int]:
    """Return how many times as fast this checkout is, and how many of its marks are wrong."""
    ours = theirs = 0.0
    wrong = 0
    with tempfile.TemporaryDirectory() as top:
        passes = make_class(folder := Path(top, "in"), size)
        if distinct:
            make_distinct(folder)
        for turn in range(2 if size == SMALL else 1):
            ours += seconds_to_mark(ROOT, folder, out := Path(top, f"ours{turn}"))
            theirs += seconds_to_mark(other, folder, Path(top, f"theirs{turn}"))
            wrong += sum(len(passes[who] ^ found) for who, found in passes_in(out).items())
    title = f"{size}, every answer distinct" if distinct else f"{size}, as generated"
    print(f"{title}: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f} times as fast")
    return theirs / ours, wrong


def main() -> int:
    """Print the ratios of the total times."""
    other = Path(sys.argv[1]).resolve()
    found = [compare(other, LARGE), compare(other, SMALL), compare(other, SMALL, distinct=True)]
    ratios, wrong = zip(*found, strict=True)
    print(f"Target, as generated: at least {LEAST}. Wrong marks: {sum(wrong)}")
    return int(min(ratios[:2]) < LEAST or any(wrong))


if __name__ == "__main__":
    sys.exit(main())
