"""Apply the table's options: assign players to seats, and mark the playable cards."""

from collections.abc import Callable, Mapping
from typing import Any

from cardkit import eights
from cardkit.arena.players import BotPlayer, ChoosingPlayer, FoulError, Player, name_of
from cardkit.common.usage import UsageError
from cardkit.eights import words
from cardkit.eights.game import Game
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import Card
from cardkit.runner import QUICK, run
from cardkit.runner.values import describe
from cardkit.views.eights.session import seat_names

Function = Callable[..., Any]


def seat(
    bots: object, choose_card: Function | None, choose_suit: Function | None
) -> tuple[list[Player | None], list[str]]:
    """Return each seat's player, with None for the person, and each seat's name."""
    usual: Player = BotPlayer(eights.assignment_bot)
    if choose_card or choose_suit:
        usual = ChoosingPlayer(choose_card or eights.choose_card, choose_suit or eights.choose_suit)
    players: list[Player | None] = [None, usual, usual, usual]
    names = list(words.NAMES)
    for number, bot in _by_seat(bots).items():
        players[number], names[number] = BotPlayer(bot), name_of(bot)
    return players, seat_names(names)


def _by_seat(bots: Any) -> Mapping[int, Function]:
    if callable(bots):
        bots = [bots] * (PLAYERS - 1)
    if isinstance(bots, list | tuple) and len(bots) in (PLAYERS - 1, PLAYERS):
        bots = dict(enumerate(bots, start=PLAYERS - len(bots)))
    if bots is None:
        return {}
    if not isinstance(bots, Mapping) or not all(
        type(number) is int and 0 <= number < PLAYERS and callable(bot)
        for number, bot in bots.items()
    ):
        raise UsageError(
            "`bots` takes one bot for all three opponents, a list of three or four, or seats "
            "from 0 to 3 with their bots, as in bots={2: my_bot}. Give each bot's name alone, "
            "with no brackets after it."
        )
    return bots


def playable_cards(is_playable: Function | None, game: Game) -> tuple[list[Card], FoulError | None]:
    """Return the cards that a student's function calls playable, and its first error."""
    if is_playable is None:
        return game.playable, None
    cards: list[Card] = []
    error = None
    for card in game.hands[game.seat]:
        call = f'{name_of(is_playable)}({card}, {game.top}, "{game.suit}")'
        result = run(is_playable, [card, game.top, game.suit], budget=QUICK)
        if not result.finished:
            return cards, FoulError.unfinished(call, result)
        if result.value:
            cards.append(card)
        if result.value is not (right := card in game.playable):
            advice = " Is it written yet, with a `return`?" if result.value is None else ""
            what = f"returned `{describe(result.value, 40)}`, and the rules say `{right}`.{advice}"
            error = error or FoulError(call, what)
    return cards, error
