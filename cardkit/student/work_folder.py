"""Find the student's work folder, and keep each exercise's last verdict in its progress file."""

import json
from itertools import count
from pathlib import Path
from typing import Any

from cardkit.catalogue.own_exercises import find_own
from cardkit.common.files import replace
from cardkit.common.usage import NewerFormatError, UsageError, require_known_format
from cardkit.runner.kernel import PAGE, notebook_shell
from cardkit.runner.shared_state import current_folder

# Its presence makes a folder a work folder.
FILE_NAME = ".cardkit-progress.json"
FORMAT = 1
SOLUTIONS = "solutions"

ProgressEntry = dict[str, Any]
"""A `status`, and perhaps the fingerprint of the `code`, the time at which it was last `checked`,
and a digest of the `saved` code that the status has been brought up to date with."""

_AT_IMPORT = current_folder()
# In a browser, each look at a file is a request to the page.
_in_a_course = set[Path]()


class UnreadableProgressError(Exception):
    """The progress file is there, but this version cannot use it."""


def create_progress_file(folder: Path) -> None:
    """Give a work folder an empty record, unless it has one."""
    if not (folder / FILE_NAME).exists():
        _write(folder / FILE_NAME, {"format": FORMAT, "exercises": {}})


class Progress:
    """An entry for each exercise. Outside a work folder they last as long as the kernel does."""

    def __init__(self) -> None:
        self._unsaved: dict[str, ProgressEntry] = {}

    def entries(self, folder: Path) -> tuple[dict[str, ProgressEntry], str]:
        """Return the entries, and a warning if the saved ones could not be read."""
        saved, warning = {}, ""
        if path := find_progress_file(folder):
            try:
                saved = _read(path)["exercises"]
            except (OSError, UnreadableProgressError) as error:
                warning = f"Your saved progress could not be read: {error}"
        return _merged(saved, self._unsaved), warning

    def note(self, folder: Path, entries: dict[str, ProgressEntry]) -> str:
        """Update these entries. Return a warning if that needed the student's attention."""
        self._unsaved = _merged(self._unsaved, entries)
        return self.save(folder) if PAGE.saves_progress_at_once else ""

    def save(self, folder: Path) -> str:
        """Write the entries that are new to the work folder's file, and return any warning."""
        path, warning = find_progress_file(folder) if self._unsaved else None, ""
        if path is None:
            return ""
        try:
            try:
                contents = _read(path)
            except _DamagedError:
                contents = {"format": FORMAT, "exercises": {}}
                warning = f"Your progress file was damaged. It is kept as {_set_aside(path).name}."
            _write(path, contents | {"exercises": _merged(contents["exercises"], self._unsaved)})
        except (OSError, UnreadableProgressError) as error:
            return f"This result could not be added to your saved progress: {error}"
        self._unsaved.clear()
        return warning


PROGRESS = Progress()


def _merged(
    old: dict[str, ProgressEntry], new: dict[str, ProgressEntry]
) -> dict[str, ProgressEntry]:
    return old | {name: old.get(name, {}) | entry for name, entry in new.items()}


class _DamagedError(UnreadableProgressError):
    pass


def find_progress_file(here: Path) -> Path | None:
    """Look beside the notebook and one folder up. Solutions and slides earn no progress."""
    if here.name == SOLUTIONS or not PAGE.keeps_progress:
        return None
    paths = [here / FILE_NAME, here.parent / FILE_NAME]
    return next((path for path in paths if path.is_file()), None)


def _read(path: Path) -> dict[str, Any]:
    try:
        contents: dict[str, Any] = json.loads(path.read_bytes())  # Bytes, to allow for a BOM.
        require_known_format(contents["format"], FORMAT, path.name)
        if all(isinstance(entry["status"], str) for entry in contents["exercises"].values()):
            return contents
    except NewerFormatError as error:
        raise UnreadableProgressError(str(error)) from None
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise _DamagedError(f"{path.name} is damaged. Your next check will start a new one.")


def _write(path: Path, contents: dict[str, Any]) -> None:
    replace(path, json.dumps(contents, indent=1) + "\n")


def _set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def home() -> Path:
    """Return the first that belongs to a course: where the kernel began, here, or at the import."""
    began = getattr(notebook_shell(), "starting_dir", "")
    places = [Path(place) for place in (began, current_folder(), _AT_IMPORT) if place]
    for place in places:
        is_known = place in _in_a_course or place.name == SOLUTIONS
        if is_known or find_progress_file(place) or find_own(place):
            _in_a_course.add(place)
            return place
    return Path(current_folder() or _AT_IMPORT)


def top_of_work_folder(start: Path) -> Path:
    """Return the top of the work folder that `start` lies in, or else the folder itself."""
    if not start.is_dir():
        raise UsageError(f"There is no folder {start}. Name your work folder.")
    start = start.resolve()
    if record := find_progress_file(start):
        return record.parent
    return start.parent if start.name in ("exercises", SOLUTIONS) else start
