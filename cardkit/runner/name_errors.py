"""Recognise an error that comes from a function's name having been given to a value."""

import builtins
import difflib
import linecache
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

from cardkit.common.notebooks import code_sources, read_cells
from cardkit.common.usage import UsageError
from cardkit.runner.kernel import cells_run
from cardkit.runner.shared_state import TO_UNDO, assigned_in_place_of_a_call, is_protected
from cardkit.runner.source import failing_text, students_tracebacks
from cardkit.runner.values import describe, plain


def defines(source: str, name: str) -> bool:
    """Whether a cell has a `def` or a `class` of that name. It need not be valid Python."""
    return bool(re.search(rf"^(?:def|class) +{name}\b", source, re.MULTILINE))


def imports(source: str, name: str) -> bool:
    """Whether a cell imports that name, by itself or with a `*` from a module that is loaded."""
    statements = re.findall(r"^(?:from +(\S+) +)?import +(\([^)]*|[^#\n]*)", source, re.MULTILINE)
    return any(
        hasattr(sys.modules.get(module), name)
        if names.strip() == "*"
        else re.search(rf"(?<![\w.]){name}\b(?! +as )", names)
        for module, names in statements
    )


def lost_name(error: BaseException) -> str:
    """Say which function or module is hidden behind a value, if that caused the error."""
    if not isinstance(error, TypeError | AttributeError):
        return ""
    if not (tracebacks := students_tracebacks(error)):
        return ""
    place, text = tracebacks[-1], failing_text(tracebacks[-1])
    if isinstance(error, UsageError):  # As in `check(length)`, after `length = length(head)`.
        given = re.findall(r"[(=,] *(\w+) *(?=[,)])", text)
        return next(filter(None, (_hidden(name, place, own_only=True) for name in given)), "")
    if isinstance(error, AttributeError):
        owner = re.match(rf"(\w+)\.{error.name}\b", text)
        return _hidden_module(owner[1], place) if owner else ""
    if not str(error).endswith("object is not callable"):
        return ""
    if (dotted := re.match(r"(\w+)\.(\w+)(?=\()", text)) and is_protected(*dotted.groups()):
        return f"{assigned_in_place_of_a_call(dotted[0])} {TO_UNDO}"
    called = re.match(r"(\w+)\((?!\1\))", text)  # `card(card)` needs no call at all.
    return _hidden(called[1], place) if called else ""


def _sources(place: TracebackType) -> Sequence[str]:
    return [*cells_run(), "".join(linecache.getlines(place.tb_frame.f_code.co_filename))]


def _hidden(name: str, place: TracebackType, own_only: bool = False) -> str:
    frame, sources = place.tb_frame, _sources(place)
    is_local = frame.f_locals is not frame.f_globals and name in frame.f_locals
    value = (frame.f_locals if is_local else frame.f_globals).get(name, print)
    if callable(value) or isinstance(value, ModuleType):
        return ""
    if any(defines(source, name) for source in sources):
        cure = "run the cell that defines it again"
    elif not own_only and any(imports(source, name) for source in sources):
        cure = "run the cell that imports it again"
    elif not own_only and callable(getattr(builtins, name, None)):
        cure = f"run `del {name}`"
    else:
        return ""
    return _sentence(name, value, "function", "" if is_local else cure)


def _hidden_module(name: str, place: TracebackType) -> str:
    frame = place.tb_frame
    value = frame.f_locals.get(name, frame.f_globals.get(name))
    was_module = any(
        re.search(rf"^import +(?:\S+ +as +)?{name}\b", source, re.MULTILINE)
        for source in _sources(place)
    )
    if isinstance(value, ModuleType) or not was_module:
        return ""
    return _sentence(name, value, "module", "run the cell that imports it again")


def _sentence(name: str, value: object, kind: str, cure: str) -> str:
    return (
        f"The name `{name}` now holds `{describe(plain(value), 40)}`, which hides the {kind} "
        f"`{name}`. Give your variable another name{f', and then {cure}' if cure else ''}."
    )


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
        return code_sources(read_cells(path))
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return []
