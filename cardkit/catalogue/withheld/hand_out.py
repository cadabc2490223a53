"""Write the students' cardkit_exercises.py from the instructor's, and try it out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from cardkit.catalogue.courses import Course
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import OWN_FILE, load_course, open_course
from cardkit.catalogue.withheld.literals import NotDataError, encoded
from cardkit.catalogue.withheld.loading import FORMAT, LESSONS, PUBLIC, Record
from cardkit.catalogue.withheld.public_code import CodeCollector, public_refusal
from cardkit.catalogue.withheld.recording import has_code, refusal, steady_records
from cardkit.catalogue.withheld.source_code import definitions_of, telling_wrong_answers
from cardkit.checker import Attempt, Exercise
from cardkit.checker.faults import describe_fault
from cardkit.checker.kinds.declaration import added_in_marking
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted, listed
from cardkit.runner.values import same
from cardkit.runner.variables import functions_of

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
    course = load_course(path)
    if any(exercise.is_withheld for exercise in course.declared.values()):
        raise UsageError(f"{path} was written by a release. Use the file with your references.")
    collector = CodeCollector(path, lambda exercise: exercise.name not in public)
    declared, lessons = collector.declared, _with_stems(stems, collector.lessons)
    released = [name for lesson in lessons for name in lesson.names if name in declared]
    expressions = {name: collector.carry(declared[name]) for name in released if name in public}
    records = steady_records(path, [name for name in released if name not in public], public)
    collector.carry_variables(
        name for record in records.values() for name in record.get("needs", ())
    )
    source = students_source(lessons, records, collector.texts, expressions)
    try_out(source, course, released)
    notes = [*chain.from_iterable(_notes(course, name, records.get(name)) for name in released)]
    code = "\n".join([*collector.texts, *expressions.values()])
    secrets, warnings = _secrets(declared, public, path, code)
    return HandOut(source, notes + warnings, secrets)


def _with_stems(stems: Sequence[str], lessons: Sequence[Lesson]) -> list[Lesson]:
    by_stem = {lesson.stem: lesson for lesson in lessons}
    return [by_stem[stem] for stem in stems if stem in by_stem]


def _secrets(
    declared: Mapping[str, Exercise], public: Collection[str], path: Path, code: str
) -> tuple[list[str], list[str]]:
    """Return the source that no release may hold, and warnings of any that `code` holds anyway."""
    opened = [exercise for name, exercise in declared.items() if name in public]
    shown = {text for exercise in opened for text in _code_of(exercise, path)[:1]}
    secrets, warnings = list[str](), list[str]()
    for name, exercise in declared.items():
        if name not in public:
            texts = [text for text in _code_of(exercise, path) if text not in shown]
            secrets += [text for text in texts if text not in code]
            warnings += _warnings(exercise, [text for text in texts if text in code], code)
    return list(dict.fromkeys(secrets)), warnings


def _code_of(exercise: Exercise, path: Path) -> list[str]:
    return [*definitions_of(exercise.reference, path), *telling_wrong_answers(exercise, path)]


def _warnings(exercise: Exercise, shared: list[str], code: str) -> Iterator[str]:
    """Say what of a withheld exercise is in the `code` that goes out."""
    start = "Warning: a public exercise or a case needs"
    for text in shared:
        line = text.splitlines()[0].removesuffix(":")
        yield f"{start} `{line}`, so students can read it. {exercise.name} uses it too."
    makers = [function.__qualname__ for function in functions_of(exercise.cases)]
    for name in (maker for maker in makers if f"def {maker}(" in code):
        yield f"{start} `{name}`, so students can make the inputs that mark {exercise.name}."


def students_source(
    lessons: list[Lesson], records: dict[str, Record], code: list[str], public: dict[str, str]
) -> str:
    """Return a file with these records, and with the `code` that gives each public exercise."""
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
        lines = [f"{inner}{key!a}: {_laid_out(item, inner)},\n" for key, item in literal.items()]
        return f"{{\n{''.join(lines)}{indent}}}"
    if isinstance(literal, list) and any(isinstance(item, dict) for item in literal):
        lines = [f"{inner}{_laid_out(item, inner)},\n" for item in literal]
        return f"[\n{''.join(lines)}{indent}]"
    return text


def _notes(course: Course, name: str, record: Record | None) -> Iterator[str]:
    if not record:
        yield f"{name} is public: students can read its reference."
        return
    added = len(added_in_marking(course[name], _A_MARKERS_SEED))
    given = f"{name} is withheld. Students get {counted(len(record['cases']), 'case')}"
    yield f"{given}, and marking adds {added or 'none'}."
    yield from _what_goes_out(name, record)
    if not added:
        yield (
            f"Warning: a table of the results that students get would earn full marks for {name}. "
            "Draw some cases from `rng`, or add Case(..., secret=True)."
        )
    pairs = zip(course.declared[name].mistakes, record.get("mistakes", ()), strict=False)
    fewer = [
        mistake.id
        for mistake, kept in pairs
        if has_code(mistake) or len(kept["like"]) < len(mistake.like)
    ]
    if fewer:
        yield (
            f"In {name}, `check` will name {listed(fewer, 'and')} less often than marking does, "
            "since it gets only the plain results of `like`, and no `symptom`."
        )


def _what_goes_out(name: str, record: Record) -> Iterator[str]:
    if needs := record.get("needs"):
        names = listed([f"`{need}`" for need in needs], "and")
        yield f"Students can read {names}, which the cases of {name} need."
    reasons = [
        *["its test of a result is code"] * bool(record.get("test")),
        *["the class of its objects is withheld"] * record.get("has_effigies", False),
        *dict.fromkeys(record.get("kept_back", ())),
    ]
    if reasons:
        yield (
            f"`check` cannot try all of {name}, since {listed(reasons, 'and')}. It tells students "
            "when marking will try more."
        )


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
                raise refusal(name, cause)
            raise public_refusal(name, cause, "Build what it needs inside a function")


def _difference(ours: Exercise, theirs: Exercise) -> str:
    count = len(list(theirs.cases(Random(0))))
    if count != len(list(ours.cases(Random(0)))) and not theirs.lacks_tests:
        return "it has other cases there"
    if ours.program or not count:
        return ""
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
