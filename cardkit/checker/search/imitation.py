"""Find a change to the reference after which it goes wrong just as an answer does.

That shows what the answer does in place of the task, however its code is written. Brown and Burton
found children's mistakes in subtraction in this way (Cognitive Science, 1978).
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cardkit.checker.case import Case
from cardkit.checker.search.laboratory import Laboratory, Passes
from cardkit.checker.search.program import Edit
from cardkit.runner.rewriting import swapped_code
from cardkit.runner.values import same

_LEAST_CASES, _MOST_EDITS = 12, 80
# If it goes wrong in further calls, an answer has a second fault. So many must show the first.
_LEAST_SHARE, _MANY = 0.6, 5


class Imitation(NamedTuple):
    """An edit of the reference. It `is_exact` if it accounts for every call that fails."""

    edit: Edit
    is_exact: bool
    # How many different wrong results the two have in common.
    results: int
    # Whether the answer gets some calls right in which there is something to do.
    is_often_right: bool


def imitation(lab: Laboratory, shown: Case, edits: Sequence[Edit]) -> Imitation | None:
    """Return the first edit that imitates an answer exactly, or else the first that nearly does.

    It must give the very same wrong result in the `shown` case, and break none that the answer
    passes.
    """
    outcomes = {shown: False} | lab.further_outcomes
    outcomes |= {trial.case: trial.passed for trial in lab.attempt.trials}
    bench, found = lab.bench, list[Imitation]()
    if not bench or not edits or len(outcomes) < _LEAST_CASES:
        return None

    def search(_: Passes) -> None:
        own = {case: bench.sketch_of(lab.attempt.answer, case) for case in cases}
        wrong = [case for case in cases if not outcomes[case]]
        sound = [case for case in cases if outcomes[case]]
        is_often_right = len(sound) >= _MANY and _count(own[case] for case in sound) > 1

        def agrees(case: Case) -> bool:
            return same(bench.sketch_of(lab.attempt.exercise.reference, case), own[case])

        for edit, code in codes if _count(own.values()) > 1 else ():
            with swapped_code({edit.source.function: code}):
                if all(map(agrees, (shown, *sound))):
                    alike = [own[case] for case in wrong if agrees(case)]
                    match = Imitation(edit, len(alike) == len(wrong), _count(alike), is_often_right)
                    is_near = len(alike) >= _LEAST_SHARE * len(wrong)
                    found.extend([match] * (match.is_exact or is_near and match.results >= _MANY))
            if found and found[-1].is_exact:
                return

    with bench.counting():
        cases = bench.add(outcomes)
        with bench.counting_the_reference() as is_counted:
            codes = [(edit, code) for edit in edits[:_MOST_EDITS] if (code := edit.compiled())]
            if is_counted and shown in cases:
                lab.session(search)
    return max(found, key=lambda imitation: imitation.is_exact, default=None)


def _count(sketches: Iterable[list[Any]]) -> int:
    """Count the different results. Many mistakes give one and the same in every call."""
    return len({repr(sketch[:1]) for sketch in sketches})
