"""A chart of each card's position after each round of the trick."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cardkit.common.usage import UsageError
from cardkit.report import BAD, Report, breakdown, prose
from cardkit.runner import run
from cardkit.runner.values import describe
from cardkit.trick import next_position
from cardkit.views.charts import BLUE, Chart


def plot_positions(
    move: Callable[[int], int] = next_position, *, size: int = 21, rounds: int = 3
) -> Chart | Report:
    """Plot where a card goes, round by round, from each start. `move` makes one round."""
    if not callable(move):
        raise UsageError("plot_positions needs the function's name alone, with no brackets.")
    if size not in range(1, 101) or rounds not in range(1, 21):
        raise UsageError("plot_positions draws from 1 to 100 cards, over 1 to 20 rounds.")
    moves = {}
    for position in range(1, size + 1):
        result = run(move, [position])
        if type(result.value) not in (int, float) or result.value not in range(1, size + 1):
            call = f"`{getattr(move, '__name__', 'move')}({position})`"
            outcome = f"returned `{describe(result.value)}`, not a position from 1 to {size}."
            opening = f"{call} {outcome if result.finished else 'did not finish.'}"
            return Report([prose(opening, "No plot yet."), *breakdown(result)], BAD)
        moves[position] = result.value
    paths = [[start] for start in moves]
    for path in paths:
        for _ in range(rounds):
            path.append(moves[path[-1]])
    return Chart(partial(_draw_paths, paths), inches=(6.4, 4.6))


def _draw_paths(paths: list[list[int]], axes: Any) -> None:
    size, stops = len(paths), range(len(paths[0]))
    for path in paths:
        axes.plot(stops, path, "o-", color=BLUE, lw=1.1, ms=4, label=f"from {path[0]}")
    left = [len({path[stop] for path in paths}) for stop in stops]
    labels = [f"{stop or 'start'}\n({count} left)" for stop, count in enumerate(left)]
    axes.set_xticks(stops, labels)
    axes.set_yticks(range(1, size + 1, 1 if size <= 30 else 5))
    axes.set_ylim(size + 0.8, 0.2)
    axes.set_title(f"Where the chosen card can be, out of {size}")
    axes.set(xlabel="Rounds played", ylabel="Position from the top of the hand")
    axes.grid(axis="y", alpha=0.25)
