"""Trace the student's code with sys.monitoring or sys.settrace: no thread, process or signal.

`step` may raise, and must still be called afterwards: that is how a loop is stopped although
a bare `except:` swallows the first attempt. It returns how many steps may pass unreported.
"""

import dis
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, partial
from types import CodeType, FrameType
from typing import Any

from cardkit.runner.source import is_watched

identity = object.__hash__
"""Tells living objects apart. `id` is an audit event, and so is slow once there is a hook."""

_HAS_FRAGILE_LOCALS = (3, 13) <= sys.version_info < (3, 13, 3)

StepHandler = Callable[[FrameType], int]
Calls = dict[int, CodeType]
Reporter = Callable[[StepHandler, Calls], AbstractContextManager[None]]


def locals_of(frame: FrameType) -> Mapping[str, Any]:
    """Return the variables of a frame that may be in the middle of a comprehension.

    Python 3.13.0 to 3.13.2 crash on one whose name a closure shares, so there that is left out.
    """
    if not (_HAS_FRAGILE_LOCALS and (fragile := _shared_with_a_closure(code := frame.f_code))):
        return frame.f_locals
    names = (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
    return {n: frame.f_locals[n] for n in names if n not in fragile and n in frame.f_locals}


@lru_cache
def _shared_with_a_closure(code: CodeType) -> set[str]:
    steps = (step for step in dis.get_instructions(code) if step.opname == "LOAD_FAST_AND_CLEAR")
    return {step.argval for step in steps} & {*code.co_cellvars, *code.co_freevars}


if sys.version_info >= (3, 12):

    @contextmanager
    def reporting(step: StepHandler, calls: Calls) -> Iterator[None]:
        """Call `step` at each step of student code, and note in `calls` whatever is called."""
        monitoring, events = sys.monitoring, sys.monitoring.events
        thread = threading.get_ident()
        unreported = 0

        def on_step(code: CodeType, *_: int) -> object:
            nonlocal unreported
            if not is_watched(code.co_filename):
                return monitoring.DISABLE
            if unreported:
                unreported -= 1
            elif threading.get_ident() == thread:
                unreported = step(sys._getframe(1))
            return None

        def on_call(code: CodeType, _: int) -> None:
            calls[identity(code)] = code

        # LINE alone misses a loop on one line.
        handlers = {events.PY_START: on_call, events.LINE: on_step, events.JUMP: on_step}
        tool = next(number for number in (4, 3, 5, 2, 1, 0) if not monitoring.get_tool(number))
        monitoring.use_tool_id(tool, "cardkit")
        try:
            for event, handler in handlers.items():
                monitoring.register_callback(tool, event, handler)
            monitoring.set_events(tool, sum(handlers))
            yield
        finally:
            monitoring.set_events(tool, 0)
            for event in handlers:
                monitoring.register_callback(tool, event, None)
            monitoring.free_tool_id(tool)

    @contextmanager
    def paused() -> Iterator[None]:
        """Report nothing in the block. Whatever runs there must be known to end."""
        tools = [number for number in range(6) if sys.monitoring.get_tool(number) == "cardkit"]
        events = {tool: sys.monitoring.get_events(tool) for tool in tools}
        try:
            for tool in events:
                sys.monitoring.set_events(tool, 0)
            yield
        finally:
            for tool, wanted in events.items():
                sys.monitoring.set_events(tool, wanted)

else:
    _JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
    _DEPTH_TO_RESUME = 10

    def _jumps_to_itself(code: CodeType) -> bool:
        """`while True: pass` is one such jump, and gives no line events."""
        return _JUMP_TO_ITSELF in code.co_code

    @contextmanager
    def reporting(step: StepHandler, calls: Calls) -> Iterator[None]:
        """Call `step` at each step of student code, and note in `calls` whatever is called."""
        finalizers: list[object] = []
        tracers: dict[int, object] = {}
        active = True
        unreported = 0

        def on_call(frame: FrameType, event: str, _: object) -> Any:
            key = identity(code := frame.f_code)
            if key in tracers:
                return tracers[key]
            calls[key] = code
            if is_watched(code.co_filename) and _jumps_to_itself(code):
                frame.f_trace_opcodes = True
                return on_step
            return tracers.setdefault(key, on_step if is_watched(code.co_filename) else None)

        def on_step(frame: FrameType, event: str, _: object) -> Any:
            nonlocal unreported
            if unreported:
                unreported -= 1
            elif active and event in ("line", "opcode"):
                try:
                    unreported = step(frame)
                except BaseException as error:
                    if type(error) is RecursionError:  # The watchdog puts the limit back.
                        sys.setrecursionlimit(sys.getrecursionlimit() + _DEPTH_TO_RESUME)
                    # When a trace function raises, Python 3.11 turns tracing off and then drops
                    # the frame's f_trace. A weak reference to it turns tracing on again.
                    frame.f_trace = tracer = partial(on_step)
                    finalizers.append(weakref.ref(tracer, lambda _: resume(frame)))
                    del tracer
                    raise
            return None  # In Python 3.11 this leaves f_trace as it is.

        def resume(frame: FrameType) -> None:
            if active:
                sys.settrace(on_call)
                frame.f_trace = on_step
                frame.f_trace_opcodes = True

        previous = sys.gettrace()
        sys.settrace(on_call)
        try:
            yield
        finally:
            active = False
            sys.settrace(previous)
            finalizers.clear()
            tracers.clear()

    @contextmanager
    def paused() -> Iterator[None]:
        """Report nothing in the block. Whatever runs there must be known to end."""
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            yield
        finally:
            sys.settrace(tracer)
