"""Play the panel's hands: on a linked deck, which may be a student's, or with NumPy.

A dealer plays up to `batch_size` hands on one seed. It yields their scores a part at a time, so
that Stop takes effect promptly.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, NoReturn

from cardkit.blackjack import CardDeck, play_dealer, simulate_fast
from cardkit.blackjack.dealer import play_hands
from cardkit.playing_cards import Card
from cardkit.report import Block, breakdown, prose
from cardkit.runner.chains import as_card
from cardkit.runner.values import describe, plain
from cardkit.views.blackjack.any_deck import construct
from cardkit.views.common.work import UnfinishedError, repeated

# A wrong score is drawn like any other, as long as it fits on the chart.
_DRAWABLE = range(1, 41)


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
