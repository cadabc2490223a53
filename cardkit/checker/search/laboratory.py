"""Run an answer again, as it is or with an edit, within an allowance of steps."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from types import CodeType

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.search.bench import Bench
from cardkit.checker.search.ingredients import types_in_the_reference
from cardkit.checker.search.program import Edit, Source
from cardkit.checker.search.variations import Variations
from cardkit.checker.stage import Stage
from cardkit.checker.trial import Trial
from cardkit.runner.experiments import is_bounded, is_sealed
from cardkit.runner.recording import Recorder
from cardkit.runner.source import Line, Place
from cardkit.runner.tracing import locals_of
from cardkit.runner.variables import functions_of
from cardkit.runner.watchdog import Budget, Observer, seconds_used

ALLOWANCE = 240_000
"""The steps of one verdict's experiments. A step is a move to another line, or as much work."""
_STEPS_A_NODE, _STEPS_ON_THE_BENCH = 2, 40
_FURTHER_SLOW_CASES = 16
# Almost any edit can mend one or two cases. So then more are made, like those that fail.
_FEW_FAILURES, _NEAR_CASES = 4, 16
_LEAST_STEPS, _MOST_STEPS = 600, 40_000
_OTHER_STEPS_A_MOVE = 8
_MAX_BYTES = 1_000_000
# Several times what the allowance takes. Only steps such as sorting a huge list can use it up.
_SECONDS, _SECONDS_A_RUN = 5, 0.5
_HARM_CHECKS = 200

Passes = Callable[[Case], bool]
"""Tells whether a case passes as the code now stands."""


@dataclass(frozen=True, eq=False)
class Trace:
    """A trial, and the lines that it ran, in order. If it was `cut` short, it did not pass."""

    trial: Trial
    path: list[Place]
    cut: bool
    passed: bool

    @cached_property
    def places(self) -> set[Place]:
        """The lines that it ran."""
        return set(self.path)

    def ends_like(self, other: "Trace") -> bool:
        """Whether both have the same outcome."""
        if self.cut or other.cut:
            return self.cut == other.cut
        return self.passed == other.passed and self.trial.ends_like(other.trial)


def _size(case: Case) -> int:
    return len(repr(case.arguments)) // 4


def _overhead(trial: Trial) -> int:
    """Return what a trial's stage, repeats and dialogue cost, in steps."""
    dialogue = len(trial.printed) // 4 + 5 * trial.asked
    return int(trial.stage.effort) + 4 * len(trial.run.repeats) + dialogue


def own_sources(answer: object, others: Collection[str]) -> list[Source]:
    """Return an answer's functions and helpers, without the `others`, which have checks."""
    functions = functions_of(answer)
    own = [
        function
        for function in functions
        if function.__globals__ is functions[0].__globals__
        if function is functions[0] or function.__qualname__.split(".")[0] not in others
    ]
    return [source for function in own if (source := Source.of(function))]


class Laboratory:
    """Runs the experiments of one verdict. `others` are the names of other exercises."""

    def __init__(self, attempt: Attempt, others: Collection[str], search: bool = True) -> None:
        self.attempt = attempt
        self.left = ALLOWANCE if search else 0
        self._others = others
        self._files = {function.__code__.co_filename for function in functions_of(attempt.answer)}
        self._lengths: dict[Case, int] = {}
        self._traces: dict[Case, Trace] = {}

    @cached_property
    def is_sealed(self) -> bool:
        """Whether the answer may be run more often than its check needs."""
        self.attempt.outside.restore()
        crash = self.attempt.failure.run.crash
        if crash and crash.kind == "MemoryError":
            return False
        cases = self.attempt.cases
        has_a_folder = all(case.files is not None for case in cases)
        return is_sealed([self.attempt.answer, *(case.arguments for case in cases)], has_a_folder)

    @cached_property
    def sources(self) -> list[Source]:
        """The functions that may be edited. There are none if nothing may be tried."""
        if not (self.left and self.is_sealed and is_bounded(self.attempt.outside)):
            return []
        return own_sources(self.attempt.answer, self._others)

    @cached_property
    def variations(self) -> Variations:
        """What makes new cases like the declared ones."""
        return Variations(self.attempt)

    @cached_property
    def bench(self) -> Bench | None:
        """What tries cases quickly, if the exercise allows that. Ask while no edit is applied."""
        return Bench.of(self.attempt, self.budget)

    @cached_property
    def further_outcomes(self) -> dict[Case, bool]:
        """Cases that show up a repair which fits the declared ones by luck, and which of them pass.

        Ask while no edit is applied. This is done once, and does not count against the allowance.
        """
        cases = self.variations.further_cases
        if self.bench:
            with self.bench.counting():
                others = getattr(self.attempt.exercise.kind, "other_cases", ())
                outcomes = self.bench.outcomes(self.bench.add([*cases, *others]))
                failures = self.attempt.failures
                if len(failures) + sum(not outcomes.get(case, 1) for case in cases) < _FEW_FAILURES:
                    near = self.bench.add(self.variations.cases_like(failures, _NEAR_CASES))
                    cases, outcomes = [*cases, *near], outcomes | self.bench.outcomes(near)
            return {case: passed for case, passed in outcomes.items() if passed or case in cases}
        allowance, usable = self.left, filter(self.variations.right_trial, cases)
        outcomes = {case: self.passes(case) for case in islice(usable, _FURTHER_SLOW_CASES)}
        self.left = allowance
        return outcomes

    @cached_property
    def reference_types(self) -> dict[str, set[type]]:
        """The types that the reference's variables have been seen to have."""
        return types_in_the_reference(self.attempt)

    def session(self, work: Callable[[Passes], object], patient: bool = False) -> None:
        """Do some work that tries many cases, on the bench if there is one.

        Work that is `patient` may have long runs, until the first case fails.
        """
        bench = self.bench
        try_case = bench.passes if bench else self.passes

        def passes(case: Case) -> bool:
            nonlocal patient
            has_passed = case in self._traces and self._traces[case].passed
            passed = try_case(case, patient and not has_passed)
            patient = patient and passed
            return passed

        if bench:
            runs = bench.runs
            bench.session(lambda: work(passes))
            self.left -= Stage.effort + _STEPS_ON_THE_BENCH * (bench.runs - runs)
        else:
            work(passes)

    @cached_property
    def _deadline(self) -> float:
        return seconds_used() + _SECONDS

    @property
    def is_spent(self) -> bool:
        """Whether no further experiment should begin."""
        return self.left <= 0 or seconds_used() > self._deadline

    def line_at(self, place: Place) -> Line | None:
        """Return a line, if it is in one of the sources."""
        holders = (source for source in self.sources if source.holds(place))
        return next((source.line(place[1]) for source in holders), None)

    def trace(self, trial: Trial) -> Trace:
        """Return the trace of the unedited answer. Call it while no edit is applied."""
        if (case := trial.case) not in self._traces:
            trace = self.run(case, patient=not trial.run.endless)
            self._traces[case] = replace(trace, trial=trial)
            if not trace.cut:
                self._lengths[case] = len(trace.path)
        return self._traces[case]

    @contextmanager
    def editing(self, edit: Edit) -> Iterator[bool]:
        """Apply an edit for the block. Yield whether it gives a program."""
        self.left -= _STEPS_A_NODE * edit.source.size
        with edit.applied() as compiles:
            yield compiles

    def run(self, case: Case, patient: bool = False) -> Trace:
        """Try a case as the code now stands. Unless `patient`, expect no much longer run."""
        recorder = self.recorder_for(case, patient)
        self.attempt.outside.restore()
        trial = self.attempt.try_case(case, self.budget, observer=lambda _: recorder.observer())
        cut = recorder.is_cut or trial.run.endless
        self.left -= 2 * _size(case) + self.cost_of(recorder, cut)
        passed = not cut and trial.passed
        self.left -= _overhead(trial)  # The judge may have added to it.
        return Trace(trial, recorder.path, cut, passed)

    @cached_property
    def budget(self) -> Budget:
        """What the guard allows one experiment, besides its steps."""
        steps = self.attempt.exercise.budget.steps
        return Budget(steps, _SECONDS_A_RUN, bytes=_MAX_BYTES, brief=True)

    def recorder_for(self, case: Case, patient: bool = False) -> Recorder[None]:
        """Return what notes the lines of one run, and stops it when they are too many."""
        limit = self._step_limit(case, _size(case), patient)
        return Recorder(self._is_own, limit, _OTHER_STEPS_A_MOVE * limit)

    def cost_of(self, recorder: Recorder[None], was_stopped: bool = False) -> int:
        """Return the steps with which a run is charged."""
        limit = recorder.max_moves
        if recorder.other_steps > _OTHER_STEPS_A_MOVE * limit:
            return 5 * limit
        return limit if was_stopped else len(recorder.path) + recorder.other_steps // 4

    def _step_limit(self, case: Case, size: int, patient: bool) -> int:
        least = _LEAST_STEPS // 3 if self.attempt.exercise.kind.stage is Stage else _LEAST_STEPS
        expected = least + 10 * size + 4 * self._lengths.get(case, 0)
        limit = _MOST_STEPS if patient else min(expected, _MOST_STEPS)
        return max(limit, 30 * case.repeat)  # Repeated calls end by themselves.

    def _is_own(self, code: CodeType) -> bool:
        return code.co_filename in self._files

    def _is_in_a_source(self, code: CodeType) -> bool:
        return any(
            source.code.co_filename == code.co_filename
            and source.code.co_firstlineno <= code.co_firstlineno <= (source.tree.end_lineno or 0)
            for source in self.sources
        )

    def passes(self, case: Case, patient: bool = False) -> bool:
        """Whether a case passes as the code now stands. A judge may choke on an edit's result."""
        try:
            return self.run(case, patient).passed
        except Exception:
            self.left -= _LEAST_STEPS
            return False

    def harmful_line(self, trial: Trial) -> tuple[Line | None, str]:
        """Return the line after which the harm that a trial ends with was there, and that harm."""
        recorder = Recorder[str](self._is_in_a_source, _HARM_CHECKS)

        def observer(stage: Stage) -> Observer:
            return recorder.observer(lambda frame: stage.harm(trial, locals_of(frame)))

        self.attempt.outside.restore()
        harm = self.attempt.try_case(trial.case, observer=observer).stage.harm(trial, {})
        moves = zip(recorder.path, recorder.captures, strict=True)
        sound = [place for place, before in moves if before != harm]
        line = self.line_at(sound[-1]) if harm and sound else None
        return line, harm
