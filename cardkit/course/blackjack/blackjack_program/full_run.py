"""Run the whole program, and log each construction and each shuffle of its deck."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from types import FunctionType
from typing import Any, NamedTuple

from cardkit.course.blackjack.blackjack_program.deck_judge import Layout, PileOrder
from cardkit.course.blackjack.blackjack_program.deck_layout import Path, at, getter
from cardkit.course.blackjack.blackjack_program.harness import (
    FEW_TURNS,
    HANDS,
    MANY_TURNS,
    Harness,
)
from cardkit.runner.console import Console
from cardkit.runner.program import Namespace
from cardkit.runner.shared_state import GLOBAL_RANDOM
from cardkit.runner.source import Line
from cardkit.runner.watchdog import Stop

# So many hands are watched closely. Of the others, only the cards on top are noted.
OPENING = 2_000
LONGEST_HAND = 12
_HANDS_FOR_CHANCE = 30
# A program may test a few decks of its own. Any more than these share one log.
_MOST_DECKS = 20
# Going through a list of all the scores, once for each row of the table, takes many turns.
_TURNS_A_HAND = 100
_MOST_PRINTED = 100_000


class LoggedHand(NamedTuple):
    """The deck after one shuffle, and how far each of its `measures` had moved by the next."""

    order: PileOrder
    moved: dict[Path, int]


@dataclass
class DeckLog:
    """What has been done with one deck."""

    shuffles: int = 0
    constructions: int = 0
    # The lines that made the first two constructions, and the latest shuffle of the opening.
    constructed_at: list[Line] = field(default_factory=list)
    shuffled_at: list[Line] = field(default_factory=list)
    opening: list[LoggedHand] = field(default_factory=list)
    # The ranks on top of the deck after each shuffle, as the program writes them.
    tops: list[list[Any]] = field(default_factory=list)
    # The early hands in which random numbers were drawn, while nothing in the deck changed.
    hands_by_chance: int = 0
    # Whether cards were seen to go before the first shuffle, and after the 100,000th.
    has_dealt_unshuffled: bool = False
    has_dealt_last: bool = False

    @property
    def never_takes_a_card(self) -> bool:
        """Whether the dealer's cards come from random numbers, and none ever leaves the deck."""
        return self.hands_by_chance == _HANDS_FOR_CHANCE


class _Watch(NamedTuple):
    """A deck as it was when a hand began. `contents` and `chance` are kept for early hands."""

    deck: Any
    log: DeckLog
    order: PileOrder
    measures: dict[Path, int]
    contents: object = None
    chance: object = None


class FullRun:
    """One run of the program. `on_opening` is called once a deck's first hands have been seen."""

    def __init__(
        self, harness: Harness, layout: Layout, on_opening: Callable[[DeckLog], None]
    ) -> None:
        self.shuffles = 0
        self.has_printed_much = False
        # The check stops a program that shuffles more often than this.
        self.most_shuffles = HANDS * (12 if harness.inspection.stops_early else 45) // 10
        self._harness, self._layout, self._on_opening = harness, layout, on_opening
        self._logs: dict[int, DeckLog] = {}
        self._decks: list[Any] = []
        self._watch: _Watch | None = None
        self._inside: set[object] = set()
        self._read_top: Callable[[Any], list[Any]] | None = None
        harness.on_class = self._spy_on
        self.run = harness.run(self._perform)
        self.log = max(self._logs.values(), key=lambda log: log.shuffles, default=DeckLog())

    def _perform(self, namespace: Namespace) -> None:
        self._console: Console = sys.stdout  # type: ignore[assignment]
        self._harness.runner.allow(MANY_TURNS)
        try:
            exec(self._harness.runner.code, namespace)
        finally:
            self._harness.capture.read()
            self._end_hand()

    def _spy_on(self, kind: type) -> None:
        spies = {"shuffle": self._shuffle}
        spies |= dict.fromkeys(["constructDeck", "construct_deck"], self._construct)
        for name, spy in spies.items():
            if isinstance(method := getattr(kind, name, None), FunctionType):
                setattr(kind, name, self._through(spy, method))

    def _through(self, spy: Callable[..., Any], method: FunctionType) -> Callable[..., Any]:
        """One spelling may call the other, and a method may call itself. That counts once."""
        inside, allow, name = self._inside, self._harness.runner.allow, spy.__name__

        @wraps(method)
        def watched(deck: Any, *arguments: Any, **options: Any) -> Any:
            if name in inside:
                return method(deck, *arguments, **options)
            inside.add(name)
            allow(FEW_TURNS)
            try:
                return spy(deck, lambda: method(deck, *arguments, **options))
            finally:
                inside.remove(name)
                allow(FEW_TURNS + _TURNS_A_HAND * self.shuffles if self.shuffles else MANY_TURNS)

        return watched

    def _log_of(self, deck: Any) -> DeckLog:
        if id(deck) not in self._logs and len(self._decks) < _MOST_DECKS:
            self._decks.append(deck)  # This keeps its id from being used again.
            self._logs[id(deck)] = DeckLog()
        return self._logs.get(id(deck)) or self._logs[id(self._decks[-1])]

    def _construct(self, deck: Any, call: Callable[[], Any]) -> Any:
        self._end_hand()
        log = self._log_of(deck)
        log.constructions += 1
        if log.constructions <= 2:
            log.constructed_at.append(_caller())
        if log.constructions > self.most_shuffles:
            raise Stop
        result = call()
        if log.constructions == 1 and not log.shuffles:
            self._begin_hand(deck, log)
        return result

    def _shuffle(self, deck: Any, call: Callable[[], Any]) -> Any:
        if self._watch:
            self._end_hand()
        if self.shuffles == self.most_shuffles:
            raise Stop
        result, log, harness = call(), self._log_of(deck), self._harness
        self.shuffles += 1
        log.shuffles += 1
        harness.hands_played, harness.drawing_calls = log.shuffles, 0
        if self._console.characters > _MOST_PRINTED:  # Only the results at the end matter.
            self._console.start_again()
            self.has_printed_much = True
        if log.shuffles <= OPENING or log.shuffles == HANDS:
            log.shuffled_at = [_caller()] if log.shuffles <= 2 else log.shuffled_at
            self._begin_hand(deck, log)
        elif log.shuffles == OPENING + 1:
            self._on_opening(log)
            if harness.should_stop:
                raise Stop
        if self._read_top:
            log.tops.append(self._read_top(deck))
        return result

    def _begin_hand(self, deck: Any, log: DeckLog) -> None:
        order = self._layout.order(deck)
        if not order.nodes:
            self._watch = _Watch(deck, log, order, {})
            return
        self._read_top = self._read_top or _top_reader(self._layout, order.nodes[0])
        watch = _Watch(deck, log, order, self._layout.measures(deck, order.nodes))
        if 0 < log.shuffles <= _HANDS_FOR_CHANCE:
            contents, chance = self._layout.contents(deck), GLOBAL_RANDOM.getstate()
            watch = watch._replace(contents=contents, chance=chance)
        self._watch = watch

    def _end_hand(self) -> None:
        watch, self._watch = self._watch, None
        if not watch:
            return
        deck, log = watch.deck, watch.log
        now = self._layout.measures(deck, watch.order.nodes) if watch.measures else {}
        moved = {path: abs(now.get(path, was) - was) for path, was in watch.measures.items()}
        if not log.shuffles:
            log.has_dealt_unshuffled = any(moved.values())
        elif log.shuffles == HANDS:
            log.has_dealt_last = any(moved.values())
        else:
            log.opening.append(LoggedHand(watch.order, moved))
        if watch.chance and watch.chance != GLOBAL_RANDOM.getstate() and now == watch.measures:
            log.hands_by_chance += self._layout.contents(deck) == watch.contents


def _caller() -> Line:
    """Return the student's line that has called a spy."""
    frame = sys._getframe(3)
    return Line.of(frame.f_code, frame.f_lineno)


def _top_reader(layout: Layout, node: Any) -> Callable[[Any], list[Any]] | None:
    """Return a quick way to list the ranks that a hand can have. It is called 100,000 times."""
    pile, notation = layout.pile, layout.notation
    if not notation or not notation.readings or pile.link is None:
        return None
    rank_of, following = getter(node, notation.rank), getter(node, (pile.link,))
    turns = range(LONGEST_HAND)

    def read(deck: Any) -> list[Any]:
        node, ranks = at(deck, pile.path), []
        try:
            for _ in turns:
                ranks.append(rank_of(node))
                node = following(node)
        except (AttributeError, LookupError, TypeError):  # The deck is short of cards.
            pass
        return ranks

    return read
