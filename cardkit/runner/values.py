"""Turn whatever an answer returns into plain data that is safe to compare and to show."""

import math
import numbers
import re
import sys
from collections import UserList, deque
from collections.abc import Hashable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

MAX_ITEMS = 20_000
MAX_NESTING = 12
# Types that are known to be plain data as they are. A card's joins them when one is first met.
_simple: set[type] = {bool, float, type(None)}
_unchanging = {*_simple, int, str}


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for a value that is not plain data, such as a function."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def plain(value: object, keep_tuples: bool = False) -> Any:
    """Return a deep copy in which tuples are lists and no object runs the student's code."""
    room = MAX_ITEMS

    def copy(item: Any, parents: tuple[int, ...]) -> Any:
        nonlocal room
        room -= 1
        if type(item) in _simple or type(item) is int and -MAX_ITEMS < item < MAX_ITEMS:
            return item
        if type(item).__module__ == "numpy" and hasattr(item, "tolist"):
            item = item.tolist()
        if not isinstance(item, list | tuple | deque | UserList | range | set | frozenset | dict):
            return _leaf(item)
        if id(item) in parents:
            return Opaque("the same list again")
        if len(item) > room or len(parents) > MAX_NESTING:
            return Opaque("too much to show")
        parents = (*parents, id(item))
        if isinstance(item, dict):
            return {_leaf(key): copy(entry, parents) for key, entry in item.items()}
        if isinstance(item, set | frozenset):
            return {_leaf(entry) for entry in item}
        if _are_simple(entries := list(item)):
            room -= len(entries)
        else:
            entries = [copy(entry, parents) for entry in entries]
        return tuple(entries) if keep_tuples and isinstance(item, tuple) else entries

    return copy(value, ())


def _are_simple(items: list[Any]) -> bool:
    kinds = set(map(type, items))
    return kinds <= _simple or kinds == {int} and min(items) > -MAX_ITEMS and max(items) < MAX_ITEMS


def copied(value: Any, memo: dict[int, Any]) -> Any:
    """Do as `deepcopy` does, but quickly for the lists that most cases are made of."""
    if type(value) is not list or id(value) in memo:
        if (new := deepcopy(value, memo)) is value and type(value) in _simple:
            _unchanging.add(type(value))
        return new
    new = memo[id(value)] = []
    new += [item if type(item) in _unchanging else copied(item, memo) for item in value]
    return new


def _leaf(item: Any) -> Any:
    if item is None or isinstance(item, bool):
        return item
    if isinstance(item, str):
        return printable(item)
    if isinstance(item, numbers.Integral):
        return int(item) if int(item).bit_length() < 4000 else Opaque("a huge number")
    if isinstance(item, tuple):
        return tuple(_leaf(entry) for entry in item)
    if callable(item):
        return Opaque(f"the function {getattr(item, '__name__', type(item).__name__)}")
    kind = type(item)
    home = kind.__module__.partition(".")[0]
    trusted = home == "cardkit" or home in sys.stdlib_module_names
    student_made = home == "builtins" and kind not in (float, complex, bytes)
    if trusted and not student_made and isinstance(item, Hashable) and " at 0x" not in repr(item):
        if home == "cardkit" and not kind.__dictoffset__:
            _simple.add(kind)
        return item
    name = kind.__name__ + (" object" if isinstance(item, Iterator) else "")
    return Opaque(f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}")


def same(one: Any, other: Any) -> bool:
    """Whether two plain values are equal and of one type: True and 1.0 are not 1.

    Decimals may differ by rounding.
    """
    if type(one) is not type(other):
        return False
    if isinstance(one, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, Mapping):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    return math.isclose(one, other, abs_tol=1e-12) if type(one) is float else bool(one == other)


def same_type(value: Any, model: Any) -> bool:
    """Whether a plain value is built like another. A set may stand for a list, and 1 for 1.0."""
    if isinstance(value, list | set) and isinstance(model, list | set):
        samples = {type(item): item for item in model}.values()
        return not model or all(any(same_type(item, one) for one in samples) for item in value)
    return type(value) is type(model) or (type(value), type(model)) == (int, float)


def flatten(value: Any) -> list[Any]:
    """Return everything inside a plain value that is not itself a list."""
    if isinstance(value, list):
        return [leaf for item in value for leaf in flatten(item)]
    return [value]


def describe(value: Any, limit: int = 300) -> str:
    """Write a plain value as Python does, with the lessons' double quotes, cut to a limit."""
    if isinstance(value, list | tuple | set) and value:
        items = [describe(item, limit) for item in list(value)[:limit]]
        if isinstance(value, tuple):
            text = f"({', '.join(items)}{',' if len(items) == 1 else ''})"
        else:
            is_list = isinstance(value, list)
            text = f"[{', '.join(items)}]" if is_list else f"{{{', '.join(sorted(items))}}}"
    else:
        text = repr(value)
        if isinstance(value, str) and '"' not in value:
            text = f'"{text[1:-1]}"'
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
    name = "dictionary" if type(value) is dict else type(value).__name__
    return "a function" if callable(value) else f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}"


def printable(text: str) -> str:
    """Drop terminal colour codes, and escape what no notebook could store."""
    if text.isascii() and "\x1b" not in text and type(text) is str:
        return text
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    return text.encode("utf-8", "backslashreplace").decode("utf-8")
