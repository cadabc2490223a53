"""Read course.toml, which says what an edition has and in which week."""

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import LESSONS, MATERIAL, PARTS, PROJECTS, READING, Course
from cardkit.catalogue.lesson import Lesson
from cardkit.catalogue.own_exercises import OWN_FILE, PLAN_FILE, lesson_that_has, open_course
from cardkit.checker.project import exercise_of
from cardkit.common.text import decode, one_line
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.gradebook.rubric import Rubric, parse_rubric

_SETTINGS: dict[str, tuple[type, str]] = {
    "title": (str, '"Programming with cards"'),
    "weeks": (list, '[["01"], ["02", "11"]]'),
    "solution": (bool, "false"),
    "puzzle": (bool, "false"),
    "public": (list, '["count_red"]'),
    "rubrics": (dict, '{ trick = "trick.toml" }'),
}


@dataclass(frozen=True)
class HandInPart:
    """What is handed in at one time. Without a `rubric`, it has the kit's usual one."""

    lessons: Sequence[Lesson]
    rubric: Rubric | None = None

    @property
    def exercises(self) -> list[str]:
        """The names of those that it marks."""
        names = [name for lesson in self.lessons for name in lesson.names]
        return list(map(exercise_of, self.rubric.exercises)) if self.rubric else names


@dataclass(frozen=True)
class Plan:
    """`course` has every lesson that the instructor could choose, and `weeks` those chosen."""

    folder: Path
    course: Course
    title: str
    weeks: Sequence[Sequence[Lesson]]
    parts: Mapping[str, HandInPart]
    solution: bool
    puzzle: bool
    public: Sequence[str]

    def lessons(self, week: int | None = None) -> list[Lesson]:
        """Return the lessons up to a week, in order."""
        return [lesson for lessons in self.weeks[:week] for lesson in lessons]

    @property
    def numbers(self) -> list[str]:
        """The number of each lesson, in order."""
        return [lesson.number for lesson in self.lessons()]

    @property
    def withheld(self) -> list[str]:
        """The exercises whose answers stay with the instructor."""
        return [name for name in self.course.declared if name not in self.public]

    def file(self, name: str) -> Path:
        """Return the instructor's file with this name in the course, or else the kit's."""
        own = self.folder / name
        return MATERIAL / name if not own.is_file() and (MATERIAL / name).is_file() else own


def read_plan(folder: Path) -> Plan:
    """Return the edition in a folder, or say what is wrong with it."""
    if not (path := folder / PLAN_FILE).is_file():
        raise UsageError(
            f"There is no {PLAN_FILE} in {folder.resolve()}. Go to your edition's folder, or "
            "start one with `cardkit new DIR`."
        )
    course = open_course(folder / OWN_FILE if (folder / OWN_FILE).is_file() else None)
    if course.fault:
        raise UsageError(course.fault)
    try:
        stored = _settings(decode(path.read_bytes()))
        weeks = _weeks(stored["weeks"], choices(folder, course))
        lessons = [lesson for week in weeks for lesson in week]
        _require_free_names(course, lessons)
        for name in (public := list(map(str, stored.get("public", [])))):
            if name not in course.declared:
                raise ValueError(f"public lists {name}, which {OWN_FILE} does not declare.")
        public += [name for name, exercise in course.declared.items() if exercise.public]
        parts = dict(_parts(stored["rubrics"], folder, course, lessons))
        parts |= _unmarked_projects(parts, lessons) if parts else _usual_parts(lessons)
    except ValueError as error:
        raise UsageError(f"In {PLAN_FILE}: {error}") from None
    switches = stored.get("solution", True), stored.get("puzzle", True)
    return Plan(
        folder.resolve(), course, one_line(stored["title"]), weeks, parts, *switches, public
    )


def _require_free_names(course: Course, lessons: Sequence[Lesson]) -> None:
    stems = {lesson.stem for lesson in lessons}
    for name in course.declared:
        if lesson := lesson_that_has(name, (stock for stock in LESSONS if stock.stem in stems)):
            raise ValueError(
                f"weeks has lesson {lesson.number}, whose exercise {name} has the same name as one "
                "of yours. Rename yours, or leave that lesson out."
            )


def choices(folder: Path, course: Course) -> list[Lesson]:
    """Return the kit's lessons and the instructor's. A notebook with no exercises is one too."""
    stems = {"00_welcome", *(lesson.stem for lesson in course.lessons)}
    present = [path.stem for path in sorted(folder.glob("notebooks/[0-9]*_*.ipynb"))]
    reading = [Lesson(stem, stem.replace("_", " "), []) for stem in present if stem not in stems]
    projects = [lesson for lesson in course.lessons if course.project_of(lesson)]
    workbooks = [lesson for lesson in course.lessons if lesson not in projects]
    return [*workbooks, *reading, *READING, *projects]


def _settings(text: str) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = {"rubrics": {}} | tomllib.loads(text.replace("\xa0", " "))
    except tomllib.TOMLDecodeError as error:
        advice = (
            'Look there, and at the line before, for: plain quotes round "01" or a name; a comma '
            "between weeks; true or false in small letters; / in a path."
        )
        raise ValueError(f"{error}. {advice}") from None
    for key, value in stored.items():
        if key not in _SETTINGS:
            raise ValueError(f"there is no setting {key}. There are {listed(_SETTINGS, 'and')}.")
        if not isinstance(value, _SETTINGS[key][0]):
            raise ValueError(f"{key} must be written like this: {key} = {_SETTINGS[key][1]}")
    if misplaced := sorted(stored["rubrics"].keys() & _SETTINGS.keys()):
        raise ValueError(f"{misplaced[0]} belongs above the line [rubrics].")
    for key in ("title", "weeks"):
        if not stored.get(key) or not str(stored[key]).strip():
            raise ValueError(f"it needs a line such as {key} = {_SETTINGS[key][1]}")
    return stored


def _weeks(stored: list[Any], known: Sequence[Lesson]) -> list[list[Lesson]]:
    weeks = [
        [
            lesson
            for name in (week if isinstance(week, list) else [week])
            for lesson in _named(str(name), known)
        ]
        for week in stored
    ]
    numbers = [lesson.number for week in weeks for lesson in week]
    if twice := [number for number in numbers if numbers.count(number) > 1]:
        raise ValueError(f"weeks has lesson {twice[0]} twice.")
    if not numbers:
        raise ValueError("weeks has no lesson.")
    return weeks


def _named(name: str, known: Sequence[Lesson]) -> list[Lesson]:
    """Return the lessons of a game, or the one with this number or stem."""
    if (wanted := name.strip().lower().zfill(2)) in ("00", "00_welcome", "welcome"):
        return []  # Every edition has it.
    if game := PARTS.get(wanted):
        return [chosen for lesson in game.lessons for chosen in _named(lesson.stem, known)]
    matches = _called(name, known)
    if len(matches) > 1:
        both = listed([lesson.stem for lesson in matches], "and")
        raise ValueError(f"{name} could be {both}. Rename one, or give its whole name.")
    if "," in name:
        raise ValueError(f'weeks has "{name}". Give each lesson its own quotes: ["02", "11"].')
    if not matches:
        close = difflib.get_close_matches(wanted, [*(lesson.stem for lesson in known), *PARTS], n=1)
        numbers = ", ".join(lesson.number for lesson in known)
        advice = f"Did you mean {close[0]}?" if close else f"The lessons are {numbers}."
        raise ValueError(f'weeks has "{name}", and there is no such lesson. {advice}')
    return matches


def _called(name: str, known: Sequence[Lesson]) -> list[Lesson]:
    """An instructor may have used a number such as P1 before the kit did, and keeps it."""
    matches = [lesson for lesson in known if lesson.is_called(name)]
    own = [lesson for lesson in matches if not is_the_kits(lesson)]
    return own if own and name.strip().lower().startswith("p") else matches


def _parts(
    stored: Mapping[str, Any], folder: Path, course: Course, lessons: Sequence[Lesson]
) -> Iterator[tuple[str, HandInPart]]:
    for name, file in stored.items():
        if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
            raise ValueError(f"a rubric's name needs small letters and digits, unlike {name!r}.")
        if not (path := folder / str(file)).is_file():
            raise ValueError(f"the rubric {name} is {file}, and there is no such file.")
        try:
            rubric = parse_rubric(decode(path.read_bytes()), path.name, course)
        except UsageError as error:
            raise ValueError(f"[rubrics] lists {file}, which cannot be used. {error}") from None
        for exercise in rubric.exercises:
            if (lesson := course.lesson_for(exercise)) and lesson not in lessons:
                raise ValueError(
                    f"{file} gives marks for {exercise}, but weeks lacks lesson {lesson.number}. "
                    "Add the lesson, or take the exercise out of the rubric."
                )
        if not rubric.exercises:
            raise ValueError(f"{file} gives marks for no exercise.")
        marked = set(map(course.lesson_for, rubric.exercises))
        yield name, HandInPart([lesson for lesson in lessons if lesson in marked], rubric)


def _usual_parts(lessons: Sequence[Lesson]) -> dict[str, HandInPart]:
    """Each game is handed in, and so is each of the instructor's lessons."""
    game_of = {lesson.stem: game.name for game in PARTS.values() for lesson in game.lessons}
    parts: dict[str, HandInPart] = {}
    for lesson in (lesson for lesson in lessons if lesson.names):
        part = parts.get(name := game_of.get(lesson.stem, lesson.number), HandInPart([]))
        parts[name] = replace(part, lessons=[*part.lessons, lesson])
    return parts


def _unmarked_projects(
    parts: Mapping[str, HandInPart], lessons: Sequence[Lesson]
) -> dict[str, HandInPart]:
    """A project for which the instructor has no rubric is handed in with the kit's."""
    marked = [lesson for part in parts.values() for lesson in part.lessons]
    usual = _usual_parts([lesson for lesson in lessons if lesson not in marked])
    return {name: part for name, part in usual.items() if name in PROJECTS and name not in parts}


def is_the_kits(lesson: Lesson) -> bool:
    """Whether the kit has a lesson of this name."""
    return any(stock.stem == lesson.stem for stock in (*LESSONS, *READING))
