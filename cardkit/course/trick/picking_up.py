"""Workbook 03's `collect_columns`. The outer columns may come in either order."""

from collections.abc import Iterator
from itertools import permutations
from random import Random
from typing import Any

from cardkit import trick
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.course.hands import counting, some_cards, some_numbers
from cardkit.runner.values import flatten, same
from cardkit.views.common.pictures import comparison


def _tables(rng: Random) -> Iterator[Case]:
    for size in (3, 6, 9, 21, 27):
        for hand in (counting(size), some_cards(size, rng), some_numbers(size, rng)):
            yield from (Case(trick.deal_columns(hand), chosen) for chosen in (1, 2, 3))


def right_hands(columns: list[list[Any]], chosen: int) -> list[list[Any]]:
    """Return both of the hands that have the chosen column in the middle."""
    orders = [order for order in permutations((1, 2, 3)) if order[1] == chosen]
    return [trick.collect_columns(columns, chosen, order) for order in orders]


def _nearest_right_hand(trial: Trial) -> list[Any]:
    """Either order of the outer columns is right. Show the one that is closer to the answer."""
    return max(
        right_hands(*trial.given), key=lambda hand: sum(map(same, hand, flatten(trial.value)))
    )


def _order(trial: Trial) -> list[int]:
    """The numbers of the columns as they lie in the result. Raises if they are not whole."""
    columns, height = trial.given[0], len(trial.given[0][0])
    starts = range(0, len(trial.value), height)
    return [columns.index(trial.value[start : start + height]) + 1 for start in starts]


def _collects(
    id: str, explanation: str, symptom: Test, answers: tuple[int, ...] = (1, 2, 3)
) -> Mistake:
    """A mistake that shows on every table of 21 with one of these answers."""

    def full_size(trial: Trial) -> bool:
        return len(trial.given[0][0]) == 7 and trial.given[1] in answers

    return Mistake(id, explanation, when=lambda attempt: attempt.always(symptom, full_size))


def _ignores_the_answer(attempt: Attempt) -> Trial | None:
    full_size = next(trial for trial in attempt.trials[::-1] if len(trial.given[0][0]) <= 7)
    return attempt.always(
        lambda t: _order(t) == _order(full_size) and sorted(_order(t)) == [1, 2, 3],
        among=lambda t: len(t.given[0][0]) == 7,
    )


COLLECT_COLUMNS = Exercise(
    reference=trick.collect_columns,
    cases=_tables,
    expect=_nearest_right_hand,
    picture=comparison,
    many_right_answers=True,
    hints=[
        "Write down on paper an order of the three columns for each answer: 1, 2 and 3.",
        "The spectator counts from 1, and lists count from 0. Which index does column 1 have?",
        "`+` joins lists into a new one, and leaves the old ones alone.",
        "Outline: one branch for each answer. In each, return one of the other columns, then the "
        "chosen one, then the remaining one, joined together.",
    ],
    mistakes=[
        _collects(
            "append-for-extend",
            "Your hand has whole lists in it, where it should have cards. `append`, commas and "
            "extra brackets keep a list as one item. `extend` and `+` add the cards in it.",
            lambda t: (
                t.value != flatten(t.value) and set(flatten(t.value)) == set(flatten(t.given[0]))
            ),
        ),
        Mistake(
            "compares-number-with-text",
            'Your code compares `chosen` with text. It is a number, and `1 == "1"` is `False`.',
            when=lambda attempt: (
                all(
                    attempt.call([[1], [2], [3]], str(chosen))
                    in right_hands([[1], [2], [3]], chosen)
                    for chosen in (1, 2, 3)
                )
                and attempt.failure.objection is not None
                and len(attempt.failure.given[0][0]) == 1
            ),
        ),
        Mistake(
            "chosen-not-moved",
            "Your code picks the columns up in the same order whatever the answer is. "
            "Use `chosen` to decide which column goes in the middle. If you have an `or` in a "
            "condition, make sure that each side of it is a whole test.",
            when=_ignores_the_answer,
        ),
        _collects(
            "chosen-first",
            "Your code puts the chosen column on top. It belongs in the middle, so pick up one "
            "of the other columns before it.",
            lambda t: _order(t)[0] == t.given[1] and len(_order(t)) == 3,
        ),
        _collects(
            "chosen-last",
            "Your code puts the chosen column at the bottom. It belongs in the middle, so keep "
            "one of the other columns to pick up after it.",
            lambda t: _order(t)[2] == t.given[1],
        ),
        _collects(
            "answer-as-index",
            "Your code puts the column to the right of the chosen one in the middle. The "
            "spectator counts 1, 2, 3, but the indexes of `columns` are 0, 1, 2.",
            lambda t: _order(t)[1] == t.given[1] + 1,
            answers=(1, 2),
        ),
        _collects(
            "collects-rows",
            "Your code picks the cards up row by row, which only undoes the deal. "
            "Pick up one whole column at a time.",
            lambda t: {*t.value[:3]} == {column[0] for column in t.given[0]} and len(t.value) > 3,
        ),
        _collects(
            "turns-columns-over",
            "The chosen column is in the middle, but upside down. Keep the order of its cards.",
            lambda t: (
                t.value[len(t.value) // 3 :][: len(t.value) // 3]
                == t.given[0][t.given[1] - 1][::-1]
            ),
        ),
        Mistake(
            "column-twice-or-missing",
            "For this answer your hand does not have each column exactly once. "
            "Check which two columns are the other ones.",
            when=lambda attempt: attempt.always(
                lambda t: t.value and sorted(_order(t)) != [1, 2, 3],
                among=lambda t: t.given[1] == attempt.failure.given[1],
            ),
        ),
        Mistake(
            "one-answer-wrong",
            "Your code is right for the other two answers, and wrong for this one. "
            "Look at the branch that handles it.",
            when=lambda attempt: (
                not attempt.failure.changed_argument
                and all(
                    t.passed != (t.given[1] == attempt.failure.given[1]) for t in attempt.trials
                )
            ),
        ),
    ],
)
