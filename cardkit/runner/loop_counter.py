"""Try a call without the tracer, which makes code several times slower.

Each function and each loop reports to a `Screen` instead. That gives up on a call long before the
watchdog would stop it, so a call that finishes here would have finished there too.
"""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import repeat
from operator import length_hint
from types import CodeType, FunctionType
from typing import Any

from cardkit.runner.experiments import watched_functions
from cardkit.runner.inspection import has_loop
from cardkit.runner.rewriting import (
    Recompilable,
    can_be_rewritten,
    codes_in,
    hook_call,
    is_rewriting,
    rewriting,
    with_constants,
    with_fields,
)
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.tracing import Calls, Step, identity, paused
from cardkit.runner.watchdog import MAX_DEPTH, Budget, Deadline, Stop

_SHARE_OF_THE_BUDGET = 0.01
_TURNS_BETWEEN_DEPTHS = 32


class Screen:
    """Takes the tracer's place for one call at a time. Afterwards, ask whether it `gave_up`."""

    def __init__(self, budget: Budget) -> None:
        self.gave_up = False
        self._budget = budget
        self._calls: Calls | None = None

    @contextmanager
    def reporting(self, step: Step, calls: Calls) -> Iterator[None]:
        """Note in `calls` the rewritten functions that are called. No steps are reported."""
        self._turns = int(_SHARE_OF_THE_BUDGET * self._budget.steps)
        self._deadline = Deadline(_SHARE_OF_THE_BUDGET * self._budget.seconds)
        self._calls = calls
        try:
            yield
        finally:
            self._calls = None
            self.gave_up |= self._deadline.has_passed()

    def enter(self) -> bool:
        """Note a call. It counts as a turn."""
        if self._calls is not None:
            code = sys._getframe(1).f_code
            self._calls[identity(code)] = code
        return self.turn()

    def turn(self) -> bool:
        """Count a turn of a loop. Once there have been too many, every turn raises."""
        if self._calls is not None:
            self._turns = turns = self._turns - 1
            is_too_deep = not turns % _TURNS_BETWEEN_DEPTHS and _is_deep()
            if turns < 0 or is_too_deep or self._deadline.has_passed():
                self._turns, self.gave_up = 0, True
                raise Stop
        return True


def _is_deep() -> bool:
    try:
        return bool(sys._getframe(MAX_DEPTH - _TURNS_BETWEEN_DEPTHS))
    except ValueError:
        return False


@contextmanager
def screening(
    answer: object, outside: Snapshot, noted: Iterable[object], budget: Budget
) -> Iterator[Screen | None]:
    """Yield a screen for an answer that is given plain data, or None if it needs the tracer.

    `Run.did_call` then knows only of the answer's own functions, and of those that are `noted`.
    """
    others: list[Any] = list(noted)
    are_plain = all(type(one) is FunctionType and inspect.unwrap(one) is one for one in others)
    watched = watched_functions(answer, outside) if are_plain and not is_rewriting() else None
    functions = list(dict.fromkeys([*watched, *others])) if watched else []
    if not (functions and all(map(can_be_rewritten, functions))):
        yield None
        return
    screen = Screen(budget)
    with rewriting(functions, _reporting, {"enter": screen.enter, "turn": screen.turn}):
        yield screen


def _reporting(node: Any) -> Any:
    match node:
        case ast.FunctionDef() | ast.For() | ast.While():
            call = hook_call("enter" if isinstance(node, ast.FunctionDef) else "turn", node)
            return with_fields(node, body=[ast.copy_location(ast.Expr(call), node), *node.body])
        case ast.Lambda(body=body):
            both = ast.BoolOp(ast.And(), [hook_call("turn", body), body])
            return with_fields(node, body=ast.copy_location(both, body))
        case ast.comprehension(ifs=tests):
            return with_fields(node, ifs=[hook_call("turn", node.iter), *tests])
    return node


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
