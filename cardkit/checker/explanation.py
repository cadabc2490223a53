"""The text of `cardkit explain`, which shows an exercise's author how a verdict came about."""

from collections.abc import Iterator, Mapping
from traceback import format_exception

from cardkit.checker.attempt import Attempt
from cardkit.checker.causes import candidates
from cardkit.checker.examiner import Examiner
from cardkit.checker.exercise import Exercise
from cardkit.checker.faults import describe_fault
from cardkit.checker.mistake import Mistake
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.trial import Trial
from cardkit.checker.verdict import Verdict
from cardkit.runner.experiments import InconclusiveError
from cardkit.runner.values import describe


def explain(
    exercise: Exercise, answer: object, course: Mapping[str, Exercise], seed: int
) -> tuple[str, bool]:
    """Return the cases, the mistakes, the verdict and any traceback; and whether there is one."""
    exercise = exercise.in_marking if seed and exercise.in_marking else exercise
    lines: list[str] = []
    faults: list[BaseException] = []

    def observer(attempt: Attempt, verdict: Verdict) -> None:
        lines.extend(_cases(attempt))
        lines.extend(_mistakes(attempt, verdict, course, faults))

    verdict = Examiner(course, seed, observer=observer).examine(exercise, answer)
    if not lines and verdict.status != "not checked":
        lines.append("No case was tried, for the reason that the verdict gives.")
    lines += ["", f"VERDICT: {verdict.status}, mistake {verdict.mistake}", verdict.message]
    distinct = {describe_fault(fault): fault for fault in [*verdict.faults, *faults]}
    for fault in distinct.values():
        lines += ["", "FAULT IN THE CHECK", "".join(format_exception(fault)).rstrip()]
    return "\n".join(lines), bool(distinct)


def _cases(attempt: Attempt) -> Iterator[str]:
    yield f"\nCASES of {attempt.exercise.name}, smallest first"
    for number, trial in enumerate(attempt.trials, start=1):
        arguments = ", ".join(describe(value, 70) for value in trial.given)
        typed = f", typed {describe(list(trial.run.dialogue.replies), 70)}" if trial.asked else ""
        yield f"{number:4}  {'pass' if trial.passed else 'FAIL'}  {arguments or trial}{typed}"
        yield f"{'':12}{_outcome(trial)}"
    if skipped := len(attempt.cases) - len(attempt.trials):
        yield f"{skipped} more were not tried, since they are repeated or others had to be stopped."


def _outcome(trial: Trial) -> str:
    run, objection = trial.run, trial.objection
    if not run.finished:
        return f"stopped: {run.halt.name.lower()}" if run.halt else f"raised {run.error}"
    words = f"gave {describe(trial.value, 70)}"
    if objection:
        judged = objection.id if isinstance(objection, Mistake) else objection
        words += f"; expected {describe(trial.expected, 70)}; judge: {judged}"
    return f"{words}; changed its argument" if trial.changed_argument else words


def _mistakes(
    attempt: Attempt, verdict: Verdict, course: Mapping[str, Exercise], faults: list[BaseException]
) -> Iterator[str]:
    if attempt.passed:
        yield "Every case passes." if verdict else "Every case passes, but a call is off limits."
        return
    yield "\nMISTAKES, in the order in which they are tried"
    fitting = []
    for label, find in candidates(inquiry := Inquiry(attempt, course)):
        try:
            with inquiry.experimenting():
                diagnosis = find()
        except InconclusiveError as error:
            yield f"  open   {label}: {error}"
            continue
        except Exception as fault:
            faults.append(fault)
            yield f"  FAULT  {label}: {describe_fault(fault)}"
            continue
        if diagnosis is None:
            yield f"  no     {label}"
            continue
        fitting.append(str(diagnosis.id))
        yield f"  FITS   {label}, as {diagnosis.id}, on {_case_of(diagnosis.trial, attempt)}"
    yield _winner(verdict.mistake, fitting)


def _case_of(trial: Trial, attempt: Attempt) -> str:
    for number, tried in enumerate(attempt.trials, start=1):
        if tried.case is trial.case:
            return f"case {number}"
    return "a case of its own"


def _winner(mistake: str | None, fitting: list[str]) -> str:
    if mistake is None:
        return "None fits, so the verdict shows the first failure and names no cause."
    if fitting[:1] != [mistake]:
        return f"{mistake} wins, since a call that is off limits comes before all of these."
    if rivals := ", ".join(fitting[1:]):
        return f"{mistake} wins, as the first that fits. It is tried before {rivals}."
    return f"{mistake} wins, as the only one that fits."
