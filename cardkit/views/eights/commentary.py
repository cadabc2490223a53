"""The table's status text and its log of the game."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from cardkit.common.wording import listed
from cardkit.eights import words
from cardkit.eights.game import wanted
from cardkit.playing_cards import Card
from cardkit.report import Block, prose
from cardkit.views.eights.drawing import sort
from cardkit.views.eights.session import Session, foul_report


def status(
    session: Session, open_seats: Collection[int], playable: Sequence[Card], doubtful: bool
) -> list[Block]:
    """Return the lines above the table. `doubtful` tells that `playable` is not right."""
    game, name = session.game, session.names[session.game.seat]
    just_moved = session.yours and game.moves and game.moves[-1].seat == 0
    recent = game.moves[-1:] if just_moved else game.moves
    told = list(words.tell(recent, session.names, open_seats))
    named = bool(game.moves) and game.moves[-1].action == "name"
    latest = " ".join(told[-2:] if named else told[-1:]) or f"The first card is {game.top}."
    if game.over:
        won = not session.watched and 0 in game.winners
        return [prose(session.result(), "Well played!" if won else "Game over."), prose(latest)]
    if foul := session.foul:
        lead = f"The code of {name} went wrong." if session.winners is None else f"{name} forfeits."
        return [*foul_report(foul, lead), prose("Press Next, and the kit's bot steps in.")]
    if not session.yours:
        return [prose("", f"{name} is to move."), prose(latest)]
    if game.due == "name":
        return [prose("Which suit must the next card have?", "Name a suit."), prose(latest)]
    if doubtful:
        task = f"You need {wanted(game.top, game.suit)}."
    elif playable:
        task = f"You can play {listed(sort(playable), 'or')}."
    else:
        task = f"You need {wanted(game.top, game.suit)}. Press Draw."
    return [prose(task, "Your turn."), prose(latest)]


def log(session: Session, open_seats: Collection[int]) -> Iterator[str]:
    """Yield the whole game so far, with what the bots' code printed in its place."""
    game = session.game
    yield f"The first card is {game.pile[0]}."
    shown = len(game.moves) + bool(session.foul)
    cuts = sorted({0, shown, *(place for place in session.printed if place < shown)})
    for start, end in pairwise(cuts):
        if start in session.printed:
            yield f"Printed: {session.printed[start]}"
        yield from words.tell(game.moves[start:end], session.names, open_seats)
    if game.over:
        yield session.result()
