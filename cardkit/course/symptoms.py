"""Recognise a mistake by which trials show a symptom. Nothing here knows any game.

A symptom is a test on one trial. `Attempt.always` is the plainest way to use one.
"""

from cardkit.checker import Attempt, Mistake, Trial
from cardkit.checker.attempt import Test


def is_wrong(trial: Trial) -> bool:
    """Whether the call broke off or the judge objects. A changed argument alone does not count."""
    return not trial.run.finished or trial.objection is not None


def habit(
    id: str,
    explanation: str,
    *symptoms: Test,
    among: Test = lambda trial: True,
    only: bool = False,
    show: Test = lambda trial: True,
) -> Mistake:
    """A mistake for which one of the symptoms shows in all the trials `among`.

    With `only`, the other trials must be right. The smallest wrong trial that passes `show` is
    the one to be shown, and there must be one.
    """

    def shows(trial: Trial) -> bool:
        return is_wrong(trial) and bool(among(trial) and show(trial))

    def when(attempt: Attempt) -> Trial | None:
        if only and any(is_wrong(trial) and not among(trial) for trial in attempt.trials):
            return None
        fits = any(attempt.always(symptom, among) for symptom in symptoms)
        return attempt.always(shows, shows) if fits else None

    return Mistake(id, explanation, when=when)


def lapse(id: str, explanation: str, symptom: Test, show: Test = lambda trial: True) -> Mistake:
    """A mistake that need not show every time, but whose symptom is in every wrong trial."""
    return habit(id, explanation, symptom, among=is_wrong, show=show)


def fails_only(attempt: Attempt, special: Test, symptom: Test = lambda trial: True) -> Trial | None:
    """If the special cases all fail with the symptom, and the others pass, return the first."""
    if not all(trial.passed for trial in attempt.trials if not special(trial)):
        return None
    return attempt.always(lambda trial: not trial.passed and symptom(trial), special)
