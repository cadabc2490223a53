"""`shuffle_hand`. `shuffles.py` has the statistics behind its mistakes."""

from random import Random

from cardkit import trick
from cardkit.authoring import Attempt, Case, Exercise, Mistake, Objection, Trial
from cardkit.course.common.hands import counting, same_items, some_cards, some_numbers
from cardkit.course.trick.shuffle_hand import shuffles

LIBRARY_SHUFFLE = Mistake(
    "library-shuffle",
    "A library, such as `random.shuffle` or `random.sample`, does the mixing for you. That is "
    "wise in a real program, but this exercise is to write it by hand. `random.randint` is fine.",
)


def _fair_and_by_hand(trial: Trial) -> Objection:
    too_few_steps = len(trial.before.hand) >= 21 and 0 < trial.run.steps_a_call < 12
    return shuffles.judge_fairness(trial) or (LIBRARY_SHUFFLE if too_few_steps else None)


def _finished(trial: Trial) -> bool:
    return trial.finished


def _leaves_the_hand(attempt: Attempt) -> bool:
    return set(shuffles.orders(shuffles.sample(attempt, count=10))) == {tuple(range(21))}


EXERCISE = Exercise(
    reference=trick.shuffle_hand,
    cases=lambda rng: [
        Case(counting(2), repeat=199),
        Case(counting(3), repeat=5999),
        Case(counting(4), repeat=3999),
        Case(some_numbers(7, rng), repeat=499),
        Case(some_cards(21, rng), repeat=499),
        Case(some_cards(52, rng), repeat=49),
        # Last, since a wrong shuffle shows its mistake better on a hand that can be mixed.
        Case(counting(1), repeat=9),
        Case([], repeat=1),
    ],
    judge=_fair_and_by_hand,
    in_place=True,
    off_limits={Random.shuffle: LIBRARY_SHUFFLE, Random.sample: LIBRARY_SHUFFLE},
    optional="extra credit",
    praise="Your shuffle kept every card, and showed no favourite order.",
    hints=[
        "Decide which card comes first: any of them. Then the second: any of those that are left.",
        "`random.randint(a, b)` can give `a`, `b` or any whole number between them.",
        "`hand[i], hand[j] = hand[j], hand[i]` swaps two cards. A card may be swapped with itself.",
        "Outline: for each index, pick a random index from that one up to the last, and swap the "
        "two cards.",
    ],
    mistakes=[
        Mistake(
            "overwrites-a-card",
            "One card has been written over another. After `hand[i] = hand[j]`, the old `hand[i]` "
            "is gone. Swap both in one statement, or keep the first in a variable.",
            in_first_failure=_finished,
            when=lambda a: any(
                len(set(map(repr, hand))) < len(hand) == 21
                for (hand,) in shuffles.sample(a, count=10).run.repeats
            ),
        ),
        Mistake(
            "returns-a-new-list",
            "Your function returns the shuffled cards in a new list. It must rearrange the list "
            "that it was given, so that the caller's own hand is shuffled.",
            in_first_failure=lambda t: same_items(t.value, t.before.hand),
            when=lambda a: (
                (a.failure.after.hand == [] or _leaves_the_hand(a))
                and a.call(counting(21)) != counting(21)
            ),
        ),
        Mistake(
            "never-shuffles",
            "The hand that your function was given does not change. Does a swap inside the loop "
            "really exchange two cards? And if you wrote `hand = ...`, that only moves the name to "
            "another list.",
            in_first_failure=_finished,
            when=_leaves_the_hand,
        ),
        Mistake(
            "reseeds",
            "Your function sets a seed each time, and the same seed gives the same numbers. "
            "Leave the seed alone inside a shuffle.",
            in_first_failure=_finished,
            when=shuffles.reseeds,
        ),
        Mistake(
            "no-chance",
            "Your function moves the cards in the same way every time. A shuffle needs chance.",
            in_first_failure=_finished,
            when=shuffles.always_alike,
        ),
        Mistake(
            "never-stays",
            "In your shuffle no card can stay where it was. In a fair one that sometimes happens. "
            "Let a card be swapped with itself. `randrange` leaves out its upper limit.",
            in_first_failure=_finished,
            when=shuffles.never_stays,
        ),
        Mistake(
            "an-end-never-moves",
            "The card at one end of the hand never moves. Both the loop and the random pick must "
            "be able to reach every index, from 0 to the last.",
            in_first_failure=_finished,
            when=shuffles.an_end_never_moves,
        ),
        Mistake(
            "swaps-with-any-position",
            "These are the counts that you get when a card may be swapped with any position. That "
            "disturbs cards that were already placed. Pick only from those not yet placed.",
            in_first_failure=_finished,
            when=shuffles.swaps_with_any_position,
        ),
        Mistake(
            "too-little-mixing",
            "Too many cards stay where they were, or beside their old neighbour, as after a cut or "
            "too few swaps. Give every position its own random pick.",
            in_first_failure=_finished,
            when=shuffles.mixes_too_little,
        ),
        Mistake(
            "empties-the-hand",
            "Your function takes the cards out of the hand, and never puts them back. `hand = ...` "
            "only moves the name to another list. `hand.extend(...)` fills the list itself.",
            in_first_failure=lambda t: t.finished and t.after.hand == [],
        ),
        Mistake(
            "picks-past-the-end",
            "Your shuffle sometimes picks an index past the end. Unlike `range`, `randint` can "
            "give its upper limit, and the last index is one less than the length.",
            error="^IndexError",
            in_first_failure=lambda t: t.run.did_call(Random.randint),
            when=shuffles.sometimes_finishes,
        ),
    ],
)
