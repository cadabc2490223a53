"""Find what a student's code uses: by watching it run, and by reading it.

Each name is looked up, so a use is known by what the name stands for, however that is spelt.
`s = sorted` is `sorted`, and a variable called `sum` is not `sum`.
"""

import ast
import builtins
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

from cardkit.runner.rewriting import original
from cardkit.runner.source import INSTRUCTORS_MODULE, Place, is_homemade, is_students
from cardkit.runner.tracing import locals_of
from cardkit.runner.variables import functions_of, global_names
from cardkit.runner.watchdog import stack_of

RECURSION = "recursion"
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Each construct, with the words for it and the nodes that are uses of it.
CONSTRUCTS: dict[str, tuple[str, tuple[type, ...]]] = {
    RECURSION: ("recursion, which is a function that calls itself", ()),
    "loop": ("a loop", (ast.For, ast.While, *_COMPREHENSIONS)),
    "for": ("a `for` loop", (ast.For, *_COMPREHENSIONS)),
    "while": ("a `while` loop", (ast.While,)),
    "comprehension": ("a comprehension", _COMPREHENSIONS),
    "slice": ("a slice", (ast.Slice,)),
    "f-string": ("an f-string", (ast.JoinedStr,)),
    "list": ("a list", (ast.List, ast.ListComp)),
    "dict": ("a dictionary", (ast.Dict, ast.DictComp)),
    "set": ("a set", (ast.Set, ast.SetComp)),
    "if": ("`if`", (ast.If, ast.IfExp)),
    "in": ("the test `in`", (ast.In, ast.NotIn)),
    "yield": ("`yield`", (ast.Yield, ast.YieldFrom)),
    **{
        word: (f"`{word}`", (getattr(ast, word.title()),))
        for word in ("try", "raise", "assert", "with", "lambda", "break", "continue", "global")
    },
    **{
        sign: (f"`{sign}`", (getattr(ast, name),))
        for sign, name in zip(
            ("+", "-", "*", "/", "//", "%", "**"),
            ("Add", "Sub", "Mult", "Div", "FloorDiv", "Mod", "Pow"),
            strict=True,
        )
    },
}


@dataclass(frozen=True)
class Use:
    """Something that the code uses, under each of the `labels` by which a rule may name it."""

    labels: Collection[str]
    code: CodeType | None = None
    lines: range = range(0)
    spelling: str = ""
    # The student has defined it, so it is not Python's function of that name.
    is_own: bool = False
    # It is a class that the answer inherits from.
    is_a_base: bool = False


@dataclass
class Watch:
    """What has run: the lines, each function with the variables that it began with, and calls."""

    lines: set[Place] = field(default_factory=set)
    functions: dict[CodeType, dict[str, Any]] = field(default_factory=dict)
    uses: dict[tuple[object, ...], Use] = field(default_factory=dict)
    _depths: Counter[CodeType] = field(default_factory=Counter)

    def on_step(self, frame: FrameType) -> None:
        """Take note of a line that runs."""
        self.lines.add((frame.f_code.co_filename, frame.f_lineno))

    @contextmanager
    def profiling(self) -> Iterator[None]:
        """Take note of each call in the block."""
        previous = sys.getprofile()
        self._depths.clear()
        sys.setprofile(self._on_event)
        try:
            yield
        finally:
            sys.setprofile(previous)

    def _on_event(self, frame: FrameType, event: str, subject: Any) -> None:
        if not _is_the_students(frame):
            return
        code = original(frame.f_code)
        if event == "c_call":
            self._note(frame, subject.__name__, lambda: labels_of(subject))
        elif event == "return":
            self._depths[code] -= 1
        elif event == "call":
            if code not in self.functions:
                self.functions[code] = {**frame.f_globals, **locals_of(frame)}
            if self._depths[code] > 0 and frame.f_back:
                self._note(frame.f_back, RECURSION, lambda: {RECURSION})
            self._depths[code] += 1

    def _note(self, frame: FrameType, name: str, labels: Callable[[], set[str]]) -> None:
        """The text that `eval` runs has no lines, so its caller's line stands for it."""
        for active in stack_of(frame):
            if _is_the_students(active) and active.f_code.co_filename != "<string>":
                code, line = original(active.f_code), active.f_lineno
                if (name, code, line) not in self.uses:
                    self.uses[name, code, line] = Use(labels(), code, range(line, line + 1))
                return


def _is_the_students(frame: FrameType) -> bool:
    is_given = frame.f_globals.get("__name__") == INSTRUCTORS_MODULE
    return is_students(frame.f_code.co_filename) and not is_given


class Reader:
    """Reads the uses in one function. `own` are the names of the student's functions."""

    def __init__(self, code: CodeType, variables: dict[str, Any], own: set[str]) -> None:
        self._code, self._variables, self._own = code, variables, own

    def uses_in(self, tree: ast.FunctionDef) -> list[Use]:
        """Return them in the order of the lines."""
        nodes = [node for part in (*tree.body, *tree.decorator_list) for node in _acting(part)]
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        uses = []
        for node in nodes:
            is_a_decorator = node.lineno < tree.lineno
            lines = range(node.lineno, ((tree if is_a_decorator else node).end_lineno or 0) + 1)
            labels, is_own = self._labels(node, node in called)
            spelling = ast.unparse(node) if isinstance(node, ast.Name) else ""
            uses += [Use(labels, self._code, lines, spelling, is_own)] if labels else []
        return sorted(uses, key=lambda use: use.lines.start)

    def _labels(self, node: ast.AST, is_called: bool) -> tuple[set[str], bool]:
        """Return the labels of one node, and whether it is something of the student's own."""
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                return self._labels_of_a_name(name, self._value(node), is_called)
            case ast.Attribute(value=whole, attr=name, ctx=ast.Load()):
                if isinstance(owner := self._value(whole), ModuleType | type):
                    labels, is_own = self._labels_of_a_name(name, self._value(node), is_called)
                    return {*labels, name, f"{owner.__name__}.{name}"}, is_own
                return {name, ast.unparse(node)} if is_called else set(), name in self._own
            case ast.Import(names=aliases):
                return {alias.name for alias in aliases}, False
            case ast.ImportFrom(module=str(module), names=aliases):
                names = {alias.name for alias in aliases}
                return {module, *names, *(f"{module}.{name}" for name in names)}, False
        parts = [node, getattr(node, "op", None), *getattr(node, "ops", ())]
        filters = any(loop.ifs for loop in getattr(node, "generators", ()))
        kinds = {*map(type, parts), *([ast.If] if filters else [])}
        return {name for name, (_, nodes) in CONSTRUCTS.items() if kinds & {*nodes}}, False

    def _labels_of_a_name(self, name: str, value: Any, is_called: bool) -> tuple[set[str], bool]:
        if functions_of(value) or (isinstance(value, type) and is_homemade(value)):
            return {name, getattr(value, "__name__", name)}, True
        if callable(value) or isinstance(value, ModuleType):
            return {name, *labels_of(value)}, False
        return {name} if is_called and name in self._own else set(), True

    def _value(self, node: ast.expr) -> Any:
        """Return what a name, or a name in a module or a class, stands for. None if unknown."""
        if isinstance(node, ast.Attribute):
            owner = self._value(node.value)
            return getattr(owner, node.attr, None) if isinstance(owner, ModuleType | type) else None
        if not isinstance(node, ast.Name):
            return None
        code = self._code
        if node.id in global_names(code):
            value = self._variables.get(node.id)
            is_set = node.id in self._variables and type(value) is not object
            return value if is_set else getattr(builtins, node.id, None)
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        return self._variables.get(node.id) if node.id in (*parameters, *code.co_freevars) else None


def _acting(node: Any) -> Iterator[Any]:
    """Yield a tree's statements and expressions, but no annotation, nor `isinstance`'s class."""
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    idle = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance":
        idle += node.args[1:]
    for child in ast.iter_child_nodes(node):
        if child not in idle:
            yield from _acting(child)


def labels_of(value: Any) -> set[str]:
    """Return the names of one of a library's functions, classes or modules."""
    while isinstance(value, partial):
        value = value.func
    name = str(getattr(value, "__name__", ""))
    if isinstance(value, ModuleType):
        return {name, name.partition(".")[0]}
    home = getattr(value, "__module__", None) or type(getattr(value, "__self__", None)).__module__
    package = home.partition(".")[0].lstrip("_")
    bases = {kind.__name__ for kind in (list, dict, set) if kind in getattr(value, "__mro__", ())}
    return {name, package, f"{package}.{name}", *bases}
