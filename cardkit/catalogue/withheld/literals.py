"""Write values as Python literals, and read them back. Reading runs none of the writer's code.

Numbers, texts and lists stand for themselves. All else is a tuple that starts with its kind.
"""

import math
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable
from dataclasses import fields
from datetime import date
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from types import ModuleType
from typing import Any

from cardkit.checker.kinds.linked_lists import Shape
from cardkit.checker.kinds.steps import Step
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
    return _Writer().write(value, depth=0)


class _Writer:
    """Writes one value. It numbers the mutable parts, so that a second mention can refer back."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def write(self, item: Any, depth: int) -> Any:
        kind: Any = list if type(item) is NamedItems else type(item)
        if kind in (type(None), bool, int, str, bytes) or kind is float and math.isfinite(item):
            return item
        if id(item) in self._numbers:
            return "same", self._numbers[id(item)]
        if depth > _MAX_DEPTH:
            raise NotDataError(f"a value that is nested more than {_MAX_DEPTH} deep")
        if kind is Node:
            return "chain", *self._each(self._contents_of_chain(item), depth)
        if kind in (list, set, deque, *_MAPPINGS):
            self._numbers[id(item)] = len(self._numbers)
        return self._compound(item, kind, depth)

    def _compound(self, item: Any, kind: type, depth: int) -> Any:
        if kind is list and {*map(type, item)} == {Card}:
            return "cards", " ".join(map(_spelt, item))
        if kind is list:
            return self._each(item, depth)
        if kind in (set, frozenset):
            return kind.__name__, *sorted(self._each(item, depth), key=repr)
        if kind is tuple or kind is deque and item.maxlen is None:
            return kind.__name__, *self._each(item, depth)
        if kind in _MAPPINGS:
            return kind.__name__, *(self._each(pair, depth) for pair in item.items())
        if kind in _RECORDS:
            values = [getattr(item, field.name) for field in fields(item)]
            return kind.__name__, *self._each(values, depth)
        return _leaf(item)

    def _each(self, items: Iterable[Any], depth: int) -> list[Any]:
        return [self.write(item, depth + 1) for item in items]

    def _contents_of_chain(self, node: Any) -> list[Any]:
        """Number the nodes. Return their cards, and then whatever the last link leads to."""
        held = []
        while type(node) is Node and id(node) not in self._numbers:
            if vars(node).keys() != {"card", "next"}:
                raise NotDataError("a node with more than a card and a link")
            self._numbers[id(node)] = len(self._numbers)
            held.append(node.card)
            node = node.next
        return [*held, node]


def _spelt(card: Card) -> str:
    return card.rank + card.suit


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
    return _Reader(may_import).read(literal)


class _Reader:
    """Reads one literal. It makes the mutable parts in the order in which they were numbered."""

    def __init__(self, may_import: bool) -> None:
        self._may_import = may_import
        self._made: list[Any] = []

    def read(self, item: Any) -> Any:
        if type(item) is list:
            items = self._new([])
            items.extend(map(self.read, item))
            return items
        if type(item) is not tuple:
            return item
        tag, *parts = item
        if tag == "same":
            return self._made[parts[0]]
        if tag == "import" and not self._may_import:
            return Opaque.function(parts[1], digest="") if parts[1] else Opaque("a module")
        if tag == "cards":
            return self._new(cards(parts[0]))
        if tag == "chain":
            return self._chain(parts)
        return self._compound(_KINDS[tag], parts) if tag in _KINDS else _read_leaf(tag, parts)

    def _new(self, value: Any) -> Any:
        self._made.append(value)
        return value

    def _chain(self, parts: list[Any]) -> Any:
        nodes = [self._new(Node(None)) for _ in parts[:-1]]
        *held, end = map(self.read, parts)
        for node, value, following in zip(nodes, held, [*nodes[1:], end], strict=True):
            node.card, node.next = value, following
        return nodes[0]

    def _compound(self, kind: Any, parts: list[Any]) -> Any:
        if kind in (tuple, frozenset):
            return kind(map(self.read, parts))
        if kind in _RECORDS:
            return kind(*map(self.read, parts))
        whole = self._new(kind())
        if kind in _MAPPINGS:
            for key, entry in parts:
                key = self.read(key)
                whole[key] = self.read(entry)
        else:
            (whole.update if kind is set else whole.extend)(map(self.read, parts))
        return whole


def _read_leaf(tag: str, parts: list[Any]) -> Any:
    if tag == "card":
        return card(*parts)
    if tag == "range":
        return range(*parts)
    if tag == "import":
        return getattr(import_module(parts[0]), parts[1]) if parts[1] else import_module(parts[0])
    return _FROM_TEXT[tag](*parts)
