"""The usual ways to judge a call that has finished."""

from cardkit.checker.faults import CheckError
from cardkit.checker.mistake import Mistake, Objection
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
        right = (
            _prints_the_same(trial) if exercise.kind.prints else same(trial.value, trial.expected)
        )
    if not right:
        require_comparable(trial, trial.expected)
        return DIFFERENT
    if names := wrong_arguments(trial):
        return f"Your function returns the right result, but it leaves `{names[0]}` wrong."
    return None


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
