"""Examine an answer, and put the outcome into words."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from cardkit.checker.account import SHORT_DIALOGUE, account_of
from cardkit.checker.attempt import Attempt
from cardkit.checker.diagnosis import diagnose
from cardkit.checker.exercise import Exercise, Function, Mistake
from cardkit.checker.structure import is_stub
from cardkit.report import (
    BAD,
    GOOD,
    NEUTRAL,
    Block,
    Report,
    folded,
    prose,
    transcript,
)
from cardkit.runner.outside import functions_of
from cardkit.runner.values import describe, plain

Status = Literal["passed", "failed", "not started"]

USES_REFERENCE = Mistake(
    "uses-reference",
    "This is the kit's own version of the exercise, or it hands the work to that version. "
    "Write your own. If you have, an `import` has replaced it: run the cell with your `def` again.",
)
_COLOURS = {"passed": GOOD, "failed": BAD, "not started": NEUTRAL}


class Verdict(Report):
    """The outcome of a check. `mistake` is the id of a recognised mistake, or None."""

    def __init__(self, status: Status, blocks: Iterable[Block], mistake: str | None = None) -> None:
        super().__init__(blocks, _COLOURS[status])
        self.status = status
        self.mistake = mistake

    def __bool__(self) -> bool:
        return self.status == "passed"


def examine(
    exercise: Exercise, answer: object, course: Mapping[str, Exercise], seed: int = 0
) -> Verdict:
    """Return the verdict on an answer. `course` holds the exercises that it may build on."""
    if not callable(answer):
        return _refusal(
            Mistake(
                "not-a-function",
                f"`{exercise.name}` must be a function, not `{describe(plain(answer), 60)}`."
                " Run the cell with its `def` again.",
            )
        )
    if any(is_stub(function.__code__) for function in functions_of(answer)[:1]):
        advice = f"Write the body of `{exercise.name}`, run its cell, and then check again."
        return Verdict("not started", [prose(advice, "Not started.")])
    if mistake := _wrong_parameters(exercise, answer):
        return _refusal(mistake)
    with Attempt(exercise, answer, seed) as attempt:
        for function, mistake in {
            exercise.reference: USES_REFERENCE,
            **exercise.off_limits,
        }.items():
            if any(trial.run.did_call(function) for trial in attempt.opening):
                return _refusal(mistake)
        if attempt.passed:
            return Verdict("passed", _success(attempt))
        diagnosis = diagnose(attempt, course)
        blocks = account_of(diagnosis.trial if diagnosis else attempt.failure, diagnosis)
        return Verdict("failed", blocks, diagnosis.id if diagnosis else None)


def _refusal(mistake: Mistake) -> Verdict:
    return Verdict("failed", [prose(mistake.explanation, "Not yet.")], mistake.id)


def _wrong_parameters(exercise: Exercise, answer: Function) -> Mistake | None:
    try:
        signature = inspect.signature(answer)
    except ValueError:  # Some built-in functions keep theirs to themselves.
        return None
    wanted = exercise.parameters
    try:
        signature.bind(*wanted)
    except TypeError:
        given = {0: "no values", 1: "one value"}.get(len(wanted), f"{len(wanted)} values")
        return Mistake(
            "wrong-parameters",
            f"`{exercise.name}` is called with {given}, and your `def` line has "
            f"`({', '.join(signature.parameters)})`. "
            f"It should read `def {exercise.name}({', '.join(wanted)}):`",
        )
    return None


def _success(attempt: Attempt) -> Iterator[Block]:
    exercise, count = attempt.exercise, len(attempt.cases)
    praise = exercise.praise or f"`{exercise.name}` is right in all {count} cases."
    yield prose(praise, "✓ Passed.")
    for trial in attempt.opening:
        if trial.case.showcase:
            shown = transcript(trial.run.dialogue)
            blocks = [prose(trial.case.note), shown] if trial.case.note else [shown]
            if shown.text.count("\n") < SHORT_DIALOGUE:
                yield from blocks
            else:
                yield folded("See one of the runs", blocks)
