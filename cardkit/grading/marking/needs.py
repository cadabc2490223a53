"""Pick the statements that an answer depends on. The rest of a notebook is never run."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from cardkit.grading.marking.statements import Statement

# These put back whatever the function that they are given has changed.
_KITS_OWN = {"check", "hint", "puzzle", "quiz", "solution"}
_ONLY_READ = {"enumerate", "len", "list", "print", "range", "sorted", "str", "sum", "zip"}


class Needs:
    """The dependencies of a document's statements, by the global names that each may change.

    Indexing the statements takes linear time, and so does each question.
    """

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.position = {one: number for number, one in enumerate(statements)}
        self._stars = [one for one in statements if is_star_import(one)]
        bound = {name for one in statements for name in one.binds}
        own = {name for one in statements if one.kind != "import" for name in one.binds}
        code = {name for one in statements if one.kind != "other" for name in one.binds}
        varied = {name for one in statements if not _is_constant(one) for name in one.binds}
        declared = {one: _declared_global(one) for one in statements if one.kind == "definition"}
        self._code, self._readers_only = code, _ONLY_READ - bound
        self._constants = bound.difference(varied, *declared.values())
        self._changers = defaultdict[str, list[Statement]](list)
        self._readers = defaultdict[str, list[Statement]](list)
        for one in statements:
            if one.kind == "definition":  # Whoever calls it may fill a table.
                changed = self._mutated_names(one) & one.reads - code | declared[one]
            else:
                changed = self._mutated_names(one) if one.kind == "other" else set()
            for name in changed:
                self._changers[name].append(one)
            for name in () if _callee(one) in _KITS_OWN - own else one.reads:
                self._readers[name].append(one)
        self._binders = defaultdict[str, list[Statement]](list)
        for one in statements:
            for name in one.binds:
                self._binders[name].append(one)

    def of(self, names: Iterable[str]) -> list[Statement]:
        """Return, in order, the statements that these names depend on, however indirectly."""
        chosen, called = set(self._stars), set[str]()
        needed = set(names)
        waiting = list(needed)
        while waiting:
            for one in self._changing(waiting.pop(), called):
                if one not in chosen:
                    chosen.add(one)
                    waiting += one.reads - needed
                    needed |= one.reads
        return sorted(chosen, key=self.position.__getitem__)

    def until(self, chosen: Sequence[Statement], end: Statement) -> list[Statement]:
        """Return those up to `end`, and the later ones that only supply what was still missing."""
        kept = [one for one in chosen if self.position[one] <= self.position[end]]
        settled, called = {name for one in kept for name in one.binds}, set[str]()
        unsettling = {one for name in settled for one in self._changing(name, called)}
        supplied: set[str] = set()
        for one in chosen[len(kept) :]:
            if not (one in unsettling or one.binds & supplied):
                kept.append(one)
                supplied |= one.binds
        return kept

    def set_by(self, statement: Statement) -> set[str]:
        """Return the names that a statement itself gives a value, or fills."""
        filled = self._mutated_names(statement) if statement.kind == "other" else set()
        return filled | statement.binds

    def _changing(self, name: str, called: set[str]) -> Iterator[Statement]:
        """Yield the statements that may change a name. The callers of `called` are left out."""
        yield from self._binders.get(name, ())
        waiting = list(self._changers.get(name, ()))
        while waiting:
            if (one := waiting.pop()).kind == "other":
                yield one
            elif one.kind == "definition":
                for function in one.binds - called:
                    called.add(function)
                    waiting += self._readers.get(function, ())

    def _mutated_names(self, statement: Statement) -> set[str]:
        """Return the names with an item or attribute set, and the data passed to a call."""
        stored, passed = set[str](), set[str]()
        for node in statement.nodes:
            if isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load:
                stored.add(_root_name(node))
            elif isinstance(node, ast.Call) and _name(node.func) not in self._readers_only:
                owner = [node.func] if isinstance(node.func, ast.Attribute) else []
                passed.update(map(_root_name, [*owner, *node.args]))
        return stored | (passed - self._code - self._constants)


def is_star_import(statement: Statement) -> bool:
    """Whether it may set any name at all."""
    return isinstance(statement.node, ast.ImportFrom) and statement.node.names[0].name == "*"


def _is_constant(statement: Statement) -> bool:
    """Whether it assigns something that no call can change."""
    value = statement.node.value if isinstance(statement.node, ast.Assign | ast.AnnAssign) else None
    items = value.elts if isinstance(value, ast.Tuple) else [value]
    return all(isinstance(item, ast.Constant) for item in items)


def _declared_global(statement: Statement) -> set[str]:
    return {name for node in statement.nodes if isinstance(node, ast.Global) for name in node.names}


def _callee(statement: Statement) -> str:
    """Name the function of a statement that is one call, on names and literals alone."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name(name), given)):
            return name if all(isinstance(one, ast.Name | ast.Constant) for one in given) else ""
    return ""


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else ""


def _root_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return _name(node)
