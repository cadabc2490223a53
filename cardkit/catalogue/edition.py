"""An instructor's edition, as a release and a results folder store it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from cardkit.common.usage import require_known_format

# The last line of a generated cardkit_exercises.py gives this name a value.
VARIABLE = "CARDKIT_EDITION"
FORMAT = 1


@dataclass(frozen=True)
class Edition:
    """The settings and the lessons of an instructor's version of the course.

    `lessons` are stems, in order. Each of the `parts` has some of them, and a rubric's text.

    `worked` has the cells that `solution` and `puzzle` need, by stem. `texts` has a row of digests
    for each text cell and workbook's output that was handed out, to tell them from a student's own.
    """

    title: str
    week: int
    made: str
    lessons: Sequence[str]
    parts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rubrics: Mapping[str, str] = field(default_factory=dict)
    solution: bool = True
    puzzle: bool = True
    worked: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)
    texts: Sequence[str] = ()

    def line(self) -> str:
        """Return the line of Python that stores it."""
        return f"{VARIABLE} = { ({'format': FORMAT} | asdict(self))!a}\n"

    @classmethod
    def stored(cls, value: Mapping[str, Any]) -> Self:
        """Read the value back."""
        fields = dict(value)
        require_known_format(fields.pop("format"), FORMAT, "it")
        return cls(**fields)
