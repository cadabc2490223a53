"""Run an answer many times at full speed, with a counter in each loop in place of the tracer."""

import ast
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import repeat
from operator import length_hint
from types import CodeType, FunctionType

from cardkit.checker.search.program import Source, codes_in
from cardkit.checker.search.sealed import is_sealed
from cardkit.runner.hooks import paused
from cardkit.runner.outside import functions_of
from cardkit.runner.structure import has_loop

_TICK = "\0tick"


@contextmanager
def metered(
    answer: object, helpers: list[FunctionType], turns: int
) -> Iterator[Callable[[], int] | None]:
    """Inside a guarded call, lift the guard, and let all loops have so many turns between them.

    After that, each turn raises. `helpers` are the kit's functions that could loop for ever.
    Yield what tells the turns that are left, or None if the guard has to stay.
    """
    fuel = repeat(True, turns)
    with paused():
        looping = [
            function
            for function in (*functions_of(answer), *helpers)
            if any(map(has_loop, codes_in(function.__code__)))
        ]
        codes = [_counting(function, fuel.__next__) for function in looping]
        possible = all(codes) and is_sealed([answer])
    if not possible:
        yield None
        return
    with paused(), ExitStack() as stack:
        for function, code in zip(looping, codes, strict=True):
            stack.callback(setattr, function, "__code__", function.__code__)
            function.__code__ = code or function.__code__
        yield lambda: length_hint(fuel)


def _counting(function: FunctionType, tick: Callable[[], bool]) -> CodeType | None:
    if not (source := Source.of(function)):
        return None
    for node in list(ast.walk(source.tree)):
        call = ast.Call(ast.Constant(_TICK), [], [])
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(call))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call)
    ast.fix_missing_locations(source.tree)
    code = source.compiled()
    return _with_tick(code, tick) if code else None


def _with_tick(code: CodeType, tick: Callable[[], bool]) -> CodeType:
    """The counter goes in as a constant, so that the student's variables stay as they are."""
    constants = [_with_tick(c, tick) if type(c) is CodeType else c for c in code.co_consts]
    return code.replace(co_consts=tuple(tick if one == _TICK else one for one in constants))
