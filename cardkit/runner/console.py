"""A pretend screen and keyboard, which keep a record of the dialogue."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

from cardkit.runner.source import Line
from cardkit.runner.values import printable
from cardkit.runner.watchdog import Halt, Watchdog

MAX_CHARACTERS = 500_000
_KEPT_WRITES = 500

Typist = Callable[[str], str | None]
"""Given what has appeared since the last reply, returns the next one, or None to give up."""


def script(*replies: str) -> Typist:
    """Return a typist who gives these replies in order, whatever is asked."""
    waiting = iter(replies)
    return lambda screen: next(waiting, None)


class Moment(NamedTuple):
    """A row of one of a dialogue's screens, both counted from 0. Row -1 has the reply too."""

    screen: int
    row: int = -1


@dataclass(frozen=True)
class Dialogue:
    """What was shown and typed: `screens[i]`, prompt included, came before `replies[i]`.

    There is one screen more than there are replies. `prompts` are what input() itself showed.
    """

    screens: tuple[str, ...] = ("",)
    replies: tuple[str, ...] = ()
    prompts: tuple[str, ...] = ()
    # The code and line that began each row of each screen. It is kept for whole programs only.
    origins: Mapping[tuple[int, int], tuple[CodeType, int]] = field(
        default_factory=dict, compare=False, repr=False
    )

    def origin(self, moment: Moment) -> list[Line]:
        """Return the line of code that printed a row, if that is known."""
        rows = self.screens[moment.screen].count("\n") + 1
        place = self.origins.get((moment.screen % len(self.screens), moment.row % rows))
        return [Line.of(*place)] if place else []

    @property
    def shown(self) -> str:
        """Everything that the code put on the screen."""
        return "".join(self.screens)

    def turns(self) -> Iterator[tuple[str, str | None]]:
        """Each screen with its reply. The last has none."""
        return zip(self.screens, (*self.replies, None), strict=True)


class Console(io.TextIOBase):
    """Stands in for input(), sys.stdin, sys.stdout and sys.stderr during one call."""

    encoding = "utf-8"

    def __init__(self, typist: Typist, watchdog: Watchdog) -> None:
        self.characters = 0
        self._typist = typist
        self._watchdog = watchdog
        self._screens: list[list[str]] = [[]]
        self._replies: list[str] = []
        self._prompts: list[str] = []

    def write(self, text: str) -> int:
        """Add to the current screen."""
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._screens[-1].append(text[:MAX_CHARACTERS])
        self.characters += len(text)
        self._watchdog.cycle = None
        if self.characters > MAX_CHARACTERS:
            self._watchdog.stop_loop(sys._getframe())
        return len(text)

    def start_again(self) -> None:
        """Allow a further call as much printing again. Little of the earlier calls' is kept."""
        self.characters = 0
        del self._screens[-1][_KEPT_WRITES:]

    def taken(self) -> str:
        """Return what is on the current screen, and clear it."""
        text, self._screens[-1], self.characters = "".join(self._screens[-1]), [], 0
        return text

    def input(self, prompt: object = "", *extra: object) -> str:
        """Show the prompt and return the typist's reply."""
        if extra:
            raise TypeError(f"input expected at most 1 argument, got {len(extra) + 1}")
        self.write(prompt := str(prompt))
        reply = self._typist("".join(self._screens[-1]))
        if reply is None:
            self._watchdog.stop(Halt.INPUT)
        self._replies.append(reply)
        self._prompts.append(printable(prompt))
        self._screens.append([])
        return reply

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        """Read a reply the way that sys.stdin does."""
        return self.input() + "\n"

    def reconfigure(self, **settings: object) -> None:
        """Accept the usual Windows remedy for suit symbols. Any text is fine here."""

    def dialogue(self) -> Dialogue:
        """Return the record so far."""
        screens = tuple(printable("".join(parts)) for parts in self._screens)
        return Dialogue(screens, tuple(self._replies), tuple(self._prompts))
