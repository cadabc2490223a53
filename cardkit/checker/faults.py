"""Tell a fault in a check from an error in the student's code."""

from collections.abc import Callable
from pathlib import Path
from traceback import walk_tb
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.runner.source import is_students


class CheckError(UsageError):
    """An exercise is declared wrongly, or its reference does not pass."""


def as_student(function: Callable[..., Any], *arguments: Any) -> Any:
    """Make a call for whose errors the answer is to blame, even if no line of it has run."""
    return function(*arguments)


def is_students_error(error: Exception) -> bool:
    """Whether an exception came out of the answer, and not out of the code that calls it."""
    codes = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
    return isinstance(error, RecursionError | MemoryError) or any(
        code is as_student.__code__ or is_students(code.co_filename) for code in codes
    )


def describe_fault(error: BaseException) -> str:
    """Name an exception and its place: the innermost line of a declaration, if there is one."""
    if isinstance(error, CheckError):
        return str(error)
    if isinstance(error, SyntaxError) and Path(error.filename or "").is_file():
        return f"{Path(str(error.filename)).name}, line {error.lineno}: SyntaxError: {error.msg}"
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    declared = [
        place for place in places if is_students(place[0]) or "course" in Path(place[0]).parts
    ]
    file, line = (declared or places)[-1]
    return f"{Path(file).name}, line {line}: {type(error).__name__}: {error}"
