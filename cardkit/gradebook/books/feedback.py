"""Pack feedback pages into a ZIP, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cardkit.common.files import write_zip
from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.gradebook.people import Directory, Person

PAGE = "feedback.html"


@dataclass(frozen=True)
class Return:
    """A page, the people it is for, and what their hand-in was called in the download."""

    people: list[Person]
    system: str
    id: str
    name: str
    sources: Sequence[str]
    page: Path

    @property
    def members(self) -> list[Person]:
        """Those of the people who are in a group of the hand-in's name."""
        return Directory(self.people).members(self.name)


@dataclass(frozen=True)
class Parcel:
    """An entry of the ZIP, and whom it reaches. `wrap` turns the page into the entry's bytes."""

    name: str
    page: Path
    people: Sequence[Person]
    wrap: Callable[[Path], bytes] = Path.read_bytes


def by_username(
    returns: Iterable[Return], username: Callable[[Person], str] | None = None
) -> list[Parcel]:
    """Return a page for each person, under their username, or else their name."""
    parcels: dict[str, Parcel] = {}
    for one in returns:
        for person in one.people:
            stem = file_stem((username or _username)(person))
            names = (f"{stem}.html" if n == 1 else f"{stem} ({n}).html" for n in count(1))
            name = next(name for name in names if name.casefold() not in parcels)
            parcels[name.casefold()] = Parcel(name, one.page, [person])
    return list(parcels.values())


def _username(person: Person) -> str:
    logins = sorted(login for login in person.logins if "@" not in login and " " not in login)
    return person.username or min(logins, key=str.isdigit, default=person.name)


def pack(parcels: Iterable[Parcel], out: Path) -> None:
    """Write the whole ZIP in one move."""
    try:
        write_zip(out, ((parcel.name, parcel.wrap(parcel.page)) for parcel in parcels))
    except PermissionError:
        raise UsageError(f"{out} cannot be replaced. Close it, and try again.") from None
