"""Lesson 00: one small exercise on which to try `check`. It does not count in `progress`."""

from cardkit.authoring import Case, Exercise, Mistake


def cards_left(dealt: int) -> int:
    """Return how many of the 52 cards have not been dealt."""
    return 52 - dealt


EXERCISE = Exercise(
    reference=cards_left,
    cases=lambda rng: [Case(dealt) for dealt in range(1, 53)],
    hints=[
        "A full deck has 52 cards. How many are left when one has been dealt?",
        "Take `dealt` away from 52.",
        "The body is one line, and that line starts with `return`.",
    ],
    mistakes=[
        Mistake(
            "adds",
            "Your deck grows as cards are dealt. Should it grow, or shrink?",
            like=[lambda dealt: 52 + dealt],
        ),
    ],
)
