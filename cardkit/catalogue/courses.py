"""Find the games, their lessons and their exercises, and where the notebooks are."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Literal

from cardkit.catalogue.edition import Edition
from cardkit.catalogue.lesson import GameLessons, Lesson
from cardkit.catalogue.worked import Worked, answer_cell
from cardkit.checker import CheckError, Exercise
from cardkit.checker.exercise import PROGRAM
from cardkit.checker.project import ProjectKind, column_of, exercise_of
from cardkit.checker.suites.kind import PREFIX
from cardkit.common.notebooks import code_sources
from cardkit.common.text import decode
from cardkit.common.usage import UsageError

_PACKAGE = Path(__file__).parents[1]
COURSE_FOLDER = _PACKAGE / "course"
# Holds notebooks/, exercises/ and solutions/: inside an installed package, or beside a checkout's.
MATERIAL = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
WELCOME_NOTEBOOK = "notebooks/00_welcome.ipynb"
DEMOS_NOTEBOOK = "notebooks/demos.ipynb"


def _find_parts(variable: str) -> dict[str, GameLessons]:
    folders = [path.parent.name for path in COURSE_FOLDER.glob("*/__init__.py")]
    modules = [import_module(f"cardkit.course.{name}") for name in folders]
    parts = [getattr(module, variable) for module in modules if hasattr(module, variable)]
    return {part.name: part for part in sorted(parts, key=lambda part: part.lessons[0].stem)}


GAMES, PROJECTS = _find_parts("GAME"), _find_parts("PROJECT")
PARTS = GAMES | PROJECTS
LESSONS = sorted(
    (lesson for part in PARTS.values() for lesson in part.lessons), key=lambda x: x.stem
)
# These have a notebook to read, and no workbook.
READING = [Lesson("P0_good_code", "P0 Good code", [])]
_PROGRAMS = [name for part in PROJECTS.values() for name in part.lessons[0].names]
# The welcome's exercise belongs to no game, and does not count in `progress`.
PRACTICE = "cards_left"
MODULES = {PRACTICE: f"cardkit.course.{PRACTICE}"} | {
    name: f"{part.package}.{re.sub(r'(?<=[a-z])(?=[A-Z])', '_', name).lower()}"
    for part in PARTS.values()
    for lesson in part.lessons
    for name in lesson.names
    if not name.startswith(PREFIX)
}


@cache
def _kit_exercise(name: str) -> Exercise:
    from cardkit.checker.kinds.declaration import (
        complete,  # It is not needed until the first check.
    )

    exercise = import_module(MODULES[name]).EXERCISE
    if exercise.name != name:
        raise CheckError(f"The reference in {MODULES[name]} must be called {name}.")
    return exercise if name in _PROGRAMS else complete(exercise)


def _declared_in(lessons: Sequence[Lesson]) -> dict[str, Exercise]:
    listed = (exercise for lesson in lessons for exercise in lesson.exercises)
    return {exercise.name: exercise for exercise in listed if isinstance(exercise, Exercise)}


def _without(lesson: Lesson, names: Collection[str]) -> Lesson:
    return replace(lesson, exercises=[name for name in lesson.names if name not in names])


def _usual_parts(lessons: Collection[Lesson]) -> dict[str, list[Lesson]]:
    stems = {name: {lesson.stem for lesson in part.lessons} for name, part in PARTS.items()}
    return {name: [lesson for lesson in lessons if lesson.stem in stems[name]] for name in PARTS}


def _parts_of(edition: Edition, known: Mapping[str, Lesson]) -> dict[str, list[Lesson]]:
    """A project that is in none of the edition's parts so far is a part of its own."""
    parts = dict(edition.parts)
    unmarked = set(edition.lessons).difference(*parts.values())
    for name, project in PROJECTS.items():
        if (stem := project.lessons[0].stem) in unmarked:
            parts.setdefault(name, [stem])
    return {name: [known[stem] for stem in stems] for name, stems in parts.items()}


class Course(Mapping[str, Exercise]):
    """The kit's exercises by name, and those of an instructor, whose notebooks are under `home`.

    Each is loaded, and an instructor's tested, when it is first looked up, which raises if it is
    at fault. `fault` says why the instructor's file could not be used at all.
    Where the kit has come to use an instructor's name or number, the instructor's wins.
    With an `edition`, the course has only that edition's lessons, in its order.

    The tests of each exercise are an exercise too, whether or not a lesson lists them. They can be
    looked up, but are not iterated over. `tested` names the subject of each.
    """

    def __init__(
        self,
        own: Sequence[Lesson] = (),
        home: Path = MATERIAL,
        fault: str = "",
        edition: Edition | None = None,
    ) -> None:
        self.own, self._home, self.fault, self.edition = tuple(own), home, fault, edition
        self.declared = _declared_in(own)
        self._loaded: dict[str, Exercise] = {}
        kit = [_without(lesson, self.declared) for lesson in LESSONS]
        known = {lesson.stem: lesson for lesson in (*kit, *own)}
        self.lessons = tuple(map(known.__getitem__, edition.lessons)) if edition else (*kit, *own)
        self.parts = _parts_of(edition, known) if edition else _usual_parts(kit)
        self.lesson_of = {name: lesson for lesson in self.lessons for name in lesson.names}
        names = [PRACTICE, *self.lesson_of]
        self._names = dict.fromkeys(n for n in names if n in MODULES or n in self.declared)
        self.tested = {PREFIX + n: n for n in self._names if PREFIX + n not in self.declared}

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.declared and name not in self.tested:
            return _kit_exercise(name)
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def _load(self, name: str) -> Exercise:
        if name in self.tested:
            from cardkit.checker.suites.declaration import exercise_on_testing

            return exercise_on_testing(self[self.tested[name]])
        from cardkit.checker.kinds.declaration import verified

        return verified(self.declared[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names or name in self.tested

    def lesson_for(self, name: str) -> Lesson | None:
        """Return the lesson that lists an exercise, or else the one that its tests go with."""
        return self.lesson_of.get(exercise_of(name)) or self.lesson_of.get(
            self.tested.get(name, "")
        )

    @property
    def example(self) -> str:
        """The name of an exercise, for a message that shows how to call something."""
        return "deal_columns" if "deal_columns" in self else PRACTICE

    @cached_property
    def projects(self) -> list[str]:
        """The exercises whose answer is a whole program."""
        kit = [name for name in _PROGRAMS if name not in self.declared]
        own = [name for name, exercise in self.declared.items() if exercise.program]
        return [name for name in (*kit, *own) if name in self.lesson_of]

    @property
    def in_workbooks(self) -> list[str]:
        """The exercises that are answered in a workbook, without the projects and the tests."""
        return [name for name in self.lesson_of if name not in (*self.projects, *self.tested)]

    def project(self, name: str) -> ProjectKind:
        """Return the file's name and the milestones of one of the `projects`."""
        kind = self[name].kind
        assert isinstance(kind, ProjectKind)
        return kind

    def project_of(self, lesson: Lesson) -> str | None:
        """Return the project that a lesson sets, if it sets one."""
        return next((name for name in lesson.names if name in self.projects), None)

    def columns_of(self, project: str, extra: bool) -> list[str]:
        """Return the columns of a project's required milestones, or of its `extra` ones."""
        milestones = self.project(project).milestones
        return [column_of(project, step) for step in milestones if step.is_extra == extra]

    def optional(self, name: str) -> str:
        """Say why an exercise need not be done, if there is a reason."""
        try:
            return self[name].optional
        except Exception:  # `check` says what the fault is.
            return "its check is at fault"

    def home_of(self, name: str) -> Path:
        """Return the folder that holds the notebooks of this exercise's lesson."""
        lesson, name = self.lesson_for(name), self.tested.get(name, name)
        replaced = self.edition and lesson and (self._home / lesson.workbook).is_file()
        return self._home if replaced or name in self.declared else MATERIAL

    def offers(self, help_: Literal["solution", "puzzle"]) -> bool:
        """Whether the instructor has left this kind of help open."""
        return bool(getattr(self.edition, help_, True))

    def is_public(self, name: str) -> bool:
        """Whether students may see this exercise's reference. The kit's own are all public."""
        if name not in self.declared or self.declared[name].public:
            return True
        # An edition keeps the worked answers of those that its course.toml lists, and no others.
        return bool(self.edition and self.solution_of(name))

    @property
    def withheld(self) -> list[str]:
        """The instructor's exercises that are not public."""
        return [name for name in self.declared if not self.is_public(name)]

    def solution_of(self, name: str) -> Worked | None:
        """Return the notebook with this exercise's worked answer, if it is here."""
        if not (lesson := self.lesson_of.get(name)):
            return None
        if self.edition:
            cells = self.edition.worked.get(lesson.stem, ())
            return cells if answer_cell(cells, name) is not None else None
        return path if (path := self.home_of(name) / lesson.solution).is_file() else None

    def worked_program(self, project: str) -> str:
        """Return the text of a project's worked answer, if it is here."""
        if self.edition:
            return "".join(code_sources(self.edition.worked.get(self.lesson_of[project].stem, ())))
        path = self.home_of(project) / program_files(project)[0]
        return decode(path.read_bytes()) if path.is_file() else ""

    def part_called(self, name: str) -> str:
        """Return the key in `parts` that a user means, if any. A project has several names."""
        if (wanted := name.strip().lower()) in self.parts:
            return wanted
        called = [lesson for lesson in self.lessons if lesson.is_called(name)]
        for project in self.projects:
            if wanted == project or called[-1:] == [self.lesson_of[project]]:
                alone = [self.lesson_of[project]]
                return next((key for key, part in self.parts.items() if part == alone), "")
        return ""

    def part(self, name: str) -> tuple[Lesson, ...]:
        """Return the lessons of a game or of a rubric, or the one with this number or name."""
        if key := self.part_called(name):
            return tuple(self.parts[key])
        if name in self.projects:
            return (self.lesson_of[name],)
        for lesson in self.lessons[::-1]:
            if lesson.is_called(name):
                return (lesson,)
        numbers = ", ".join(lesson.number for lesson in self.lessons)
        parts = f"The parts are {', '.join(self.parts)}, and the"
        raise UsageError(
            f"There is no part {name!r}. {parts if self.parts else 'The'} lessons are "
            f"{numbers}. {self.fault}".strip()
        )


KIT = Course()


def program_files(project: str) -> tuple[str, str]:
    """Return the paths inside the course of a project's worked program, and of its tests."""
    file = f"{project.removesuffix(PROGRAM)}.py"
    return f"solutions/{file}", f"solutions/test_{file}"
