"""The buttons under a failing verdict: Hint and Step through."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import DisplayHandle

from cardkit.checker.replay import Replay
from cardkit.report import Block, Report
from cardkit.views.live import LiveView, row, set_idle, style_sheet
from cardkit.views.stepper import Stepper, open_replay

HINT, STEP_THROUGH = "Hint", "Step through"
# The page's plugin leaves an output with this metadata out of the saved notebook.
_UNSAVED = {"cardkit": {"unsaved": True}}


class VerdictButtons(LiveView):
    """The widget with the buttons, and with the hints and the stepper that they open.

    `hints` returns the hints so far with one more, and whether any are left.

    The verdict's tips are hidden only while these buttons work. `verdict_buttons.css` sees to that.
    """

    def __init__(
        self, answer: object, hints: Callable[[], tuple[Report, bool]] | None, replay: Replay | None
    ) -> None:
        super().__init__("ck-wide", "ck-verdict-buttons", code=[answer])
        self._output = DisplayHandle()
        self._hints, self._why_not = widgets.HTML(), widgets.HTML()
        self._stage = widgets.VBox()
        self._stepper: Stepper | None = None
        if hints:
            self._button(HINT, lambda: self._show_hints(*hints()))
        if replay:
            self._button(STEP_THROUGH, lambda: self._show_stepper(open_replay(replay)))
        buttons = row(list(self._controls.values()), "ck-offers")
        style = style_sheet("verdict_buttons.css")
        self._lay_out(self._hints, self._why_not, self._stage, above=[style, buttons])

    def show(self) -> None:
        """Add the buttons to the running cell's outputs."""
        self._output.display(self, metadata=_UNSAVED)

    def withdraw(self) -> None:
        """Take the buttons off the page, and free them."""
        self._output.update({"text/plain": ""}, raw=True, metadata=_UNSAVED)
        self._close_stepper()
        self._discard()

    def _show_hints(self, hints: Report, has_more: bool) -> None:
        self._hints.value = _announced(hints)
        set_idle(self._controls[HINT], not has_more)

    def _show_stepper(self, opened: Stepper | Report) -> None:
        """Each press opens it afresh, at the moment in question."""
        self._close_stepper()
        if isinstance(opened, Report):
            self._why_not.value = _announced(opened)
        else:
            self._stepper, self._stage.children, self._why_not.value = opened, [opened], ""

    def _close_stepper(self) -> None:
        self._stage.children = []
        if self._stepper:
            self._stepper._discard()
        self._stepper = None

    def _status(self) -> Block:
        return Block("", "")

    def _stills(self) -> dict[str, Any]:
        return {}


def _announced(report: Report) -> str:
    return f'<div class="jp-RenderedHTMLCommon ck-said" role="alert">{report._repr_html_()}</div>'
