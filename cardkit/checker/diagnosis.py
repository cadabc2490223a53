"""What is found out about a failure: its cause, and the lines to look at."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from types import CodeType
from typing import NamedTuple, Self

from cardkit.checker.trial import Trial
from cardkit.report import Block
from cardkit.runner.source import Line


class Depth(Enum):
    """How much a diagnosis says, beside an account of the student's own run."""

    CAUSE = auto()  # It says why. An account only adds evidence.
    CLUE = auto()  # It narrows the search, and gives way only to an account of the cause.
    SYMPTOM = auto()  # It says how the result is wrong, and gives way to any account.


class Visit(NamedTuple):
    """The moment before a statement's first, second or later run, or the moment `after` it."""

    code: CodeType
    lines: range
    number: int
    after: bool


@dataclass(frozen=True)
class Pointer:
    """Lines of the student's, a question about them, and hints that each narrow it down."""

    lines: Sequence[Line] = ()
    question: str = ""
    hints: Sequence[str] = ()
    # The moment at which the stepper opens.
    visit: Visit | None = None
    # Whether the fault is known to be in these lines, and not only to show in them.
    is_proven: bool = False


@dataclass(frozen=True)
class Telling:
    """What the student's own run shows, in words and as a picture."""

    facts: str = ""
    picture: Sequence[Block] = ()
    # Whether another fault is known to wait behind this one.
    has_more: bool = False


@dataclass(frozen=True)
class Diagnosis:
    """A cause's id and explanation, and a trial that shows it. `id` is None if none was found."""

    id: str | None
    explanation: str
    trial: Trial
    pointer: Pointer = Pointer()
    # The method to blame, if that is not the one being tried.
    culprit: str | None = None
    telling: Telling = Telling()
    depth: Depth = Depth.CAUSE


@dataclass(frozen=True)
class Cause:
    """A cause that any exercise can have. Make one with `general_cause`.

    Two causes with the same id are equal, whatever their words.
    """

    id: str
    words: str = field(compare=False)
    depth: Depth = field(default=Depth.CAUSE, compare=False)

    def about(self, **details: object) -> Self:
        """Return the cause with the `{fields}` in its words filled in."""
        return self.saying(self.words.format(**details))

    def saying(self, words: str) -> Self:
        """Return the cause in other words."""
        return replace(self, words=words)

    def shown_by(self, trial: Trial, pointer: Pointer | None = None) -> Diagnosis:
        """Return the diagnosis. Without a `pointer`, the search chooses the lines."""
        return Diagnosis(self.id, self.words, trial, pointer or Pointer(), depth=self.depth)


GENERAL_CAUSES: dict[str, Cause] = {}


def symptom(id: str, words: str = "") -> Cause:
    """Declare a general cause whose words give way to an account of the run, if there is one."""
    return general_cause(id, words, Depth.SYMPTOM)


def general_cause(id: str, words: str = "", depth: Depth = Depth.CAUSE) -> Cause:
    """Declare a cause's id, with the words for it unless they depend on the occasion."""
    if id in GENERAL_CAUSES:
        raise ValueError(f"There is a general cause called {id!r} already.")
    GENERAL_CAUSES[id] = Cause(id, words, depth)
    return GENERAL_CAUSES[id]
