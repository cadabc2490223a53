from collections.abc import Iterator
from random import Random

from cardkit import trick
from cardkit.authoring import Case, Exercise, Mistake
from cardkit.course.common.mistakes import runs_out_of_replies
from cardkit.course.trick.column_replies import CRASHES_ON_TEXT, VALID, has_slips, slips


def _three_answers(rng: Random) -> Iterator[Case]:
    yield from (Case(typed=list(answers)) for answers in ("123", "331", "222", "312"))
    yield Case(typed=["4", "1", "2", "3"])
    yield Case(typed=["3", "x", "3", " 1 "], showcase=True)
    yield Case(typed=["2", "1", "", "0", "3"])
    for most in (1, 1, 2, 2, 3, 8):
        rounds = [[*slips(rng, rng.randint(1, most)), rng.choice(VALID)] for _ in range(3)]
        yield Case(typed=[reply for replies in rounds for reply in replies])


EXERCISE = Exercise(
    reference=trick.ask_three_times,
    cases=_three_answers,
    hints=[
        "You already have a function that gets one good answer, however many tries it takes.",
        "This time you know how many turns the loop needs. Which kind of loop suits that?",
        "Outline: start with an empty list. Three times, call `ask_column()` and append what it "
        "returns. After the loop, return the list.",
    ],
    mistakes=[
        Mistake(
            "never-asks",
            "Your function never asks, so the spectator has no say. Which line should call "
            "`ask_column()`?",
            in_every_trial=lambda t: t.finished and not t.asked,
            advice={r"\bask_column\b(?!\()": "A call needs brackets after the name."},
        ),
        Mistake(
            "bad-answer-uses-a-round",
            "A bad answer uses up one of your three rounds. It should not count. "
            "Which of your functions keeps asking until it has a good answer?",
            in_first_failure=lambda t: has_slips(t) and t.finished and t.asked == 3,
        ),
        Mistake(
            "repeats-one-answer",
            "Your function asks once, and uses that answer three times. Each round needs a "
            "question of its own.",
            like=[lambda: [trick.ask_column()] * 3],
        ),
        Mistake(
            "too-many-questions",
            "The spectator gave three good answers, and your code asked for more. What should "
            "stop it after the third?",
            in_every_trial=runs_out_of_replies,
        ),
        CRASHES_ON_TEXT,
    ],
)
