"""Four assignment bots at full speed.

The engine deals, and the game that comes back is one of its own. In between, this loop skips the
engine's checks, which these bots cannot fail. A test holds it to the engine, move for move.
"""

from cardkit.eights.choices import choose_suit
from cardkit.eights.game import Game
from cardkit.eights.rules import PLAYERS, WILD, winners
from cardkit.eights.view import Action, Move
from cardkit.playing_cards import RANKS, SUITS, Card


def _moves(seat: int, action: Action, in_force: str = "") -> dict[str, dict[str, Move]]:
    """Every such move, ready made, by its card's suit and rank."""
    return {
        suit: {rank: Move(seat, action, Card(rank, suit), in_force or suit) for rank in RANKS}
        for suit in SUITS
    }


_PLAYS = [_moves(seat, "play") for seat in range(PLAYERS)]
_DRAWS = [{suit: _moves(seat, "draw", suit) for suit in SUITS} for seat in range(PLAYERS)]


def _draw_until_playable(
    hand: list[Card], stock: list[Card], moves: list[Move], seat: int, suit: str, rank: str
) -> Card | None:
    """Return the first card that fits, or None if the stock runs out. The hand keeps the others."""
    draws = _DRAWS[seat][suit]
    while stock:
        card = stock.pop(0)
        moves.append(draws[card.suit][card.rank])
        if card.suit == suit or card.rank == rank or card.rank == WILD:
            return card
        hand.append(card)
    return None


def play_bots(seed: int | None = None) -> Game:
    """Return a finished game of four assignment bots."""
    game = Game(seed)
    hands, stock, pile, moves = game.hands, game.stock, game.pile, game.moves
    seat, turns, suit, rank, wild = 0, 0, game.suit, game.top.rank, WILD
    while True:
        turns += 1
        hand, eight, index = hands[seat], -1, 0
        for card in hand:
            if card.rank == wild:
                eight = index if eight < 0 else eight
            elif card.suit == suit or card.rank == rank:
                del hand[index]
                break
            index += 1  # noqa: SIM113  (quicker than enumerate)
        else:
            if eight >= 0:
                card = hand.pop(eight)
            elif drawn := _draw_until_playable(hand, stock, moves, seat, suit, rank):
                card = drawn
            else:
                break
        suit, rank = card.suit, card.rank
        pile.append(card)
        moves.append(_PLAYS[seat][suit][rank])
        if rank == wild and hand:
            suit = choose_suit(hand)
            moves.append(Move(seat, "name", None, suit))
        if not (hand and stock):
            break
        seat = (seat + 1) % PLAYERS
    game.seat, game.turns, game.suit, game.top = seat, turns, suit, pile[-1]
    game.winners = winners(hands)
    return game
