"""Simulate the dealer in a terminal: print the table of scores, and save the chart."""

import io
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cardkit.blackjack import CardDeck, exact_odds, format_results
from cardkit.blackjack.dealer import play_hands
from cardkit.blackjack.fast import deal_batches
from cardkit.blackjack.shoe import Shoe
from cardkit.common.usage import UsageError, require_count
from cardkit.views.blackjack.charts import draw_results
from cardkit.views.charts import Chart
from cardkit.views.progress import progress_bar

_TYPES = (".png", ".svg", ".pdf")
_BATCH_SIZE = 1_000


def report_on_the_dealer(hands: int, seed: int | None, fast: bool, chart: Path | None) -> bool:
    """Print the table. After Ctrl-C, print it for the hands so far and return False."""
    require_count(hands, "hands")
    if chart:
        _check_chart_path(chart)
    counts: Counter[int] = Counter()
    batches = deal_batches(hands, seed, Shoe.of(1, False, None)) if fast else _linked(hands, seed)
    try:
        with progress_bar(hands, "hands", rounded=True) as reached:
            for batch in batches:
                counts = counts + Counter(batch)  # One step, so that Ctrl-C cannot split a batch.
                reached(counts.total())
    except KeyboardInterrupt:
        if not counts:
            raise
        print(f"\nStopped after {counts.total():,} of {hands:,} hands.")
    print(format_results(counts, exact_odds()))
    if chart:
        picture = io.BytesIO()
        figure = Chart(partial(draw_results, counts), inches=(6.4, 4.2)).figure
        figure.savefig(picture, format=chart.suffix[1:].lower(), dpi=180)
        with chart.open("xb") as file:
            file.write(picture.getvalue())
        print(f"The chart is in {chart}")
    return counts.total() == hands


def _linked(hands: int, seed: int | None) -> Iterator[dict[int, int]]:
    deck = CardDeck(seed)
    deck.construct_deck()
    for done in range(0, hands, _BATCH_SIZE):
        yield play_hands(deck, min(_BATCH_SIZE, hands - done))


def _check_chart_path(chart: Path) -> None:
    """Refuse a path that the chart cannot be saved to, before the run and not after it."""
    if chart.suffix.lower() not in _TYPES:
        raise UsageError(f"The chart's name must end in {', '.join(_TYPES)}, and {chart} does not.")
    if chart.exists():
        raise UsageError(f"{chart} is already there. Choose another name, or delete it first.")
    if not chart.parent.is_dir():
        raise UsageError(f"There is no folder {chart.parent} to put the chart in.")
