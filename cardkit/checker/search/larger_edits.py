"""Try the edits that need new code: a term in a hole, or a statement of the reference's.

There are so many that one could fit a few cases by chance. So they are tried only if there are
further cases or many declared ones, and the least far-fetched wins.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, takewhile
from typing import NamedTuple

from cardkit.checker.case import Case
from cardkit.checker.search.holes import Hole, holes_in, missing_steps, special_case
from cardkit.checker.search.ingredients import Model, own_ingredients, size_of
from cardkit.checker.search.laboratory import Passes
from cardkit.checker.search.plausibility import resembles_the_reference, wastes_work
from cardkit.checker.search.program import Edit, EditKind, Source
from cardkit.checker.search.scoreboard import Scoreboard
from cardkit.checker.search.sieve import Sieve
from cardkit.checker.search.terms import Pool, Term, code_for

_ENOUGH_CASES, _FEW_CASES = 15, 2
_FURTHER_ALLOWANCE = 160_000
_MOST_FILLINGS, _HARDLY_WORSE = 20, 0.5
# An edit that mends less than this share of the failing cases is not worth following up.
_LEAST_SHARE = 0.25
_TESTS = {EditKind.TEST, EditKind.TOO_WIDE, EditKind.TOO_NARROW, EditKind.NO_GUARD}


class _Find(NamedTuple):
    """An edit, how far-fetched it is, and the cases that still fail."""

    cost: float
    edit: Edit
    left: list[Case]


def try_larger_edits(board: Scoreboard) -> None:
    """Note the best edit that mends everything, or else one that beats the best small one."""
    lab, ran = board.lab, board.shown.places
    if not lab.bench or not (lab.further_outcomes or len(lab.attempt.cases) >= _ENOUGH_CASES):
        return
    lab.left += 0 if board.is_second else _FURTHER_ALLOWANCE
    sources = [source for source in lab.sources if any(map(source.holds, ran))]
    models = {source: Model.of(lab.attempt, lab.reference_types, source) for source in sources}
    finds = [find for source, model in models.items() for find in _finds(board, source, model)]
    fillings = (find.edit for find in sorted(finds, key=_far_fetchedness))
    for edit in chain(fillings, _promising_steps(board, filter(None, models.values()))):
        is_borne_out = len(board.failing) > _FEW_CASES or board.is_second or edit.kind not in _TESTS
        if not (is_borne_out or resembles_the_reference(lab, edit)):
            continue  # Some test or other will always tell so few cases from the rest.
        if board.left_by(edit) == [] and board.is_direct(edit):
            board.note(edit, [])
            return


def _far_fetchedness(find: _Find) -> tuple[float, int]:
    """Of two edits that are alike, the one to the smaller piece of code says more."""
    return find.cost, size_of(find.edit.node)


def _promising_steps(board: Scoreboard, models: Iterable[Model]) -> Iterator[Edit]:
    steps = (edit for model in models for edit in missing_steps(model, board.shown.places))
    return board.promising(takewhile(lambda _: not board.lab.is_spent, steps), board.failing[:1])


def _finds(board: Scoreboard, source: Source, model: Model | None) -> Iterator[_Find]:
    """Yield the fillings that mend everything, as long as a hole may have a better one."""
    borrowed = model.ingredients() if model else ()
    pool = Pool([*own_ingredients(source), *borrowed], source.function.__globals__)
    least_cost = float("inf")
    for hole in _holes(board, source):
        if board.lab.is_spent or hole.cost >= least_cost:
            return
        most = min(board.failures_allowed, int(len(board.failing) * (1 - _LEAST_SHARE)))
        if find := _filled(board, hole, pool, most if least_cost == float("inf") else 0):
            if find.left and not board.is_roundabout(find.edit):
                board.note(find.edit, find.left)
            elif not find.left:
                least_cost = min(least_cost, find.cost)
                yield find


def _holes(board: Scoreboard, source: Source) -> list[Hole]:
    shown = board.shown
    broken = shown.path[-1] if shown.trial.run.crash and shown.path else None
    holes = [*holes_in(source, shown.places, broken)]
    if source.function is board.lab.attempt.answer:
        holes += special_case(source, shown.trial.expected, shown.trial.given)
    return sorted(holes, key=lambda hole: hole.cost)


def _filled(board: Scoreboard, hole: Hole, pool: Pool, allowed: int) -> _Find | None:
    """Return the best filling of a hole that leaves at most so many cases failing."""
    lab, sieve, left = board.lab, Sieve(hole, pool), dict[Term, list[Case]]()

    def sift(passes: Passes) -> None:
        def passing(terms: list[Term], case: Case) -> list[Term]:
            return sieve.passing(terms, case, passes)

        if terms := sieve.passing(None, board.failing[0], passes):
            left.update(board.survivors(terms, passing, allowed))

    with lab.editing(sieve.edit()) as compiles, sieve.in_place():
        if compiles:
            lab.session(sift)
    lab.left -= sieve.evaluations // 2
    ranked = sorted(left, key=lambda term: (len(left[term]), hole.cost_with(term, pool)))
    terms = [term for term in ranked[:_MOST_FILLINGS] if not hole.is_a_rewrite(term)]
    terms = [*dropwhile(lambda term: wastes_work(hole.filled(term)), terms)]
    if not terms:
        return None
    best, cost = terms[0], hole.cost_with(terms[0], pool)
    rivals = [term for term in terms if hole.cost_with(term, pool) <= cost + _HARDLY_WORSE]
    fillings = tuple(code_for(term) for term in rivals if left[term] == left[best])
    edit = replace(hole.filled(best), fillings=fillings)
    return _Find(cost, edit, left[best])
