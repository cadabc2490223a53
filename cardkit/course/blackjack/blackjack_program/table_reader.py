"""Read the counts and percentages for the scores 17 to 26, in whatever layout they are printed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from cardkit.blackjack.dealer import SCORES
from cardkit.runner.console import Dialogue, Moment

_MOST_ROWS, _MOST_IN_A_ROW = 150, 60
_FEWEST_SCORES = 4
# What may stand between thousands, and before the decimals.
_DIALECTS = [(",_'’", "."), ("", "."), (" \u00a0\u202f", ".,"), (".", ",")]


class PrintedNumber(NamedTuple):
    """A number as it is printed."""

    value: float
    decimals: int
    is_percent: bool
    moment: Moment

    @property
    def is_score(self) -> bool:
        """Whether it could name one of the scores."""
        return self.value in SCORES and not self.decimals and not self.is_percent

    def shows(self, exact: float) -> bool:
        """Whether it is this value, rounded. Decimals may also have been cut off."""
        unit = max(10.0**-self.decimals, 1e-6)
        is_cut = self.decimals > 0 and 0 <= exact - self.value < unit
        return is_cut or abs(self.value - exact) <= unit / 2 + 1e-9


Column = dict[int, PrintedNumber]
"""One number for each of some scores."""
Record = tuple[int, Sequence[PrintedNumber]]
"""A score, and the numbers that seem to belong to it."""


@dataclass(frozen=True)
class PrintedResults:
    """The column that holds the counts, if one does, and all else that might be a column."""

    numbers: Sequence[PrintedNumber]
    columns: Sequence[Column]
    count_column: Column

    @property
    def counts(self) -> dict[int, int]:
        """The count for each score that has one."""
        return {score: round(number.value) for score, number in self.count_column.items()}

    @property
    def others(self) -> list[Column]:
        """The other columns that have a number for each of those scores."""
        whole = (column for column in self.columns if column.keys() >= self.count_column.keys())
        return [column for column in whole if column != self.count_column]

    def has_shares(self, out_of: int, totals: Sequence[int]) -> bool:
        """Whether some column has each count's share of one of the totals."""
        shares = [{s: out_of * n / total for s, n in self.counts.items()} for total in totals]
        return any(_shows(column, wanted) for column in self.others for wanted in shares)


def _shows(column: Column, wanted: Mapping[int, float]) -> bool:
    """A whole percentage may be printed as 15.0."""
    is_rounded = all(column[score].value == round(share) for score, share in wanted.items())
    is_shown = all(column[score].shows(share) for score, share in wanted.items())
    return (is_rounded or is_shown) and any(number.value for number in column.values())


def read_results(dialogue: Dialogue, hands: Sequence[int]) -> PrintedResults:
    """Return the reading whose counts come nearest to one of these numbers of `hands`."""

    def merit(column: Column) -> tuple[bool, int, float]:
        miss = min(abs(sum(number.value for number in column.values()) - n) / n for n in hands)
        return miss < 0.001, len(column), -miss

    readings = []
    for dialect in _DIALECTS:
        rows = list(_rows(dialogue, *dialect))
        layouts = [_along_the_text(rows), _row_by_row(rows), _under_a_heading(rows)]
        columns = [column for records in layouts for column in _columns(list(records))]
        possible = [column for column in columns if _may_be_counts(column, min(hands))]
        counts = max(reversed(possible), key=merit, default={})
        readings.append(PrintedResults([number for row in rows for number in row], columns, counts))
    return max(
        readings, key=lambda found: (merit(found.count_column), found.has_shares(100, hands))
    )


def _may_be_counts(column: Column, hands: int) -> bool:
    values = [number.value for number in column.values()]
    are_whole = all(n.value.is_integer() and not n.is_percent for n in column.values())
    are_scores = all(number.is_score for number in column.values())
    is_a_total = len(set(values)) == 1 and values[0] >= hands
    is_too_small = hands > 1_000 and max(values) <= 100  # Percentages, or places in an order.
    return are_whole and not (are_scores or is_a_total or is_too_small)


def _rows(dialogue: Dialogue, separators: str, points: str) -> Iterator[list[PrintedNumber]]:
    """Yield the numbers in each of the last rows. One inside a word, as in `int64`, is none."""
    grouped = rf"\d{{1,3}}(?:[{separators}]\d{{3}})+(?!\d)|" if separators else ""
    pattern = re.compile(
        rf"(?<![A-Za-z\d])({grouped}\d+)(?:[{points}](\d+))?(\s?(?:%|per ?cent|pct))?", re.I
    )
    rows = [
        (Moment(screen, row), text)
        for screen, shown in enumerate(dialogue.screens)
        for row, text in enumerate(shown.split("\n"))
    ]
    for moment, text in rows[-_MOST_ROWS:]:
        found = pattern.findall(text)[-_MOST_IN_A_ROW:]
        if found:
            yield [
                PrintedNumber(
                    float(re.sub(r"\D", "", whole) + f".{part}0"), len(part), bool(sign), moment
                )
                for whole, part, sign in found
            ]


def _along_the_text(rows: Sequence[Sequence[PrintedNumber]]) -> Iterator[Record]:
    """A score owns the numbers that follow it, on its row or the next, up to another score."""
    numbers = [number for row in rows for number in row]
    for place, number in enumerate(numbers):
        if number.is_score:
            owned = list(takewhile(lambda later: not later.is_score, numbers[place + 1 :][:6]))
            if owned:
                yield int(number.value), owned


def _row_by_row(rows: Sequence[Sequence[PrintedNumber]]) -> Iterator[Record]:
    """A score owns the other numbers on its row, wherever they stand."""
    for row in rows:
        if (score := next((n for n in row if n.is_score), None)) and len(row) > 1:
            yield int(score.value), [number for number in row if number is not score]


def _under_a_heading(rows: Sequence[Sequence[PrintedNumber]]) -> Iterator[Record]:
    """Scores stand side by side, and each owns what is under it."""
    for place, heading in enumerate(rows):
        if _is_a_heading(heading):
            below = list(takewhile(lambda row: not _is_a_heading(row), rows[place + 1 :]))
            for index, score in enumerate(heading):
                yield int(score.value), [row[index] for row in below if len(row) >= len(heading)]


def _is_a_heading(row: Sequence[PrintedNumber]) -> bool:
    return len(row) >= _FEWEST_SCORES and all(number.is_score for number in row)


def _columns(records: Sequence[Record]) -> Iterator[Column]:
    """Yield the first, second and later numbers of each stretch in which no score comes twice."""
    for start in range(len(records)):
        stretch: dict[int, Sequence[PrintedNumber]] = {}
        for score, numbers in records[start : start + len(SCORES)]:
            if score in stretch:
                break
            stretch[score] = numbers
        if len(stretch) >= _FEWEST_SCORES:
            width = min(map(len, stretch.values()))
            for index in [*range(width), *range(-width, 0)]:
                yield {score: numbers[index] for score, numbers in stretch.items()}
