"""Recognise the mistakes that an exercise lists. `Mistake` says what each of their tests means."""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from cardkit.checker.attempt import Attempt
from cardkit.checker.causes import slips
from cardkit.checker.diagnosis import Cause, Diagnosis
from cardkit.checker.mistake import Mistake, OtherMethodsMistake
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import own_sources
from cardkit.checker.trial import Symptom, Trial
from cardkit.runner.values import same_type

SLIPS = {cause.id for cause in vars(slips).values() if isinstance(cause, Cause)}
"""The ids of the causes to which a declared mistake gives way."""
# To end a call early can mend it by coincidence.
SLIPS -= {slips.FALLS_THROUGH.id}
_EXAMPLES = 3


def candidates(inquiry: Inquiry) -> Iterator[tuple[str, Callable[[], Diagnosis | None]]]:
    """Yield a label and a test for each listed mistake, and for the one that the judge names."""
    failure = inquiry.attempt.failure
    for mistake in inquiry.exercise.mistakes:
        yield f"declared: {mistake.id}", partial(_listed, inquiry, mistake)
    if isinstance(named := failure.objection, Mistake):
        yield f"named by the judge: {named.id}", partial(_diagnosis, inquiry, named, failure)
    yield "named by the judge, in the call that is shown", partial(_named_later, inquiry)


def _named_later(inquiry: Inquiry) -> Diagnosis | None:
    named = inquiry.failure.objection
    return _diagnosis(inquiry, named, inquiry.failure) if isinstance(named, Mistake) else None


def _listed(inquiry: Inquiry, mistake: Mistake) -> Diagnosis | None:
    trial = recognise(mistake, inquiry.attempt)
    return _diagnosis(inquiry, mistake, trial) if trial else None


def _diagnosis(inquiry: Inquiry, mistake: Mistake, trial: Trial) -> Diagnosis:
    """A mistake is told only by what an answer does, so it gives way to a slip in the code."""
    culprit = mistake.culprit(trial) if isinstance(mistake, OtherMethodsMistake) else None
    if (slip := slips.slip_in(inquiry, [trial])) and slip.id in SLIPS:
        return replace(slip, culprit=culprit)
    words = mistake.words_for(_code_of(inquiry) if mistake.advice else "")
    return Diagnosis(mistake.id, words, trial, culprit=culprit)


def _code_of(inquiry: Inquiry) -> str:
    """Return the answer's statements in standard spelling, without comments and docstrings."""
    others = set(inquiry.course) - {inquiry.exercise.reference.__name__}
    return "\n".join(
        ast.unparse(statement)
        for source in own_sources(inquiry.attempt.answer, others)
        for statement in source.tree.body[ast.get_docstring(source.tree) is not None :]
    )


def recognise(mistake: Mistake, attempt: Attempt) -> Trial | None:
    """If the mistake fits a failed attempt, return the trial that shows it."""
    example = None
    for outcome in _outcomes(mistake, attempt):
        if not outcome:
            example = None
            break
        example = outcome if isinstance(outcome, Trial) else example or attempt.failure
    if example or not attempt.behaves_like(mistake.like):
        return example
    # An answer may go wrong in two ways, and the words must fit the call that is shown.
    wrong = (trial for trial in attempt.trials if trial.wrong)
    return next(filter(mistake.show, wrong), attempt.failure) if mistake.show else attempt.failure


def _outcomes(mistake: Mistake, attempt: Attempt) -> Iterator[object]:
    """Run the mistake's tests one by one. Each gives true, false, or a trial to show."""
    if mistake.error:
        yield re.search(mistake.error, attempt.failure.run.error)
    if mistake.in_first_failure:
        yield mistake.in_first_failure(attempt.failure)
    if mistake.symptom:
        wrong = [trial for trial in attempt.trials if trial.wrong]
        yield _have_usual_types(wrong, attempt)
        yield _example(attempt, mistake, mistake.symptom, wrong, mistake.show)
    if mistake.in_every_trial:
        yield _example_in_every_trial(mistake, attempt)
    if mistake.when:
        yield mistake.when(attempt)


def _have_usual_types(trials: list[Trial], attempt: Attempt) -> bool:
    """Whether each of the trials has a result, of a type that the reference gives too."""
    models = [trial.expected for trial in attempt.trials]
    return all(
        trial.run.finished and any(same_type(trial.value, model) for model in models)
        for trial in trials
    )


def _example_in_every_trial(mistake: Mistake, attempt: Attempt) -> Trial | None:
    trials, symptoms = list(filter(mistake.among, attempt.trials)), mistake.in_every_trial
    for symptom in [symptoms] if callable(symptoms) else symptoms:
        if example := _example(attempt, mistake, symptom, trials, mistake.show or mistake.among):
            return example
    return None


def _example(
    attempt: Attempt, mistake: Mistake, symptom: Symptom, trials: list[Trial], show: Symptom | None
) -> Trial | None:
    """If all these trials have the symptom, return a small wrong one that `show` picks."""
    if not trials or not all(map(symptom, trials)):
        return None
    wrong = (trial for trial in attempt.trials if trial.wrong)
    examples = islice(filter(symptom, filter(show, wrong)), _EXAMPLES)
    # In the very smallest, this mistake may look just like another.
    return min(examples, key=partial(_earlier_mistakes_that_fit, mistake), default=None)


def _earlier_mistakes_that_fit(named: Mistake, trial: Trial) -> int:
    count = 0
    for mistake in takewhile(lambda other: other is not named, trial.exercise.mistakes):
        if callable(symptom := mistake.in_every_trial) and not mistake.when:
            shows = mistake.show or mistake.among
            with suppress(Exception):  # It is written for the trials `among` only.
                count += bool((not shows or shows(trial)) and symptom(trial))
    return count
