"""Take what has been typed into grades.csv in, once, as decisions."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.gradebook import deciding
from cardkit.gradebook.decisions import CELL, Changes, Decisions, Subject
from cardkit.gradebook.entries import ADDED, WHOLE, Entry
from cardkit.gradebook.identity import free_label, stems_in_use
from cardkit.gradebook.private_remarks import kept_private
from cardkit.gradebook.rows import Row
from cardkit.gradebook.rubric import ANSWER, REMARKS, TOTAL, Rubric
from cardkit.gradebook.sheet import Cells, Issue, Sheet
from cardkit.gradebook.sheet_lines import Line, place, read_sheet
from cardkit.gradebook.spreadsheets import same_cell, through_windows
from cardkit.gradebook.store import SHEET, Store, digest
from cardkit.gradebook.tables import figure, number_in


@dataclass
class Intake:
    """One reading of the sheet. `deleted` are the keys of the rows that have been taken out."""

    store: Store
    sheet: Sheet
    decisions: Decisions
    rubric: Rubric
    entries: dict[str, Entry]
    reckon: Callable[[], dict[str, Row]]
    notices: list[str] = field(default_factory=list)
    deleted: set[str] = field(default_factory=set)

    def run(self) -> None:
        """Record the decisions. A sheet that cannot be read is refused before any of them."""
        state = self.store.state
        if not self.sheet.path.exists() or self.sheet.is_as_written:
            return
        issues = {stamp: one for stamp, one in self.sheet.issues.items() if one.key in state.labels}
        lines, state.delimiter = read_sheet(self.sheet.path, self.rubric, issues)
        self.notices += place(lines, state.labels, self.sheet.path)
        self._add_rows(lines)
        if state.written and not state.sheet:
            self._adopt_format_1(lines)
        latest = [self.sheet.latest(line.key) for line in lines]
        if lines and all(
            new and line.issue in (None, new) for line, new in zip(lines, latest, strict=True)
        ):
            self.deleted = state.sheet.keys() - {line.key for line in lines}
        rows, answers, taken = self.reckon(), [], []
        was_format_1 = bool(self.sheet.from_format_1())
        for line in lines:
            issue = self._issue_of(line)
            typed = dict(self._typed(line, issue))
            if not (row := rows.get(line.key)):
                self.notices += [f"{line.name} has been set aside." for _ in list(typed)[:1]]
                continue
            taken += [replace(issue, taken=issue.taken | typed)] if typed else []
            if answer := typed.pop(ANSWER, ""):
                answers.append((line, answer, issue))
            if was_format_1 and not line.issue and REMARKS in typed:
                typed = kept_private(typed, row)
            if changes := self._changes(row, line, issue, typed):
                columns = listed((subject.name for subject in changes), "and")
                self.decisions.record(f"Typed {columns}", changes, SHEET)
        rows = self.reckon()
        for line, answer, issue in answers:
            self._settle(line, answer, issue, rows)
        self.sheet.remember(taken)
        known = {name for issue in self.sheet.issues.values() for name in issue.cells}
        missing = [n for n in self.rubric.columns if lines and n in known - lines[0].cells.keys()]
        self.notices += [f"{SHEET} had lost its column {name}, which is back." for name in missing]

    def _add_rows(self, lines: list[Line]) -> None:
        labels, taken = self.store.state.labels, stems_in_use(self.store)
        for line in lines:
            if not line.key:
                line.key = ADDED + line.name
                if line.key not in labels:
                    labels[line.key] = free_label(line.name, [""], taken)
                    self.entries[line.key] = Entry.added(line.key, labels[line.key])
        self.store.save_state()

    def _adopt_format_1(self, lines: list[Line]) -> None:
        """It kept the kit's own cells of the last sheet, and after a crash of the one before."""
        state, shown, issues = self.store.state, {line.key: line.cells for line in lines}, []
        for key, entry in self.entries.items():
            olds = [one[entry.label] for one in (state.written, state.before) if entry.label in one]
            cells = {
                name: cell
                for old in olds[::-1]
                for name, cell in old.items()
                if old is olds[-1] or same_cell(cell, shown.get(key, {}).get(name, ""))
            }
            remarks = [old.get(REMARKS, "") for old in olds]
            cells.pop(REMARKS, None)
            issues += [Issue(digest(key), key, cells, remarks, entry.versions)] if olds else []
        self.sheet.remember(issues)
        state.sheet = {issue.key: issue.stamp for issue in issues}
        self.store.save_state()

    def _issue_of(self, line: Line) -> Issue:
        """Return what the line said before anyone typed. Without its row key, it is the newest."""
        if line.issue and line.issue.key == line.key:
            return line.issue
        latest = self.sheet.latest(line.key)
        if latest and not (line.issue and line.key.startswith(ADDED)):
            return latest
        stamp = digest([line.key, line.issue and line.issue.stamp])
        versions = self.entries[line.key].versions if line.key in self.entries else {WHOLE: ""}
        return self.sheet.issues.get(stamp) or Issue(stamp, line.key, {}, [], versions)

    def _typed(self, line: Line, issue: Issue) -> Iterator[tuple[str, str]]:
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

    def _changes(self, row: Row, line: Line, issue: Issue, typed: Cells) -> Changes:
        if TOTAL in typed and self._is_only_the_sum(row, line, typed):
            typed = typed | {TOTAL: ""}
        changes: Changes = {}
        for name, cell in typed.items():
            changes |= deciding.set_cell(row, name, cell, "", issue.versions)
        return {one: value for one, value in changes.items() if value or self.decisions.get(one)}

    def _is_only_the_sum(self, row: Row, line: Line, typed: Cells) -> bool:
        """A total that was added up along with the marks, or copied with a row, decides nothing."""
        marks = math.fsum(number_in(line.cells.get(name, "")) or 0 for name in row.marks)
        sums = [marks, marks - round(marks * row.percent / 100, 2)]
        if typed.keys() & row.marks and any(same_cell(figure(one), typed[TOTAL]) for one in sums):
            return True
        return any(
            same_cell(source.cells.get(TOTAL, ""), typed[TOTAL])
            and not self.decisions.get(Subject(source.key, CELL, TOTAL))
            for source in self._copied_from(line)
        )

    def _copied_from(self, line: Line) -> Iterator[Issue]:
        if line.issue or not line.key.startswith(ADDED):
            yield from [line.issue] if line.issue and line.issue.key != line.key else []
            return
        for issue in filter(
            None, map(self.sheet.latest, self.store.state.sheet.keys() - {line.key})
        ):
            cells = (
                (issue.cells.get(n, ""), line.cells.get(n, "-")) for n in self.rubric.exercises
            )
            if all(same_cell(*pair) for pair in cells):
                yield issue

    def _settle(self, line: Line, answer: str, issue: Issue, rows: Mapping[str, Row]) -> None:
        try:
            changes = deciding.settle(rows[line.key], answer, rows, self.decisions, issue.versions)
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
    ends = (len(one) for one in own if one and part.startswith((f"{one};", f"{one}.", f"{one},")))
    return part[max(ends, default=-1) + 1 :].strip()
