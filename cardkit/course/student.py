"""What a student calls: check, hint, solution and progress."""

import inspect
from collections import Counter
from html import escape
from pathlib import Path

from cardkit.checker import CheckError, Exercise, Verdict, examine
from cardkit.checker.faults import describe_fault
from cardkit.checker.verdict import USES_REFERENCE, not_checked
from cardkit.course.catalogue import Course
from cardkit.course.lesson import Lesson
from cardkit.course.own import find_own, open_course
from cardkit.course.progress_file import Progress
from cardkit.course.worked import worked_answer
from cardkit.report import Block, Report, prose, verbatim
from cardkit.runner.structure import fingerprint
from cardkit.usage import UsageError

_STATUS_WORDS = {"passed": "✓ {} passed", "failed": "✗ {} does not pass yet"}

_progress = Progress()
_hints_given: Counter[str] = Counter()


def check(answer: object, name: str | None = None) -> Verdict:
    """Try your function on many cases, and say what is wrong if anything is.

    The exercise is found by the function's name. If yours has another, give `name` too.
    """
    course = _course()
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
    own_work = verdict.status in ("passed", "failed") and verdict.mistake != USES_REFERENCE.id
    if own_work and exercise.name in course.lesson_of:
        verdict.add_note(_progress.note(exercise.name, verdict.status, fingerprint(answer)))
    return verdict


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
    return Report(
        [*blocks, prose("Run this again for the next hint." if given < total else closing)]
    )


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


def progress() -> Report:
    """Show which exercises pass, as of the last time that you checked each, and what is next."""
    course, (statuses, warning) = _course(), _progress.statuses()
    names = list(course.lesson_of)
    waiting = [name for name in names if statuses.get(name) != "passed"]
    blocks = [prose("", f"{len(names) - len(waiting)} of {len(names)} exercises passed.")]
    required = (name for name in waiting if not course.optional(name))
    name = next(required, waiting[0] if waiting else "")
    for lesson in course.lessons:
        is_next = lesson is course.lesson_of.get(name)
        blocks.append(_lesson_progress(course, lesson, statuses, is_next))
    if waiting:
        blocks.append(prose(f"`{name}`, in `{course.lesson_of[name].workbook}`.", "Next:"))
    else:
        blocks.append(prose("That is all of them. Well played!"))
    report = Report(blocks)
    report.add_note(warning)
    report.add_note(course.fault and f"Your instructor's exercises are missing. {course.fault}")
    return report


def checked_answers(folder: Path) -> dict[str, dict[str, str]]:
    """Return how each exercise stood at its last check, in this kernel or in the work folder."""
    return _progress.entries(folder)[0]


def _course() -> Course:
    return open_course(find_own(Path.cwd()))


def _lesson_progress(
    course: Course, lesson: Lesson, statuses: dict[str, str], is_next: bool
) -> Block:
    """List the exercises of a lesson that is under way. Any other gets one line."""
    standing = {statuses.get(name) for name in lesson.names}
    if standing == {"passed"}:
        return prose("✓ all passed", lesson.title)
    if standing == {None} and not is_next:
        return prose("○ not started", lesson.title)
    lines = [
        _STATUS_WORDS.get(statuses.get(name, ""), "○ {} is still to do").format(name)
        + (f" ({reason})" if (reason := course.optional(name)) else "")
        for name in lesson.names
    ]
    return Block(
        "\n  ".join([lesson.title, *lines]),
        f'<div style="margin:6px 0"><strong>{escape(lesson.title)}</strong>'
        f'<div style="margin-left:16px">{"<br>".join(map(escape, lines))}</div></div>',
    )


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
