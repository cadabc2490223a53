"""Group the files under some paths by student."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Literal

from cardkit.course.catalogue import GAMES
from cardkit.grading.hand_ins.contents import read_contents
from cardkit.grading.hand_ins.items import Item, UnreadableError, file_item, folder_items, zip_items
from cardkit.grading.hand_ins.readme import Readme
from cardkit.grading.text import one_line
from cardkit.usage import UsageError

Layout = Literal["class", "student"]

_LMS_NAMES = (
    ("moodle", re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")),
    ("canvas", re.compile(r"(?P<late>LATE_)?(?P<name>anon_[^\W_]{5})_(?P<id>)\d+_(?P<file>.+)")),
    (
        "canvas",
        re.compile(
            r"(?P<name>|[^\W\d].*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*)_"
            r"(?:[1-9]\d*_|(?=(?:text|link)\.html$))(?P<file>.+)"
        ),
    ),
)
_ENDINGS = re.compile(r"(\.(ipynb|pyw?|zip|json|txt|pdf|docx?|html?|rar|7z|png|jpe?g))+$", re.I)
# What `submit` puts after the username.
_HAND_INS = "|".join(re.escape(game.hand_in) for game in GAMES.values())
_PART_SUFFIX = re.compile(rf"(?<=.)_({_HAND_INS}|lesson\d+)$")
_WORKBOOK_NAME = re.compile(r"\d\d_\w+_(workbook|solution)\b", re.IGNORECASE)
_DRAFT = re.compile(r"untitled\d*|draft|final|copy\d*|old|new|fresh|backup|\(\d+\)|v\d+$|[\W_]")
_SAMPLE = 6


@dataclass
class HandIn:
    """One student's files. `system` and `id` are those of a Canvas or Moodle download."""

    name: str
    origin: str
    items: list[Item] = field(default_factory=list)
    system: str = ""
    id: str = ""
    late: bool = False
    submitted: str = ""
    sure: bool = False
    sources: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What stays the same when this student's work is marked again."""
        return f"{self.system}:{self.id}:{self.name}"


def find_hand_ins(
    paths: Sequence[Path], exercises: Collection[str], out: Path, layout: Layout | None = None
) -> list[HandIn]:
    """Return a hand-in for each student. `layout` says what each folder and ZIP holds."""
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no {path}.")
    paths = list({path.resolve(): path for path in paths}.values())
    students: dict[tuple[str, str], HandIn] = {}
    for path in paths:
        for part in _split(path, out.resolve(), exercises, layout, alone=len(paths) == 1):
            whole = students.setdefault((part.key, "" if part.system else part.origin), part)
            if whole is not part:
                whole.items += part.items
                whole.late |= part.late
    if not students:
        raise UsageError(f"There are no hand-ins in {', '.join(map(str, paths))}.")
    keys = Counter(hand_in.key for hand_in in students.values())
    for hand_in in students.values():
        if keys[hand_in.key] > 1:  # One name in two folders is two people.
            hand_in.name += f" ({_distinct_path(hand_in, students.values())})"
    return list(students.values())


def _distinct_path(hand_in: HandIn, everyone: Collection[HandIn]) -> str:
    levels = zip(*(Path(other.origin).parts for other in everyone), strict=False)
    shared = list(takewhile(lambda names: len(set(names)) == 1, levels))
    return "/".join(Path(hand_in.origin).parts[len(shared) :]) or Path(hand_in.origin).name


def _split(
    path: Path, out: Path, exercises: Collection[str], layout: Layout | None, alone: bool
) -> Iterator[HandIn]:
    """Yield one hand-in for the path, or one for each student if it holds a class."""
    whole, name = path.resolve(), one_line(path.resolve().name)
    if path.is_dir():
        inside = list(folder_items(path, out))
        own = [Item((name,)), *(replace(item, parts=(name, *item.parts)) for item in inside)]
    else:
        own = [file_item(path)]
        inside = _unzipped(own[0])
    unwrapped = _unwrapped(inside)
    if layout:
        is_class = layout == "class" and (path.is_dir() or bool(inside))
    elif _from_lms(name) or _is_one_students(unwrapped if path.is_file() else inside):
        is_class = False
    else:
        is_class = (alone and path.is_dir()) or _is_class(unwrapped, exercises)
    if not is_class:
        yield _hand_in(name, own, str(whole.parent))
        return
    if path.is_file() or _is_class(unwrapped, exercises):
        inside = unwrapped
    entries = _entries(inside)
    uploads = Counter(map(_upload_prefix, entries))
    for entry, items in entries.items():
        if entry.lower() in ("readme.txt", "readme.md"):
            continue
        bulk = _unwrapped(_unzipped(items[0])) if not _from_lms(entry) else []
        students = {_hand_in(one, [], "").key for one in _entries(bulk)}
        if len(students) > 1 and _is_lms_download(bulk):
            yield from (_hand_in(*one, str(whole)) for one in _entries(bulk).items())
        else:
            yield _hand_in(entry, items, str(whole), plain=uploads[_upload_prefix(entry)] > 1)


def _is_class(items: Sequence[Item], exercises: Collection[str]) -> bool:
    """Whether these are an LMS download, or entries, not drafts, that answer the same exercise."""
    entries = _entries(items)
    if _is_lms_download(items):
        return True
    if len(entries) < 2 or _is_one_students(items):
        return False
    answering = defaultdict(list)
    for entry in list(entries)[:_SAMPLE]:
        documents = read_contents(entries[entry]).documents
        code = "\n".join(source for one in documents for _, source in one.cells)
        for name in set(re.findall(rf"^(?:def|class) ({'|'.join(exercises)})\b", code, re.M)):
            answering[name].append(entry)
    rivals = max(answering.values(), key=len, default=[])
    loose = [entries[entry][-1] for entry in rivals]
    if all(len(item.parts) == 1 and not item.is_zip() for item in loose):
        stems = {_DRAFT.sub("", _ENDINGS.sub("", entry).lower()) for entry in rivals}
        return len(stems - {""}) > 2
    return sum(bool(_DRAFT.sub("", entry.lower())) for entry in rivals) > 1


def _entries(items: Sequence[Item]) -> dict[str, list[Item]]:
    entries = defaultdict(list)
    for item in items:
        entries[item.parts[0]].append(item)
    return entries


def _unzipped(item: Item) -> list[Item]:
    with suppress(UnreadableError):
        return zip_items(item) if len(item.parts) == 1 and item.is_zip() else []
    return []


def _unwrapped(items: list[Item]) -> list[Item]:
    """Strip the top folders that hold everything, such as zipping a folder makes."""
    while len(_entries(items)) == 1 and not _from_lms(items[0].parts[0]):
        if not (inside := [item.inside() for item in items if len(item.parts) > 1]):
            break
        items = inside
    return items


def _is_lms_download(items: Sequence[Item]) -> bool:
    """Whether most of it is named as a download is. An instructor may have added to it."""
    entries = _entries(items)
    return 2 * sum(bool(_from_lms(entry)) for entry in entries) > len(entries)


def _is_one_students(items: Sequence[Item]) -> bool:
    """Whether this is a work folder, a packed hand-in, or the workbooks under their own names."""
    entries = _entries(items)
    if "exercises" in entries and ("notebooks" in entries or len(entries) == 1):
        return True
    if (
        "readme.txt" in entries
        and Readme.parse(read_contents(entries["readme.txt"]).readme).username
    ):
        return True
    files = [item for item in items if ".ipynb" in item.name.lower()]
    numbers = {item.name[:2] for item in files if len(item.parts) == 1}
    return len(numbers) == len(files) > 1 and all(_WORKBOOK_NAME.match(item.name) for item in files)


def _from_lms(entry: str) -> tuple[str, re.Match[str]] | None:
    found = ((system, pattern.fullmatch(entry)) for system, pattern in _LMS_NAMES)
    return next(((system, match) for system, match in found if match), None)


def _upload_prefix(entry: str) -> str:
    """Canvas numbers each file, so names that share all before the file's own are not its work."""
    found = _from_lms(entry)
    return entry.removesuffix(found[1]["file"]) if found and found[0] == "canvas" else entry


def _hand_in(entry: str, items: list[Item], origin: str, plain: bool = False) -> HandIn:
    """Make a hand-in of an entry, with the student's part stripped from its items' names."""
    is_folder = any(len(item.parts) > 1 or not item.opener for item in items)
    if is_folder:
        items = [item.inside() for item in items if len(item.parts) > 1]
    if plain or not (found := _from_lms(entry)):
        name = entry if is_folder else _ENDINGS.sub("", entry) or entry
        return HandIn(_PART_SUFFIX.sub("", name), origin, items)
    system, match = found
    if not is_folder:
        items = [replace(item, parts=(match["file"] or entry,)) for item in items]
    late = bool(match.groupdict().get("late"))
    return HandIn(match["name"] or match["id"], origin, items, system, match["id"], late)
