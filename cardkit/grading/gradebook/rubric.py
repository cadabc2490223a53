"""What each exercise is worth, and what is left to a marker."""

import difflib
import json
import math
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

from cardkit.course.catalogue import GAMES, Course
from cardkit.grading.text import decode
from cardkit.usage import UsageError

FIXED_COLUMNS = ("student", "total", "remarks")
_TABLES = ("points", "extra_credit", "by_hand")


@dataclass(frozen=True)
class Rubric:
    """Extra credit counts towards a total, but not towards what the total is out of."""

    title: str
    points: dict[str, float]
    extra_credit: dict[str, float]
    by_hand: dict[str, float]

    @property
    def exercises(self) -> dict[str, float]:
        """Every exercise that is checked, with its worth."""
        return self.points | self.extra_credit

    @property
    def out_of(self) -> float:
        """Full marks."""
        return math.fsum([*self.points.values(), *self.by_hand.values()])

    def label(self, name: str) -> str:
        """Return an exercise's name as a list of marks shows it."""
        return f"{name} (extra credit)" if name in self.extra_credit else name

    def only(self, names: Collection[str]) -> Self:
        """Return the rubric for some of its exercises."""
        return replace(
            self,
            points={name: worth for name, worth in self.points.items() if name in names},
            extra_credit={n: worth for n, worth in self.extra_credit.items() if n in names},
        )

    def toml(self) -> str:
        """Return the text of a rubric file."""
        lines = [f"title = {json.dumps(self.title, ensure_ascii=False)}"]
        for table in _TABLES:
            lines += ["", f"[{table}]"]
            for name, worth in getattr(self, table).items():
                plain = name.isascii() and name.isidentifier()
                lines.append(f"{name if plain else json.dumps(name, ensure_ascii=False)} = {worth}")
        return "\n".join(lines) + "\n"


def choose_rubric(course: Course, part: str | None, path: Path | None) -> Rubric:
    """Return the instructor's rubric, or a game's own, or else a point for each exercise."""
    lessons = course.part(part) if part else course.lessons
    names = [name for lesson in lessons for name in lesson.names]
    if path:
        if not path.is_file():
            raise UsageError(f"There is no rubric {path}.")
        rubric = _parse(decode(path.read_bytes()), path.name, course).only(names)
        if not rubric.exercises:
            raise UsageError(f"{path.name} has no exercise{f' of part {part}' if part else ''}.")
        return rubric
    if game := GAMES.get(str(part).strip().lower()):
        shipped = files(f"cardkit.course.{game.name}").joinpath(game.rubric)
        return _parse(shipped.read_text(encoding="utf-8"), shipped.name, course).only(names)
    extra = {name: 1.0 for name in names if course.optional(name)}
    points = {name: 1.0 for name in names if name not in extra}
    return Rubric(lessons[0].title if part else "The whole course", points, extra, {})


def _parse(text: str, name: str, course: Course) -> Rubric:
    try:
        stored = tomllib.loads(text)
        if strays := sorted(stored.keys() - {"title", *_TABLES}):
            known = ", ".join(f"[{table}]" for table in _TABLES)
            raise ValueError(f"{strays[0]} is not part of a rubric, which has a title, {known}.")
        points, extra, by_hand = (_table(stored.get(table, {}), table) for table in _TABLES)
        for exercise in [*points, *extra]:
            if exercise not in course.lesson_of:
                close = difflib.get_close_matches(exercise, course.lesson_of, n=1)
                advice = f"Did you mean {close[0]}?" if close else "Does it belong in [by_hand]?"
                raise ValueError(f"no exercise is called {exercise}. {advice}")
        columns = [column.strip().lower() for column in (*FIXED_COLUMNS, *points, *extra, *by_hand)]
        if twice := [column for column in columns if columns.count(column) > 1 or not column]:
            raise ValueError(f"two columns would be called {twice[-1]!r}.")
    except ValueError as error:
        raise UsageError(f"In {name}: {error}") from None
    return Rubric(str(stored.get("title", Path(name).stem)), points, extra, by_hand)


def _table(table: Any, name: str) -> dict[str, float]:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, which starts with the line [{name}].")
    for key, worth in table.items():
        if type(worth) not in (int, float) or not 0 <= worth < 1e9:
            raise ValueError(f"{key} must be a number from 0 up, without quotes. It is {worth!r}.")
    return dict(table)
