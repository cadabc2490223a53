"""A deck of cards on a linked list."""

import random
from collections.abc import Iterator

from cardkit.blackjack.linked import Node, length
from cardkit.common.usage import require_seed
from cardkit.playing_cards import Card, full_deck


class CardDeck:
    """A deck that starts empty. The same `seed` gives the same shuffles.

    Every card stays in one chain, which starts at `head`. Dealing only moves `top` along it, so
    the dealt cards are still there when it is time to shuffle.
    """

    def __init__(self, seed: int | None = None) -> None:
        require_seed(seed)
        self.head: Node | None = None
        self.top: Node | None = None
        self._chance = random.random if seed is None else random.Random(seed).random

    def construct_deck(self) -> None:
        """Make the deck hold the 52 cards, and nothing else."""
        self.head = None
        for card in full_deck():
            self.head = Node(card, self.head)
        self.top = self.head

    constructDeck = construct_deck  # The assignment's spelling.

    def deal(self) -> Card:
        """Return the top card, and move on to the next."""
        if self.top is None:
            raise IndexError("There are no cards left to deal.")
        card: Card = self.top.card
        self.top = self.top.next
        return card

    def shuffle(self) -> None:
        """Take back the dealt cards, and make every order equally likely (Fisher-Yates)."""
        nodes = []
        cursor = self.head
        while cursor is not None:
            nodes.append(cursor)
            cursor = cursor.next
        # Take any node that is still waiting, link it in at the front, and close the gap.
        head = None
        for last in range(len(nodes) - 1, -1, -1):
            pick = int(self._chance() * (last + 1))
            nodes[pick].next = head
            head = nodes[pick]
            nodes[pick] = nodes[last]
        self.head = self.top = head

    def __len__(self) -> int:
        return length(self.top)

    def __iter__(self) -> Iterator[Card]:
        cursor = self.top
        while cursor is not None:
            yield cursor.card
            cursor = cursor.next

    def __repr__(self) -> str:
        return f"<a CardDeck with {len(self)} cards to deal>"
