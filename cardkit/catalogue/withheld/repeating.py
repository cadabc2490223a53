"""Record exercises in fresh processes, to find results that would not hold on another machine.

The order of a set of texts is one such: it stays the same only within a process.
"""

import ast
import os
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType
from typing import Any

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import open_course
from cardkit.catalogue.withheld.loading import Record
from cardkit.catalogue.withheld.recording import record_of, refusal
from cardkit.common.usage import UsageError

_SEEDS = (1, 2, 3)
_CLOCKS = {"date.today", "datetime.today", "datetime.now", "datetime.utcnow", "localtime", "gmtime"}


def steady_records(path: Path, names: Sequence[str]) -> dict[str, Record]:
    """Return the record of each of these exercises. Refuse one that differs from run to run."""
    if not names:
        return {}
    first, *others = (_in_a_process(path, names, seed) for seed in _SEEDS)
    for name, record in first.items():
        for other in (one[name] for one in others):
            if _inputs(other) != _inputs(record):
                cause = "its cases differ from run to run"
                raise refusal(name, cause, "Take all chance from `rng`, and sort any set")
            if other["cases"] != record["cases"]:
                cause = "its results differ from run to run, by chance or by the order of a set"
                raise refusal(name, cause, "Set a task that has one right result")
    return first


def _inputs(record: Record) -> object:
    return [(case["arguments"], case["with"]) for case in record["cases"]], record["variables"]


def _in_a_process(path: Path, names: Sequence[str], seed: int) -> dict[str, Record]:
    settings = {"PYTHONHASHSEED": str(seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    settings["PYTHONIOENCODING"] = "utf-8"
    with TemporaryDirectory() as folder:
        out = Path(folder, "records")  # The instructor's file may print.
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(path), str(out), str(seed), *names],
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if not out.is_file():
            raise UsageError(f"The exercises in {path} could not be recorded.\n{done.stderr}")
        found: dict[str, Record] | str = ast.literal_eval(out.read_text("ascii"))
    if isinstance(found, str):
        raise UsageError(found)
    return found


def _timeless_record(course: Course, name: str, path: Path) -> Record:
    """A result that follows the date is the same in all three processes, and yet will not hold."""
    files = set[str]()

    def note_the_clock(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and function.__qualname__ in _CLOCKS:
            files.add(frame.f_code.co_filename)

    sys.setprofile(note_the_clock)
    try:
        record = record_of(course.declared[name], course[name])
    finally:
        sys.setprofile(None)
    if path.resolve() in (Path(file).resolve() for file in files):
        raise refusal(name, "it reads the date", "Give the date as an argument")
    return record


def _main(path: str, out: str, seed: str, *names: str) -> None:
    """Write the records, or the words of a refusal."""
    random.seed(seed)
    course = open_course(Path(path))
    try:
        found: object = {name: _timeless_record(course, name, Path(path)) for name in names}
    except UsageError as error:
        found = str(error)
    Path(out).write_text(ascii(found), "ascii")


if __name__ == "__main__":
    _main(*sys.argv[1:])
