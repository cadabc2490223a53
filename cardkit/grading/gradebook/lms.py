"""Put the totals into the instructor's own Canvas gradebook or Moodle worksheet."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.grading.gradebook.rubric import Rubric
from cardkit.grading.gradebook.sheet import Row, Sheet
from cardkit.grading.gradebook.store import Store
from cardkit.grading.gradebook.tables import Table, figure, number_in, read_table, write_table
from cardkit.grading.hand_ins.readme import Readme
from cardkit.usage import UsageError

_CANVAS_LOGINS = ("sis user id", "sis login id")
_PARTICIPANT_ID = re.compile(r"[^\d,;\t]+?\s*(\d+)")


@dataclass(eq=False)
class _Person:
    """A row of the instructor's file. `logins` are usernames, and addresses up to the @."""

    cells: list[str]
    name: str
    id: str
    logins: set[str]


@dataclass
class _Gradebook:
    table: Table
    people: list[_Person]
    column: int
    most: float | None


@dataclass(eq=False)
class _MarkedStudent:
    row: Row
    name: str
    id: str = ""
    readme: Readme = Readme()


def fill_in(
    system: str,
    store: Store,
    rubric: Rubric,
    source: Path,
    out: Path,
    column: str | None,
    scale: bool,
) -> list[str]:
    """Write a filled-in copy of the file, and return what the instructor needs to know."""
    book = (_read_canvas if system == "canvas" else _read_moodle)(source, column)
    heading, sheet = book.table.header[book.column], Sheet(store, rubric)
    factor, notes = _scale_factor(system, book, rubric, scale)
    students = []
    for label, record in store.records():
        lms_id = record.id if record.system == system else ""
        readme = Readme.parse(record.readme)
        students.append(_MarkedStudent(sheet.row(label, record), record.name, lms_id, readme))
    students += [_MarkedStudent(row, row.student) for row in sheet.strays()]
    found = {student: _match_student(student, book.people) for student in students}
    people, filled = list(found.values()), []
    names_by_note: dict[str, list[str]] = {}

    def note(title: str, who: str) -> None:
        names_by_note.setdefault(title, []).append(who)

    for student, person in found.items():
        row = student.row
        if person is None:
            note(f"Hand-ins that match no one row of {source.name}", row.student)
        elif people.count(person) > 1:
            who = f"{row.student} ({person.name})"
            note("Left blank, because several hand-ins match one row", who)
        elif row.total is None:
            note("Left blank until you give a mark", f"{row.student} ({row.own['remarks']})")
        else:
            mark, old = round(row.total * factor, 2), person.cells[book.column].strip()
            if system == "moodle" and book.most is not None and not 0 <= mark <= book.most:
                note("Brought within Moodle's range", f"{person.name} ({figure(mark)})")
                mark = min(max(mark, 0), book.most)
            if old.upper() == "EX":
                note("Left as excused", person.name)
                continue
            if old and number_in(old) != mark:
                note("An earlier grade was replaced", f"{person.name} ({old})")
            if waiting := [name for name in rubric.by_hand if name not in row.typed]:
                note(f"Filled in, but not yet marked by hand for {', '.join(waiting)}", row.student)
            person.cells[book.column] = figure(mark)
            filled.append(person)
    partners = {_by_name(s.readme.partner, book.people): s.row.student for s in students}
    for person in book.people:
        if person not in people:
            named = f" (named as partner by {partners[person]})" if person in partners else ""
            note(f"Rows of {source.name} with no hand-in, left as they were", person.name + named)
    # Both systems read commas between the cells, and a decimal point, in any language.
    rows = [
        [cell.replace(",", ".") if number_in(cell) is not None else cell for cell in row]
        for row in book.table.rows
    ]
    write_table(out, [book.table.header, *rows])
    summary = f"Filled in {heading!r} for {len(filled)} of {len(book.people)} students, in {out}"
    notes += ["\n  ".join([f"{title}:", *names]) for title, names in names_by_note.items()]
    return [summary, *notes]


def _scale_factor(
    system: str, book: _Gradebook, rubric: Rubric, scale: bool
) -> tuple[float, list[str]]:
    if scale:
        if not book.most or not rubric.out_of:
            lacking = "The rubric" if book.most else "The file's column"
            raise UsageError(f"{lacking} has no one maximum above 0, so --scale cannot convert.")
        return book.most / rubric.out_of, []
    if book.most in (None, rubric.out_of):
        return 1, []
    differs = f"The rubric is out of {figure(rubric.out_of)}, and the file's column is out of "
    differs += f"{figure(book.most or 0)}. Add --scale to convert the totals."
    if system == "moodle" and (book.most or 0) < rubric.out_of:
        raise UsageError(f"{differs} Moodle refuses a grade above its maximum.")
    return 1, [differs]


def _match_student(student: _MarkedStudent, people: Sequence[_Person]) -> _Person | None:
    """A download's id decides. Other hand-ins go by the file's name, and then by the readme."""
    if student.id:
        return _unique_match(people, lambda person: person.id == student.id)
    names = (student.name, student.readme.username, student.readme.name)
    return next(filter(None, (_by_name(name, people) for name in names)), None)


def _by_name(name: str, people: Sequence[_Person]) -> _Person | None:
    login, words = name.strip().casefold(), _words(name)
    if not words:
        return None
    return (
        _unique_match(people, lambda person: login in person.logins)
        or _unique_match(people, lambda person: sorted(_words(person.name)) == sorted(words))
        or _unique_match(people, lambda person: "".join(_words(person.name)) == "".join(words))
    )


def _unique_match(people: Sequence[_Person], fits: Callable[[_Person], bool]) -> _Person | None:
    found = list(filter(fits, people))
    return found[0] if len(found) == 1 else None


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters))


def _logins(cells: Iterable[str]) -> set[str]:
    logins = [cell.strip().casefold() for cell in cells]
    return {*logins, *(login.partition("@")[0] for login in logins)} - {""}


def _read_canvas(source: Path, column: str | None) -> _Gradebook:
    def is_header(row: list[str], _: list[str]) -> bool:
        return {"id", "section"} <= set(map(str.lower, row))

    table = read_table(source, is_header, "the ID and Section columns of a Canvas gradebook")
    header = [name.lower() for name in table.header]
    ids = header.index("id")
    points = next((row for row in table.rows if "points possible" in "".join(row).lower()), None)
    people = []
    for row in table.rows:
        if number := row[ids].strip():
            name = " ".join(row[:ids]).strip()
            logins = _logins(cell for n, cell in enumerate(row) if header[n] in _CANVAS_LOGINS)
            people.append(_Person(row, name, re.sub(r"[.,]0+$", "", number), logins))
    # An assignment's heading ends in its id. Any other heading would make a new assignment.
    choices = [
        n
        for n, name in enumerate(header)
        if re.search(r"\(\d+\)$", name) and not (points and "read only" in points[n].lower())
    ]
    index = _choose_column(table, choices, column, source)
    return _Gradebook(table, people, index, number_in(points[index]) if points else None)


def _read_moodle(source: Path, column: str | None) -> _Gradebook:
    """Its headings are translated, so the columns are known by what they hold."""

    def is_header(row: list[str], below: list[str]) -> bool:
        return len(row) > 3 and bool(below and _PARTICIPANT_ID.fullmatch(below[0].strip()))

    table = read_table(source, is_header, "rows that begin as a Moodle grading worksheet's do")
    people = []
    for row in table.rows:
        if found := _PARTICIPANT_ID.fullmatch(row[0].strip()):
            logins = _logins(cell for cell in row[2:5] if " " not in cell.strip())
            people.append(_Person(row, row[1].strip() or row[0], found[1], logins))
    columns = [{person.cells[n].strip() for person in people} for n in range(len(table.header))]
    numbers = [{number_in(cell) for cell in cells - {""}} for cells in columns]
    # The maximum grade, which is the same in every row, stands after the grade.
    maxima = [n for n in range(2, len(columns)) if len(numbers[n]) == 1 and None not in numbers[n]]
    maxima = [n for n in maxima if "" not in columns[n] and None not in numbers[n - 1]]
    english = [n for n, name in enumerate(table.header) if name.lower() == "grade"]
    index = _choose_column(table, english or [n - 1 for n in maxima[-1:]], column, source)
    most = next(iter(numbers[index + 1])) if index + 1 in maxima else None
    return _Gradebook(table, people, index, most)


def _choose_column(table: Table, choices: list[int], wanted: str | None, source: Path) -> int:
    found = choices
    if wanted:
        key, names = wanted.strip().casefold(), map(str.casefold, table.header)
        found = [n for n, name in enumerate(names) if key in (name, re.sub(r" \(\d+\)$", "", name))]
    if len(found) == 1:
        return found[0]
    listed = ", ".join(repr(table.header[n]) for n in choices or range(len(table.header)))
    opening = f"has no one column {wanted!r}" if wanted else "does not show which column to fill in"
    raise UsageError(f"{source.name} {opening}. Give --column one of these: {listed}.")
