"""Name the cause of a failure: one that any exercise can have, or one of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from cardkit.checker.causes import (
    declared,
    inputs,
    outside,
    results,
    runs,
    slips,
    symptoms,
)
from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.exercise import MethodKind
from cardkit.checker.search.inquiry import Inquiry, point
from cardkit.runner.experiments import InconclusiveError

Cause = Callable[[Inquiry], Diagnosis | None]

# Each cause comes before its symptoms. The first list comes before the declared mistakes.
_FIRST: list[Cause] = [
    outside.earlier_answer,
    outside.depends_on_set_order,
    outside.reads_global,
    outside.remembers_last_call,
    slips.overruling_slip,
    results.returns_a_function,
]
_LATER: list[Cause] = [
    slips.slip,
    results.result_misplaced,
    results.returns_nothing,
    results.one_result,
    results.wrong_type,
    inputs.one_size_only,
    runs.broke_off,
    runs.call_does_not_fit,
    runs.misused_value,
    runs.changes_argument,
    results.sometimes_nothing,
    inputs.fails_on_an_edge,
    runs.error_with_a_cause,
    runs.loop_too_short,
    runs.never_reached,
    symptoms.same_symptom,
    inputs.fails_on_a_kind,
]
# The others compare what single calls are given and return.
_FOR_METHODS = {
    outside.earlier_answer,
    outside.depends_on_set_order,
    slips.overruling_slip,
    slips.slip,
    runs.broke_off,
    runs.misused_value,
    runs.error_with_a_cause,
    runs.loop_too_short,
}


def diagnose(inquiry: Inquiry) -> Diagnosis:
    """Return the first cause that fits, with its lines. Errors go into `attempt.faults`."""
    found = None
    with inquiry.experimenting():
        for _, find in candidates(inquiry):
            with _faults_noted(inquiry):
                if found := find():
                    break
        with _faults_noted(inquiry):
            found = found or Diagnosis(None, "", inquiry.failure)
            if not found.pointer.lines and found.id not in outside.ELSEWHERE and not found.culprit:
                found = replace(found, pointer=point(inquiry, found.trial))
            found = replace(found, culprit=found.culprit or _mended_suspect(inquiry, found))
    return found or Diagnosis(None, "", inquiry.attempt.failure)


@contextmanager
def _faults_noted(inquiry: Inquiry) -> Iterator[None]:
    """A cause that only a harmful experiment could show is passed over, and that is no fault."""
    try:
        yield
    except InconclusiveError:
        pass
    except Exception as fault:
        inquiry.attempt.faults.append(fault)


def _mended_suspect(inquiry: Inquiry, found: Diagnosis) -> str | None:
    """Name the other method, if the lines are all in it and an edit there mends every case."""
    methods = {line.function for line in found.pointer.lines}
    kind = inquiry.exercise.kind
    if len(methods) != 1 or not isinstance(kind, MethodKind) or not methods <= set(kind.suspects):
        return None
    repair = inquiry.repair(found.trial)
    return methods.pop() if repair and not repair.left else None


def candidates(inquiry: Inquiry) -> Iterator[tuple[str, Callable[[], Diagnosis | None]]]:
    """Yield a label and a test for each possible cause, in the order in which they are tried."""

    def general(causes: list[Cause]) -> Iterator[tuple[str, Callable[[], Diagnosis | None]]]:
        for cause in causes:
            if not inquiry.exercise.method or cause in _FOR_METHODS:
                yield f"general: {cause.__name__}", partial(cause, inquiry)

    yield from general(_FIRST)
    yield from declared.candidates(inquiry)
    yield from general(_LATER)
