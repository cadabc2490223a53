"""How long `from cardkit import check` takes beside `import ipywidgets`, in a kernel's Python.

Run from the checkout: python -m benchmarks.import_time
"""

import compileall
import statistics
import subprocess
import sys

TARGET, ROUNDS = 1, 15
OURS, YARDSTICK = "from cardkit import check", "import ipywidgets"
_TIMED = """
import time, ipykernel.ipkernel, ipykernel.kernelapp
start = time.perf_counter()
{}
print(time.perf_counter() - start)
"""


def seconds(statement: str) -> float:
    """Time a statement in a new process that has loaded ipykernel."""
    return float(subprocess.check_output([sys.executable, "-c", _TIMED.format(statement)]))


def main() -> int:
    """Alternate between the two, and print the median of the rounds' ratios."""
    compileall.compile_dir("cardkit", quiet=1)  # As pip has done for ipywidgets.
    rounds = [(seconds(OURS), seconds(YARDSTICK)) for _ in range(ROUNDS)]
    for statement, times in zip((OURS, YARDSTICK), zip(*rounds, strict=True), strict=True):
        print(f"{statement:28}{1000 * statistics.median(times):6.1f} ms")
    ratio = statistics.median(ours / theirs for ours, theirs in rounds)
    print(f"The ratio is {ratio:.2f}, and the target is at most {TARGET}.")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
