"""Run a dealer's program with its `CardDeck` in view, no window, and an eye on the time."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.util import find_spec
from time import perf_counter
from types import ModuleType
from typing import Any

from cardkit.checker import CheckError
from cardkit.checker.project import Finding, Inspection, State
from cardkit.common.syntax import with_packages
from cardkit.course.blackjack.plot_results.charts import FigureCapture
from cardkit.course.common.prompts import question_on, small_talk
from cardkit.runner import Run
from cardkit.runner.long_run import LongRunner
from cardkit.runner.program import Namespace
from cardkit.runner.rewriting import marker, with_fields
from cardkit.runner.variables import Variable, all_holding
from cardkit.runner.watchdog import Stop, seconds_used

HANDS = 100_000
MOST_SECONDS = 300
# The turns of loops that a hand or a deck's method may make, and that may come before any shuffle.
FEW_TURNS, MANY_TURNS = 1_000_000, 5_000_000

_FIRST_REPORT, _BETWEEN_REPORTS = 0.5, 0.25  # Seconds.
_MOST_QUESTIONS, _MOST_DRAWING_CALLS = 12, 50_000
_OPEN_WINDOWS = {
    *("tkinter", "customtkinter", "turtle", "graphics", "pygame", "pyglet", "easygui", "wx"),
    *("PySimpleGUI", "PyQt5", "PyQt6", "PySide6", "plotly", "bokeh", "webbrowser"),
}
_USE_MATPLOTLIB = {"matplotlib", "pylab", "seaborn", "pandas"}


class Harness:
    """One check of one program. `findings` has what has been settled so far."""

    def __init__(self, inspection: Inspection) -> None:
        self.inspection, self.program = inspection, inspection.program
        self.findings: dict[str, Finding] = {}
        # Is given the class `CardDeck` as soon as the program has defined it.
        self.on_class: Callable[[type], object] = lambda kind: None
        self.hands_played = 0
        self.is_out_of_time = False
        self.imports = {name for module in self.program.imports() for name in with_packages(module)}
        self.libraries = {name.partition(".")[0] for name in self.imports}
        self.uses_matplotlib = bool(self.libraries & _USE_MATPLOTLIB)
        self.lacks_matplotlib = False
        self.capture = FigureCapture()
        # The number of uses of a library that the check has replaced, since the last hand.
        self.drawing_calls = 0
        self.has_drawn = False
        self.runner = LongRunner(self.program, _with_class_hook, {"class": self._meet}, self._tick)
        self._questions: list[str] = []
        self._began, self._next_report = seconds_used(), perf_counter() + _FIRST_REPORT

    @property
    def should_stop(self) -> bool:
        """Whether the rest of the check is not worth waiting for."""
        has_failed = any(finding.state is State.FAILS for finding in self.findings.values())
        return self.is_out_of_time or (has_failed and self.inspection.stops_early)

    def run(self, perform: Callable[[Namespace], object]) -> Run:
        """Run the program's `runner.code`, or a part of it that is loaded already."""
        self.runner.allow(FEW_TURNS)
        self._questions.clear()
        self.drawing_calls, self.has_drawn = 0, False
        with self._without_windows():
            return self.runner.run(perform, self._reply, self.inspection.seed)

    def _meet(self, kind: type) -> type:
        self.on_class(kind)
        return kind

    def _tick(self) -> None:
        seconds, share = seconds_used() - self._began, min(self.hands_played / HANDS, 1)
        # Nobody should wait for the limit if the pace shows that it will be passed by far.
        is_hopeless = seconds > MOST_SECONDS / 10 and 0 < share < seconds / (3 * MOST_SECONDS)
        if seconds > MOST_SECONDS or is_hopeless:
            self.is_out_of_time = True
            raise Stop
        if perf_counter() > self._next_report:
            self.inspection.report_progress(self.findings, share)
            self._next_report = perf_counter() + _BETWEEN_REPORTS

    def _reply(self, screen: str) -> str | None:
        """Ask for 100,000 hands, once. If a question comes back, try another usual reply."""
        question = question_on(screen + " ") if screen.strip() else ""
        self._questions.append(question)
        is_over = self.hands_played > HANDS / 2
        usual = small_talk(question, is_over)
        if usual is None or any(word in question.lower() for word in ("how many", "number of")):
            usual = "" if is_over else str(HANDS)
        replies = [usual, *(("n", "q", "0") if is_over else (str(HANDS), "", "y", "1"))]
        if len(self._questions) > _MOST_QUESTIONS:
            return None
        return replies[(self._questions.count(question) - 1) % len(replies)]

    @contextmanager
    def _without_windows(self) -> Iterator[None]:
        replaced = _OPEN_WINDOWS.copy()
        with ExitStack() as stack:
            self.capture = FigureCapture(takes_pictures=True)
            if self.uses_matplotlib:
                try:
                    stack.enter_context(self.capture.set_up(self._names_in_pylab()))
                    replaced |= {"seaborn"} if not find_spec("seaborn") else set()
                except CheckError:
                    self.lacks_matplotlib = True
                    replaced |= _USE_MATPLOTLIB
            modules = [
                name
                for name in self.imports
                if name.partition(".")[0] in replaced or name.startswith("matplotlib.backends.")
            ]
            stand_in = _stand_in(self._note_drawing, _unbound_names(self.program.tree))
            with all_holding([(Variable(name, sys.modules), stand_in) for name in modules]):
                yield

    def _names_in_pylab(self) -> list[Variable]:
        if "pylab" in self.libraries and find_spec("pylab"):
            return [Variable("show", vars(import_module("pylab")))]
        return []

    def _note_drawing(self) -> None:
        """A program that waits for its window to close would wait for ever."""
        self.has_drawn = True
        self.drawing_calls += 1
        if self.drawing_calls > _MOST_DRAWING_CALLS:
            raise Stop


def _with_class_hook(node: Any) -> Any:
    if isinstance(node, ast.ClassDef) and node.name == "CardDeck":
        return with_fields(node, decorator_list=[marker("class", node), *node.decorator_list])
    return node


def _unbound_names(tree: ast.Module) -> list[str]:
    """Return the names that a program can only have from an `import *`."""
    used, bound = set(), set(dir(builtins)) | set(vars(import_module("random"))["__all__"])
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                bound.add(name)
            case ast.alias():
                bound.add(node.asname or node.name.partition(".")[0])
    return [name for name in used - bound if not name.startswith("_")]


def _stand_in(note_use: Callable[[], None], names: list[str]) -> ModuleType:
    """Return a module in which every name exists, and nothing does anything."""

    def anything(*_: object, **__: object) -> Any:
        note_use()
        return Anything()

    class Anything:
        def __init__(self, *_: object, **__: object) -> None:
            pass

        def __getattr__(self, name: str) -> Any:
            if name.startswith("__"):
                raise AttributeError(name)
            return Anything()

        def __mro_entries__(self, bases: object) -> tuple[type]:
            return (Anything,)

        def __iter__(self) -> Iterator[Any]:
            return iter((self, self))  # As in `figure, axes = plt.subplots()`.

        __call__ = __getitem__ = __setitem__ = __or__ = anything
        __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = anything
        __radd__ = __rsub__ = __rmul__ = __rtruediv__ = anything

    module = ModuleType("stand-in")
    vars(module).update(__getattr__=Anything().__getattr__, __all__=names, __path__=[])
    return module


def fault(mistake: str | None, words: str, **evidence: Any) -> Finding:
    """Return the finding that something is wrong."""
    return Finding(State.FAILS, words, mistake=mistake, **evidence)


def breakage(run: Run, note: str) -> Finding:
    """Return the finding on a run that broke off. A library may be missing only here."""
    if run.crash and run.crash.kind == "ModuleNotFoundError":
        words = "The check cannot go on without that module."
        return Finding(State.UNREAD, words, run=run, note=note)
    return fault("error" if run.crash else "endless", "", run=run, note=note)
