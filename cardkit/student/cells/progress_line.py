"""A line that is written over and over, as a counter is with `\\r`, and how often to send it."""

from time import monotonic

_MAX_WIDTH = 1_000
_REDRAWS_A_SECOND = 40


class Pace:
    """Allows something so many times a second, after a first `burst`."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._last = burst, monotonic()

    def allows(self) -> bool:
        """Whether it may happen now. If so, it is counted."""
        before, self._last = self._last, monotonic()
        self._left = min(self._burst, self._left + (self._last - before) * self._rate)
        is_allowed = self._left >= 1
        self._left -= is_allowed
        return is_allowed


class ProgressLine:
    """Merges the writes to such a line. It takes only its `width` on the page."""

    def __init__(self) -> None:
        self.width = self._column = 0
        self._pace = Pace(_REDRAWS_A_SECOND, burst=_REDRAWS_A_SECOND)
        self._waiting = [""]  # The pieces between the carriage returns that have not been sent.

    def add(self, text: str) -> bool:
        """Take a text and return True, unless it is not a part of such a line."""
        if "\n" in text or not (self.width or "\r" in text):
            return False
        first, *others = text.split("\r")
        columns = [self._column + len(first), *map(len, others)]
        if max(columns) > _MAX_WIDTH:
            return False
        self.width, self._column = max(1, self.width, *columns), columns[-1]
        self._waiting[-1] += first
        for piece in others:
            if len(self._waiting) == 3:  # Of an earlier piece, only what sticks out still shows.
                over = self._waiting.pop()
                self._waiting[1] = over + self._waiting[1][len(over) :]
            self._waiting.append(piece)
        return True

    def due(self) -> str:
        """Return what to send now, which is nothing if the page has enough to draw."""
        return self._take() if self._waiting != [""] and self._pace.allows() else ""

    def end(self) -> str:
        """Return what is still to send, because other output follows."""
        self.width = self._column = 0
        return self._take()

    def _take(self) -> str:
        text, self._waiting = "\r".join(self._waiting), [""]
        return text
