"""The outcome of a check."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, Self

from cardkit.checker.faults import describe_fault
from cardkit.checker.mistake import Mistake
from cardkit.report import BAD, GOOD, NEUTRAL, Block, Report, prose, verbatim

Status = Literal["passed", "failed", "not started", "not checked"]

USES_REFERENCE = Mistake(
    "uses-reference",
    "This is the kit's own version of the exercise, or it hands the work to that version. "
    "Write your own. If you have, an `import` has replaced it: run the cell with your code again.",
)
_COLOURS = {"passed": GOOD, "failed": BAD, "not started": NEUTRAL, "not checked": NEUTRAL}


class Verdict(Report):
    """The outcome of a check. `mistake` is the id of its cause, or None.

    `lines` are the numbers of the lines that it points at, as their cell counts them.
    """

    def __init__(
        self,
        status: Status,
        blocks: Iterable[Block],
        mistake: str | None = None,
        stepper: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(blocks, _COLOURS[status])
        self.status = status
        self.mistake = mistake
        self.lines: list[int] = []
        self._hints: Sequence[str] = ()
        self._stepper = stepper
        self._culprit: str | None = None
        self._listed = 0  # How many of the first blocks list a class's methods.
        self._faults: list[BaseException] = []
        self._code = ""  # The fingerprint of the answer.

    def step_through(self) -> object:
        """Run the call that went wrong line by line. After a pass, run one that went right."""
        if self._stepper:
            return self._stepper()
        return Report([prose("This verdict has no call to step through.")])

    def for_a_page(self) -> Self:
        """Drop the advice to run another cell, and return the verdict."""
        self.blocks = [block for block in self.blocks if "` in a new cell." not in block.text]
        return self

    def _repr_mimebundle_(self, **options: object) -> tuple[dict[str, str], dict[str, object]]:
        """A saved pass says which code it was for, so that marking can tell if that has changed."""
        return {}, {"cardkit": {"code": self._code}} if self and self._code else {}

    def __bool__(self) -> bool:
        return self.status == "passed"

    def _add_faults(self, faults: Iterable[BaseException]) -> None:
        """Own up to faults in the check. Only the first is shown."""
        self._faults += faults
        if self._faults:
            cost = (
                "Your answer may be right or wrong, and the other exercises still work."
                if self.status == "not checked"
                else "The result above stands, but a cause may have been missed."
            )
            words = f"The check is at fault, and not your code. {cost} Show your instructor this:"
            lead = "Not checked." if self.status == "not checked" else "Note:"
            self.blocks += [prose(words, lead), verbatim(describe_fault(self._faults[0]))]


def refusal(mistake: Mistake) -> Verdict:
    """Return the verdict on an answer whose results do not matter."""
    return Verdict("failed", [prose(mistake.explanation, "Not yet.")], mistake.id)


def not_checked(fault: BaseException) -> Verdict:
    """Return the verdict of a check that could not tell whether the answer is right."""
    verdict = Verdict("not checked", [])
    verdict._add_faults([fault])
    return verdict
