"""Explain the errors that are about a name: it is unknown, has no value yet, or is hidden."""

import ast
import builtins
import json
import linecache
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import FrameType, ModuleType, TracebackType
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.runner.error_meanings import ErrorCause, ErrorFact
from cardkit.runner.inspection import shared_definition
from cardkit.runner.kernel import cells_run
from cardkit.runner.shared_state import TO_UNDO, assigned_in_place_of_a_call, is_protected
from cardkit.runner.source import failing_text, students_tracebacks
from cardkit.runner.tracing import locals_of
from cardkit.runner.values import describe, plain

_MAX_NOTEBOOK_BYTES = 10_000_000
_MAX_NAMES_LISTED = 8
# Among the many names of a notebook, a likeness must be closer to mean anything.
_LIKENESS, _LIKENESS_IN_A_NOTEBOOK = 0.66, 0.8


def fact_about_name(error: BaseException, line: str, shell: Any = None) -> ErrorFact | None:
    """Explain an error that is about a name, given the student's line that raised it.

    For an error in a cell, give the `shell`. The rest of the notebook is then evidence too.
    """
    place = next(reversed(students_tracebacks(error)), None)
    if not isinstance(error, NameError):
        words = _hiding(error, place) if place else ""
        return ErrorFact(ErrorCause.HIDDEN_NAME, words) if words else None
    quoted = re.search(r"'(\w+)'", str(error))
    if not quoted or re.match(rf"raise {type(error).__name__}\b", line):
        return None
    name, frame = quoted[1], _frame_with_source(place)
    if isinstance(error, UnboundLocalError):
        return ErrorFact(
            ErrorCause.NO_VALUE_YET if frame else None, _no_value_yet(name, line, frame)
        )
    if not (shell and place):
        return _unknown_name(name, frame, [])
    if words := _cell_that_should_set(name, shell):
        return ErrorFact(None, words)
    return _unknown_name(name, frame, _names_in_reach(place.tb_frame, shell))


def _frame_with_source(place: TracebackType | None) -> FrameType | None:
    """Return the frame that raised, if it is that of a student's function with a known source."""
    is_known = place and not place.tb_next and shared_definition(place.tb_frame.f_code)
    return place.tb_frame if place and is_known else None


def closest(name: str, names: Iterable[str], likeness: float = _LIKENESS) -> str:
    """Return the name that was probably meant, or ""."""
    import difflib  # It is slow to load.

    return "".join(difflib.get_close_matches(name, names, n=1, cutoff=likeness))


# ---------------------------------------------------------------- a name that is unknown


def _unknown_name(name: str, frame: FrameType | None, notebook_names: list[str]) -> ErrorFact:
    if name in ("true", "false", "none"):
        return ErrorFact(None, "`True`, `False` and `None` each begin with a capital letter.")
    function = frame.f_code if frame else None
    own = list(dict.fromkeys([*function.co_varnames, *function.co_cellvars])) if function else []
    if meant := closest(name, own) or closest(name, notebook_names, _LIKENESS_IN_A_NOTEBOOK):
        advice = f"Did you mean `{meant}`? If not, an earlier line must give `{name}` a value."
    elif own and name in (*dir(list), *dir(str)):
        advice = f"There is a method `{name}`, but that needs a value and a dot before it."
    else:
        advice = "Check its spelling, and that you have run the cell that defines or imports it."
        if function and own:
            listed = ", ".join(f"`{variable}`" for variable in own[:_MAX_NAMES_LISTED])
            advice += f" `{function.co_name}` has these names of its own: {listed}."
    cause = ErrorCause.UNKNOWN_NAME if own else None
    return ErrorFact(cause, f"Python does not know the name `{name}`. {advice}")


def _names_in_reach(frame: FrameType, shell: Any) -> list[str]:
    return list(
        {*locals_of(frame), *frame.f_globals, *vars(builtins)} - shell.user_ns_hidden.keys()
    )


def _cell_that_should_set(name: str, shell: Any) -> str:
    """Say which cell has failed or has not been run, if the notebook shows that."""
    cells = cells_run()
    if any(re.search(rf"^\s*del\b.*\b{name}\b|reset", cell, re.MULTILINE) for cell in cells):
        return ""
    if cells and _sets(cells[-1], name):
        return f"This cell uses `{name}` before any line has given it a value."
    if failed := [cell for cell in cells if _sets(cell, name)]:
        return (
            f"The cell that begins `{_opening(failed[-1])}` should have made `{name}`, but it "
            "did not get that far. Look for an error under it, and then run it again."
        )
    if waiting := [cell for cell in _saved_cells(shell) if _sets(cell, name)]:
        return (
            f"`{name}` comes from the cell that begins `{_opening(waiting[0])}`, which has not "
            "been run since Python started. Run that cell, and then this one again."
        )
    return ""


def _opening(cell: str) -> str:
    line = cell.strip().splitlines()[0]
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


# ---------------------------------------------------------------- a variable with no value yet


def _no_value_yet(name: str, line: str, frame: FrameType | None) -> str:
    if frame and (words := _assignments_missed(name, frame)):
        return words
    if re.search(rf"\b{name}\(", line):
        return (
            f"This function has a variable called `{name}`, which hides the function "
            f"`{name}(...)`. Give your variable another name."
        )
    return (
        f"`{name}` is used before this function has given it a value. "
        "If it is the name that you mean, set it first, inside the function."
    )


def _assignments_missed(name: str, frame: FrameType) -> str:
    """Say why the earlier lines that set a variable have not run, if there are such lines."""
    function = shared_definition(frame.f_code)
    nodes = list(ast.walk(function)) if function else []
    stores = {
        node
        for node in nodes
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        if node.lineno < frame.f_lineno
    }
    if not stores:
        return ""
    loops = (node for node in nodes if isinstance(node, ast.For))
    if stores <= {node for loop in loops for node in _assigned_in_every_turn(loop)}:
        return (
            f"`{name}` gets its value from a `for` loop, which had no turn in this call. "
            "What should happen when there is nothing to go over?"
        )
    return (
        f"`{name}` has no value yet, because no line that gives it one has run in this call. "
        "What kept this call away from those lines?"
    )


def _assigned_in_every_turn(loop: ast.For) -> Iterator[ast.AST]:
    yield from ast.walk(loop.target)
    for statement in loop.body:
        if isinstance(statement, ast.Assign):
            yield from ast.walk(statement)


# ---------------------------------------------------------------- a value that hides a function


def _hiding(error: BaseException, place: TracebackType) -> str:
    """Say which function or module is hidden behind a value, if that caused the error."""
    if not isinstance(error, TypeError | AttributeError):
        return ""
    text = failing_text(place)
    if isinstance(error, UsageError):  # As in `check(length)`, after `length = length(head)`.
        given = re.findall(r"[(=,] *(\w+) *(?=[,)])", text)
        sentences = (_hidden_function(name, place.tb_frame, own_only=True) for name in given)
        return next(filter(None, sentences), "")
    if isinstance(error, AttributeError):
        owner = re.match(rf"(\w+)\.{error.name}\b", text)
        return _hidden_module(owner[1], place.tb_frame) if owner else ""
    if not str(error).endswith("object is not callable"):
        return ""
    if (dotted := re.match(r"(\w+)\.(\w+)(?=\()", text)) and is_protected(*dotted.groups()):
        return f"{assigned_in_place_of_a_call(dotted[0])} {TO_UNDO}"
    called = re.match(r"(\w+)\((?!\1\))", text)  # `card(card)` needs no call at all.
    return _hidden_function(called[1], place.tb_frame) if called else ""


def _hidden_function(name: str, frame: FrameType, own_only: bool = False) -> str:
    is_local = frame.f_locals is not frame.f_globals and name in locals_of(frame)
    value = (locals_of(frame) if is_local else frame.f_globals).get(name, print)
    if callable(value) or isinstance(value, ModuleType):
        return ""
    sources = _sources(frame)
    if any(_defines(source, name) for source in sources):
        cure = "run the cell that defines it again"
    elif not own_only and any(_imports(source, name) for source in sources):
        cure = "run the cell that imports it again"
    elif not own_only and callable(getattr(builtins, name, None)):
        cure = f"run `del {name}`"
    else:
        return ""
    return _hides(name, value, "function", "" if is_local else cure)


def _hidden_module(name: str, frame: FrameType) -> str:
    value = locals_of(frame).get(name, frame.f_globals.get(name))
    was_module = any(
        re.search(rf"^import +(?:\S+ +as +)?{name}\b", source, re.MULTILINE)
        for source in _sources(frame)
    )
    if isinstance(value, ModuleType) or not was_module:
        return ""
    return _hides(name, value, "module", "run the cell that imports it again")


def _hides(name: str, value: object, kind: str, cure: str) -> str:
    return (
        f"The name `{name}` now holds `{describe(plain(value), 40)}`, which hides the {kind} "
        f"`{name}`. Give your variable another name{f', and then {cure}' if cure else ''}."
    )


def _sources(frame: FrameType) -> Sequence[str]:
    return [*cells_run(), "".join(linecache.getlines(frame.f_code.co_filename))]


# ---------------------------------------------------------------- what a cell binds


def _sets(cell: str, name: str) -> bool:
    """Whether a cell binds a name at its top level, outside any `if` or loop."""
    assigns = re.search(rf"^(?:\w+ *, *)*{name}(?: *, *\w+)* *=(?!=)", cell, re.MULTILINE)
    return bool(assigns) or _defines(cell, name) or _imports(cell, name)


def _defines(cell: str, name: str) -> bool:
    """Whether a cell has a `def` or a `class` of that name. It need not be valid Python."""
    return bool(re.search(rf"^(?:def|class) +{name}\b", cell, re.MULTILINE))


def _imports(cell: str, name: str) -> bool:
    """Whether a cell imports that name, by itself or with a `*` from a module that is loaded."""
    statements = re.findall(r"^(?:from +(\S+) +)?import +(\([^)]*|[^#\n]*)", cell, re.MULTILINE)
    return any(
        hasattr(sys.modules.get(module), name)
        if names.strip() == "*"
        else re.search(rf"(?<![\w.]){name}\b(?! +as )", names)
        for module, names in statements
    )
