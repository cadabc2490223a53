"""Run an answer many times at full speed, with a counter in each loop in place of the tracer."""

import ast
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import repeat
from operator import length_hint
from types import CodeType, FunctionType, ModuleType

from cardkit.runner.hooks import paused
from cardkit.runner.outside import functions_of, variables_of
from cardkit.runner.recompiling import Recompilable, codes_in, with_constants
from cardkit.runner.sealed import is_sealed
from cardkit.runner.source import is_watched
from cardkit.runner.structure import has_loop

_TICK = "\0tick"


@contextmanager
def metered(answer: object, turns: int) -> Iterator[Callable[[], int] | None]:
    """Inside a guarded call, lift the guard, and let all loops have so many turns between them.

    After that, each turn raises. Yield what tells the turns that are left, or None if the guard
    has to stay. The guard's clock runs on meanwhile, so renew the budget afterwards.
    """
    fuel = repeat(True, turns)
    with paused():
        looping = [
            function
            for function in with_the_kits(functions_of(answer))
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


def with_the_kits(functions: list[FunctionType]) -> list[FunctionType]:
    """Add those of the kit's that the guard would watch, since their loops need not end either."""
    found = dict.fromkeys(functions)
    for function in functions:
        for variable in variables_of(function):
            value = variable.get()
            inside = vars(value).values() if isinstance(value, type | ModuleType) else [value]
            for one in inside:
                if isinstance(one, FunctionType) and is_watched(one.__code__.co_filename):
                    found[one] = None
    return list(found)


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
