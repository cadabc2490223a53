"""The dealer panel's buttons, and what it shows of a run."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from cardkit.blackjack import CardDeck, format_results, percentages, play_dealer
from cardkit.report import Block, prose, verbatim
from cardkit.usage import UsageError, require_count, require_function, require_seed
from cardkit.views.blackjack.dealer_charts import ODDS, draw_gaps, draw_results, largest_gap
from cardkit.views.blackjack.dealer_panel.dealers import FastDealer, LinkedDealer, MishapError
from cardkit.views.blackjack.dealer_panel.hand import Hand
from cardkit.views.blackjack.dealer_panel.tally import Tally
from cardkit.views.common.charts import Chart, Drawing
from cardkit.views.common.live import STILL, LiveView, set_idle
from cardkit.wording import counted

_LINKED = {f"{count:,}": count for count in (100, 1_000, 10_000, 100_000)}
_FAST = {f"{count} million": count * 1_000_000 for count in (1, 10, 100)}
_SECONDS_BETWEEN_CHARTS = 2
_FOR_CLICKS = 0.01  # Seconds.


class DealerPanel(LiveView):
    """Watch the dealer play one hand, or count how thousands end.

    `deck` takes your class of deck, and `play` your `play_dealer`. `hands` are played at once.
    """

    def __init__(
        self,
        deck: Any = CardDeck,
        *,
        play: Callable[[Any], Any] = play_dealer,
        hands: int = 100,
        seed: int | None = None,
    ) -> None:
        super().__init__()
        kind = deck if isinstance(deck, type) else type(deck)
        if not all(hasattr(kind, name) for name in ("shuffle", "deal")):
            raise UsageError(
                "DealerPanel needs a class with shuffle and deal: DealerPanel(CardDeck)."
            )
        require_function(play, "play")
        require_count(hands, "hands", most=max(_LINKED.values()))
        require_seed(seed)
        self._seed = seed
        self._linked = partial(LinkedDealer, kind, play, seed)
        own = ["deck"] * (kind is not CardDeck) + ["dealer"] * (play is not play_dealer)
        self._source = f"with your {' and '.join(own)}" if own else "on the linked deck"
        self._fast = "with the kit's fast dealer" + ", and not your code" * bool(own)
        self._single, self._hand, self._moving = self._linked(), Hand(), False
        self._progress, self._results = widgets.HTML(), widgets.HTML().add_class("ck-picture")
        self._charted = 0.0
        self._waiting = True
        self._build()
        self._run(hands)
        self._waiting = False

    def _build(self) -> None:
        def row(label: str, sizes: dict[str, int], *others: Any) -> Any:
            buttons = [self._button(text, partial(self._run, n)) for text, n in sizes.items()]
            return widgets.HBox([widgets.Label(label), *buttons, *others]).add_class("ck-row")

        deal = widgets.HBox([self._button("Deal a card", self._deal)])
        self.add_class("ck-wide").add_class("ck-dealer")
        self._lay_out(
            deal.add_class("ck-row").add_class("ck-main"),
            row(f"Play many hands {self._source}:", _LINKED),
            row(f"Or {self._fast}:", _FAST, self._button("Stop", self._stop)),
            self._progress.add_class("ck-picture"),
            self._results,
        )

    def _deal(self) -> None:
        if self._hand.over:
            try:
                (score,) = self._single.play(1)
                self._hand = Hand(self._single.hand, score)
            except MishapError as mishap:
                self._hand = Hand(trouble=mishap.blocks)
        self._hand.shown += 1
        self._moving = True

    def _run(self, hands: int) -> None:
        if hands in _FAST.values():
            tally = Tally(FastDealer(self._seed), hands, self._fast)
        else:
            tally = Tally(self._linked(), hands, self._source)
        self._tally, self._charted, self._moving = tally, time.monotonic(), False
        self._carry_on(tally)

    def _carry_on(self, tally: Tally) -> None:
        """Play a stretch, and then let the kernel hear any click before the next."""
        try:
            while tally is self._tally and tally.running:
                tally.go_on()
                self._report()
                if tally.running and self._later(_FOR_CLICKS, partial(self._carry_on, tally)):
                    break
        except KeyboardInterrupt:
            self._stop()
            raise

    def _stop(self) -> None:
        if self._tally.running:
            self._tally.running = False
            self._report()

    def _report(self) -> None:
        tally = self._tally
        if tally.running:
            bar = f'<progress value="{tally.played}" max="{tally.wanted}" aria-label="Hands">'
            words, role = f"{bar}</progress>{self._summary()[0].text}", ""
        else:
            words, role = self._as_still(), ' role="alert"'
        self._progress.value = f'<div class="ck-status ck-brief"{role}>{words}</div>'
        set_idle(self._controls["Stop"], not tally.running)
        if not tally.running or time.monotonic() > self._charted + _SECONDS_BETWEEN_CHARTS:
            self._results.value = self._charts() if self._has_results else ""
            self._charted = time.monotonic()

    @property
    def _has_results(self) -> bool:
        return bool(self._tally.gaps) and not self._tally.trouble

    def _summary(self) -> list[Block]:
        tally = self._tally
        if tally.running:
            return [prose(f"{tally.played:,} of {tally.wanted:,} hands")]
        if tally.trouble:
            return tally.trouble
        if not tally.played:
            return [prose("", "Stopped before the first hand.")]
        stopped = "Stopped after " if tally.played < tally.wanted else ""
        played = f"{stopped}{counted(tally.played, 'hand')} {tally.source}."
        gap = f"The largest gap from an exact percentage is {largest_gap(tally.counts):.3g}."
        return [prose(gap, played)]

    def _drawings(self) -> tuple[Drawing, Drawing]:
        return partial(draw_results, self._tally.counts), partial(draw_gaps, self._tally.gaps)

    def _table(self) -> str:
        return format_results(self._tally.counts, ODDS())

    def _charts(self) -> str:
        results, gaps = (Chart(drawing, inches=(5.6, 3.3)) for drawing in self._drawings())
        shares = sorted(percentages(self._tally.counts).items())
        bars = ", ".join(f"{score}: {share:.1f}%" for score, share in shares)
        line = ", ".join(f"{gap:.2g} after {hands:,}" for hands, gap in self._tally.gaps[::3])
        return (
            f'<div class="ck-charts">{results.html(f"Bar chart of the scores. {bars}")}'
            f"{verbatim(self._table()).html}{gaps.html(f'The largest gap is {line} hands.')}</div>"
        )

    def _as_text(self) -> str:
        texts = [block.text for block in (*self._hand.status(), *self._summary())]
        if self._has_results:
            texts += [self._table(), repr(Chart(*self._drawings()))]
        return "\n".join(texts)

    def _as_still(self) -> str:
        return "".join(block.html for block in self._summary())

    def _stills(self) -> dict[str, str]:
        if not self._has_results:
            return super()._stills()
        return Chart(*self._drawings(), caption=STILL).still(sharpness=1) or super()._stills()

    def _as_html(self) -> str:
        status = "".join(block.html for block in self._hand.status())
        picture = self._hand.svg(self._moving)
        return f'{picture}<div class="ck-status ck-brief" role="alert">{status}</div>'
