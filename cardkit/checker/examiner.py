"""Examine an answer: a function as a whole, and a class method by method."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from types import FunctionType

from cardkit.checker.account import SHORT_DIALOGUE, account_of
from cardkit.checker.attempt import Attempt
from cardkit.checker.diagnosis import diagnose
from cardkit.checker.exercise import Exercise, Function, Mistake
from cardkit.checker.verdict import USES_REFERENCE, Verdict
from cardkit.report import Block, checklist, folded, prose, transcript
from cardkit.runner.outside import functions_of
from cardkit.runner.structure import accepts, is_unwritten
from cardkit.runner.values import describe, plain

Course = Mapping[str, Exercise]


def examine(exercise: Exercise, answer: object, course: Course, seed: int = 0) -> Verdict:
    """Return the verdict on an answer. `course` holds the exercises that it may build on."""
    wants_class = isinstance(exercise.reference, type)
    if not callable(answer) or (wants_class and not isinstance(answer, type)):
        kind, keyword = ("class", "class") if wants_class else ("function", "def")
        words = f"`{exercise.name}` must be a {kind}, not `{describe(plain(answer), 60)}`."
        return _refusal(Mistake("not-a-function", f"{words} Run the cell with its `{keyword}`."))
    if answer is exercise.reference:
        return _refusal(USES_REFERENCE)
    if is_unwritten(answer):
        advice = (
            f"Write the body of `{exercise.name}`, run its cell, and then check again. If you "
            "have, look for an error under that cell, and indent every line of the body."
        )
        return Verdict("not started", [prose(advice, "Not started.")])
    if mistake := _wrong_parameters(exercise, answer):
        return _refusal(mistake)
    if exercise.parts:
        return _method_by_method(exercise, answer, course, seed)
    return _try_cases(exercise, answer, course, seed)


def _try_cases(exercise: Exercise, answer: Function, course: Course, seed: int) -> Verdict:
    with Attempt(exercise, answer, seed) as attempt:
        off_limits = {exercise.reference: USES_REFERENCE, **exercise.off_limits}
        for function, mistake in off_limits.items():
            if any(trial.run.did_call(function) for trial in attempt.opening):
                return _refusal(mistake)
        if attempt.passed:
            shown = next((t for t in attempt.opening if t.case.showcase), attempt.opening[0])
            verdict = Verdict("passed", _success(attempt), stepper=shown.stage.stepper(shown))
            for remark in dict.fromkeys(trial.stage.remark() for trial in attempt.opening):
                verdict.add_note(remark)
            return verdict
        diagnosis = diagnose(attempt, course)
        trial = diagnosis.trial if diagnosis else attempt.failure
        named = diagnosis.id if diagnosis else None
        verdict = Verdict("failed", account_of(trial, diagnosis), named, trial.stage.stepper(trial))
        verdict._culprit = trial.stage.culprit(trial, named) if named else None
        return verdict


def _method_by_method(exercise: Exercise, answer: Function, course: Course, seed: int) -> Verdict:
    """List how each method stands, and explain the first that fails."""
    standing: dict[str, str] = {}
    passed: list[str] = []
    unwritten, verdicts = [], []
    for part in exercise.parts:
        name = part.method[0]
        cases = list(part.cases(Random(seed)))
        ready = [case for case in cases if set(case.needs) <= set(passed)]
        lacking = [need for case in cases for need in case.needs if need not in passed]
        method = _method(answer, part)
        if method is None and name != "__init__":
            unwritten.append(part)
            standing[name] = f"○ `{name}` is still to write"
        elif not ready:
            standing[name] = _waits(name, lacking[0])
        else:
            trimmed = replace(part, cases=lambda _, ready=ready: ready)  # type: ignore[misc]
            mistake = _lacks_self(method)
            verdict = _refusal(mistake) if mistake else _try_cases(trimmed, answer, course, seed)
            verdicts.append(verdict)
            if verdict:
                passed.append(name)
                standing[name] = f"✓ `{name}` works"
                if lacking:
                    standing[name] += (
                        f" so far, and will be tried further once `{lacking[0]}` works"
                    )
            elif (culprit := verdict._culprit) and culprit != name:
                standing[name] = _waits(name, culprit)
                if culprit in passed:
                    passed.remove(culprit)
                    standing[culprit] = _fails(culprit)
            else:
                standing[name] = _fails(name)
    lines = list(standing.values())
    for verdict in verdicts:
        if verdict.mistake == USES_REFERENCE.id:
            return verdict
    if len(passed) == len(exercise.parts):
        opening = prose(exercise.praise, "✓ Passed.")
        notes = [note for verdict in verdicts for note in verdict.blocks[1:]]
        return Verdict(
            "passed", [opening, checklist(lines), *notes], None, verdicts[-1].step_through
        )
    opening = prose("", f"{len(passed)} of {len(exercise.parts)} methods work.")
    if failures := [verdict for verdict in verdicts if not verdict]:
        blocks = [opening, checklist(lines), *failures[0].blocks]
        return Verdict("failed", blocks, failures[0].mistake, failures[0].step_through)
    name = unwritten[0].name
    method_name = unwritten[0].method[0]
    words = f'Write `{method_name}`. For a nudge, run `hint("{name}")`.'
    if any(functions_of(f.__globals__.get(method_name)) for f in functions_of(answer)):
        words = f"`{method_name}` is outside the class. If it is your method, indent it."
    advice = prose(words, "Next:")
    return Verdict("failed", [opening, checklist(lines), advice], None, verdicts[-1].step_through)


def _waits(name: str, other: str) -> str:
    return f"○ `{name}` will be tried once `{other}` works"


def _fails(name: str) -> str:
    return f"✗ `{name}` does not work yet"


def _method(answer: Function, part: Exercise) -> Function | None:
    """Return the part's method, under any of its spellings, if it has been written."""
    for name in part.method:
        method = getattr(answer, name, None)
        if callable(method) and not is_unwritten(method):
            return method  # type: ignore[no-any-return]
    return None


def _refusal(mistake: Mistake) -> Verdict:
    return Verdict("failed", [prose(mistake.explanation, "Not yet.")], mistake.id)


def _lacks_self(method: Function | None) -> Mistake | None:
    if not isinstance(method, FunctionType) or accepts(method, 1):
        return None
    name = method.__name__
    if name == "__getitem__":  # A loop gives it an index too.
        return None
    words = f"`{name}` is given the object itself, and nothing else. Its first line should read"
    return Mistake("wrong-parameters", f"{words} `def {name}(self):`")


def _wrong_parameters(exercise: Exercise, answer: Function) -> Mistake | None:
    wanted, name = exercise.parameters, exercise.name
    if isinstance(answer, type):
        method = inspect.getattr_static(answer, "__init__")
        if not isinstance(method, FunctionType) or accepts(method, len(wanted) + 1):
            return None
        signature = inspect.signature(exercise.reference).parameters.values()
        listed = [p.name if p.name in wanted else f"{p.name}={p.default}" for p in signature]
        listed = listed if wanted else []
        return Mistake(
            "wrong-parameters",
            f"`{name}({', '.join(wanted)})` must be enough to make one. `__init__` is given the "
            f"new object first, so write `def __init__({', '.join(['self', *listed])}):`",
        )
    if accepts(answer, len(wanted)):
        return None
    given = {0: "no values", 1: "one value"}.get(len(wanted), f"{len(wanted)} values")
    return Mistake(
        "wrong-parameters",
        f"`{name}` is called with {given}, and your `def` line has "
        f"`({', '.join(inspect.signature(answer).parameters)})`. "
        f"It should read `def {name}({', '.join(wanted)}):`",
    )


def _success(attempt: Attempt) -> Iterator[Block]:
    exercise, count = attempt.exercise, len(attempt.cases)
    praise = exercise.praise or f"`{exercise.name}` is right in all {count} cases."
    yield prose(praise, "✓ Passed.")
    for trial in attempt.opening:
        if trial.case.showcase and not trial.stage.stepper(trial):
            shown = transcript(trial.run.dialogue)
            blocks = [prose(trial.case.note), shown] if trial.case.note else [shown]
            if shown.text.count("\n") < SHORT_DIALOGUE:
                yield from blocks
            else:
                yield folded("See one of the runs", blocks)
