from collections.abc import Iterator
from random import Random

from cardkit import eights
from cardkit.authoring import Case, Exercise, Mistake
from cardkit.course.common.mistakes import runs_out_of_replies
from cardkit.course.eights.typed_replies import ASKING_AGAIN, accepted, passes, refuses, typing
from cardkit.playing_cards import SUIT_NAMES, SUITS


def _suits(rng: Random) -> Iterator[Case]:
    yield from (typing("capital", typed=[suit]) for suit in "HCDS")
    yield from (typing("small", typed=[suit]) for suit in "hcds")
    yield typing("spaces", typed=[" S "])
    yield typing("showcase", typed=["X", "D"])
    yield typing("bad", typed=["5", rng.choice(SUITS)])
    yield typing("empty", typed=["", "H"])
    yield from (typing("longer", typed=[bad, "D"]) for bad in ("HS", "cat"))
    yield typing("second", typed=["X", " h"])
    yield typing("twice", typed=["X", "b", "D"])
    yield typing("many", typed=[*rng.choices(["X", "", "7", "no"], k=12), rng.choice("cdhs")])


EXERCISE = Exercise(
    reference=eights.ask_suit,
    cases=_suits,
    must_prompt=True,
    hints=[
        "This is the loop of `ask_column` again: ask, test, and either return or complain.",
        "Tidy the answer before you test it. `strip` removes spaces, and `upper` makes capitals.",
        '`in` with a list tests for several texts at once: `text in ["yes", "no"]`.',
        "Outline: `while True:` ask, and tidy the reply. If it is one of the four letters, return "
        "it. Otherwise print a complaint.",
    ],
    mistakes=[
        Mistake(
            "never-satisfied",
            "Your code refuses every answer. Try your test on `H` by hand. Are `!=` tests joined "
            "with `or`? That is always true. Or does `upper` lack its brackets?",
            in_every_trial=runs_out_of_replies,
        ),
        Mistake(
            "returns-the-name",
            'Your function returns the suit\'s name. The game needs its letter, such as "H".',
            in_first_failure=lambda t: str(t.value).lower() in SUIT_NAMES.values(),
        ),
        Mistake(
            "returns-a-small-letter",
            "Your function returns a small letter. A card's `.suit` is a capital, and "
            '`"h" == "H"` is `False`. Return the letter after `upper`, and not before it.',
            in_first_failure=lambda t: (
                t.case.kind in ("capital", "small", "second") and t.value in ("c", "d", "h", "s")
            ),
        ),
        Mistake(
            "refuses-a-suit",
            "Your code accepts some suits, but not this one. Are all four letters in your test?",
            in_first_failure=lambda t: t.case.kind == "capital" and refuses(t),
            when=lambda a: passes(a.trials, "capital"),
        ),
        Mistake(
            "capitals-only",
            "A small letter is a good answer too. `upper` gives a new text in capitals and leaves "
            "the old one alone, so keep its result.",
            in_first_failure=lambda t: t.case.kind == "small" and refuses(t),
        ),
        Mistake(
            "keeps-spaces",
            "Your code is put off by spaces around a good answer. `strip` removes them.",
            in_first_failure=lambda t: t.case.kind == "spaces" and (refuses(t) or t.value == " S "),
        ),
        Mistake(
            "accepts-anything",
            'Your code accepts a letter that is no suit. Does a test read `text == "C" or "D"`? '
            '`"D"` on its own is always true.',
            in_first_failure=lambda t: t.case.kind == "showcase" and accepted(t),
        ),
        Mistake(
            "part-of-a-text",
            'With text on its right, `in` looks for any piece, so `""` and `"HS"` are both found '
            'in `"CDHS"`. Put a list of the four letters there.',
            in_first_failure=lambda t: (
                t.case.kind in ("empty", "longer") and accepted(t) and t.value == t.case.replies[0]
            ),
        ),
        Mistake(
            "first-character-only",
            "Your code looks only at the first character. An empty answer has none, and a longer "
            "one may be no suit at all. Test the whole text.",
            in_first_failure=lambda t: (
                t.case.kind in ("empty", "longer")
                and (accepted(t) or t.error.startswith("IndexError"))
            ),
        ),
        Mistake(
            "tidies-the-first-answer-only",
            "Your code tidies the first answer, but not the later ones. Each needs `strip` and "
            "`upper`. With one `input()` inside the loop, there is only one place to do that.",
            in_first_failure=lambda t: t.case.kind == "second" and runs_out_of_replies(t),
        ),
        Mistake(
            "second-answer-not-checked",
            "Your code tests the first answer, and takes the second whatever it is. `if` asks "
            "again once. A loop asks again for as long as it takes.",
            in_first_failure=lambda t: t.case.kind == "twice" and t.value in ("b", "B"),
        ),
        *ASKING_AGAIN,
    ],
)
