"""What is said about the moment at which a call goes wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cardkit.checker.diagnosis import Cause
from cardkit.checker.search.record import Step
from cardkit.report import Block
from cardkit.runner.source import Line


@dataclass(frozen=True)
class Account:
    """The `facts` of the student's own run at one `step`, and one question about them."""

    step: Step
    facts: Sequence[str]
    question: str
    picture: Sequence[Block] = ()
    # The part of the step's line to look at, and a last hint on what kind of thing is amiss.
    place: str = ""
    idea: str = ""
    # A second line that the facts speak of.
    other: Step | Line | None = None
    # Only a kind of fault that is the same wherever it occurs has an id.
    cause: Cause | None = None
    # Whether it only follows the wrong value back, so that its line may well be right.
    is_a_trace: bool = False

    def after(self, fact: str) -> "Account":
        """Return the account with a fact put before its own."""
        return replace(self, facts=[fact, *self.facts])

    @property
    def lines(self) -> list[Line]:
        """The step's line, and the other."""
        other = self.other.line if isinstance(self.other, Step) else self.other
        return [self.step.line, *([other] if other else [])]
