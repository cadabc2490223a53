"""The files beside a student's code, which that code may read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path, PurePosixPath

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.marking.hand_ins.documents import Document
from cardkit.marking.hand_ins.items import MEGABYTE, folder_items

MAX_DATA, MAX_DATA_FILES = 20 * MEGABYTE, 500
_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")
_LOADING = re.compile(r"^\s*(?:import|from|%run) (.*)", re.MULTILINE)
_MAX_LOOKED_AT = 5_000
_NEVER_PACKED = ("cardkit", "earlier", "solutions", "readme.txt", "printout.html", OWN_FILE)
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[sd]")

DataFiles = Mapping[str, bytes]
"""The contents of a hand-in's data files, by their paths in it."""


class Mentions:
    """The names of files and folders that some code quotes or imports, or that were typed in."""

    def __init__(self, documents: Iterable[Document]) -> None:
        texts: set[str] = set()
        for document in documents:
            for source in (source for kind, source in document.cells if kind == "code"):
                texts.update(_QUOTED.findall(source))
                texts.update(re.findall(r"[\w-]+", " ".join(_LOADING.findall(source))))
            for output in document.outputs:
                texts.update(word for word in output.printed.split() if "." in word[1:-1])
                texts.update(output.typed.split())
        self._names = {step.casefold() for text in texts for step in re.split(r"[/\\]+", text)}
        patterns = {_PLACEHOLDER.sub("*", name) for name in self._names}
        self._patterns = [one for one in patterns if re.fullmatch(r"[^ ]*\*[^ ]*\.\w+", one)]

    @property
    def go_up(self) -> bool:
        """Whether a path leads out of the code's own folder."""
        return ".." in self._names

    def files_under(self, folder: Path) -> Iterator[Path]:
        """Yield the files in a folder, and below it, that are named."""
        for item in islice(folder_items(folder, None), _MAX_LOOKED_AT):
            is_wanted = not item.name.endswith(".zip") and item.parts[0] not in _NEVER_PACKED
            if item.path and is_wanted and self.cover("/".join(item.parts)):
                yield item.path

    def cover(self, path: str) -> bool:
        """Whether a file is named: in full, by its stem, by its folder, or by a pattern."""
        file = PurePosixPath(path.casefold())
        return not self._names.isdisjoint([file.name, file.stem, *file.parts[-2:-1]]) or any(
            fnmatch(file.name, pattern) for pattern in self._patterns
        )


def within_the_limits(paths: Iterable[Path]) -> list[Path]:
    """Return as many of the files as a hand-in may hold, the smallest first."""
    chosen, room = [], MAX_DATA
    for size, path in sorted((path.stat().st_size, path) for path in set(paths))[:MAX_DATA_FILES]:
        if (room := room - size) >= 0:
            chosen.append(path)
    return chosen


def data_beside(path: Path, document: Document) -> DataFiles:
    """Return the files that a document names, from the folder of this path."""
    files = within_the_limits(Mentions([document]).files_under(path.parent))
    return {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files}
