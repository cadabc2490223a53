"""The person at the keyboard of a student's Crazy Eights."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from cardkit.course.common.printed_cards import cards_in
from cardkit.course.common.prompts import YES_OR_NO, question_on, small_talk
from cardkit.eights.rules import HAND_SIZE
from cardkit.runner import QUICK, Halt, Run, Typist, run, script
from cardkit.runner.snapshot import undone
from cardkit.runner.values import printable

_MAY_VARY = re.compile(r"0x\w+|\d+")  # A time or an address differs from run to run.
_PATIENCE = 200
_MOST_PAUSES_IN_A_ROW = 36


class PersonTypist:
    """Gives the replies in order, and presses Enter at `pauses`. `typed` counts the replies used.

    With `waits_for_cards`, a question or two before a hand is on show get a bare Enter as well.
    `due` maps the number of each other question, from 0, to the reply that was due.
    """

    def __init__(
        self, replies: Sequence[str], pauses: Collection[str], waits_for_cards: bool
    ) -> None:
        self.typed = 0
        self.due: dict[int, str] = {}
        self._screens = [""]
        self._replies, self._pauses = replies, pauses
        self._greetings = 2 if waits_for_cards else 0
        self._questions = 0

    def __call__(self, screen: str) -> str | None:
        """Reply to what has appeared."""
        self._questions += 1
        self._screens[-1] += printable(f"{screen}\n")
        question = question_on(printable(screen))
        if self._questions > _PATIENCE:
            return None
        if YES_OR_NO.search(question):
            return small_talk(question, is_over=True)
        if question in self._pauses:
            return ""
        if self._questions <= self._greetings and len(cards_in(self._screens[0])) < HAND_SIZE:
            return ""
        if self.typed == len(self._replies):
            self.due[self._questions - 1] = ""
            return None
        self.due[self._questions - 1] = reply = self._replies[self.typed]
        self.typed += 1
        self._screens.append("")
        return reply

    def screens(self, result: Run) -> list[str]:
        """Return all that came before each of the replies, and then all that came after them."""
        rest = "" if result.halt is Halt.INPUT else result.dialogue.screens[-1]
        return [*self._screens[:-1], self._screens[-1] + rest]


class PauseFinder:
    """Runs an answer on the side, and learns which of its questions are only pauses."""

    def __init__(self, answer: Callable[..., Any], waits_for_cards: bool = False) -> None:
        self._answer, self._waits_for_cards = answer, waits_for_cards
        self._pauses: set[str] = set()
        self._tried: set[str] = set()
        self._rehearsed: set[str] = set()

    def person(self, arguments: Sequence[Any], replies: Sequence[str]) -> PersonTypist:
        """Return a person who knows the pauses of this call."""
        if (call := repr((arguments, replies))) not in self._rehearsed:
            # A call that broke off may get to further questions once the code is edited.
            self._rehearsed |= {call} if self.play(arguments, replies)[0].finished else set()
        return PersonTypist(replies, self._pauses, self._waits_for_cards)

    def play(
        self, arguments: Sequence[Any], replies: Sequence[str], seed_offset: int = 0
    ) -> tuple[Run, list[str]]:
        """Return the run, and what came before, between and after the replies."""
        while True:
            person = PersonTypist(replies, self._pauses, self._waits_for_cards)
            result = self._run(arguments, person, seed_offset)
            for number, due in person.due.items():
                question = question_on(result.dialogue.screens[number])
                if question not in self._tried:
                    self._tried.add(question)
                    if self._is_pause(
                        arguments, result.dialogue.replies[:number], due, seed_offset
                    ):
                        self._pauses.add(question)
                        break
            else:
                return result, person.screens(result)

    def _is_pause(
        self, arguments: Sequence[Any], before: Sequence[str], due: str, seed_offset: int
    ) -> bool:
        """A pause is a question at which Enter moves on, and any other reply does the same."""

        def sequel(*replies: str) -> tuple[Sequence[str], Run]:
            result = self._run(arguments, script(*before, *replies), seed_offset)
            screens = result.dialogue.screens[len(before) :]
            return [_MAY_VARY.sub("", screen) for screen in screens], result

        screens, entered = sequel("")
        for reply in ("?", "C", due):
            others, result = sequel(reply)
            if others != screens or result.value != entered.value:
                return False
        screens, result = sequel(*[""] * _MOST_PAUSES_IN_A_ROW)
        return result.halt is not Halt.INPUT or question_on(screens[-1]) != question_on(screens[0])

    def _run(self, arguments: Sequence[Any], typist: Typist, seed_offset: int) -> Run:
        with undone(self._answer, seed=seed_offset):
            return run(self._answer, arguments, typist=typist, budget=QUICK)
