"""A student's notebooks and Python files, and the data files that their code names."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path, PurePosixPath

from cardkit.catalogue.own_exercises import OWN_FILE
from cardkit.common.notebooks import source_of
from cardkit.common.text import decode
from cardkit.marking.hand_ins.items import MEGABYTE, Item, UnreadableError, file_item, folder_items
from cardkit.marking.hand_ins.notebooks import (
    Notebook,
    Picture,
    SavedOutput,
    pictures_in,
    read_notebook,
    saved_output,
    without_pictures,
)

MAX_CODE = MEGABYTE
_MAX_TEXT_CELL = 20_000
_CODE_ENDINGS = re.compile(r"\.(ipynb|pyw?)\b", re.IGNORECASE)
_DEFINITION = re.compile(r"^(def|class) \w+.*:", re.MULTILINE)

MAX_DATA, MAX_DATA_FILES = 20 * MEGABYTE, 500
_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")
_LOADING = re.compile(r"^\s*(?:import|from|%run) (.*)", re.MULTILINE)
_MAX_LOOKED_AT = 5_000
_NEVER_PACKED = (
    *("cardkit", "earlier", "solutions"),
    *("readme.txt", "printout.html", "pytest.ini", OWN_FILE),
)
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[sd]")

DataFiles = Mapping[str, bytes]
"""The contents of a hand-in's data files, by their paths in it."""


@dataclass(frozen=True)
class Document:
    """A notebook, or a Python file as one cell.

    `cells` are pairs of a kind, such as "code" or "markdown", and a text.
    """

    name: str
    cells: list[tuple[str, str]]
    notebook: bool
    # No verdict depends on them, so they are left out of what is compared between runs.
    pictures: list[Picture] = field(default_factory=list, repr=False, compare=False)
    outputs: list[SavedOutput] = field(default_factory=list)

    @property
    def size(self) -> int:
        """How many characters it holds."""
        texts = [text for _, text in self.cells] + [picture.data for picture in self.pictures]
        return sum(map(len, texts))

    @property
    def code(self) -> str:
        """All its code. That of a Python file is exactly its text."""
        return "\n".join(text for kind, text in self.cells if kind == "code")

    @property
    def is_signed(self) -> bool:
        """Whether it begins with the cell that packing adds."""
        return any(kind == "raw" and text.startswith("# Name: ") for kind, text in self.cells[:1])

    def place(self, cell: int) -> str:
        """Say where a cell is in the student's own copy, which lacks the one that packing adds."""
        if not self.notebook:
            return self.name
        return f"{self.name}, cell {cell + 1 - self.is_signed}"


def named_like_code(name: str) -> bool:
    """Whether the name promises a notebook or Python, as `lab1.IPYNB.json` does."""
    return bool(_CODE_ENDINGS.search(name))


def may_be_code(name: str) -> bool:
    """Whether a file of this name might hold a notebook or Python."""
    plain = "." not in name or name.lower().endswith((".txt", ".json"))
    return named_like_code(name) or (plain and not name.lower().startswith("readme"))


def document_at(path: Path) -> Document:
    """Return the notebook or Python file at a path, or raise UnreadableError."""
    try:
        item = file_item(path)
    except OSError:
        raise UnreadableError("cannot be opened") from None
    return as_document(item.name, read_code(item))


def read_code(item: Item) -> Notebook | str:
    """Return a notebook without any flood of output, or the text of a Python file."""
    start = (decode(item.read(only=1000)).lstrip() or decode(item.read()).lstrip())[:20].lower()
    if not start:
        raise UnreadableError("is empty")
    if start.startswith("{"):
        return read_notebook(item)
    text = decode(item.read())
    is_python = re.search(r"\.pyw?\b", item.name, re.IGNORECASE) or _DEFINITION.search(text)
    if "\0" in text or start.startswith(("<", "%pdf")) or not is_python:
        raise UnreadableError("is neither a notebook nor Python")
    return text


def as_document(name: str, code: Notebook | str) -> Document:
    """Return the cells of a notebook, or a Python file as one cell."""
    if isinstance(code, str):
        document = Document(name, [("code", code)], notebook=False)
    else:
        document = Document(name, [], notebook=True)
        for number, cell in enumerate(code.cells):
            kind, text = str(cell.get("cell_type")), source_of(cell)
            if kind != "code":
                document.pictures.extend(pictures_in(number, cell))
                if len(text := without_pictures(text)) > _MAX_TEXT_CELL:
                    text = f"{text[:_MAX_TEXT_CELL]}\n… and so on"
            elif output := saved_output(number, cell):
                document.outputs.append(output)
            document.cells.append((kind, text))
    if sum(len(text) for _, text in document.cells) > MAX_CODE:
        raise UnreadableError(f"has more than {MAX_CODE // MEGABYTE} MB of code")
    return document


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
        self._patterns = [glob for glob in patterns if re.fullmatch(r"[^ ]*\*[^ ]*\.\w+", glob)]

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
