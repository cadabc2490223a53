"""Make the copy of a notebook that the slides' template is given. It is never saved."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode, from_dict, v4

from cardkit.release.projector import slide_kernel
from cardkit.release.projector.listings import listing, only_prepares, reminder

_BREAKS = ("slide", "subslide")
_UNSEEN = ("skip", "notes")
_HEADING = re.compile(r"#{1,6} ")


def as_slides(notebook: NotebookNode, scratch: Path | None = None) -> NotebookNode:
    """Return a copy whose cells each have a slide type, and whose code cells have a listing.

    Its first cell, which is skipped, prepares the kernel and moves it to any `scratch` folder.
    """
    notebook = copy.deepcopy(notebook)
    cells = [cell for cell in notebook.cells if cell.source.strip() and cell.cell_type != "raw"]
    if not any(slide_type(cell) in _BREAKS for cell in cells):
        cells = [part for cell in cells for part in _sections(cell)]
        _add_breaks(cells)
    earlier, in_sight = list[str](), 0
    for cell in cells:
        _set_type(cell, kind := slide_type(cell) or "-")
        if kind in _BREAKS:
            in_sight = 0
        if cell.cell_type == "code":
            cell.metadata.listing = listing(cell.source)
            cell.metadata.reminder = reminder(cell.source, earlier, in_sight)
            if kind not in _UNSEEN and "raises-exception" not in cell.metadata.get("tags", ()):
                earlier.append(cell.source)
                in_sight += 1
    folder = str(scratch) if scratch else None
    set_up = v4.new_code_cell(
        f"__import__('importlib').import_module({slide_kernel.__name__!r}).prepare({folder!r})"
    )
    _set_type(set_up, "skip")
    notebook.cells = [set_up, *cells]
    return notebook


def slide_type(cell: NotebookNode) -> str:
    """Return the cell's part in the slides, or nothing if it just follows the cell before."""
    about = cell.metadata.get("slideshow")
    kind = about.get("slide_type") if isinstance(about, dict) else None
    return str(kind) if kind in (*_BREAKS, *_UNSEEN, "fragment") else ""


def _set_type(cell: NotebookNode, kind: str) -> None:
    cell.metadata.slideshow = from_dict({"slide_type": kind})


def _sections(cell: NotebookNode) -> Iterator[NotebookNode]:
    """Cut a text cell before each heading that is not inside a block of code or a fold."""
    if cell.cell_type != "markdown" or slide_type(cell):
        yield cell
        return
    parts, fenced, folds = [""], False, 0
    for line in cell.source.splitlines(keepends=True):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        folds += line.count("<details") - line.count("</details")
        if _HEADING.match(line) and not fenced and not folds:
            parts.append("")
        parts[-1] += line
    for part in filter(str.strip, parts):
        section = copy.deepcopy(cell)
        section.source = part.strip("\n")
        yield section


def _add_breaks(cells: list[NotebookNode]) -> None:
    """A heading starts a slide, and code that shows something ends one. A fold stays with it."""
    is_full = has_body = False
    for cell in cells:
        if slide_type(cell) in _UNSEEN:
            continue
        text = cell.source if cell.cell_type == "markdown" else ""
        is_heading = bool(_HEADING.match(text))
        may_break = not slide_type(cell) and not text.startswith("<details")
        if may_break and (is_full or (is_heading and has_body)):
            _set_type(cell, "slide" if is_heading else "subslide")
            is_full = False
        has_body = not is_heading or "\n" in text
        is_full = is_full or (not text and not only_prepares(cell.source))
