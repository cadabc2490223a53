"""Find where a student's deck keeps its cards, and how it writes them, whatever its names are."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import reduce
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple, Self

from cardkit.playing_cards import RANK_SPELLINGS, RANKS, SUIT_SPELLINGS, card
from cardkit.runner.chains import MAX_NODES, fields, items

SIZE = 52
ACE = 1
MAX_DEPTH = 3

Path = tuple[Any, ...]
"""The attributes or keys that lead from one object to another."""
Reading = dict[Any, int]
"""One way to understand a deck's ranks. It gives each a number from 1 for an ace to 13."""

_CONTAINERS = (list, tuple, dict)
_MOST_MEMBERS = 6
_SHORTEST_CHAIN, _SHORTEST_COLLECTION = 3, 20
_BLANK = re.compile(r"|none|false|head|tail|end|dummy|sentinel|start", re.I)
# How often each value comes in a field that holds the rank, the points, or the whole card.
_RANK_PATTERNS = ([4] * 13, [4] * 9 + [16], [1] * SIZE)
# Numbered ranks may begin with the ace, end with it, or have it as 11.
_RANK_ORDERS = ([*range(1, 14)], [*range(2, 14), ACE], [*range(2, 11), ACE, 11, 12, 13])


def members(thing: Any) -> dict[Any, Any]:
    """Return the fields of a home-made object, or of a short list, tuple or dictionary."""
    if type(thing) not in _CONTAINERS:
        return fields(thing) or {}
    if len(thing) > _MOST_MEMBERS:
        return {}
    return thing if type(thing) is dict else dict(enumerate(thing))


def at(thing: Any, path: Path) -> Any:
    """Return what a path leads to, or None if it breaks off."""
    try:
        for key in path:
            thing = thing[key] if type(thing) in _CONTAINERS else getattr(thing, key)
    except (AttributeError, LookupError, TypeError):
        return None
    return thing


def getter(example: Any, path: Path) -> Callable[[Any], Any]:
    """Return a quick way to follow a path from any object that is built like the example."""
    steps = [
        (itemgetter if type(at(example, path[:depth])) in _CONTAINERS else attrgetter)(key)
        for depth, key in enumerate(path)
    ]
    if not steps:
        return lambda thing: thing
    return reduce(lambda first, then: lambda thing: then(first(thing)), steps)  # type: ignore


def walk(first: Any, link: Any) -> list[Any]:
    """Return the nodes of a chain. A ring is gone round once, and any other loop many times."""
    nodes: list[Any] = []
    node, kind, following = first, type(first), getter(first, (link,))
    with suppress(AttributeError, LookupError, TypeError):
        while type(node) is kind and node is not None and len(nodes) < MAX_NODES:
            nodes.append(node)
            if (node := following(node)) is first:
                break
    return nodes


def _links(thing: Any) -> list[Any]:
    """Return the fields by which an object heads a chain."""
    alike = (key for key, part in members(thing).items() if type(part) is type(thing))
    return [key for key in alike if len(walk(thing, key)) >= _SHORTEST_CHAIN]


def holdings(thing: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield an object and all that it holds, down to the first node of each chain."""
    yield path, thing
    if len(path) < MAX_DEPTH and not _links(thing):
        for key, part in members(thing).items():
            yield from holdings(part, (*path, key))


def leaves(thing: Any, link: Any = None, path: Path = ()) -> dict[Path, Any]:
    """Return the plain values in a node or a card, without those of other nodes."""
    if isinstance(thing, Enum):  # Each run of the program makes its members anew.
        return {(*path, "_name_"): thing.name} | leaves(thing.value, None, (*path, "_value_"))
    parts = members(thing) if len(path) < MAX_DEPTH else {}
    if not parts:
        return {path: thing} if isinstance(thing, Hashable) else {}
    found: dict[Path, Any] = {}
    for key, part in parts.items():
        is_a_node = link is not None and type(part) is type(thing) not in _CONTAINERS
        if key != link and not is_a_node:
            found |= leaves(part, None, (*path, key))
    return found


class Pile(NamedTuple):
    """Where a deck keeps cards: in a chain, or in one of Python's collections if `link` is None."""

    path: Path
    link: Any = None
    has_dummy_tail: bool = False

    def nodes(self, deck: Any) -> list[Any]:
        """Return the nodes that it has now, or the items of the collection."""
        start = at(deck, self.path)
        if self.link is None:
            return (items(start) or [])[:MAX_NODES]
        return walk(start, self.link)[: -1 if self.has_dummy_tail else None]

    def __str__(self) -> str:
        return "deck" + "".join(f".{k}" if isinstance(k, str) else f"[{k}]" for k in self.path)


def piles_in(deck: Any) -> list[Pile]:
    """Return a deck's chains, the longest first, and then its large collections."""
    held = list(holdings(deck))
    if not any(_links(thing) for _, thing in held):  # The class itself may hold the chain.
        held += [((name,), thing) for name, thing in vars(type(deck)).items() if _links(thing)]
    chains = [_chain(path, thing, link) for path, thing in held for link in _links(thing)]
    chains.sort(key=lambda pile: -len(pile.nodes(deck)))
    lists = [
        Pile(path)
        for path, thing in held
        if len(items(thing) or ()) >= _SHORTEST_COLLECTION and not isinstance(thing, dict)
    ]
    return chains + lists


def _chain(path: Path, first: Any, link: Any) -> Pile:
    """Return a chain without its dummy nodes. A 0 or -1 marks one only if there are too many."""
    nodes = walk(first, link)

    def is_dummy(node: Any) -> bool:
        spare = (0, -1) if len(nodes) > SIZE else ()
        values = leaves(node, link).values()
        return all(_BLANK.fullmatch(str(value)) or value in spare for value in values)

    if is_dummy(first):
        path, nodes = (*path, link), walk(at(first, (link,)), link)
    return Pile(path, link, bool(nodes) and is_dummy(nodes[-1]))


@dataclass(frozen=True)
class Notation:
    """The fields of a node that tell its rank and its suit, and what the ranks may mean."""

    rank: Path
    suit: Path | None
    readings: Sequence[Reading]

    @classmethod
    def of(cls, nodes: Sequence[Any], link: Any) -> Self | None:
        """Return None if no field has the values of a deck's ranks."""
        columns = _columns(nodes, link)
        patterns = {path: sorted(Counter(values).values()) for path, values in columns.items()}
        ranks = [path for wanted in _RANK_PATTERNS for path in columns if patterns[path] == wanted]
        if not ranks:
            return None
        rank = next((path for path in ranks if _readings(columns[path])), ranks[0])
        suits = (p for p in columns if patterns[p] == [13] * 4 or all(map(_is_suit, columns[p])))
        return cls(rank, next(suits, None), _readings(columns[rank]))

    def labels(self, nodes: Sequence[Any]) -> list[Any]:
        """Return what tells each node's card from the others, as far as anything does."""
        if self.suit is None:
            return [at(node, self.rank) for node in nodes]
        return [(at(node, self.rank), at(node, self.suit)) for node in nodes]

    def has_every_suit(self, nodes: Sequence[Any]) -> bool:
        """Whether each rank comes in four suits, if the cards have suits."""
        ranks = {at(node, self.rank) for node in nodes}
        return self.suit is None or len(set(self.labels(nodes))) == min(4 * len(ranks), SIZE)


def _columns(nodes: Sequence[Any], link: Any) -> dict[Path, list[Any]]:
    """Return each field's value in all the nodes."""
    rows = [leaves(node, link) for node in nodes]
    paths = dict.fromkeys(path for row in rows for path in row)
    return {path: [row.get(path) for row in rows] for path in paths}


def _are_points(counts: Counter[int]) -> bool:
    return len(counts) == 10 and counts[10] == 16 and all(counts[n] == 4 for n in range(2, 10))


def _is_suit(value: object) -> bool:
    return str(value).lower() in SUIT_SPELLINGS


def _number(value: object) -> int | None:
    """Return the number of a rank or of a card's rank, which may be a name."""
    with suppress(ValueError):
        return RANKS.index(card(str(value)).rank) + 1
    for word in re.findall(r"\d+|[a-z]+", str(value).lower()):
        if word.isdigit() or word in RANK_SPELLINGS:
            return int(word) if word.isdigit() else RANKS.index(RANK_SPELLINGS[word]) + 1
    return None


def _readings(values: Sequence[Any]) -> list[Reading]:
    """Return the usual ways to understand a field of all the cards. There may be none."""
    numbers = {value: number for value in values if (number := _number(value)) is not None}
    if numbers.keys() != set(values):
        return []
    counts, least = Counter(map(numbers.__getitem__, values)), min(numbers.values())
    if _are_points(counts):
        return [{value: n if 2 <= n <= 10 else ACE for value, n in numbers.items()}]
    if sorted(counts) != list(range(least, least + len(counts))):
        return []
    indexes: list[Callable[[int], int]] = [lambda n: (n - least) % 13]
    if len(counts) == SIZE:
        indexes += [lambda n: (n - least) // 4]
    elif set(counts.values()) != {4}:
        return []
    return [
        {value: order[index(n)] for value, n in numbers.items()}
        for index in indexes
        for order in _RANK_ORDERS
    ]
