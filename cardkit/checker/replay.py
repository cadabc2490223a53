"""Make a trial's call once more, for the stepper."""

from collections.abc import Callable, Sequence
from typing import Any

from cardkit.checker.attempt import Attempt, run_trial
from cardkit.checker.exercise import Function
from cardkit.checker.trial import Trial
from cardkit.report import Report, prose
from cardkit.runner import Budget, Run
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.outside import Snapshot
from cardkit.runner.source import Line
from cardkit.runner.watchdog import Observer


def stepper_for(attempt: Attempt, trial: Trial, lines: Sequence[Line] = ()) -> Callable[[], object]:
    """Return what opens the call line by line, at the first of `lines` that it runs."""

    def opened() -> object:
        own = trial.stage.stepper(trial)
        stepper: Any = own() if own else replaying(attempt, trial)
        stepper._open_at(lines)
        return stepper

    return lambda: as_experiment(attempt.answer, opened)


def as_experiment(answer: Function, open_stepper: Callable[[], object]) -> object:
    """Return the stepper, or say why its call cannot be made again."""
    try:
        with experiment(Snapshot(answer)):
            return open_stepper()
    except InconclusiveError as error:
        return Report([prose(f"{error} To step through it, leave that part out for now.")])


def replaying(attempt: Attempt, trial: Trial) -> Any:
    """Return a stepper at the start of the trial's call."""
    from cardkit.views.common.stepper import Stepper  # The widgets are slow to load.

    exercise, answer = attempt.exercise, attempt.answer

    def replay(via: Function, observe: Observer, budget: Budget) -> Run:
        return run_trial(
            exercise, answer, trial.case, budget, via, 0, lambda _, at: observe(at)
        ).run

    return Stepper._replaying(answer, replay, attempt.seed_for(trial.case))
