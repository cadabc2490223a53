"""Turn whatever an answer returns into plain data that is safe to compare and to show.

Plain data is made of leaves such as numbers and cards, of lists, sets and dictionaries, of a
`State` for each object, and of an `Opaque` for whatever has no state to read. It can be pickled,
and refers to none of the student's classes.
"""

from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from itertools import repeat
from operator import is_
from typing import Any

from cardkit.runner.contents import (
    EXACT,
    MAX_ITEMS,
    SIMPLE,
    TOO_MUCH,
    Contents,
    Opaque,
    printable,
    read,
    with_article,
)
from cardkit.runner.states import (
    Difference,
    State,
    difference_in_states,
    leaf_text,
    leaves_of,
    root_of,
    same_leaf,
    state_of,
    state_text,
)

__all__ = [
    "MAX_NESTING",
    "NamedItems",
    "Opaque",
    "State",
    "copied",
    "describe",
    "difference",
    "flatten",
    "incomparable_part",
    "kind_of",
    "leaves",
    "plain",
    "printable",
    "same",
    "same_type",
]

MAX_NESTING = 12
"""A container that lies deeper than this becomes a `State`, which needs no recursion."""
_SMALL = 2**62


class NamedItems(list[Any]):
    """The items of a named tuple. It counts as a list, and is shown with its names."""

    def __init__(
        self, items: Iterable[Any] = (), name: str = "", labels: Iterable[str] = ()
    ) -> None:
        super().__init__(items)
        self._name, self._labels = name, tuple(labels)

    def __getattr__(self, label: str) -> Any:
        if label not in vars(self).get("_labels", ()):
            raise AttributeError(f"this tuple has no field {label!r}")
        return self[self._labels.index(label)]

    def __repr__(self) -> str:
        fields = (
            f"{label}={describe(item)}" for label, item in zip(self._labels, self, strict=False)
        )
        return f"{self._name}({', '.join(fields)})"


def plain(value: object, keep_tuples: bool = False) -> Any:
    """Return a deep copy in which tuples are lists and no object runs the student's code."""
    if type(value) in SIMPLE or type(value) is int and -_SMALL < value < _SMALL:
        return value
    if type(value) is list and len(value) < MAX_ITEMS and _are_simple(value):
        return value.copy()
    copier = _Copier(keep_tuples)
    result = copier.copy(value, ())
    # Whatever is shared has been copied each time that it was met. A state has it only once.
    return result if copier.room >= 0 else state_of(value, MAX_ITEMS)[0]


class _Copier:
    """Copies one value. `room` is the number of items that may still be copied."""

    def __init__(self, keep_tuples: bool) -> None:
        self.keep_tuples = keep_tuples
        self.room = MAX_ITEMS

    def copy(self, item: Any, parents: tuple[int, ...], as_key: bool = False) -> Any:
        """Return an item's plain copy. `parents` are the ids of the containers that it lies in."""
        kind = type(item)
        if kind in SIMPLE or kind is int and -_SMALL < item < _SMALL or kind is State:
            return item
        if self.room < 0:
            return TOO_MUCH
        if kind is list and len(item) < MAX_ITEMS and _are_simple(item):
            self.room -= len(item)
            return item.copy()
        if type(contents := read(item)) is not Contents:
            return contents
        if _stays_a_container(item, contents, parents, as_key):
            self.room -= len(contents.items)
            container = self._container(item, contents, (*parents, id(item)), as_key)
            if container is not None:
                return container
        state, self.room = state_of(item, self.room)
        return state

    def _container(
        self, item: Any, contents: Contents, parents: tuple[int, ...], as_key: bool
    ) -> Any:
        """Return None if two keys or members have the same state, and so would become one."""
        items = contents.items
        if contents.container == "dict":
            keys = [self.copy(key, parents, as_key=True) for key in items[::2]]
            values = [self.copy(value, parents) for value in items[1::2]]
            entries = dict(zip(keys, values, strict=True))
            return entries if len(entries) == len(keys) else None
        if contents.container == "set":
            members = {self.copy(member, parents, as_key=True) for member in items}
            if len(members) < len(items):
                return None
            return frozenset(members) if as_key else members
        if not _are_simple(items):
            items = [self.copy(inner, parents, as_key) for inner in items]
        return tuple(items) if as_key else self._sequence(item, items)

    def _sequence(self, original: Any, items: list[Any]) -> Any:
        kind = type(original)
        if kind is NamedItems:
            return NamedItems(items, original._name, original._labels)
        if not issubclass(kind, tuple):
            return items
        if type(labels := getattr(kind, "_fields", None)) is tuple:
            return NamedItems(items, kind.__name__, (text for text in labels if type(text) is str))
        return tuple(items) if self.keep_tuples else items


def _stays_a_container(
    item: Any, contents: Contents, parents: tuple[int, ...], as_key: bool
) -> bool:
    """Whether an item is copied as a list, a set or a dictionary, and not as a `State`."""
    if type(item) is NamedItems:
        return True
    if contents.name or id(item) in parents or len(parents) > MAX_NESTING:
        return False
    return not as_key or issubclass(type(item), tuple | frozenset)


def _are_simple(items: list[Any]) -> bool:
    kinds = set(map(type, items))
    return kinds <= SIMPLE or kinds == {int} and min(items) > -_SMALL and max(items) < _SMALL


def copied(value: Any, memo: dict[int, Any]) -> Any:
    """Do as `deepcopy` does, but quickly for the lists that most cases are made of."""
    if type(value) is not list or id(value) in memo:
        return deepcopy(value, memo)
    new = memo[id(value)] = []
    new += [item if type(item) in EXACT else copied(item, memo) for item in value]
    return new


def same(one: Any, other: Any, lenient: bool = False) -> bool:
    """Whether two plain values are equal and of one type: True and 1.0 are not 1.

    Decimals may differ by rounding. Objects are the same if their classes have one name and their
    states are the same. What cannot be compared, such as a function, is the same as nothing,
    unless `lenient` lets its description do. That is for telling whether something has changed.
    """
    kind = type(one)
    if kind in EXACT:
        return kind is type(other) and one == other
    if isinstance(one, list) and isinstance(other, list):
        return _same_lists(one, other, lenient)
    if kind is not type(other):
        return False
    if kind is State:
        return difference_in_states(one, other, lenient) is None
    if kind is tuple:
        return same(list(one), list(other), lenient)
    if kind in (dict, set, frozenset):
        pairs = _paired_keys(one, other, lenient)
        if pairs is None or kind is not dict:
            return pairs is not None
        return all(same(one[key], other[partner], lenient) for key, partner in pairs)
    return same_leaf(one, other, lenient)


def _same_lists(one: list[Any], other: list[Any], lenient: bool) -> bool:
    if type(one) is NamedItems and type(other) is NamedItems and one._labels != other._labels:
        return False
    if len(one) != len(other):
        return False
    # Cards and small numbers are mostly the very same objects.
    if EXACT.issuperset(map(type, one)) and all(map(is_, one, other)):
        return True
    return all(map(same, one, other, repeat(lenient)))


def _paired_keys(
    one: Collection[Any], other: Collection[Any], lenient: bool
) -> list[tuple[Any, Any]] | None:
    """Pair each key or member with one that is the same. Return None if that cannot be done."""
    if len(one) != len(other):
        return None
    spare = {key: key for key in other}
    pairs = [(key, spare.pop(key)) for key in one if key in spare]
    if not all(same(key, partner, lenient) for key, partner in pairs):
        return None
    # The rest may differ by rounding. Once both sides are sorted, a partner is soon found.
    waiting = sorted(spare, key=repr, reverse=True)
    for key in sorted((key for key in one if key not in other), key=repr):
        places = (i for i in reversed(range(len(waiting))) if same(key, waiting[i], lenient))
        if (place := next(places, None)) is None:
            return None
        pairs.append((key, waiting.pop(place)))
    return pairs


def difference(one: Any, other: Any) -> Difference | None:
    """Return the first place at which two plain values are not the same."""
    if same(one, other):
        return None
    if type(one) is type(other) is State:
        return difference_in_states(one, other)
    keys: Iterable[Any] = ()
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        keys = range(len(one))
    elif isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        keys = one
    for key in keys:
        if inner := difference(one[key], other[key]):
            return Difference((f"[{describe(key, 40)}]", *inner.path), inner.one, inner.other)
    return Difference((), one, other)


def incomparable_part(value: Any) -> Opaque | None:
    """Return the first thing in a plain value that cannot be compared, if there is one."""
    return next(
        (leaf for leaf in leaves(value) if type(leaf) is Opaque and leaf.digest is None), None
    )


def leaves(value: Any) -> Iterator[Any]:
    """Yield the numbers, texts and other leaves that are anywhere in a plain value."""
    if type(value) is State:
        yield from leaves_of(value)
    elif isinstance(value, list | tuple | set | frozenset | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def same_type(value: Any, model: Any) -> bool:
    """Whether a plain value is built like another. A set may stand for a list, and 1 for 1.0."""
    if isinstance(value, list | set) and isinstance(model, list | set):
        samples = {
            root_of(sample).name if type(sample) is State else type(sample): sample
            for sample in model
        }
        return not model or all(
            any(same_type(item, sample) for sample in samples.values()) for item in value
        )
    if type(value) is type(model) is State:
        return root_of(value).name == root_of(model).name
    return type(value) is type(model) or (type(value), type(model)) == (int, float)


def flatten(value: Any) -> list[Any]:
    """Return everything inside a plain value that is not itself a list."""
    if isinstance(value, list):
        return [leaf for item in value for leaf in flatten(item)]
    return [value]


def describe(value: Any, limit: int = 300) -> str:
    """Write a plain value as Python does, with the lessons' double quotes, cut to a limit."""
    if type(value) is State:
        text = state_text(value, limit)
    elif isinstance(value, list | tuple | set) and value and type(value) is not NamedItems:
        items = [describe(item, limit) for item in list(value)[:limit]]
        if isinstance(value, tuple):
            text = f"({', '.join(items)}{',' if len(items) == 1 else ''})"
        else:
            is_list = isinstance(value, list)
            text = f"[{', '.join(items)}]" if is_list else f"{{{', '.join(sorted(items))}}}"
    else:
        text = leaf_text(value)
    return text if len(text) <= limit else text[:limit] + " …"


def kind_of(value: object) -> str:
    """Say what any value is, such as "the number `3`" or "a list"."""
    nouns = {int: "number", float: "decimal", str: "text"}
    if noun := nouns.get(type(value)):
        return f"the {noun} `{describe(plain(value), 30)}`"
    if value is None or isinstance(value, bool):
        return f"`{value}`"
    if isinstance(value, type):
        return "a class"
    name = type(value).__name__
    if type(value) is State:
        name = root_of(value).name or root_of(value).container
    elif type(value) is NamedItems:
        name = value._name
    return (
        "a function" if callable(value) else with_article("dictionary" if name == "dict" else name)
    )
