"""Shuffle a student's deck many times, and object to any bias."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from cardkit.authoring import Case, Mistake, Objection, Trial
from cardkit.checker.search.laboratory import ALLOWANCE
from cardkit.common.fairness import Order
from cardkit.course.blackjack.card_deck.referee import (
    CONSTRUCT,
    DEAL,
    LOOP,
    NEW,
    SHUFFLE,
    DeckReferee,
)
from cardkit.course.blackjack.card_deck.stage import DeckStage
from cardkit.course.common.shuffles import hardly_varies, name_the_bias
from cardkit.playing_cards import full_deck
from cardkit.report import Block, prose, tip
from cardkit.runner import Renew
from cardkit.runner.loop_counter import metered
from cardkit.runner.tracing import identity
from cardkit.runner.watchdog import Deadline
from cardkit.views.blackjack.any_deck import most_telling

SHUFFLES = 2400
# A slow shuffle is tried fewer times. These are turns of a loop, or lines if the guard must stay.
_STEPS_A_SHUFFLE = 3_000
_TURNS_IN_HAND = 30_000
_WATCHED = 3
# The clock is for work that takes few steps, such as printing.
_SECONDS_A_SHUFFLE, _LEAST_SECONDS = 0.0015, 0.4
_FEW = 400
_MUST_DEAL = replace(DEAL, raises=None)
_DECK = set(map(identity, full_deck()))

NOT_MIXED_IN = Mistake(
    "dealt-not-mixed-in",
    "Your shuffle is fair on a full deck, but not after cards were dealt. Are the dealt cards "
    "taken back first, so that all 52 are mixed?",
    advice={r"\blen\(self\)": "`len(self)` counts only the undealt ones."},
)
NEVER_SHUFFLES = Mistake(
    "never-shuffles",
    "The order of the deck does not change. Which line gives the chain its new order?",
    advice={r"\.append\(|\blist\(": "Shuffling a Python list leaves the links as they were."},
)


def shuffling_mistake(decks: list[list[Any]], orders: list[Order], has_reseeded: bool) -> Mistake:
    """Name a bias, given the deck at first and after each shuffle, and the moves that were made."""
    if hardly_varies(orders) and all(deck in (decks[0], decks[0][::-1]) for deck in decks[:3]):
        return NEVER_SHUFFLES
    return name_the_bias(orders, has_reseeded)


class ShuffleStage(DeckStage):
    """The stage for `shuffle`, which tests its fairness.

    If a case has a count as its argument, it deals and shuffles that often, and keeps each order.
    """

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self._decks: list[list[Any]] = []
        self._wanted = self._deals = 0

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        if not arguments:
            return super().perform(function, arguments, renew)
        self._deals, self._wanted = self.case.steps.count(DEAL), arguments[0]
        self.effort = ALLOWANCE
        chance = random.getstate()
        self._begin(renew)
        # The first few are watched, so that it is known which functions they call.
        self._shuffle_while(lambda: len(self._decks) <= _WATCHED and renew() >= 0)
        with metered(self.answer, self._wanted * _STEPS_A_SHUFFLE) as turns_left:
            if turns_left:
                with suppress(Exception):
                    self._shuffle_while(lambda: turns_left() > _TURNS_IN_HAND)
                    renew()
                    if turns_left():
                        return None
        # If anything went wrong, the guard must see it happen.
        random.setstate(chance)
        self._begin(renew)
        self._shuffle_while(lambda: renew() < self._wanted * _STEPS_A_SHUFFLE)
        return None

    def _begin(self, renew: Renew) -> None:
        self.made, self.referee = [], DeckReferee()
        self._take_all([NEW, CONSTRUCT], renew)
        self._decks = [self._loop()]
        if not self.fault and set(map(identity, self._decks[0])) != _DECK:
            self.made.append(LOOP)
            self.fault = "A loop over the deck does not give its 52 cards."

    def _loop(self) -> list[Any]:
        """The loop is listed among the calls only if it breaks off."""
        self.made.append(LOOP)
        held: list[Any] = self.take(LOOP)
        self.made.pop()
        return held

    def _shuffle_while(self, affordable: Callable[[], bool]) -> None:
        deadline = Deadline(max(_LEAST_SECONDS, self._wanted * _SECONDS_A_SHUFFLE))
        while len(self._decks) <= self._wanted and not self.fault and affordable():
            if deadline.has_passed():
                break
            for step in [_MUST_DEAL] * self._deals + [SHUFFLE]:
                self.made.append(DEAL if step is _MUST_DEAL else step)
                self.take(step)
            self._decks.append(held := self._loop())
            if len(held) != len(_DECK) or set(map(identity, held)) != _DECK:
                self._judge(SHUFFLE, None)
                self.fault = self.fault or "A loop over the deck no longer gives 52 cards."

    @cached_property
    def finding(self) -> tuple[list[Order], str | None]:
        """The moves that the shuffles made, and the bias in them if there is one."""
        return most_telling(self._decks) if len(self._decks) > 1 and not self.fault else ([], None)

    def objection(self, trial: Trial) -> Objection:
        if (fault := super().objection(trial)) or not self.finding[1]:
            return fault
        if self._deals:
            return NOT_MIXED_IN
        return shuffling_mistake(self._decks, self.finding[0], trial.run.did_call(Random.seed))

    def call(self, trial: Trial) -> str:
        if not self._wanted:
            return super().call(trial)
        dealing = f", with {self._deals} cards dealt before each" if self._deals else ""
        return f"`deck.shuffle()` {self.made.count(SHUFFLE):,} times{dealing}"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        if trial.run.finished and (bias := self.finding[1]):
            yield prose(bias)
            if not self._deals:  # The lab deals no cards.
                yield tip("To see it", "ShuffleLab(CardDeck)")
        else:
            yield from super().outcome(trial, comparison)

    def exhibits(self, trial: Trial) -> Iterator[Block]:
        if not (trial.finished and self.finding[1]):
            yield from super().exhibits(trial)

    def stepper(self, trial: Trial) -> Callable[[], object] | None:
        return None if trial.finished and self.finding[1] else super().stepper(trial)

    def remark(self) -> str:
        count = len(self._decks) - 1
        if self._wanted > _FEW > count:
            return f"Your shuffle is slow, so its fairness was judged on only {count} shuffles."
        return super().remark()
