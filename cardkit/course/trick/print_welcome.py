"""`print_welcome`. The words are the student's, in any language, but they must explain."""

import re

from cardkit import trick
from cardkit.authoring import Case, Exercise, Mistake, Objection, Trial

# The shortest explanation has about this much in it. Some scripts need no spaces, and few signs.
_FEWEST_WORDS, _FEWEST_LETTERS, _FEWEST_SIGNS = 4, 25, 10
_FIRST_OF_THOSE_SIGNS = "\u0900"
_ONLY_ENGLISH = {
    *("the", "you", "your", "and", "this", "that", "which", "with", "it", "welcome", "hello"),
    *("think", "card", "please", "have", "are", "ready", "play", "let", "game", "pick"),
}
_COMMON_IN_ENGLISH = {*_ONLY_ENGLISH, *("a", "i", "in", "is", "me", "my", "of", "to", "will")}
_SHARE_OF_COMMON_WORDS = 0.25
_A_CARD = re.compile("card|number")
_A_COLUMN = re.compile(r"col[ou]|\bcols?\b|pile|stack|heap|group|\brows?\b")


def _explains_the_trick(trial: Trial) -> Objection:
    text = trial.printed.casefold()
    words = re.findall(r"[^\W\d_]+", text)
    if not words and trial.value:
        return Mistake(
            "returns-instead-of-printing",
            "Your function returns its text, so nothing appears on the screen. Here the words are "
            "for a person to read: use `print`.",
        )
    if not words:
        return "Your function printed no words."
    if _is_english(words):
        explains = bool(_A_CARD.search(text) and _A_COLUMN.search(text)) and _is_enough(words)
    else:
        explains = _is_enough(words)
    if explains:
        return None
    return Mistake(
        "explains-nothing",
        "From these words alone, a stranger would not know what to do. Tell them to think of a "
        "card, and that you will ask three times which column it is in.",
    )


def _is_english(words: list[str]) -> bool:
    common = sum(word in _COMMON_IN_ENGLISH for word in words)
    return bool(_ONLY_ENGLISH.intersection(words)) and common >= _SHARE_OF_COMMON_WORDS * len(words)


def _is_enough(words: list[str]) -> bool:
    different = set(words)
    signs = {sign for word in different for sign in word if sign >= _FIRST_OF_THOSE_SIGNS}
    has_enough_words = len(different) >= _FEWEST_WORDS
    return len(signs) >= _FEWEST_SIGNS or (
        has_enough_words and sum(map(len, different)) >= _FEWEST_LETTERS
    )


EXERCISE = Exercise(
    reference=trick.print_welcome,
    cases=lambda rng: [Case(typed=["", "", ""], showcase=True)],
    judge=_explains_the_trick,
    praise="Only a person can judge the wording. Would a stranger know what to do?",
    hints=[
        "What does someone who has never seen the trick need to know?",
        "Each `print(...)` shows one line. This function needs no `return`.",
        "Use three `print` lines, indented under the `def`: greet the spectator, ask them to "
        "think of a card, and say what you will ask.",
    ],
)
