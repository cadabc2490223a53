"""Read a sample dialogue, and find the first place at which a program's run departs from it.

In a sample, `<<3>>` is a reply that is typed, and `[[Total: 7]]` is something that must be shown
between the same two replies. All other words are only an example.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from textwrap import dedent
from typing import Self

from cardkit.runner import Dialogue, Halt, Run

_REPLY = re.compile(r"<<(.*?)>>(?!>) *\n?")
_REQUIRED = re.compile(r"\[\[\n?(.+?)\n?\]\](?!\])", re.DOTALL)
_DENIAL = re.compile(r"(?:\bnot?|n['’]t)\s+(?:an?\s+)?$", re.IGNORECASE)
_PAUSE = re.compile(r"press\b.*\b(enter|return|key)\b.*\s*$", re.IGNORECASE)


class Lapse(StrEnum):
    """How a run can depart from a sample. The value is the id of the cause."""

    BREAKS_OFF = "program-breaks-off"
    NOT_SHOWN = "not-shown"
    SHOWN_ELSEWHERE = "shown-at-another-moment"
    SHOWS_TOO_MUCH = "shows-too-much"
    ENDS_TOO_SOON = "ends-too-soon"
    ASKS_TOO_OFTEN = "asks-too-often"


@dataclass(frozen=True)
class Departure:
    """A lapse, the number of replies before it, and the text that it is about."""

    lapse: Lapse
    screen: int
    text: str = ""


@dataclass(frozen=True)
class Sample:
    """A dialogue without its brackets, the texts `required` on each screen, and those of none."""

    dialogue: Dialogue
    required: Sequence[Sequence[str]]
    never: Sequence[str] = ()

    @classmethod
    def read(cls, text: str, never: Sequence[str] = ()) -> Self:
        """Raise ValueError if a pair of brackets is left open."""
        pieces = _REPLY.split(dedent(text).strip("\n").rstrip() + "\n")
        marked, replies = pieces[::2], pieces[1::2]
        for rest in (_REQUIRED.sub("", screen) for screen in marked):
            if stray := re.search(r"(\[\[|<<(?!<))[^\n]*", rest):
                raise ValueError(f"the brackets in `{stray[0]}` are not closed")
        screens = tuple(_REQUIRED.sub(r"\1", screen) for screen in marked)
        return cls(Dialogue(screens, tuple(replies)), [*map(_REQUIRED.findall, marked)], never)

    def departure(self, run: Run) -> Departure | None:
        """Return the first place at which a run does otherwise, if there is one."""
        screens, wanted = run.dialogue.screens, len(self.dialogue.replies)
        last = len(screens) - 1
        for number, screen in enumerate(screens[: wanted + 1]):
            if number == last and not run.finished:
                asks = run.halt is Halt.INPUT
                return Departure(Lapse.ASKS_TOO_OFTEN if asks else Lapse.BREAKS_OFF, number)
            if departure := next(self._departures_on(number, screen, screens), None):
                return departure
        if last < wanted:
            return Departure(Lapse.ENDS_TOO_SOON, last, self.dialogue.replies[last])
        has_only_paused = last == wanted + 1 and run.finished and is_a_pause(screens[wanted])
        return (
            None if last == wanted or has_only_paused else Departure(Lapse.ASKS_TOO_OFTEN, wanted)
        )

    def _departures_on(self, number: int, screen: str, all: Sequence[str]) -> Iterator[Departure]:
        start = 0
        for text in self.required[number]:
            if found := _find(text, screen, start):
                start = found.end()
                continue
            is_elsewhere = len(all) != len(self.required) or _find(text, screen)
            is_misplaced = is_elsewhere and any(_find(text, other) for other in all)
            yield Departure(
                Lapse.SHOWN_ELSEWHERE if is_misplaced else Lapse.NOT_SHOWN, number, text
            )
        for text in self.never if number or not self.dialogue.replies else ():
            if _find(text, screen):
                yield Departure(Lapse.SHOWS_TOO_MUCH, number, text)


def is_a_pause(screen: str) -> bool:
    """Whether a program only waits for Enter, as many do so that their window stays open."""
    return bool(_PAUSE.search(screen))


def _find(text: str, screen: str, start: int = 0) -> re.Match[str] | None:
    """Find a text as a whole. "prime" is not to be found in "not a prime"."""
    for found in _pattern(text).finditer(screen, start):
        if not (text[0].isalpha() and _DENIAL.search(screen[: found.start()][-12:])):
            return found
    return None


def _pattern(text: str) -> re.Pattern[str]:
    """Several lines must be just so. In one, capitals, spacing and further zeros do not count."""
    if "\n" in text:
        lines = (re.escape(line.rstrip()) for line in text.split("\n"))
        return re.compile("^" + r"[ \t]*\n".join(lines) + r"[ \t]*$", re.MULTILINE)
    pieces = [*map(_piece, re.findall(r"\d+(?:\.\d+)?|\s+|.", text := text.strip()))]
    return re.compile(_before(text[:1]) + "".join(pieces) + _after(text[-1:]), re.IGNORECASE)


def _piece(piece: str) -> str:
    if piece[0].isdecimal():
        return re.escape(piece) + ("0*" if "." in piece else r"(?:\.0+)?")
    return r"\s+" if piece.isspace() else re.escape(piece)


def _before(first: str) -> str:
    """7 is not to be found in 17, 1.7 or -7, nor `**` in `***`."""
    if first.isdecimal():
        return r"(?<!\w)(?<!\d\.)(?<!(?<!\w)-)"
    return r"(?<!\w)" if first.isalpha() else f"(?<!{re.escape(first)})"


def _after(last: str) -> str:
    if last.isdecimal():
        return r"(?!\.?\d)"
    return r"(?!\w)" if last.isalpha() else f"(?!{re.escape(last)})"
