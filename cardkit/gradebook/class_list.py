"""Read an instructor's class list, and match it to the people of a gradebook."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.moodle_worksheet import MoodleWorksheet
from cardkit.gradebook.people import (
    IDENTITY,
    MOODLE_IDENTIFIER,
    NOBODY,
    Directory,
    Person,
    Role,
    id_in,
    is_called,
    is_nobody,
    is_ruined,
    letters,
    person_in,
    role_of,
    ruined_id_message,
    text_in,
)
from cardkit.gradebook.spreadsheets import Table, find_table, read_text
from cardkit.marking.hand_ins.times import times_in


def read_class_list(path: Path) -> list[Person]:
    """Read a CSV with headings, or one name or username a line."""
    table = _headed(path, 2) or _headed(path, 1) or _one_a_line(path)
    roles = [role_of(heading) for heading in table.header]
    people: dict[object, Person] = {}
    extensions = _read_as_a_worksheet(table, roles)
    times = _times(path, table, roles)
    for number, row, time, ends in zip(table.numbers, table.rows, times, extensions, strict=True):
        _require_whole_ids(path, number, row, roles)
        person = person_in(row, roles)
        if is_nobody(person) or row == table.header:
            continue
        # An export has a row for each of a person's groups or sections.
        same = people.setdefault(person.id or frozenset(person.logins) or number, person)
        if letters(same.name) != letters(person.name):
            raise UsageError(
                f"In {path.name}, row {number}, {person.name} has the id or username of "
                f"{same.name}. Give each their own."
            )
        same.logins |= person.logins
        same.groups |= person.groups
        same.submitted = max(same.submitted, time)
        same.extensions += ends
    if not people:
        raise UsageError(f"{path.name} lists nobody.")
    return list(people.values())


def _read_as_a_worksheet(table: Table, roles: list[Role]) -> list[list[str]]:
    """Return each row's extensions. In Moodle's worksheet, also give the time column its role."""
    ids = roles.index("id") if "id" in roles else 0
    if not any(MOODLE_IDENTIFIER.fullmatch(text_in(row[ids])) for row in table.rows):
        return [[] for _ in table.rows]
    worksheet = MoodleWorksheet(table.header, table.rows)
    if (submitted := worksheet.submitted_column()) is not None:
        roles[submitted] = "time"
    return worksheet.extensions()


def _require_whole_ids(path: Path, number: int, row: list[str], roles: list[Role]) -> None:
    for role, cell in zip(roles, row, strict=True):
        if role in IDENTITY and is_ruined(id_in(cell)):
            raise UsageError(ruined_id_message(path.name, number, id_in(cell)))


def _headed(path: Path, known: int) -> Table | None:
    def is_header(row: list[str], _: object) -> bool:
        roles = [role for role in map(role_of, row) if role]
        # Canvas's "Student, Test" may stand in a list of names.
        several = sum(map(bool, row)) > 1 and letters("".join(row)) not in NOBODY
        return several and len(roles) >= known and any(role in IDENTITY for role in roles)

    return find_table(path, is_header)


def _one_a_line(path: Path) -> Table:
    raw = read_text(path).split("\n")
    texts = (text_in(line).strip(',; "') for line in raw)
    lines = {number: text for number, text in enumerate(texts, 1) if text}
    top = next((n for n in list(lines)[:10] if role_of(lines[n]) in IDENTITY), 0)
    lines = {number: text for number, text in lines.items() if number > top}
    for number, text in lines.items():
        is_name = re.fullmatch(r'[^,;|"\d@]+, [^,;|"\d@]+', text)
        if "\t" in raw[number - 1].strip() or (re.search("[,;|]", text) and not is_name):
            raise UsageError(
                f"{path.name} has several columns in row {number}, and no headings that say "
                "what they hold. Put headings such as name, username, email and group on top."
            )
    rows = [[text, "" if re.search("[ ,]", text) else text] for text in lines.values()]
    return Table(["name", "username"], rows, ",", list(lines))


def _times(path: Path, table: Table, roles: list[Role]) -> list[str]:
    """Return each row's time. Whether the day or the month is first is told by all the rows."""
    if "time" not in roles:
        return [""] * len(table.rows)
    cells = [text_in(row[roles.index("time")]) for row in table.rows]
    # What each cell would mean, by the form in which it may be written.
    readings = {cell: times_in(cell) for cell in cells if re.search(r"\d", cell)}
    sure_forms = {form for by_form in readings.values() if len(by_form) == 1 for form in by_form}
    return [
        _one_time(readings[cell], sure_forms, f"In {path.name}, row {number}, {cell!r}")
        if cell in readings
        else ""
        for number, cell in zip(table.numbers, cells, strict=True)
    ]


def _one_time(by_form: Mapping[int, str], sure_forms: set[int], place: str) -> str:
    meant = {by_form[form] for form in by_form.keys() & sure_forms} or set(by_form.values())
    if len(meant) != 1:
        fault = "could have the day or the month first" if meant else "is not a time"
        raise UsageError(f"{place} {fault}. Write it as year-month-day hour:minute.")
    return meant.pop()


def add_from_class_list(people: Sequence[Person], class_list: Sequence[Person]) -> None:
    """Give a gradebook's people what the class list knows of them, where it is plain who is who."""
    book, listed = Directory(people), Directory(class_list)
    candidates = [(_in_the_book(entry, book, listed), entry) for entry in class_list]
    pairs = [(matches.pop(), entry) for matches, entry in candidates if len(matches) == 1]
    times_matched = Counter(person for person, _ in pairs)
    for person, entry in pairs:
        if times_matched[person] == 1:
            person.logins |= entry.logins | {entry.id.casefold()} - {""}
            if not is_called(person, entry.name) and not book.named(entry.name):
                person.logins.add(entry.name.casefold())
            person.groups |= entry.groups
            person.username = person.username or entry.username


def _in_the_book(entry: Person, book: Directory, listed: Directory) -> set[Person]:
    """Return who in the gradebook a person of the class list may be: by login, id, or else name."""
    numbers = [entry.id] if len(entry.id) > 4 else []  # A short one may only count the rows.
    matches = {person for login in (*entry.logins, *numbers) for person in book.with_login(login)}
    if len(matches) > 1:  # Two addresses may begin alike.
        matches = {person for person in matches if entry.logins <= person.logins}
    if not matches:
        matches = {person for person in book.with_id(entry.id) if is_called(person, entry.name)}
    if not matches and len(listed.named(entry.name)) == 1:
        matches = set(book.named(entry.name))
    return matches
