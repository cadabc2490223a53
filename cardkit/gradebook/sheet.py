"""Write grades.csv, and remember each row as it was issued.

A row carries the key of its own issue. So what has been typed into it can be told from any copy of
the sheet, however old, and whatever Excel has done to its name.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from cardkit.common.text import keep_a_copy
from cardkit.gradebook.rows import Row, typed_remarks
from cardkit.gradebook.rubric import (
    ANSWER,
    DAYS_LATE,
    REMARKS,
    ROW_KEY,
    STUDENT,
    TOTAL,
    Rubric,
)
from cardkit.gradebook.spreadsheets import number_in, write_table
from cardkit.gradebook.store import SHEET, Journal, Store, digest

Cells = dict[str, str]
FIRST_ROW = 2
# A letter first keeps a spreadsheet from taking a row key for a number.
ROW_KEY_START = "k"


@dataclass
class IssuedRow:
    """A row as the kit wrote it into the sheet, under the row key `stamp`.

    `remarks` are the kit's own. `taken` is what has since been read from a copy of this row.
    """

    stamp: str
    key: str
    cells: Cells
    remarks: list[str]
    versions: dict[str, str]
    taken: Cells = field(default_factory=dict)


class Sheet:
    """The sheet of one results folder, which the caller holds."""

    def __init__(self, store: Store) -> None:
        self._store, self.path = store, store.folder / SHEET
        self._log = Journal(store.private / "issued.jsonl")
        self.issues: dict[str, IssuedRow] = {}
        # Each row that has been written, with its issue. The desk replaces only a few at a time.
        self._written: dict[str, tuple[Row, IssuedRow]] = {}
        self.catch_up()

    def catch_up(self) -> None:
        """Read the rows that other runs have issued."""
        self.issues |= {line["stamp"]: IssuedRow(**line) for line in self._log.read_on()}

    @property
    def is_as_written(self) -> bool:
        """Whether nobody has saved it since."""
        return self.path.is_file() and self._digest() == self._store.state.sheet_digest

    def latest(self, key: str) -> IssuedRow | None:
        """Return a hand-in's row as it was last written."""
        return self.issues.get(self._store.state.sheet.get(key, ""))

    def remember(self, issues: Sequence[IssuedRow]) -> None:
        """Save new issues, or what has been taken from old ones."""
        if issues:
            self.catch_up()
            self._log.append(map(asdict, issues))
            self.issues |= {issue.stamp: issue for issue in issues}

    def write(self, rows: Sequence[Row], rubric: Rubric) -> None:
        """Replace the sheet if it is behind. One that a person has saved is first copied."""
        state = self._store.state
        issues = [self._issue(row, number) for number, row in enumerate(rows)]
        self._written = {pair[1].key: pair for pair in zip(rows, issues, strict=True)}
        stamps = {issue.key: issue.stamp for issue in issues}
        if stamps == state.sheet and self.is_as_written:
            return
        self.remember([issue for issue in issues if issue.stamp not in self.issues])
        self._replace_file(_table(rows, issues, rubric, decimal_comma=state.delimiter == ";"))
        state.sheet, state.sheet_digest = stamps, self._digest()
        self._store.save_state()

    def _replace_file(self, table: list[list[str]]) -> None:
        copy = None
        if self.path.is_file() and not self.is_as_written:
            copy = keep_a_copy(self.path, self._store.earlier)
        try:
            write_table(self.path, table, self._store.state.delimiter)
        except Exception:
            if copy:
                copy.unlink()
            raise

    def _issue(self, row: Row, number: int) -> IssuedRow:
        """Return the row's last issue if that is still true of it, and else a new one."""
        last, written = self.latest(row.entry.key), self._written.get(row.entry.key)
        if last and written and written[0] is row and written[1] is last:
            return last
        cells = row.texts | {name: mark.cell for name, mark in row.numbers.items()}
        facts = (row.entry.key, cells, row.remarks, row.entry.versions)
        if last and last == IssuedRow(last.stamp, *facts):
            return last
        return IssuedRow(ROW_KEY_START + digest([facts, len(self.issues), number]), *facts)

    def _digest(self) -> str:
        return digest(self.path.read_bytes())


def _table(
    rows: Sequence[Row], issues: Sequence[IssuedRow], rubric: Rubric, decimal_comma: bool
) -> list[list[str]]:
    """Return the header and the lines of the sheet."""
    numbers = number_columns(rubric)
    markers_own = dict.fromkeys(name for row in rows for name in row.texts if name != REMARKS)
    header = [STUDENT, *numbers, REMARKS, *markers_own, ANSWER, ROW_KEY]
    lines = [header]
    for row, issue in zip(rows, issues, strict=True):
        cells = issue.cells | {STUDENT: row.student, ROW_KEY: issue.stamp}
        cells[REMARKS] = "; ".join(filter(None, [*row.remarks, typed_remarks(row)]))
        for name in numbers:
            if decimal_comma and number_in(cells[name]) is not None:
                cells[name] = cells[name].replace(".", ",")
        lines.append([cells.get(name, "") for name in header])
    return lines


def number_columns(rubric: Rubric) -> list[str]:
    """Return the titles of the columns that take a number, in order."""
    return [*rubric.columns, *([DAYS_LATE] if rubric.late else []), TOTAL]
