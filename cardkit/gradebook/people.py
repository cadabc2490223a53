"""The people of a class, as a class list or a gradebook gives them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.headings import (
    IDENTITY,
    Role,
    id_in,
    is_ruined,
    letters,
    role_of,
    ruin,
    text_in,
    words,
)
from cardkit.gradebook.tables import Table, find_table, read_text
from cardkit.gradebook.worksheet_times import WorksheetTimes
from cardkit.marking.hand_ins.times import time_in, times_in

# Rows that Canvas or a spreadsheet's user adds.
_NOBODY = ("", "pointspossible", "studenttest", "teststudent", "total", "average")
_PARTICIPANT = re.compile(r"(?:[^\W\d]{5,}[ /]\D*|Participante?)(\d+)")  # Moodle's identifier.
_LONG_NUMBER = re.compile(r"\d{5,}")


@dataclass(eq=False)
class Person:
    """`logins` are usernames, student numbers, and addresses with and without their domain.

    `submitted` is when their work came, in ISO form, if the file says. `extensions` are the due
    dates that the file gives them.
    """

    name: str
    id: str = ""
    logins: set[str] = field(default_factory=set)
    groups: set[str] = field(default_factory=set)
    submitted: str = ""
    username: str = ""
    extensions: list[str] = field(default_factory=list)


class Directory:
    """People, indexed. Each look-up returns everyone who fits."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._groups: dict[str, set[str]] = defaultdict(set)
        for person in people:
            name = words(person.name)
            keys = {("id", _login_key(person.id)), ("words", " ".join(sorted(name)))}
            keys |= {("letters", joined) for joined in _spellings(name)}
            keys |= {("login", _login_key(login)) for login in person.logins}
            keys |= {("group", group.casefold()) for group in person.groups}
            for key in keys:
                self._index[key].append(person)
            for group in person.groups:
                self._groups[letters(group)].add(group.casefold())

    def with_id(self, id: str) -> list[Person]:
        """Return those who have this id."""
        return self._under("id", _login_key(id))

    def with_login(self, login: str) -> list[Person]:
        """Return those who have this username, address or student number."""
        return self._under("login", _login_key(login))

    def named(self, name: str) -> list[Person]:
        """Return those of this full name, in any order, and with or without spaces."""
        same_words = self._under("words", " ".join(sorted(words(name))))
        return same_words or self._under("letters", letters(name))

    def matching(self, text: str, ids: bool = True) -> list[Person]:
        """Return those who have this login or id, or else this full name."""
        found = self.with_login(text) + (self.with_id(text) if ids else [])
        return list(dict.fromkeys(found)) or self.named(text)

    def members(self, group: str) -> list[Person]:
        """Return a group's members. A file's name may have lost the group's punctuation."""
        alike = self._groups.get(letters(group), set()) if letters(group) else set()
        if len(alike) > 1:
            alike = {one for one in alike if words(one) == words(group)}
        return self._under("group", min(alike) if len(alike) == 1 else group.casefold())

    def _under(self, kind: str, key: str) -> list[Person]:
        return list(self._index.get((kind, key), ())) if key else []


def _login_key(login: str) -> str:
    """A spreadsheet drops the zeros before a student number."""
    key = login.strip().casefold()
    return key.lstrip("0") if _LONG_NUMBER.fullmatch(key) else key


def _spellings(name: list[str]) -> set[str]:
    """Canvas runs a name together, the family name first, wherever in the name that begins."""
    return {"".join(name[n:] + name[:n]) for n in range(len(name))}


def is_called(person: Person, name: str) -> bool:
    """Whether a name in a download is this person's. It may say more, such as their team."""
    own = words(person.name)
    return letters(name) in _spellings(own) or (len(own) > 1 and set(own) <= set(words(name)))


def enriched(people: Sequence[Person], class_list: Sequence[Person]) -> None:
    """Give a gradebook's people what the class list knows of them, where it is plain who is who."""
    book, listed = Directory(people), Directory(class_list)
    pairs = []
    for entry in class_list:
        numbers = [entry.id] if len(entry.id) > 4 else []  # A short one may only count the rows.
        found = {one for login in (*entry.logins, *numbers) for one in book.with_login(login)}
        if len(found) > 1:  # Two addresses may begin alike.
            found = {one for one in found if entry.logins & one.logins == entry.logins}
        found = found or {one for one in book.with_id(entry.id) if is_called(one, entry.name)}
        if not found and len(listed.named(entry.name)) == 1:
            found = set(book.named(entry.name))
        if len(found) == 1:
            pairs.append((found.pop(), entry))
    times_matched = Counter(person for person, _ in pairs)
    for person, entry in pairs:
        if times_matched[person] == 1:
            person.logins |= entry.logins | {entry.id.casefold()} - {""}
            if not is_called(person, entry.name) and not book.named(entry.name):
                person.logins.add(entry.name.casefold())
            person.groups |= entry.groups
            person.username = person.username or entry.username


def person_in(row: Sequence[str], roles: Sequence[Role]) -> Person:
    """Return the person in a row whose columns have these roles."""
    cells: dict[Role, list[str]] = defaultdict(list)
    for role, cell in zip(roles, row, strict=True):
        text = id_in(cell) if role in ("id", "number", "login") else text_in(cell)
        if text:
            cells[role].append(text)
    first, last, name = (next(iter(cells[role]), "") for role in ("first", "last", "name"))
    if not set(words(f"{first} {last}")) <= set(words(name)):
        name = f"{first or name} {last or (name if first else '')}".strip()
    logins = [one for one in cells["login"] + cells["number"] if not is_ruined(one)]
    id = next(iter(cells["id"] + cells["number"]), "")
    person = Person(name or next(iter(logins), id), id)
    if participant := _PARTICIPANT.fullmatch(id):
        person.id = participant[1]
        logins.append(id)
    person.logins = {
        form.casefold() for login in logins for form in (login, login.partition("@")[0]) if form
    }
    person.username = next((one.partition("@")[0] for one in cells["login"] if one in logins), "")
    listed = (group.strip() for cell in cells["groups"] for group in cell.split(","))
    person.groups = {*cells["group"], *filter(None, listed)}
    person.submitted = time_in(cells["time"][0]) if cells["time"] else ""
    return person


def first_time(people: Iterable[Person]) -> str:
    """Return when the first of these people who has a time handed in, or ""."""
    return next((person.submitted for person in people if person.submitted), "")


def is_nobody(person: Person) -> bool:
    """Whether the row that this came from is for no student, as a row of totals is."""
    return letters(person.name) in _NOBODY


def read_class_list(path: Path) -> list[Person]:
    """Read a CSV with headings, or one name or username a line."""
    table = _headed(path, 2) or _headed(path, 1) or _one_a_line(path)
    roles = [role_of(heading) for heading in table.header]
    people: dict[object, Person] = {}
    extensions: list[list[str]] = [[] for _ in table.rows]
    if _is_a_worksheet(table, roles):
        worksheet = WorksheetTimes(table.header, table.rows)
        extensions = worksheet.extensions()
        if (submitted := worksheet.submitted_column()) is not None:
            roles[submitted] = "time"
    times = _times(path, table, roles)
    for number, row, time, ends in zip(table.numbers, table.rows, times, extensions, strict=True):
        for role, cell in zip(roles, row, strict=True):
            if role in IDENTITY and is_ruined(id_in(cell)):
                raise UsageError(ruin(path.name, number, id_in(cell)))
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


def _is_a_worksheet(table: Table, roles: Sequence[Role]) -> bool:
    """Whether the rows have Moodle's identifiers."""
    ids = roles.index("id") if "id" in roles else 0
    return any(_PARTICIPANT.fullmatch(text_in(row[ids])) for row in table.rows)


def _headed(path: Path, known: int) -> Table | None:
    def is_header(row: list[str], _: object) -> bool:
        roles = [role for role in map(role_of, row) if role]
        # Canvas's "Student, Test" may stand in a list of names.
        several = sum(map(bool, row)) > 1 and letters("".join(row)) not in _NOBODY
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
    cells = [text_in(row[roles.index("time")]) if "time" in roles else "" for row in table.rows]
    options = {cell: times_in(cell) for cell in cells if re.search(r"\d", cell)}
    settled = {form for found in options.values() if len(found) == 1 for form in found}
    times = {}
    for number, cell in zip(table.numbers, cells, strict=True):
        if (found := options.get(cell)) is not None:
            meant = {found[form] for form in found if form in settled} or set(found.values())
            if len(meant) != 1:
                fault = "could have the day or the month first" if meant else "is not a time"
                raise UsageError(
                    f"In {path.name}, row {number}, {cell!r} {fault}. "
                    "Write it as year-month-day hour:minute."
                )
            times[cell] = meant.pop()
    return [times.get(cell, "") for cell in cells]
