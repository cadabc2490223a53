"""`print_welcome`. Any words will do."""

from cardkit import trick
from cardkit.checker import Case, Exercise, Mistake, Objection, Trial


def _says_something(trial: Trial) -> Objection:
    if any(character.isalpha() for character in trial.printed):
        return None
    if trial.value:
        return Mistake(
            "returns-instead-of-printing",
            "Your function returns its text, so nothing appears on the screen. Here the words are "
            "for a person to read: use `print`.",
        )
    return "Your function printed no words."


EXERCISE = Exercise(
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
)
