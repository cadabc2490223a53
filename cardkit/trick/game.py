"""The engine: one performance of the trick, for a table or a terminal to drive."""

from collections.abc import Callable, Sequence
from typing import Generic

from cardkit.trick.moves import MIDDLE, T, collect_columns, deal_columns, require_column
from cardkit.trick.positions import next_position

ROUNDS = 3
ALWAYS_MIDDLE = (MIDDLE,) * ROUNDS
NO_CARD_FITS = "No card was in all three of those columns, so one answer must have slipped."


def final_position(size: int, places: Sequence[int] = ALWAYS_MIDDLE) -> int:
    """Return the position at which the spectator's card ends, wherever it starts."""
    if size == 0 or size % 3 != 0:
        raise ValueError(f"The trick needs three equal columns, and the hand has {size} cards.")
    if len(places) != ROUNDS or any(place not in (1, 2, 3) for place in places):
        raise ValueError(f"The places must be three numbers, each 1, 2 or 3, not {places!r}.")
    positions = set(range(1, size + 1))
    for place in places:
        positions = {next_position(position, size=size, place=place) for position in positions}
    if len(positions) > 1:
        raise ValueError(
            f"With {size} cards and the places {list(places)}, three rounds do not always bring "
            "the card to one position. Use 21 cards and the middle, or 27 cards and any places."
        )
    return positions.pop()


class Trick(Generic[T]):
    """The hands, tables and answers of one performance.

    `deal` and `collect` stand in for the reference moves. If one raises, nothing has changed.
    """

    def __init__(
        self,
        hand: Sequence[T],
        places: Sequence[int] = ALWAYS_MIDDLE,
        deal: Callable[[list[T]], list[list[T]]] | None = None,
        collect: Callable[[list[list[T]], int], list[T]] | None = None,
    ) -> None:
        self.position = final_position(len(hand), places)
        for card in hand:
            if hand.count(card) > 1:
                raise ValueError(f"The hand holds {card} more than once. Every card must differ.")
        self.places = tuple(places)
        self.hands = [list(hand)]
        self.tables: list[list[list[T]]] = []
        self.answers: list[int] = []
        self._deal = deal or deal_columns
        self._collect = collect or self._collect_in_place

    @property
    def hand(self) -> list[T]:
        """The hand as it was last collected."""
        return self.hands[-1]

    @property
    def finished(self) -> bool:
        """Whether all three answers are in."""
        return len(self.answers) == ROUNDS

    @property
    def candidates(self) -> list[T]:
        """The cards that fit every answer so far."""
        chosen = [self.tables[index][answer - 1] for index, answer in enumerate(self.answers)]
        return [card for card in self.hand if all(card in column for column in chosen)]

    @property
    def card(self) -> T | None:
        """The spectator's card, once it is certain and lies where the trick says it does."""
        found = self.hand[self.position - 1]
        return found if self.finished and self.candidates == [found] else None

    def deal(self) -> list[list[T]]:
        """Return this round's columns, dealing them if they are not on the table yet."""
        if self.finished:
            raise ValueError("The trick is over: all three answers are in.")
        if len(self.tables) == len(self.answers):
            self.tables.append(self._deal(self.hand))
        return self.tables[-1]

    def choose(self, column: int) -> None:
        """Take the spectator's answer and collect the cards."""
        require_column(column)
        self.hands.append(self._collect(self.deal(), column))
        self.answers.append(column)

    def undo(self) -> None:
        """Take back the last answer."""
        if not self.answers:
            raise ValueError("There is no answer to take back.")
        self.answers.pop()
        self.hands.pop()
        del self.tables[len(self.answers) + 1 :]

    def _collect_in_place(self, columns: list[list[T]], chosen: int) -> list[T]:
        return collect_columns(columns, chosen, place=self.places[len(self.answers)])
