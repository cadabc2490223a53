"""Tell the student's code from everyone else's, and quote it."""

import linecache
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import CodeType

_LIBRARY_FOLDERS = tuple(
    f"{folder}{os.sep}" for folder in (Path(os.__file__).parent, Path(__file__).parents[1])
)


@cache
def is_students(filename: str) -> bool:
    """Whether code from this file is the student's: not Python's, a library's or the kit's."""
    return not (
        filename.startswith(("<frozen", *_LIBRARY_FOLDERS))
        or "site-packages" in filename
        or "dist-packages" in filename
    )


@dataclass(frozen=True)
class Line:
    """A line of the student's code. `text` is empty when Python no longer has the source."""

    function: str
    number: int
    text: str

    @classmethod
    def of(cls, code: CodeType, number: int) -> "Line":
        """Look up a line of a function."""
        named = [part for part in code.co_qualname.split(".") if not part.startswith("<")]
        text = linecache.getline(code.co_filename, number).strip()
        return cls(named[-1] if named else "your code", number, text)

    def __str__(self) -> str:
        place = f"{self.function}, line {self.number}"
        return f"{place}:\n    {self.text}" if self.text else place
