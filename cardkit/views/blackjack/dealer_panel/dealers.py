"""Who deals the panel's hands: a linked deck, the student's perhaps, or the fast path."""

from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any, NoReturn, Protocol

from cardkit.blackjack import CardDeck, play_dealer, simulate_fast
from cardkit.blackjack.dealer import play_hands
from cardkit.chains import as_card
from cardkit.chains.decks import construct
from cardkit.playing_cards import Card
from cardkit.report import Block, breakdown, prose
from cardkit.runner import LONG, Renew, run
from cardkit.runner.outside import undone
from cardkit.runner.values import describe, plain

# A wrong score is drawn like any other, as long as it fits on the chart.
_DRAWABLE = range(1, 41)


class Dealer(Protocol):
    """`at_a_time` hands take well under a second, so that Stop is heard in good time."""

    at_a_time: int

    def play(self, hands: int) -> dict[int, int]:
        """Play that many hands, and count the scores."""


class MishapError(Exception):
    """The student's code could not go on. `blocks` say why."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = list(blocks)


class FastDealer:
    """Deals with NumPy."""

    at_a_time = 2_000_000

    def __init__(self, seed: int | None) -> None:
        self._dice = Random(seed)

    def play(self, hands: int) -> dict[int, int]:
        """Play that many hands, and count the scores."""
        return simulate_fast(hands, self._dice.getrandbits(64))


class LinkedDealer:
    """Constructs one deck of a class, and shuffles it before each hand."""

    def __init__(self, kind: type, play: Callable[[Any], Any], seed: int | None) -> None:
        self.hand: list[Card] = []
        self._kind, self._play, self._dice = kind, play, Random(seed)
        self._trusted = kind is CardDeck and play is play_dealer
        self.at_a_time = 5_000 if self._trusted else 250
        self._deck: Any = None
        self._odd: list[Block] = []
        if self._trusted:
            construct(deck := CardDeck(seed))
            self._deck = deck

    def play(self, hands: int) -> dict[int, int]:
        """Play that many hands, and count the scores. `hand` holds the last, if it was alone."""
        if self._trusted and hands > 1:
            return play_hands(self._deck, hands)
        counts: Counter[int] = Counter()

        def perform(_: object, __: object, renew: Renew) -> None:
            if self._deck is None:
                construct(deck := self._kind())
                self._deck = deck
            for _ in range(hands):
                renew()
                counts[self._one_hand()] += 1

        self._odd = []
        with (
            undone(self._kind, self._dice.getrandbits(32)),
            undone(self._play, self._dice.getrandbits(32)),
        ):
            result = run(self._play, budget=LONG, through=perform)
        if result.finished:
            return counts
        self._deck = None
        raise MishapError(
            *self._odd or [prose("", "Your code did not finish."), *breakdown(result)]
        )

    def _one_hand(self) -> int:
        self._deck.shuffle()
        self.hand = []
        score = self._play(_Watched(self._deck, self._deal))
        if type(score) is not int or score not in _DRAWABLE or not self.hand:
            cards = f"dealt `{describe(self.hand)}`" if self.hand else "dealt no cards"
            self._refuse(f"It {cards}, and returned `{describe(plain(score), 60)}`.", "dealer")
        return int(score)

    def _deal(self) -> Card:
        try:
            dealt = self._deck.deal()
        except IndexError:
            if len(self.hand) > len(_DRAWABLE):
                self._refuse("She drew until the deck was empty.", "dealer")
            self._refuse("It ran out of cards. Does `shuffle` take the dealt ones back?", "deck")
        if (card := as_card(dealt)) is None:
            self._refuse(f"`deal` returned `{describe(plain(dealt), 60)}`, and no card.", "deck")
        self.hand.append(card)
        return card

    def _refuse(self, words: str, culprit: str) -> NoReturn:
        self._odd = [prose(words, f"Your {culprit} is not ready yet.")]
        raise ValueError(words)


class _Watched:
    """A deck with another `deal`."""

    def __init__(self, deck: Any, deal: Callable[[], Card]) -> None:
        self._deck, self.deal = deck, deal

    def __len__(self) -> int:
        return len(self._deck)

    def __iter__(self) -> Any:
        return iter(self._deck)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._deck, name)
