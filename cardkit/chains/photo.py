"""A snapshot of linked nodes and variables, as plain data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from cardkit.runner.values import describe

_MAX_ALIKE = 6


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
        found: set[int] = set()
        for node in [*self.pointers.values(), *(n for g in self.groups.values() for n in g)]:
            if node not in found:
                found.update(self.chain(node))
        return found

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

    def lines(self, say: Callable[[Any], str] = describe, arrow: str = " → ") -> Iterator[str]:
        """Yield the photo in words, a line for each stretch."""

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
            for one, alike in groupby(tagged(node, say(self.boxes[node].card)) for node in run):
                count = len(list(alike))
                said += [one] * count if count <= _MAX_ALIKE else [one, f"{count - 1} more like it"]
            words = arrow.join([*said, end])
            yield words if run[0] in self.reachable else f"Cut off: {words}"
        if self.names(None):
            yield tagged(None, "None")
