"""Parse notebooks and Python files, telling them apart by content and not by name."""

import json
import re
from dataclasses import dataclass
from typing import Any

from cardkit.grading.hand_ins.items import MEGABYTE, UnreadableError
from cardkit.grading.text import decode

MAX_CODE = MEGABYTE
_CODE_ENDINGS = re.compile(r"\.(ipynb|pyw?)\b", re.IGNORECASE)
_DEFINITION = re.compile(r"^(def|class) \w+.*:", re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """`cells` are pairs of a kind, such as "code" or "markdown", and a text."""

    name: str
    cells: list[tuple[str, str]]
    notebook: bool

    def place(self, cell: int) -> str:
        """Say where a cell is in the student's own copy, which lacks the one that packing adds."""
        if not self.notebook:
            return self.name
        kind, text = self.cells[0]
        signed = kind == "raw" and text.startswith("# Name: ")
        return f"{self.name}, cell {cell + 1 - signed}"


def named_like_code(name: str) -> bool:
    """Whether the name promises a notebook or Python, as `lab1.IPYNB.json` does."""
    return bool(_CODE_ENDINGS.search(name))


def may_be_code(name: str) -> bool:
    """Whether a file of this name might hold a notebook or Python."""
    plain = "." not in name or name.lower().endswith((".txt", ".json"))
    return named_like_code(name) or (plain and not name.lower().startswith("readme"))


def notebook_cells(data: bytes) -> list[dict[str, Any]]:
    """Return a notebook's cells as they are stored. It need not be valid in other ways."""
    try:
        stored = json.loads(decode(data), strict=False)
    except (ValueError, RecursionError):
        raise UnreadableError("is cut off or damaged") from None
    cells = stored.get("cells") if isinstance(stored, dict) else None
    if not isinstance(cells, list):
        raise UnreadableError("is not a notebook")
    return [cell for cell in cells if isinstance(cell, dict)]


def joined(lines: object) -> str:
    """Return a notebook's text, which is stored whole or as a list of lines."""
    text = "".join(map(str, lines)) if isinstance(lines, list) else str(lines or "")
    return text.replace("\r\n", "\n").encode("utf-8", "replace").decode("utf-8")


def read_document(name: str, data: bytes) -> Document:
    """Return the cells of a notebook, or a Python file as one cell."""
    text = decode(data)
    start = text.lstrip()[:20].lower()
    if not start:
        raise UnreadableError("is empty")
    if start.startswith("{"):
        stored = notebook_cells(data)
        cells = [(str(cell.get("cell_type")), joined(cell.get("source"))) for cell in stored]
    elif "\0" in text or start.startswith(("<", "%pdf")):
        raise UnreadableError("is neither a notebook nor Python")
    elif re.search(r"\.pyw?\b", name, re.IGNORECASE) or _DEFINITION.search(text):
        cells = [("code", text)]
    else:
        raise UnreadableError("is neither a notebook nor Python")
    # A picture pasted into a text cell can be huge, and no answer is that far down in one.
    cells = [(kind, source if kind == "code" else source[:20_000]) for kind, source in cells]
    if sum(len(source) for _, source in cells) > MAX_CODE:
        raise UnreadableError(f"has more than {MAX_CODE // MEGABYTE} MB of code")
    return Document(name, cells, notebook=start.startswith("{"))
