"""Find the games, their lessons and their exercises, and where the notebooks are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from cardkit.checker import CheckError, Exercise
from cardkit.course.lesson import Game, Lesson
from cardkit.usage import UsageError

_HERE = Path(__file__).parent
# Holds notebooks/, exercises/ and solutions/: inside an installed package, or beside a checkout's.
MATERIAL = _HERE / "material" if (_HERE / "material").is_dir() else _HERE.parents[1]
WELCOME_NOTEBOOK = "notebooks/00_welcome.ipynb"
DEMOS_NOTEBOOK = "notebooks/demos.ipynb"


def _find_games() -> dict[str, Game]:
    folders = [path.parent.name for path in _HERE.glob("*/__init__.py")]
    modules = [import_module(f"cardkit.course.{name}") for name in folders]
    games = [module.GAME for module in modules if hasattr(module, "GAME")]
    return {game.name: game for game in sorted(games, key=lambda game: game.lessons[0].stem)}


GAMES = _find_games()
LESSONS = sorted((one for game in GAMES.values() for one in game.lessons), key=lambda x: x.stem)
# The welcome's exercise belongs to no game, and does not count in `progress`.
MODULES = {"cards_left": f"{__package__}.cards_left"} | {
    name: f"{__package__}.{game.name}.{re.sub(r'(?<=[a-z])(?=[A-Z])', '_', name).lower()}"
    for game in GAMES.values()
    for lesson in game.lessons
    for name in lesson.names
}


@cache
def _kit_exercise(name: str) -> Exercise:
    from cardkit.course.declaration import complete  # It is not needed until the first check.

    exercise = import_module(MODULES[name]).EXERCISE
    if exercise.name != name:
        raise CheckError(f"The reference in {MODULES[name]} must be called {name}.")
    return complete(exercise)


class Course(Mapping[str, Exercise]):
    """The kit's exercises by name, and those of an instructor, whose notebooks are under `home`.

    Each is loaded, and an instructor's tested, when it is first looked up, which raises if it is
    at fault. `fault` says why the instructor's file could not be used at all.
    Where the kit has come to use an instructor's name or number, the instructor's wins.
    """

    def __init__(self, own: Sequence[Lesson] = (), home: Path = MATERIAL, fault: str = "") -> None:
        self.own, self._home, self.fault = tuple(own), home, fault
        self.declared = {
            one.name: one for lesson in own for one in lesson.exercises if isinstance(one, Exercise)
        }
        self._tested: dict[str, Exercise] = {}
        self._kit = {
            lesson: replace(lesson, exercises=[n for n in lesson.names if n not in self.declared])
            for lesson in LESSONS
        }
        self.lessons = (*self._kit.values(), *own)
        self.lesson_of = {name: lesson for lesson in self.lessons for name in lesson.names}

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.declared:
            return _kit_exercise(name)
        if name not in self._tested:
            from cardkit.course.declaration import verified

            self._tested[name] = verified(self.declared[name])
        return self._tested[name]

    def __iter__(self) -> Iterator[str]:
        return iter(MODULES | self.declared)

    def __len__(self) -> int:
        return len(MODULES | self.declared)

    def __contains__(self, name: object) -> bool:
        return name in MODULES or name in self.declared

    def optional(self, name: str) -> str:
        """Say why an exercise need not be done, if there is a reason."""
        try:
            return self[name].optional
        except Exception:  # `check` says what the fault is.
            return "its check is at fault"

    def home_of(self, name: str) -> Path:
        """Return the folder that holds the notebooks of this exercise's lesson."""
        return self._home if name in self.declared else MATERIAL

    def solution_of(self, name: str) -> Path | None:
        """Return the notebook with this exercise's worked answer, if it is here."""
        lesson = self.lesson_of.get(name)
        path = self.home_of(name) / lesson.solution if lesson else None
        return path if path and path.is_file() else None

    def part(self, name: str) -> tuple[Lesson, ...]:
        """Return the lessons of a game, or the one lesson with this number or name."""
        wanted = name.strip().lower()
        if wanted in GAMES:
            return tuple(self._kit[lesson] for lesson in GAMES[wanted].lessons)
        for lesson in self.lessons[::-1]:
            if wanted.zfill(2) in (lesson.stem.lower(), lesson.number):
                return (lesson,)
        numbers = ", ".join(lesson.number for lesson in self.lessons)
        raise UsageError(
            f"There is no part {name!r}. The games are {', '.join(GAMES)}, and the lessons are "
            f"{numbers}. {self.fault}".strip()
        )


KIT = Course()
