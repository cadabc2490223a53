"""The top-level statements of an instructor's file, and which of them need which."""

import ast
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cardkit.runner.rewriting import codes_in
from cardkit.runner.variables import names_in

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class Statement:
    """`changes` are the variables whose contents it may alter, as `CASES.append(...)` does."""

    node: ast.stmt
    text: str
    first_line: int
    reads: frozenset[str]
    binds: frozenset[str]
    changes: frozenset[str]

    def has_line(self, number: int) -> bool:
        """Whether the line is one of its own."""
        return self.first_line <= number <= (self.node.end_lineno or 0)


def reads_and_binds(source: str) -> tuple[set[str], set[str]]:
    """Return the global variables that some code reads, and those that it gives a value."""
    top = compile(source, "", "exec", dont_inherit=True)
    reads, binds = set[str](), set(names_in(top, ["STORE_NAME"]))
    for code in codes_in(top):
        of_a_class = set() if code is top else set(names_in(code, ["STORE_NAME"]))
        reads |= set(names_in(code, ["LOAD_NAME", "LOAD_GLOBAL"])) - of_a_class
        binds |= set(names_in(code, ["STORE_GLOBAL"]))
    return reads, binds


def free_in(steps: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield each variable that a step reads before an earlier one has set it, with that step."""
    bound: set[str] = set()
    for step in steps:
        reads, binds = reads_and_binds(step)
        yield from ((name, step) for name in sorted(reads - bound))
        bound |= binds


def source_of(path: Path) -> str:
    """Read a Python file in the encoding that Python would take it to have."""
    with tokenize.open(path) as file:
        return file.read()


def statements_in(source: str) -> list[Statement]:
    """Return a file's statements. An import of several names counts as one for each."""
    return [one for node in ast.parse(source).body for one in _statements(node, source)]


def _statements(node: ast.stmt, source: str) -> Iterator[Statement]:
    if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        start = ast.unparse(node).rpartition("import ")[0]
        texts = [f"{start}import {ast.unparse(alias)}" for alias in node.names]
    else:
        decorators = getattr(node, "decorator_list", [])
        lines = [f"@{ast.get_source_segment(source, one)}" for one in decorators]
        texts = ["\n".join([*lines, ast.get_source_segment(source, node) or ""])]
    first = min(one.lineno for one in (node, *getattr(node, "decorator_list", [])))
    for text in texts:
        reads, binds = reads_and_binds(text)
        if isinstance(node, ast.For):  # Another loop may have a variable of the same name.
            reads -= {one.id for one in ast.walk(node.target) if isinstance(one, ast.Name)}
        changes = set() if isinstance(node, DEFINITIONS) else reads & set(_changed_by(node))
        yield Statement(node, text, first, frozenset(reads), frozenset(binds), frozenset(changes))


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        touched: list[ast.expr] = []
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            touched = [call.func, *call.args] if ast.unparse(call.func) != "print" else []
        elif isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load:
            touched = [node]
        for one in touched:
            while isinstance(one, ast.Attribute | ast.Subscript):
                one = one.value
            if isinstance(one, ast.Name):
                yield one.id


def needed_for(names: Iterable[str], statements: list[Statement]) -> list[Statement]:
    """Return, in order, the statements that give these variables their values."""
    wanted = set(names)
    while True:
        found = [
            one for one in statements if _is_general(one) or wanted & (one.binds | one.changes)
        ]
        more = {name for one in found for name in one.reads} - wanted
        if not more:
            return found
        wanted |= more


def _is_general(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )
