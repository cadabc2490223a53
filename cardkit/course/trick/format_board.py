"""`format_board`. Any layout with a line for each row will do."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cardkit import trick
from cardkit.authoring import (
    Attempt,
    Case,
    Exercise,
    Mistake,
    Objection,
    Trial,
    flatten,
    matches_expected,
)
from cardkit.course.common.hands import counting, some_cards, some_numbers, transposed
from cardkit.course.common.mistakes import tested_on
from cardkit.course.common.printed_cards import cards_by_line


def _tables(rng: Random) -> Iterator[Case]:
    for size in (3, 6, 21, 27):
        yield Case(trick.deal_columns(list(range(61, 61 + size))))
        yield Case(trick.deal_columns(some_cards(size, rng)))
        yield Case(trick.deal_columns(some_numbers(size, rng)))
    yield Case(trick.deal_columns(some_cards(51, rng)))
    yield Case(trick.deal_columns(counting(21)))


def _rows(trial: Trial) -> list[list[Any]]:
    return transposed(trial.before.columns)


def _cards(trial: Trial) -> list[Any]:
    return flatten(trial.before.columns)


def _shown(trial: Trial) -> list[list[Any]]:
    """The cards on each line that has any."""
    text = trial.value if isinstance(trial.value, str) else ""
    return [line for line in cards_by_line(text, _cards(trial)) if line]


def _heading_runs_on(trial: Trial) -> bool:
    """Whether much more stands before the first row than before the second."""
    if trial.before.columns[0][:2] != [61, 64]:
        return False
    first, second = (trial.value.partition(n)[0].rpartition("\n")[2] for n in ("61", "64"))
    return bool(len(first.expandtabs()) > len(second.expandtabs()) + 2)


def _has_a_line_for_each_row(trial: Trial) -> bool:
    rows, lines = _rows(trial), _shown(trial)
    if rows[0][0] == 1:  # Headings and row labels look like these cards, so allow for extras.
        remaining = iter(lines)
        return all(any(_holds_in_order(line, row) for line in remaining) for row in rows)
    return bool(lines == rows)


def _judge(trial: Trial) -> Objection:
    if trial.value is not None and not isinstance(trial.value, str):
        return "The result must be one piece of text."
    if objection := matches_expected(trial):
        return objection
    if _heading_runs_on(trial):
        return Mistake(
            "heading-runs-on",
            'The first row is on the same line as the heading. End the heading with `"\\n"`.',
        )
    if str(trial.value).strip() in trial.printed:
        return Mistake(
            "prints-it-too",
            "Your text is right, but your function also prints it. Only return it. The caller "
            "prints it, and would otherwise show the table twice.",
        )
    return None


def _holds_in_order(line: list[Any], row: list[Any]) -> bool:
    remaining = iter(line)
    return all(card in remaining for card in row)


def _only_one_kind(attempt: Attempt) -> bool:
    kinds = {(type(trial.before.columns[0][0]), trial.passed) for trial in attempt.trials}
    return len(kinds) == 2 and {passed for _, passed in kinds} == {True, False}


_MISTAKES = [
    Mistake(
        "a-line-for-each-column",
        "Each of your lines is a whole column, so the table lies on its side. A line needs one "
        "card from each column.",
        in_every_trial=lambda t: _shown(t) == t.before.columns,
    ),
    Mistake(
        "no-line-breaks",
        'All the cards are on one line. Each row must end with `"\\n"`.',
        in_every_trial=lambda t: len(_shown(t)) == 1 and len(_shown(t)[0]) == len(_cards(t)) > 3,
        advice={"/n": "That has a backslash, and not a `/`."},
    ),
    Mistake(
        "a-line-for-each-card",
        "Each card has a line to itself. A line should end only after the third card of a row. "
        "When does your code end one?",
        in_every_trial=lambda t: [len(line) for line in _shown(t)] == [1] * len(_cards(t)),
    ),
    Mistake(
        "misses-a-row",
        "The first or the last row is missing. The rows have the indexes from 0 up to, but "
        "not including, the length of a column.",
        in_every_trial=lambda t: (
            isinstance(t.value, str) and _shown(t) in (_rows(t)[1:], _rows(t)[:-1])
        ),
    ),
    Mistake(
        "always-three-rows",
        "Your table always has three rows. The number of rows is the length of one column.",
        in_every_trial=lambda t: _shown(t) == _rows(t)[:3],
        advice={r"\blen\(columns\)": "`len(columns)` counts the columns."},
    ),
    Mistake(
        "rows-pile-up",
        "Each line repeats the rows before it. Start every row from an empty line.",
        in_every_trial=lambda t: _shown(t)[1:2] == [flatten(_rows(t)[:2])],
    ),
    Mistake(
        "returns-a-list",
        'Your function returns a list. `"\\n".join(lines)` makes one text from its lines.',
        in_every_trial=lambda t: (
            isinstance(t.value, list) and all(isinstance(line, str) for line in t.value)
        ),
    ),
    Mistake(
        "forgets-the-f",
        "Your text has curly brackets in it, and no cards.",
        in_every_trial=lambda t: isinstance(t.value, str) and "{" in t.value and not _shown(t),
        advice={
            r"""(?<!f)['"][^'"]*\{""": (
                "Only text with an `f` before its opening quote has values put in for them."
            )
        },
    ),
    Mistake(
        "prints-the-rows",
        "Your function prints the rows, and leaves them out of the text that it returns. "
        "Add each row to that text.",
        in_every_trial=lambda t: (
            isinstance(t.value, str) and not _shown(t) and str(t.before.columns[0][0]) in t.printed
        ),
    ),
    Mistake(
        "whole-columns-in-a-row",
        "Each of your lines holds whole columns. Take one card from each, with the row as "
        "its index.",
        in_every_trial=lambda t: len(_shown(t)) > 1 and _shown(t)[0] == _cards(t) != _rows(t)[0],
    ),
    Mistake(
        "no-gaps",
        "The numbers in a row run together, so nobody can tell where one ends. "
        "Put a space or a bar between them.",
        in_every_trial=lambda t: "616263" in str(t.value),
        among=lambda t: t.before.columns[0][0] == 61 and t.finished,
    ),
    Mistake(
        "cards-or-numbers-only",
        "Your function works for numbers or for cards, and it must work for both. "
        '`str(card)` and `f"{card:>3}"` suit either.',
        when=_only_one_kind,
    ),
]

EXERCISE = Exercise(
    reference=trick.format_board,
    cases=_tables,
    accept=_has_a_line_for_each_row,
    judge=_judge,
    hints=[
        "Text is written a line at a time, and a line is a row. Which three cards make the first?",
        "The cards of one row have the same index in each column: `columns[0][row]`, and so on.",
        'There are `len(columns[0])` rows. `f"{card:>3}"` makes text of a card, and `"\\n"` ends '
        "a line.",
        "Outline: start with a heading. For each row, add the card from each column with a gap "
        "after it, and then end the line. After the loops, return the text.",
    ],
    mistakes=tested_on(
        lambda t: len(t.before.columns[0]) == 7 and t.before.columns[0][0] != 1, _MISTAKES
    ),
)
