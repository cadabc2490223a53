"""Tell what a column says about a person from its heading, and read the cells that name one."""

import re
import unicodedata
from typing import Literal

from cardkit.common.text import one_line
from cardkit.marking.hand_ins.times import MONTHS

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


def ruin(file: str, row: int, id: str) -> str:
    """Return the message for an id that is ruined."""
    return (
        f"In {file}, row {row}, a spreadsheet has turned an id or a username into {id}. "
        "Use the file as it was downloaded, or format the column as text and fill it in again."
    )
