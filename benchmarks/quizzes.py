"""How many right answers get three sound questions from `quiz`.

Run from the checkout: python -m benchmarks.quizzes [SUBMISSIONS.jsonl]
A question is sound if `tests/quiz_keys.py` gets its key again, and another for some other input.
"""

import argparse
import json
import sys
from collections import Counter, OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median
from time import process_time

from benchmarks.real_failures import declared
from cardkit.catalogue.courses import KIT
from cardkit.checker import Exercise, examine
from cardkit.practice.quiz.selection import FEWEST, make_quiz
from tests.quiz_keys import fault_in
from tests.students import define, samples

Answer = tuple[Exercise, str]
_TARGET = 0.9
_GIVEN = {"OrderedDict": OrderedDict}  # The course imported it for its students.


def real_answers(path: Path) -> Iterator[Answer]:
    """Yield the submissions that the data set labels as right."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    exercises = {row["problem"]: declared(row) for row in rows if "calls" in row}
    yield from ((exercises[r["problem"]], r["code"]) for r in rows if r.get("label") == "correct")


def measure(title: str, answers: list[Answer], course: Mapping[str, Exercise], show: bool) -> bool:
    """Print the share with three sound questions, the faults, and the cost. Return if on target."""
    enough, faults, kinds, costs, short = 0, 0, Counter[str](), [], Counter[str]()
    for seed, (exercise, source) in enumerate(answers):
        with redirect_stdout(StringIO()):
            variables = define(source)
        variables |= _GIVEN | variables
        answer, start = variables[exercise.name], process_time()
        examine(exercise, answer, course)
        checked = process_time()
        items = make_quiz(exercise, answer, course, seed)
        costs.append((process_time() - checked) / max(checked - start, 1e-3))
        found = [fault_in(item, source, exercise, seed, _GIVEN) for item in items]
        kinds.update(item.kind for item in items)
        faults += sum(map(bool, found))
        enough += (has_enough := found.count("") >= FEWEST)
        short[exercise.name] += not has_enough
        if show and (any(found) or not has_enough):
            print(f"--- {exercise.name}, {len(items)} questions\n{source}")
            for item, fault in zip(items, found, strict=True):
                print(*item.setting, item.question.text, fault or "sound", sep="\n    ")
    print(
        f"{title}: {enough} of {len(answers)} ({enough / len(answers):.1%}) get three sound ones."
    )
    print(f"  {faults} of {kinds.total()} questions are unsound. By kind: {dict(kinds)}")
    print(f"  Too few: {dict(+short)}. Median time, beside the check: {median(costs):.1f}")
    print(f"  The target is {_TARGET:.0%}.")
    return enough >= _TARGET * len(answers)


def main() -> int:
    """Measure the kit's sample answers, or real ones if their file is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("submissions", nargs="?", type=Path)
    parser.add_argument("--show", action="store_true", help="print each answer that falls short")
    options = parser.parse_args()
    if options.submissions:
        met = measure("Real submissions", list(real_answers(options.submissions)), {}, options.show)
    else:
        right = [(KIT[one.exercise], one.source) for one in samples() if one.verdict == "right"]
        met = measure("Sample answers", right, KIT, options.show)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
