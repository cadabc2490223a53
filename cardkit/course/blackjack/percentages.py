from collections.abc import Callable, Iterator
from decimal import Decimal
from numbers import Real
from random import Random
from typing import Any

from cardkit import blackjack
from cardkit.authoring import Case, Exercise, Mistake, Symptom, Trial, matches_expected
from cardkit.blackjack.dealer import SCORES

# Rounding to one decimal place is fine.
_SLACK = 0.0500001


def _is_near(got: Any, wanted: dict[int, float], slack: float = _SLACK) -> bool:
    """Whether a result has these shares. A score with no hands may be listed or not."""
    if not isinstance(got, dict) or not all(isinstance(v, Real | Decimal) for v in got.values()):
        return False
    return all(abs(float(got.get(key, 0)) - wanted.get(key, 0)) <= slack for key in {*got, *wanted})


def _shares(share: Callable[[int, dict[int, int]], float]) -> Symptom:
    """Each count turns into `share(count, counts)`."""

    def symptom(trial: Trial) -> bool:
        counts = trial.before.counts
        wanted = {score: share(count, counts) for score, count in counts.items()}
        return _is_near(trial.value, wanted, min(0.0051, max(wanted.values()) / 10))

    return symptom


def _total(counts: dict[int, int]) -> int:
    return sum(counts.values())


def _counts(rng: Random) -> Iterator[Case]:
    yield from map(Case, ({17: 1, 20: 7}, {19: 5}, {18: 1, 21: 0, 25: 2}))
    for most in (9, 20_000):
        yield Case({score: rng.randint(1, most) for score in rng.sample(SCORES, len(SCORES))})


def _running_total(trial: Trial) -> bool:
    counts, so_far = trial.before.counts, 0
    return _is_near(trial.value, {k: 100 * n / (so_far := so_far + n) for k, n in counts.items()})


def _rounded(counts: dict[int, int]) -> dict[int, float]:
    shares = blackjack.percentages(counts)
    return {score: round(share, 1) for score, share in shares.items() if counts[score]}


EXERCISE = Exercise(
    reference=blackjack.percentages,
    cases=_counts,
    judge=lambda t: None if _is_near(t.value, t.expected) else matches_expected(t),
    also_right=[_rounded],
    hints=[
        "3 hands out of 12 are 25 percent. Which two steps lead from 3 and 12 to 25?",
        "You need the number of all the hands first. `counts.values()` gives the counts alone.",
        "Outline: add up the counts. Make a new dictionary. For each score, store 100 times its "
        "count, divided by the total. Return the new dictionary.",
    ],
    mistakes=[
        Mistake(
            "floored",
            "The part after the decimal point is lost.",
            in_every_trial=[
                _shares(lambda n, counts: 100 * n // _total(counts)),
                _shares(lambda n, counts: 100 * (n // _total(counts))),
                _shares(lambda n, counts: round(100 * n / _total(counts))),
            ],
            advice={
                "//": "`//` cuts it off, and `/` keeps it.",
                r"\bint\(": "`int` cuts it off.",
                r"\bround\(": "`round` with one argument rounds it away.",
            },
        ),
        Mistake(
            "not-times-100",
            "These are shares of 1. A percentage is a share of 100.",
            in_every_trial=_shares(lambda n, counts: n / _total(counts)),
        ),
        Mistake(
            "fixed-total",
            "Your results are right only if 100,000 hands were played. How can you find the real "
            "number from the counts?",
            in_every_trial=_shares(lambda n, counts: n / 1000),
        ),
        Mistake(
            "divides-by-the-number-of-scores",
            "Your code divides by the number of different scores. It needs the number of hands: "
            "the sum of the counts.",
            in_every_trial=_shares(lambda n, counts: 100 * n / len(counts)),
        ),
        Mistake(
            "adds-up-the-keys",
            "Your total is the sum of the scores, which are the keys of the dictionary. The "
            "counts are its values.",
            in_every_trial=_shares(lambda n, counts: 100 * n / sum(counts)),
            advice={r"\bsum\(\w+\)": "`sum` of a dictionary adds up its keys."},
        ),
        Mistake(
            "expects-every-score",
            "Some scores may be missing from the counts. Loop over the dictionary itself, which "
            "gives just the keys that it has.",
            error="^KeyError",
            when=lambda a: a.trials[-1].passed,
        ),
        Mistake(
            "total-not-finished",
            "Each count is divided by the total so far. Finish adding up before you divide.",
            in_every_trial=_running_total,
        ),
        Mistake(
            "returns-text",
            "Your percentages are text. Return numbers, so that a chart can draw them. The `%` "
            "sign can be added when they are printed.",
            in_every_trial=lambda t: (
                isinstance(t.value, dict) and {*map(type, t.value.values())} == {str}
            ),
        ),
    ],
)
