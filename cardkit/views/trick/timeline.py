"""A performance so far, as a list of moments: where every card lies, and what is said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardkit.playing_cards import Card
from cardkit.report import Block
from cardkit.runner.values import flatten
from cardkit.trick.game import NO_CARD_FITS, ROUNDS, Trick
from cardkit.views.common.card_art import spoken
from cardkit.views.common.pictures import MAX_CARDS
from cardkit.views.trick.student_moves import MoveError

GAP = object()
"""A spot from which the card has gone, or to which it has not yet come."""

_PLACES = {1: "on top", 2: "in the middle", 3: "at the bottom"}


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
