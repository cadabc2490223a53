"""Lesson 02: lists, indexes and formatting."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from cardkit import trick
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.checker.exercise import DIFFERENT, Objection
from cardkit.course.hands import counting, some_cards, some_numbers
from cardkit.course.reading import cards_by_line
from cardkit.playing_cards import Card
from cardkit.runner.values import flatten
from cardkit.views.common.pictures import comparison

# ---------------------------------------------------------------- deal_columns


def _hands(rng: Random) -> Iterator[Case]:
    for size in (3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 51):
        yield Case(counting(size))
        yield Case(some_cards(size, rng))
        if size in (6, 21):
            yield Case(some_numbers(size, rng))


def _rows(columns: list[list[Any]]) -> list[list[Any]]:
    return [list(row) for row in zip(*columns, strict=True)]


def _deals(id: str, explanation: str, symptom: Test) -> Mistake:
    """A mistake that shows on every hand of 21. On other sizes a fixed 7 or 21 may hide it."""
    return Mistake(
        id,
        explanation,
        when=lambda attempt: attempt.always(symptom, lambda trial: len(flatten(trial.given)) == 21),
    )


def _skips_cards(trial: Trial) -> bool:
    hand, left, crash = trial.given[0], trial.run.arguments[0], trial.run.crash
    if crash is None:
        return set(flatten(trial.value)) == set(hand[::2])
    left_with_gaps = left not in (hand[: len(left)], hand[len(hand) - len(left) :])
    return crash.kind == "IndexError" and (left_with_gaps or "pop index" in crash.message)


def _needs_a_number(trial: Trial) -> bool:
    return bool(re.match(r"TypeError: .*(indices.* Card|%: 'Card')", str(trial.run.crash)))


DEAL_COLUMNS = Exercise(
    reference=trick.deal_columns,
    cases=_hands,
    picture=comparison,
    hints=[
        "Deal six cards on paper. Which indexes go to column 1? Which to column 2?",
        "The indexes 0, 3, 6, ... share a column. What is the remainder when you divide them by 3?",
        "A list of three empty lists can hold the columns. `index % 3` picks one of the three.",
        "Outline: make the three empty columns. For each index of the hand, append that card to "
        "its column. After the loop, return the columns.",
    ],
    mistakes=[
        _deals(
            "deals-blocks",
            "Your code fills column 1 before it starts column 2. A dealer gives one card to each "
            "column in turn. Which column should the second card go to?",
            lambda t: len(t.value) == 3 and flatten(t.value) == t.given[0] and len(t.value[0]) > 1,
        ),
        _deals(
            "returns-rows",
            "Your lists are the rows of the table, each with three cards. The result should be "
            "three lists, one for each column, however many cards there are.",
            lambda t: t.value == _rows(t.expected),
        ),
        _deals(
            "removes-while-counting",
            "Your code takes cards out of a list while it counts its way up that list. The other "
            "cards slide down, so it skips some or runs off the end. Read the cards, and leave "
            "them where they are.",
            _skips_cards,
        ),
        _deals(
            "one-list-three-times",
            "Every column has every card. `[[]] * 3` and `a = b = c = []` make one list with three "
            "names, so each column needs its own `[]`. And each card should be appended only once.",
            lambda t: t.value == t.given * 3,
        ),
        _deals(
            "one-flat-list",
            "Your result is one list of cards. It should be a list that holds three lists. "
            "`+` melts lists into one, while `[a, b, c]` keeps them apart.",
            lambda t: t.value == flatten(t.expected),
        ),
        _deals(
            "wrong-first-column",
            "The right cards are together, but in the wrong columns. The first card has index 0, "
            "and it belongs in the first column. What is `0 % 3`?",
            lambda t: t.value != t.expected and sorted(t.value) == sorted(t.expected),
        ),
        _deals(
            "upside-down",
            "Your columns are upside down. Start with `hand[0]`, and add each card at the end of "
            "its column. `pop()` takes from the end of a list, and `insert(0, ...)` adds in front.",
            lambda t: sorted(column[::-1] for column in t.value) == sorted(t.expected),
        ),
        Mistake(
            "deals-indexes",
            "Your columns hold indexes or positions, and not the cards. `hand[index]` is the card.",
            like=[
                lambda hand: trick.deal_columns(range(len(hand))),
                lambda hand: trick.deal_columns(counting(len(hand))),
            ],
        ),
        _deals(
            "misses-an-end",
            "A card at one end of the hand is never dealt. `range(len(hand))` starts at 0 and "
            "already stops at the last index, so it needs no `1` and no `- 1`.",
            lambda t: set(flatten(t.value)) in (set(t.given[0][1:]), set(t.given[0][:-1])),
        ),
        Mistake(
            "deals-by-value",
            "Your code picks the column from the number on the card. That only works for 1, 2, "
            "3, ... in order. Pick it from the card's index in the hand.",
            like=[
                lambda hand: [[n for n in hand if (n - 1) % 3 == k] for k in range(3)],
                lambda hand: [[n for n in hand if n % 3 == k] for k in range(3)],
            ],
        ),
        Mistake(
            "cards-for-indexes",
            "Your code uses a card where it needs an index. `for item in hand` gives the cards "
            "themselves. Which kind of loop gives 0, 1, 2, ...?",
            when=lambda attempt: attempt.always(
                _needs_a_number, among=lambda t: isinstance(t.given[0][0], Card)
            ),
        ),
        _deals(
            "deals-to-two",
            "Your code takes turns between two columns only. There are three to deal to.",
            lambda t: [c for c in t.value if c] == [t.given[0][::2], t.given[0][1::2]],
        ),
        _deals(
            "keeps-only-the-last",
            "Only the end of the hand is on the table. Is the line that adds a card inside the "
            "loop? And does it `append` the card, or does it replace what was there?",
            lambda t: (
                set(flatten(t.value)) in (set(t.given[0][-1:]), set(t.given[0][-3:]))
                and len(t.value) == 3
            ),
        ),
        Mistake(
            "quotient-for-remainder",
            "Your code gives three cards in a row to one column. `//` says which row a card is "
            "in. The remainder, `%`, says which column.",
            when=lambda attempt: attempt.always(
                lambda t: t.value == [t.given[0][:3], t.given[0][3:6], t.given[0][6:]],
                among=lambda t: len(t.given[0]) <= 9,
            ),
        ),
    ],
)

# ---------------------------------------------------------------- format_board


def _tables(rng: Random) -> Iterator[Case]:
    for size in (3, 6, 21, 27):
        yield Case(trick.deal_columns(list(range(61, 61 + size))))
        yield Case(trick.deal_columns(some_cards(size, rng)))
        yield Case(trick.deal_columns(some_numbers(size, rng)))
    yield Case(trick.deal_columns(some_cards(51, rng)))
    yield Case(trick.deal_columns(counting(21)))


def _shown(trial: Trial) -> list[list[Any]]:
    """The cards on each line that has any."""
    return [line for line in cards_by_line(trial.value, flatten(trial.given)) if line]


HEADING_RUNS_ON = Mistake(
    "heading-runs-on",
    'The first row is on the same line as the heading. End the heading with `"\\n"`.',
)


def _heading_runs_on(trial: Trial) -> bool:
    """Whether much more stands before the first row than before the second."""
    if trial.given[0][0][:2] != [61, 64]:
        return False
    first, second = (trial.value.partition(n)[0].rpartition("\n")[2] for n in ("61", "64"))
    return bool(len(first.expandtabs()) > len(second.expandtabs()) + 2)


def _has_a_line_for_each_row(trial: Trial) -> Objection:
    if not isinstance(trial.value, str):
        return DIFFERENT if trial.value is None else "The result must be one piece of text."
    rows, lines = _rows(trial.given[0]), _shown(trial)
    if rows[0][0] == 1:  # Headings and row labels look like these cards, so allow for extras.
        remaining = iter(lines)
        right = all(any(_holds_in_order(line, row) for line in remaining) for row in rows)
    else:
        right = lines == rows
    if not right:
        return DIFFERENT
    return HEADING_RUNS_ON if _heading_runs_on(trial) else None


def _holds_in_order(line: list[Any], row: list[Any]) -> bool:
    remaining = iter(line)
    return all(card in remaining for card in row)


def _formats(id: str, explanation: str, symptom: Test) -> Mistake:
    """A mistake that shows on every table of 21 numbers or cards, 1 to 21 apart."""

    def full_size(trial: Trial) -> bool:
        cards = flatten(trial.given)
        return len(cards) == 21 and cards[0] != 1

    return Mistake(id, explanation, when=lambda attempt: attempt.always(symptom, full_size))


def _only_one_kind(attempt: Attempt) -> bool:
    kinds = {(type(flatten(trial.given)[0]), trial.passed) for trial in attempt.trials}
    return len(kinds) == 2 and {passed for _, passed in kinds} == {True, False}


FORMAT_BOARD = Exercise(
    reference=trick.format_board,
    cases=_tables,
    judge=_has_a_line_for_each_row,
    many_right_answers=True,
    hints=[
        "Text is written a line at a time, and a line is a row. Which three cards make the first?",
        "The cards of one row have the same index in each column: `columns[0][row]`, and so on.",
        'There are `len(columns[0])` rows. `f"{card:>3}"` makes text of a card, and `"\\n"` ends '
        "a line.",
        "Outline: start with a heading. For each row, add the card from each column with a gap "
        "after it, and then end the line. After the loops, return the text.",
    ],
    mistakes=[
        _formats(
            "a-line-for-each-column",
            "Each of your lines is a whole column, so the table lies on its side. A line needs "
            "one card from each column. Let the outer loop go through the rows.",
            lambda t: _shown(t) == t.given[0],
        ),
        _formats(
            "no-line-breaks",
            'All the cards are on one line. Add `"\\n"` at the end of each row. '
            "It has a backslash, not a `/`.",
            lambda t: len(_shown(t)) == 1 and len(_shown(t)[0]) == len(flatten(t.given)) > 3,
        ),
        _formats(
            "a-line-for-each-card",
            "Each card has a line to itself. End the line after the third card of a row. "
            "Look at how far that statement is indented.",
            lambda t: [len(line) for line in _shown(t)] == [1] * len(flatten(t.given)),
        ),
        _formats(
            "only-the-last-row",
            "Only the last row is there. Each row seems to replace the text so far, or is added "
            "only after the loop. Add every row to the text, inside the loop.",
            lambda t: _shown(t) == _rows(t.given[0])[-1:],
        ),
        _formats(
            "misses-a-row",
            "The first or the last row is missing. The rows have the indexes from 0 up to, but "
            "not including, the length of a column.",
            lambda t: _shown(t) in (_rows(t.given[0])[1:], _rows(t.given[0])[:-1]),
        ),
        _formats(
            "always-three-rows",
            "Your table always has three rows. `len(columns)` counts the columns. The number of "
            "rows is the length of one column.",
            lambda t: _shown(t) == _rows(t.given[0])[:3],
        ),
        _formats(
            "rows-pile-up",
            "Each line repeats the rows before it. Start every row from an empty line.",
            lambda t: len(t.given[0][0]) > 1 and _shown(t)[1] == flatten(_rows(t.given[0])[:2]),
        ),
        _formats(
            "returns-a-list",
            'Your function returns a list. `"\\n".join(lines)` makes one text from its lines.',
            lambda t: isinstance(t.value, list) and all(isinstance(line, str) for line in t.value),
        ),
        _formats(
            "forgets-the-f",
            "The curly brackets appear in your text just as you typed them. "
            "Put an `f` before the opening quote.",
            lambda t: "{" in t.value and not _shown(t),
        ),
        _formats(
            "prints-the-rows",
            "Your function prints the rows, and leaves them out of the text that it returns. "
            "Add each row to that text.",
            lambda t: not _shown(t) and str(t.given[0][0][0]) in t.run.dialogue.shown,
        ),
        _formats(
            "whole-columns-in-a-row",
            "Each of your lines holds whole columns. Take one card from each, with the row as "
            "its index.",
            lambda t: (
                len(_shown(t)) > 1 and _shown(t)[0] == flatten(t.given) != _rows(t.given[0])[0]
            ),
        ),
        HEADING_RUNS_ON,
        Mistake(
            "no-gaps",
            "The numbers in a row run together, so nobody can tell where one ends. "
            "Put a space or a bar between them.",
            when=lambda attempt: attempt.always(
                lambda t: "".join(map(str, _rows(t.given[0])[0])) in t.value,
                among=lambda t: t.given[0][0][0] == 61 and t.run.finished,
            ),
        ),
        Mistake(
            "cards-or-numbers-only",
            "Your function works for numbers or for cards, and it must work for both. "
            '`str(card)` and `f"{card:>3}"` suit either.',
            when=_only_one_kind,
        ),
    ],
)

EXERCISES = (DEAL_COLUMNS, FORMAT_BOARD)
