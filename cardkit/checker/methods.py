"""Examine a class one method at a time."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from random import Random

from cardkit.checker.case import SHOWS_NOTHING
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.parameters import wrong_method_parameters
from cardkit.checker.verdict import USES_REFERENCE, Verdict, refusal
from cardkit.report import Block, checklist, prose
from cardkit.runner.outside import functions_of
from cardkit.runner.structure import is_unwritten

TryCases = Callable[[Exercise, Function, bool], Verdict]
"""Gives the verdict on one part. The flag says whether a failure there will be the one shown."""

WORKS, FAILS = "✓ `{}` works", "✗ `{}` does not work yet"
UNWRITTEN = "○ `{}` is still to write"
_WAITS = "○ `{}` will be tried once `{}` works"


def method_by_method(
    exercise: Exercise, answer: Function, seed: int, try_cases: TryCases
) -> Verdict:
    """List how each method stands, and explain the first that fails."""
    standing: dict[str, str] = {}
    usable: set[str] = set()
    unproven: set[str] = set()
    indirect: set[str] = set()  # What these do shows only through other methods.
    doubts: dict[str, str] = {}
    unwritten, verdicts = [], []
    for part in exercise.parts:
        name, cases = part.method[0], list(part.cases(Random(seed)))
        ready = [case for case in cases if usable.issuperset(case.needs)]
        lacking = [need for case in cases for need in case.needs if need not in usable]
        leans_on = (unproven | indirect) & {need for case in ready for need in case.needs}
        method = method_of(answer, part)
        if name != "__init__" and not is_written(answer, part):
            unwritten.append(part)
            standing[name] = UNWRITTEN.format(name)
        elif mistake := wrong_method_parameters(part, method) if ready else None:
            verdicts.append(refusal(mistake))
            standing[name] = FAILS.format(name)
        elif not ready and cases:
            standing[name] = _WAITS.format(name, lacking[0])
        else:
            trimmed = replace(part, cases=lambda _, ready=ready: ready)  # type: ignore[misc]
            trimmed = replace(trimmed, suspects=leans_on)
            verdict = try_cases(trimmed, answer, all(verdicts)) if ready else Verdict("passed", [])
            verdicts.append(verdict)
            if verdict and all(case.kind == SHOWS_NOTHING for case in ready):
                usable.add(name)
                unproven.add(name)
                indirect |= {name} - {"__init__"}
                standing[name] = f"○ `{name}` will be tried together with a later method"
            elif verdict:
                usable.add(name)
                unproven -= leans_on
                standing |= {one: WORKS.format(one) for one in (name, *leans_on)}
                if lacking:
                    further = f" so far, and will be tried further once `{lacking[0]}` works"
                    standing[name] += further
            elif (culprit := verdict._culprit) and culprit != name:
                standing[name] = _WAITS.format(name, culprit)
                if culprit in usable:
                    usable.remove(culprit)
                    standing[culprit] = FAILS.format(culprit)
            else:
                standing[name], verdict._culprit = FAILS.format(name), name
                doubt = f"? `{{}}` may be the cause, since it is tried together with `{name}`"
                doubts = {one: doubt.format(one) for one in leans_on} | doubts
    doubts = {one: doubts[one] for one in doubts.keys() & (unproven | indirect)}
    working = usable - unproven - doubts.keys()
    if refusals := [one for one in verdicts if one.mistake == USES_REFERENCE.id]:
        return refusals[0]
    if len(usable) == len(exercise.parts):
        lines = checklist([WORKS.format(name) for name in standing])
        opening = prose(exercise.praise, "✓ Passed.")
        notes = [note for verdict in verdicts for note in verdict.blocks[1:]]
        return Verdict("passed", [opening, lines, *notes], None, verdicts[-1].step_through)
    listed = listing(len(working), list((standing | doubts).values()))
    if failures := [verdict for verdict in verdicts if not verdict]:
        failures[0].blocks[:0], failures[0]._listed = listed, len(listed)
        failures[0]._faults = [fault for one in failures for fault in one._faults]
        return failures[0]
    name = unwritten[0].method[0]
    words = f'Write `{name}`. For a nudge, run `hint("{unwritten[0].name}")`.'
    if any(functions_of(f.__globals__.get(name)) for f in functions_of(answer)):
        words = f"`{name}` is outside the class. If it is your method, indent it."
    stepper = verdicts[-1].step_through if verdicts else None
    verdict = Verdict("failed", [*listed, prose(words, "Next:")], None, stepper)
    verdict._listed = len(listed)
    return verdict


def listing(working: int, lines: list[str]) -> list[Block]:
    """Return the opening of a failed verdict, given a line for each method."""
    return [prose("", f"{working} of {len(lines)} methods work."), checklist(lines)]


def is_written(answer: Function, part: Exercise) -> bool:
    """Whether the class has the part's method or property, and that is no stub."""
    return bool(method_of(answer, part)) or _has_property(answer, part)


def method_of(answer: Function, part: Exercise) -> Function | None:
    """Return the part's method, under any of its spellings, if it has been written."""
    for name in part.method:
        method = getattr(answer, name, None)
        if callable(method) and not is_unwritten(method) and method != getattr(object, name, None):
            return method  # type: ignore[no-any-return]
    return None


def _has_property(answer: Function, part: Exercise) -> bool:
    """Whether the part is a property that has been written. A plain attribute may stand for it."""
    name = part.method[0]
    if not isinstance(inspect.getattr_static(part.reference, name), property):
        return False
    if isinstance(own := inspect.getattr_static(answer, name, None), property):
        return not is_unwritten(own.fget)
    return any(name in function.__code__.co_names for function in functions_of(answer))
