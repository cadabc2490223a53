"""Which stored hand-in a new one continues. Two are taken for one only on evidence."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from pathlib import Path

from cardkit.common.text import file_stem, original_name
from cardkit.gradebook.entries import WHOLE, Entry
from cardkit.gradebook.store import Store, StudentRecord
from cardkit.marking.hand_ins.contents import read_contents
from cardkit.marking.hand_ins.downloads import claims
from cardkit.marking.hand_ins.roster import HandIn

# So many of a folder's hand-ins must be unchanged, and most of them, for it to count as a copy.
_ENOUGH_ALIKE = 3


def identify(
    hand_ins: Sequence[HandIn], known: Collection[Entry], store: Store
) -> dict[str, HandIn]:
    """Return the hand-ins by their keys, and give each new one a label in the state."""
    # A stopped run of an earlier release has left labels that belong to no record.
    keys = {entry.key for entry in known}
    store.state.labels = {key: label for key, label in store.state.labels.items() if key in keys}
    by_id, by_name, by_claim = defaultdict(list), defaultdict(list), defaultdict(list)
    for entry in (entry for entry in known if not entry.is_added):
        record = entry.record
        if record.system:  # Format 1 had an anonymous id as the name.
            by_id[record.system, record.id or record.name].append(entry)
        else:
            by_name[_without_folder(record)].append(entry)
            for claim in claims(record.sources):
                by_claim[claim].append(entry)
    claimed = Counter(claim for one in hand_ins if not one.system for claim in claims(one.sources))

    def continued(one: HandIn) -> Entry | None:
        if one.system:
            same_id = by_id[one.system, one.id]
            same = [entry for entry in same_id if entry.record.name == one.name]
            # Moodle numbers its teams and its participants alike, so there the name counts too.
            same += [entry for entry in same_id if entry.record.sure and one.system != "moodle"]
            same += by_claim[one.system, one.id, one.name]
        else:
            here = seen_from(store.folder, one.origin)
            same = [entry for entry in by_name[one.name] if entry.record.origin == here]
            same += [
                entry
                for claim in claims(one.sources)
                for entry in by_id[claim[:2]]
                if entry.record.name == claim[2] and (entry.record.sure or claimed[claim] == 1)
            ]
        return same[0] if same else None

    found: dict[str, HandIn] = {}
    new = []
    for one in hand_ins:
        if not (match := continued(one)):
            new.append(one)
        elif (whole := found.setdefault(match.key, one)) is not one:
            whole.items += one.items
            whole.sources += one.sources
            whole.late |= one.late
    candidates = [
        (one, entry)
        for one in new
        for entry in by_name[one.name]
        if not one.system and entry.key not in found
    ]
    for one, entry in _moved(candidates, new, store.folder):
        if entry.key not in found and any(one is other for other in new):
            found[entry.key], new = one, [other for other in new if other is not one]
    return found | _label(new, store)


def namesakes(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Return, for each hand-in that has any, the others that may be the same student's."""
    groups = defaultdict(list)
    for entry in entries:
        record = entry.record
        groups["", original_name(_without_folder(record)).casefold()].append(entry)
        if record.id:
            groups[record.system, record.id].append(entry)
    found: dict[str, dict[str, Entry]] = defaultdict(dict)
    for group in groups.values():
        for one, other in ((one, other) for one in group for other in group if one is not other):
            a, b = one.record, other.record
            if not (a.id and b.id and a.system == b.system and a.id != b.id):
                found[one.key][other.key] = other
    return {key: list(others.values()) for key, others in found.items()}


def seen_from(folder: Path, place: str) -> str:
    """Relative, so that moving the hand-ins and the results together changes nothing."""
    same_drive = Path(place).drive == folder.resolve().drive
    return os.path.relpath(place, folder.resolve()) if same_drive else place


def free_label(name: str, tags: Iterable[str], taken: set[str]) -> str:
    """Return a label that differs from all others even as a file's name, and note it as taken."""
    for tag in (*tags, *map(str, range(2, len(taken) + 3))):
        label = f"{name[:25]} ({tag[:25]})" if tag else name
        if (stem := file_stem(label).casefold()) not in taken:
            break
    taken.add(stem)
    return label


def stems_in_use(store: Store) -> set[str]:
    """Return what `free_label` must avoid."""
    return {file_stem(label).casefold() for label in store.state.labels.values()}


def _label(new: Sequence[HandIn], store: Store) -> dict[str, HandIn]:
    """A key is made once, and means nothing after that. A label never changes either."""
    labels, taken, names = store.state.labels, stems_in_use(store), Counter(o.name for o in new)
    keyed = {}
    for one in new:
        keys = (f"{one.system}:{one.id}:{one.name}{f':{n}' if n > 1 else ''}" for n in count(1))
        keyed[key := next(key for key in keys if key not in labels)] = one
        tags = ["", one.id] if one.system or names[one.name] == 1 else []
        labels[key] = free_label(one.name, [*tags, Path(one.origin).name], taken)
    return keyed


def _moved(
    candidates: Sequence[tuple[HandIn, Entry]], new: Sequence[HandIn], folder: Path
) -> list[tuple[HandIn, Entry]]:
    """Return the namesakes whose folder has been moved or copied, as the same work in it shows."""
    alike = [pair for pair in candidates if _version(pair[0]) == pair[1].versions[WHOLE]]
    sizes = Counter(one.origin for one in new)
    pairs = Counter((one.origin, entry.record.origin) for one, entry in alike)
    copies = {pair for pair, n in pairs.items() if n >= _ENOUGH_ALIKE and 2 * n > sizes[pair[0]]}
    gone = [pair for pair in alike if not (folder.resolve() / pair[1].record.origin).exists()]
    return [(o, e) for o, e in candidates if (o.origin, e.record.origin) in copies] + gone


def _version(hand_in: HandIn) -> str:
    contents = read_contents(hand_in.items)
    return StudentRecord(
        "", "", "", "", False, "", contents.readme, [], contents.documents, {}
    ).version


def _without_folder(record: StudentRecord) -> str:
    """Format 1 put the folder after a name that came twice."""
    if record.fair or record.is_placeholder:
        return record.name
    return re.sub(rf" \((.*/)?{re.escape(Path(record.origin).name)}\)$", "", record.name)
