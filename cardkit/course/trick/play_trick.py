"""`play_trick`, performed for a spectator who reads the printed table and answers honestly."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from random import Random
from typing import Any

from cardkit import trick
from cardkit.authoring import Case, Exercise, Mistake, Objection, Trial, flatten
from cardkit.checker import DIFFERENT
from cardkit.checker.kinds.dialogue import NEVER_ASKS
from cardkit.course.common.hands import counting, some_cards, transposed
from cardkit.course.common.mistakes import USES_THE_ENGINE, tested_on
from cardkit.course.common.printed_cards import cards_by_line, mentions
from cardkit.course.common.prompts import YES_OR_NO
from cardkit.course.trick.collect_columns import right_hands
from cardkit.course.trick.printed_table import CARD_SPELLINGS, last_table, numbers
from cardkit.playing_cards import Card, full_deck
from cardkit.runner import Halt
from cardkit.runner.tracing import paused
from cardkit.runner.values import same
from cardkit.trick.game import ROUNDS, Trick

_PATIENCE = 16
_ANOTHER_GO = re.compile(r"again|another|more|replay", re.IGNORECASE)
_A_PAUSE = re.compile(r"\b(?:press|hit)\b|continue|reveal|ready", re.IGNORECASE)
_MOST_WORDS_IN_A_HEADING = 4

Board = list[list[Any]]
"""Three columns."""


def last_board(text: str, hand: Sequence[Any]) -> Board | None:
    """Return the last table in the text, if it shows the whole hand."""
    with paused():
        for spelling in CARD_SPELLINGS if isinstance(hand[0], Card) else [numbers]:
            if (table := last_table(text, spelling)) and set(table.hand) == set(hand):
                return [list(column) for column in table.columns]
    return None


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
        offers_another_go = done and _ANOTHER_GO.search(question)
        if YES_OR_NO.search(question):
            return "n" if offers_another_go else "y"
        if offers_another_go and not board:
            return "n"
        return self._about_the_table(question, is_new, done)

    def _about_the_table(self, question: str, is_new: bool, done: bool) -> str:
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


def _spectators(rng: Random) -> Iterator[Case]:
    def case(hand: list[Any], card: Any, *slips: str, showcase: bool = False) -> Case:
        note = f"The spectator thinks of `{card}`" + (
            ", and makes typing mistakes." if slips else "."
        )
        return Case(hand, typed=partial(Spectator, hand, card, slips), note=note, showcase=showcase)

    cards, numbers = some_cards(21, rng), list(range(61, 82))
    yield from (case(cards, card, showcase=card is cards[5]) for card in cards)
    yield from (case(numbers, card) for card in rng.sample(numbers, 4))
    for slips in (["4"], ["x", "0", ""], ["12", "-1", "two"]):
        cards = some_cards(21, rng)
        yield case(cards, rng.choice(cards), *slips)


def _finds_and_names_the_card(trial: Trial) -> Objection:
    spectator = trial.typist
    if not spectator.rounds:
        return Mistake(
            "no-table",
            "The spectator never saw a table with all 21 cards of this hand before a question. "
            "Which line should print it?",
            advice={r"(?m)^\s*format_board\(": "`format_board` only returns the text."},
        )
    if not same(trial.value, spectator.card):
        return DIFFERENT
    if len(spectator.boards) > ROUNDS:
        return Mistake(
            "too-many-rounds",
            "Your program plays more than three rounds. The trick needs exactly three.",
        )
    if len(spectator.boards) < ROUNDS:
        return "The trick has three rounds."
    if spectator.asked_twice:
        return Mistake(
            "asks-twice",
            "Your program asks the same question again after a good answer. Ask once a round, and "
            "keep the result.",
            advice={
                r"(?s)ask_column\(.*ask_column\(": "Each call of `ask_column()` is a new question."
            },
        )
    return _about_the_words(trial)


def _about_the_words(trial: Trial) -> Objection:
    """The program must welcome the spectator, and name the card only at the end."""
    spectator = trial.typist
    screens, last = trial.run.dialogue.screens, spectator.rounds[-1].reply
    ending = "".join(screens[last:]).splitlines()
    reveals = [line for line in ending if mentions(line, spectator.card, spectator.hand)]
    if not reveals:
        return Mistake(
            "does-not-name-the-card",
            "Your program returns the right card, but it does not print that card at the end. "
            "The spectator must be told the same card that you return.",
        )
    earlier, secret = set("\n".join(screens[:last]).splitlines()), str(spectator.card)
    repeated = all(
        any(line.replace(secret, str(card)) in earlier for card in spectator.hand)
        for line in reveals
        if line.strip() != secret  # A bare card says nothing of what it is printed for.
    )
    if repeated and reveals[-1].strip() != secret:
        return Mistake(
            "names-a-card-every-round",
            "Your program names a card after every round, before it can know. Name it once, after "
            "the third.",
        )
    if not _welcomes(trial):
        return Mistake(
            "no-welcome",
            "The trick works, but it starts without a word to the spectator. Welcome them before "
            "the first table. `print_welcome` does that.",
        )
    return None


def _welcomes(trial: Trial) -> bool:
    """Whether words come before the first table, other than a heading that each table has."""
    screens, (first, second, *_) = trial.run.dialogue.screens, trial.typist.rounds
    opening = "\n".join(screens[: first.reply])
    cards = cards_by_line(opening, trial.typist.hand)
    before = takewhile(
        lambda pair: len(pair[1]) < 3, zip(opening.splitlines(), cards, strict=False)
    )
    repeated = set(map(_words, "\n".join(screens[first.reply : second.reply]).splitlines()))
    said = (_words(line) for line, _ in before)
    headings = {words for words in repeated if len(words) <= _MOST_WORDS_IN_A_HEADING}
    return any(words and words not in headings for words in said)


def _words(line: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]{2,}", line))


def _shows_other_cards(trial: Trial) -> bool:
    shown = trial.printed
    others = max(
        (set(flatten(cards_by_line(shown, pack))) for pack in (full_deck(), counting(21))), key=len
    )
    return len(others) >= 21 and not set(trial.typist.hand) <= others and not trial.typist.rounds


def _last_column(trial: Trial) -> list[Any]:
    """The column that was chosen in the third round. Empty if there was no such round."""
    third = trial.typist.rounds[ROUNDS - 1 : ROUNDS]
    return list(third[0].board[third[0].answer - 1]) if third else []


def _uses_one_answer(trial: Trial) -> bool:
    spectator = trial.typist
    if len(spectator.rounds) == ROUNDS:
        column = spectator.rounds[-1].board[spectator.rounds[0].answer - 1]
        return bool(len(spectator.boards) == ROUNDS and trial.value == column[3])
    shows_more = last_board(trial.run.dialogue.screens[-1], spectator.hand) is not None
    if len(spectator.rounds) + spectator.guesses + spectator.repeats != 1:
        return False
    endings = (_after_repeating(spectator.hand, round_.answer) for round_ in spectator.rounds)
    return shows_more or any(trial.value in ending for ending in endings)


def _after_repeating(hand: list[Any], chosen: int) -> list[Any]:
    """The 11th card after three rounds on one answer, for any order of the outer columns."""
    hands = [hand]
    for _ in range(ROUNDS):
        hands = [after for hand in hands for after in right_hands(trick.deal_columns(hand), chosen)]
    return [hand[10] for hand in hands]


def _misplaces_the_column(trial: Trial) -> bool:
    rounds = trial.typist.rounds
    return any(
        set(flatten(transposed(after.board))[7:14]) != set(before.board[before.answer - 1])
        for before, after in zip(rounds, rounds[1:], strict=False)
    ) and not same(trial.value, trial.expected)


_MISTAKES = [
    NEVER_ASKS,
    Mistake(
        "ignores-the-hand",
        "Your program deals a hand of its own, so the spectator's card is not on the table. "
        "Use the hand that arrives in the parameter.",
        in_first_failure=_shows_other_cards,
    ),
    Mistake(
        "reveals-the-top-card",
        "Your program names the top card of the last hand. In this trick the chosen column "
        "goes to the middle, and so does the card: it is the 11th.",
        in_every_trial=lambda t: (
            [t.value] != [t.expected] == _last_column(t)[3:4]
            and t.value in (column[0] for column in t.typist.rounds[ROUNDS - 1].board)
        ),
    ),
    Mistake(
        "returns-a-sentence",
        "Your function returns a sentence. Print the sentence, and return the card itself.",
        in_every_trial=lambda t: (
            isinstance(t.value, str) and str(t.expected) in t.value != str(t.expected)
        ),
    ),
    Mistake(
        "returns-the-position",
        "Your function returns a position or an index. Return the card that lies there.",
        in_every_trial=lambda t: t.value in (10, 11),
    ),
    Mistake(
        "reveals-index-11",
        "Your program names the card just after the right one. Ten cards lie above the 11th.",
        in_every_trial=lambda t: _last_column(t)[3:5] == [t.expected, t.value],
        advice={r"\[11\]": "Indexes start at 0, so index 11 is the 12th card."},
    ),
    Mistake(
        "reveals-index-9",
        "Your program names the card just before the right one. Ten cards lie above the 11th.",
        in_every_trial=lambda t: _last_column(t)[2:4] == [t.value, t.expected],
    ),
    Mistake(
        "drops-the-collected-hand",
        "Every round shows the same table. The collected cards must be dealt afresh in each "
        "round. What becomes of them?",
        in_every_trial=lambda t: (
            len(t.typist.rounds) > 1 and len(t.typist.boards) == 1 and t.finished
        ),
    ),
    Mistake(
        "reuses-the-first-answer",
        "Your program uses the first answer in all three rounds. The card moves to another "
        "column, so ask in every round and collect with that new answer.",
        in_every_trial=_uses_one_answer,
    ),
    Mistake(
        "asks-before-showing",
        "Your program asks for a column before it has shown that round's table, so the "
        "spectator can only guess. In each round, print the table and then ask.",
        in_every_trial=lambda t: t.typist.guesses and last_board(t.printed, t.typist.hand),
    ),
    Mistake(
        "shows-one-table",
        "Your program asks three times, but it shows the table only once. The spectator needs "
        "to see the new table in every round.",
        in_every_trial=lambda t: len(t.typist.rounds) == 1 and t.typist.repeats == 2 and t.finished,
    ),
    Mistake(
        "too-few-rounds",
        "Your program stops before the third round, while several cards still fit the answers.",
        in_every_trial=lambda t: (
            0 < len(t.typist.rounds) < ROUNDS and not t.typist.repeats and t.finished
        ),
        advice={r"\brange\(1, 3\)": "`range(1, 3)` gives only 1 and 2."},
    ),
    Mistake(
        "reveals-too-early",
        "Your program takes the 11th card of an earlier hand. Collect after the third answer "
        "too, and take the card from that last hand.",
        in_every_trial=lambda t: (
            len(t.typist.boards) == ROUNDS
            and t.value in (t.typist.boards[0][1][3], t.typist.boards[-1][1][3])
        ),
    ),
    Mistake(
        "column-not-in-the-middle",
        "From one table to the next, the chosen column does not go to the middle of the hand. "
        "What happens to the cards between two rounds?",
        in_first_failure=_misplaces_the_column,
        advice={
            r"shuffle\w*\(": "A shuffle between rounds loses the card.",
            r"\binput\(": "`collect_columns` needs the answer as a number, and `input` gives text.",
        },
    ),
    Mistake(
        "no-second-chance",
        "Your program works until the spectator mistypes. Anything but 1, 2 or 3 must bring "
        "the same question again. `ask_column` does that.",
        in_first_failure=lambda t: t.typist.clumsy,
    ),
    Mistake(
        "never-satisfied",
        "The spectator kept giving good answers, and your program kept asking. "
        "What is meant to end your loop?",
        in_first_failure=lambda t: t.run.halt is Halt.INPUT and t.typist.rounds,
    ),
]

EXERCISE = Exercise(
    reference=trick.play_trick,
    cases=_spectators,
    judge=_finds_and_names_the_card,
    expect=lambda trial: trial.typist.card,
    off_limits={Trick.choose: USES_THE_ENGINE},
    praise="Your program found all 21 cards, and typing mistakes did not put it off.",
    hints=[
        "One round is four steps: deal, show, ask, collect. You have a function for each.",
        "The hand that you collect in one round is the hand that you deal in the next.",
        "After three rounds the card is the 11th. Which index is that?",
        "Outline: welcome. Three times: deal `hand`, print the table, ask, and store the collected "
        "cards in `hand`. After the loop, print the 11th card and return it.",
    ],
    mistakes=tested_on(lambda trial: not trial.typist.clumsy, _MISTAKES),
)
