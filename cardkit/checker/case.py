"""One call for the checker to try."""

from collections.abc import Callable, Sequence
from typing import Any

from cardkit.runner import Typist, script

SHOWS_NOTHING = "shows nothing"
"""The kind of a case that a method passes merely by running to its end."""
ESSENTIAL = "essential"
"""The kind of a case without which a method earns no credit."""


class Case:
    """The arguments of a call, or for a class the `steps` to take: lines of Python.

    `typed` lists the replies to input(), or makes a typist who reads the screen. Each reply in
    `refused` must bring a complaint. `note` tells the student about the call.
    `repeat` asks for that many further calls, to judge an answer that uses chance.
    A `showcase` has its dialogue, or its stepper, on offer after a pass too.
    `kind` labels the case for symptoms. `needs` names the methods that must pass first.
    A `secret` case is tried only in marking, and is left out of a release.
    """

    def __init__(
        self,
        *arguments: Any,
        typed: Sequence[str] | Callable[[], Typist] = (),
        refused: Sequence[str] = (),
        steps: Sequence[Any] = (),
        note: str = "",
        repeat: int = 0,
        showcase: bool = False,
        kind: str = "",
        needs: Sequence[str] = (),
        secret: bool = False,
    ) -> None:
        self.arguments, self.steps, self.note = arguments, steps, note
        self.typed, self.refused, self.secret = typed, refused, secret
        self.repeat, self.showcase, self.kind, self.needs = repeat, showcase, kind, needs

    @property
    def replies(self) -> list[str]:
        """What there is to type, if that is known beforehand."""
        return [] if callable(self.typed) else list(self.typed)

    def new_typist(self) -> Typist:
        """Return a typist who has not typed anything yet."""
        return self.typed() if callable(self.typed) else script(*self.typed)
