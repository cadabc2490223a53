"""Take the steps of a case on a student's deck, with a photo and a ruling after each."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from itertools import groupby
from types import MethodType
from typing import Any

from cardkit import blackjack
from cardkit.authoring import Case, Mistake, Objection, Trial
from cardkit.checker.kinds.linked_lists import panel
from cardkit.checker.kinds.steps import Step, StepsStage
from cardkit.course.blackjack.card_deck.referee import (
    CONSTRUCT,
    DEAL,
    LEN,
    LOOKING_MOVES_THE_HEAD,
    LOOP,
    NEW,
    NODE,
    ON_ANOTHER_DECK,
    SHUFFLE,
    DeckReferee,
    listed_cards,
)
from cardkit.course.blackjack.node import MISSPELT_INIT, has_misspelt_init
from cardkit.report import Block, prose, side_by_side
from cardkit.runner import LONG, QUICK, Renew, run
from cardkit.runner.chains import Camera, Photo, as_card
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.snapshot import undone
from cardkit.runner.tracing import paused
from cardkit.runner.values import plain
from cardkit.views import Stepper
from cardkit.views.blackjack.any_deck import construct_method, loop_over

_A_DECK = 52
_EFFORT_A_PHOTO = 250
_HALF = 0.68  # Two decks at this scale fit side by side in a verdict.
_NOTHING = Photo({}, {})


class DeckStage(StepsStage):
    """Takes the steps until the referee objects. `made` lists them, the last one included.

    The order of a deck is the student's to choose, so no result is compared with the reference's.
    """

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(blackjack.CardDeck, answer, case)
        self.variables.update(
            loop_over=loop_over, mend_tails=self._mend_tails, mend_tops=self._mend_tops
        )
        self.referee = DeckReferee()
        self.fault: Objection = None
        self.made: list[Step] = []
        self.tails: list[str] = []
        self._camera = Camera(opens_nodes=False)
        self._photos: dict[int, Photo] = {}  # By the number of steps taken.
        self._chance = random.getstate()
        self._remark = ""

    @property
    def deck(self) -> Any:
        """The student's deck, once it has been made."""
        return self.variables.get("deck")

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        self._take_all(self.case.steps, renew)

    def _take_all(self, steps: Sequence[Step], renew: Renew) -> None:
        self._chance = random.getstate()
        for index, step in enumerate(steps):
            renew()
            self.made.append(step)
            # Photos take time, and the middle of a long run of deals shows nothing new.
            routine = index >= 3 and steps[index - 3 : index + 5] == [DEAL] * 8
            value = self.take(step)
            result = list(map(self._read, value)) if step is LOOP else self._read(value)
            self._judge(step, result, photograph=not routine)
            if self.fault:
                break

    def take(self, step: Step) -> Any:
        if step.calls == CONSTRUCT.calls:
            spelling = construct_method(self.answer)
            step = replace(step, source=step.source.replace("construct_deck", spelling))
        value = super().take(step)
        return None if step is NEW else value

    def objection(self, trial: Trial) -> Objection:
        return MISSPELT_INIT if has_misspelt_init(self.answer) else self.fault

    @paused()  # This runs none of the student's code, and is far quicker unwatched.
    def _judge(self, step: Step, result: Any, photograph: bool = True) -> None:
        if photograph:
            self.effort += _EFFORT_A_PHOTO
            self._photos[len(self.made)] = self._photo()
        before, after = (self._photos.get(len(self.made) - n, _NOTHING) for n in (1, 0))
        self.fault = self.referee.judge(step, result, before, after)
        if self.made == [NEW, CONSTRUCT]:
            self.tails = _tails(after)
        if step is DEAL and listed_cards(after):
            self._remark = (
                "Your deck keeps its dealt cards in a Python list. That works, but a strict marker "
                "may want them in a chain too."
            )

    def _read(self, result: Any) -> Any:
        return as_card(result) or (NODE if self._camera.is_node(result) else plain(result))

    def _mend_tails(self) -> None:
        """Point each tail at the last undealt node. If that cures a fault, it names it."""
        photo, undealt = self._photo(), self.referee.undealt
        chains = [photo.chain(n) for n in photo.pointers.values() if set(photo.cards(n)) == undealt]
        self._point(self.tails, chains[0][-1] if chains and undealt else None)

    def _mend_tops(self) -> None:
        """Likewise, point all other attributes at the first node."""
        photo = self._photo()
        first = max(photo.pointers.values(), key=lambda n: len(photo.chain(n)), default=None)
        self._point([name for name in photo.pointers if name not in self.tails], first)

    def _point(self, names: list[str], node: int | None) -> None:
        for name in names:
            *path, attribute = name.split(".")[1:]
            owner = reduce(getattr, path, self.deck)
            setattr(owner, attribute, None if node is None else self._camera.nodes[node])

    def _photo(self) -> Photo:
        variables = {} if self.deck is None else {"deck": self.deck}
        photo = self._camera.photo(variables)
        if len(photo.boxes) - len(photo.reachable) >= _A_DECK <= len(photo.reachable):
            # The chain was built anew, and the old one is of no interest.
            self._camera = Camera(opens_nodes=False)
            return self._camera.photo(variables)
        return photo

    @cached_property
    def _blamed(self) -> int:
        return len(self.made) - 1 - (self.fault is LOOKING_MOVES_THE_HEAD)

    @property
    def before(self) -> Photo:
        """The deck before the call that went wrong."""
        return self._photos.get(self._blamed, _NOTHING)

    @cached_property
    def after(self) -> Photo:
        """The deck after that call, or when it was stopped."""
        return self._photos.get(self._blamed + 1) or self._photo()

    def observable(self, trial: Trial) -> object:
        """Take the steps again without the referee, who looks inside and stops at a fault."""
        replay, results = DeckStage(self.answer, self.case), []

        def perform(_: object, __: object, renew: Renew) -> None:
            for step in (*self.case.steps, LEN, LOOP):
                renew()
                results.append(plain(replay.take(step)))

        with undone(self.answer):
            random.setstate(self._chance)
            run(self.answer, budget=QUICK, through=perform)
        return results

    def failed_in(self, trial: Trial) -> str | None:
        return next(iter(self.made[self._blamed].calls), None)

    def call(self, trial: Trial) -> str:
        counted = [(step, len(list(same))) for step, same in groupby(self.made)]
        times = {1: "", 2: " twice"}
        return ", ".join(f"{_quoted(step)}{times.get(n, f' {n:,} times')}" for step, n in counted)

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        if isinstance(self.fault, Mistake) and self.referee.seen:
            yield prose(self.referee.seen)

    def unwritten_method(self, trial: Trial) -> str | None:
        """Name a method that the call used, and that is still a stub."""
        for name in (step.calls[0] for step in (CONSTRUCT, DEAL, LEN, LOOP, SHUFFLE)):
            method = getattr(self.answer, name, None)
            if method and is_unwritten(method) and trial.run.did_call(method):
                return name
        return None

    def last_of(self, *steps: Step) -> str | None:
        """Name the method of the latest of these steps, before the one that failed."""
        return next((step.calls[0] for step in self.made[-2::-1] if step in steps), None)

    def exhibits(self, trial: Trial) -> Iterator[Block]:
        step = self.made[self._blamed]
        code = "making another deck" if step in ON_ANOTHER_DECK else step.source
        code = "the loop" if step is LOOP else code
        before, after = self.before, self.after
        ending = f"After {code}" if trial.finished else "When your code stopped"
        if before is _NOTHING:
            yield side_by_side(panel(ending, after))
        elif (before.pointers, before.boxes) == (after.pointers, after.boxes):
            yield side_by_side(panel("The deck, which the last call did not change", after))
        else:
            yield side_by_side(panel(f"Before {code}", before, _HALF), panel(ending, after, _HALF))

    def stepper(self, trial: Trial) -> Callable[[], object] | None:
        step = self.made[self._blamed]
        if step is NEW or step in ON_ANOTHER_DECK:
            return None
        name = construct_method(self.answer) if step is CONSTRUCT else step.calls[0]
        is_method = callable(getattr(self.answer, name, None))
        return partial(self._open_stepper, name) if is_method else None

    def _open_stepper(self, method: str) -> Stepper:
        """Bring a new deck to the same point, with the same random numbers."""
        replay = DeckStage(self.answer, self.case)

        def perform(_: object, __: object, renew: Renew) -> None:
            for step in self.made[: self._blamed]:
                renew()
                replay.take(step)

        with undone(self.answer):
            random.setstate(self._chance)
            run(self.answer, budget=LONG, through=perform)
            return Stepper(MethodType(getattr(self.answer, method), replay.deck))

    def remark(self) -> str:
        return self._remark


def _quoted(step: Step) -> str:
    lines = ["for card in deck"] if step is LOOP else step.source.split("; ")
    return ", ".join(f"`{line}`" for line in lines)


def _tails(photo: Photo) -> list[str]:
    """Return the attributes that hold the last node of a longer chain."""
    chain = max(map(photo.chain, photo.pointers.values()), key=len, default=[])
    return photo.names(chain[-1]) if len(chain) > 2 else []
