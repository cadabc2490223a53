"""An answer, tried on the cases of an exercise."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from random import Random
from typing import Any, Self

from cardkit.checker.exercise import Case, Exercise, Function, Trial
from cardkit.runner import Budget, run
from cardkit.runner.outside import Snapshot

# Once this many further cases have had to be stopped, the rest would only cost time.
_MAX_RUNAWAYS = 3

Test = Callable[[Trial], object]


class Attempt:
    """Tries cases as they are needed. Use it in a `with`, which puts outside state back."""

    def __init__(
        self, exercise: Exercise, answer: Function, seed: int = 0, budget: Budget | None = None
    ) -> None:
        self.exercise = exercise
        self.answer = answer
        self.seed = seed
        self.cases = list(exercise.cases(Random(seed)))
        self.outside = Snapshot(answer)
        self._budget = budget or exercise.budget

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.outside.restore()

    def try_case(
        self,
        case: Case,
        budget: Budget | None = None,
        via: Function | None = None,
        seed_offset: int = 0,
    ) -> Trial:
        """Try one case, with whatever earlier calls have left behind.

        `via` wraps the answer. Another `luck` gives the answer other random numbers.
        """
        index = self.cases.index(case) if case in self.cases else -1
        self.outside.seed(1000 * (self.seed + seed_offset) + index)
        stage = self.exercise.stage(self.answer)
        typist = stage.typist(case)
        with stage.setting():
            result = run(
                via or self.answer,
                case.arguments,
                typist=typist,
                budget=budget or self.exercise.small_budget,
                repeat=case.repeat,
                through=stage.perform,
            )
        return Trial(self.exercise, case, result, typist, stage)

    def retry(self, case: Case) -> Trial:
        """Try one case as if it were the first call."""
        self.outside.restore()
        return self.try_case(case)

    def call(self, *arguments: Any) -> Any:
        """Return what the answer gives for other arguments; None if it does not finish."""
        return self.retry(Case(*arguments)).value

    @cached_property
    def opening(self) -> list[Trial]:
        """The trials up to and including the first that fails."""
        trials = []
        for case in self.cases:
            trials.append(self.try_case(case, self._budget))
            if not trials[-1].passed:
                break
        return trials

    @property
    def passed(self) -> bool:
        """Whether every case passes."""
        return self.opening[-1].passed

    @property
    def failure(self) -> Trial:
        """The smallest failing trial of an attempt that did not pass."""
        return self.opening[-1]

    @cached_property
    def trials(self) -> list[Trial]:
        """The opening, and then the other cases on a small budget, as evidence of a mistake."""
        trials, runaways = list(self.opening), 0
        for case in self.cases[len(trials) :]:
            if runaways < _MAX_RUNAWAYS and not case.repeat:
                trials.append(self.retry(case))
                runaways += trials[-1].run.endless
        return trials

    def always(self, symptom: Test, among: Test = lambda trial: True) -> Trial | None:
        """If all the trials `among` show the symptom, return the smallest failure that does.

        A symptom may assume that the result has the right shape. Where that assumption makes
        it raise, it does not hold.
        """
        chosen = [trial for trial in self.trials if _holds(among, trial)]
        if not chosen or not all(_holds(symptom, trial) for trial in chosen):
            return None
        return next((t for t in self.trials if not t.passed and _holds(symptom, t)), None)

    def behaves_like(self, wrong_answers: Iterable[Function]) -> bool:
        """Whether one of the wrong answers does just the same in every case."""
        for wrong_answer in wrong_answers:
            with Attempt(self.exercise, wrong_answer, self.seed) as model:
                if all(trial.ends_like(model.try_case(trial.case)) for trial in self.trials):
                    return not model.try_case(self.failure.case).passed
        return False


def crashes(pattern: str) -> Callable[[Attempt], bool]:
    """A test for a mistake: the smallest failure ends in an error whose words fit the pattern."""
    return lambda attempt: bool(re.search(pattern, attempt.failure.run.error))


def _holds(test: Test, trial: Trial) -> bool:
    try:
        return bool(test(trial))
    except (TypeError, ValueError, LookupError, AttributeError):
        return False
