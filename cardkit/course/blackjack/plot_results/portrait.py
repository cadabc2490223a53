"""Pictures of the charts that an answer draws, for whoever marks it."""

import base64
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from cardkit.authoring import Attempt, Case, Exercise
from cardkit.course.blackjack.plot_results.stage import PlotStage
from cardkit.report import Block
from cardkit.runner import FULL, Budget
from cardkit.runner.tracing import paused

_MAX_CHARTS, _MAX_ARTISTS, _MAX_BYTES = 3, 2_000, 80_000
_PIXELS = 640
_WITH_DRAWING = Budget(FULL.steps, seconds=8)


class _PortraitStage(PlotStage):
    """Draws each figure when it is shown or saved, and those that are left at the end."""

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self.pictures: dict[Any, bytes] = {}

    @contextmanager
    def setting(self) -> Iterator[None]:
        with super().setting():
            yield
            self._draw([one for one in self._figures if one not in self.pictures])

    def _read(self) -> None:
        self._draw(self._figures)

    @paused()
    def _draw(self, figures: list[Any]) -> None:
        for figure in figures:
            drawn = [axes for axes in figure.axes if axes.has_data()]
            room = figure in self.pictures or len(self.pictures) < _MAX_CHARTS
            if drawn and room and sum(len(axes.get_children()) for axes in drawn) < _MAX_ARTISTS:
                with suppress(Exception):  # A label may be one that matplotlib cannot set.
                    self.pictures[figure] = _png(figure)


def _png(figure: Any) -> bytes:
    dpi = _PIXELS / max(figure.get_size_inches())
    for scale in (1, 0.5, 0.2):
        figure.canvas.print_figure(picture := io.BytesIO(), format="png", dpi=scale * dpi)
        if picture.tell() <= _MAX_BYTES:
            break
    return picture.getvalue()


def portrait(exercise: Exercise, answer: Callable[..., Any], case: Case) -> Iterator[Block]:
    """Yield a picture of each chart, even if the answer then breaks off."""
    with Attempt(
        replace(exercise, kind=replace(exercise.kind, stage=_PortraitStage)), answer
    ) as attempt:
        stage = attempt.try_case(case, _WITH_DRAWING).stage
    for picture in stage.pictures.values():
        source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
        image = f'<img alt="The chart that your code draws" style="max-width:100%" src="{source}">'
        yield Block("", f"<div>{image}</div>")
