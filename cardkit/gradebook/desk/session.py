"""Keep a results folder open between requests, and answer each without going through the class.

An action is saved in the log of decisions at once, and only the rows that it bears on are worked
out again. The sheet, the pages and the report follow in `write_up`, while the marker is reading.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.decisions import CELL, COMMENT, CRITERION, DISMISSED, NOTE
from cardkit.gradebook.results_folder import ResultsFolder, require_marks
from cardkit.gradebook.rows import Row
from cardkit.gradebook.store import RUBRIC, SHEET, FolderInUseError, Store, digest, holding

_HAND_INS = (RUBRIC, ".cardkit/records", ".cardkit/class-list.csv")
_SHEET = (SHEET, ".cardkit/state.json")

Order = dict[str, int]
"""Handles, each with its place from 1."""


class DeskSession:
    """The state that the desk keeps between requests: the open folder and its rows.

    `rows` go by `handle`, and so do the sets of those that are `on_hold` and `unfinished`.

    While another run has the folder, the desk `is_a_guest`: it shows the work as it was, and adds
    only to the log. `trouble` is why the sheet cannot be written, if it cannot.
    """

    def __init__(self, folder: Path, marker: str) -> None:
        require_marks(folder)
        self._folder, self._marker = folder, marker
        self.marks: ResultsFolder
        self.rows: dict[str, Row] = {}
        self.on_hold: set[str] = set()
        self.unfinished: set[str] = set()
        # The orders in which the class has been listed, and the one that gives no name away.
        self.orders: dict[object, Order] = {}
        self.numbers: Order = {}
        self.notices: list[str] = []
        self.trouble = ""
        # The fingerprint of the last export from here, what there was to say of it, and its files.
        self.exported: tuple[str, list[str], list[Path]] | None = None
        self.is_a_guest = False
        self.is_written_up = False
        self._is_sheet_behind = True
        self._actions_applied = 0
        self._seen: dict[object, object] = {}
        with holding(folder):
            self._catch_up()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the folder if it is free, and catch up with whatever else has changed it."""
        with ExitStack() as locks:
            try:
                locks.enter_context(holding(self._folder, wait=False))
            except FolderInUseError:
                self.is_a_guest = True
            else:
                self.is_a_guest = False
                self._catch_up()
            locks.enter_context(self.marks.decisions.held())
            self.update_rows()
            yield

    def update_rows(self) -> None:
        """Work out afresh the rows on which the new decisions bear."""
        decisions = self.marks.decisions
        new = decisions.actions[self._actions_applied :]
        keys = set()
        for subject in (
            subject for action in new for subject in decisions.original(action).changes
        ):
            if subject.kind in (CELL, NOTE, DISMISSED):
                keys.add(subject.key)
            elif subject.kind in (COMMENT, CRITERION):
                keys |= {use.key for use in decisions.uses[subject.name]}
            else:
                self._build_all_rows()
                return
        if new:
            shown = filter(None, (self.rows.get(handle(key)) for key in keys))
            self._take(map(self.marks.with_new_marks, shown))

    def write_up(self, seconds: float = float("inf")) -> None:
        """Write what follows from the decisions, for about so long. The session must be held."""
        if self.is_written_up or self.is_a_guest:
            return
        try:
            self._write_until(time.monotonic() + seconds)
        except OSError as why:
            self.trouble = f"Your decisions are saved, but a page cannot be written: {why}"

    def _write_until(self, end: float) -> None:
        if self._is_sheet_behind:
            self._write_sheet()
            if time.monotonic() > end and not self.trouble:
                return
        rows = self.rows_by_key()
        is_done = self.marks.reports.write(rows, self.marks.missing(rows), end)
        if is_done and not self._is_sheet_behind:
            self.is_written_up, self.trouble = True, ""

    def rows_by_key(self) -> dict[str, Row]:
        """Return the rows as the results folder gives them."""
        return {row.entry.key: row for row in self.rows.values()}

    def _write_sheet(self) -> None:
        """A sheet that is open in Excel can wait."""
        try:
            self.marks.sheet.write(list(self.rows.values()), self.marks.rubric)
        except (UsageError, OSError) as why:
            self.trouble = f"Your decisions are saved, but {why}"
        else:
            self.trouble, self._is_sheet_behind = "", False
            self._seen[_SHEET] = self._signature(_SHEET)

    def _catch_up(self) -> None:
        now: dict[object, object] = {names: self._signature(names) for names in (_HAND_INS, _SHEET)}
        if now == self._seen:
            return
        is_new = now[_HAND_INS] != self._seen.get(_HAND_INS) or not self._adopt_the_state()
        if is_new:
            self.marks = ResultsFolder.at(self._folder, self._marker)
        if is_new or not self.marks.sheet.is_as_written:
            self._seen = {}  # In case the sheet is refused.
            self.notices = self.marks.take_in().notices
            self._build_all_rows()
        self._seen = now

    def _adopt_the_state(self) -> bool:
        """Take note that another desk has written the sheet. Say if that is all that is new."""
        old, new = self.marks.store.state, Store(self._folder).state
        if (old.labels, old.unread, old.unmarked) != (new.labels, new.unread, new.unmarked):
            return False
        self.marks.store.state = new
        self.marks.sheet.catch_up()
        return True

    def _build_all_rows(self) -> None:
        rows = self.marks.rows()
        self.rows, self.on_hold, self.unfinished, self.orders = {}, set(), set(), {}
        self._take(rows.values())
        self.numbers = in_order(sorted(self.rows))

    def _take(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.rows[student := handle(row.entry.key)] = row
            self.on_hold.discard(student)
            self.unfinished.discard(student)
            if row.holds:
                self.on_hold.add(student)
            if row.holds or row.waiting(self.marks.rubric):
                self.unfinished.add(student)
        self._actions_applied = len(self.marks.decisions.actions)
        self._is_sheet_behind, self.is_written_up = True, False

    def _signature(self, names: Iterable[str]) -> object:
        found = []
        for name in names:
            with suppress(FileNotFoundError):
                stat = (self._folder / name).stat()
                found.append((name, stat.st_ino, stat.st_mtime_ns, stat.st_size))
        return found


def handle(key: str) -> str:
    """Return what stands for a hand-in in the page, where its name may be hidden."""
    return digest(key)


def in_order(handles: Iterable[str]) -> Order:
    """Number some handles."""
    return {student: place for place, student in enumerate(handles, start=1)}
