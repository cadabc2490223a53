"""Lesson 01: loops, input and validation."""

from collections.abc import Iterator
from random import Random

from cardkit import trick
from cardkit.checker import Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import Test, crashes
from cardkit.checker.exercise import Objection
from cardkit.course.asking import (
    COMPLAINS_ALWAYS,
    NEVER_ASKS,
    NO_COMPLAINT,
    READS_ONCE,
    answers_and_complains,
    asked,
    never_satisfied,
    script_of,
    uses_every_reply,
)
from cardkit.course.trick.odd_texts import wants_a_number, wants_all_three_at_once
from cardkit.runner import Halt
from cardkit.runner.values import same

VALID = ("1", "2", "3")
OTHER_NUMBERS = ("0", "4", "7", "-1", "12", "23", "123", "11", "30")
NOT_NUMBERS = ("x", "", " ", "two", "1.5", "2x", "x3", "1 2", "1,2", ",", "[1]")

# ---------------------------------------------------------------- print_welcome

RETURNS_THE_WELCOME = Mistake(
    "returns-instead-of-printing",
    "Your function returns its text, so nothing appears on the screen. Here the words are for "
    "a person to read: use `print`.",
)


def _says_something(trial: Trial) -> Objection:
    if any(character.isalpha() for character in trial.run.dialogue.shown):
        return None
    return RETURNS_THE_WELCOME if trial.value else "Your function printed no words."


PRINT_WELCOME = Exercise(
    reference=trick.print_welcome,
    cases=lambda rng: [Case(typed=["", "", ""], showcase=True)],
    judge=_says_something,
    praise="Only a person can judge the wording. Would a stranger know what to do?",
    hints=[
        "What does someone who has never seen the trick need to know?",
        "Each `print(...)` shows one line. This function needs no `return`.",
        "Use three `print` lines, indented under the `def`: greet the spectator, ask them to "
        "think of a card, and say what you will ask.",
    ],
    mistakes=[RETURNS_THE_WELCOME],
)

# ---------------------------------------------------------------- parse_column


def _texts(rng: Random) -> Iterator[Case]:
    spaced = (" 2", "3 ", "  1  ", " 4 ")
    numbers = [str(rng.randint(5, 999)) for _ in range(5)]
    words = ["".join(rng.choices("abcdefgh", k=size)) for size in (1, 1, 2, 4)]
    return map(Case, [*VALID, *OTHER_NUMBERS, *NOT_NUMBERS, *spaced, *numbers, *words])


def _given(*texts: str) -> Test:
    return lambda trial: trial.given[0] in texts


PARSE_COLUMN = Exercise(
    reference=trick.parse_column,
    cases=_texts,
    hints=[
        'Only three texts are good: "1", "2" and "3". What should all the others give?',
        "`text.strip()` gives the text without the spaces around it. Keep that result.",
        "Test whether the text is good first, and call `int` only when it is.",
        "Outline: strip the text. If it is one of the three good texts, return it as a number. "
        "Otherwise return `None`.",
    ],
    mistakes=[
        Mistake(
            "compares-text-with-number",
            'Your code compares text with a number, and `"1" == 1` is `False`. '
            "Compare text with text, in quotes.",
            when=wants_a_number,
        ),
        Mistake(
            "inequalities-joined-with-or",
            "Your code refuses even the good answers. Every answer differs from at least one of "
            "1, 2 and 3, so `!=` tests joined with `or` are always true. "
            "A bad answer differs from all three: which word says that?",
            when=wants_all_three_at_once,
        ),
        Mistake(
            "condition-always-true",
            "Your code lets every number through, so its condition is always true. Look at any "
            '`or`. Python reads `text == "1" or "2"` as `(text == "1") or ("2")`, and `"2"` '
            "alone counts as true. Each side of `or` must be a whole test that can fail.",
            when=lambda attempt: (
                attempt.always(
                    lambda trial: trial.value == int(trial.given[0]),
                    among=_given("0", "1", "4", "7"),
                )
                and next(t for t in attempt.trials if t.given == ["7"])
            ),
        ),
        Mistake(
            "first-branch-takes-all",
            'Your code gives 1 for "2" and for "3" as well, so its first condition is always '
            "true, or there is none. Each side of an `or` must be a whole test, with its own `==`.",
            like=[lambda text: 1],
        ),
        Mistake(
            "last-else-means-3",
            "Your code takes every other answer for a 3. A last `else` catches all that is left, "
            "good or bad. Test for 3 as you do for 1 and 2.",
            when=lambda attempt: (
                attempt.failure.value == 3
                and attempt.always(lambda trial: trial.value == 3, among=_given("3", "4", "7", "0"))
            ),
        ),
        Mistake(
            "lets-zero-through",
            "Your code accepts 0. Indexes start at 0, but the spectator's columns start at 1. "
            "Look at the lower end of your test.",
            when=lambda attempt: attempt.failure.given == ["0"] and same(attempt.failure.value, 0),
        ),
        Mistake(
            "lets-four-through",
            "Your code accepts a number above 3. Look at the upper end of your test.",
            when=lambda attempt: attempt.failure.given == ["4"] and attempt.failure.value == 4,
        ),
        Mistake(
            "refuses-an-end",
            "Your code accepts 2, but refuses a column at one end. Are 1, 2 and 3 all in your "
            "test? If it uses `<`, `>` or `range`, remember that those leave a limit out.",
            when=lambda attempt: (
                attempt.failure.given in (["1"], ["3"])
                and attempt.failure.value is None
                and attempt.call("2") == 2
            ),
        ),
        Mistake(
            "only-the-first-column",
            'Your code accepts only "1". Note that `("1" or "2" or "3")` is worked out first, and '
            'is just `"1"`. Compare with each of the three, or use `in` with a list.',
            like=[
                lambda text: 1 if text == "1" else None,
                lambda text: 1 if text.strip() == "1" else None,
            ],
        ),
        Mistake(
            "counts-from-zero",
            "Your result is one too small. Return the column as the spectator counts it.",
            when=lambda attempt: attempt.always(
                lambda trial: trial.value == trial.expected - 1, among=_given(*VALID)
            ),
        ),
        Mistake(
            "unguarded-int",
            "Your code calls `int` before it knows that the text is a number. "
            "Test the text first, and convert it afterwards.",
            when=lambda attempt: (
                "invalid literal for int" in attempt.failure.run.error
                and attempt.failure.given != [""]
            ),
        ),
        Mistake(
            "part-of-a-text",
            'Your code accepts a piece of the text "123". With text on its right, `in` looks for '
            'any piece, so `"12"` and even `""` are found. Put a list of texts there.',
            when=lambda attempt: attempt.failure.value == 12 and attempt.call("11") is None,
        ),
        Mistake(
            "first-character-only",
            'Your code looks at the first character only. The whole text must be "1", "2" or "3".',
            when=lambda attempt: attempt.always(
                lambda trial: trial.value == int(trial.given[0][0]), among=_given("12", "23", "30")
            ),
        ),
        Mistake(
            "keeps-spaces",
            "Your code is put off by spaces around a good answer. `strip` removes them, but it "
            "gives a new text and leaves the old one alone, so keep its result.",
            when=lambda attempt: (
                attempt.failure.expected is not None
                and " " in attempt.failure.given[0]
                and attempt.failure.value is None
            ),
        ),
        Mistake(
            "something-else-for-none",
            "For a bad answer your function must return `None` itself, without quotes. "
            "That is what the calling code will test for.",
            when=lambda attempt: (
                attempt.always(
                    lambda trial: trial.value is not None and trial.ends_like(attempt.failure),
                    among=_given("0", "4", "7"),
                )
                and attempt.failure.value not in (2, 3)
                and attempt.failure.expected is None
            ),
        ),
        Mistake(
            "true-or-false",
            "Your function says whether the answer is good. It must return the column's number.",
            when=lambda attempt: attempt.failure.value is True,
        ),
    ],
)

# ---------------------------------------------------------------- ask_column


def _slips(rng: Random, count: int) -> list[str]:
    return rng.choices(OTHER_NUMBERS + NOT_NUMBERS, k=count)


def _one_answer(rng: Random) -> Iterator[Case]:
    yield from (Case(typed=[good]) for good in ("2", "1", "3"))
    yield Case(typed=["4", "2"], showcase=True)
    yield from (Case(typed=[bad, rng.choice(VALID)]) for bad in OTHER_NUMBERS + NOT_NUMBERS)
    yield Case(typed=[" 2 "])
    yield Case(typed=["4", "0", "1"])
    yield from (Case(typed=[*_slips(rng, count), rng.choice(VALID)]) for count in (2, 3, 6, 25))


def _has_slips(trial: Trial) -> bool:
    return any(trick.parse_column(reply) is None for reply in script_of(trial))


CRASHES_ON_TEXT = Mistake(
    "unguarded-int",
    "Your code calls `int` on what was typed before it knows that it is a number. "
    "`parse_column` makes that test for you.",
    when=crashes("invalid literal for int"),
)

ASK_COLUMN = Exercise(
    reference=trick.ask_column,
    cases=_one_answer,
    judge=answers_and_complains,
    hints=[
        "You cannot know how many tries the spectator needs. Which kind of loop suits that?",
        "Pass what `input` gives you to `parse_column`. A result of `None` means a bad answer.",
        "The question must be asked inside the loop, or the answer can never change.",
        "Outline: `while True:` ask, and parse the reply. If the result is not `None`, return it. "
        "Otherwise print a complaint and let the loop go round.",
    ],
    mistakes=[
        NEVER_ASKS,
        READS_ONCE,
        Mistake(
            "never-satisfied",
            "The spectator gave a good answer, and your code asked again. Try your test on that "
            "answer by hand. Remember that `input` always gives text, and that the loop needs a "
            "way out.",
            when=never_satisfied,
        ),
        Mistake(
            "keeps-spaces",
            "A good answer with spaces around it is still good. `parse_column` sees to that.",
            when=lambda attempt: (
                script_of(attempt.failure) == [" 2 "] and attempt.failure.run.halt is Halt.INPUT
            ),
        ),
        Mistake(
            "drops-the-new-answer",
            "Your code asks again, but it does not use the new answer. Keep the result of the "
            "second question: store it in the variable that you test, or return it.",
            when=lambda attempt: (
                script_of(attempt.failure) == ["4", "2"]
                and asked(attempt.failure) == 2
                and attempt.failure.run.crash is None
                and attempt.failure.value in (None, 4, "4")
            ),
        ),
        Mistake(
            "asks-only-once",
            "After a bad answer your function gives up, or returns that answer. "
            "It must ask again, for as long as it takes.",
            when=lambda attempt: (
                _has_slips(attempt.failure)
                and attempt.always(
                    lambda trial: asked(trial) == 1 and trial.run.halt is None, among=_has_slips
                )
                and attempt.failure.run.finished
            ),
        ),
        Mistake(
            "gives-up",
            "Your function allows only so many tries. `if` asks again once, and `for` a fixed "
            "number of times. `while` goes on for as long as it takes.",
            when=lambda attempt: (
                len(script_of(attempt.failure)) > asked(attempt.failure) > 1
                and attempt.failure.run.finished
            ),
        ),
        CRASHES_ON_TEXT,
        NO_COMPLAINT,
        COMPLAINS_ALWAYS,
    ],
)

# ---------------------------------------------------------------- ask_three_times


def _three_answers(rng: Random) -> Iterator[Case]:
    yield from (Case(typed=list(answers)) for answers in ("123", "331", "222", "312"))
    yield Case(typed=["4", "1", "2", "3"])
    yield Case(typed=["3", "x", "3", " 1 "], showcase=True)
    yield Case(typed=["2", "1", "", "0", "3"])
    for most in (1, 1, 2, 2, 3, 8):
        rounds = [[*_slips(rng, rng.randint(1, most)), rng.choice(VALID)] for _ in range(3)]
        yield Case(typed=[reply for replies in rounds for reply in replies])


ASK_THREE_TIMES = Exercise(
    reference=trick.ask_three_times,
    cases=_three_answers,
    judge=uses_every_reply,
    hints=[
        "You already have a function that gets one good answer, however many tries it takes.",
        "This time you know how many turns the loop needs. Which kind of loop suits that?",
        "Outline: start with an empty list. Three times, call `ask_column()` and append what it "
        "returns. After the loop, return the list.",
    ],
    mistakes=[
        NEVER_ASKS,
        Mistake(
            "bad-answer-uses-a-round",
            "A bad answer uses up one of your three rounds. It should not count. "
            "Which of your functions keeps asking until it has a good answer?",
            when=lambda attempt: (
                _has_slips(attempt.failure)
                and attempt.failure.run.finished
                and asked(attempt.failure) == 3
            ),
        ),
        Mistake(
            "repeats-one-answer",
            "Your function asks once, and uses that answer three times. Ask inside the loop.",
            like=[lambda: [trick.ask_column()] * 3],
        ),
        Mistake(
            "keeps-only-the-last",
            "Your function asks three times, but keeps only the last answer. Make the list once, "
            "before the loop, and add to it inside the loop.",
            like=[lambda: trick.ask_three_times()[-1:], lambda: trick.ask_three_times()[-1]],
        ),
        Mistake(
            "two-rounds",
            "Your function stops after two answers. `range(1, 3)` gives only 1 and 2.",
            like=[lambda: [trick.ask_column(), trick.ask_column()]],
        ),
        Mistake(
            "too-many-questions",
            "The spectator gave three good answers, and your code asked for more. Count the turns "
            "of your loop, and the questions in each turn.",
            when=never_satisfied,
        ),
        CRASHES_ON_TEXT,
    ],
)

EXERCISES = (PRINT_WELCOME, PARSE_COLUMN, ASK_COLUMN, ASK_THREE_TIMES)
