"""Tell a fault in a check from an error in the student's code."""

from collections.abc import Callable
from pathlib import Path
from traceback import walk_tb
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.runner.source import is_students

_COURSE = Path(__file__).parents[1] / "course"


class CheckError(UsageError):
    """An exercise is declared wrongly, or its reference does not pass."""


class NotHandedOutError(Exception):
    """A call needs code that a release has withheld. These are counted, in case one is caught."""

    count = 0

    def __init__(self, words: str) -> None:
        super().__init__(words)
        NotHandedOutError.count += 1


def as_student(function: Callable[..., Any], *arguments: Any) -> Any:
    """Make a call for whose errors the answer is to blame, even if no line of it has run."""
    return function(*arguments)


def is_students_error(error: Exception) -> bool:
    """Whether an exception came out of the answer, and not out of the code that calls it."""
    codes = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
    return isinstance(error, RecursionError | MemoryError) or any(
        code is as_student.__code__ or is_students(code.co_filename) for code in codes
    )


def describe_fault(error: BaseException, known_file: str = "") -> str:
    """Name an exception and its place. The file's name is left out if it is the `known_file`."""
    if isinstance(error, CheckError):
        return str(error)
    if isinstance(error, SyntaxError) and Path(error.filename or "").is_file():
        file, line, words = str(error.filename), error.lineno, f"SyntaxError: {error.msg}"
    else:
        file, line = _place_of(error)
        words = f"{type(error).__name__}: {error}"
    name = Path(file).name
    return f"line {line}: {words}" if name == known_file else f"{name}, line {line}: {words}"


def _place_of(error: BaseException) -> tuple[str, int]:
    """Return the innermost line of a declaration, or failing that the innermost of all."""
    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    declared = [
        (file, line) for file, line in places if is_students(file) or _COURSE in Path(file).parents
    ]
    return (declared or places)[-1]
