"""HTML pages that stand alone. All text is escaped, and no page may run a script or fetch."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardkit.grading.gradebook.tables import figure
from cardkit.grading.hand_ins.items import file_item
from cardkit.grading.hand_ins.notebooks import CUT_NOTE, Notebook, joined, read_notebook
from cardkit.runner.values import printable

WORDS = {
    "passed": "✓ Passed",
    "failed": "✗ Not yet",
    "not started": "○ Not started",
    "not checked": "? Not checked",
}
_MAX_OUTPUT_LINES = 80

Piece = tuple[str, str]

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_TEMPLATES.filters["figure"] = figure
_TEMPLATES.globals["WORDS"] = WORDS


def render(template: str, **values: Any) -> str:
    """Render a template as a whole page."""
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def lesson_page(title: str, notebook: Path) -> str:
    """Return one of the course's own notebooks, with its pictures."""
    import mistune

    pieces: list[Piece] = []
    for cell in read_notebook(file_item(notebook)).cells:
        source = joined(cell.get("source"))
        if cell.get("cell_type") == "markdown":
            unlinked = re.sub(r"\[([^]]*)\]\([^)]*\.ipynb\)", r"\1", source)
            pieces.append(("html", str(mistune.html(unlinked))))
        else:
            pieces += [("code", source), *_outputs(cell, trusted=True)]
    return render("notebooks", title=title, readme="", files=[("", pieces)])


def printed(notebook: Notebook) -> Iterator[Piece]:
    """Yield a student's headings, code and saved output. None of it is taken as HTML."""
    for cell in notebook.cells:
        source = joined(cell.get("source"))
        if cell.get("cell_type") != "code":
            yield from (("heading", line) for line in re.findall(r"^##+ (.+)", source, re.M))
        elif source.strip():
            yield "code", source
            yield from _outputs(cell, trusted=False)


def _outputs(cell: dict[str, Any], trusted: bool) -> Iterator[Piece]:
    for output in cell.get("outputs") or ():
        data = output["data"] if isinstance(output.get("data"), dict) else {}
        error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
        text = joined(output.get("text") or data.get("text/plain") or error)
        lines = printable(text).splitlines()
        if trusted and "text/html" in data:
            yield "html", joined(data["text/html"])
        elif "image/png" in data:
            yield "png", re.sub(r"[^\w+/=]", "", joined(data["image/png"]))
        elif lines:
            ending = CUT_NOTE if lines[-1] == CUT_NOTE else "… and so on"
            more = [ending] if len(lines) > _MAX_OUTPUT_LINES else []
            yield "output", "\n".join(lines[:_MAX_OUTPUT_LINES] + more)
