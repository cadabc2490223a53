"""Tell which cell of one version of a notebook is which cell of another."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from difflib import SequenceMatcher

from cardkit.release.updating.versions import Mark

Pairs = dict[int, int]
"""From a position on the left to a position on the right."""


def ids_hold(left: Sequence[Mark], right: Sequence[Mark]) -> bool:
    """Whether the two have ids in common, and no text has gone over to another cell's id."""
    shared = {mark.id for mark in left if mark.id} & {mark.id for mark in right}
    counts = Counter(mark.digest for mark in left)
    owners = {mark.digest: mark.id for mark in left if counts[mark.digest] == 1}
    stayed = set(left) & set(right)
    return bool(shared) and not any(
        mark.id in shared and Mark(owners[mark.digest], mark.digest) not in stayed
        for mark in right
        if mark.digest in owners
    )


def pair(left: Sequence[Mark], right: Sequence[Mark]) -> Pairs:
    """Pair by id where ids hold, then equal texts that are in order, then those that have moved."""
    pairs: Pairs = {}
    if ids_hold(left, right):
        _by_key(pairs, left, right, lambda mark: mark.id and mark)
        _by_key(pairs, left, right, lambda mark: mark.id)
    taken = set(pairs.values())
    matcher = SequenceMatcher[Hashable](
        None,
        [pairs.get(at, mark.digest) for at, mark in enumerate(left)],
        [at if at in taken else mark.digest for at, mark in enumerate(right)],
        autojunk=False,
    )
    for start, other, size in matcher.get_matching_blocks():
        pairs |= {start + step: other + step for step in range(size)}
    _by_key(pairs, left, right, lambda mark: mark.digest)
    return pairs


def pair_by_place(
    pairs: Pairs,
    left: Sequence[Mark],
    right: Sequence[Mark],
    skip_left: Collection[int] = (),
    skip_right: Collection[int] = (),
) -> None:
    """Add the cells of one type that are left over, and follow the same paired cell."""
    taken, start = set(pairs.values()), 0
    for at, mark in enumerate(left):
        if at not in pairs and at not in skip_left:
            for other in range(start, len(right)):
                if other in taken:
                    break
                if other not in skip_right and right[other].digest[0] == mark.digest[0]:
                    pairs[at] = other
                    taken.add(other)
                    break
        if at in pairs:
            start = pairs[at] + 1


def _by_key(
    pairs: Pairs, left: Sequence[Mark], right: Sequence[Mark], key: Callable[[Mark], Hashable]
) -> None:
    free: dict[Hashable, list[int]] = {}
    for at in sorted(set(range(len(right))) - set(pairs.values())):
        free.setdefault(key(right[at]), []).append(at)
    for at, mark in enumerate(left):
        if at not in pairs and key(mark) and free.get(key(mark)):
            pairs[at] = free[key(mark)].pop(0)
