"""What the exercises that ask for a column have in common."""

from random import Random

from cardkit import trick
from cardkit.authoring import Mistake, Trial

VALID = ("1", "2", "3")
OTHER_NUMBERS = ("0", "4", "7", "-1", "12", "23", "123", "11", "30")
NOT_NUMBERS = ("x", "", " ", "two", "1.5", "2x", "x3", "1 2", "1,2", ",", "[1]")


def slips(rng: Random, count: int) -> list[str]:
    """Return some replies that name no column."""
    return rng.choices(OTHER_NUMBERS + NOT_NUMBERS, k=count)


def has_slips(trial: Trial) -> bool:
    """Whether a reply of this case names no column."""
    return any(trick.parse_column(reply) is None for reply in trial.case.replies)


CRASHES_ON_TEXT = Mistake(
    "unguarded-int",
    "Your code calls `int` on what was typed before it knows that it is a number. "
    "`parse_column` makes that test for you.",
    error="invalid literal for int",
)
