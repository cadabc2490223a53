"""A deck that notes what a student's dealer does with it."""

from cardkit.blackjack import CardDeck
from cardkit.playing_cards import Card

# An answer that plays this many hands too many is not going to stop soon.
SPARE_HANDS = 20


class Enough(BaseException):
    """Ends a call that shuffles far too often."""


class SpyDeck(CardDeck):
    """A deck that logs what is done with it.

    `calls` lists "construct", "shuffle" and each dealt card, in order.
    """

    def __init__(self, seed: int = 0, most_shuffles: int = SPARE_HANDS) -> None:
        super().__init__(seed)
        self.calls: list[str | Card] = []
        self._shuffles_left = most_shuffles

    def construct_deck(self) -> None:
        self.calls.append("construct")
        super().construct_deck()

    constructDeck = construct_deck

    def shuffle(self) -> None:
        self.calls.append("shuffle")
        self._shuffles_left -= 1
        if self._shuffles_left < 0:
            raise Enough
        super().shuffle()

    def deal(self) -> Card:
        self.calls.append(card := super().deal())
        return card

    @property
    def dealt(self) -> list[Card]:
        """Every card that was dealt."""
        return [call for call in self.calls if isinstance(call, Card)]
