"""Charts that also say in text what they draw, so that nbval can compare them."""

import base64
import io
from collections.abc import Callable
from html import escape
from typing import Any

from IPython import get_ipython

from cardkit.views.common import chart_reading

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
        return chart_reading.as_text(self.figure) if self.figure else _NO_CHART

    def still(self, pixel_ratio: int = 2) -> dict[str, str]:
        """Return the picture in base64, by its media type."""
        if not self.figure:
            return {}
        file = io.BytesIO()
        self.figure.savefig(file, format="png", dpi=_DPI * pixel_ratio, metadata={"Software": None})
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
        return {"text/plain": chart_reading.as_text(figure) or repr(figure)}, about
    except (TypeError, ValueError, AttributeError):  # A kind of chart that the kit cannot read.
        return {}, about
