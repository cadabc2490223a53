"""Judge a withheld exercise outside the process that runs the hand-in.

That process is given the inputs of the marking cases, and sends back what the answer did with
them. The reference and the right results stay here, and so does the decision.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple, cast

from cardkit.catalogue.withheld.literals import NotDataError, OwnCode, decoded, encoded
from cardkit.catalogue.withheld.loading import case_from
from cardkit.catalogue.withheld.recording import inputs_of, variables_for
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial, Verdict
from cardkit.checker.case import SHOWS_NOTHING
from cardkit.checker.causes.declared import recognise
from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.exercise import WithheldExercise
from cardkit.checker.kinds.declaration import added_in_marking
from cardkit.checker.kinds.steps import methods_of
from cardkit.checker.verdict import MethodState, MethodStatus
from cardkit.runner import Dialogue, Halt, Run
from cardkit.runner.errors import Crash
from cardkit.runner.set_order import ORDERS
from cardkit.runner.source import Line
from cardkit.runner.values import Opaque, describe, plain

# What the stages of classes and of linked lists keep of a call, besides its result.
_OF_A_STAGE = ("outcomes", "before", "after", "files")
_MAX_RUNAWAYS = 2

Inputs = dict[str, Any]
"""The marking cases of one exercise as literals, in batches, without what they should give."""


class Ruling(NamedTuple):
    """The referee's decision on an answer.

    `verdict` is None for a pass. `share` is how much of a failed class works.

    `untried` are the methods that could only have been tried beside a right version of another.
    """

    verdict: Verdict | None
    share: float = 0
    untried: Sequence[str] = ()


class _Batch(NamedTuple):
    """Cases that are tried one after another. `part` is the exercise, or one of its methods."""

    part: Exercise
    cases: list[Case]


class Referee:
    """Holds one exercise's marking cases. Making one raises if they cannot be written down.

    `own` is told of the instructor's code that they need.
    """

    def __init__(self, exercise: Exercise, seed: int, own: OwnCode) -> None:
        self._exercise = exercise
        self._batches = {secret: _batches(exercise, seed, secret) for secret in (False, True)}
        self.inputs = {key: _inputs(exercise, self._batches[key], own) for key in self._batches}
        self._expected = cache(self._reference_trial)

    def rule(self, observed: str, secret: bool) -> Ruling:
        """Judge what `observe` has sent. It may be anything, since a hand-in has had its say."""
        batches, failed = self._batches[secret], []
        for batch, rounds in zip(batches, _read(observed), strict=True):
            tried = [self._trials(batch, reports) for reports in rounds]
            failed.append(next((trials for trials in tried if not _all_pass(trials)), tried[0]))
        if not (wrong := [trials for trials in failed if not _all_pass(trials)]):
            if [*map(len, failed)] != [len(batch.cases) for batch in batches]:
                raise ValueError("Some cases were not tried.")
            return Ruling(None)
        verdict = _verdict_on(wrong[0])
        if not self._exercise.parts:
            return Ruling(verdict)
        methods, untried = _standing(batches, failed)
        working = sum(status.works for status in methods.values())
        return Ruling(replace(verdict, methods=methods), working / len(batches), untried)

    def _reference_trial(self, case: Case) -> Trial:
        batches = [*self._batches[False], *self._batches[True]]
        part = next(batch.part for batch in batches if case in batch.cases)
        with Attempt(part, part.reference) as attempt:
            return attempt.try_case(case, part.budget)

    def _trials(self, batch: _Batch, seen: list[dict[str, Any]]) -> list[Trial]:
        pairs = zip(batch.cases, seen, strict=False)
        return [
            _trial(batch.part, case, report, partial(self._expected, case))
            for case, report in pairs
        ]


def _batches(exercise: Exercise, seed: int, secret: bool) -> list[_Batch]:
    exercise = exercise if secret else exercise.without_secrets()
    whole = exercise.in_marking or exercise
    if not exercise.parts:
        groups = list(exercise.cases(Random(0))), added_in_marking(exercise, seed)
        return [_Batch(whole, cases) for cases in groups if cases]
    return [_Batch(part, _distinct_cases(part, seed)) for part in whole.parts]


def _distinct_cases(part: Exercise, seed: int) -> list[Case]:
    cases = (case for number in (0, seed) for case in part.cases(Random(number)))
    return list({repr((case.steps, case.replies, case.files)): case for case in cases}.values())


def _inputs(exercise: Exercise, batches: list[_Batch], own: OwnCode) -> Inputs:
    every_case = [case for batch in batches for case in batch.cases]
    return {
        "variables": variables_for(exercise, every_case, own),
        "batches": [
            [part.method[:1], [inputs_of(case, own) for case in cases]] for part, cases in batches
        ],
    }


def observe(exercise: Exercise, answer: Any, inputs: Inputs, begin: Callable[[], object]) -> str:
    """Try an answer on the inputs, in the hand-in's process. Return what it did, as a literal."""
    assert isinstance(exercise, WithheldExercise)
    known = exercise.variables
    if exercise.parts:  # Steps find their variables among the globals of a method.
        variables = next(iter(methods_of(cast(type, exercise.reference)).values())).__globals__
        variables |= {name: decoded(value, known) for name, value in inputs["variables"].items()}
    observed = []
    for method, records in inputs["batches"]:
        part = next((part for part in exercise.parts if part.method[0] in method), exercise)
        cases = [case_from(record, known) for record in records]
        part = replace(part, cases=lambda rng, own=cases: own)  # type: ignore[misc]
        begin()
        with Attempt(part, answer) as attempt:
            rounds = [list(_observations(attempt))]
            while attempt.set_order.line and len(rounds) < ORDERS:
                attempt.set_order.number = len(rounds)
                attempt.outside.restore()
                rounds.append(list(_observations(attempt)))
        observed.append(rounds)
    return ascii(observed)


def _observations(attempt: Attempt) -> Iterator[Any]:
    runaways = 0
    for case in attempt.cases:
        trial = attempt.try_case(case, attempt.exercise.budget)
        yield {name: _as_data(value) for name, value in _seen_in(trial).items()}
        if (runaways := runaways + trial.run.endless) == _MAX_RUNAWAYS:
            return


def _seen_in(trial: Trial) -> dict[str, Any]:
    outcome, stage, objection = trial.run, trial.stage, None
    with suppress(Exception):  # It may ask for the right result. The referee asks it again.
        objection = stage.objection(trial) if outcome.finished and not trial.case.raises else None
    if isinstance(objection, Mistake):
        objection = [objection.id, objection.explanation]
    kept = {name: getattr(stage, name) for name in _OF_A_STAGE if hasattr(stage, name)}
    return (
        kept
        | run_as_data(outcome)
        | {"left": stage.arguments_after(outcome), "objection": objection}
    )


def run_as_data(run: Run) -> dict[str, Any]:
    """Return as much of a run as a verdict needs, for `encoded`."""
    crash, dialogue = run.crash, run.dialogue
    return {
        "value": run.value,
        "arguments": run.arguments,
        "dialogue": [dialogue.screens, dialogue.replies, dialogue.prompts],
        "crash": crash and [crash.kind, crash.message, crash.meaning],
        "halt": run.halt and run.halt.name,
        "lines": [*map(astuple, run.lines)],
    }


def run_from(seen: dict[str, Any]) -> Run:
    """Do the reverse."""
    lines, crash = [Line(*line) for line in seen["lines"]], seen["crash"]
    return Run(
        plain(seen["value"]),
        plain(seen["arguments"]),
        Dialogue(*seen["dialogue"]),
        crash and Crash(crash[0], crash[1], lines, crash[2]),
        seen["halt"] and Halt[seen["halt"]],
        lines,
    )


def _as_data(value: Any) -> Any:
    try:
        return encoded(value)
    except NotDataError:
        return encoded(Opaque(describe(plain(value))))


def _read(text: str) -> Any:
    """Return the observations: for each batch, a round for each order of sets that was tried."""
    return [
        [
            [{n: decoded(v, may_import=False) for n, v in fields.items()} for fields in r]
            for r in rounds
        ]
        for rounds in ast.literal_eval(text)
    ]


def _trial(
    part: Exercise, case: Case, seen: dict[str, Any], expected: Callable[[], Trial]
) -> Trial:
    """Return the trial that the hand-in's process has described."""
    stage: Any = part.kind.stage(part.reference, case)
    kept = seen.keys() & _OF_A_STAGE
    vars(stage).update({name: seen[name] for name in kept if type(seen[name]) is not Opaque})
    stage.arguments_after = lambda _: plain(seen["left"])
    if objection := seen["objection"]:
        stage.objection = lambda _: objection if isinstance(objection, str) else Mistake(*objection)
    return Trial(part, case, run_from(seen), None, stage, expected)


def _all_pass(trials: list[Trial]) -> bool:
    return all(trial.passed for trial in trials)


def _verdict_on(trials: list[Trial]) -> Verdict:
    """Explain the first failure, by one of the exercise's mistakes if one fits."""
    first = next(number for number, trial in enumerate(trials) if not trial.passed)
    failure, part = trials[first], trials[first].exercise
    attempt = Attempt(part, part.reference)
    vars(attempt).update(opening=trials[: first + 1], trials=trials)
    diagnosis = Diagnosis(None, "", failure)
    if isinstance(failure.objection, Mistake):
        diagnosis = Diagnosis(failure.objection.id, failure.objection.explanation, failure)
    for mistake in (
        mistake for mistake in part.mistakes if not mistake.when
    ):  # That would run the answer.
        with suppress(Exception):
            if not diagnosis.id and (example := recognise(mistake, attempt)):
                diagnosis = Diagnosis(mistake.id, mistake.explanation, example)
    return Verdict.from_diagnosis(diagnosis)


def _standing(
    batches: list[_Batch], tried: list[list[Trial]]
) -> tuple[dict[str, MethodStatus], list[str]]:
    """Return how each method stands, and those that need a broken one in every case."""
    working, broken, untried = set[str](), set[str](), []
    for batch, trials in zip(batches, tried, strict=True):
        name, passed = batch.part.method[0], {trial.case for trial in trials if trial.passed}
        ready = [case for case in batch.cases if broken.isdisjoint(case.needs)]
        if not passed.issuperset(ready):
            broken.add(name)
        elif batch.cases and not ready:
            untried.append(name)
        else:
            telling = [case for case in ready if case.kind != SHOWS_NOTHING]
            working.update(method for case in telling for method in (name, *case.needs))
    states = dict.fromkeys((batch.part.method[0] for batch in batches), MethodState.UNTRIED)
    states |= dict.fromkeys(broken, MethodState.FAILS) | dict.fromkeys(working, MethodState.WORKS)
    return {name: MethodStatus(state) for name, state in states.items()}, untried
