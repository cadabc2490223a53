"""The dealer's results beside the exact odds, and how the gap between them closes."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from cardkit.blackjack import exact_odds, percentages
from cardkit.blackjack.dealer import BEST
from cardkit.common.wording import counted
from cardkit.views.common.charts import BLUE, INK, ORANGE

ODDS = cache(exact_odds)
# For a right dealer, the largest gap averages this, divided by the root of the number of hands.
_USUAL_GAP = 56


def largest_gap(counts: Mapping[int, int]) -> float:
    """Return how far the worst score's percentage is from the exact one."""
    shares, odds = percentages(counts), ODDS()
    return max(abs(shares.get(s, 0) - 100 * float(odds.get(s, 0))) for s in {*shares, *odds})


def draw_results(counts: Mapping[int, int], axes: Any) -> None:
    """Draw a bar for each score, with the busts set apart, and a dot for its exact chance."""
    shares, odds = percentages(counts), ODDS()
    scores = sorted({*shares, *odds})
    place = {score: score + 0.6 if score > BEST else score for score in scores}
    for label, bust, style in (
        ("stands", False, {"color": BLUE}),
        ("bust", True, {"color": ORANGE, "hatch": "//", "edgecolor": "white"}),
    ):
        group = [score for score in scores if (score > BEST) == bust]
        axes.bar([place[s] for s in group], [shares.get(s, 0) for s in group], label=label, **style)
    exact = [100 * float(chance) for chance in odds.values()]
    dots = {"markerfacecolor": "white", "markeredgecolor": INK, "label": "exact odds"}
    axes.plot([place[score] for score in odds], exact, "D", **dots)
    axes.set_xticks(list(place.values()), list(map(str, scores)))
    axes.set_title(f"How {counted(sum(counts.values()), 'hand')} ended")
    axes.set(xlabel="The dealer's final score", ylabel="Percent of hands")
    axes.legend(frameon=False, loc="upper right")


def draw_gaps(gaps: Sequence[tuple[int, float]], axes: Any) -> None:
    """Draw the largest gap after each number of hands, and the size that chance alone gives it."""
    hands = [count for count, _ in gaps]
    axes.loglog(hands, [gap for _, gap in gaps], "o-", color=BLUE, label="this run")
    ends = [hands[0], hands[-1]]
    usual = [_USUAL_GAP / math.sqrt(count) for count in ends]
    axes.loglog(ends, usual, "--", color=INK, linewidth=1, label="usual with no bug")
    powers = [math.log10(gap) for gap in (*usual, *(gap for _, gap in gaps))]
    axes.set_ylim(10 ** math.floor(min(powers)), 10 ** math.ceil(max(powers)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter(_tick_label)
    axes.minorticks_off()
    axes.set(title="The largest gap from the exact odds", xlabel="Hands played")
    axes.set_ylabel("Gap between the percentages")
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower left")


def _tick_label(count: float, _position: int) -> str:
    return f"{count / 1e6:g}\nmillion" if count >= 1e6 else f"{count:,.0f}"
