"""The dealer panel's buttons, and what it shows of a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from cardkit.blackjack import CardDeck, format_results, percentages, play_dealer
from cardkit.common.usage import UsageError, require_count, require_function, require_seed
from cardkit.common.wording import counted
from cardkit.report import Block, prose, stack, verbatim
from cardkit.views.blackjack.dealer_charts import ODDS, draw_gaps, draw_results, largest_gap
from cardkit.views.blackjack.dealer_panel.dealers import DealerError, FastDealer, LinkedDealer
from cardkit.views.blackjack.dealer_panel.hand import Hand
from cardkit.views.blackjack.dealer_panel.tally import Tally
from cardkit.views.common.charts import Chart, Drawing
from cardkit.views.common.live import STILL, alert, row
from cardkit.views.common.work import WorkingView

_LINKED = {f"{count:,}": count for count in (100, 1_000, 10_000, 100_000)}
_FAST = {f"{count} million": count * 1_000_000 for count in (1, 10, 100)}


class DealerPanel(WorkingView):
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
        super().__init__("ck-wide", "ck-dealer", code=[deck, play])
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
        is_own = {"deck": kind is not CardDeck, "dealer": play is not play_dealer}
        own = " and ".join(part for part in is_own if is_own[part])
        self._source = f"with your {own}" if own else "on the linked deck"
        self._fast = "with the kit's fast dealer" + (", and not your code" if own else "")
        self._single, self._hand, self._moving = self._linked(), Hand(), False
        self._progress = widgets.HTML().add_class("ck-picture")
        self._results = widgets.HTML().add_class("ck-picture")
        deal = row([self._button("Deal a card", self._deal)], "ck-main")
        self._linked_row = self._run_buttons(f"Play many hands {self._source}:", _LINKED)
        self._fast_row = self._run_buttons(f"Or {self._fast}:", _FAST)
        self._run(hands)
        self._lay_out(deal, self._linked_row, self._fast_row, self._progress, self._results)

    def _run_buttons(self, heading: str, sizes: dict[str, int]) -> Any:
        buttons = [self._button(label, partial(self._run, n)) for label, n in sizes.items()]
        return row([widgets.Label(heading), *buttons])

    def _deal(self) -> None:
        if self._hand.over:
            try:
                ((score,),) = self._single.play(1)
                self._hand = Hand(self._single.hand, score)
            except DealerError as error:
                self._hand = Hand(trouble=error.blocks)
        self._hand.shown += 1
        self._moving = True

    def _run(self, hands: int) -> None:
        if hands in _FAST.values():
            self._tally, began = Tally(FastDealer(self._seed), hands, self._fast), self._fast_row
        else:
            self._tally, began = Tally(self._linked(), hands, self._source), self._linked_row
        self._moving = False
        self._work(self._tally.play(), hands, "hands", began)

    def _show_work(self, progress: str, draw: bool) -> None:
        running = f'<div class="ck-status ck-brief">{progress}</div>'
        self._progress.value = running if progress else alert(self._as_still())
        if draw:
            self._results.value = self._charts() if self._has_results else ""

    @property
    def _has_results(self) -> bool:
        return bool(self._tally.gaps) and not self._tally.trouble

    def _status(self) -> Block:
        tally = self._tally
        if self._job:
            return prose(f"{tally.played:,} of {tally.wanted:,} hands")
        if tally.trouble:
            return stack(tally.trouble)
        if not tally.played:
            return prose("", "Stopped before the first hand.")
        stopped = "Stopped after " if tally.played < tally.wanted else ""
        played = f"{stopped}{counted(tally.played, 'hand')} {tally.source}."
        gap = f"The largest gap from an exact percentage is {largest_gap(tally.counts):.3g}."
        return prose(gap, played)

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
        texts = [stack(self._hand.status()).text, self._status().text]
        if self._has_results:
            texts += [self._table(), repr(Chart(*self._drawings()))]
        return "\n".join(texts)

    def _stills(self) -> dict[str, str]:
        if not self._has_results:
            return super()._stills()
        return Chart(*self._drawings(), caption=STILL).still(pixel_ratio=1) or super()._stills()

    def _as_html(self) -> str:
        return self._hand.svg(self._moving) + alert(stack(self._hand.status()).html)
