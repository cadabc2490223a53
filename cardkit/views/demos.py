"""The lessons' widgets for a lecture: each with a seed, a reset, a bug, and code to type over."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
import traitlets
from anywidget import AnyWidget

from cardkit.common.syntax import register_source
from cardkit.common.usage import UsageError, require_function
from cardkit.report import Block, breakdown, prose, stack, verbatim
from cardkit.runner import run
from cardkit.views.live import LiveView, alert, row, set_class, static_file, style_sheet

Function = Callable[..., Any]
_SEEDS = range(1_000_000)


class _CodeBox(AnyWidget):
    """Shows `source`, with these line `numbers`. It sends what is typed, or None to drop that."""

    _esm = static_file("editor.js") + static_file("demo_code.js")
    title = traitlets.Unicode().tag(sync=True)
    source = traitlets.Unicode().tag(sync=True)
    numbers: Any = traitlets.List().tag(sync=True)


class _UnusableError(Exception):
    """Typed code gives the demo no function. The argument is a block that says why."""


class Demo(LiveView):
    """Shows `make(function, seed)`, for the `right` function, the `wrong` one, or one typed in.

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
        self._typed: list[Function] = []
        self._typed_source, self._trouble = "", Block("", "")
        self._box = _CodeBox(title=str(title)).add_class("ck-demo-code")
        self._box.on_msg(lambda _, sent, __: self._on_event(partial(self._use, sent["source"])))
        self._stage = widgets.VBox().add_class("ck-stage")
        self._seed = widgets.BoundedIntText(seed, max=_SEEDS[-1], description="Seed")
        self._seed.observe(lambda _: self._on_event(self._reset), "value")
        self._bug = self._checkbox("Bug", False, partial(self._use, None))
        self._code = self._checkbox("Code", False, lambda: None)
        bar = row([self._seed, self._button("Reset", self._reset), self._bug, self._code], "ck-bar")
        self._reset()
        self._lay_out(self._box, self._stage, above=[style_sheet("demos.css"), bar])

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
        self._typed = []
        self.press("Reset")

    @property
    def _in_use(self) -> list[Function]:
        return self._typed or (self._wrong if self._bug.value else self._right)

    def _use(self, source: str | None) -> None:
        """Start again with the functions in this source, or with none that was typed."""
        self._trouble, before = Block("", ""), self._typed
        try:
            declared = [*self._wrong, *self._right]
            self._typed = [] if source is None else _defined(source, declared, len(self._right))
            self._reset()
        except (_UnusableError, UsageError) as error:
            why = error.args[0]
            self._typed, self._trouble = before, why if isinstance(why, Block) else prose(why)
            return
        if source is not None:
            self._typed_source, self._code.value = source, False

    def _reset(self) -> None:
        views = [self._make(function, self._seed.value) for function in self._in_use]
        for view in views:
            if not isinstance(view, LiveView):
                raise UsageError(f"`make` must return one of the kit's widgets, not {view!r}.")
        earlier, self._stage.children = self._stage.children, views
        for view in set(earlier) - set(views):
            view._discard()

    def _listing(self) -> list[tuple[int | None, str]]:
        """Return the lines of the code in use, each with its number if it has one."""
        if self._typed:
            return list(enumerate(self._typed_source.split("\n"), 1))
        lines: list[tuple[int | None, str]] = []
        for function in self._in_use:
            lines += [*_source(function).items(), (None, "")]
        return lines[:-1]

    def _heading(self) -> str:
        which = " and typed code" if self._typed else " and the bug" if self._bug.value else ""
        return f"{self.title}, with seed {self._seed.value}{which}."

    def _as_text(self) -> str:
        shown = [self._box.source] if self._code.value else map(repr, self._stage.children)
        return "\n".join(filter(None, [self._heading(), self._trouble.text, *shown]))

    def _as_still(self) -> str:
        stills = [view._as_still() for view in self._stage.children]
        return prose("", self._heading()).html + "".join(stills)

    def _as_html(self) -> str:
        return alert(self._trouble.html) if self._trouble.html and self._code.value else ""

    def _update_controls(self) -> None:
        set_class(self, "ck-reading", self._code.value)
        self._code.description = "Your code" if self._typed else "Code"
        numbers, lines = zip(*self._listing(), strict=True)
        with self._box.hold_sync():
            self._box.numbers, self._box.source = list(numbers), "\n".join(lines)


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


def _defined(source: str, declared: Sequence[Function], wanted: int) -> list[Function]:
    """Run typed code under guard, and return its last few functions that no other one uses.

    It sees the names that the `declared` functions see, and rebinds none of them.
    """
    filename = register_source("typed code", source)
    try:
        code = compile(source, filename, "exec")
    except SyntaxError as error:
        line = f"Line {error.lineno}: {(error.text or '').strip()}"
        raise _UnusableError(verbatim(f"{line}\n{type(error).__name__}: {error.msg}")) from None
    variables: dict[str, Any] = {}
    for function in declared:
        variables |= getattr(inspect.unwrap(function), "__globals__", {})
    variables["__name__"] = "__main__"
    if trouble := breakdown(run(lambda: exec(code, variables))):
        raise _UnusableError(stack(trouble))
    if not (names := _outermost_functions(source)):
        raise _UnusableError(prose("The demo needs a function here. Begin one with `def`."))
    return [variables[name] for name in names[-wanted:]]


def _outermost_functions(source: str) -> list[str]:
    """Name the functions that no other one uses, or all of them if each is used."""
    definitions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    helpers = {
        node.id
        for definition in definitions
        for node in ast.walk(definition)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
        if node.id != definition.name
    }
    names = list(dict.fromkeys(definition.name for definition in definitions))
    return [name for name in names if name not in helpers] or names
