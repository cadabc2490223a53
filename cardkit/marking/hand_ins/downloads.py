"""Recognise the downloads of Canvas, Moodle, Blackboard and Brightspace by their entries' names."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os.path import commonprefix
from statistics import median_low

from cardkit.common.text import decode, one_line
from cardkit.marking.hand_ins.items import Item, UnreadableError
from cardkit.marking.hand_ins.times import time_in

Entries = Mapping[str, Sequence[Item]]

# The team of those who are in no group has no id.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<stem>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<ending>\.\w+))?"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*?\b20\d\d(?:(?! - ).)*)(?: - (?P<file>.+))?"
)
# Some schools have the student's number before the name, with or without the time after it.
_BRIGHTSPACE_NUMBERED = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<number>[A-Za-z]*\d{3,}[A-Za-z]?) - (?P<name>.+?)"
    r"(?: - (?P<time>(?:(?! - ).)*?\b20\d\d\b(?:(?! - ).)*?\d\d(?: ?[APap][.Mm ]+)?))?"
    r"(?: - (?P<file>.+))?"
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[^\W_]{5})_(?P<rest>.+)")
_CANVAS_USER = re.compile(r"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_(?P<rest>.+)")
_CANVAS_FILE = re.compile(r"(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)")
_DATE = re.compile(r"20[1-4]\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_RECEIPT_NAME = re.compile(r"[^:\n]*: *(?P<name>.+?)(?: \((?P<id>[^()\n]+)\))? *$", re.MULTILINE)
_MAX_RECEIPT = 1_000_000


@dataclass(frozen=True)
class EntryName:
    """What an entry's name may mean. `file` is the name that the student gave, if it is in it.

    `upload` is Canvas's number for the file, and a `receipt` is Blackboard's note of an attempt.
    `number` is the school's number for the student, which some Brightspace downloads have.
    """

    system: str
    id: str
    name: str
    file: str = ""
    late: bool = False
    time: str = ""
    upload: int = 0
    receipt: bool = False
    sure: bool = False
    number: str = ""


def readings(entry: str) -> list[EntryName]:
    """Return everything that a name could mean, taken by itself."""
    if found := _MOODLE.fullmatch(entry):
        return [EntryName("moodle", found["id"] or "", found["name"], found["file"])]
    if found := _BRIGHTSPACE_NUMBERED.fullmatch(entry) or _BRIGHTSPACE.fullmatch(entry):
        parts = found.groupdict("")
        who, time, number = (parts["id"], parts["name"]), parts["time"], parts.get("number", "")
        return [EntryName("brightspace", *who, parts["file"], time=time_in(time), number=number)]
    if found := _BLACKBOARD.fullmatch(entry):
        time = time_in("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
        stem, file, receipt = found["stem"], found["file"] or "", found["ending"] == ".txt"
        users = [stem[mark.end() :] for mark in re.finditer("(?<=.)_(?=.)", stem)]
        return [
            EntryName("blackboard", user, user, file, time=time, receipt=receipt) for user in users
        ]
    return list(_canvas_readings(entry))


def claims(sources: Iterable[str]) -> list[tuple[str, str, str]]:
    """Return each system, id and name that any of these names could mean."""
    found = (meaning for source in sources for meaning in readings(source))
    return list(dict.fromkeys((meaning.system, meaning.id, meaning.name) for meaning in found))


def is_unmistakable(entry: str) -> bool:
    """Whether only a download has such a name. Anyone may hit on Canvas's pattern."""
    return any(meaning.system != "canvas" for meaning in readings(entry))


def recognise(entries: Entries) -> dict[str, EntryName]:
    """Return the one meaning of each entry that belongs to a download, judged by all of them."""
    options: dict[str, dict[str, list[EntryName]]] = defaultdict(dict)
    for entry in entries:
        if meanings := readings(entry):
            options[meanings[0].system][entry] = meanings
    found = {entry: meanings[0] for entry, meanings in options["moodle"].items()}
    found |= _brightspace(options["brightspace"])
    found |= _blackboard(options["blackboard"], entries)
    canvas = _canvas(options["canvas"])
    rivals = [entry for entry in entries if entry not in found]
    found |= canvas if is_most(canvas, rivals) else {}
    whole = is_most(found, entries)
    return {
        entry: replace(meaning, sure=whole and (meaning.sure or meaning.system != "blackboard"))
        for entry, meaning in found.items()
    }


def is_most(found: Collection[str], entries: Iterable[str]) -> bool:
    """Whether a download's entries outnumber what an instructor may have put beside them."""
    beside = (".csv", ".xlsx", "index.html", "readme.txt", "readme.md")
    others = [
        entry for entry in entries if entry not in found and not entry.lower().endswith(beside)
    ]
    return len(found) > len(others)


def _canvas_readings(entry: str) -> Iterator[EntryName]:
    """Yield each meaning that a name could have in a download from Canvas.

    A group's name may end in a number, and a file's may begin with one.
    """
    if anonymous := _CANVAS_ANONYMOUS.fullmatch(entry):
        splits = [(anonymous["id"], anonymous)]
    else:
        starts = (mark.start() for mark in re.finditer("(?<!_LATE)(?<!_late)_", entry))
        splits = [(entry[:n], found) for n in starts if (found := _CANVAS_USER.fullmatch(entry, n))]
    for name, found in splits:
        # Canvas takes the underscores from around a number inside a name.
        if not re.search(r"_\d+_", name) and (rest := _CANVAS_FILE.fullmatch(found["rest"])):
            late, upload = bool(found["late"]), int(rest["upload"] or 0)
            yield EntryName(
                "canvas", found["id"], name or found["id"], rest["file"], late, "", upload
            )


def _canvas(options: Mapping[str, list[EntryName]]) -> dict[str, EntryName]:
    """Choose one meaning for each of Canvas's entries, or none if they are no download.

    Canvas numbers files as they come, so those of one assignment have numbers of one size.
    """
    kept = {entry: list(filter(_could_be_ids, found)) for entry, found in options.items()}
    kept = {entry: found for entry, found in kept.items() if found}
    uploads = [[meaning.upload for meaning in found] for found in kept.values() if found[-1].upload]
    certain = [numbers[0] for numbers in uploads if len(numbers) == 1]
    for sample in (certain, [*map(max, uploads)], [*map(min, uploads)], [1]):
        if sample:
            usual = median_low(sample)
            chosen = {entry: _nearest(found, usual) for entry, found in kept.items()}
            if _is_canvas(chosen.values()):
                return chosen
    return {}


def _could_be_ids(meaning: EntryName) -> bool:
    """Whether a name's numbers may be Canvas's. People add dates and small numbers themselves."""
    small = len(meaning.id) < 3 and 0 < meaning.upload < 100
    return not (small or _DATE.fullmatch(meaning.id) or _DATE.fullmatch(str(meaning.upload)))


def _nearest(options: Iterable[EntryName], upload: int) -> EntryName:
    return min(options, key=lambda meaning: abs(math.log((meaning.upload or upload) / upload)))


def _is_canvas(found: Collection[EntryName]) -> bool:
    """Whether there are several users, mostly with a name and with file numbers of their own."""
    users = {(meaning.id, meaning.name) for meaning in found}
    ids, names = {id for id, _ in users}, Counter(name for _, name in users)
    named = {id for id, name in users if names[name] == 1}
    uploads = defaultdict(list)
    for meaning in found:
        uploads[meaning.upload or meaning.id].append(meaning)
    has_several = len(ids) > 1 and len(uploads) > 1
    has_own_names = len(users) <= 1.5 * len(ids) and len(named) > len(ids) / 2
    return has_several and has_own_names and not any(map(_is_a_clash, uploads.values()))


def _is_a_clash(same_number: list[EntryName]) -> bool:
    """Whether several users have different files under one number, which Canvas never gives.

    Only the members of a group that is marked one by one share a number, and then also the file.
    """
    ids, files = {entry.id for entry in same_number}, {entry.file for entry in same_number}
    return len(ids) > 1 and len(files) > 1


def _brightspace(options: Mapping[str, list[EntryName]]) -> dict[str, EntryName]:
    """Choose one meaning for each of Brightspace's entries.

    The first number is the student's. Where all share it, both numbers are the id.
    """
    found = {entry: meanings[0] for entry, meanings in options.items()}
    pairs = {entry: entry.partition(" ")[0] for entry in found}
    ids, names = ({getattr(meaning, part) for meaning in found.values()} for part in ("id", "name"))
    if len(ids) == 1 and len(names) > 1 and len(set(pairs.values())) > 1:
        return {entry: replace(meaning, id=pairs[entry]) for entry, meaning in found.items()}
    return found


def _blackboard(options: Mapping[str, list[EntryName]], entries: Entries) -> dict[str, EntryName]:
    """Choose one meaning for each of Blackboard's entries.

    Both the title and the username may hold underscores. Receipts tell where one ends.
    """
    stems = {entry: found["stem"] for entry in options if (found := _BLACKBOARD.fullmatch(entry))}
    receipts = _signed_receipts(options, entries)
    signed = {stems[entry]: signature for entry, signature in receipts}
    titles = {stem.removesuffix(user) for stem, (user, _) in signed.items()}
    titles = titles or _shared_title(set(stems.values()))
    chosen = {}
    for entry, meanings in options.items():
        stem = stems[entry]
        fits = [meaning.id for meaning in meanings if stem.removesuffix(meaning.id) in titles]
        fits = fits or [meaning.id for meaning in meanings]
        user, name = signed.get(stem) or (fits[0] if len(fits) == 1 else stem, "")
        chosen[entry] = replace(meanings[0], id=user, name=name or user, sure=user != stem)
    return chosen


def _signed_receipts(
    options: Mapping[str, list[EntryName]], entries: Entries
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yield each receipt that names one of its possible users, with that username and the name."""
    for entry, meanings in options.items():
        if meanings[0].receipt and entries[entry]:
            name, user = _signature(entries[entry][0])
            if any(meaning.id == user for meaning in meanings):
                yield entry, (user, name)


def _shared_title(stems: set[str]) -> set[str]:
    """Return the assignment's title where there are no receipts: what all names begin with."""
    return {commonprefix([*stems]).rpartition("_")[0] + "_"} if len(stems) > 1 else set()


def _signature(receipt: Item) -> tuple[str, str]:
    """Return the name and username on a receipt's first line. A group has only a name."""
    with suppress(UnreadableError):
        if found := _RECEIPT_NAME.match(decode(receipt.read(only=_MAX_RECEIPT)).lstrip()):
            return one_line(found["name"]), one_line(found["id"] or found["name"])
    return "", ""
