"""The bots' shares of the wins, with their intervals."""

from collections.abc import Sequence
from typing import Any

from cardkit.arena.tournament import PAR, Standing
from cardkit.views.common.card_art import shorten
from cardkit.views.common.charts import BLUE, INK

_STYLES = ((BLUE, "-"), ("#b34700", "--"), ("#17603f", "-."), ("#7b3294", ":"))
_MAX_NAME = 28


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
