"""Put a student's deck through a script of calls, such as "construct, deal 3, shuffle"."""

import random
import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial, reduce
from itertools import groupby
from types import MethodType
from typing import Any

from cardkit.authoring import Case, Mistake, Objection, Trial
from cardkit.checker import Stage
from cardkit.checker.faults import as_student
from cardkit.checker.kinds.linked_lists import panel
from cardkit.course.blackjack.card_deck.referee import (
    INDEX_ERROR,
    LOOKING_MOVES_THE_HEAD,
    NODE,
    Referee,
    listed_cards,
)
from cardkit.course.blackjack.node import MISSPELT_INIT, has_misspelt_init
from cardkit.report import Block, prose, side_by_side
from cardkit.runner import LONG, Renew, run
from cardkit.runner.chains import Camera, Photo, as_card
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.snapshot import undone
from cardkit.runner.tracing import paused
from cardkit.runner.values import plain
from cardkit.views import Stepper
from cardkit.views.blackjack.any_deck import construct, construct_method, loop_over

_A_DECK = 52
_EFFORT_A_PHOTO = 250
_HALF = 0.68  # Two decks at this scale fit side by side in a verdict.
_NOTHING = Photo({}, {})
_CODE = {
    "new": "deck = CardDeck()",
    "construct": "deck.construct_deck()",
    "deal": "deck.deal()",
    "len": "len(deck)",
    "loop": "for card in deck",
    "shuffle": "deck.shuffle()",
    "other": "other = CardDeck()`, `other.construct_deck()",
}
METHODS = {
    "new": ("__init__",),
    "other": ("construct_deck",),
    "construct": ("construct_deck", "constructDeck"),
    "deal": ("deal",),
    "len": ("__len__",),
    "loop": ("__iter__",),
    "shuffle": ("shuffle",),
}


def calls_in(script: str) -> list[str]:
    """Spell a script out: "deal 2" is two calls."""
    steps = re.findall(r"([a-z]+) ?(\d*)", script)
    return [call for call, times in steps for _ in range(int(times or 1))]


def judge_script(trial: Trial) -> Objection:
    """Object to the call at which the referee stopped the script."""
    if has_misspelt_init(trial.stage.answer):
        return MISSPELT_INIT
    stage: DeckStage = trial.stage
    return stage.fault


class DeckStage(Stage):
    """Makes the calls until the referee objects. `made` lists them, the last one included."""

    def __init__(self, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self.referee = Referee()
        self.fault: Objection = None
        self.made: list[str] = []
        self.tails: list[str] = []
        self.deck: Any = None
        self._camera = Camera()
        self._photos: dict[int, Photo] = {}  # By the number of calls made.
        self._chance = random.getstate()
        self._remark = ""

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        self._chance = random.getstate()
        calls = ["new", *calls_in(arguments[0])]
        for index, call in enumerate(calls):
            renew()
            self.made.append(call)
            # Photos take time, and the middle of a long run of deals shows nothing new.
            routine = index >= 3 and calls[index - 3 : index + 5] == ["deal"] * 8
            self._judge(call, self._make(call), photograph=not routine)
            if self.fault:
                break

    @paused()  # This runs none of the student's code, and is far quicker unwatched.
    def _judge(self, call: str, result: Any, photograph: bool = True) -> None:
        if photograph:
            self.effort += _EFFORT_A_PHOTO
            self._photos[len(self.made)] = self._photo()
        before, after = (self._photos.get(len(self.made) - n, _NOTHING) for n in (1, 0))
        self.fault = self.referee.judge(call, result, before, after)
        if self.made == ["new", "construct"]:
            self.tails = _tails(after)
        if call == "deal" and listed_cards(after):
            self._remark = (
                "Your deck keeps its dealt cards in a Python list. That works, but a strict marker "
                "may want them in a chain too."
            )

    def _make(self, call: str) -> Any:
        if call in ("tail", "top"):
            return self._mend_tails() if call == "tail" else self._mend_tops()
        try:
            result = as_student(self._use_the_deck, call)
        except IndexError:
            if call != "deal":
                raise
            return INDEX_ERROR
        return list(map(self._read, result)) if call == "loop" else self._read(result)

    def _use_the_deck(self, call: str) -> Any:
        match call:
            case "new":
                self.deck = self.answer()
            case "construct":
                construct(self.deck)
            case "other":
                construct(other := self.answer())
                for _ in range(self.made.count("deal")):
                    other.deal()
            case "shuffle":
                self.deck.shuffle()
            case "len":
                return len(self.deck)
            case "loop":
                return loop_over(self.deck)
            case "deal":
                return self.deck.deal()
        return None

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
            owner = as_student(reduce, getattr, path, self.deck)
            as_student(
                setattr, owner, attribute, None if node is None else self._camera.nodes[node]
            )

    def _photo(self) -> Photo:
        variables = {} if self.deck is None else {"deck": self.deck}
        photo = self._camera.photo(variables)
        if len(photo.boxes) - len(photo.reachable) >= _A_DECK <= len(photo.reachable):
            self._camera = Camera()  # The chain was built anew, and the old one is of no interest.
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

    def failed_in(self, trial: Trial) -> str | None:
        return METHODS[self.made[self._blamed]][0]

    def call(self, trial: Trial) -> str:
        counted = [(call, len(list(same))) for call, same in groupby(self.made)]
        times = {1: "", 2: " twice"}
        return ", ".join(f"`{_CODE[call]}`{times.get(n, f' {n:,} times')}" for call, n in counted)

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        if isinstance(self.fault, Mistake) and self.referee.seen:
            yield prose(self.referee.seen)

    def unwritten_method(self, trial: Trial) -> str | None:
        """Name a method that the call used, and that is still a stub."""
        for name in (names[0] for call, names in METHODS.items() if call != "new"):
            method = getattr(self.answer, name, None)
            if method and is_unwritten(method) and trial.run.did_call(method):
                return name
        return None

    def last_of(self, *calls: str) -> str | None:
        """Name the method of the latest of these calls, before the one that failed."""
        return next((METHODS[call][0] for call in self.made[-2::-1] if call in calls), None)

    def exhibits(self, trial: Trial) -> Iterator[Block]:
        call = self.made[self._blamed]
        code = {"loop": "the loop", "other": "making another deck"}.get(call, _CODE[call])
        before, after = self.before, self.after
        ending = f"After {code}" if trial.finished else "When your code stopped"
        if before is _NOTHING:
            yield side_by_side(panel(ending, after))
        elif (before.pointers, before.boxes) == (after.pointers, after.boxes):
            yield side_by_side(panel("The deck, which the last call did not change", after))
        else:
            yield side_by_side(panel(f"Before {code}", before, _HALF), panel(ending, after, _HALF))

    def stepper(self, trial: Trial) -> Callable[[], object] | None:
        call = self.made[self._blamed]
        names = () if call in ("new", "other") else METHODS[call]
        names = (construct_method(self.answer),) if call == "construct" else names
        name = next((n for n in names if callable(getattr(self.answer, n, None))), None)
        return partial(self._open_stepper, name) if name else None

    def _open_stepper(self, method: str) -> Stepper:
        """Bring a new deck to the same point, with the same random numbers."""
        replay = DeckStage(self.answer, self.case)

        def perform(_: object, __: object, renew: Renew) -> None:
            for call in self.made[: self._blamed]:
                renew()
                replay.made.append(call)
                replay._make(call)

        with undone(self.answer):
            random.setstate(self._chance)
            run(self.answer, budget=LONG, through=perform)
            return Stepper(MethodType(getattr(self.answer, method), replay.deck))

    def remark(self) -> str:
        return self._remark


def _tails(photo: Photo) -> list[str]:
    """Return the attributes that hold the last node of a longer chain."""
    chain = max(map(photo.chain, photo.pointers.values()), key=len, default=[])
    return photo.names(chain[-1]) if len(chain) > 2 else []
