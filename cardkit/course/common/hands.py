"""Hands and decks for the exercises' cases, and small questions about cards and results."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from random import Random
from typing import Any

from cardkit.authoring import Trial, flatten
from cardkit.eights.rules import WILD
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


def are_cards(value: Any) -> bool:
    """Whether this is a list with nothing but cards in it."""
    return isinstance(value, list) and all(isinstance(item, Card) for item in value)


def seats_in(value: Any) -> list[int] | None:
    """Return the winners in order, if the value is a list of seats."""
    is_seats = isinstance(value, list | set) and all(type(seat) is int for seat in value)
    return sorted(value) if is_seats else None


def nearest(trial: Trial, allowed: Sequence[Any]) -> Any:
    """One of the right answers: if possible, the one that was returned, or else printed."""
    words = re.findall(r"[♣♢♡♠]?\w+", trial.printed)
    returned = [answer for answer in allowed if answer == trial.value]
    printed = [answer for answer in allowed if str(answer) in words]
    return (returned or printed or allowed)[0]


def swapped(cards: Iterable[Card], first: Card, second: Card) -> list[Card]:
    """Return the cards with `first` in the place of `second`, and the other way round."""
    swaps = {first: second, second: first}
    return [swaps.get(card, card) for card in cards]


def stand_ins(card: Card, in_use: Collection[Card]) -> list[Card]:
    """The idle cards that could take this one's place, with those of its own suit first."""
    idle = [other for other in full_deck() if other not in in_use]
    return sorted(idle, key=lambda other: (other.suit != card.suit, other))


def short_name(card: Card) -> str:
    """A card as someone would type it."""
    return card.rank + card.suit


def is_eight(item: object) -> bool:
    """Whether this is a card, and an eight."""
    return isinstance(item, Card) and item.rank == WILD


def commonest_suits(hand: list[Card]) -> list[str]:
    """The suits that a bot may name for this hand. Further eights may be counted or not."""
    with_eights = [card.suit for card in hand]
    without_eights = [card.suit for card in hand if not is_eight(card)]
    commonest = [
        suit
        for suits in (with_eights, without_eights)
        for suit in SUITS
        if suits.count(suit) == max(map(suits.count, SUITS))
    ]
    return list(dict.fromkeys(commonest))
