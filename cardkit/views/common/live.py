"""What every widget of the kit shares: a style sheet, safe buttons, and forms for when no
kernel is running."""

import asyncio
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets

from cardkit.usage import UsageError

STILL = "This is a still picture. Run the cell to play."


@cache
def style_sheet(name: str) -> str:
    """Return one of this package's style sheets as HTML."""
    return f"<style>{files('cardkit.views').joinpath(name).read_text(encoding='utf-8')}</style>"


class LiveView(widgets.VBox):  # type: ignore[misc]
    """A picture with controls.

    The controls are made once and never disabled, because either would lose the keyboard focus.
    """

    def __init__(self) -> None:
        super().__init__()
        self.add_class("ck-widget")
        self._picture = widgets.HTML().add_class("ck-picture")
        self._controls: dict[str, Any] = {}
        self._fault = ""
        self._waiting = False
        self._due: asyncio.TimerHandle | None = None

    def press(self, *labels: str) -> None:
        """Press buttons or tick boxes from code, by their labels: `table.press("Column 2")`.

        Whatever a press sets going is over before the next.
        """
        for label in labels:
            if label not in self._controls:
                raise UsageError(f"There is no {label!r}. There is: {', '.join(self._controls)}.")
            control = self._controls[label]
            self._waiting = True
            try:
                if isinstance(control, widgets.Button):
                    control.click()
                else:
                    control.value = not control.value
            finally:
                self._waiting = False

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._fault, self._as_text()]))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = super()._repr_mimebundle_(**options)
        return bundle | {"text/plain": repr(self)} | self._stills()

    def _stills(self) -> dict[str, str]:
        """Return what to show where no kernel is running, by media type."""
        return {"text/html": f"{self._as_still()}<p><em>{STILL}</em></p>"}

    def _as_text(self) -> str:
        """Return all that is on show, as plain text."""
        raise NotImplementedError

    def _as_still(self) -> str:
        """Return HTML that needs neither a kernel nor trust."""
        raise NotImplementedError

    def _as_html(self) -> str:
        """Return the live picture."""
        return ""

    def _update_controls(self) -> None:
        """Show which controls have something to do."""

    def _refresh(self) -> None:
        # The picture goes first, because it is what the eye waits for.
        self._picture.value = self._as_html()
        self._update_controls()

    def _lay_out(self, *rows: Any, above: Sequence[Any] = (), beside: Any = None) -> None:
        style = widgets.HTML(style_sheet("common/live.css"), layout={"display": "none"})
        column = [*above, self._picture, *rows]
        self._refresh()
        self.children = [style, *(column if beside is None else [widgets.VBox(column), beside])]

    def _discard(self) -> None:
        """Stop whatever is going on, and free the widgets in the kernel and on the page."""
        if self._due:
            self._due.cancel()
        _close_all(self)

    def _later(self, seconds: float, action: Callable[[], None]) -> bool:
        """Have the kernel act after a while. False if the caller must do that now instead."""
        if self._waiting:
            return False
        try:
            self._due = asyncio.get_running_loop().call_later(seconds, self._act, action)
        except RuntimeError:  # Plain Python has no loop.
            return False
        return True

    def _button(self, label: str, action: Callable[[], None]) -> Any:
        self._controls[label] = button = widgets.Button(description=label)
        button.on_click(lambda _: self._act(action))
        return button

    def _tick_box(self, label: str, ticked: bool, action: Callable[[bool], None]) -> Any:
        self._controls[label] = box = widgets.Checkbox(ticked, description=label, indent=False)
        box.observe(lambda change: self._act(lambda: action(change["new"])), "value")
        return box

    def _act(self, action: Callable[[], None]) -> None:
        try:
            self._fault = ""
            action()
            self._refresh()
        except Exception as error:  # ipywidgets would hide it in a log that nobody reads.
            self._fault = f"The widget has gone wrong ({error!r}). Run its cell again."
            self._picture.value = f'<p class="ck-status" role="alert">{escape(self._fault)}</p>'


def _close_all(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        _close_all(child)
    widget.close()


def set_idle(control: Any, idle: bool) -> None:
    """Show that pressing a control will do nothing just now."""
    set_class(control, "ck-idle", idle)


def set_class(widget: Any, name: str, wanted: bool) -> None:
    """Give a widget a class of the style sheet, or take it away."""
    (widget.add_class if wanted else widget.remove_class)(name)
