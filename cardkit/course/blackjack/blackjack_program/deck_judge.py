"""Try a student's `CardDeck` by itself: construct it, shuffle it, and deal from it."""

import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

from cardkit.checker.project import REACHED, Finding, State
from cardkit.common import fairness
from cardkit.common.wording import counted
from cardkit.course.blackjack.blackjack_program.deck_layout import (
    MAX_DEPTH,
    SIZE,
    Notation,
    Path,
    Pile,
    at,
    leaves,
    members,
    piles_in,
)
from cardkit.course.blackjack.blackjack_program.harness import (
    FEW_TURNS,
    Harness,
    breakage,
    fault,
)
from cardkit.course.blackjack.card_deck.fairness import SHUFFLES, shuffling_mistake
from cardkit.report import Block, verbatim
from cardkit.runner.chains import items
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.program import Namespace
from cardkit.runner.source import Line
from cardkit.runner.variables import functions_of
from cardkit.runner.watchdog import Stop
from cardkit.views.blackjack.any_deck import construct_method, most_telling

_DEALS = re.compile(
    r"(?:deal|draw|hit)(?:_?(?:a|one|top|next))?(?:_?card)?"
    r"|(?:take|pop|next|get|remove)(?:_?(?:a|one|top|next))?_?card",
    re.I,
)
# A deck may shuffle itself when it runs low, so only the first cards must all differ.
_ROUNDS, _CARDS_A_ROUND, _FIRST_CARDS = 40, 30, 10
_CARDS_SHOWN = 6


class _Text(str):
    """A card that is equal to a text, but can be told from the others of that value."""

    serial: int


class _Number(int):
    """A card that is equal to a number, but can be told from the others of that value."""

    serial: int


class PileOrder(NamedTuple):
    """A pile at one moment: its nodes, the object that each holds, and that card's label."""

    nodes: list[Any]
    cards: list[Any]
    labels: list[Any]


@dataclass(frozen=True)
class Layout:
    """How a class of deck keeps its cards. There is no `notation` if they are no proper deck."""

    pile: Pile
    notation: Notation | None
    # The way to each plain value in a node.
    fields: Sequence[Path]

    def order(self, deck: Any) -> PileOrder:
        """Return a deck's pile as it is now."""
        nodes = self.pile.nodes(deck)
        if not self.notation:
            return PileOrder(nodes, nodes, [None] * len(nodes))
        cards = [at(node, self.notation.rank[:1]) for node in nodes]
        return PileOrder(nodes, cards, self.notation.labels(nodes))

    def contents(self, deck: Any) -> list[list[Any]]:
        """Return all that the nodes hold. To look with `vars` would slow them down for good."""
        return [[at(node, path) for path in self.fields] for node in self.pile.nodes(deck)]

    def measures(self, deck: Any, nodes: Sequence[Any]) -> dict[Path, int]:
        """Return each number that may tell how many cards have gone since it had these `nodes`.

        Those are the places of the nodes that it points to, its counters, and its lists' sizes.
        """
        places = {id(node): place for place, node in enumerate(nodes)}
        kind, found = type(nodes[0]), {}
        waiting: list[tuple[Path, Any]] = [((), deck)]
        for path, thing in waiting:
            if type(thing) is int:
                found[path] = thing
            elif type(thing) is kind and path and (link := self.pile.link) is not None:
                found[path] = places.get(id(thing), -1)
                # A dummy head stays where it is, and the node after it changes.
                found[(*path, link)] = places.get(id(at(thing, (link,))), -1)
            elif (inside := items(thing)) is not None:
                found[path] = len(inside)
            elif len(path) < MAX_DEPTH:
                waiting += [((*path, key), part) for key, part in members(thing).items()]
        return found


class DeckJudge:
    """Gives the findings on the deck, in order. Each may be asked for if there is a `layout`."""

    def __init__(self, harness: Harness) -> None:
        self.layout: Layout | None = None
        # Whether it is constructed with the right cards, and a shuffle leaves it all of them.
        self.is_whole = self.keeps_its_cards = False
        self._harness = harness
        self._kind: Any = None
        self._namespace: Namespace = {}

    def building(self) -> Finding:
        """Judge the cards that `constructDeck` makes, and where it puts them."""
        loading = self._harness.run(self._load)
        if self._kind is None:
            if not loading.finished:
                return breakage(loading, "Your program stopped before it had defined `CardDeck`.")
            return Finding(State.UNWRITTEN, "The file has no class called `CardDeck` yet.")
        name = construct_method(self._kind)
        if absence := self._absence(name):
            return absence
        finding = self._tried(self._judge_cards, f"`deck = CardDeck()` and `deck.{name}()`")
        is_half_loaded = finding.run and finding.run.crash and not loading.finished
        return breakage(loading, "Your program broke off.") if is_half_loaded else finding

    def shuffling(self) -> Finding:
        """Judge many shuffles of a deck from which nothing is dealt."""
        return self._absence("shuffle") or self._tried(self._judge_shuffles, "`deck.shuffle()`")

    def dealing(self) -> Finding | None:
        """Deal and shuffle by turns. Return None if no method is clearly the one that deals."""
        findings = []
        for name in filter(_DEALS.fullmatch, dir(self._kind)):
            if _takes_no_arguments(getattr(self._kind, name)):
                calls = f"`deck.shuffle()` and {_CARDS_A_ROUND} calls of `deck.{name}()`, by turns"
                findings.append(self._tried(partial(self._judge_deals, name), calls))
        settled = [finding for finding in findings if finding.state is not State.WAITS]
        return REACHED if REACHED in settled else next(iter(settled), None)

    def _load(self, namespace: Namespace) -> None:
        """Run the program until it has shuffled. By then, all that the deck needs is defined."""
        self._namespace, undo = namespace, []

        def meet(kind: Any) -> None:
            self._kind, shuffle = kind, inspect.getattr_static(kind, "shuffle", None)

            def only_once(*arguments: Any, **options: Any) -> None:
                shuffle(*arguments, **options)
                raise Stop

            if isinstance(shuffle, FunctionType):
                kind.shuffle = only_once
                undo.append((kind, shuffle))

        self._harness.on_class = meet
        try:
            exec(self._harness.runner.code, namespace)
        finally:
            for kind, shuffle in undo:
                kind.shuffle = shuffle

    def _absence(self, name: str) -> Finding | None:
        method = inspect.getattr_static(self._kind, name, None)
        if method is None or (callable(method) and is_unwritten(method)):
            return Finding(State.UNWRITTEN, f"`CardDeck` has no working method `{name}` yet.")
        if not isinstance(method, FunctionType):
            words = f"The check can follow `{name}` only as an ordinary method, with `self`."
            return Finding(State.UNREAD, words)
        return None

    def _tried(self, judge: Callable[[], Finding], calls: str) -> Finding:
        found: list[Finding] = []
        run = self._harness.run(lambda namespace: found.append(judge()))
        if not run.finished:
            return breakage(run, f"The check tried {calls}.")
        return found[0] if found else Finding(State.WAITS)

    def _call(self, deck: Any, name: str) -> Any:
        self._harness.runner.allow(FEW_TURNS)
        return getattr(deck, name)()

    def _new_deck(self) -> Any:
        """`__init__` may have constructed the deck. A second go might then add 52 more cards."""
        deck = self._kind()
        if not any(len(pile.nodes(deck)) > SIZE / 2 for pile in piles_in(deck)):
            self._call(deck, construct_method(self._kind))
        return deck

    def _heading(self, name: str) -> list[Line]:
        code = inspect.unwrap(getattr(self._kind, name)).__code__
        return [Line.of(code, code.co_firstlineno)]

    def _judge_cards(self) -> Finding:
        deck, lines = self._new_deck(), self._heading(construct_method(self._kind))
        if not (piles := piles_in(deck)):
            if any(pile.link for pile in piles_in(SimpleNamespace(**self._namespace))):
                words = "The check looks for the first node in the deck's attributes, and not in "
                return Finding(State.UNREAD, words + "a global variable.")
            words = (
                "After it is constructed, the deck holds no chain of nodes. Does each node get a "
                "link to the next? Is the first one kept in an attribute, with `self.` in front?"
            )
            return fault("no-chain", words, lines=lines)
        pile, nodes = piles[0], piles[0].nodes(deck)
        notation = Notation.of(nodes, pile.link)
        self.layout = Layout(pile, notation, list(leaves(nodes[0], pile.link)))
        self.is_whole = bool(notation and notation.has_every_suit(nodes))
        if finding := _wrong_storage(deck, piles) or _wrong_cards(nodes, self.is_whole):
            return replace(finding, lines=lines, exhibits=[_picture(pile, nodes)])
        return REACHED

    def _marked_deck(self) -> Any:
        """Return a new deck in which cards that are bare values can be told apart."""
        deck, notation = self._new_deck(), self.layout and self.layout.notation
        if notation and len(notation.rank) == 1:
            for pile in piles_in(deck):
                _mark(pile.nodes(deck), notation.rank[0])
        return deck

    def _judge_shuffles(self) -> Finding:
        assert self.layout
        deck, lines = self._marked_deck(), self._heading("shuffle")
        orders = [self.layout.order(deck)]
        self._call(deck, "shuffle")
        self.layout = layout = self._layout_that_moves(deck, orders[0])
        while True:
            orders.append(layout.order(deck))
            if finding := changed_cards(orders[0], orders[-1], layout.pile, "`shuffle`"):
                return replace(finding, lines=lines)
            if len(orders) > SHUFFLES:
                break
            self._call(deck, "shuffle")
        self.keeps_its_cards = True
        self._object_to_storage(_wrong_storage(deck, piles_in(deck)), "shuffle")
        decks = numbered(orders)
        moves, bias = bias_in(decks)
        if not bias:
            return REACHED
        names = (function.__code__.co_names for function in functions_of(self._kind.shuffle))
        mistake = shuffling_mistake(decks, moves, any("seed" in used for used in names))
        note = f"The check shuffled your deck {SHUFFLES:,} times. {bias}"
        return fault(mistake.id, mistake.explanation, note=note, lines=lines)

    def _layout_that_moves(self, deck: Any, before: PileOrder) -> Layout:
        """A deck may keep a master chain in its first order, and deal from another."""
        assert self.layout
        for pile in piles_in(deck):
            order = (layout := replace(self.layout, pile=pile)).order(deck)
            has_moved = order.labels != before.labels or not layout.notation
            if has_moved and Counter(order.labels) == Counter(before.labels):
                return layout
        return self.layout

    def _judge_deals(self, name: str) -> Finding:
        assert self.layout
        deck = self._marked_deck()
        self._call(deck, "shuffle")
        first = order = self.layout.order(deck)
        has_moved = False
        for number in range(_ROUNDS):
            before = self.layout.measures(deck, order.nodes)
            dealt = self._deal_a_round(deck, name, is_first=not number)
            has_run_out = len(dealt) < _CARDS_A_ROUND or dealt[-1] is None
            only_looks = len(set(map(id, dealt))) == 1 and not name.startswith(("deal", "draw"))
            if not number and (has_run_out or only_looks):
                return Finding(State.WAITS)  # It does something else, such as play a whole hand.
            if _has_a_repeat(dealt[:_FIRST_CARDS], order):
                words = (
                    f"`{name}` gave the same card twice, with no shuffle between. What keeps a "
                    "card from being dealt again?"
                )
                return fault("deals-a-card-twice", words, lines=self._heading(name))
            has_moved |= self.layout.measures(deck, order.nodes) != before
            self._object_to_storage(_kept_in_a_list(deck, len(first.nodes)), name)
            self._call(deck, "shuffle")
            order = self.layout.order(deck)
            if finding := _not_back(first, order, self.layout.pile, has_run_out):
                note = f"The check called `{name}` {_CARDS_A_ROUND} times, and then `shuffle`."
                return replace(finding, note=note, lines=self._heading("shuffle"))
        return REACHED if has_moved else Finding(State.WAITS)

    def _deal_a_round(self, deck: Any, name: str, is_first: bool) -> list[Any]:
        """An error may mean that the deck has run out, but not at its very first cards."""
        dealt: list[Any] = []
        try:
            while len(dealt) < _CARDS_A_ROUND:
                dealt.append(self._call(deck, name))
        except Exception:
            if is_first and len(dealt) < _FIRST_CARDS / 2:
                raise
        return dealt

    def _object_to_storage(self, finding: Finding | None, method: str) -> None:
        """A Python list may come to hold cards only when a later method is called."""
        if finding and self._harness.findings["deck"] == REACHED:
            self._harness.findings["deck"] = replace(finding, lines=self._heading(method))


def _takes_no_arguments(method: Any) -> bool:
    try:
        inspect.signature(method).bind("self")
    except TypeError:
        return False
    return not is_unwritten(method)


def _mark(nodes: Sequence[Any], field: Any) -> None:
    seen: Counter[Any] = Counter()
    for node in nodes:
        if type(value := at(node, (field,))) in (int, str):
            marked = _Number(value) if type(value) is int else _Text(value)
            marked.serial = seen[value] = seen[value] + 1
            with suppress(AttributeError, TypeError):  # Some nodes cannot be changed.
                if type(node) in (list, dict):
                    node[field] = marked
                else:
                    setattr(node, field, marked)


def _has_a_repeat(dealt: Sequence[Any], order: PileOrder) -> bool:
    """A plain number may be a card's points, so only objects that exist once are counted."""
    once = Counter(id(thing) for thing in [*order.cards, *order.nodes])
    counts = Counter(id(thing) for thing in dealt if type(thing) not in (int, str))
    return any(count > 1 and once[key] == 1 for key, count in counts.items())


def _not_back(first: PileOrder, order: PileOrder, pile: Pile, has_run_out: bool) -> Finding | None:
    if has_run_out:
        words = (
            "After that, the deck ran out of cards too soon. What tells the deck which card is "
            "next, and does `shuffle` set that back to the start?"
        )
        return fault("top-not-reset", words)
    return changed_cards(first, order, pile, "that")


def changed_cards(first: PileOrder, order: PileOrder, pile: Pile, event: str) -> Finding | None:
    """Object if a shuffle has not left the cards that the deck began with."""
    size, was = len(order.nodes), len(first.nodes)
    if pile.link is not None and len(set(map(id, order.nodes))) < size:
        mistake, words = "chain-loops", "the chain leads back into itself, and never ends."
        words += " What is the link of the last node set to?"
    elif size < was:
        mistake, words = "loses-cards", f"the deck has {size} of its {was} cards."
        words += " Where are the others, and what links them in again?"
    elif size > was:
        mistake, words = "gains-cards", f"the deck has {size} cards, and it had {was}."
        words += " Is any card put in twice?"
    elif Counter(order.labels) != Counter(first.labels):
        mistake, words = "changes-cards", "the deck does not have the cards that it began with."
        words += " Is a card written over or changed, and never put right?"
    else:
        return None
    return fault(mistake, f"After {event}, {words}", exhibits=[_picture(pile, order.nodes)])


def bias_in(decks: list[list[int]]) -> tuple[list[fairness.Order], str | None]:
    """Return the moves that some shuffles made, and the bias in them if there is one."""
    moves, bias = most_telling(decks)
    if not bias and (gap := fairness.favoured_gap(moves)):
        bias = f"Cards that began side by side ended {counted(gap, 'place')} apart too often."
    return moves, bias


def numbered(orders: Sequence[PileOrder]) -> list[list[int]]:
    """Give each card a number that it keeps through all the orders.

    Equal cards are told apart by their marks, or by their nodes. If a shuffle makes those anew,
    they are numbered at random, which leaves a fair shuffle fair.
    """
    rng = Random(0)

    def at_random(order: PileOrder) -> list[int]:
        serials = defaultdict(list)
        for label, count in Counter(order.labels).items():
            serials[label] = rng.sample(range(count), count)
        return [serials[label].pop() for label in order.labels]

    ways: list[Callable[[PileOrder], Sequence[object]]] = [
        lambda order: order.labels,
        lambda order: [getattr(card, "serial", 0) or id(card) for card in order.cards],
        lambda order: [id(node) for node in order.nodes],
        at_random,
    ]
    for way in ways:
        keys = (zip(order.labels, way(order), strict=True) for order in orders)
        numbers = {key: number for number, key in enumerate(next(keys))}
        with suppress(KeyError):
            if len(numbers) == len(orders[0].nodes):
                decks = [list(numbers.values()), *([numbers[key] for key in row] for row in keys)]
                if all(len(set(deck)) == len(numbers) for deck in decks):
                    return decks
    raise AssertionError("Numbering at random always works.")


def _wrong_storage(deck: Any, piles: Sequence[Pile]) -> Finding | None:
    if lists := [pile for pile in piles if pile.link is None]:
        return _python_list(deck, lists[0].path)
    first, second, *_ = piles[0].nodes(deck)
    if any(part is first for part in members(second).values()):
        words = (
            "Your nodes link backwards as well as forwards. In a singly linked list, a node knows "
            "only the next one. Can you do without the link back?"
        )
        return fault("doubly-linked", words)
    return None


def _kept_in_a_list(deck: Any, size: int) -> Finding | None:
    """Object if dealt cards have left the chains, and wait in one of Python's collections."""
    piles = piles_in(deck)
    lists = [pile for pile in piles if pile.link is None]
    linked = {id(node) for pile in piles if pile not in lists for node in pile.nodes(deck)}
    return _python_list(deck, lists[0].path) if lists and len(linked) < size else None


def _python_list(deck: Any, path: Path) -> Finding:
    kind = next(k for k in type(at(deck, path)).__mro__ if k.__module__ != "__main__").__name__
    words = (
        f"`{Pile(path)}` is a Python `{kind}`, and it stores cards. The deck must keep them all in "
        "nodes of your own, the dealt ones too. Which chain could hold these?"
    )
    return fault("python-list", words)


def _wrong_cards(nodes: Sequence[Any], is_whole: bool) -> Finding | None:
    if len(set(map(id, nodes))) < len(nodes) > SIZE and members(nodes[0]):
        words = "The chain leads back into itself. What is the link of the last node set to?"
        return fault("chain-loops", words)
    if len(nodes) != SIZE:
        words = (
            f"Your deck has {len(nodes)} cards, and should have {SIZE}. Are there 13 ranks and 4 "
            "suits, and is each card linked in once?"
        )
        return fault("wrong-number-of-cards", words)
    if not is_whole:
        words = (
            f"Your deck has {SIZE} cards, but some come too often and others are missing. Does "
            "each of the 13 ranks come once in each of the 4 suits?"
        )
        return fault("wrong-cards", words)
    return None


def _picture(pile: Pile, nodes: Sequence[Any]) -> Block:
    """Show the first cards of a pile."""
    values = [leaves(node, pile.link).values() for node in nodes[:_CARDS_SHOWN]]
    cards = [" ".join(str(value)[:20] for value in card if value is not None) for card in values]
    end = "…" if len(nodes) > _CARDS_SHOWN else "None"
    return verbatim(f"{pile}: " + (", " if pile.link is None else " → ").join([*cards, end]))
