"""The usual ways to judge a call that has finished."""

from typing import Any

from cardkit.checker.faults import CheckError
from cardkit.checker.mistake import Objection
from cardkit.checker.trial import StockObjection, Trial
from cardkit.runner.contents import MAX_ITEMS, TOO_MUCH
from cardkit.runner.values import incomparable_part, same, same_type

DIFFERENT = StockObjection.DIFFERENT


def matches_expected(trial: Trial) -> Objection:
    """The result is the expected one, or one that the exercise's `accept` lets through."""
    exercise = trial.exercise
    if exercise.accept:
        require_comparable(trial, trial.expected)
        right = same_type(trial.value, trial.expected) and exercise.accept(trial)
    else:
        right = _prints_the_same(trial) if exercise.kind.prints else _is_expected(trial)
    if not right:
        require_comparable(trial, trial.expected)
        return DIFFERENT
    if names := wrong_arguments(trial):
        return f"Your function returns the right result, but it leaves `{names[0]}` wrong."
    if not exercise.accept and (name := wrong_file(trial)):
        return _about_a_file(trial, name)
    return None


def _is_expected(trial: Trial) -> bool:
    value = trial.value
    value = with_decimals(value, trial.expected) if trial.exercise.whole_numbers else value
    return same(value, trial.expected)


def with_decimals(value: Any, model: Any) -> Any:
    """Return a value with a decimal for each whole number that stands where the model has one."""
    if type(value) is int and type(model) is float and abs(value) < 2**53:
        return float(value)
    if type(value) is list and isinstance(model, list) and len(value) == len(model):
        return [*map(with_decimals, value, model)]
    if type(value) is type(model) is dict:
        return {key: with_decimals(item, model.get(key)) for key, item in value.items()}
    return value


def wrong_file(trial: Trial) -> str | None:
    """Name a file that the answer has not left as the reference has. A further one is no matter.

    Spaces at the end of a line, and empty lines at the end of the file, do not count.
    """
    if trial.case.files is None or trial.case.raises:
        return None

    def lines(text: str | None) -> object:
        return None if text is None else [line.rstrip() for line in text.rstrip().splitlines()]

    wanted = trial.reference.files
    names = (*wanted, *trial.case.file_texts)
    return next((n for n in names if lines(trial.files.get(n)) != lines(wanted.get(n))), None)


def _about_a_file(trial: Trial, name: str) -> str:
    left, before = trial.files.get(name), trial.case.file_texts.get(name)
    if name not in trial.reference.files:
        return f"The file `{name}` should be gone after this call."
    if left is None:
        return f"After this call there should be a file `{name}`, and there is none."
    if before == trial.reference.files[name]:
        return f"Your code changes the file `{name}`, which it should only read."
    if before and trial.reference.files[name].startswith(before) and not left.startswith(before):
        return f'What was in `{name}` before is lost. Opening a file with `"w"` empties it.'
    return f"The file `{name}` does not hold what it should afterwards."


def require_comparable(trial: Trial, expected: object) -> None:
    """Raise if a right result holds something that no answer's can be compared with."""
    if not (part := incomparable_part(expected)):
        return
    if part == TOO_MUCH:
        cause, way_out = f"more than {MAX_ITEMS:,} items", "Use a smaller case."
    else:
        cause = part.description
        way_out = (
            "Let the reference give data instead, such as a list of what a generator yields, or "
            "the result of calling a function."
        )
    raise CheckError(
        f"No answer can be compared with the reference on {trial}, since its result holds "
        f"{cause}. {way_out}"
    )


def wrong_arguments(trial: Trial) -> list[str]:
    """Name the arguments that should have ended up as the reference's did, and have not."""
    wanted = vars(trial.reference.after) if trial.exercise.compare_arguments else {}
    for name, value in wanted.items():
        # An argument that the reference leaves alone may be anything, such as a function.
        if not same(value, getattr(trial.before, name), lenient=True):
            require_comparable(trial, value)
    left = vars(trial.after) if wanted else {}
    return [name for name in wanted if not same(left[name], wanted[name], lenient=True)]


def _prints_the_same(trial: Trial) -> bool:
    """Where input() has no prompt, a further line before it is taken for the question."""
    wanted, bare = (
        trial.reference.printed_lines,
        [not p.strip() for p in trial.run.dialogue.prompts],
    )
    return len(trial.printed_lines) == len(wanted) and all(
        lines == right or (asks and lines[:-1] == right)
        for lines, right, asks in zip(trial.printed_lines, wanted, [*bare, False], strict=True)
    )
