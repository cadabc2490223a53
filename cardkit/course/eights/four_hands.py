"""Workbook 08's `deal_hands`, which must take the cards as well as return them."""

from collections.abc import Iterator
from random import Random
from typing import Any

from cardkit import eights
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.checker.exercise import DIFFERENT, Objection
from cardkit.course.eights.stock_stage import (
    WRONG_STOCK,
    StockStage,
    are_cards,
    change,
    result,
    same_cards,
    shortened,
)
from cardkit.course.hands import some_cards
from cardkit.course.symptoms import habit
from cardkit.eights.rules import HAND_SIZE, PLAYERS
from cardkit.playing_cards import Card, full_deck
from cardkit.report import Panel
from cardkit.runner.values import flatten
from cardkit.views.common.pictures import picture

_DEALT = PLAYERS * HAND_SIZE
_MOST_HANDS_SHOWN = 7


def _stocks(rng: Random) -> Iterator[Case]:
    """The first stocks are in order, so that a reader can see where each card came from."""
    stocks = [full_deck()[:size] for size in (26, _DEALT, 52)]
    stocks += [some_cards(size, rng) for size in (25, 31, 40, 52, 52)]
    note = "The top 24 cards may be shared out in any way, six to each of the four hands."
    return (Case(stock, note=note) for stock in stocks)


def _are_hands(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(are_cards, value))


def _shape(trial: Trial) -> list[int]:
    return [len(hand) for hand in trial.value] if _are_hands(trial.value) else []


def _four_of_six(trial: Trial) -> bool:
    return _shape(trial) == [HAND_SIZE] * PLAYERS


def _has_the_top_cards(trial: Trial) -> bool:
    return same_cards(flatten(trial.value), trial.given[0][:_DEALT])


def _right_hands(trial: Trial) -> bool:
    return _four_of_six(trial) and _has_the_top_cards(trial)


def _nearest_right_hands(trial: Trial) -> list[list[Card]]:
    """Deal one card at a time or six at a time, whichever is closer to the answer."""
    top = trial.given[0][:_DEALT]
    in_turn = [top[seat::PLAYERS] for seat in range(PLAYERS)]
    in_sixes = [top[start : start + HAND_SIZE] for start in range(0, _DEALT, HAND_SIZE)]
    return in_turn if flatten(trial.value)[:2] == in_turn[0][:2] else in_sixes


def _left(trial: Trial) -> Any:
    return trial.run.arguments[0]


def _right_stock(trial: Trial) -> bool:
    return bool(_left(trial) == trial.given[0][_DEALT:])


def _judge(trial: Trial) -> Objection:
    if not _right_hands(trial):
        return DIFFERENT
    return None if _right_stock(trial) else WRONG_STOCK


def _hands_panel(title: str, hands: list[list[Card]], allowed: list[Card]) -> Panel:
    """A cross marks a card that is not one of those allowed, or that was dealt twice."""
    dealt = flatten(hands)
    sound = [card for card in allowed if dealt.count(card) == 1]
    drawing = picture(hands, lambda _, card: None if card in sound else "cross", count_from=0)
    return title, "\n".join(shortened(hand, HAND_SIZE + 2) for hand in hands), drawing


class _DealStage(StockStage):
    def rows(self, trial: Trial) -> Iterator[list[Panel]]:
        stock = trial.given[0]
        yield change("Stock", stock, _left(trial), stock[_DEALT:], _right_stock(trial))
        if _right_hands(trial):
            yield [("Result (right)", "four hands of six", None)]
            return
        yours = result(trial, right=False)[0]
        if _are_hands(trial.value) and 1 < len(trial.value) <= _MOST_HANDS_SHOWN:
            yours = _hands_panel("Your result", trial.value, stock[:_DEALT])
        yield [yours, _hands_panel("One right result", trial.expected, stock)]


def _full(trial: Trial) -> bool:
    return len(trial.given[0]) == 52


def _deals(id: str, explanation: str, symptom: Test) -> Mistake:
    """A mistake that shows on every full deck. A shorter stock may run out and hide it."""

    def clear(trial: Trial) -> bool:
        return bool(symptom(trial)) and (trial.run.finished or _full(trial))

    return Mistake(id, explanation, when=lambda attempt: attempt.always(clear, _full))


def _leaves_gaps(attempt: Attempt) -> Trial | None:
    """Every full deck loses its top card and the same scattered others, so it is not chance."""

    def places(trial: Trial) -> list[int]:
        return [trial.given[0].index(card) for card in _left(trial)]

    def symptom(trial: Trial) -> bool:
        left = places(trial)
        gaps = left == sorted(left) and 0 < left[0] < len(trial.given[0]) - len(left)
        return gaps and all(places(other) == left for other in attempt.trials if _full(other))

    return attempt.always(symptom, _full)


def _dealt(trial: Trial) -> list[Any]:
    return flatten(trial.value) if trial.run.finished else []


DEAL_HANDS = Exercise(
    reference=eights.deal_hands,
    cases=_stocks,
    judge=_judge,
    expect=_nearest_right_hands,
    stage=_DealStage,
    in_place=True,
    hints=[
        "Deal to one player first. How do you move the top card of the stock into a hand?",
        "`stock.pop(0)` does two things: it takes the top card out, and gives it to you.",
        "Six cards for each of four players needs one loop inside another. Each hand needs its "
        "own `[]`.",
        "Outline: start an empty list of hands. Four times: make an empty hand, move six cards "
        "from the stock into it, and append it to the hands. After the loops, return the hands.",
    ],
    mistakes=[
        habit(
            "stock-not-changed",
            "The hands are right, but their cards are still in the stock. A slice only copies "
            "cards, and `stock = ...` only moves the name to another list. `pop` changes "
            "the list itself.",
            lambda t: _right_hands(t) and _left(t) == t.given[0],
        ),
        habit(
            "wrong-end",
            "Your cards come from the bottom of the stock. The top is index 0, and `pop()` with "
            "nothing in its brackets takes the last card.",
            lambda t: same_cards(_dealt(t), t.given[0][-_DEALT:]),
        ),
        habit(
            "one-list-four-times",
            "Every player has all the cards. `[[]] * 4` makes one list that is used four times, "
            "and so does a `hand = []` that stands before the loop. Each hand needs its own new "
            "`[]`.",
            lambda t: _shape(t) == [_DEALT] * PLAYERS and t.value == t.value[:1] * PLAYERS,
        ),
        habit(
            "same-cards-again",
            "The same card is dealt more than once. Reading `stock[0]`, or a slice, leaves the "
            "cards where they are. A card must leave the stock before the next one is dealt.",
            lambda t: _four_of_six(t) and len(set(_dealt(t))) < _DEALT,
        ),
        habit(
            "one-flat-list",
            "Your result is one list of 24 cards. It should be a list that holds four lists. "
            "`+` and `extend` join lists into one, while `append` keeps each hand apart.",
            lambda t: are_cards(t.value) and _has_the_top_cards(t),
        ),
        habit(
            "six-hands-of-four",
            "Your code deals six hands of four cards. There are four players, and each gets six "
            "cards. Which of your loops counts the players?",
            lambda t: _shape(t) == [PLAYERS] * HAND_SIZE,
        ),
        habit(
            "extra-brackets",
            "The right cards are there, but inside one list too many. Do you `append` a slice, "
            "which is already a list? Or are there extra square brackets?",
            lambda t: _has_the_top_cards(t) and not are_cards(t.value) and not _are_hands(t.value),
        ),
        habit(
            "returns-the-stock-too",
            "Your function returns the stock together with the hands. Return only the hands. The "
            "caller already has the stock, and sees every change that you make to that list.",
            lambda t: len(t.value) in (2, PLAYERS + 1) and t.given[0][_DEALT:] in t.value,
        ),
        habit(
            "returns-a-dictionary",
            "Your hands are in a dictionary. Return a list of the four hands, so that a player's "
            "seat is the index of that player's hand.",
            lambda t: isinstance(t.value, dict) and _are_hands(list(t.value.values())),
        ),
        _deals(
            "skips-the-top-card",
            "Your code never deals the top card. The top of the stock is index 0, and not 1.",
            lambda t: same_cards(_dealt(t), t.given[0][1 : _DEALT + 1]),
        ),
        Mistake(
            "removes-while-counting",
            "Your code skips cards. When a card leaves a list, the others slide up, so the next "
            "card is at index 0 again. Does your index grow? Or do you loop over the stock "
            "while you take cards out of it?",
            when=_leaves_gaps,
        ),
        _deals(
            "deals-the-whole-stock",
            "Your code deals until the stock is used up. Stop when each player has six cards. "
            "The other cards stay in the stock.",
            lambda t: _shape(t) and same_cards(_dealt(t), t.given[0]),
        ),
        _deals(
            "wrong-hand-size",
            "Each player should get six cards, and yours get another number. Count the turns of "
            "your loop: `range(6)` has six, and `range(1, 6)` has five. Is the line that adds a "
            "card inside that loop?",
            lambda t: _shape(t) == _shape(t)[:1] * PLAYERS and _shape(t)[0] not in (0, HAND_SIZE),
        ),
        _deals(
            "wrong-number-of-hands",
            "There should be four full hands. Count the turns of your loop: `range(4)` has four, "
            "and `range(1, 4)` has three. Is each hand added once, inside that loop?",
            lambda t: set(_shape(t)) - {0} == {HAND_SIZE} and not _four_of_six(t),
        ),
        _deals(
            "returns-one-hand",
            "Your function returns a single hand. It should return a list of all four hands.",
            lambda t: are_cards(t.value) and len(t.value) == HAND_SIZE,
        ),
        _deals(
            "mixes-the-stock",
            "Your code changes the order of the stock, or picks cards from all over it. In a game "
            "it has been shuffled already. Deal from the top, and leave the rest in its order.",
            lambda t: (
                _four_of_six(t)
                and same_cards(_dealt(t) + _left(t), t.given[0])
                and not _right_stock(t)
            ),
        ),
        habit(
            "hands-are-empty",
            "All your hands are empty. Do the cards go into these lists? Or is a hand emptied "
            "after you have added it? `append` keeps the list itself, and not a copy.",
            lambda t: _shape(t) == [0] * PLAYERS,
        ),
        habit(
            "card-replaces-hand",
            "Each player has a single card in place of a list of cards. `hand = card` replaces "
            "the hand. `append` adds a card to it.",
            lambda t: are_cards(t.value) and len(t.value) == PLAYERS and _right_stock(t),
        ),
        habit(
            "no-such-hand",
            "Have you made the four empty hands before you deal cards into them? And does the "
            "index of a hand stay between 0 and 3?",
            lambda t: (
                t.run.error == "IndexError: list index out of range"
                and len(t.given[0]) - len(_left(t)) <= PLAYERS + 1
            ),
        ),
        WRONG_STOCK,
    ],
)
