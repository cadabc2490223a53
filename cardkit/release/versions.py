"""Describe a notebook by its cells' digests, and find the version from which a copy began.

A notebook is handed out with its version stamped into its metadata. The stamp is saved together
with the cells, so it stays true if an update is cut short or an old tab is saved over one.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cardkit.common.notebooks import source_of
from cardkit.common.usage import FROM_A_NEWER_KIT

FORMAT = 1
_STAMP = "cardkit"
# The versions that were released before notebooks had a stamp.
_UNSTAMPED = Path(__file__).with_name("unstamped.json")

Cell = dict[str, Any]
Notebook = dict[str, Any]

Pairs = dict[int, int]
"""From a position on the left to a position on the right."""


class UnusableError(ValueError):
    """A file cannot be merged. The message follows its name."""


class CellMark(NamedTuple):
    """What stands for a cell. The `digest` begins with the first letter of the cell's type."""

    id: str
    digest: str


def parse(data: bytes | str) -> Notebook:
    """Return the notebook in a file, with whatever other editors have put into it."""
    try:
        notebook: Notebook = json.loads(data)
        if isinstance(notebook["cells"], list) and isinstance(notebook.get("metadata", {}), dict):
            marks_of(notebook)
            return notebook
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError):
        pass
    raise UnusableError("is damaged, or is not a notebook in UTF-8")


def serialized(notebook: Notebook) -> bytes:
    """Return the file, laid out as Jupyter does it. Half of an emoji becomes a JSON escape."""
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "backslashreplace")


def digest(data: bytes) -> str:
    """Return what stands for these contents."""
    return hashlib.sha256(data).hexdigest()[:12]


def marks_of(notebook: Notebook) -> list[CellMark]:
    """Outputs do not count, and nor does the white space that editors trim."""
    marks = []
    for cell in notebook["cells"]:
        lines = [line.rstrip() for line in source_of(cell).strip("\n").rstrip().split("\n")]
        pictures = (cell.get("attachments") or {}).values()
        encoded = ("".join(data) for forms in pictures for data in forms.values())
        lines += sorted("".join(data.split()) for data in encoded)
        text = "\n".join(lines).encode("utf-8", "backslashreplace")
        id_ = "".join(str(cell.get("id") or "").split())
        marks.append(CellMark(id_, cell["cell_type"][0] + digest(text)))
    return marks


def version_of(notebook: Notebook) -> str:
    """Return the marks as they are stored."""
    return " ".join(f"{mark.id}:{mark.digest}" for mark in marks_of(notebook))


def marks_in(version: str) -> list[CellMark]:
    """Read them back."""
    return [CellMark(*word.rpartition(":")[::2]) for word in version.split()]


def stamped(notebook: Notebook, stamp: dict[str, Any]) -> Notebook:
    """Return a notebook with this stamp in place of any other."""
    return notebook | {"metadata": notebook.get("metadata", {}) | {_STAMP: stamp}}


def new_stamp(notebook: Notebook, made: str) -> dict[str, Any]:
    """Return the stamp for a notebook of the release that was `made` at that time."""
    return {"format": FORMAT, "made": made, "version": version_of(notebook)}


def stamp_of(notebook: Notebook) -> dict[str, Any]:
    """Return the stamp, which is empty if there is none."""
    match stamp := notebook.get("metadata", {}).get(_STAMP):
        case {"format": int(format_)} if format_ > FORMAT:
            raise UnusableError(FROM_A_NEWER_KIT)
        case {"format": int(), "made": str(), "version": str()}:
            return dict(stamp)
    return {}


def likeliest(name: str, notebook: Notebook, given: Sequence[str]) -> str:
    """For a notebook with no stamp, return the earliest version that shares most cells with it."""
    present = {mark.digest for mark in marks_of(notebook)}
    return max(
        ["", *_unstamped().get(name, ()), *given],
        key=lambda version: len(present & {mark.digest for mark in marks_in(version)}),
    )


@cache
def _unstamped() -> dict[str, list[str]]:
    return dict(json.loads(_UNSTAMPED.read_bytes())["versions"])


# --------------------------------------------------- which cell of one version is which of another


def ids_hold(left: Sequence[CellMark], right: Sequence[CellMark]) -> bool:
    """Whether the two have ids in common, and no text has gone over to another cell's id."""
    shared = {mark.id for mark in left if mark.id} & {mark.id for mark in right}
    counts = Counter(mark.digest for mark in left)
    owners = {mark.digest: mark.id for mark in left if counts[mark.digest] == 1}
    stayed = set(left) & set(right)
    return bool(shared) and not any(
        mark.id in shared and CellMark(owners[mark.digest], mark.digest) not in stayed
        for mark in right
        if mark.digest in owners
    )


def pair(left: Sequence[CellMark], right: Sequence[CellMark]) -> Pairs:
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
    left: Sequence[CellMark],
    right: Sequence[CellMark],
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
    pairs: Pairs,
    left: Sequence[CellMark],
    right: Sequence[CellMark],
    key: Callable[[CellMark], Hashable],
) -> None:
    free: dict[Hashable, list[int]] = {}
    for at in sorted(set(range(len(right))) - set(pairs.values())):
        free.setdefault(key(right[at]), []).append(at)
    for at, mark in enumerate(left):
        if at not in pairs and key(mark) and free.get(key(mark)):
            pairs[at] = free[key(mark)].pop(0)
