"""Read back what a matplotlib figure shows, whoever drew it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_POINTS = 60


@dataclass(frozen=True)
class Series:
    """Bars, a line or dots. Each point is a place along the axis, and the value there."""

    kind: str
    label: str
    points: list[tuple[float, float]]


@dataclass(frozen=True)
class Reading:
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


def read(figure: "Figure") -> list[Reading]:
    """Return a reading of each pair of axes."""
    return [_read(figure, axes) for axes in figure.axes if axes.get_label() != "<colorbar>"]


def as_text(figure: "Figure") -> str:
    """Return all that a figure shows, in words."""
    return "\n".join(line for reading in read(figure) for line in reading.lines())


def _read(figure: Any, axes: Any) -> Reading:
    groups = [group for group in axes.containers if hasattr(group, "patches")]
    sideways = any(group.orientation == "horizontal" for group in groups)
    series = [_series("bars", bars, [_bar(bar, sideways) for bar in bars]) for bars in groups]
    series += [_series("line", line, line.get_xydata()) for line in axes.get_lines()]
    dots = [group for group in axes.collections if type(group).__name__ == "PathCollection"]
    series += [_series("dots", group, group.get_offsets()) for group in dots]
    for picture in axes.get_images():  # Too many cells to list, so a sum that each one alters.
        rows = [sum(row * range(1, len(row) + 1)) for row in picture.get_array().data]
        series.append(_series("rows, weighted", picture, enumerate(rows)))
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
    return Reading(title, along, across, series, ticks, in_percent)


def _bar(bar: Any, sideways: bool) -> tuple[float, float]:
    if sideways:
        return bar.get_y() + bar.get_height() / 2, bar.get_width()
    return bar.get_x() + bar.get_width() / 2, bar.get_height()


def _series(kind: str, artist: Any, points: Iterable[Any]) -> Series:
    label = str(artist.get_label() or "")
    numbers = [(round(float(x), 9), float(y)) for x, y in points]
    finite = [(x, y) for x, y in numbers if math.isfinite(x + y)]
    return Series(kind, "" if label.startswith("_") else label, finite)
