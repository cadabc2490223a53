"""`hand_value`, and the many ways to get an ace wrong."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement
from random import Random

from cardkit import blackjack
from cardkit.authoring import Case, Exercise, Mistake
from cardkit.blackjack.dealer import BEST, POINTS, hard_value
from cardkit.course.common.hands import some_cards
from cardkit.playing_cards import RANKS, SUITS, Card, cards

Hand = list[Card]
_BY_RANK = {rank: number for number, rank in enumerate(RANKS, start=1)}


def _cases(rng: Random) -> Iterator[Case]:
    hands = ["7H", "7H 4C", "KD 5S", "10H 5S", "AS", "AS KD", "AS AH", "AS 5H 10D", "5H 6C AS"]
    hands += ["AS AH 10D", "AS 9H AD", "KD QS 5H", "KD QS AH", "KD QS 5H AC", "AS AH AD AC", ""]
    yield from (Case(cards(hand)) for hand in hands)
    yield from (Case([Card(rank, "C")]) for rank in RANKS)
    for size in (2, 3, 4):  # Every hand with an ace, since that is where the slips are.
        for ranks in combinations_with_replacement(("A", "2", "5", "6", "9", "K"), size - 1):
            hand = list(map(Card, ("A", *ranks), SUITS))
            yield Case(rng.sample(hand, size))
    yield from (Case(some_cards(rng.randint(2, 6), rng)) for _ in range(12))
    yield Case(cards("AS AH AD AC 2S 2H 2D 2C 3S 3H 3D"))


def _aces(hand: Hand) -> int:
    return sum(card.rank == "A" for card in hand)


def _lowering(most: int = 4, limit: int = BEST) -> Callable[[Hand], int]:
    """Start every ace at 11, and lower up to `most` of them while the total is over `limit`."""

    def value(hand: Hand) -> int:
        total = hard_value(hand) + 10 * _aces(hand)
        for _ in range(min(most, _aces(hand))):
            total -= 10 * (total > limit)
        return total

    return value


def _on_arrival(hand: Hand, limit: int = BEST) -> int:
    total = 0
    for card in hand:
        total += 11 if card.rank == "A" and total + 11 <= limit else POINTS[card.rank]
    return total


def _lowers_without_an_ace(hand: Hand, times: int) -> int:
    total = hard_value(hand) + 10 * _aces(hand)
    for _ in range(times):
        total -= 10 * (total > BEST)
    return total


EXERCISE = Exercise(
    reference=blackjack.hand_value,
    cases=_cases,
    hints=[
        "Leave the aces out at first. Can you add up 7, 4 and a king?",
        "An ace's worth depends on the whole hand, so decide it after the loop.",
        "Two aces at 11 make 22. So at most one ace in a hand can ever count 11.",
        "Outline: add up the cards with every ace as 1, and note whether you saw one. Afterwards, "
        "if you did and 10 more would not go over 21, add 10.",
    ],
    mistakes=[
        Mistake(
            "ace-always-11",
            "Your aces always count 11. An ace counts 1 when 11 would take the hand over 21.",
            like=[_lowering(most=0)],
        ),
        Mistake(
            "ace-always-1",
            "Your aces always count 1. An ace counts 11 when that keeps the hand at 21 or less.",
            like=[hard_value],
        ),
        Mistake(
            "ace-fixed-on-arrival",
            "Your result is right only if no card after an ace changes what that ace should "
            "count. A later card can do that. When do you know enough to decide?",
            like=[_on_arrival, lambda hand: _on_arrival(hand, BEST - 1)],
        ),
        Mistake(
            "first-ace-too-eager",
            "One ace counts 11 here, although that leaves no room for the other aces. How much "
            "room do they need?",
            like=[lambda hand: _on_arrival(sorted(hand, key=lambda card: card.rank == "A"))],
        ),
        Mistake(
            "lowers-one-ace-only",
            "Only one of your aces ever counts 1. This hand needs more of them to count 1.",
            like=[_lowering(most=1)],
        ),
        Mistake(
            "lowers-every-ace",
            "Your aces are either all 11 or all 1. One ace may count 11 while the others count 1.",
            like=[
                lambda hand: _lowering(0)(hand) if _lowering(0)(hand) <= BEST else hard_value(hand)
            ],
        ),
        Mistake(
            "threshold-off-by-one",
            "Your limit for the ace is out by 1. A total of exactly 21 is good, and 22 is bust. "
            "What does your test say for those two?",
            like=[
                _lowering(limit=BEST - 1),
                _lowering(limit=BEST + 1),
                lambda hand: hard_value(hand) + 10 * (_aces(hand) > 0 and hard_value(hand) <= 12),
            ],
        ),
        Mistake(
            "lowers-without-an-ace",
            "Your result is too small, as if the hand had another ace that could count 1. A hand "
            "can be bust, and then its value is more than 21.",
            like=[
                partial(_lowers_without_an_ace, times=1),
                partial(_lowers_without_an_ace, times=9),
                lambda hand: _lowers_without_an_ace(hand, times=9 * _aces(hand)),
            ],
            show=lambda t: t.value < t.expected,
        ),
        Mistake(
            "raises-without-an-ace",
            "Your code adds 10 to a hand that has no ace. Only an ace can count 10 more.",
            like=[lambda hand: hard_value(hand) + 10 * (hard_value(hand) + 10 <= BEST)],
        ),
        Mistake(
            "picture-cards-by-rank",
            "Your jack, queen and king count 11, 12 and 13. In blackjack each of them counts 10.",
            in_every_trial=lambda t: t.value == sum(_BY_RANK[card.rank] for card in t.before.hand),
            among=lambda t: not _aces(t.before.hand),
        ),
        Mistake(
            "rank-is-text",
            'A rank is text, such as `"7"` or `"K"`, and your code uses one as a number. What is '
            "each rank worth?",
            error=r"^ValueError: invalid literal|^TypeError: unsupported .*'int' and 'str'",
            advice={r"\bint\(": '`int` turns `"7"` into 7, but it can do nothing with a letter.'},
        ),
        Mistake(
            "card-for-rank",
            "Your code uses the whole card where it needs the rank. That is `card.rank`.",
            error=r"^TypeError: .*'Card'|^KeyError: [♣♢♡♠]",
        ),
    ],
)
