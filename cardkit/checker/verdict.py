"""The outcome of a check."""

from collections.abc import Callable, Iterable
from typing import Literal

from cardkit.checker.exercise import Mistake
from cardkit.report import BAD, GOOD, NEUTRAL, Block, Report, prose

Status = Literal["passed", "failed", "not started"]

USES_REFERENCE = Mistake(
    "uses-reference",
    "This is the kit's own version of the exercise, or it hands the work to that version. "
    "Write your own. If you have, an `import` has replaced it: run the cell with your code again.",
)
_COLOURS = {"passed": GOOD, "failed": BAD, "not started": NEUTRAL}


class Verdict(Report):
    """The outcome of a check. `mistake` is the id of a recognised mistake, or None."""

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
        self._stepper = stepper
        self._culprit: str | None = None

    def step_through(self) -> object:
        """Run the call that went wrong line by line. After a pass, run one that went right."""
        if self._stepper:
            return self._stepper()
        return Report([prose("This verdict has no call on a linked list to step through.")])

    def __bool__(self) -> bool:
        return self.status == "passed"
