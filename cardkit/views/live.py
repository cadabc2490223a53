"""What every widget of the kit shares: a style sheet, safe buttons, and forms for when no
kernel is running."""

from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets

from cardkit.usage import UsageError

_STYLE = f"<style>{files('cardkit.views').joinpath('live.css').read_text(encoding='utf-8')}</style>"
STILL = "This is a still picture. Run the cell to play."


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

    def press(self, *labels: str) -> None:
        """Press buttons or tick boxes from code, by their labels: `table.press("Column 2")`."""
        for label in labels:
            if label not in self._controls:
                raise UsageError(f"There is no {label!r}. There is: {', '.join(self._controls)}.")
            control = self._controls[label]
            if isinstance(control, widgets.Button):
                control.click()
            else:
                control.value = not control.value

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
        raise NotImplementedError

    def _update_controls(self) -> None:
        """Show which controls have something to do."""
        raise NotImplementedError

    def _refresh(self) -> None:
        # The picture goes first, because it is what the eye waits for.
        self._picture.value = self._as_html()
        self._update_controls()

    def _lay_out(self, *rows: Any, above: Sequence[Any] = ()) -> None:
        style = widgets.HTML(_STYLE, layout={"display": "none"})
        self.children = [style, *above, self._picture, *rows]
        self._refresh()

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


def set_idle(control: Any, idle: bool) -> None:
    """Show that pressing a control will do nothing just now."""
    (control.add_class if idle else control.remove_class)("ck-idle")
