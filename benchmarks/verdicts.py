"""Record the verdict on every sample answer, word for word, or compare with such a record.

Run from the checkout, before a change and after it: python -m benchmarks.verdicts FILE
With --mutants N, it also tries N small random edits of each sample that is a function.
"""

import argparse
import ast
import difflib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from cardkit import check
from tests.mutants import mutants
from tests.students import define, samples


def answers(count: int, only: list[str]) -> Iterator[tuple[str, str, str]]:
    """Yield a label, the exercise and the source of each answer."""
    numbers: dict[str, int] = {}
    for sample in samples():
        name = sample.exercise
        numbers[name] = numbers.get(name, 0) + 1
        if not only or name in only:
            yield (label := f"{name} {numbers[name]} {sample.verdict}"), name, sample.source
            edits = mutants(ast.parse(sample.source), name, Random(label))
            for number, source in zip(range(count), edits, strict=False):
                yield f"{label}, mutant {number}", name, source


def main() -> int:
    """Write the record if there is none. Otherwise print each verdict that differs from it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--mutants", type=int, default=0)
    parser.add_argument("--only", nargs="+", default=[], metavar="EXERCISE")
    options = parser.parse_args()
    now = {}
    for label, name, source in answers(options.mutants, options.only):
        verdict = check(define(source, name), name)
        now[label] = [verdict.status, verdict.mistake, verdict.message]
    if not options.file.exists():
        options.file.write_text(json.dumps(now, indent=1), encoding="utf-8")
        print(f"Recorded {len(now):,} verdicts.")
        return 0
    then = json.loads(options.file.read_bytes())
    shared = [label for label in now if label in then]
    changed = [label for label in shared if now[label] != then[label]]
    for label in changed:
        old, new = ("{} {}\n{}".format(*record[label]).splitlines() for record in (then, now))
        print(label, *list(difflib.unified_diff(old, new, n=0, lineterm=""))[3:], sep="\n    ")
    others = sum(now[label][:2] != then[label][:2] for label in changed)
    print(f"Of {len(shared):,} verdicts, {len(changed)} differ, {others} in status or mistake.")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
