"""What an instructor must hear about a results folder, in the terminal or at the desk."""

from collections.abc import Iterator, Sequence

from cardkit.common.wording import counted
from cardkit.gradebook.marks import Marks
from cardkit.gradebook.rows import Row
from cardkit.gradebook.rubric import DAYS_LATE
from cardkit.gradebook.sheet import FIRST_ROW
from cardkit.gradebook.store import SHEET

_LISTED = 15


def section(title: str, lines: Sequence[str], most: int | None = _LISTED) -> list[str]:
    """Return the lines under a title, or nothing if there are none."""
    shown = [f"  {line}" for line in lines[:most]]
    more = [f"  and {len(lines) - len(shown)} more"] if len(lines) > len(shown) else []
    return [f"{title}:", *shown, *more] if lines else []


def refused(rows: dict[str, Row]) -> list[str]:
    """List each cell that is no mark, by its row and column."""
    cells = [
        f"row {number} ({row.student}), column {name}: {mark.cell[:40]} {mark.refusal}"
        for number, row in enumerate(rows.values(), start=FIRST_ROW)
        for name, mark in row.numbers.items()
        if mark.refusal
    ]
    return section(f"Refused in {SHEET}, and not exported", cells, None)


def about_the_deadline(marks: Marks, rows: dict[str, Row]) -> Iterator[str]:
    """Yield what would otherwise let a deadline or an extension pass unnoticed."""
    if not (late := marks.rubric.late):
        return
    used = {name for row in rows.values() for name in row.timing.extensions}
    if unused := [name for name in late.extensions if name not in used]:
        yield f"No hand-in goes by the name on these extensions: {', '.join(unused)}."
    undecided = (row for row in rows.values() if not (row.percent or row.total.typed))
    untimed = [row for row in undecided if not (row.days.cell or row.timing.submitted)]
    if untimed and late.has_a_penalty:
        yield (
            f"No time of handing in is known for {counted(len(untimed), 'row')}. Type their "
            f"{DAYS_LATE}, or give a class list that has the times. An export to Moodle finds "
            "them in its worksheet."
        )
