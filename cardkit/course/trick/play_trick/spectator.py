"""The spectator for a student's whole trick: reads the printed table, and answers honestly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardkit.course.common.reading import YES_OR_NO, Board, last_board
from cardkit.trick.game import ROUNDS

_PATIENCE = 16
_ANOTHER_GO = re.compile(r"again|another|more|replay", re.IGNORECASE)
_A_PAUSE = re.compile(r"\b(?:press|hit)\b|continue|reveal|ready", re.IGNORECASE)


@dataclass(frozen=True)
class Round:
    """A table, the answer given to it, the question, and which reply that was."""

    board: Board
    answer: int
    question: str
    reply: int


class Spectator:
    """A typist who thinks of one card. `slips` are mistyped first, one at each new table."""

    def __init__(self, hand: Sequence[Any], card: Any, slips: Sequence[str] = ()) -> None:
        self.hand = hand
        self.card = card
        self.clumsy = bool(slips)
        self.rounds: list[Round] = []
        self.guesses = 0
        self.repeats = 0
        self.asked_twice = False
        self._slips = list(slips)
        self._waiting: Board | None = None
        self._replies = 0

    def __call__(self, screen: str) -> str | None:
        """Reply to what has appeared since the last reply."""
        self._replies += 1
        if self._replies > _PATIENCE:
            return None
        question = screen.rstrip().rpartition("\n")[2]
        board = last_board(screen, self.hand)
        is_new = board is not None and self._waiting is None
        self._waiting = board or self._waiting
        done = len(self.rounds) >= ROUNDS
        if YES_OR_NO.search(question) or (done and not board and _ANOTHER_GO.search(question)):
            return "n" if done and _ANOTHER_GO.search(question) else "y"
        if self._waiting is None:
            return self._without_a_new_table(question)
        if done and _A_PAUSE.search(question) and "column" not in question.lower():
            self._waiting = None
            return ""
        if is_new and self._slips:
            return self._slips.pop(0)
        return str(self._answer(self._waiting, question))

    def _answer(self, board: Board, question: str) -> int:
        answer = next(number for number, column in enumerate(board, 1) if self.card in column)
        self.rounds.append(Round(board, answer, question, self._replies))
        self._waiting = None
        return answer

    def _without_a_new_table(self, question: str) -> str:
        """Say the same again. Before any table, try Enter, and after that a guess."""
        if self.rounds:
            self.repeats += 1
            self.asked_twice |= question == self.rounds[-1].question
            return str(self.rounds[-1].answer)
        if self._replies == 1:
            return ""
        self.guesses += 1
        return "1"

    @property
    def boards(self) -> list[Board]:
        """The tables that were answered, without those that only repeat the one before."""
        boards = [round_.board for round_ in self.rounds]
        return [board for index, board in enumerate(boards) if boards[index - 1 : index] != [board]]
