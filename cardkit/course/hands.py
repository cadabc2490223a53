"""Hands for the exercises' cases."""

from random import Random

from cardkit.playing_cards import SUITS, Card
from cardkit.trick import new_hand


def counting(size: int) -> list[int]:
    """The numbers from 1 up: the hand in which a mistake is easiest to see."""
    return list(range(1, size + 1))


def some_cards(size: int, dice: Random) -> list[Card]:
    """Cards in no order."""
    return new_hand(size, seed=dice.getrandbits(32))


def some_numbers(size: int, dice: Random) -> list[int]:
    """Numbers in no order, which cannot be taken for a position or for a heading."""
    return dice.sample(range(53, 100), size)


def short_name(card: Card) -> str:
    """A card as someone would type it."""
    return card.rank + card.suit


def commonest_suits(hand: list[Card]) -> list[str]:
    """The suits that a bot may name for this hand. Further eights may be counted or not."""
    ways = [[card.suit for card in hand], [card.suit for card in hand if card.rank != "8"]]
    return [s for s in SUITS if any(w.count(s) == max(map(w.count, SUITS)) for w in ways)]
