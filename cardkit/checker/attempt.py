"""An answer, tried on the cases of an exercise."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache, cached_property, partial
from random import Random
from types import FrameType
from typing import Any, Self

from cardkit.checker.case import Case
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.faults import as_student, is_students_error
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Symptom, Trial
from cardkit.runner import FULL, Budget, Renew, run
from cardkit.runner.experiments import ordinary_cases
from cardkit.runner.outside import Snapshot
from cardkit.runner.set_order import ORDERS, SetOrder, in_force

# Once this many further cases have had to be stopped, the rest would only cost time.
_MAX_RUNAWAYS = 3

Observer = Callable[[Stage, FrameType], None]


def run_trial(
    exercise: Exercise,
    answer: Function,
    case: Case,
    budget: Budget = FULL,
    via: Function | None = None,
    repeat: int = 0,
    observer: Observer | None = None,
    reference: Callable[[], Trial] | None = None,
) -> Trial:
    """Try one case. An exception in the stage or the typist is raised, and not recorded.

    `observer` is shown each step. `reference` gives the reference's trial of the same case.
    """
    stage = exercise.stage(answer, case)
    typist, faults = stage.typist(), []

    def reply(screen: str) -> str | None:
        try:
            return typist(screen)
        except Exception as error:  # Raised here, it would be the answer's to catch.
            faults.append(error)
            return None

    def perform(function: Function, arguments: list[Any], renew: Renew) -> Any:
        stage.live = arguments
        try:
            return stage.perform(partial(as_student, function), arguments, renew)
        except Exception as error:
            if not is_students_error(error):
                faults.append(error)
            raise

    with stage.setting():
        result = run(
            via or answer,
            stage.arguments,
            typist=reply,
            budget=budget,
            repeat=repeat,
            through=perform,
            observer=partial(observer, stage) if observer else None,
        )
    if faults:
        raise faults[0]
    reference = reference or partial(run_trial, exercise, exercise.reference, case)
    return Trial(exercise, case, result, typist, stage, reference)


class Attempt:
    """Tries cases as they are needed. Use it in a `with`, which puts outside state back.

    Only `opening` and `trials` are the cases themselves. Any further call belongs inside
    `experiment(attempt.outside)`, as all that are made for a diagnosis are.
    """

    def __init__(
        self, exercise: Exercise, answer: Function, seed: int = 0, budget: Budget | None = None
    ) -> None:
        self.exercise = exercise
        self.answer = answer
        self.seed = seed
        self.cases = list(exercise.cases(Random(seed)))
        self.outside = Snapshot(answer)
        self.faults: list[Exception] = []
        self._budget = budget or exercise.budget
        self.set_order = SetOrder()
        self._reference = cache(lambda case, order: run_trial(exercise, exercise.reference, case))
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        answers = [self.answer, self.exercise.reference]
        given = (case.arguments for case in self.cases)
        self._exits.enter_context(in_force(self.set_order, answers, given))
        self._exits.enter_context(ordinary_cases(self.outside))
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def try_case(
        self,
        case: Case,
        budget: Budget | None = None,
        via: Function | None = None,
        seed_offset: int = 0,
        observer: Observer | None = None,
    ) -> Trial:
        """Try one case, with whatever earlier calls have left behind.

        `via` wraps the answer. Another `seed_offset` gives the answer other random numbers.
        """
        self.outside.seed(self.seed_for(case) + 1000 * seed_offset)
        budget = budget or self.exercise.small_budget
        reference = partial(self._reference, case, self.set_order.number)
        return run_trial(
            self.exercise, self.answer, case, budget, via, case.repeat, observer, reference
        )

    def seed_for(self, case: Case) -> int:
        """Return the seed of the answer's random numbers in a case."""
        return 1000 * self.seed + (self.cases.index(case) if case in self.cases else -1)

    def retry(self, case: Case) -> Trial:
        """Try one case as if it were the first call."""
        self.outside.restore()
        return self.try_case(case)

    def call(self, *arguments: Any) -> Any:
        """Return what the answer gives for other arguments; None if it does not finish."""
        return self.retry(Case(*arguments)).value

    @cached_property
    def opening(self) -> list[Trial]:
        """The trials up to and including the first that fails.

        An answer that reads the order of a set has to pass in each order.
        """
        trials = self._until_failure()
        while trials[-1].passed and self.set_order.line and self.set_order.number < ORDERS - 1:
            self.set_order.number += 1
            self.outside.restore()
            trials = self._until_failure()
        return trials

    def _until_failure(self) -> list[Trial]:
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

    @property
    def failures(self) -> list[Trial]:
        """All the trials that do not pass."""
        return [trial for trial in self.trials if not trial.passed]

    def passes(self, among: Symptom) -> bool:
        """Whether all of these trials pass."""
        return not any(map(among, self.failures))

    def behaves_like(self, wrong_answers: Iterable[Function]) -> bool:
        """Whether one of the wrong answers does just the same in every case."""
        for wrong_answer in wrong_answers:
            with Attempt(self.exercise, wrong_answer, self.seed) as model:
                if all(trial.ends_like(model.try_case(trial.case)) for trial in self.trials):
                    return not model.try_case(self.failure.case).passed
        return False
