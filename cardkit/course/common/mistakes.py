"""Helpers for declaring mistakes: common symptoms, and ways to pick the trials to test."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from cardkit.authoring import Attempt, Mistake, Symptom, Trial

USES_THE_ENGINE = Mistake(
    "uses-reference", "This hands the work to the kit's own game. Write your own."
)


def runs_out_of_replies(trial: Trial) -> bool:
    """Whether the call had to be stopped at a question, with all the case's replies used up."""
    was_stopped = not (trial.finished or trial.error or trial.endless)
    return was_stopped and trial.asked == len(trial.case.replies)


def is_wrong(trial: Trial) -> bool:
    """Pick the trials that went wrong, for `among=`."""
    return trial.wrong


def fails_only(among: Symptom) -> Callable[[Attempt], bool]:
    """Return a test for `when=`: every trial that went wrong is one of these."""
    return lambda attempt: all(among(trial) for trial in attempt.trials if trial.wrong)


def tested_on(typical: Symptom, mistakes: Iterable[Mistake]) -> list[Mistake]:
    """Test each mistake that has no `among` on the typical trials. Any trial may still show it."""
    return [
        replace(mistake, among=typical, show=mistake.show or is_wrong)
        if mistake.in_every_trial and not mistake.among
        else mistake
        for mistake in mistakes
    ]
