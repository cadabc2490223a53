"""Moodle: the offline grading worksheet in any language, and the ZIP of feedback files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.gradebook.lms.book import (
    PAGE,
    Book,
    Feedback,
    Parcel,
    choose_column,
    columns_headed,
    require_ids,
)
from cardkit.gradebook.people import Person, Role, letters, person_in, role_of, text_in
from cardkit.gradebook.spreadsheets import Table, number_in, only_number, read_table
from cardkit.gradebook.worksheet_times import WorksheetTimes

_PARTICIPANT = re.compile(r"([^\W\d][^\d,;\t]*?)\s*(\d+)")
_TIME = re.compile(r"-|.*\d{4}.*\d[:.]\d\d.*")
_NO = {"no", "nein", "non", "nao", "nee", "nej", "nei", "ei", "nie", "ne", "nem", "nu", "hayır"}
_NO |= {"нет", "ні", "οχι", "いいえ", "否", "لا", "לא", "tidak", "khong"}


@dataclass(eq=False)
class _Participant(Person):
    in_team: bool = False


@dataclass
class _Worksheet(Book):
    """`marked` is the column that has the time of the last change to each grade."""

    marked: int | None = None

    def put(self, person: Person, mark: float, comment: str = "") -> None:
        """Date a grade that has never been changed, so that the feedback may be uploaded first.

        A feedback file makes Moodle store an empty grade with the time of handing in, and Moodle
        skips a row that is older than its grade. So it still skips one that a teacher marks later.
        """
        super().put(person, mark, comment)
        row = self.rows[person]
        if self.marked is not None and row[self.marked].strip() == "-" and person.submitted:
            row[self.marked] = person.submitted.replace("T", " ")


def read(path: Path, column: str | None) -> Book:
    """Headings are translated, so in other languages a column is known by its place and cells."""
    table = read_table(
        path, _is_header, "rows that begin as a Moodle grading worksheet's do", exact=True
    )
    ids = _id_column(table.header)
    require_ids(path, table, ids)
    rows = [row for row in table.rows if _PARTICIPANT.fullmatch(text_in(row[ids]))]
    if columns_headed(table, "scale"):
        raise UsageError(f"{path.name} is for an assignment with a scale. Set it to points.")
    layout, times = _Layout(path, table, rows, column), WorksheetTimes(table.header, rows)
    roles, in_team = layout.roles(ids)
    if (submitted := times.submitted_column()) is not None:
        roles[submitted] = "time"

    book = _Worksheet(table, {}, layout.grade, layout.most(), capped=True, has_times=True)
    book.marked, book.comments = times.marked_column(), layout.comments()
    book.ignored = range(len(roles))  # Ids, grades and times never look like a formula.
    for row, extensions in zip(rows, times.extensions(), strict=True):
        person = _Participant(**vars(person_in(row, roles)), in_team=in_team)
        person.extensions = extensions
        # An anonymous download has the identifier where it would have the name.
        person.logins.add(text_in(row[ids]).casefold())
        person.id = re.sub(r"\D", "", row[ids])
        book.rows[person] = row
        if layout.is_locked(row):
            book.refusals[person] = "Moodle says that the grade cannot be changed"
    return book


class _Layout:
    """Finds a worksheet's columns: in English by their headings, and else by their cells."""

    def __init__(self, path: Path, table: Table, rows: list[list[str]], wanted: str | None) -> None:
        self._path, self._table = path, table
        self._columns = [[row[n].strip() for row in rows] for n in range(len(table.header))]
        self._is_english = bool(columns_headed(table, "grade"))
        likely = [] if wanted else self._likely_grade()
        titles = {n: table.header[n] for n in likely or range(len(table.header))}
        self.grade = choose_column(path, table, titles, wanted)
        self._maximum = [*columns_headed(table, "maximumgrade"), self.grade + 1][0]

    def most(self) -> float | None:
        """Return the maximum grade."""
        most = self._one_number(self._maximum)
        if most is None and columns_headed(self._table, "maximumgrade"):
            cells = ", ".join(map(repr, sorted(set(self._columns[self._maximum]))[:3]))
            raise UsageError(
                f"In {self._path.name}, {self._table.header[self._maximum]!r} must be one number "
                f"in every row: {cells}."
            )
        return most

    def roles(self, ids: int) -> tuple[list[Role], bool]:
        """Return what each column says about a person, and whether the students are in teams."""
        roles: list[Role] = list(map(role_of, self._table.header))
        in_team = "group" in roles
        if not self._is_english:
            _guess_roles(roles, self._columns, ids, self.grade)
            in_team |= roles.count("group") > 1
        roles[ids] = "id"
        return roles, in_team

    def comments(self) -> int | None:
        """Return the column for comments. It follows the time of the last change to the grade."""
        if self._is_english:
            return next(iter(columns_headed(self._table, "feedbackcomments")), None)
        times = [n for n, cells in enumerate(self._columns) if all(map(_TIME.fullmatch, cells))]
        return times[-1] + 1 if times and times[-1] + 1 < len(self._columns) else None

    def is_locked(self, row: list[str]) -> bool:
        """Whether the row says that its grade cannot be changed."""
        return not _NO.isdisjoint(letters(row[n]) for n in self._lock_columns)

    @cached_property
    def _lock_columns(self) -> Sequence[int]:
        if self._is_english:
            return columns_headed(self._table, "gradecanbechanged")
        return range(len(self._columns))[self._maximum + 1 : self._maximum + 3]

    def _likely_grade(self) -> list[int]:
        """The maximum, which is the same in every row, stands after the grade."""
        if self._is_english:
            return columns_headed(self._table, "grade")[:1]
        maxima = [n for n in range(2, len(self._columns)) if self._one_number(n) is not None]
        return [n - 1 for n in maxima if self._has_only_numbers(n - 1)][-1:]

    def _one_number(self, column: int) -> float | None:
        """Return the number that a column has in every row, if it has one."""
        return only_number(self._columns[column]) if column < len(self._columns) else None

    def _has_only_numbers(self, column: int) -> bool:
        return all(number_in(cell) is not None for cell in self._columns[column] if cell)


def _id_column(header: list[str]) -> int:
    named = (n for n, heading in enumerate(header) if role_of(heading) == "id")
    return next(named, next(n for n, heading in enumerate(header) if heading))


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    """Most rows under it have one word and a number of their own."""
    if sum(map(bool, row)) < 4 or _PARTICIPANT.fullmatch(row[(ids := _id_column(row))]):
        return False
    cells = [text_in(cell) for row in below for cell in row[ids : ids + 1]]
    starts = Counter(found[1] for cell in cells if (found := _PARTICIPANT.fullmatch(cell)))
    return bool(starts) and 2 * max(starts.values()) >= len(below)


def _guess_roles(roles: list[Role], columns: list[list[str]], ids: int, grade: int) -> None:
    """After the identifier come the name, logins, the status, the team, the marker, the grade."""
    has_team = "group" in roles
    for n in range(ids + 1, grade):
        cells = list(filter(None, columns[n]))
        if roles[n]:
            continue
        if n == ids + 1 < grade - 1 and 2 * len(set(cells)) > len(cells):
            roles[n] = "name"
        elif n < grade - 1 and len(set(cells)) == len(cells) and " " not in "".join(cells):
            roles[n] = "login"
        elif n >= grade - 2 and not has_team:  # A status that passes for a team matches no folder.
            roles[n] = "group"


def address(returns: Sequence[Feedback]) -> tuple[list[Parcel], str]:
    """Where teams hand in, Moodle takes the number for a team's, and only the download has it."""
    downloaded = [feedback for feedback in returns if feedback.system == "moodle" and feedback.id]
    teams = any(feedback.members for feedback in downloaded) or any(
        isinstance(person, _Participant) and person.in_team
        for feedback in returns
        for person in feedback.people
    )
    if teams:
        to = [
            (feedback.name, feedback.id, feedback.page, _reached(feedback))
            for feedback in downloaded
        ]
    else:
        to = [
            (who.name, who.id, feedback.page, [who])
            for feedback in returns
            for who in feedback.people
        ]
    parcels = [
        Parcel(f"{file_stem(name).replace('_', ' ')}_{id}_assignsubmission_file_/{PAGE}", page, who)
        for name, id, page, who in to
        if who
    ]
    return parcels, (
        "Upload the worksheet FIRST, and check that Moodle's preview lists the marks.\n"
        "Then upload the ZIP with 'Upload multiple feedback files in a zip', which needs the "
        "feedback type 'Feedback files'. Check the names that Moodle lists before you confirm.\n"
        "If Moodle skips a mark as modified more recently, download a new worksheet and export "
        "again."
    )


def _reached(feedback: Feedback) -> list[Person]:
    return feedback.members or [person for person in feedback.people if person.id == feedback.id]
