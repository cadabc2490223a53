"""Inspect any linked list, whatever its classes and attributes are called.

A `Camera` finds the nodes among some variables by how they are linked, and takes a `Photo` of them.
None of the student's code is run.
"""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import groupby
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from cardkit.common.references import is_building_block
from cardkit.playing_cards import RANK_SPELLINGS, SUIT_SPELLINGS, Card
from cardkit.runner.source import is_homemade
from cardkit.runner.values import Opaque, describe, plain

_RANKS = RANK_SPELLINGS | {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
_MAX_NODE_KEYS = 3
_MAX_ALIKE = 6
# An endless loop can make millions of nodes.
MAX_NODES = 240
_MAX_DEPTH = 3
_NO_LINK = object()


def fields(thing: Any) -> dict[Any, Any] | None:
    """Return the fields of a home-made object, or of a small dictionary or a pair."""
    kind = type(thing)
    if kind is Card or thing is None or kind in (int, str) or isinstance(thing, (type, Enum)):
        return None
    if kind is dict:
        return thing if 0 < len(thing) <= _MAX_NODE_KEYS else None
    if kind in (list, tuple):
        return dict(enumerate(thing)) if len(thing) == 2 else None
    return _attributes(thing) if kind is SimpleNamespace or is_homemade(kind) else None


def _attributes(thing: Any) -> dict[str, Any]:
    kind = type(thing)
    if isinstance(thing, tuple):
        return dict(zip(getattr(kind, "_fields", ()), thing, strict=False))
    attributes = dict(vars(thing)) if kind.__dictoffset__ else {}
    for base in kind.__mro__[:-1]:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(slot, MemberDescriptorType) and hasattr(thing, name):
                attributes[name] = slot.__get__(thing)
    return attributes


def items(thing: Any) -> list[Any] | None:
    """Return what one of Python's own collections holds."""
    for kind in (list, tuple, deque, set, frozenset):
        if isinstance(thing, kind) and not hasattr(type(thing), "_fields"):
            return list(kind.__iter__(thing))  # type: ignore[arg-type]
    return [*dict.keys(thing), *dict.values(thing)] if isinstance(thing, dict) else None


def as_card(thing: Any) -> Card | None:
    """Return the card that a thing is: the kit's, or the student's own with a rank and a suit."""
    if type(thing) is Card:
        return thing
    members = {str(name).lstrip("_"): value for name, value in (fields(thing) or {}).items()}
    if isinstance(thing, dict) or not {"rank", "suit"} <= members.keys():
        return None
    rank, suit = (
        _RANKS.get(_spelling(members["rank"])),
        SUIT_SPELLINGS.get(_spelling(members["suit"])),
    )
    return Card(rank, suit) if rank and suit else None


def _spelling(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    return str(value).strip().lower() if type(value) in (str, int) else ""


@dataclass(frozen=True)
class Box:
    """A node. `next` is a node's number or None. `stray` describes a link that is neither."""

    card: Any
    next: int | None
    stray: str = ""


@dataclass(frozen=True)
class Photo:
    """Nodes by number; the variables that hold a node or None; lists of nodes; other values.

    A node keeps its number in every photo from one camera.
    """

    boxes: dict[int, Box]
    pointers: dict[str, int | None]
    groups: dict[str, list[int]] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)

    def chain(self, start: int | None) -> list[int]:
        """Return the nodes that are reached from one, each once."""
        seen: dict[int, None] = {}
        while start is not None and start in self.boxes and start not in seen:
            seen[start] = None
            start = self.boxes[start].next
        return list(seen)

    def cards(self, start: int | None) -> list[Any]:
        """Return what the chain from a node holds."""
        return [self.boxes[node].card for node in self.chain(start)]

    def loops(self, start: int | None) -> bool:
        """Whether the chain from a node leads back into itself."""
        chain = self.chain(start)
        return bool(chain) and self.boxes[chain[-1]].next in chain

    @cached_property
    def reachable(self) -> set[int]:
        """The nodes that some variable leads to. The others are cut off."""
        reached: set[int] = set()
        for node in [*self.pointers.values(), *(n for g in self.groups.values() for n in g)]:
            if node not in reached:
                reached.update(self.chain(node))
        return reached

    @cached_property
    def runs(self) -> list[list[int]]:
        """Every node once, in unbroken stretches: first those from variables, then the rest."""
        pointed = [node for node in self.pointers.values() if node is not None]
        alive = [*pointed, *(node for node in self.boxes if node in self.reachable)]
        runs, placed = [], set()
        for group in (alive, [node for node in self.boxes if node not in self.reachable]):
            followers = {self.boxes[node].next for node in group}
            for start in sorted(group, key=lambda node: node in followers):
                if start not in placed:
                    runs.append([node for node in self.chain(start) if node not in placed])
                    placed.update(runs[-1])
        return runs

    @cached_property
    def closers(self) -> set[int]:
        """The nodes whose links close a loop."""
        return {run[-1] for run in self.runs if self.boxes[run[-1]].next in run}

    def names(self, node: int | None) -> list[str]:
        """Return the variables that hold a node, or None."""
        return [name for name, held in self.pointers.items() if held == node]

    def lines(
        self,
        say: Callable[[Any], str] = describe,
        arrow: str = " → ",
        with_cut_off: bool = True,
        left_out: Container[int] = (),
    ) -> Iterator[str]:
        """Yield the photo in words, a line for each stretch. Nodes `left_out` are only counted."""

        def tagged(node: int | None, words: str) -> str:
            return f"[{', '.join(self.names(node))}] {words}" if self.names(node) else words

        for run in self.runs:
            last = self.boxes[run[-1]]
            if last.next is None:
                end = f"{last.stray} (not a node)" if last.stray else "None"
            elif last.next not in self.boxes:
                end = "and more"
            else:
                target = say(self.boxes[last.next].card)
                end = f"back to {target} (a loop)" if last.next in run else f"joins at {target}"
            said = []
            labels = (None if n in left_out else tagged(n, say(self.boxes[n].card)) for n in run)
            for label, alike in groupby(labels):
                said += _in_short(label, len(list(alike)))
            words = arrow.join([*said, end])
            if run[0] in self.reachable:
                yield words
            elif with_cut_off:
                yield f"Cut off: {words}"
        if self.names(None):
            yield tagged(None, "None")


def _in_short(label: str | None, count: int) -> list[str]:
    """Word some nodes in a row that are all alike, or that are left out."""
    if label is None:
        return [f"({count} more)"]
    return [label] * count if count <= _MAX_ALIKE else [label, f"{count - 1} more like it"]


class Camera:
    """Takes snapshots of linked nodes. It keeps each node, so a later one can show it cut off.

    Unless it `opens_nodes`, it only names the nodes that another one holds as its value. To copy
    each of those, with all that it leads to, takes quadratic time.
    """

    def __init__(self, opens_nodes: bool = True) -> None:
        self._opens_nodes = opens_nodes
        self.nodes: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._links: dict[object, Any] = {}

    def number(self, thing: Any) -> int | None:
        """Return a node's number, if this camera has seen it."""
        return self._numbers.get(id(thing))

    def photo(self, variables: Mapping[str, Any]) -> Photo:
        """Take a snapshot of the variables. An object's attributes count too, as in `self.head`."""
        self.learn(variables.values())
        pointers: dict[str, int | None] = {}
        groups, values = {}, {}
        for name, thing in self._flatten(variables):
            if thing is None or self.is_node(thing):
                pointers[name] = self._register(thing)
            elif numbers := self._register_items(thing):
                groups[name] = numbers
            elif not callable(thing):
                values[name] = _display_value(thing)
        boxes = self._boxes()
        pointers = {name: node for name, node in pointers.items() if node is None or node in boxes}
        groups = {name: [n for n in nodes if n in boxes] for name, nodes in groups.items()}
        return Photo(boxes, pointers, groups, values)

    def glance(self, node: Any, most: int) -> tuple[list[Any], int | str]:
        """Return what the first few nodes of a chain hold, and what comes after them.

        That is the position of a node to which the chain leads back, or else words such as "None".
        """
        boxes: dict[int | None, Box] = {}
        number = self._register(node)
        while number is not None and number not in boxes and len(boxes) < most:
            boxes[number] = last = self._box(self.nodes[number])
            number = last.next
        cards = [box.card for box in boxes.values()]
        if number in boxes:
            return cards, [*boxes].index(number)
        return cards, (last.stray or "None") if number is None else "…"

    def _register_items(self, collection: Any) -> list[int]:
        nodes = filter(self.is_node, (items(collection) or [])[:MAX_NODES])
        return [number for number in map(self._register, nodes) if number is not None]

    def _boxes(self) -> dict[int, Box]:
        boxes: dict[int, Box] = {}
        while len(boxes) < min(len(self.nodes), MAX_NODES):  # Each box may find a further node.
            boxes[len(boxes)] = self._box(self.nodes[len(boxes)])
        return boxes

    def is_node(self, thing: Any) -> bool:
        """Whether an object's type links to its own type, or has an empty field that could."""
        return self._link(thing, fields(thing)) is not _NO_LINK

    def _link(self, thing: Any, members: dict[Any, Any] | None) -> Any:
        """Return the name of the field that links a node, or _NO_LINK if this is no node."""
        if not members or members.keys() >= {"left", "right"}:  # That is a tree.
            return _NO_LINK
        if "next" in members and is_building_block(type(thing).__module__):
            return "next"
        kind = _kind(thing, members)
        if kind in self._links:
            link = self._links[kind]
            # Any pair or dictionary may share a node's shape.
            fits = not isinstance(kind, tuple) or members[link] is None or fields(members[link])
            return link if fits else _NO_LINK
        if isinstance(thing, list | tuple) or _has_methods(type(thing)):
            return _NO_LINK
        return _likely_link(members)

    def learn(self, things: Iterable[Any]) -> None:
        """Infer each type's link field: the one that holds an object of the same type."""
        waiting = deque(things)
        seen: set[int] = set()
        while waiting and len(seen) < MAX_NODES:
            thing = waiting.popleft()
            if id(thing) in seen:
                continue
            seen.add(id(thing))
            if (members := fields(thing)) is None:
                waiting.extend((items(thing) or ())[:_MAX_DEPTH])
                continue
            kind = _kind(thing, members)
            if kind in self._links:
                continue
            for name, value in sorted(members.items(), key=lambda item: "prev" in str(item[0])):
                if (inner := fields(value)) and _kind(value, inner) == kind and _may_link(members):
                    self._links.setdefault(kind, name)
            waiting.extend(members.values())

    def _flatten(self, variables: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
        for name, thing in variables.items():
            members = None if type(thing) in (dict, list, tuple) else fields(thing)
            if members is None or depth == _MAX_DEPTH or self.is_node(thing) or as_card(thing):
                yield name, thing
                continue
            if (inside := items(thing)) is not None:  # A class that is itself a list.
                yield name, inside
            shared = {k: v for k, v in vars(type(thing)).items() if v is None or self.is_node(v)}
            members = {k: v for k, v in shared.items() if not k.startswith("__")} | members
            yield from self._flatten({f"{name}.{k}": v for k, v in members.items()}, depth + 1)

    def _register(self, node: Any) -> int | None:
        if node is None:
            return None
        if id(node) not in self._numbers:
            self._numbers[id(node)] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[id(node)]

    def _box(self, node: Any) -> Box:
        members = fields(node) or {}
        link = self._link(node, members)
        following = members.get(link)
        held = _held_by(node, members, link, self._opens_nodes)
        if link is not _NO_LINK and link not in members:
            return Box(held, None, "nothing yet")
        if following is None or self.is_node(following):
            return Box(held, self._register(following))
        return Box(held, None, describe(_display_value(following), 30))


def _likely_link(members: dict[Any, Any]) -> Any:
    """Guess the link of a lone node. Such a node holds something, and has room for a link."""
    empty = [name for name, value in members.items() if value is None]
    full = [value for value in members.values() if value is not None]
    if empty and full and all(as_card(value) or fields(value) is None for value in full):
        return next((name for name in empty if "prev" not in str(name)), empty[0])
    return next((name for name in members if "next" in str(name)), _NO_LINK)


def _held_by(node: Any, members: dict[Any, Any], link: Any, opens_nodes: bool) -> Any:
    """Return what a node holds in its fields other than the link: a card, if there is one."""
    values = [value for name, value in members.items() if name != link]
    if len(values) == 1 and type(values[0]) is Card:  # As nearly every node of a deck does.
        return values[0]
    data = [value for value in values if type(value) is not type(node) or as_card(value)] or values
    if card := next(filter(None, map(as_card, [node, *data])), None):
        return card
    held = next((value for value in data if value is not None), None)
    return _display_value(held) if opens_nodes else _without_nodes(held, type(node))


def _without_nodes(held: Any, node_type: type) -> Any:
    if node_type not in map(type, (items(held) or [held])[:MAX_NODES]):
        return _display_value(held)
    return Opaque("a node" if type(held) is node_type else "several nodes")


def _kind(thing: Any, members: dict[Any, Any]) -> object:
    return (type(thing), *members) if type(thing) in (dict, list, tuple) else type(thing)


def _may_link(members: dict[Any, Any]) -> bool:
    """Whether the fields could be a node's. Two piles in a list are no chain."""
    return not all(type(value) is list for value in members.values())


def _has_methods(kind: type) -> bool:
    """Whether a class has methods other than getters and setters, as a deck has."""
    names = [name for name, item in vars(kind).items() if callable(item)]
    own = [name for name in names if not name.startswith(("_", "get", "set"))]
    return kind is not dict and (bool(own) or "__len__" in names)


def _display_value(thing: Any) -> Any:
    inside = items(thing) if type(thing) is not dict else None
    if inside and len(inside) <= MAX_NODES and all(map(as_card, inside)):
        return [as_card(item) for item in inside]
    return as_card(thing) or plain(thing)
