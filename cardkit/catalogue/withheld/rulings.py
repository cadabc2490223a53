"""Judge an exercise with several right answers, though its test cannot be handed out.

`accept`, `expect` and `judge` are code, and often say how the task is done. So a release tries them
on the results that a student is likely to give, and records each ruling under a digest of what the
call did. A result that has no ruling is left for marking.
"""

import hashlib
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from cardkit.checker import DIFFERENT, Attempt, Exercise, Mistake, Objection, Trial
from cardkit.checker.attempt import run_trial
from cardkit.checker.exercise import Function
from cardkit.runner.values import describe

_FEW = 10
_RUNS_OF_THE_REFERENCE = 6

Rulings = Mapping[str, Sequence[str]]
"""For each digest: nothing if it is right, and else an objection's id and its words."""


def digest_of(trial: Trial) -> str:
    """Return a short hash of all that a test can see of a finished call."""
    seen = [trial.value, trial.stage.arguments_after(trial.run), trial.files, trial.printed]
    text = describe([*seen, trial.asked], sys.maxsize)
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:10]


def rulings_on(model: Trial, others: Sequence[Trial], has_a_judge: bool) -> Rulings:
    """Try likely answers on the case of one of the reference's trials, among the `others`."""
    rulings: dict[str, Sequence[str]] = {}
    for trial in _likely_trials(model, others):
        with suppress(Exception):  # A test need not cope with every result.
            if trial.finished and (has_a_judge or trial.merely_differs or not trial.wrong):
                rulings.setdefault(digest_of(trial), _in_words(trial.objection))
    return dict(sorted(rulings.items()))  # The order of trying would tell what each is.


def _in_words(objection: Objection) -> list[str]:
    if isinstance(objection, Mistake):
        return [objection.id, objection.explanation]
    return [] if objection is None else ["", "" if objection is DIFFERENT else objection]


def _likely_trials(model: Trial, others: Sequence[Trial]) -> Iterator[Trial]:
    exercise, case = model.exercise, model.case
    yield model
    with Attempt(exercise, exercise.reference) as attempt:
        for offset in range(_RUNS_OF_THE_REFERENCE):
            yield attempt.try_case(case, seed_offset=offset)
    wrong = (like for mistake in exercise.mistakes for like in mistake.like)
    for answer in (*exercise.also_right, *wrong):
        with Attempt(exercise, answer) as attempt:
            yield attempt.try_case(case)
    for result in () if exercise.parts else _likely_results(model, others):
        yield run_trial(exercise, _giving(result), case, reference=lambda: model)


def _giving(result: Any) -> Function:
    return lambda *arguments: deepcopy(result)


def _likely_results(model: Trial, others: Sequence[Trial]) -> Iterator[Any]:
    yield from (None, True, False, "", [], *range(-1, _FEW))
    yield from (other.value for other in others[:_FEW])
    for value in (*model.case.arguments, model.value):
        yield value
        if isinstance(value, list | tuple | str):
            yield from (value[::-1], value[1:], value[:-1], *value[:_FEW], *value[-1:])
        elif isinstance(value, dict):
            yield from (*[*value][:_FEW], *[*value.values()][:_FEW])
        elif type(value) is int:
            yield from (value - 1, value + 1)


def judge_by_rulings(trial: Trial) -> Objection:
    """Return the recorded objection. Where there is no ruling, the trial is left undecided."""
    ruling = trial.reference.rulings.get(digest_of(trial))  # type: ignore[attr-defined]
    trial.stage.is_undecided = ruling is None
    if not ruling:
        return None
    id, words = ruling
    return Mistake(id, words) if id else words or DIFFERENT


def is_not_ruled_out(trial: Trial) -> bool:
    """Take the place of an `accept`."""
    return judge_by_rulings(trial) is None


def has_tests_in_code(declared: Exercise) -> bool:
    """Whether anything but a comparison with the reference's result decides an exercise."""
    return bool(declared.accept or declared.expect or has_a_judge(declared))


def has_a_judge(declared: Exercise) -> bool:
    """Whether it was declared with a `judge` of its own."""
    return declared.judge is not Exercise.judge
