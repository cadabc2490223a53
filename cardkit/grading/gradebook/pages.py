"""HTML pages that stand alone. All text is escaped, and no page may run a script or fetch."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardkit.grading.gradebook.tables import figure
from cardkit.grading.hand_ins.documents import joined, notebook_cells
from cardkit.runner.values import printable

WORDS = {
    "passed": "✓ Passed",
    "failed": "✗ Not yet",
    "not started": "○ Not started",
    "not checked": "? Not checked",
}
_MAX_OUTPUT_LINES = 80

Piece = tuple[str, str]


@cache
def _templates() -> Environment:
    loader = PackageLoader("cardkit.grading.gradebook")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.trim_blocks = True
    templates.filters["figure"] = figure
    templates.globals["WORDS"] = WORDS
    return templates


def render(template: str, **values: Any) -> str:
    """Return a whole page."""
    return _templates().get_template(f"{template}.html").render(values)


def lesson_page(title: str, notebook: bytes) -> str:
    """Return one of the course's own notebooks, with its pictures."""
    import mistune

    pieces: list[Piece] = []
    for cell in notebook_cells(notebook):
        source = joined(cell.get("source"))
        if cell.get("cell_type") == "markdown":
            unlinked = re.sub(r"\[([^]]*)\]\([^)]*\.ipynb\)", r"\1", source)
            pieces.append(("html", str(mistune.html(unlinked))))
        else:
            pieces += [("code", source), *_outputs(cell, trusted=True)]
    return render("notebooks", title=title, readme="", files=[("", pieces)])


def printed(notebook: bytes) -> Iterator[Piece]:
    """Yield a student's headings, code and saved output. None of it is taken as HTML."""
    for cell in notebook_cells(notebook):
        source = joined(cell.get("source"))
        if cell.get("cell_type") != "code":
            yield from (("heading", line) for line in re.findall(r"^##+ (.+)", source, re.M))
        elif source.strip():
            yield "code", source
            yield from _outputs(cell, trusted=False)


def _outputs(cell: dict[str, Any], trusted: bool) -> Iterator[Piece]:
    for output in cell.get("outputs") or ():
        data = output.get("data") or {}
        error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
        lines = printable(
            joined(output.get("text") or data.get("text/plain") or error)
        ).splitlines()
        if trusted and "text/html" in data:
            yield "html", joined(data["text/html"])
        elif "image/png" in data:
            yield "png", re.sub(r"[^\w+/=]", "", joined(data["image/png"]))
        elif lines:
            more = ["… and so on"] * (len(lines) > _MAX_OUTPUT_LINES)
            yield "output", "\n".join(lines[:_MAX_OUTPUT_LINES] + more)
