"""One game at the table: who sits where, and how much of it has been shown."""

from collections.abc import Sequence
from typing import Self

from cardkit.arena.players import LADDER, FoulError, Player, name_of
from cardkit.arena.tournament import GameRecord
from cardkit.eights import assignment_bot, words
from cardkit.eights.bots import move
from cardkit.eights.game import Game
from cardkit.report import Block, prose, verbatim


def foul_report(foul: FoulError, lead: str) -> list[Block]:
    """Describe what a player's code did in place of a move."""
    blocks = [prose(f"`{foul.name}` {foul.what}", lead)]
    if foul.evidence:
        blocks.append(verbatim(foul.evidence))
    if foul.meaning:
        blocks.append(prose(foul.meaning))
    return blocks


class Session:
    """`game` is what is on show. It follows the real game one move at a time, and can go back.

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
