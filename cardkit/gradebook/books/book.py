"""A gradebook with one column to fill in, whichever system it is from."""

import html
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.headings import id_in, is_ruined, ruin, text_in
from cardkit.gradebook.people import Person
from cardkit.gradebook.tables import (
    Table,
    as_text,
    figure,
    find_table,
    number_in,
    write_exactly,
)

_OURS = re.compile(r" ?\[Marking notes: [^\]]*\]")
_EXCUSED = ("ex", "excused", "exempt")


@dataclass
class Book:
    """`rows` are the table's own lists. A `capped` system refuses a mark above `most`.

    `column` is the one to fill in, and `comments` takes comments. The system does not read the
    `ignored` columns back. The file to upload lacks the `left_out` columns, and has only the rows
    that were `filled`, since a cell that went back as it came could undo a mark given since.
    Above them go the `preamble` rows, which describe the columns.
    """

    table: Table
    rows: dict[Person, list[str]]
    column: int
    most: float | None
    capped: bool = False
    comments: int | None = None
    ignored: Collection[int] = ()
    refusals: dict[Person, str] = field(default_factory=dict)
    left_out: set[int] = field(default_factory=set)
    filled: set[Person] = field(default_factory=set)
    preamble: list[list[str]] = field(default_factory=list)
    may_take_a_late_penalty: bool = False
    has_times: bool = False

    @property
    def people(self) -> list[Person]:
        """Everyone who has a row."""
        return list(self.rows)

    @property
    def heading(self) -> str:
        """The heading of the column to fill in."""
        return self.table.header[self.column]

    def mark_of(self, person: Person) -> str:
        """Return what their cell holds now."""
        return self.rows[person][self.column].strip()

    def refusal(self, person: Person) -> str:
        """Return why their row must be left alone, or ""."""
        excused = self.mark_of(person).casefold() in _EXCUSED
        return "excused" if excused else self.refusals.get(person, "")

    def put(self, person: Person, mark: float, comment: str = "") -> None:
        """Fill in their mark. The comment follows a teacher's, and replaces our earlier one."""
        row = self.rows[person]
        row[self.column] = figure(mark)
        self.filled.add(person)
        if self.comments is not None:
            theirs, ours = _OURS.sub("", row[self.comments]), _bracketed(comment)
            row[self.comments] = f"{theirs} {ours}" if theirs and ours else theirs or ours

    def write(self, out: Path) -> None:
        """Write the file to upload. What a student may have typed, such as a name, stays text."""
        for person, row in self.rows.items():
            for n, cell in enumerate(row):
                if n != self.comments and (n in self.ignored or cell.strip() in person.name):
                    row[n] = cell if cell.startswith("'") else as_text(cell)
        write_exactly(out, self._as_written())

    def _as_written(self) -> list[list[str]]:
        filled = [row for person, row in self.rows.items() if person in self.filled]
        rows = [list(row) for row in (*self.preamble, *filled)]
        for row in rows:  # Canvas has a row of maxima, which Excel may have given decimal commas.
            if number_in(row[self.column]) is not None:
                row[self.column] = row[self.column].replace(",", ".")
        return [
            [cell for n, cell in enumerate(row) if n not in self.left_out]
            for row in (self.table.header, *rows)
        ]


def _bracketed(comment: str) -> str:
    """The system shows it as HTML. The bracket also keeps a spreadsheet from seeing a formula."""
    text = html.escape(comment.strip(), quote=False).replace("[", "(").replace("]", ")")
    return f"[Marking notes: {'<br>'.join(text.splitlines())}]" if text else ""


def open_table(
    path: Path, is_header: Callable[[list[str], list[list[str]]], bool], needs: str
) -> Table:
    """Read a system's file with every cell as it is."""
    table = find_table(path, is_header, exact=True)
    if table is None:
        raise UsageError(f"{path.name} does not have {needs}.")
    return table


def require_ids(path: Path, table: Table, column: int) -> None:
    """Refuse a file in which the system could not tell whose row is whose."""
    seen: dict[str, int] = {}
    for number, row in zip(table.numbers, table.rows, strict=True):
        if is_ruined(id := id_in(row[column])):
            raise UsageError(ruin(path.name, number, id))
        if id and seen.setdefault(id, number) != number:
            raise UsageError(
                f"In {path.name}, rows {seen[id]} and {number} are both for {id}. Delete one."
            )


def choose_column(path: Path, table: Table, titles: Mapping[int, str], wanted: str | None) -> int:
    """Return the wanted one of the columns that can be filled in, which have these titles."""
    found = list(titles)
    if wanted:
        key = text_in(wanted).casefold()
        names = {n: (title, table.header[n]) for n, title in titles.items()}
        found = [n for n in titles if key in (text_in(name).casefold() for name in names[n])]
    if len(found) == 1:
        return found[0]
    if not titles:
        raise UsageError(f"{path.name} has no column for an assignment. Export it again with one.")
    listed = ", ".join(repr(table.header[n]) for n in titles)
    opening = f"has no one column {wanted!r}" if wanted else "does not show which column to fill in"
    raise UsageError(f"{path.name} {opening}. Give --column one of these: {listed}.")
