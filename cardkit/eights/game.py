"""The one engine. The text game, the table, the simulation and the tournament all drive it."""

import random
from collections.abc import Iterable
from functools import cache
from math import floor
from typing import Literal, Self

from cardkit.common.usage import UsageError, require_seed
from cardkit.eights.choices import choose_card
from cardkit.eights.rules import (
    HAND_SIZE,
    PLAYERS,
    WILD,
    deal_hands,
    first_card,
    is_playable,
    winners,
)
from cardkit.eights.view import Action, Move, View
from cardkit.playing_cards import SUIT_NAMES, SUITS, Card, cards, full_deck

FirstEight = Literal["reshuffle", "name"]
Deck = str | Iterable[str | Card]

_DECK = tuple(full_deck())
_DEALT = PLAYERS * HAND_SIZE


class IllegalMoveError(UsageError):
    """The rules forbid this move. The game is as it was, and the message gives the reason."""


class Game:
    """One game for four. `seat` is to move, and `due` says what kind of move that must be.

    `deck` stacks the cards, top first; a short one makes a short game. When the first card is an
    eight, "reshuffle" puts it back, and "name" lets player 0 name the suit.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        deck: Deck | None = None,
        first_eight: FirstEight = "reshuffle",
    ) -> None:
        require_seed(seed)
        if first_eight not in ("reshuffle", "name"):
            raise UsageError(f'`first_eight` is "reshuffle" or "name", not {first_eight!r}.')
        self.seed = random.getrandbits(32) if seed is None else seed
        self.deck = None if deck is None else _stacked(deck)
        self.first_eight = first_eight
        self._random = random.Random(self.seed).random
        self.stock = list(self.deck or _DECK)
        if deck is None:
            self._shuffle(self.stock)
        self.hands = deal_hands(self.stock)
        keeps_an_eight = first_eight == "name"
        self.top = self.stock.pop(0) if keeps_an_eight else first_card(self.stock, self._shuffle)
        self.pile = [self.top]
        self.suit = self.top.suit
        self.seat = 0
        self.turns = 0
        self.moves: list[Move] = []
        self.winners: list[int] = []
        self._naming = self.top.rank == WILD

    @classmethod
    def replay(
        cls,
        seed: int,
        moves: Iterable[Move],
        *,
        deck: Deck | None = None,
        first_eight: FirstEight = "reshuffle",
    ) -> Self:
        """Return the game that has made these moves. Each must be what the rules allow."""
        game = cls(seed, deck=deck, first_eight=first_eight)
        for number, move in enumerate(moves, start=1):
            _, action, card, suit = move
            game.make(action, suit if action == "name" else card)
            if game.moves[-1] != tuple(move):
                raise IllegalMoveError(f"Move {number} does not belong to this deal: {move}.")
        return game

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self.winners)

    @property
    def playable(self) -> list[Card]:
        """The cards in the hand of the player to move that fit the pile."""
        top, suit = self.top, self.suit
        return [card for card in self.hands[self.seat] if is_playable(card, top, suit)]

    @property
    def due(self) -> Action | None:
        """The one kind of move that is legal now, or None after the end."""
        if self.winners:
            return None
        if self._naming:
            return "name"
        return "play" if choose_card(self.hands[self.seat], self.top, self.suit) else "draw"

    def view(self) -> View:
        """Return what the player to move may know."""
        seat = self.seat
        moves = [
            _move(move.seat, "draw", move.suit)
            if move.action == "draw" and move.seat != seat
            else move
            for move in self.moves
        ]
        return View(
            seat=seat,
            hand=tuple(self.hands[seat]),
            playable=tuple(self.playable),
            top=self.top,
            suit=self.suit,
            pile=tuple(self.pile),
            hand_sizes=tuple(map(len, self.hands)),
            stock_size=len(self.stock),
            moves=tuple(moves),
        )

    def play(self, card: Card) -> None:
        """Put a card on the pile. After an eight, `name_suit` ends the turn."""
        hand = self.hands[self.seat]
        if self.winners or self._naming:
            raise self._refusal()
        if not isinstance(card, Card):
            raise IllegalMoveError(f"{card!r} is not a card.")
        if reason := objection(card, hand, self.top, self.suit):
            raise IllegalMoveError(reason)
        hand.remove(card)
        self.pile.append(card)
        self.top, self.suit = card, card.suit
        self.moves.append(_move(self.seat, "play", card.suit, card.rank, card.suit))
        if card.rank == WILD and hand:
            self._naming = True
        else:
            self._end_turn()

    def draw(self) -> Card:
        """Take one card from the stock. Only a player who cannot play may."""
        if self.due != "draw":
            raise self._refusal()
        card = self.stock.pop(0)
        self.hands[self.seat].append(card)
        self.moves.append(_move(self.seat, "draw", self.suit, card.rank, card.suit))
        if not self.stock and not is_playable(card, self.top, self.suit):
            self._end_turn()
        return card

    def name_suit(self, suit: str) -> None:
        """Say which suit is in force after an eight."""
        if not self._naming:
            raise self._refusal() if self.over else IllegalMoveError("Only an eight names a suit.")
        require_suit(suit)
        self.suit, self._naming = suit, False
        self.moves.append(_move(self.seat, "name", suit))
        if len(self.pile) > 1:  # Naming the suit for the first card costs no turn.
            self._end_turn()

    def make(self, action: Action, what: object = None) -> None:
        """Make a move of any kind. `what` is the card to play, or the suit to name."""
        if action == "draw":
            self.draw()
        elif action in ("play", "name"):
            (self.play if action == "play" else self.name_suit)(what)  # type: ignore[arg-type]
        else:
            raise IllegalMoveError(f'A move is "play", "draw" or "name", not {action!r}.')

    def __repr__(self) -> str:
        state = f"won by {self.winners}" if self.over else f"with player {self.seat} to {self.due}"
        return f"<a Game after {self.turns} turns, {state}>"

    def _end_turn(self) -> None:
        self.turns += 1
        if self.hands[self.seat] and self.stock:
            self.seat = (self.seat + 1) % PLAYERS
        else:
            self.winners = winners(self.hands)

    def _refusal(self) -> IllegalMoveError:
        if self.over:
            return IllegalMoveError("The game is over.")
        if self._naming:
            return IllegalMoveError("The eight needs a suit first.")
        return IllegalMoveError(f"Nobody draws while a card fits, and {self.playable[0]} fits.")

    def _shuffle(self, stock: list[Card]) -> None:
        # Of all that `random` offers, only random() is promised to stay the same in every Python.
        uniform = self._random
        for last in range(len(stock) - 1, 0, -1):
            pick = floor(uniform() * (last + 1))
            stock[last], stock[pick] = stock[pick], stock[last]


@cache
def _move(seat: int, action: Action, suit: str, *card: str) -> Move:
    """Return an interned move, which is quicker to make and smaller to keep."""
    return Move(seat, action, Card(*card) if card else None, suit)


def require_suit(suit: object) -> None:
    """Refuse anything but a suit's letter."""
    if suit not in SUITS:
        raise IllegalMoveError(f'{suit!r} is not a suit. The suits are "C", "D", "H" and "S".')


def objection(card: Card, hand: Iterable[Card], top: Card, suit: str) -> str:
    """Say why a card cannot be played from this hand. Nothing, if it can."""
    if card not in hand:
        return f"{card} is not in the hand."
    if is_playable(card, top, suit):
        return ""
    return f"{card} does not fit. It must be {wanted(top, suit)}."


def wanted(top: Card, suit: str) -> str:
    """Say what may be played, such as "a heart, a five or an eight"."""
    kind = f"a {SUIT_NAMES[suit].removesuffix('s')}"
    if top.rank == WILD:
        return f"{kind} or an eight"
    rank = top.name.split()[0]
    return f"{kind}, {'an' if rank == 'ace' else 'a'} {rank} or an eight"


def _stacked(deck: Deck) -> tuple[Card, ...]:
    try:
        stacked = cards(deck)
    except (TypeError, ValueError) as error:
        raise UsageError(f"The deck must be a list of cards. {error}") from None
    if twice := sorted({card for card in stacked if stacked.count(card) > 1}):
        raise UsageError(f"The deck has {twice[0]} more than once.")
    if len(stacked) < _DEALT + 2:
        raise UsageError(
            f"A deck needs 26 cards or more: 24 to deal, one for the pile and one for the stock. "
            f"This one has {len(stacked)}."
        )
    if all(card.rank == WILD for card in stacked[_DEALT:]):
        raise UsageError("After the deal this deck has only eights, so nothing can start the pile.")
    return tuple(stacked)
