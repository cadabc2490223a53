"""Mark generated classes of 30 and of 300 on the trick, beside running them with nbclient.

nbclient gets a kernel for each notebook and the same cores. It is timed on the class of 30, which
is the start of the class of 300. No two answers are alike.
Run from the checkout: python -m benchmarks.marking
"""

import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from cardkit.marking.pool import cores
from tests.classes import make_class, passes_in

SMALL, LARGE = 30, 300
LEAST_AGAINST_NBCLIENT, MOST_GROWTH = 30, 1.2
# Run directly, as a workbook's own cells do, an endless answer is ended only by this.
_SECONDS_A_CELL = 3


def mark(folder: Path, out: Path) -> tuple[float, float]:
    """Return the seconds that the command takes, and the peak megabytes of its own process."""
    command = [sys.executable, "-m", "cardkit", "grade", folder, "--out", out, "--part", "trick"]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    return time.perf_counter() - start, peak / 1e6


def execute(hand_in: Path) -> None:
    """Run each notebook of one hand-in from top to bottom."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(hand_in) as archive:
        for name in archive.namelist():
            client = NotebookClient(
                nbformat.reads(archive.read(name).decode(), 4),
                allow_errors=True,
                timeout=_SECONDS_A_CELL,
                interrupt_on_timeout=True,
                extra_arguments=["--log-level=CRITICAL"],
            )
            with tempfile.TemporaryDirectory() as folder:
                client.execute(cwd=folder)


def main() -> int:
    """Print the figures, and count the marks that differ from what was generated."""
    seconds, megabytes, wrong = {}, {}, 0
    with tempfile.TemporaryDirectory() as top:
        for size in (SMALL, LARGE):
            folder, out = Path(top, f"in{size}"), Path(top, f"out{size}")
            passes = make_class(folder, size)
            seconds[size], megabytes[size] = mark(folder, out)
            marked = passes_in(out)
            for student in passes:
                if differences := passes[student] ^ marked[student]:
                    print(f"{student} differs in {sorted(differences)}")
                    wrong += len(differences)
            print(f"{size} hand-ins: {seconds[size]:.1f} s, {megabytes[size]:.0f} MB", flush=True)
        start = time.perf_counter()
        with ProcessPoolExecutor(cores()) as workers:
            list(workers.map(execute, sorted(Path(top, f"in{SMALL}").iterdir())))
        ratio = (time.perf_counter() - start) / seconds[SMALL]
    growths = (
        (seconds[LARGE] / LARGE) / (seconds[SMALL] / SMALL),
        megabytes[LARGE] / megabytes[SMALL],
    )
    print(f"Marks that differ from what was generated: {wrong}")
    print(f"Speed against nbclient: {ratio:.1f} (target: at least {LEAST_AGAINST_NBCLIENT})")
    for what, growth in zip(("Time a hand-in", "Memory"), growths, strict=True):
        print(f"{what}, {LARGE} against {SMALL}: {growth:.2f} (target: at most {MOST_GROWTH})")
    return int(wrong > 0 or ratio < LEAST_AGAINST_NBCLIENT or max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
