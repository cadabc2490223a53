"""Write values as Python literals, and read them back.

Numbers, texts and lists stand for themselves. All else is a tuple that starts with its kind. A
literal may name a class or a function of the instructor's, which the students' file then holds.
Reading one that comes from a hand-in runs no code, and imports none.
"""

import builtins
import math
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from importlib import import_module
from random import Random
from types import FunctionType, ModuleType
from typing import Any

from cardkit.catalogue.withheld.effigies import effigy_class, replies_of
from cardkit.catalogue.withheld.source_code import lambda_text
from cardkit.checker.kinds.linked_lists import Shape
from cardkit.checker.kinds.steps import Step
from cardkit.common.nodes import Node
from cardkit.playing_cards import Card, card, cards
from cardkit.runner.chains import Box, Photo
from cardkit.runner.contents import Contents, read
from cardkit.runner.given_classes import is_an_authors
from cardkit.runner.source import INSTRUCTORS_MODULE
from cardkit.runner.states import Link, Part
from cardkit.runner.values import NamedItems, Opaque, State, describe, kind_of, plain
from cardkit.runner.variables import global_names

# Python reads no literal with more than 200 open brackets.
_MAX_DEPTH = 80
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "float": float,
    "complex": complex,
    "Fraction": Fraction,
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}
_AS_TEXT = (float, complex, Fraction, Decimal, date, datetime)
_MAPPINGS = (dict, OrderedDict, Counter)
_RECORDS = (Opaque, State, Part, Link, Photo, Box, Shape, Step)
_KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (tuple, set, frozenset, deque, *_MAPPINGS, *_RECORDS)
}


class NotDataError(Exception):
    """A value cannot be written. The message says what it is, such as "a function"."""


@dataclass
class OwnCode:
    """The instructor's code that literals have come to need. `may_go_out` is asked of each name."""

    may_go_out: Callable[[str], bool]
    names: set[str] = field(default_factory=set)
    has_effigies: bool = False

    def take(self, name: str) -> bool:
        """Note that a name is needed, if it may go out. Return whether it may."""
        self.names |= {name} if self.may_go_out(name) else set()
        return name in self.names


def encoded(value: Any, own: OwnCode | None = None) -> Any:
    """Return a literal for a value. A list or a node that is in it twice stays one object."""
    return _Writer(own).write(value, depth=0)


class _Writer:
    """Writes one value. It numbers the mutable parts, so that a second mention can refer back."""

    def __init__(self, own: OwnCode | None) -> None:
        self._own = own
        self._numbers: dict[int, int] = {}

    def write(self, item: Any, depth: int) -> Any:
        kind = type(item)
        if kind in (type(None), bool, int, str, bytes) or kind is float and math.isfinite(item):
            return item
        if id(item) in self._numbers:
            return "same", self._numbers[id(item)]
        if depth > _MAX_DEPTH:
            raise NotDataError(f"a value that is nested more than {_MAX_DEPTH} deep")
        if kind is Node:
            return "chain", *self._each(self._contents_of_chain(item), depth)
        if kind in (list, NamedItems, set, deque, *_MAPPINGS):
            self._numbers[id(item)] = len(self._numbers)
        return self._compound(item, kind, depth)

    def _compound(self, item: Any, kind: type, depth: int) -> Any:
        if kind is list and {*map(type, item)} == {Card}:
            return "cards", " ".join(map(_spelt, item))
        if kind is list:
            return self._each(item, depth)
        if kind is NamedItems:
            return "named", item._name, item._labels, *self._each(item, depth)
        if kind in (set, frozenset):
            # The members are sorted first, since they must be numbered in the order of reading.
            members = sorted(item, key=lambda member: describe(plain(member), sys.maxsize))
            return kind.__name__, *self._each(members, depth)
        if kind is tuple or kind is deque and item.maxlen is None:
            return kind.__name__, *self._each(item, depth)
        if kind in _MAPPINGS:
            return kind.__name__, *(self._each(pair, depth) for pair in item.items())
        if kind in _RECORDS:
            values = [getattr(item, field.name) for field in fields(item)]
            return kind.__name__, *self._each(values, depth)
        return (self._own and self._of_the_author(item, self._own, depth)) or _leaf(item)

    def _of_the_author(self, item: Any, own: OwnCode, depth: int) -> Any:
        """Return the literal for a class, a function or an object of the instructor's, if any."""
        if _is_an_error(item):
            return None
        if isinstance(item, FunctionType) and item.__name__ == "<lambda>":
            return self._lambda(item, own, depth)
        if isinstance(item, FunctionType | type):
            return _by_name(item, own)
        return self._instance(item, own, depth) if is_an_authors(type(item)) else None

    def _instance(self, item: Any, own: OwnCode, depth: int) -> Any:
        """An object whose class may not go out becomes an effigy."""
        kind = _by_name(type(item), own)
        if isinstance(item, Enum):
            return kind and ("made", kind, self.write(item.value, depth + 1))
        if isinstance(item, tuple) and hasattr(item, "_fields"):
            return kind and ("made", kind, *self._each(item, depth))
        if type(contents := read(item)) is not Contents or contents.container:
            return None
        own.has_effigies |= not kind
        self._numbers[id(item)] = len(self._numbers)
        labelled = [part for pair in _attributes(item).items() for part in pair]
        return "object", kind or _effigy(item), *self._each(labelled, depth)

    def _lambda(self, function: FunctionType, own: OwnCode, depth: int) -> Any:
        code, cells = function.__code__, function.__closure__ or ()
        names = [name for name in global_names(code) if name in function.__globals__]
        text = lambda_text(function) if function.__module__ == INSTRUCTORS_MODULE else ""
        if not text or function.__defaults__ or not all(map(own.take, names)):
            return None
        held = self._each((cell.cell_contents for cell in cells), depth)
        return "lambda", text, list(code.co_freevars), held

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


def _by_name(thing: Any, own: OwnCode) -> tuple[str, str] | None:
    is_at_the_top = thing.__module__ == INSTRUCTORS_MODULE and thing.__qualname__.isidentifier()
    return ("own", thing.__name__) if is_at_the_top and own.take(thing.__name__) else None


def _attributes(item: Any) -> dict[str, Any]:
    """Return an object's attributes and its slots."""
    state: Any = object.__getstate__(item)
    parts = state if isinstance(state, tuple) else [state]
    return {name: value for part in parts for name, value in (part or {}).items()}


def _effigy(item: Any) -> tuple[Any, ...]:
    """A reply that is not plain data counts as unknown."""
    replies = {}
    for name, (is_a_property, known) in replies_of(item).items():
        try:
            replies[name] = [is_a_property, encoded(known)]
        except NotDataError:
            replies[name] = [is_a_property, []]
    return "effigy", type(item).__name__, replies


def _is_an_error(item: Any) -> bool:
    return is_an_authors(item) and issubclass(item, Exception)


def _spelt(card: Card) -> str:
    return card.rank + card.suit


def _leaf(item: Any) -> tuple[Any, ...]:
    if type(item) is Card:
        return "card", _spelt(item)
    if type(item) is range:
        return "range", item.start, item.stop, item.step
    if type(item) is Random:
        return "Random", *item.getstate()
    if _is_an_error(item):  # Only its name counts.
        return "error", item.__name__, next(b for b in item.__mro__ if not _is_an_error(b)).__name__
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


def decoded(literal: Any, variables: Mapping[str, Any] = {}, may_import: bool = True) -> Any:
    """Return the value that a literal stands for, among the `variables` of the students' file.

    One from a hand-in may not name a module, or any code.
    """
    return _Reader(variables, may_import).read(literal)


class _Reader:
    """Reads one literal. It makes the mutable parts in the order in which they were numbered."""

    def __init__(self, variables: Mapping[str, Any], may_import: bool) -> None:
        self._variables, self._may_import = variables, may_import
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
        if tag == "named":
            items = self._new(NamedItems((), *parts[:2]))
            items.extend(map(self.read, parts[2:]))
            return items
        if tag == "chain":
            return self._chain(parts)
        if tag in ("own", "lambda", "made", "object") and self._may_import:
            return self._of_the_author(tag, *parts)
        return self._compound(_KINDS[tag], parts) if tag in _KINDS else _read_leaf(tag, parts)

    def _of_the_author(self, tag: str, first: Any, *rest: Any) -> Any:
        if tag == "own":
            return self._variables[first]
        if tag == "lambda":
            held = dict(zip(rest[0], map(self.read, rest[1]), strict=True))
            return eval(f"({first})", {**self._variables, **held})
        if tag == "made":
            return self.read(first)(*map(self.read, rest))
        attributes: dict[str, Any] = {}
        if first[0] == "effigy":
            replies = {name: (reply[0], decoded(reply[1])) for name, reply in first[2].items()}
            kind = effigy_class(first[1], replies, attributes)
        else:
            kind = self.read(first)
        made = self._new(object.__new__(kind))
        attributes.update(zip(rest[::2], map(self.read, rest[1::2]), strict=True))
        for name, value in attributes.items():
            object.__setattr__(made, name, value)
        return made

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
    if tag == "Random":
        (generator := Random()).setstate(tuple(parts))
        return generator
    if tag == "error":
        base = getattr(builtins, parts[1], Exception)
        return type(parts[0], (base if issubclass(base, Exception) else Exception,), {})
    if tag == "import":
        return getattr(import_module(parts[0]), parts[1]) if parts[1] else import_module(parts[0])
    return _FROM_TEXT[tag](*parts)
