"""What is found out about a failure: its cause, and the lines to look at."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cardkit.checker.trial import Trial
from cardkit.runner.source import Line


@dataclass(frozen=True)
class Pointer:
    """Lines of the student's, a question about them, and hints that each narrow it down."""

    lines: Sequence[Line] = ()
    question: str = ""
    hints: Sequence[str] = ()


@dataclass(frozen=True)
class Diagnosis:
    """A cause's id and explanation, and a trial that shows it. `id` is None if none was found."""

    id: str | None
    explanation: str
    trial: Trial
    pointer: Pointer = Pointer()
    # The method to blame, if that is not the one being tried.
    culprit: str | None = None


@dataclass(frozen=True)
class Cause:
    """A cause that any exercise can have. Make one with `general_cause`.

    Two causes with the same id are equal, whatever their words.
    """

    id: str
    words: str = field(compare=False)

    def about(self, **details: object) -> Self:
        """Return the cause with the `{fields}` in its words filled in."""
        return self.saying(self.words.format(**details))

    def saying(self, words: str) -> Self:
        """Return the cause in other words."""
        return replace(self, words=words)

    def shown_by(self, trial: Trial, pointer: Pointer | None = None) -> Diagnosis:
        """Return the diagnosis. Without a `pointer`, the search chooses the lines."""
        return Diagnosis(self.id, self.words, trial, pointer or Pointer())


GENERAL_CAUSES: dict[str, Cause] = {}


def general_cause(id: str, words: str = "") -> Cause:
    """Declare a cause's id, with the words for it unless they depend on the occasion."""
    if id in GENERAL_CAUSES:
        raise ValueError(f"There is a general cause called {id!r} already.")
    GENERAL_CAUSES[id] = Cause(id, words)
    return GENERAL_CAUSES[id]
