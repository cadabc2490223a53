"""Hold back all that the rest of a cell shows."""

import builtins
import io
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from cardkit.runner.variables import UNSET, Variable

# A cell that shows more than this has been changed into something else, perhaps into a flood.
_MAX_OUTPUTS, _MAX_CHARACTERS = 2_000, 20_000


@dataclass
class Held:
    """One output by media type, and what sends it to the page after all."""

    data: dict[str, Any]
    send: Callable[[], object]
    is_printed: bool = False


class HeldOutput:
    """The outputs of the rest of a cell, kept off the page.

    Calls `then` when the cell has ended. It lets go before that if the cell asks for input.

    `value` is what the cell's last line gave, and `error` what the cell raised.
    """

    def __init__(self, shell: Any, then: Callable[["HeldOutput"], None]) -> None:
        self.value: Any = UNSET
        self.error: BaseException | None = None
        self.is_holding = True
        self._held: list[Held] = []
        self._characters = 0
        self._shell, self._then = shell, then
        self._undo = ExitStack()
        # IPython sets `sys.displayhook` for each cell, and puts the one before it back.
        self._hook, sys.displayhook = sys.displayhook, self._result
        patches: list[tuple[Any, str, object]] = [
            (shell.display_pub, "publish", partial(self._display, shell.display_pub.publish)),
            (
                shell,
                "_showtraceback",
                partial(self._raised, getattr(shell, "_showtraceback", None)),
            ),
            (builtins, "input", partial(self._ask, builtins.input)),
            *((sys, name, _Stream(self, getattr(sys, name))) for name in ("stdout", "stderr")),
        ]
        for owner, name, stand_in in patches:
            self._undo.enter_context(Variable(name, vars(owner)).holding(stand_in))
        shell.events.register("post_run_cell", self._end)

    @property
    def outputs(self) -> list[dict[str, Any]]:
        """What has been held, with printing that follows printing joined to it."""
        outputs: list[dict[str, Any]] = []
        for before, held in zip([None, *self._held], self._held, strict=False):
            if before and before.is_printed and held.is_printed:
                outputs[-1]["text/plain"] += held.data["text/plain"]
            else:
                outputs.append(dict(held.data))
        return outputs

    def let_go(self) -> None:
        """Show what has been held, and hold nothing more."""
        self.is_holding, held, self._held = False, self._held, []
        for output in held:
            output.send()

    def hold(self, held: Held) -> None:
        """Keep an output, while there is room."""
        self._held.append(held)
        self._characters += len(held.data["text/plain"]) if held.is_printed else 0
        is_full = len(self._held) > _MAX_OUTPUTS or self._characters > _MAX_CHARACTERS
        if is_full or not self.is_holding:
            self.let_go()

    def _end(self, *_: object) -> None:
        self._shell.events.unregister("post_run_cell", self._end)
        self._undo.close()
        if self.is_holding:
            self._then(self)

    def _result(self, value: object) -> None:
        if value is not None and not self._shell.displayhook.quiet():
            self.value = value
            from IPython.display import display

            display(value) if self.is_holding else self._hook(value)

    def _display(self, send: Any, data: dict[str, Any], *more: Any, **options: Any) -> None:
        sending = partial(send, data, *more, **options)
        if options.get("transient"):  # Such as a progress bar, which is of no use afterwards.
            sending()
        else:
            self.hold(Held(data, sending))

    def _raised(self, send: Any, kind: type, error: BaseException, lines: list[str]) -> None:
        self.error = error
        self.hold(
            Held({"text/plain": f"{kind.__name__}: {error}"}, partial(send, kind, error, lines))
        )

    def _ask(self, ask: Callable[..., str], *prompt: object) -> str:
        self.let_go()
        return ask(*prompt)


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, holding: HeldOutput, stream: Any) -> None:
        self._holding, self._stream = holding, stream

    def write(self, text: str) -> int:
        if not self._holding.is_holding or not isinstance(text, str):
            return int(self._stream.write(text) or 0)
        self._holding.hold(Held({"text/plain": text}, partial(self._stream.write, text), True))
        return len(text)

    def flush(self) -> None:
        if not self._holding.is_holding:
            self._stream.flush()
