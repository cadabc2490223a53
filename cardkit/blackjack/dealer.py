"""The dealer's rules, and many hands of them."""

from collections.abc import Iterable
from typing import Any, Protocol

from cardkit.common.usage import UsageError, require_count
from cardkit.playing_cards import RANKS, Card

STANDS_ON = 17
BEST = 21
SCORES = range(17, 27)
# An ace is listed as 1. One ace in a hand may count 10 more.
POINTS = {rank: min(number, 10) for number, rank in enumerate(RANKS, start=1)}


class Deck(Protocol):
    """What the dealer needs of a deck."""

    def shuffle(self) -> object:
        """Take back the dealt cards, and shuffle."""

    def deal(self) -> Card:
        """Give up the top card."""


def hand_value(hand: Iterable[Card]) -> int:
    """Return the best total: an ace counts 11 unless that would go over 21."""
    total = 0
    has_ace = False
    for card in hand:
        total += POINTS[card.rank]
        if card.rank == "A":
            has_ace = True
    if has_ace and total + 10 <= BEST:
        return total + 10
    return total


def hard_value(hand: list[Card]) -> int:
    """Return the total with every ace as 1."""
    return sum(POINTS[card.rank] for card in hand)


def is_soft(hand: list[Card]) -> bool:
    """Whether an ace in the hand is counting as 11."""
    return hand_value(hand) > hard_value(hand)


def play_dealer(deck: Deck) -> int:
    """Draw until the hand is worth 17 or more, and return its value."""
    hand: list[Card] = []
    while hand_value(hand) < STANDS_ON:
        hand.append(deck.deal())
    return hand_value(hand)


def simulate(deck: Deck, hands: int) -> dict[int, int]:
    """Construct the deck once, play that many hands, and count each score from 17 to 26."""
    require_count(hands, "hands")
    construct(deck)
    return play_hands(deck, hands)


def play_hands(deck: Deck, hands: int) -> dict[int, int]:
    """Shuffle before each hand, and count the scores."""
    counts = dict.fromkeys(SCORES, 0)
    for _ in range(hands):
        deck.shuffle()
        counts[play_dealer(deck)] += 1
    return counts


def construct(deck: Any) -> None:
    """Fill a deck, whichever way its class spells that."""
    if isinstance(deck, type):
        raise UsageError(f"This needs a deck, and not its class. Write {deck.__name__}().")
    method = getattr(deck, "construct_deck", None) or getattr(deck, "constructDeck", None)
    if method is None:
        raise UsageError(f"This needs a deck with a construct_deck method, not {deck!r}.")
    method()
