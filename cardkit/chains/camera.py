"""Find the nodes among some variables, by how they are linked and not by their names."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cardkit.blackjack import Node
from cardkit.chains.fields import as_card, fields, items
from cardkit.chains.photo import Box, Photo
from cardkit.runner.values import describe, plain

# An endless loop can make millions of nodes.
MAX_NODES = 240
_MAX_DEPTH = 3
_NO_LINK = object()


class Camera:
    """Takes snapshots of linked nodes. It keeps each node, so a later one can show it cut off."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._links: dict[object, Any] = {Node: "next"}

    def number(self, thing: Any) -> int | None:
        """Return a node's number, if this camera has seen it."""
        return self._numbers.get(id(thing))

    def photo(self, variables: Mapping[str, Any]) -> Photo:
        """Take a snapshot of the variables. An object's attributes count too, as in `self.head`."""
        self.learn(variables.values())
        pointers: dict[str, int | None] = {}
        groups, values = {}, {}
        for name, thing in self._flatten(variables):
            inside = items(thing) or []
            if thing is None or self.is_node(thing):
                pointers[name] = self._register(thing)
            elif nodes := [item for item in inside[:MAX_NODES] if self.is_node(item)]:
                groups[name] = [n for n in map(self._register, nodes) if n is not None]
            elif not callable(thing):
                values[name] = _display_value(thing)
        boxes: dict[int, Box] = {}
        while len(boxes) < min(len(self.nodes), MAX_NODES):  # Each box may find a further node.
            boxes[len(boxes)] = self._box(self.nodes[len(boxes)])
        pointers = {name: node for name, node in pointers.items() if node is None or node in boxes}
        groups = {name: [n for n in nodes if n in boxes] for name, nodes in groups.items()}
        return Photo(boxes, pointers, groups, values)

    def is_node(self, thing: Any) -> bool:
        """Whether an object's type links to its own type, or has an empty field that could."""
        return self._link(thing, fields(thing)) is not _NO_LINK

    def _link(self, thing: Any, found: dict[Any, Any] | None) -> Any:
        if not found:
            return _NO_LINK
        kind = _kind(thing, found)
        if kind in self._links:
            link = self._links[kind]
            # Any pair or dictionary may share a node's shape.
            fits = not isinstance(kind, tuple) or found[link] is None or fields(found[link])
            return link if fits else _NO_LINK
        if isinstance(thing, list | tuple) or _has_methods(type(thing)):
            return _NO_LINK
        # A lone node shows no link. It holds something, and has room for one.
        empty = [name for name, value in found.items() if value is None]
        full = [value for value in found.values() if value is not None]
        if empty and full and all(as_card(value) or fields(value) is None for value in full):
            return next((name for name in empty if "prev" not in str(name)), empty[0])
        return next((name for name in found if "next" in str(name)), _NO_LINK)

    def learn(self, things: Iterable[Any]) -> None:
        """Infer each type's link field: the one that holds an object of the same type."""
        waiting = deque(things)
        seen: set[int] = set()
        while waiting and len(seen) < MAX_NODES:
            thing = waiting.popleft()
            if id(thing) in seen:
                continue
            seen.add(id(thing))
            if (found := fields(thing)) is None:
                waiting.extend((items(thing) or ())[:_MAX_DEPTH])
                continue
            kind = _kind(thing, found)
            if kind in self._links:
                continue
            for name, value in sorted(found.items(), key=lambda item: "prev" in str(item[0])):
                if (inner := fields(value)) and _kind(value, inner) == kind and _may_link(found):
                    self._links.setdefault(kind, name)
            waiting.extend(found.values())

    def _flatten(self, variables: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
        for name, thing in variables.items():
            found = None if type(thing) in (dict, list, tuple) else fields(thing)
            if found is None or depth == _MAX_DEPTH or self.is_node(thing) or as_card(thing):
                yield name, thing
                continue
            if (inside := items(thing)) is not None:  # A class that is itself a list.
                yield name, inside
            shared = {k: v for k, v in vars(type(thing)).items() if v is None or self.is_node(v)}
            found = {k: v for k, v in shared.items() if not k.startswith("__")} | found
            yield from self._flatten({f"{name}.{k}": v for k, v in found.items()}, depth + 1)

    def _register(self, node: Any) -> int | None:
        if node is None:
            return None
        if id(node) not in self._numbers:
            self._numbers[id(node)] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[id(node)]

    def _box(self, node: Any) -> Box:
        found = fields(node) or {}
        link = self._link(node, found)
        following = found.get(link)
        rest = [value for name, value in found.items() if name != link]
        rest = [value for value in rest if type(value) is not type(node) or as_card(value)] or rest
        cards = [card for card in map(as_card, [node, *rest]) if card]
        held = cards[0] if cards else _display_value(next((v for v in rest if v is not None), None))
        if link is not _NO_LINK and link not in found:
            return Box(held, None, "nothing yet")
        if following is None or self.is_node(following):
            return Box(held, self._register(following))
        return Box(held, None, describe(_display_value(following), 30))


def _kind(thing: Any, found: dict[Any, Any]) -> object:
    return (type(thing), *found) if type(thing) in (dict, list, tuple) else type(thing)


def _may_link(found: dict[Any, Any]) -> bool:
    """Whether the fields could be a node's. Two piles in a list are no chain."""
    return not all(type(value) is list for value in found.values())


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
