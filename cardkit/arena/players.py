"""Players that run code under guard, since it may raise, hang or break the rules.

A player's `move` makes the move that is due, with the suit after an eight, or raises FoulError.
Its `printed` is what its code printed during the last move.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from cardkit import eights
from cardkit.eights import bots
from cardkit.eights.game import Game, IllegalMoveError
from cardkit.runner import FULL, Budget, Run, run
from cardkit.runner.values import describe, plain
from cardkit.runner.watchdog import seconds_used

LADDER = (eights.random_bot, eights.assignment_bot, eights.longest_suit_bot, eights.champion_bot)
# After this many stops a bot gets only so many times its longest finished move. Otherwise one
# that always hangs would take a second over every game.
_MAX_STOPS, _MARGIN = 3, 10
_MIN_BUDGET = Budget(steps=2_000, seconds=0.03)
_MAX_PRINTED = 400


@dataclass(eq=False)
class FoulError(Exception):
    """A move that was not made. The game is as it was.

    `what` follows the function's name in a sentence. `evidence` quotes the code.
    """

    name: str
    what: str
    evidence: str = ""
    meaning: str = ""

    @classmethod
    def unfinished(cls, name: str, result: Run) -> Self:
        """Return the error for a call that did not return."""
        return cls(name, result.ending, result.evidence, result.trouble)


def name_of(function: Callable[..., Any]) -> str:
    """Return the name that a function goes by."""
    name = getattr(function, "__name__", None) or type(function).__name__
    return "bot" if name in ("<lambda>", "partial") else str(name)


class BotPlayer:
    """A bot, which is given a view."""

    def __init__(self, bot: bots.Bot, name: str = "") -> None:
        self.name = name or name_of(bot)
        self.printed = ""
        self._bot = bot
        self._trusted = any(bot is own for own in LADDER)
        self._stops = 0
        self._reduced = _MIN_BUDGET

    def move(self, game: Game) -> None:
        """Make the move that is due."""
        self.printed = ""
        if self._trusted or game.due != "play":
            bots.move(game, self._bot)
            return
        choice = self._ask(game)
        try:
            bots.play_choice(game, choice)
        except IllegalMoveError as refusal:
            raise _illegal(self.name, choice, refusal) from None

    def _ask(self, game: Game) -> Any:
        budget, start = self._reduced if self._stops >= _MAX_STOPS else FULL, seconds_used()
        result = run(self._bot, [game.view()], budget=budget)
        self.printed = result.dialogue.shown[:_MAX_PRINTED]
        self._stops += result.endless
        if not result.finished:
            raise FoulError.unfinished(self.name, result)
        self._reduced = Budget(
            min(FULL.steps, max(self._reduced.steps, _MARGIN * result.steps)),
            min(FULL.seconds, max(self._reduced.seconds, _MARGIN * (seconds_used() - start))),
        )
        return result.value


class ChoosingPlayer:
    """The assignment's bot, made of someone's `choose_card` and `choose_suit`."""

    def __init__(self, choose_card: Callable[..., Any], choose_suit: Callable[..., Any]) -> None:
        self.printed = ""
        self._choose_card, self._choose_suit = choose_card, choose_suit

    def move(self, game: Game) -> None:
        """Make the move that is due."""
        self.printed, hand = "", game.hands[game.seat]
        naming = game.due == "name"
        function = self._choose_suit if naming else self._choose_card
        arguments = [hand] if naming else [hand, game.top, game.suit]
        call = f"{name_of(function)}({', '.join(describe(plain(value)) for value in arguments)})"
        result = run(function, arguments)
        self.printed = result.dialogue.shown[:_MAX_PRINTED]
        if not result.finished:
            raise FoulError.unfinished(call, result)
        try:
            game.make("name" if naming else "play" if result.value else "draw", result.value)
        except IllegalMoveError as refusal:
            raise _illegal(call, result.value, refusal) from None


Player = BotPlayer | ChoosingPlayer


def _illegal(name: str, choice: Any, refusal: IllegalMoveError) -> FoulError:
    if choice is None:
        what = "returned `None`, but here it must choose. Does it reach a `return`?"
        return FoulError(name, what)
    return FoulError(name, f"returned `{describe(choice, 80)}`. {str(refusal)[:200]}")
