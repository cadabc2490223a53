"""Workbook 07's `simulate`: one construct, one shuffle a hand, and an honest tally."""

from collections.abc import Callable
from typing import Any

from cardkit import blackjack
from cardkit.blackjack.dealer import BEST, STANDS_ON, play_hands
from cardkit.checker import Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import crashes
from cardkit.checker.exercise import Objection, matches_expected
from cardkit.checker.verdict import USES_REFERENCE
from cardkit.course.blackjack.spy_decks import SimulationStage
from cardkit.playing_cards import Card

_OWN_DECK = Mistake(
    "ignores-the-deck",
    "The deck that your function was given is never used. Do not make a new one. Work with the "
    "parameter, so that the caller can choose the deck.",
)
_CONSTRUCTS_AGAIN = Mistake(
    "constructs-for-each-hand",
    "The deck is constructed more than once. Once is enough, before the loop, because `shuffle` "
    "takes the dealt cards back.",
)
_NEVER_SHUFFLES = Mistake(
    "never-shuffles",
    "The deck is never shuffled. A call needs its round brackets: `deck.shuffle()`.",
)
_SHUFFLES_ONCE = Mistake(
    "shuffles-only-once",
    "The deck is shuffled only once, so it gets thinner with each hand and will soon run out. "
    "Every hand starts from all 52 cards. Which line belongs inside the loop?",
)
_SHUFFLES_LATE = Mistake(
    "shuffles-too-late",
    "The first hand is dealt from a deck that is still in order. Shuffle before each hand.",
)
_SHUFFLES_TWICE = Mistake(
    "shuffles-too-often", "One fair shuffle before each hand is enough. A second only costs time."
)
_PLAYS_TWICE = Mistake(
    "plays-twice",
    "More than one hand is dealt after a shuffle. Each call of `play_dealer` deals a new hand. "
    "Call it once, and keep the score in a variable.",
)
_WRONG_NUMBER = Mistake(
    "wrong-number-of-hands",
    "Your function does not play the number of hands that it was asked for. `range(hands)` gives "
    "exactly that many turns.",
)
_NOT_A_DICTIONARY = Mistake(
    "not-a-dictionary", "The result must be a dictionary, with a score for each key."
)


def _hands_dealt(trial: Trial) -> list[list[Card]]:
    """The cards that were dealt after each shuffle."""
    hands: list[list[Card]] = []
    for call in trial.stage.deck.calls:
        if call == "shuffle":
            hands.append([])
        elif isinstance(call, Card) and hands:
            hands[-1].append(call)
    return hands


def _misuse(trial: Trial) -> Objection:
    deck, wanted, hands = trial.stage.deck, trial.given[1], _hands_dealt(trial)
    calls = deck.calls
    if not calls:
        return _OWN_DECK if trial.value else "Your function does nothing with the deck."
    if calls.count("construct") > 1:
        return _CONSTRUCTS_AGAIN
    if not deck.dealt:
        return _WRONG_NUMBER if not hands else "Your function deals no cards from the deck."
    if not hands:
        return _NEVER_SHUFFLES
    if calls[calls.index(deck.dealt[0]) - 1] != "shuffle":
        return _SHUFFLES_LATE
    if trial.stage.cut_short:
        return _WRONG_NUMBER
    if not all(hands):
        return _SHUFFLES_TWICE
    if any(_is_more_than_a_hand(hand) for hand in hands):
        return _SHUFFLES_ONCE if len(hands) == 1 < wanted else _PLAYS_TWICE
    return _WRONG_NUMBER if len(hands) != wanted else None


def _is_more_than_a_hand(cards: list[Card]) -> bool:
    """Whether a whole second hand follows the first. A dealer's own slip adds less."""
    ends = (n for n in range(len(cards) + 1) if blackjack.hand_value(cards[:n]) >= STANDS_ON)
    rest = cards[next(ends, len(cards)) :]
    return any(blackjack.hand_value(rest[:n]) >= STANDS_ON for n in range(len(rest) + 1))


def _judge(trial: Trial) -> Objection:
    if misuse := _misuse(trial):
        return misuse
    if trial.value is not None and not isinstance(trial.value, dict):
        return _NOT_A_DICTIONARY
    return matches_expected(trial)


def _tallies(id: str, explanation: str, wrong: Callable[[list[int]], dict[Any, Any]]) -> Mistake:
    """A mistake that uses the deck rightly, and turns the hands' scores into `wrong(scores)`."""

    def symptom(trial: Trial) -> bool:
        scores = [blackjack.hand_value(hand) for hand in _hands_dealt(trial)]
        return not _misuse(trial) and trial.value == wrong(scores)

    return Mistake(id, explanation, when=lambda a: a.always(symptom, lambda t: t.run.finished))


SIMULATE = Exercise(
    reference=blackjack.simulate,
    stage=SimulationStage,
    cases=lambda rng: [
        *(Case(1, hands) for hands in (1, 2, 3, 12)),
        *(Case(rng.getrandbits(32), hands) for hands in (rng.randint(20, 40), 200)),
    ],
    judge=_judge,
    off_limits={blackjack.simulate_fast: USES_REFERENCE, play_hands: USES_REFERENCE},
    praise="One construct, one shuffle before each hand, and every hand counted.",
    hints=[
        "Sort the jobs into two groups: those done once, and those done for every hand.",
        "The lesson's tally of dice has the same shape. Here one turn is a shuffle and a hand.",
        "Outline: construct the deck, and make a count of 0 for each score from 17 to 26. For "
        "each hand: shuffle, play, and add 1 to that score's count. Return the counts.",
    ],
    mistakes=[
        Mistake(
            "never-constructs",
            "The deck that your function is given is still empty. Construct it first.",
            when=lambda a: (
                crashes("^IndexError")(a) and "construct" not in a.failure.stage.deck.calls
            ),
        ),
        Mistake(
            "keeps-the-none",
            "Your deck has become `None`. `construct_deck` and `shuffle` change the deck itself, "
            "and return nothing. Call each on a line of its own, with no `=`.",
            when=crashes(r"^AttributeError: 'NoneType' object has no attribute '(deal|shuffle)'"),
        ),
        Mistake(
            "missing-key",
            "A score has no count yet when your code tries to add to it. Start every score from "
            "17 to 26 at 0, before the loop. `range` leaves out its upper limit.",
            when=crashes(r"^KeyError: \d\d$"),
        ),
        _tallies(
            "resets-the-tally",
            "Only the last hand is counted. Are the counts made afresh inside the loop?",
            lambda scores: {scores[-1]: 1},
        ),
        _tallies(
            "count-stuck-at-one",
            "No count ever gets past 1. Add 1 to the old count, with `+=`. `= 1` and `=+ 1` both "
            "replace it.",
            lambda scores: dict.fromkeys(scores, 1),
        ),
        _tallies(
            "first-count-is-zero",
            "Every count is 1 too small. When a score comes for the first time, that hand counts.",
            lambda scores: {s: scores.count(s) - 1 for s in scores if scores.count(s) > 1},
        ),
        _tallies(
            "leaves-out-busts",
            "The hands that went over 21 are not counted. Each of 22 to 26 has its own count.",
            lambda scores: {score: scores.count(score) for score in scores if score <= BEST},
        ),
        _tallies(
            "text-keys",
            'Your keys are text, such as `"17"`. Use the score itself, which is a number.',
            lambda scores: {str(score): scores.count(score) for score in scores},
        ),
        _OWN_DECK,
        _CONSTRUCTS_AGAIN,
        _NEVER_SHUFFLES,
        _SHUFFLES_ONCE,
        _SHUFFLES_LATE,
        _SHUFFLES_TWICE,
        _PLAYS_TWICE,
        _WRONG_NUMBER,
        _NOT_A_DICTIONARY,
    ],
)
