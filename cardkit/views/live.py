"""The base class of the kit's widgets, and the parts that they are built from."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from types import MethodType
from typing import Any
from weakref import WeakSet

import ipywidgets as widgets
from anywidget import AnyWidget

from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.report import Block, prose
from cardkit.runner.inspection import essence
from cardkit.runner.kernel import current_shell, notebook_shell
from cardkit.runner.shared_state import originals
from cardkit.runner.variables import functions_of

STILL = "This is a still picture. Run the cell to play."
_NO_KERNEL = prose(
    "Python has stopped or restarted, so these buttons do nothing. "
    "Run the cells above, and then this cell again.",
    "This is only a picture now.",
)
_views: "WeakSet[LiveView]" = WeakSet()

_NAMES_SHOWN = 3


@cache
def static_file(name: str) -> str:
    """Return one of the widgets' scripts or style sheets."""
    return files("cardkit.views").joinpath("static", name).read_text(encoding="utf-8")


class _Listeners(AnyWidget):
    """Runs live.js for the widget that it is in."""

    _esm = static_file("live.js")


class LiveView(widgets.VBox):  # type: ignore[misc]
    """A picture with controls.

    The controls are made once and never disabled, because either would lose the keyboard focus.
    `code` is whatever the student has handed to it, and it says so when that is out of date.
    """

    def __init__(self, *classes: str, code: Sequence[object] = ()) -> None:
        super().__init__()
        self._code_in_use = CodeInUse(code)
        self._notices = widgets.HTML(layout={"margin": "0"})
        for name in ("ck-widget", *classes):
            self.add_class(name)
        self._picture = widgets.HTML().add_class("ck-picture")
        self._controls: dict[str, Any] = {}
        self._fault = ""
        self._synchronous = False
        self._timer: asyncio.TimerHandle | None = None

    def press(self, *labels: str) -> None:
        """Press buttons or tick boxes from code, by their labels: `table.press("Column 2")`.

        Whatever a press starts has finished before the next.
        """
        for label in labels:
            if label not in self._controls:
                raise UsageError(f"There is no {label!r}. There is: {', '.join(self._controls)}.")
            control = self._controls[label]
            self._synchronous = True
            try:
                if isinstance(control, widgets.Button):
                    control.click()
                else:
                    control.value = not control.value
            finally:
                self._synchronous = False

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._old_code().text, self._fault, self._as_text()]))

    _ipython_display_ = None  # In ipywidgets 7, that would take the place of the next method.

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {"text/plain": repr(self)} | view_of(self) | self._stills()

    def _stills(self) -> dict[str, str]:
        """Return what to show where no kernel is running, by media type."""
        return {"text/html": f"{self._as_still()}<p><em>{STILL}</em></p>"}

    def _status(self) -> Block:
        """Return the message about the present state."""
        raise NotImplementedError

    def _as_text(self) -> str:
        """Return all that is on show, as plain text."""
        return self._status().text

    def _as_still(self) -> str:
        """Return HTML that needs neither a kernel nor trust."""
        return self._status().html

    def _as_html(self) -> str:
        """Return the live picture."""
        return ""

    def _update_controls(self) -> None:
        """Show which controls have something to do."""

    def _cell_begins(self, cell: str | None) -> None:
        """Hear that a cell is about to run, by its id."""

    def _old_code(self) -> Block:
        warning = self._code_in_use.warning()
        return prose(warning, "Out of date.") if warning else Block("", "")

    def _update_notices(self) -> None:
        """The notice for a lost kernel is always there, hidden. Nobody could add it afterwards."""
        old_code = self._old_code().html
        set_class(self, "ck-old", bool(old_code))
        self._notices.value = (
            f"<style>{static_file('live.css')}</style>"
            f'<div class="ck-no-kernel">{_NO_KERNEL.html}</div>'
            + (old_code and f'<div class="ck-old-code" role="alert">{old_code}</div>')
        )

    def _refresh(self) -> None:
        # The picture goes first, because it is what the eye waits for.
        self._picture.value = self._as_html()
        self._update_controls()

    def _lay_out(self, *rows: Any, above: Sequence[Any] = (), beside: Any = None) -> None:
        column = [*above, self._picture, *rows]
        self._refresh()
        self._update_notices()
        parts = column if beside is None else [widgets.VBox(column), beside]
        # The listeners are no child of their own, because the projector's CSS counts the children.
        notices = widgets.Box([self._notices, _Listeners()]).add_class("ck-notices")
        self.children = [notices, *parts]
        if shell := current_shell():
            _views.add(self)
            shell.events.register("pre_run_cell", _before_a_cell)
            shell.events.register("post_run_cell", _after_a_cell)

    def _discard(self) -> None:
        """Cancel any scheduled action, and free the widgets in the kernel and on the page."""
        self._cancel_later()
        _views.discard(self)
        for widget in (self, *self._controls.values()):  # A control need not be laid out.
            _close_all(widget)

    def _later(self, seconds: float, action: Callable[[], None]) -> bool:
        """Schedule an action in place of any other. False if the caller must run it now."""
        self._cancel_later()
        if loop := self._loop():
            self._timer = loop.call_later(seconds, self._handle, action)
        return bool(loop)

    def _loop(self) -> asyncio.AbstractEventLoop | None:
        try:
            return None if self._synchronous else asyncio.get_running_loop()
        except RuntimeError:  # Plain Python has no loop.
            return None

    def _cancel_later(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _button(self, label: str, action: Callable[[], None]) -> Any:
        self._controls[label] = button = widgets.Button(description=label)
        button.on_click(lambda _: self._on_event(action))
        return button

    def _checkbox(self, label: str, ticked: bool, action: Callable[[], None]) -> Any:
        self._controls[label] = box = widgets.Checkbox(ticked, description=label, indent=False)
        box.observe(lambda _: self._on_event(action), "value")
        return box

    def _on_event(self, action: Callable[[], None]) -> None:
        """Guarded code must not run beside a cell, and a kernel may hear clicks on any thread."""
        loop = getattr(getattr(notebook_shell(), "kernel", None), "io_loop", None)
        if loop and not self._synchronous and threading.current_thread() != threading.main_thread():
            loop.add_callback(self._handle, action)
        else:
            self._handle(action)

    @originals()
    def _handle(self, action: Callable[[], None]) -> None:
        try:
            self._fault = ""
            action()
            self._refresh()
        except Exception as error:  # ipywidgets would hide it in a log that nobody reads.
            self._fault = f"The widget has gone wrong ({error!r}). Run its cell again."
            self._picture.value = f'<p class="ck-status" role="alert">{escape(self._fault)}</p>'


def view_of(widget: Any) -> dict[str, Any]:
    """Return the output that shows a widget, by its media type."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


def _before_a_cell(about: Any) -> None:
    for view in list(_views):
        view._cell_begins(getattr(about, "cell_id", None))  # IPython 7 has none.


@originals()
def _after_a_cell(_: object) -> None:
    for view in list(_views):
        view._update_notices()


def _close_all(widget: Any) -> None:
    for child in getattr(widget, "children", ()):
        _close_all(child)
    widget.close()
    for part in filter(None, (getattr(widget, name, None) for name in ("layout", "style"))):
        part.close()  # Each is a widget too, which its owner leaves open.


def style_sheet(name: str, extra: str = "") -> Any:
    """Return a hidden widget with one of this package's style sheets, and any `extra` rules."""
    return widgets.HTML(f"<style>{static_file(name)}{extra}</style>", layout={"display": "none"})


def row(children: Sequence[Any], *classes: str) -> Any:
    """Return a row of controls, with these further CSS classes."""
    box = widgets.HBox(children)
    for name in ("ck-row", *classes):
        box.add_class(name)
    return box


def alert(html: str) -> str:
    """Return a short status line, which a screen reader announces when it changes."""
    return f'<div class="ck-status ck-brief" role="alert">{html}</div>'


def set_idle(control: Any, idle: bool) -> None:
    """Show that pressing a control will do nothing just now."""
    set_class(control, "ck-idle", idle)


def set_class(widget: Any, name: str, wanted: bool) -> None:
    """Add a CSS class to a widget, or remove it."""
    (widget.add_class if wanted else widget.remove_class)(name)


# --------------------------------------------- noticing that the student's code has been rewritten


class CodeInUse:
    """The student's code that a widget was made with, for noticing when it is rewritten.

    Takes functions, methods, classes and objects, or lists and dictionaries of them.
    """

    def __init__(self, given: Iterable[object]) -> None:
        self._named = [_Named(thing) for thing in _flattened(given)]

    def warning(self) -> str:
        """Say what has changed since, if anything has. Comments and layout do not count."""
        changes = {code: code.changes() for code in self._named}
        if not (names := list(dict.fromkeys(name for each in changes.values() for name in each))):
            return ""
        shown = listed([f"`{name}`" for name in names[:_NAMES_SHOWN]], "and")
        kinds = [code.name for code in changes if changes[code] and code.is_an_object]
        first = f"Run the cell that makes your `{kinds[0]}`, and then" if kinds else "Run"
        return f"You have changed {shown}, and this is about the old code. {first} this cell again."


class _Named:
    """A piece of code, and the global name that its new version would take."""

    def __init__(self, thing: object) -> None:
        owner = thing.__self__ if isinstance(thing, MethodType) else thing
        self.is_an_object = not hasattr(owner, "__qualname__") and bool(functions_of(type(owner)))
        self._code = type(owner) if self.is_an_object else owner
        functions = functions_of(self._code)
        self._home = functions[0].__globals__ if functions else {}
        own_name = getattr(self._code, "__qualname__", functions and functions[0].__qualname__)
        self.name = str(own_name).partition(".")[0]
        # An object keeps the class that it was made from, which may be old already.
        self._then = _versions(self._code) if self.is_an_object else self._now()

    def changes(self) -> list[str]:
        now = self._now()
        return [name for name in self._then | now if self._then.get(name) != now.get(name)]

    def _now(self) -> dict[str, object]:
        return _versions(self._code) | _versions(self._home.get(self.name))


def _versions(code: object) -> dict[str, object]:
    return {function.__qualname__: essence(function.__code__) for function in functions_of(code)}


def _flattened(given: Iterable[object]) -> Iterator[object]:
    for thing in given:
        if isinstance(thing, Mapping):
            yield from thing.values()
        else:
            yield from thing if type(thing) in (list, tuple) else [thing]  # type: ignore[misc]
