"""Workbook 09's `ask_suit`."""

from collections.abc import Iterator
from random import Random

from cardkit import eights
from cardkit.checker import Case, Exercise, Mistake
from cardkit.course.asking import (
    NEVER_ASKS,
    answers_and_complains,
    never_satisfied,
    script_of,
)
from cardkit.course.eights.typing_slips import (
    ASKING_AGAIN,
    Typing,
    accepted,
    first_failure,
    kind_of,
    passes,
    refused,
)
from cardkit.playing_cards import SUIT_NAMES, SUITS
from cardkit.runner import Halt


def _suits(rng: Random) -> Iterator[Case]:
    yield from (Typing("capital", typed=[suit]) for suit in "HCDS")
    yield from (Typing("small", typed=[suit]) for suit in "hcds")
    yield Typing("spaces", typed=[" S "])
    yield Typing("showcase", typed=["X", "D"])
    yield Typing("bad", typed=["5", rng.choice(SUITS)])
    yield Typing("empty", typed=["", "H"])
    yield from (Typing("longer", typed=[bad, "D"]) for bad in ("HS", "cat"))
    yield Typing("second", typed=["X", " h"])
    yield Typing("twice", typed=["X", "b", "D"])
    yield Typing("many", typed=[*rng.choices(["X", "", "7", "no"], k=12), rng.choice("cdhs")])


ASK_SUIT = Exercise(
    reference=eights.ask_suit,
    cases=_suits,
    judge=answers_and_complains,
    hints=[
        "This is the loop of `ask_column` again: ask, test, and either return or complain.",
        "Tidy the answer before you test it. `strip` removes spaces, and `upper` makes capitals.",
        '`in` with a list tests for several texts at once: `text in ["yes", "no"]`.',
        "Outline: `while True:` ask, and tidy the reply. If it is one of the four letters, return "
        "it. Otherwise print a complaint.",
    ],
    mistakes=[
        NEVER_ASKS,
        Mistake(
            "never-satisfied",
            "Your code refuses every answer. Try your test on `H` by hand. Are `!=` tests joined "
            "with `or`? That is always true. Or does `upper` lack its brackets?",
            when=never_satisfied,
        ),
        Mistake(
            "returns-the-name",
            'Your function returns the suit\'s name. The game needs its letter, such as "H".',
            when=lambda attempt: str(attempt.failure.value).lower() in SUIT_NAMES.values(),
        ),
        first_failure(
            "returns-a-small-letter",
            "Your function returns a small letter. A card's `.suit` is a capital, and "
            '`"h" == "H"` is `False`. Return the letter after `upper`, and not before it.',
            "capital small second",
            lambda t: t.value in ("c", "d", "h", "s"),
        ),
        Mistake(
            "refuses-a-suit",
            "Your code accepts some suits, but not this one. Are all four letters in your test?",
            when=lambda attempt: (
                kind_of(attempt.failure) == "capital"
                and refused(attempt.failure)
                and passes(attempt.trials, "capital")
            ),
        ),
        first_failure(
            "capitals-only",
            "A small letter is a good answer too. `upper` gives a new text in capitals and leaves "
            "the old one alone, so keep its result.",
            "small",
            refused,
        ),
        first_failure(
            "keeps-spaces",
            "Your code is put off by spaces around a good answer. `strip` removes them.",
            "spaces",
            lambda t: refused(t) or t.value == " S ",
        ),
        first_failure(
            "accepts-anything",
            'Your code accepts a letter that is no suit. Does a test read `text == "C" or "D"`? '
            '`"D"` on its own is always true.',
            "showcase",
            accepted,
        ),
        first_failure(
            "part-of-a-text",
            'With text on its right, `in` looks for any piece, so `""` and `"HS"` are both found '
            'in `"CDHS"`. Put a list of the four letters there.',
            "empty longer",
            lambda t: accepted(t) and t.value == script_of(t)[0],
        ),
        first_failure(
            "first-character-only",
            "Your code looks only at the first character. An empty answer has none, and a longer "
            "one may be no suit at all. Test the whole text.",
            "empty longer",
            lambda t: accepted(t) or t.run.error.startswith("IndexError"),
        ),
        first_failure(
            "tidies-the-first-answer-only",
            "Your code tidies the first answer, but not the later ones. Each needs `strip` and "
            "`upper`. With one `input()` inside the loop, there is only one place to do that.",
            "second",
            lambda t: t.run.halt is Halt.INPUT,
        ),
        first_failure(
            "second-answer-not-checked",
            "Your code tests the first answer, and takes the second whatever it is. `if` asks "
            "again once. A loop asks again for as long as it takes.",
            "twice",
            lambda t: t.value in ("b", "B"),
        ),
        *ASKING_AGAIN,
    ],
)
