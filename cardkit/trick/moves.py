"""What the performer's hands do: shuffle, deal and collect."""

import random
from collections.abc import Sequence
from typing import TypeVar

from cardkit.playing_cards import Card, full_deck

T = TypeVar("T")

COLUMNS = (1, 2, 3)
TOP, MIDDLE, BOTTOM = 1, 2, 3


def shuffle_hand(hand: list[T], seed: int | None = None) -> None:
    """Shuffle the hand in place, so that every order is equally likely (Fisher-Yates)."""
    rng = random if seed is None else random.Random(seed)
    for last in range(len(hand) - 1, 0, -1):
        pick = rng.randint(0, last)
        hand[last], hand[pick] = hand[pick], hand[last]


def new_hand(size: int = 21, seed: int | None = None) -> list[Card]:
    """Return the top `size` cards of a shuffled deck."""
    if size not in range(53):
        raise ValueError(f"A hand holds from 0 to 52 cards, not {size!r}.")
    deck = full_deck()
    shuffle_hand(deck, seed)
    return deck[:size]


def deal_columns(hand: Sequence[T]) -> list[list[T]]:
    """Deal the hand into three columns, one card to each column in turn."""
    if len(hand) % 3 != 0:
        raise ValueError(f"{len(hand)} cards do not make three equal columns.")
    columns: list[list[T]] = [[], [], []]
    for index in range(len(hand)):
        columns[index % 3].append(hand[index])
    return columns


def collect_columns(
    columns: Sequence[Sequence[T]],
    chosen: int,
    order: Sequence[int] | None = None,
    *,
    place: int = MIDDLE,
) -> list[T]:
    """Pick the columns up into one hand, with the chosen column in the middle.

    `order`, such as (3, 2, 1), lists the columns from the top of the new hand; without it the
    other two go in ascending order. `place` 1 or 3 puts the chosen one on top or underneath.
    """
    if len(columns) != 3:
        raise ValueError(f"There must be three columns, not {len(columns)}.")
    hand: list[T] = []
    for number in _pick_up_order(chosen, order, place):
        hand.extend(columns[number - 1])
    return hand


def require_column(chosen: int) -> None:
    """Refuse anything but the number of a column."""
    if chosen not in COLUMNS:
        raise ValueError(f"A column is the number 1, 2 or 3, not {chosen!r}.")


def _pick_up_order(chosen: int, order: Sequence[int] | None, place: int) -> Sequence[int]:
    require_column(chosen)
    if place not in (TOP, MIDDLE, BOTTOM):
        raise ValueError(f"A place is 1 (top), 2 (middle) or 3 (bottom), not {place!r}.")
    if order is None:
        order = [number for number in COLUMNS if number != chosen]
        order.insert(place - 1, chosen)
    if sorted(order) != [1, 2, 3] or order[place - 1] != chosen:
        raise ValueError(
            f"The order must name 1, 2 and 3 once each, with the chosen column {chosen} "
            f"in place {place}. It is {order!r}."
        )
    return order
