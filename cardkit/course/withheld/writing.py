"""Write the students' cardkit_exercises.py from the instructor's."""

import runpy
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from cardkit.checker import Examiner, Exercise
from cardkit.course.catalogue import Course
from cardkit.course.declaration import added_in_marking
from cardkit.course.lesson import Lesson
from cardkit.course.own import OWN_FILE, lessons_in, load_course, open_course
from cardkit.course.withheld import carrying, recording
from cardkit.course.withheld.data import NotDataError, encoded
from cardkit.course.withheld.giveaways import definitions_of, telling_wrong_answers
from cardkit.course.withheld.loading import FORMAT, LESSONS, PUBLIC, Record
from cardkit.course.withheld.repeating import steady_records
from cardkit.usage import UsageError
from cardkit.wording import counted, listed

_DOCSTRING = (
    '"""Your course, as `cardkit release` wrote it. `check` reads this file, so leave it be."""\n'
)
_WIDTH = 100
# Any seed but a notebook's shows about how many cases marking adds.
_A_MARKERS_SEED = 1


@dataclass(frozen=True)
class HandOut:
    """The students' file, lines for the instructor, and the code that no release may hold."""

    source: str
    notes: list[str]
    secrets: list[str]


def hand_out(path: Path, stems: Sequence[str], public: Collection[str]) -> HandOut:
    """Return the lessons with these stems. Only the `public` exercises keep their references."""
    course, variables = load_course(path), runpy.run_path(str(path))
    if LESSONS in variables:
        raise UsageError(f"{path} was written by a release. Use the file with your references.")
    own = lessons_in(variables)
    lessons = [one for stem in stems for one in own if one.stem == stem]
    declared = {e.name: e for one in own for e in one.exercises if isinstance(e, Exercise)}
    released = [name for lesson in lessons for name in lesson.names]
    opened = [name for name in released if name in public]
    kept = [one for name, one in declared.items() if name not in opened]
    carrier = carrying.Carrier(path, variables, kept)
    expressions = {name: carrier.carry(declared[name]) for name in opened}
    records = steady_records(path, [name for name in released if name not in public])
    source = _source(lessons, records, carrier.texts, expressions)
    _require_alike(source, course, released)
    notes = [note for name in released for note in _notes(course, name, records.get(name))]
    secrets = []
    shown = {
        text for name in declared if name in public for text in _own_text(declared[name], path)
    }
    for exercise in (one for one in kept if one.name not in public):
        texts = [*definitions_of(exercise.reference, path), *telling_wrong_answers(exercise, path)]
        for text in (one for one in texts if one not in shown):
            if not any(text in one for one in (*carrier.texts, *expressions.values())):
                secrets.append(text)
                continue
            notes.append(
                f"Warning: students can read `{text.splitlines()[0]}`, since a public exercise "
                f"needs it. {exercise.name} uses it too."
            )
    return HandOut(source, notes, list(dict.fromkeys(secrets)))


def _own_text(exercise: Exercise, path: Path) -> list[str]:
    return definitions_of(exercise.reference, path)[:1]


def _source(
    lessons: list[Lesson], records: dict[str, Record], code: list[str], public: dict[str, str]
) -> str:
    if not lessons:
        return _DOCSTRING
    entries = [
        {
            "stem": lesson.stem,
            "title": lesson.title,
            "questions": _questions(lesson),
            "exercises": [records.get(name, name) for name in lesson.names],
        }
        for lesson in lessons
    ]
    items = "".join(f"    {name!a}: ({expression}),\n" for name, expression in public.items())
    parts = [_DOCSTRING, *(f"{text}\n" for text in code)]
    parts += [f"{PUBLIC} = {{\n{items}}}\n"] if public else []
    return "\n".join([*parts, f"{LESSONS} = {_laid_out({'format': FORMAT, 'lessons': entries})}\n"])


def _questions(lesson: Lesson) -> Any:
    try:
        return encoded(lesson.questions)
    except NotDataError as what:
        raise UsageError(
            f"The `questions` of {lesson.stem} hold {what}, which is not plain data. Give that "
            "argument to `predict` in the notebook."
        ) from None


def _laid_out(literal: Any, indent: str = "") -> str:
    """A long dictionary, or a list of dictionaries, gets a line for each entry."""
    inner, text = f"{indent} ", ascii(literal)
    if len(text) > _WIDTH and isinstance(literal, dict) and "arguments" not in literal:
        lines = [f"{inner}{key!a}: {_laid_out(one, inner)},\n" for key, one in literal.items()]
        return f"{{\n{''.join(lines)}{indent}}}"
    if isinstance(literal, list) and any(isinstance(one, dict) for one in literal):
        lines = [f"{inner}{_laid_out(one, inner)},\n" for one in literal]
        return f"[\n{''.join(lines)}{indent}]"
    return text


def _require_alike(source: str, course: Course, names: list[str]) -> None:
    """Read the file as a student's `check` will, and try each true reference on it."""
    if not names:
        return
    with TemporaryDirectory() as folder:
        (file := Path(folder, OWN_FILE)).write_text(source, "utf-8")
        theirs = open_course(file)
    if theirs.fault:
        raise UsageError(
            f"The public exercises need more of your file than could be found: the students' "
            f"{theirs.fault}. Build their cases inside functions, or take them out of `public`."
        )
    examiner = Examiner(theirs, allow_reference=True, search=False)
    for name in names:
        try:
            verdict = examiner.examine(theirs[name], course[name].reference)
            fault = "" if verdict else f"your reference does not pass there.\n{verdict.message}"
            if _count(theirs[name]) != _count(course[name]):
                fault = "it has other cases there"
        except Exception as error:
            fault = f"it raises {error!r} there"
        if fault and theirs.declared[name].is_withheld:
            raise recording.refusal(name, f"it was tried on what students would get, and {fault}")
        if fault:
            cause = f"it was tried on what students would get, and {fault}"
            raise carrying.refusal(name, cause, "Build its cases inside a function")


def _count(exercise: Exercise) -> int:
    return len(list(exercise.cases(Random(0))))


def _notes(course: Course, name: str, record: Record | None) -> Iterator[str]:
    if not record:
        yield f"{name} is public: students can read its reference."
        return
    added = len(added_in_marking(course[name], _A_MARKERS_SEED))
    given = f"{name} is withheld. Students get {counted(len(record['cases']), 'case')}"
    yield f"{given}, and marking adds {added or 'none'}."
    if not added:
        yield (
            f"Warning: a table of the results that students get would earn full marks for {name}. "
            "Draw some cases from `rng`, or add Case(..., secret=True)."
        )
    pairs = zip(course.declared[name].mistakes, record["mistakes"], strict=True)
    fewer = [
        mistake.id
        for mistake, kept in pairs
        if recording.has_code(mistake) or len(kept["like"]) < len(mistake.like)
    ]
    if fewer:
        yield (
            f"In {name}, `check` will name {listed(fewer, 'and')} less often than marking does, "
            "since it gets only the plain results of `like`, and no `symptom`."
        )
