"""Examine an answer: a function as a whole, and a class method by method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random

from cardkit.checker.attempt import Attempt
from cardkit.checker.causes import diagnose
from cardkit.checker.exercise import CustomKind, Exercise, Function, WithheldExercise
from cardkit.checker.methods import method_by_method
from cardkit.checker.mistake import Mistake
from cardkit.checker.parameters import not_a_function, wrong_parameters
from cardkit.checker.project import Finding, Findings, Inspection, ProjectKind, State
from cardkit.checker.replay import Replay
from cardkit.checker.rules import Rules
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.suites.kind import SuiteKind
from cardkit.checker.verdict import USES_REFERENCE, Verdict, not_checked, refusal
from cardkit.common.references import GAME_MODULES
from cardkit.runner.call import real_screen
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.program import Program
from cardkit.runner.variables import all_holding

_NOT_YET_TRIED = Finding(State.UNREAD, "The check has not got this far.")


def examine(
    exercise: Exercise, answer: object, course: Mapping[str, Exercise], seed: int = 0
) -> Verdict:
    """Return the verdict on an answer. `course` holds the exercises that it may build on."""
    return Examiner(course, seed).examine(exercise, answer)


@dataclass(frozen=True)
class Examiner:
    """Gives verdicts, with options that `examine` leaves at their defaults."""

    course: Mapping[str, Exercise]
    seed: int = 0
    # For trying a declaration's own answers, which may call the reference.
    allow_reference: bool = False
    # Is shown each attempt once it is judged.
    observer: Callable[[Attempt, Verdict], None] = lambda attempt, verdict: None
    # Whether to try edits in order to explain a failure.
    search: bool = True
    # Whether the student may never have been able to read the references, as in marking.
    has_secrets: bool = False
    # During a long check of a program, is shown the verdict so far and the share that is done.
    progress: Callable[[Verdict, float], None] = lambda verdict, share: None
    # Whether such a check may end at the first failure, for someone who is waiting.
    stops_early: bool = False

    def examine(self, exercise: Exercise, answer: object) -> Verdict:
        """Return the verdict. If the check itself raises, that is "not checked"."""
        try:
            return self._examine(exercise, answer)
        except MemoryError:
            raise
        except Exception as fault:
            return not_checked(fault)

    def _examine(self, exercise: Exercise, answer: object) -> Verdict:
        if isinstance(exercise.kind, ProjectKind):
            assert isinstance(answer, Program)
            return self._inspect(exercise.kind, answer, exercise.praise)
        if isinstance(exercise.kind, SuiteKind) and callable(answer):
            return exercise.kind.examine(answer)
        wants_class = isinstance(exercise.reference, type)
        if not callable(answer) or (wants_class and not isinstance(answer, type)):
            return refusal(not_a_function(exercise, answer))
        if answer is exercise.reference and not self.allow_reference:
            return refusal(USES_REFERENCE)
        if is_unwritten(answer):
            advice = (
                f"Write the body of `{exercise.name}`, run its cell, and then check again. If you "
                "have, look for an error under that cell, and indent every line of the body."
            )
            return Verdict("not started", advice)
        if mistake := wrong_parameters(exercise, answer):
            return refusal(mistake)
        if (exercise.must_use or exercise.must_not_use) and not self.allow_reference:
            return self._under_rules(exercise, answer)
        return self._by_results(exercise, answer)

    def _under_rules(self, exercise: Exercise, answer: Function) -> Verdict:
        """There is no point in mending code that breaks a rule. A class may be half written."""
        rules = Rules(exercise, answer, self.course)
        breach = rules.forbidden() if exercise.parts else rules.broken()
        if breach is None and (verdict := self._by_results(exercise, answer)):
            breach = rules.lacking(works=not exercise.lacks_tests)
        return verdict if breach is None else breach

    def _by_results(self, exercise: Exercise, answer: Function) -> Verdict:
        if exercise.parts:
            verdict = method_by_method(exercise, answer, self.seed, self._try_cases)
        elif exercise.lacks_tests and not [*exercise.cases(Random(0))]:
            verdict = Verdict("passed")
        else:
            verdict = self._try_cases(exercise, answer)
        return (
            replace(verdict, is_provisional=True) if verdict and exercise.lacks_tests else verdict
        )

    def _inspect(self, kind: ProjectKind, program: Program, praise: str) -> Verdict:
        if error := program.syntax_error:
            return Verdict(
                "failed",
                f"Python cannot read `{program.name}`, so none of it has run.",
                mistake="syntax-error",
                explanation=f"`{error}`. {error.meaning}",
                code_lines=error.lines,
            )
        if program.is_empty:
            return Verdict(
                "not started",
                f"`{program.name}` has no code yet. If you have written some, save the file.",
                next_step=kind.milestones[0].task,
            )
        if borrowed := sorted(name for name in program.imports() if name.startswith(GAME_MODULES)):
            words = f"`{borrowed[0]}` is the kit's own work. Take that import out, and write yours."
            return Verdict("failed", words, mistake=USES_REFERENCE.id)

        def verdict_on(findings: Findings) -> Verdict:
            return Verdict.from_milestones(kind.standings(findings), praise)

        def report_progress(findings: Findings, share: float) -> None:
            untried = {milestone.id: _NOT_YET_TRIED for milestone in kind.milestones}
            with all_holding(screen):  # The program is running, and has a pretend one.
                self.progress(verdict_on({**untried, **findings}), share)

        screen = real_screen()
        inspection = Inspection(program, self.seed, report_progress, self.stops_early)
        return verdict_on(kind.inspect(inspection))

    def _try_cases(self, exercise: Exercise, answer: Function, search: bool = True) -> Verdict:
        if isinstance(exercise, WithheldExercise) and exercise.is_lenient:
            search = False  # Almost any edit would seem to mend a failure.
        with Attempt(exercise, answer, self.seed) as attempt:
            verdict = self._verdict_on(attempt, search and self.search)
            replaced = (str(name) for trial in attempt.opening for name in trial.run.replaced)
            verdict = verdict.with_notes(*dict.fromkeys(replaced))
            self.observer(attempt, verdict)
            return verdict

    def _verdict_on(self, attempt: Attempt, search: bool) -> Verdict:
        if not self.allow_reference and (mistake := _call_off_limits(attempt)):
            return refusal(mistake)
        if attempt.passed:
            kind = attempt.exercise.kind
            objection = kind.review(attempt) if isinstance(kind, CustomKind) else None
            return refusal(objection) if objection else _pass(attempt)
        diagnosis = diagnose(Inquiry(attempt, self.course, search, self.has_secrets))
        replay = Replay(attempt, diagnosis.trial, diagnosis.pointer.lines, diagnosis.pointer.visit)
        return replace(Verdict.from_diagnosis(diagnosis), replay=replay, faults=attempt.faults)


def _call_off_limits(attempt: Attempt) -> Mistake | None:
    """Object if the answer has called a function that does its work for it."""
    off_limits = {attempt.exercise.reference: USES_REFERENCE, **attempt.exercise.off_limits}
    for function, mistake in off_limits.items():
        if any(trial.run.did_call(function) for trial in attempt.opening):
            return mistake
    return None


def _pass(attempt: Attempt) -> Verdict:
    exercise, trials = attempt.exercise, attempt.opening
    showcases = [trial for trial in trials if trial.case.showcase]
    return Verdict(
        "passed",
        exercise.praise or f"`{exercise.name}` is right in all {len(attempt.cases)} cases.",
        showcases=[trial for trial in showcases if trial.printed.strip() or trial.asked],
        replay=Replay(attempt, showcases[0] if showcases else trials[len(trials) // 2]),
        notes=list(dict.fromkeys(trial.stage.remark() for trial in trials)),
        is_provisional=any(trial.stage.is_undecided for trial in trials),
    )
