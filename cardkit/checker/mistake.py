"""A known mistake: its message, beside what recognises it."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from cardkit.checker.trial import Symptom, Trial


@dataclass(frozen=True)
class Mistake:
    """It fits an answer that does the same as one of the wrong answers in `like`, in every case.

    It also fits if all of these tests that are given hold:

    `error`: a pattern for the exception that ends the first failure.
    `symptom`: holds for every wrong result. It sees only types that the reference gives.
    `in_first_failure`, `in_every_failure`: holds there, whatever the answer returned or raised.
    `in_every_trial`: holds in all the trials `among`, which are by default the exercise's
    `typical` ones. With `only`, all others must be right. Of a list of symptoms, one will do.
    `when`: a test on the whole `Attempt`. It may return the trial to show.

    The verdict shows the smallest wrong trial that has the symptom, of those picked by `show`,
    or else by `among`. `culprit` names the method to blame, if that is not the one being tried.
    A mistake with no test at all is written inside a judge, which returns it.
    """

    id: str
    explanation: str
    like: Sequence[Callable[..., Any]] = ()
    when: Callable[[Any], object] | None = None
    _: KW_ONLY
    error: str = ""
    symptom: Symptom | None = None
    in_first_failure: Symptom | None = None
    in_every_failure: Symptom | None = None
    in_every_trial: Symptom | Sequence[Symptom] = ()
    among: Symptom | None = None
    only: bool = False
    show: Symptom | None = None
    culprit: Callable[[Trial], str | None] | None = None

    @property
    def has_test(self) -> bool:
        """Whether anything but `like` recognises it."""
        on_trials = self.symptom or self.in_first_failure or self.in_every_failure
        return bool(self.error or on_trials or self.in_every_trial or self.when)


Objection = str | Mistake | None
"""A judge's finding: None for a right result, else a sentence or a mistake."""
