"""What a student calls: check, hint, solution and check_tests."""

import inspect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, Any

from cardkit.catalogue.courses import Course
from cardkit.catalogue.worked import worked_answer
from cardkit.checker import CheckError, Exercise, Verdict, examine
from cardkit.checker.headway import Score, headway_between
from cardkit.checker.project import ProjectKind
from cardkit.checker.suites.kind import PREFIX, suite, unpacked
from cardkit.checker.verdict import USES_REFERENCE, not_checked
from cardkit.common.usage import UsageError
from cardkit.report import Block, Report, prose, verbatim
from cardkit.runner.inspection import fingerprint
from cardkit.runner.kernel import page_has_plugin
from cardkit.runner.program import Program
from cardkit.runner.shared_state import TO_UNDO, originals
from cardkit.runner.variables import functions_of
from cardkit.student.advice import offer_of_advice
from cardkit.student.display import follow_with_buttons
from cardkit.student.lookup import current_course, find_exercise, find_file
from cardkit.student.practice import outlines_for
from cardkit.student.program_check import examine_program
from cardkit.student.work_folder import PROGRESS, home

if TYPE_CHECKING:
    from cardkit.checker.suites.verdict import SuiteVerdict

_hints_given: Counter[str] = Counter()


@dataclass
class _LastCheck:
    """How far an answer had got, the hints on its own code, and how many have been given."""

    answer: object
    fingerprint: str
    score: Score
    hints: Sequence[str]
    given: int = 0


_last_checks: dict[str, _LastCheck] = {}


def check(answer: object, name: str | None = None) -> Verdict:
    """Try your function on many cases, and say what is wrong if anything is.

    The exercise is found by the function's name. If yours has another, give `name` too.
    For a project, give the name of your file and that of the project, both in quotes.
    """
    with originals() as replaced:
        course = current_course()
        try:
            exercise = _exercise_to_check(answer, name, course)
        except CheckError as fault:
            return not_checked(fault)
        verdict = _check(exercise, answer, course)
        verdict = verdict.with_notes(*(f"{builtin} {TO_UNDO}" for builtin in replaced))
        return _with_buttons(verdict, exercise, answer) if page_has_plugin() else verdict


def _exercise_to_check(answer: object, name: str | None, course: Course) -> Exercise:
    if name is None and type(answer).__name__ in course:
        kind = type(answer).__name__
        raise UsageError(
            f"check needs the class itself, and not one of its objects: check({kind})."
        )
    if name is None and isinstance(answer, str | Path):
        name = _project_for(str(answer), course)
    if name is None and not callable(answer):
        raise UsageError(
            "check needs the function's name alone, with no quotes and no brackets after it, "
            f"as in check({course.example})."
        )
    exercise = find_exercise(answer if name is None else name, "check")
    if exercise.method:
        whole = exercise.reference.__name__
        raise UsageError(f"Check the whole class, with check({whole}). It reports on each method.")
    return exercise


def _check(exercise: Exercise, answer: object, course: Course) -> Verdict:
    began = time()
    if isinstance(exercise.kind, ProjectKind):
        verdict = _check_program(exercise, exercise.kind, answer, course)
    else:
        verdict = replace(examine(exercise, answer, course), fingerprint=fingerprint(answer))
    if verdict:
        verdict = replace(verdict, appendix=[*verdict.appendix, *offer_of_advice(answer)])
    verdict = _compared_with_the_last(verdict, exercise.name, answer)
    own_work = verdict.status in ("passed", "failed") and verdict.mistake != USES_REFERENCE.id
    if own_work and exercise.name in course.lesson_of:
        entry = {"status": verdict.status, "code": verdict.fingerprint, "checked": began}
        return verdict.with_notes(PROGRESS.note(home(), {exercise.name: entry}))
    return verdict


def _compared_with_the_last(verdict: Verdict, name: str, answer: object) -> Verdict:
    """Remember this check, and add to its verdict what an edit has gained since the last one."""
    last, score = _last_checks.get(name), verdict.score()
    _last_checks[name] = _LastCheck(answer, verdict.fingerprint, score, verdict.hints)
    is_edited = last and last.fingerprint != verdict.fingerprint
    headway = headway_between(last.score, score) if last and is_edited else None
    return replace(verdict, headway=headway) if headway else verdict


def _with_buttons(verdict: Verdict, exercise: Exercise, answer: object) -> Verdict:
    """Return the verdict that buttons will follow, if there is anything for them to do."""
    topic = exercise.name if verdict.milestones else verdict.hint_topic
    next_hints = partial(_hints_for, topic, "Press Hint again for the next one.") if topic else None
    if verdict.status == "failed" and (topic or verdict.trial):
        verdict = replace(verdict, has_buttons=True)
    follow_with_buttons(exercise.name, verdict, answer, next_hints)
    return verdict


def _project_for(file: str, course: Course) -> str | None:
    """Return the project whose task asks for a file of this name."""
    if not file.lower().endswith(".py"):
        return None
    for project in course.projects:
        if course.project(project).file == Path(file).name.lower():
            return project
    projects = " or ".join(f'"{name}"' for name in course.projects) or "this course has none"
    raise UsageError(f"After the name of the file, check needs that of the project: {projects}.")


def _check_program(exercise: Exercise, kind: ProjectKind, file: object, course: Course) -> Verdict:
    if not isinstance(file, str | Path):
        raise UsageError(
            f'A project is a whole file. Give its name: check("{kind.file}", "{exercise.name}").'
        )
    path, absence = find_file(file)
    if not path:
        return Verdict("not started", absence, next_step=kind.milestones[0].task)
    program = Program.read(path)
    return replace(examine_program(exercise, program, course), fingerprint=program.fingerprint)


@originals()
def hint(answer: object) -> Report:
    """Show the next hint for an exercise, given your function or the exercise's name."""
    return _hints_for(answer, "Run this again for the next hint.")[0]


def _hints_for(answer: object, how_to_go_on: str) -> tuple[Report, bool]:
    """Return the hints so far with one more, and whether any are left."""
    exercise = find_exercise(answer, "hint")
    total = len(exercise.hints)
    _hints_given[exercise.name] = given = min(_hints_given[exercise.name] + 1, total)
    blocks = [
        prose(text, f"Hint {number} of {total}.")
        for number, text in enumerate(exercise.hints[:given], start=1)
    ]
    whole = exercise.reference.__name__
    own, more = _about_your_code(whole, answer)
    if more or given < total:
        return Report([*own, *blocks, prose(how_to_go_on)]), True
    return Report([*own, *blocks, *_after_the_hints(exercise)]), False


def _after_the_hints(exercise: Exercise) -> list[Block]:
    """Return the offer of a puzzle and of the worked answer, as far as there are any.

    An old copy of a workbook has not imported `puzzle`, so the import is shown too.
    """
    course, whole = current_course(), exercise.reference.__name__
    call = f'solution("{whole}")' if whole in course.projects else f"solution({whole})"
    offer = f"`{call}` shows a worked answer." if _has_a_solution(whole, course) else ""
    if not outlines_for(exercise, course):
        return [prose(f"That is the last hint. {offer}".strip())]
    name = f'"{exercise.name}"' if exercise.method else exercise.name
    blocks = [
        prose("That is the last hint. For the lines of an answer, to put in order, run:"),
        verbatim(f"from cardkit import puzzle\npuzzle({name})"),
    ]
    return [*blocks, prose(f"After that, {offer}")] if offer else blocks


def _about_your_code(name: str, asked: object) -> tuple[list[Block], bool]:
    """Return the hints so far on the code that was last checked, and whether there are more.

    There are none once that code has changed.
    """
    last = _last_checks.get(name)
    if not last or not last.hints:
        return [], False
    if name in current_course().projects:
        return [prose(text, "On the milestone that last failed:") for text in last.hints], False
    if getattr(asked, "__name__", "") != name:  # The student gave the exercise's name.
        variables = functions_of(last.answer)[0].__globals__
        asked = variables.get(getattr(last.answer, "__name__", ""), last.answer)
    if fingerprint(asked) != last.fingerprint:
        return [], False
    last.given += 1
    blocks = [prose(text, "In your code:") for text in last.hints[: last.given]]
    return blocks, last.given < len(last.hints)


def _has_a_solution(name: str, course: Course) -> bool:
    """Whether `solution` has something to show. An exercise in no lesson shows its reference."""
    if name in course.projects:
        return bool(course.worked_program(name)) and course.offers("solution")
    has_no_lesson = name not in course.lesson_of and name not in course.tested
    is_handed_out = has_no_lesson or bool(course.solution_of(name))
    return is_handed_out and course.offers("solution")


@originals()
def solution(answer: object) -> Report:
    """Show a worked answer and explain it, given your function or the exercise's name."""
    course = current_course()
    exercise = course[find_exercise(answer, "solution").reference.__name__]
    if not _has_a_solution(exercise.name, course):
        return Report([prose("Your instructor has not handed out a worked answer for this.")])
    if exercise.name in course.projects:
        code, explanation = course.worked_program(exercise.name).rstrip(), ""
    elif notebook := course.solution_of(exercise.name):
        code, explanation = worked_answer(notebook, exercise.name)
    else:
        code, explanation = _without_annotations(exercise), ""
    paragraphs = [prose(" ".join(text.split())) for text in explanation.split("\n\n") if text]
    closing = prose("To make it yours, hide this and write it again from memory.")
    return Report([prose("", "One way to do it."), verbatim(code), *paragraphs, closing])


def _without_annotations(exercise: Exercise) -> str:
    body = inspect.getsource(exercise.reference).partition("\n")[2]
    return f"def {exercise.name}({', '.join(exercise.parameters)}):\n{body.rstrip()}"


def check_tests(exercise: object, *tests: object) -> "SuiteVerdict":
    """Run your tests on right and on buggy versions of an exercise, and count the bugs caught.

    Give the exercise's name or your function, and then the names of your test functions.
    The verdict's `.caught` and `.total` are the two numbers.
    """
    from cardkit.checker.suites.verdict import SuiteVerdict  # It is slow to load.

    with originals():
        try:
            name = _name_of_the_tests(exercise)
        except CheckError as fault:
            return SuiteVerdict("not checked", faults=[fault])
        answer = suite(name, _require_functions(name, unpacked(tests)))
    verdict = check(answer, name)
    if isinstance(verdict, SuiteVerdict):
        return verdict
    return SuiteVerdict("not checked", faults=verdict.faults)


def _name_of_the_tests(exercise: object) -> str:
    course, own_name = current_course(), getattr(exercise, "__name__", "")
    if own_name.lower().startswith("test") and own_name not in course.tested.values():
        subject = course.tested.get(own_name, course.example)
        raise UsageError(
            "check_tests needs the exercise's name first, and then your tests, as in "
            f'check_tests("{subject}", {own_name}).'
        )
    name = find_exercise(exercise, "check_tests").reference.__name__
    if name not in course.tested and PREFIX + name not in course.tested:
        raise UsageError(f"{PREFIX}{name} is an exercise of your instructor's. Use check for it.")
    return name if name in course.tested else PREFIX + name


def _require_functions(name: str, tests: list[object]) -> list[Any]:
    if not all(map(callable, tests)):
        raise UsageError(
            "check_tests needs each test's name alone, with no quotes and no brackets after it, "
            f'as in check_tests("{name.removeprefix(PREFIX)}", {name}).'
        )
    return tests
