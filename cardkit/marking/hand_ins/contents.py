"""Read the notebooks, Python files, data and readme among one student's files."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.text import decode, one_line
from cardkit.marking.hand_ins.documents import (
    MAX_DATA,
    MAX_DATA_FILES,
    Document,
    Mentions,
    as_document,
    may_be_code,
    named_like_code,
    read_code,
)
from cardkit.marking.hand_ins.items import MAX_STREAMED, MEGABYTE, Item, UnreadableError, zip_items
from cardkit.marking.hand_ins.projects import is_named_as_a_project

LABELS = {
    "name": "Name",
    "username": "Username",
    "partner": "Partner",
    "not_working": "What does not work",
    "extra_credit": "Extra credit",
    "notes": "Notes",
}
_FIELDS = {label.lower(): field for field, label in LABELS.items()} | {"user name": "username"}
_NOTHING = ("", "-", "none", "no", "n/a", "nobody")
MAX_README = 20_000

MAX_ZIPS_DEEP = 4
MAX_FILES = 500
MAX_TOTAL = 200 * MEGABYTE
# Of a large file only what is kept counts towards MAX_TOTAL. This limits the time to read them.
LARGE, MAX_ALL_LARGE = 5 * MEGABYTE, 2000 * MEGABYTE
_MAX_PROBLEMS = 3
_FOR_PEOPLE = (".pdf", ".doc", ".docx", ".odt", ".pptx", ".html", ".png", ".jpg", ".jpeg", ".mp4")


@dataclass(frozen=True)
class Readme:
    """What a student says about a hand-in."""

    name: str = ""
    username: str = ""
    partner: str = ""
    not_working: str = ""
    extra_credit: str = ""
    notes: str = ""

    def __str__(self) -> str:
        """Further lines of an entry are indented, so that none can pass for a label."""
        entries = {label: getattr(self, field).strip() for field, label in LABELS.items()}
        texts = {label: "\n    ".join(text.splitlines()) for label, text in entries.items()}
        return "".join(f"{label}: {text or '-'}\n" for label, text in texts.items())

    @classmethod
    def as_written(cls, text: str) -> Self:
        """Read back every entry of a readme that the kit wrote."""
        entries = re.findall(
            r"^(\w[\w ]*): (.*(?:\n    .*)*)", text.replace("\r", ""), re.MULTILINE
        )
        texts = {
            _FIELDS.get(label.lower()): value.replace("\n    ", "\n") for label, value in entries
        }
        return cls(**{field: text for field, text in texts.items() if field and text != "-"})

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the name, username and partner. One typed by hand may lack any of them."""
        found: dict[str, str] = {}
        for label, value in re.findall(r"^(\w[\w ]*?) *[:=](.*)", text, re.MULTILINE):
            if (field := _FIELDS.get(label.lower())) in ("name", "username", "partner"):
                found.setdefault(field, one_line(value)[:100])
        return cls(**{key: value for key, value in found.items() if value.lower() not in _NOTHING})


class _LimitError(Exception):
    """A hand-in has too many files, or too many bytes."""


@dataclass
class HandInContents:
    """All that could be read from one student's files.

    `problems` are the files that could not be read, each with the reason.
    """

    documents: list[Document] = field(default_factory=list)
    readme: str = ""
    problems: list[str] = field(default_factory=list)
    data: dict[str, bytes] = field(default_factory=dict)
    others: dict[str, Item] = field(default_factory=dict)
    _files: int = 0
    _bytes: int = 0
    _large_bytes: int = 0

    def add(self, items: Sequence[Item], prefix: str = "", depth: int = 0) -> None:
        """Read the items, which lie `depth` ZIPs deep, and note those that cannot be read."""
        items = list(_without_course_files(items))
        self._large_bytes += sum(item.size for item in items if _is_large(item))
        for item in items:
            name = prefix + "/".join(item.parts)
            try:
                self._add_file(item, name, depth)
            except UnreadableError as why:
                self.problems.append(f"{name} {why}")

    def _add_file(self, item: Item, name: str, depth: int) -> None:
        ending = item.name.lower()
        if ending.endswith(".zip") or item.is_zip():
            self._count_towards_limits(item)
            if depth == MAX_ZIPS_DEEP:
                raise UnreadableError(f"lies inside more than {MAX_ZIPS_DEEP - 1} other ZIPs")
            if not item.read(only=1):
                raise UnreadableError("is empty")
            self.add(zip_items(item), f"{name}/" if depth else "", depth + 1)
        elif ending.rpartition("_")[2] in ("readme.txt", "readme", "readme.md"):
            self.readme = self.readme or decode(item.read(only=MAX_README))
        elif may_be_code(item.name):
            self._count_towards_limits(item)
            try:
                self.documents.append(document := as_document(name, read_code(item)))
                self._bytes += document.size if item.size > LARGE else 0
            except UnreadableError:
                if named_like_code(item.name):
                    raise
                self.others[name] = item
        else:
            self.others[name] = item

    def read_data(self) -> None:
        """Read as many of the other files as fit, beginning with those that the code names."""
        mentions, room = Mentions(self.documents), MAX_DATA
        named = {name for name in self.others if mentions.cover(name)}
        wanted = [n for n in self.others if n in named or not n.lower().endswith(_FOR_PEOPLE)]
        wanted.sort(key=lambda name: (name not in named, self.others[name].size))
        for name in wanted[:MAX_DATA_FILES]:
            if (item := self.others[name]).size <= room:
                with suppress(UnreadableError):  # An answer that misses it says so.
                    self.data[name] = item.read(only=item.size + 1)
                    room -= item.size

    def _count_towards_limits(self, item: Item) -> None:
        if self._large_bytes > MAX_ALL_LARGE and _is_large(item):
            raise UnreadableError(
                f"is one of several large files that add up to more than "
                f"{MAX_ALL_LARGE // MEGABYTE:,} MB"
            )
        self._files += 1
        self._bytes += item.size if item.size <= LARGE else 0
        if self._files > MAX_FILES or self._bytes > MAX_TOTAL:
            raise _LimitError(
                f"it holds more than {MAX_FILES} files or {MAX_TOTAL // MEGABYTE} MB, so "
                f"reading stopped at {item.name}"
            )


def read_contents(items: Sequence[Item]) -> HandInContents:
    """Read what can be read. Without a single document, `problems` says why."""
    contents = HandInContents()
    try:
        contents.add(items)
    except _LimitError as error:
        contents.problems.insert(0, str(error))
    if contents.documents and contents.others:
        contents.read_data()
    if not contents.documents and not contents.problems:
        others = [f"{name} is neither a notebook nor Python" for name in contents.others]
        contents.problems = others or ["it holds no files"]
    if (more := len(contents.problems) - _MAX_PROBLEMS) > 0:
        contents.problems[_MAX_PROBLEMS:] = [f"and {more} more"]
    return contents


def _is_large(item: Item) -> bool:
    """Whether reading it means going through many bytes. A ZIP on disk is read where it lies."""
    if not LARGE < item.size <= MAX_STREAMED:
        return False
    return item.path is None if item.is_zip() else may_be_code(item.name)


def _course_folders(items: Sequence[Item]) -> set[tuple[str, ...]]:
    """Return the paths of the lessons and the solutions, which lie beside `exercises`."""
    homes = {item.parts[:-2] for item in items if item.parts[-2:-1] == ("exercises",)}
    homes |= {item.parts[:-1] for item in items if item.name == "exercises" and not item.opener}
    return {(*home, name) for home in homes for name in ("notebooks", "solutions")}


def _kit_folders(items: Sequence[Item]) -> set[tuple[str, ...]]:
    kits = {item.parts[:-2] for item in items if item.parts[-2:] == ("cardkit", "__init__.py")}
    return {(*top, name) for top in kits for name in ("cardkit", "tests", "benchmarks", "start.py")}


def _is_the_kits(item: Item) -> bool:
    """Whether a file in the course's folders is one of its notebooks or worked programs."""
    is_worked = item.parts[-2] == "solutions" and is_named_as_a_project(item.name)
    return is_worked or bool(re.match(r"[\dP]\d", item.name))


def _without_course_files(items: Sequence[Item]) -> Iterable[Item]:
    """Skip the lessons, solutions and kit in a zipped work folder: they must earn nothing."""
    course, kit = _course_folders(items), _kit_folders(items)
    for item in items:
        in_course = item.parts[:-1] in course and _is_the_kits(item)
        in_kit = any(item.parts[: len(path)] == path for path in kit)
        no_answer = item.name.endswith(OWN_FILE) or (item.name == "__init__.py" and not item.size)
        if item.opener and not (in_course or in_kit or no_answer):
            yield item
