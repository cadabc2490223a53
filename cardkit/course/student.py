"""What a student calls: check, hint and solution."""

import inspect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from time import time

from cardkit.checker import CheckError, Exercise, Verdict, examine
from cardkit.checker.faults import describe_fault
from cardkit.checker.verdict import USES_REFERENCE, not_checked
from cardkit.course.catalogue import Course
from cardkit.course.home import home
from cardkit.course.own import find_own, open_course
from cardkit.course.progress_file import PROGRESS
from cardkit.course.worked import worked_answer
from cardkit.report import Block, Report, prose, verbatim
from cardkit.runner.outside import functions_of
from cardkit.runner.shared import TO_UNDO, originals
from cardkit.runner.structure import fingerprint
from cardkit.usage import UsageError

_hints_given: Counter[str] = Counter()


@dataclass
class _Lead:
    """What the latest verdict can add about an answer's own code, and how much has been said."""

    answer: object
    code: str
    hints: Sequence[str]
    given: int = 0


_leads: dict[str, _Lead] = {}


def check(answer: object, name: str | None = None) -> Verdict:
    """Try your function on many cases, and say what is wrong if anything is.

    The exercise is found by the function's name. If yours has another, give `name` too.
    """
    with originals() as replaced:
        verdict = _check(answer, name)
        for one in replaced:
            verdict.add_note(f"{one} {TO_UNDO}")
        return verdict


def _check(answer: object, name: str | None) -> Verdict:
    course, began = _course(), time()
    if name is None and type(answer).__name__ in course:
        kind = type(answer).__name__
        raise UsageError(
            f"check needs the class itself, and not one of its objects: check({kind})."
        )
    if name is None and not callable(answer):
        raise UsageError(
            "check needs the function's name alone, with no quotes and no brackets after it, "
            "as in check(deal_columns)."
        )
    try:
        exercise = _find(answer if name is None else name, "check")
    except CheckError as fault:
        return not_checked(fault)
    if exercise.method:
        whole = exercise.reference.__name__
        raise UsageError(f"Check the whole class, with check({whole}). It reports on each method.")
    verdict = examine(exercise, answer, course)
    _leads[exercise.name] = _Lead(answer, fingerprint(answer), verdict._hints)
    own_work = verdict.status in ("passed", "failed") and verdict.mistake != USES_REFERENCE.id
    if own_work and exercise.name in course.lesson_of:
        entry = {"status": verdict.status, "code": _leads[exercise.name].code, "checked": began}
        verdict.add_note(PROGRESS.note(home(), {exercise.name: entry}))
    return verdict


@originals()
def hint(answer: object) -> Report:
    """Show the next hint for an exercise, given your function or the exercise's name."""
    exercise = _find(answer, "hint")
    total = len(exercise.hints)
    _hints_given[exercise.name] = given = min(_hints_given[exercise.name] + 1, total)
    blocks = [
        prose(text, f"Hint {number} of {total}.")
        for number, text in enumerate(exercise.hints[:given], start=1)
    ]
    whole = exercise.reference.__name__
    closing = f"That is the last hint. `solution({whole})` shows a worked answer."
    own, more = _about_your_code(whole, answer)
    more = more or given < total
    return Report([*own, *blocks, prose("Run this again for the next hint." if more else closing)])


def _about_your_code(name: str, asked: object) -> tuple[list[Block], bool]:
    """Return one more hint on the code that was last checked, unless that code has changed."""
    if not (lead := _leads.get(name)) or not lead.hints:
        return [], False
    home = functions_of(lead.answer)[0].__globals__
    now = home.get(getattr(lead.answer, "__name__", ""), lead.answer)
    if fingerprint(asked if getattr(asked, "__name__", "") == name else now) != lead.code:
        return [], False
    lead.given += 1
    blocks = [prose(text, "In your code:") for text in lead.hints[: lead.given]]
    return blocks, lead.given < len(lead.hints)


@originals()
def solution(answer: object) -> Report:
    """Show a worked answer and explain it, given your function or the exercise's name."""
    course = _course()
    exercise = course[_find(answer, "solution").reference.__name__]
    if lesson := course.lesson_of.get(exercise.name):
        notebook = course.home_of(exercise.name) / lesson.solution
        if not notebook.is_file():
            return Report([prose("Your instructor has not handed out a worked answer for this.")])
        code, explanation = worked_answer(notebook, exercise.name)
    else:
        code, explanation = _without_annotations(exercise), ""
    paragraphs = [prose(" ".join(text.split())) for text in explanation.split("\n\n") if text]
    closing = prose("To make it yours, hide this and write it again from memory.")
    return Report([prose("", "One way to do it."), verbatim(code), *paragraphs, closing])


def _course() -> Course:
    return open_course(find_own(home()))


def _without_annotations(exercise: Exercise) -> str:
    body = inspect.getsource(exercise.reference).partition("\n")[2]
    return f"def {exercise.name}({', '.join(exercise.parameters)}):\n{body.rstrip()}"


def _find(answer: object, caller: str) -> Exercise:
    """Return the exercise, or the part of a class, that has this name or this function's."""
    exercises = _course()
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
    owner, _, method = str(name).rpartition(".")
    try:
        if name in exercises:
            return exercises[str(name)]
        for kind in [one for one in exercises if one == owner or (not owner and one[0].isupper())]:
            if parts := [part for part in exercises[kind].parts if method in part.method]:
                return parts[0]
    except Exception as fault:
        raise CheckError(f"The check of {name} cannot be used. {describe_fault(fault)}") from fault
    if name and exercises.fault:
        raise CheckError(f"{name} is not one of the kit's exercises, and {exercises.fault}")
    if name is None and not callable(answer):
        raise UsageError(
            f"{caller} needs the function's name alone, with no brackets after it, "
            f"as in {caller}(deal_columns)."
        )
    import difflib

    close = difflib.get_close_matches(str(name).lower(), exercises, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The exercises are {', '.join(exercises)}."
    given = "my_function, " if caller == "check" else ""
    raise UsageError(
        f"No exercise is called {name or 'that'}. {advice}\nTo keep a name of your own, say which "
        f'exercise you mean: {caller}({given}"{close[0] if close else "deal_columns"}").'
    )
