"""The top-level statements of some code, and which of them a variable needs.

This is read from the source, so it is a guess. It serves code that an author wrote: worked answers,
slides and public exercises. Marking runs all of a student's cells instead.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cardkit.common.syntax import first_line, root_name
from cardkit.runner.rewriting import codes_in
from cardkit.runner.variables import names_in

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class SourceStatement:
    """One statement, and the global variables that it has to do with."""

    node: ast.stmt
    text: str
    first_line: int
    reads: frozenset[str]
    binds: frozenset[str]
    # The variables whose contents it alters, as `cases.append(...)` and `cases[0] = ...` do.
    changes: frozenset[str]
    # Those that it gives to a call, which might alter them, as `shuffle(hand)` does.
    passes: frozenset[str]


def reads_and_binds(source: str) -> tuple[set[str], set[str]]:
    """Return the global variables that some code reads, and those that it gives a value."""
    top = compile(source, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    reads, binds = set[str](), set(names_in(top, ["STORE_NAME"]))
    for code in codes_in(top):
        of_a_class = set() if code is top else set(names_in(code, ["STORE_NAME"]))
        reads |= set(names_in(code, ["LOAD_NAME", "LOAD_GLOBAL"])) - of_a_class
        binds |= set(names_in(code, ["STORE_GLOBAL"]))
    return reads, binds


def statements_in(source: str) -> list[SourceStatement]:
    """Return a file's statements. An import of several names counts as one for each."""
    return [statement for node in ast.parse(source).body for statement in _statements(node, source)]


def _statements(node: ast.stmt, source: str) -> Iterator[SourceStatement]:
    if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        start = ast.unparse(node).rpartition("import ")[0]
        texts = [f"{start}import {ast.unparse(alias)}" for alias in node.names]
    else:
        decorators = getattr(node, "decorator_list", [])
        lines = [f"@{ast.get_source_segment(source, decorator)}" for decorator in decorators]
        texts = ["\n".join([*lines, ast.get_source_segment(source, node) or ""])]
    for text in texts:
        reads, binds = reads_and_binds(text)
        if isinstance(node, ast.For):  # Another loop may have a variable of the same name.
            reads -= {part.id for part in ast.walk(node.target) if isinstance(part, ast.Name)}
        yield SourceStatement(
            node=node,
            text=text,
            first_line=first_line(node),
            reads=frozenset(reads),
            binds=frozenset(binds),
            changes=frozenset(map(root_name, _altered_by(node))) & reads,
            passes=frozenset(map(root_name, _passed_by(node))) & reads,
        )


def _parts_that_run(statement: ast.stmt) -> Iterable[ast.AST]:
    return () if isinstance(statement, DEFINITIONS) else ast.walk(statement)


def _altered_by(statement: ast.stmt) -> Iterator[ast.expr]:
    for node in _parts_that_run(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(target))) | ast.AugAssign(target):
                yield target
            case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                yield node


def _passed_by(statement: ast.stmt) -> Iterator[ast.expr]:
    """A call whose result is not used must be made for what it changes, unless it is `print`."""
    for node in _parts_that_run(statement):
        match node:
            case ast.Expr(ast.Call(function, arguments)) if ast.unparse(function) != "print":
                yield from (function, *arguments)


def needed_for(names: Iterable[str], statements: list[SourceStatement]) -> list[SourceStatement]:
    """Return, in order, the statements that give these variables their values."""
    wanted = set(names)
    while True:
        found = [
            statement
            for statement in statements
            if _is_general(statement)
            or wanted & (statement.binds | statement.changes | statement.passes)
        ]
        more = {name for statement in found for name in statement.reads} - wanted
        if not more:
            return found
        wanted |= more


def _is_general(statement: SourceStatement) -> bool:
    node = statement.node
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )
