"""What a page of the desk sends."""

from collections.abc import Mapping
from dataclasses import dataclass

from cardkit.common.text import one_line
from cardkit.common.usage import UsageError
from cardkit.gradebook.criteria import MAX_TEXT


class OutOfDateError(UsageError):
    """The page that asked does not show what now stands."""


class NoReasonError(UsageError):
    """The form lacks its reason, to which the page takes the marker."""


@dataclass(frozen=True)
class Form:
    """What a page has sent. Each of `students` is a handle, a colon, and the work's version."""

    fields: Mapping[str, str]
    students: list[str]

    def __getitem__(self, name: str) -> str:
        return _within_limit(one_line(self.fields.get(name, "")))

    def lines(self, name: str) -> str:
        """Return a field that may have several lines."""
        text = "\n".join(map(one_line, self.fields.get(name, "").splitlines())).strip()
        return _within_limit(text)

    def number(self, name: str) -> int:
        """Return a field that the page itself fills in."""
        return int(self[name]) if self[name].isdecimal() else 0


def _within_limit(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise UsageError(f"That is longer than {MAX_TEXT:,} characters.")
    return text
