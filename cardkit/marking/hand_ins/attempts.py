"""Choose the files that count when a student has handed in more than once."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from cardkit.marking.hand_ins.contents import Contents, read_contents
from cardkit.marking.hand_ins.downloads import Reading
from cardkit.marking.hand_ins.items import Item


@dataclass(frozen=True)
class Upload:
    """An entry of a download, with its items under the names that the student gave them."""

    entry: str
    origin: str
    reading: Reading
    items: list[Item]


def answered(contents: Contents, exercises: Collection[str]) -> set[str]:
    """Return the exercises that these files define, rightly or wrongly."""
    code = "\n".join(source for one in contents.documents for _, source in one.cells)
    return set(re.findall(r"^(?:def|class) +(\w+)", code, re.MULTILINE)).intersection(exercises)


def latest(uploads: Sequence[Upload], exercises: Collection[str]) -> tuple[list[Item], Upload]:
    """Return the items that count, and the upload that says when they were handed in.

    An earlier file gives way to a later one of its name, or to later ones that answer all of its
    exercises. So an attempt that adds one file adds to the rest, and has no time without code.
    """
    attempts = _attempts(uploads)
    if len(attempts) == 1:
        return [item for upload in attempts[0] for item in upload.items], attempts[0][0]
    kept, last = [], None
    names: set[tuple[str, ...]] = set()
    done: set[str] = set()
    for attempt in attempts:
        items = [item for upload in attempt for item in upload.items if item.opener]
        new = set()
        for item in (item for item in items if item.parts not in names):
            contents = read_contents([item])
            answers = answered(contents, exercises)
            if last is None or answers - done or (not answers and _is_of_use(contents)):
                kept.append(item)
                new |= answers
        if last is None and read_contents(items).documents:
            last = attempt[0]
        names |= {item.parts for item in items}
        done |= new
    return kept, last or attempts[0][0]


def _is_of_use(contents: Contents) -> bool:
    return bool(contents.documents or contents.readme)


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
    return list({one.entry if one.reading.time else id(one): one for one in uploads}.values())
