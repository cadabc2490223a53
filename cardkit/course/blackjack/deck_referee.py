"""Follow what a deck should hold, call by call, and object when the student's deck differs."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from cardkit.blackjack import Node
from cardkit.chains import Photo
from cardkit.checker import Mistake
from cardkit.course.blackjack import deck_mistakes as known
from cardkit.playing_cards import RANKS, SUITS, Card, full_deck
from cardkit.runner.values import Opaque, describe
from cardkit.wording import counted

NODE, INDEX_ERROR = Opaque("a node"), Opaque("IndexError")
_DECK = frozenset(full_deck())
_MAX_SENTINELS = 2


@dataclass(frozen=True)
class Fault:
    """What was seen, and the mistake if it is known. `earlier` blames the call before."""

    seen: str
    mistake: Mistake | None = None
    earlier: bool = False


def longest_chain(photo: Photo) -> list[Any]:
    """Return what the longest chain holds, without a marker node at either end."""
    held = max(map(photo.cards, photo.pointers.values()), key=len, default=[])
    usual = Counter(map(type, held)).most_common(1)[0][0] if len(held) > _MAX_SENTINELS else Card
    for end in (0, -1):
        if held and type(held[end]) is not usual and len(held) > 1 or held == [None]:
            del held[end]
    return held


def listed_cards(photo: Photo) -> int:
    """Return the size of the largest Python collection of cards or nodes that the deck keeps."""
    in_nodes = [box.card for box in photo.boxes.values() if isinstance(box.card, list)]
    collections = [v for v in photo.values.values() if isinstance(v, list | dict | set)]
    collections += [held for held in in_nodes if len(held) > len(RANKS)]
    sizes = [len(c) for c in collections if len(c) > len(RANKS) or _has_cards(c)]
    return max([*sizes, *map(len, photo.groups.values())], default=0)


def _has_cards(collection: Any) -> bool:
    return any(isinstance(item, Card | list) for item in collection)


class Referee:
    """Has a rule for each call of a script, which `judge` finds by name: `_deal` for "deal".

    A rule takes the call's result and the photos around it, and may return a fault.
    """

    def __init__(self) -> None:
        self.undealt: set[Card] = set()
        self.dealt: list[Card] = []
        self._order: list[Card] | None = None
        self._constructed = False
        self._looped = False
        self._last_call = ""

    def judge(self, call: str, result: Any, before: Photo, after: Photo) -> Fault | None:
        """Take note of a call that finished."""
        rule = getattr(self, f"_{call}", None)  # The stage's own repairs have none.
        fault: Fault | None = rule and rule(result, before, after)
        self._last_call = call
        return fault

    def _new(self, result: None, before: Photo, after: Photo) -> Fault | None:
        if len(held := longest_chain(after)) > _MAX_SENTINELS:
            return Fault(f"The new deck already has a chain of {len(held)}.", known.STARTS_FULL)
        return None

    def _other(self, result: None, before: Photo, after: Photo) -> Fault | None:
        alike = [(p.pointers, p.groups, p.values, longest_chain(p)) for p in (before, after)]
        return None if alike[0] == alike[1] else Fault("", known.SHARED)

    def _construct(self, result: Any, before: Photo, after: Photo) -> Fault | None:
        held, again = longest_chain(after), self._constructed
        self._refill()
        self._constructed, self._looped = True, bool(after.closers)
        seen = _census(held)
        if (listed := listed_cards(after)) > len(RANKS) or listed and not held:
            return Fault("" if held else "The deck has no chain of nodes.", known.STORES_A_LIST)
        if not seen:
            return None
        if again:
            return Fault(seen, known.ADDS_AGAIN if len(held) > len(_DECK) else None)
        return Fault(seen, _why_not_a_deck(held))

    def _shuffle(self, result: Any, before: Photo, after: Photo) -> Fault | None:
        held, undealt, dealt = longest_chain(after), self.undealt, self.dealt
        self._refill()
        if listed_cards(after) > len(RANKS) and listed_cards(after) != len(dealt):
            return Fault("After the shuffle, the deck still keeps a list.", known.STORES_A_LIST)
        if after.closers & after.reachable and not self._looped:
            return Fault("", known.LAST_LINK_SET if len(held) == len(_DECK) else known.LOOP_INSIDE)
        if not (seen := _census(held)):
            return None
        if dealt and Counter(held) == Counter(undealt):
            return Fault(seen, known.NEVER_COME_BACK)
        if not all(isinstance(item, Card) for item in held):
            return Fault(seen, known.NODES_IN_NODES if all(map(_is_a_node, held)) else None)
        if not dealt and Counter(held) == Counter([*_DECK, *_DECK]):
            return Fault(seen, known.OLD_CHAIN_KEPT)
        if len(held) == len(_DECK):
            return Fault(seen, known.OVERWRITES)
        if len(held) < len(_DECK):
            return Fault(seen, known.LOSES_NODES)
        return Fault(seen, known.COME_BACK_TWICE if len(held) < 2 * len(_DECK) else None)

    def _refill(self) -> None:
        self.undealt, self.dealt, self._order = set(_DECK), [], None

    def _deal(self, result: Any, before: Photo, after: Photo) -> Fault | None:
        gave = f"`deal` returned `{describe(result, 60)}`"
        if not self.undealt:
            if result == INDEX_ERROR:
                return None
            if isinstance(result, Card) and result not in self.dealt[-1:]:
                return Fault(f"There is no card left, but {gave}.")
            return Fault(f"{gave}.", known.NO_INDEX_ERROR)
        if result == INDEX_ERROR:
            left = f"`deal` raised `IndexError` with {len(self.undealt)} still to deal."
            return Fault(left, known.RUNS_OUT_EARLY if self.dealt else None)
        if not isinstance(result, Card):
            why = known.DEALS_THE_NODE if result == NODE else None
            return Fault(f"{gave}.", known.DEALS_NOTHING if result is None else why)
        if result in self.dealt:
            why = known.DOES_NOT_REMOVE if self.dealt == [result] else None
            return Fault(f"{gave} again.", why)
        if self._order and result != self._order[0]:
            why = known.OTHER_ORDER if result == self._order[-1] else None
            return Fault(f"{gave}, but the loop began with `{self._order[0]}`.", why)
        if not self.dealt and longest_chain(before)[1:2] == [result]:
            top = longest_chain(before)[0]
            if any(after.cards(node)[:1] == [result] for node in after.pointers.values()):
                return Fault(f"{gave}, and the top card was `{top}`.", known.SKIPS_THE_TOP)
        self.undealt.remove(result)
        self.dealt.append(result)
        self._order = self._order and self._order[1:]
        return None

    def _len(self, result: int, before: Photo, after: Photo) -> Fault | None:
        right = len(self.undealt)
        if result == right:
            return None
        seen = f"`len(deck)` gave {result}, and it should be {right}."
        if self._last_call in ("len", "loop"):
            return Fault(seen, known.LOOKING_MOVES_THE_HEAD, earlier=True)
        if any(type(value) is int and value == result for value in before.values.values()):
            return Fault(seen, known.SIZE_OUT_OF_STEP)
        if self.dealt and result == len(_DECK):
            return Fault(seen, known.COUNTS_DEALT)
        return Fault(seen, known.STOPS_EARLY if result == right - 1 and not self.dealt else None)

    def _loop(self, result: list[Any], before: Photo, after: Photo) -> Fault | None:
        only_cards = all(isinstance(item, Card) for item in result)
        if (
            only_cards
            and Counter(result) == Counter(self.undealt)
            and self._order in (None, result)
        ):
            self._order = result
            return None
        seen = f"The loop was given `{describe(result, 70)}`."
        if NODE in result:
            return Fault("", known.YIELDS_NODES)
        if not only_cards:
            return Fault(seen)
        if len(result) > 2 * len(_DECK):
            return Fault(seen, known.SAME_CARD_FOR_EVER if len(set(result)) == 1 else None)
        if len(result) != len(self.undealt):
            seen = (
                f"The loop was given {counted(len(result), 'card')}, and not {len(self.undealt)}."
            )
        if self._last_call in ("len", "loop") and len(result) < len(self.undealt):
            return Fault(seen, known.LOOKING_MOVES_THE_HEAD, earlier=True)
        if self.dealt and set(result) == _DECK:
            return Fault(seen, known.COUNTS_DEALT)
        one_short = len(result) == len(self.undealt) - 1 and not self.dealt
        return Fault(seen, known.STOPS_EARLY if one_short else None)


def _is_a_node(held: Any) -> bool:
    return isinstance(held, Node) or (isinstance(held, Opaque) and "node" in repr(held).lower())


def _census(held: list[Any]) -> str:
    """Say how a chain differs from a full deck. Empty if it does not."""
    if not held:
        return "The deck holds no cards."
    size = f"The chain has {counted(len(held), 'node')}"
    size += "." if len(held) == len(_DECK) else ", and it should have 52."
    if strays := [item for item in held if not isinstance(item, Card)]:
        return f"{size} One holds `{describe(strays[0], 40)}`."
    missing = sorted(_DECK - set(held))
    twice = sorted(card for card, count in Counter(held).items() if count > 1)
    details = [
        f"{title}: `{describe(cards, 60)}`."
        for title, cards in (("Missing", missing), ("In it twice or more", twice))
        if cards
    ]
    return " ".join([size, *details]) if details else ""


def _why_not_a_deck(held: list[Any]) -> Mistake | None:
    if not held:
        return known.KEEPS_NOTHING
    if len(held) <= _MAX_SENTINELS:
        return known.NOT_LINKED
    if not all(isinstance(item, Card) for item in held):
        by_size = {48: known.RANK_MISSING, 56: known.ACE_AND_ONE}
        return by_size.get(len(held), known.NOT_CARDS)
    ranks, suits = {card.rank for card in held}, {card.suit for card in held}
    if len(held) == 56 and sum(card.rank == "A" for card in held) == 8:
        return known.ACE_AND_ONE
    if len(set(held)) == len(ranks) * len(suits):
        if len(suits) == len(SUITS) and len(RANKS) > len(ranks) > 1:
            return known.RANK_MISSING
        if len(ranks) == len(RANKS) and len(suits) == len(SUITS) - 1:
            return known.SUIT_MISSING
    return None
