"""The trick table's state: it drives the engine, and moves along a timeline of moments."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from cardkit.playing_cards import Card
from cardkit.report import Block, breakdown, prose, transcript
from cardkit.runner import Run, run
from cardkit.runner.values import describe, flatten
from cardkit.trick.game import NO_CARD_FITS, ROUNDS, Trick
from cardkit.views.card_art import spoken
from cardkit.views.pictures import MAX_CARDS

_MAX_NAMED = 4

GAP = object()
"""A spot from which the card has gone, or to which it has not yet come."""

_PLACES = {1: "on top", 2: "in the middle", 3: "at the bottom"}


# ------------------------------------------------------------ the student's moves, under guard


@dataclass(eq=False)
class MoveError(Exception):
    """A move after which the trick cannot go on, with whatever cards it did lay down."""

    report: list[Block]
    hand: list[Any] = field(default_factory=list)
    columns: list[list[Any]] = field(default_factory=list)


def guarded_deal(function: Callable[..., Any], hand: list[Any]) -> list[list[Any]]:
    """Return three columns of the same cards from `function`, or raise MoveError."""
    result = _call(function, hand)
    columns: list[list[Any]] = result.value
    if not isinstance(columns, list) or any(item != flatten(item) for item in columns):
        raise MoveError(_wrong_shape(function, result, "a list of three lists of cards"))
    complaint = _miscount(hand, flatten(columns))
    if len(columns) != 3:
        complaint = f"made {len(columns)} columns, and the trick needs 3."
    if complaint:
        raise MoveError(_report(function, complaint, result), columns=columns)
    return columns


def guarded_collect(function: Callable[..., Any], columns: list[list[Any]], chosen: int) -> Any:
    """Return one hand of the same cards from `function`, or raise MoveError."""
    result = _call(function, columns, chosen)
    hand = result.value
    if hand != flatten(hand):
        raise MoveError(_wrong_shape(function, result, "one list of cards"))
    if complaint := _miscount(flatten(columns), hand):
        raise MoveError(_report(function, complaint, result), hand=hand)
    return hand


def _call(function: Callable[..., Any], *arguments: Any) -> Run:
    result = run(function, arguments)
    if not result.finished:
        raise MoveError(_report(function, result.ending, result))
    return result


def _wrong_shape(function: Callable[..., Any], result: Run, needed: str) -> list[Block]:
    advice = " Is it written yet, with a `return`?" if result.value is None else ""
    complaint = f"returned `{describe(result.value, 90)}`. The table needs {needed}.{advice}"
    return _report(function, complaint, result)


def _miscount(before: list[Any], after: list[Any]) -> str:
    faults = {
        "lost": [card for card in before if card not in after],
        "used more than one of": [card for card in before if after.count(card) > 1],
        "brought in": [item for item in after if item not in before],
    }
    said = []
    for verb, items in faults.items():
        more = f" and {len(items) - _MAX_NAMED} more" if len(items) > _MAX_NAMED else ""
        if items:
            named = ", ".join(describe(item, 20) for item in items[:_MAX_NAMED])
            said.append(f"{verb} `{named}`{more}")
    return ", and ".join(said) + "." if said else ""


def _report(function: Callable[..., Any], complaint: str, result: Run) -> list[Block]:
    blocks = [prose(f"Your `{getattr(function, '__name__', 'function')}` {complaint}")]
    if result.dialogue.shown.strip():
        blocks += [prose("It printed:"), transcript(result.dialogue, max_lines=5)]
    return [*blocks, *breakdown(result)]


# ------------------------------------------------------------ the timeline


@dataclass(frozen=True)
class Moment:
    """One state of the table. `revealed` is the position of the card that is being shown."""

    title: str
    words: str
    hand: Sequence[Any]
    columns: Sequence[Sequence[Any]]
    order: Sequence[Any]
    candidates: Sequence[Any]
    asking: bool = False
    revealed: int | None = None
    report: Sequence[Block] = ()

    @property
    def all_in_hand(self) -> bool:
        """Whether no card is on the table."""
        return all(card is GAP for column in self.columns for card in column)


def timeline(trick: Trick[Any], error: MoveError | None) -> list[Moment]:
    """Return every moment from the first hand to the present, one card or column at a time."""
    hand = trick.hands[0]
    opening = "The hand is ready. Its top card is on the left."
    moments = [Moment(_title(0), opening, hand, [[], [], []], hand, hand)]
    for index, columns in enumerate(trick.tables):
        moments += _deal(moments[-1], columns, index)
        if index < len(trick.answers):
            moments += _collection(moments[-1], trick.answers[index], trick.hands[index + 1])
    if error:
        moments.append(_failure(moments[-1], error))
    elif trick.finished:
        moments.append(_ending(moments[-1], trick))
    return moments


def _title(index: int) -> str:
    return f"Round {index + 1} of {ROUNDS}"


def _only(cards: Sequence[Any], present: Sequence[Any]) -> list[Any]:
    kept = set(present)
    return [card if card in kept else GAP for card in cards]


def _deal(start: Moment, columns: list[list[Any]], index: int) -> Iterator[Moment]:
    hand = start.hand
    spots = {
        card: (n, row) for n, column in enumerate(columns, 1) for row, card in enumerate(column)
    }
    dealt = [[GAP] * len(column) for column in columns]
    for count, card in enumerate(hand, start=1):
        number, row = spots[card]
        dealt[number - 1][row] = card
        words = f"`hand[{count - 1}]`, the {spoken(card)}, goes to column {number}."
        if count == len(hand):
            words = "Think of one card. Which column is it in?"
            words = "Which column is your card in now?" if index else words
        yield replace(
            start,
            title=_title(index),
            words=words,
            hand=[GAP] * count + list(hand[count:]),
            columns=[list(column) for column in dealt],
            asking=count == len(hand),
        )


def _collection(start: Moment, chosen: int, hand: list[Any]) -> Iterator[Moment]:
    height = len(hand) // 3
    candidates = [card for card in hand if card in start.candidates]
    candidates = [card for card in candidates if card in start.columns[chosen - 1]]
    for place, where in _PLACES.items():
        taken = place * height
        packet = hand[taken - height : taken]
        words = f"{height} cards go {where}. They are not one whole column, in order."
        if packet in start.columns:
            number = start.columns.index(packet) + 1
            words = f"Column {number}{', your column,' if number == chosen else ''} goes {where}."
        yield replace(
            start,
            words=words,
            hand=_only(hand, hand[:taken]),
            columns=[_only(column, hand[taken:]) for column in start.columns],
            order=hand,
            candidates=candidates,
            asking=False,
        )


def _failure(before: Moment, error: MoveError) -> Moment:
    """The cards that the move laid down lie where it put them; the lost ones stay behind."""
    title = "The trick cannot go on"
    stuck = replace(before, title=title, words="", asking=False, report=error.report)
    moved = flatten(error.columns) + error.hand
    if not moved or len(moved) > MAX_CARDS or len(error.columns) > len(before.order):
        return stuck
    lost = [card for card in before.order if card not in moved]
    return replace(
        stuck,
        hand=error.hand or _only(before.hand, lost),
        columns=error.columns or [_only(column, lost) for column in before.columns],
    )


def _ending(before: Moment, trick: Trick[Any]) -> Moment:
    if trick.card is not None:
        article = "the " if isinstance(trick.card, Card) else ""
        title = f"Your card is {article}{spoken(trick.card)}!"
        words = f"It was at position {trick.position} in the hand."
        return replace(before, title=title, words=words, revealed=trick.position)
    if not trick.candidates:
        words = f"{NO_CARD_FITS} Press Undo, or Play again."
        return replace(before, title="No card fits", words=words)
    fitting = " or ".join(f"the {spoken(card)}" for card in trick.candidates)
    words = (
        f"Your code brought the {spoken(trick.hand[trick.position - 1])} to position "
        f"{trick.position}, but the answers fit {fitting}. Tick Steps and go Back to watch "
        "each move, or run `check` on your functions."
    )
    return replace(before, title="The trick went wrong", words=words)


# ------------------------------------------------------------ the moment on show


class Performance:
    """A trick, and the moment of it that is on show.

    `path` ends at that moment, and begins where the cards have just come from.
    `notice` says why the last request did nothing.
    """

    def __init__(self, trick: Trick[Any], stepwise: bool, answers: Sequence[int] = ()) -> None:
        self.trick = trick
        self.stepwise = stepwise
        self.notice = ""
        self._error: MoveError | None = None
        self._play(lambda: None)
        for answer in answers:
            if self._error is None:
                self._play(partial(trick.choose, answer))
        self._index = 0 if stepwise and not answers else self._last
        opening = [] if answers or not self._index else [self._moments[0]]
        self.path = [*opening, self.moment]

    @property
    def moment(self) -> Moment:
        """The moment on show."""
        return self._moments[self._index]

    @property
    def at_start(self) -> bool:
        """Whether there is nothing earlier to show."""
        return self._index == 0

    @property
    def at_present(self) -> bool:
        """Whether there is nothing later to show."""
        return self._index == self._last

    @property
    def wants_answer(self) -> bool:
        """Whether a column can be chosen now."""
        return self.at_present and self.moment.asking

    @property
    def can_undo(self) -> bool:
        """Whether there is an answer to take back."""
        return bool(self.trick.answers) or self._collection_failed

    @property
    def _last(self) -> int:
        return len(self._moments) - 1

    @property
    def _collection_failed(self) -> bool:
        return self._error is not None and len(self.trick.tables) > len(self.trick.answers)

    def choose(self, column: int) -> None:
        """Give the spectator's answer."""
        if not self.at_present:
            self.stay("The cards are still on their way. Press Next, or Skip.")
        elif not self.wants_answer:
            self.stay("This game is over. Press Play again.")
        else:
            self._play(lambda: self.trick.choose(column))
            self._go(self._index + 1 if self.stepwise else self._last)

    def undo(self) -> None:
        """Go back to the last question."""
        if not self.can_undo:
            self.stay("There is no answer to undo.")
            return
        before = self.moment
        self._play((lambda: None) if self._collection_failed else self.trick.undo)
        self._index, self.notice = self._last, ""
        self.path = [before, self.moment]

    def step(self, distance: int) -> None:
        """Show the next moment, or with -1 the one before."""
        if 0 <= self._index + distance <= self._last:
            self._go(self._index + distance)
        elif distance < 0:
            self.stay("This is the start.")
        else:
            self.stay("Press a column first." if self.wants_answer else "This is the end.")

    def skip(self) -> None:
        """Show the present: the next question, or the ending."""
        if self.at_present:
            self.step(1)
        else:
            self._go(self._last)

    def set_stepwise(self, stepwise: bool) -> None:
        """Start or stop going one card at a time. Starting goes back to this round's deal."""
        self.stepwise = stepwise
        if not stepwise:
            self._go(self._last)
        elif self.wants_answer:
            self._go(self._last - len(self.trick.hand))
        else:
            self.stay()

    def stay(self, notice: str = "") -> None:
        """Keep the moment on show, with no animation."""
        self.path, self.notice = [self.moment], notice

    def _go(self, index: int) -> None:
        between = self._moments[self._index + 1 : index]
        hands = [moment for moment in between if moment.all_in_hand][-1:]
        earlier = [self.moment, *hands] if index != self._index else []
        self._index, self.notice = index, ""
        self.path = [*earlier, self.moment]

    def _play(self, move: Callable[[], None]) -> None:
        """Make a move in the engine, and the deal that follows it."""
        self._error = None
        try:
            move()
            if not self.trick.finished:
                self.trick.deal()
        except MoveError as error:
            self._error = error
        self._moments = timeline(self.trick, self._error)
