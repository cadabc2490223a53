"""Workbook 07: the dealer, and many hands of her play."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from numbers import Real
from random import Random
from typing import Any

from cardkit import blackjack
from cardkit.blackjack import hand_value
from cardkit.blackjack.dealer import BEST, SCORES, STANDS_ON, Deck, hard_value, is_soft
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import crashes
from cardkit.checker.exercise import DIFFERENT, Objection, matches_expected
from cardkit.course.blackjack.hand_values import HAND_VALUE
from cardkit.course.blackjack.plotting import PLOT_RESULTS
from cardkit.course.blackjack.simulation import SIMULATE
from cardkit.course.blackjack.spy_decks import StackedStage
from cardkit.course.hands import some_cards
from cardkit.playing_cards import Card, cards

Hand = list[Card]
# Rounding to one decimal place is fine.
_SLACK = 0.0500001


def _stacks(rng: Random) -> Iterator[Case]:
    stacks = ["10H 9S", "10H 7S 2D", "10H 6S 5D", "10H 6S KD", "10H 5S 7D", "AH 6S 2D", "AH KS"]
    stacks += ["AH 5S 10D 4C", "AH AS 5D", "5H 6S AD 9C", "10H 6S AD", "2H 3S 4D 2C 3H 2S 9D"]
    stacks += ["10H 6S 7D", "10H 6S 8D", "10H 6S 9D", "2H 2S 2D 2C 3H AH AS AD AC 3S"]
    yield from (Case(cards(stack)) for stack in stacks)
    yield from (Case(some_cards(7, rng)) for _ in range(25))


def _dealer(
    draws: Callable[[Hand], bool] = lambda hand: hand_value(hand) < STANDS_ON,
    score: Callable[[Hand], Any] = hand_value,
) -> Callable[[Deck], Any]:
    def play(deck: Deck) -> Any:
        hand: Hand = []
        while draws(hand):
            hand.append(deck.deal())
        return score(hand)

    return play


def _standing_on(
    enough: int, value: Callable[[Hand], int] = hand_value, most_cards: int = 52
) -> Callable[[Deck], Any]:
    return _dealer(lambda hand: value(hand) < enough and len(hand) < most_cards, value)


def _card_by_card(hand: Hand) -> int:
    return sum(hand_value([card]) for card in hand)


def _piling_up(hand: Hand) -> int:
    return sum(hand_value(hand[: count + 1]) for count in range(len(hand)))


_HANDLES_THE_DECK = Mistake(
    "shuffles-the-deck",
    "Your function shuffles or constructs the deck. The caller has done that. Only deal from it.",
)
_OWN_DECK = Mistake(
    "ignores-the-deck",
    "No card was dealt from the deck that your function was given. Take each card with "
    "`deck.deal()`.",
)
_DRAWS_TOO_MANY = Mistake(
    "draws-a-spare-card",
    "The score is right, but a card too many has left the deck. Each `deck.deal()` takes a card, "
    "so call it only when the dealer needs one.",
)


def _judge_dealer(trial: Trial) -> Objection:
    deck = trial.stage.deck
    if deck.calls != deck.dealt:
        return _HANDLES_THE_DECK
    if not deck.dealt and trial.value is not None:
        return _OWN_DECK
    if objection := matches_expected(trial):
        return objection
    spare = any(hand_value(deck.dealt[:n]) >= STANDS_ON for n in range(len(deck.dealt)))
    return _DRAWS_TOO_MANY if spare else None


def _busts_alike(attempt: Attempt) -> Trial | None:
    busts = [trial for trial in attempt.trials if trial.expected > BEST]
    others_pass = all(trial.passed for trial in attempt.trials if trial.expected <= BEST)
    alike = all(trial.run.finished and trial.value == busts[0].value for trial in busts)
    return next((t for t in busts if not t.passed), None) if others_pass and alike else None


PLAY_DEALER = Exercise(
    reference=blackjack.play_dealer,
    stage=StackedStage,
    cases=_stacks,
    judge=_judge_dealer,
    hints=[
        "The dealer has no choices to make. When does she draw, and when does she stop?",
        "Keep her cards in a list, and ask `hand_value` about the whole list each time.",
        "Outline: start with an empty hand. While its value is under 17, deal a card into it. "
        "Return the hand's value.",
    ],
    mistakes=[
        Mistake(
            "stands-on-16",
            "Your dealer stops at 16. She must draw until she has 17 or more.",
            like=[_standing_on(16)],
        ),
        Mistake(
            "draws-on-17",
            "Your dealer draws at 17. That is enough, so she stops. Look at your `<` or `<=`.",
            like=[_standing_on(18)],
        ),
        Mistake(
            "draws-on-soft-17",
            "Your dealer draws at 17 when an ace is counting 11. Some casinos play that way, but "
            "ours stops at every 17.",
            like=[_dealer(lambda hand: hand_value(hand) < STANDS_ON + is_soft(hand))],
        ),
        Mistake(
            "plays-for-21",
            "Your dealer goes on towards 21. She has a fixed rule, and stops at 17 or more.",
            like=[_standing_on(BEST), _standing_on(BEST + 1)],
        ),
        Mistake(
            "adds-card-by-card",
            "Your total is added up a card at a time, so an ace can never change its worth. Keep "
            "the cards in a list, and value the whole hand after each new one.",
            like=[_standing_on(STANDS_ON, _card_by_card), _standing_on(STANDS_ON, hard_value)],
        ),
        Mistake(
            "counts-cards-again",
            "`hand_value` already adds up the whole hand. Adding that to a total counts the "
            "earlier cards again. Use `=`, and not `+=`.",
            like=[_standing_on(STANDS_ON, _piling_up)],
        ),
        Mistake(
            "draws-once-at-most",
            "Your dealer stops while she is still under 17. She may need many cards. `if` asks "
            "once. `while` keeps asking, unless a `return` inside it ends the function.",
            like=[_standing_on(STANDS_ON, most_cards=n) for n in (1, 2, 3)],
        ),
        Mistake(
            "returns-the-hand",
            "Your function returns the cards. The caller wants their value, as a number.",
            like=[_dealer(score=list)],
        ),
        Mistake(
            "busts-all-alike",
            "Every bust hand gets the same result. The table has a row for each of 22 to 26, so "
            "return the real score.",
            when=_busts_alike,
        ),
        Mistake(
            "value-never-updated",
            "Your dealer draws until the deck is empty. Is the value worked out again after each "
            "card, and does each card go into the hand?",
            when=lambda a: a.always(
                lambda t: len(t.stage.deck.dealt) == 52, lambda t: not t.passed
            ),
        ),
        Mistake(
            "deal-not-called",
            "No card leaves the deck. `deck.deal` only names the method. A call needs its round "
            "brackets.",
            when=crashes(r"^AttributeError: '(function|method)' object"),
        ),
        _HANDLES_THE_DECK,
        _OWN_DECK,
        _DRAWS_TOO_MANY,
    ],
)


def _is_near(got: Any, wanted: dict[int, float], slack: float = _SLACK) -> bool:
    """Whether a result has these shares. A score with no hands may be listed or not."""
    if not isinstance(got, dict) or not all(isinstance(v, Real | Decimal) for v in got.values()):
        return False
    return all(abs(float(got.get(key, 0)) - wanted.get(key, 0)) <= slack for key in {*got, *wanted})


def _shares(id: str, explanation: str, *wrong: Callable[[int, dict[int, int]], float]) -> Mistake:
    """A mistake that turns each count into `wrong(count, counts)`, for one of `wrong`."""

    def fits(trial: Trial, share: Callable[[int, dict[int, int]], float]) -> bool:
        counts = trial.given[0]
        wanted = {score: share(count, counts) for score, count in counts.items()}
        return _is_near(trial.value, wanted, min(0.0051, max(wanted.values()) / 10))

    def when(attempt: Attempt) -> Trial | None:
        found = (attempt.always(partial(fits, share=share)) for share in wrong)
        return next(filter(None, found), None)

    return Mistake(id, explanation, when=when)


def _total(counts: dict[int, int]) -> int:
    return sum(counts.values())


def _counts(rng: Random) -> Iterator[Case]:
    yield from map(Case, ({17: 1, 20: 7}, {19: 5}, {18: 1, 21: 0, 25: 2}))
    for most in (9, 20_000):
        yield Case({score: rng.randint(1, most) for score in rng.sample(SCORES, len(SCORES))})


def _running_total(trial: Trial) -> bool:
    counts, so_far = trial.given[0], 0
    return _is_near(trial.value, {k: 100 * n / (so_far := so_far + n) for k, n in counts.items()})


PERCENTAGES = Exercise(
    reference=blackjack.percentages,
    cases=_counts,
    judge=lambda trial: None if _is_near(trial.value, trial.expected) else DIFFERENT,
    hints=[
        "3 hands out of 12 are 25 percent. Which two steps lead from 3 and 12 to 25?",
        "You need the number of all the hands first. `counts.values()` gives the counts alone.",
        "Outline: add up the counts. Make a new dictionary. For each score, store 100 times its "
        "count, divided by the total. Return the new dictionary.",
    ],
    mistakes=[
        _shares(
            "floored",
            "The part after the decimal point is lost. `//` and `int` cut it off, and `round` "
            "with one argument rounds it away. `/` keeps it.",
            lambda n, counts: 100 * n // _total(counts),
            lambda n, counts: 100 * (n // _total(counts)),
            lambda n, counts: round(100 * n / _total(counts)),
        ),
        _shares(
            "not-times-100",
            "These are shares of 1. A percentage is a share of 100.",
            lambda n, counts: n / _total(counts),
        ),
        _shares(
            "fixed-total",
            "Your function takes it for granted that 100,000 hands were played. Add up the counts "
            "to find the real number.",
            lambda n, counts: n / 1000,
        ),
        _shares(
            "divides-by-the-number-of-scores",
            "Your code divides by the number of scores, which is what `len` gives. It needs the "
            "number of hands: the sum of the counts.",
            lambda n, counts: 100 * n / len(counts),
        ),
        _shares(
            "adds-up-the-keys",
            "Your total is the sum of the scores. `sum(counts)` and `for ... in counts` both go "
            "through the keys. The counts are the values.",
            lambda n, counts: 100 * n / sum(counts),
        ),
        Mistake(
            "expects-every-score",
            "Some scores may be missing from the counts. Loop over the dictionary itself, which "
            "gives just the keys that it has.",
            when=lambda a: crashes("^KeyError")(a) and a.trials[-1].passed,
        ),
        Mistake(
            "total-not-finished",
            "Each count is divided by the total so far. Finish adding up before you divide.",
            when=lambda attempt: attempt.always(_running_total),
        ),
        Mistake(
            "returns-text",
            "Your percentages are text. Return numbers, so that a chart can draw them. The `%` "
            "sign can be added when they are printed.",
            when=lambda a: a.always(lambda t: {type(v) for v in t.value.values()} == {str}),
        ),
        Mistake(
            "not-a-dictionary",
            "The result must be a dictionary with the same keys, so that each percentage keeps "
            "its score.",
            when=lambda a: a.always(lambda t: isinstance(t.value, list | float)),
        ),
    ],
)

EXERCISES = (HAND_VALUE, PLAY_DEALER, SIMULATE, PERCENTAGES, PLOT_RESULTS)
