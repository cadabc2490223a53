"""Print the verdicts on wrong answers to ordinary tasks beside their real causes, to be rated.

Run from the checkout: python -m benchmarks.explanations tests/wrong_answers
The folder has a cardkit_exercises.py, and a file of answers for each exercise.
"""

import argparse
import re
import sys
from pathlib import Path
from statistics import median
from time import process_time

from cardkit.catalogue.own_exercises import load_course
from cardkit.checker import examine
from tests.students import define


def main() -> int:
    """Print each failing verdict, and then the times. Fail if a right answer is refused."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("only", nargs="*", help="exercises, or single answers such as flatten-3")
    options = parser.parse_args()
    course = load_course(options.folder / "cardkit_exercises.py")
    seconds, misjudged = [], 0
    for path in sorted(options.folder.glob("*.txt")):
        parts = re.split(r"^--- (.+)\n", path.read_text(encoding="utf-8"), flags=re.M)
        for number, (label, source) in enumerate(zip(parts[1::2], parts[2::2], strict=True), 1):
            name = f"{path.stem}-{number}"
            if options.only and not {name, path.stem} & set(options.only):
                continue
            answer, start = define(source, path.stem), process_time()
            verdict = examine(course[path.stem], answer, course).for_a_page()
            misjudged += bool(verdict) != (label == "right") or bool(verdict.faults)
            if label != "right":
                seconds.append(process_time() - start)
                print(f"===== {name} ({verdict.mistake}, {seconds[-1]:.2f} s)\n{source.strip()}")
                print(f"--- {label}\n--- verdict:\n{verdict.message}\n")
    print(f"{len(seconds)} failures: median {median(seconds):.2f} s, most {max(seconds):.2f} s.")
    print(f"Wrong statuses, or faults in the check: {misjudged}")
    return int(misjudged > 0)


if __name__ == "__main__":
    sys.exit(main())
