"""The person at the keyboard of a student's Crazy Eights."""

import re
from collections.abc import Sequence

from cardkit.course.reading import YES_OR_NO, cards_in

_A_PAUSE = re.compile(
    r"(?<!and )(?<!then )\b(?:press|hit|tap)\W+(?:the\W+)?(?:enter|return|any key)\b"
    r"|^\W*(?:enter|return)\W+to\W+\w+",
    re.IGNORECASE,
)
_ANOTHER_GAME = re.compile(r"again|another|replay", re.IGNORECASE)
_PATIENCE = 200


class Player:
    """Gives the replies in order, and gets past pauses. `typed` counts the replies that were used.

    With `waits_for_cards`, any question before the first card is on show gets a bare Enter.
    """

    def __init__(self, replies: Sequence[str], waits_for_cards: bool = False) -> None:
        self.typed = 0
        self.screens = [""]
        self._replies = replies
        self._greetings = 2 if waits_for_cards else 0
        self._questions = 0

    def __call__(self, screen: str) -> str | None:
        """Reply to what has appeared. `screens[i]` keeps all that came before reply `i`."""
        self._questions += 1
        self.screens[-1] += f"{screen}\n"
        question = screen.rstrip().rpartition("\n")[2]
        if self._questions > _PATIENCE:
            return None
        if YES_OR_NO.search(question):
            return "n" if _ANOTHER_GAME.search(question) else "y"
        if _A_PAUSE.search(question):
            return ""
        if self._questions <= self._greetings and not cards_in(self.screens[0]):
            return ""
        if self.typed == len(self._replies):
            return None
        self.typed += 1
        self.screens.append("")
        return self._replies[self.typed - 1]
