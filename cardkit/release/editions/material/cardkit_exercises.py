"""Your exercises. Students get a version of this file that has no references in it."""

from cardkit import cards
from cardkit.authoring import Case, Exercise, Lesson, Mistake
from cardkit.trick import new_hand


def count_red(hand):
    return sum(card.suit in "DH" for card in hand)


def hands(rng):
    """Smallest first. Take all chance from `rng`, so that marking can deal other hands."""
    for text in ["2H", "2S", "2D", "", "2H 3D 4C"]:
        yield Case(cards(text))
    for size in range(4, 20):
        yield Case(new_hand(size, seed=rng.getrandbits(32)))


COUNT_RED = Exercise(
    reference=count_red,
    cases=hands,
    hints=["Which two suits are red?", "Keep a count, and add 1 for each red card."],
    mistakes=[
        Mistake(
            "hearts-only",
            "Your code counts only the hearts. Which other suit is red?",
            like=[lambda hand: sum(card.suit == "H" for card in hand)],
        )
    ],
)
COLOURS = Lesson("11_colours", "11 Colours", [COUNT_RED])
