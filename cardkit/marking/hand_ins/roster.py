"""Group the files under some paths by student, and choose the attempt that counts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Literal

from cardkit.catalogue.courses import PARTS
from cardkit.checker.exercise import PROGRAM
from cardkit.common.text import one_line
from cardkit.common.usage import UsageError
from cardkit.marking.hand_ins.contents import HandInContents, Readme, read_contents
from cardkit.marking.hand_ins.downloads import (
    EntryName,
    is_most,
    is_unmistakable,
    readings,
    recognise,
)
from cardkit.marking.hand_ins.items import Item, UnreadableError, file_item, folder_items, zip_items
from cardkit.marking.hand_ins.projects import is_named_as_a_project, programs_among

Layout = Literal["class", "student"]
_Entries = dict[str, list[Item]]

_ENDINGS = re.compile(r"(\.(ipynb|pyw?|zip|json|txt|pdf|docx?|html?|rar|7z|png|jpe?g))+$", re.I)
# What `submit` puts after the username.
_HAND_INS = "|".join(re.escape(part.hand_in) for part in PARTS.values())
_PART_SUFFIX = re.compile(rf"(?<=.)_({_HAND_INS}|lesson\d+|part-[a-z][\w-]*)(?=( ?\(\d+\))?$)")
_WORKBOOK_NAME = re.compile(r"[\dP]\d_\w+_(workbook|solution)\b", re.IGNORECASE)
_DRAFT = re.compile(r"untitled\d*|draft|final|copy\d*|old|new|fresh|backup|\(\d+\)|v\d+$|[\W_]")
_SAMPLE = 6


@dataclass(frozen=True)
class Upload:
    """An entry of a download, with its items under the names that the student gave them."""

    entry: str
    origin: str
    reading: EntryName
    items: list[Item]


def answered(contents: HandInContents, exercises: Collection[str]) -> set[str]:
    """Return the exercises that these files define, rightly or wrongly.

    Any whole program may be the answer to a project.
    """
    code = "\n".join(source for file in contents.documents for _, source in file.cells)
    names = set(re.findall(r"^(?:def|class) +(\w+)", code, re.MULTILINE))
    projects = {name for name in exercises if name.endswith(PROGRAM)}
    if projects and programs_among(contents.documents):
        names.update(projects)
    return names.intersection(exercises)


def latest(uploads: Sequence[Upload], exercises: Collection[str]) -> tuple[list[Item], Upload]:
    """Return the items that count, and the upload that says when they were handed in.

    An earlier file gives way to a later one of its name, or to later ones that answer all of its
    exercises. So an attempt that adds one file adds to the rest, and has no time without code.
    """
    attempts = _attempts(uploads)
    if len(attempts) == 1:
        return _items_of(attempts[0]), attempts[0][0]
    kept, last = [], None
    names: set[tuple[str, ...]] = set()
    done: set[str] = set()
    for attempt in attempts:
        items = [item for item in _items_of(attempt) if item.opener]
        answered_now = set()
        for item in items:
            if item.parts not in names:
                contents = read_contents([item])
                answers = answered(contents, exercises)
                if last is None or _adds_something(contents, answers, done):
                    kept.append(item)
                    answered_now |= answers
        if last is None and read_contents(items).documents:
            last = attempt[0]
        names |= {item.parts for item in items}
        done |= answered_now
    return kept, last or attempts[0][0]


def _items_of(attempt: list[Upload]) -> list[Item]:
    return [item for upload in attempt for item in upload.items]


def _adds_something(contents: HandInContents, answers: set[str], done: set[str]) -> bool:
    """Whether an earlier file answers a further exercise, or is a module or a readme."""
    return bool(answers - done if answers else contents.documents or contents.readme)


def _attempts(uploads: Sequence[Upload]) -> list[list[Upload]]:
    """Group the uploads, the latest first. Those whose order is not known are one attempt."""
    if all(upload.reading.time for upload in uploads):
        ordered = sorted(uploads, key=lambda upload: upload.reading.time, reverse=True)
        return [_once(same) for _, same in groupby(ordered, lambda upload: upload.reading.time)]
    if uploads[0].reading.system != "canvas":
        return [_once(uploads)]
    # A Canvas download holds one attempt, and later files have higher numbers.
    downloads: dict[tuple[str, str, bool], list[Upload]] = {}
    for upload in sorted(uploads, key=lambda upload: -upload.reading.upload):
        key = upload.origin, upload.reading.name, upload.reading.late
        same = downloads.setdefault(key, [])
        if all(other.reading.file != upload.reading.file for other in same):
            same.append(upload)
    return [sorted(same, key=lambda upload: upload.entry) for same in downloads.values()]


def _once(uploads: Iterable[Upload]) -> list[Upload]:
    """An entry that two downloads have alike counts once. Moodle's may differ under one name."""
    return list(
        {upload.entry if upload.reading.time else id(upload): upload for upload in uploads}.values()
    )


@dataclass
class HandIn:
    """One student's or one group's files, from the entries `sources` of the place `origin`.

    `system` and `id` are a download's, and it is `sure` if the whole of it was recognised.
    `submitted` is in ISO form, if the download says.
    """

    name: str
    origin: str
    items: list[Item] = field(default_factory=list)
    system: str = ""
    id: str = ""
    late: bool = False
    submitted: str = ""
    sure: bool = False
    sources: list[str] = field(default_factory=list)


def find_hand_ins(
    paths: Sequence[Path], exercises: Collection[str], out: Path, layout: Layout | None = None
) -> list[HandIn]:
    """Return a hand-in for each student. `layout` says what each folder and ZIP holds."""
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no {path}.")
    paths = list({path.resolve(): path for path in paths}.values())
    plain: dict[tuple[str, str], HandIn] = {}
    downloaded: dict[tuple[str, str], list[Upload]] = defaultdict(list)
    for origin, entries in _places(paths, out.resolve(), exercises, layout):
        found = recognise(entries)
        has_index = any(meaning.system == "brightspace" for meaning in found.values())
        for entry, items in entries.items():
            if reading := found.get(entry):
                own = [] if reading.receipt else _own_items(items, reading.file)
                key = reading.system, reading.id or reading.name
                downloaded[key].append(Upload(entry, origin, reading, own))
            elif not (has_index and entry == "index.html"):
                name = _plain_name(entry, items)
                whole = plain.setdefault((name, origin), HandIn(name, origin))
                whole.items += _own_items(items)
                whole.sources.append(entry)
                whole.late |= any(meaning.late for meaning in readings(entry))
    hand_ins = [*(_joined(uploads, exercises) for uploads in downloaded.values()), *plain.values()]
    if not hand_ins:
        raise UsageError(f"There are no hand-ins in {', '.join(map(str, paths))}.")
    return hand_ins


def _joined(uploads: Sequence[Upload], exercises: Collection[str]) -> HandIn:
    items, last = latest(uploads, exercises)
    said, sure = last.reading, any(upload.reading.sure for upload in uploads)
    newest_first = sorted(uploads, key=lambda upload: (upload.reading.time, upload.reading.upload))[
        ::-1
    ]
    sources = list(dict.fromkeys(upload.entry for upload in newest_first))
    facts = said.system, said.id, said.late, said.time, sure
    return HandIn(said.name, last.origin, items, *facts, sources)


def _places(
    paths: Sequence[Path], out: Path, exercises: Collection[str], layout: Layout | None
) -> Iterator[tuple[str, _Entries]]:
    """Yield each class with its entries. Paths that are no class are one with their neighbours."""
    given: dict[Path, _Entries] = defaultdict(dict)
    for path in paths:
        name = one_line(path.resolve().name)
        given[path.resolve().parent][name] = _path_items(path, name, out)
    for parent, entries in given.items():
        found = recognise(entries)
        for name, items in list(entries.items()):
            if layout == "student" or (name in found and not layout):
                continue
            alone = len(paths) == 1
            if (inside := _class_in(items, exercises, alone, layout == "class")) is not None:
                del entries[name]
                yield from _with_downloads_opened(str(parent / name), _entries(inside))
        yield str(parent), entries


def _path_items(path: Path, name: str, out: Path) -> list[Item]:
    if not path.is_dir():
        return [file_item(path, (name,))]
    inside = folder_items(path, out)
    return [Item((name,)), *(replace(item, parts=(name, *item.parts)) for item in inside)]


def _class_in(
    entry: Sequence[Item], exercises: Collection[str], alone: bool, certain: bool
) -> list[Item] | None:
    """Return what is in a folder or a ZIP, if it holds a class."""
    is_folder, inside = _is_folder(entry), _inside(entry)
    unwrapped = _unwrapped(inside)
    if not is_folder and not inside:
        return None
    if not certain and _is_one_students(inside if is_folder else unwrapped):
        return None
    # Canvas's own name for the ZIP shows a download even where one student alone has handed in.
    if entry[0].parts[0].startswith("submissions") and all(map(readings, _entries(inside))):
        return inside
    if (certain and not is_folder) or _is_class(unwrapped, exercises):
        return unwrapped
    return inside if certain or (alone and is_folder) else None


def _with_downloads_opened(origin: str, entries: _Entries) -> Iterator[tuple[str, _Entries]]:
    """A class's folder may hold whole downloads beside its other hand-ins."""
    found, rest = recognise(entries), {}
    for entry, items in entries.items():
        bulk = {} if entry in found else _entries(_unwrapped(_inside(items)))
        if (
            is_most(inner := recognise(bulk), bulk)
            and len({meaning.id for meaning in inner.values()}) > 1
        ):
            yield str(Path(origin, entry)), _without_notes(bulk)
        else:
            rest[entry] = items
    yield origin, _without_notes(rest)


def _without_notes(entries: _Entries) -> _Entries:
    notes = ("readme.txt", "readme.md")
    return {entry: items for entry, items in entries.items() if entry.lower() not in notes}


def _is_class(items: Sequence[Item], exercises: Collection[str]) -> bool:
    """Whether these are a download, or entries, not drafts, that answer the same exercise."""
    entries = _entries(items)
    if is_most(recognise(entries), entries):
        return True
    if len(entries) < 2 or _is_one_students(items):
        return False
    answering = defaultdict(list)
    for entry in list(entries)[:_SAMPLE]:
        for name in sorted(answered(read_contents(entries[entry]), exercises)):
            answering[name].append(entry)
    rivals = max(answering.values(), key=len, default=[])
    loose = [entries[entry][-1] for entry in rivals]
    if all(len(item.parts) == 1 and not item.is_zip() for item in loose):
        if any(map(is_named_as_a_project, rivals)):
            return False
        stems = {_DRAFT.sub("", _ENDINGS.sub("", entry).lower()) for entry in rivals}
        return len(stems - {""}) > 2
    return sum(bool(_DRAFT.sub("", entry.lower())) for entry in rivals) > 1


def _entries(items: Sequence[Item]) -> _Entries:
    entries = defaultdict(list)
    for item in items:
        entries[item.parts[0]].append(item)
    return entries


def _is_folder(entry: Sequence[Item]) -> bool:
    return any(len(item.parts) > 1 or not item.opener for item in entry)


def _inside(entry: Sequence[Item]) -> list[Item]:
    """Return what is in a folder or a ZIP."""
    if _is_folder(entry):
        return _own_items(entry)
    with suppress(UnreadableError):
        return zip_items(entry[0]) if entry[0].is_zip() else []
    return []


def _unwrapped(items: list[Item]) -> list[Item]:
    """Strip the top folders that hold everything, such as zipping a folder makes."""
    while len(_entries(items)) == 1 and not is_unmistakable(items[0].parts[0]):
        if not (inside := [item.inside() for item in items if len(item.parts) > 1]):
            break
        items = inside
    return items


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
    if _is_one_project(items):
        return True
    files = [item for item in items if ".ipynb" in item.name.lower()]
    numbers = {item.name[:2] for item in files if len(item.parts) == 1}
    return len(numbers) == len(files) > 1 and all(_WORKBOOK_NAME.match(item.name) for item in files)


def _is_one_project(items: Sequence[Item]) -> bool:
    """Whether these are a project's file under its own name, and no other program or hand-in."""
    if not any(len(item.parts) == 1 and is_named_as_a_project(item.name) for item in items):
        return False
    if len(items) > _SAMPLE or any(len(item.parts) > 1 or item.is_zip() for item in items):
        return False
    documents = read_contents(items).documents
    return len(documents) > 1 == len(programs_among(documents)) and not any(
        file.notebook and not _WORKBOOK_NAME.match(file.name) for file in documents
    )


def _own_items(entry: Sequence[Item], file: str = "") -> list[Item]:
    """Return an entry's items as the student named them, without what a download put before."""
    if _is_folder(entry):
        return [item.inside() for item in entry if len(item.parts) > 1]
    return [replace(item, parts=(file,)) if file else item for item in entry]


def _plain_name(entry: str, items: Sequence[Item]) -> str:
    return _PART_SUFFIX.sub("", entry if _is_folder(items) else _ENDINGS.sub("", entry) or entry)
