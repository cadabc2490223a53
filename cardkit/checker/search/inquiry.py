"""All the evidence on one failing attempt. Each piece is gathered when it is first asked for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.exercise import Exercise
from cardkit.checker.search.laboratory import ALLOWANCE, Laboratory, Trace
from cardkit.checker.search.repair import Repair, find_repair
from cardkit.checker.search.shrinking import shrunk
from cardkit.checker.trial import Trial
from cardkit.runner.experiments import InconclusiveError, experiment


class Inquiry:
    """`course` holds the exercises that the answer may build on. `search` allows edits."""

    def __init__(
        self, attempt: Attempt, course: Mapping[str, Exercise], search: bool = True
    ) -> None:
        self.attempt, self.course, self.exercise = attempt, course, attempt.exercise
        self.lab = Laboratory(attempt, set(course) - {self.exercise.reference.__name__}, search)
        self._repairs: dict[Trial, Repair | None] = {}

    @contextmanager
    def experimenting(self) -> Iterator[None]:
        """Finish the cases themselves. Every call in the block is then an experiment."""
        try:
            self.attempt.failures  # noqa: B018
        except Exception as fault:
            self.attempt.faults.append(fault)
        with experiment(self.attempt.outside):
            yield

    @cached_property
    def failures(self) -> list[Trial]:
        """The trials that a verdict may show, the best first. That one may have been shrunk."""
        failures = self.attempt.failures
        smaller = shrunk(self.lab, failures[0])
        return [smaller, *failures] if smaller else failures

    @property
    def failure(self) -> Trial:
        """The trial to show, unless a cause is seen better in another."""
        return self.failures[0]

    @cached_property
    def traces(self) -> list[Trace]:
        """The traces of the failures and then of the passes, as far as half the allowance goes.

        There are none if the answer cannot be edited, or does not do the same again.
        """
        lab, traces = self.lab, list[Trace]()
        passes = [trial for trial in self.attempt.trials if trial.passed]
        trials = [*self.failures[:3], *passes, *self.failures[3:]]
        if self.failure.case in self._too_dear or not lab.sources:
            return []
        for trial in (one for one in trials if one.case not in self._too_dear):
            if traces and (lab.left < ALLOWANCE // 2 or lab.is_spent):
                break
            try:
                trace = lab.trace(trial)
            except InconclusiveError:
                return []
            if trace.passed == trial.passed:
                traces.append(trace)
            elif trace.passed:
                return []
        return traces

    @cached_property
    def _too_dear(self) -> set[Case]:
        return {trial.case for trial in self.attempt.trials if trial.stage.effort >= ALLOWANCE}

    @property
    def saw_every_case(self) -> bool:
        """Whether there is a trace of each case."""
        return {trace.trial.case for trace in self.traces}.issuperset(self.attempt.cases)

    def repair(self, shown: Trial) -> Repair | None:
        """Return a repair that mends this trial too."""
        if shown not in self._repairs:
            whole = [one for one in self._repairs.values() if one and not one.left]
            if whole or not self.traces or self.lab.is_spent or shown.case in self._too_dear:
                return whole[0] if whole else None
            known = self._too_dear | {shown.case, *(trace.trial.case for trace in self.traces)}
            untried = [case for case in self.attempt.cases if case not in known]
            found = find_repair(self.lab, self.lab.trace(shown), self.traces, untried)
            self._repairs[shown] = found and replace(found, tried_on_all=not self._too_dear)
        return self._repairs[shown]
