"""A student's code as the desk shows it: in lines to comment on, and with names hidden."""

import difflib
import re
from collections.abc import Iterator

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from cardkit.common.usage import UsageError
from cardkit.gradebook.rows import Row
from cardkit.gradebook.store import StudentRecord, digest

_BLANK = "▒▒▒"
_COMMENT_OR_STRING = re.compile(r"#.*|(\"\"\"|''')(?s:.*?)\1|([\"'])[^\"'\n]*\2")
_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")

MAX_LINES = 2000
_MAX_COLOURED, _MAX_QUOTED = 20_000, 200
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


class Hider:
    """Knows the names from the file, the readme and the class list. Without a row it hides none."""

    def __init__(self, row: Row | None) -> None:
        self._names = None
        if row:
            entry, readme = row.entry, row.entry.readme
            names = [entry.label, entry.record.id, readme.name, readme.username, readme.partner]
            names += [name for person in row.people for name in (person.name, *person.logins)]
            # A short number is more likely to be a card than an id.
            words = set(re.findall(r"(?!\d{1,4}(?![^\W_]))[^\W_]{2,}", " ".join(names)))
            if words:
                self._names = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])", re.I)

    def text(self, text: str) -> str:
        """Hide the names anywhere."""
        return self._names.sub(_BLANK, text) if self._names else text

    def code(self, code: str) -> str:
        """Hide them in comments and strings only, since a student may be called Max."""
        return _COMMENT_OR_STRING.sub(self._found, code) if self._names else code

    def html(self, html: str) -> str:
        """Hide them outside the tags."""
        return _BETWEEN_TAGS.sub(self._found, html) if self._names else html

    def _found(self, found: re.Match[str]) -> str:
        return self.text(found[0])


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
        "\n".join([*(text for file in record.documents for _, text in file.cells), record.readme])
        for record in (earlier, later)
    )
    lines = [text.split("\n")[: 2 * MAX_LINES] for text in (old, new)]
    found = list(difflib.unified_diff(lines[0], lines[1], n=2, lineterm=""))[3:MAX_LINES]
    return "\n".join("…" if line.startswith("@@") else line for line in found)


def _code(record: StudentRecord) -> Iterator[str]:
    return (text for file in record.documents for kind, text in file.cells if kind == "code")
