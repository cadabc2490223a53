"""Tell the student's code from everyone else's, and quote it."""

import inspect
import linecache
import os
import sys
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from types import CodeType, FunctionType, TracebackType

from cardkit.common.references import WATCHED_MODULES, is_building_block
from cardkit.runner.kernel import blank_lines_dropped

_KIT = Path(__file__).parents[1]
_LIBRARY_FOLDERS = tuple(f"{folder}{os.sep}" for folder in (Path(os.__file__).parent, _KIT))
_WATCHED_FILES = [_KIT.parent / f"{name.replace('.', '/')}.py" for name in WATCHED_MODULES]

INSTRUCTORS_MODULE = "<run_path>"
"""The name of the module that an instructor's file is run as."""

Place = tuple[str, int]
"""A line, as its file and its number there."""


@cache
def is_students(filename: str) -> bool:
    """Whether code from this file is the student's: not Python's, a library's or the kit's."""
    return not (
        filename.startswith(("<frozen", *_LIBRARY_FOLDERS))
        or "site-packages" in filename
        or "dist-packages" in filename
    )


@cache
def is_watched(filename: str) -> bool:
    """Whether the steps of code from this file are counted."""
    return is_students(filename) or Path(filename) in _WATCHED_FILES


def is_generated(method: FunctionType) -> bool:
    """Whether `dataclass` or `namedtuple` has supplied a method."""
    inner = inspect.unwrap(method)
    by_template = inner.__code__.co_qualname.startswith("__create_fn__.")
    is_a_tuples = str(inner.__globals__.get("__name__")).startswith("namedtuple_")
    return bool(by_template or is_a_tuples or inner.__module__ == "dataclasses")


def is_homemade(kind: type) -> bool:
    """Whether a class is the student's, or one of the kit's that stands in for theirs."""
    return _is_homemade_module(str(kind.__module__))


@cache
def _is_homemade_module(name: str) -> bool:
    if name.partition(".")[0] in sys.stdlib_module_names:
        return False
    file = None if name == "__main__" else getattr(sys.modules.get(name), "__file__", None)
    return file is None or is_students(file) or is_building_block(name)


def students_tracebacks(error: BaseException) -> list[TracebackType]:
    """Return the steps of an exception's traceback that are in the student's code."""
    steps, step = [], error.__traceback__
    while step is not None:
        if is_students(step.tb_frame.f_code.co_filename):
            steps.append(step)
        step = step.tb_next
    return steps


def failing_columns(step: TracebackType) -> tuple[str, int, int]:
    """Return a traceback step's line, and where on it the expression that failed lies."""
    code = step.tb_frame.f_code
    line = linecache.getline(code.co_filename, step.tb_lineno or 0).rstrip()
    positions = islice(code.co_positions(), max(step.tb_lasti, 0) // 2, None)
    first, last, start, end = next(positions, (None,) * 4)
    encoded = line.encode("utf-8", "replace")  # The columns count bytes.
    ends = start or 0, end if first == last else None
    start, end = (len(encoded[:column].decode("utf-8", "ignore")) for column in ends)
    return line, start, end


def failing_text(step: TracebackType) -> str:
    """Return the expression that failed, as far as it is on its first line."""
    line, start, end = failing_columns(step)
    return line[start:end]


def number_in_cell(code: CodeType, number: int) -> int:
    """Return the number that an editor shows beside one of a function's lines."""
    return number + blank_lines_dropped(linecache.getlines(code.co_filename))


@dataclass(frozen=True)
class Line:
    """A line of the student's code, numbered as in its cell. Without the source, `text` is ""."""

    function: str = field(compare=False)
    number: int
    text: str

    @classmethod
    def of(cls, code: CodeType, number: int) -> "Line":
        """Look up a line of a function."""
        named = [part for part in code.co_qualname.split(".") if not part.startswith("<")]
        text = linecache.getline(code.co_filename, number).strip()
        return cls(named[-1] if named else "your code", number_in_cell(code, number), text)

    def __str__(self) -> str:
        place = f"{self.function}, line {self.number}"
        return f"{place}:\n    {self.text}" if self.text else place
