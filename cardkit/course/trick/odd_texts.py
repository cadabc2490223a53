"""Two mistakes in `parse_column` both refuse every text. Odd texts tell them apart."""

from cardkit.checker import Attempt, Case
from cardkit.runner.outside import variables_of


class _Text(str):
    """Text that stays of its own class when tidied, to show how an answer compares it."""

    def strip(self, *_: object) -> "_Text":
        return self

    lstrip = rstrip = lower = upper = replace = strip


class _AlsoTheNumber(_Text):
    def __eq__(self, other: object) -> bool:
        return other in (1, str.__str__(self))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(1)


class _NeverUnequalText(_Text):
    def __ne__(self, other: object) -> bool:
        return not isinstance(other, str)


class _NeverUnequalNumber(int):
    def __ne__(self, other: object) -> bool:
        return False


def _refuses_everything(attempt: Attempt) -> bool:
    return all(trial.value is None for trial in attempt.trials)


def wants_a_number(attempt: Attempt) -> bool:
    """It refuses "1", but accepts a "1" that is also equal to the number 1."""
    return _refuses_everything(attempt) and attempt.call(_AlsoTheNumber("1")) is not None


def wants_all_three_at_once(attempt: Attempt) -> bool:
    """It refuses "1", but accepts a "1" for which no `!=` is true."""
    if not _refuses_everything(attempt):
        return False
    if attempt.call(_NeverUnequalText("1")) is not None:
        return True
    for variable in variables_of(attempt.answer):
        if variable.name == "int":
            with variable.holding(_NeverUnequalNumber):
                return attempt.try_case(Case("1")).value is not None
    return False
