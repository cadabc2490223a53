"""What a work folder remembers of the releases that it has been given."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from cardkit.common.files import replace
from cardkit.common.usage import require_known_format
from cardkit.release.updating.release import edition_in

FILE_NAME = ".cardkit-course.json"
FORMAT = 1


@dataclass
class Record:
    """`title` and `made` are those of the newest edition that was taken, and empty without one.

    `release` is where the course was last found, unless it is the kit's own. `given` has the
    versions of each file, oldest first.
    """

    title: str = ""
    made: str = ""
    release: str = ""
    given: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path) -> Self:
        """Read it. A folder whose record is lost still knows its edition from its exercises."""
        try:
            stored = json.loads((folder / FILE_NAME).read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            stored = None
        match stored:
            case {"format": int(format_)}:
                require_known_format(format_, FORMAT, folder / FILE_NAME)
        match stored:
            case {"title": str(title), "made": str(made), "release": str(at), "given": dict(given)}:
                record = cls(title, made, at, given)
            case _:
                record = cls()
        if (edition := edition_in(folder)) and record.title in ("", edition.title):
            record.title, record.made = edition.title, max(record.made, edition.made)
        return record

    def note(self, name: str, version: str) -> None:
        """Make this the latest version of a file."""
        self.given[name] = [*(one for one in self.given.get(name, ()) if one != version), version]

    def save(self, folder: Path) -> None:
        """Write it, if it has changed."""
        path = folder / FILE_NAME
        data = (json.dumps({"format": FORMAT} | asdict(self), indent=1) + "\n").encode()
        if not path.is_file() or path.read_bytes() != data:
            replace(path, data)
