"""What `cardkit build` asks of an exercise, beyond a reference that passes."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cardkit.checker import Attempt, Examiner, Mistake, Verdict
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.faults import describe_fault
from cardkit.checker.recognition import recognise
from cardkit.course.catalogue import Course
from cardkit.course.student import check

Verdicts = Mapping[str, list[str]]
"""The status and the message of each exercise."""


def faults_of(name: str, course: Course) -> Iterator[str]:
    """Say if doing nothing passes, and which of an instructor's mistakes are never recognised."""
    exercise = course[name]
    if not exercise.parts:
        idle = Examiner(course).examine(exercise, lambda *arguments: None)
        yield from (f"{name} is at fault. {describe_fault(fault)}" for fault in idle._faults)
        if idle:
            yield (
                f"A {name} that does nothing passes. In at least one case the reference must "
                "return a result, print, or change an argument."
            )
    for mistake in course.declared[name].mistakes:
        reasons = [why_not_recognised(mistake, exercise, one, course) for one in mistake.like]
        if all(reasons):
            why = reasons[0] if reasons else "It needs a wrong answer in like=[...] to be tried on."
            yield f"The mistake {mistake.id} of {name} is never recognised. {why}"


def why_not_recognised(
    mistake: Mistake, exercise: Exercise, wrong: Function, course: Course
) -> str:
    """Try one of a mistake's wrong answers. Return "" if that mistake is the first to fit."""
    reasons = []

    def observer(attempt: Attempt, verdict: Verdict) -> None:
        if not attempt.passed:
            first = next((one for one in exercise.mistakes if recognise(one, attempt)), None)
            if first is not mistake:
                reasons.append(
                    f"Its wrong answer is taken for {first.id}, which is listed earlier."
                    if first
                    else "Its wrong answer does not do the same when it is tried again."
                )
            elif mistake.has_test and not recognise(replace(mistake, like=()), attempt):
                reasons.append(f"Its test does not hold for its wrong answer.\n{verdict.message}")
            else:
                reasons.append("")

    verdict = Examiner(course, allow_reference=True, observer=observer).examine(exercise, wrong)
    if verdict._faults:
        return f"The check is at fault. {describe_fault(verdict._faults[0])}"
    if verdict:
        return "Its wrong answer passes every case. Add a case that it gets wrong."
    return min(reasons, key=bool, default=f"Its wrong answer cannot be tried.\n{verdict.message}")


def checking_cell(names: list[str]) -> str:
    """Return code that prints the `Verdicts` on a notebook's answers, as JSON."""
    return f"from {__name__} import print_verdicts\nprint_verdicts(globals(), {names!r})"


def print_verdicts(variables: Mapping[str, Any], names: list[str]) -> None:
    """Do the work of that code, in the notebook's kernel."""
    verdicts = {name: ["absent", f"No cell defines {name}."] for name in names}
    for name in verdicts.keys() & variables.keys():
        verdict = check(variables[name], name)
        verdicts[name] = [verdict.status, verdict.message]
    print(json.dumps(verdicts))


def faults_in_notebook(notebook: str, verdicts: Verdicts, worked: bool) -> Iterator[str]:
    """Say which worked answers do not pass, or else which stubs do."""
    for name, (status, message) in verdicts.items():
        if worked and status != "passed":
            yield f"The worked answer for {name} in {notebook} does not pass.\n{message}"
        elif not worked and status == "passed":
            yield (
                f"The stub for {name} in {notebook} passes. Put the answer between "
                "`### BEGIN SOLUTION` and `### END SOLUTION`."
            )
