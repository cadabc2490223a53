"""Find the times of handing in and the extensions in Moodle's worksheet, in any language.

The status ends with any extension. If anyone has an override, three columns follow it: the
opening, the due date and the cut-off. After the grade and its maximum come the time of handing in
and the time of marking. A column whose heading is not known is found by this order.
"""

import re
from collections.abc import Sequence

from cardkit.gradebook.lateness import UNKNOWN_END
from cardkit.gradebook.people import letters, role_of, text_in
from cardkit.gradebook.spreadsheets import only_number
from cardkit.marking.hand_ins.times import time_in

_DATED = re.compile(r".*\d{4}.*\d[:.]\d\d.*")
# A status has several parts, and puts a label before a date.
_BETWEEN_PARTS = re.compile(r" - |: |：")
_DUE_HEADINGS = ("duedate", "falligkeitsdatum")


class WorksheetTimes:
    """The columns of a worksheet that say when work came and when it was due."""

    def __init__(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self._header, self._size = header, len(rows)
        self._columns = [[text_in(row[n]) for row in rows] for n in range(len(header))]
        maxima = [n for n, column in enumerate(self._columns) if only_number(column) is not None]
        self._maximum = maxima[-1] if maxima else 0
        self._raw_rows = rows

    def submitted_column(self) -> int | None:
        """Return the place of the column that has the time of handing in."""
        roles = [role_of(heading) for heading in self._header]
        if "time" in roles:
            return roles.index("time")
        times = self._times_after_the_grade()
        return times[0] if len(times) > 1 else None

    def marked_column(self) -> int | None:
        """Return the place of the column that has the time of the last change to the grade."""
        times = self._named("lastmodifiedgrade") or self._times_after_the_grade()[1:]
        return times[-1] if times else None

    def extensions(self) -> list[list[str]]:
        """Return, for each row, the end of its extension and its due date, if they are given."""
        statuses = self._named("status") or self._dated_columns(with_words=True)
        ends: list[list[str]] = [[] for _ in range(self._size)]
        for n in statuses:
            for own, status in zip(ends, self._columns[n], strict=True):
                dates = filter(_DATED.fullmatch, _BETWEEN_PARTS.split(status))
                own += [time_in(date.strip(" -")) or UNKNOWN_END for date in dates]
        for own, due in zip(ends, self._due_dates(), strict=True):
            own += [due] if due else []
        return ends

    def _times_after_the_grade(self) -> list[int]:
        after = range(self._maximum + 1, len(self._header)) if self._maximum else ()
        return [n for n in after if all(_is_a_time_or_dash(row[n]) for row in self._raw_rows)]

    def _due_dates(self) -> list[str]:
        """Return each row's own due date, which is the assignment's unless it has an override.

        An override that takes the due date away leaves the cell empty, and so does one that only
        changes another date. If most cells are empty, the assignment itself has no due date.
        """
        if (n := self._due_column()) is None:
            return [""] * self._size
        cells = self._columns[n]
        is_usually_due = 2 * cells.count("") <= len(cells)
        return [time_in(cell) or UNKNOWN_END if cell or is_usually_due else "" for cell in cells]

    def _due_column(self) -> int | None:
        if named := self._named(*_DUE_HEADINGS):
            return named[0]
        if not (dates := self._dated_columns(with_words=False)):
            return None
        filled = [n for n in range(dates[0]) if all(self._columns[n])]
        return filled[-1] + 2 if filled else None

    def _named(self, *names: str) -> list[int]:
        return [n for n, heading in enumerate(self._header) if letters(heading) in names]

    def _dated_columns(self, with_words: bool) -> list[int]:
        """Return the columns before the grade that have dates, either among words or alone."""
        if self._named("grade"):  # The headings are in English, and have been looked at.
            return []
        found = []
        for n, column in enumerate(self._columns[: self._maximum]):
            dated = list(filter(_DATED.fullmatch, column))
            if dated and any(map(_BETWEEN_PARTS.search, dated)) == with_words:
                found.append(n)
        return found


def _is_a_time_or_dash(cell: str) -> bool:
    return cell.strip() == "-" or bool(_DATED.fullmatch(cell))
