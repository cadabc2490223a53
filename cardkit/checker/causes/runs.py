"""Causes that show in how a call ended, and in what it left behind."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.search.inquiry import Inquiry, point
from cardkit.checker.search.laboratory import Trace
from cardkit.checker.search.program import CodePart
from cardkit.runner import Halt
from cardkit.runner.inspection import accepts
from cardkit.runner.source import Line
from cardkit.runner.variables import functions_of

_HALT_IDS = {
    Halt.LOOP: "endless-loop",
    Halt.PRINTING: "endless-printing",
    Halt.RECURSION: "endless-recursion",
}
# These are slips in the line itself, whichever inputs happen to get there.
_MISUSES = (
    "hidden-name",
    "no-such-attribute",
    "unknown-name",
    "wrong-brackets",
    "wrong-kind-of-value",
)


def broke_off(inquiry: Inquiry) -> Diagnosis | None:
    """The call had to be stopped, or tried to end the program."""
    attempt, failure = inquiry.attempt, inquiry.attempt.failure
    run = failure.run
    if run.halt in _HALT_IDS:
        return Diagnosis(_HALT_IDS[run.halt], run.trouble, failure)
    if run.crash and run.crash.kind == "SystemExit":
        return Diagnosis("exits", run.trouble, failure)
    if run.halt is Halt.INPUT and not any(case.typed for case in attempt.cases):
        return Diagnosis(
            "asks-for-input",
            "Your function calls `input()`, but it should not ask anything. "
            "All that it needs arrives in its parameters.",
            failure,
        )
    return None


def call_does_not_fit(inquiry: Inquiry) -> Diagnosis | None:
    """The call gives a value for which the reference has a default, and the answer no place."""
    failure, functions = inquiry.attempt.failure, functions_of(inquiry.attempt.answer)
    crash, wanted = failure.run.crash, list(inquiry.exercise.signature.values())
    if not crash or crash.lines or crash.kind != "TypeError" or not functions:
        return None
    if accepts(inquiry.attempt.answer, len(wanted)):
        return None
    code, last = functions[0].__code__, wanted[-1]
    words = (
        f"This call gives `{inquiry.exercise.name}` more values than your `def` line has "
        f"parameters for. It needs one for `{last.name}` too. A default, as in "
        f"`{last.name}={last.default!r}`, lets a caller leave that value out."
    )
    lines = [line for line in [Line.of(code, code.co_firstlineno)] if line.text]
    return Diagnosis("wrong-parameters", words, failure, Pointer(lines))


def misused_value(inquiry: Inquiry) -> Diagnosis | None:
    """The error comes from a wrong name, or a value of the wrong kind."""
    found = error_with_a_cause(inquiry)
    return found if found and found.id in _MISUSES else None


def error_with_a_cause(inquiry: Inquiry) -> Diagnosis | None:
    """The values on the line show why the error came."""
    crash = inquiry.failure.run.crash
    return Diagnosis(crash.cause, crash.meaning, inquiry.failure) if crash and crash.cause else None


def changes_argument(inquiry: Inquiry) -> Diagnosis | None:
    """The caller finds another list or dictionary than it handed over."""
    failure = inquiry.failure
    if not failure.run.finished or not failure.changed_argument:
        return None
    if any(isinstance(argument, dict) for argument in failure.given):
        advice = "Put the results into a new dictionary."
        words = f"Your function changes the dictionary that the caller still needs. {advice}"
        return Diagnosis("changes-argument", words, failure)
    return Diagnosis(
        "changes-argument",
        "Your function changes the list that it was given, and the caller still needs that "
        "list. A second name for a list is not a copy, and `pop`, `extend` and `+=` all change "
        "a list. Build a new list, or work on a copy.",
        failure,
    )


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


def _statements(inquiry: Inquiry, *kinds: type[ast.stmt]) -> Iterator[CodePart]:
    """Yield nothing unless every case has been traced. A body must have lines of its own."""
    for source in inquiry.lab.sources if inquiry.saw_every_case else ():
        for part in source.parts():
            if isinstance(part.node, kinds) and part.node.body[0].lineno > part.node.lineno:  # type: ignore[attr-defined]
                yield part


def _turns(loop: CodePart, trace: Trace) -> int:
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
