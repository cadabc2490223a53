"""Run a tournament, and show its results."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from IPython.display import display

from cardkit.arena.tournament import PAR, Standing, Tournament
from cardkit.common.usage import UsageError, require_count
from cardkit.common.wording import counted
from cardkit.eights.rules import PLAYERS
from cardkit.report import Block, Report, prose, table
from cardkit.runner.shared_state import originals
from cardkit.views.common.charts import Chart
from cardkit.views.common.progress import progress_bar
from cardkit.views.eights.session import foul_report
from cardkit.views.eights.table import EightsTable
from cardkit.views.eights.tournament_charts import draw_history, draw_standings

_MAX_GAMES = 1_000_000
_FORFEITS_SHOWN = 4
_CHARTED = 30


@originals()
def tournament(*bots: Any, games: int = 1000, seed: int | None = None) -> "Results":
    """Let bots play `games` each, and return the results. Assignment bots fill any empty seats.

    The bots may also come as one list, or as a dictionary from names to bots. `games` is rounded
    up to whole deals of four. An interrupt keeps the deals so far.
    """
    require_count(games, "games", most=_MAX_GAMES)
    together = len(bots) == 1 and isinstance(bots[0], list | tuple | Mapping)
    contest = Tournament(bots[0] if together else bots, seed)
    wanted = PLAYERS * math.ceil(games / PLAYERS)
    try:
        with progress_bar(wanted, "games") as reached:
            while contest.games < wanted:
                contest.play_deal()
                reached(contest.games)
    except KeyboardInterrupt:
        if not contest.games:
            raise
    return Results(contest, wanted)


class Results:
    """A table and a chart. `standings` has the table's rows, with the best first."""

    def __init__(self, contest: Tournament, wanted: int) -> None:
        self.standings = contest.standings()
        self._contest, self._wanted = contest, wanted
        self._records = contest.records

    def replay(self, number: int) -> EightsTable:
        """Open one of the games, counting from 1. One with a forfeit opens at that move."""
        if type(number) is not int or not 1 <= number <= len(self._records):
            raise UsageError(
                f"The games are numbered from 1 to {len(self._records):,}. There is no {number!r}."
            )
        return EightsTable._replaying(self._records[number - 1])

    def forfeited(self) -> list[int]:
        """Return the numbers of the games in which a bot forfeited."""
        return [number for number, game in enumerate(self._records, start=1) if game.forfeits]

    def plot_history(self) -> Chart:
        """Chart how the leaders' shares and intervals settled as the games went by."""
        deals = self._contest.games // PLAYERS
        stops = sorted({min(deals, 5), *(round(5 * 1.4**n) for n in range(40))} & {*range(deals)})
        tables = [self._contest.standings(stop) for stop in [*stops, deals]]
        solo = [row.name for row in self.standings if row.seats == 1]
        names = (solo or [row.name for row in self.standings])[:PLAYERS]
        return Chart(partial(draw_history, tables, names), inches=(6.4, 3.6))

    @property
    def message(self) -> str:
        """The table and the forfeits, as plain text."""
        return Report(self._blocks()).message

    def __repr__(self) -> str:
        return self.message

    def _ipython_display_(self) -> None:
        rows = self.standings[:_CHARTED]
        chart = Chart(partial(draw_standings, rows), inches=(6.4, 1.2 + 0.36 * len(rows)))
        display(Report(self._blocks()), chart)

    def _blocks(self) -> Iterator[Block]:
        games = self._contest.games
        played = f"{games:,}"
        if games < self._wanted:
            played = f"Stopped after {played} of {self._wanted:,}"
        deals = counted(games // PLAYERS, "deal")
        yield prose(f"That is {deals}, played once from each seat.", f"{played} games.")
        heads = ["Bot", "Wins", "95% interval", "Against 25%"]
        rows = [_row(standing) for standing in self.standings]
        if any(standing.forfeits for standing in self.standings):
            heads.append("Forfeits")
            for row, standing in zip(rows, self.standings, strict=True):
                row.append(f"{standing.forfeits:,}")
        yield table(heads, rows)
        yield from self._first_forfeits()

    def _first_forfeits(self) -> Iterator[Block]:
        reported: set[str] = set()
        for number in self.forfeited():
            for forfeit in self._records[number - 1].forfeits:
                if forfeit.foul.name not in reported and len(reported) < _FORFEITS_SHOWN:
                    reported.add(forfeit.foul.name)
                    yield from foul_report(forfeit.foul, f"Forfeit in game {number}.")
                    yield prose(
                        f"To watch it, keep the tournament in a variable, such as `results`, "
                        f"and run `results.replay({number})`."
                    )


def _row(row: Standing) -> list[str]:
    name = row.name + (f", each of {row.seats}" if row.seats > 1 else "")
    finding = "better" if row.low > PAR else "worse" if row.high < PAR else "too close to call"
    # An end that is nearly 25% needs a further digit to show which side it is on.
    digits = 2 if any(0 < abs(end - PAR) < 0.0005 for end in (row.low, row.high)) else 1
    return [name, f"{row.share:.1%}", f"{row.low:.{digits}%} to {row.high:.{digits}%}", finding]
