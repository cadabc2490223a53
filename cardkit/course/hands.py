"""Hands for the exercises' cases."""

from random import Random

from cardkit.playing_cards import Card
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
