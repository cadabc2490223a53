"""Look for one edit, or two, after which every case passes.

The idea follows Sarfgen and Clara (both PLDI 2018) and Refactory (ASE 2019), but it needs no other
students' answers. A small edit is preferred to two, and two to a larger one.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from cardkit.checker.case import Case
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.larger_edits import try_larger_edits
from cardkit.checker.search.plausibility import (
    brings_results_nearer,
    cancels_a_side,
    keeps_a_zero,
    resembles_the_reference,
    strays_from_the_reference,
)
from cardkit.checker.search.program import Edit, EditKind
from cardkit.checker.search.scoreboard import PartialMend, Scoreboard
from cardkit.checker.search.small_edits import suspicion_of, try_small_edits

_PROBES = 3
# Without further cases, two edits can fit fewer than these by chance.
_ENOUGH_CASES = 10
# Any edit that mends so many cases, and most of those that fail, is on the right track.
_ENOUGH_CURES = 6
# Another edit, such as adding 1 somewhere, mends a few cases by chance too often to be trusted.
_SELDOM_LUCKY = {
    *(EditKind.BOUNDARY, EditKind.BRACKETS, EditKind.CAPITALS, EditKind.CONNECTIVE),
    *(EditKind.CONVERSION, EditKind.INDEXES, EditKind.OWNER, EditKind.PIECES, EditKind.SIDES),
    *(EditKind.SPELLING, EditKind.UNUSED, EditKind.UPDATE, EditKind.LEFT_OVER, EditKind.NEGATION),
    *(EditKind.RECURSION, EditKind.QUOTES, EditKind.NOT_PASSED_ON),
    *(EditKind.TOO_NEAR, EditKind.TOO_FAR, EditKind.ARGUMENTS, EditKind.ROUNDING),
}
_OFTEN_LUCKY = {
    *(EditKind.BY_ONE, EditKind.DIRECTION, EditKind.INDEX, EditKind.ORDER, EditKind.VALUE),
}


@dataclass(frozen=True)
class Repair:
    """Edits that mend an answer. Each is enough, unless they work only `together`.

    The first mends the declared `case` by itself. `left` is the number of cases that still fail.
    """

    edits: Sequence[Edit]
    case: Case
    together: bool = False
    left: int = 0
    tried_on_all: bool = True
    # Whether a declared case still fails once the first edit is made.
    has_more: bool = False
    # Whether it mends so few cases that this may be by chance.
    may_be_luck: bool = False


def find_repair(
    lab: Laboratory, shown: Trace, traces: Sequence[Trace], untried: list[Case], is_thorough: bool
) -> Repair | None:
    """Return the best repair. It mends a call that fails as the shown one does, and breaks none.

    Only a search that `is_thorough` goes on to the larger edits.
    """
    outcomes = {trace.trial.case: trace.passed for trace in (shown, *traces)} | lab.further_outcomes
    board = Scoreboard(lab, shown, outcomes, untried)
    with lab.bench.counting() if lab.bench else nullcontext():
        if repair := next(filter(None, _whole_repairs(board, traces, is_thorough)), None):
            return repair
    if not (best := board.best):
        return None
    is_likely = _mends_enough(lab, best) or (is_thorough and _has_other_merits(board, best, traces))
    is_likely = is_likely and not _cuts_a_loop_short(best.edit)
    is_likely = is_likely and (not is_thorough or board.is_direct(best.edit))
    return Repair(
        [best.edit],
        best.mended[0],
        left=len(best.left),
        has_more=_leaves_a_case(lab, best),
        may_be_luck=not is_likely,
    )


def _cuts_a_loop_short(edit: Edit) -> bool:
    """Whether an edit ends a loop early, which mends every case in which the first item decides."""
    drops_a_loop = edit.kind is EditKind.KEYWORD and isinstance(edit.node, ast.While)
    return drops_a_loop or edit.kind in (EditKind.NO_BREAK, EditKind.NO_EXIT)


def _leaves_a_case(lab: Laboratory, mend: PartialMend) -> bool:
    return not {*mend.left}.isdisjoint(lab.attempt.cases)


def _whole_repairs(
    board: Scoreboard, traces: Sequence[Trace], is_thorough: bool
) -> Iterator[Repair | None]:
    """Yield what each way of searching finds, the plainest first."""
    suspicion = suspicion_of(traces)

    def with_small_edits(second: Scoreboard) -> None:
        try_small_edits(second, suspicion, second.failing[:1])

    try_small_edits(board, suspicion, _probes(board, traces if is_thorough else ()))
    yield _single(board)
    if first := board.best:
        yield _pair(board, first, with_small_edits)
    if not is_thorough:
        return
    try_larger_edits(board)
    yield _single(board)
    if board.best and board.best is not first:
        yield _pair(board, board.best, with_small_edits)
    if board.best and board.best.edit.kind is not EditKind.BY_ONE:  # That would fit by chance.
        yield _pair(board, board.best, try_larger_edits)


def _probes(board: Scoreboard, traces: Sequence[Trace]) -> list[Case]:
    """The shown call may run into two faults, so an edit gets its chance on a few others too."""
    shown = board.shown.trial
    alike = (trace.trial.case for trace in traces if trace.trial.manner == shown.manner)
    others = [case for case in alike if case is not shown.case] if board.lab.bench else []
    return [shown.case, *others[:: len(others) // _PROBES + 1]][:_PROBES]


def _single(board: Scoreboard) -> Repair | None:
    """Leave out an edit that only dodges the fault, if there is another."""
    direct = [*filter(board.is_direct, board.whole)] if len(board.whole) > 1 else []
    edits = sorted(
        direct or board.whole,
        key=lambda edit: (
            _loosens_a_test(edit) or _keeps_only_the_last(edit),
            strays_from_the_reference(board.lab, edit),
        ),
    )
    is_a_dodge = bool(edits and board.lab.bench and _is_a_dodge(board, edits[0]))
    return Repair(edits, board.shown.trial.case, may_be_luck=is_a_dodge) if edits else None


def _is_a_dodge(board: Scoreboard, edit: Edit) -> bool:
    """Whether an edit passes every case by chance, or by taking the effect out of some code."""
    is_a_fluke = edit.kind is EditKind.OPERATOR and (
        strays_from_the_reference(board.lab, edit) or keeps_a_zero(edit)
    )
    return is_a_fluke or cancels_a_side(edit) or board.is_roundabout(edit)


def _loosens_a_test(edit: Edit) -> bool:
    """To put `<` for `!=` can hide a value that has grown too large, and is seldom the cure."""
    signs = getattr(edit.node, "ops", ()) if edit.kind is EditKind.COMPARISON else ()
    is_an_order = not isinstance(edit.changes[0][2], ast.Eq | ast.NotEq)
    return is_an_order and any(isinstance(sign, ast.NotEq) for sign in signs)


def _keeps_only_the_last(edit: Edit) -> bool:
    return edit.kind is EditKind.UPDATE and isinstance(edit.node, ast.AugAssign)


def _pair(
    board: Scoreboard, first: PartialMend, search: Callable[[Scoreboard], None]
) -> Repair | None:
    lab = board.lab
    if lab.is_spent:
        return None
    with lab.editing(first.edit):
        search(second := board.after(first))
    edits = [first.edit, *second.whole]
    has_enough = lab.further_outcomes or len(lab.attempt.cases) >= _ENOUGH_CASES
    is_borne_out = has_enough or {edit.kind for edit in edits} <= _SELDOM_LUCKY
    if not (second.whole and is_borne_out):
        return None
    # New code in two places may stand for one thing that the student has left out.
    has_more = _leaves_a_case(lab, first) and not all(edit.kind.is_large for edit in edits[:2])
    return Repair(edits, first.mended[0], together=True, has_more=has_more)


def _mends_enough(lab: Laboratory, mend: PartialMend) -> bool:
    """Whether an edit that leaves some cases failing mends too many for that to be luck."""
    kind, cured, left = mend.edit.kind, len(mend.mended), len(mend.left)
    skips_a_turn = ast.unparse(mend.edit.node).startswith("range(")
    if kind in _SELDOM_LUCKY and not skips_a_turn and cured > 1 and left <= 2 * cured:
        return True
    if kind.is_large or kind in _OFTEN_LUCKY:
        return False
    # If only further cases are left, they may be ones that the task rules out.
    is_nearly_whole = kind is not EditKind.CONSTANT and not _leaves_a_case(lab, mend)
    return cured >= max(_ENOUGH_CURES, left if is_nearly_whole else 2 * left)


def _has_other_merits(board: Scoreboard, mend: PartialMend, traces: Sequence[Trace]) -> bool:
    """Whether something else shows that such an edit mends one real fault."""
    lab, edit = board.lab, mend.edit
    if edit.kind.is_large:  # With so many to choose from, one will fit almost any few cases.
        has_enough = len(mend.mended) >= max(_ENOUGH_CURES, len(mend.left) / 2)
        return has_enough and edit.kind is EditKind.TERM and resembles_the_reference(lab, edit)
    if strays_from_the_reference(lab, edit):
        return False
    others = [trace for trace in traces if trace.trial.case in mend.left]
    if _mends_its_line(edit, others):
        return True
    is_one_off = edit.kind in (EditKind.NAME, EditKind.VALUE) and len(mend.mended) == 1
    if is_one_off or edit.kind is EditKind.CONNECTIVE:
        return False
    if edit.kind not in _OFTEN_LUCKY and resembles_the_reference(lab, edit):
        return True
    return brings_results_nearer(lab, edit, [trace.trial for trace in others])


def _mends_its_line(edit: Edit, failing: Sequence[Trace]) -> bool:
    """Whether none of the calls that still fail comes to the line of an edited expression."""
    is_unvisited = bool(failing) and all(edit.place not in trace.places for trace in failing)
    return is_unvisited and isinstance(edit.node, ast.expr)
