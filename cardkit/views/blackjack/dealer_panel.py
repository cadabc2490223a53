"""The blackjack dealer's panel: one hand to watch, and millions to count.

The hands are played on a linked deck, which may be a student's, or with NumPy. A dealer plays up to
`batch_size` hands on one seed, and yields their scores a part at a time so that Stop acts promptly.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from html import escape
from random import Random
from typing import Any, NoReturn

import ipywidgets as widgets

from cardkit.blackjack import (
    CardDeck,
    format_results,
    hand_value,
    percentages,
    play_dealer,
    simulate_fast,
)
from cardkit.blackjack.dealer import BEST, is_soft, play_hands
from cardkit.common.usage import UsageError, require_count, require_function, require_seed
from cardkit.common.wording import counted
from cardkit.playing_cards import Card
from cardkit.report import Block, breakdown, prose, stack, verbatim
from cardkit.runner.chains import as_card
from cardkit.runner.values import describe, plain
from cardkit.views import card_art as art
from cardkit.views.blackjack.any_deck import construct
from cardkit.views.blackjack.charts import ODDS, draw_gaps, draw_results, largest_gap
from cardkit.views.charts import Chart, Drawing
from cardkit.views.live import STILL, alert, row
from cardkit.views.progress import UnfinishedError, WorkingView, repeated

# A wrong score is drawn like any other, as long as it fits on the chart.
_DRAWABLE = range(1, 41)

_CHECKPOINTS = [step * 10**power for power in range(1, 9) for step in (1, 2, 5)]

_WIDTH, _HEIGHT = 520, 140
_DECK_X, _FIRST_X, _Y = 50, 150, 60

_LINKED = {f"{count:,}": count for count in (100, 1_000, 10_000, 100_000)}
_FAST = {f"{count} million": count * 1_000_000 for count in (1, 10, 100)}


# ------------------------------------------------------------ playing the hands


@dataclass(eq=False)
class DealerError(Exception):
    """The student's code failed. `blocks` say why."""

    blocks: list[Block]


class FastDealer:
    """Deals with NumPy."""

    batch_size = 2_000_000

    def __init__(self, seed: int | None) -> None:
        self._rng = Random(seed)

    def play(self, hands: int) -> Iterator[Mapping[int, int]]:
        """Play that many hands, and count the scores."""
        yield simulate_fast(hands, self._rng.getrandbits(64))


class LinkedDealer:
    """Constructs one deck of a class, and shuffles it before each hand."""

    def __init__(self, kind: type, play: Callable[[Any], Any], seed: int | None) -> None:
        self.hand: list[Card] = []
        self._kind, self._play, self._rng = kind, play, Random(seed)
        self._trusted = kind is CardDeck and play is play_dealer
        self.batch_size = 5_000 if self._trusted else 250
        self._deck: Any = None
        self._rejection: list[Block] = []
        if self._trusted:
            self._deck = CardDeck(seed)
            construct(self._deck)

    def play(self, hands: int) -> Iterator[Mapping[int, int]]:
        """Play that many hands, and count the scores. `hand` holds the last, if it was alone."""
        if self._trusted and hands > 1:
            yield play_hands(self._deck, hands)
            return
        scores: list[int] = []
        self._rejection = []
        seeds = {code: self._rng.getrandbits(32) for code in (self._kind, self._play)}
        try:
            for _ in repeated(lambda: scores.append(self._one_hand()), hands, seeds):
                yield Counter(scores)
                scores.clear()
        except UnfinishedError as error:
            self._deck = None
            unfinished = [prose("", "Your code did not finish."), *breakdown(error.run)]
            raise DealerError(self._rejection or unfinished) from None

    def _one_hand(self) -> int:
        if self._deck is None:
            construct(deck := self._kind())
            self._deck = deck
        self._deck.shuffle()
        self.hand = []
        score = self._play(_DeckProxy(self._deck, self._deal))
        if type(score) is not int or score not in _DRAWABLE or not self.hand:
            cards = f"dealt `{describe(self.hand)}`" if self.hand else "dealt no cards"
            self._reject(f"It {cards}, and returned `{describe(plain(score), 60)}`.", "dealer")
        return int(score)

    def _deal(self) -> Card:
        try:
            dealt = self._deck.deal()
        except IndexError:
            if len(self.hand) > len(_DRAWABLE):
                self._reject("She drew until the deck was empty.", "dealer")
            self._reject("It ran out of cards. Does `shuffle` take the dealt ones back?", "deck")
        if (card := as_card(dealt)) is None:
            self._reject(f"`deal` returned `{describe(plain(dealt), 60)}`, and no card.", "deck")
        self.hand.append(card)
        return card

    def _reject(self, words: str, culprit: str) -> NoReturn:
        self._rejection = [prose(words, f"Your {culprit} is not ready yet.")]
        raise ValueError(words)


class _DeckProxy:
    """Forwards to a deck, except for `deal`."""

    def __init__(self, deck: Any, deal: Callable[[], Card]) -> None:
        self._deck, self.deal = deck, deal

    def __len__(self) -> int:
        return len(self._deck)

    def __iter__(self) -> Any:
        return iter(self._deck)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._deck, name)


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


# ------------------------------------------------------------ one hand, a card at a time


@dataclass
class Hand:
    """The cards that the dealer took and the score that she gave. `shown` are face up so far."""

    cards: list[Card] = field(default_factory=list)
    score: int = 0
    shown: int = 0
    trouble: list[Block] = field(default_factory=list)

    @property
    def over(self) -> bool:
        """Whether no card is left to turn."""
        return self.shown >= len(self.cards)

    def status(self) -> list[Block]:
        """Describe the hand so far."""
        held = self.cards[: self.shown]
        if not held:
            return self.trouble or [prose("The dealer draws until she has 17 or more.")]
        value = hand_value(held)
        ace = ""
        if any(card.rank == "A" for card in held):
            ace = f", with an ace as {11 if is_soft(held) else 1}"
        words = f"The {held[-1].name} makes {value}{ace}."
        if not self.over:
            return [prose(f"{words} She draws again.")]
        if self.score != value:
            return [prose(f"{words} She stops, but your function returns {self.score}.")]
        return [prose(words, f"Bust with {value}." if value > BEST else f"She stands on {value}.")]

    def svg(self, moving: bool) -> str:
        """Draw the deck, and the cards so far with the value after each."""
        held = self.cards[: self.shown]
        pitch = min(art.WIDTH + 8, (_WIDTH - _FIRST_X - art.WIDTH / 2 - 10) / max(len(held) - 1, 1))
        drawing = [art.at(_DECK_X + offset, _Y + offset, art.back()) for offset in (2, 0)]
        for index, card in enumerate(held):
            x, last = _FIRST_X + index * pitch, index == len(held) - 1
            face = art.face(card, covered=pitch < art.WIDTH and not last)
            if moving and last:
                face = art.moving(face, art.Motion(_DECK_X - x, 0))
            drawing += [art.at(x, _Y, face), art.label(x, 130, hand_value(held[: index + 1]), 16)]
        label = escape("The dealer holds " + (", ".join(map(art.spoken, held)) or "no cards"))
        return art.svg(_WIDTH, _HEIGHT, "".join(drawing), f'role="img" aria-label="{label}"')


# ------------------------------------------------------------ the widget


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
