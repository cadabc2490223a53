"""Lesson 04: reasoning about code, and base 3."""

from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from typing import Any

from cardkit import trick
from cardkit.checker import Case, Exercise, Mistake, Trial
from cardkit.checker.exercise import DIFFERENT, Objection
from cardkit.course.hands import counting, some_cards
from cardkit.course.trick.whole_trick import USES_THE_ENGINE
from cardkit.trick.game import Trick
from cardkit.views.common.pictures import picture

# ---------------------------------------------------------------- next_position

NEXT_POSITION = Exercise(
    reference=trick.next_position,
    cases=lambda rng: map(Case, counting(21)),
    hints=[
        "Which row is the card dealt to? And how many cards end up above its column?",
        "Positions 1, 2 and 3 make row 1. Positions 4, 5 and 6 make row 2. Which operator groups "
        "numbers in threes?",
        "`//` groups 0, 1 and 2 together, and not 1, 2 and 3. Take 1 away before you divide.",
        "Outline: work out the row, counting from 1. Add the cards of the one column that is "
        "picked up before the chosen one.",
    ],
    mistakes=[
        Mistake(
            "forgets-the-top-column",
            "Your result is only the row. One whole column is picked up before the chosen one, "
            "and its cards lie above.",
            like=[
                lambda position: (position - 1) // 3 + 1,
                lambda position: (position - 1) // 3,
                lambda position: position // 3 + 1,
                lambda position: position // 3,
            ],
        ),
        Mistake(
            "rows-split-wrongly",
            "Positions 1, 2 and 3 share a row, so they must share a result, and in your code they "
            "do not. `// 3` groups 0, 1 and 2. What can you do before you divide?",
            like=[
                lambda position: position // 3 + 7,
                lambda position: position // 3 + 8,
                lambda position: (position + 1) // 3 + 7,
            ],
        ),
        Mistake(
            "returns-an-index",
            "Every result is one too small: an index, and not a position. Seven cards lie above "
            "the first card of the chosen column. Which position does that card have?",
            like=[lambda position: trick.next_position(position) - 1],
        ),
        Mistake(
            "one-too-far",
            "Every result is one too large. Have you added the 1 for counting from 1 twice?",
            like=[lambda position: trick.next_position(position) + 1],
        ),
        Mistake(
            "column-for-row",
            "Your result follows the card's column. That column goes to the middle whichever it "
            "is, so only the row matters. `%` finds the column, and `//` finds the row.",
            like=[
                lambda position: (position - 1) % 3 + 8,
                lambda position: position % 3 + 7,
                lambda position: position % 3 + 8,
            ],
        ),
        Mistake(
            "wrong-row-length",
            "Your code does not group the positions in threes. There are three cards to a row.",
            like=[
                lambda position: (position - 1) // 7 + 8,
                lambda position: position // 7 + 8,
                lambda position: (position - 1) // 2 + 8,
            ],
        ),
        Mistake(
            "divides-too-soon",
            "Your result grows by 1 with each position, so the position is never divided. Python "
            "does `//` before `-` and `+`. Brackets change that order.",
            like=[lambda position: position + 7, lambda position: position + 8],
        ),
    ],
)

# ---------------------------------------------------------------- possible_cards


def _answers(rng: Random) -> Iterator[Case]:
    for count in range(4):
        every = [list(answers) for answers in product((1, 2, 3), repeat=count)]
        yield from (Case(counting(21), answers) for answers in every)
        yield from (Case(some_cards(21, rng), rng.choice(every)) for _ in range(2 * count + 1))


def _same_cards(trial: Trial) -> Objection:
    return None if _holds_just(trial.value, trial.expected) else DIFFERENT


def _holds_just(value: Any, cards: list[Any]) -> bool:
    return isinstance(value, list | set) and sorted(map(repr, value)) == sorted(map(repr, cards))


def _surplus(value: Any, other: Any) -> str | None:
    return picture(value, lambda _, card: None if card in other else "cross")


def _chosen_columns(hand: list[Any], answers: list[int], collect: bool = True) -> list[set[Any]]:
    chosen = []
    for answer in answers:
        columns = trick.deal_columns(hand)
        chosen.append(set(columns[answer - 1]))
        hand = trick.collect_columns(columns, answer) if collect else hand
    return chosen


def _keeps(id: str, explanation: str, wrong: Callable[[list[Any], list[int]], Any]) -> Mistake:
    """A mistake that gives these cards whenever there is an answer to go by."""

    def symptom(trial: Trial) -> bool:
        return bool(trial.given[1]) and _holds_just(trial.value, list(wrong(*trial.given)))

    return Mistake(
        id, explanation, when=lambda attempt: attempt.always(symptom, lambda t: t.given[1])
    )


POSSIBLE_CARDS = Exercise(
    reference=trick.possible_cards,
    cases=_answers,
    judge=_same_cards,
    picture=_surplus,
    off_limits={Trick.choose: USES_THE_ENGINE},
    hints=[
        "Before any answer, every card is possible. What does one answer rule out?",
        "Keep two lists: the whole hand, which is dealt and collected, and the cards that are "
        "still possible, which only gets shorter.",
        "`card in columns[chosen - 1]` says whether a card is in the chosen column.",
        "Outline: for each answer, deal the hand. Make a new list of the possible cards that are "
        "in the chosen column. Collect the hand. After the loop, return the possible cards.",
    ],
    mistakes=[
        _keeps(
            "last-answer-only",
            "Your result is the whole of the last chosen column. A card must have been in the "
            "chosen column every time, so carry the possible cards from round to round.",
            lambda hand, answers: _chosen_columns(hand, answers)[-1],
        ),
        _keeps(
            "first-answer-only",
            "Your code stops at the first answer. Each further answer rules out more cards.",
            lambda hand, answers: _chosen_columns(hand, answers)[0],
        ),
        _keeps(
            "never-collects",
            "Your code tests every answer against the first table. Between answers the cards are "
            "collected and dealt again. Keep what `collect_columns` returns.",
            lambda hand, answers: set.intersection(*_chosen_columns(hand, answers, collect=False)),
        ),
        Mistake(
            "any-answer-will-do",
            "Your code keeps a card that was in any of the chosen columns. It must have been in "
            "all of them, so the list should get shorter with each answer.",
            when=lambda attempt: attempt.always(
                lambda t: (
                    len(t.given[1]) > 1 and set(t.value) == set.union(*_chosen_columns(*t.given))
                ),
                among=lambda t: len(t.given[1]) > 1,
            ),
        ),
        Mistake(
            "answer-as-index",
            "Your code looks in the column to the right of the chosen one. The answers count "
            "1, 2, 3, but the indexes of the columns are 0, 1, 2.",
            when=lambda attempt: attempt.always(
                lambda t: _holds_just(t.value, trick.deal_columns(t.given[0])[t.given[1][0]]),
                among=lambda t: t.given[1] in ([1], [2]),
            ),
        ),
        Mistake(
            "removes-while-looping",
            "Some cards that should have gone are still there. When you remove from a list while "
            "looping over it, the loop skips the next item. Build a new list of those to keep.",
            when=lambda attempt: attempt.always(
                lambda t: set(t.value) == set(t.given[0]) - set(t.given[0][1::3]),
                among=lambda t: t.given[1] == [1],
            ),
        ),
        Mistake(
            "forgets-no-answers",
            "Your code is right once there is an answer. Before the first, every card is possible.",
            when=lambda attempt: all(t.passed == bool(t.given[1]) for t in attempt.trials),
        ),
    ],
)

# ---------------------------------------------------------------- steer_to

STEER_TO = Exercise(
    reference=trick.steer_to,
    cases=lambda rng: map(Case, counting(27)),
    optional="challenge",
    hints=[
        "Think of how many cards must end up above the spectator's: from 0 to 26.",
        "Each place lower in the first round puts 1 more card above it. In the second round it "
        "is 3 more, and in the third 9 more.",
        "So write that number of cards in base 3. `% 3` gives its last digit, and `// 3` drops it.",
        "Outline: start from the number of cards above. Three times: take its last digit in base "
        "3, turn that digit into a place, append it, and drop the digit.",
    ],
    mistakes=[
        Mistake(
            "rounds-backwards",
            "Your places are right, but backwards. The first round has the smallest effect, so it "
            "takes the ones digit. The last round takes the nines digit.",
            like=[lambda position: trick.steer_to(position)[::-1]],
        ),
        Mistake(
            "digits-for-places",
            "Your list holds the digits 0, 1 and 2. The places are called 1, 2 and 3.",
            like=[
                lambda position: [place - 1 for place in trick.steer_to(position)],
                lambda position: [place - 1 for place in trick.steer_to(position)][::-1],
            ],
        ),
        Mistake(
            "one-card-too-deep",
            "Your places bring the card one position too deep. The digits must count the cards "
            "above it, and the card at position 1 has none above it.",
            when=lambda attempt: attempt.always(
                lambda t: t.value == trick.steer_to(t.given[0] + 1), among=lambda t: t.given[0] < 27
            ),
        ),
        Mistake(
            "same-digit-three-times",
            "All three of your places come from the same digit. Drop each digit once it is used.",
            like=[lambda position: trick.steer_to(position)[:1] * 3],
        ),
        Mistake(
            "drops-zeros",
            "Your list is too short. There are always three rounds, even when a digit is 0.",
            when=lambda attempt: attempt.always(
                lambda t: t.value == t.expected[: len(t.value)] and (t.passed or t.given[0] < 10)
            ),
        ),
    ],
)

EXERCISES = (NEXT_POSITION, POSSIBLE_CARDS, STEER_TO)
