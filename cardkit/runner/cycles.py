"""Prove that a `while` loop is endless, because its whole state has come round again."""

import dis
import inspect
from operator import is_
from types import CellType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from cardkit.common.references import PURE_MODULES
from cardkit.runner.rewriting import codes_in
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.source import is_homemade, is_students
from cardkit.runner.tracing import locals_of

# With these, a loop can get a value, or keep one, where a snapshot does not look.
_WAYS_OUT = {"open", "exec", "eval", "globals", "locals", "vars", "id", "hash", "__import__"}
_WAYS_OUT |= {"Random", "SystemRandom", "seed"}
_PREDICTABLE = {"builtins", "math", "random", "dataclasses"}
_PAUSES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Cycle:
    """Watches one running function. Whoever shows it the steps must rule out input and printing."""

    def __init__(self, frame: FrameType) -> None:
        self._frame, self._heads = frame, _loop_heads(frame.f_code)
        self._values: list[object] = []
        self._snapshot: Snapshot | None = None
        self._chance: list[object] = []

    def is_closed(self, frame: FrameType) -> bool:
        """Whether the function is where it was before, with everything that it can reach alike."""
        if frame is not self._frame or frame.f_lasti not in self._heads:
            return False
        values = [part for variable in locals_of(frame).items() for part in variable]
        if not self._values:
            self._heads, self._values = {frame.f_lasti}, values
            return False
        if len(values) != len(self._values) or not all(map(is_, values, self._values)):
            return False
        if self._snapshot is None:  # This takes time, so it waits until the variables repeat.
            cells = tuple(CellType() for _ in frame.f_code.co_freevars)
            function = FunctionType(frame.f_code, frame.f_globals, closure=cells)
            self._snapshot = Snapshot([function, *values])
            self._chance = self._snapshot.chance()
            return False
        self._heads, snapshot = set(), self._snapshot
        return not snapshot.changed() and snapshot.chance() == self._chance and _is_all(snapshot)


def _loop_heads(code: CodeType) -> set[int]:
    """Return the offsets at which a turn begins. How far a `for` has got cannot be seen."""
    if code.co_flags & _PAUSES or not code.co_flags & inspect.CO_OPTIMIZED:
        return set()
    steps = list(dis.get_instructions(code))
    for_loops = [range(step.offset, step.argval) for step in steps if step.opname == "FOR_ITER"]
    targets = {step.argval for step in steps if "JUMP_BACKWARD" in step.opname}
    return {target for target in targets if not any(target in loop for loop in for_loops)}


def _is_all(snapshot: Snapshot) -> bool:
    """Whether the code depends on nothing beyond the snapshot, such as a clock or a file."""
    codes = (code for function in snapshot.functions for code in codes_in(function.__code__))
    names_a_way_out = any(_WAYS_OUT.intersection(code.co_names) for code in codes)
    is_predictable = all(map(_is_predictable, snapshot.reached))
    return snapshot.is_reversible and is_predictable and not names_a_way_out


def _is_predictable(thing: object) -> bool:
    if type(thing) is ModuleType:
        return _is_listed(thing.__name__)
    if type(thing) is FunctionType:
        return is_students(thing.__code__.co_filename) or _is_listed(thing.__module__)
    kind: Any = thing if issubclass(type(thing), type) else type(thing)
    return is_homemade(kind) or _is_listed(kind.__module__)


def _is_listed(module: str) -> bool:
    return module in _PREDICTABLE or str(module).startswith(PURE_MODULES)
