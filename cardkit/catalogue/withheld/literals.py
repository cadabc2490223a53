"""Write values as Python literals, and read them back. Reading runs none of the writer's code.

Numbers, texts and lists stand for themselves. All else is a tuple that starts with its kind.
"""

import math
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from dataclasses import fields
from datetime import date
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from types import ModuleType
from typing import Any

from cardkit.checker.kinds.classes import Step
from cardkit.checker.kinds.linked_lists import Shape
from cardkit.common.nodes import Node
from cardkit.playing_cards import Card, card, cards
from cardkit.runner.chains import Box, Photo
from cardkit.runner.states import Link, Part
from cardkit.runner.values import NamedItems, Opaque, State, kind_of

_MAX_DEPTH = 30
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "float": float,
    "complex": complex,
    "Fraction": Fraction,
    "Decimal": Decimal,
    "date": date.fromisoformat,
}
_AS_TEXT = (float, complex, Fraction, Decimal, date)
_MAPPINGS = (dict, OrderedDict, Counter)
_RECORDS = (Opaque, State, Part, Link, Photo, Box, Shape, Step)
_KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (tuple, set, frozenset, deque, *_MAPPINGS, *_RECORDS)
}


class NotDataError(Exception):
    """A value cannot be written. The message says what it is, such as "a function"."""


def encoded(value: Any) -> Any:
    """Return a literal for a value. A list or a node that is in it twice stays one object."""
    numbers: dict[int, int] = {}

    def write(item: Any, depth: int) -> Any:
        def each(items: Any) -> list[Any]:
            return [write(one, depth + 1) for one in items]

        kind: Any = list if type(item) is NamedItems else type(item)
        if kind in (type(None), bool, int, str, bytes) or kind is float and math.isfinite(item):
            return item
        if id(item) in numbers:
            return "same", numbers[id(item)]
        if depth > _MAX_DEPTH:
            raise NotDataError(f"a value that is nested more than {_MAX_DEPTH} deep")
        if kind is Node:
            held = []
            while type(item) is Node and id(item) not in numbers:
                if vars(item).keys() != {"card", "next"}:
                    raise NotDataError("a node with more than a card and a link")
                numbers[id(item)] = len(numbers)
                held.append(item.card)
                item = item.next
            return "chain", *each([*held, item])
        if kind in (list, set, deque, *_MAPPINGS):
            numbers[id(item)] = len(numbers)
        if kind is list:
            is_hand = {*map(type, item)} == {Card}
            return ("cards", " ".join(map(_spelt, item))) if is_hand else each(item)
        if kind in (set, frozenset):
            return kind.__name__, *sorted(each(item), key=repr)
        if kind is tuple or kind is deque and item.maxlen is None:
            return kind.__name__, *each(item)
        if kind in _MAPPINGS:
            return kind.__name__, *map(each, item.items())
        if kind in _RECORDS:
            return kind.__name__, *each(getattr(item, one.name) for one in fields(item))
        return _leaf(item)

    return write(value, 0)


def _spelt(one: Card) -> str:
    return one.rank + one.suit


def _leaf(item: Any) -> tuple[Any, ...]:
    if type(item) is Card:
        return "card", _spelt(item)
    if type(item) is range:
        return "range", item.start, item.stop, item.step
    if type(item) in _AS_TEXT:
        return type(item).__name__, str(item)
    if isinstance(item, ModuleType) and _is_everywhere(item.__name__):
        return "import", item.__name__, ""
    home, name = getattr(item, "__module__", ""), getattr(item, "__name__", "")
    if callable(item) and _is_everywhere(home) and getattr(sys.modules[home], name, 0) is item:
        return "import", home, name
    raise NotDataError(f"{kind_of(item)} called {name}" if name else kind_of(item))


def _is_everywhere(module: str | None) -> bool:
    """Whether a student has this module too."""
    package = str(module).partition(".")[0]
    return module in sys.modules and package in ("cardkit", *sys.stdlib_module_names)


def decoded(literal: Any, may_import: bool = True) -> Any:
    """Return the value that a literal stands for. One from a hand-in may not name a module."""
    made: list[Any] = []

    def new(empty: Any) -> Any:
        made.append(empty)
        return empty

    def read(item: Any) -> Any:
        if type(item) is list:
            (items := new([])).extend(map(read, item))
            return items
        if type(item) is not tuple:
            return item
        tag, *parts = item
        if tag == "same":
            return made[parts[0]]
        if tag == "import" and not may_import:
            return Opaque(f"the function {parts[1]}" if parts[1] else "a module")
        if tag == "cards":
            return new(cards(parts[0]))
        if tag == "chain":
            nodes = [new(Node(None)) for _ in parts[:-1]]
            *held, end = map(read, parts)
            for node, one, following in zip(nodes, held, [*nodes[1:], end], strict=True):
                node.card, node.next = one, following
            return nodes[0]
        if (kind := _KINDS.get(tag)) is None:
            return _read_leaf(tag, parts)
        if kind in (tuple, frozenset):
            return kind(map(read, parts))
        if kind in _RECORDS:
            return _KINDS[tag](*map(read, parts))
        whole = new(_KINDS[tag]())
        if kind in _MAPPINGS:
            for key, entry in parts:
                key = read(key)
                whole[key] = read(entry)
        else:
            (whole.update if kind is set else whole.extend)(map(read, parts))
        return whole

    return read(literal)


def _read_leaf(tag: str, parts: list[Any]) -> Any:
    if tag == "card":
        return card(*parts)
    if tag == "range":
        return range(*parts)
    if tag == "import":
        return getattr(import_module(parts[0]), parts[1]) if parts[1] else import_module(parts[0])
    return _FROM_TEXT[tag](*parts)
