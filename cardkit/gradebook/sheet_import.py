"""Read a grades.csv that a marker has saved, and record what they typed as decisions."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardkit.common.text import one_line
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.gradebook import edits, old_formats
from cardkit.gradebook.decisions import CELL, Changes, Decisions, Subject
from cardkit.gradebook.identity import free_label, stems_in_use
from cardkit.gradebook.rows import Row
from cardkit.gradebook.rubric import (
    ANSWER,
    REMARKS,
    ROW_KEY,
    STUDENT,
    TOTAL,
    Rubric,
    column_key,
)
from cardkit.gradebook.sheet import Cells, IssuedRow, Sheet, number_columns
from cardkit.gradebook.spreadsheets import (
    as_typed,
    could_become,
    figure,
    number_in,
    read_table,
    same_cell,
    through_windows,
)
from cardkit.gradebook.store import ADDED, SHEET, WHOLE, Entry, Store, digest


@dataclass
class SheetLine:
    """A line of a saved sheet. `issue` is the row that its row key names, even in a copy.

    `key` is its hand-in's, and stays empty for a row that has been added.
    """

    number: int
    name: str
    cells: Cells
    issue: IssuedRow | None
    key: str = ""


def read_sheet(
    path: Path, rubric: Rubric, issues: Mapping[str, IssuedRow]
) -> tuple[list[SheetLine], str]:
    """Return the lines, and the delimiter."""
    table = read_table(path, lambda row, _: STUDENT in map(str.lower, row), "a student column")
    ours = (STUDENT, *number_columns(rubric), REMARKS, ANSWER, ROW_KEY)
    known = {column_key(name): name for name in ours} | {name: name for name in ours}
    header = [
        known.get(name) or known.get(column_key(name)) or as_typed(name) or f"column {number}"
        for number, name in enumerate(table.header, start=1)
    ]
    if twice := [name for name, times in Counter(header).items() if times > 1]:
        raise UsageError(f"{path} has two columns called {twice[0]}. Rename one of them.")
    lines = []
    for number, row in zip(table.numbers, table.rows, strict=True):
        cells = {name: as_typed(cell).strip() for name, cell in zip(header, row, strict=True)}
        issue = issues.get(cells.pop(ROW_KEY, "").lower())
        lines.append(SheetLine(number, one_line(cells.pop(STUDENT)), cells, issue))
    return lines, table.delimiter


def find_owners(lines: Sequence[SheetLine], labels: Mapping[str, str], path: Path) -> list[str]:
    """Give each line its hand-in's key, or refuse the sheet. Return what is worth a mention."""
    uses = Counter(line.issue.key for line in lines if line.issue)
    own_row_keys = {
        line.number: line.issue.key for line in lines if line.issue and uses[line.issue.key] == 1
    }
    _match_by_name(lines, labels, own_row_keys, path)
    notices, unclaimed = [], labels.keys() - {line.key for line in lines}
    for line in [line for line in lines if not line.key]:
        if own_row_keys.get(line.number) in unclaimed:
            line.key = own_row_keys[line.number]
            notices.append(
                f"Row {line.number}, {line.name!r}, is {labels[line.key]} by its row key, and has "
                f"that name again. To give the mark to someone else, name them under {ANSWER}."
            )
        else:
            line.key = _key_of_a_spoilt_name(line.name, unclaimed, labels, path)
    _require_one_line_each(lines, labels, path)
    return notices


def _match_by_name(
    lines: Sequence[SheetLine], labels: Mapping[str, str], row_keys: Mapping[int, str], path: Path
) -> None:
    """Place the lines that have a hand-in's name. `row_keys` are those that only one line has."""
    keys = {label: key for key, label in labels.items()}
    for line in lines:
        if line.issue and could_become(labels[line.issue.key], line.name):
            line.key = line.issue.key
        elif line.name in keys:
            if line.number in row_keys:
                raise UsageError(
                    f"In {path}, row {line.number} has the name of {line.name} and the row key of "
                    f"{labels[row_keys[line.number]]}. Were only some of the columns sorted? Put "
                    "that right, or empty the row key if the name is the true one."
                )
            line.key = keys[line.name]


def _key_of_a_spoilt_name(name: str, keys: set[str], labels: Mapping[str, str], path: Path) -> str:
    """Return the hand-in whose name a spreadsheet has turned into this, or "" if there is none."""
    fitting = [key for key in keys if could_become(labels[key], name)]
    if len(fitting) > 1:
        meant = ", ".join(sorted(labels[key] for key in fitting))
        raise UsageError(
            f"{path} was saved in a way that turned several names into {name}. Type them "
            f"in again ({meant}), and save it as CSV UTF-8."
        )
    return fitting[0] if fitting else ""


def _require_one_line_each(
    lines: Sequence[SheetLine], labels: Mapping[str, str], path: Path
) -> None:
    """Give each line the name of its hand-in, and refuse two lines of one name."""
    seen: dict[str, SheetLine] = {}
    for line in lines:
        line.name = labels.get(line.key) or line.name or f"row {line.number}"
        if (first := seen.setdefault(line.name, line)) is not line:
            raise UsageError(
                f"{path} has two rows for {line.name}: {first.number} and {line.number}. "
                "Rename or remove one of them."
            )


@dataclass
class SheetImport:
    """One reading of the sheet. `deleted` are the keys of the rows that have been taken out."""

    store: Store
    sheet: Sheet
    decisions: Decisions
    rubric: Rubric
    entries: dict[str, Entry]
    build_rows: Callable[[], dict[str, Row]]
    notices: list[str] = field(default_factory=list)
    deleted: set[str] = field(default_factory=set)

    def run(self) -> None:
        """Record the decisions. A sheet that cannot be read is refused before any of them."""
        state = self.store.state
        if not self.sheet.path.exists() or self.sheet.is_as_written:
            return
        issues = {stamp: row for stamp, row in self.sheet.issues.items() if row.key in state.labels}
        lines, state.delimiter = read_sheet(self.sheet.path, self.rubric, issues)
        self.notices += find_owners(lines, state.labels, self.sheet.path)
        self._add_rows(lines)
        saved = {line.key: line.cells for line in lines}
        old_formats.adopt_sheet(self.store, self.sheet, self.entries, saved)
        if lines and all(map(self._is_newest, lines)):  # An older copy lacks the later rows.
            self.deleted = state.sheet.keys() - saved.keys()
        self._record(lines)
        if lines:
            self._note_lost_columns(lines[0])

    def _is_newest(self, line: SheetLine) -> bool:
        latest = self.sheet.latest(line.key)
        return latest is not None and line.issue in (None, latest)

    def _record(self, lines: list[SheetLine]) -> None:
        """Record the typed cells first, and then the answers, which may pass those cells on."""
        rows, answers, taken = self.build_rows(), [], []
        for line in lines:
            issue = self._issue_of(line)
            if not (typed := dict(self._typed(line, issue))):
                continue
            if line.key not in rows:
                self.notices.append(f"{line.name} has been set aside.")
                continue
            taken.append(replace(issue, taken=issue.taken | typed))
            if answer := typed.pop(ANSWER, ""):
                answers.append((line, answer, issue))
            self._record_cells(rows[line.key], line, issue, typed)
        rows = self.build_rows()
        for line, answer, issue in answers:
            self._settle(line, answer, issue, rows)
        self.sheet.remember(taken)

    def _record_cells(self, row: Row, line: SheetLine, issue: IssuedRow, typed: Cells) -> None:
        if REMARKS in typed and not line.issue and old_formats.format_1_rows(self.sheet):
            typed = old_formats.kept_private(typed, row)
        if changes := self._changes(row, line, issue, typed):
            columns = listed((subject.name for subject in changes), "and")
            self.decisions.record(f"Typed {columns}", changes, SHEET)

    def _note_lost_columns(self, line: SheetLine) -> None:
        issued = {name for issue in self.sheet.issues.values() for name in issue.cells}
        for name in self.rubric.columns:
            if name in issued and name not in line.cells:
                self.notices.append(f"{SHEET} had lost its column {name}, which is back.")

    def _add_rows(self, lines: list[SheetLine]) -> None:
        labels, taken = self.store.state.labels, stems_in_use(self.store)
        for line in lines:
            if not line.key:
                line.key = ADDED + line.name
                if line.key not in labels:
                    labels[line.key] = free_label(line.name, [""], taken)
                    self.entries[line.key] = Entry.added(line.key, labels[line.key])
        self.store.save_state()

    def _issue_of(self, line: SheetLine) -> IssuedRow:
        """Return what the line said before anyone typed. Without its row key, it is the newest."""
        if line.issue and line.issue.key == line.key:
            return line.issue
        latest = self.sheet.latest(line.key)
        if latest and not (line.issue and line.key.startswith(ADDED)):
            return latest
        stamp = digest([line.key, line.issue and line.issue.stamp])
        versions = self.entries[line.key].versions if line.key in self.entries else {WHOLE: ""}
        return self.sheet.issues.get(stamp) or IssuedRow(stamp, line.key, {}, [], versions)

    def _typed(self, line: SheetLine, issue: IssuedRow) -> Iterator[tuple[str, str]]:
        """Yield the cells that differ from the issue, and have not been taken in before."""
        newest = issue.stamp == self.store.state.sheet.get(line.key, issue.stamp)
        ours = [*issue.remarks, *(line.issue.remarks if line.issue else ())]
        cells = dict(line.cells)
        if REMARKS in cells:
            cells[REMARKS] = _without(cells[REMARKS], ours)
        row_columns = {*self.rubric.columns, TOTAL, REMARKS}
        if newest:  # A column of the marker's own that is gone has been deleted.
            own = issue.cells.keys() & self.decisions.of(line.key, CELL).keys()
            cells |= dict.fromkeys(own - row_columns - cells.keys(), "")
        for name, cell in cells.items():
            as_issued = same_cell(issue.cells.get(name, ""), cell)
            # An older copy that lacks what another copy brought is no reason to take that back.
            if name in issue.taken:
                if not same_cell(issue.taken[name], cell) and (newest or not as_issued):
                    yield name, cell
            elif not as_issued:
                yield name, cell

    def _changes(self, row: Row, line: SheetLine, issue: IssuedRow, typed: Cells) -> Changes:
        if TOTAL in typed and self._is_only_the_sum(row, line, typed):
            typed = typed | {TOTAL: ""}
        changes: Changes = {}
        for name, cell in typed.items():
            changes |= edits.set_cell(row, name, cell, "", issue.versions)
        return {cell: value for cell, value in changes.items() if value or self.decisions.get(cell)}

    def _is_only_the_sum(self, row: Row, line: SheetLine, typed: Cells) -> bool:
        """A total that was added up along with the marks, or copied with a row, decides nothing."""
        marks = math.fsum(number_in(line.cells.get(name, "")) or 0 for name in row.marks)
        sums = [marks, marks - round(marks * row.percent / 100, 2)]
        if typed.keys() & row.marks and any(
            same_cell(figure(total), typed[TOTAL]) for total in sums
        ):
            return True
        return any(
            same_cell(source.cells.get(TOTAL, ""), typed[TOTAL])
            and not self.decisions.get(Subject(source.key, CELL, TOTAL))
            for source in self._copied_from(line)
        )

    def _copied_from(self, line: SheetLine) -> Iterator[IssuedRow]:
        """Yield the rows of which this line may be a copy: by its row key, or by its marks."""
        if line.issue:
            if line.issue.key != line.key:
                yield line.issue
        elif line.key.startswith(ADDED):
            for key in self.store.state.sheet.keys() - {line.key}:
                if (issue := self.sheet.latest(key)) and self._has_the_marks_of(line, issue):
                    yield issue

    def _has_the_marks_of(self, line: SheetLine, issue: IssuedRow) -> bool:
        return all(
            same_cell(issue.cells.get(name, ""), line.cells.get(name, "-"))
            for name in self.rubric.exercises
        )

    def _settle(
        self, line: SheetLine, answer: str, issue: IssuedRow, rows: Mapping[str, Row]
    ) -> None:
        try:
            changes = edits.settle(rows[line.key], answer, rows, self.decisions, issue.versions)
        except UsageError as why:
            self.notices.append(f"Row {line.number} ({line.name}), column {ANSWER}: {why}.")
        else:
            self.decisions.record("Settled", changes, SHEET)


def _without(remarks: str, ours: list[str]) -> str:
    """Return the marker's part of a cell of remarks."""
    own = {part for remark in ours for part in remark.split("; ")}
    parts = remarks.split("; ")
    own |= set(map(through_windows, own))
    return "; ".join(filter(None, (_after(part, own) for part in parts)))


def _after(part: str, own: set[str]) -> str:
    """A marker may go on from the kit's remark with a comma or a full stop, or a bare semicolon."""
    if part in own:
        return ""
    ends = (
        len(remark)
        for remark in own
        if remark and part.startswith((f"{remark};", f"{remark}.", f"{remark},"))
    )
    return part[max(ends, default=-1) + 1 :].strip()
