"""Try an edited answer on many cases inside a single guarded call.

To set a guarded call up, to trace it and to judge it takes far longer than a beginner's function
does. Here an answer only has to leave the same sketch as the reference, which each kind of stage
can make quickly. An edit that gets through is then tried in the usual way.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FrameType
from typing import Any

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case, is_wanted, raised
from cardkit.checker.judges import matches_expected, with_decimals
from cardkit.checker.stage import Stage
from cardkit.checker.trial import screen_lines
from cardkit.runner import Budget, run
from cardkit.runner.experiments import InconclusiveError
from cardkit.runner.given_classes import sharing
from cardkit.runner.loop_counter import Ration, rationed
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.values import plain, same
from cardkit.runner.variables import functions_of
from cardkit.runner.watchdog import Stop, keep_long_chains

_STEPS_OF_THE_REFERENCE = 5_000
_LEAST_TURNS, _PATIENCE = 20, 10


@dataclass
class _Task:
    """A case that is ready to be tried, and the calls and turns of loops that it may take."""

    stage: Stage
    right: list[Any]
    turns: int


class Bench:
    """The cases of one attempt, each with the reference's sketch. `runs` counts the tries."""

    def __init__(self, attempt: Attempt, budget: Budget) -> None:
        self.runs = 0
        self._attempt, self._exercise, self._budget = attempt, attempt.exercise, budget
        self._ration = Ration(budget.bytes)
        self._tasks: dict[Case, _Task] = {}
        self._classes = {kind for trial in attempt.trials for kind in trial.stage.given_classes()}
        self._has_state = False

    @classmethod
    def of(cls, attempt: Attempt, budget: Budget) -> "Bench | None":
        """Return None unless sketches tell the passes from the failures, just as the judge does."""
        exercise, trials = attempt.exercise, attempt.trials
        is_usual = exercise.judge is matches_expected and not (exercise.accept or exercise.expect)
        are_plain = all(trial.stage.has_a_sketch for trial in trials)
        if not (is_usual and are_plain) or any(map(_is_special, attempt.cases)):
            return None
        attempt.outside.restore()
        bench, chance = cls(attempt, budget), attempt.outside.chance()
        judged = {trial.case: trial.passed for trial in trials if not trial.run.halt}
        with bench.counting() as is_counted:
            is_ready = is_counted and bench.add(attempt.cases) == attempt.cases
            is_faithful = is_ready and bench.outcomes([*judged]) == judged
        return bench if is_faithful and attempt.outside.chance() == chance else None

    @contextmanager
    def counting(self) -> Iterator[bool]:
        """Give the answer, and all edits of it, a counter. Try cases only inside this block."""
        methods = [method for kind in self._classes for method in functions_of(kind)]
        with rationed(self._attempt.answer, self._attempt.outside, methods, self._ration) as works:
            yield works

    @contextmanager
    def counting_the_reference(self) -> Iterator[bool]:
        """Do the same for edits of the reference, and afterwards undo what they have stored."""
        outside = Snapshot(reference := self._exercise.reference)
        try:
            with rationed(reference, outside, (), self._ration) as works:
                yield works and outside.is_reversible
        finally:
            outside.restore()

    def add(self, cases: Iterable[Case]) -> list[Case]:
        """Make cases ready. Return those that the reference copes with."""
        cases, stage_for = list(cases), self._exercise.kind.stage
        new = [case for case in cases if case not in self._tasks]
        learn = self._recorded if self._exercise.is_withheld else self._sketches_of_the_reference
        for case, right, steps in learn(new):
            turns = _LEAST_TURNS + steps + len(repr(case.arguments))
            self._tasks[case] = _Task(stage_for(self._attempt.answer, case), right, turns)
        return [case for case in cases if case in self._tasks]

    def _recorded(self, cases: list[Case]) -> list[tuple[Case, list[Any], int]]:
        """A release has no reference to run. It does record what a plain function returns."""
        exercise = self._exercise
        is_plain = exercise.kind.stage is Stage and not (exercise.kind.prints or exercise.in_place)
        trials = [trial for trial in self._attempt.trials if is_plain and trial.case in cases]
        return [
            (trial.case, [trial.expected, *[trial.given] * (not trial.case.raises)], _LEAST_TURNS)
            for trial in trials
        ]

    def _sketches_of_the_reference(self, cases: list[Case]) -> list[tuple[Case, list[Any], int]]:
        """Return each case that it finishes, with its sketch and its number of steps."""
        reference, sketches, steps = self._exercise.reference, [], 0
        waiting = [self._exercise.kind.stage(reference, case) for case in cases]

        def count(_: FrameType) -> None:
            nonlocal steps
            if (steps := steps + 1) > _STEPS_OF_THE_REFERENCE:
                raise Stop

        def sketch_each(*_: object) -> None:
            nonlocal steps
            while waiting:
                stage, steps = waiting.pop(), 0
                if right := [*map(plain, self._outcome(stage))]:
                    sketches.append((stage.case, right, steps))

        while waiting:  # The guard ends a call in which the reference is stopped.
            with suppress(InconclusiveError):
                run(reference, budget=self._budget, through=sketch_each, observer=count)
        return sketches

    def outcomes(self, cases: list[Case]) -> dict[Case, bool]:
        """Say which cases the unedited answer passes. An edit may then take about as long."""
        outcomes = dict.fromkeys(cases, False)

        def try_each() -> None:
            for case in cases:
                outcomes[case], task = self.passes(case, patient=True), self._tasks[case]
                if self._ration.turns > 0:
                    taken = _PATIENCE * task.turns - self._ration.turns
                    task.turns = max(task.turns, _LEAST_TURNS + 2 * taken)
                self._has_state = self._has_state or self._attempt.outside.changed()

        self.session(try_each)
        return outcomes

    def session(self, work: Callable[[], object]) -> None:
        """Do some work inside one guarded call. Only there may it ask whether a case `passes`."""
        answer, faults = self._attempt.answer, list[Exception]()

        def perform(*_: object) -> None:
            try:
                work()
            except Exception as fault:
                faults.append(fault)
            keep_long_chains()

        self._attempt.outside.restore()
        with suppress(InconclusiveError), sharing(self._classes, answer):
            run(answer, budget=self._budget, through=perform, reporter=self._ration.reporting)
        if faults:
            raise faults[0]

    def passes(self, case: Case, patient: bool = False) -> bool:
        """Try a case as the code now stands. Unless `patient`, expect no much longer run."""
        task = self._tasks[case]
        self.runs += 1
        if self._has_state:
            self._attempt.outside.restore()
        self._ration.turns = task.turns * (_PATIENCE if patient else 1)
        try:
            outcome = self._outcome(task.stage)
        except Stop:
            return False
        return len(outcome) == len(task.right) and all(map(self._is_right, outcome, task.right))

    def sketch_of(self, function: Callable[..., Any], case: Case) -> list[Any]:
        """Return what the answer or the reference leaves of a case, as the code now stands."""
        if self._has_state:
            self._attempt.outside.restore()
        self._ration.turns = _PATIENCE * self._tasks[case].turns
        try:
            return [*map(plain, self._outcome(self._exercise.kind.stage(function, case)))]
        except Stop:
            return []

    def _is_right(self, value: Any, right: Any) -> bool:
        if type(value) is type(right) and type(value) in (list, dict) and len(value) != len(right):
            return False  # Most wrong results are spared a copy.
        value = with_decimals(plain(value), right) if self._exercise.whole_numbers else plain(value)
        return same(value, right, lenient=True)

    def _outcome(self, stage: Stage) -> list[Any]:
        """Return the parts of a sketch that count. There are none if the call breaks off."""
        screen: Any = sys.stdout
        screen.taken()
        try:
            result, arguments = stage.sketch()
        except (Exception, SystemExit) as error:
            errors = stage.case.raises
            return [raised(errors)] if errors and is_wanted(error, errors) else []
        exercise = self._exercise
        if exercise.kind.prints:
            result = screen_lines(screen.taken())
        if exercise.kind.result_in:
            return [arguments]
        is_free = exercise.in_place and not exercise.compare_arguments
        return [result] if is_free else [result, arguments]


def _is_special(case: Case) -> bool:
    return bool(case.typed or case.repeat or case.files is not None)
