"""The mistakes that an exercise lists, and those that its judge names."""

from collections.abc import Callable, Iterator
from functools import partial

from cardkit.checker.causes.slips import slip_in
from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.mistake import Mistake
from cardkit.checker.recognition import recognise
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial


def candidates(inquiry: Inquiry) -> Iterator[tuple[str, Callable[[], Diagnosis | None]]]:
    """Yield a label and a test for each."""
    failure = inquiry.attempt.failure
    for mistake in inquiry.exercise.mistakes:
        yield f"declared: {mistake.id}", partial(_listed, inquiry, mistake)
    if isinstance(named := failure.objection, Mistake):
        yield f"named by the judge: {named.id}", partial(_diagnosis, inquiry, named, failure)


def _listed(inquiry: Inquiry, mistake: Mistake) -> Diagnosis | None:
    trial = recognise(mistake, inquiry.attempt)
    return _diagnosis(inquiry, mistake, trial) if trial else None


def _diagnosis(inquiry: Inquiry, mistake: Mistake, trial: Trial) -> Diagnosis:
    """A mistake is told by what an answer does. A slip in the code may add why it does so."""
    culprit = mistake.culprit(trial) if mistake.culprit else None
    found = slip_in(inquiry, [trial])
    pointer = (
        Pointer(found.pointer.lines, found.explanation, found.pointer.hints) if found else None
    )
    return Diagnosis(mistake.id, mistake.explanation, trial, pointer or Pointer(), culprit)
