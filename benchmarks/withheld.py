"""How far a verdict on a withheld exercise is the one that its reference would give.

Run from the checkout: python -m benchmarks.withheld [SUBMISSIONS.jsonl]
It plants slips in copies of the references in two instructors' files. Given the file that
docs/measurements.md describes, it takes the real submissions in that.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.real_failures import declared, judged, share
from cardkit.catalogue.own_exercises import load_course
from cardkit.catalogue.withheld.loading import exercise_from
from cardkit.catalogue.withheld.recording import record_of
from cardkit.checker import Exercise
from tests.course import instructor, lecturer
from tests.course.releases import released, slipped

Answer = tuple[Exercise, Exercise, str]
"""The exercise with its reference, the same without, and an answer's code."""
_SLIPS_EACH = 40


def planted_slips() -> Iterator[Answer]:
    """Yield slips in each exercise that can be withheld."""
    for path in (Path(str(one.__file__)) for one in (instructor, lecturer)):
        with TemporaryDirectory() as folder:
            theirs, ours = released(path, Path(folder), ["any_red"]), load_course(path)
        for name in (one for one in theirs.declared if theirs[one].is_withheld):
            for code in slipped(path, name, _SLIPS_EACH):
                yield ours[name], theirs[name], code


def real_answers(path: Path) -> Iterator[Answer]:
    """Yield every submission, right or wrong."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    ours = {row["problem"]: declared(row) for row in rows if "calls" in row}
    theirs = {
        name: exercise_from(record_of(one, one, lambda name: False), {})
        for name, one in ours.items()
    }
    yield from ((ours[r["problem"]], theirs[r["problem"]], r["code"]) for r in rows if "code" in r)


def main() -> int:
    """Print the figures. Fail if any status differs, or a check is at fault."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("submissions", nargs="?", type=Path)
    parser.add_argument("--show", action="store_true", help="print each pair that differs")
    options, counts = parser.parse_args(), Counter[str]()
    answers = real_answers(options.submissions) if options.submissions else planted_slips()
    for ours, theirs, code in answers:
        if not (first := judged(ours, code)) or not (second := judged(theirs, code)):
            continue
        live, withheld = first[0], second[0]
        counts.update(all=1, status=live.status == withheld.status, faults=bool(withheld.faults))
        if live.status == "failed":
            cause, lines = live.mistake == withheld.mistake, live.lines == withheld.lines
            counts.update(failed=1, cause=cause, lines=lines, text=live.message == withheld.message)
            if options.show and not (cause and lines):
                print(f"\n=== {code}\n--- {live.message}\n--- withheld: {withheld.message}")
    print(f"The same status: {share(counts['status'], counts['all'])}")
    for key in ("cause", "lines", "text"):
        print(f"Failures with the same {key}: {share(counts[key], counts['failed'])}")
    print(f"Faults in the check: {counts['faults']}")
    return int(counts["status"] < counts["all"] or counts["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
