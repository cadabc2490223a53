"""What `ask_suit` and `ask_card` share: cases of one slip each, and mistakes in asking again."""

from cardkit.checker import Case, Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.course.asking import (
    COMPLAINS_ALWAYS,
    NO_COMPLAINT,
    READS_ONCE,
    asked,
    script_of,
)
from cardkit.runner import Halt


class Typing(Case):
    """`kind` says what is special about the first reply."""

    def __init__(self, kind: str, *arguments: object, typed: list[str], note: str = "") -> None:
        super().__init__(*arguments, typed=typed, note=note, showcase=kind == "showcase")
        self.kind = kind


def kind_of(trial: Trial) -> str:
    """What is special about the trial's first reply."""
    return getattr(trial.case, "kind", "")


def first_failure(id: str, explanation: str, kinds: str, symptom: Test) -> Mistake:
    """A mistake that shows in a case of one of these kinds, when all before it have passed."""
    return Mistake(
        id,
        explanation,
        when=lambda a: kind_of(a.failure) in kinds.split() and bool(symptom(a.failure)),
    )


def refused(trial: Trial) -> bool:
    """Whether the function asked for more than there was to type, or gave up."""
    return trial.run.halt is Halt.INPUT or (trial.run.finished and trial.value is None)


def accepted(trial: Trial) -> bool:
    """Whether the first reply brought a result."""
    return trial.run.finished and asked(trial) == 1 and trial.value is not None


def passes(trials: list[Trial], kind: str) -> bool:
    """Whether at least one trial of this kind gave the right result."""
    return any(kind_of(t) == kind and t.run.finished and t.value == t.expected for t in trials)


def _gave_up(trial: Trial) -> bool:
    return trial.run.finished and asked(trial) < len(script_of(trial)) and trial.value is None


ASKING_AGAIN = [
    READS_ONCE,
    Mistake(
        "asks-only-once",
        "After a bad answer your function gives up. It must ask again, for as long as it takes.",
        when=lambda attempt: _gave_up(attempt.failure),
    ),
    Mistake(
        "drops-the-new-answer",
        "Your code asks again, but the good answer never comes back. If the function calls "
        "itself to ask again, it must `return` the result of that call.",
        when=lambda attempt: (
            attempt.failure.run.finished
            and asked(attempt.failure) == len(script_of(attempt.failure)) > 1
            and attempt.failure.value is None
        ),
    ),
    NO_COMPLAINT,
    COMPLAINS_ALWAYS,
]
