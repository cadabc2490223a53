"""The clocks that budgets are measured on."""

import sys
from time import perf_counter, process_time

# Python in a browser is slower, often runs on a slow machine, and has for its processor time
# the time on the wall. Without this allowance, a right answer could be stopped there.
SLOWNESS = 5 if sys.platform == "emscripten" else 1
# A longer gap between two steps may be a laptop asleep, so no more of it counts.
_LONGEST_GAP = 1.0
_counts_waiting = True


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
