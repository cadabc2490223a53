"""Keep an experiment's code from asking for more than it can finish, in one step.

The watchdog acts between lines, so it cannot stop `sum(range(10**20))` or `7 ** 7**25`. Here a
syntax tree is rewritten so that each such operation has its size worked out before it begins.
"""

import ast
import gc
import math
import numbers
import operator
from collections import deque
from collections.abc import Iterator, Sized
from functools import partial
from itertools import chain, islice
from types import FunctionType, MethodType
from typing import Any

from cardkit.runner.permissions import refuse
from cardkit.runner.rewriting import codes_in, hook_call, marker, with_fields
from cardkit.runner.source import is_homemade, is_students

MOST_ITEMS = 1_000_000
_ITEMS_A_BIT = 10  # Arithmetic on a long number takes far longer than copying it.
_MOST_SELF_FED = 5_000
_SMALL_BASE, _SMALL_POWER = 2**64, 1_000  # No product or power of these is too large.
_DEPTH = 50
_TOO_MUCH = "do so much in one step"
_SIGNS = {ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift", ast.Mod: "mod"}
_CONTAINERS = {list, tuple, set, frozenset, dict, deque}
_REPEATABLE = (str, bytes, bytearray, list, tuple, deque)
# These take no longer for a large number than for a small one.
_CHEAP = {
    *("len", "min", "max", "abs", "int", "float", "bool", "divmod", "isinstance", "type", "super"),
    *("enumerate", "zip", "reversed", "list", "tuple", "set", "dict", "any", "all", "next"),
    *("append", "insert", "pop", "remove", "index", "add", "discard", "get", "setdefault"),
    *("randint", "randrange", "choice", "seed", "sqrt", "isqrt", "floor", "ceil", "gcd", "log"),
    *("strip", "split", "startswith", "endswith", "input"),
}
_LAZY = {"map", "filter", "zip", "enumerate", "iter", "chain", "islice", "cycle", "starmap"}
# Audit hooks do not see what is done with a file's number.
_ON_DESCRIPTORS = {"write", "writev", "pwrite", "read", "lseek", "close", "closerange", "dup2"}


def may_feed_itself(function: FunctionType) -> bool:
    """Whether a function names something that makes an iterator which no step would show."""
    return any(not _LAZY.isdisjoint(code.co_names) for code in codes_in(function.__code__))


def against_self_feeding(node: Any) -> Any:
    """Check the lines that add to a list, since `hand += map(str, hand)` has no end."""
    match node:
        case ast.AugAssign(op=ast.Add(), target=target, value=ast.Call() | ast.Name() as value):
            if _can_be_read_twice(target) and not _is_small(value):
                return with_fields(node, value=hook_call("added", node, _read(target), value))
        case ast.Call(func=ast.Attribute(attr="extend", value=target), args=[value]):
            if _can_be_read_twice(target) and not isinstance(value, ast.Starred):
                return with_fields(node, args=[hook_call("added", value, target, value)])
    return node


def against_any_excess(node: Any) -> Any:
    """Check every operation that a large value could make endless."""
    match node:
        case ast.Call(func=ast.Attribute(attr="extend")) | ast.AugAssign(op=ast.Add()):
            return against_self_feeding(node)
        case ast.Call(func=function, args=arguments, keywords=keywords) if not _is_cheap(node):
            checked = hook_call("call", node, function, *arguments, keywords=keywords)
            return ast.copy_location(ast.Call(checked, [], []), node)
        case ast.BinOp(left=left, op=sign, right=right) if _may_grow(left, sign, right):
            checked = hook_call("call", node, marker(_SIGNS[type(sign)], node), left, right)
            return ast.copy_location(ast.Call(checked, [], []), node)
        case ast.AugAssign(target=left, op=sign, value=right) if _may_grow(left, sign, right):
            operation = marker(_SIGNS[type(sign)], node)
            return with_fields(
                node, value=hook_call("operand", node, operation, _read(left), right)
            )
        case ast.FormattedValue(value=value, format_spec=width):
            width = width and hook_call("width", node, width)
            width = width and ast.copy_location(ast.FormattedValue(width, -1, None), node)
            width = width and ast.copy_location(ast.JoinedStr([width]), node)
            return with_fields(node, value=hook_call("shown", node, value), format_spec=width)
        case ast.For() | ast.comprehension():
            return _with_its_own_range(node)
    return node


def _with_its_own_range(loop: Any) -> Any:
    """A loop takes a step for each item, so the watchdog sees it however long its range is."""
    match loop.iter:
        case ast.Call(func=ast.Call(args=[ast.Name(id="range") as name, *arguments], keywords=[])):
            return with_fields(loop, iter=with_fields(loop.iter, func=name, args=arguments))
    return loop


def _is_cheap(call: ast.Call) -> bool:
    match call.func:
        case ast.Name(id="range") if all(map(_is_small, call.args)):
            return True
        case ast.Name(id=name) | ast.Attribute(attr=name) if name in _CHEAP:
            return not call.keywords or name not in ("min", "max")
        case ast.Attribute(attr=name) if not call.args and not call.keywords:
            return name != "count"  # That of `itertools` has no end.
    return isinstance(call.func, ast.Constant)


def _is_small(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=int(value)):
            return abs(value) <= 1000
        case ast.Call(func=ast.Name(id="len")):
            return True
        case ast.UnaryOp(operand=only):
            return _is_small(only)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.FloorDiv(), right=right):
            return _is_small(left) and _is_small(right)
    return False


def _may_grow(left: ast.expr, sign: ast.operator, right: ast.expr) -> bool:
    if isinstance(sign, ast.Mod):  # As in `"%*d" % (width, number)`.
        is_text = isinstance(getattr(left, "value", None), str) or isinstance(left, ast.JoinedStr)
        return is_text or isinstance(right, ast.Tuple)
    return type(sign) in _SIGNS


def _can_be_read_twice(target: ast.expr) -> bool:
    return not any(isinstance(node, ast.Call | ast.NamedExpr) for node in ast.walk(target))


def _read(target: ast.expr) -> Any:
    return with_fields(target, ctx=ast.Load())


def _call(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """Return the call, ready to be made. So no frame of ours is in its traceback."""
    if (function is operator.mul or function is operator.pow or function is pow) and not keywords:
        match arguments:  # Small numbers are common, and the checks below are slow.
            case int(left), int(right) if abs(left) < _SMALL_BASE and abs(right) < _SMALL_POWER:
                return partial(function, left, right)
    if not callable(function):
        return function
    if _is_watched(function):
        return partial(function, *arguments, **keywords)
    name, home = getattr(function, "__name__", ""), getattr(function, "__module__", "")
    if home in ("posix", "nt") and name in _ON_DESCRIPTORS:
        refuse("use a file that is already open")
    if _size(name, function, [*arguments, *keywords.values()]) > MOST_ITEMS:
        refuse(_TOO_MUCH)
    keywords = {key: _when_called(value) for key, value in keywords.items()}
    ready = partial(function, *map(_when_called, arguments), **keywords)
    is_lazy = "itertools" in (home, getattr(getattr(function, "__self__", 0), "__module__", ""))
    if is_lazy or (function is iter and len(arguments) == 2):
        return lambda: finite(ready())
    return ready


def _is_watched(function: Any) -> bool:
    function = function.__func__ if type(function) is MethodType else function
    if type(function) is FunctionType:
        return is_students(function.__code__.co_filename)
    return isinstance(function, type) and is_homemade(function)


def _when_called(value: Any) -> Any:
    """Check a library's function also when another calls it, as in `map(factorial, numbers)`."""
    if value is range or (type(value) is type(len) and value.__name__ not in _CHEAP):
        return lambda *arguments: _call(value, *arguments)()
    return value


def finite(values: Any) -> Any:
    """Return an iterator that is refused once it has given very many items."""

    def the_rest() -> Iterator[object]:
        for _ in values:
            refuse(_TOO_MUCH)
        yield from ()

    return chain(islice(values, MOST_ITEMS), the_rest()) if isinstance(values, Iterator) else values


def _size(name: str, function: Any, values: list[Any]) -> float:
    """Estimate how many items a call makes or goes over. Values that do not fit it give 0."""
    size = _size_of_arithmetic(name, values)
    if size is None:
        size = _size_of_text(name, getattr(function, "__self__", None), values)
    if size is None:
        size = 0 if name in ("mod", "pow", "sum", "sorted") else _largest(values)
    return size


def _size_of_arithmetic(name: str, values: list[Any]) -> float | None:
    match name, values:
        case "mul" | "imul", [left, right]:
            return _size_of_product(left, right)
        case "pow" | "ipow", [numbers.Rational() as base, numbers.Rational() as power]:
            return _size_of_power(base, int(power.numerator))
        case "lshift" | "ilshift", [int(number), int(places)]:
            return _ITEMS_A_BIT * (_bits(number) + places)
        case "range", _ if all(isinstance(value, int) for value in values):
            start, stop, step = (0, *values, 1) if len(values) == 1 else (*values, 1, 1, 1)[:3]
            return (stop - start) // step if step else 0
        case "factorial" | "comb" | "perm", [int(number), *_]:
            return _ITEMS_A_BIT * number * _bits(number)
        case "prod", [Sized() as factors, *_]:
            too_many = len(factors) > MOST_ITEMS // _ITEMS_A_BIT
            return math.inf if too_many else _ITEMS_A_BIT * sum(map(_bits, factors))  # type: ignore[call-overload]
        case "sum", [Sized() as items, Sized()]:
            return len(items) * _weight([items]) // 100
    return None


def _size_of_text(name: str, owner: object, values: list[Any]) -> float | None:
    match name, values:
        case "mod", [str(text), filling]:
            return _weight([filling]) + ("*" in text) * _largest([filling]) + _width(text)
        case "join", [items] if isinstance(owner, str | bytes):
            return _weight(values) + len(owner) * operator.length_hint(items, 100)
        case "replace", [str(old), str(new), *_] if isinstance(owner, str):
            return owner.count(old) * len(new)
        case "format", _:
            specs = [spec for spec in (owner, *values[1:]) if isinstance(spec, str)]
            has_nested = isinstance(owner, str) and ":{" in owner.replace(">", "").replace("<", "")
            return _weight(values) + sum(map(_width, specs)) + has_nested * _largest(values)
        case "print" | "str" | "repr" | "hash" | "dumps" | "pprint" | "display", _:
            return _weight(values)
    return None


def _size_of_power(base: numbers.Rational, exponent: int) -> int:
    grows = base not in (-1, 0, 1) and (exponent > 0 or not isinstance(base, int))
    return _ITEMS_A_BIT * _bits(base) * abs(exponent) if grows else 0


def _size_of_product(left: Any, right: Any) -> int:
    for items, times in ((left, right), (right, left)):
        if isinstance(times, int) and isinstance(items, _REPEATABLE):
            return len(items) * times
    return _ITEMS_A_BIT * (_bits(left) + _bits(right))


def _bits(number: object) -> int:
    if type(number) is int:
        return number.bit_length()
    if isinstance(number, numbers.Rational):
        return int(number.numerator).bit_length() + int(number.denominator).bit_length()
    return 0


def _largest(values: list[Any]) -> int:
    """Any number may be a count, and any tuple of numbers the shape of an array."""
    largest = 0
    for value in values:
        if type(value) is tuple:
            value = math.prod([side for side in value[:4] if isinstance(side, int)])
        if isinstance(value, int):
            largest = max(largest, abs(value))
    return largest


def _width(spec: str) -> float:
    digits = "".join(sign if sign.isdecimal() else " " for sign in spec).split()
    return max(map(float, digits), default=0)


def _weight(values: list[Any]) -> int:
    """Count the items at every depth. Thirty lists that hold each other twice make a billion."""
    total = 0
    for _ in range(_DEPTH):
        if (kinds := set(map(type, values))).isdisjoint(_CONTAINERS) and str not in kinds:
            break
        containers = [value for value in values if type(value) in _CONTAINERS]
        total += sum(map(len, containers)) + sum(
            len(value) for value in values if type(value) is str
        )
        if not containers or total > MOST_ITEMS:
            break
        inside = (value.items() if type(value) is dict else value for value in containers)
        values = list(chain.from_iterable(inside))
    return total


def _operand(operation: Any, left: Any, right: Any) -> Any:
    if _size(operation.__name__, operation, [left, right]) > MOST_ITEMS:
        refuse(_TOO_MUCH)
    return right


def _shown(value: Any) -> Any:
    if type(value) in _CONTAINERS and _weight([value]) > MOST_ITEMS:
        refuse(_TOO_MUCH)
    return value


def _checked_width(spec: str) -> str:
    if len(spec) > 6 and _width(spec) > MOST_ITEMS:
        refuse(_TOO_MUCH)
    return spec


def _added(target: Any, values: Any) -> Any:
    """Return the values, with an end to them if they are read from the list that they go into."""
    if not (isinstance(target, list) and isinstance(values, Iterator) and _reads(values, target)):
        return values

    def the_rest() -> Iterator[object]:
        for _ in values:
            raise MemoryError("the list is read while it grows")
        yield from ()

    return chain(islice(values, _MOST_SELF_FED + len(target)), the_rest())


def _reads(iterator: object, target: object, depth: int = 8) -> bool:
    parts = gc.get_referents(iterator)
    inner = (part for part in parts if isinstance(part, tuple | Iterator))
    return any(part is target for part in parts) or (
        depth > 0 and any(_reads(part, target, depth - 1) for part in inner)
    )


HOOKS: dict[str, object] = {
    "call": _call,
    "operand": _operand,
    "shown": _shown,
    "width": _checked_width,
    "added": _added,
    **{name: getattr(operator, name) for name in _SIGNS.values()},
}
"""What takes the place of each marker, once a rewritten tree has been compiled."""
