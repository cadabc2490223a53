"""Causes that show in which lines the calls run."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import Trace
from cardkit.checker.search.pointing import point
from cardkit.checker.search.program import Part

_ENOUGH_CALLS = 3


def loop_too_short(inquiry: Inquiry) -> Diagnosis | None:
    """In every call that gets to a loop, it has no turn, or one at most."""
    shown = inquiry.failure
    for loop in _statements(inquiry, ast.For, ast.While):
        reaching = [t for t in inquiry.traces if loop.source.place(loop.node) in t.places]
        most = max((_turns(loop, trace) for trace in reaching), default=2)
        if most > 1 or len(reaching) < _ENOUGH_CALLS or reaching[0].trial is not shown:
            continue
        if not shown.run.finished or _turns(loop, reaching[0]) < most:
            continue
        repaired = _repaired_trace(inquiry)
        if _turns(loop, repaired) <= most if repaired else most:
            continue
        line = loop.source.line(loop.node.lineno)
        id, how = ("loop-runs-once", "more than one") if most else ("loop-never-runs", "a")
        words = (
            f"The loop on line {line.number} does not get {how} turn in any call that was tried. "
            f"What {'ends it so soon' if most else 'does it find when it first gets there'}?"
        )
        pointer = point(inquiry, shown)
        return Diagnosis(id, words, shown, pointer if pointer.lines else Pointer([line]))
    return None


def never_reached(inquiry: Inquiry) -> Diagnosis | None:
    """No call gets to a branch, and the repair makes the failing one get there."""
    run = {place for trace in inquiry.traces for place in trace.places}
    branches = [
        (part.source, block[0])
        for part in _statements(inquiry, ast.If)
        for block in (part.node.body, part.node.orelse)
        if block and part.source.place(part.node) in run and part.source.place(block[0]) not in run
    ]
    repaired = _repaired_trace(inquiry) if branches else None
    for source, first in branches if repaired else ():
        if repaired and source.place(first) in repaired.places:
            words = "None of the calls that were tried ever gets to line "
            words += f"{source.line(first.lineno).number}. Which test keeps them all away?"
            return Diagnosis("line-never-reached", words, inquiry.failure)
    return None


def _statements(inquiry: Inquiry, *kinds: type[ast.stmt]) -> Iterator[Part]:
    """Yield nothing unless every case has been traced. A body must have lines of its own."""
    for source in inquiry.lab.sources if inquiry.saw_every_case else ():
        for part in source.parts():
            if isinstance(part.node, kinds) and part.node.body[0].lineno > part.node.lineno:  # type: ignore[attr-defined]
                yield part


def _turns(loop: Part, trace: Trace) -> int:
    """Count the moves from a loop's heading into its body."""
    file, first = loop.source.place(loop.node)
    body, last = loop.node.body[0].lineno, loop.node.end_lineno
    tree = loop.source.tree
    own = [
        n for name, n in trace.path if name == file and tree.lineno < n <= (tree.end_lineno or 0)
    ]
    return sum(first <= before < body <= now <= last for before, now in pairwise(own))


def _repaired_trace(inquiry: Inquiry) -> Trace | None:
    repair = inquiry.repair(inquiry.failure)
    if not repair or repair.left or repair.together:
        return None
    with inquiry.lab.editing(repair.edits[0]):
        return inquiry.lab.run(inquiry.failure.case, patient=True)
