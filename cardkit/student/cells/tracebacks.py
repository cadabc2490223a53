"""Write the traceback of an error in a cell: the student's lines, a sentence, Python's message."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.runner.error_meanings import ErrorCause, meaning_of
from cardkit.runner.errors import Crash
from cardkit.runner.kernel import cells_run
from cardkit.runner.source import failing_columns, is_students, students_tracebacks
from cardkit.runner.values import printable

_MAX_MESSAGE, _MAX_LINE, _MAX_PLACES = 2_000, 200, 4
_MAX_ERRORS, _MAX_NOTES = 3, 10
_CAUSED = "\nThat error was the cause of this one:\n"
_DURING = "\nWhile that error was being handled, this one happened:\n"
_BOLD, _PLAIN = "\x1b[1m", "\x1b[0m"


def last_line(error: object) -> str:
    """Return Python's own message, cut if it is huge."""
    message = str(error)
    return printable(message if len(message) <= _MAX_MESSAGE else f"{message[:_MAX_MESSAGE]} …")


def wants_the_usual(error: BaseException, shell: Any) -> bool:
    """Whether `%xmode` has asked for another kind of traceback, or the error writes its own."""
    return shell.InteractiveTB.mode != "Context" or hasattr(error, "_render_traceback_")


def traceback_of(error: BaseException, shell: Any) -> list[str]:
    """Return the lines to show: the errors that led to this one, and then this one."""
    earlier = list(_earlier_errors(error))[::-1]
    told = [
        [*_one_error(cause, shell, explain=False), words] for cause, words in earlier[-_MAX_ERRORS:]
    ]
    if len(earlier) > _MAX_ERRORS:
        told[0] = [*_one_error(earlier[0][0], shell, explain=False), "\n…\n"]
    return [*(line for lines in told for line in lines), *_one_error(error, shell, explain=True)]


def _earlier_errors(error: BaseException) -> Iterator[tuple[BaseException, str]]:
    """Yield each with the words that follow it. One that stayed inside a library is left out."""
    seen = {id(error)}
    while True:
        earlier = error.__cause__ if error.__suppress_context__ else error.__context__
        if earlier is None or id(earlier) in seen:
            return
        seen.add(id(earlier))
        steps = students_tracebacks(error)
        is_raised_by_them = bool(steps) and steps[-1].tb_next is None
        if students_tracebacks(earlier) or (is_raised_by_them and error.__cause__ is earlier):
            yield earlier, _CAUSED if error.__cause__ is earlier else _DURING
        error = earlier


def _one_error(error: BaseException, shell: Any, explain: bool) -> list[str]:
    """Python's message comes last, where the lessons say to look, and then any notes on it."""
    notes = [last_line(note) for note in getattr(error, "__notes__", ())[:_MAX_NOTES]]
    return [*_places_and_message(error, shell, explain), *notes]


def _places_and_message(error: BaseException, shell: Any, explain: bool) -> list[str]:
    # A function that calls itself is shown once, where it went wrong.
    steps = {step.tb_frame.f_code: step for step in students_tracebacks(error)}.values()
    places = [place for step in steps for place in _step(step, shell)]
    kind = type(error).__name__
    if isinstance(error, SyntaxError) and error.text and is_students(error.filename or ""):
        exact = _most_exact(error)
        line = (exact.text or " ").splitlines()[0].rstrip()
        places.append(_unreadable_line(exact, line, _source_name(error.filename or "", shell)))
        message, meaning = exact.msg, meaning_of(f"{kind}: {exact.msg}", line.strip())
    else:
        message, meaning = last_line(error), _meaning(error, shell)
    if len(places) > _MAX_PLACES:
        places[1 : 1 - _MAX_PLACES] = ["…\n"]
    ending = f"{_BOLD}{kind}{_PLAIN}" + (f": {message}" if message else "")
    if isinstance(error, UsageError):
        ending = _with_code(ending)
    return [*places, *([f"{_with_code(meaning)}\n"] if meaning and explain else []), ending]


def _with_code(words: str) -> str:
    """A traceback is not Markdown, so what stands in backticks is set in bold."""
    return re.sub(r"`([^`\n]+)`", _as_code, words)


def _as_code(code: re.Match[str]) -> str:
    """A sign is too small for bold alone to set it off."""
    bold = f"{_BOLD}{code[1]}{_PLAIN}"
    return bold if any(map(str.isalnum, code[1])) else f"“{bold}”"


def _meaning(error: BaseException, shell: Any) -> str:
    """The kit's own message is in plain words already, but cannot know of a hidden name."""
    crash = Crash.of(error, shell=shell)
    return (
        ""
        if isinstance(error, UsageError) and crash.cause != ErrorCause.HIDDEN_NAME
        else crash.meaning
    )


def _unreadable_line(error: SyntaxError, line: str, source_name: str) -> str:
    start = (error.offset or 1) - 1
    end = (error.end_offset or 0) - 1 if error.end_lineno == error.lineno else 0
    return _quote(f"{source_name}, line {error.lineno}", line, start, max(end, start + 1))


def _most_exact(error: SyntaxError) -> SyntaxError:
    """IPython has an open bracket called "incomplete input". Python can say where it was opened."""
    try:
        if error.msg == "incomplete input":
            ast.parse(cells_run()[-1])
    except SyntaxError as exact:
        return exact
    return error


def _step(step: TracebackType, shell: Any) -> Iterator[str]:
    """Yield a step's place, unless it has no source, as the compiled part of a library has none."""
    code, (line, start, end) = step.tb_frame.f_code, failing_columns(step)
    if line:
        heading = f"{_source_name(code.co_filename, shell)}, line {step.tb_lineno}"
        function = "" if code.co_name.startswith("<") else f", in {code.co_qualname}"
        yield _quote(heading + function, line, start, end)


def _source_name(filename: str, shell: Any) -> str:
    if label := getattr(shell.compile, "format_code_name", lambda name: None)(filename):
        return " ".join(label)
    if re.search(r"ipykernel_\d+|ipython-input", filename):  # IPython 7 keeps no cell's number.
        return "A cell"
    return "This cell" if re.fullmatch(r"<.*>|", filename) else Path(filename).name


def _quote(heading: str, line: str, start: int, end: int) -> str:
    """Return a line of code under its heading, marked unless all of it is meant."""
    indentation = len(line) - len(text := line.lstrip())
    start, end = max(start - indentation, 0), min(end - indentation, _MAX_LINE)
    text = printable(text if len(text) <= _MAX_LINE else f"{text[:_MAX_LINE]} …")
    marks = f"    {' ' * start}{'^' * (end - start)}\n" if 0 < end - start < len(text) else ""
    return f"{heading}\n    {_BOLD}{text}{_PLAIN}\n{marks}"
