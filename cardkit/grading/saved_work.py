"""Find the files in a work folder that hold a student's answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cardkit.course.own import OWN_FILE
from cardkit.course.progress_file import find_progress_file
from cardkit.grading.hand_ins.documents import Document, as_document, named_like_code, read_code
from cardkit.grading.hand_ins.items import UnreadableError, file_item
from cardkit.grading.hand_ins.notebooks import Notebook
from cardkit.usage import UsageError


@dataclass(frozen=True, eq=False)
class SavedFile:
    """`when` is the time at which it was last saved, or else copied to where it is."""

    path: Path
    code: Notebook | str
    document: Document
    when: float

    @property
    def text(self) -> str:
        """All its cells."""
        return "\n".join(text for _, text in self.document.cells)


class SavedWork:
    """The notebooks and Python files in `exercises` and at the top of the folder."""

    def __init__(self, folder: Path) -> None:
        self._files: list[SavedFile] = []
        self._unreadable: dict[str, str] = {}
        for path in [*sorted(folder.glob("exercises/*")), *sorted(folder.glob("*"))]:
            hidden = path.name.startswith(".") or path.name == OWN_FILE
            if path.is_file() and named_like_code(path.name) and not hidden:
                try:
                    code, times = read_code(file_item(path)), path.stat()
                    when = max(times.st_mtime, times.st_ctime)
                    self._files.append(SavedFile(path, code, as_document(path.name, code), when))
                except UnreadableError as why:
                    self._unreadable[path.name] = str(why)

    def defining(self, exercises: Iterable[str]) -> list[SavedFile]:
        """Return the files that define one of the exercises, if only as a stub."""
        names = "|".join(exercises)
        defines = re.compile(rf"""\b(def|class) +({names})\b|check\(.*["']({names})["']""")
        return [file for file in self._files if defines.search(file.text)]

    def with_imports(self, files: Iterable[SavedFile]) -> list[SavedFile]:
        """Return the files, and then the student's own modules that they import."""
        chosen = list(files)
        modules = [file for file in self._files if file.path.suffix == ".py"]
        for file in chosen:  # It grows as it goes, so that a module's own imports are found.
            imported = re.findall(r"^\s*(?:from|import) +(\w+)", file.text, re.MULTILINE)
            chosen += [one for one in modules if one.path.stem in imported and one not in chosen]
        return chosen

    def saved_since(self, exercise: str, moment: float) -> bool:
        """Whether a file that defines the exercise is newer than that moment."""
        return any(file.when > moment for file in self.defining([exercise]))

    def left_out(self, stems: Iterable[str]) -> list[str]:
        """Return a sentence for each file of these lessons that could not be read."""
        wanted = tuple(stems)
        return [
            f"`{name}` {why}, so it is left out."
            for name, why in self._unreadable.items()
            if name.startswith(wanted)
        ]


def work_folder(start: Path) -> Path:
    """Return the top of the work folder that `start` lies in, or else the folder itself."""
    if not start.is_dir():
        raise UsageError(f"There is no folder {start}. Name your work folder.")
    start = start.resolve()
    if record := find_progress_file(start):
        return record.parent
    return start.parent if start.name in ("exercises", "solutions") else start
