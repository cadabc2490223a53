"""Examine a class one method at a time."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from random import Random

from cardkit.checker.case import SHOWS_NOTHING
from cardkit.checker.exercise import Exercise, Function, MethodKind
from cardkit.checker.parameters import wrong_method_parameters
from cardkit.checker.verdict import USES_REFERENCE, MethodState, MethodStatus, Verdict, refusal
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.variables import functions_of

TryCases = Callable[[Exercise, Function, bool], Verdict]
"""Gives the verdict on one part. The flag says whether a failure there will be the one shown."""


def method_by_method(
    exercise: Exercise, answer: Function, seed: int, try_cases: TryCases
) -> Verdict:
    """List how each method stands, and explain the first that fails."""
    standing: dict[str, MethodStatus] = {}
    usable: set[str] = set()
    unproven: set[str] = set()
    indirect: set[str] = set()  # What these do shows only through other methods.
    doubts: dict[str, MethodStatus] = {}
    unwritten, verdicts = [], []
    for part in exercise.parts:
        name, cases = part.method[0], list(part.cases(Random(seed)))
        ready = [case for case in cases if usable.issuperset(case.needs)]
        lacking = [need for case in cases for need in case.needs if need not in usable]
        leans_on = (unproven | indirect) & {need for case in ready for need in case.needs}
        method = method_of(answer, part)
        if name != "__init__" and not is_written(answer, part):
            unwritten.append(part)
            standing[name] = MethodStatus(MethodState.UNWRITTEN)
        elif mistake := wrong_method_parameters(part, method) if ready else None:
            verdicts.append(refusal(mistake))
            standing[name] = MethodStatus(MethodState.FAILS)
        elif not ready and cases:
            standing[name] = MethodStatus(MethodState.WAITS, lacking[0])
        else:
            trimmed = replace(part, cases=lambda _, ready=ready: ready)  # type: ignore[misc]
            assert isinstance(part.kind, MethodKind)
            trimmed = replace(trimmed, kind=replace(part.kind, suspects=leans_on))
            verdict = try_cases(trimmed, answer, all(verdicts)) if ready else Verdict("passed")
            verdicts.append(verdict)
            if verdict and all(case.kind == SHOWS_NOTHING for case in ready):
                usable.add(name)
                unproven.add(name)
                indirect |= {name} - {"__init__"}
                standing[name] = MethodStatus(MethodState.TRIED_LATER)
            elif verdict:
                usable.add(name)
                unproven -= leans_on
                standing |= {one: MethodStatus(MethodState.WORKS) for one in (name, *leans_on)}
                if lacking:
                    standing[name] = MethodStatus(MethodState.WORKS_SO_FAR, lacking[0])
            elif (culprit := verdict.culprit) and culprit != name:
                standing[name] = MethodStatus(MethodState.WAITS, culprit)
                if culprit in usable:
                    usable.remove(culprit)
                    standing[culprit] = MethodStatus(MethodState.FAILS)
            else:
                standing[name] = MethodStatus(MethodState.FAILS)
                verdicts[-1] = replace(verdict, culprit=name)
                doubts = dict.fromkeys(leans_on, MethodStatus(MethodState.SUSPECTED, name)) | doubts
    doubts = {one: doubts[one] for one in doubts.keys() & (unproven | indirect)}
    if refusals := [one for one in verdicts if one.mistake == USES_REFERENCE.id]:
        return refusals[0]
    if len(usable) == len(exercise.parts):
        return Verdict(
            "passed",
            exercise.praise,
            methods=dict.fromkeys(standing, MethodStatus(MethodState.WORKS)),
            showcases=[trial for verdict in verdicts for trial in verdict.showcases],
            notes=[note for verdict in verdicts for note in verdict.notes],
            replay=verdicts[-1].replay,
        )
    if failures := [verdict for verdict in verdicts if not verdict]:
        faults = [fault for one in failures for fault in one.faults]
        return replace(failures[0], methods=standing | doubts, faults=faults)
    name = unwritten[0].method[0]
    words = f'Write `{name}`. For a nudge, run `hint("{unwritten[0].name}")`.'
    if any(functions_of(f.__globals__.get(name)) for f in functions_of(answer)):
        words = f"`{name}` is outside the class. If it is your method, indent it."
    replay = verdicts[-1].replay if verdicts else None
    return Verdict("failed", methods=standing | doubts, next_step=words, replay=replay)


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
