"""One call for the checker to try."""

import builtins
import copy
from collections.abc import Callable, Sequence
from typing import Any, Self

from cardkit.runner import Typist, script
from cardkit.runner.scratch import Files, as_text
from cardkit.runner.values import Opaque

SHOWS_NOTHING = "shows nothing"
"""The kind of a case that a method passes merely by running to its end."""
ESSENTIAL = "essential"
"""The kind of a case without which a method earns no credit."""

Errors = type[Exception] | tuple[type[Exception], ...]
"""The error that a call must raise, or several of which any will do."""


class Case:
    """The arguments of a call, or for a class the `steps` to take: lines of Python.

    For a whole program it is a sample `dialogue`, as `kinds/samples.py` describes.

    `typed` lists the replies to input(), or makes a typist who reads the screen. Each reply in
    `refused` must bring a complaint. The call finds the `files` in a folder of its own, and must
    end in the error that `raises` names. `note` tells the student about the call.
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
        raises: Errors | None = None,
        files: Files | None = None,
        dialogue: str = "",
        milestone: str = "",
        never: Sequence[str] = (),
        odds: int = 1,
        note: str = "",
        repeat: int = 0,
        showcase: bool = False,
        kind: str = "",
        needs: Sequence[str] = (),
        secret: bool = False,
    ) -> None:
        self.arguments, self.steps, self.note = arguments, steps, note
        self.typed, self.refused, self.secret = typed, refused, secret
        self.raises, self.files = raises, files
        self.dialogue, self.milestone, self.never, self.odds = dialogue, milestone, never, odds
        self.repeat, self.showcase, self.kind, self.needs = repeat, showcase, kind, needs

    @property
    def replies(self) -> list[str]:
        """What there is to type, if that is known beforehand."""
        return [] if callable(self.typed) else list(self.typed)

    @property
    def file_texts(self) -> dict[str, str]:
        """The `files`, as they are compared and shown."""
        return {name: as_text(contents) for name, contents in (self.files or {}).items()}

    def new_typist(self) -> Typist:
        """Return a typist who has not typed anything yet."""
        return self.typed() if callable(self.typed) else script(*self.typed)

    def but(self, **changes: Any) -> Self:
        """Return a copy in which some fields are different."""
        vars(changed := copy.copy(self)).update(changes)
        return changed


def each_of(errors: Errors) -> tuple[type[Exception], ...]:
    """Return one error or several as a tuple."""
    return errors if isinstance(errors, tuple) else (errors,)


def names_of(errors: Errors) -> str:
    """Return "ValueError", or "KeyError or IndexError"."""
    return " or ".join(kind.__name__ for kind in each_of(errors))


def is_wanted(error: BaseException, errors: Errors | None) -> bool:
    """Whether an error is one of these. A student writes their own class for an instructor's."""
    if not errors or isinstance(error, RecursionError | MemoryError):
        return False
    names = {base.__name__ for base in type(error).__mro__}
    own = {kind.__name__ for kind in each_of(errors)} - vars(builtins).keys()
    return isinstance(error, errors) or bool(names & own)


def raised(errors: Errors) -> Opaque:
    """Stand for the result of a call or a step that has raised the error which it had to."""
    return Opaque(f"raises {names_of(errors)}")
