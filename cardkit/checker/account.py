"""The account of a failure: the call, what happened, and what it means."""

from collections.abc import Iterator
from typing import Any

from cardkit.checker.diagnosis import Diagnosis
from cardkit.checker.exercise import DIFFERENT, Exercise, Trial
from cardkit.report import Block, Panel, prose, side_by_side, transcript_of, verbatim
from cardkit.runner.values import describe, same

SHORT_DIALOGUE = 12
_LONG_DIALOGUE = 60


def account_of(trial: Trial, diagnosis: Diagnosis | None) -> Iterator[Block]:
    """Yield the parts of a failed verdict."""
    run, name, stage = trial.run, trial.exercise.name, trial.stage
    call = f"`{name}({', '.join(map(describe, trial.given))})`"
    yield prose(stage.call(trial) or call, "Not yet.")
    if trial.case.note:
        yield prose(trial.case.note)
    yield from _dialogue(trial)
    yield from stage.outcome(trial, list(_comparison(trial)))
    if evidence := run.evidence or (diagnosis and diagnosis.line):
        yield verbatim(str(evidence))
    yield from map(prose, dict.fromkeys(_explanations(trial, diagnosis)))
    if not diagnosis or diagnosis.id != "earlier-answer":
        if diagnosis and (culprit := stage.culprit(trial, diagnosis.id)):
            name = f"{trial.exercise.reference.__name__}.{culprit}"
        hint = f'hint("{name}")' if trial.exercise.method else f"hint({name})"
        yield prose(f"For a nudge, run `{hint}` in a new cell.")
    if stage.stepper(trial):
        watch = f"check({trial.exercise.reference.__name__}).step_through()"
        yield prose(f"To watch this call line by line, run `{watch}` in a new cell.")
    yield from stage.exhibits(trial)


def _explanations(trial: Trial, diagnosis: Diagnosis | None) -> Iterator[str]:
    """A diagnosis replaces the general words, but not an exception's meaning or a finding."""
    objection = trial.objection
    if trial.run.crash or (trial.run.halt and not diagnosis):
        yield trial.run.trouble
    if isinstance(objection, str) and not (diagnosis and objection == DIFFERENT):
        yield objection
    if diagnosis:
        yield diagnosis.explanation


def _dialogue(trial: Trial) -> Iterator[Block]:
    dialogue = trial.run.dialogue
    if not dialogue.shown.strip() and not dialogue.replies:
        return
    lines = _LONG_DIALOGUE if trial.case.typed else SHORT_DIALOGUE
    yield prose("The dialogue:" if dialogue.replies else "Your code printed:")
    yield transcript_of(trial.run, lines)


def _comparison(trial: Trial) -> Iterator[Block]:
    exercise, run = trial.exercise, trial.run
    returns_something = trial.expected is not None or not exercise.in_place
    if not run.finished:
        if trial.expected is not None or run.crash and trial.given and not exercise.in_place:
            yield side_by_side(
                _panel(exercise, _expected_title(exercise), trial.expected, trial.expected),
                ("Yours", "an error" if run.crash else "no result", None),
            )
    elif trial.objection and returns_something and not same(trial.value, trial.expected):
        yield side_by_side(
            _panel(exercise, _expected_title(exercise), trial.expected, trial.expected),
            _panel(exercise, "Yours", trial.value, trial.expected),
        )
    elif trial.changed_argument or (exercise.in_place and not trial.case.repeat):
        pairs = list(zip(trial.given, run.arguments, strict=True))
        before, after = next((pair for pair in pairs if not same(*pair)), pairs[0])
        yield side_by_side(
            _panel(exercise, "Before the call", before, before),
            _panel(exercise, "After the call", after, after if exercise.in_place else before),
        )


def _expected_title(exercise: Exercise) -> str:
    return "One right answer" if exercise.many_right_answers else "Expected"


def _panel(exercise: Exercise, title: str, value: Any, other: Any) -> Panel:
    if isinstance(value, str) and "\n" in value:
        return title, "\n".join(line[:200] for line in value.splitlines()[:30]), None
    return title, describe(value), exercise.picture(value, other) if exercise.picture else None
