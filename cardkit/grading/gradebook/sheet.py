"""grades.csv. It is read before it is written, so that whatever was typed into it is kept."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from cardkit.course.worked import BEGIN
from cardkit.grading.gradebook.rubric import Rubric
from cardkit.grading.gradebook.store import SHEET, Store, StudentRecord
from cardkit.grading.gradebook.tables import as_typed, figure, number_in, read_table, write_table
from cardkit.grading.hand_ins.readme import Readme
from cardkit.grading.text import keep_a_copy, one_line
from cardkit.usage import UsageError

Cells = dict[str, str]
NO_HAND_IN = "no hand-in has this name"


@dataclass
class Row:
    """`own` are the cells that the marker works out, and `typed` those that a person has set."""

    student: str
    own: Cells = field(default_factory=dict)
    typed: Cells = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    unreadable: bool = False

    @property
    def cells(self) -> Cells:
        """The row as it stands."""
        return self.own | self.typed

    @property
    def total(self) -> float | None:
        """The total, unless a mark cannot be read or there is nothing to go by."""
        nothing = self.unreadable and not any(
            number_in(cell) is not None for cell in self.typed.values()
        )
        return None if self.faults or nothing else number_in(self.cells["total"])


class Sheet:
    """Reads the folder's sheet, if it has one, and tells what has been typed into it."""

    def __init__(self, store: Store, rubric: Rubric) -> None:
        self._store, self._rubric = store, rubric
        self._marks = [*rubric.exercises, *rubric.by_hand]
        self._typed: dict[str, Cells] = {}
        self._others: list[str] = []
        self._delimiter = ","
        if (store.folder / SHEET).exists():
            self._read()

    def row(self, label: str, record: StudentRecord | None) -> Row:
        """Return a student's row, with the total worked out afresh."""
        row = Row(label, typed=self._typed.get(label, {}))
        remarks = list(_remarks(record, self._rubric)) if record else [NO_HAND_IN]
        row.unreadable = not (record and record.documents)
        for name, worth in self._rubric.exercises.items():
            result = record.results.get(name) if record else None
            row.own[name] = figure(worth if result and result.status == "passed" else 0)
            if record and name in record.unchecked:
                row.own[name] = ""
                if name not in row.typed:
                    row.faults.append(f"{name} has no mark")
        marks = []
        for name, most in (self._rubric.exercises | self._rubric.by_hand).items():
            marks.append(mark := number_in(row.cells.get(name) or "0"))
            if mark is None:
                row.faults.append(f"{name} is not a number")
            elif mark > most:
                remarks.append(f"{name} is above {figure(most)}")
        row.own["total"] = figure(math.fsum(mark or 0 for mark in marks))
        if number_in(row.cells["total"]) is None:
            row.faults.append("total is not a number")
        if changed := [name for name in row.own if name in row.typed]:
            remarks.append(f"changed by hand: {', '.join(changed)}")
        row.own["remarks"] = "; ".join([*remarks, *row.faults])
        return row

    def strays(self) -> list[Row]:
        """Return the rows that a person has added, or whose names no longer match."""
        labels = set(self._store.state.labels.values())
        return [self.row(label, None) for label in self._typed if label not in labels]

    def deleted(self) -> set[str]:
        """Return the students whose rows a person has taken out. A renamed row is no such one."""
        there, written = self._typed.keys(), self._store.state.written.keys()
        return written - there if there and there <= written else set()

    def write(self, rows: list[Row]) -> None:
        """Replace the sheet. One that has been typed into is first copied to `earlier`."""
        store, path = self._store, self._store.folder / SHEET
        others = [name for name in self._others if any(name in row.typed for row in rows)]
        columns = [*self._marks, "total", "remarks", *others]
        lines = [["student", *columns]]
        for row in rows:
            cells = row.cells
            cells["remarks"] = "; ".join(
                filter(None, [row.own["remarks"], row.typed.get("remarks")])
            )
            for name in [*self._marks, "total"]:
                if (mark := number_in(cells.get(name, ""))) is not None:
                    cells[name] = figure(mark).replace(".", "," if self._delimiter == ";" else ".")
            lines.append([row.student, *(cells.get(name, "") for name in columns)])
        if any(self._typed.values()):
            keep_a_copy(path, store.earlier)
        # Whichever of the two sheets a crash leaves behind, its cells are known for the marker's.
        state = store.state
        state.before, state.written = (
            state.before or state.written,
            {r.student: r.own for r in rows},
        )
        store.save_state()
        write_table(path, lines, self._delimiter)
        state.before = {}
        store.save_state()

    def _read(self) -> None:
        path, state = self._store.folder / SHEET, self._store.state
        table = read_table(
            path, lambda row, _: "student" in map(str.lower, row), "a student column"
        )
        known = {name.lower(): name for name in ("student", "total", "remarks", *self._marks)}
        header = [
            known.get(name.lower(), as_typed(name) or f"column {number}")
            for number, name in enumerate(table.header, start=1)
        ]
        if twice := [name for name in header if header.count(name) > 1]:
            raise UsageError(f"{path} has two columns called {twice[0]}. Rename one of them.")
        self._others = [name for name in header if name not in known.values()]
        self._delimiter = table.delimiter
        for number, line in enumerate(table.rows, start=1):
            cells = {name: as_typed(cell).strip() for name, cell in zip(header, line, strict=True)}
            label = self._label(one_line(cells.pop("student"))) or f"row {number}"
            if label in self._typed and "?" in label:
                meant = [one for one in state.labels.values() if _through_windows(one) == label]
                raise UsageError(
                    f"{path} was saved in a way that turned several names into {label}. Type them "
                    f"in again ({', '.join(meant)}), and save it as CSV UTF-8."
                )
            if label in self._typed:
                raise UsageError(f"{path} has two rows for {label}. Rename or remove one of them.")
            olds = [rows[label] for rows in (state.written, state.before) if label in rows]
            self._typed[label] = self._typed_into(cells, olds)

    def _typed_into(self, cells: Cells, olds: list[Cells]) -> Cells:
        typed = {
            name: cell
            for name, cell in cells.items()
            if cell and not any(_alike(cell, old.get(name)) for old in olds)
        }
        # A marker may well add up the row as they go. Such a total is no decision of its own.
        marks = [number_in(cells.get(name) or "0") for name in self._marks]
        if _alike(typed.get("total", ""), figure(math.fsum(mark or 0 for mark in marks))):
            del typed["total"]
        ours = {remark for old in olds for remark in old.get("remarks", "").split("; ")}
        ours |= set(map(_through_windows, ours))
        theirs = [
            part for part in typed.pop("remarks", "").split("; ") if part and part not in ours
        ]
        return typed | ({"remarks": "; ".join(theirs)} if theirs else {})

    def _label(self, name: str) -> str:
        """Excel drops the zeros of 007, and its plain CSV turns other scripts into ???."""
        labels = self._store.state.labels.values()
        if name in labels:
            return name
        near = [one for one in labels if _alike(name, one) or _through_windows(one) == name]
        return near[0] if len(near) == 1 else name


def _alike(cell: str, other: str | None) -> bool:
    number = number_in(cell)
    return cell == other or (number is not None and number == number_in(other or ""))


def _through_windows(text: str) -> str:
    return text.encode("cp1252", "replace").decode("cp1252")


def _remarks(record: StudentRecord, rubric: Rubric) -> Iterator[str]:
    if record.late:
        yield "late"
    if record.replaces:
        yield f"replaces a hand-in of this name from {record.replaces}"
    if partner := Readme.parse(record.readme).partner:
        yield f"partner: {partner}"
    yield from (f"unreadable: {problem}" for problem in record.problems)
    if not record.documents:
        return
    results = [record.results.get(name) for name in rubric.exercises]
    if None in results:
        yield "not marked on every exercise, so run grade on this hand-in again"
    elif all(result and result.status == "not started" for result in results):
        yield "no answers found"
    yield from dict.fromkeys(result.remark for result in results if result and result.remark)
    if any(BEGIN in source for document in record.documents for _, source in document.cells):
        yield "has the markers of a solution notebook"
