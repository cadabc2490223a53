"""Which students the class table lists, and in which order. The desk steps through the same."""

from collections.abc import Callable
from typing import NamedTuple

from cardkit.gradebook.desk.session import DeskSession, Order, handle, in_order
from cardkit.gradebook.people import letters, words
from cardkit.gradebook.rows import Row, typed_remarks

FILTERS = {
    "": "Everyone",
    "waiting": "Still to mark",
    "marked": "Marked",
    "held": "Held back",
    "late": "Late",
}
# These come before the id of a comment, a level or an item, and before an exercise's name.
HAS, LOST_MARKS_IN = "has:", "lost:"
DESCENDING = "-"


class Selection(NamedTuple):
    """The filter and the order that a marker has chosen for the class table.

    `sort` is a column, or empty for the name. `show` is a filter, and `find` part of a text.
    """

    is_anonymous: bool
    sort: str = ""
    show: str = ""
    find: str = ""

    def order(self, session: DeskSession, afresh: bool = False) -> Order:
        """Return the students as the table last listed them, so that marking moves none of them."""
        if afresh or self not in session.orders:
            students = session.numbers if self.is_anonymous else session.rows
            is_wanted = self._filter(session)
            wanted = filter(is_wanted, students)
            chosen = [student for student in wanted if self._is_found(session, student)]
            session.orders[self] = in_order(self._sorted(chosen, session))
        return session.orders[self]

    def _filter(self, session: DeskSession) -> Callable[[str], object]:
        rows, unfinished = session.rows, session.unfinished
        if self.show.startswith(HAS):
            uses = session.marks.decisions.uses.get(self.show.removeprefix(HAS), ())
            return {handle(use.key) for use in uses}.__contains__
        if (column := self.show.removeprefix(LOST_MARKS_IN)) != self.show:
            return lambda student: _has_lost_marks(rows[student], column)
        filters: dict[str, Callable[[str], object]] = {
            "waiting": unfinished.__contains__,
            "marked": lambda student: student not in unfinished,
            "held": session.on_hold.__contains__,
            "late": lambda student: rows[student].days.value or rows[student].entry.record.late,
        }
        return filters.get(self.show, rows.__contains__)

    def _is_found(self, session: DeskSession, student: str) -> bool:
        if not self.find:
            return True
        row = session.rows[student]
        if self.is_anonymous:
            texts = [f"Student {session.numbers[student]}"]
        else:
            texts = [row.student, *row.remarks, typed_remarks(row), *row.given_to]
            texts += [name for person in row.people for name in (person.name, *person.logins)]
        wanted = words(self.find)  # A name may be typed in either order.
        return any(all(word in letters(text) for word in wanted) for text in texts)

    def _sorted(self, students: list[str], session: DeskSession) -> list[str]:
        """Sort by the chosen column. Empty cells come last in both directions."""
        column, is_descending = self.sort.removeprefix(DESCENDING), self.sort.startswith(DESCENDING)
        if not column:
            return students[::-1] if is_descending else students

        def rank(student: str) -> tuple[bool, float]:
            mark = session.rows[student].numbers.get(column)
            value = mark.value if mark else None
            return value is None, (value or 0) * (-1 if is_descending else 1)

        return sorted(students, key=rank)


def _has_lost_marks(row: Row, column: str) -> bool:
    mark = row.marks.get(column)
    return mark is not None and mark.value is not None and mark.value < mark.most
