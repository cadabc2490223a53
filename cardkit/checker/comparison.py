"""Choose the two values that a failed verdict sets side by side."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.judges import matches_expected, wrong_arguments, wrong_file
from cardkit.checker.replay import DISPLAY
from cardkit.checker.trial import Trial
from cardkit.report import Block, Panel, prose, side_by_side
from cardkit.runner.values import describe, difference, same

_MAX_FILES, _MAX_LINES = 4, 30


def compared_values(trial: Trial) -> list[Block]:
    """Return the results if they differ, or else an argument that ended up wrong."""
    exercise = trial.exercise
    has_a_result = trial.expected is not None or _none_is_a_result(trial)
    if not trial.run.finished:
        return _missing_result(trial)
    if trial.objection and has_a_result and not same(trial.value, trial.expected):
        return _results(trial)
    if names := wrong_arguments(trial):
        return _final_argument(trial, names[0])
    if trial.objection and not exercise.accept and (name := wrong_file(trial)):
        return [_final_file(trial, name)]
    if trial.changed_argument or (exercise.in_place and trial.given and not trial.case.repeat):
        return _before_and_after(trial)
    return []


def _none_is_a_result(trial: Trial) -> bool:
    """It is, unless the arguments may change and a judge of the exercise's own looks at those."""
    exercise = trial.exercise
    return not exercise.in_place or exercise.judge is matches_expected or trial.merely_differs


def _missing_result(trial: Trial) -> list[Block]:
    shows_none = trial.run.crash and trial.given and _none_is_a_result(trial)
    if trial.expected is None and not shows_none:
        return []
    yours = "an error" if trial.run.crash else "no result"
    return [side_by_side(_expected_panel(trial), ("Yours", yours, None))]


def _results(trial: Trial) -> list[Block]:
    yours = _panel(trial, _result_title(trial, "Yours"), trial.value, trial.expected)
    panels = side_by_side(_expected_panel(trial), yours)
    if trial.exercise.has_several_answers:
        return [panels]
    return [panels, *hidden_difference(trial.expected, trial.value)]


def _final_argument(trial: Trial, name: str) -> list[Block]:
    expected, yours = getattr(trial.reference.after, name), getattr(trial.after, name)
    panels = side_by_side(
        _panel(trial, f"Expected, in {name} afterwards", expected, expected),
        _panel(trial, f"Yours, in {name} afterwards", yours, expected),
    )
    return [panels, *hidden_difference(expected, yours)]


def _final_file(trial: Trial, name: str) -> Block:
    sides = {"Expected": trial.reference.files, "Yours": trial.files}
    return side_by_side(
        *(
            (f"{title}, in {name} afterwards", _file_text(files.get(name)), None)
            for title, files in sides.items()
        )
    )


def given_files(case: Case) -> list[Block]:
    """Show the files that a call finds."""
    files = [*case.file_texts.items()]
    panels = [(f"The file {name}", _file_text(text), None) for name, text in files[:_MAX_FILES]]
    return [side_by_side(*panels)] if panels else []


def _file_text(text: str | None) -> str:
    return "(no such file)" if text is None else _start_of(text) or "(empty)"


def _start_of(text: str) -> str:
    lines = [line[:200] for line in text.splitlines()]
    return "\n".join([*lines[:_MAX_LINES], *["…"] * (len(lines) > _MAX_LINES)])


def _before_and_after(trial: Trial) -> list[Block]:
    pairs = list(zip(trial.given, trial.run.arguments, strict=True))
    before, after = next((pair for pair in pairs if not same(*pair, lenient=True)), pairs[0])
    panels = side_by_side(
        _panel(trial, "Before the call", before, before),
        _panel(trial, "After the call", after, after if trial.exercise.in_place else before),
    )
    return [panels]


def _expected_panel(trial: Trial) -> Panel:
    is_one_of_several = trial.exercise.has_several_answers and not trial.case.raises
    title = "One right answer" if is_one_of_several else "Expected"
    return _panel(trial, _result_title(trial, title), trial.expected, trial.expected)


def _result_title(trial: Trial, title: str) -> str:
    names = " and ".join(trial.exercise.kind.result_in)
    return f"{title}, in {names} afterwards" if names and not trial.case.raises else title


def _panel(trial: Trial, title: str, value: Any, model: Any) -> Panel:
    """Show a value. Its picture, if the exercise draws one, marks where it departs from `model`."""
    exercise = trial.exercise
    if isinstance(value, str) and ("\n" in value or exercise.kind.prints):
        return title, _start_of(value) if value else "(nothing)", None
    if trial.case.raises and same(value, trial.expected):
        return title, value.description, None
    picture = DISPLAY.cards(value, model, bool(exercise.accept)) if exercise.picture else None
    return title, describe(_as_written(trial, value)), picture


def _as_written(trial: Trial, value: Any) -> Any:
    """A tuple counts as a list. If the answer gives tuples, show both results with those."""
    written = trial.run.with_tuples
    if not written or trial.value is not trial.run.value:
        return value
    if value is trial.value:
        return written
    return _in_brackets_of(written, value) if value is trial.expected else value


def _in_brackets_of(model: Any, value: Any) -> Any:
    if type(value) is list and type(model) in (list, tuple) and model:
        return type(model)(_in_brackets_of(model[0], item) for item in value)
    if type(value) is type(model) is dict and model:
        first = next(iter(model.values()))
        return {key: _in_brackets_of(first, item) for key, item in value.items()}
    return value


def hidden_difference(expected: Any, value: Any) -> Iterator[Block]:
    """Say where two values differ, if that lies beyond what is shown of them."""
    found = difference(expected, value) if describe(expected) == describe(value) else None
    if found and found.path:
        runs = [(step, len(list(repeats))) for step, repeats in groupby(found.path)]
        steps = [step * count if count < 4 else f"{step} ({count} times) " for step, count in runs]
        place = "".join(steps if len(steps) < 12 else ["…", *steps[-10:]]).strip()
        yours, wanted = describe(found.other, 80), describe(found.one, 80)
        yield prose(f"They first differ at `{place}`. Yours has `{yours}` in place of `{wanted}`.")
