"""One game at the table: who sits where, whose code moves, and how much has been shown."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from cardkit import eights
from cardkit.arena.players import LADDER, BotPlayer, ChoosingPlayer, FoulError, Player, name_of
from cardkit.arena.tournament import GameRecord
from cardkit.common.usage import UsageError
from cardkit.eights import assignment_bot, words
from cardkit.eights.bots import move
from cardkit.eights.game import Game
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import Card
from cardkit.report import Block, prose, verbatim
from cardkit.runner import QUICK, run
from cardkit.runner.values import describe

Function = Callable[..., Any]


def foul_report(foul: FoulError, lead: str) -> list[Block]:
    """Describe what a player's code did in place of a move."""
    blocks = [prose(f"`{foul.name}` {foul.what}", lead)]
    if foul.evidence:
        blocks.append(verbatim(foul.evidence))
    if foul.meaning:
        blocks.append(prose(foul.meaning))
    return blocks


class GameSession:
    """One game at the table, and how much of it has been shown.

    `game` is what is on show. It follows the real game one move at a time, and can go back.

    A seat whose player is None is the person's. `near` is the seat at the front of the table.
    """

    def __init__(self, game: Game, players: Sequence[Player | None], names: Sequence[str]) -> None:
        self.names, self.near = names, 0
        self.printed: dict[int, str] = {}
        self.winners: Sequence[int] | None = None
        self._real, self._players = game, players
        self._fouls: dict[int, FoulError] = {}
        self.go_to(0)

    @classmethod
    def replaying(cls, record: GameRecord) -> Self:
        """Open a tournament's game at its first forfeit, or else at its start."""
        session = cls(Game.replay(record.seed, record.moves), [], seat_names(record.names))
        session._fouls = {forfeit.after: forfeit.foul for forfeit in record.forfeits}
        session.winners = record.winners
        own = [seat for seat, name in enumerate(record.names) if record.names.count(name) == 1]
        own.sort(key=lambda seat: record.names[seat] in map(name_of, LADDER))
        session.near = [*(forfeit.seat for forfeit in record.forfeits), *own, 0][0]
        session.go_to(min(session._fouls, default=0))
        return session

    @property
    def watched(self) -> bool:
        """Whether no seat is the person's."""
        return None not in self._players

    @property
    def yours(self) -> bool:
        """Whether it is the person's move."""
        return not self.watched and not self.game.over and self._players[self.game.seat] is None

    @property
    def won(self) -> Sequence[int]:
        """The seats that have won what is on show."""
        return self.winners if self.game.over and self.winners is not None else self.game.winners

    @property
    def foul(self) -> FoulError | None:
        """What the code of the player to move did in place of this move."""
        return self._fouls.get(len(self.game.moves))

    def make(self, action: str, what: object = None) -> None:
        """Make the person's move, or raise IllegalMoveError."""
        self._real.make(action, what)  # type: ignore[arg-type]
        self.go_to(len(self._real.moves))

    def step(self) -> None:
        """Show a bot's next move, or its foul. After a foul, the assignment's bot steps in."""
        shown, real = len(self.game.moves), self._real
        if shown == len(real.moves) and not real.over:
            player = self._players[real.seat]
            if self.foul or player is None:
                move(real, assignment_bot)
            else:
                try:
                    player.move(real)
                except FoulError as foul:
                    self._fouls[shown] = foul
                if player.printed.strip():
                    self.printed[shown] = player.printed.strip()
        self.go_to(shown + 1)

    def go_to(self, shown: int) -> None:
        """Show the game after so many moves, or as near to that as it has got."""
        real = self._real
        self.game = Game.replay(
            real.seed, real.moves[: max(shown, 0)], deck=real.deck, first_eight=real.first_eight
        )

    def result(self) -> str:
        """Say who won a game that is over."""
        if list(self.won) == self.game.winners:
            return words.result(self.game.hands, self.game.winners, self.names)
        others = " and ".join(self.names[seat] for seat in self.won)
        return f"After the forfeit, the win goes to {others or 'nobody'}."


def seat_names(names: Sequence[str]) -> list[str]:
    """Tell players of one name apart by their seats."""
    return [f"{name} #{seat}" if names.count(name) > 1 else name for seat, name in enumerate(names)]


# ------------------------------------------------------------ the student's code at the table


def seat_players(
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
