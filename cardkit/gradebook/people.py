"""The people of a class, and how the columns and cells of a table name them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from cardkit.common.text import one_line
from cardkit.marking.hand_ins.times import MONTHS, time_in

Role = Literal["name", "first", "last", "id", "number", "login", "group", "groups", "time", ""]
IDENTITY: tuple[Role, ...] = ("name", "first", "last", "id", "number", "login")

# Each is matched against a heading's letters and digits alone, without accents.
_HEADINGS: dict[Role, str] = {
    "name": r"(student|full|sortable|display)*names?|students?|learner|(last|first){2}name"
    r"|lastnamefirstname|vollstandigername|nomcomplet|nombrecompleto|nomecompleto|volledigenaam",
    "first": r"(student)?(first|given|fore)names?|first|vorname|prenom|nombre|nome|voornaam",
    "last": r"(student)?(last|family|sur)names?|last|nachname|nom(defamille)?|apellidos?"
    r"|cognome|sobrenome|achternaam",
    "id": r"id|identifier|canvas(user)?id",
    "number": r"(student|matric|matriculation|registration|candidate|id)(id|no|nr|num|number)"
    r"|(sis)?userid|sisid|orgdefinedid|integrationid|matrikelnummer",
    "login": r"(student|sis)?(user(name)?|login)s?(id|name)?|netid|benutzername|anmeldename"
    r"|(student|school|university)?e?mail(s|address|adresse|adres)?|(adressede)?courriel"
    r"|(direccionde)?correo(electronico)?",
    "groups": r"groups|gruppen|groupes|grupos|groepen",
    "group": r"[a-z]*(groups?|teams?)|(group|team)(name|code|no|number)"
    r"|gr(ou|u|oe)pp?[aeo]?",
    "time": r"(date|time)?(submitted|handedin)(at|on)?|(submission|handin)(date|time)"
    r"|lastmodifiedsubmission|zuletztgeandertabgabe",
}
_MONTH = "|".join(map(str.title, MONTHS))
_EXPONENT = re.compile(r"(\d)[.,](\d+)[Ee]\+(\d\d)")
_NO_VALUE = re.compile(r"-+|#?(?i:n/a)|#[\w/]+[!?]|NaN|NULL", re.ASCII)
_RUINED = re.compile(rf"\d([.,]\d+)?[Ee]\+\d+|\d\d?[-.] ?({_MONTH})|({_MONTH})-\d\d")

# Rows that Canvas or a spreadsheet's user adds.
NOBODY = ("", "pointspossible", "studenttest", "teststudent", "total", "average")
MOODLE_IDENTIFIER = re.compile(r"(?:[^\W\d]{5,}[ /]\D*|Participante?)(\d+)")  # Moodle's identifier.
_LONG_NUMBER = re.compile(r"\d{5,}")


def words(text: str) -> list[str]:
    """Return the words in lower case, without accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters))


def letters(text: str) -> str:
    """Return what is left of a name however it is spaced, punctuated or capitalised."""
    return "".join(words(text))


def role_of(heading: str) -> Role:
    """Return what a column holds, or "" if it says nothing about who a person is."""
    key = letters(heading)
    return next((role for role, pattern in _HEADINGS.items() if re.fullmatch(pattern, key)), "")


def text_in(cell: str) -> str:
    """Return a cell's text without a spreadsheet's marks for text and for no value."""
    text = " ".join(one_line(re.sub("[\u200b\ufeff]", "", cell)).split())
    if _NO_VALUE.fullmatch(text):
        return ""
    return found[1] if (found := re.fullmatch(r'="(.*)"', text)) else text


def id_in(cell: str) -> str:
    """Return an id or a username, without Brightspace's # or a spreadsheet's number format."""
    text = unicodedata.normalize("NFKC", text_in(cell)).lstrip("#'")
    if (found := _EXPONENT.fullmatch(text)) and len(found[2]) == int(found[3]):
        return found[1] + found[2]  # Every digit is still there.
    if re.fullmatch(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*", text):
        return re.sub(r"\D", "", text)
    return found[1] if (found := re.fullmatch(r"(\d+)[.,]0+", text)) else text


def is_ruined(id: str) -> bool:
    """Whether a spreadsheet has rounded this id, or taken it for a date."""
    return bool(_RUINED.fullmatch(id))


def ruined_id_message(file: str, row: int, id: str) -> str:
    """Return the message for an id that is ruined."""
    return (
        f"In {file}, row {row}, a spreadsheet has turned an id or a username into {id}. "
        "Use the file as it was downloaded, or format the column as text and fill it in again."
    )


@dataclass(eq=False)
class Person:
    """A member of the class, as a class list or a gradebook gives them.

    `logins` are usernames, student numbers, and addresses with and without their domain.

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
    """An index of people. Each look-up returns everyone who fits."""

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
            alike = {name for name in alike if words(name) == words(group)}
        return self._under("group", min(alike) if len(alike) == 1 else group.casefold())

    def _under(self, kind: str, key: str) -> list[Person]:
        return list(self._index.get((kind, key), ())) if key else []


def _login_key(login: str) -> str:
    """Return a login's form for look-up. A spreadsheet drops a student number's leading zeros."""
    key = login.strip().casefold()
    return key.lstrip("0") if _LONG_NUMBER.fullmatch(key) else key


def _spellings(name: list[str]) -> set[str]:
    """Return each way in which a name's words may have been run together.

    Canvas runs a name together, the family name first, wherever in the name that begins.
    """
    return {"".join(name[n:] + name[:n]) for n in range(len(name))}


def is_called(person: Person, name: str) -> bool:
    """Whether a name in a download is this person's. It may say more, such as their team."""
    own = words(person.name)
    return letters(name) in _spellings(own) or (len(own) > 1 and set(own) <= set(words(name)))


def person_in(row: Sequence[str], roles: Sequence[Role]) -> Person:
    """Return the person in a row whose columns have these roles."""
    cells = _cells_by_role(row, roles)
    logins = [login for login in cells["login"] + cells["number"] if not is_ruined(login)]
    id = _first(cells["id"] + cells["number"])
    person = Person(_full_name(cells) or _first(logins) or id, id)
    if participant := MOODLE_IDENTIFIER.fullmatch(id):
        person.id = participant[1]
        logins.append(id)
    forms = [*logins, *map(_without_domain, logins)]
    person.logins = {form.casefold() for form in forms if form}
    person.username = _without_domain(_first(name for name in cells["login"] if name in logins))
    listed = (group.strip() for cell in cells["groups"] for group in cell.split(","))
    person.groups = {*cells["group"], *filter(None, listed)}
    person.submitted = time_in(cells["time"][0]) if cells["time"] else ""
    return person


def _cells_by_role(row: Sequence[str], roles: Sequence[Role]) -> dict[Role, list[str]]:
    cells: dict[Role, list[str]] = defaultdict(list)
    for role, cell in zip(roles, row, strict=True):
        if text := id_in(cell) if role in ("id", "number", "login") else text_in(cell):
            cells[role].append(text)
    return cells


def _full_name(cells: dict[Role, list[str]]) -> str:
    """Put a person's name together from the cells of their row.

    Beside a column of first or last names, one that is headed "name" may hold the other half.
    """
    first, last, name = _first(cells["first"]), _first(cells["last"]), _first(cells["name"])
    if set(words(f"{first} {last}")) <= set(words(name)):
        return name
    return f"{first or name} {last or (name if first else '')}".strip()


def _first(texts: Iterable[str]) -> str:
    return next(iter(texts), "")


def _without_domain(login: str) -> str:
    return login.partition("@")[0]


def first_time(people: Iterable[Person]) -> str:
    """Return when the first of these people who has a time handed in, or ""."""
    return next((person.submitted for person in people if person.submitted), "")


def is_nobody(person: Person) -> bool:
    """Whether the row that this came from is for no student, as a row of totals is."""
    return letters(person.name) in NOBODY
