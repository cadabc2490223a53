"""Read the students' file as their `check` will, and hold it against the instructor's."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import OWN_FILE, open_course
from cardkit.catalogue.withheld import carrying, recording
from cardkit.checker import Attempt, Exercise
from cardkit.checker.faults import describe_fault
from cardkit.common.usage import UsageError
from cardkit.runner.values import same


def try_out(source: str, ours: Course, names: Sequence[str]) -> None:
    """Refuse an exercise that the file with this `source` would judge otherwise than `ours`."""
    if not names:
        return
    with TemporaryDirectory() as folder:
        (file := Path(folder, OWN_FILE)).write_text(source, "utf-8")
        _compare(ours, open_course(file), names)


def _compare(ours: Course, theirs: Course, names: Sequence[str]) -> None:
    if theirs.fault:
        raise UsageError(
            f"The public exercises need more of your file than could be found: the students' "
            f"{theirs.fault}. Build their cases inside functions, or take them out of `public`."
        )
    for name in names:
        try:
            fault = _difference(ours[name], theirs[name])
        except Exception as error:
            fault = f"it is at fault there ({describe_fault(error)})"
        if fault:
            cause = f"it was tried on what students would get, and {fault}"
            if theirs.declared[name].is_withheld:
                raise recording.refusal(name, cause)
            raise carrying.refusal(name, cause, "Build what it needs inside a function")


def _difference(ours: Exercise, theirs: Exercise) -> str:
    if len(list(ours.cases(Random(0)))) != len(list(theirs.cases(Random(0)))):
        return "it has other cases there"
    with Attempt(theirs, ours.reference) as attempt:
        if attempt.passed:
            return ""
        # Each file has its own copy of a class, such as that of an error which a step expects.
        if not theirs.is_withheld and same(_endings(ours), _endings(theirs), lenient=True):
            return ""
        return f"your reference fails there, on {attempt.failure}"


def _endings(exercise: Exercise) -> list[Any]:
    with Attempt(exercise, exercise.reference) as attempt:
        return [trial.ending() for trial in attempt.opening]
