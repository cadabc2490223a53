"""Split a document into top-level statements, so that a syntax error spoils only one."""

import __future__

import ast
import linecache
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from types import CodeType
from typing import Literal

from IPython.core.inputtransformer2 import TransformerManager

from cardkit.grading.hand_ins.documents import Document
from cardkit.runner.outside import names_in
from cardkit.runner.recompiling import codes_in

# `%run a.ipynb` becomes an import of everything from a module of this name and then "a".
RUN = "%run "
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MAGICS_WITH_CODE = ("time", "timeit", "capture", "prun", "writefile", "file")
_CELL_MARKERS = ("# In[", "# %%")
_MAGIC = re.compile(r"^([ \t]*)(?:[%!][a-zA-Z].*|[\w.]+\?\??)$", re.MULTILINE)
_CONTINUATIONS = ("else:", "elif ", "except ", "except:", "finally:")
_MAX_JOINED = 60
_LOADS = ("LOAD_NAME", "LOAD_GLOBAL")
_cells = count()


@dataclass(frozen=True, eq=False)
class Statement:
    """`binds` and `reads` are global names. A function's `reads` include those of its body."""

    cell: int
    first_line: int
    source: str
    node: ast.stmt
    nodes: list[ast.AST]
    code: CodeType
    kind: Literal["definition", "import", "other"]
    binds: frozenset[str]
    reads: frozenset[str]


@dataclass(frozen=True)
class Broken:
    """Lines that are not Python, and what Python says about them. `line` counts in `source`."""

    cell: int
    source: str
    line: int
    complaint: str


def split(document: Document) -> tuple[list[Statement], list[Broken]]:
    """Return the statements of the code cells in order, and the parts that cannot be read."""
    code = {cell: source for cell, (kind, source) in enumerate(document.cells) if kind == "code"}
    with warnings.catch_warnings(action="ignore"):
        parts = [part for cell in code for part in _split_cell(cell, code[cell])]
    statements = [part for part in parts if isinstance(part, Statement)]
    return statements, [part for part in parts if isinstance(part, Broken)]


def _split_cell(cell: int, source: str) -> Iterator[Statement | Broken]:
    lines = source.split("\n")
    if isinstance(body := _parsed(lines), Exception):
        lines = _as_python(source).split("\n")
        if _syntax_error(lines):
            yield from _blank_broken_lines(cell, lines)
        body = _parsed(lines)
    text, filename = "\n".join(lines) + "\n", f"<hand-in cell {next(_cells)}>"
    linecache.cache[filename] = (len(text), None, [f"{line}\n" for line in lines], filename)
    for node in _top_level([] if isinstance(body, Exception) else body):
        match _magic(node):
            case ["run", line] if files := re.findall(r"([^\s\"'/\\]+)\.(?:py|ipynb)\b", line):
                everything = ast.ImportFrom(RUN + files[0], [ast.alias("*")], 0)
                node = ast.fix_missing_locations(ast.copy_location(everything, node))
            case [name, *_, inside] if name in _MAGICS_WITH_CODE:
                yield from _split_cell(cell, inside)
                continue
        first = min([node.lineno, *(one.lineno for one in getattr(node, "decorator_list", ()))])
        own = "\n".join(lines[first - 1 : node.end_lineno])
        try:
            flags = __future__.annotations.compiler_flag  # An annotation then needs no import.
            code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
        except _UNPARSABLE as error:
            yield _broken(cell, own, error, first - 1)
        else:
            nodes, binds = list(ast.walk(node)), frozenset(names_in(code, ("STORE_NAME",)))
            yield Statement(cell, first, own, node, nodes, code, _kind(nodes), binds, _reads(code))


def _magic(node: ast.stmt) -> list[str]:
    """Return a magic's name and texts, from the call that IPython and its exports make of it."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), given)):
            return [str(one.value) for one in given if isinstance(one, ast.Constant)]
    return []


def _as_python(source: str) -> str:
    """Translate IPython syntax. Magics become calls, which do nothing in the marker."""
    try:
        blank_lines = "\n" * source.removesuffix(source.lstrip()).count("\n")  # IPython drops them.
        plain: str = blank_lines + TransformerManager().transform_cell(source)
    except Exception:  # Its tokeniser gives up in many ways.
        plain = source
    return plain if not _syntax_error(plain.split("\n")) else _MAGIC.sub(r"\1pass", source)


def _parsed(lines: list[str]) -> list[ast.stmt] | Exception:
    try:
        return ast.parse("\n".join(lines)).body
    except _UNPARSABLE as error:
        return error


def _syntax_error(lines: list[str]) -> Exception | None:
    return found if isinstance(found := _parsed(lines), Exception) else None


def _blank_broken_lines(cell: int, lines: list[str]) -> Iterator[Broken]:
    """Blank and yield the lines that do not parse. A string or bracket may span several."""
    starts = [*_statement_starts(lines), len(lines)]
    index = 0
    while index < len(starts) - 1:
        start, ends = starts[index], starts[index + 1 : index + _MAX_JOINED]
        parsing = (n for n, end in enumerate(ends, 1) if not _syntax_error(lines[start:end]))
        whole = next(parsing, None)
        if whole is None and (error := _syntax_error(lines[start : ends[0]])):
            yield _broken(cell, "\n".join(lines[start : ends[0]]).rstrip(), error)
            lines[start : ends[0]] = [""] * (ends[0] - start)
        index += whole or 1


def _statement_starts(lines: list[str]) -> Iterator[int]:
    """Yield the lines at which a statement may begin, stray ones after a definition too."""
    yield 0
    first, body, before = lines[0], 0, lines[0]
    for number, line in enumerate(lines[1:], start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            before = before if before.startswith(_CELL_MARKERS) else line
            continue
        depth, defines = len(line) - len(line.lstrip()), first.startswith(("def ", "class "))
        apart = not before.strip() or line.lstrip().startswith("check(")
        unindented = not depth and (defines or not line.startswith(_CONTINUATIONS))
        if unindented or before.startswith(_CELL_MARKERS) or (defines and apart and depth < body):
            yield number
            first, body = line, 0
        else:
            body = body or depth
        before = line


def _broken(cell: int, source: str, error: Exception, lines_before: int = 0) -> Broken:
    line = (getattr(error, "lineno", None) or 1) - lines_before
    line = max(1, min(line, source.count("\n") + 1))
    return Broken(cell, source, line, f"{type(error).__name__}: {getattr(error, 'msg', error)}")


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            yield from node.body
        elif isinstance(node, ast.Import):  # One missing library must not lose the others.
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
            yield from (ast.copy_location(part, node) for part in parts)
        else:
            yield node


def _kind(nodes: list[ast.AST]) -> Literal["definition", "import", "other"]:
    kinds = set(map(type, nodes))
    if kinds & {ast.FunctionDef, ast.ClassDef}:
        return "definition"
    return "import" if ast.alias in kinds else "other"


def _reads(code: CodeType) -> frozenset[str]:
    """Names that are stored count only at the top. Those that are loaded count at any depth."""
    return frozenset(name for one in codes_in(code) for name in names_in(one, _LOADS))
