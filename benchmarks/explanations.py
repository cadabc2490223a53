"""Print the verdicts on wrong answers to ordinary tasks beside their real causes, to be rated.

Run from the checkout: python -m benchmarks.explanations tests/wrong_answers/twentieth
The folder has a cardkit_exercises.py, and a file of answers for each exercise.
"""

import argparse
import sys
from itertools import groupby
from pathlib import Path
from statistics import median
from time import process_time

from cardkit.catalogue.own_exercises import load_course
from cardkit.checker import examine
from tests.students import samples


def main() -> int:
    """Print each failing verdict, and then the times. Fail if a right answer is refused."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("only", nargs="*", help="exercises, or single answers such as flatten-3")
    options = parser.parse_args()
    course = load_course(options.folder / "cardkit_exercises.py")
    seconds, misjudged = [], 0
    for exercise, answers in groupby(samples(options.folder), lambda sample: sample.exercise):
        for number, sample in enumerate(answers, 1):
            name, label = f"{exercise}-{number}", sample.verdict
            if options.only and not {name, exercise} & set(options.only):
                continue
            answer, start = sample.answer(), process_time()
            verdict = examine(course[exercise], answer, course).for_a_page()
            misjudged += bool(verdict) != (label == "right") or bool(verdict.faults)
            if label != "right":
                seconds.append(process_time() - start)
                print(f"===== {name} ({verdict.mistake}, {seconds[-1]:.2f} s)")
                print(f"{sample.source.strip()}\n--- {label}\n--- verdict:\n{verdict.message}\n")
    print(f"{len(seconds)} failures: median {median(seconds):.2f} s, most {max(seconds):.2f} s.")
    print(f"Wrong statuses, or faults in the check: {misjudged}")
    return int(misjudged > 0)


if __name__ == "__main__":
    sys.exit(main())
