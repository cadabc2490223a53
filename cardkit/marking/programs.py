"""Split a hand-in's documents into statements, and tell what they do without running them."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import CodeType
from typing import Any, cast

from IPython.core.inputtransformer2 import TransformerManager

from cardkit.common.syntax import first_line, register_source, with_packages
from cardkit.marking.hand_ins.documents import Document
from cardkit.marking.hand_ins.notebooks import SavedOutput
from cardkit.marking.result import MAX_TEXT
from cardkit.runner.inspection import is_written
from cardkit.runner.variables import names_in

MAX_STATEMENTS = 20_000
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
_MAGICS_THAT_HOLD_CODE = ("timeit", "writefile", "file")
_CELL_MARKERS = ("# In[", "# %%")
_MAGIC = re.compile(r"^([ \t]*)(?:[%!][a-zA-Z].*|[\w.]+\?\??)$", re.MULTILINE)
_CONTINUATIONS = ("else:", "elif ", "except ", "except:", "finally:")
_MAX_JOINED = 60
_NO_BREAK_SPACE = "\xa0"

# With what a browser or Canvas adds to the name of a second copy.
_FILE_SUFFIX = re.compile(r"(-\d+| ?\(\d+\))?\.(pyw?|ipynb)(\.\w+)?$", re.IGNORECASE)
_WORD, _DOTTED_WORD = re.compile(r"\w+"), re.compile(r"\.?\w+")


class TooLongError(Exception):
    """A document has more than MAX_STATEMENTS."""


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement. `cell` is its cell's index in the document.

    A kernel never runs one that is `salvaged`: from a cell with a syntax error, or from the text
    of a magic such as `%%writefile`. One that is `guarded` stands under `if __name__ == ...`.
    """

    cell: int
    first_line: int
    source: str
    node: ast.stmt
    code: CodeType
    salvaged: bool = False
    guarded: bool = False

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it assigns or deletes."""
        return frozenset(names_in(self.code, ("STORE_NAME", "DELETE_NAME")))

    @property
    def is_import(self) -> bool:
        """Whether it is an import and nothing else."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it is a `def` or a `class`."""
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def is_star_import(self) -> bool:
        """Whether it may set any name at all."""
        return isinstance(self.node, ast.ImportFrom) and self.node.names[0].name == "*"

    @property
    def magic(self) -> list[str]:
        """The name and the texts of the magic that it is, or else an empty list."""
        return _magic(self.node)

    def without_annotations(self) -> CodeType:
        """Return its code in a form in which an annotation needs no import."""
        return _compiled(self.node, self.code.co_filename, __future__.annotations.compiler_flag)


@dataclass(frozen=True)
class BrokenCode:
    """Lines that are not Python, and what Python says about them. `line` counts in `source`."""

    cell: int
    source: str
    line: int
    complaint: str


def split(document: Document) -> tuple[list[Statement], list[BrokenCode]]:
    """Return the statements of the code cells in order, and the parts that cannot be read."""
    splitter = _Splitter()
    with warnings.catch_warnings(action="ignore"):
        for cell, (kind, source) in enumerate(document.cells):
            if kind == "code":
                splitter.add_cell(cell, source)
    return splitter.statements, splitter.broken


class _Splitter:
    def __init__(self) -> None:
        self.statements: list[Statement] = []
        self.broken: list[BrokenCode] = []
        self._future_flags = 0

    def add_cell(self, cell: int, source: str, salvaged: bool = False) -> None:
        """Add the statements of a cell, or of the code inside a magic."""
        lines = source.split("\n")
        if isinstance(body := _parsed(lines), Exception):
            body = _parsed(lines := _as_python(source).split("\n"))
        if isinstance(body, Exception):
            salvaged, lines = True, _as_python(source.replace(_NO_BREAK_SPACE, " ")).split("\n")
            self.broken += _blank_broken_lines(cell, lines) if _syntax_error(lines) else ()
            body = [] if isinstance(mended := _parsed(lines), Exception) else mended
        nodes = list(_top_level(body))
        if len(self.statements) + len(nodes) > MAX_STATEMENTS:
            raise TooLongError
        filename = register_source("hand-in cell", "\n".join(lines))
        for node, guarded in nodes:
            name, *texts = _magic(node) or [""]
            if name in MAGICS_THAT_RUN_CODE and texts:
                self.add_cell(cell, texts[-1], salvaged)
            elif statement := self._statement(cell, node, lines, filename):
                is_usual = not (salvaged or guarded)
                self.statements.append(
                    statement
                    if is_usual
                    else replace(statement, salvaged=salvaged, guarded=guarded)
                )
                if name in _MAGICS_THAT_HOLD_CODE and len(texts) > 1:
                    self.add_cell(cell, texts[-1], salvaged=True)
            else:
                salvaged = True  # A kernel compiles one statement at a time, and stops here.

    def _statement(
        self, cell: int, node: ast.stmt, lines: list[str], filename: str
    ) -> Statement | None:
        first = first_line(node)
        source = "\n".join(lines[first - 1 : node.end_lineno])
        try:
            code = _compiled(node, filename, self._future_flags)
        except _UNPARSABLE as error:
            self.broken.append(_broken(cell, source, error, first - 1))
            return None
        self._future_flags |= code.co_flags & __future__.annotations.compiler_flag
        return Statement(cell, first, source, node, code)


def _compiled(node: ast.stmt, filename: str, flags: int) -> CodeType:
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    # An expression's value may be wanted, as `_`.
    is_expression = isinstance(node, ast.Expr)
    tree = ast.Expression(node.value) if isinstance(node, ast.Expr) else ast.Module([node], [])
    mode = "eval" if is_expression else "exec"
    return cast(CodeType, compile(tree, filename, mode, flags, dont_inherit=True))


def _magic(node: ast.stmt) -> list[str]:
    """Read the call that IPython, and a notebook's export, make of a magic."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), given)):
            return [str(argument.value) for argument in given if isinstance(argument, ast.Constant)]
    return []


def _as_python(source: str) -> str:
    """Translate IPython syntax. Magics become calls of the shell."""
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


def _blank_broken_lines(cell: int, lines: list[str]) -> Iterator[BrokenCode]:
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


def _broken(cell: int, source: str, error: Exception, lines_before: int = 0) -> BrokenCode:
    line = (getattr(error, "lineno", None) or 1) - lines_before
    line = max(1, min(line, source.count("\n") + 1))
    return BrokenCode(cell, source, line, f"{type(error).__name__}: {getattr(error, 'msg', error)}")


def _top_level(body: list[ast.stmt], guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """Yield the top-level statements, each with whether it is under `if __name__ == ...`.

    Each import stands alone, since one library that the marker lacks must not lose the rest.
    """
    for node in body:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from [(node, guarded)] if node.orelse else _top_level(node.body, True)
            case ast.Import(aliases) if len(aliases) > 1:
                yield from ((ast.copy_location(ast.Import([a]), node), guarded) for a in aliases)
            case _:
                yield node, guarded


class Program:
    """A document's statements. `key` tells it from the others of its hand-in."""

    def __init__(self, document: Document, key: str = "") -> None:
        self.document, self.key, self.is_too_long = document, key, False
        self.statements: list[Statement] = []
        self.broken: list[BrokenCode] = []
        try:
            self.statements, self.broken = split(document)
        except TooLongError:
            self.is_too_long = True
        self.position = {statement: n for n, statement in enumerate(self.statements)}
        self.outputs: dict[int, SavedOutput] = {output.cell: output for output in document.outputs}

    @cached_property
    def words(self) -> set[str]:
        """Every name that stands anywhere in its code."""
        return {word.removeprefix(".") for word in self.dotted_words}

    @cached_property
    def dotted_words(self) -> set[str]:
        """The same, but an attribute keeps its dot. So `hand.append` is no use of `append`."""
        sources = (source for kind, source in self.document.cells if kind == "code")
        return {word for source in sources for word in _DOTTED_WORD.findall(source)}

    @cached_property
    def bound(self) -> set[str]:
        """The names that any statement gives a value."""
        return {name for statement in self.statements for name in statement.binds}

    @cached_property
    def defined(self) -> set[str]:
        """The names that get a value by other means than an import."""
        return {
            name
            for statement in self.statements
            if not statement.is_import
            for name in statement.binds
        }

    @cached_property
    def written(self) -> dict[str, Statement]:
        """For each name, the last statement that gives it a value of its own and is no stub."""
        own = (
            statement
            for statement in self.statements
            if not statement.is_import and is_written(statement.node)
        )
        return {name: statement for statement in own for name in statement.binds}

    @cached_property
    def checks(self) -> dict[str, list[Statement]]:
        """The statements that call `check`, under each name that stands in them."""
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if "check" in statement.code.co_names:
                for word in set(_WORD.findall(statement.source)):
                    found.setdefault(word, []).append(statement)
        return found

    def label(self, statement: Statement) -> str:
        """Return what tells a statement from all others of its hand-in."""
        return f"{self.key}.{self.position[statement]}"

    def about(self, statement: Statement) -> dict[str, Any]:
        """Return what a result says of the statement that it is about."""
        place, code = self.document.place(statement.cell), statement.source[:MAX_TEXT]
        return {"place": place, "code": code, "first_line": statement.first_line}

    def names_for(self, exercise: str) -> list[str]:
        """Return an exercise's name, and any others under which the student has checked it."""
        found = [exercise]
        for statement in self.checks.get(exercise, [])[::-1]:
            for node in ast.walk(statement.node):
                match node:
                    case ast.Call(func=ast.Name("check"), args=[ast.Name(own), *rest]):
                        given = [*rest, *(keyword.value for keyword in node.keywords)]
                        if any(getattr(argument, "value", None) == exercise for argument in given):
                            found.append(own)
        return list(dict.fromkeys(found))

    def has_work_on(self, exercise: str) -> bool:
        """Whether it gives the exercise's answer more than a stub."""
        return any(name in self.written for name in self.names_for(exercise))

    def has_tests_of(self, subject: str) -> bool:
        """Whether it mentions an exercise, and has written something that is named as a test is."""
        return subject in self.words and any(map(is_named_as_a_test, self.written))

    def answers(self, exercise: str) -> bool:
        """Whether it has a `def` or a `class` for the exercise that is no stub."""
        names = self.names_for(exercise)
        return any(self.written[name].is_definition for name in names if name in self.written)

    def is_followed_up(self, check: Statement, name: str) -> bool:
        """Whether the answer of this name is defined or checked again below one of its checks."""
        later = [self.written.get(name), *self.checks.get(name, [])[-1:]]
        return any(
            statement and self.position[statement] > self.position[check] for statement in later
        )

    def saved_passes(self, exercise: str) -> list[str]:
        """Return the fingerprints of the passes that are saved under the exercise's checks."""
        cells = {statement.cell for statement in self.checks.get(exercise, [])}
        return [
            passed for cell in cells & self.outputs.keys() for passed in self.outputs[cell].passes
        ]

    def unreadable(self, name: str) -> BrokenCode | None:
        """Return the last lines that would define a name, if Python could read them."""
        found = (part for part in self.broken[::-1] if defines(name).search(part.source))
        return next(found, None)


def is_named_as_a_test(name: str) -> bool:
    """Whether pytest would collect a function or a class of this name."""
    return name.startswith(("test", "Test"))


def defines(name: str, before: str = "") -> re.Pattern[str]:
    """Return a pattern for the first line of a definition."""
    return re.compile(rf"^{before}[^\S\n]*(def|class)[^\S\n]+{name}\b", re.MULTILINE)


def is_home(program: Program, name: str, programs: Sequence[Program]) -> bool:
    """Whether the student's answer of this name is in this program, or may be meant to be."""

    def has_it(other: Program) -> bool:
        return name in other.defined or bool(other.unreadable(name))

    return has_it(program) or not (name in program.bound or any(map(has_it, programs)))


def stem_of(path: str) -> str:
    """Return a code file's name as its student would have it, without its folder and ending."""
    return _FILE_SUFFIX.sub("", re.split(r"[/\\]", path)[-1])


def own_modules(programs: Sequence[Program]) -> dict[str, Program]:
    """Return each Python file under every name that could import it."""
    modules: dict[str, Program] = {}
    for program in programs:
        if not program.document.notebook:
            steps = _FILE_SUFFIX.sub("", program.document.name).removesuffix("/__init__").split("/")
            modules |= {".".join(steps[start:]): program for start in range(len(steps))}
    return modules


def imported_by(statement: Statement) -> Iterator[str]:
    """Yield the names of the modules that a statement may import, each after its packages."""
    for node in ast.walk(statement.node) if "import" in statement.source else ():
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module or ''}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                yield from with_packages(f"{package}{alias.name}".strip("."))
