"""Find the notebook's shell, if there is one, without importing IPython."""

import sys
from typing import Any


def current_shell() -> Any:
    """Return IPython's shell, in a kernel or in a terminal. A script has None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def notebook_shell() -> Any:
    """Return the shell if it belongs to a kernel, and None otherwise."""
    shell = current_shell()
    return shell if hasattr(shell, "kernel") else None


def cells_run() -> list[str]:
    """Return the source of each cell that this kernel has been given, the earliest first."""
    shell = current_shell()
    return list(shell.history_manager.input_hist_parsed) if shell else []
