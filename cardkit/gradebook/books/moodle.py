"""Moodle: the offline grading worksheet in any language, and the ZIP of feedback files."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.gradebook.books.book import Book, choose_column, open_table, require_ids
from cardkit.gradebook.books.feedback import PAGE, Parcel, Return
from cardkit.gradebook.headings import Role, letters, role_of, text_in
from cardkit.gradebook.people import Person, person_in
from cardkit.gradebook.tables import number_in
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
    table = open_table(path, _is_header, "rows that begin as a Moodle grading worksheet's do")
    headings, ids = [letters(heading) for heading in table.header], _id_column(table.header)
    rows = [row for row in table.rows if _PARTICIPANT.fullmatch(text_in(row[ids]))]
    require_ids(path, table, ids)
    columns = [[row[n].strip() for row in rows] for n in range(len(headings))]
    if "scale" in headings:
        raise UsageError(f"{path.name} is for an assignment with a scale. Set it to points.")

    numbers = [{number_in(cell) for cell in cells if cell} for cells in columns]
    same = [n for n, found in enumerate(numbers) if len(found) == 1 and None not in found]
    maxima = [n for n in same if "" not in columns[n]]
    english = "grade" in headings
    if english:
        grades = [headings.index("grade")]
    else:  # The maximum, which is the same in every row, stands after the grade.
        grades = [n - 1 for n in maxima if n > 1 and None not in numbers[n - 1]][-1:]
    titles = {
        n: table.header[n] for n in (grades if grades and not column else range(len(columns)))
    }
    grade = choose_column(path, table, titles, column)
    top = headings.index("maximumgrade") if "maximumgrade" in headings else grade + 1
    most = numbers[top].pop() if top in maxima else None
    if most is None and "maximumgrade" in headings:
        found = ", ".join(map(repr, sorted(set(columns[top]))[:3]))
        raise UsageError(
            f"In {path.name}, {table.header[top]!r} must be one number in every row: {found}."
        )

    roles: list[Role] = [role_of(heading) for heading in table.header]
    in_team = "group" in roles
    if not english:
        _guess_roles(roles, columns, ids, grade)
        in_team |= roles.count("group") > 1
    roles[ids] = "id"
    times = WorksheetTimes(table.header, rows)
    if (submitted := times.submitted_column()) is not None:
        roles[submitted] = "time"
    book = _Worksheet(table, {}, grade, most, capped=True, has_times=True)
    book.marked = times.marked_column()
    book.comments = _comments_column(headings, columns, english)
    book.ignored = range(len(headings))  # Ids, grades and times never look like a formula.
    locks = [n for n, heading in enumerate(headings) if heading == "gradecanbechanged"]
    for row, extensions in zip(rows, times.extensions(), strict=True):
        person = _Participant(**vars(person_in(row, roles)), in_team=in_team)
        person.extensions = extensions
        # An anonymous download has the identifier where it would have the name.
        person.logins.add(text_in(row[ids]).casefold())
        person.id = re.sub(r"\D", "", row[ids])
        book.rows[person] = row
        if _NO & set(map(letters, [row[n] for n in locks] if english else row[top + 1 : top + 3])):
            book.refusals[person] = "Moodle says that the grade cannot be changed"
    return book


def _id_column(header: list[str]) -> int:
    named = (n for n, heading in enumerate(header) if role_of(heading) == "id")
    return next(named, next(n for n, heading in enumerate(header) if heading))


def _is_header(row: list[str], below: list[list[str]]) -> bool:
    """Most rows under it have one word and a number of their own."""
    if sum(map(bool, row)) < 4 or _PARTICIPANT.fullmatch(row[(ids := _id_column(row))]):
        return False
    cells = [text_in(cell) for one in below for cell in one[ids : ids + 1]]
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


def _comments_column(headings: list[str], columns: list[list[str]], english: bool) -> int | None:
    """It follows the time of the last change to the grade."""
    if english:
        return headings.index("feedbackcomments") if "feedbackcomments" in headings else None
    times = [n for n, cells in enumerate(columns) if all(map(_TIME.fullmatch, cells))]
    return times[-1] + 1 if times and times[-1] + 1 < len(columns) else None


def address(returns: Sequence[Return]) -> tuple[list[Parcel], str]:
    """Where teams hand in, Moodle takes the number for a team's, and only the download has it."""
    downloaded = [one for one in returns if one.system == "moodle" and one.id]
    teams = any(one.members for one in downloaded) or any(
        isinstance(person, _Participant) and person.in_team
        for one in returns
        for person in one.people
    )
    if teams:
        to = [(one.name, one.id, one.page, _reached(one)) for one in downloaded]
    else:
        to = [(who.name, who.id, one.page, [who]) for one in returns for who in one.people]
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


def _reached(one: Return) -> list[Person]:
    return one.members or [person for person in one.people if person.id == one.id]
