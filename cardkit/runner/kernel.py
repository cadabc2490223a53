"""The notebook's shell and its page, if there are any, found without importing IPython."""

import sys
from dataclasses import dataclass
from typing import Any


@dataclass
class Page:
    """What differs between the pages that run a kernel's cells. The defaults are a notebook's."""

    how_to_interrupt: str = "choose Kernel ▸ Interrupt Kernel"
    keeps_progress: bool = True
    # Where files are slow to reach, a verdict need not wait. The page then saves after the cell.
    saves_progress_at_once: bool = True


PAGE = Page()


def current_shell() -> Any:
    """Return IPython's shell, in a kernel or in a terminal. A script has None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def notebook_shell() -> Any:
    """Return the shell if it belongs to a kernel, and None otherwise."""
    shell = current_shell()
    return shell if hasattr(shell, "kernel") else None


def current_cell() -> str | None:
    """Return the id that the page has given to the cell that is running, if it has given one."""
    request = getattr(notebook_shell(), "parent_header", None) or {}
    cell: str | None = request.get("metadata", {}).get("cellId")
    return cell


def is_attended() -> bool:
    """Whether a person is running this kernel's cell, and not a test or a build."""
    return bool(getattr(getattr(notebook_shell(), "kernel", None), "_allow_stdin", False))


def page_has_plugin() -> bool:
    """Whether the running cell was sent by a page that has the kit's plugin, which says so."""
    kernel: Any = getattr(notebook_shell(), "kernel", None)
    request = kernel.get_parent() if hasattr(kernel, "get_parent") else None
    return bool(request and request.get("metadata", {}).get("cardkitPage"))


def cells_run() -> list[str]:
    """Return the source of each cell that this kernel has been given, the earliest first."""
    shell = current_shell()
    return list(shell.history_manager.input_hist_parsed) if shell else []


def blank_lines_dropped(lines: list[str]) -> int:
    """Return how many blank lines stood before these in their cell. IPython does not count them."""
    if (shell := current_shell()) is None:
        return 0
    source, history = "".join(lines).rstrip(), shell.history_manager
    for run, typed in zip(
        history.input_hist_parsed[::-1], history.input_hist_raw[::-1], strict=False
    ):
        if run.rstrip() == source:
            return int(typed.removesuffix(typed.lstrip()).count("\n"))
    return 0
