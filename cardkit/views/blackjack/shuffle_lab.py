"""A widget that runs a shuffle many times under guard, and shows whether it is fair."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from random import Random
from types import MethodType
from typing import Any

import ipywidgets as widgets

from cardkit.blackjack import link
from cardkit.common.fairness import Order, find_bias, landings
from cardkit.common.usage import UsageError, require_count, require_seed
from cardkit.common.wording import counted
from cardkit.playing_cards import RANKS, Card
from cardkit.report import Block, breakdown, prose, stack
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.values import describe, plain
from cardkit.views.blackjack.any_deck import construct, construct_method, loop_over, most_telling
from cardkit.views.charts import BLUE, INK, Chart
from cardkit.views.live import STILL, alert, row, set_idle
from cardkit.views.progress import UnfinishedError, WorkingView, repeated

SUIT = [Card(rank, "S") for rank in RANKS]

_MORE = {f"{count:,} more": count for count in (100, 1_000, 10_000)}
_MOST = 50_000
_ENOUGH = 2_000


# ------------------------------------------------------------ running the shuffles


class _CardsChangedError(Exception):
    """A shuffle did not give back the cards that it was given."""


class ShuffleExperiment:
    """The orders that many runs of one shuffle have given.

    `threes` are orders of three cards, and `orders` those of a suit or of a whole deck.
    """

    def __init__(self, shuffle: Any, seed: int | None) -> None:
        self.threes: list[Order] = []
        self.orders: list[Order] = []
        self.bias: str | None = None
        self.trouble: list[Block] = []
        self._rng = Random(seed)
        self._code: Callable[..., Any] = shuffle
        self.name = getattr(shuffle, "__name__", type(shuffle).__name__)

    def run_shuffles(self, count: int) -> Iterator[int]:
        """Shuffle that many times more, unless something has gone wrong. Yield how many so far."""
        if self.trouble:
            return
        try:
            yield from repeated(self._shuffle, count, {self._code: self._rng.getrandbits(32)})
        except UnfinishedError as error:
            if (crash := error.run.crash) and crash.kind == _CardsChangedError.__name__:
                self.trouble = [prose(crash.message, "The cards have changed.")]
            else:
                opening = prose(f"`{self.name}` did not finish.", "No verdict yet.")
                self.trouble = [opening, *breakdown(error.run)]

    def test_for_bias(self) -> None:
        """Bring `bias` and the orders up to date with the shuffles so far."""
        raise NotImplementedError

    def _shuffle(self) -> None:
        raise NotImplementedError


class _FunctionExperiment(ShuffleExperiment):
    """A function that takes a list, or the head of a chain. Each run starts from cards in order."""

    _on_chains = False

    def _shuffle(self) -> None:
        three, suit = self._order(SUIT[:3]), self._order(SUIT)
        self.threes.append(three)
        self.orders.append(suit)

    def _order(self, hand: list[Card]) -> Order:
        try:
            after = self._as_chain(hand) if self._on_chains else self._as_list(hand)
        except AttributeError as error:
            wants_a_chain = isinstance(error.obj, list) and error.name in ("card", "next")
            if self._on_chains or not wants_a_chain:
                raise
            self._on_chains = True
            after = self._as_chain(hand)
        return tuple(map(hand.index, _same_cards(hand, after)))

    def _as_list(self, hand: list[Card]) -> list[Any]:
        result = self._code(given := list(hand))
        return list(result) if isinstance(result, list | tuple) else given

    def _as_chain(self, hand: list[Card]) -> list[Any]:
        head = link(hand)
        cursor, cards = self._code(head) or head, list[Any]()
        while cursor is not None and len(cards) <= len(hand):
            cards.append(cursor.card)
            cursor = cursor.next
        return cards

    def test_for_bias(self) -> None:
        self.bias = find_bias(self.threes) or find_bias(self.orders)


class _DeckExperiment(ShuffleExperiment):
    """A class of deck. Its three cards are those that lie on top before each shuffle."""

    def __init__(self, kind: type, seed: int | None) -> None:
        super().__init__(kind, seed)
        self._deck: Any = None
        self._decks: list[list[Any]] = []
        for name in (construct_method(kind), "__iter__", "shuffle"):
            if not self.trouble and is_unwritten(getattr(kind, name, None)):
                self.trouble = [prose(f"`{name}` is still to write.", "No verdict yet.")]

    def _shuffle(self) -> None:
        if self._deck is None:
            self._deck = self._code()
            construct(self._deck)
            self._decks.append(first := loop_over(self._deck))
            if len({card for card in first if isinstance(card, Card)}) != len(first) or not first:
                given = describe(plain(first), 80)
                raise _CardsChangedError(f"A loop over a new deck gives `{given}`.")
        self._deck.shuffle()
        self._decks.append(_same_cards(self._decks[0], loop_over(self._deck)))

    def test_for_bias(self) -> None:
        self.orders, self.bias = most_telling(self._decks)
        self.threes = [tuple(card for card in order if card < 3) for order in self.orders]


def _same_cards(before: list[Card], after: list[Any]) -> list[Any]:
    if len(after) != len(before) or set(map(id, after)) != set(map(id, before)):
        count = f"more than {len(before)}" if len(after) > len(before) else str(len(after))
        count = "others" if len(after) == len(before) else count
        now = describe(plain(after), 70)
        raise _CardsChangedError(f"One shuffle turned {len(before)} cards into {count}: `{now}`.")
    return after


def experiment_on(shuffle: Any, seed: int | None) -> ShuffleExperiment:
    """Choose the experiment for a function, a class of deck, a deck or its method."""
    owner = shuffle.__self__ if isinstance(shuffle, MethodType) else shuffle
    kind = owner if isinstance(owner, type) else type(owner)
    if hasattr(kind, "construct_deck") or hasattr(kind, "constructDeck"):
        return _DeckExperiment(kind, seed)
    if not callable(shuffle):
        raise UsageError(
            "ShuffleLab needs a function's name with no brackets after it, or a class of deck: "
            "ShuffleLab(shuffle_hand) or ShuffleLab(CardDeck)."
        )
    return _FunctionExperiment(shuffle, seed)


# ------------------------------------------------------------ the widget


class ShuffleLab(WorkingView):
    """Try a shuffle many times, and show whether it is biased.

    `shuffle` is a function that takes a list or the head of a chain, or it is a class of deck.
    """

    def __init__(self, shuffle: Any, *, shuffles: int = _ENOUGH, seed: int | None = None) -> None:
        super().__init__("ck-wide", "ck-lab", code=[shuffle])
        require_count(shuffles, "shuffles", most=_MOST)
        require_seed(seed)
        self._new_experiment = partial(experiment_on, shuffle, seed)
        self._first = shuffles
        self._verdict_box = widgets.HTML().add_class("ck-picture")
        buttons = [self._button(label, partial(self._shuffle, n)) for label, n in _MORE.items()]
        self._row = row([*buttons, self._button("Start again", self._start_again)])
        self._charts = ""
        self._start_again()
        self._lay_out(above=[self._row, self._verdict_box])

    def _start_again(self) -> None:
        self._experiment, self._job = self._new_experiment(), None
        self._shuffle(self._first)

    def _shuffle(self, count: int) -> None:
        if self._job:  # What is asked for during a job is added to it.
            count += self._job.total - self._job.done
            self._experiment.test_for_bias()
        count = min(count, _MOST - len(self._experiment.orders))
        self._work(self._experiment.run_shuffles(count), count, "shuffles", self._row)

    def _show_work(self, progress: str, draw: bool) -> None:
        if progress:
            self._verdict_box.value = f'<div class="ck-status ck-brief">{progress}</div>'
            return
        if not self._experiment.trouble:
            self._experiment.test_for_bias()
        self._verdict_box.value = alert(self._status().html)
        self._picture.value = self._charts = self._draw() if self._has_results else ""

    @property
    def _has_results(self) -> bool:
        return bool(self._experiment.orders) and not self._experiment.trouble

    def _status(self) -> Block:
        experiment = self._experiment
        count = len(experiment.orders)
        tried = f"`{experiment.name}` made {counted(count, 'shuffle')}."
        tried += " That is the most that the lab keeps." if count == _MOST else ""
        if experiment.trouble:
            return stack(experiment.trouble)
        if experiment.bias:
            return prose(f"{tried} {experiment.bias}", "✗ Biased.")
        if count < _ENOUGH:
            return prose(f"{tried} A bias could hide in so few. Ask for more.", "Too soon to say.")
        return prose(f"{tried} What is uneven here is no more than chance.", "✓ No bias found.")

    def _tally(self) -> dict[str, int]:
        counts = Counter(self._experiment.threes)
        return {"".join("ABC"[i] for i in order): counts[order] for order in permutations(range(3))}

    def _draw_orders(self, axes: Any) -> None:
        tally = self._tally()
        bars = axes.bar(list(tally), list(tally.values()), color=BLUE, label="orders")
        fair = sum(tally.values()) / len(tally)
        for label, count in zip(
            axes.bar_label(bars, fmt="{:,.0f}", padding=3), tally.values(), strict=True
        ):
            label.xy = label.xy[0], max(count, fair)  # Above the line, which would cross it out.
        line = axes.axhline(fair, color=INK, linestyle="--", linewidth=1, label="a fair share")
        axes.margins(y=0.35)
        axes.legend(handles=[line], loc="upper right", frameon=False)
        axes.set(title="The six orders of three cards", ylabel="Shuffles")
        axes.set_xlabel("The new order of A, B and C")

    def _draw_landings(self, axes: Any) -> None:
        grid = landings(self._experiment.orders)
        size, fair = len(grid), sum(grid[0]) / len(grid)
        shares = [[count / fair for count in counts] for counts in grid]
        picture = axes.imshow(shares, cmap="cividis", vmin=0.5, vmax=1.5, label="landings")
        scale = axes.figure.colorbar(picture, ax=axes, ticks=[0.5, 1, 1.5], extend="both")
        scale.ax.set_yticklabels(["too\nrare", "fair", "too\noften"])
        ticks = range(0, size, 2 if size < 20 else 10)
        axes.set(xticks=ticks, yticks=ticks, xlabel="Index afterwards", ylabel="Index before")
        axes.set_title(f"Where each of {size} cards lands")

    def _as_text(self) -> str:
        if not self._has_results:
            return super()._as_text()
        return f"{self._status().text}\n{Chart(self._draw_orders, self._draw_landings)!r}"

    def _stills(self) -> dict[str, str]:
        if not self._has_results:
            return super()._stills()
        caption = f"{self._status().text.replace('`', '')}\n{STILL}"
        chart = Chart(self._draw_orders, self._draw_landings, inches=(4.7, 4.1), caption=caption)
        return chart.still(pixel_ratio=1) or super()._stills()

    def _as_html(self) -> str:
        return self._charts

    def _draw(self) -> str:
        tally = ", ".join(f"{' '.join(order)} {n:,} times" for order, n in self._tally().items())
        grid = landings(self._experiment.orders)
        fewest, most = min(map(min, grid)), max(map(max, grid))
        heat = f"Heat map of each card in each place. The counts run from {fewest} to {most}."
        charts = Chart(self._draw_orders).html(f"Bar chart: {tally}.")
        charts += Chart(self._draw_landings).html(heat, shaded=True)
        return f'<div class="ck-charts">{charts}</div>'

    def _update_controls(self) -> None:
        done = bool(self._experiment.trouble) or len(self._experiment.orders) >= _MOST
        for label in _MORE:
            set_idle(self._controls[label], done)
