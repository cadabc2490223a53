"""What the four systems share: a gradebook with one column to fill in, and a ZIP of feedback."""

import html
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from cardkit.common.files import write_zip
from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.gradebook.people import (
    Directory,
    Person,
    id_in,
    is_ruined,
    letters,
    ruined_id_message,
    text_in,
)
from cardkit.gradebook.spreadsheets import (
    Table,
    as_text,
    figure,
    number_in,
    write_exactly,
)

_OURS = re.compile(r" ?\[Marking notes: [^\]]*\]")
_EXCUSED = ("ex", "excused", "exempt")

PAGE = "feedback.html"


@dataclass
class Book:
    """A learning system's gradebook file, in which one column is to be filled in."""

    table: Table
    # These are the table's own lists.
    rows: dict[Person, list[str]]
    # The column to fill in, its maximum, and whether the system refuses a mark above that.
    column: int
    most: float | None
    capped: bool = False
    # The column for comments, and those that the system does not read back.
    comments: int | None = None
    ignored: Collection[int] = ()
    refusals: dict[Person, str] = field(default_factory=dict)
    # The columns that the file to upload lacks.
    left_out: set[int] = field(default_factory=set)
    # Only these rows are uploaded, since a cell that went back as it came could undo a newer mark.
    filled: set[Person] = field(default_factory=set)
    # The rows above those, which describe the columns.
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
    """Return a comment as HTML, in brackets that also keep a spreadsheet from seeing a formula."""
    text = html.escape(comment.strip(), quote=False).replace("[", "(").replace("]", ")")
    return f"[Marking notes: {'<br>'.join(text.splitlines())}]" if text else ""


def require_ids(path: Path, table: Table, column: int) -> None:
    """Refuse a file in which the system could not tell whose row is whose."""
    seen: dict[str, int] = {}
    for number, row in zip(table.numbers, table.rows, strict=True):
        if is_ruined(id := id_in(row[column])):
            raise UsageError(ruined_id_message(path.name, number, id))
        if id and seen.setdefault(id, number) != number:
            raise UsageError(
                f"In {path.name}, rows {seen[id]} and {number} are both for {id}. Delete one."
            )


def matching_headings(table: Table, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """Return the match of each heading that fits a pattern, by its column."""
    matches = enumerate(map(pattern.fullmatch, table.header))
    return {column: match for column, match in matches if match}


def columns_headed(table: Table, *keys: str) -> list[int]:
    """Return the columns whose headings are one of these, once only their letters are left."""
    return [column for column, heading in enumerate(table.header) if letters(heading) in keys]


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


@dataclass(frozen=True)
class Feedback:
    """A page, the people it is for, and what their hand-in was called in the download."""

    people: list[Person]
    system: str
    id: str
    name: str
    sources: Sequence[str]
    page: Path

    @property
    def members(self) -> list[Person]:
        """Those of the people who are in a group of the hand-in's name."""
        return Directory(self.people).members(self.name)


@dataclass(frozen=True)
class Parcel:
    """An entry of the ZIP, and whom it reaches. `wrap` turns the page into the entry's bytes."""

    name: str
    page: Path
    people: Sequence[Person]
    wrap: Callable[[Path], bytes] = Path.read_bytes


def by_username(
    feedbacks: Iterable[Feedback], username: Callable[[Person], str] | None = None
) -> list[Parcel]:
    """Return a page for each person, under their username, or else their name."""
    parcels: dict[str, Parcel] = {}
    for feedback in feedbacks:
        for person in feedback.people:
            stem = file_stem((username or _username)(person))
            names = (f"{stem}.html" if n == 1 else f"{stem} ({n}).html" for n in count(1))
            name = next(name for name in names if name.casefold() not in parcels)
            parcels[name.casefold()] = Parcel(name, feedback.page, [person])
    return list(parcels.values())


def _username(person: Person) -> str:
    logins = sorted(login for login in person.logins if "@" not in login and " " not in login)
    return person.username or min(logins, key=str.isdigit, default=person.name)


def pack(parcels: Iterable[Parcel], out: Path) -> None:
    """Write the whole ZIP in one move."""
    try:
        write_zip(out, ((parcel.name, parcel.wrap(parcel.page)) for parcel in parcels))
    except PermissionError:
        raise UsageError(f"{out} cannot be replaced. Close it, and try again.") from None
