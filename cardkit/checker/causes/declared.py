"""The mistakes that an exercise lists, and those that its judge names."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile

from cardkit.checker.attempt import Attempt
from cardkit.checker.causes.slips import slip_in
from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.mistake import Mistake, OtherMethodsMistake
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Symptom, Trial
from cardkit.runner.values import same_type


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
    culprit = mistake.culprit(trial) if isinstance(mistake, OtherMethodsMistake) else None
    found = slip_in(inquiry, [trial])
    pointer = (
        Pointer(found.pointer.lines, found.explanation, found.pointer.hints) if found else None
    )
    return Diagnosis(mistake.id, mistake.explanation, trial, pointer or Pointer(), culprit)


_EXAMPLES = 3


def recognise(mistake: Mistake, attempt: Attempt) -> Trial | None:
    """If the mistake fits a failed attempt, return the trial that shows it."""
    example = None
    for outcome in _outcomes(mistake, attempt):
        if not outcome:
            example = None
            break
        example = outcome if isinstance(outcome, Trial) else example or attempt.failure
    return example or (attempt.failure if attempt.behaves_like(mistake.like) else None)


def _outcomes(mistake: Mistake, attempt: Attempt) -> Iterator[object]:
    """Run the mistake's tests one by one. Each gives true, false, or a trial to show."""
    if mistake.error:
        yield re.search(mistake.error, attempt.failure.run.error)
    if mistake.in_first_failure:
        yield mistake.in_first_failure(attempt.failure)
    if mistake.symptom:
        wrong = [trial for trial in attempt.trials if trial.wrong]
        models = [trial.expected for trial in attempt.trials]
        yield all(t.run.finished and any(same_type(t.value, one) for one in models) for t in wrong)
        yield _example(attempt, mistake, mistake.symptom, wrong, mistake.show)
    if symptoms := mistake.in_every_trial:
        chosen, show = list(filter(mistake.among, attempt.trials)), mistake.show or mistake.among
        options = [symptoms] if callable(symptoms) else symptoms
        yield next(
            filter(None, (_example(attempt, mistake, one, chosen, show) for one in options)), None
        )
    if mistake.when:
        yield mistake.when(attempt)


def _example(
    attempt: Attempt, mistake: Mistake, symptom: Symptom, trials: list[Trial], show: Symptom | None
) -> Trial | None:
    """If all these trials have the symptom, return a small wrong one to show."""
    if not trials or not all(map(symptom, trials)):
        return None
    examples = (t for t in attempt.trials if t.wrong and (not show or show(t)) and symptom(t))
    # In the very smallest, this mistake may look just like another.
    return min(
        islice(examples, _EXAMPLES), key=partial(_earlier_ones_that_fit, mistake), default=None
    )


def _earlier_ones_that_fit(named: Mistake, trial: Trial) -> int:
    count = 0
    for mistake in takewhile(lambda one: one is not named, trial.exercise.mistakes):
        if callable(symptom := mistake.in_every_trial) and not mistake.when:
            shows = mistake.show or mistake.among
            with suppress(Exception):  # It is written for the trials `among` only.
                count += bool((not shows or shows(trial)) and symptom(trial))
    return count
