"""Canvas: the gradebook export, and the ZIP for "Re-Upload Submissions"."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from cardkit.common.files import zipped
from cardkit.common.usage import UsageError
from cardkit.gradebook.lms.book import (
    PAGE,
    Book,
    Feedback,
    Parcel,
    choose_column,
    matching_headings,
    require_ids,
)
from cardkit.gradebook.people import Person, id_in, letters, person_in, role_of
from cardkit.gradebook.spreadsheets import Table, number_in, read_table
from cardkit.marking.hand_ins.downloads import readings

# The importer finds these by their place and their spelling.
_FIRST_COLUMNS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
# An assignment's heading ends in its id. Any other heading would make a new assignment.
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)", re.DOTALL)
# The words of the row that says which assignments' grades are hidden.
_POSTING = re.compile("Manual Posting|Muted")


def read(path: Path, column: str | None) -> Book:
    """Read a gradebook export."""

    def is_header(row: list[str], _: object) -> bool:
        headings = set(map(letters, row))
        return {"id", "section"} <= headings and bool({"student", "lastname"} & headings)

    table = read_table(
        path, is_header, "the Student, ID and Section columns of a Canvas gradebook", exact=True
    )
    _put_in_order(table)
    rows = _rows(path, table)
    points = next((row for row in table.rows if letters(row[0]) == "pointspossible"), None)
    titles = {
        n: assignment[1]
        for n, assignment in matching_headings(table, _ASSIGNMENT).items()
        if not (points and "read only" in points[n].lower())
    }
    index = choose_column(path, table, titles, column)
    book = Book(table, rows, index, number_in(points[index]) if points else None)
    others = {n for n, heading in enumerate(table.header) if heading not in _FIRST_COLUMNS}
    book.left_out = others - {index}
    book.preamble = [row for row in table.rows if row is points or _POSTING.match(row[index])]
    book.refusals = dict.fromkeys(_not_assigned(path, book), "not assigned to them in Canvas")
    book.may_take_a_late_penalty = True
    return book


def _rows(path: Path, table: Table) -> dict[Person, list[str]]:
    ids, roles = table.header.index("ID"), list(map(role_of, table.header))
    require_ids(path, table, ids)
    rows = {}
    for row in table.rows:
        if id_in(row[ids]).isdigit():
            row[ids] = id_in(row[ids])  # Canvas would read 1,001 as the user 1.
            rows[person_in(row, roles)] = row
    return rows


def _not_assigned(path: Path, book: Book) -> list[Person]:
    """Return those who have N/A, or refuse a file in which everyone has."""
    people = [person for person in book.people if book.mark_of(person).upper() == "N/A"]
    if people and len(people) == len(book.people):
        raise UsageError(
            f"In {path.name} everyone has N/A under {book.heading!r}, and Canvas would drop their "
            "marks. Either it is anonymous and its grades are not posted yet, or it is assigned "
            "to nobody. Post or assign it, and export the gradebook again."
        )
    return people


def _put_in_order(table: Table) -> None:
    found = [letters(heading) for heading in table.header]
    first = {found.index(letters(name)): name for name in _FIRST_COLUMNS if letters(name) in found}
    rest = {n: heading for n, heading in enumerate(table.header) if n not in first}
    table.header = [*first.values(), *rest.values()]
    table.rows = [[row[n] for n in (*first, *rest)] for row in table.rows]


def address(feedbacks: Sequence[Feedback]) -> tuple[list[Parcel], str]:
    """Canvas attaches a file under the name of one that the student sent, so it takes that form."""
    parcels = []
    for feedback in feedbacks:
        owners = {person.id: [person] for person in feedback.people}
        if feedback.id.startswith("anon_"):
            owners[feedback.id] = feedback.people[:1]
        uploads = [
            (reading, ending)
            for ending in _WRAPPERS
            for source in feedback.sources
            for reading in readings(source)
            if reading.upload and reading.id in owners and reading.file.lower().endswith(ending)
        ]
        if uploads:
            reading, ending = uploads[0]
            # Without the name, which Canvas does not need and may take a number from.
            who = f"user_{reading.id}" if reading.id.isdigit() else reading.id
            name = f"{who}_{reading.upload}_feedback{ending}"
            parcels.append(
                Parcel(
                    name, feedback.page, feedback.members or owners[reading.id], _WRAPPERS[ending]
                )
            )
    return parcels, (
        "Upload it on the assignment's page, with Re-Upload Submissions. Each student gets a "
        "comment with the page in a ZIP or a notebook, under the name of the file that they sent."
    )


def _in_a_zip(page: Path) -> bytes:
    return zipped({PAGE: page.read_bytes()})


def _in_a_notebook(page: Path) -> bytes:
    shown = {"text/html": page.read_text(encoding="utf-8")}
    output = {"output_type": "display_data", "metadata": {}, "data": shown}
    cell = {"cell_type": "code", "execution_count": None, "source": "# Feedback"}
    cells: list[object] = [{**cell, "metadata": {}, "outputs": [output]}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


_WRAPPERS = {".zip": _in_a_zip, ".ipynb": _in_a_notebook}
