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
            "Your code refuses every answer. Follow it by hand for `H`. Which test turns that "
            "away?",
            in_every_trial=runs_out_of_replies,
            advice={"!= .* or .* !=": "`!=` tests that are joined with `or` are always true."},
        ),
        Mistake(
            "returns-the-name",
            'Your function returns the suit\'s name. The game needs its letter, such as "H".',
            in_first_failure=lambda t: str(t.value).lower() in SUIT_NAMES.values(),
        ),
        Mistake(
            "returns-a-small-letter",
            'Your function returns a small letter. A card\'s `.suit` is a capital, and `"h" == '
            '"H"` is `False`.',
            in_first_failure=lambda t: (
                t.case.kind in ("capital", "small", "second") and t.value in ("c", "d", "h", "s")
            ),
            advice={r"\.upper\(": "`upper` gives a new text, and leaves the old one alone."},
        ),
        Mistake(
            "refuses-a-suit",
            "Your code accepts some suits, but not this one. Are all four letters in your test?",
            in_first_failure=lambda t: t.case.kind == "capital" and refuses(t),
            when=lambda a: passes(a.trials, "capital"),
        ),
        Mistake(
            "capitals-only",
            "A small letter is a good answer too. `upper` gives the same text in capitals.",
            in_first_failure=lambda t: t.case.kind == "small" and refuses(t),
        ),
        Mistake(
            "keeps-spaces",
            "Your code is put off by spaces around a good answer. `strip` removes them.",
            in_first_failure=lambda t: t.case.kind == "spaces" and (refuses(t) or t.value == " S "),
        ),
        Mistake(
            "accepts-anything",
            "Your code accepts a letter that is no suit. Which test should turn it away?",
            in_first_failure=lambda t: t.case.kind == "showcase" and accepted(t),
        ),
        Mistake(
            "part-of-a-text",
            "Your code accepts an answer that is not exactly one of the four letters.",
            in_first_failure=lambda t: (
                t.case.kind in ("empty", "longer") and accepted(t) and t.value == t.case.replies[0]
            ),
            advice={
                r"\bin '": (
                    'With text on its right, `in` looks for any piece, so `""` and `"HS"` are '
                    'both found in `"CDHS"`. Put a list there.'
                )
            },
        ),
        Mistake(
            "first-character-only",
            "Your code goes wrong for an answer that is not one character long. Does it test the "
            "whole text?",
            in_first_failure=lambda t: (
                t.case.kind in ("empty", "longer")
                and (accepted(t) or t.error.startswith("IndexError"))
            ),
            advice={
                r"\[(0|:1)\]": (
                    "An empty answer has no first character, and a longer one may be no suit at "
                    "all."
                )
            },
        ),
        Mistake(
            "tidies-the-first-answer-only",
            "Your code refuses a second answer that it would accept as the first. Is every answer "
            "tidied in the same way?",
            in_first_failure=lambda t: t.case.kind == "second" and runs_out_of_replies(t),
        ),
        *ASKING_AGAIN,
    ],
)
