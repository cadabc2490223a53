"""The state of an object and of all that it leads to, as data that can be compared and shown.

A state is a flat table, in which parts refer to each other by number. So a chain of any length,
or one that loops, is copied, compared and pickled without recursion.
"""

import cmath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cardkit.runner.contents import TOO_MUCH, Container, Contents, Opaque, read

OPTIONAL = "?"
"""Ends the name of an attribute that is compared only if both objects have it."""
NEGLIGIBLE = 1e-12
"""Decimals that differ by no more than this are the same, however small they are."""
_LEVELS_SHOWN = 12
_MAX_ROUNDS_OF_SORTING = 50


@dataclass(frozen=True)
class Link:
    """A reference to another part of the same state."""

    number: int


@dataclass(frozen=True)
class Part:
    """One object or container, as in `Contents`. Each value in it is a leaf or a `Link`."""

    name: str
    attributes: tuple[tuple[str, Any], ...]
    container: Container
    items: tuple[Any, ...]

    @property
    def values(self) -> list[Any]:
        """All that the part holds."""
        return [*(value for _, value in self.attributes), *self.items]

    @property
    def entries(self) -> list[tuple[Any, ...]]:
        """The items one by one, or a dictionary's in pairs."""
        if self.container == "dict":
            return list(zip(self.items[::2], self.items[1::2], strict=True))
        return [(item,) for item in self.items]


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """Plain data that stands for an object. Its attributes can be read, as in `state.x`.

    The fields have private names, so that they hide none of the object's.
    """

    _parts: tuple[Part, ...]
    _root: int = 0

    def __getattr__(self, name: str) -> Any:
        attributes = dict(root_of(self).attributes) if "_parts" in vars(self) else {}
        if name not in attributes:
            raise AttributeError(f"this object has no attribute {name!r} among its data")
        return _unfolded(self._parts, attributes[name], _LEVELS_SHOWN)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and not difference_in_states(self, other, lenient=True)

    def __hash__(self) -> int:
        return _summary(root_of(self), ())

    def __repr__(self) -> str:
        return state_text(self, 300)


def root_of(state: State) -> Part:
    """Return the part for the object itself."""
    return state._parts[state._root]


def leaves_of(state: State) -> Iterator[Any]:
    """Yield the numbers, texts and other leaves that are anywhere in a state."""
    return (value for part in state._parts for value in part.values if type(value) is not Link)


def state_of(value: object, room: int) -> tuple[State | Opaque, int]:
    """Return the state of a value that has `Contents`, and what is left of the room for items."""
    numbers = {id(value): 0}
    reached = [(value, read(value))]  # Each value is kept, or another could be given its id.

    def leaf_or_link(item: object) -> Any:
        if id(item) not in numbers:
            if type(contents := read(item)) is not Contents:
                return contents
            numbers[id(item)] = len(reached)
            reached.append((item, contents))
        return Link(numbers[id(item)])

    parts = []
    for _, (name, attributes, container, items) in reached:  # The list grows as links are followed.
        room -= 1 + len(attributes) + len(items)
        if room < 0:
            return TOO_MUCH, room
        named = tuple((label, leaf_or_link(item)) for label, item in attributes.items())
        held = list(map(leaf_or_link, items))
        if container == "set":
            held.sort(key=repr)
        parts.append(Part(name, named, container, tuple(held)))
    return State(tuple(parts)), room


def _unfolded(parts: tuple[Part, ...], value: Any, levels: int) -> Any:
    """Return one of a state's values as `plain` would give it."""
    if type(value) is not Link:
        return value
    part = parts[value.number]
    if part.name or not levels:
        return State(parts, value.number)
    items = [_unfolded(parts, item, levels - 1) for item in part.items]
    if part.container == "set":
        return set(map(_as_key, items))
    if part.container == "dict":
        return dict(zip(map(_as_key, items[::2]), items[1::2], strict=True))
    return items


def _as_key(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_as_key, value))
    return frozenset(value) if isinstance(value, set) else value


@dataclass(frozen=True)
class Difference:
    """Where two values first differ, as steps such as ".next" and "[2]", and what each has."""

    path: tuple[str, ...]
    one: Any
    other: Any


def same_leaf(one: Any, other: Any, lenient: bool = False) -> bool:
    """Whether two leaves are equal and of one type. `lenient` is as for `same`."""
    if type(one) is not type(other):
        return False
    if type(one) in (float, complex):
        are_close = cmath.isclose(one, other, abs_tol=NEGLIGIBLE)
        return are_close or cmath.isnan(one) and cmath.isnan(other)
    if type(one) is Opaque:
        digests = {one.digest, other.digest} - {""}  # A release in format 1 has recorded none.
        is_comparable = lenient or None not in digests
        return is_comparable and one.description == other.description and len(digests) < 2
    return bool(one == other)


def difference_in_states(one: State, other: State, lenient: bool = False) -> Difference | None:
    """Walk two states side by side, and return the first place at which they differ.

    It does not matter whether an object is shared or copied, except that a loop must close at the
    same place in both.
    """
    ours, theirs = _Walker(one), _Walker(other)
    compared: set[tuple[int, int]] = set()
    path: list[str] = []
    waiting: list[tuple[str, Any, Any] | None] = [("", Link(one._root), Link(other._root))]
    while waiting:
        if (step := waiting.pop()) is None:  # All that is inside a pair of parts has been compared.
            ours.ancestors.popitem()
            theirs.ancestors.popitem()
            path.pop()
            continue
        label, left, right = step
        if type(left) is not Link or type(right) is not Link:
            is_same = same_leaf(left, right, lenient)
        elif left.number in ours.ancestors or right.number in theirs.ancestors:
            is_same = ours.ancestors.get(left.number) == theirs.ancestors.get(right.number)
        elif (left.number, right.number) in compared:
            is_same = True
        else:
            pairs = _paired(ours, ours.parts[left.number], theirs, theirs.parts[right.number])
            is_same = pairs is not None
            if pairs is not None:
                compared.add((left.number, right.number))
                ours.ancestors[left.number] = theirs.ancestors[right.number] = len(path)
                path.append(label)
                waiting += [None, *reversed(pairs)]
        if not is_same:
            sides = _unfolded(ours.parts, left, 2), _unfolded(theirs.parts, right, 2)
            return Difference((*path, label)[1:], *sides)
    return None


class _Walker:
    """One side of a comparison. `ancestors` has the depth of each part that is being compared."""

    def __init__(self, state: State) -> None:
        self.parts = state._parts
        self.ancestors: dict[int, int] = {}
        self._summaries: list[int] = []

    def entries(self, part: Part) -> list[tuple[Any, ...]]:
        """Return a part's entries. A set's or a dictionary's are sorted by what they hold."""
        if part.container not in ("set", "dict"):
            return part.entries
        if not self._summaries and any(type(entry[0]) is Link for entry in part.entries):
            self._summaries = _summaries(self.parts)

        def rank(entry: tuple[Any, ...]) -> list[tuple[int, str]]:
            # Two leaves can have one hash, as -1 and -2 do.
            told_apart = entry if type(entry[0]) is Link else entry[:1]
            return [
                (_value_summary(value, self._summaries), "" if type(value) is Link else repr(value))
                for value in told_apart
            ]

        return sorted(part.entries, key=rank)


def _paired(
    ours: _Walker, left: Part, theirs: _Walker, right: Part
) -> list[tuple[str, Any, Any]] | None:
    """Return the values of two parts that must be the same, or None if their shapes differ."""
    is_alike = left.name == right.name and left.container == right.container
    if not is_alike or len(left.items) != len(right.items):
        return None
    if (pairs := _paired_attributes(dict(left.attributes), dict(right.attributes))) is None:
        return None
    for index, entries in enumerate(zip(ours.entries(left), theirs.entries(right), strict=True)):
        key = index if left.container == "list" else entries[0][0]
        label = "[…]" if type(key) is Link else f"[{leaf_text(key)}]"
        pairs += [(label, *values) for values in zip(*entries, strict=True)]
    return pairs


def _paired_attributes(
    ours: dict[str, Any], theirs: dict[str, Any]
) -> list[tuple[str, Any, Any]] | None:
    for name in ours.keys() ^ theirs.keys():
        if name.endswith(OPTIONAL):
            del (ours if name in ours else theirs)[name]
    # A private attribute may have any name. Those whose names differ are paired in their order.
    unmatched = [name for name in ours if name not in theirs]
    spare = [name for name in theirs if name not in ours]
    if len(unmatched) != len(spare) or not all(name[:1] == "_" for name in unmatched + spare):
        return None
    renamed = dict(zip(unmatched, spare, strict=True))
    return [(f".{name}", value, theirs[renamed.get(name, name)]) for name, value in ours.items()]


def _summaries(parts: Sequence[Part]) -> list[int]:
    """Return a number for each part, such that parts with the same state have the same number.

    Each round looks one link further, until that tells no more parts apart.
    """
    summaries = [0] * len(parts)
    for _ in range(_MAX_ROUNDS_OF_SORTING):
        before, summaries = summaries, [_summary(part, summaries) for part in parts]
        if len(set(summaries)) == len(set(before)):
            break
    return summaries


def _summary(part: Part, summaries: Sequence[int]) -> int:
    attributes = sorted(
        ("" if name[:1] == "_" else name, _value_summary(value, summaries))
        for name, value in part.attributes
        if not name.endswith(OPTIONAL)
    )
    entries = [tuple(_value_summary(value, summaries) for value in entry) for entry in part.entries]
    if part.container != "list":
        entries.sort()
    return hash((part.name, *attributes, *entries))


def _value_summary(value: Any, summaries: Sequence[int]) -> int:
    if type(value) is Link:
        return summaries[value.number] if summaries else 0
    if type(value) is float:  # Decimals that differ only by rounding are the same.
        return hash(f"{round(value, 9) + 0.0:.6g}")
    return hash(str(value) if type(value) is int else value)


def leaf_text(value: Any) -> str:
    """Write a leaf as Python does, with the lessons' double quotes."""
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


def state_text(state: State, limit: int) -> str:
    """Write a state as a call that could make it, such as `Point(x=1)`, as far as a limit."""
    room = limit

    def text(value: Any, ancestors: tuple[int, ...]) -> str:
        nonlocal room
        if room < 0 or type(value) is Link and len(ancestors) > _LEVELS_SHOWN:
            return "…"
        if type(value) is not Link:
            room -= len(written := leaf_text(value)) + 2
            return written
        part = state._parts[value.number]
        if value.number in ancestors:
            return f"<the same {part.name or part.container} again>"
        room -= len(part.name) + 2
        inside = (*ancestors, value.number)
        entries = [
            ": ".join(text(inner, inside) for inner in entry) for entry in part.entries[:limit]
        ]
        listed = ", ".join(sorted(entries) if part.container == "set" else entries)
        held = f"[{listed}]" if part.container == "list" else f"{{{listed}}}"
        if not part.name:
            return held if entries or part.container != "set" else "set()"
        named = [
            f"{name.removesuffix(OPTIONAL)}={text(inner, inside)}"
            for name, inner in part.attributes
        ]
        return f"{part.name}({', '.join([held, *named] if entries else named)})"

    return text(Link(state._root), ())
