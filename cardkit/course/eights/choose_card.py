"""`choose_card`. It often has several right answers."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

from cardkit import eights
from cardkit.authoring import Case, Exercise, Mistake, Symptom, Trial
from cardkit.course.common.hands import is_eight, nearest
from cardkit.course.common.mistakes import NUMBER_FOR_RANK, fails_only, is_wrong
from cardkit.course.eights.pile_rules import CARD_ERRORS, Rule, on_pile, some_piles, wrong_rules
from cardkit.playing_cards import Card, cards


def _turns(rng: Random) -> Iterator[Case]:
    hands = ["3H", "5C", "8S", "2C", "2C 3H", "3H 2C", "8S 3H", "3H 8S", "8S 5C", "5C 8S"]
    hands += ["2C 8S", "8S 2C", "2C KD", "8H", "8H 3H", "3H 8H", "8H 5C", "8S 8D", "3H 5C"]
    yield from (on_pile(cards(hand), top="5H") for hand in hands)
    for hand in ("2H", "2S", "2C", "8D", "2S 3H", "8D 3H", "3H 8D", "8H 3H", "2S 8D"):
        yield on_pile(cards(hand), top="8S", suit="H")
    for three in ("2C 8S 3H", "KD 8H 5C"):
        yield from (on_pile(list(hand), top="5H") for hand in permutations(cards(three)))
    for top, suit, deck in some_piles(30, rng):
        yield on_pile(deck[: rng.randint(3, 9)], top=top, suit=suit)


def _playable(trial: Trial, rule: Rule = eights.is_playable) -> list[Card]:
    return [card for card in trial.before.hand if rule(card, trial.before.top, trial.before.suit)]


def _best_cards(trial: Trial) -> Sequence[Card | None]:
    playable = _playable(trial)
    if not playable:
        return [None]
    return [card for card in playable if not is_eight(card)] or playable


def _chooses_by(rule: Rule) -> Symptom:
    def symptom(trial: Trial) -> bool:
        playable = _playable(trial, rule)
        return trial.finished and (trial.value in playable if playable else trial.value is None)

    return symptom


def _spends_an_eight(trial: Trial) -> bool:
    return is_eight(trial.value) and trial.value in trial.before.hand


def _spends_a_matching_eight(trial: Trial) -> bool:
    top, suit = trial.before.top, trial.before.suit
    return _spends_an_eight(trial) and (trial.value.suit == suit or is_eight(top))


def _can_play(trial: Trial) -> bool:
    return trial.expected is not None


def _goes_by_the_first_card(trial: Trial) -> bool:
    """The result is the first card if that is playable, and otherwise no match is found."""
    card = trial.before.hand[0]
    found = card if card in _playable(trial) else None
    return trial.finished and trial.value == found


EXERCISE = Exercise(
    reference=eights.choose_card,
    cases=_turns,
    expect=lambda trial: nearest(trial, _best_cards(trial)),
    hints=[
        "The bot has a first choice, a second choice and a last one. Say the three in words.",
        "You know that an eight is needed only after you have looked at every card in the hand.",
        "`is_playable` is true for an eight too. So the first choice needs two tests: playable, "
        "and not an eight.",
        "Outline: a first loop returns any card that is playable and is not an eight. After it, "
        "a second loop returns any eight. After both, return `None`.",
    ],
    mistakes=[
        Mistake(
            "spends-a-matching-eight",
            "Your code plays an eight that matches the suit or the top card, although another "
            "card can be played. Such an eight is still an eight, so save it. Can an eight get "
            "through your test for a match?",
            symptom=_spends_a_matching_eight,
        ),
        Mistake(
            "spends-an-eight",
            "Your code plays an eight although another card can be played. Look through the whole "
            "hand for such a card first.",
            symptom=_spends_an_eight,
            advice={
                r"[=!]= 8\b": (
                    'An eight\'s rank is the text `"8"`, which is not equal to the number.'
                ),
                r"\bis_playable\(": "`is_playable` is true for an eight too.",
            },
        ),
        Mistake(
            "never-plays-an-eight",
            "Your code keeps an eight even when no other card can be played. Then it is time to "
            "play it.",
            in_every_trial=lambda t: t.finished and t.value is None,
            among=lambda t: is_eight(t.expected),
            when=fails_only(lambda t: is_eight(t.expected)),
            advice=NUMBER_FOR_RANK,
        ),
        *wrong_rules(_chooses_by),
        Mistake(
            "first-card-decides",
            "Your code gives up if the first card cannot be played. A later card may fit. Give "
            "`None` only after you have looked at every card.",
            in_every_trial=_goes_by_the_first_card,
        ),
        Mistake(
            "returns-an-index",
            "Your result says where the card is in the hand. Return the card itself.",
            in_every_trial=lambda t: (
                type(t.value) is int and t.value in map(t.before.hand.index, _playable(t))
            ),
            among=_can_play,
        ),
        Mistake(
            "not-the-card",
            "Your result is `True`, or a piece of text. Return the card itself, so that the "
            "game can take it out of the hand.",
            in_every_trial=lambda t: t.value is True or isinstance(t.value, str),
            among=_can_play,
        ),
        Mistake(
            "nothing-to-play",
            "Your code works until no card can be played. The result must be `None` then. What "
            "does your code do when it has found nothing?",
            in_every_trial=lambda t: not _can_play(t),
            among=is_wrong,
        ),
        Mistake(
            "loses-the-eight",
            "Your code works until an eight is the only card that can be played. It should return "
            "that card then. What becomes of an eight that your code has found?",
            in_every_trial=lambda t: t.finished and is_eight(t.expected),
            among=is_wrong,
        ),
        Mistake(
            "accepts-any-card",
            "Your code picks a card that cannot be played. Which test lets it through?",
            in_every_trial=lambda t: t.value in t.before.hand,
            show=lambda t: t.value not in _playable(t),
            advice={
                r"\bis_playable\(": (
                    "`is_playable` takes the card, `top` and `suit`, in that order."
                )
            },
        ),
        *CARD_ERRORS,
    ],
)
