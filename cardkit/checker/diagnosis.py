"""What is found out about a failure: its cause, and the lines to look at."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardkit.checker.trial import Trial
from cardkit.runner.source import Line

MAX_LINES = 2


@dataclass(frozen=True)
class Pointer:
    """Lines of the student's, a question about them, and hints that each narrow it down."""

    lines: Sequence[Line] = ()
    question: str = ""
    hints: Sequence[str] = ()


@dataclass(frozen=True)
class Diagnosis:
    """A cause, and a trial that shows it. `id` is None if no cause was found.

    `culprit` names the method to blame, if that is not the one being tried.
    """

    id: str | None
    explanation: str
    trial: Trial
    pointer: Pointer = Pointer()
    culprit: str | None = None
