"""What happens at the table, and what one player may know of it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from cardkit.playing_cards import Card

Action = Literal["play", "draw", "name"]


class Move(NamedTuple):
    """A play, a draw, or the naming of a suit.

    `suit` is the suit in force after the move, so for a draw it is the one that the player
    lacked. `card` is None for a naming, and for a draw that was someone else's.
    """

    seat: int
    action: Action
    card: Card | None
    suit: str


@dataclass(frozen=True, slots=True)
class View:
    """All that a bot is given. It holds no other hand, no card of the stock, and no seed.

    `playable` is the part of `hand` that may be played now. `pile` ends with `top`.
    `hand_sizes` goes by seat, and play passes to the next seat up.
    """

    seat: int
    hand: tuple[Card, ...]
    playable: tuple[Card, ...]
    top: Card
    suit: str
    pile: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    stock_size: int
    moves: tuple[Move, ...]

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Nothing in it can change.

    def __repr__(self) -> str:
        return (
            f"<the view from seat {self.seat}: {list(self.hand)} on {self.top}, suit {self.suit}>"
        )
