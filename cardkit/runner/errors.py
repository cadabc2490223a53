"""Record an exception as the student's lines, Python's message and its meaning."""

import re
from dataclasses import dataclass
from functools import partial
from opcode import opname
from traceback import walk_tb

from cardkit.runner.facts import fact_behind
from cardkit.runner.meanings import meaning_of
from cardkit.runner.names import lost_name
from cardkit.runner.source import Line, failing_text, is_students, students_tracebacks
from cardkit.runner.values import printable

# An object's address, and the module before the name of one of the kit's classes.
_NOISE = re.compile(r" at 0x[0-9a-fA-F]+|\bcardkit(?:\.[a-z_]+)+\.(?=[A-Z])")


@dataclass(frozen=True)
class Crash:
    """An exception, the line in each of the student's functions that led to it, and its meaning.

    `expression` is the part of the last line that failed. `cause` is an id, if the values show one.
    It is `on_purpose` if it comes from the student's own `raise` or `assert`.
    """

    kind: str
    message: str
    lines: list[Line]
    meaning: str
    expression: str = ""
    cause: str | None = None
    on_purpose: bool = False

    @classmethod
    def of(cls, error: BaseException, brief: bool = False) -> "Crash":
        """Record an exception, while its frames still hold their variables."""
        lines = [
            Line.of(frame.f_code, number)
            for frame, number in walk_tb(error.__traceback__)
            if is_students(frame.f_code.co_filename)
        ]
        last_in_each = list({line.function: line for line in lines}.values())[-3:]
        kind, message = type(error).__name__, _NOISE.sub("", printable(str(error)[:300]))
        made = partial(cls, kind, message, last_in_each, on_purpose=_is_on_purpose(error))
        if brief:
            return made("")
        code = last_in_each[-1].text if lines else ""
        expression = "".join(map(failing_text, students_tracebacks(error)[-1:]))
        if hidden := lost_name(error):
            return made(hidden, expression, "hidden-name")
        fact = fact_behind(error)
        usual = "" if fact and fact.enough else meaning_of(_last_line(kind, message), code)
        meaning = f"{fact.words} {usual}".strip() if fact else usual
        return made(meaning, expression, fact.id if fact else None)

    def __str__(self) -> str:
        return _last_line(self.kind, self.message)


def _is_on_purpose(error: BaseException) -> bool:
    innermost = students_tracebacks(error)[-1:]
    steps = (one.tb_frame.f_code.co_code[one.tb_lasti] for one in innermost if not one.tb_next)
    return any(opname[step] == "RAISE_VARARGS" for step in steps)


def _last_line(kind: str, message: str) -> str:
    return f"{kind}: {message}" if message else kind
