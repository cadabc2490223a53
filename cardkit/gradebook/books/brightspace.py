"""Brightspace: the grades export, and the ZIP for "Add Feedback Files"."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardkit.gradebook.books.book import Book, choose_column, open_table, require_ids
from cardkit.gradebook.books.feedback import PAGE, Parcel, Return
from cardkit.gradebook.headings import IDENTITY, id_in, letters, role_of
from cardkit.gradebook.people import Person, is_called, is_nobody, person_in
from cardkit.gradebook.tables import number_in
from cardkit.marking.hand_ins.downloads import readings

_KEYS = ("orgdefinedid", "username")
_ITEM = re.compile(r"(?P<title>.+?)\s+Points Grade\s*(?:<(?P<about>.*)>)?", re.IGNORECASE)
_MOST = re.compile(r"Max ?Points:\s*([\d.,]+)", re.IGNORECASE)


def read(path: Path, column: str | None) -> Book:
    """Read an export of points grades."""

    def is_header(row: list[str], _: object) -> bool:
        return any(letters(one) in _KEYS for one in row) and any(map(_ITEM.fullmatch, row))

    needs = "the Username or OrgDefinedId of a Brightspace export, and a Points Grade column"
    table = open_table(path, is_header, needs)
    keys = [n for n, heading in enumerate(table.header) if letters(heading) in _KEYS]
    for key in keys:
        require_ids(path, table, key)
    roles = [role_of(heading) for heading in table.header]
    rows = {person_in(row, roles): row for row in table.rows if any(id_in(row[n]) for n in keys)}
    rows = {person: row for person, row in rows.items() if not is_nobody(person)}
    items = {n: found for n, one in enumerate(table.header) if (found := _ITEM.fullmatch(one))}
    index = choose_column(path, table, {n: one["title"] for n, one in items.items()}, column)
    most = _MOST.search(items[index]["about"] or "")
    book = Book(table, rows, index, number_in(most[1]) if most else None)
    ends = [n for n, heading in enumerate(table.header) if letters(heading) == "endoflineindicator"]
    needed = {index, *keys, *ends, *(n for n, role in enumerate(roles) if role in IDENTITY)}
    book.left_out = set(range(len(roles))) - needed
    return book


def _has_sent(person: Person, hand_in: Return) -> bool:
    """Whether the download has this person's name or student number."""
    numbers = {reading.number.casefold() for name in hand_in.sources for reading in readings(name)}
    return is_called(person, hand_in.name) or bool(numbers & person.logins)


def address(returns: Sequence[Return]) -> tuple[list[Parcel], str]:
    """Each page goes under the name that the download gave to the latest attempt."""
    parcels = []
    for one in returns:
        attempts = [
            (reading.time, source, reading.file)
            for source in one.sources
            for reading in readings(source)
            if reading.system == "brightspace"
        ]
        people = one.members or [person for person in one.people if _has_sent(person, one)]
        if attempts and people:
            _, source, file = max(attempts)
            name = source.removesuffix(file) + PAGE if file else f"{source}/{PAGE}"
            parcels.append(Parcel(name, one.page, people))
    return parcels, "Upload it on the assignment's submissions page, with Add Feedback Files."
