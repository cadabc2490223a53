"""HTML pages that stand alone. All text is escaped, and no page may run a script or fetch."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import takewhile
from pathlib import Path
from textwrap import dedent
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cardkit.common.notebooks import (
    is_code,
    joined,
    output_data,
    output_text,
    outputs_of,
    read_cells,
    source_of,
)
from cardkit.gradebook.lateness import LatePolicy
from cardkit.gradebook.spreadsheets import figure
from cardkit.gradebook.student_text import CourseText, Writing
from cardkit.marking.hand_ins.documents import as_document
from cardkit.marking.hand_ins.notebooks import CUT_NOTE, Notebook
from cardkit.report import inline
from cardkit.runner.values import printable

WORDS = {
    "passed": "✓ Passed",
    "failed": "✗ Not yet",
    "not started": "○ Not started",
    "not checked": "? Not checked",
}
_MAX_OUTPUT_LINES = 80
_REHEARSAL = re.compile(r"^[^#\n]*\brehearse\(", re.MULTILINE)

# SVG is left out: opened in a tab of its own, it can run a script.
_PICTURE_KINDS = [f"image/{kind}" for kind in ("png", "jpeg", "jpg", "gif", "webp", "bmp", "avif")]

Piece = tuple[str, str | Writing]


def _moment(moment: datetime | str, late: LatePolicy) -> str:
    """Write a time on the course's clock, or else with its own offset."""
    parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return late.local(parsed).strftime("%Y-%m-%d %H:%M %Z").strip()


TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
TEMPLATES.filters["figure"] = figure
TEMPLATES.filters["moment"] = _moment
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
    for cell in read_cells(notebook):
        source = source_of(cell)
        if cell.get("cell_type") == "markdown":
            unlinked = re.sub(r"\[([^]]*)\]\([^)]*\.ipynb\)", r"\1", source)
            pieces.append(("html", str(mistune.html(unlinked))))
        else:
            pieces += [("code", source), *_outputs(outputs_of(cell), trusted=True)]
    return render("notebooks", title=title, readme="", files=[("", pieces)])


def printed(notebook: Notebook, course_text: CourseText) -> Iterator[Piece]:
    """Yield a student's headings, writing, code and saved output. None of it is taken as HTML."""
    written = {
        writing.cell: writing for writing in course_text.writing_in(as_document("", notebook))
    }
    for number, cell in enumerate(notebook.cells):
        source = source_of(cell)
        if not is_code(cell):
            own = set(written[number].text.splitlines() if number in written else ())
            headings = re.finditer(r"^##+ (.+)", source, re.MULTILINE)
            yield from (("heading", found[1]) for found in headings if found[0] not in own)
            if number in written:
                yield "writing", written[number]
        elif source.strip():
            yield "code", source
            yield from _outputs(_own_outputs(cell, course_text), trusted=False)


def _own_outputs(cell: dict[str, Any], course_text: CourseText) -> list[dict[str, Any]]:
    """Return those of a cell's saved outputs that the student's own code made.

    A workbook comes with outputs, which stay until their cell is run. The kit's verdicts, tables
    and widgets are not the student's either, except for the transcript that `rehearse` shows.
    """
    saved = outputs_of(cell)
    outputs = [output for output in saved if not course_text.is_given_output(output_text(output))]
    if _REHEARSAL.search(source_of(cell)):
        return [_transcript_in(output) if _is_drawn(output) else output for output in outputs]
    if any(map(_is_drawn, saved)):
        return [output for output in outputs if not output_data(output)]
    return outputs


def _transcript_in(rehearsal: dict[str, Any]) -> dict[str, Any]:
    """The transcript comes first and is indented. The kit's own sentences after it are not."""
    lines = output_text(rehearsal).splitlines()
    return {"text": dedent("\n".join(takewhile(lambda line: not line[:4].strip(), lines)))}


def _is_drawn(output: dict[str, Any]) -> bool:
    """Whether it has HTML or a widget, as all that the kit shows does."""
    return any(kind == "text/html" or "widget" in kind for kind in output_data(output))


def _outputs(outputs: Iterable[dict[str, Any]], trusted: bool) -> Iterator[Piece]:
    for output in outputs:
        data = output_data(output)
        lines = printable(output_text(output)).splitlines()
        if trusted and "text/html" in data:
            yield "html", joined(data["text/html"])
        elif "image/png" in data:
            yield "png", joined(data["image/png"])
        elif lines:
            ending = CUT_NOTE if lines[-1] == CUT_NOTE else "… and so on"
            more = [ending] if len(lines) > _MAX_OUTPUT_LINES else []
            yield "output", "\n".join(lines[:_MAX_OUTPUT_LINES] + more)
