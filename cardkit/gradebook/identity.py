"""Find which stored hand-in a new one continues. Two are taken for one only on evidence."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, permutations
from pathlib import Path

from cardkit.common.text import file_stem, original_name
from cardkit.gradebook.old_formats import download_id, own_name
from cardkit.gradebook.store import WHOLE, Entry, Store, StudentRecord, version_of_work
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
    stored = _StoredHandIns(known, hand_ins, store.folder)
    continuing: dict[str, HandIn] = {}
    new = []
    for hand_in in hand_ins:
        if not (entry := stored.continued_by(hand_in)):
            new.append(hand_in)
        elif (first := continuing.setdefault(entry.key, hand_in)) is not hand_in:
            first.items += hand_in.items
            first.sources += hand_in.sources
            first.late |= hand_in.late
    candidates = [pair for pair in stored.namesakes_of(new) if pair[1].key not in continuing]
    moved: set[int] = set()
    for hand_in, entry in _moved(candidates, new, store.folder):
        if entry.key not in continuing and id(hand_in) not in moved:
            continuing[entry.key] = hand_in
            moved.add(id(hand_in))
    return continuing | _label([hand_in for hand_in in new if id(hand_in) not in moved], store)


class _StoredHandIns:
    """The stored hand-ins, indexed by each kind of evidence.

    A claim is what a loose file's name would say if it came from a download: system, id and name.
    """

    def __init__(self, entries: Iterable[Entry], arrivals: Iterable[HandIn], folder: Path) -> None:
        self._folder = folder
        self._by_id: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        self._by_claim: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for entry in entries:
            record = entry.record
            if record.system:
                self._by_id[record.system, download_id(record)].append(entry)
            elif not entry.is_added:
                self._by_name[own_name(record)].append(entry)
                for claim in claims(record.sources):
                    self._by_claim[claim].append(entry)
        loose = (hand_in for hand_in in arrivals if not hand_in.system)
        self._times_claimed = Counter(
            claim for hand_in in loose for claim in claims(hand_in.sources)
        )

    def continued_by(self, hand_in: HandIn) -> Entry | None:
        """Return the stored hand-in that has the same id, or the same name in the same folder."""
        matches = self._for_a_download(hand_in) if hand_in.system else self._for_a_file(hand_in)
        return next(matches, None)

    def namesakes_of(self, hand_ins: Iterable[HandIn]) -> list[tuple[HandIn, Entry]]:
        """Pair each loose hand-in with the stored ones of its name."""
        loose = (hand_in for hand_in in hand_ins if not hand_in.system)
        return [(hand_in, entry) for hand_in in loose for entry in self._by_name[hand_in.name]]

    def _for_a_download(self, hand_in: HandIn) -> Iterator[Entry]:
        same_id = self._by_id[hand_in.system, hand_in.id]
        yield from (entry for entry in same_id if entry.record.name == hand_in.name)
        # Moodle numbers its teams and its participants alike, so there the name counts too.
        if hand_in.system != "moodle":
            yield from (entry for entry in same_id if entry.record.sure)
        yield from self._by_claim[hand_in.system, hand_in.id, hand_in.name]

    def _for_a_file(self, hand_in: HandIn) -> Iterator[Entry]:
        here = seen_from(self._folder, hand_in.origin)
        yield from (entry for entry in self._by_name[hand_in.name] if entry.record.origin == here)
        for claim in claims(hand_in.sources):
            system, id, name = claim
            for entry in self._by_id[system, id]:
                is_certain = entry.record.sure or self._times_claimed[claim] == 1
                if entry.record.name == name and is_certain:
                    yield entry


def namesakes(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Return, for each hand-in that has any, the others that may be the same student's."""
    groups = defaultdict(list)
    for entry in entries:
        record = entry.record
        groups["", original_name(own_name(record)).casefold()].append(entry)
        if record.id:
            groups[record.system, record.id].append(entry)
    rivals: dict[str, dict[str, Entry]] = defaultdict(dict)
    for group in groups.values():
        for entry, other in permutations(group, 2):
            if not _have_different_ids(entry.record, other.record):
                rivals[entry.key][other.key] = other
    return {key: list(others.values()) for key, others in rivals.items()}


def _have_different_ids(first: StudentRecord, second: StudentRecord) -> bool:
    return bool(first.id and second.id) and first.system == second.system and first.id != second.id


def seen_from(folder: Path, place: str) -> str:
    """Return a place relative to the results folder, so that moving both changes nothing."""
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
    """Give each new hand-in a key and a label, and return them by key. Neither ever changes."""
    labels, taken = store.state.labels, stems_in_use(store)
    names = Counter(hand_in.name for hand_in in new)
    keyed = {}
    for hand_in in new:
        keys = (
            f"{hand_in.system}:{hand_in.id}:{hand_in.name}{f':{n}' if n > 1 else ''}"
            for n in count(1)
        )
        keyed[key := next(key for key in keys if key not in labels)] = hand_in
        tags = ["", hand_in.id] if hand_in.system or names[hand_in.name] == 1 else []
        labels[key] = free_label(hand_in.name, [*tags, Path(hand_in.origin).name], taken)
    return keyed


def _moved(
    candidates: Sequence[tuple[HandIn, Entry]], new: Sequence[HandIn], folder: Path
) -> list[tuple[HandIn, Entry]]:
    """Return the namesakes whose folder has been moved or copied, as the same work in it shows."""
    alike = [pair for pair in candidates if _version(pair[0]) == pair[1].versions[WHOLE]]
    sizes = Counter(hand_in.origin for hand_in in new)
    pairs = Counter((hand_in.origin, entry.record.origin) for hand_in, entry in alike)
    copies = {pair for pair, n in pairs.items() if n >= _ENOUGH_ALIKE and 2 * n > sizes[pair[0]]}
    gone = [pair for pair in alike if not (folder.resolve() / pair[1].record.origin).exists()]
    copied = [pair for pair in candidates if (pair[0].origin, pair[1].record.origin) in copies]
    return copied + gone


def _version(hand_in: HandIn) -> str:
    contents = read_contents(hand_in.items)
    return version_of_work(contents.documents, contents.readme)
