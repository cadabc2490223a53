"""Lesson 03: joining lists, and assembling the whole program."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations
from random import Random
from typing import Any

from cardkit import trick
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.checker.exercise import DIFFERENT, Objection
from cardkit.course.asking import NEVER_ASKS
from cardkit.course.hands import counting, some_cards, some_numbers
from cardkit.course.reading import cards_by_line, last_board, mentions
from cardkit.course.trick import shuffles
from cardkit.course.trick.spectator import Spectator
from cardkit.playing_cards import full_deck
from cardkit.runner import Halt
from cardkit.runner.values import flatten, same
from cardkit.trick.game import ROUNDS, Trick
from cardkit.views.pictures import comparison

# ---------------------------------------------------------------- collect_columns


def _tables(dice: Random) -> Iterator[Case]:
    for size in (3, 6, 9, 21, 27):
        for hand in (counting(size), some_cards(size, dice), some_numbers(size, dice)):
            yield from (Case(trick.deal_columns(hand), chosen) for chosen in (1, 2, 3))


def _right_hands(columns: list[list[Any]], chosen: int) -> list[list[Any]]:
    orders = [order for order in permutations((1, 2, 3)) if order[1] == chosen]
    return [trick.collect_columns(columns, chosen, order) for order in orders]


def _nearest_right_hand(trial: Trial) -> list[Any]:
    """Either order of the outer columns is right. Show the one that is closer to the answer."""
    return max(
        _right_hands(*trial.given), key=lambda hand: sum(map(same, hand, flatten(trial.value)))
    )


def _order(trial: Trial) -> list[int]:
    """The numbers of the columns as they lie in the result. Raises if they are not whole."""
    columns, height = trial.given[0], len(trial.given[0][0])
    starts = range(0, len(trial.value), height)
    return [columns.index(trial.value[start : start + height]) + 1 for start in starts]


def _collects(
    id: str, explanation: str, symptom: Test, answers: tuple[int, ...] = (1, 2, 3)
) -> Mistake:
    """A mistake that shows on every table of 21 with one of these answers."""

    def full_size(trial: Trial) -> bool:
        return len(trial.given[0][0]) == 7 and trial.given[1] in answers

    return Mistake(id, explanation, when=lambda attempt: attempt.always(symptom, full_size))


def _ignores_the_answer(attempt: Attempt) -> Trial | None:
    full_size = next(trial for trial in attempt.trials[::-1] if len(trial.given[0][0]) <= 7)
    return attempt.always(
        lambda t: _order(t) == _order(full_size) and sorted(_order(t)) == [1, 2, 3],
        among=lambda t: len(t.given[0][0]) == 7,
    )


COLLECT_COLUMNS = Exercise(
    reference=trick.collect_columns,
    cases=_tables,
    expect=_nearest_right_hand,
    picture=comparison,
    many_right_answers=True,
    hints=[
        "Write down on paper an order of the three columns for each answer: 1, 2 and 3.",
        "The spectator counts from 1, and lists count from 0. Which index does column 1 have?",
        "`+` joins lists into a new one, and leaves the old ones alone.",
        "Outline: one branch for each answer. In each, return one of the other columns, then the "
        "chosen one, then the remaining one, joined together.",
    ],
    mistakes=[
        _collects(
            "append-for-extend",
            "Your hand has whole lists in it, where it should have cards. `append`, commas and "
            "extra brackets keep a list as one item. `extend` and `+` add the cards in it.",
            lambda t: (
                t.value != flatten(t.value) and set(flatten(t.value)) == set(flatten(t.given[0]))
            ),
        ),
        Mistake(
            "compares-number-with-text",
            'Your code compares `chosen` with text. It is a number, and `1 == "1"` is `False`.',
            when=lambda attempt: (
                all(
                    attempt.call([[1], [2], [3]], str(chosen))
                    in _right_hands([[1], [2], [3]], chosen)
                    for chosen in (1, 2, 3)
                )
                and attempt.failure.objection is not None
                and len(attempt.failure.given[0][0]) == 1
            ),
        ),
        Mistake(
            "chosen-not-moved",
            "Your code picks the columns up in the same order whatever the answer is. "
            "Use `chosen` to decide which column goes in the middle. If you have an `or` in a "
            "condition, make sure that each side of it is a whole test.",
            when=_ignores_the_answer,
        ),
        _collects(
            "chosen-first",
            "Your code puts the chosen column on top. It belongs in the middle, so pick up one "
            "of the other columns before it.",
            lambda t: _order(t)[0] == t.given[1] and len(_order(t)) == 3,
        ),
        _collects(
            "chosen-last",
            "Your code puts the chosen column at the bottom. It belongs in the middle, so keep "
            "one of the other columns to pick up after it.",
            lambda t: _order(t)[2] == t.given[1],
        ),
        _collects(
            "answer-as-index",
            "Your code puts the column to the right of the chosen one in the middle. The "
            "spectator counts 1, 2, 3, but the indexes of `columns` are 0, 1, 2.",
            lambda t: _order(t)[1] == t.given[1] + 1,
            answers=(1, 2),
        ),
        _collects(
            "collects-rows",
            "Your code picks the cards up row by row, which only undoes the deal. "
            "Pick up one whole column at a time.",
            lambda t: {*t.value[:3]} == {column[0] for column in t.given[0]} and len(t.value) > 3,
        ),
        _collects(
            "turns-columns-over",
            "The chosen column is in the middle, but upside down. Keep the order of its cards.",
            lambda t: (
                t.value[len(t.value) // 3 :][: len(t.value) // 3]
                == t.given[0][t.given[1] - 1][::-1]
            ),
        ),
        Mistake(
            "column-twice-or-missing",
            "For this answer your hand does not have each column exactly once. "
            "Check which two columns are the other ones.",
            when=lambda attempt: attempt.always(
                lambda t: t.value and sorted(_order(t)) != [1, 2, 3],
                among=lambda t: t.given[1] == attempt.failure.given[1],
            ),
        ),
        Mistake(
            "one-answer-wrong",
            "Your code is right for the other two answers, and wrong for this one. "
            "Look at the branch that handles it.",
            when=lambda attempt: (
                not attempt.failure.changed_argument
                and all(
                    t.passed != (t.given[1] == attempt.failure.given[1]) for t in attempt.trials
                )
            ),
        ),
    ],
)

# ---------------------------------------------------------------- play_trick


def _spectators(dice: Random) -> Iterator[Case]:
    def case(hand: list[Any], card: Any, *slips: str, showcase: bool = False) -> Case:
        note = f"The spectator thinks of `{card}`" + (
            ", and makes typing mistakes." if slips else "."
        )
        return Case(hand, typed=partial(Spectator, hand, card, slips), note=note, showcase=showcase)

    cards, numbers = some_cards(21, dice), list(range(61, 82))
    yield from (case(cards, card, showcase=card is cards[5]) for card in cards)
    yield from (case(numbers, card) for card in dice.sample(numbers, 4))
    for slips in (["4"], ["x", "0", ""], ["12", "-1", "two"]):
        cards = some_cards(21, dice)
        yield case(cards, dice.choice(cards), *slips)


NO_BOARD = Mistake(
    "no-table",
    "The spectator never saw a table with all 21 cards of this hand before a question. "
    "Print the table first and ask afterwards. Does the text from `format_board` get printed?",
)
TOO_MANY_ROUNDS = Mistake(
    "too-many-rounds",
    "Your program plays more than three rounds. The trick needs exactly three. Count the turns "
    "of your loop.",
)
KEEPS_QUIET = Mistake(
    "does-not-name-the-card",
    "Your program returns the right card, but it does not print that card at the end. "
    "The spectator must be told the same card that you return.",
)
ASKS_TWICE = Mistake(
    "asks-twice",
    "Your program asks the same question again after a good answer. Each call of `ask_column()` "
    "is a new question, so call it once a round and keep the result.",
)
NAMES_EVERY_ROUND = Mistake(
    "names-a-card-every-round",
    "Your program names a card after every round, before it can know. "
    "Move that line out of the loop.",
)


def _finds_and_names_the_card(trial: Trial) -> Objection:
    spectator = trial.typist
    if not spectator.rounds:
        return NO_BOARD
    if not same(trial.value, spectator.card):
        return DIFFERENT
    if len(spectator.boards) != ROUNDS:
        return TOO_MANY_ROUNDS if len(spectator.boards) > ROUNDS else "The trick has three rounds."
    if spectator.asked_twice:
        return ASKS_TWICE
    screens, last = trial.run.dialogue.screens, spectator.rounds[-1].reply
    ending = "".join(screens[last:]).splitlines()
    reveals = [line for line in ending if mentions(line, spectator.card, spectator.hand)]
    if not reveals:
        return KEEPS_QUIET
    earlier, secret = set("\n".join(screens[:last]).splitlines()), str(spectator.card)
    repeated = all(
        any(line.replace(secret, str(card)) in earlier for card in spectator.hand)
        for line in reveals
        if line.strip() != secret  # A bare card says nothing of what it is printed for.
    )
    return NAMES_EVERY_ROUND if repeated and reveals[-1].strip() != secret else None


def _shows_other_cards(trial: Trial) -> bool:
    shown = trial.run.dialogue.shown
    others = max(
        (set(flatten(cards_by_line(shown, pack))) for pack in (full_deck(), counting(21))), key=len
    )
    return len(others) >= 21 and not set(trial.typist.hand) <= others and not trial.typist.rounds


def _performs(id: str, explanation: str, symptom: Test) -> Mistake:
    """A mistake that shows with every spectator who types carefully."""
    return Mistake(
        id, explanation, when=lambda attempt: attempt.always(symptom, lambda t: not t.typist.clumsy)
    )


def _last_column(trial: Trial) -> list[Any]:
    last = trial.typist.rounds[ROUNDS - 1]
    return list(last.board[last.answer - 1])


def _uses_one_answer(trial: Trial) -> bool:
    spectator = trial.typist
    if len(spectator.rounds) == ROUNDS:
        column = spectator.rounds[-1].board[spectator.rounds[0].answer - 1]
        return bool(len(spectator.boards) == ROUNDS and trial.value == column[3])
    shows_more = last_board(trial.run.dialogue.screens[-1], spectator.hand) is not None
    if len(spectator.rounds) + spectator.guesses + spectator.repeats != 1:
        return False
    return shows_more or trial.value in _after_repeating(spectator.hand, spectator.rounds[0].answer)


def _after_repeating(hand: list[Any], chosen: int) -> set[Any]:
    """The 11th card after three rounds on one answer, for any order of the outer columns."""
    hands = [hand]
    for _ in range(ROUNDS):
        hands = [
            after for hand in hands for after in _right_hands(trick.deal_columns(hand), chosen)
        ]
    return {hand[10] for hand in hands}


def _misplaces_the_column(attempt: Attempt) -> bool:
    rounds = attempt.failure.typist.rounds
    return any(
        set(flatten([list(row) for row in zip(*after.board, strict=True)])[7:14])
        != set(before.board[before.answer - 1])
        for before, after in zip(rounds, rounds[1:], strict=False)
    ) and not same(attempt.failure.value, attempt.failure.expected)


USES_THE_ENGINE = Mistake(
    "uses-reference", "This hands the work to the kit's own trick. Write your own."
)

PLAY_TRICK = Exercise(
    reference=trick.play_trick,
    cases=_spectators,
    judge=_finds_and_names_the_card,
    expect=lambda trial: trial.typist.card,
    off_limits={Trick.choose: USES_THE_ENGINE},
    praise="Your program found all 21 cards, and typing mistakes did not put it off.",
    hints=[
        "One round is four steps: deal, show, ask, collect. You have a function for each.",
        "The hand that you collect in one round is the hand that you deal in the next.",
        "After three rounds the card is the 11th. Which index is that?",
        "Outline: welcome. Three times: deal `hand`, print the table, ask, and store the collected "
        "cards in `hand`. After the loop, print the 11th card and return it.",
    ],
    mistakes=[
        NEVER_ASKS,
        Mistake(
            "ignores-the-hand",
            "Your program deals a hand of its own, so the spectator's card is not on the table. "
            "Use the hand that arrives in the parameter.",
            when=lambda attempt: _shows_other_cards(attempt.failure),
        ),
        _performs(
            "reveals-the-top-card",
            "Your program names the top card of the last hand. In this trick the chosen column "
            "goes to the middle, and so does the card: it is the 11th.",
            lambda t: (
                t.value != t.expected == _last_column(t)[3]
                and t.value in (column[0] for column in t.typist.rounds[ROUNDS - 1].board)
            ),
        ),
        _performs(
            "returns-a-sentence",
            "Your function returns a sentence. Print the sentence, and return the card itself.",
            lambda t: str(t.expected) in t.value != str(t.expected),
        ),
        _performs(
            "returns-the-position",
            "Your function returns a position or an index. Return the card that lies there.",
            lambda t: t.value in (10, 11),
        ),
        _performs(
            "reveals-index-11",
            "Your program names the card just after the right one. Indexes start at 0, so "
            "`hand[11]` is the 12th card.",
            lambda t: t.value == _last_column(t)[4] and t.expected == _last_column(t)[3],
        ),
        _performs(
            "reveals-index-9",
            "Your program names the card just before the right one. Ten cards lie above the 11th.",
            lambda t: t.value == _last_column(t)[2] and t.expected == _last_column(t)[3],
        ),
        _performs(
            "drops-the-collected-hand",
            "Every round shows the same table, so the collected cards are never dealt. Keep what "
            "`collect_columns` returns, and deal that hand afresh inside the loop.",
            lambda t: len(t.typist.rounds) > 1 and len(t.typist.boards) == 1 and t.run.finished,
        ),
        _performs(
            "reuses-the-first-answer",
            "Your program uses the first answer in all three rounds. The card moves to another "
            "column, so ask in every round and collect with that new answer.",
            _uses_one_answer,
        ),
        _performs(
            "asks-before-showing",
            "Your program asks for a column before it has shown that round's table, so the "
            "spectator can only guess. In each round, print the table and then ask.",
            lambda t: t.typist.guesses and last_board(t.run.dialogue.shown, t.typist.hand),
        ),
        _performs(
            "shows-one-table",
            "Your program asks three times, but it shows the table only once. The spectator needs "
            "to see the new table in every round.",
            lambda t: len(t.typist.rounds) == 1 and t.typist.repeats == 2 and t.run.finished,
        ),
        _performs(
            "too-few-rounds",
            "Your program stops before the third round, while several cards still fit the "
            "answers. Count the turns of your loop: `range(1, 3)` gives only 1 and 2.",
            lambda t: 0 < len(t.typist.rounds) < ROUNDS and not t.typist.repeats and t.run.finished,
        ),
        _performs(
            "reveals-too-early",
            "Your program takes the 11th card of an earlier hand. Collect after the third answer "
            "too, and take the card from that last hand.",
            lambda t: (
                len(t.typist.boards) == ROUNDS
                and t.value in (t.typist.boards[0][1][3], t.typist.boards[-1][1][3])
            ),
        ),
        Mistake(
            "column-not-in-the-middle",
            "From one table to the next, the chosen column does not go to the middle of the hand. "
            "`collect_columns` needs the answer as the number 1, 2 or 3, which `ask_column` gives "
            "and `input` does not. Do not shuffle between rounds.",
            when=_misplaces_the_column,
        ),
        Mistake(
            "no-second-chance",
            "Your program works until the spectator mistypes. Anything but 1, 2 or 3 must bring "
            "the same question again. `ask_column` does that.",
            when=lambda attempt: attempt.failure.typist.clumsy,
        ),
        Mistake(
            "never-satisfied",
            "The spectator kept giving good answers, and your program kept asking. "
            "What is meant to end your loop?",
            when=lambda attempt: (
                attempt.failure.run.halt is Halt.INPUT and bool(attempt.failure.typist.rounds)
            ),
        ),
        NO_BOARD,
        TOO_MANY_ROUNDS,
        KEEPS_QUIET,
        ASKS_TWICE,
        NAMES_EVERY_ROUND,
    ],
)

# ---------------------------------------------------------------- shuffle_hand

LIBRARY_SHUFFLE = Mistake(
    "library-shuffle",
    "A library, such as `random.shuffle` or `random.sample`, does the mixing for you. That is "
    "wise in a real program, but this exercise is to write it by hand. `random.randint` is fine.",
)


def _fair_and_by_hand(trial: Trial) -> Objection:
    steps_a_shuffle = trial.run.steps / (len(trial.run.repeats) + 1)
    too_few_steps = len(trial.given[0]) >= 21 and steps_a_shuffle < 12
    return shuffles.judge_fairness(trial) or (LIBRARY_SHUFFLE if too_few_steps else None)


def _leaves_the_hand(attempt: Attempt) -> bool:
    return set(shuffles.orders(shuffles.sample(attempt, count=10))) == {tuple(range(21))}


def _shuffles(id: str, explanation: str, when: Any) -> Mistake:
    """A mistake in a shuffle that runs to its end."""
    return Mistake(id, explanation, when=lambda a: a.failure.run.finished and when(a))


SHUFFLE_HAND = Exercise(
    reference=trick.shuffle_hand,
    cases=lambda dice: [
        Case(counting(2), repeat=199),
        Case(counting(3), repeat=5999),
        Case(counting(4), repeat=3999),
        Case(some_numbers(7, dice), repeat=499),
        Case(some_cards(21, dice), repeat=499),
        Case(some_cards(52, dice), repeat=49),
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
        _shuffles(
            "overwrites-a-card",
            "One card has been written over another. After `hand[i] = hand[j]`, the old `hand[i]` "
            "is gone. Swap both in one statement, or keep the first in a variable.",
            lambda a: any(
                len(set(map(repr, hand))) < len(hand) == 21
                for (hand,) in shuffles.sample(a, count=10).run.repeats
            ),
        ),
        _shuffles(
            "returns-a-new-list",
            "Your function returns the shuffled cards in a new list. It must rearrange the list "
            "that it was given, so that the caller's own hand is shuffled.",
            lambda a: (
                isinstance(a.failure.value, list)
                and sorted(map(repr, a.failure.value)) == sorted(map(repr, a.failure.given[0]))
                and (a.failure.run.arguments == [[]] or _leaves_the_hand(a))
                and a.call(counting(21)) != counting(21)
            ),
        ),
        _shuffles(
            "never-shuffles",
            "The hand that your function was given does not change. Does a swap inside the loop "
            "really exchange two cards? And if you wrote `hand = ...`, that only moves the name to "
            "another list.",
            _leaves_the_hand,
        ),
        _shuffles(
            "reseeds",
            "Your function sets a seed each time, and the same seed gives the same numbers. "
            "Leave the seed alone inside a shuffle.",
            shuffles.reseeds,
        ),
        _shuffles(
            "no-chance",
            "Your function moves the cards in the same way every time. A shuffle needs chance.",
            shuffles.always_alike,
        ),
        _shuffles(
            "never-stays",
            "In your shuffle no card can stay where it was. In a fair one that sometimes happens. "
            "Let a card be swapped with itself. `randrange` leaves out its upper limit.",
            shuffles.never_stays,
        ),
        _shuffles(
            "an-end-never-moves",
            "The card at one end of the hand never moves. Both the loop and the random pick must "
            "be able to reach every index, from 0 to the last.",
            shuffles.an_end_never_moves,
        ),
        _shuffles(
            "swaps-with-any-position",
            "These are the counts that you get when a card may be swapped with any position. That "
            "disturbs cards that were already placed. Pick only from those not yet placed.",
            shuffles.swaps_with_any_position,
        ),
        _shuffles(
            "too-little-mixing",
            "Too many cards stay where they were, or beside their old neighbour, as after a cut or "
            "too few swaps. "
            "Give every position its own random pick.",
            shuffles.mixes_too_little,
        ),
        _shuffles(
            "empties-the-hand",
            "Your function takes the cards out of the hand, and never puts them back. `hand = ...` "
            "only moves the name to another list. `hand.extend(...)` fills the list itself.",
            lambda a: a.failure.run.arguments == [[]],
        ),
        Mistake(
            "picks-past-the-end",
            "Your shuffle sometimes picks an index past the end. Unlike `range`, `randint` can "
            "give its upper limit, and the last index is one less than the length.",
            when=lambda a: (
                a.failure.run.did_call(Random.randint)
                and a.failure.run.error.startswith("IndexError")
                and shuffles.sometimes_finishes(a)
            ),
        ),
        LIBRARY_SHUFFLE,
    ],
)

EXERCISES = (COLLECT_COLUMNS, PLAY_TRICK, SHUFFLE_HAND)
