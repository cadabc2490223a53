"""Note the values that some expressions give on the bench, or make one of them give others.

Unlike a record, this keeps so little that it can be done for many cases.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby
from typing import Any

from cardkit.checker.search.program import Change, CodePart, Edit, EditKind
from cardkit.runner.rewriting import hook_call, swapped_code, with_hooks
from cardkit.runner.values import plain

_MOST_VALUES = 60
_DATA = {type(None), bool, int, float, str, list, tuple, dict, set}

Values = dict[ast.AST, list[Any]]
"""What each expression has given, in order. A test gives only true or false."""
OBJECT = object()
"""Stands for a value that is no plain data."""
OWN = object()
"""Among forced values, lets the expression give its own."""


class Taps:
    """Hooks around some parts of a program. They work inside `in_place`."""

    def __init__(self, parts: Iterable[CodePart]) -> None:
        self._parts = [part for part in parts if part.gives_a_value]
        self._tests = {part.node for part in self._parts if part.is_a_test}
        self._noted: Values | None = None
        self._forced: ast.AST | None = None
        self._stand_ins: Iterator[Any] = iter(())

    def in_place(self) -> AbstractContextManager[None]:
        """Give the parts' functions code with the hooks in it, for the length of a block."""
        codes = {}
        for source, parts in groupby(enumerate(self._parts), lambda pair: pair[1].source):
            changes = tuple(_tapped(number, part) for number, part in parts)
            with Edit(source, source.tree, EditKind.TERM, changes).in_the_tree():
                code = source.compiled()
            codes[source.function] = code and with_hooks(code, {"tap": self._visit})
        return swapped_code(codes)

    def noting(self, call: Callable[..., object], *arguments: object) -> Values:
        """Return what the parts give during a call."""
        self._noted = noted = defaultdict[ast.AST, list[Any]](list)
        try:
            call(*arguments)
        finally:
            self._noted = None
        return dict(noted)

    @contextmanager
    def forcing(self, node: ast.AST, values: Iterable[Any]) -> Iterator[None]:
        """Have an expression give these values in turn, and after them its own."""
        self._forced, self._stand_ins = node, iter(values)
        try:
            yield
        finally:
            self._forced = None

    def _visit(self, number: int, value: Any) -> Any:
        node = self._parts[number].node
        if node is self._forced:
            forced = next(self._stand_ins, OWN)
            return value if forced is OWN else forced
        if self._noted is not None and len(noted := self._noted[node]) < _MOST_VALUES:
            value = bool(value) if node in self._tests else value
            noted.append(plain(value) if type(value) in _DATA else OBJECT)
        return value


def _tapped(number: int, part: CodePart) -> Change:
    label = ast.copy_location(ast.Constant(number), part.node)
    return part.box, part.key, hook_call("tap", part.node, label, part.node)
