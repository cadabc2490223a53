"""Keep a results folder open between requests, though it is held only during each."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.results_folder import ResultsFolder, require_marks
from cardkit.gradebook.rows import Row
from cardkit.gradebook.store import RUBRIC, digest, holding

_WATCHED = (RUBRIC, ".cardkit/state.json", ".cardkit/decisions.jsonl", ".cardkit/records")


class DeskSession:
    """`rows` go by `handle`. `trouble` is why the sheet is behind the decisions, if it is."""

    def __init__(self, folder: Path, marker: str) -> None:
        require_marks(folder)
        self._folder, self._marker = folder, marker
        self._seen: object = None
        self.marks: ResultsFolder
        self.rows: dict[str, Row] = {}
        self.notices: list[str] = []
        self.trouble = ""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the folder, and first catch up with whatever else has changed it."""
        with holding(self._folder):
            if stale := self._seen != self._signature():
                self.marks = ResultsFolder.at(self._folder, self._marker)
            if stale or self.trouble or not self.marks.sheet.is_as_written:
                self._seen = None  # In case the sheet is refused.
                self.notices = self.marks.take_in().notices
                self.publish()
            try:
                yield
            finally:
                self._seen = self._signature()

    def publish(self) -> None:
        """Write out what follows from the decisions. A sheet that is open in Excel can wait."""
        try:
            rows, self.trouble = self.marks.publish(), ""
        except UsageError as why:
            rows, self.trouble = self.marks.rows(), f"Your decisions are saved, but {why}"
        self.rows = {handle(key): row for key, row in rows.items()}

    def _signature(self) -> object:
        found = []
        for name in _WATCHED:
            with suppress(FileNotFoundError):
                stat = (self._folder / name).stat()
                found.append((name, stat.st_mtime_ns, stat.st_size))
        return found


def handle(key: str) -> str:
    """Return what stands for a hand-in in the page, where its name may be hidden."""
    return digest(key)
