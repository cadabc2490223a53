"""Hands and decks for the exercises' cases, and small questions about cards."""

from collections.abc import Collection, Iterable
from random import Random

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
