"""Read the cells of a notebook, whether they are plain JSON or nbformat's nodes.

Notebooks pass through many editors, so a missing or odd field reads as empty.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Cell = Mapping[str, Any]

PIXELS = r"(?<=data:image/png;base64,)[\w+/=]+"
"""Matches a chart inside HTML. Its bytes vary with the fonts and the libraries that drew it."""


def read_cells(path: Path) -> list[dict[str, Any]]:
    """Return the cells of a trusted notebook. A hand-in is streamed by the marker instead."""
    return list(json.loads(path.read_bytes())["cells"])


def joined(lines: object) -> str:
    """Return a text field, which a notebook stores either whole or as a list of lines."""
    text = "".join(map(str, lines)) if isinstance(lines, list) else str(lines or "")
    return text.replace("\r\n", "\n").encode("utf-8", "replace").decode("utf-8")


def source_of(cell: Cell) -> str:
    """Return a cell's code or text."""
    return joined(cell.get("source"))


def is_code(cell: Cell) -> bool:
    """Whether a cell holds code, rather than Markdown or raw text."""
    return cell.get("cell_type") == "code"


def code_sources(cells: Iterable[Cell]) -> list[str]:
    """Return the source of each code cell."""
    return [source_of(cell) for cell in cells if is_code(cell)]


def tags_of(cell: Cell) -> list[str]:
    """Return a cell's tags."""
    return list(cell.get("metadata", {}).get("tags", ()))


def outputs_of(cell: Cell) -> list[dict[str, Any]]:
    """Return the outputs that were saved with a cell."""
    return list(cell.get("outputs") or ())


def output_data(output: Mapping[str, Any]) -> dict[str, Any]:
    """Return the forms of a displayed value, by MIME type. Printed text and errors have none."""
    data = output.get("data")
    return data if isinstance(data, dict) else {}


def output_text(output: Mapping[str, Any]) -> str:
    """Return what an output says as plain text."""
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    return joined(output.get("text") or output_data(output).get("text/plain") or error)
