"""Find an expression that spoils an answer, when no code is known that would do in its place.

An expression of the reference is its counterpart, if the answer works once it is made to give the
values that the counterpart has in the same case. That is Jeffrey, Gupta and Gupta's value
replacement (ISSTA 2008), with the reference as the source of the values.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, repeat, takewhile
from typing import Any, NamedTuple

from cardkit.checker.case import Case
from cardkit.checker.search.ingredients import names_in
from cardkit.checker.search.laboratory import Laboratory, Passes, own_sources
from cardkit.checker.search.program import CodePart
from cardkit.checker.search.record import Record, Value
from cardkit.checker.search.taps import OWN, Taps, Values
from cardkit.runner.values import plain, same

_SCALARS = (bool, int, float, str)
_LEAST_CURES, _LEAST_SHARE = 3, 0.8
_MOST_RUNS = 1_500

Reading = Callable[[list[Any]], Iterable[Any]]
"""Turns the values of a counterpart into those that the student's expression should give."""


class Correction(NamedTuple):
    """The first `value` of a run that should have been another, and that `right` one.

    It `is_enough` if the right values in that place mend every case.
    """

    value: Value
    right: Any
    is_enough: bool


class _Pairing(NamedTuple):
    """An expression of the student's, one of the reference's, and how the latter is read."""

    part: CodePart
    model: ast.AST
    reading: Reading

    def wanted(self, right: Values) -> Iterable[Any]:
        return self.reading(right.get(self.model, []))

    def differences(self, record: Record, right: Values) -> dict[int, tuple[Value, Any]]:
        """Return each value of the run that differs, and the right one, by its place among them."""
        pairs = enumerate(zip(record.values_of(self.part.node), self.wanted(right), strict=False))
        own = bool if self.part.is_a_test else plain
        return {at: pair for at, pair in pairs if not same(own(pair[0].shot.plain), pair[1])}


def correction(lab: Laboratory, record: Record) -> Correction | None:
    """Return the earliest one, if it mends most of the cases that fail and breaks none."""
    outcomes = {record.trial.case: False} | lab.further_outcomes
    outcomes |= {trial.case: trial.passed for trial in lab.attempt.trials}
    exercise, bench, found = lab.attempt.exercise, lab.bench, list[Correction]()
    if not bench or exercise.is_withheld or [*outcomes.values()].count(False) < _LEAST_CURES:
        return None
    suspects = [part for source in lab.sources for part in source.parts() if _is_a_suspect(part)]
    models = [part for source in own_sources(exercise.reference, ()) for part in source.parts()]
    taps, last_run = Taps([*suspects, *models]), bench.runs + _MOST_RUNS

    def search(passes: Passes) -> None:
        right = {case: taps.noting(bench.sketch_of, exercise.reference, case) for case in cases}
        jury = _Jury(record, taps, passes, right, outcomes)
        pairings = _pairings(record, suspects, right[record.trial.case])
        affordable = takewhile(lambda _: bench.runs < last_run, pairings)
        found.extend(islice(filter(None, map(jury.correction, affordable)), 1))

    with bench.counting():
        if record.trial.case in (cases := bench.add(outcomes)):
            with taps.in_place():
                lab.session(search)
    return next(iter(found), None)


def _is_a_suspect(part: CodePart) -> bool:
    """To replace what a function is given, or something fixed, would only smuggle a result in.

    And another value of a variable can make up for almost any wrong comparison around it.
    """
    tree = part.source.tree
    if isinstance(part.above, ast.BoolOp):  # The whole test stands for it.
        return False
    if not isinstance(part.node, ast.Name):
        return bool(names_in(part.node)) and not (part.is_statement or part.is_the("iter"))
    if isinstance(part.above, ast.Compare):
        return False
    loops = (node for node in ast.walk(tree) if isinstance(node, ast.For | ast.comprehension))
    given = {parameter.arg for parameter in tree.args.args}
    return part.node.id not in given.union(*(names_in(loop.target) for loop in loops))


def _pairings(record: Record, suspects: list[CodePart], right: Values) -> list[_Pairing]:
    """Pair each expression with those of the reference that differ from it, the earliest first.

    The reference's result is left out. It would mend any answer, and so tell nothing about one.
    """
    result, moments = record.trial.stage.difference(record.trial)[1], dict[_Pairing, int]()
    for part in suspects:
        kinds = [type(value.shot.plain) for value in record.values_of(part.node)[:1]]
        kinds = [bool] * len(kinds) if part.is_a_test else [k for k in kinds if k in _SCALARS]
        for model, theirs in right.items():
            if type(theirs[0]) in kinds and (part.is_a_test or not same(theirs[-1], result)):
                for pairing in (_Pairing(part, model, reading) for reading in _readings(part)):
                    for value, _ in islice(pairing.differences(record, right).values(), 1):
                        moments[pairing] = value.moment
    return sorted(moments, key=moments.__getitem__)


def _readings(part: CodePart) -> Iterator[Reading]:
    """A test may be put the other way round. A value may be one that the reference builds up."""
    yield iter
    if part.is_a_test:
        yield lambda values: (not value for value in values)
    else:
        yield lambda values: repeat(values[-1]) if values else ()


class _Jury(NamedTuple):
    """The cases, with the values of the reference's run in each, and how the answer does."""

    record: Record
    taps: Taps
    passes: Passes
    right: dict[Case, Values]
    outcomes: dict[Case, bool]

    def correction(self, pairing: _Pairing) -> Correction | None:
        """Return None unless the cases bear a pairing out."""
        shown = self.record.trial.case
        sound = [case for case in self.right if self.outcomes[case]]
        if not all(self._passes(pairing, case) for case in (shown, *sound)):
            return None
        if not self._do_the_same_job(pairing, sound):
            return None
        cures = [self._passes(pairing, case) for case in self.right if not self.outcomes[case]]
        if sum(cures) < max(_LEAST_CURES, _LEAST_SHARE * len(cures)):
            return None
        # An early difference may be harmless, as that of 4 and 1 is to someone who takes `% 3`.
        differences = pairing.differences(self.record, self.right[shown])
        needed = takewhile(lambda start: self._passes(pairing, shown, start), differences)
        return Correction(*differences[max(needed, default=min(differences))], all(cures))

    def _do_the_same_job(self, pairing: _Pairing, sound: list[Case]) -> bool:
        """Whether the two mostly agree where the answer is right, and on more than one value.

        Almost any early test could otherwise take over a test that the answer lacks.
        """
        agreed, disputes = set[object](), 0
        for case in sound:
            own = self.taps.noting(self.passes, case).get(pairing.part.node, [])
            pairs = [*zip(own, pairing.wanted(self.right[case]), strict=False)]
            agreed |= {repr(ours) for ours, right in pairs if same(ours, right)}
            disputes += not all(same(*pair) for pair in pairs)
        models = (values.get(pairing.model, ()) for values in self.right.values())
        seen = agreed if pairing.part.is_a_test else {repr(v) for some in models for v in some}
        return len(seen) > 1 and disputes <= (1 - _LEAST_SHARE) * len(sound)

    def _passes(self, pairing: _Pairing, case: Case, start: int = 0) -> bool:
        values = islice(pairing.wanted(self.right[case]), start, None)
        with self.taps.forcing(pairing.part.node, chain(repeat(OWN, start), values)):
            return self.passes(case)
