"""Capture the figures that a student's code draws with matplotlib, and read their bars."""

import base64
import io
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from cardkit import blackjack
from cardkit.authoring import Case, Trial
from cardkit.checker import CheckError, Stage
from cardkit.report import Block, side_by_side
from cardkit.runner import Renew
from cardkit.runner.tracing import paused
from cardkit.runner.variables import Variable, all_holding, variables_of
from cardkit.views.charts import ChartReading, Series, read_figure

_MAX_CHARTS, _MAX_ARTISTS, _MAX_BYTES = 3, 2_000, 80_000
_PIXELS = 640
_NO_MATPLOTLIB = (
    "matplotlib could not be loaded, so no chart can be checked here.\n"
    "Check your connection, and run the cell again.\n"
    "You can still hand in plot_results, and it will be marked as usual."
)
# These would choose a kind of window, or wait for a person.
_IGNORED = ("switch_backend", "ion", "waitforbuttonpress", "ginput")

Drawn = dict[int, float]
ROUNDING = 0.051


class FigureCapture:
    """Reads each figure when it is shown or saved, and lets none reach the screen or the disk."""

    def __init__(self, takes_pictures: bool = False) -> None:
        # The readings of a figure's panels, for each time that one was read.
        self.panels: list[list[ChartReading]] = []
        self.has_shown = False
        # Whether a function such as `plt.xlabel` has been replaced by a text.
        self.overwrote = False
        self._takes_pictures = takes_pictures
        self._figures: list[Any] = []
        self._pictures: dict[Any, bytes] = {}

    @contextmanager
    def set_up(self, variables: Iterable[Variable] = ()) -> Iterator[None]:
        """Catch what is drawn in the block. Any of the `variables` may be a name for `plt.show`."""
        try:
            import matplotlib.pyplot as plt  # Loading it takes a second, so only on first use.

            swaps = self._stand_ins(plt, variables)
        except ModuleNotFoundError:  # The web edition has to download it, and that can fail.
            raise CheckError(_NO_MATPLOTLIB) from None

        earlier = set(plt.get_fignums())
        current = plt.gcf().number if earlier else None
        # `plt.xlabel = "Score"` would otherwise spoil every later chart.
        labellers = [Variable(name, vars(plt)) for name in ("xlabel", "ylabel", "title")]
        swaps += [(name, name.get()) for name in labellers]
        vars(plt)["draw_if_interactive"]()  # This loads the backend, which alters the real `show`.
        with (
            plt.rc_context({"interactive": False}),
            warnings.catch_warnings(action="ignore"),
            all_holding(swaps),
        ):
            try:
                plt.figure()
                yield
                self._draw([figure for figure in self._figures if figure not in self._pictures])
            finally:
                self.overwrote = any(isinstance(variable.get(), str) for variable in labellers)
                for number in set(plt.get_fignums()) - earlier:
                    plt.close(number)
                if current in plt.get_fignums():
                    plt.figure(current)

    def _stand_ins(self, plt: Any, variables: Iterable[Variable]) -> list[tuple[Variable, object]]:
        import matplotlib
        from matplotlib.backends import backend_agg
        from matplotlib.figure import Figure

        start = Figure.__init__

        def note(figure: Any, *arguments: Any, **options: Any) -> None:
            start(figure, *arguments, **options)
            self._figures.append(figure)

        def present(*_: object, **__: object) -> None:
            self.has_shown = True
            self.read()
            self._draw(self._figures)

        def show(*_: object, **__: object) -> None:
            """As in a notebook, what is drawn after this goes into a new figure."""
            present()
            self._figures.clear()
            plt.figure()

        ignored = [Variable("use", vars(matplotlib)), *(Variable(n, vars(plt)) for n in _IGNORED)]
        return [
            (Variable("__init__", Figure), note),
            (Variable("savefig", Figure), present),
            (Variable("show", Figure), present),
            (Variable("pause", vars(plt)), lambda seconds: setattr(self, "has_shown", True)),
            (Variable("show", vars(plt)), show),
            (Variable("new_figure_manager", vars(plt)), vars(backend_agg)["new_figure_manager"]),
            *((variable, show) for variable in variables if variable.get() is plt.show),
            *((variable, lambda *_, **__: None) for variable in ignored),
        ]

    def read(self) -> None:
        """Read the figures that have not been finished by `plt.show`."""
        for figure in self._figures:
            with suppress(TypeError, ValueError, AttributeError):  # An unusual kind of chart.
                self.panels.append(read_figure(figure))

    @paused()
    def _draw(self, figures: list[Any]) -> None:
        for figure in figures if self._takes_pictures else ():
            drawn = [axes for axes in figure.axes if axes.has_data()]
            room = figure in self._pictures or len(self._pictures) < _MAX_CHARTS
            if drawn and room and sum(len(axes.get_children()) for axes in drawn) < _MAX_ARTISTS:
                with suppress(Exception):  # A label may be one that matplotlib cannot set.
                    self._pictures[figure] = _png(figure)

    def pictures(self) -> list[Block]:
        """Return a picture of each chart, if it `takes_pictures`. They have no text form."""
        return [Block("", _image(picture)) for picture in self._pictures.values()]


def _png(figure: Any) -> bytes:
    dpi = _PIXELS / max(figure.get_size_inches())
    for scale in (1, 0.5, 0.2):
        figure.canvas.print_figure(picture := io.BytesIO(), format="png", dpi=scale * dpi)
        if picture.tell() <= _MAX_BYTES:
            break
    return picture.getvalue()


def _image(png: bytes) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    image = f'<img alt="The chart that your code draws" style="max-width:100%" src="{source}">'
    return f"<div>{image}</div>"


class PlotStage(Stage):
    """Keeps a reading of each figure, and lets none reach the screen or the disk."""

    takes_pictures = False

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self.capture = FigureCapture(self.takes_pictures)

    @property
    def readings(self) -> list[ChartReading]:
        """The charts that have been drawn."""
        return charts_on(self.capture)

    @contextmanager
    def setting(self) -> Iterator[None]:
        with self.capture.set_up(variables_of(self.answer)):
            yield

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        function(*arguments)
        self.capture.read()
        return [drawn for reading in self.readings for drawn in ways_to_read(reading)][:1] or None

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        if drawn := [reading for reading in self.readings if any(ways_to_read(reading))]:
            yield side_by_side(("Your chart", _in_words(right_one(trial) or drawn[0]), None))


def charts_on(capture: FigureCapture) -> list[ChartReading]:
    """Return each figure's panels together, and then singly. The latest figure goes first."""
    return [chart for panels in reversed(capture.panels) for chart in [*joined(panels), *panels]]


def _in_words(reading: ChartReading) -> str:
    drawn = next(ways_to_read(reading))
    heights = ", ".join(f"{place}: {value:.4g}" for place, value in list(drawn.items())[:12])
    along, across = (f'"{label}"' if label else "none" for label in (reading.along, reading.across))
    return f"Heights: {heights}\nLabel under the bars: {along}\nLabel for the heights: {across}"


def ways_to_read(reading: ChartReading) -> Iterator[Drawn]:
    """Yield all the bars together, and then each series alone."""
    bars = [point for series in reading.series if series.kind == "bars" for point in series.points]
    for points in filter(None, [bars, *(series.points for series in reading.series)]):
        drawn: defaultdict[int, float] = defaultdict(float)
        for place, value in points:
            # A bar may start at its score, or stand a little to one side of it.
            nearest = math.floor(place + 0.45)
            name = reading.ticks.get(place) or reading.ticks.get(nearest) or str(nearest)
            if named := re.search(r"\d+", name):  # A bar for "all busts" has no number.
                drawn[int(named[0])] += value
        yield dict(drawn)


def _shows(reading: ChartReading, wanted: Drawn, slack: float) -> bool:
    return any(
        all(abs(drawn.get(key, 0) - wanted.get(key, 0)) <= slack for key in {*drawn, *wanted})
        for drawn in ways_to_read(reading)
    )


def _rounded(shares: Drawn) -> Drawn:
    return {score: round(share) for score, share in shares.items()}


def joined(readings: list[ChartReading]) -> list[ChartReading]:
    """Return the bars of several panels as one chart, if there are several."""
    panels = [reading for reading in readings if any(ways_to_read(reading))]
    if len(panels) < 2:
        return []
    bars = [Series("bars", "", [*next(ways_to_read(panel)).items()]) for panel in panels]
    along, across = max(p.along for p in panels), max(p.across for p in panels)
    return [replace(panels[0], along=along, across=across, series=bars, ticks={})]


def unit_of(reading: ChartReading, counts: dict[int, int]) -> str | None:
    """Say in what unit a chart shows the counts, if it shows them."""
    shares = blackjack.percentages(counts)
    if _shows(reading, dict(counts), 1e-6):
        return "counts"
    if _shows(reading, shares, ROUNDING) or _shows(reading, _rounded(shares), 0):
        return "percent"
    return "shares" if _shows(reading, {k: v / 100 for k, v in shares.items()}, 1e-4) else None


def right_one(trial: Trial) -> ChartReading | None:
    """Return a chart that shows the counts: if possible, one with both labels."""
    right = [reading for reading in trial.stage.readings if unit_of(reading, trial.before.counts)]
    return max(right, key=lambda found: bool(found.along and found.across), default=None)
