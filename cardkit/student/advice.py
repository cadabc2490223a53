"""`advice`: find the source of a function, a class or a file, and report the notes on it."""

import inspect
import linecache
from pathlib import Path
from types import CodeType, FunctionType

from cardkit.common.usage import UsageError
from cardkit.report import Block, prose
from cardkit.review.report import Advice, advice_on, nothing_written, offer, unreadable
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.kernel import blank_lines_dropped, current_shell
from cardkit.runner.program import Program
from cardkit.runner.shared_state import originals
from cardkit.runner.variables import each_function_of
from cardkit.student.lookup import current_course, find_file

_WHAT_IT_TAKES = (
    "advice needs the name of a function or class that you wrote, with no quotes and no brackets "
    'after it, or the name of a file in quotes, as in advice("trick.py").'
)


@originals()
def advice(answer: object, *, everything: bool = False) -> Advice:
    """Say how working code could be better, given a function, a class or the name of a file.

    It reads the code, and never runs it. It shows a few notes, unless you ask for `everything`.
    """
    if isinstance(answer, str | Path):
        return _on_a_file(Path(answer), everything)
    if not callable(answer):
        raise UsageError(_WHAT_IT_TAKES)
    return _on_a_definition(answer, everything)


def count_notes(answer: object) -> int:
    """Return how many notes there are on an answer that has passed."""
    try:
        return len(advice(answer).notes)
    except Exception:  # Nothing about advice may spoil a pass.
        return 0


def offer_of_advice(answer: object) -> list[Block]:
    """Return the line with which a pass offers advice, or nothing if there are no notes."""
    count = count_notes(answer)
    is_file = isinstance(answer, str | Path)
    argument = f'"{Path(str(answer)).as_posix()}"' if is_file else getattr(answer, "__name__", "")
    if not (count and argument):
        return []
    # Only a project's workbook imports it.
    is_imported = getattr(current_shell(), "user_ns", {}).get("advice") is advice
    first = "" if is_imported else "`from cardkit import advice` and "
    return [offer(count, f"{first}`advice({argument})`")]


def _on_a_file(name: Path, everything: bool) -> Advice:
    from cardkit.review.notes import review  # The detectors are loaded only when they are needed.

    if name.suffix.lower() == ".ipynb":
        raise UsageError(f"{name.name} is a notebook. In it, give advice one function at a time.")
    if not (name.suffix or name.is_file()):
        raise UsageError(_WHAT_IT_TAKES)
    path, absence = find_file(name)
    if not path:  # A project's workbook must run to its end before the file is made.
        return Advice([prose(absence, "No advice yet.")])
    program = Program.read(path)
    if program.syntax_error:
        return unreadable(program.name, program.syntax_error)
    if program.is_empty:
        return nothing_written(program.name)
    return advice_on(program.name, program.text, review(program.text), everything)


def _on_a_definition(answer: object, everything: bool) -> Advice:
    from cardkit.review.notes import review_definition

    name, code = _place_of(answer)
    if is_unwritten(answer):
        return nothing_written(name)
    lines = linecache.getlines(code.co_filename)
    dropped = blank_lines_dropped(lines)
    text = "\n" * dropped + "".join(lines)
    course = current_course()
    try:
        notes = review_definition(text, name, code.co_firstlineno + dropped, set(course))
    except (LookupError, SyntaxError):
        raise UsageError(
            f"Python no longer has the lines of {name}. Run its cell again, or if it is in a "
            "file, give advice the name of that file in quotes."
        ) from None
    return advice_on(name, text, notes, everything)


def _place_of(answer: object) -> tuple[str, CodeType]:
    """Return the name of a definition, and the code of a function that lies within it."""
    if isinstance(answer, type):
        prefix = f"{answer.__qualname__}."
        for method in each_function_of(answer):
            if method.__code__.co_qualname.startswith(prefix):
                return answer.__name__, method.__code__
        raise UsageError(f"{answer.__name__} has no method that you wrote, for advice to read.")
    inner = inspect.unwrap(answer)  # type: ignore[arg-type]
    function: FunctionType | None = next(each_function_of(inner), None)
    if function is None:
        name = getattr(answer, "__name__", "That")
        raise UsageError(f"{name} is not a function that you wrote. {_WHAT_IT_TAKES}")
    if function.__code__.co_name == "<lambda>":
        raise UsageError("advice cannot read a lambda by itself. Write it with def.")
    return function.__code__.co_name, function.__code__
