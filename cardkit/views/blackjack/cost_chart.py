"""A chart of how many links a shuffle follows as the deck grows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cardkit.blackjack import CardDeck, Node
from cardkit.common.usage import UsageError
from cardkit.report import BAD, Report, breakdown, prose
from cardkit.runner import LONG, Run, run
from cardkit.runner.snapshot import undone
from cardkit.views.common.charts import Chart

_SIZES = (13, 26, 52, 104, 156, 208)
_STYLES = ("o-", "s--", "^:", "D-.")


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
    return Chart(partial(_draw, costs), inches=(6.4, 4))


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


def _draw(costs: list[tuple[str, list[int]]], axes: Any) -> None:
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
