"""A game in words, for the text game, the table's log and the checker."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from cardkit.common.wording import counted, listed
from cardkit.eights.view import Move
from cardkit.playing_cards import SUIT_NAMES, Card

NAMES = ("You", "Player 1", "Player 2", "Player 3")


def count(cards: int) -> str:
    """Such as "1 card" or "2 cards"."""
    return counted(cards, "card")


def tell(
    moves: Sequence[Move], names: Sequence[str] = NAMES, open_seats: Collection[int] = (0,)
) -> Iterator[str]:
    """Yield a sentence for each move. Draws in a row share one, and only open seats' are named."""
    for (seat, action), group in groupby(moves, key=lambda move: move[:2]):
        run = list(group)
        if action == "draw" and seat not in open_seats:
            yield f"{names[seat]} drew {count(len(run))}."
        elif action == "draw":
            yield f"{names[seat]} drew {' '.join(str(move.card) for move in run)}."
        elif action == "play":
            yield f"{names[seat]} played {run[0].card}."
        else:
            yield f"{names[seat]} named {SUIT_NAMES[run[0].suit]}."


def holding(name: str, hand: Sequence[Card]) -> str:
    """Such as "Player 1: ♣2 ♡K"."""
    return f"{name}: {' '.join(map(str, hand)) or 'no cards'}"


def result(
    hands: Sequence[Sequence[Card]], winners: Sequence[int], names: Sequence[str] = NAMES
) -> str:
    """Say why the game ended, and who won."""
    who = listed((names[seat] for seat in winners), "and")
    fewest = len(hands[winners[0]])
    if not fewest:
        return f"{who} won, with no cards left."
    if len(winners) == 1:
        return f"The stock ran out. {who} won, with {count(fewest)}."
    return f"The stock ran out. {who} tied, with {count(fewest)} each."
