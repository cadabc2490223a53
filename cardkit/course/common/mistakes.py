"""Short ways to say on which trials a mistake is recognised."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from cardkit.authoring import Attempt, Mistake, Symptom, Trial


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
