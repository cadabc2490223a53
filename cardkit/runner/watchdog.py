"""Decide when a call has gone on too long, by its steps, its time and its memory, and stop it."""

import gc
import math
import sys
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from time import perf_counter, process_time
from types import FrameType
from typing import NoReturn

from cardkit.runner.cycles import Cycle
from cardkit.runner.source import Line, is_homemade, is_students
from cardkit.runner.tracing import Calls, Reporter, locals_of

# Python in a browser is slower, often runs on a slow machine, and has for its processor time
# the time on the wall. Without this allowance, a right answer could be stopped there.
SLOWNESS = 5 if sys.platform == "emscripten" else 1
# A longer gap between two steps may be a laptop asleep, so no more of it counts.
_LONGEST_GAP = 1.0
_counts_waiting = True

MAX_DEPTH = 600
_SPARE_DEPTH = 200
MAX_BYTES = 50_000_000
MAX_NUMBER_BITS = 1_000_000
_BYTES_OF_A_LONG_ITEM = 1_000
# The steps during which lines are counted, to find the loop that is to blame.
_SAMPLE = range(3_000, 6_000)
# A function that has run one line so often in the sample is watched for a cycle, for so long.
_TURNS_OF_A_SUSPECT, _STEPS_OF_A_CYCLE = 10, 6_000
_SECONDS_BETWEEN_CHECKS = 0.004
_SECONDS_OF_WAITING = 5
# Tracing memory is slow, so it begins only when a call has gone on for a while with heavy steps.
_SECONDS_UNWEIGHED, _SECONDS_A_LIGHT_STEP = 0.03, 0.000_01
_MAX_TRACED_BYTES = 50_000_000
_MAX_NODES_FREED = 300
_never_freed: list[list[object]] = []


def seconds_used() -> float:
    """Return the processor time so far, in the seconds of an ordinary Python."""
    return process_time() / SLOWNESS


class Deadline:
    """So many seconds of processor time from now. That clock is slow to read, so it seldom is."""

    def __init__(self, seconds: float) -> None:
        self._end, self._next_look = seconds_used() + seconds, 0.0

    def has_passed(self) -> bool:
        """Whether the time is up."""
        if (now := perf_counter()) < self._next_look:
            return False
        left = self._end - seconds_used()
        self._next_look = now + left
        return left < 0


class WallClock:
    """The time on the wall, for code that waits. Read it often: a long pause hardly counts."""

    def __init__(self) -> None:
        self._last, self._seconds = perf_counter(), 0.0

    def seconds(self) -> float:
        """Return the time since the clock was made."""
        before, self._last = self._last, perf_counter()
        self._seconds += min(self._last - before, _LONGEST_GAP) if _counts_waiting else 0
        return self._seconds


def leave_waiting_to_the_parent() -> None:
    """Stop the wall clocks of this process. Only from outside can a wait be told from a stall."""
    global _counts_waiting
    _counts_waiting = False


@dataclass(frozen=True)
class Budget:
    """What one call may use. Steps make the outcome repeatable; seconds catch heavy steps.

    With a `stride`, only one step in so many is checked, which lets a long run go faster.
    `bytes` is the most that one list or text may take. With `brief`, an error is not explained.
    """

    steps: int
    seconds: float
    stride: int = 1
    bytes: int = MAX_BYTES
    brief: bool = False


FULL = Budget(steps=1_200_000, seconds=1.1)
QUICK = Budget(steps=40_000, seconds=0.25)
LONG = Budget(steps=4_000_000, seconds=1.6, stride=32)

Observer = Callable[[FrameType], None]


class Halt(Enum):
    """Why a call was stopped."""

    LOOP = auto()
    PRINTING = auto()
    RECURSION = auto()
    INPUT = auto()


class Stop(BaseException):
    """Raised inside the student's code, at every step, until that code has exited."""


class Watchdog:
    """Counts the steps of the student's code and stops it when the budget is spent.

    If it `weighs`, it also stops a call that takes much memory in many small pieces.
    """

    def __init__(
        self, budget: Budget, observer: Observer | None = None, weighs: bool = False
    ) -> None:
        self._weighs, self._is_tracing = weighs, False
        self.halt: Halt | None = None
        self.line: Line | None = None
        self.calls: Calls = {}
        self.steps = 0
        self.budget = budget
        self._too_deep = _depth() + MAX_DEPTH
        self._visits: defaultdict[FrameType, Counter[int]] = defaultdict(Counter)
        self.observer = observer
        self._sample = _SAMPLE
        # Printing and input take this away.
        self.cycle: Cycle | None = None
        self._has_sought_cycle = False
        self._stride = 1
        self._next_clock_check = 0.0
        self._next_step_check = 0
        self._restart = math.inf  # `watching` starts the clocks.
        self.renew()

    def renew(self) -> None:
        """Grant the whole budget again, for a further call."""
        self._last_step = self.steps + self.budget.steps
        self._resampled = False
        if perf_counter() > self._restart:  # The clocks are slow to read.
            self._start_clock()

    def _start_clock(self) -> None:
        self._modules = len(sys.modules)
        self._restart = perf_counter() + _SECONDS_BETWEEN_CHECKS
        # Processor time, so that a busy machine does not fail a right answer. The far later
        # deadline on the clock is for code that waits.
        self._cpu_deadline = seconds_used() + self.budget.seconds
        self._wall, self._first_step = WallClock(), self.steps

    @contextmanager
    def watching(self, reporting: Reporter) -> Iterator[None]:
        """Watch whatever student code runs inside the block."""
        limit = sys.getrecursionlimit()
        # Python counts two levels for a call through `len` or the like, and must not stop it first.
        sys.setrecursionlimit(max(limit, self._too_deep + MAX_DEPTH + _SPARE_DEPTH))
        collecting = gc.isenabled()
        if sys.platform == "emscripten":  # Then `keep_long_chains` has only this call's to look at.
            gc.collect(0)
        gc.disable()  # A collection in a large kernel would be charged to the student's time.
        self._start_clock()
        try:
            with reporting(self._step, self.calls):
                yield
        finally:
            if self._is_tracing:
                tracemalloc.stop()
            if collecting:
                gc.enable()
            sys.setrecursionlimit(limit)
            self._visits.clear()
            self.cycle = None

    def stop(self, halt: Halt) -> NoReturn:
        """Stop the call. The first reason given is the one that is kept."""
        if self.halt is None:
            self.halt = halt
            keep_long_chains()
        raise Stop

    def stop_loop(self, frame: FrameType) -> NoReturn:
        """Stop the call, and note the first line of the outermost loop that is still running."""
        if self.halt is None:
            theirs = [
                active for active in stack_of(frame) if is_students(active.f_code.co_filename)
            ]
            inner = takewhile(lambda active: active not in theirs, stack_of(frame))
            if theirs and any(active in self._visits for active in inner):  # A loop of the kit's.
                self.line = Line.of(theirs[0].f_code, theirs[0].f_lineno)
            for active in theirs:
                lines = [line for line, count in self._visits[active].items() if count > 1]
                if lines and min(lines) <= (active.f_lineno or 0) <= max(lines):
                    self.line = Line.of(active.f_code, min(lines))
        self.stop(Halt.LOOP)

    def _step(self, frame: FrameType) -> int:
        if self.halt:
            raise Stop
        self.steps = steps = self.steps + self._stride
        if self.observer:
            try:
                self.observer(frame)
            except Stop:
                keep_long_chains()
                raise
        if steps < self._sample.stop and steps in self._sample and frame.f_lineno:
            self._visits[frame][frame.f_lineno] += 1
        if self.cycle and self.cycle.is_closed(frame):
            self.stop_loop(frame)
        if steps >= self._next_step_check:
            self._check_steps(frame)
        now = perf_counter()
        if now > self._next_clock_check:
            self._next_clock_check = now + _SECONDS_BETWEEN_CHECKS
            self._check_clocks(frame)
        return self._stride - 1

    def _check_clocks(self, frame: FrameType) -> None:
        if len(sys.modules) > self._modules:  # A slow first import is not an endless loop.
            self._start_clock()
        longest = self.budget.seconds * SLOWNESS + _SECONDS_OF_WAITING
        late = self._wall.seconds() > longest or seconds_used() > self._cpu_deadline
        if late or has_huge_value(frame, self.budget.bytes) or self._is_too_heavy():
            self.stop_loop(frame)

    def _is_too_heavy(self) -> bool:
        if self._is_tracing:
            return tracemalloc.get_traced_memory()[0] > _MAX_TRACED_BYTES
        if self._weighs and not tracemalloc.is_tracing():
            seconds = seconds_used() - self._cpu_deadline + self.budget.seconds
            light = _SECONDS_A_LIGHT_STEP * (self.steps - self._first_step)
            if seconds > max(_SECONDS_UNWEIGHED, light):
                self._is_tracing = True
                tracemalloc.start()
        return False

    def _check_steps(self, frame: FrameType) -> None:
        if self._is_too_deep():
            self.stop(Halt.RECURSION)
        if self.steps > self._last_step:
            if self._resampled:
                self.stop_loop(frame)
            self._resample()
        if self.steps > _SAMPLE.stop + _STEPS_OF_A_CYCLE:
            self.cycle = None
        elif self.steps > _SAMPLE.stop and not (self._has_sought_cycle or self.observer):
            self._seek_cycle(frame)
        self._stride = 1 if self.steps < self._sample.stop else self.budget.stride
        self._next_step_check = self.steps + max(64, 8 * self._stride)

    def _seek_cycle(self, frame: FrameType) -> None:
        """Watch the outermost of the student's functions that has been going round in a loop."""
        self._has_sought_cycle = True
        for active in stack_of(frame):
            turns = max(self._visits.get(active, Counter()).values(), default=0)
            if turns >= _TURNS_OF_A_SUSPECT and is_students(active.f_code.co_filename):
                self.cycle = Cycle(active)

    def _resample(self) -> None:
        """Count lines again, since the endless loop may have begun after the first sample."""
        self._resampled = True
        self._visits.clear()
        self._sample = range(self.steps, self.steps + len(_SAMPLE))
        self._last_step = self._sample.stop

    def _is_too_deep(self) -> bool:
        try:
            sys._getframe(self._too_deep)
        except ValueError:
            return False
        return True


def _depth() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    return depth


def stack_of(frame: FrameType | None) -> Iterator[FrameType]:
    """Yield a frame, and then those of its callers."""
    while frame is not None:
        yield frame
        frame = frame.f_back


def keep_long_chains() -> None:
    """In a browser, keep references to the nodes of a stopped call, if it has made many.

    Freeing a chain is recursive. Pyodide does not notice its stack running out, and dies.
    """
    if sys.platform == "emscripten":
        # The collector is off during a call, so all that the call has made is still young.
        made = [thing for thing in gc.get_objects(generation=0) if is_homemade(type(thing))]
        if len(made) > _MAX_NODES_FREED:
            _never_freed.append(made)


def has_huge_value(frame: FrameType, limit: int) -> bool:
    """Whether a variable has grown huge. `hand += hand` fills memory in some thirty steps."""
    outside = [frame.f_globals.get(name) for name in frame.f_code.co_names]
    return _any_too_large([*locals_of(frame).values(), *outside], limit, depth=2)


def _any_too_large(values: Iterable[object], limit: int, depth: int) -> bool:
    for value in values:
        if type(value) is int and value.bit_length() > MAX_NUMBER_BITS:
            return True
        if type(value) in (str, list, tuple, dict, set) and sys.getsizeof(value) > limit:
            return True
        if type(value) is list and _weight_of_items(value) > limit:
            return True
        inside = list(value.values()) if type(value) is dict and len(value) < 10 else value
        if depth and type(inside) is list and _any_too_large(inside[:10], limit, depth - 1):
            return True
    return False


def _weight_of_items(items: list[object]) -> int:
    """Estimate the bytes in a list of long numbers or texts, from its last and middle items."""
    if len(items) < 2 or type(last := items[-1]) not in (int, str) or last is items[-2]:
        return 0
    size = min(sys.getsizeof(last), 2 * sys.getsizeof(items[len(items) // 2]))
    return len(items) * size // 2 if size > _BYTES_OF_A_LONG_ITEM else 0
