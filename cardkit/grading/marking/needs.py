"""Pick the statements that an answer depends on. The rest of a notebook is never run."""

import ast
from collections.abc import Iterable, Sequence

from cardkit.grading.marking.statements import Statement


class Needs:
    """The dependencies of a document's statements, by the global names that each may change."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self._definitions = [one for one in statements if one.kind == "definition"]
        self._fixed = {name for one in statements if one.kind != "other" for name in one.binds}
        self._changes = {one: self._changed_by(one) for one in statements}

    def of(self, names: Iterable[str]) -> list[Statement]:
        """Return, in order, the statements that these names depend on, however indirectly."""
        needed, chosen = set(names), set[Statement]()
        while more := [
            one
            for one in self.statements
            if one not in chosen and (self._changes[one] & needed or _is_star_import(one))
        ]:
            chosen.update(more)
            needed.update(*(one.reads for one in more))
        return [one for one in self.statements if one in chosen]

    def until(self, chosen: Sequence[Statement], end: Statement) -> list[Statement]:
        """Return those up to `end`, and the later ones that only supply what was still missing."""
        earlier = set(self.statements[: self.statements.index(end) + 1])
        kept = [one for one in chosen if one in earlier]
        settled = {name for one in kept for name in one.binds}
        supplied: set[str] = set()
        for one in chosen[len(kept) :]:
            if not (self._changes[one] & settled or one.binds & supplied):
                kept.append(one)
                supplied |= one.binds
        return kept

    def _changed_by(self, statement: Statement) -> frozenset[str]:
        if statement.kind != "other":
            return statement.binds
        changed = set(statement.binds) | self._mutated_names(statement.node)
        # A function that it calls may fill a table, and so may one that this calls in turn.
        called, waiting = set[Statement](), set(statement.reads)
        while more := [d for d in self._definitions if d not in called and d.binds & waiting]:
            called.update(more)
            for one in more:
                waiting |= one.reads
                changed |= self._mutated_names(one.node) & one.reads - self._fixed
                nodes = [node for node in ast.walk(one.node) if isinstance(node, ast.Global)]
                changed.update(*(node.names for node in nodes))
        return frozenset(changed)

    def _mutated_names(self, top: ast.stmt) -> set[str]:
        """Return the names with an item or attribute set, and the data passed to a call."""
        stored, passed = set[str](), set[str]()
        for node in ast.walk(top):
            if isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load:
                stored.add(_root_name(node))
            elif isinstance(node, ast.Call):
                owner = [node.func] if isinstance(node.func, ast.Attribute) else []
                passed.update(map(_root_name, [*owner, *node.args]))
        return stored | (passed - self._fixed)


def _is_star_import(statement: Statement) -> bool:
    """Whether it may set any name at all."""
    return isinstance(statement.node, ast.ImportFrom) and statement.node.names[0].name == "*"


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
