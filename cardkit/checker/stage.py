"""How a case's plain data becomes a real call, for an answer that works on objects."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

from cardkit.report import Block
from cardkit.runner import Renew, Typist

if TYPE_CHECKING:
    from cardkit.checker.exercise import Case, Trial


class Stage:
    """Makes one trial's call, and keeps what a judge needs to know. This one adds nothing."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        self.answer = answer

    def typist(self, case: "Case") -> Typist:
        """Return whoever answers the questions of this call."""
        return case.new_typist()

    def setting(self) -> AbstractContextManager[object]:
        """What must hold while the answer runs. It is entered outside the guard."""
        return nullcontext()

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        """Make the call, under the guard, and return its result as plain data."""
        return function(*arguments)

    def call(self, trial: "Trial") -> str:
        """Say what was tried, if the function's name and the arguments do not."""
        return ""

    def outcome(self, trial: "Trial", comparison: list[Block]) -> Iterable[Block]:
        """Show what happened. `comparison` is the expected result beside the answer's."""
        return comparison

    def exhibits(self, trial: "Trial") -> Iterable[Block]:
        """Show what is too large to stand before the explanation."""
        return ()

    def culprit(self, trial: "Trial", mistake: str) -> str | None:
        """Name the method that a mistake lies in, if it only came to light in a later one."""
        return None

    def stepper(self, trial: "Trial") -> Callable[[], object] | None:
        """Return what opens the call line by line, if there is anything to see."""
        return None

    def remark(self) -> str:
        """Advice on an answer that passes."""
        return ""
