"""A long run of hands, played a batch at a time."""

from collections import Counter
from collections.abc import Iterator

from cardkit.report import Block
from cardkit.views.blackjack.dealer_charts import largest_gap
from cardkit.views.blackjack.dealer_panel.dealers import DealerError, FastDealer, LinkedDealer

_CHECKPOINTS = [step * 10**power for power in range(1, 9) for step in (1, 2, 5)]


class Tally:
    """The counts so far, and the largest gap from the exact odds at each checkpoint."""

    def __init__(self, dealer: FastDealer | LinkedDealer, wanted: int, source: str) -> None:
        self.wanted, self.source = wanted, source
        self.counts: Counter[int] = Counter()
        self.gaps: list[tuple[int, float]] = []
        self.trouble: list[Block] = []
        self._dealer = dealer

    @property
    def played(self) -> int:
        """The number of hands so far."""
        return self.counts.total()

    def play(self) -> Iterator[int]:
        """Play the hands, and now and then yield how many have been played."""
        try:
            while self.played < self.wanted:
                goal = min(n for n in (*_CHECKPOINTS, self.wanted) if n > self.played)
                for counts in self._dealer.play(min(goal - self.played, self._dealer.batch_size)):
                    self.counts.update(counts)
                    if self.played == goal:
                        self.gaps.append((goal, largest_gap(self.counts)))
                    yield self.played
        except DealerError as error:
            self.trouble = error.blocks
