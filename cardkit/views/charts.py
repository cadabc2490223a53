"""Charts that also say in text what they draw, so that nbval can compare them."""

import base64
import io
from collections.abc import Callable
from html import escape
from typing import Any

from IPython import get_ipython

from cardkit.views import chart_reading

BLUE, ORANGE, INK = "#27488f", "#e8a15c", "#16181d"
_DPI, _SHARPNESS = 90, 2

Drawing = Callable[[Any], None]
"""Draws on a pair of matplotlib axes."""


class Chart:
    """Drawings side by side, each `inches` large. The text form is read back from the figure."""

    def __init__(
        self, *drawings: Drawing, inches: tuple[float, float] = (4.7, 3.6), caption: str = ""
    ) -> None:
        from matplotlib.figure import Figure  # Loading it takes a second, so only on first use.

        size = (inches[0] * len(drawings), inches[1])
        self.figure = Figure(figsize=size, layout="constrained", facecolor="white")
        for number, draw in enumerate(drawings, start=1):
            axes = self.figure.add_subplot(1, len(drawings), number)
            axes.spines[["top", "right"]].set_visible(False)
            draw(axes)
        if caption:
            self.figure.supxlabel(caption, fontsize=10, style="italic", wrap=True)

    def __repr__(self) -> str:
        return chart_reading.as_text(self.figure)

    def png(self, sharpness: int = _SHARPNESS) -> str:
        """Return the picture in base 64."""
        file = io.BytesIO()
        self.figure.savefig(file, format="png", dpi=_DPI * sharpness, metadata={"Software": None})
        return base64.b64encode(file.getvalue()).decode()

    @property
    def _width(self) -> int:
        return round(self.figure.get_figwidth() * _DPI)

    def html(self, description: str) -> str:
        """Return the picture for a live widget. It shrinks to fit its pane."""
        return (
            f'<img src="data:image/png;base64,{self.png()}" alt="{escape(description)}" '
            f'width="{self._width}" style="max-width:100%;height:auto">'
        )

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"text/plain": repr(self), "image/png": self.png()}
        return data, {"image/png": {"width": self._width, "alt": repr(self)}}


def describe_plain_figures() -> None:
    """Give a figure that a cell draws with pyplot a text form too. Its own tells only its size."""
    if shell := get_ipython():
        shell.display_formatter.mimebundle_formatter.for_type_by_name(
            "matplotlib.figure", "Figure", _text_form
        )


def _text_form(figure: Any, **_: object) -> dict[str, str]:
    try:
        return {"text/plain": chart_reading.as_text(figure) or repr(figure)}
    except (TypeError, ValueError, AttributeError):  # A kind of chart that the kit cannot read.
        return {}
