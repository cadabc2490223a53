"""Examine an answer: a function as a whole, and a class method by method."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from random import Random
from types import FunctionType

from cardkit.checker.account import SHORT_DIALOGUE, account_of
from cardkit.checker.attempt import Attempt
from cardkit.checker.case import SHOWS_NOTHING
from cardkit.checker.causes import diagnose
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.mistake import Mistake
from cardkit.checker.replay import stepper_for
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.verdict import USES_REFERENCE, Verdict, not_checked
from cardkit.report import Block, checklist, folded, prose, transcript
from cardkit.runner.outside import functions_of
from cardkit.runner.structure import accepts, is_unwritten
from cardkit.runner.values import describe, plain

_WORKS, _FAILS = "✓ `{}` works", "✗ `{}` does not work yet"
_WAITS = "○ `{}` will be tried once `{}` works"


def examine(
    exercise: Exercise, answer: object, course: Mapping[str, Exercise], seed: int = 0
) -> Verdict:
    """Return the verdict on an answer. `course` holds the exercises that it may build on."""
    return Examiner(course, seed).examine(exercise, answer)


@dataclass(frozen=True)
class Examiner:
    """`observer` is shown each attempt once it is judged.

    `allow_reference` is for trying a declaration's own answers, which may call the reference.
    """

    course: Mapping[str, Exercise]
    seed: int = 0
    allow_reference: bool = False
    observer: Callable[[Attempt, Verdict], None] = lambda attempt, verdict: None

    def examine(self, exercise: Exercise, answer: object) -> Verdict:
        """Return the verdict. If the check itself raises, that is "not checked"."""
        try:
            return self._examine(exercise, answer)
        except MemoryError:
            raise
        except Exception as fault:
            return not_checked(fault)

    def _examine(self, exercise: Exercise, answer: object) -> Verdict:
        wants_class = isinstance(exercise.reference, type)
        if not callable(answer) or (wants_class and not isinstance(answer, type)):
            kind, keyword = ("class", "class") if wants_class else ("function", "def")
            words = f"`{exercise.name}` must be a {kind}, not `{describe(plain(answer), 60)}`."
            words += f" Run the cell with its `{keyword}`."
            return _refusal(Mistake("not-a-function", words))
        if answer is exercise.reference and not self.allow_reference:
            return _refusal(USES_REFERENCE)
        if is_unwritten(answer):
            advice = (
                f"Write the body of `{exercise.name}`, run its cell, and then check again. If you "
                "have, look for an error under that cell, and indent every line of the body."
            )
            return Verdict("not started", [prose(advice, "Not started.")])
        if mistake := _wrong_parameters(exercise, answer):
            return _refusal(mistake)
        return (self._method_by_method if exercise.parts else self._try_cases)(exercise, answer)

    def _try_cases(self, exercise: Exercise, answer: Function) -> Verdict:
        with Attempt(exercise, answer, self.seed) as attempt:
            verdict = self._verdict_on(attempt)
            replaced = (str(one) for trial in attempt.opening for one in trial.run.replaced)
            for slip in dict.fromkeys(replaced):
                verdict.add_note(slip)
            self.observer(attempt, verdict)
            return verdict

    def _verdict_on(self, attempt: Attempt) -> Verdict:
        off_limits = {attempt.exercise.reference: USES_REFERENCE, **attempt.exercise.off_limits}
        for function, mistake in () if self.allow_reference else off_limits.items():
            if any(trial.run.did_call(function) for trial in attempt.opening):
                return _refusal(mistake)
        if attempt.passed:
            middle = attempt.opening[len(attempt.opening) // 2]
            shown = next((trial for trial in attempt.opening if trial.case.showcase), middle)
            verdict = Verdict("passed", _success(attempt), stepper=stepper_for(attempt, shown))
            for remark in dict.fromkeys(trial.stage.remark() for trial in attempt.opening):
                verdict.add_note(remark)
            return verdict
        diagnosis = diagnose(Inquiry(attempt, self.course))
        lines = diagnosis.pointer.lines
        stepper = stepper_for(attempt, diagnosis.trial, lines)
        verdict = Verdict("failed", account_of(diagnosis), diagnosis.id, stepper)
        verdict.lines = [line.number for line in lines]
        verdict._hints, verdict._culprit = diagnosis.pointer.hints, diagnosis.culprit
        verdict._add_faults(attempt.faults)
        return verdict

    def _method_by_method(self, exercise: Exercise, answer: Function) -> Verdict:
        """List how each method stands, and explain the first that fails."""
        standing: dict[str, str] = {}
        usable: set[str] = set()
        unproven: set[str] = set()
        indirect: set[str] = set()  # What these do shows only through other methods.
        doubts: dict[str, str] = {}
        unwritten, verdicts = [], []
        for part in exercise.parts:
            name, cases = part.method[0], list(part.cases(Random(self.seed)))
            ready = [case for case in cases if usable.issuperset(case.needs)]
            lacking = [need for case in cases for need in case.needs if need not in usable]
            leans_on = (unproven | indirect) & {need for case in ready for need in case.needs}
            method = _method(answer, part)
            if method is None and name != "__init__" and not _has_property(answer, part):
                unwritten.append(part)
                standing[name] = f"○ `{name}` is still to write"
            elif mistake := _wrong_method_parameters(part, method) if ready else None:
                verdicts.append(_refusal(mistake))
                standing[name] = _FAILS.format(name)
            elif not ready and cases:
                standing[name] = _WAITS.format(name, lacking[0])
            else:
                trimmed = replace(part, cases=lambda _, ready=ready: ready)  # type: ignore[misc]
                verdict = self._try_cases(trimmed, answer) if ready else Verdict("passed", [])
                verdicts.append(verdict)
                if verdict and all(case.kind == SHOWS_NOTHING for case in ready):
                    usable.add(name)
                    unproven.add(name)
                    indirect |= {name} - {"__init__"}
                    standing[name] = f"○ `{name}` will be tried together with a later method"
                elif verdict:
                    usable.add(name)
                    unproven -= leans_on
                    standing |= {one: _WORKS.format(one) for one in (name, *leans_on)}
                    if lacking:
                        further = f" so far, and will be tried further once `{lacking[0]}` works"
                        standing[name] += further
                elif (culprit := verdict._culprit) and culprit != name:
                    standing[name] = _WAITS.format(name, culprit)
                    if culprit in usable:
                        usable.remove(culprit)
                        standing[culprit] = _FAILS.format(culprit)
                else:
                    standing[name] = _FAILS.format(name)
                    doubt = f"? `{{}}` may be the cause, since it is tried together with `{name}`"
                    doubts = {one: doubt.format(one) for one in leans_on} | doubts
        doubts = {one: doubts[one] for one in doubts.keys() & (unproven | indirect)}
        lines = checklist(list((standing | doubts).values()))
        working = usable - unproven - doubts.keys()
        if refusals := [one for one in verdicts if one.mistake == USES_REFERENCE.id]:
            return refusals[0]
        if len(usable) == len(exercise.parts):
            lines = checklist([_WORKS.format(name) for name in standing])
            opening = prose(exercise.praise, "✓ Passed.")
            notes = [note for verdict in verdicts for note in verdict.blocks[1:]]
            return Verdict("passed", [opening, lines, *notes], None, verdicts[-1].step_through)
        opening = prose("", f"{len(working)} of {len(exercise.parts)} methods work.")
        if failures := [verdict for verdict in verdicts if not verdict]:
            failures[0].blocks[:0] = [opening, lines]
            failures[0]._faults = [fault for one in failures for fault in one._faults]
            return failures[0]
        name = unwritten[0].method[0]
        words = f'Write `{name}`. For a nudge, run `hint("{unwritten[0].name}")`.'
        if any(functions_of(f.__globals__.get(name)) for f in functions_of(answer)):
            words = f"`{name}` is outside the class. If it is your method, indent it."
        stepper = verdicts[-1].step_through if verdicts else None
        return Verdict("failed", [opening, lines, prose(words, "Next:")], None, stepper)


def _method(answer: Function, part: Exercise) -> Function | None:
    """Return the part's method, under any of its spellings, if it has been written."""
    for name in part.method:
        method = getattr(answer, name, None)
        if callable(method) and not is_unwritten(method) and method != getattr(object, name, None):
            return method  # type: ignore[no-any-return]
    return None


def _has_property(answer: Function, part: Exercise) -> bool:
    """Whether the part is a property that has been written. A plain attribute may stand for it."""
    name = part.method[0]
    if not isinstance(inspect.getattr_static(part.reference, name), property):
        return False
    if isinstance(own := inspect.getattr_static(answer, name, None), property):
        return not is_unwritten(own.fget)
    return any(name in function.__code__.co_names for function in functions_of(answer))


def _refusal(mistake: Mistake) -> Verdict:
    return Verdict("failed", [prose(mistake.explanation, "Not yet.")], mistake.id)


def _wrong_method_parameters(part: Exercise, method: Function | None) -> Mistake | None:
    model = inspect.getattr_static(part.reference, part.method[0])
    if not isinstance(method, FunctionType) or not isinstance(model, FunctionType):
        return None
    name, signature = method.__name__, inspect.signature(model).parameters
    wanted = [name for name, one in signature.items() if one.default is one.empty]
    takes_an_index = name == "__getitem__" != model.__name__  # It stands for `__iter__`.
    if takes_an_index or accepts(method, len(wanted)):
        return None
    rest = "nothing else" if len(wanted) == 1 else f"then `{', '.join(wanted[1:])}`"
    words = f"`{name}` is given the object itself, and {rest}. Its first line should read"
    return Mistake("wrong-parameters", f"{words} `def {name}({', '.join(wanted)}):`")


def _wrong_parameters(exercise: Exercise, answer: Function) -> Mistake | None:
    wanted, name = exercise.parameters, exercise.name
    if isinstance(answer, type):
        method = inspect.getattr_static(answer, "__init__")
        if not isinstance(method, FunctionType) or accepts(method, len(wanted) + 1):
            return None
        signature = exercise.signature.values()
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
        if trial.case.showcase and (trial.printed.strip() or trial.asked):
            shown = transcript(trial.run.dialogue)
            blocks = [prose(trial.case.note), shown] if trial.case.note else [shown]
            if shown.text.count("\n") < SHORT_DIALOGUE:
                yield from blocks
            else:
                yield folded("See one of the runs", blocks)
