"""What a student calls: check, hint, solution and progress."""

import difflib
import inspect
from collections import Counter
from html import escape
from pathlib import Path

from cardkit.checker import Exercise, Verdict, examine
from cardkit.checker.verdict import USES_REFERENCE
from cardkit.course.catalogue import Course, Lesson
from cardkit.course.own import find_own, load_course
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
    if name is None and type(answer).__name__ in course.exercises:
        kind = type(answer).__name__
        raise UsageError(
            f"check needs the class itself, and not one of its objects: check({kind})."
        )
    if name is None and not callable(answer):
        raise UsageError(
            "check needs the function's name alone, with no quotes and no brackets after it, "
            "as in check(deal_columns)."
        )
    exercise = _find(answer if name is None else name, "check")
    if exercise.method:
        whole = exercise.reference.__name__
        raise UsageError(f"Check the whole class, with check({whole}). It reports on each method.")
    verdict = examine(exercise, answer, course.exercises)
    own_work = verdict.status != "not started" and verdict.mistake != USES_REFERENCE.id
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
    exercise = course.exercises[_find(answer, "solution").reference.__name__]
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
    exercises = [exercise for lesson in course.lessons for exercise in lesson.exercises]
    waiting = [exercise for exercise in exercises if statuses.get(exercise.name) != "passed"]
    blocks = [prose("", f"{len(exercises) - len(waiting)} of {len(exercises)} exercises passed.")]
    name = min(waiting, key=lambda exercise: bool(exercise.optional)).name if waiting else ""
    for lesson in course.lessons:
        blocks.append(_lesson_progress(lesson, statuses, lesson is course.lesson_of.get(name)))
    if waiting:
        blocks.append(prose(f"`{name}`, in `{course.lesson_of[name].workbook}`.", "Next:"))
    else:
        blocks.append(prose("That is all of them. Well played!"))
    report = Report(blocks)
    report.add_note(warning)
    return report


def checked_answers(folder: Path) -> dict[str, dict[str, str]]:
    """Return how each exercise stood at its last check, in this kernel or in the work folder."""
    return _progress.entries(folder)[0]


def _course() -> Course:
    return load_course(find_own(Path.cwd()))


def _lesson_progress(lesson: Lesson, statuses: dict[str, str], is_next: bool) -> Block:
    """List the exercises of a lesson that is under way. Any other gets one line."""
    standing = {statuses.get(exercise.name) for exercise in lesson.exercises}
    if standing == {"passed"}:
        return prose("✓ all passed", lesson.title)
    if standing == {None} and not is_next:
        return prose("○ not started", lesson.title)
    lines = [
        _STATUS_WORDS.get(statuses.get(exercise.name, ""), "○ {} is still to do").format(
            exercise.name
        )
        + (f" ({exercise.optional})" if exercise.optional else "")
        for exercise in lesson.exercises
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
    exercises = _course().exercises
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
    if name in exercises:
        return exercises[name]
    for part in (part for exercise in exercises.values() for part in exercise.parts):
        if str(name).removeprefix(f"{part.reference.__name__}.") in part.method:
            return part
    if name is None and not callable(answer):
        raise UsageError(
            f"{caller} needs the function's name alone, with no brackets after it, "
            f"as in {caller}(deal_columns)."
        )
    close = difflib.get_close_matches(str(name).lower(), exercises, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The exercises are {', '.join(exercises)}."
    given = "my_function, " if caller == "check" else ""
    raise UsageError(
        f"No exercise is called {name or 'that'}. {advice}\nTo keep a name of your own, say which "
        f'exercise you mean: {caller}({given}"{close[0] if close else "deal_columns"}").'
    )
