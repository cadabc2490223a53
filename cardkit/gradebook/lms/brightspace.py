"""Brightspace: the grades export, and the ZIP for "Add Feedback Files"."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardkit.gradebook.lms.book import (
    PAGE,
    Book,
    Feedback,
    Parcel,
    choose_column,
    columns_headed,
    matching_headings,
    require_ids,
)
from cardkit.gradebook.people import (
    IDENTITY,
    Person,
    id_in,
    is_called,
    is_nobody,
    letters,
    person_in,
    role_of,
)
from cardkit.gradebook.spreadsheets import number_in, read_table
from cardkit.marking.hand_ins.downloads import readings

_KEYS = ("orgdefinedid", "username")
_ITEM = re.compile(r"(?P<title>.+?)\s+Points Grade\s*(?:<(?P<about>.*)>)?", re.IGNORECASE)
_MOST = re.compile(r"Max ?Points:\s*([\d.,]+)", re.IGNORECASE)


def read(path: Path, column: str | None) -> Book:
    """Read an export of points grades."""

    def is_header(row: list[str], _: object) -> bool:
        return any(letters(heading) in _KEYS for heading in row) and any(map(_ITEM.fullmatch, row))

    needs = "the Username or OrgDefinedId of a Brightspace export, and a Points Grade column"
    table = read_table(path, is_header, needs, exact=True)
    keys = columns_headed(table, *_KEYS)
    for key in keys:
        require_ids(path, table, key)
    roles = [role_of(heading) for heading in table.header]
    rows = {person_in(row, roles): row for row in table.rows if any(id_in(row[n]) for n in keys)}
    rows = {person: row for person, row in rows.items() if not is_nobody(person)}
    items = matching_headings(table, _ITEM)
    index = choose_column(path, table, {n: item["title"] for n, item in items.items()}, column)
    most = _MOST.search(items[index]["about"] or "")
    book = Book(table, rows, index, number_in(most[1]) if most else None)
    ends = columns_headed(table, "endoflineindicator")
    needed = {index, *keys, *ends, *(n for n, role in enumerate(roles) if role in IDENTITY)}
    book.left_out = set(range(len(roles))) - needed
    return book


def _has_sent(person: Person, hand_in: Feedback) -> bool:
    """Whether the download has this person's name or student number."""
    numbers = {reading.number.casefold() for name in hand_in.sources for reading in readings(name)}
    return is_called(person, hand_in.name) or bool(numbers & person.logins)


def address(feedbacks: Sequence[Feedback]) -> tuple[list[Parcel], str]:
    """Return the files of the feedback ZIP, and the advice on uploading it.

    Each page goes under the name that the download gave to the latest attempt.
    """
    parcels = []
    for feedback in feedbacks:
        attempts = [
            (reading.time, source, reading.file)
            for source in feedback.sources
            for reading in readings(source)
            if reading.system == "brightspace"
        ]
        people = feedback.members or [
            person for person in feedback.people if _has_sent(person, feedback)
        ]
        if attempts and people:
            _, source, file = max(attempts)
            name = source.removesuffix(file) + PAGE if file else f"{source}/{PAGE}"
            parcels.append(Parcel(name, feedback.page, people))
    return parcels, "Upload it on the assignment's submissions page, with Add Feedback Files."
