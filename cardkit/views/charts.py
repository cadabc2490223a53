"""Charts that also say in text what they draw, so that nbval can compare them."""

import base64
import io
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from IPython import get_ipython

BLUE, ORANGE, INK = "#27488f", "#e8a15c", "#16181d"
_DARK, _ON_DARK = "#121212", "#ededed"
_DRAWN_FOR_LIGHT = {"needs_background": "light"}  # The kit's pages invert these in a dark theme.
_DPI = 90
_NO_CHART = (
    "There is no chart, because matplotlib could not be loaded. "
    "Check your connection, and run the cell again."
)

Drawing = Callable[[Any], None]
"""Draws on a pair of matplotlib axes."""

_MAX_POINTS = 60


class Chart:
    """Drawings side by side, each `inches` large. The text form is read back from the figure."""

    def __init__(
        self, *drawings: Drawing, inches: tuple[float, float] = (4.7, 3.6), caption: str = ""
    ) -> None:
        self.figure: Any = None
        try:
            from matplotlib.figure import Figure  # It takes a second, so only on first use.
        except ModuleNotFoundError:  # The web edition has to download it, and that can fail.
            return
        size = (inches[0] * len(drawings), inches[1])
        self.figure = Figure(figsize=size, layout="constrained", facecolor="white")
        for number, draw in enumerate(drawings, start=1):
            axes = self.figure.add_subplot(1, len(drawings), number)
            axes.spines[["top", "right"]].set_visible(False)
            draw(axes)
        if caption:
            self.figure.supxlabel(caption, fontsize=10, style="italic", wrap=True)

    def __repr__(self) -> str:
        return figure_as_text(self.figure) if self.figure else _NO_CHART

    def still(self, pixel_ratio: int = 2) -> dict[str, str]:
        """Return the picture in base64, by its media type."""
        if not self.figure:
            return {}
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        # `savefig` would draw it twice, the first time only to lay it out.
        self.figure.set_dpi(_DPI * pixel_ratio)
        canvas: Any = FigureCanvasAgg(self.figure)
        canvas.print_png(file := io.BytesIO(), metadata={"Software": None})
        return {"image/png": base64.b64encode(file.getvalue()).decode()}

    @property
    def _width(self) -> int:
        return round(float(self.figure.get_figwidth()) * _DPI)

    def html(self, description: str, shaded: bool = False) -> str:
        """Return the picture for a live widget. It shrinks to fit its pane.

        A dark theme inverts it. One that is `shaded` keeps its colours, in a dark frame.
        """
        if not self.figure:
            return f"<p>{escape(description)} <em>{_NO_CHART}</em></p>"
        light, style = self._address(), "max-width:100%;height:auto"
        if shaded:
            self._darken()
            style += f';--dark:url({self._address()})" class="ck-shaded'
        return (
            f'<img src="{light}" alt="{escape(description)}" width="{self._width}" style="{style}">'
        )

    def _address(self) -> str:
        return f"data:image/png;base64,{self.still()['image/png']}"

    def _darken(self) -> None:
        self.figure.set(facecolor=_DARK, layout_engine="none")  # It has been laid out already.
        for axes in self.figure.axes:
            axes.tick_params(colors=_ON_DARK)
            for part in (axes.title, axes.xaxis.label, axes.yaxis.label):
                part.set_color(_ON_DARK)
            axes.spines[:].set_edgecolor(_ON_DARK)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        about = {"image/png": {"width": self._width, "alt": repr(self)}} if self.figure else {}
        return {"text/plain": repr(self)} | self.still(), about | _DRAWN_FOR_LIGHT


def describe_plain_figures() -> None:
    """Give a figure that a cell draws with pyplot a text form too. Its repr has only its size."""
    if shell := get_ipython():
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type_by_name("matplotlib.figure", "Figure", _text_form)


def _text_form(figure: Any, **_: object) -> tuple[dict[str, str], dict[str, str]]:
    is_white = figure.get_facecolor()[:3] == (1, 1, 1)
    plain = is_white and not any(axes.images for axes in figure.axes)
    about = dict(_DRAWN_FOR_LIGHT) if plain else {}
    try:
        return {"text/plain": figure_as_text(figure) or repr(figure)}, about
    except (TypeError, ValueError, AttributeError):  # A kind of chart that the kit cannot read.
        return {}, about


# ------------------------------------------------------------ reading back any matplotlib figure


@dataclass(frozen=True)
class Series:
    """Bars, a line or dots. Each point is a place along the axis, and the value there."""

    kind: str
    label: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class ChartReading:
    """One pair of axes. `along` labels the places, and `across` the values.

    `in_percent` tells that the values' own ticks are written as percentages.
    """

    title: str
    along: str
    across: str
    series: list[Series]
    ticks: dict[float, str]
    in_percent: bool

    def lines(self) -> Iterator[str]:
        """Yield the chart in words."""
        across, along = self.across or "no label", self.along or "no label"
        yield f"Chart: {self.title} ({across} against {along})"
        for series in self.series:
            # Where matplotlib chose the ticks, they only repeat the places.
            names = {x: name for x, name in self.ticks.items() if name != f"{x:.1f}"}
            names = names if series.kind == "bars" else {}
            points = [f"({names.get(x) or f'{x:g}'}, {y:g})" for x, y in series.points]
            more = f" and {len(points) - _MAX_POINTS} more" if len(points) > _MAX_POINTS else ""
            yield f"{series.label or series.kind}: {' '.join(points[:_MAX_POINTS])}{more}"


def read_figure(figure: Any) -> list[ChartReading]:
    """Return a reading of each pair of axes."""
    return [_read(figure, axes) for axes in figure.axes if axes.get_label() != "<colorbar>"]


def figure_as_text(figure: Any) -> str:
    """Return all that a figure shows, in words."""
    return "\n".join(line for reading in read_figure(figure) for line in reading.lines())


def _read(figure: Any, axes: Any) -> ChartReading:
    bars = [group for group in axes.containers if hasattr(group, "patches")]
    sideways = any(group.orientation == "horizontal" for group in bars)
    series = list(_series_in(axes, bars, sideways))
    labels = [
        axes.get_xlabel() or figure.get_supxlabel(),
        axes.get_ylabel() or figure.get_supylabel(),
    ]
    along, across = reversed(labels) if sideways else labels
    axis, values = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    in_percent = type(values.get_major_formatter()).__name__ == "PercentFormatter"
    places = axis.get_majorticklocs() if series else []
    names = axis.get_major_formatter().format_ticks(places)
    ticks = {float(place): str(name) for place, name in zip(places, names, strict=True)}
    title = axes.get_title() or figure.get_suptitle()
    return ChartReading(title, along, across, series, ticks, in_percent)


def _series_in(axes: Any, bars: list[Any], sideways: bool) -> Iterator[Series]:
    for group in bars:
        yield _series("bars", group, [_bar(bar, sideways) for bar in group])
    for line in axes.get_lines():
        yield _series("line", line, line.get_xydata())
    for group in axes.collections:
        if type(group).__name__ == "PathCollection":
            yield _series("dots", group, group.get_offsets())
    for picture in axes.get_images():  # Too many cells to list, so a sum that each one alters.
        rows = [sum(row * range(1, len(row) + 1)) for row in picture.get_array().data]
        yield _series("rows, weighted", picture, enumerate(rows))


def _bar(bar: Any, sideways: bool) -> tuple[float, float]:
    if sideways:
        return bar.get_y() + bar.get_height() / 2, bar.get_width()
    return bar.get_x() + bar.get_width() / 2, bar.get_height()


def _series(kind: str, artist: Any, points: Iterable[Any]) -> Series:
    label = str(artist.get_label() or "")
    numbers = [(round(float(x), 9), float(y)) for x, y in points]
    finite = [(x, y) for x, y in numbers if math.isfinite(x + y)]
    return Series(kind, "" if label.startswith("_") else label, finite)
