"""Make an answer report each statement and each value, for the length of a block.

The runner's `Recorder` sees whole lines. A quiz also asks what a part of a line gives, which no
tracer shows, so calls are put into the code itself.
"""

import ast
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from cardkit.checker.search.program import CodePart, Source
from cardkit.runner.rewriting import hook_call, swapped_code, with_hooks

ENTER, LEAVE, BEFORE, AFTER, ROUND, VALUE = "enter", "leave", "before", "after", "round", "value"
LOOPS = (ast.For, ast.While)
_HOOK = "probe"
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
        head = [site.node for site in self.inside if site.statement is self]
        ends = [node.end_lineno for node in (head if hasattr(self.node, "body") else [self.node])]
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
    """The probed code of an answer. The sources' trees are changed, so they serve nothing else."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.sites: list[Site] = []
        for number, source in enumerate(sources):
            self._insert(source, number)
        self._codes = {source.function: code for source in sources if (code := source.compiled())}

    def reporting(self, hook: Hook) -> AbstractContextManager[None]:
        """Give each function its probed code during the block."""
        return swapped_code(
            {function: with_hooks(code, {_HOOK: hook}) for function, code in self._codes.items()}
        )

    def _insert(self, source: Source, number: int) -> None:
        parts = _own_parts(source)
        numbered = list(enumerate(parts, start=len(self.sites)))
        sites: dict[CodePart, Site] = {}
        for part in parts:
            sites[part] = _site(part, sites[part.parent] if part.parent else None)
        self.sites += sites.values()
        for index, part in numbered:
            if _has_a_value(part):
                part.box[part.key] = _probe(VALUE, index, part.node, part.node)
        for index, part in reversed(numbered):  # A new statement moves those that follow it.
            if isinstance(part.node, ast.stmt):
                _surround(part, index)
        body = source.tree.body
        entry = ast.Expr(_probe(ENTER, number, body[1]))
        source.tree.body = [entry, *_followed_by(body, LEAVE, number)]
        ast.fix_missing_locations(source.tree)


def _own_parts(source: Source) -> list[CodePart]:
    """Return a function's parts, without those inside the functions and classes that it defines."""
    _, *inner_scopes = (node for node in ast.walk(source.tree) if isinstance(node, _OWN_SCOPES))
    children = (child for scope in inner_scopes for child in ast.iter_child_nodes(scope))
    hidden = {node for child in children for node in ast.walk(child)}
    return [part for part in source.parts() if part.node not in hidden]


def _surround(statement: CodePart, index: int) -> None:
    """Put a probe before a statement and after it, and at the end of each turn of a loop."""
    node = statement.node
    if isinstance(node, LOOPS):
        node.body = _followed_by(node.body, ROUND, index)
    before, after = (ast.Expr(_probe(event, index, node)) for event in (BEFORE, AFTER))
    statement.box[statement.key : statement.key + 1] = [before, node, after]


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
    has_slices = isinstance(node, ast.Tuple) and any(type(item) is ast.Slice for item in node.elts)
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return is_read and not has_slices and part.key != "format_spec"


def _probe(event: str, number: int, place: ast.AST, value: ast.expr | None = None) -> ast.Call:
    arguments = [ast.Constant(event), ast.Constant(number), value or ast.Constant(None)]
    return hook_call(_HOOK, place, *arguments)


def _followed_by(body: list[ast.stmt], event: str, number: int) -> list[ast.stmt]:
    return [ast.Try(body, [], [], [ast.Expr(_probe(event, number, body[1]))])]
