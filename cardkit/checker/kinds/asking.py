"""What all the exercises that ask until the answer is good have in common."""

from cardkit.checker import Mistake, Trial
from cardkit.runner import Halt


def still_asks(trial: Trial) -> bool:
    """Whether the function asked for more than there was to type."""
    return trial.run.halt is Halt.INPUT


NEVER_ASKS = Mistake(
    "never-asks",
    "Your function never asks, so the person has no say. If a helper does the asking, "
    "call it with brackets after its name.",
    in_every_trial=lambda t: t.run.finished and not t.asked,
    among=lambda t: True,
)
READS_ONCE = Mistake(
    "reads-once",
    "Your code reads one answer and then loops for ever on that same answer. "
    "Call `input()` inside the loop, so that the answer can change.",
    in_first_failure=lambda t: t.run.endless and t.asked == 1 < len(t.case.replies),
)
