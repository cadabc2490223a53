"""Judge a function that asks until the reply is good: its prompts and its complaints."""

from cardkit.checker.judges import matches_expected
from cardkit.checker.mistake import Mistake, Objection
from cardkit.checker.trial import Trial
from cardkit.runner import Halt


def still_asks(trial: Trial) -> bool:
    """Whether the function asked for more than there was to type."""
    return trial.run.halt is Halt.INPUT


NEVER_ASKS = Mistake(
    "never-asks",
    "Your function never asks, so the person has no say. If a helper does the asking, "
    "call it with brackets after its name.",
    in_every_trial=lambda t: t.finished and not t.asked,
    among=lambda t: True,
)
READS_ONCE = Mistake(
    "reads-once",
    "Your code reads one answer and then loops for ever on that same answer. "
    "Call `input()` inside the loop, so that the answer can change.",
    in_first_failure=lambda t: t.endless and t.asked == 1 < len(t.case.replies),
)


def uses_every_reply(trial: Trial) -> Objection:
    """The result is right, and it did not come too soon."""
    too_soon = trial.asked < trial.reference.asked
    return matches_expected(trial) or (
        "Your function stopped asking too soon." if too_soon else None
    )


def judge_dialogue(trial: Trial) -> Objection:
    """The result is right, and there were the prompts and the complaints that are required."""
    if objection := uses_every_reply(trial):
        return objection
    dialogue = trial.run.dialogue
    screens = [[*filter(None, map(str.strip, text.splitlines()))] for text in dialogue.screens]
    if trial.exercise.must_prompt and not all(screens[:-1]):
        return Mistake(
            "no-prompt",
            "Your function waits for an answer, but it has not asked anything, so the person "
            "cannot know what to type. Put the question in the brackets of `input`.",
        )
    sequels = list(zip(dialogue.replies, screens[1:], strict=True))
    retries = [set(screen) for reply, screen in sequels if reply in trial.case.refused]
    onward = [screen for reply, screen in sequels if reply not in trial.case.refused]
    questions = set(screens[0]).union(*(screen[-1:] for screen in onward[:-1]))
    if any(screen <= questions for screen in retries):
        return Mistake(
            "no-complaint",
            "Your function asks again, but does not say that anything was wrong. After a bad "
            "answer, and only then, print a line of complaint, in other words than the question.",
        )
    if any(screen <= questions.union(*onward[-1:]) for screen in retries):
        return Mistake(
            "complains-always",
            "Your function prints the same after a good answer as after a bad one. "
            "Complain only once you know that the answer is bad.",
        )
    return None
