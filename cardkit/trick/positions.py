"""Why the trick works: where a card goes, and which cards are still possible."""

from collections.abc import Sequence

from cardkit.trick.moves import MIDDLE, T, collect_columns, deal_columns


def next_position(position: int, *, size: int = 21, place: int = MIDDLE) -> int:
    """Return where the spectator's card is after one round. Positions count from 1."""
    if position not in range(1, size + 1):
        raise ValueError(f"A position is a whole number from 1 to {size}, not {position!r}.")
    row = (position - 1) // 3 + 1
    cards_above = (place - 1) * (size // 3)
    return cards_above + row


def possible_cards(hand: Sequence[T], answers: Sequence[int]) -> list[T]:
    """Return the cards that were in the chosen column for every answer so far."""
    possible = list(hand)
    for chosen in answers:
        columns = deal_columns(hand)
        hand = collect_columns(columns, chosen)
        possible = [card for card in possible if card in columns[chosen - 1]]
    return possible


def steer_to(position: int) -> list[int]:
    """Return the chosen column's place in each round, to bring one of 27 cards to `position`.

    A place is 1 (top), 2 (middle) or 3 (bottom).
    """
    if position not in range(1, 28):
        raise ValueError(f"A position is a whole number from 1 to 27, not {position!r}.")
    cards_above = position - 1
    places = []
    for _ in range(3):
        places.append(cards_above % 3 + 1)
        cards_above //= 3
    return places
