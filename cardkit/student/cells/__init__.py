"""What the kit does for every cell of a notebook: cut floods of output, and explain errors.

It is an IPython extension. Importing the kit in a kernel loads it, and `%unload_ext cardkit`
undoes it.
"""

from contextlib import ExitStack
from functools import partial
from typing import Any

from cardkit.runner.shared_state import originals
from cardkit.runner.variables import Variable
from cardkit.student.cells.output_limit import OutputLimit
from cardkit.student.cells.tracebacks import last_line, traceback_of, wants_the_usual

_installed: list[ExitStack] = []


def install(shell: Any) -> None:
    """Take over the shell's output and its tracebacks, unless that has been done."""
    if not _installed:
        _installed.append(undo := ExitStack())
        limit = undo.enter_context(OutputLimit(shell).installed())
        if send := getattr(shell, "_showtraceback", None):  # IPython does not promise to keep it.
            show = partial(_show_error, shell, limit, send)
            undo.enter_context(Variable("_showtraceback", vars(shell)).holding(show))


def uninstall() -> None:
    """Give the shell back its own behaviour."""
    if _installed:
        _installed.pop().close()


def _show_error(
    shell: Any, limit: OutputLimit, send: Any, kind: type, error: Any, usual: list[str]
) -> None:
    with originals():
        limit.release()
        try:
            lines = usual if wants_the_usual(error, shell) else traceback_of(error, shell)
            message = last_line(error)
        except Exception:  # An exception's own `__str__` can fail. The error must still be shown.
            lines, message = usual, kind.__name__
        send(kind, message, lines)
