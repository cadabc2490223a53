"""Shuffle a student's deck many times, and recognise the usual biases."""

import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any

from cardkit.authoring import Case, Mistake, Objection, Trial
from cardkit.checker.faults import as_student
from cardkit.checker.search.laboratory import ALLOWANCE
from cardkit.common.fairness import (
    Grid,
    Order,
    count_unmoved,
    fits_grid,
    keeps_neighbours,
    landings,
)
from cardkit.course.blackjack.card_deck.referee import Referee
from cardkit.course.blackjack.card_deck.stage import DeckStage, calls_in, judge_script
from cardkit.playing_cards import full_deck
from cardkit.report import Block, prose, tip
from cardkit.runner import Renew
from cardkit.runner.loop_counter import metered
from cardkit.runner.watchdog import seconds_used
from cardkit.views.blackjack.any_deck import loop_over, most_telling

# A slow shuffle is tried fewer times. These are turns of a loop, or lines if the guard must stay.
_STEPS_A_SHUFFLE = 3_000
_TURNS_IN_HAND = 30_000
_WATCHED = 3
# The clock is for work that takes few steps, such as printing.
_SECONDS_A_SHUFFLE, _LEAST_SECONDS = 0.0015, 0.4
_FEW = 400
_ENOUGH_TO_NAME = 30
_DECK = set(map(id, full_deck()))

TOO_LITTLE = Mistake(
    "mixes-too-little",
    "Too much of the old order is left. A cut, a riffle or a fixed number of random swaps misses "
    "some cards. Give each position in turn a random card from those not settled yet.",
)

BIASED = Mistake(
    "biased",
    "Not every order is equally likely. Does each position get its turn, and is every card that "
    "is not settled yet equally likely to be picked for it?",
)


class ShuffleStage(DeckStage):
    """With a count after the script, repeats the script that often and keeps each order."""

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self._decks: list[list[Any]] = []
        self._wanted = self._deals = 0

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        if len(arguments) == 1:
            return super().perform(function, arguments, renew)
        self._deals, self._wanted = calls_in(arguments[0]).count("deal"), arguments[1]
        self.effort = ALLOWANCE
        chance = random.getstate()
        self._begin(function, renew)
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
        self._begin(function, renew)
        self._shuffle_while(lambda: renew() < self._wanted * _STEPS_A_SHUFFLE)
        return None

    def _begin(self, function: Callable[..., Any], renew: Renew) -> None:
        self.made, self.referee = [], Referee()
        super().perform(function, ["construct"], renew)
        self._decks = [self._loop()]
        if not self.fault and set(map(id, self._decks[0])) != _DECK:
            self.made.append("loop")
            self.fault = "A loop over the deck does not give its 52 cards."

    def _loop(self) -> list[Any]:
        """The loop is listed among the calls only if it breaks off."""
        self.made.append("loop")
        held: list[Any] = as_student(loop_over, self.deck)
        self.made.pop()
        return held

    def _shuffle_while(self, affordable: Callable[[], bool]) -> None:
        deadline = seconds_used() + max(_LEAST_SECONDS, self._wanted * _SECONDS_A_SHUFFLE)
        while len(self._decks) <= self._wanted and not self.fault and affordable():
            if seconds_used() > deadline:
                break
            for call in ["deal"] * self._deals + ["shuffle"]:
                self.made.append(call)
                as_student(self._use_the_deck, call)
            self._decks.append(held := self._loop())
            if len(held) != len(_DECK) or set(map(id, held)) != _DECK:
                self._judge("shuffle", None)
                self.fault = self.fault or "A loop over the deck no longer gives 52 cards."

    @cached_property
    def finding(self) -> tuple[list[Order], str | None]:
        """The moves that the shuffles made, and the bias in them if there is one."""
        return most_telling(self._decks) if len(self._decks) > 1 and not self.fault else ([], None)

    def name_the_bias(self, trial: Trial) -> Mistake:
        """Return the mistake that leaves this pattern."""
        orders = self.finding[0]
        # A list that is linked up by pushing comes out backwards.
        both_ways = [orders, [order[::-1] for order in orders]]
        if self._deals:
            return Mistake(
                "dealt-not-mixed-in",
                "Your shuffle is fair on a full deck, but not after cards were dealt. Are the "
                "dealt cards taken back first, so that all 52 are mixed? `len(self)` counts only "
                "the undealt ones.",
            )
        if len(set(orders)) <= 2 + len(orders) // 100:
            if all(deck in (self._decks[0], self._decks[0][::-1]) for deck in self._decks[:3]):
                return Mistake(
                    "never-shuffles",
                    "The order of the deck does not change. Shuffling a Python list leaves the "
                    "links as they were. Are the nodes linked again in the new order, and does the "
                    "deck keep the new head?",
                )
            if trial.run.did_call(Random.seed):
                return Mistake(
                    "reseeds",
                    "Your method sets a seed each time, and the same seed gives the same numbers. "
                    "Leave the seed alone inside a shuffle.",
                )
            return Mistake(
                "no-chance",
                "Your method moves the cards in the same way every time. A shuffle needs chance.",
            )
        if len(orders) < _ENOUGH_TO_NAME:
            return TOO_LITTLE if keeps_neighbours(orders) else BIASED
        grid = landings(orders)
        if any(grid[card][place] == len(orders) for card in (0, -1) for place in (0, -1)):
            return Mistake(
                "an-end-never-moves",
                "The card from one end of the deck always lands at an end. Both the loop and the "
                "random pick must be able to reach every index, from 0 to the last.",
            )
        if any(_leans_like(way, chances) for chances in _any_position() for way in _mirrors(grid)):
            return Mistake(
                "swaps-with-any-position",
                "This is the pattern left by swapping each card with any position in the whole "
                "deck. With three cards that makes 27 ways to reach 6 orders, which cannot share "
                "out evenly. Pick only among the cards that are not settled yet.",
            )
        if not keeps_neighbours(orders) and not all(map(count_unmoved, both_ways)):
            return Mistake(
                "never-stays",
                "A card is never swapped with itself, so some orders can never come. Each pick "
                "must include the card's own index. `randrange` leaves out its upper limit.",
            )
        stay_put = any(count_unmoved(way) > 1.15 * len(orders) for way in both_ways)
        return TOO_LITTLE if stay_put or keeps_neighbours(orders) else BIASED

    def call(self, trial: Trial) -> str:
        if not self._wanted:
            return super().call(trial)
        dealing = f", with {self._deals} cards dealt before each" if self._deals else ""
        return f"`deck.shuffle()` {self.made.count('shuffle'):,} times{dealing}"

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


def judge_shuffles(trial: Trial) -> Objection:
    """Object to a script that went wrong, or to a bias."""
    stage: ShuffleStage = trial.stage
    return judge_script(trial) or (stage.name_the_bias(trial) if stage.finding[1] else None)


def _mirrors(grid: Grid) -> Iterator[Grid]:
    for rows in (grid, grid[::-1]):
        yield from (rows, [row[::-1] for row in rows])


def _any_position() -> Iterator[Grid]:
    """Yield the chances of that shuffle, without its last swap and with it."""
    size = len(_DECK)
    chances = [[float(card == place) for place in range(size)] for card in range(size)]
    for turn in range(size):
        chances = [[p * (1 - 1 / size) + row[turn] / size for p in row] for row in chances]
        for row in chances:
            row[turn] = 1 / size
        if turn >= size - 2:
            yield chances


def _leans_like(grid: Grid, chances: Grid) -> bool:
    """Whether the landings lean as the chances do, by as much, and in no other way."""
    size, total = len(grid), sum(grid[0])
    pairs = [pair for rows in zip(grid, chances, strict=True) for pair in zip(*rows, strict=True)]
    along = sum((count / total - 1 / size) * (chance - 1 / size) for count, chance in pairs)
    strength = along / sum((chance - 1 / size) ** 2 for _, chance in pairs)
    return 0.7 < strength < 1.3 and fits_grid(grid, chances)
