"""Weigh edits against the cases, and keep the best that a search has found."""

import ast
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from types import CodeType
from typing import Any, TypeVar

from cardkit.checker.case import Case
from cardkit.checker.search.ingredients import names_in
from cardkit.checker.search.laboratory import Laboratory, Passes, Trace
from cardkit.checker.search.program import CodePart, Edit, EditKind
from cardkit.checker.search.taps import OBJECT, Taps
from cardkit.runner.rewriting import swapped_code
from cardkit.runner.source import Place
from cardkit.runner.values import same

# An edit that looks good may overdraw the allowance, but not without end.
_OVERDRAFT = 40_000
_EDITS_A_SESSION = 12
_LEAST_VALUES, _SLOW_CASES_WATCHED = 8, 4

Candidate = TypeVar("Candidate")


@dataclass(frozen=True)
class PartialMend:
    """An edit that breaks no case, with the failing ones that it mends and those that are left."""

    edit: Edit
    mended: list[Case]
    left: list[Case]


class Scoreboard:
    """The cases of one search, and the best edits so far.

    `outcomes` says which cases pass without an edit. Nothing is known of the `untried` ones.
    """

    def __init__(
        self,
        lab: Laboratory,
        shown: Trace,
        outcomes: Mapping[Case, bool],
        untried: list[Case],
        is_second: bool = False,
    ) -> None:
        self.lab, self.shown = lab, shown
        # Whether an edit is in place already, so that only one which mends all the rest will do.
        self.is_second = is_second
        self.failing = [case for case, passed in outcomes.items() if not passed]
        # The edits that mend everything, and the best of the others.
        self.whole: list[Edit] = []
        self.best: PartialMend | None = None
        self._sound = [case for case, passed in outcomes.items() if passed]
        self._untried = untried
        self._is_direct: dict[Edit, bool] = {}
        self._is_roundabout: dict[Edit, bool] = {}
        if lab.bench:
            lab.bench.add(self.failing)

    def after(self, first: PartialMend) -> "Scoreboard":
        """Return the board for a second edit. Ask while the first is applied."""
        passing = dict.fromkeys([*first.mended, *self._sound], True)
        outcomes, shown = dict.fromkeys(first.left, False) | passing, self.lab.run(first.left[0])
        return Scoreboard(self.lab, shown, outcomes, self._untried, is_second=True)

    @property
    def failures_allowed(self) -> int:
        """How many cases an edit may leave failing, and still be better than the best."""
        if self.whole or self.is_second:
            return 0
        return len(self.best.left if self.best else self.failing) - 1

    def note(self, edit: Edit, left: list[Case]) -> None:
        """Keep an edit that is better than the best, and leaves these cases failing."""
        if left:
            self.best = PartialMend(edit, [case for case in self.failing if case not in left], left)
        else:
            self.whole.append(edit)

    def promising(self, edits: Iterator[Edit], probes: list[Case]) -> Iterator[Edit]:
        """Yield the edits after which one of the `probes` passes."""
        lab, waiting, found = self.lab, deque[tuple[Edit, CodeType]](), deque[Edit]()

        def try_each(passes: Passes) -> None:
            cases = probes if self.failures_allowed else probes[:1]
            while waiting:
                edit, code = waiting.popleft()
                with swapped_code({edit.source.function: code}):
                    found.extend([edit] * any(map(passes, cases)))

        while some := [*islice(edits, _EDITS_A_SESSION if lab.bench else 1)]:
            # To compile under the guard would be slow.
            waiting.extend((edit, code) for edit in some if (code := _code_of(lab, edit)))
            lab.session(try_each)
            while found:
                yield found.popleft()

    def left_by(self, edit: Edit, allowed: int = 0) -> list[Case] | None:
        """Return the cases that still fail, or None if one is broken or too many are left."""
        lab, left = self.lab, dict[Edit, list[Case]]()

        def weigh(passes: Passes) -> None:
            def passing(edits: list[Edit], case: Case) -> list[Edit]:
                return edits * (lab.left > -_OVERDRAFT and passes(case))

            left.update(self.survivors([edit], passing, allowed))

        with lab.editing(edit) as compiles:
            if compiles:
                lab.session(weigh, patient=True)
            # The bench does not see all that a judge may object to.
            is_doubtful = lab.bench and left.get(edit) == []
            is_refuted = is_doubtful and not lab.passes(self.shown.trial.case, patient=True)
        return None if is_refuted else left.get(edit)

    def survivors(
        self,
        company: list[Candidate],
        passing: Callable[[list[Candidate], Case], list[Candidate]],
        allowed: int,
    ) -> dict[Candidate, list[Case]]:
        """Return those that break no case and leave only so many failing, each with those cases.

        `passing` picks those of some candidates with which a case passes.
        """
        for case in self._sound:
            if not (company := passing(company, case)):  # It is likely to catch the next one too.
                self._sound.insert(0, self._sound.pop(self._sound.index(case)))
                return {}
        left: dict[Candidate, list[Case]] = {candidate: [] for candidate in company}
        for case in takewhile(lambda _: left, (*self.failing, *self._untried)):
            for candidate in left.keys() - passing([*left], case):
                left[candidate].append(case)
                if len(left[candidate]) > allowed:
                    del left[candidate]
        return left

    def is_roundabout(self, edit: Edit) -> bool:
        """Whether an edit makes some code give one and the same value, where it gave several.

        `x % 1`, `n < n` and `n >= 0` may all be ways to do without that code. The fault is then
        that it is there at all, which another edit will show.
        """
        if edit not in self._is_roundabout:
            self._is_roundabout[edit] = self._steadies_some_code(edit)
        return self._is_roundabout[edit]

    def _steadies_some_code(self, edit: Edit) -> bool:
        is_plain = edit.kind in (EditKind.BOUNDARY, EditKind.SURPLUS)
        is_in_a_line = isinstance(edit.node, ast.expr) and not is_plain
        parts = (part for part in edit.source.parts() if is_in_a_line and part.node is edit.node)
        around = [outer for part in parts for outer in part.outwards() if not outer.is_statement]
        with edit.in_the_tree():
            edited = {replace(part, node=part.box[part.key]): part for part in around}
            steady = self._steady([part for part in edited if names_in(part.node)])
        return len(self._steady([edited[part] for part in steady])) < len(steady)

    def _steady(self, parts: list[CodePart]) -> list[CodePart]:
        """Return those that give the same value in all the cases, as the tree now stands."""
        taps, seen = Taps(parts), defaultdict[ast.AST, list[Any]](list)
        most = None if self.lab.bench else _SLOW_CASES_WATCHED

        def watch(passes: Passes) -> None:
            for case in (*self.failing[:most], *self._sound[:most]):
                for node, values in taps.noting(passes, case).items():
                    seen[node] += values
                if seen and not any(map(_are_alike, seen.values())):
                    return

        if parts:
            with taps.in_place():
                self.lab.session(watch)
        often = (part for part in parts if len(seen[part.node]) >= _LEAST_VALUES)
        return [part for part in often if _are_alike(seen[part.node])]

    def is_direct(self, edit: Edit) -> bool:
        """An edit may help only by putting other code out of use, or by being roundabout."""
        if edit not in self._is_direct:
            self._is_direct[edit] = not (
                self._lines_put_out_of_use(edit) or self.is_roundabout(edit)
            )
        return self._is_direct[edit]

    def _lines_put_out_of_use(self, edit: Edit) -> set[Place]:
        own = range(edit.node.lineno, (edit.node.end_lineno or 0) + 1)
        unseen = {place for place in self.shown.places if place[1] not in own}
        declared = [case for case in self.lab.attempt.cases[::-1] if case not in self._untried]
        with self.lab.editing(edit), suppress(Exception):  # A judge may choke on its result.
            for case in (self.shown.trial.case, *declared):
                if unseen:
                    unseen -= self.lab.run(case, patient=True).places
        return unseen


def _are_alike(values: list[Any]) -> bool:
    """`None` is what a call such as `append` gives, however much it does."""
    first = values[0]
    return first is not OBJECT and first is not None and all(same(first, v) for v in values)


def _code_of(lab: Laboratory, edit: Edit) -> CodeType | None:
    with lab.editing(edit) as compiles:
        return edit.source.function.__code__ if compiles else None
