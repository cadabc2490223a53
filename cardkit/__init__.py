"""cardkit teaches first-year programming through card games."""

from importlib import import_module
from pathlib import Path
from typing import Any

from cardkit.playing_cards import Card, card, cards
from cardkit.runner.kernel import notebook_shell
from cardkit.student.advice import advice
from cardkit.student.checking import check, check_tests, hint, solution
from cardkit.student.colab import unpack_the_course
from cardkit.student.display import connect_views
from cardkit.student.practice import puzzle, quiz
from cardkit.student.predictions import predict
from cardkit.student.progress import progress

__all__ = [
    "Card",
    "advice",
    "card",
    "cards",
    "check",
    "check_tests",
    "hint",
    "predict",
    "progress",
    "puzzle",
    "quiz",
    "solution",
]


def load_ipython_extension(shell: Any) -> None:
    """Cut floods of output and explain errors in every cell, and bring any course along.

    IPython calls this.
    """
    if shell is notebook_shell():
        import_module("cardkit.student.cells").install(shell)
        unpack_the_course(Path())


def unload_ipython_extension(shell: Any) -> None:
    """Undo that, for `%unload_ext cardkit`."""
    import_module("cardkit.student.cells").uninstall()


connect_views()
if notebook_shell():
    notebook_shell().extension_manager.load_extension(__name__)
