"""Make an answer report each statement and each value, for the length of a block."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from cardkit.checker.search.program import CodePart, Source
from cardkit.runner.rewriting import with_constants

ENTER, LEAVE, BEFORE, AFTER, ROUND, VALUE = "enter", "leave", "before", "after", "round", "value"
LOOPS = (ast.For, ast.While)
_HOOK = "\0hook"
_OWN_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.pattern)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

Hook = Callable[[str, int, Any], Any]
"""Is given an event, the number of a source or of a site, and a value to hand back."""


@dataclass(eq=False)
class Site:
    """A statement or an expression, as it was before any probe went in.

    `role` is the field of `above` that holds it, and `loops` are those that it is inside.
    """

    source: Source
    node: Any
    text: str
    above: "Site | None"
    role: str
    loops: list["Site"]
    inside: list["Site"] = field(default_factory=list)

    @property
    def statement(self) -> "Site":
        """The innermost statement that this is, or is a part of."""
        return self.above.statement if self.above and isinstance(self.node, ast.expr) else self

    @property
    def lines(self) -> range:
        """The lines of a statement, without those of its blocks."""
        parts = [one.node for one in self.inside if one.statement is self]
        ends = [one.end_lineno for one in (parts if hasattr(self.node, "body") else [self.node])]
        return range(self.node.lineno, max(ends, default=self.node.lineno) + 1)

    @property
    def may_repeat(self) -> bool:
        """Whether one call of its function can come here more than once."""
        if self.above is None or isinstance(self.node, ast.stmt):
            return bool(self.loops)
        in_a_test = isinstance(self.above.node, ast.While)
        return in_a_test or isinstance(self.above.node, _COMPREHENSIONS) or self.above.may_repeat

    def within(self, *kinds: type) -> bool:
        """Whether this is a part of such a node."""
        return bool(
            self.above and (isinstance(self.above.node, kinds) or self.above.within(*kinds))
        )


class Probes:
    """The sources' trees are changed for good, so they serve for nothing else."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.sites: list[Site] = []
        for number, source in enumerate(sources):
            self._insert(source, number)
        self._codes = {source: source.compiled() for source in sources}

    @contextmanager
    def reporting(self, hook: Hook) -> Iterator[None]:
        """Give each function its probed code during the block."""
        with ExitStack() as stack:
            for source, code in self._codes.items():
                stack.callback(setattr, source.function, "__code__", source.code)
                if code:
                    source.function.__code__ = with_constants(code, {_HOOK: hook})
            yield

    def _insert(self, source: Source, number: int) -> None:
        scopes = [one for one in ast.walk(source.tree) if isinstance(one, _OWN_SCOPES)]
        hidden = {
            inner for scope in scopes[1:] for child in ast.iter_child_nodes(scope)
            for inner in ast.walk(child)
        }  # fmt: skip
        parts = [part for part in source.parts() if part.node not in hidden]
        first, sites = len(self.sites), dict[CodePart, Site]()
        for part in parts:
            sites[part] = _site(part, sites[part.parent] if part.parent else None)
        self.sites += sites.values()
        for index, part in enumerate(parts, start=first):
            if _has_a_value(part):
                part.box[part.key] = _probe(VALUE, index, part.node, part.node)
        for index, part in reversed(list(enumerate(parts, start=first))):
            if isinstance(node := part.node, ast.stmt):
                if isinstance(node, LOOPS):
                    node.body = _followed_by(node.body, ROUND, index)
                before, after = (ast.Expr(_probe(event, index, node)) for event in (BEFORE, AFTER))
                part.box[part.key : part.key + 1] = [before, node, after]
        body = source.tree.body
        source.tree.body = [
            ast.Expr(_probe(ENTER, number, body[1])),
            *_followed_by(body, LEAVE, number),
        ]
        ast.fix_missing_locations(source.tree)


def _site(part: CodePart, above: Site | None) -> Site:
    holds = (
        name for name, held in vars(part.above).items() if held is part.box or held is part.node
    )
    role = next(holds, str(part.key))
    loops = list(above.loops) if above else []
    if above and isinstance(above.node, LOOPS) and role == "body":
        loops.append(above)
    text = part.text if isinstance(part.node, ast.expr) else ""
    site = Site(part.source, part.node, text, above, role, loops)
    if above:
        above.inside.append(site)
    return site


def _has_a_value(part: CodePart) -> bool:
    node = part.node
    if isinstance(node, ast.stmt | ast.Constant | ast.Starred | ast.Slice | ast.FormattedValue):
        return False
    has_slices = isinstance(node, ast.Tuple) and any(type(one) is ast.Slice for one in node.elts)
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and not has_slices and part.key != "format_spec"


def _probe(event: str, number: int, place: ast.AST, value: ast.expr | None = None) -> ast.Call:
    arguments = [ast.Constant(event), ast.Constant(number), value or ast.Constant(None)]
    return ast.copy_location(ast.Call(ast.Constant(_HOOK), arguments, []), place)


def _followed_by(body: list[ast.stmt], event: str, number: int) -> list[ast.stmt]:
    return [ast.Try(body, [], [], [ast.Expr(_probe(event, number, body[1]))])]
