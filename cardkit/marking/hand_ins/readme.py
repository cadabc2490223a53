"""The `readme.txt` that goes with a hand-in."""

import re
from dataclasses import dataclass
from typing import Self

from cardkit.common.text import one_line

LABELS = {
    "name": "Name",
    "username": "Username",
    "partner": "Partner",
    "not_working": "What does not work",
    "extra_credit": "Extra credit",
    "notes": "Notes",
}
_FIELDS = {label.lower(): field for field, label in LABELS.items()} | {"user name": "username"}
_NOTHING = ("", "-", "none", "no", "n/a", "nobody")
MAX_README = 20_000


@dataclass(frozen=True)
class Readme:
    """What a student says about a hand-in."""

    name: str = ""
    username: str = ""
    partner: str = ""
    not_working: str = ""
    extra_credit: str = ""
    notes: str = ""

    def __str__(self) -> str:
        """Further lines of an entry are indented, so that none can pass for a label."""
        entries = {label: getattr(self, field).strip() for field, label in LABELS.items()}
        texts = {label: "\n    ".join(text.splitlines()) for label, text in entries.items()}
        return "".join(f"{label}: {text or '-'}\n" for label, text in texts.items())

    @classmethod
    def as_written(cls, text: str) -> Self:
        """Read back every entry of a readme that the kit wrote."""
        entries = re.findall(
            r"^(\w[\w ]*): (.*(?:\n    .*)*)", text.replace("\r", ""), re.MULTILINE
        )
        texts = {_FIELDS.get(label.lower()): one.replace("\n    ", "\n") for label, one in entries}
        return cls(**{field: one for field, one in texts.items() if field and one != "-"})

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the name, username and partner. One typed by hand may lack any of them."""
        found: dict[str, str] = {}
        for label, value in re.findall(r"^(\w[\w ]*?) *[:=](.*)", text, re.MULTILINE):
            if (field := _FIELDS.get(label.lower())) in ("name", "username", "partner"):
                found.setdefault(field, one_line(value)[:100])
        return cls(**{key: value for key, value in found.items() if value.lower() not in _NOTHING})
