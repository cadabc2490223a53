"""A student's code in numbered lines, and the line that each comment is on.

The desk and the student's page both show these. A line has the number that the student's editor
gives it: in its file, or in its cell.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardkit.common.usage import UsageError
from cardkit.gradebook.decisions import Value
from cardkit.gradebook.rows import Note, Row
from cardkit.gradebook.store import StudentRecord, digest
from cardkit.marking.hand_ins.documents import Document

_MAX_QUOTED = 200
_HEADING = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")


class Spot(NamedTuple):
    """One line of a hand-in. It is the same in an answer's listing as in that of its whole file."""

    place: str
    number: int
    quote: str


class Line(NamedTuple):
    """A line of a listing. A decision stores its `anchor`."""

    anchor: str
    spot: Spot
    text: str


@dataclass(frozen=True)
class Listing:
    """A file, a cell, or an answer that starts at `first_line` of one."""

    place: str
    source: str
    first_line: int = 1

    @cached_property
    def id(self) -> str:
        """What the anchors of its lines begin with."""
        return digest(self.source)

    @cached_property
    def lines(self) -> list[Line]:
        """Its lines, without the empty ones at the end."""
        return [
            Line(
                f"{self.id}-{index + 1}",
                Spot(self.place, self.first_line + index, text.strip()[:_MAX_QUOTED]),
                text,
            )
            for index, text in enumerate(self.source.rstrip("\n").split("\n"))
        ]

    def context(self, index: int) -> list[str]:
        """Return what tells a line from others like it: its definition's name, and neighbours."""
        headings = (_HEADING.match(line.text) for line in self.lines[index::-1])
        around = (self.lines[index - 1 : index], self.lines[index + 1 : index + 2])
        name = next((heading[1] for heading in headings if heading), "")
        return [name, *(lines[0].spot.quote if lines else "" for lines in around)]


class Listings:
    """All the code of one hand-in: its `programs`, its `answers`, and each file's `cells`."""

    def __init__(self, record: StudentRecord) -> None:
        self.programs = {file.name: Listing(file.name, file.code) for file, _ in record.programs}
        self.answers = {
            name: Listing(result.place, result.code, result.first_line)
            for name, result in record.results.items()
            if result.code
        }
        self.cells = {file.name: list(_cells(file)) for file in record.documents}
        self._whole = [listing for cells in self.cells.values() for listing in cells]

    def about(self, anchor: str) -> Value:
        """Return the part of a decision that says which line it is on."""
        if not (found := self._anchored(anchor)):
            raise UsageError("Not saved: that line is not in this hand-in.")
        listing, index = found
        quote = listing.lines[index].spot.quote
        return {"anchor": anchor, "line": quote, "context": listing.context(index)}

    def spot_of(self, note: Note) -> Spot | None:
        """Return a comment's line. In changed work that is the one line that is clearly it."""
        if not note.anchor:
            return None
        if found := self._anchored(note.anchor):
            return found[0].lines[found[1]].spot
        likeness = {
            line.spot: _likeness(note.context, listing.context(index))
            for listing in self._whole
            for index, line in enumerate(listing.lines)
            if line.spot.quote == note.line
        }
        most = max(likeness.values(), default=0)
        best = [spot for spot, score in likeness.items() if score == most]
        return best[0] if len(best) == 1 and (most or not note.context) else None

    def notes_by_spot(self, row: Row) -> dict[Spot, list[Note]]:
        """Return the comments that are on a line of the work as it now is."""
        notes = defaultdict(list)
        for note in row.notes:
            if spot := self.spot_of(note):
                notes[spot].append(note)
        return dict(notes)

    def _anchored(self, anchor: str) -> tuple[Listing, int] | None:
        name, _, number = anchor.partition("-")
        for listing in (*self.programs.values(), *self.answers.values(), *self._whole):
            if listing.id == name and number.isdecimal() and 0 < int(number) <= len(listing.lines):
                return listing, int(number) - 1
        return None


def _cells(document: Document) -> Iterator[Listing]:
    for number, (kind, source) in enumerate(document.cells):
        if kind == "code" and source.strip():
            yield Listing(document.place(number), source)


def _likeness(before: Sequence[str], now: Sequence[str]) -> int:
    """Count what is the same around two lines. Being in the same definition counts double."""
    pairs = zip((2, 1, 1), before, now, strict=False)
    return sum(weight for weight, old, new in pairs if old and old == new)
