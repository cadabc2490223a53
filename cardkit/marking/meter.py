"""Measure what a step of a marking process uses. Time for which it is held up does not count."""

import math
import sys
from time import monotonic

import psutil

from cardkit.marking.limits import Limits

SECONDS_BETWEEN_LOOKS = 0.05
# If two looks are further apart than this, the marker itself was held up.
_LONGEST_GAP = 0.25
_SECONDS_HELD_UP = 600
# Only Linux tells a process that is ready to run from one that waits.
_HELD_UP = {psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP, psutil.STATUS_DISK_SLEEP} | (
    {psutil.STATUS_RUNNING} if sys.platform == "linux" else set()
)


class Meter:
    """The step may `wait` for so many seconds. `spent` is the processor time used before it."""

    def __init__(self, pid: int, limits: Limits, wait: float, spent: float = math.inf) -> None:
        self._pid, self._limits, self._wait, self._spent = pid, limits, wait, spent
        self._looked, self._used = monotonic(), 0.0
        self._waited = self._held_up = 0.0

    def excess(self) -> str | None:
        """Look at the process, if it is time to. Say which limit it is beyond, if any."""
        now, limits = monotonic(), self._limits
        if (gap := min(now - self._looked, _LONGEST_GAP)) < SECONDS_BETWEEN_LOOKS:
            return None
        used, memory, status = self._look()
        if used == self._used and status in _HELD_UP:
            self._held_up += gap
        elif used == self._used:
            self._waited += gap
        self._looked, self._used = now, used
        if memory > limits.megabytes * 1_000_000:
            return f"used more than {limits.megabytes:,} MB of memory"
        if used - self._spent > limits.seconds:
            return f"was still running after {limits.seconds:g} seconds"
        if self._waited > self._wait:
            return f"was still waiting after {self._wait:g} seconds"
        if self._held_up > _SECONDS_HELD_UP:
            return "could not be checked, since its process was held up"
        return None

    def _look(self) -> tuple[float, int, str]:
        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                used, memory = sum(process.cpu_times()[:2]), process.memory_info().rss
                status = process.status()
        except psutil.Error:
            used, memory, status = self._used, 0, psutil.STATUS_DEAD
        if status in (psutil.STATUS_DEAD, psutil.STATUS_ZOMBIE):  # Its parent has yet to say so.
            status = psutil.STATUS_STOPPED
        return used, memory, status
