"""How well verdicts explain real submissions to exercises that declare no mistakes.

Run from the checkout: python -m benchmarks.real_failures SUBMISSIONS.jsonl
docs/measurements.md describes the file. A third of it, chosen by hash, is kept for `--held-out`.
"""

import argparse
import ast
import hashlib
import json
import sys
from collections import Counter, OrderedDict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from time import process_time
from typing import Any

from cardkit.checker import Case, Exercise, Verdict, examine
from cardkit.checker.kinds.declaration import verified
from tests.slips import planted
from tests.students import define


def search(x: int, seq: list[int]) -> int:
    """Return the index at which x goes into a sorted list."""
    return sum(item < x for item in seq)


def remove_extras(lst: list[int]) -> list[int]:
    """Return the list without the later copies of any item."""
    return list(dict.fromkeys(lst))


def declared(row: dict[str, Any]) -> Exercise:
    """Declare a problem with a reference, its published calls and a hint."""
    calls = [ast.literal_eval(f"{call[call.index('(') : -1]},)") for call in row["calls"]]
    return verified(
        Exercise(
            reference=globals()[row["problem"]],
            cases=lambda rng: [Case(*arguments) for arguments in calls],
            hints=["Work through an example by hand."],
            in_place=row["problem"] == "remove_extras",
        )
    )


def judged(exercise: Exercise, code: str) -> tuple[Verdict, float] | None:
    """Return the verdict and its seconds, or None if the code defines no answer."""
    try:
        variables = define(code)
        answer = variables[exercise.name]
    except Exception:
        return None
    variables.setdefault("OrderedDict", OrderedDict)  # The course imported it for its students.
    start = process_time()
    return examine(exercise, answer, {}), process_time() - start


def share(count: int, total: int) -> str:
    """Such as "3 of 4 (75%)"."""
    return f"{count:,} of {total:,} ({count / max(total, 1):.0%})"


def report(rows: list[dict[str, Any]], exercises: dict[str, Exercise], show: bool) -> Iterator[str]:
    """Yield the figures, and with `show` every failing answer with its verdict."""
    results = [
        (row, one) for row in rows if (one := judged(exercises[row["problem"]], row["code"]))
    ]
    right = [(row, verdict) for row, (verdict, _) in results if row["label"] == "correct"]
    failed = [(row, *one) for row, one in results if one[0].status == "failed"]
    for row, verdict, _ in failed if show else ():
        yield f"\n=== {verdict.mistake} {verdict.lines}\n{row['code']}\n---\n{verdict.message}"
    verdicts = [verdict for _, verdict, _ in failed]
    yield f"Right answers accepted: {share(sum(bool(v) for _, v in right), len(right))}"
    yield f"With a cause: {share(sum(bool(v.mistake) for v in verdicts), len(verdicts))}"
    yield f"With a line: {share(sum(bool(v.lines) for v in verdicts), len(verdicts))}"
    yield f"With neither: {share(sum(not (v.mistake or v.lines) for v in verdicts), len(verdicts))}"
    yield f"Faults in the check: {sum(bool(verdict.faults) for verdict in verdicts)}"
    yield f"Causes: {dict(Counter(verdict.mistake for verdict in verdicts).most_common())}"
    seconds, found = [one for *_, one in failed], []
    for row, _ in right:
        for code, line in planted(row["code"], Random(row["code"]), count=2):
            if (one := judged(exercises[row["problem"]], code)) and one[0].status == "failed":
                found.append(line in one[0].lines)
                seconds.append(one[1])
    yield f"Planted slips whose line is named: {share(sum(found), len(found))}"
    yield f"Seconds for a failing check: median {median(seconds):.2f}, most {max(seconds):.2f}"


def main() -> int:
    """Print the figures for one part of the file."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each failure and its verdict")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_bytes().splitlines()]
    exercises = {row["problem"]: declared(row) for row in rows if "calls" in row}
    chosen = [
        row
        for row in rows
        if "code" in row
        if (hashlib.sha256(row["code"].encode()).digest()[0] % 3 == 0) == options.held_out
    ]
    print(*report(chosen, exercises, options.show), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
