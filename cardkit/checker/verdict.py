"""The outcome of a check."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, Self

from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.exercise import Exercise
from cardkit.checker.faults import describe_fault
from cardkit.checker.judges import DIFFERENT, wrong_arguments
from cardkit.checker.mistake import Mistake
from cardkit.checker.trial import Trial
from cardkit.report import (
    BAD,
    GOOD,
    NEUTRAL,
    Block,
    Panel,
    Report,
    prose,
    side_by_side,
    transcript_of,
    verbatim,
)
from cardkit.runner.values import describe, difference, same

Status = Literal["passed", "failed", "not started", "not checked"]

USES_REFERENCE = Mistake(
    "uses-reference",
    "This is the kit's own version of the exercise, or it hands the work to that version. "
    "Write your own. If you have, an `import` has replaced it: run the cell with your code again.",
)
_COLOURS = {"passed": GOOD, "failed": BAD, "not started": NEUTRAL, "not checked": NEUTRAL}


class Verdict(Report):
    """The outcome of a check. `mistake` is the id of its cause, or None.

    `lines` are the numbers of the lines that it points at, as their cell counts them.
    """

    def __init__(
        self,
        status: Status,
        blocks: Iterable[Block],
        mistake: str | None = None,
        stepper: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(blocks, _COLOURS[status])
        self.status = status
        self.mistake = mistake
        self.lines: list[int] = []
        self._hints: Sequence[str] = ()
        self._stepper = stepper
        self._culprit: str | None = None
        self._listed = 0  # How many of the first blocks list a class's methods.
        self._faults: list[BaseException] = []
        self._code = ""  # The fingerprint of the answer.

    def step_through(self) -> object:
        """Run the call that went wrong line by line. After a pass, run one that went right."""
        if self._stepper:
            return self._stepper()
        return Report([prose("This verdict has no call to step through.")])

    def for_a_page(self) -> Self:
        """Drop the advice to run another cell, and return the verdict."""
        self.blocks = [block for block in self.blocks if "` in a new cell." not in block.text]
        return self

    def _repr_mimebundle_(self, **options: object) -> tuple[dict[str, str], dict[str, object]]:
        """A saved pass says which code it was for, so that marking can tell if that has changed."""
        return {}, {"cardkit": {"code": self._code}} if self and self._code else {}

    def __bool__(self) -> bool:
        return self.status == "passed"

    def _add_faults(self, faults: Iterable[BaseException]) -> None:
        """Own up to faults in the check. Only the first is shown."""
        self._faults += faults
        if self._faults:
            cost = (
                "Your answer may be right or wrong, and the other exercises still work."
                if self.status == "not checked"
                else "The result above stands, but a cause may have been missed."
            )
            words = f"The check is at fault, and not your code. {cost} Show your instructor this:"
            lead = "Not checked." if self.status == "not checked" else "Note:"
            self.blocks += [prose(words, lead), verbatim(describe_fault(self._faults[0]))]


def refusal(mistake: Mistake) -> Verdict:
    """Return the verdict on an answer whose results do not matter."""
    return Verdict("failed", [prose(mistake.explanation, "Not yet.")], mistake.id)


def not_checked(fault: BaseException) -> Verdict:
    """Return the verdict of a check that could not tell whether the answer is right."""
    verdict = Verdict("not checked", [])
    verdict._add_faults([fault])
    return verdict


SHORT_DIALOGUE = 12
_LONG_DIALOGUE = 60


def account_of(diagnosis: Diagnosis) -> Iterator[Block]:
    """Yield the parts of a failed verdict."""
    trial, pointer = diagnosis.trial, diagnosis.pointer
    run, name, stage = trial.run, trial.exercise.name, trial.stage
    yield prose(str(trial), "Not yet.")
    if trial.case.note:
        yield prose(trial.case.note)
    yield from _dialogue(trial)
    yield from stage.outcome(trial, list(_comparison(trial)))
    if run.evidence:
        yield verbatim(run.evidence)
    further = [verbatim(str(line)) for line in pointer.lines if line not in run.lines]
    # Without a question of their own, the lines are what the explanation speaks of.
    yield from map(prose, dict.fromkeys(_findings(trial, diagnosis)))
    yield from () if pointer.question else further
    if diagnosis.explanation not in ("", *_findings(trial, diagnosis)):
        yield prose(diagnosis.explanation)
    if trial.changed_argument and diagnosis.id != "changes-argument" and not run.halt:
        yield prose("This call also changes what it was given, which the caller still needs.")
    if pointer.question:
        yield from (*further, prose(pointer.question))
    if diagnosis.id != "earlier-answer":
        if diagnosis.culprit:
            name = f"{trial.exercise.reference.__name__}.{diagnosis.culprit}"
        hint = f'hint("{name}")' if trial.exercise.method else f"hint({name})"
        yield prose(f"For a nudge, run `{hint}` in a new cell.")
    watch = f"check({trial.exercise.reference.__name__}).step_through()"
    yield prose(f"To watch this call line by line, run `{watch}` in a new cell.")
    yield from stage.exhibits(trial)


def _findings(trial: Trial, diagnosis: Diagnosis) -> Iterator[str]:
    """A cause replaces the general words, but not an exception's meaning or a judge's finding."""
    objection = trial.objection
    if trial.run.crash or (trial.run.halt and not diagnosis.id):
        yield trial.run.trouble
    if isinstance(objection, str) and not (diagnosis.id and objection == DIFFERENT):
        several = objection == DIFFERENT and trial.exercise.has_several_answers
        yield (
            "Your result is none of the right ones."
            if several and trial.exercise.accept
            else objection
        )


def _dialogue(trial: Trial) -> Iterator[Block]:
    dialogue = trial.run.dialogue
    if not dialogue.shown.strip() and not dialogue.replies:
        return
    if trial.exercise.prints and trial.run.finished and not dialogue.replies:
        return  # It is shown as the result.
    lines = _LONG_DIALOGUE if trial.case.typed else SHORT_DIALOGUE
    yield prose("The dialogue:" if dialogue.replies else "Your code printed:")
    yield transcript_of(trial.run, lines)


def _comparison(trial: Trial) -> Iterator[Block]:
    exercise, run = trial.exercise, trial.run
    title, own = "One right answer" if exercise.has_several_answers else "Expected", "Yours"
    panels, compared = [], None
    if exercise.result_in:
        names = " and ".join(exercise.result_in)
        title, own = f"{title}, in {names} afterwards", f"{own}, in {names} afterwards"
    expected = _panel(exercise, title, trial.expected, trial.expected)
    returns_something = trial.expected is not None or not exercise.in_place
    if not run.finished:
        if trial.expected is not None or run.crash and trial.given and not exercise.in_place:
            panels = [expected, ("Yours", "an error" if run.crash else "no result", None)]
    elif trial.objection and returns_something and not same(trial.value, trial.expected):
        panels = [expected, _panel(exercise, own, trial.value, trial.expected)]
        compared = None if exercise.has_several_answers else (trial.expected, trial.value)
    elif wrong := wrong_arguments(trial):
        right, left = (getattr(one.after, wrong[0]) for one in (trial.reference, trial))
        panels = [
            _panel(exercise, f"Expected, in {wrong[0]} afterwards", right, right),
            _panel(exercise, f"Yours, in {wrong[0]} afterwards", left, right),
        ]
        compared = right, left
    elif trial.changed_argument or (exercise.in_place and trial.given and not trial.case.repeat):
        pairs = list(zip(trial.given, run.arguments, strict=True))
        before, after = next((pair for pair in pairs if not same(*pair, lenient=True)), pairs[0])
        panels = [
            _panel(exercise, "Before the call", before, before),
            _panel(exercise, "After the call", after, after if exercise.in_place else before),
        ]
    if panels:
        yield side_by_side(*panels)
    if compared:
        yield from hidden_difference(*compared)


def hidden_difference(expected: Any, value: Any) -> Iterator[Block]:
    """Say where two values differ, if that lies beyond what is shown of them."""
    found = difference(expected, value) if describe(expected) == describe(value) else None
    if found and found.path:
        runs = [(step, len(list(repeats))) for step, repeats in groupby(found.path)]
        steps = [step * count if count < 4 else f"{step} ({count} times) " for step, count in runs]
        place = "".join(steps if len(steps) < 12 else ["…", *steps[-10:]]).strip()
        yours, wanted = describe(found.other, 80), describe(found.one, 80)
        yield prose(f"They first differ at `{place}`. Yours has `{yours}` in place of `{wanted}`.")


def _panel(exercise: Exercise, title: str, value: Any, other: Any) -> Panel:
    if isinstance(value, str) and ("\n" in value or exercise.prints):
        lines = [line[:200] for line in value.splitlines()[:30]]
        return title, "\n".join(lines) if value else "(nothing)", None
    return title, describe(value), exercise.picture(value, other) if exercise.picture else None
