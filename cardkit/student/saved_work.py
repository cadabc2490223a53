"""Find the files in a work folder that hold a student's answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.usage import UsageError
from cardkit.marking.hand_ins.data_files import Mentions, within_the_limits
from cardkit.marking.hand_ins.documents import Document, as_document, named_like_code, read_code
from cardkit.marking.hand_ins.items import UnreadableError, file_item
from cardkit.marking.hand_ins.notebooks import Notebook
from cardkit.student.progress_file import find_progress_file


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


@dataclass
class Bundle:
    """Code files and the data that they name, by their paths in a hand-in.

    `too_large` are the data files for which there is no room.
    """

    code: dict[str, SavedFile] = field(default_factory=dict)
    data: dict[str, bytes] = field(default_factory=dict)
    too_large: list[Path] = field(default_factory=list)

    @property
    def documents(self) -> list[Document]:
        """The code files under those paths."""
        return [replace(file.document, name=name) for name, file in self.code.items()]


class SavedWork:
    """The notebooks and Python files in `exercises` and at the top of the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[Path, SavedFile | None] = {}
        self._unreadable: dict[str, str] = {}
        paths = [*sorted(folder.glob("exercises/*")), *sorted(folder.glob("*"))]
        shown = (one for one in paths if not one.name.startswith(".") and one.name != OWN_FILE)
        self._files = [file for path in shown if (file := self._code_at(path))]

    def _code_at(self, path: Path) -> SavedFile | None:
        if path not in self._read and path.is_file() and named_like_code(path.name):
            try:
                code, times = read_code(file_item(path)), path.stat()
                when = max(times.st_mtime, times.st_ctime)
                self._read[path] = SavedFile(path, code, as_document(path.name, code), when)
            except UnreadableError as why:
                self._read[path], self._unreadable[path.name] = None, str(why)
        return self._read.get(path)

    def defining(self, exercises: Iterable[str]) -> list[SavedFile]:
        """Return the files that define or check one of the exercises, if only as a stub."""
        names = "|".join(exercises)
        defines = re.compile(rf"(?m)(\b(def|class) +|\bcheck\(.*\b)({names})\b|^({names}) *=")
        return [file for file in self._files if defines.search(file.text)]

    def bundle(self, files: Iterable[SavedFile]) -> Bundle:
        """Return the files with all that they import, run or name.

        They lie side by side in it, unless a path in their code needs the work folder's layout.
        """
        chosen = list(files)
        homes = {file.path: file.path.parent for file in chosen}
        keeps_the_layout = False
        for file in chosen:  # It grows as it goes, so that a module's own imports are found.
            mentions, home = Mentions([file.document]), homes[file.path]
            near = list(mentions.files_under(home))
            far = [*mentions.files_under(self._folder)] if mentions.go_up else []
            far = [path for path in far if path not in near and path.suffix != ".ipynb"]
            keeps_the_layout |= bool(far)
            modules = [one.path for one in self._files if one.path.suffix == ".py"]
            for path in [*near, *far, *(one for one in modules if mentions.cover(one.name))]:
                homes.setdefault(path, home if path in near else path.parent)
                if (code := self._code_at(path)) and code not in chosen:
                    chosen.append(code)
        return self._laid_out(homes, keeps_the_layout)

    def _laid_out(self, homes: dict[Path, Path], keeps_the_layout: bool) -> Bundle:
        bundle = Bundle()
        fitting = within_the_limits(path for path in homes if not self._code_at(path))
        for path, home in homes.items():
            name = path.relative_to(self._folder if keeps_the_layout else home).as_posix()
            name = f"top_{name}" if name in {*bundle.code, *bundle.data} else name
            if code := self._code_at(path):
                bundle.code[name] = code
            elif path in fitting:
                bundle.data[name] = path.read_bytes()
            else:
                bundle.too_large.append(path)
        return bundle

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
