"""Read the notebooks, Python files and readme among one student's files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cardkit.course.own import OWN_FILE
from cardkit.grading.hand_ins.documents import Document, may_be_code, named_like_code, read_document
from cardkit.grading.hand_ins.items import MAX_FILE, MEGABYTE, Item, UnreadableError, zip_items
from cardkit.grading.hand_ins.readme import MAX_README
from cardkit.grading.text import decode

MAX_ZIPS_DEEP = 4
MAX_FILES = 500
MAX_TOTAL = 200 * MEGABYTE
_MAX_PROBLEMS = 3


class _LimitError(Exception):
    """A hand-in has too many files, or too many bytes."""


@dataclass
class Contents:
    """`problems` are the files that could not be read, each with the reason."""

    documents: list[Document] = field(default_factory=list)
    readme: str = ""
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    _files: int = 0
    _bytes: int = 0

    def add(self, items: Sequence[Item], prefix: str = "", depth: int = 0) -> None:
        """Read the items, which lie `depth` ZIPs deep, and note those that cannot be read."""
        for item in _without_course_files(items):
            name = prefix + "/".join(item.parts)
            try:
                self._add_file(item, name, depth)
            except UnreadableError as why:
                self.problems.append(f"{name} {why}")

    def _add_file(self, item: Item, name: str, depth: int) -> None:
        ending = item.name.lower()
        if ending.endswith(".zip") or item.is_zip():
            self._count_towards_limits(item, 0 if item.path else item.size)
            if depth == MAX_ZIPS_DEEP:
                raise UnreadableError(f"lies inside more than {MAX_ZIPS_DEEP - 1} other ZIPs")
            if not item.read(only=1):
                raise UnreadableError("is empty")
            self.add(zip_items(item), f"{name}/" if depth else "", depth + 1)
        elif ending.rpartition("_")[2] in ("readme.txt", "readme", "readme.md"):
            self.readme = self.readme or decode(item.read(only=MAX_README))
        elif may_be_code(item.name):
            self._count_towards_limits(item, item.size)
            try:
                self.documents.append(read_document(name, item.read()))
            except UnreadableError:
                if named_like_code(item.name):
                    raise
                self.skipped.append(name)
        else:
            self.skipped.append(name)

    def _count_towards_limits(self, item: Item, size: int) -> None:
        self._files += 1
        self._bytes += size if size <= MAX_FILE else 0
        if self._files > MAX_FILES or self._bytes > MAX_TOTAL:
            raise _LimitError(
                f"it holds more than {MAX_FILES} files or {MAX_TOTAL // MEGABYTE} MB, so "
                f"reading stopped at {item.name}"
            )


def read_contents(items: Sequence[Item]) -> Contents:
    """Read what can be read. Without a single document, `problems` says why."""
    contents = Contents()
    try:
        contents.add(items)
    except _LimitError as error:
        contents.problems.insert(0, str(error))
    if not contents.documents and not contents.problems:
        others = [f"{name} is neither a notebook nor Python" for name in contents.skipped]
        contents.problems = others or ["it holds no files"]
    if (more := len(contents.problems) - _MAX_PROBLEMS) > 0:
        contents.problems[_MAX_PROBLEMS:] = [f"and {more} more"]
    return contents


def _without_course_files(items: Sequence[Item]) -> Iterable[Item]:
    """Skip the lessons, solutions and kit in a zipped work folder: they must earn nothing."""
    homes = {item.parts[:-2] for item in items if item.parts[-2:-1] == ("exercises",)}
    course = {(*home, name) for home in homes for name in ("notebooks", "solutions")}
    kits = {item.parts[:-2] for item in items if item.parts[-2:] == ("cardkit", "__init__.py")}
    kit = {(*top, name) for top in kits for name in ("cardkit", "tests", "benchmarks", "start.py")}
    for item in items:
        in_course = item.parts[:-1] in course and item.name[:2].isdigit()
        in_kit = any(item.parts[: len(path)] == path for path in kit)
        no_answer = item.name.endswith(OWN_FILE) or (item.name == "__init__.py" and not item.size)
        if item.opener and not (in_course or in_kit or no_answer):
            yield item
