"""The rules of Crazy Eights, on plain lists. Index 0 is the top of the stock."""

import random
from collections.abc import Callable, Sequence

from cardkit.playing_cards import Card

PLAYERS = 4
HAND_SIZE = 6
WILD = "8"


def is_playable(card: Card, top: Card, suit: str) -> bool:
    """Whether the card may go on `top` while `suit` is in force."""
    return card.suit == suit or card.rank == top.rank or card.rank == WILD


def deal_hands(stock: list[Card]) -> list[list[Card]]:
    """Take four hands of six off the stock, one card to each player in turn."""
    if len(stock) < PLAYERS * HAND_SIZE:
        raise ValueError(f"The deal takes 24 cards, and the stock has {len(stock)}.")
    hands: list[list[Card]] = [[] for _ in range(PLAYERS)]
    for _ in range(HAND_SIZE):
        for hand in hands:
            hand.append(stock.pop(0))
    return hands


def first_card(stock: list[Card], shuffle: Callable[[list[Card]], None] = random.shuffle) -> Card:
    """Take the card that starts the pile. While an eight is on top, shuffle the stock."""
    if all(card.rank == WILD for card in stock):
        raise ValueError("The stock has no card but eights, so nothing can start the pile.")
    while stock[0].rank == WILD:
        shuffle(stock)
    return stock.pop(0)


def draw_until_playable(hand: list[Card], stock: list[Card], top: Card, suit: str) -> Card | None:
    """Move cards into the hand until one is playable, and return it. None if the stock ends."""
    while stock:
        card = stock.pop(0)
        hand.append(card)
        if is_playable(card, top, suit):
            return card
    return None


def winners(hands: Sequence[Sequence[Card]]) -> list[int]:
    """Return the seats that hold the fewest cards."""
    fewest = min(len(hand) for hand in hands)
    return [seat for seat, hand in enumerate(hands) if len(hand) == fewest]
