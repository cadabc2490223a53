"""Blackboard: the Grade Center's file for working offline. It takes no feedback files in bulk."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.books.book import Book, choose_column, open_table, require_ids
from cardkit.gradebook.books.feedback import Parcel, Return, by_username
from cardkit.gradebook.headings import id_in, letters, role_of
from cardkit.gradebook.people import Person, person_in
from cardkit.gradebook.tables import number_in, write_exactly

# Such as "Lab [Total Pts: 10 Score] |4711". Without the id, an upload would make a new column.
_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<about>[^\[\]]*)\])?\s*\|\d+", re.DOTALL)
_NOT_POINTS = re.compile(r"\b(percentage|letter|text|complete)\b", re.IGNORECASE)
_WAITING = re.compile(r"(needs (grading|marking)|in progress).*", re.IGNORECASE)

_COMMENT_COLUMNS = ("gradingnotes", "notesformat", "feedbacktolearner", "feedbackformat")


class _GradeCenter(Book):
    def mark_of(self, person: Person) -> str:
        """An attempt that waits for its mark has words in its cell."""
        return "" if _WAITING.fullmatch(cell := super().mark_of(person)) else cell

    def put(self, person: Person, mark: float, comment: str = "") -> None:
        """A comment needs its format beside it."""
        super().put(person, mark, comment)
        row, headings = self.rows[person], [letters(one) for one in self.table.header]
        if self.comments is not None and row[self.comments] and "feedbackformat" in headings:
            n = headings.index("feedbackformat")
            row[n] = row[n] or "SMART_TEXT"

    def write(self, out: Path) -> None:
        """Blackboard asks for quotes around every cell."""
        write_exactly(out, self._as_written(), quote_all=True)


def read(path: Path, column: str | None) -> Book:
    """Read a download of the whole Grade Center, or of one column with its comments."""

    def is_header(row: list[str], _: object) -> bool:
        return "login" in map(role_of, row) and any(map(_COLUMN.fullmatch, row))

    needs = "the Username column of a Blackboard download, and a heading that ends in |number"
    table = open_table(path, is_header, needs)
    headings, roles = [letters(one) for one in table.header], [role_of(one) for one in table.header]
    ids = headings.index("username") if "username" in headings else roles.index("login")
    require_ids(path, table, ids)
    rows = {}
    for row in table.rows:
        if username := id_in(row[ids]):
            rows[person := person_in(row, roles)] = row
            person.id = username
    marks = {n: found for n, one in enumerate(table.header) if (found := _COLUMN.fullmatch(one))}
    # A calculated column is worth "up to" its points.
    titles = {n: one["title"] for n, one in marks.items() if "up to" not in (one["about"] or "")}
    index = choose_column(path, table, titles, column)
    about = marks[index]["about"] or ""
    if shown := _NOT_POINTS.search(about):
        raise UsageError(
            f"In {path.name}, {titles[index]!r} is shown as {shown[0]}, not as points. "
            "Set its primary display to Score, and download it again."
        )
    points = re.search(r"\d[\d.,]*", about)
    book = _GradeCenter(table, rows, index, number_in(points[0]) if points else None)
    book.left_out = marks.keys() - {index}
    if len(marks) > 1:  # Nothing says which of them a comment is about.
        book.left_out |= {n for n, heading in enumerate(headings) if heading in _COMMENT_COLUMNS}
    if len(marks) == 1 and "feedbacktolearner" in headings:
        book.comments = headings.index("feedbacktolearner")
    return book


def address(returns: Sequence[Return]) -> tuple[list[Parcel], str]:
    """Name each page by its username."""
    advice = "Blackboard takes no feedback files in bulk. The pages are named by username."
    return by_username(returns, lambda person: person.id or person.name), advice
