"""Charts of the dealer's results beside the exact odds, and of what a shuffle costs."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from cardkit.blackjack import CardDeck, Node, exact_odds, percentages
from cardkit.blackjack.dealer import BEST
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.report import BAD, Report, breakdown, prose
from cardkit.runner import LONG, Run, run
from cardkit.runner.snapshot import undone
from cardkit.views.charts import BLUE, INK, ORANGE, Chart

ODDS = cache(exact_odds)
# For a right dealer, the largest gap averages this, divided by the root of the number of hands.
_USUAL_GAP = 56

_SIZES = (13, 26, 52, 104, 156, 208)
_STYLES = ("o-", "s--", "^:", "D-.")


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


# ------------------------------------------------------------ the links that a shuffle follows


def plot_cost(*shuffles: Callable[[Node], object]) -> Chart | Report:
    """Plot the links that each `shuffle(head)` follows, beside a shuffle that relinks."""
    if not all(map(callable, shuffles)):
        raise UsageError("plot_cost needs each function's name alone, with no brackets after it.")
    costs: list[tuple[str, list[int]]] = []
    for shuffle in (*shuffles, _by_relinking):
        name = "relinking" if shuffle is _by_relinking else getattr(shuffle, "__name__", "yours")
        costs.append((name, []))
        for size in _SIZES:
            result, followed = _count_links(shuffle, size)
            if not result.finished:
                opening = prose(f"`{name}` did not finish on {size} nodes.", "No plot yet.")
                return Report([opening, *breakdown(result)], BAD)
            costs[-1][1].append(followed)
    return Chart(partial(_draw_costs, costs), inches=(6.4, 4))


def _by_relinking(head: Node) -> None:
    deck = CardDeck()
    deck.head = head
    deck.shuffle()


def _count_links(shuffle: Callable[[Node], object], size: int) -> tuple[Run, int]:
    followed = 0

    class CountingNode(Node):
        def __getattribute__(self, name: str) -> Any:
            nonlocal followed
            followed += name == "next"
            return object.__getattribute__(self, name)

    head = None
    for number in range(size):
        head = CountingNode(number, head)
    with undone(shuffle, seed=size):
        return run(shuffle, budget=LONG, through=lambda call, *_: call(head) and None), followed


def _draw_costs(costs: list[tuple[str, list[int]]], axes: Any) -> None:
    for index, (name, counts) in enumerate(costs):
        axes.plot(_SIZES, counts, _STYLES[index % len(_STYLES)], label=name.strip("_"))
        for at in (_SIZES.index(52), -1):
            place, shift = (_SIZES[at], counts[at]), (0, 6) if index < len(costs) - 1 else (0, -14)
            axes.annotate(f"{counts[at]:,}", place, shift, textcoords="offset points", ha="center")
    axes.margins(0.07, 0.1)
    axes.set_xticks(_SIZES)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.set(title="The cost of one shuffle", xlabel="Cards in the deck", ylabel="Links followed")
    axes.grid(axis="y", alpha=0.25)
    axes.legend()
