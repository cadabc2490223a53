"""Parse notebooks and Python files, telling them apart by content and not by name."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from cardkit.common.notebooks import source_of
from cardkit.common.text import decode
from cardkit.marking.hand_ins.items import MEGABYTE, Item, UnreadableError, file_item
from cardkit.marking.hand_ins.notebooks import Notebook, read_notebook
from cardkit.marking.hand_ins.outputs import SavedOutput, saved_output
from cardkit.marking.hand_ins.pictures import Picture, pictures_in, without_pictures

MAX_CODE = MEGABYTE
_MAX_TEXT_CELL = 20_000
_CODE_ENDINGS = re.compile(r"\.(ipynb|pyw?)\b", re.IGNORECASE)
_DEFINITION = re.compile(r"^(def|class) \w+.*:", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """`cells` are pairs of a kind, such as "code" or "markdown", and a text."""

    name: str
    cells: list[tuple[str, str]]
    notebook: bool
    # No verdict depends on them, so they are left out of what is compared between runs.
    pictures: list[Picture] = field(default_factory=list, repr=False, compare=False)
    outputs: list[SavedOutput] = field(default_factory=list)

    @property
    def size(self) -> int:
        """How many characters it holds."""
        texts = [text for _, text in self.cells] + [one.data for one in self.pictures]
        return sum(map(len, texts))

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
