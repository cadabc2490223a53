"""The shuffle lab's buttons, its two charts and its verdict."""

from collections import Counter
from functools import partial
from itertools import permutations
from typing import Any

import ipywidgets as widgets

from cardkit.common.fairness import landings
from cardkit.common.usage import require_count, require_seed
from cardkit.common.wording import counted
from cardkit.report import Block, prose, stack
from cardkit.views.blackjack.shuffle_lab.experiment import experiment_on
from cardkit.views.common.charts import BLUE, INK, Chart
from cardkit.views.common.live import STILL, alert, row, set_idle
from cardkit.views.common.work import WorkingView

_MORE = {f"{count:,} more": count for count in (100, 1_000, 10_000)}
_MOST = 50_000
_ENOUGH = 2_000


class ShuffleLab(WorkingView):
    """Try a shuffle many times, and show whether it is biased.

    `shuffle` is a function that takes a list or the head of a chain, or it is a class of deck.
    """

    def __init__(self, shuffle: Any, *, shuffles: int = _ENOUGH, seed: int | None = None) -> None:
        super().__init__("ck-wide", "ck-lab", code=[shuffle])
        require_count(shuffles, "shuffles", most=_MOST)
        require_seed(seed)
        self._new_experiment = partial(experiment_on, shuffle, seed)
        self._first = shuffles
        self._verdict_box = widgets.HTML().add_class("ck-picture")
        buttons = [self._button(label, partial(self._shuffle, n)) for label, n in _MORE.items()]
        self._row = row([*buttons, self._button("Start again", self._start_again)])
        self._charts = ""
        self._start_again()
        self._lay_out(above=[self._row, self._verdict_box])

    def _start_again(self) -> None:
        self._experiment, self._job = self._new_experiment(), None
        self._shuffle(self._first)

    def _shuffle(self, count: int) -> None:
        if self._job:  # What is asked for during a job is added to it.
            count += self._job.total - self._job.done
            self._experiment.test_for_bias()
        count = min(count, _MOST - len(self._experiment.orders))
        self._work(self._experiment.run_shuffles(count), count, "shuffles", self._row)

    def _show_work(self, progress: str, draw: bool) -> None:
        if progress:
            self._verdict_box.value = f'<div class="ck-status ck-brief">{progress}</div>'
            return
        if not self._experiment.trouble:
            self._experiment.test_for_bias()
        self._verdict_box.value = alert(self._status().html)
        self._picture.value = self._charts = self._draw() if self._has_results else ""

    @property
    def _has_results(self) -> bool:
        return bool(self._experiment.orders) and not self._experiment.trouble

    def _status(self) -> Block:
        experiment = self._experiment
        count = len(experiment.orders)
        tried = f"`{experiment.name}` made {counted(count, 'shuffle')}."
        tried += " That is the most that the lab keeps." if count == _MOST else ""
        if experiment.trouble:
            return stack(experiment.trouble)
        if experiment.bias:
            return prose(f"{tried} {experiment.bias}", "✗ Biased.")
        if count < _ENOUGH:
            return prose(f"{tried} A bias could hide in so few. Ask for more.", "Too soon to say.")
        return prose(f"{tried} What is uneven here is no more than chance.", "✓ No bias found.")

    def _tally(self) -> dict[str, int]:
        counts = Counter(self._experiment.threes)
        return {"".join("ABC"[i] for i in order): counts[order] for order in permutations(range(3))}

    def _draw_orders(self, axes: Any) -> None:
        tally = self._tally()
        bars = axes.bar(list(tally), list(tally.values()), color=BLUE, label="orders")
        fair = sum(tally.values()) / len(tally)
        for label, count in zip(
            axes.bar_label(bars, fmt="{:,.0f}", padding=3), tally.values(), strict=True
        ):
            label.xy = label.xy[0], max(count, fair)  # Above the line, which would cross it out.
        line = axes.axhline(fair, color=INK, linestyle="--", linewidth=1, label="a fair share")
        axes.margins(y=0.35)
        axes.legend(handles=[line], loc="upper right", frameon=False)
        axes.set(title="The six orders of three cards", ylabel="Shuffles")
        axes.set_xlabel("The new order of A, B and C")

    def _draw_landings(self, axes: Any) -> None:
        grid = landings(self._experiment.orders)
        size, fair = len(grid), sum(grid[0]) / len(grid)
        shares = [[count / fair for count in counts] for counts in grid]
        picture = axes.imshow(shares, cmap="cividis", vmin=0.5, vmax=1.5, label="landings")
        scale = axes.figure.colorbar(picture, ax=axes, ticks=[0.5, 1, 1.5], extend="both")
        scale.ax.set_yticklabels(["too\nrare", "fair", "too\noften"])
        ticks = range(0, size, 2 if size < 20 else 10)
        axes.set(xticks=ticks, yticks=ticks, xlabel="Index afterwards", ylabel="Index before")
        axes.set_title(f"Where each of {size} cards lands")

    def _as_text(self) -> str:
        if not self._has_results:
            return super()._as_text()
        return f"{self._status().text}\n{Chart(self._draw_orders, self._draw_landings)!r}"

    def _stills(self) -> dict[str, str]:
        if not self._has_results:
            return super()._stills()
        caption = f"{self._status().text.replace('`', '')}\n{STILL}"
        chart = Chart(self._draw_orders, self._draw_landings, inches=(4.7, 4.1), caption=caption)
        return chart.still(pixel_ratio=1) or super()._stills()

    def _as_html(self) -> str:
        return self._charts

    def _draw(self) -> str:
        tally = ", ".join(f"{' '.join(order)} {n:,} times" for order, n in self._tally().items())
        grid = landings(self._experiment.orders)
        fewest, most = min(map(min, grid)), max(map(max, grid))
        heat = f"Heat map of each card in each place. The counts run from {fewest} to {most}."
        charts = Chart(self._draw_orders).html(f"Bar chart: {tally}.")
        charts += Chart(self._draw_landings).html(heat, shaded=True)
        return f'<div class="ck-charts">{charts}</div>'

    def _update_controls(self) -> None:
        done = bool(self._experiment.trouble) or len(self._experiment.orders) >= _MOST
        for label in _MORE:
            set_idle(self._controls[label], done)
