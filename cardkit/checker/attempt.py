"""An answer, tried on the cases of an exercise."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from random import Random
from time import perf_counter
from typing import Any, Self

from cardkit.checker.case import Case, is_wanted, raised
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.faults import NotHandedOutError, as_student, is_students_error
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Symptom, Trial
from cardkit.runner import FULL, Budget, Renew, run
from cardkit.runner.contents import EXACT
from cardkit.runner.experiments import ordinary_cases
from cardkit.runner.loop_counter import Screen, screening
from cardkit.runner.set_order import ORDERS, SetOrder, holds_a_set, in_force
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.tracing import reporting
from cardkit.runner.values import flatten, plain
from cardkit.runner.watchdog import Observer

# Once this many cases have had to be stopped, the rest would only cost time.
_MAX_RUNAWAYS = 3
# If tracing the remaining cases would take this long, a screen is worth setting up.
_SECONDS_WORTH_SCREENING = 0.008

ObserverFor = Callable[[Stage], Observer]
"""Given a trial's stage, returns what is to be shown each step."""


def run_trial(
    exercise: Exercise,
    answer: Function,
    case: Case,
    budget: Budget = FULL,
    via: Function | None = None,
    repeat: int = 0,
    observer: ObserverFor | None = None,
    reference: Callable[[], Trial] | None = None,
    screen: Screen | None = None,
) -> Trial:
    """Try one case. An exception in the stage or the typist is raised, and not recorded.

    `reference` gives the reference's trial of the same case.
    """
    stage = exercise.kind.stage(answer, case)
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
            elif case.raises and is_wanted(error, case.raises):
                return raised(case.raises)
            raise

    withholdings = NotHandedOutError.count
    with stage.setting():
        result = run(
            via or answer,
            stage.arguments,
            typist=reply,
            budget=budget,
            repeat=repeat,
            through=perform,
            observer=observer(stage) if observer else None,
            reporter=screen.reporting if screen else reporting,
        )
    if NotHandedOutError.count > withholdings:
        stage.is_undecided, given = True, [*map(plain, stage.arguments)]
        result = replace(result, crash=None, halt=None, arguments=given)
    elif faults:
        raise faults[0]
    reference = reference or partial(run_trial, exercise, exercise.reference, case)
    return Trial(exercise, case, result, typist, stage, reference)


@dataclass
class _Groundwork:
    """What is the same for every answer: the cases, and what the exercise's own functions do."""

    exercise: Exercise
    cases: list[Case]
    references: dict[Case, Trial] = field(default_factory=dict)
    models: dict[Function, dict[Case, Trial]] = field(default_factory=dict)

    @cached_property
    def has_sets(self) -> bool:
        return holds_a_set(case.arguments for case in self.cases)

    @cached_property
    def are_plain_calls(self) -> bool:
        """Whether each case is a single call, on data that can be compared exactly."""
        arguments = flatten([list(case.arguments) for case in self.cases])
        is_data = {*EXACT, float}.issuperset(map(type, arguments))
        is_special = any(case.repeat or case.files is not None for case in self.cases)
        return is_data and self.exercise.kind.stage is Stage and not is_special


_prepared: dict[tuple[Exercise, int], _Groundwork] = {}


def prepare(exercise: Exercise, seed: int = 0) -> None:
    """Do once what every attempt on this very object, with this seed, would otherwise repeat.

    It is for a process that goes on to check many answers, or forks. No verdict changes.
    """
    for part in exercise.parts:
        prepare(part, seed)
    if exercise.parts or (exercise, seed) in _prepared:
        return
    with suppress(Exception):  # A fault in the exercise is for each verdict to report.
        work = _Groundwork(exercise, list(exercise.cases(Random(seed))))
        _prepared[exercise, seed] = work
        if not exercise.is_withheld:
            work.references = _constant_trials(exercise, exercise.reference, seed)
            for model in (wrong for mistake in exercise.mistakes for wrong in mistake.like):
                work.models[model] = _constant_trials(exercise, model, seed)


def _constant_trials(exercise: Exercise, function: Function, seed: int) -> dict[Case, Trial]:
    """Return a function's trials, if they depend on no chance, no earlier call and no set."""
    trials = {}
    with Attempt(exercise, function, seed) as attempt:
        is_reference = function is exercise.reference
        if is_reference and attempt.cases and not attempt.passed:  # This also warms the judge.
            return {}
        budget = FULL if is_reference else exercise.small_budget
        for case in attempt.cases:
            attempt.outside.seed(0)
            chance = attempt.outside.chance()
            trials[case] = run_trial(exercise, function, case, budget)
            is_constant = attempt.outside.chance() == chance and not attempt.outside.changed()
            if not is_constant or attempt.set_order.line or not trials[case].run.finished:
                return {}
    return trials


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
        self._work = _prepared.get((exercise, seed)) or _Groundwork(
            exercise, list(exercise.cases(Random(seed)))
        )
        self.cases = list(self._work.cases)
        self.outside = Snapshot(answer)
        self.faults: list[Exception] = []
        self._budget = budget or exercise.budget
        self.set_order = SetOrder()
        self._references: dict[tuple[Case, int], Trial] = {}
        self._exits = ExitStack()
        self._has_screened = False

    def __enter__(self) -> Self:
        answers = [self.answer, self.exercise.reference]
        self._exits.enter_context(in_force(self.set_order, answers, self._work.has_sets))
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
        observer: ObserverFor | None = None,
        screen: Screen | None = None,
    ) -> Trial:
        """Try one case, with whatever earlier calls have left behind.

        `via` wraps the answer. Another `seed_offset` gives the answer other random numbers.
        """
        self.outside.seed(self.seed_for(case) + 1000 * seed_offset)
        budget = budget or self.exercise.small_budget
        reference = partial(self._reference, case, self.set_order.number)
        return run_trial(
            self.exercise, self.answer, case, budget, via, case.repeat, observer, reference, screen
        )

    def _reference(self, case: Case, order: int) -> Trial:
        if (case, order) not in self._references:
            exercise, known = self.exercise, self._work.references.get(case)
            self._references[case, order] = known or run_trial(exercise, exercise.reference, case)
        return self._references[case, order]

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
        trials, seconds = list[Trial](), 0.0
        while len(trials) < len(self.cases):
            start = perf_counter()
            trials.append(self.try_case(self.cases[len(trials)], self._budget))
            before, seconds = seconds, perf_counter() - start
            if not trials[-1].passed:
                break
            rest = self.cases[len(trials) :]
            is_worth_it = min(before, seconds) * len(rest) > _SECONDS_WORTH_SCREENING
            if is_worth_it and not self._has_screened:
                self._has_screened = True
                trials += self._screened(rest)
        return trials

    def _screened(self, cases: list[Case]) -> list[Trial]:
        """Return trials of the cases as far as they pass untraced. The next is left as it was."""
        passes = list[Trial]()
        if not self._work.are_plain_calls or self.outside.changed():
            return passes
        noted = [self.exercise.reference, *self.exercise.off_limits]
        with screening(self.answer, self.outside, noted, self._budget) as screen:
            if not screen:
                return passes
            for case in cases:
                trial = self.try_case(case, self._budget, screen=screen)
                if screen.gave_up or self.outside.changed() or not trial.passed:
                    self.outside.restore()
                    break
                passes.append(trial)
        return passes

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
        trials, runaways = list(self.opening), int(self.opening[-1].run.endless)
        for case in self.cases[len(trials) :]:
            if runaways < _MAX_RUNAWAYS and not case.repeat:
                trials.append(self.retry(case))
                runaways += trials[-1].run.endless
        return trials

    @property
    def trials_so_far(self) -> list[Trial]:
        """All the trials if they have been made, and otherwise the opening."""
        return self.trials if "trials" in vars(self) else self.opening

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
            with self._trials_of(wrong_answer) as model:
                if all(trial.ends_like(model(trial.case)) for trial in self.trials):
                    return not model(self.failure.case).passed
        return False

    @contextmanager
    def _trials_of(self, model: Function) -> Iterator[Callable[[Case], Trial]]:
        if known := self._work.models.get(model):
            yield known.__getitem__
        else:
            with Attempt(self.exercise, model, self.seed) as attempt:
                yield attempt.try_case
