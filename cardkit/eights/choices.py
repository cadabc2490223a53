"""How the assignment's bot picks a card, and a suit."""

from collections.abc import Sequence

from cardkit.eights.rules import WILD
from cardkit.playing_cards import SUITS, Card


def choose_suit(hand: Sequence[Card]) -> str:
    """Return the commonest suit in what is left after the eight. A tie goes to C, D, H, S."""
    suits = [card.suit for card in hand]
    return max(SUITS, key=suits.count)


def choose_card(hand: Sequence[Card], top: Card, suit: str) -> Card | None:
    """Return the first match that is not an eight; failing that an eight; failing that None."""
    eight = None
    for card in hand:
        if card.rank == WILD:
            eight = eight or card
        elif card.suit == suit or card.rank == top.rank:
            return card
    return eight
