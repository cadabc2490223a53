"""The records of a lesson and of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardkit.checker import Exercise


@dataclass(frozen=True, eq=False)
class Lesson:
    """A lesson that has a workbook. Its notebooks' names begin with `stem`, such as "11_war".

    The kit's own lessons list their exercises by name, so that each is loaded only when needed.
    `questions` has the further arguments of each `predict`, by its question.
    """

    stem: str
    title: str
    exercises: Sequence[Exercise | str]
    questions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The names of the exercises."""
        return [entry if isinstance(entry, str) else entry.name for entry in self.exercises]

    @property
    def number(self) -> str:
        """The stem up to its first underscore."""
        return self.stem.partition("_")[0].lower()

    @property
    def notebook(self) -> str:
        """The lesson's path inside the course."""
        return f"notebooks/{self.stem}.ipynb"

    @property
    def workbook(self) -> str:
        """The workbook's path inside the course."""
        return f"exercises/{self.stem}_workbook.ipynb"

    @property
    def solution(self) -> str:
        """The worked workbook's path inside the course."""
        return f"solutions/{self.stem}_solution.ipynb"


@dataclass(frozen=True)
class GameLessons:
    """`name` is its folder's, and `rubric` a file there. A hand-in is USERNAME_`hand_in`.zip."""

    name: str
    lessons: Sequence[Lesson]
    rubric: str
    hand_in: str
