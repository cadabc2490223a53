"""Workbook 09's `choose_suit` and `choose_card`. Each often has several right answers."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from random import Random
from typing import Any

from cardkit import eights
from cardkit.checker import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.course.eights.matching import (
    CARD_HAS_NO_INDEX,
    RANK_IS_TEXT,
    SUIT_IS_A_LETTER,
    Rule,
    is_eight,
    on_pile,
    some_piles,
    wrong_rules,
)
from cardkit.course.hands import some_cards
from cardkit.course.symptoms import habit, is_wrong, lapse
from cardkit.eights.rules import WILD
from cardkit.playing_cards import RANKS, SUIT_SPELLINGS, SUITS, Card, cards


def _nearest(trial: Trial, allowed: Sequence[Any]) -> Any:
    """One of the right answers: if possible, the one that was returned, or else printed."""
    printed = re.findall(r"[♣♢♡♠]?\w+", trial.run.dialogue.shown)
    returned = [one for one in allowed if one == trial.value]
    return (returned or [one for one in allowed if str(one) in printed] or allowed)[0]


# ---------------------------------------------------------------- choose_suit

_NO_TIES = cards("2C 3D 4H 5S 6D 7H 9S 10H JS QS")


def _leftovers(rng: Random) -> Iterator[Case]:
    hands = ["4H", "4C 2D 3D", "2C 3C KS", "2H 9S 5H", "KD 2S 3S", "4D 9H"]
    yield from (Case(cards(hand)) for hand in hands)
    yield Case([], note="The eight was the last card, so the hand is empty. Any suit is right.")
    yield from (Case(cards(hand)) for hand in ("8D", "8C 3H 5H", "8S 2S 3D", "2C 8D 8H 5S 6S"))
    ranks = [rank for rank in RANKS if rank != WILD]
    shapes = [*product(range(3), repeat=len(SUITS)), *permutations((1, 2, 3, 4))]
    for counts in sorted(filter(any, shapes), key=sum):
        suits = zip(SUITS, counts, strict=True)
        hand = [Card(rank, suit) for suit, count in suits for rank in rng.sample(ranks, count)]
        yield Case(rng.sample(hand, len(hand)))
    yield from (Case(some_cards(size, rng)) for size in (5, 6, 8, 11, 15, 20))


def _counts(trial: Trial) -> list[dict[str, int]]:
    """How many cards each suit has, with the eights and without them."""
    hands = trial.given[0], [card for card in trial.given[0] if not is_eight(card)]
    return [{suit: sum(card.suit == suit for card in hand) for suit in SUITS} for hand in hands]


def _commonest(trial: Trial) -> list[str]:
    best = [suit for n in _counts(trial) for suit in SUITS if n[suit] == max(n.values())]
    return list(dict.fromkeys(best))


def _nothing_to_count(trial: Trial) -> bool:
    return all(map(is_eight, trial.given[0]))


def _no_eights(trial: Trial) -> bool:
    return bool(trial.given[0]) and not any(map(is_eight, trial.given[0]))


def _names(id: str, explanation: str, *symptoms: Test) -> Mistake:
    """A mistake that shows whenever there are cards to count, and no eights to blur the count."""
    return habit(id, explanation, *symptoms, among=_no_eights)


def _first_of(order: Sequence[str]) -> Test:
    return lambda t: t.value == next(suit for suit in order if _counts(t)[0][suit])


def _always(suit: str) -> Test:
    return lambda t: t.value == suit


def _never(suit: str) -> Test:
    return lambda t: (
        t.run.finished and t.value != suit and (not is_wrong(t) or suit in _commonest(t))
    )


def _rarest(least: int) -> Test:
    """The result is the rarest of the suits that have at least that many cards."""

    def symptom(trial: Trial) -> bool:
        counts = _counts(trial)[0]
        return counts[trial.value] == min(n for n in counts.values() if n >= least)

    return symptom


def _index_in(order: Sequence[str]) -> Test:
    return lambda t: type(t.value) is int and order[t.value] in _commonest(t)


def _renamed(letters: Sequence[str]) -> Test:
    return lambda t: SUITS[letters.index(t.value)] in _commonest(t)


def _leaves_it_to_chance(attempt: Attempt) -> Trial | None:
    tries = [attempt.try_case(Case(_NO_TIES), seed_offset=seed_offset) for seed_offset in range(20)]
    if sum(any(trial.value == suit for trial in tries) for suit in SUITS) < 2:
        return None
    return next((trial for trial in attempt.trials if _no_eights(trial) and is_wrong(trial)), None)


CHOOSE_SUIT = Exercise(
    reference=eights.choose_suit,
    cases=_leftovers,
    expect=lambda trial: _nearest(trial, _commonest(trial)),
    many_right_answers=True,
    hints=[
        "Start with one suit. How would you count the hearts in a hand?",
        'Do that for each of `"C"`, `"D"`, `"H"` and `"S"`. A loop over the four letters saves '
        "writing it four times.",
        "Keep two things as you go: the best suit so far, and how many cards it has. Start with "
        "a real suit, so that an empty hand gets an answer too.",
        "Outline: start with any suit as the best, and a best count of 0. For each suit, count "
        "its cards. If that beats the best count, keep both the suit and the count. After the "
        "loop, return the best suit.",
    ],
    mistakes=[
        Mistake(
            "random-suit",
            "Your function gives different suits for the same hand, so chance decides. Count the "
            "cards of each suit, and name the suit that has the most.",
            when=_leaves_it_to_chance,
        ),
        _names(
            "always-one-suit",
            "Your function gives the same result for every hand. Print your counts. If they are "
            'wrong, do you compare each card\'s `.suit` with a letter such as `"H"`? If they are '
            "right, do you pick by the counts? `max` on a dictionary looks only at its keys.",
            *map(_always, (*SUITS, "")),
        ),
        _names(
            "suit-of-one-card",
            "Your result is always the suit of the card at one end of the hand. The other cards "
            "make no difference. Do you count every suit, and keep a suit only when its count "
            "beats the best count so far?",
            lambda t: t.value == t.given[0][0].suit,
            lambda t: t.value == t.given[0][-1].suit,
        ),
        _names(
            "suit-of-highest-card",
            "Your result is the suit of the highest or the lowest card. Ranks do not matter "
            "here. What matters is how many cards each suit has.",
            lambda t: t.value == max(t.given[0]).suit,
            lambda t: t.value == min(t.given[0]).suit,
        ),
        _names(
            "counts-make-no-difference",
            "Your code notices which suits the hand has, but not how many cards of each. Print "
            "your counts. Does each start at 0, and can it go past 1? If they are right, do you "
            "compare each with the best count so far? `max` on letters only finds the last letter.",
            *map(_first_of, permutations(SUITS)),
        ),
        _names(
            "rarest-suit",
            "Your code names the suit with the fewest cards. The bot wants the suit with the "
            "most. Is a comparison the wrong way round?",
            _rarest(0),
            _rarest(1),
        ),
        _names(
            "not-the-letter",
            "You have found the right suit, but it must be written as one capital letter: "
            '`"C"`, `"D"`, `"H"` or `"S"`. That is how `card.suit` has it.',
            lambda t: t.value not in SUITS and SUIT_SPELLINGS[t.value.lower()] in _commonest(t),
        ),
        _names(
            "returns-the-count",
            "Your result is how many cards the commonest suit has. Return the letter of that suit.",
            lambda t: t.value == max(_counts(t)[0].values()),
        ),
        _names(
            "returns-a-rank",
            "Your result is a rank. Count the cards by `.suit`, and return the letter of a suit.",
            lambda t: t.value in RANKS,
        ),
        _names(
            "returns-an-index",
            "Your result is the index of the commonest suit. Return the letter that belongs to "
            "that index.",
            *map(_index_in, permutations(SUITS)),
        ),
        _names(
            "more-than-the-suit",
            "Your result has the right suit in it, but it should be only the letter: no card, "
            "no list and no count.",
            lambda t: t.value.suit in _commonest(t),
            lambda t: (
                isinstance(t.value, list)
                and len(t.value) <= max(2, len(_commonest(t)))
                and any(suit in str(t.value) for suit in _commonest(t))
            ),
        ),
        lapse(
            "empty-hand",
            "Your code works until the hand is empty. It must still return one of the four "
            "letters then. What does it do when there is no card to look at?",
            _nothing_to_count,
            show=lambda t: not t.given[0],
        ),
        lapse(
            "only-eights",
            "Your code works until the hand holds nothing but eights. If you leave those out, "
            "there is nothing to count. Any of the four letters is right then.",
            _nothing_to_count,
        ),
        _names(
            "forgets-a-suit",
            "There is one suit that your function never names, even when it has the most cards. "
            "Are all four suits counted, each with its own letter?",
            *map(_never, SUITS),
        ),
        _names(
            "mixes-up-the-letters",
            "Your code finds the largest count, but gives it the letter of another suit. Are your "
            "counts and your letters in the same order?",
            *(_renamed(letters) for letters in permutations(SUITS) if letters != SUITS),
        ),
        lapse(
            "stuck-on-a-tie",
            "Your code works until suits tie for the most cards. Any of the tied suits is right. "
            "With equal counts, `>` is false both ways round. What does your code do then?",
            lambda t: len(_commonest(t)) > 1,
            show=_no_eights,
        ),
        CARD_HAS_NO_INDEX,
    ],
)

# ---------------------------------------------------------------- choose_card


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
    hand, top, suit = trial.given
    return [card for card in hand if rule(card, top, suit)]


def _best_cards(trial: Trial) -> Sequence[Card | None]:
    playable = _playable(trial)
    if not playable:
        return [None]
    return [card for card in playable if not is_eight(card)] or playable


def _chooses_by(rule: Rule) -> Test:
    def symptom(trial: Trial) -> bool:
        playable = _playable(trial, rule)
        return trial.run.finished and (trial.value in playable if playable else trial.value is None)

    return symptom


def _spends_an_eight(trial: Trial) -> bool:
    return is_eight(trial.value) and trial.value in trial.given[0]


def _spends_a_matching_eight(trial: Trial) -> bool:
    _, top, suit = trial.given
    return _spends_an_eight(trial) and (trial.value.suit == suit or is_eight(top))


def _can_play(trial: Trial) -> bool:
    return trial.expected is not None


def _goes_by(index: int) -> Test:
    """The result is that card of the hand if it is playable, and otherwise no match is found."""

    def symptom(trial: Trial) -> bool:
        card = trial.given[0][index]
        found = card if card in _playable(trial) else None
        return trial.run.finished and trial.value == found

    return symptom


CHOOSE_CARD = Exercise(
    reference=eights.choose_card,
    cases=_turns,
    expect=lambda trial: _nearest(trial, _best_cards(trial)),
    many_right_answers=True,
    hints=[
        "The bot has a first choice, a second choice and a last one. Say the three in words.",
        "You know that an eight is needed only after you have looked at every card in the hand.",
        "`is_playable` is true for an eight too. So the first choice needs two tests: playable, "
        "and not an eight.",
        "Outline: a first loop returns any card that is playable and is not an eight. After it, "
        "a second loop returns any eight. After both, return `None`.",
    ],
    mistakes=[
        lapse(
            "spends-a-matching-eight",
            "Your code plays an eight that matches the suit or the top card, although another "
            "card can be played. Such an eight is still an eight, so save it. Can an eight get "
            "through your test for a match?",
            _spends_a_matching_eight,
        ),
        lapse(
            "spends-an-eight",
            "Your code plays an eight although another card can be played. Look through the "
            "whole hand for such a card first. Remember that `is_playable` is true for an eight, "
            'and that its rank is the text `"8"`.',
            _spends_an_eight,
        ),
        habit(
            "never-plays-an-eight",
            "Your code keeps an eight even when no other card can be played. Then it is time to "
            'play it. If you do look for one, is the rank compared with the text `"8"`?',
            lambda t: t.run.finished and t.value is None,
            among=lambda t: is_eight(t.expected),
            only=True,
        ),
        *wrong_rules(_chooses_by),
        habit(
            "first-card-decides",
            "Your code gives up if the first card cannot be played. A later card may fit. Give "
            "`None` only after you have looked at every card.",
            _goes_by(0),
        ),
        habit(
            "last-card-decides",
            "Only the last card of the hand decides your result. Does a later turn of your loop "
            "replace the card that was found? Or does your test stand after the loop?",
            _goes_by(-1),
        ),
        habit(
            "returns-an-index",
            "Your result says where the card is in the hand. Return the card itself.",
            lambda t: type(t.value) is int and t.given[0][t.value] in _playable(t),
            among=_can_play,
        ),
        habit(
            "returns-a-list",
            "Your result is a list. Return one card on its own, with no list around it.",
            lambda t: isinstance(t.value, list) and t.value[0] in _playable(t),
            among=_can_play,
        ),
        habit(
            "not-the-card",
            "Your result is `True`, or a piece of text. Return the card itself, so that the "
            "game can take it out of the hand.",
            lambda t: t.value is True or isinstance(t.value, str),
            among=_can_play,
        ),
        lapse(
            "nothing-to-play",
            "Your code works until no card can be played. The result must be `None` then, with "
            "no quotes. What does your code do when it has found nothing?",
            lambda t: not _can_play(t),
        ),
        lapse(
            "loses-the-eight",
            "Your code works until an eight is the only card that can be played. It should return "
            "that card then. When you find an eight, do you keep the card itself? Can a later "
            "turn of the loop replace it?",
            lambda t: t.run.finished and is_eight(t.expected),
        ),
        habit(
            "accepts-any-card",
            "Your code picks a card that cannot be played. Is your test true for every card? A "
            "test like `x == a or b` is, because each side of `or` needs a whole comparison. If "
            "you use `is_playable`, give it the card, `top` and `suit`, in that order.",
            lambda t: t.value in t.given[0],
            show=lambda t: t.value not in _playable(t),
        ),
        RANK_IS_TEXT,
        CARD_HAS_NO_INDEX,
        SUIT_IS_A_LETTER,
    ],
)
