"""The extra credit: a fair shuffle written by hand, as a program's first table shows it."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from cardkit.checker.project import REACHED, Finding, State
from cardkit.common.fairness import find_bias
from cardkit.course.common import shuffles
from cardkit.course.trick.printed_table import SIZE, Label
from cardkit.course.trick.trick_program.spectator import Audience, fault
from cardkit.runner.variables import Variable

# So many deals show every card of a deck of 52, but for a chance of one in ten million.
_DEALS = 40
# Where the draws do not tell whether a shuffle is fair, so many deals are counted.
_DEALS_TO_COUNT = 500


def shuffling(audience: Audience) -> Finding | None:
    """Judge by the random numbers that are drawn, if those are whole, and else by many deals."""
    hands: list[list[Label]] = []
    draws: list[Counter[int]] = []
    while len(hands) < (_DEALS if all(map(_moves_cards, draws)) else _DEALS_TO_COUNT):
        with _noting_draws() as sizes:
            show = audience.watch(most_rounds=0, seed=len(hands))
        table = show.spectator.table
        if not table or not table.is_whole:
            return fault(None, "", show) if show.broke_off else None
        hands.append(table.hand)
        draws.append(sizes)
        if len(hands) == 3 and hands[0] == hands[1] == hands[2]:
            return Finding(State.UNWRITTEN)
        if not _moves_cards(sizes) and (
            show.run.did_call(Random.shuffle) or show.run.did_call(Random.sample)
        ):
            words = "A library does the shuffling. For extra credit, write the shuffle yourself."
            return Finding(State.UNWRITTEN, words)
    return _unfair_draws(hands, draws) or _unfair_deals(hands) or REACHED


@contextmanager
def _noting_draws() -> Iterator[Counter[int]]:
    """Count the draws of a whole number by how many were possible, but not a library shuffle's."""
    sizes: Counter[int] = Counter()
    draw = Variable("_randbelow", Random)  # `randint`, `randrange` and `choice` all end here.
    usual = draw.get()

    def noted(generator: Random, size: int) -> Any:
        if sys._getframe(1).f_code.co_name not in ("shuffle", "sample"):
            sizes[size] += 1
        return usual(generator, size)

    with draw.holding(noted):
        yield sizes


def _moves_cards(sizes: Counter[int]) -> bool:
    """Whether there are too many draws for them only to choose a greeting or the like."""
    return sizes.total() >= SIZE // 3


def _unfair_draws(hands: list[list[Label]], draws: list[Counter[int]]) -> Finding | None:
    """Fisher-Yates draws from all the cards, then from one fewer, and so on."""
    sizes, deck = draws[0], len({card for hand in hands for card in hand})
    if not _moves_cards(sizes):
        return None
    if SIZE in sizes and SIZE + 1 not in sizes:  # The hand is chosen first, and then shuffled.
        deck = SIZE
    if sizes.keys() >= {*range(deck, deck - SIZE + 1, -1)}:
        return None
    if any(other.total() != sizes.total() for other in draws):
        words = "Your program draws until it has new cards. That is not a Fisher-Yates shuffle."
        return Finding(State.UNWRITTEN, words)
    size, times = sizes.most_common(1)[0]
    if times >= SIZE - 1:
        words = (
            f"Your shuffle picks among the same {size} places {times} times. Those picks cannot "
            "be shared evenly among all the orders. Pick only among the cards not settled yet."
        )
        return Finding(State.FAILS, words, mistake=shuffles.ANY_POSITION.id)
    words = (
        f"A fair shuffle picks among {deck} cards, then among {deck - 1}, and so on down to 2. "
        f"Yours makes {sizes.total()} picks, among {max(sizes)} at most and {min(sizes)} at least. "
        "Does each position get its turn, and can a card stay where it is?"
    )
    return Finding(State.FAILS, words, mistake=shuffles.BIASED.id)


def _unfair_deals(hands: list[list[Label]]) -> Finding | None:
    """Number each deal's cards from the lowest. In a fair shuffle, any order of those may come."""
    ranked = [sorted(hand, key=lambda card: (len(str(card)), str(card))) for hand in hands]
    orders = [tuple(map(cards.index, hand)) for hand, cards in zip(hands, ranked, strict=True)]
    if not find_bias(orders):
        return None
    words = f"Your program dealt its first table {len(hands)} times. {shuffles.BIASED.explanation}"
    return Finding(State.FAILS, words, mistake=shuffles.BIASED.id)
