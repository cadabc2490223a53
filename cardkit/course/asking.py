"""What all the exercises that ask until the answer is good have in common."""

from cardkit.checker import Attempt, Mistake, Trial
from cardkit.checker.exercise import Objection, matches_expected
from cardkit.runner import Halt

NO_COMPLAINT = Mistake(
    "no-complaint",
    "Your function asks again, but does not say that anything was wrong. After a bad answer, "
    "and only then, print a line of complaint, in other words than the question.",
)


COMPLAINS_ALWAYS = Mistake(
    "complains-always",
    "Your function prints the same after a good answer as after a bad one. "
    "Complain only once you know that the answer is bad.",
)


def _lines(screen: str) -> set[str]:
    return {line.strip() for line in screen.splitlines()} - {""}


def answers_and_complains(trial: Trial) -> Objection:
    """The result is right, and each reply before the last brought a complaint. `?` needs none."""
    if objection := uses_every_reply(trial):
        return objection
    first, *retries, last = map(_lines, trial.run.dialogue.screens)
    retries = [s for s, reply in zip(retries, script_of(trial), strict=False) if reply != "?"]
    if any(screen <= first for screen in retries):
        return NO_COMPLAINT
    return COMPLAINS_ALWAYS if any(screen <= first | last for screen in retries) else None


def uses_every_reply(trial: Trial) -> Objection:
    """The result is right, and it did not come too soon."""
    finished_early = len(trial.run.dialogue.replies) < len(script_of(trial))
    return matches_expected(trial) or (
        "Your function stopped asking too soon." if finished_early else None
    )


def script_of(trial: Trial) -> list[str]:
    """What the case has to type."""
    return [] if callable(trial.case.typed) else list(trial.case.typed)


def asked(trial: Trial) -> int:
    """How many questions were answered."""
    return len(trial.run.dialogue.replies)


def never_satisfied(attempt: Attempt) -> Trial | None:
    """A test for a mistake: in every case it still asks when all the replies are used up."""
    return attempt.always(lambda trial: trial.run.halt is Halt.INPUT)


NEVER_ASKS = Mistake(
    "never-asks",
    "Your function never asks, so the person has no say. If a helper does the asking, "
    "call it with brackets after its name.",
    when=lambda attempt: attempt.always(lambda trial: trial.run.finished and not asked(trial)),
)
READS_ONCE = Mistake(
    "reads-once",
    "Your code reads one answer and then loops for ever on that same answer. "
    "Call `input()` inside the loop, so that the answer can change.",
    when=lambda attempt: (
        attempt.failure.run.endless
        and asked(attempt.failure) == 1 < len(script_of(attempt.failure))
    ),
)
