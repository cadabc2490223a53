"""The state that a results folder keeps between runs, in its `.cardkit` folder."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cardkit.files import replace
from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.hand_ins.pictures import Picture
from cardkit.grading.marking.result import Result
from cardkit.usage import UsageError

FORMAT = 1
SHEET, RUBRIC = "grades.csv", "rubric.toml"


@dataclass
class StudentRecord:
    """One student's hand-in and verdicts. `stamp` covers all that the verdicts depend on.

    `origin` is where it was found, and `replaces` where another of that name once was.
    """

    key: str
    name: str
    system: str
    id: str
    late: bool
    stamp: str
    readme: str
    problems: list[str]
    documents: list[Document]
    results: dict[str, Result]
    origin: str = ""
    replaces: str = ""

    @property
    def unchecked(self) -> list[str]:
        """The exercises that have no mark, because their checks were at fault."""
        return [name for name, result in self.results.items() if result.status == "not checked"]


@dataclass
class State:
    """`labels` go from keys to the sheet's names. `written` holds the marker's own last cells.

    `before` holds the ones before those, until the sheet has been replaced.
    """

    part: str | None = None
    seed: int | None = None
    labels: dict[str, str] = field(default_factory=dict)
    written: dict[str, dict[str, str]] = field(default_factory=dict)
    before: dict[str, dict[str, str]] = field(default_factory=dict)


class Store:
    """Each record is a file of its own, so an interrupted run keeps all that it has marked."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.private = folder, folder / ".cardkit"
        self.earlier = folder / "earlier"
        self._state_file = self.private / "state.json"
        self.exists = self._state_file.is_file()
        self.state = State(**_read(self._state_file)) if self.exists else State()

    def save_state(self) -> None:
        """Write the state to its file."""
        _write(self._state_file, asdict(self.state))

    def save(self, record: StudentRecord) -> None:
        """Write a record to its file, in place of any earlier one for that student."""
        _write(self._path(record.key), asdict(record))

    def load(self, key: str) -> StudentRecord | None:
        """Return a student's record, if there is one."""
        if not self._path(key).is_file():
            return None
        stored = _read(self._path(key))
        stored["documents"] = [
            Document(
                one["name"],
                list(map(tuple, one["cells"])),
                one["notebook"],
                [Picture(*picture) for picture in one.get("pictures", ())],
            )
            for one in stored["documents"]
        ]
        stored["results"] = {name: Result(**one) for name, one in stored["results"].items()}
        return StudentRecord(**stored)

    def records(self) -> Iterator[tuple[str, StudentRecord]]:
        """Yield each student's label and record, one at a time and in the order of the sheet."""
        for key, label in sorted(self.state.labels.items(), key=lambda pair: pair[1].casefold()):
            if record := self.load(key):
                yield label, record

    def _path(self, key: str) -> Path:
        return self.private / "records" / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.json"


def _write(path: Path, contents: dict[str, Any]) -> None:
    replace(path, json.dumps({"format": FORMAT} | contents))


def _read(path: Path) -> dict[str, Any]:
    try:
        contents: dict[str, Any] = json.loads(path.read_bytes())
        later = contents.pop("format") > FORMAT
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UsageError(
            f"{path} is damaged. Put back a copy, or mark into a new folder."
        ) from None
    if later:
        raise UsageError(f"{path} is from a newer cardkit. Update cardkit.")
    return contents
