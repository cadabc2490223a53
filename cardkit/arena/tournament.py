"""Many games between bots. Each deal is played four times, with the seats moved round."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from cardkit.arena.players import BotPlayer, FoulError, name_of
from cardkit.common.usage import UsageError, require_seed
from cardkit.eights import assignment_bot
from cardkit.eights.bots import Bot, move
from cardkit.eights.game import Game
from cardkit.eights.rules import PLAYERS
from cardkit.eights.view import Move
from cardkit.runner.shared_state import GLOBAL_RANDOM

PAR = 0.25
_Z = 1.96
# The variance of a deal's share if its four games were unrelated and won at par.
_USUAL_VARIANCE = PAR * (1 - PAR) / 4
_PRIOR_DEALS = 2


def interval(shares: Sequence[float]) -> tuple[float, float, float]:
    """Return the mean of the deals' shares, and the ends of its 95% interval.

    The four games of a deal are related, so the deal is the unit. Two made-up deals of the usual
    spread keep a few deals that happen to agree from looking certain.
    """
    mean = fmean(shares)
    squares = sum((share - mean) ** 2 for share in shares) + _PRIOR_DEALS * _USUAL_VARIANCE
    freedom = len(shares) - 1 + _PRIOR_DEALS
    t = _Z + (_Z**3 + _Z) / (4 * freedom)  # Student's t, to the first order.
    margin = t * math.sqrt(squares / freedom / len(shares))
    return mean, max(0.0, mean - margin), min(1.0, mean + margin)


@dataclass(frozen=True, slots=True)
class Forfeit:
    """A seat's foul, after so many of the game's moves."""

    seat: int
    after: int
    foul: FoulError


@dataclass(frozen=True, slots=True)
class GameRecord:
    """One game. `names` go by seat. A seat that has forfeited is never among the `winners`."""

    seed: int
    names: tuple[str, ...]
    moves: tuple[Move, ...]
    winners: tuple[int, ...]
    forfeits: tuple[Forfeit, ...]


@dataclass(frozen=True)
class Standing:
    """A bot's share of the wins for each seat that it holds, with the 95% interval, from 0 to 1."""

    name: str
    seats: int
    games: int
    share: float
    low: float
    high: float
    forfeits: int


@dataclass(frozen=True, slots=True)
class Deal:
    """One deal's games, each bot's share of them, and a name for each forfeit."""

    records: list[GameRecord]
    shares: dict[str, float]
    forfeits: list[str]


class Tournament:
    """Assignment bots fill a table of fewer than four. More than four are drawn into tables."""

    def __init__(self, bots: Sequence[Bot] | Mapping[str, Bot], seed: int | None = None) -> None:
        require_seed(seed)
        self._entries = _make_players(bots)
        self._rng = random.Random(seed)
        self._deals: list[Deal] = []

    @property
    def games(self) -> int:
        """The games that each entry has played."""
        return PLAYERS * len(self._deals)

    @property
    def records(self) -> list[GameRecord]:
        """Every game, in the order of play."""
        return [record for deal in self._deals for record in deal.records]

    def play_deal(self, keep: bool = True) -> Deal:
        """Play one more deal at every table. Unless it ends and is kept, none of it counts."""
        uniform = self._rng.random
        seed, bot_seed = int(uniform() * 2**50), int(uniform() * 2**50)
        # A new order each time, since it matters who plays after whom.
        order = sorted(self._entries, key=lambda _: uniform())
        records, forfeits = [], []
        wins: defaultdict[str, list[float]] = defaultdict(list)
        for record, scoring_seats in _play_tables(order, seed, bot_seed):
            records.append(record)
            for seat in scoring_seats:
                share = 1 / len(record.winners) if seat in record.winners else 0
                wins[record.names[seat]].append(share)
            forfeits += [f.foul.name for f in record.forfeits if f.seat in scoring_seats]
        deal = Deal(records, {name: fmean(wins[name]) for name in wins}, forfeits)
        if keep:
            self._deals.append(deal)
        return deal

    def standings(self, deals: int | None = None) -> list[Standing]:
        """Return the table after so many deals, or after all, with the best first."""
        return rank([entry.name for entry in self._entries], self._deals[:deals])


def rank(names: Sequence[str], deals: Sequence[Deal]) -> list[Standing]:
    """Return a row for each name, with the best first. A name is listed once for each seat."""
    table = [
        Standing(
            name,
            names.count(name),
            PLAYERS * len(deals),
            *interval([deal.shares[name] for deal in deals]),
            sum(deal.forfeits.count(name) for deal in deals),
        )
        for name in dict.fromkeys(names)
    ]
    return sorted(table, key=lambda standing: -standing.share)


def _play_tables(
    order: list[BotPlayer], seed: int, bot_seed: int
) -> list[tuple[GameRecord, list[int]]]:
    """Play a deal four times at each table. Return each game with the seats that score in it."""
    games, outside = [], GLOBAL_RANDOM.getstate()
    try:
        for start in range(0, len(order), PLAYERS):
            # Those who make up the last table have played already, and score nothing there.
            table, scoring = (order * 2)[start : start + PLAYERS], len(order) - start
            for turn in range(PLAYERS):
                places = [(seat + turn) % PLAYERS for seat in range(PLAYERS)]
                GLOBAL_RANDOM.seed(bot_seed + start + turn)
                record = _play([table[place] for place in places], seed)
                games.append((record, [seat for seat in range(PLAYERS) if places[seat] < scoring]))
    finally:
        GLOBAL_RANDOM.setstate(outside)
    return games


def _play(players: Sequence[BotPlayer], seed: int) -> GameRecord:
    """After a foul the assignment's bot plays that hand out, so that the others lose nothing."""
    game = Game(seed)
    forfeits: dict[int, Forfeit] = {}
    while not game.over:
        if game.seat in forfeits:
            move(game, assignment_bot)
            continue
        try:
            players[game.seat].move(game)
        except FoulError as foul:
            # The copy has no traceback, and so keeps no frames alive.
            forfeits[game.seat] = Forfeit(game.seat, len(game.moves), replace(foul))
    sizes = {seat: len(hand) for seat, hand in enumerate(game.hands) if seat not in forfeits}
    winners = tuple(seat for seat in sizes if sizes[seat] == min(sizes.values()))
    names = tuple(player.name for player in players)
    return GameRecord(seed, names, tuple(game.moves), winners, tuple(forfeits.values()))


def _make_players(bots: Sequence[Bot] | Mapping[str, Bot]) -> list[BotPlayer]:
    """Return a player for each seat. One function that is given twice has two seats."""
    named = list(bots.items()) if isinstance(bots, Mapping) else [("", bot) for bot in bots]
    if not named:
        raise UsageError("A tournament needs at least one bot, as in tournament(my_bot).")
    named += [("", assignment_bot)] * (PLAYERS - len(named))
    players: dict[tuple[str, int], BotPlayer] = {}
    for given, bot in named:
        if not callable(bot):
            raise UsageError(
                f"{bot!r:.60} is not a bot. Give each bot's name alone, with no brackets after "
                "it, and name the options: tournament(my_bot, games=1000)."
            )
        if (given, id(bot)) not in players:
            taken = {player.name for player in players.values()}
            name = str(given) or name_of(bot)
            choices = (name, *(f"{name} ({number})" for number in range(2, len(taken) + 2)))
            players[given, id(bot)] = BotPlayer(bot, next(n for n in choices if n not in taken))
    return [players[given, id(bot)] for given, bot in named]
