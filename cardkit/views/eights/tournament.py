"""Run a tournament between bots, and show its results as a table and charts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from IPython.display import display

from cardkit.arena.tournament import PAR, Standing, Tournament
from cardkit.common.usage import UsageError, require_count
from cardkit.common.wording import counted
from cardkit.eights.rules import PLAYERS
from cardkit.report import Block, Report, prose, table
from cardkit.runner.shared_state import originals
from cardkit.views.card_art import shorten
from cardkit.views.charts import BLUE, INK, Chart
from cardkit.views.eights.session import foul_report
from cardkit.views.eights.table import EightsTable
from cardkit.views.progress import progress_bar

_MAX_GAMES = 1_000_000
_FORFEITS_SHOWN = 4
_CHARTED = 30

_STYLES = ((BLUE, "-"), ("#b34700", "--"), ("#17603f", "-."), ("#7b3294", ":"))
_MAX_NAME = 28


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


# ------------------------------------------------------------ the charts


def _label(name: str) -> str:
    """A name as matplotlib will show it: no formula between dollars, and not hidden by a `_`."""
    name = shorten(name, _MAX_NAME).replace("$", r"\$")
    return f" {name}" if name.startswith("_") else name


def _percent(share: float) -> float:
    return round(100 * share, 2)


def draw_standings(rows: Sequence[Standing], axes: Any) -> None:
    """Draw a dot for each share on a line for its interval, with the best at the top."""
    for place, row in enumerate(rows):
        points = [_percent(share) for share in (row.low, row.share, row.high)]
        axes.plot(points, [place] * 3, "o-", markevery=[1], color=BLUE, label=_label(row.name))
        axes.vlines(points[::2], place - 0.14, place + 0.14, color=BLUE)
    axes.vlines(100 * PAR, -0.6, len(rows) - 0.4, color=INK, linestyle="--", linewidth=1)
    axes.set_yticks(range(len(rows)), [_label(row.name) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_title(f"After {rows[0].games:,} games")
    axes.set_xlabel("Percent of the wins, with the 95% interval (dashes: 25%)")
    axes.grid(axis="x", alpha=0.25)


def draw_history(tables: Sequence[Sequence[Standing]], names: Sequence[str], axes: Any) -> None:
    """Draw each bot's share after each number of games, in a band for its interval."""
    for name, (colour, dashes) in zip(names, _STYLES, strict=False):
        rows = [row for table in tables for row in table if row.name == name]
        games, shares = [row.games for row in rows], [_percent(row.share) for row in rows]
        axes.plot(games, shares, marker=".", linestyle=dashes, color=colour, label=_label(name))
        ends = [_percent(row.low) for row in rows], [_percent(row.high) for row in rows]
        axes.fill_between(games, *ends, color=colour, alpha=0.16, linewidth=0)
        for end in ends:
            axes.plot(games, end, color=colour, linewidth=0.4)
    axes.hlines(100 * PAR, tables[0][0].games, tables[-1][0].games, color=INK, linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter("")
    axes.set_title("The share so far, in its 95% interval (black line: 25%)")
    axes.set(xlabel="Games played", ylabel="Percent of the wins")
    axes.legend(frameon=False)
