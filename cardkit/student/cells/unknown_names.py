"""Say why Python does not know a name: its cell failed, was never run, or it is misspelt."""

import builtins
import difflib
import json
import os
import re
from pathlib import Path
from typing import Any

from cardkit.runner.kernel import cells_run
from cardkit.runner.names import defines, imports
from cardkit.runner.source import students_tracebacks

_MAX_NOTEBOOK_BYTES = 10_000_000


def explain_unknown(error: BaseException, shell: Any) -> str:
    """Return the cause of a NameError, or "" if there is no evidence of one."""
    steps = students_tracebacks(error)
    if type(error) is not NameError or not error.name or not steps:
        return ""
    name, frame, run = error.name, steps[-1].tb_frame, cells_run()
    if any(re.search(rf"^\s*del\b.*\b{name}\b|reset", source, re.MULTILINE) for source in run):
        return ""
    if run and _sets(run[-1], name):
        return f"This cell uses `{name}` before any line has given it a value."
    if earlier := [source for source in run if _sets(source, name)]:
        return (
            f"The cell that begins `{_opening(earlier[-1])}` should have made `{name}`, but it "
            "did not get that far. Look for an error under it, and then run it again."
        )
    if waiting := [source for source in _saved_cells(shell) if _sets(source, name)]:
        return (
            f"`{name}` comes from the cell that begins `{_opening(waiting[0])}`, which has not "
            "been run since Python started. Run that cell, and then this one again."
        )
    known = {*frame.f_locals, *frame.f_globals, *vars(builtins)} - shell.user_ns_hidden.keys()
    if name not in ("true", "false", "none"):
        for close in difflib.get_close_matches(name, known, n=1, cutoff=0.8):
            return f"Python does not know the name `{name}`. Did you mean `{close}`?"
    return ""


def _sets(source: str, name: str) -> bool:
    """Whether a cell binds a name at its top level, outside any `if` or loop."""
    assigns = re.search(rf"^(?:\w+ *, *)*{name}(?: *, *\w+)* *=(?!=)", source, re.MULTILINE)
    return bool(assigns) or defines(source, name) or imports(source, name)


def _opening(source: str) -> str:
    line = source.strip().splitlines()[0]
    return line if len(line) <= 50 else f"{line[:50]} …"


def _saved_cells(shell: Any) -> list[str]:
    """Return the code cells of this kernel's notebook as it was saved, if it can be found."""
    name = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    path = Path(shell.starting_dir, Path(name).name)
    try:
        if path.stat().st_size > _MAX_NOTEBOOK_BYTES:
            return []
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (OSError, ValueError, KeyError, TypeError):
        return []
