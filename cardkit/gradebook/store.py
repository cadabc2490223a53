"""The hand-ins and the state that a results folder keeps between runs, in its `.cardkit` folder."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cardkit.catalogue.worked import BEGIN
from cardkit.checker.project import is_a_milestone
from cardkit.common import files
from cardkit.common.usage import NewerFormatError, UsageError, require_known_format
from cardkit.marking.hand_ins.contents import Readme
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.hand_ins.notebooks import Picture, SavedOutput, without_pictures
from cardkit.marking.jobs import Limits
from cardkit.marking.result import Result

FORMAT = 3
SHEET, RUBRIC = "grades.csv", "rubric.toml"
# Long enough for one action at the desk to end.
_SECONDS_TO_WAIT = 3
_TEXT_COMPARED = 10_000
# The fields of a record that have another name in its file.
_STORED_AS = {"has_part_marks": "fair", "stale_class_list": "outdates"}

# The start of the key of a row that was typed into the sheet, and has no hand-in.
ADDED = "added:"
# Stands for the whole work, among the versions of its answers.
WHOLE = ""


@dataclass
class StudentRecord:
    """One student's hand-in and its verdicts."""

    key: str
    name: str
    # The learning system whose download it is from, and its id there. Both may be empty.
    system: str
    id: str
    late: bool
    # A digest of all that the verdicts depend on.
    stamp: str
    readme: str
    problems: list[str]
    documents: list[Document]
    results: dict[str, Result]
    # The folder in which it was found.
    origin: str = ""
    # In format 1, where another hand-in of this name once was.
    replaces: str = ""
    # Whether the download's pattern fits beyond chance.
    sure: bool = False
    sources: list[str] = field(default_factory=list)
    submitted: str = ""
    # Whether its results tell what part of an answer works. Those of format 1 do not.
    has_part_marks: bool = False
    # The digest of the class list whose times are of this student's earlier work.
    stale_class_list: str = ""
    # The digest of each data file, by its path in the hand-in.
    data: dict[str, str] = field(default_factory=dict)

    @property
    def version(self) -> str:
        """What changes with the work, though not with its files' names."""
        return version_of_work(self.documents, self.readme)

    @property
    def is_placeholder(self) -> bool:
        """Whether it only says whose a hand-in is, because the files have not been read yet."""
        return not self.stamp

    @property
    def programs(self) -> list[tuple[Document, str]]:
        """The file that was marked for each project, and the HTML of its own output."""
        outputs: dict[str, str] = {}
        for name, result in self.results.items():
            if is_a_milestone(name):
                outputs.setdefault(result.place, result.output)
        return [(file, outputs.pop(file.name)) for file in self.documents if file.name in outputs]

    @property
    def unchecked(self) -> list[str]:
        """The exercises that have no mark, because their checks were at fault."""
        return [name for name, result in self.results.items() if result.status == "not checked"]


@dataclass
class FolderState:
    """What a folder remembers of its runs. A key stands for one hand-in through all of them."""

    part: str | None = None
    seed: int | None = None
    # Those fields of `Limits` that a run has been given.
    limits: dict[str, int] = field(default_factory=dict)
    # Each hand-in's name in the sheet.
    labels: dict[str, str] = field(default_factory=dict)
    # The row key with which each hand-in was last written to the sheet.
    sheet: dict[str, str] = field(default_factory=dict)
    sheet_digest: str = ""
    delimiter: str = ","
    # Format 1's account of its last two sheets, until `old_formats` has converted it.
    written: dict[str, dict[str, str]] = field(default_factory=dict)
    before: dict[str, dict[str, str]] = field(default_factory=dict)
    # A run lists its work before it begins, and clears the lists when it ends: the hand-ins that
    # it was given, and the stored ones that it must mark again.
    unread: list[str] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)


class Store:
    """The files in which a results folder keeps its records and its state.

    Each record is a file of its own, so an interrupted run keeps all that it has marked.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.private = folder, folder / ".cardkit"
        self.earlier = folder / "earlier"
        self._state_file = self.private / "state.json"
        self.exists = self._state_file.is_file()
        stored = _read(self._state_file) if self.exists else {}
        self.found_format: int = stored.pop("format", FORMAT)
        self.state = FolderState(**stored)
        self.class_list = self.private / "class-list.csv"

    @property
    def limits(self) -> Limits:
        """What marking allows a hand-in of this folder."""
        return Limits(**self.state.limits)

    def save_state(self) -> None:
        """Write the state to its file."""
        _write(self._state_file, asdict(self.state))

    def save(self, record: StudentRecord) -> None:
        """Write a record to its file, in place of any earlier one for that student."""
        _write(self._path(record.key), _as_stored(record))

    def keep_version(self, record: StudentRecord) -> None:
        """Keep work that is about to be replaced, since decisions may be about it."""
        _write(self._path(record.key, record.version), _as_stored(record))

    def load(self, key: str, version: str = "") -> StudentRecord | None:
        """Return a student's record, or one of their earlier versions, if there is one."""
        if not self._path(key, version).is_file():
            return None
        stored = _read(self._path(key, version))
        del stored["format"]
        stored |= {name: stored.pop(old) for name, old in _STORED_AS.items() if old in stored}
        stored["documents"] = list(map(_document, stored["documents"]))
        stored["results"] = {name: Result(**result) for name, result in stored["results"].items()}
        return StudentRecord(**stored)

    def record_of(self, entry: "Entry") -> StudentRecord:
        """Return the whole of the work that an entry summarises, even if it has been replaced."""
        record, version = self.load(entry.key) or entry.record, entry.versions[WHOLE]
        return record if record.version == version else self.load(entry.key, version) or record

    def keep_data(self, data: DataFiles) -> dict[str, str]:
        """Keep a hand-in's data files, each under its digest, and return those."""
        digests = {name: hashlib.sha256(contents).hexdigest() for name, contents in data.items()}
        for name, contents in data.items():
            if not (path := self.private / "data" / digests[name]).is_file():
                files.replace(path, contents)
        return digests

    def data_of(self, record: StudentRecord) -> DataFiles:
        """Return the data files of a stored hand-in."""
        paths = {name: self.private / "data" / digest for name, digest in record.data.items()}
        return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}

    def records(self) -> Iterator[tuple[str, StudentRecord]]:
        """Yield each student's label and record, one at a time and in the order of the sheet."""
        for key, label in sorted(self.state.labels.items(), key=lambda pair: pair[1].casefold()):
            if record := self.load(key):
                yield label, record

    def _path(self, key: str, version: str = "") -> Path:
        name = hashlib.sha256(key.encode()).hexdigest()[:20]
        return self.private / (
            f"versions/{name}-{version}.json" if version else f"records/{name}.json"
        )


class FolderInUseError(UsageError):
    """Another run of cardkit is holding the results folder."""


@contextmanager
def holding(folder: Path, lock_name: str = "lock", wait: bool = True) -> Iterator[None]:
    """Keep other runs out of a results folder. The system lets go if this one is killed."""
    from filelock import FileLock, Timeout  # A notebook, perhaps in a browser, never needs it.

    (folder / ".cardkit").mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".cardkit" / lock_name, timeout=_SECONDS_TO_WAIT if wait else 0)
    try:
        lock.acquire()
    except Timeout:
        words = f"Another run of cardkit is using {folder}. Let it finish."
        raise FolderInUseError(words) from None
    try:
        yield
    finally:
        lock.release()


def draw_seed() -> int:
    """Return a seed that no student can know, and that is never the one `submit` uses."""
    return secrets.SystemRandom().randrange(10**8, 10**9)


def digest(value: object) -> str:
    """Return a short text that stands for a value."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:10]


def version_of_work(documents: Iterable[Document], readme: str) -> str:
    """Return a digest of a hand-in's cells and readme, which ignores the names of its files."""
    texts = [
        text if kind == "code" else without_pictures(text)[:_TEXT_COMPARED]
        for document in documents
        for kind, text in document.cells
        if text.strip()
    ]
    return digest([sorted(texts), readme])


class Journal:
    """A file of JSON lines that only grows. A last line without its end was never saved."""

    def __init__(self, path: Path) -> None:
        self.path, self._bytes_read = path, 0

    def read_on(self) -> list[dict[str, Any]]:
        """Return the lines that have not been read or written through this object."""
        if not self.path.is_file():
            return []
        with self.path.open("rb") as file:
            file.seek(self._bytes_read)
            whole, end, _ = file.read().rpartition(b"\n")
        try:
            lines = [json.loads(line) for line in whole.splitlines()]
        except ValueError:
            raise _damaged(self.path) from None
        self._bytes_read += len(whole + end)
        return lines

    def append(self, values: Iterable[dict[str, Any]]) -> None:
        """Add lines, and wait until they are on the disk. All earlier ones must have been read."""
        data = "".join(f"{json.dumps(value)}\n" for value in values).encode()
        with self.path.open("a+b") as file:
            file.seek(self._bytes_read)
            if b"\n" in file.read():
                raise UsageError(f"{self.path} has just been changed by another run. Try again.")
            file.truncate(self._bytes_read)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._bytes_read += len(data)


def _as_stored(record: StudentRecord) -> dict[str, Any]:
    return {_STORED_AS.get(name, name): value for name, value in asdict(record).items()}


def _document(stored: dict[str, Any]) -> Document:
    return Document(
        stored["name"],
        list(map(tuple, stored["cells"])),
        stored["notebook"],
        [Picture(*picture) for picture in stored.get("pictures", ())],
        [SavedOutput(*output) for output in stored.get("outputs", ())],
    )


def _damaged(path: Path) -> UsageError:
    return UsageError(f"{path} is damaged. Put back a copy, or mark into a new folder.")


def _write(path: Path, contents: dict[str, Any]) -> None:
    files.replace(path, json.dumps({"format": FORMAT} | contents))


def _read(path: Path) -> dict[str, Any]:
    try:
        contents: dict[str, Any] = json.loads(path.read_bytes())
        require_known_format(contents["format"], FORMAT, path)
    except NewerFormatError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        raise _damaged(path) from None
    return contents


@dataclass(frozen=True)
class Entry:
    """A summary of a hand-in. It has only what a row needs, so that a class fits in memory.

    `record` lacks its documents and its verdicts' texts. `versions` has a digest of each answer,
    and one of the WHOLE work, which serves for a project. `lengths` are those of its answers' code.
    """

    label: str
    record: StudentRecord
    readme: Readme = Readme()
    readable: bool = False
    from_a_solution: bool = False
    versions: dict[str, str] = field(default_factory=lambda: {WHOLE: ""})
    lengths: dict[str, int] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """What stays the same through every run."""
        return self.record.key

    @property
    def is_added(self) -> bool:
        """Whether it is a row with no hand-in."""
        return self.key.startswith(ADDED)

    @classmethod
    def of(cls, label: str, record: StudentRecord) -> Self:
        """Summarise a record."""
        results = record.results
        brief: dict[str, Result] = {
            name: replace(
                result, text="", html="", private_text="", private_html="", code="", output=""
            )
            for name, result in results.items()
        }
        return cls(
            label,
            replace(record, documents=[], results=brief, readme=""),
            Readme.parse(record.readme),
            bool(record.documents),
            any(BEGIN in source for file in record.documents for _, source in file.cells),
            {WHOLE: record.version}
            | {
                name: digest([result.code, result.status])
                for name, result in results.items()
                if not is_a_milestone(name)
            },
            {name: len(result.code) for name, result in results.items()},
        )

    @classmethod
    def added(cls, key: str, label: str) -> Self:
        """Stand in for the hand-in that a typed row lacks."""
        return cls(label, StudentRecord(key, label, "", "", False, "", "", [], [], {}))
