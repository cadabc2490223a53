"""Reduce code to fingerprints that a disguise leaves as they are.

A *shape* is a statement or an expression without its names and its texts, and with one spelling
for what can be written either way round. A statement's fingerprints are its own shape, those of its
larger expressions, and its links: to the statement that it stands under, and to those that set its
variables. None of them depends on the order of the statements.
"""

import ast
import builtins
import math
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeGuard

from cardkit.common.syntax import Function, walk

# An expression with fewer nodes than this is in every program.
_SMALLEST_EXPRESSION = 4
# A variable that is set in many ways is linked to only so many of them.
_MOST_LINKS = 4
_BUILT_IN = frozenset(dir(builtins))
_LIBRARY_ATTRIBUTES = frozenset(
    name for owner in (str, list, dict, set, random, math) for name in dir(owner) if len(name) > 2
)
# An operator counts as its opposite, because the branches may have been swapped.
_OPERATORS: dict[type, str] = {
    **dict.fromkeys([ast.Eq, ast.NotEq, ast.Is, ast.IsNot], "equality"),
    **dict.fromkeys([ast.Lt, ast.LtE, ast.Gt, ast.GtE], "order"),
    **dict.fromkeys([ast.In, ast.NotIn], "membership"),
}
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")
_SAY_NOTHING = (ast.Pass, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)


@dataclass(frozen=True)
class Statement:
    """A simple statement, or the header of a compound one. `uses` are the outer names it reads."""

    lines: range
    fingerprints: frozenset[int]
    uses: frozenset[str]


class _Shape(NamedTuple):
    code: int
    size: int


@lru_cache(maxsize=4096)
def code_of(label: str) -> int:
    """Return a number for a text. Unlike `hash`, it is the same in every run."""
    return zlib.crc32(label.encode("utf-8", "replace"))


def statements_of(nodes: Sequence[ast.stmt]) -> list[Statement]:
    """Return the statements in some code, at any depth, with their fingerprints."""
    readings = list(_readings(nodes))
    setters: dict[tuple[ast.AST | None, str], set[int]] = defaultdict(set)
    for reading in readings:
        for name in reading.sets:
            setters[None if name.startswith(".") else reading.scope, name].add(reading.shape)
        if isinstance(reading.node, Function):
            for name in reading.parameters:
                setters[reading.node, name].add(code_of("parameter"))
    linked = {variable: sorted(shapes)[:_MOST_LINKS] for variable, shapes in setters.items()}
    statements = []
    for reading in readings:
        found = {reading.shape, *reading.expressions}
        if reading.under:
            found.add(hash((reading.under, reading.shape, 0)))
        outer = {name for name in reading.reads if (reading.scope, name) not in linked}
        for name in reading.reads:
            shapes = linked.get((None if name in outer else reading.scope, name), ())
            found.update(hash((shape, reading.shape, 1)) for shape in shapes)
        statements.append(Statement(reading.lines, frozenset(found), frozenset(outer)))
    return statements


def _readings(nodes: Sequence[ast.stmt]) -> Iterator["_StatementShape"]:
    """Yield the shape of each statement, at any depth.

    A chain of `elif` can be deeper than Python's stack, so this keeps a stack of its own.
    """
    numbers = _named_numbers(nodes)
    waiting: list[tuple[ast.AST, ast.AST | None, int]] = [(node, None, 0) for node in nodes]
    while waiting:
        node, scope, under = waiting.pop()
        if isinstance(node, _SAY_NOTHING) or is_a_docstring(node):
            continue
        if isinstance(node, ast.stmt) and not isinstance(node, ast.Try):
            with suppress(RecursionError):
                yield (reading := _StatementShape(node, scope, under, numbers))
                under = reading.shape
        if isinstance(node, Function):
            scope, under = node, 0
        waiting += [(child, scope, under) for name in _BLOCKS for child in getattr(node, name, ())]


def _named_numbers(nodes: Sequence[ast.stmt]) -> dict[str, ast.Constant]:
    """Return the numbers that have a name at the top level, if that name is set nowhere else."""
    numbers = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(int() | float()) as number):
                numbers[name] = number
    parts = walk(nodes) if numbers else ()
    times_set = Counter(
        part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    )
    return {name: number for name, number in numbers.items() if times_set[name] == 1}


def is_a_docstring(node: ast.AST) -> TypeGuard[ast.Expr]:
    """Whether it is a statement that is only a constant, and so does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


class _StatementShape:
    """The shape of one statement, and the names that it reads and sets. An attribute has a dot."""

    def __init__(
        self, node: ast.stmt, scope: ast.AST | None, under: int, numbers: Mapping[str, ast.AST]
    ) -> None:
        self.node, self.scope, self.under, self._numbers = node, scope, under, numbers
        self.reads: set[str] = set()
        self.sets: set[str] = set()
        self.parameters: list[str] = []
        self.expressions: list[int] = []
        self.shape = self._statement(node).code
        header = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        ends = [part.end_lineno or 0 for part in (header if hasattr(node, "body") else [node])]
        self.lines = range(node.lineno, max([node.lineno, *ends]) + 1)

    def _statement(self, node: ast.stmt) -> _Shape:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self.sets |= {node.name, f".{node.name}"}
                self.parameters = [a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)]
                return _join(f"def {len(self.parameters)}", map(self._shape, node.args.defaults))
            case ast.ClassDef():
                self.sets.add(node.name)
                return _join("class")
            case ast.AugAssign(target, operator, value):
                self.reads.update([target.id] if isinstance(target, ast.Name) else [])
                self.reads.update([f".{target.attr}"] if isinstance(target, ast.Attribute) else [])
                return _join(
                    "Assign", map(self._shape, [target, ast.BinOp(target, operator, value)])
                )
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return _join("Assign", map(self._shape, [target, value]))
        return self._by_its_parts(node)

    def _by_its_parts(self, node: ast.AST) -> _Shape:
        parts = (
            part
            for part in ast.iter_child_nodes(node)
            if not isinstance(part, ast.stmt | ast.expr_context | ast.match_case)
        )
        return _join(type(node).__name__, map(self._shape, parts))

    def _shape(self, node: ast.AST) -> _Shape:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            node = self._numbers.get(node.id, node)
        if isinstance(node, ast.Name):
            (self.sets if isinstance(node.ctx, ast.Store) else self.reads).add(node.id)
            return _join("name")
        if isinstance(node, ast.Constant):
            return _join("text" if _is_text(node) else _label_of(node.value))
        shape = self._operation(node) or self._call(node) or self._other(node)
        if shape.size >= _SMALLEST_EXPRESSION:
            self.expressions.append(shape.code)
        return shape

    def _operation(self, node: ast.AST) -> _Shape | None:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._shape(operand)
            case ast.Compare(left, [operator, *_], others):
                return _join(_OPERATORS[type(operator)], sorted(map(self._shape, [left, *others])))
            case ast.BoolOp(_, values):
                return _join("logic", sorted(map(self._shape, values)))
            case ast.IfExp(test, body, orelse):
                return _join(
                    "choice", [self._shape(test), *sorted(map(self._shape, [body, orelse]))]
                )
            case ast.BinOp(left, ast.Add() | ast.Mult() as operator, right) if not _is_text(node):
                return _join(type(operator).__name__, sorted(map(self._shape, [left, right])))
        return None

    def _call(self, node: ast.AST) -> _Shape | None:
        match node:
            case ast.Call(ast.Name("print" | "input" as name), arguments):
                values = (value for argument in arguments for value in _values_in(argument))
                return _join(name, map(self._shape, values))
            case ast.Call(ast.Name("range"), [ast.Constant(0), end]):
                return _join("range", [self._shape(end)])
            case ast.Call(ast.Name(name), arguments, keywords) if name in _BUILT_IN:
                return _join(name, map(self._shape, [*arguments, *keywords]))
        return None

    def _other(self, node: ast.AST) -> _Shape:
        match node:
            case ast.Attribute(owner, name, context):
                (self.sets if isinstance(context, ast.Store) else self.reads).add(f".{name}")
                label = name if name in _LIBRARY_ATTRIBUTES else ""
                return _join(f".{label}", [self._shape(owner)])
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return _join("items", map(self._shape, items))
            case ast.expr() if _is_text(node):
                return _join("text", map(self._shape, _values_in(node)))
        return self._by_its_parts(node)


def _join(label: str, parts: Iterable[_Shape] = ()) -> _Shape:
    codes, size = [code_of(label)], 1
    for part in parts:
        codes.append(part.code)
        size += part.size
    return _Shape(hash(tuple(codes)), size)


def _label_of(value: object) -> str:
    """Return a constant's label. Python refuses to write a very long integer in decimals."""
    return hex(value) if type(value) is int else repr(value)


def _is_text(node: ast.AST) -> bool:
    """Whether it is a string, or puts one together in any of the usual ways."""
    match node:
        case ast.Constant(str()) | ast.JoinedStr() | ast.BinOp(ast.Constant(str()), ast.Mod()):
            return True
        case ast.Call(ast.Attribute(ast.Constant(str()), "format")):
            return True
        case ast.BinOp(left, ast.Add(), right):
            return _is_text(right) or _is_text(left)
    return False


def _values_in(node: ast.expr) -> list[ast.expr]:
    """Return the values that go into a text, without the words around them."""
    parts: Sequence[ast.expr]
    match node:
        case ast.Constant(str()):
            parts = []
        case ast.FormattedValue(value) | ast.Call(ast.Name("str"), [value]):
            parts = [value]
        case _ if not _is_text(node):
            return [node]
        case (
            ast.BinOp(_, ast.Mod(), ast.Tuple(values)) | ast.JoinedStr(values) | ast.Call(_, values)
        ):
            parts = values
        case _:
            parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return [value for part in parts for value in _values_in(part)]
