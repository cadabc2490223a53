"""Run an answer without the tracer, which makes code several times slower.

The answer is rewritten so that each call and each turn of a loop reports to a counter, which stops
it in the tracer's place. `screening` does that for whole guarded calls, `metered` for the many
repeats inside one, and `rationed` for many short runs of which each may be stopped.
"""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import repeat
from operator import length_hint
from time import perf_counter
from types import FunctionType
from typing import Any

from cardkit.runner.experiments import watched_functions
from cardkit.runner.inspection import has_loop
from cardkit.runner.rewriting import (
    codes_in,
    hook_call,
    is_rewriting,
    rewriting,
    with_fields,
)
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.tracing import Calls, StepHandler, identity, paused
from cardkit.runner.watchdog import MAX_DEPTH, Budget, Deadline, Stop, has_huge_value

_SHARE_OF_THE_BUDGET = 0.01
_TURNS_BETWEEN_DEPTHS = 32
_SECONDS_BETWEEN_LOOKS = 0.002


class Screen:
    """A counter that takes the tracer's place for one call at a time.

    It gives up on a call long before the watchdog would stop it, so a call that finishes here
    would have finished there too. Afterwards, ask whether it `gave_up`.
    """

    def __init__(self, budget: Budget) -> None:
        self.gave_up = False
        self._budget = budget
        self._calls: Calls | None = None

    @contextmanager
    def reporting(self, step: StepHandler, calls: Calls) -> Iterator[None]:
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
    are_plain = all(type(f) is FunctionType and inspect.unwrap(f) is f for f in others)
    if are_plain and not is_rewriting() and (watched := watched_functions(answer, outside)):
        screen = Screen(budget)
        with _counting([*watched, *others], screen.enter, screen.turn) as is_counted:
            if is_counted:
                yield screen
                return
    yield None


@contextmanager
def metered(answer: Callable[..., object], turns: int) -> Iterator[Callable[[], int] | None]:
    """Inside a guarded call, lift the guard, and let all loops have so many turns between them.

    After that, each turn raises. Yield what tells the turns that are left, or None if the guard
    has to stay. The guard's clock runs on meanwhile, so renew the budget afterwards.
    """
    fuel, free = repeat(True, turns), repeat(True)  # These count without a call of Python code.
    with paused():
        if (watched := watched_functions(answer, Snapshot(answer))) is not None:
            looping = [f for f in watched if any(map(has_loop, codes_in(f.__code__)))]
            with _counting(looping, free.__next__, fuel.__next__) as is_counted:
                if is_counted:
                    yield lambda: length_hint(fuel)
                    return
    yield None


class Ration:
    """A counter that stops one run after another, inside a guarded call that has no tracer.

    Before each run, set `turns` to the calls and turns of loops that it may have.
    """

    def __init__(self, most_bytes: int) -> None:
        self.turns = 0
        self._most_bytes, self._next_look, self._is_on = most_bytes, 0.0, False

    @contextmanager
    def reporting(self, step: StepHandler, calls: Calls) -> Iterator[None]:
        """Count during the block. No steps and no calls are reported."""
        self._is_on = True
        try:
            yield
        finally:
            self._is_on = False

    def turn(self) -> bool:
        """Count a call or a turn. Once there have been too many, every turn raises."""
        if self._is_on:
            self.turns -= 1
            if (now := perf_counter()) > self._next_look:
                self._next_look = now + _SECONDS_BETWEEN_LOOKS
                if has_huge_value(sys._getframe(1), self._most_bytes):
                    self.turns = -1
            if self.turns < 0 or (not self.turns % _TURNS_BETWEEN_DEPTHS and _is_deep()):
                self.turns = -1
                raise Stop
        return True


@contextmanager
def rationed(
    answer: object, outside: Snapshot, others: Iterable[FunctionType], ration: Ration
) -> Iterator[bool]:
    """Have an answer, and `others` that it may call, report to a ration. Yield whether all do."""
    watched = watched_functions(answer, outside)
    with _counting([*(watched or ()), *others], ration.turn, ration.turn) as is_counted:
        yield is_counted and watched is not None


def _counting(
    functions: Iterable[FunctionType], enter: Callable[[], bool], turn: Callable[[], bool]
) -> AbstractContextManager[bool]:
    """Have functions call `enter` as they begin, and `turn` in each loop. Both must return True."""
    return rewriting(functions, _with_counter, {"enter": enter, "turn": turn})


def _with_counter(node: Any) -> Any:
    match node:
        case ast.FunctionDef() | ast.For() | ast.While():
            call = hook_call("enter" if isinstance(node, ast.FunctionDef) else "turn", node)
            return with_fields(node, body=[ast.copy_location(ast.Expr(call), node), *node.body])
        case ast.Lambda(body=body):
            both = ast.BoolOp(ast.And(), [hook_call("enter", body), body])
            return with_fields(node, body=ast.copy_location(both, body))
        case ast.comprehension(ifs=tests):
            return with_fields(node, ifs=[hook_call("turn", node.iter), *tests])
    return node
