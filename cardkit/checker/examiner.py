"""Examine an answer: a function as a whole, and a class method by method."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from cardkit.checker.attempt import Attempt
from cardkit.checker.causes import diagnose
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.methods import method_by_method
from cardkit.checker.mistake import Mistake
from cardkit.checker.parameters import wrong_parameters
from cardkit.checker.replay import stepper_for
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.verdict import (
    SHORT_DIALOGUE,
    USES_REFERENCE,
    Verdict,
    account_of,
    not_checked,
    refusal,
)
from cardkit.report import Block, folded, prose, transcript
from cardkit.runner.structure import is_unwritten
from cardkit.runner.values import describe, plain


def examine(
    exercise: Exercise, answer: object, course: Mapping[str, Exercise], seed: int = 0
) -> Verdict:
    """Return the verdict on an answer. `course` holds the exercises that it may build on."""
    return Examiner(course, seed).examine(exercise, answer)


@dataclass(frozen=True)
class Examiner:
    """`observer` is shown each attempt once it is judged.

    `allow_reference` is for trying a declaration's own answers, which may call the reference.
    Without `search`, a failure is explained without trying edits.
    """

    course: Mapping[str, Exercise]
    seed: int = 0
    allow_reference: bool = False
    observer: Callable[[Attempt, Verdict], None] = lambda attempt, verdict: None
    search: bool = True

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
            return refusal(Mistake("not-a-function", words))
        if answer is exercise.reference and not self.allow_reference:
            return refusal(USES_REFERENCE)
        if is_unwritten(answer):
            advice = (
                f"Write the body of `{exercise.name}`, run its cell, and then check again. If you "
                "have, look for an error under that cell, and indent every line of the body."
            )
            return Verdict("not started", [prose(advice, "Not started.")])
        if mistake := wrong_parameters(exercise, answer):
            return refusal(mistake)
        if exercise.parts:
            return method_by_method(exercise, answer, self.seed, self._try_cases)
        return self._try_cases(exercise, answer)

    def _try_cases(self, exercise: Exercise, answer: Function, search: bool = True) -> Verdict:
        with Attempt(exercise, answer, self.seed) as attempt:
            verdict = self._verdict_on(attempt, search and self.search)
            replaced = (str(one) for trial in attempt.opening for one in trial.run.replaced)
            for slip in dict.fromkeys(replaced):
                verdict.add_note(slip)
            self.observer(attempt, verdict)
            return verdict

    def _verdict_on(self, attempt: Attempt, search: bool) -> Verdict:
        off_limits = {attempt.exercise.reference: USES_REFERENCE, **attempt.exercise.off_limits}
        for function, mistake in () if self.allow_reference else off_limits.items():
            if any(trial.run.did_call(function) for trial in attempt.opening):
                return refusal(mistake)
        if attempt.passed and (objection := attempt.exercise.review(attempt)):
            return refusal(objection)
        if attempt.passed:
            middle = attempt.opening[len(attempt.opening) // 2]
            shown = next((trial for trial in attempt.opening if trial.case.showcase), middle)
            verdict = Verdict("passed", _success(attempt), stepper=stepper_for(attempt, shown))
            for remark in dict.fromkeys(trial.stage.remark() for trial in attempt.opening):
                verdict.add_note(remark)
            return verdict
        diagnosis = diagnose(Inquiry(attempt, self.course, search))
        lines = diagnosis.pointer.lines
        stepper = stepper_for(attempt, diagnosis.trial, lines)
        verdict = Verdict("failed", account_of(diagnosis), diagnosis.id, stepper)
        verdict.lines = [line.number for line in lines]
        verdict._hints, verdict._culprit = diagnosis.pointer.hints, diagnosis.culprit
        verdict._add_faults(attempt.faults)
        return verdict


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
