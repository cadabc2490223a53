"""Work out by which rules a program's dealer plays: from her cards, or else from her results."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product
from operator import eq
from statistics import fmean
from typing import Any, NamedTuple

from cardkit.blackjack.dealer import BEST, SCORES, STANDS_ON
from cardkit.checker.project import REACHED, Finding, State
from cardkit.common.fairness import fits_counts
from cardkit.common.wording import listed
from cardkit.course.blackjack.blackjack_program.deck_layout import ACE, SIZE, Reading
from cardkit.course.blackjack.blackjack_program.full_run import LONGEST_HAND, DeckLog
from cardkit.course.blackjack.blackjack_program.harness import fault
from cardkit.playing_cards import RANKS
from cardkit.report import Block, table

ELSEWHERE = 0
"""Stands for all the scores that are not from 17 to 26."""

# Fewer hands cannot show that the check has understood the deck, or that a dealer is right.
_FEWEST_HANDS, _ENOUGH_HANDS = 30, 1_000
# If she takes the right number of cards this often, then the cards that leave the deck are hers.
# A dealer who burns a card, or deals from the bottom, agrees less than half the time.
_LEAST_AGREEMENT = 0.85
# A few shuffles may have no hand after them.
SPARE_SHUFFLES = 10


class Aces(Enum):
    """How a dealer counts an ace."""

    BEST = auto()
    ONE = auto()
    ELEVEN = auto()
    SETTLED_WHEN_DRAWN = auto()


class Total(NamedTuple):
    """A hand's score, and whether an ace in it can still drop from 11 to 1."""

    score: int = 0
    is_soft: bool = False


@dataclass(frozen=True)
class DealerRules:
    """A way to play the dealer's hand, with the id of its mistake and the words for that."""

    mistake: str = ""
    words: str = ""
    stands_on: int = STANDS_ON
    hits_soft_17: bool = False
    aces: Aces = Aces.BEST
    most_points: int = 10

    def after(self, total: Total, rank: int) -> Total:
        """Return the total with one more card."""
        score, is_soft = total.score + min(rank, self.most_points), total.is_soft
        has_room = score + 10 <= BEST or self.aces is Aces.ELEVEN
        if rank == ACE and has_room and self.aces is not Aces.ONE:
            score, is_soft = score + 10, self.aces is Aces.BEST
        return Total(score - 10) if score > BEST and is_soft else Total(score, is_soft)

    @cached_property
    def _moves(self) -> dict[Total, list[Total]]:
        """Each total on which she draws, and what each rank makes of it."""
        totals = [Total(score, soft) for score in range(self.stands_on) for soft in (False, True)]
        totals += [Total(STANDS_ON, True)] * self.hits_soft_17
        return {total: [self.after(total, rank) for rank in range(14)] for total in totals}

    def play(self, ranks: Iterable[int]) -> tuple[int, int]:
        """Return how many of these cards she takes, and her score."""
        total, taken, moves = Total(), 0, self._moves
        for rank in ranks:
            total, taken = moves[total][rank], taken + 1
            if total not in moves:
                break
        return taken, total.score

    @cached_property
    def odds(self) -> dict[int, float]:
        """The exact chance of each score that can come."""
        copies = Counter(min(rank, self.most_points) for rank in range(1, 14) for _ in range(4))
        odds: defaultdict[int, float] = defaultdict(float)
        hands: dict[tuple[Total, tuple[int, ...]], float] = {(Total(), ()): 1}
        while hands:
            longer: defaultdict[tuple[Total, tuple[int, ...]], float] = defaultdict(float)
            for (total, held), chance in hands.items():
                for rank in (rank for rank in copies if held.count(rank) < copies[rank]):
                    share = chance * (copies[rank] - held.count(rank)) / (SIZE - len(held))
                    if (new := self._moves[total][rank]) in self._moves:
                        longer[new, tuple(sorted((*held, rank)))] += share
                    else:
                        odds[new.score if new.score in SCORES else ELSEWHERE] += share
            hands = longer
        return dict(odds)


RIGHT = DealerRules()
_FACES = "counts a jack as 11, a queen as 12 and a king as 13. What is each of those worth?"
WRONG_RULES = [
    DealerRules(
        "draws-on-soft-17",
        "draws on 17 when an ace is counting 11. Some casinos play so. When does ours stop?",
        hits_soft_17=True,
    ),
    DealerRules(
        "stands-on-16", "stops on 16. What is the lowest score on which she may?", stands_on=16
    ),
    DealerRules(
        "draws-on-17", "draws on 17. Is 17 enough? Look at your `<` or `<=`.", stands_on=18
    ),
    DealerRules(
        "ace-always-1", "always counts an ace as 1. When should it count 11?", aces=Aces.ONE
    ),
    DealerRules(
        "ace-always-11", "always counts an ace as 11. When should it count 1?", aces=Aces.ELEVEN
    ),
    DealerRules(
        "ace-never-drops",
        "settles an ace's worth when she draws it. What should become of an ace that counts 11 "
        "when a later card takes her over 21?",
        aces=Aces.SETTLED_WHEN_DRAWN,
    ),
    DealerRules("faces-over-10", _FACES, most_points=13),
    DealerRules("faces-over-10", _FACES, most_points=13, aces=Aces.ONE),
]


class Play(NamedTuple):
    """The finding on a dealer, her rules if they are known, and the reading of her cards."""

    finding: Finding
    rules: DealerRules | None = None
    reading: Reading | None = None

    def tally(self, log: DeckLog) -> Counter[int] | None:
        """Return the scores that all the shuffles lead to, if they can be known."""
        if self.rules and self.reading and log.tops:
            return _replayed(log.tops, self.rules, self.reading)
        return None


def _replayed(tops: Sequence[Sequence[Any]], rules: DealerRules, reading: Reading) -> Counter[int]:
    known = defaultdict(int, reading).__getitem__
    return Counter(rules.play(map(known, ranks))[1] for ranks in tops)


def play_seen(log: DeckLog, readings: Sequence[Reading], has_suits: bool) -> Play | None:
    """Judge the dealer by how many cards left the deck in each of the first hands."""
    if log.never_takes_a_card:
        words = (
            "Your dealer picks her cards with random numbers, and no card ever leaves the deck. "
            "So she can get the same card twice. Where in a shuffled deck is her next card?"
        )
        return Play(fault("infinite-deck", words))
    hands = [hand for hand in log.opening[:-1] if any(hand.moved.values())]
    if len(hands) < max(_FEWEST_HANDS, len(log.opening) - SPARE_SHUFFLES):
        return None
    labels = (hand.order.labels[:LONGEST_HAND] for hand in hands)
    tops = [[label[0] for label in top] if has_suits else top for top in labels]
    seen = [[hand.moved.get(path, 0) for hand in hands] for path in hands[-1].moved]
    return _play_that_fits(tops, seen, readings)


def _play_that_fits(
    tops: list[list[Any]], seen: list[list[int]], readings: Sequence[Reading]
) -> Play | None:
    """Each list that was `seen` may be the number of cards that she took from each of the tops."""
    nearest: tuple[float, Play | None] = (_LEAST_AGREEMENT, None)
    for rules, reading in product([RIGHT, *WRONG_RULES], readings):
        ranks = [[reading.get(rank, 0) for rank in top] for top in tops]
        due = [rules.play(top)[0] for top in ranks]
        if due in seen and rules is RIGHT:
            return Play(REACHED, rules, reading) if len(due) >= _ENOUGH_HANDS else None
        if due in seen:
            return Play(_wrong_hand(ranks, due, rules), rules, reading)
        for taken in seen if rules is RIGHT else ():
            if (agreement := fmean(map(eq, due, taken))) > nearest[0]:
                nearest = agreement, Play(_wrong_hand(ranks, taken, None))
    return nearest[1]


def _wrong_hand(tops: list[list[int]], taken: Sequence[int], rules: DealerRules | None) -> Finding:
    """Show the shortest hand in which the dealer took too many cards or too few."""
    wrong = [(n, top) for top, n in zip(tops, taken, strict=True) if RIGHT.play(top)[0] != n]
    count, top = min(wrong, key=lambda hand: max(hand[0], RIGHT.play(hand[1])[0]))
    due, score = RIGHT.play(top)
    if count > due:
        note = f"Your dealer had {_cards(top[:due])}, which is {score}, and drew another card."
    else:
        score = RIGHT.play(top[:count])[1]
        note = f"Your dealer stopped with {_cards(top[:count])}, which is only {score}."
    if rules:
        return fault(rules.mistake, f"Her hands are those of a dealer who {rules.words}", note=note)
    words = f"She went wrong in {len(wrong):,} of {len(tops):,} hands. "
    return fault("wrong-hand", words + "What score does your code give that hand?", note=note)


def _cards(ranks: Sequence[int]) -> str:
    return listed([RANKS[rank - 1] for rank in ranks], "and") if ranks else "no cards"


def is_near(counts: Mapping[int, int], tally: Mapping[int, int], spare: int) -> bool:
    """Whether the counts are the tally's, but for so many hands."""
    return sum(abs(counts.get(score, 0) - tally.get(score, 0)) for score in SCORES) <= spare


def outcomes(counts: Mapping[int, int], hands: int) -> Counter[int]:
    """Return a table's counts, with the hands that it leaves out."""
    return +Counter({**counts, ELSEWHERE: hands - sum(counts.values())})


def play_inferred(
    log: DeckLog, readings: Sequence[Reading], counts: Mapping[int, int], hands: int
) -> Play:
    """Judge the dealer by her results. Best are rules that give just those from the shuffles."""
    fitting = [r for r in [RIGHT, *WRONG_RULES] if fits_counts(outcomes(counts, hands), r.odds)]
    spare = abs(log.shuffles - hands)
    replays = ((rules, reading) for rules in fitting for reading in readings if log.tops)
    exact = (way for way in replays if is_near(counts, _replayed(log.tops, *way), spare))
    rules, reading = next(exact, (next(iter(fitting), None), None))
    is_untouched = log.tops and not any(any(hand.moved.values()) for hand in log.opening)
    if rules is RIGHT and is_untouched and not reading:
        words = (
            "The results fit the odds, but the check cannot see that they come from your deck. No "
            "card leaves it, and the cards on top of it would give other results."
        )
        return Play(Finding(State.UNREAD, words))
    if rules is RIGHT:
        return Play(REACHED, rules, reading)
    note = f"Over {hands:,} hands, chance alone cannot put the results this far from the odds."
    evidence = {"note": note, "exhibits": [_beside_the_odds(counts, hands)]}
    if rules:
        words = f"They are the results of a dealer who {rules.words}"
        return Play(fault(rules.mistake, words, **evidence), rules, reading)
    words = "Print a few hands with their scores, above all those with aces. Is each one right?"
    return Play(fault("wrong-odds", words, **evidence))


def _beside_the_odds(counts: Mapping[int, int], hands: int) -> Block:
    rows = [
        [str(score), f"{counts.get(score, 0) / hands:.2%}", f"{RIGHT.odds[score]:.2%}"]
        for score in SCORES
    ]
    return table(["Score", "Your dealer", "Exact odds"], rows)
