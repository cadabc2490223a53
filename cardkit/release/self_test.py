"""What `cardkit build` asks of an exercise, beyond a reference that passes."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cardkit.catalogue.courses import Course, program_files
from cardkit.checker import Attempt, Examiner, Mistake, Verdict
from cardkit.checker.causes.declared import recognise
from cardkit.checker.causes.outside import varying_trial
from cardkit.checker.exercise import PROGRAM, Exercise, Function
from cardkit.checker.faults import describe_fault
from cardkit.runner.states import NEGLIGIBLE
from cardkit.runner.values import leaves
from cardkit.student.checking import check
from cardkit.student.lookup import current_course

Verdicts = Mapping[str, list[str]]
"""The status and the message of each exercise."""


def summary_of(name: str, course: Course) -> str:
    """Say what an exercise turned out to be checked on, and whether it has a worked answer."""
    exercise, solution = course[name], course.lesson_of[name].solution
    arguments = [f"`{argument}` afterwards" for argument in exercise.kind.result_in]
    usual = "what it prints" if exercise.kind.prints else "what it returns"
    usual = "its sample dialogues" if exercise.program else usual
    evidence = " and ".join([part.method[0] for part in exercise.parts] or arguments) or usual
    missing = "" if (course.home_of(name) / solution).is_file() else f" There is no {solution}."
    return f"{name} is checked on {evidence}.{missing}"


def _spoilt(reference: Function, change: Function) -> Function:
    """Return an answer whose result, if it is a list, a tuple or a text, has another length."""

    def answer(*arguments: Any) -> Any:
        result = reference(*arguments)
        return change(result) if isinstance(result, list | tuple | str) else result

    return answer


def faults_of(name: str, course: Course) -> Iterator[str]:
    """Say if an instructor's exercise passes too much, raises, or never recognises a mistake."""
    exercise = course[name]
    if exercise.is_withheld or exercise.program:  # Its own file, or its worked program, is tested.
        return
    yield from _faults_in_the_reference(name, exercise)
    yield from _faults_on_wrong_answers(name, exercise, course)
    yield from _mistakes_never_recognised(name, exercise, course)


def _faults_in_the_reference(name: str, exercise: Exercise) -> Iterator[str]:
    whole = exercise.in_marking or exercise
    with Attempt(whole, whole.reference) as attempt:
        if trial := varying_trial(attempt):
            yield (
                f"The result of {trial} depends on the order of a set, so no answer can be sure "
                "to match it. Sort the set in the reference, or give `accept=`."
            )
        results = [] if exercise.accept else [trial.value for trial in attempt.opening]
    sizes = [abs(value) for value in leaves(results) if type(value) is float]
    if 0 < max(sizes, default=0) < NEGLIGIBLE:
        yield (
            f"Every decimal that {name} gives is so small that it counts as 0.0. Use larger values "
            "or other units in the cases, or give `accept=`."
        )


def _faults_on_wrong_answers(name: str, exercise: Exercise, course: Course) -> Iterator[str]:
    """Try an answer that does nothing, one whose result is empty and one whose result is double."""
    if exercise.parts:
        return
    answers = [
        lambda *arguments: None,
        _spoilt(exercise.reference, lambda result: result[:0]),
        _spoilt(exercise.reference, lambda result: result * 2),
    ]
    examiner = Examiner(course, allow_reference=True)
    verdicts = [examiner.examine(exercise, answer) for answer in answers]
    if verdicts[0]:
        yield (
            f"A {name} that does nothing passes. In at least one case the reference must return a "
            "result, print, or change an argument. If it writes a file, give its cases files={}."
        )
    if faults := [fault for verdict in verdicts for fault in verdict.faults]:
        yield f"A test of {name} raises an error on a wrong answer. {describe_fault(faults[0])}"


def _mistakes_never_recognised(name: str, exercise: Exercise, course: Course) -> Iterator[str]:
    for mistake in course.declared[name].mistakes:
        reasons = [
            why_not_recognised(mistake, version, wrong, course)
            for version in filter(None, (exercise.in_marking, exercise))
            for wrong in mistake.like
        ]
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
            first = next((other for other in exercise.mistakes if recognise(other, attempt)), None)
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
    if verdict.faults:
        return f"The check is at fault. {describe_fault(verdict.faults[0])}"
    if verdict:
        return "Its wrong answer passes every case. Add a case that it gets wrong."
    return min(reasons, key=bool, default=f"Its wrong answer cannot be tried.\n{verdict.message}")


def checking_cell(names: list[str]) -> str:
    """Return code that prints the `Verdicts` on a notebook's answers, as JSON."""
    return f"from {__name__} import print_verdicts\nprint_verdicts(globals(), {names!r})"


def print_verdicts(variables: Mapping[str, Any], names: list[str]) -> None:
    """Do the work of that code, in the notebook's kernel."""
    course = current_course()
    # An instructor's copy of a notebook need not ask for the tests that the kit's does.
    needed = (name for name in names if name not in course.tested)
    verdicts = {name: ["absent", f"No cell defines {name}."] for name in needed}
    answers = {**variables, **{name: course.project(name).file for name in course.projects}}
    for name in filter(answers.__contains__, names):
        verdict = check(answers[name], name)
        verdicts[name] = [verdict.status, verdict.message]
    print(json.dumps(verdicts))


def faults_in_notebook(notebook: str, verdicts: Verdicts, worked: bool) -> Iterator[str]:
    """Say which worked answers do not pass, or else which stubs do."""
    for name, (status, message) in verdicts.items():
        if worked and status == "not started" and name.endswith(PROGRAM):
            yield f"{name} needs a worked program. Save one as {program_files(name)[0]}."
        elif worked and status != "passed":
            yield f"The worked answer for {name} in {notebook} does not pass.\n{message}"
        elif not worked and status == "passed":
            yield (
                f"The stub for {name} in {notebook} passes. Put the answer between "
                "`### BEGIN SOLUTION` and `### END SOLUTION`."
            )
