"""A student's code as the desk shows it: in colour, with its outline, and with what has changed."""

import ast
import difflib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from cardkit.common.syntax import Definition, span, walk
from cardkit.gradebook.similarity.fingerprints import is_a_docstring
from cardkit.gradebook.similarity.parsing import parse_strictly
from cardkit.gradebook.store import StudentRecord

MAX_LINES = 2000
_MAX_COLOURED = 40_000
_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


class OutlineEntry(NamedTuple):
    """A function, a class or a method. Without a `name` it is the work outside all of those.

    `length` counts lines of code: not blank ones, comments or docstrings. A class has none.
    """

    name: str
    line: int
    length: int
    is_a_method: bool = False


@lru_cache(maxsize=200)
def coloured(code: str) -> list[Markup]:
    """Return the HTML of each line, up to MAX_LINES."""
    code = code.replace("\r", " ").rstrip("\n")
    if len(code) > _MAX_COLOURED:
        return [Markup.escape(line) for line in code.split("\n")[:MAX_LINES]]
    return list(map(Markup, highlight(code, _LEXER, _FORMATTER).split("\n")[:-1][:MAX_LINES]))


@lru_cache(maxsize=20)
def outline_of(program: str) -> list[OutlineEntry]:
    """Return the parts of a program in order, or nothing if Python cannot read it."""
    body = parse_strictly(program) or []
    texts = enumerate(map(str.strip, program.split("\n")), start=1)
    code = {number for number, text in texts if text and not text.startswith("#")}
    code -= {number for node in walk(body) if is_a_docstring(node) for number in span(node)}
    entries = list(_definitions(body, code, are_methods=False))
    loose = [number for node in body if _is_work(node) for number in span(node)]
    if loose := sorted(code.intersection(loose)):
        entries.append(OutlineEntry("", loose[0], len(loose)))
    return entries


def _definitions(body: list[ast.stmt], code: set[int], are_methods: bool) -> Iterator[OutlineEntry]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield OutlineEntry(node.name, node.lineno, 0, are_methods)
            yield from _definitions(node.body, code, are_methods=True)
        elif isinstance(node, Definition):
            length = len(code.intersection(span(node)))
            yield OutlineEntry(node.name, node.lineno, length, are_methods)


def _is_work(node: ast.stmt) -> bool:
    """Whether a statement at the top does more than import, define, or start the main function."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return not name[0].isupper()
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__")), body=body):
            return any(map(_is_work, body))
        case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=[])):
            return name in ("print", "input")
    return not isinstance(node, Definition | ast.Import | ast.ImportFrom)


def changes_between(earlier: StudentRecord, later: StudentRecord) -> str:
    """Return the lines that differ, with a little around them."""
    old, new = (
        "\n".join([*(text for file in record.documents for _, text in file.cells), record.readme])
        for record in (earlier, later)
    )
    lines = [text.split("\n")[: 2 * MAX_LINES] for text in (old, new)]
    found = list(difflib.unified_diff(lines[0], lines[1], n=2, lineterm=""))[3:MAX_LINES]
    return "\n".join("…" if line.startswith("@@") else line for line in found)
