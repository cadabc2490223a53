"""A student's code as lines that a comment can be attached to."""

import difflib
from collections.abc import Iterator

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from cardkit.common.usage import UsageError
from cardkit.gradebook.store import StudentRecord, digest

MAX_LINES = 2000
_MAX_COLOURED, _MAX_QUOTED = 20_000, 200
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


def lines_of(source: str, shown: str) -> Iterator[tuple[str, Markup]]:
    """Yield each line's anchor and HTML. `shown` is the source with any names hidden."""
    shown, name = shown.replace("\r", " ").rstrip("\n"), digest(source)
    if len(shown) > _MAX_COLOURED:
        lines = [Markup.escape(line) for line in shown.split("\n")]
    else:
        lines = list(map(Markup, highlight(shown, _LEXER, _FORMATTER).split("\n")[:-1]))
    yield from ((f"{name}-{number}", line) for number, line in enumerate(lines[:MAX_LINES], 1))
    if len(lines) > MAX_LINES:
        yield f"{name}-{MAX_LINES + 1}", Markup("… The feedback page has the rest.")


def line_at(record: StudentRecord, anchor: str) -> str:
    """Return the line that an anchor stands for."""
    name, _, number = anchor.partition("-")
    for source in (*(result.code for result in record.results.values()), *_code(record)):
        lines = dict(enumerate(source.split("\n"), 1)) if digest(source) == name else {}
        if number.isdecimal() and int(number) in lines:
            return lines[int(number)].strip()[:_MAX_QUOTED]
    raise UsageError("Not saved: that line is not in this hand-in.")


def changes_between(earlier: StudentRecord, later: StudentRecord) -> str:
    """Return the lines that differ, with a little around them."""
    old, new = (
        "\n".join([*(text for one in record.documents for _, text in one.cells), record.readme])
        for record in (earlier, later)
    )
    lines = [text.split("\n")[: 2 * MAX_LINES] for text in (old, new)]
    found = list(difflib.unified_diff(lines[0], lines[1], n=2, lineterm=""))[3:MAX_LINES]
    return "\n".join("…" if line.startswith("@@") else line for line in found)


def _code(record: StudentRecord) -> Iterator[str]:
    return (text for one in record.documents for kind, text in one.cells if kind == "code")
