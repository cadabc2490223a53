"""Make the copy of a notebook that the slides' template is given. It is never saved.

The slides are a page of our own, since no other presenter will do. jupyterlab-rise 0.43 breaks
widgets and asks the network for fonts. jupyterlab-deck 0.2 leaves code at its notebook size, and
loses a clicker's keys to widgets. Both wait for JupyterLab to load.
"""

import ast
import copy
import re
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeVar

from nbformat import NotebookNode, from_dict, v4

from cardkit.catalogue.statements import DEFINITIONS, SourceStatement, statements_in
from cardkit.common.notebooks import is_code, tags_of

_BREAKS = ("slide", "subslide")
_UNSEEN = ("skip", "notes")
_HEADING = re.compile(r"#{1,6} ")

_MAX_REMINDER = 14

_Statement = TypeVar("_Statement")


def as_slides(notebook: NotebookNode) -> NotebookNode:
    """Return a copy whose cells each have a slide type and a key, and whose code has a listing.

    The page keeps what was typed in class under a cell's key.
    """
    notebook = copy.deepcopy(notebook)
    cells = [cell for cell in notebook.cells if cell.source.strip() and cell.cell_type != "raw"]
    cells = cells or [v4.new_markdown_cell("This notebook has no slides.")]
    if not any(slide_type(cell) in _BREAKS for cell in cells):
        cells = [part for cell in cells for part in _sections(cell)]
        _add_breaks(cells)
    earlier, in_sight, uses = list[str](), 0, Counter[str]()
    for cell in cells:
        _set_type(cell, kind := slide_type(cell) or "-")
        uses[name := cell.get("id", "cell")] += 1
        cell.metadata.key = f"{name}-{uses[name]}"
        if kind in _BREAKS:
            in_sight = 0
        if is_code(cell):
            cell.outputs, cell.execution_count = [], None
            cell.metadata.listing = listing(cell.source)
            cell.metadata.reminder = reminder(cell.source, earlier, in_sight)
            cell.metadata.asks = bool(_asks(cell.source))
            if kind not in _UNSEEN and "raises-exception" not in tags_of(cell):
                earlier.append(cell.source)
                in_sight += 1
    notebook.cells = cells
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


# ------------------------------------------------------------ the code that a slide shows


def statements(source: str) -> list[ast.stmt]:
    """Return a cell's statements, without IPython's own. A cell that is not Python has none."""
    return _parsed(source, lambda text: ast.parse(text).body)


def _statements(source: str) -> list[SourceStatement]:
    return _parsed(source, statements_in)


def _parsed(source: str, parse: Callable[[str], list[_Statement]]) -> list[_Statement]:
    for text in (source, re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", source)):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            return parse(text)
    return []


def only_prepares(source: str) -> bool:
    """Return whether a cell ends by giving something a name, and so has nothing to show yet."""
    last = statements(source)[-1:]
    names_something = all(isinstance(node, (*DEFINITIONS, ast.Assign)) for node in last)
    return names_something and not _asks(source)


def listing(source: str) -> str:
    """Return a cell without its `predict`, whose arguments may hold the answer."""
    lines = [line.encode() for line in source.split("\n")]  # The parser counts columns in bytes.
    for call in reversed(_asks(source)):
        first, last = call.lineno - 1, (call.end_lineno or call.lineno) - 1
        before, after = lines[first][: call.col_offset], lines[last][call.end_col_offset :]
        rest = (before + after.lstrip(b"; ")).rstrip(b"; \r")
        lines[first : last + 1] = [rest] if rest else []
    return b"\n".join(lines).decode().strip("\n")


def reminder(source: str, earlier: Sequence[str], in_sight: int) -> str:
    """Return the statements that made what a prediction uses, if they are short enough.

    The last `in_sight` of the `earlier` cells are on the same slide, and are not repeated.
    """
    if not _asks(source):
        return ""
    cells = [(cell, _statements(cell)) for cell in earlier]
    history = [statement for _, code in cells for statement in code]
    out_of_sight = cells[: len(earlier) - in_sight]
    lines = [_lines(cell, statement.node) for cell, code in out_of_sight for statement in code]
    chosen: set[int] = set()  # Places in `history`, which begins with those that have `lines`.
    wanted = deque((name, len(history)) for name in _needed(_statements(listing(source))))
    while wanted:  # What the cell itself uses comes first, and then what that was made from.
        name, before = wanted.popleft()
        makers = _makers(name, history[:before])
        new = [place for place in makers if place < len(lines) and place not in chosen]
        if sum(len(lines[place]) for place in (*chosen, *new)) <= _MAX_REMINDER:
            chosen.update(new)
            wanted.extend(_made_from(history, new))
    return "\n".join(chain.from_iterable(lines[place] for place in sorted(chosen)))


def _made_from(
    history: Sequence[SourceStatement], places: Sequence[int]
) -> Iterator[tuple[str, int]]:
    """Yield each name that these statements use, with its place. A definition's are left out."""
    for place in places:
        if not isinstance(history[place].node, DEFINITIONS):
            yield from ((name, place) for name in _needed([history[place]]))


def _makers(name: str, history: Sequence[SourceStatement]) -> list[int]:
    """Return where a name was last bound, and changed since. An imported one needs no reminder."""
    places: list[int] = []
    for place, statement in reversed(list(enumerate(history))):
        if name in _bound(statement):
            is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
            return [] if is_import else [place, *places]
        if name in statement.changes:
            places.append(place)
    return []


def _asks(source: str) -> list[ast.Expr]:
    return [
        statement
        for statement in statements(source)
        if isinstance(statement, ast.Expr)
        and isinstance(statement.value, ast.Call)
        and ast.unparse(statement.value.func) in ("predict", "cardkit.predict")
    ]


def _needed(code: Sequence[SourceStatement]) -> list[str]:
    """Return the names that these statements read before they have bound them, as they come."""
    needed, bound = list[str](), set[str]()
    for statement in code:
        if not isinstance(statement.node, ast.Assign):
            bound |= _bound(statement)
        needed += sorted(statement.reads - bound, key=statement.text.find)
        bound |= _bound(statement)
    return list(dict.fromkeys(needed))


def _bound(statement: SourceStatement) -> frozenset[str]:
    """`total += 1` only changes a variable that was made before."""
    return frozenset() if isinstance(statement.node, ast.AugAssign) else statement.binds


def _lines(source: str, statement: ast.stmt) -> list[str]:
    lines = source.split("\n")[statement.lineno - 1 : statement.end_lineno]
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
