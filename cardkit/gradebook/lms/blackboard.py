"""Blackboard: the Grade Center's file for working offline. It takes no feedback files in bulk."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.lms.book import (
    Book,
    Feedback,
    Parcel,
    by_username,
    choose_column,
    columns_headed,
    matching_headings,
    require_ids,
)
from cardkit.gradebook.people import Person, id_in, person_in, role_of
from cardkit.gradebook.spreadsheets import Table, number_in, read_table, write_exactly

# Such as "Lab [Total Pts: 10 Score] |4711". Without the id, an upload would make a new column.
_COLUMN = re.compile(r"(?P<title>.*?)\s*(?:\[(?P<about>[^\[\]]*)\])?\s*\|\d+", re.DOTALL)
_NOT_POINTS = re.compile(r"\b(percentage|letter|text|complete)\b", re.IGNORECASE)
_WAITING = re.compile(r"(needs (grading|marking)|in progress).*", re.IGNORECASE)

_COMMENT_COLUMNS = ("gradingnotes", "notesformat", "feedbacktolearner", "feedbackformat")


class _GradeCenter(Book):
    def mark_of(self, person: Person) -> str:
        """Return a person's mark, or "" for the words that stand for an unmarked attempt."""
        return "" if _WAITING.fullmatch(cell := super().mark_of(person)) else cell

    def put(self, person: Person, mark: float, comment: str = "") -> None:
        """Fill in a person's mark and comment, and the format that a comment needs beside it."""
        super().put(person, mark, comment)
        row = self.rows[person]
        if self.comments is not None and row[self.comments]:
            for column in columns_headed(self.table, "feedbackformat"):
                row[column] = row[column] or "SMART_TEXT"

    def write(self, out: Path) -> None:
        """Write the file to upload, with the quotes around every cell that Blackboard asks for."""
        write_exactly(out, self._as_written(), quote_all=True)


def read(path: Path, column: str | None) -> Book:
    """Read a download of the whole Grade Center, or of one column with its comments."""

    def is_header(row: list[str], _: object) -> bool:
        return "login" in map(role_of, row) and any(map(_COLUMN.fullmatch, row))

    needs = "the Username column of a Blackboard download, and a heading that ends in |number"
    table = read_table(path, is_header, needs, exact=True)
    rows = _rows(path, table)
    marks = matching_headings(table, _COLUMN)
    # A calculated column is worth "up to" its points.
    titles = {n: mark["title"] for n, mark in marks.items() if "up to" not in (mark["about"] or "")}
    index = choose_column(path, table, titles, column)
    book = _GradeCenter(table, rows, index, _points(path, marks[index]))
    book.left_out = marks.keys() - {index}
    if len(marks) > 1:  # Nothing says which of them a comment is about.
        book.left_out.update(columns_headed(table, *_COMMENT_COLUMNS))
    else:
        book.comments = next(iter(columns_headed(table, "feedbacktolearner")), None)
    return book


def _rows(path: Path, table: Table) -> dict[Person, list[str]]:
    """Return each person's row. Their id is their username."""
    roles = list(map(role_of, table.header))
    ids = [*columns_headed(table, "username"), roles.index("login")][0]
    require_ids(path, table, ids)
    rows = {}
    for row in table.rows:
        if username := id_in(row[ids]):
            rows[person := person_in(row, roles)] = row
            person.id = username
    return rows


def _points(path: Path, heading: re.Match[str]) -> float | None:
    """Return a column's maximum, or refuse one that is not shown as points."""
    about = heading["about"] or ""
    if shown := _NOT_POINTS.search(about):
        raise UsageError(
            f"In {path.name}, {heading['title']!r} is shown as {shown[0]}, not as points. "
            "Set its primary display to Score, and download it again."
        )
    points = re.search(r"\d[\d.,]*", about)
    return number_in(points[0]) if points else None


def address(feedbacks: Sequence[Feedback]) -> tuple[list[Parcel], str]:
    """Name each page by its username."""
    advice = "Blackboard takes no feedback files in bulk. The pages are named by username."
    return by_username(feedbacks, lambda person: person.id or person.name), advice
