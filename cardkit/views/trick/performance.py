"""The trick table's state: it drives the engine, and moves along its timeline."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cardkit.trick.game import Trick
from cardkit.views.trick.student_moves import MoveError
from cardkit.views.trick.timeline import Moment, timeline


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
