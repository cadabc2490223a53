"""Decide whether tests pass on right code, and which bugs they catch."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random

from cardkit.checker.attempt import Attempt, run_trial
from cardkit.checker.case import Case
from cardkit.checker.causes.declared import recognise
from cardkit.checker.exercise import CustomKind, Exercise, Function
from cardkit.checker.kinds.steps import methods_of
from cardkit.checker.mistake import Mistake
from cardkit.checker.suites.running import Bench, Call, OneTest, is_objection, tests_in
from cardkit.checker.suites.verdict import Escape, Failure, Idleness, Obstacle, SuiteVerdict
from cardkit.checker.suites.versions import Bug, Versions, versions_of
from cardkit.runner import LONG, Run
from cardkit.runner.experiments import experiment, ordinary_cases


def examine_suite(subject: Exercise, answer: Function) -> SuiteVerdict:
    """Return the verdict on an answer that is one test of the subject, or a suite of them."""
    if obstacle := obstacle_to_testing(subject):
        return SuiteVerdict("not checked", subject=subject.name, obstacle=obstacle)
    versions, tests = versions_of(subject), list(tests_in(answer))
    if not tests:
        return SuiteVerdict("not started", subject=subject.name, row=[False] * len(versions.bugs))
    examination = _Examination(subject, versions, Bench(answer, subject.reference))
    with ordinary_cases(examination.bench.outside):
        return examination.verdict_on(tests)


def obstacle_to_testing(subject: Exercise) -> Obstacle | None:
    """Say why a student's tests of an exercise cannot be judged here, if they cannot."""
    if subject.is_withheld:
        return Obstacle.WITHHELD
    if obstacle := obstacle_in_the_task(subject):
        return obstacle
    return None if versions_of(subject).bugs else Obstacle.NO_BUGS


def obstacle_in_the_task(subject: Exercise) -> Obstacle | None:
    """Say why no `assert` could judge an answer to an exercise, if none could."""
    cases = list(subject.cases(Random(0)))
    if subject.program or not (cases or subject.parts):
        return Obstacle.WHOLE_PROGRAM
    if subject.kind.prints or any(case.typed for case in cases):
        return Obstacle.DIALOGUE
    if any(case.files is not None for case in cases):
        return Obstacle.FILES
    if isinstance(subject.kind, CustomKind) and subject.kind.portrait:
        return Obstacle.CHART
    if not subject.parts and all(case.repeat for case in cases):
        return Obstacle.CHANCE
    return None


class _Examination:
    def __init__(self, subject: Exercise, versions: Versions, bench: Bench) -> None:
        self._subject, self._versions, self.bench = subject, versions, bench
        self._on_right_code: dict[OneTest, Run] = {}
        self._on_nonsense = cache(self._runs_on_nonsense)

    def verdict_on(self, tests: list[OneTest]) -> SuiteVerdict:
        """No bug counts as caught unless every test passes on right code, before and after."""
        name, bugs = self._subject.name, self._versions.bugs
        runnable = [test for test in tests if not test.never_runs]
        if failure := next(self._failures(runnable), None):
            return SuiteVerdict.of(name, [False] * len(bugs), failure=failure)
        row = [any(self._catches(test, bug) for test in runnable) for bug in bugs]
        if failure := next(self._failures_the_second_time(runnable), None):
            return SuiteVerdict.of(name, [False] * len(bugs), failure=failure)
        idle, escape = self._idle_among(tests), None
        if not all(row) and any(test.name not in idle for test in tests):
            bug = bugs[row.index(False)]
            escape = Escape(bug, _mistake_behind(bug), self._versions.trials)
        return SuiteVerdict.of(name, row, escape=escape, idle=idle)

    def _idle_among(self, tests: list[OneTest]) -> dict[str, Idleness]:
        """Name the tests that cannot fail, in any row of their table."""
        findings = [(test.name, self._idleness(test)) for test in tests]
        checking = {name for name, idleness in findings if not idleness}
        return {name: idleness for name, idleness in findings if idleness and name not in checking}

    def _failures(self, tests: Sequence[OneTest]) -> Iterator[Failure]:
        yield from (Failure(test) for test in tests if test.unfilled)
        usual, *others = [*self._versions.right, *self._versions.alternatives]
        for test in tests:
            self._on_right_code[test] = first = self.bench.run(test, usual)
            if first.halt:
                yield Failure(test, first)
            outcomes = {usual: first} | {other: self.bench.run(test, other) for other in others}
            if all(map(_passes, outcomes.values())):
                continue
            right = [version for version in outcomes if self._is_right_in(test, version)]
            if failing := [version for version in right if not _passes(outcomes[version])]:
                evidence = self.bench.evidence(test, failing[0])
                yield Failure(test, outcomes[failing[0]], evidence, asks_too_much=failing != right)

    def _failures_the_second_time(self, tests: Sequence[OneTest]) -> Iterator[Failure]:
        """A test that keeps count of its runs, say in a file, would seem to catch every bug."""
        for test in tests:
            if not _passes(outcome := self.bench.run(test, self._versions.right[0])):
                yield Failure(test, outcome, is_erratic=True)

    def _is_right_in(self, test: OneTest, version: Function) -> bool:
        """Whether a version is right in all of a test's calls, which an alternative need not be."""
        if version in self._versions.right:
            return True
        self.bench.run(test, version, calls=(calls := list[Call]()))
        with suppress(Exception):  # The task may not allow such an input.
            cases = (Case(*call.arguments) for call in calls)
            return all(run_trial(self._subject, version, case).passed for case in cases)
        return False

    def _catches(self, test: OneTest, bug: Bug) -> bool:
        """A bug that raises an error, or never ends, is caught only by a test that checks."""
        outcome = self._run_on_wrong_code(test, bug.version)
        if _passes(outcome):
            return False
        return is_objection(outcome) or any(map(_fails_a_check, self._on_nonsense(test)))

    def _runs_on_nonsense(self, test: OneTest) -> list[Run]:
        """Run a test on versions that do nothing, and give the same result whatever is asked."""
        versions = (_always(result, self._subject.reference) for result in (None, "?"))
        return [self._run_on_wrong_code(test, version) for version in versions]

    def _run_on_wrong_code(self, test: OneTest, version: Function) -> Run:
        steps = min(20_000 + 20 * self._on_right_code[test].steps, LONG.steps)
        return self.bench.run(test, version, replace(LONG, steps=steps, brief=True))

    def _idleness(self, test: OneTest) -> Idleness | None:
        """Say why a test cannot fail, if even nonsense gets past it."""
        if test.never_runs:
            return Idleness.NEVER_RUNS
        if not all(map(_passes, self._on_nonsense(test))):
            return None
        usual, calls = self._on_right_code[test], list[Call]()
        if usual.crash:
            return Idleness.NEVER_RUNS
        if not isinstance(self._subject.reference, type):
            self.bench.run(test, self._versions.right[0], calls=calls)
            if not calls:
                return Idleness.NEVER_CALLS
        if type(usual.value) is bool:
            return Idleness.RETURNS
        return Idleness.PRINTS if usual.dialogue.shown.strip() else Idleness.ALWAYS_PASSES


def _passes(outcome: Run) -> bool:
    """A call of `pytest.skip` is no failure."""
    return outcome.finished or bool(outcome.crash and outcome.crash.kind == "Skipped")


def _fails_a_check(outcome: Run) -> bool:
    """Whether a test has failed by a check of its own, and not by tripping over a result."""
    if not (crash := outcome.crash):
        return False
    is_in_an_assert = any(line.text.startswith("assert") for line in crash.lines)
    return is_objection(outcome) or crash.on_purpose or is_in_an_assert


def _always(result: object, reference: Function) -> Function:
    if not isinstance(reference, type):
        return lambda *given, **named: result
    methods = dict.fromkeys(methods_of(reference), lambda *given, **named: result)
    methods["__init__"] = lambda *given, **named: None
    return type(reference.__name__, (), methods)


@cache
def _mistake_behind(bug: Bug) -> Mistake | None:
    """Return the declared mistake that a bug comes from, or that `check` would take it for."""
    if isinstance(bug.origin, Mistake):
        return bug.origin
    exercise = min(bug.exposed_by, key=lambda trial: trial.exercise.name).exercise
    attempt = Attempt(exercise, bug.version)
    with suppress(Exception), attempt, experiment(attempt.outside):
        fitting = (mistake for mistake in exercise.mistakes if recognise(mistake, attempt))
        return None if attempt.passed else next(fitting, None)
    return None
