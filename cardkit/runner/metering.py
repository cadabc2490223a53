"""Run an answer many times at full speed, with a counter in each loop in place of the tracer."""

import ast
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import repeat
from operator import length_hint
from types import CodeType, FunctionType

from cardkit.runner.hooks import paused
from cardkit.runner.outside import Snapshot
from cardkit.runner.recompiling import Recompilable, codes_in, with_constants
from cardkit.runner.sealed import watched_functions
from cardkit.runner.structure import has_loop

_TICK = "\0tick"


@contextmanager
def metered(answer: Callable[..., object], turns: int) -> Iterator[Callable[[], int] | None]:
    """Inside a guarded call, lift the guard, and let all loops have so many turns between them.

    After that, each turn raises. Yield what tells the turns that are left, or None if the guard
    has to stay. The guard's clock runs on meanwhile, so renew the budget afterwards.
    """
    fuel = repeat(True, turns)
    with paused():
        functions = watched_functions(answer, Snapshot(answer))
        looping = [one for one in functions or () if any(map(has_loop, codes_in(one.__code__)))]
        codes = [_counting(function, fuel.__next__) for function in looping]
        possible = functions is not None and all(codes)
    if not possible:
        yield None
        return
    with paused(), ExitStack() as stack:
        for function, code in zip(looping, codes, strict=True):
            stack.callback(setattr, function, "__code__", function.__code__)
            function.__code__ = code or function.__code__
        yield lambda: length_hint(fuel)


def _counting(function: FunctionType, tick: Callable[[], bool]) -> CodeType | None:
    if not (source := Recompilable.of(function)):
        return None
    for node in list(ast.walk(source.tree)):
        call = ast.Call(ast.Constant(_TICK), [], [])
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(call))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call)
    ast.fix_missing_locations(source.tree)
    code = source.compiled()
    return with_constants(code, {_TICK: tick}) if code else None
