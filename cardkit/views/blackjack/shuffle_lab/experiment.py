"""Run a shuffle many times under guard, and record the orders that it gives."""

from collections.abc import Callable, Iterator
from random import Random
from types import MethodType
from typing import Any

from cardkit.blackjack import link
from cardkit.common.fairness import Order, find_bias
from cardkit.common.usage import UsageError
from cardkit.playing_cards import RANKS, Card
from cardkit.report import Block, breakdown, prose
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.values import describe, plain
from cardkit.views.blackjack.any_deck import construct, construct_method, loop_over, most_telling
from cardkit.views.common.work import UnfinishedError, repeated

SUIT = [Card(rank, "S") for rank in RANKS]


class _CardsChangedError(Exception):
    """A shuffle did not give back the cards that it was given."""


class Experiment:
    """`threes` are orders of three cards, and `orders` those of a suit or of a whole deck."""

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


class _FunctionExperiment(Experiment):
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
        cursor, found = self._code(head) or head, list[Any]()
        while cursor is not None and len(found) <= len(hand):
            found.append(cursor.card)
            cursor = cursor.next
        return found

    def test_for_bias(self) -> None:
        self.bias = find_bias(self.threes) or find_bias(self.orders)


class _DeckExperiment(Experiment):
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
                found = describe(plain(first), 80)
                raise _CardsChangedError(f"A loop over a new deck gives `{found}`.")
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


def experiment_on(shuffle: Any, seed: int | None) -> Experiment:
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
