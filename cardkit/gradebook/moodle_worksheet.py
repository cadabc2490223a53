"""Find the columns of Moodle's grading worksheet, in any language.

The status ends with any extension. If anyone has an override, three columns follow it: the
opening, the due date and the cut-off. After the grade and its maximum come the time of handing in,
the time of marking and the comments. A column whose heading is not known is found by this order.
"""

import re
from collections.abc import Sequence

from cardkit.gradebook.lateness import UNKNOWN_END
from cardkit.gradebook.people import Role, letters, role_of, text_in
from cardkit.gradebook.spreadsheets import number_in, only_number
from cardkit.marking.hand_ins.times import time_in

_DATED = re.compile(r".*\d{4}.*\d[:.]\d\d.*")
# A status has several parts, and puts a label before a date.
_BETWEEN_PARTS = re.compile(r" - |: |：")
_DUE_HEADINGS = ("duedate", "falligkeitsdatum")
_NO = {"no", "nein", "non", "nao", "nee", "nej", "nei", "ei", "nie", "ne", "nem", "nu", "hayır"}
_NO |= {"нет", "ні", "οχι", "いいえ", "否", "لا", "לא", "tidak", "khong"}


class MoodleWorksheet:
    """The places of a worksheet's columns. `grade` is a guess, which a caller may overrule."""

    def __init__(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self._header, self._size = header, len(rows)
        self.columns = [[row[n].strip() for row in rows] for n in range(len(header))]
        self._is_english = bool(self.named("grade"))
        # The maximum, which is the same in every row, stands after the grade.
        self._maxima = [
            n for n, cells in enumerate(self.columns) if n > 1 and only_number(cells) is not None
        ]
        before = [n - 1 for n in reversed(self._maxima) if _are_numbers(self.columns[n - 1])]
        self.grade = next(iter(self.named("grade") or before), None)

    def named(self, *names: str) -> list[int]:
        """Return the columns with one of these headings, once only their letters are left."""
        return [n for n, heading in enumerate(self._header) if letters(heading) in names]

    @property
    def maximum(self) -> int:
        """The place of the maximum grade, which may lie past the last column. 0 if unknown."""
        likely = max(self._maxima, default=0) if self.grade is None else self.grade + 1
        return [*self.named("maximumgrade"), likely][0]

    def roles(self, ids: int) -> tuple[list[Role], bool]:
        """Return what each column says about a person, and whether the students are in teams."""
        roles: list[Role] = list(map(role_of, self._header))
        in_team = "group" in roles
        if not self._is_english:
            _guess_roles(roles, self.columns, ids, self.grade or 0)
            in_team |= roles.count("group") > 1
        roles[ids] = "id"
        if (submitted := self.submitted_column()) is not None:
            roles[submitted] = "time"
        return roles, in_team

    def locked_rows(self) -> set[int]:
        """Return the rows, from 0, which say that their grade cannot be changed."""
        after = range(len(self.columns))[self.maximum + 1 : self.maximum + 3]
        return {
            row
            for n in (self.named("gradecanbechanged") if self._is_english else after)
            for row, cell in enumerate(self.columns[n])
            if letters(cell) in _NO
        }

    def comments_column(self) -> int | None:
        """Return the place of the column for comments."""
        if self._is_english:
            return next(iter(self.named("feedbackcomments")), None)
        times = self._times_after_the_grade()
        return times[-1] + 1 if times and times[-1] + 1 < len(self.columns) else None

    def submitted_column(self) -> int | None:
        """Return the place of the column that has the time of handing in."""
        roles = [role_of(heading) for heading in self._header]
        if "time" in roles:
            return roles.index("time")
        times = self._times_after_the_grade()
        return times[0] if len(times) > 1 else None

    def marked_column(self) -> int | None:
        """Return the place of the column that has the time of the last change to the grade."""
        times = self.named("lastmodifiedgrade") or self._times_after_the_grade()[1:]
        return times[-1] if times else None

    def extensions(self) -> list[list[str]]:
        """Return, for each row, the end of its extension and its due date, if they are given."""
        statuses = self.named("status") or self._dated_columns(with_words=True)
        ends: list[list[str]] = [[] for _ in range(self._size)]
        for n in statuses:
            for own, status in zip(ends, self._texts(n), strict=True):
                dates = filter(_DATED.fullmatch, _BETWEEN_PARTS.split(status))
                own += [time_in(date.strip(" -")) or UNKNOWN_END for date in dates]
        for own, due in zip(ends, self._due_dates(), strict=True):
            own += [due] if due else []
        return ends

    def _times_after_the_grade(self) -> list[int]:
        after = range(self.maximum + 1, len(self._header)) if self.maximum else ()
        return [n for n in after if all(map(_is_a_time_or_dash, self.columns[n]))]

    def _due_dates(self) -> list[str]:
        """Return each row's own due date, which is the assignment's unless it has an override.

        An override that takes the due date away leaves the cell empty, and so does one that only
        changes another date. If most cells are empty, the assignment itself has no due date.
        """
        if (n := self._due_column()) is None:
            return [""] * self._size
        cells = self._texts(n)
        is_usually_due = 2 * cells.count("") <= len(cells)
        return [time_in(cell) or UNKNOWN_END if cell or is_usually_due else "" for cell in cells]

    def _due_column(self) -> int | None:
        if named := self.named(*_DUE_HEADINGS):
            return named[0]
        if not (dates := self._dated_columns(with_words=False)):
            return None
        filled = [n for n in range(dates[0]) if all(self._texts(n))]
        return filled[-1] + 2 if filled else None

    def _texts(self, column: int) -> list[str]:
        return list(map(text_in, self.columns[column]))

    def _dated_columns(self, with_words: bool) -> list[int]:
        """Return the columns before the grade that have dates, either among words or alone."""
        if self._is_english:  # The headings have been looked at.
            return []
        found = []
        for n in range(len(self.columns))[: self.maximum]:
            dated = list(filter(_DATED.fullmatch, self._texts(n)))
            if dated and any(map(_BETWEEN_PARTS.search, dated)) == with_words:
                found.append(n)
        return found


def _is_a_time_or_dash(cell: str) -> bool:
    return cell == "-" or bool(_DATED.fullmatch(cell))


def _are_numbers(cells: list[str]) -> bool:
    return all(number_in(cell) is not None for cell in cells if cell)


def _guess_roles(roles: list[Role], columns: list[list[str]], ids: int, grade: int) -> None:
    """Fill in the roles of columns with unknown headings, going by their order.

    After the identifier come the name, the logins, the status, the team, the marker and the grade.
    """
    has_team = "group" in roles
    for n in range(ids + 1, grade):
        cells = list(filter(None, columns[n]))
        if roles[n]:
            continue
        if n == ids + 1 < grade - 1 and 2 * len(set(cells)) > len(cells):
            roles[n] = "name"
        elif n < grade - 1 and len(set(cells)) == len(cells) and " " not in "".join(cells):
            roles[n] = "login"
        elif n >= grade - 2 and not has_team:  # A status that passes for a team matches no folder.
            roles[n] = "group"
