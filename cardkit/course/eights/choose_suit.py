"""`choose_suit`. It often has several right answers."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from random import Random

from cardkit import eights
from cardkit.authoring import Attempt, Case, Exercise, Mistake, Symptom, Trial
from cardkit.course.common.hands import commonest_suits, is_eight, nearest, some_cards
from cardkit.course.common.mistakes import is_wrong
from cardkit.course.eights.pile_rules import CARD_HAS_NO_INDEX
from cardkit.eights.rules import WILD
from cardkit.playing_cards import RANKS, SUIT_SPELLINGS, SUITS, Card, cards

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


def _counts(trial: Trial) -> dict[str, int]:
    return {suit: sum(card.suit == suit for card in trial.before.hand) for suit in SUITS}


def _commonest(trial: Trial) -> list[str]:
    return commonest_suits(trial.before.hand)


def _nothing_to_count(trial: Trial) -> bool:
    return all(map(is_eight, trial.before.hand))


def _no_eights(trial: Trial) -> bool:
    return bool(trial.before.hand) and not any(map(is_eight, trial.before.hand))


def _first_of(order: Sequence[str]) -> Symptom:
    return lambda t: t.value == next(suit for suit in order if _counts(t)[suit])


def _always(suit: str) -> Symptom:
    return lambda t: t.value == suit


def _never(suit: str) -> Symptom:
    return lambda t: t.finished and t.value != suit and (not t.wrong or suit in _commonest(t))


def _rarest(least: int) -> Symptom:
    """The result is the rarest of the suits that have at least that many cards."""

    def symptom(trial: Trial) -> bool:
        counts = _counts(trial)
        fewest = min(n for n in counts.values() if n >= least)
        return trial.value in [suit for suit in SUITS if counts[suit] == fewest]

    return symptom


def _index_in(order: Sequence[str]) -> Symptom:
    return lambda t: type(t.value) is int and t.value in map(order.index, _commonest(t))


def _renamed(letters: Sequence[str]) -> Symptom:
    return lambda t: t.value in (letters[SUITS.index(suit)] for suit in _commonest(t))


def _leaves_it_to_chance(attempt: Attempt) -> Trial | None:
    tries = [attempt.try_case(Case(_NO_TIES), seed_offset=seed_offset) for seed_offset in range(20)]
    if sum(any(trial.value == suit for trial in tries) for suit in SUITS) < 2:
        return None
    return next((trial for trial in attempt.trials if _no_eights(trial) and trial.wrong), None)


EXERCISE = Exercise(
    reference=eights.choose_suit,
    cases=_leftovers,
    expect=lambda trial: nearest(trial, _commonest(trial)),
    also_right=[lambda hand: max(SUITS[::-1], key=[card.suit for card in hand].count)],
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
        Mistake(
            "always-one-suit",
            "Your function gives the same result for every hand. How should the number of cards "
            "of each suit decide it?",
            in_every_trial=[*map(_always, (*SUITS, ""))],
            among=_no_eights,
            advice={
                r"\bmax\(\w+\)": (
                    "`max` on a dictionary looks only at its keys, and on letters it finds the "
                    "last letter."
                )
            },
        ),
        Mistake(
            "suit-of-one-card",
            "Your result is always the suit of the card at one end of the hand. How should the "
            "other cards make a difference?",
            in_every_trial=[
                lambda t: t.value == t.before.hand[0].suit,
                lambda t: t.value == t.before.hand[-1].suit,
            ],
            among=_no_eights,
        ),
        Mistake(
            "suit-of-highest-card",
            "Your result is the suit of the highest or the lowest card. Ranks do not matter "
            "here. What matters is how many cards each suit has.",
            in_every_trial=[
                lambda t: t.value == max(t.before.hand).suit,
                lambda t: t.value == min(t.before.hand).suit,
            ],
            among=_no_eights,
        ),
        Mistake(
            "counts-make-no-difference",
            "Your result depends on which suits the hand has, but not on how many cards of each. "
            "Where should those numbers come in?",
            in_every_trial=[*map(_first_of, permutations(SUITS))],
            among=_no_eights,
            advice={
                r"\bmax\(\w+\)": (
                    "`max` on a dictionary looks only at its keys, and on letters it finds the "
                    "last letter."
                )
            },
        ),
        Mistake(
            "rarest-suit",
            "Your code names the suit with the fewest cards. The bot wants the suit with the "
            "most. Which line chooses between them?",
            in_every_trial=[_rarest(0), _rarest(1)],
            among=_no_eights,
        ),
        Mistake(
            "not-the-letter",
            "You have found the right suit, but it must be written as one capital letter: "
            '`"C"`, `"D"`, `"H"` or `"S"`. That is how `card.suit` has it.',
            in_every_trial=lambda t: (
                t.value not in SUITS and SUIT_SPELLINGS.get(str(t.value).lower()) in _commonest(t)
            ),
            among=_no_eights,
        ),
        Mistake(
            "returns-the-count",
            "Your result is how many cards the commonest suit has. Return the letter of that suit.",
            in_every_trial=lambda t: t.value == max(_counts(t).values()),
            among=_no_eights,
        ),
        Mistake(
            "returns-a-rank",
            "Your result is a rank. Count the cards by `.suit`, and return the letter of a suit.",
            in_every_trial=lambda t: t.value in RANKS,
            among=_no_eights,
        ),
        Mistake(
            "returns-an-index",
            "Your result is the index of the commonest suit. Return the letter that belongs to "
            "that index.",
            in_every_trial=[*map(_index_in, permutations(SUITS))],
            among=_no_eights,
        ),
        Mistake(
            "empty-hand",
            "Your code works until the hand is empty. It must still return one of the four "
            "letters then. What does it do when there is no card to look at?",
            in_every_trial=_nothing_to_count,
            among=is_wrong,
            show=lambda t: not t.before.hand,
        ),
        Mistake(
            "only-eights",
            "Your code works until the hand holds nothing but eights. Any of the four letters is "
            "right then. What does your code do?",
            in_every_trial=_nothing_to_count,
            among=is_wrong,
        ),
        Mistake(
            "forgets-a-suit",
            "There is one suit that your function never names, even when it has the most cards. "
            "Are all four suits counted, each with its own letter?",
            in_every_trial=[*map(_never, SUITS)],
            among=_no_eights,
        ),
        Mistake(
            "mixes-up-the-letters",
            "Your result goes by the largest count, but has the letter of another suit. How does "
            "your code get from a count to its letter?",
            in_every_trial=[_renamed(order) for order in permutations(SUITS) if order != SUITS],
            among=_no_eights,
        ),
        Mistake(
            "stuck-on-a-tie",
            "Your code works until suits tie for the most cards. Any of the tied suits is right. "
            "What does your code do with equal counts?",
            in_every_trial=lambda t: len(_commonest(t)) > 1,
            among=is_wrong,
            show=_no_eights,
        ),
        CARD_HAS_NO_INDEX,
    ],
)
