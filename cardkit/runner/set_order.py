"""Decide the order in which an answer finds the members of a set.

Python's own order changes from one process to the next. So an answer that can meet a set is
compiled anew, with a call around each value whose order it may read. The sets stay as they are.
"""

import ast
import dis
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from itertools import pairwise
from random import Random
from types import CodeType
from typing import Any

from cardkit.runner.contents import EXACT, Contents, read
from cardkit.runner.rewriting import codes_in, hook_call, original, rewriting, with_fields
from cardkit.runner.source import Line, is_homemade
from cardkit.runner.values import describe, plain
from cardkit.runner.variables import functions_of, variables_of

ORDERS = 4
"""How many orders there are: rising, falling, and two that have another member in front."""

_READ_THE_ORDER = {
    *("list", "tuple", "iter", "enumerate", "zip", "map", "filter", "dict", "str", "repr"),
    *("print", "format", "join", "extend", "extendleft", "writelines", "Counter"),
    *("deque", "OrderedDict", "chain", "islice", "cycle", "product", "permutations"),
    *("combinations", "accumulate", "pairwise", "zip_longest", "mode", "multimode"),
    *("link", "cards"),
}
# These read one argument, by its index, and may keep another.
_READ_ONE = {"fromkeys": 0, "reduce": 1, "nlargest": 1, "nsmallest": 1}
_BREAK_TIES_BY_THE_ORDER = {"sorted", "min", "max"}
_MAKE_SETS = {"set", "frozenset", "keys"}
_TO_READ, _TO_POP = "to read", "to pop"
_MAX_VALUES = 2_000
_MAX_POPPED = 1_000


class SetOrder:
    """The order that is in force, by its `number`. `line` is the last that has read one."""

    def __init__(self) -> None:
        self.number = 0
        self.line: Line | None = None
        self._texts: dict[Any, str] = {}

    def to_read(self, value: Any) -> Any:
        """Return a copy of a set that gives its members in this order. All else is left alone."""
        if type(value) not in (set, frozenset) or len(value) < 2:
            return value
        return _Arranged(self._arranged(value))

    def to_pop(self, value: Any) -> Any:
        """Return what takes the first member in this order out of a set, with its `pop`."""
        if type(value) is not set or not 1 < len(value) <= _MAX_POPPED:
            return value
        first = self._arranged(value)[0]
        value.remove(first)
        return [first]

    def _arranged(self, members: Any) -> list[Any]:
        frame = sys._getframe(2)
        self.line = Line.of(frame.f_code, frame.f_lineno)
        kinds = set(map(type, members))
        ordered = sorted(members, key=None if len(kinds) == 1 and kinds <= EXACT else self._text)
        if self.number == 1:
            ordered.reverse()
        elif self.number == 2:
            ordered.append(ordered.pop(0))
        elif self.number:
            Random(len(ordered)).shuffle(ordered)
        return ordered

    def _text(self, member: Any) -> str:
        if member not in self._texts:
            self._texts[member] = describe(plain(member), 2_000)
        return self._texts[member]


class _Arranged(set[Any]):
    """A set that gives its members in the order of the list from which it was made."""

    def __init__(self, members: list[Any]) -> None:
        super().__init__(members)
        self._members = members

    def __iter__(self) -> Iterator[Any]:
        return iter(self._members)

    def __repr__(self) -> str:
        return f"{{{repr(self._members)[1:-1]}}}"


@contextmanager
def in_force(order: SetOrder, answers: Sequence[object], given_a_set: bool) -> Iterator[None]:
    """Let an order hold in these functions or classes, which may be given a set as an argument.

    Code whose source Python does not have keeps Python's own order.
    """
    functions = dict.fromkeys(function for answer in answers for function in functions_of(answer))
    makes_one = any(_makes_a_set(original(function.__code__)) for function in functions)
    outside = (value for answer in answers for value in _outside_values(answer))
    may_meet_one = given_a_set or makes_one or holds_a_set(outside)
    hooks = {_TO_READ: order.to_read, _TO_POP: order.to_pop}
    with rewriting(functions, _in_order, hooks) if may_meet_one else nullcontext():
        yield


@lru_cache(maxsize=256)
def _makes_a_set(whole: CodeType) -> bool:
    """The constant in `rank in {"J", "Q"}` does not count, since nothing else can get at it."""
    return any(
        _MAKE_SETS.intersection(code.co_names)
        or dis.opmap["BUILD_SET"] in code.co_code[::2]
        or frozenset in map(type, code.co_consts)
        and any(
            type(step.argval) is frozenset and following.opname != "CONTAINS_OP"
            for step, following in pairwise(dis.get_instructions(code))
        )
        for code in codes_in(whole)
    )


def _outside_values(answer: object) -> Iterator[object]:
    yield answer
    yield from (variable.get() for variable in variables_of(answer))
    for function in functions_of(answer):
        yield from (function.__defaults__, function.__kwdefaults__)


def holds_a_set(values: Iterable[object]) -> bool:
    """Whether there is a set in these values, or they are too many to look through."""
    waiting, seen = deque(values), dict[int, object]()
    while waiting and len(seen) < _MAX_VALUES:
        value = waiting.popleft()
        if type(value) in (set, frozenset) or value is set:
            return True
        if id(value) not in seen and (inside := _inside(value)):
            seen[id(value)] = value
            waiting.extend(inside)
    return bool(waiting)


def _inside(value: Any) -> list[Any]:
    """Return what a container or a home-made object holds, apart from numbers, texts and cards."""
    kind, held = type(value), []
    if kind in (list, tuple):
        held = value
    elif issubclass(kind, type):
        held = list(vars(value).values()) if is_homemade(value) else []
    elif issubclass(kind, dict | list | tuple | deque) or is_homemade(kind):
        if type(contents := read(value)) is Contents:
            held = [*contents.attributes.values(), *contents.items]
        held += [value.default_factory] if kind is defaultdict else []
    return [item for item in held if type(item) not in EXACT]


def _in_order(node: Any) -> Any:
    """Put a call around each part of a node whose order the node reads."""
    match node:
        case ast.For() | ast.comprehension():
            return with_fields(node, iter=_wrapped(node.iter))
        case (
            ast.Starred(ctx=ast.Load())
            | ast.YieldFrom()
            | ast.FormattedValue()
            | ast.AugAssign(op=ast.Add())
            | ast.Assign(targets=[ast.Tuple() | ast.List() | ast.Subscript(slice=ast.Slice())])
        ):
            return with_fields(node, value=_wrapped(node.value))
        case ast.Call(ast.Attribute(attr="pop") as method, [], []):
            return with_fields(
                node, func=with_fields(method, value=_wrapped(method.value, _TO_POP))
            )
        case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name)):
            can_tie = len(node.args) == 1 and any(keyword.arg == "key" for keyword in node.keywords)
            reads_all = name in _READ_THE_ORDER or (name in _BREAK_TIES_BY_THE_ORDER and can_tie)
            arguments = [
                _wrapped(argument) if reads_all or _READ_ONE.get(name) == index else argument
                for index, argument in enumerate(node.args)
            ]
            return with_fields(node, args=arguments)
    return node


def _wrapped(value: ast.expr, hook: str = _TO_READ) -> ast.expr:
    if isinstance(value, ast.Starred | ast.Constant | ast.Tuple | ast.List | ast.JoinedStr):
        return value
    return hook_call(hook, value, value)
