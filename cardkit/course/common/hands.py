"""Hands and decks for the exercises' cases, and small questions about cards."""

from collections.abc import Collection, Hashable, Iterable
from random import Random
from typing import Any

from cardkit.authoring import flatten
from cardkit.playing_cards import SUITS, Card, full_deck
from cardkit.trick import new_hand


def counting(size: int) -> list[int]:
    """The numbers from 1 up: the hand in which a mistake is easiest to see."""
    return list(range(1, size + 1))


def some_cards(size: int, rng: Random) -> list[Card]:
    """Cards in no order."""
    return new_hand(size, seed=rng.getrandbits(32))


def shuffled_deck(rng: Random) -> list[Card]:
    """All 52 cards."""
    return rng.sample(full_deck(), 52)


def some_numbers(size: int, rng: Random) -> list[int]:
    """Numbers in no order, which cannot be taken for a position or for a heading."""
    return rng.sample(range(53, 100), size)


def transposed(table: list[list[Any]]) -> list[list[Any]]:
    """The rows of these columns, or the columns of these rows."""
    return [list(line) for line in zip(*table, strict=True)]


def card_set(value: Any) -> set[Any]:
    """All that a result holds, however it is nested."""
    items = flatten([*value] if isinstance(value, set) else value)
    return {item if isinstance(item, Hashable) else None for item in items}


def same_items(value: Any, wanted: Iterable[Any]) -> bool:
    """Whether a result is a list or a set of just these items, in any order."""
    return isinstance(value, list | set) and sorted(map(repr, value)) == sorted(map(repr, wanted))


def swapped(some: Iterable[Card], one: Card, other: Card) -> list[Card]:
    """Return the cards with `one` for `other`, and `other` for `one`."""
    return [{one: other, other: one}.get(each, each) for each in some]


def stand_ins(card: Card, in_use: Collection[Card]) -> list[Card]:
    """The idle cards that could take this one's place, with those of its own suit first."""
    idle = [other for other in full_deck() if other not in in_use]
    return sorted(idle, key=lambda other: (other.suit != card.suit, other))


def short_name(card: Card) -> str:
    """A card as someone would type it."""
    return card.rank + card.suit


def commonest_suits(hand: list[Card]) -> list[str]:
    """The suits that a bot may name for this hand. Further eights may be counted or not."""
    ways = [[card.suit for card in hand], [card.suit for card in hand if card.rank != "8"]]
    return [s for s in SUITS if any(w.count(s) == max(map(w.count, SUITS)) for w in ways)]
