"""Decks that note what a student's dealer does with them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from cardkit.blackjack import CardDeck, link
from cardkit.checker import Stage, Trial
from cardkit.playing_cards import Card, full_deck
from cardkit.report import Block, side_by_side
from cardkit.runner import Renew
from cardkit.runner.values import describe
from cardkit.views.common.pictures import picture

# An answer that plays this many hands too many is not going to stop soon.
_SPARE_HANDS = 20
_WRITTEN = {"construct": "construct_deck()", "shuffle": "shuffle()"}


class _Enough(BaseException):
    pass


class SpyDeck(CardDeck):
    """`calls` lists "construct", "shuffle" and each dealt card, in order."""

    def __init__(self, seed: int = 0, most_shuffles: int = _SPARE_HANDS) -> None:
        super().__init__(seed)
        self.calls: list[str | Card] = []
        self._shuffles_left = most_shuffles

    def construct_deck(self) -> None:
        self.calls.append("construct")
        super().construct_deck()

    constructDeck = construct_deck

    def shuffle(self) -> None:
        self.calls.append("shuffle")
        self._shuffles_left -= 1
        if self._shuffles_left < 0:
            raise _Enough
        super().shuffle()

    def deal(self) -> Card:
        self.calls.append(card := super().deal())
        return card

    @property
    def dealt(self) -> list[Card]:
        """Every card that was dealt."""
        return [call for call in self.calls if isinstance(call, Card)]


class _SpyStage(Stage):
    def __init__(self, answer: Callable[..., Any]) -> None:
        super().__init__(answer)
        self.deck = SpyDeck()


class StackedStage(_SpyStage):
    """The argument lists the cards on top of the deck. The rest of the 52 lie under them."""

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        rest = [card for card in sorted(full_deck()) if card not in arguments[0]]
        self.deck.head = self.deck.top = link(arguments[0] + rest[::-1])
        with suppress(_Enough):
            return function(self.deck)

    def call(self, trial: Trial) -> str:
        return f"`play_dealer(deck)`, on a deck that starts `{describe(trial.given[0])}`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        drawn = self.deck.dealt
        if trial.run.finished or drawn:
            yield side_by_side(
                ("Your dealer drew", describe(drawn), picture(drawn, lambda *_: None))
            )
        yield from comparison


class SimulationStage(_SpyStage):
    """The arguments are the seed of a new, empty deck, and the number of hands."""

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        seed, hands = arguments
        self.deck = SpyDeck(seed, most_shuffles=2 * hands + _SPARE_HANDS)
        self.cut_short = True
        with suppress(_Enough):
            counts = function(self.deck, hands)
            self.cut_short = False
            return _without_zeros(counts)

    def call(self, trial: Trial) -> str:
        return f"`simulate(deck, {trial.given[1]})`, on a new, empty deck"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        lines = []
        for dealing, calls in groupby(self.deck.calls, lambda call: isinstance(call, Card)):
            if dealing:
                lines.append(f"deal(): {' '.join(map(repr, calls))}")
            else:
                lines += [_WRITTEN[str(call)] for call in calls]
        text = "\n".join(lines if len(lines) <= 10 else [*lines[:10], "… and so on"])
        yield side_by_side(("What your code asked of the deck", text or "nothing", None))
        if self.deck.calls.count("shuffle") == trial.given[1]:
            yield from comparison


def _without_zeros(counts: Any) -> Any:
    """A score that never came may be listed or not."""
    if not isinstance(counts, dict):
        return counts
    kept = {score: count for score, count in counts.items() if count != 0}
    return dict(sorted(kept.items(), key=lambda item: str(item[0])))
