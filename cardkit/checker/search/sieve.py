"""Find the terms with which a hole makes a case pass.

A hole is compiled once, and then runs with many terms at a time. Those that give the same values
stay together, so it takes one run for each way of behaving, and not one for each term.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.search.holes import Hole, placed
from cardkit.checker.search.ingredients import IT, names_in, role_of
from cardkit.checker.search.laboratory import Passes
from cardkit.checker.search.program import Edit
from cardkit.checker.search.terms import Pool, Scene, Term
from cardkit.runner.contents import EXACT
from cardkit.runner.rewriting import hook_call, swapped_code, with_hooks
from cardkit.runner.tracing import identity, locals_of

_SCALARS = {*EXACT, float}
# A term that doubles a list in each turn would fill the memory.
_LONGEST = 2_000


class Sieve:
    """Stands in a hole, and gives a value for a whole company of terms."""

    def __init__(self, hole: Hole, pool: Pool) -> None:
        self.evaluations = 0
        self._hole, self._pool = hole, pool
        self._company: list[Term] | None = None
        self._waiting: list[list[Term] | None] = []

    def edit(self) -> Edit:
        """Return the edit that has the hole report to a sieve."""
        hole, node = self._hole, self._hole.part.node
        # Code that never runs can still make the variables visible inside a generator.
        names = {*hole.part.source.variables} - _comprehensions_own(hole.part.source.tree)
        mention = ast.parse(f"0 and [{', '.join(sorted(names))}]", mode="eval").body
        original = [hole.original] if hole.original else []
        return hole.edit(hook_call("hole", node, placed(mention, node), *original))

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Give the edited function this sieve for the block."""
        function = self._hole.part.source.function
        with swapped_code({function: with_hooks(function.__code__, {"hole": self._visit})}):
            yield

    def passing(self, terms: list[Term] | None, case: Case, passes: Passes) -> list[Term]:
        """Return the terms with which a case passes. With None, try all that make sense."""
        self._waiting, good = [terms], list[Term]()
        while self._waiting:
            self._company = self._waiting.pop()
            if passes(case):
                good += self._company or []
        return good

    def _visit(self, _: object, *it: Any) -> Any:
        variables = {**locals_of(sys._getframe(1)), **({IT: it[0]} if it else {})}
        scene, hole = Scene(self._pool, variables), self._hole
        if self._company is None and hole.original:
            role = role_of(hole.part.node, hole.part.above)
            self._company = self._pool.values(scene, hole.original, role)
        elif self._company is None:
            self._company = self._pool.conditions(scene)
        self.evaluations += len(self._company)
        groups = (_by_value if hole.original else _by_truth)(self._company, scene)
        if not groups:
            self._company = []
            raise LookupError("no term has a value here")
        (value, self._company), *others = groups
        self._waiting += [terms for _, terms in others]
        return value


def _comprehensions_own(tree: ast.AST) -> set[str]:
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.comprehension))
    return {name for loop in loops for name in names_in(loop.target)}


def _by_truth(terms: list[Term], scene: Scene) -> list[tuple[Any, list[Term]]]:
    true, false = list[Term](), list[Term]()
    for term in terms:
        form, one, other = term
        try:
            (true if form.function(scene[one], scene[other]) else false).append(term)
        except Exception:
            continue
    return [group for group in ((True, true), (False, false)) if group[1]]


def _by_value(terms: list[Term], scene: Scene) -> list[tuple[Any, list[Term]]]:
    groups: dict[object, tuple[Any, list[Term]]] = {}
    for term in terms:
        form, one, other = term
        try:
            value = form.function(scene[one], scene[other])
        except Exception:
            continue
        if type(value) not in (str, list) or len(value) < _LONGEST:
            key = (type(value), value) if type(value) in _SCALARS else identity(value)
            groups.setdefault(key, (value, []))[1].append(term)
    return [*groups.values()]
