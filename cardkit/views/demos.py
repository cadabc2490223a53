"""The lessons' widgets for a lecture: each with a seed, a reset and a bug to switch on."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets

from cardkit.common.usage import UsageError, require_function
from cardkit.report import prose
from cardkit.views.live import LiveView, row, set_class, style_sheet

Function = Callable[..., Any]
_SEEDS = range(1_000_000)


class Demo(LiveView):
    """Shows `make(function, seed)`, for the `right` function or for the `wrong` one.

    Give lists of functions to see several widgets at once.
    """

    def __init__(
        self,
        title: str,
        make: Callable[[Any, int], LiveView],
        *,
        right: Function | Sequence[Function],
        wrong: Function | Sequence[Function],
        seed: int = 1,
    ) -> None:
        super().__init__("ck-demo")
        require_function(make, "make")
        if type(seed) is not int or seed not in _SEEDS:
            raise UsageError(f"The seed must be a whole number up to {_SEEDS[-1]}, not {seed!r}.")
        self.title, self._make, self._first_seed = title, make, seed
        self._right, self._wrong = _functions(right, "right"), _functions(wrong, "wrong")
        self._stage = widgets.VBox().add_class("ck-stage")
        self._seed = widgets.BoundedIntText(seed, max=_SEEDS[-1], description="Seed")
        self._seed.observe(lambda _: self._on_event(self._reset), "value")
        self._bug = self._checkbox("Bug", False, self._reset)
        self._code = self._checkbox("Code", False, lambda: None)
        bar = row([self._seed, self._button("Reset", self._reset), self._bug, self._code], "ck-bar")
        self._reset()
        self._lay_out(self._stage, above=[style_sheet("demos.css"), bar])

    def press(self, *labels: str) -> None:
        """Press the demo's own controls, or those of every widget in it."""
        for label in labels:
            if label in self._controls:
                super().press(label)
            else:
                for view in self._stage.children:
                    view.press(label)

    def _restore_defaults(self) -> None:
        self._bug.value = self._code.value = False
        self._seed.value = self._first_seed
        self.press("Reset")

    @property
    def _in_use(self) -> list[Function]:
        return self._wrong if self._bug.value else self._right

    def _reset(self) -> None:
        views = [self._make(function, self._seed.value) for function in self._in_use]
        for view in views:
            if not isinstance(view, LiveView):
                raise UsageError(f"`make` must return one of the kit's widgets, not {view!r}.")
        earlier, self._stage.children = self._stage.children, views
        for view in set(earlier) - set(views):
            view._discard()

    def _listings(self) -> list[dict[int, str]]:
        return list(map(_source, self._in_use)) if self._code.value else []

    def _heading(self) -> str:
        bug = " and the bug" if self._bug.value else ""
        return f"{self.title}, with seed {self._seed.value}{bug}."

    def _as_text(self) -> str:
        code = ["\n".join(lines.values()) for lines in self._listings()]
        return "\n".join([self._heading(), *(code or map(repr, self._stage.children))])

    def _as_still(self) -> str:
        stills = [view._as_still() for view in self._stage.children]
        return prose("", self._heading()).html + "".join(stills)

    def _as_html(self) -> str:
        if not (listings := self._listings()):
            return ""
        lines = [line for listing in listings for line in [*listing.items(), ("", "")]][:-1]
        size = f"--lines:{len(lines)};--letters:{max(len(text) for _, text in lines) + 5}"
        code = "\n".join(f'<span data-line="{n}"></span>{escape(text)}' for n, text in lines)
        return f'<pre class="ck-listing" style="{size}" tabindex="0">{code}</pre>'

    def _update_controls(self) -> None:
        set_class(self, "ck-reading", self._code.value)


class Projector(LiveView):
    """A tab for each demo. They start afresh, whatever a rehearsal has done to them."""

    def __init__(self, *demos: Demo) -> None:
        super().__init__("ck-projector")
        if not demos or not all(isinstance(demo, Demo) for demo in demos):
            raise UsageError("Projector takes one or more demos: Projector(trick, dealer).")
        for demo in demos:
            demo._restore_defaults()
        self._tabs = widgets.Tab(demos, titles=[demo.title for demo in demos])
        self._lay_out(self._tabs)

    def press(self, *labels: str) -> None:
        """Choose a tab by its title, or press a control in the tab that is open."""
        for label in labels:
            if label in self._tabs.titles:
                self._tabs.selected_index = self._tabs.titles.index(label)
            else:
                self._selected.press(label)

    @property
    def _selected(self) -> Demo:
        demo: Demo = self._tabs.children[self._tabs.selected_index]
        return demo

    def _as_text(self) -> str:
        return f"Tabs: {', '.join(self._tabs.titles)}\n{self._selected!r}"

    def _as_still(self) -> str:
        return prose(", ".join(self._tabs.titles), "Tabs:").html + self._selected._as_still()


def _functions(given: object, option: str) -> list[Function]:
    functions: list[Any] = list(given) if isinstance(given, list | tuple) and given else [given]
    for function in functions:
        require_function(function, option)
    return functions


def _source(function: Function) -> dict[int, str]:
    """Return the lines by the numbers that the stepper and an error give them."""
    try:
        lines, first = inspect.getsourcelines(function)
    except (OSError, TypeError):
        name = getattr(function, "__name__", "this")
        return {1: f"# Python does not have the source of {name}."}
    return dict(enumerate(textwrap.dedent("".join(lines)).rstrip().splitlines(), first))
