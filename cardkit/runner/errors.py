"""Record an exception as the student's lines, Python's message and its meaning."""

import re
from dataclasses import dataclass
from traceback import walk_tb

from cardkit.runner.meanings import meaning_of
from cardkit.runner.names import lost_name
from cardkit.runner.source import Line, is_students
from cardkit.runner.values import printable

# An object's address, and the module before the name of one of the kit's classes.
_NOISE = re.compile(r" at 0x[0-9a-fA-F]+|\bcardkit(?:\.[a-z_]+)+\.(?=[A-Z])")


@dataclass(frozen=True)
class Crash:
    """An exception, the line in each of the student's functions that led to it, and its meaning."""

    kind: str
    message: str
    lines: list[Line]
    meaning: str

    @classmethod
    def of(cls, error: BaseException) -> "Crash":
        """Record an exception, while its frames still hold their variables."""
        lines = [
            Line.of(frame.f_code, number)
            for frame, number in walk_tb(error.__traceback__)
            if is_students(frame.f_code.co_filename)
        ]
        last_in_each = list({line.function: line for line in lines}.values())[-3:]
        kind, message = type(error).__name__, _NOISE.sub("", printable(str(error)[:300]))
        code = last_in_each[-1].text if lines else ""
        meaning = lost_name(error) or meaning_of(_last_line(kind, message), code)
        return cls(kind, message, last_in_each, meaning)

    def __str__(self) -> str:
        return _last_line(self.kind, self.message)


def _last_line(kind: str, message: str) -> str:
    return f"{kind}: {message}" if message else kind
