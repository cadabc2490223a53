"""Source text, parsed and indexed once for all the detectors."""

import ast
import io
import tokenize
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from cardkit.common.syntax import Definition, Function, is_elif, is_test, is_text

Node = TypeVar("Node", bound=ast.AST)

_MAX_QUOTE = 70
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class Scope:
    """The file, a class or a function, without the definitions inside it."""

    node: ast.Module | Definition
    in_test: bool = False
    nodes: list[ast.AST] = field(default_factory=list)
    # Each mention of each variable, from the top down. A comprehension's own are left out.
    mentions: dict[str, list[ast.Name]] = field(default_factory=dict)

    @cached_property
    def parameters(self) -> dict[str, ast.arg]:
        """A function's parameters, by name."""
        nodes = ast.iter_child_nodes(self.node.args) if isinstance(self.node, Function) else ()
        return {node.arg: node for node in nodes if isinstance(node, ast.arg)}

    @cached_property
    def declared(self) -> dict[str, ast.stmt]:
        """The `global` or `nonlocal` statement of each name that has one."""
        statements = [node for node in self.nodes if isinstance(node, ast.Global | ast.Nonlocal)]
        return {name: statement for statement in statements for name in statement.names}

    @cached_property
    def assignments(self) -> dict[str, list[ast.Name]]:
        """The mentions that give each variable a value."""
        stores = {
            name: [mention for mention in mentions if isinstance(mention.ctx, ast.Store)]
            for name, mentions in self.mentions.items()
        }
        return {name: mentions for name, mentions in stores.items() if mentions}

    def owns(self, name: str) -> bool:
        """Whether a variable is local here."""
        return name not in self.declared and (name in self.parameters or name in self.assignments)

    def mentions_in(self, name: str, lines: range) -> list[ast.Name]:
        """Return the mentions of a variable on these lines."""
        start, stop = self._count_to(name, lines.start - 1), self._count_to(name, lines.stop - 1)
        return self.mentions.get(name, [])[start:stop]

    def next_mention(self, name: str, line: int) -> ast.Name | None:
        """Return the first mention of a variable below a line."""
        mentions, index = self.mentions.get(name, []), self._count_to(name, line)
        return mentions[index] if index < len(mentions) else None

    def _count_to(self, name: str, line: int) -> int:
        return bisect_right(self.mentions.get(name, []), line, key=lambda mention: mention.lineno)


class Code:
    """The code under review.

    Unless it is a `whole` program, it may use names from other cells, and they may use its own.
    `given` names the functions and classes whose headings and docstrings the course supplied.
    """

    def __init__(self, text: str, tree: ast.Module, whole: bool, given: Collection[str]) -> None:
        self.tree = tree
        self.lines = text.split("\n")
        self._encoded_lines = [line.encode() for line in self.lines]  # Columns count bytes.
        self.whole, self._given = whole, given
        self.top = Scope(self.tree)
        self.scopes = [self.top]
        # Every node comes before those inside it.
        self.nodes: list[ast.AST] = []
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope_of: dict[ast.AST, Scope] = {self.tree: self.top}
        self._by_type: dict[type, list[ast.AST]] = defaultdict(list)
        self._index(self.tree, self.top, frozenset())
        for scope in self.scopes:
            for mentions in scope.mentions.values():
                mentions.sort(key=lambda mention: mention.lineno)

    def _index(self, parent: ast.AST, scope: Scope, inner_names: frozenset[str]) -> None:
        inner_names |= _own_variables(parent)
        for node in ast.iter_child_nodes(parent):
            if not node._fields and not isinstance(node, ast.stmt):
                continue  # Python shares one object among all uses of an operator or a context.
            self.nodes.append(node)
            self._by_type[type(node)].append(node)
            self.parent[node], self.scope_of[node] = parent, scope
            scope.nodes.append(node)
            if isinstance(node, ast.Name) and node.id not in inner_names:
                scope.mentions.setdefault(node.id, []).append(node)
            if isinstance(node, Definition):
                self.scopes.append(inner := Scope(node, scope.in_test or is_test(node)))
                self._index(node, inner, inner_names)
            else:
                self._index(node, scope, inner_names)

    def all(self, kind: type[Node]) -> list[Node]:
        """Return the nodes of one type, from the top down."""
        return self._by_type[kind]  # type: ignore[return-value]

    def functions(self) -> Iterator[tuple[Function, Scope]]:
        """Yield each function and method, with its scope."""
        for scope in self.scopes:
            if isinstance(scope.node, Function):
                yield scope.node, scope

    def first_ifs(self) -> list[ast.If]:
        """Return each `if` that is not an `elif`."""
        return [node for node in self.all(ast.If) if not is_elif(node, self.parent[node])]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that hold this one, from the inside out."""
        while node in self.parent:
            yield (node := self.parent[node])

    def statement_of(self, node: ast.AST) -> ast.stmt:
        """Return the statement that an expression is part of."""
        return next(outer for outer in self.around(node) if isinstance(outer, ast.stmt))

    def is_given(self, node: ast.AST) -> bool:
        """Whether the course supplied the heading of a function, a class or a public method."""
        if not isinstance(node, Definition):
            return False
        if isinstance(parent := self.parent[node], ast.ClassDef):
            is_helper = node.name.startswith("_") and not node.name.endswith("__")
            return self.is_given(parent) and not is_helper
        return node.name in self._given

    @cached_property
    def blocks(self) -> list[list[ast.stmt]]:
        """Each list of statements, outer ones first."""
        owners = [node for node in (self.tree, *self.nodes) if not isinstance(node, ast.expr)]
        parts = ("body", "orelse", "finalbody")
        return [block for owner in owners for part in parts if (block := getattr(owner, part, []))]

    @cached_property
    def comments(self) -> dict[int, str]:
        """The text of each comment, by its line."""
        tokens = tokenize.generate_tokens(io.StringIO("\n".join(self.lines) + "\n").readline)
        return {
            token.start[0]: token.string.lstrip("#").strip()
            for token in tokens
            if token.type == tokenize.COMMENT
        }

    @cached_property
    def statement_count(self) -> dict[ast.AST, int]:
        """How many statements each node is made of. A docstring is not one."""
        counts: dict[ast.AST, int] = defaultdict(int)
        for node in reversed(self.nodes):
            counts[node] += isinstance(node, ast.stmt) and not is_text(node)
            counts[self.parent[node]] += counts[node]
        return counts

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        """Return a node as the student wrote it, on one line."""
        # Python 3.11 does not always know where the parts of an f-string are.
        is_in_a_string = any(isinstance(outer, ast.JoinedStr) for outer in self.around(node))
        if node.lineno != node.end_lineno or is_in_a_string:
            return ast.unparse(node).partition("\n")[0]
        return self._encoded_lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()

    def quote(self, code: ast.expr | ast.stmt | str) -> str:
        """Return a node or some text in backticks, cut short if it is long."""
        text = (code if isinstance(code, str) else self.text_of(code)).replace("`", "'")
        return f"`{text}`" if len(text) <= _MAX_QUOTE else f"`{text[:_MAX_QUOTE]} …`"


def _own_variables(node: ast.AST) -> set[str]:
    """Return the variables that exist only inside a comprehension or a lambda."""
    if isinstance(node, ast.Lambda):
        return {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
    if not isinstance(node, _COMPREHENSIONS):
        return set()
    targets = (part for loop in node.generators for part in ast.walk(loop.target))
    return {target.id for target in targets if isinstance(target, ast.Name)}
