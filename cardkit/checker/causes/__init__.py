"""Name the cause of a failure: a general one, or one of the exercise's declared mistakes.

The first cause that fits wins, and `order.py` lists the phases in which they are tried. To add a
general cause, write its words and its detector in the file of its phase. Within a file, detectors
are tried from the top, so this one must stand above the more general `wrong_type`:

    RETURNS_A_SET = general_cause("returns-a-set", "The items are right, but a list is needed.")

    @detector(Phase.RESULTS)
    def returns_a_set(inquiry: Inquiry) -> Diagnosis | None:
        failure = inquiry.failure
        got, wanted = failure.value, failure.expected
        fits = isinstance(got, set) and isinstance(wanted, list) and got == set(wanted)
        return RETURNS_A_SET.shown_by(failure) if fits else None

`inquiry.failure` is the trial that the verdict will show. To test that something always happens,
look at `inquiry.failures`, or at `inquiry.attempt.trials`, which has the passes too.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

# Importing a file registers its detectors.
from cardkit.checker.causes import (  # noqa: F401
    declared,
    differences,
    inputs,
    objects,
    outside,
    raising,
    result_kinds,
    runs,
    slips,
)
from cardkit.checker.causes.order import DETECTORS, Phase
from cardkit.checker.diagnosis import Depth, Diagnosis
from cardkit.checker.exercise import MethodKind
from cardkit.checker.search.inquiry import Inquiry, point
from cardkit.checker.why import explained
from cardkit.runner.experiments import InconclusiveError

# With these, no line of the function need be wrong.
_ELSEWHERE = (outside.EARLIER_ANSWER.id, outside.REMEMBERS_LAST_CALL.id)


def diagnose(inquiry: Inquiry) -> Diagnosis:
    """Return the first cause that fits, with its lines. Errors go into `attempt.faults`."""
    with inquiry.experimenting():
        diagnosis = _first_that_fits(inquiry)
        with _faults_noted(inquiry):
            diagnosis = diagnosis or Diagnosis(None, "", inquiry.failure, depth=Depth.SYMPTOM)
            if diagnosis.pointer.lines:  # The cause has been seen in those very lines.
                diagnosis = replace(diagnosis, pointer=replace(diagnosis.pointer, is_proven=True))
            with _faults_noted(inquiry):
                if _lacks_a_place(diagnosis):
                    diagnosis = _with_the_failing_inputs(
                        inquiry, explained(inquiry, diagnosis) or diagnosis
                    )
            if _lacks_a_place(diagnosis):
                diagnosis = replace(diagnosis, pointer=point(inquiry, diagnosis.trial))
            if not diagnosis.culprit:
                diagnosis = replace(diagnosis, culprit=_other_method(inquiry, diagnosis))
    return diagnosis or Diagnosis(None, "", inquiry.attempt.failure)


def _with_the_failing_inputs(inquiry: Inquiry, diagnosis: Diagnosis) -> Diagnosis:
    """Where no line is known to be at fault, the inputs that fail may tell what is missing."""
    telling = diagnosis.telling
    is_open = telling.facts and not (diagnosis.pointer.is_proven or diagnosis.explanation)
    if not is_open or not (words := inputs.dividing_line(inquiry)):
        return diagnosis
    return replace(diagnosis, telling=replace(telling, facts=f"{words} {telling.facts}"))


def _lacks_a_place(diagnosis: Diagnosis) -> bool:
    return not (diagnosis.pointer.lines or diagnosis.culprit or diagnosis.id in _ELSEWHERE)


def candidates(inquiry: Inquiry) -> Iterator[tuple[str, Callable[[], Diagnosis | None]]]:
    """Yield a label and a test for each possible cause, in the order in which they are tried."""
    for phase in Phase:
        if phase is Phase.DECLARED:
            yield from declared.candidates(inquiry)
        for detect, for_methods in DETECTORS[phase]:
            if for_methods or not inquiry.exercise.method:
                yield f"general: {detect.__name__}", partial(detect, inquiry)


def _first_that_fits(inquiry: Inquiry) -> Diagnosis | None:
    for _, detect in candidates(inquiry):
        with _faults_noted(inquiry):
            if diagnosis := detect():
                return diagnosis
    return None


@contextmanager
def _faults_noted(inquiry: Inquiry) -> Iterator[None]:
    """A cause that only a harmful experiment could show is passed over, and that is no fault."""
    try:
        yield
    except InconclusiveError:
        pass
    except Exception as fault:
        inquiry.attempt.faults.append(fault)


def _other_method(inquiry: Inquiry, diagnosis: Diagnosis) -> str | None:
    """Name another method that the failing case calls, if the fault is known to be in that."""
    kind, pointer = inquiry.exercise.kind, diagnosis.pointer
    methods = {line.function for line in pointer.lines if line not in diagnosis.trial.run.lines}
    methods = methods or {line.function for line in pointer.lines}
    if len(methods) != 1 or not isinstance(kind, MethodKind):
        return None
    if pointer.is_proven and methods <= set(diagnosis.trial.case.needs):
        return methods.pop()
    repair = inquiry.repair(diagnosis.trial) if methods <= set(kind.suspects) else None
    is_mended_there = repair and not repair.left and repair.edits[0].line.function in methods
    return methods.pop() if is_mended_there else None
