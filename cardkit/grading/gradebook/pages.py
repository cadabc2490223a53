"""HTML pages that stand alone. All text is escaped, and no page may run a script or fetch."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cardkit.grading.gradebook.tables import figure
from cardkit.grading.gradebook.writing import Writing
from cardkit.grading.hand_ins.items import file_item
from cardkit.grading.hand_ins.notebooks import CUT_NOTE, Notebook, joined, read_notebook
from cardkit.report import inline
from cardkit.runner.values import printable

WORDS = {
    "passed": "✓ Passed",
    "failed": "✗ Not yet",
    "not started": "○ Not started",
    "not checked": "? Not checked",
}
_MAX_OUTPUT_LINES = 80

# SVG is left out: opened in a tab of its own, it can run a script.
_PICTURE_KINDS = [f"image/{kind}" for kind in ("png", "jpeg", "jpg", "gif", "webp", "bmp", "avif")]

Piece = tuple[str, str | Writing]

TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
TEMPLATES.filters["figure"] = figure
TEMPLATES.filters["signed"] = lambda taken: f"{'−' if taken > 0 else '+'}{figure(abs(taken))}"
TEMPLATES.filters["base64_only"] = partial(re.compile(r"[^A-Za-z0-9+/=]").sub, "")
TEMPLATES.filters["with_code"] = lambda text: Markup(inline(text))
TEMPLATES.globals.update(WORDS=WORDS, PICTURE_KINDS=_PICTURE_KINDS)


def render(template: str, **values: Any) -> str:
    """Render a template as a whole page."""
    return TEMPLATES.get_template(f"{template}.html").render(values)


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


def printed(notebook: Notebook, writings: Iterable[Writing]) -> Iterator[Piece]:
    """Yield a student's headings, writing, code and saved output. None of it is taken as HTML."""
    written = {writing.cell: writing for writing in writings}
    for number, cell in enumerate(notebook.cells):
        source = joined(cell.get("source"))
        if cell.get("cell_type") != "code":
            own = set(written[number].text.splitlines() if number in written else ())
            headings = re.finditer(r"^##+ (.+)", source, re.MULTILINE)
            yield from (("heading", found[1]) for found in headings if found[0] not in own)
            if number in written:
                yield "writing", written[number]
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
            yield "png", joined(data["image/png"])
        elif lines:
            ending = CUT_NOTE if lines[-1] == CUT_NOTE else "… and so on"
            more = [ending] if len(lines) > _MAX_OUTPUT_LINES else []
            yield "output", "\n".join(lines[:_MAX_OUTPUT_LINES] + more)
