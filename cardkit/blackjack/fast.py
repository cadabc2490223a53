"""Millions of hands a second, with NumPy.

A table has a row for each unfinished hand, and in it an entry for each card that is still in the
shoe: the row that this card leads to. Dealing a card is picking one entry at random, so no card
can come twice. A whole batch of hands takes each step together.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from cardkit.blackjack.dealer import SCORES
from cardkit.blackjack.shoe import Shoe, UpCard
from cardkit.common.usage import require_count, require_seed

# Small enough for a batch's arrays to stay in the processor's cache, and for their memory to be
# reused. Four times as many is a third slower. A seed's hands depend on it.
BATCH = 8_192


def simulate_fast(
    hands: int,
    seed: int | None = None,
    decks: int = 1,
    hits_soft_17: bool = False,
    *,
    up_card: UpCard = None,
) -> dict[int, int]:
    """Deal that many hands, each from a full shoe, and count each score from 17 to 26."""
    require_count(hands, "hands")
    require_seed(seed)
    counts = Counter(dict.fromkeys(SCORES, 0))
    for batch in deal_batches(hands, seed, Shoe.of(decks, hits_soft_17, up_card)):
        counts.update(batch)
    return dict(counts)


def deal_batches(hands: int, seed: int | None, shoe: Shoe) -> Iterator[dict[int, int]]:
    """Yield the counts of one batch after another."""
    import numpy as np

    table, width = _table(shoe), 52 * shoe.decks
    first_row = len(SCORES) * width
    # NumPy promises the same raw bits in every version, which it does not for `integers`.
    bits = np.random.PCG64(None if seed is None else abs(seed))
    for done in range(0, hands, BATCH):
        rows = np.full(min(BATCH, hands - done), first_row, dtype=np.intp)
        counts = np.zeros(len(SCORES), dtype=np.int64)
        held = len(shoe.start)
        while rows.size:
            raw = bits.random_raw(rows.size // 2 + 1).astype("<u8", copy=False).view("<u4")
            picks = np.multiply(raw[: rows.size], width - held, dtype=np.int64)
            picks >>= 32
            rows += picks
            rows = table.take(rows)
            held += 1
            if held > 1:  # One card never ends a hand.
                finished = rows < first_row
                counts += np.bincount(rows.compress(finished), minlength=len(SCORES))
                rows = rows.compress(~finished)
        yield dict(zip(SCORES, counts.tolist(), strict=True))


@lru_cache(maxsize=4)
def _table(shoe: Shoe) -> Any:
    """Lay the rows end to end. An entry is where a row starts, or else the index of a score."""
    import numpy as np

    width = 52 * shoe.decks
    hands, starts = [shoe.start], {shoe.start: len(SCORES) * width}
    rows = [np.zeros(len(SCORES) * width, dtype=np.intp)]
    for hand in hands:  # The list grows as new hands are reached.
        draws, entries = shoe.draws(hand), []
        for drawn in draws:
            if score := shoe.final_score(drawn):
                entries.append(SCORES.index(score))
                continue
            if drawn not in starts:
                starts[drawn] = (len(SCORES) + len(hands)) * width
                hands.append(drawn)
            entries.append(starts[drawn])
        rows.append(np.pad(np.repeat(entries, list(draws.values())), (0, len(hand))))
    return np.concatenate(rows)
