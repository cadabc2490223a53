"""Find the terms with which a hole makes a case pass.

A hole is compiled once, and then runs with many terms at a time. Those that give the same values
stay together, so it takes one run for each way of behaving, and not one for each term.
"""

import ast
import builtins
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.search.holes import Hole, placed
from cardkit.checker.search.ingredients import IT, role_of
from cardkit.checker.search.laboratory import Passes
from cardkit.checker.search.program import Edit
from cardkit.checker.search.terms import Pool, Scene, Term
from cardkit.runner.contents import EXACT
from cardkit.runner.rewriting import hook_call, swapped_code, with_hooks
from cardkit.runner.tracing import identity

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
        # The variables that a lambda mentions can be seen from inside a comprehension too.
        mention = ast.parse(f"lambda: [{', '.join(hole.part.source.variables)}]", mode="eval").body
        arguments = [placed(mention, node), hook_call("locals", node)]
        arguments += [hole.original] if hole.original else []
        return hole.edit(hook_call("hole", node, *arguments))

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """Give the edited function this sieve for the block."""
        function = self._hole.part.source.function
        hooks = {"hole": self._visit, "locals": builtins.locals}
        with swapped_code({function: with_hooks(function.__code__, hooks)}):
            yield

    def passing(self, terms: list[Term] | None, case: Case, passes: Passes) -> list[Term]:
        """Return the terms with which a case passes. With None, try all that make sense."""
        self._waiting, good = [terms], list[Term]()
        while self._waiting:
            self._company = self._waiting.pop()
            if passes(case):
                good += self._company or []
        return good

    def _visit(self, _: object, variables: Mapping[str, Any], *it: Any) -> Any:
        variables = {**variables, IT: it[0]} if it else variables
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
