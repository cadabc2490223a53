"""The dealer's table in a terminal, and her chart in a file."""

import io
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cardkit.blackjack import CardDeck, exact_odds, format_results
from cardkit.blackjack.dealer import play_hands
from cardkit.blackjack.fast import deal_batches
from cardkit.blackjack.shoe import Shoe
from cardkit.usage import UsageError, require_count
from cardkit.views.blackjack.dealer_charts import draw_results
from cardkit.views.common.charts import Chart
from cardkit.views.common.progress import progress_bar

_KINDS = (".png", ".svg", ".pdf")
_AT_A_TIME = 1_000


def report_on_the_dealer(hands: int, seed: int | None, fast: bool, chart: Path | None) -> bool:
    """Print the table. After Ctrl-C, print it for the hands so far and return False."""
    require_count(hands, "hands")
    if chart:
        _require_room_for(chart)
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
    for done in range(0, hands, _AT_A_TIME):
        yield play_hands(deck, min(_AT_A_TIME, hands - done))


def _require_room_for(chart: Path) -> None:
    """Refuse before the run, and not after it."""
    if chart.suffix.lower() not in _KINDS:
        raise UsageError(f"The chart's name must end in {', '.join(_KINDS)}, and {chart} does not.")
    if chart.exists():
        raise UsageError(f"{chart} is already there. Choose another name, or delete it first.")
    if not chart.parent.is_dir():
        raise UsageError(f"There is no folder {chart.parent} to put the chart in.")
