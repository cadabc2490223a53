"""Moodle: the offline grading worksheet in any language, and the ZIP of feedback files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.gradebook.lms.book import (
    PAGE,
    Book,
    Feedback,
    Parcel,
    choose_column,
    require_ids,
)
from cardkit.gradebook.moodle_worksheet import MoodleWorksheet
from cardkit.gradebook.people import Person, person_in, role_of, text_in
from cardkit.gradebook.spreadsheets import Table, only_number, read_table

_PARTICIPANT = re.compile(r"([^\W\d][^\d,;\t]*?)\s*(\d+)")


@dataclass(eq=False)
class _Participant(Person):
    in_team: bool = False


@dataclass
class _MoodleBook(Book):
    """A grading worksheet that is being filled in.

    `marked` is the column that has the time of the last change to each grade.
    """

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
    """Read a grading worksheet.

    Headings are translated, so in other languages a column is known by its place and cells.
    """
    table = read_table(
        path, _is_header, "rows that begin as a Moodle grading worksheet's do", exact=True
    )
    ids = _id_column(table.header)
    require_ids(path, table, ids)
    rows = [row for row in table.rows if _PARTICIPANT.fullmatch(text_in(row[ids]))]
    sheet = MoodleWorksheet(table.header, rows)
    if sheet.named("scale"):
        raise UsageError(f"{path.name} is for an assignment with a scale. Set it to points.")
    choices = range(len(table.header)) if column or sheet.grade is None else [sheet.grade]
    sheet.grade = choose_column(path, table, {n: table.header[n] for n in choices}, column)
    (roles, in_team), locked = sheet.roles(ids), sheet.locked_rows()

    most = _maximum_grade(path, table, sheet)
    book = _MoodleBook(table, {}, sheet.grade, most, capped=True, has_times=True)
    book.marked, book.comments = sheet.marked_column(), sheet.comments_column()
    book.ignored = range(len(roles))  # Ids, grades and times never look like a formula.
    for number, (row, extensions) in enumerate(zip(rows, sheet.extensions(), strict=True)):
        person = _Participant(**vars(person_in(row, roles)), in_team=in_team)
        person.extensions = extensions
        # An anonymous download has the identifier where it would have the name.
        person.logins.add(text_in(row[ids]).casefold())
        person.id = re.sub(r"\D", "", row[ids])
        book.rows[person] = row
        if number in locked:
            book.refusals[person] = "Moodle says that the grade cannot be changed"
    return book


def _maximum_grade(path: Path, table: Table, sheet: MoodleWorksheet) -> float | None:
    cells = sheet.columns[sheet.maximum] if sheet.maximum < len(sheet.columns) else []
    if (most := only_number(cells)) is None and sheet.named("maximumgrade"):
        raise UsageError(
            f"In {path.name}, {table.header[sheet.maximum]!r} must be one number in every row: "
            f"{', '.join(map(repr, sorted(set(cells))[:3]))}."
        )
    return most


def _id_column(header: list[str]) -> int:
    named = (n for n, heading in enumerate(header) if role_of(heading) == "id")
    return next(named, next(n for n, heading in enumerate(header) if heading))


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row is the header: most rows below it have an id such as "Participant 12"."""
    if sum(map(bool, row)) < 4 or _PARTICIPANT.fullmatch(row[(ids := _id_column(row))]):
        return False
    cells = [text_in(cell) for row in below for cell in row[ids : ids + 1]]
    starts = Counter(found[1] for cell in cells if (found := _PARTICIPANT.fullmatch(cell)))
    return bool(starts) and 2 * max(starts.values()) >= len(below)


def address(feedbacks: Sequence[Feedback]) -> tuple[list[Parcel], str]:
    """Return the files of the feedback ZIP, and the advice on uploading it.

    Where teams hand in, Moodle takes the number for a team's, and only the download has it.
    """
    downloaded = [feedback for feedback in feedbacks if feedback.system == "moodle" and feedback.id]
    teams = any(feedback.members for feedback in downloaded) or any(
        isinstance(person, _Participant) and person.in_team
        for feedback in feedbacks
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
            for feedback in feedbacks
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
