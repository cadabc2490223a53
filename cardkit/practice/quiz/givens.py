"""Whatever comes from outside the listed code is a given, which a question has to state.

That is a reply, a random number, a card from a closed deck, or the result of an unlisted function.
"""

import ast
import random
import sys
from collections.abc import Callable, Sequence
from typing import Any

from cardkit.chains import Camera
from cardkit.checker.search.program import Source
from cardkit.practice.quiz.facts import Call, key_of
from cardkit.practice.quiz.probes import Site
from cardkit.practice.quiz.situation import is_plain, written
from cardkit.runner.shared import GLOBAL_RANDOM

_ASKED_IN_ANY_ORDER = {"len", "set", "frozenset", "bool", "sorted", "sum", "min", "max"}
_UNREPEATABLE = {"secrets", "time", "datetime", "os", "posix", "nt", "uuid", "numpy"}


class Givens:
    """Adds to a call's givens. `is_known` says whether a student can tell what a function gives."""

    def __init__(
        self, call: Call, sources: Sequence[Source], camera: Camera, is_known: Callable[[Any], bool]
    ) -> None:
        self.can_be_stated = True
        self._givens, self._closed = call.givens, list(call.situation.closed)
        self._sources, self._camera, self._is_known = sources, camera, is_known
        self._chance, self._replies = call.chance, _replies()
        self._values: dict[Site, tuple[Any, str]] = {}

    def takes(self, site: Site, value: Any) -> bool:
        """See the value of each expression in turn, and return whether it is a given."""
        is_argument = site.above and isinstance(site.above.node, ast.Call)
        self._values[site] = value, written(value) if is_argument and is_plain(value) else ""
        if is_given := self._comes_from_outside(site, value):
            self._take_as_given(site, value)
        elif _order_matters(site, value) or (site.role == "iter" and self._is_closed(value)):
            self.can_be_stated = False
        return is_given

    def _comes_from_outside(self, site: Site, value: Any) -> bool:
        parts = [self._values[one][0] for one in site.inside if one in self._values]
        if not isinstance(site.node, ast.Call):
            reads = isinstance(site.node, ast.Attribute | ast.Subscript) and not callable(value)
            return reads and bool(parts) and self._is_closed(parts[0])
        before = self._chance, self._replies
        self._chance, self._replies = GLOBAL_RANDOM.getstate(), _replies()
        callee, owner = parts[0], getattr(parts[0], "__self__", None)
        if any(one.function is getattr(callee, "__func__", callee) for one in self._sources):
            return False
        module = str(getattr(callee, "__module__", "") or type(owner).__module__).partition(".")[0]
        has_own_chance = isinstance(owner, random.Random) and owner is not GLOBAL_RANDOM
        if has_own_chance or module in _UNREPEATABLE or callee in (id, hash):
            self.can_be_stated = False  # The stepper could not show the same again.
        return (
            before != (self._chance, self._replies)
            or any(map(self._is_closed, (owner, *parts[1:])))
            or not self._is_known(callee)
        )

    def _take_as_given(self, site: Site, value: Any) -> None:
        key = written(value) if is_plain(value) else key_of(value, self._camera)
        words = f"`{key}`" if is_plain(value) else f"the node with `{key}`"
        is_a_statement = bool(site.above and isinstance(site.above.node, ast.Expr))
        for one in site.inside[1:]:
            argument, before = self._values.get(one, (None, ""))
            is_mixed = is_a_statement and isinstance(argument, list)  # Even if it stays as it was.
            if before and is_plain(argument) and (is_mixed or written(argument) != before):
                words += f", leaving `{one.text}` as `{written(argument)}`"
            elif not is_plain(argument) and (
                isinstance(argument, list | dict | set) or self._has_nodes(argument)
            ):
                self.can_be_stated = False  # It may have been changed, and there is no saying how.
        if not key:
            self._closed.append(value)
        elif "leaving" in words or not is_a_statement:
            self._givens.append((site, words))

    def _has_nodes(self, value: Any) -> bool:
        return not is_plain(value) and not self._is_closed(value) and self._camera.is_node(value)

    def _is_closed(self, value: Any) -> bool:
        return any(value is one for one in self._closed)


def _replies() -> int:
    return len(getattr(sys.stdout, "_replies", ()))


def _order_matters(site: Site, value: Any) -> bool:
    """Whether a set is about to be gone through. Nobody can foresee the order of that."""
    if not isinstance(value, set | frozenset) or len(value) < 2 or not site.above:
        return False
    match site.above.node:
        case ast.Call(keywords=keywords):
            return bool(keywords) or site.above.inside[0].text not in _ASKED_IN_ANY_ORDER
        case ast.Attribute(attr=name):
            return name == "pop"
    return site.role == "iter" or isinstance(site.above.node, ast.Starred | ast.FormattedValue)
