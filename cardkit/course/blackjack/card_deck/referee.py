"""The steps of a case of `CardDeck`, and a referee who follows what the deck should hold.

The general check of a class compares each result with the reference's. That cannot serve here,
because the order of a deck is the student's to choose.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from cardkit.authoring import Mistake, Objection
from cardkit.blackjack import Node
from cardkit.checker.case import raised
from cardkit.checker.kinds.steps import Step
from cardkit.checker.mistake import OtherMethodsMistake
from cardkit.common.wording import counted
from cardkit.playing_cards import RANKS, SUITS, Card, full_deck
from cardkit.runner.chains import Photo
from cardkit.runner.values import Opaque, State, describe

NEW = Step("deck = CardDeck()", calls=("__init__",))
CONSTRUCT = Step("deck.construct_deck()", calls=("construct_deck",))
DEAL = Step("deck.deal()", raises=IndexError, calls=("deal",))
LEN = Step("len(deck)", calls=("__len__",))
LOOP = Step("loop_over(deck)", calls=("__iter__",))
SHUFFLE = Step("deck.shuffle()", calls=("shuffle",))
OTHER = Step("other = CardDeck(); other.construct_deck()", calls=("construct_deck",))
OTHER_DEALS = Step(f"{OTHER.source}; other.deal(); other.deal()", calls=("construct_deck",))
ON_ANOTHER_DECK = (OTHER, OTHER_DEALS)

# Repairs that the stage makes. If one cures a fault, it names that fault.
MEND_TAILS = Step("mend_tails()")
MEND_TOPS = Step("mend_tops()")

NODE, INDEX_ERROR = Opaque("a node"), raised(IndexError)
_DECK = frozenset(full_deck())
_MAX_SENTINELS = 2

STORES_A_LIST = Mistake(
    "stores-a-list",
    "Your deck keeps its cards in one of Python's own collections. Here they must live in a chain "
    "of nodes, and nowhere else. A list that exists only while `shuffle` runs is fine.",
)

RANK_MISSING = Mistake(
    "rank-missing",
    "A deck has 13 ranks: A, 2 to 10, J, Q and K.",
    advice={r"\brange\(\d": "`range` leaves out its upper limit."},
)

ACE_AND_ONE = Mistake(
    "ace-and-one",
    "There is no rank 1, because the ace takes its place. The numbers run from 2 to 10.",
    error=r"^ValueError: '(1 ?[CDHS]?|[CDHS]1)' is not a (card|rank)",
)

ANOTHER_ERROR = Mistake(
    "another-error",
    "Your code does notice that no card is left. Which error does the task ask `deal` to raise? "
    "A caller that waits for that one will not catch another.",
    in_first_failure=lambda t: (
        t.stage.made[-1] is DEAL
        and not t.stage.referee.undealt
        and t.run.crash
        and t.run.crash.on_purpose
    ),
)

NO_INDEX_ERROR = Mistake(
    "no-index-error",
    "There is no card to deal here, so `deal` must stop with an error of its own choosing: `raise "
    "IndexError(...)`. Test for that first.",
    in_first_failure=lambda t: (
        t.stage.made[-1] is DEAL and t.run.crash and not t.stage.referee.undealt
    ),
)

LOOKING_MOVES_THE_HEAD = Mistake(
    "moves-the-head",
    "This method should only look, but it changed the deck. Walk along the chain with a cursor "
    "of your own. Moving an attribute of `self` moves the deck's top for good.",
)
SIZE_OUT_OF_STEP = OtherMethodsMistake(
    "size-out-of-step",
    "Your deck keeps its size in an attribute, and that number no longer matches the cards. "
    "Every method that adds, deals or takes back cards must bring it up to date.",
    error="should return >= 0",
    culprit=lambda t: t.stage.last_of(NEW, CONSTRUCT, SHUFFLE, DEAL),
)
COUNTS_DEALT = Mistake(
    "includes-dealt-cards",
    "The dealt cards are included. Where do the cards that are still to be dealt begin?",
)
STOPS_EARLY = Mistake(
    "stops-a-node-early",
    "One card is left out. Does your method take in both the top node and the last one?",
    advice={r"while [\w.]+\.next\b": "The last node has no next one, but it counts too."},
)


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


class DeckReferee:
    """A model of what a deck should hold, with a rule for each step.

    A rule takes the call's result and the photos around it, and may return an objection. Before it
    returns a mistake, it puts what it observed in `seen`.
    """

    def __init__(self) -> None:
        self.undealt: set[Card] = set()
        self.dealt: list[Card] = []
        self.seen = ""
        self._order: list[Card] | None = None
        self._constructed = False
        self._looped = False
        self._has_just_looked = False

    def judge(self, step: Step, result: Any, before: Photo, after: Photo) -> Objection:
        """Take note of a step that finished."""
        rules: dict[Step, Callable[[Any, Photo, Photo], Objection]] = {
            NEW: self._new,
            CONSTRUCT: self._construct,
            DEAL: self._deal,
            LEN: self._len,
            LOOP: self._loop,
            SHUFFLE: self._shuffle,
            OTHER: self._other,
            OTHER_DEALS: self._other,
        }
        self.seen = ""
        objection = rules[step](result, before, after) if step in rules else None
        self._has_just_looked = step in (LEN, LOOP)
        return objection

    def _new(self, result: None, before: Photo, after: Photo) -> Objection:
        self.seen = f"The new deck already has a chain of {len(held := longest_chain(after))}."
        if len(held) > _MAX_SENTINELS:
            return Mistake(
                "starts-full",
                "A new deck must be empty. Filling it is the job of `construct_deck`.",
            )
        return None

    def _other(self, result: None, before: Photo, after: Photo) -> Objection:
        alike = [(p.pointers, p.groups, p.values, longest_chain(p)) for p in (before, after)]
        if alike[0] != alike[1]:
            return Mistake(
                "shared-between-decks",
                "Using a second deck changed this one. A variable of the class, or a default in a "
                "`def` line, is shared by all decks. Give each deck its own, in `__init__`, with "
                "`self.` in front.",
            )
        return None

    def _construct(self, result: Any, before: Photo, after: Photo) -> Objection:
        held, again = longest_chain(after), self._constructed
        self._refill()
        self._constructed, self._looped = True, bool(after.closers)
        if (listed := listed_cards(after)) > len(RANKS) or listed and not held:
            self.seen = "" if held else "The deck has no chain of nodes."
            return STORES_A_LIST
        self.seen = _census(held)
        if again and len(held) > len(_DECK):
            return Mistake(
                "adds-to-the-old-cards",
                "The new cards were added to those that the deck already had. `construct_deck` "
                "must first forget everything from before, and that includes any dealt cards.",
            )
        return (_why_not_a_deck(held) if self.seen and not again else None) or self.seen or None

    def _shuffle(self, result: Any, before: Photo, after: Photo) -> Objection:
        held, undealt, dealt = longest_chain(after), self.undealt, self.dealt
        self._refill()
        if listed_cards(after) > len(RANKS) and listed_cards(after) != len(dealt):
            self.seen = "After the shuffle, the deck still keeps a list."
            return STORES_A_LIST
        if after.closers & after.reachable and not self._looped:
            if len(held) == len(_DECK):
                return Mistake(
                    "last-link-set",
                    "The chain now runs in a loop. The link of the node that ends up last must be "
                    "`None`. Which line sees to that?",
                )
            return Mistake(
                "relinks-into-a-loop",
                "The chain now runs in a loop, and some nodes are outside it. Did a link change "
                "while its old value was still needed?",
            )
        self.seen = _census(held)
        return (_why_cards_are_amiss(held, undealt, dealt) or self.seen) if self.seen else None

    def _refill(self) -> None:
        self.undealt, self.dealt, self._order = set(_DECK), [], None

    def _deal(self, result: Any, before: Photo, after: Photo) -> Objection:
        gave = f"`deal` returned `{describe(result, 60)}`"
        self.seen = f"{gave}."
        if not self.undealt:
            if isinstance(result, Card) and result not in self.dealt[-1:]:
                return f"There is no card left, but {gave}."
            return None if result == INDEX_ERROR else NO_INDEX_ERROR
        if result == INDEX_ERROR:
            self.seen = f"`deal` raised `IndexError` with {len(self.undealt)} still to deal."
            if self.dealt:
                return Mistake(
                    "runs-out-early",
                    "The deck says that it is empty before all 52 cards are dealt. How does "
                    "`deal` decide that no card is left?",
                    advice={
                        r"(if|not) [\w.]+\.next\b": (
                            "The last node has no next one, but it does hold a card."
                        )
                    },
                )
            return self.seen
        if result == NODE:
            return Mistake(
                "deals-the-node",
                "`deal` returns the top node. The caller wants the card inside that node.",
            )
        if not isinstance(result, Card):
            if result is None:
                return Mistake(
                    "no-return",
                    "The caller gets `None`, and no card. Hand the card back with `return`.",
                )
            return self.seen
        return self._dealt_card(result, before, after)

    def _dealt_card(self, result: Card, before: Photo, after: Photo) -> Objection:
        """Object if `deal` has given another card than the top one."""
        gave = f"`deal` returned `{describe(result, 60)}`"
        if result in self.dealt:
            self.seen = f"{gave} again."
            if self.dealt == [result]:
                return Mistake(
                    "does-not-remove",
                    "The same card was dealt twice. After a deal, the next node must be the top. "
                    "Which attribute of the deck should move on, and does it?",
                )
            return self.seen
        if self._order and result != self._order[0]:
            self.seen = f"{gave}, but the loop began with `{self._order[0]}`."
            if result == self._order[-1]:
                return Mistake(
                    "top-and-bottom-differ",
                    "`deal` takes cards from one end, and a loop starts at the other. The top card "
                    "comes first in both.",
                )
            return self.seen
        second = not self.dealt and longest_chain(before)[1:2] == [result]
        if second and any(after.cards(node)[:1] == [result] for node in after.pointers.values()):
            self.seen = f"{gave}, and the top card was `{longest_chain(before)[0]}`."
            return Mistake(
                "skips-the-top",
                "`deal` returns the second card, and the top one is lost. Which node is the top "
                "at the moment when you take its card?",
            )
        self.undealt.remove(result)
        self.dealt.append(result)
        self._order = self._order and self._order[1:]
        return None

    def _len(self, result: int, before: Photo, after: Photo) -> Objection:
        right = len(self.undealt)
        if result == right:
            return None
        self.seen = f"`len(deck)` gave {result}, and it should be {right}."
        if self._has_just_looked:
            return LOOKING_MOVES_THE_HEAD
        if any(type(value) is int and value == result for value in before.values.values()):
            return SIZE_OUT_OF_STEP
        if self.dealt and result == len(_DECK):
            return COUNTS_DEALT
        return STOPS_EARLY if result == right - 1 and not self.dealt else self.seen

    def _loop(self, result: list[Any], before: Photo, after: Photo) -> Objection:
        if NODE in result:
            return Mistake(
                "yields-nodes",
                "The loop is given nodes. It wants the card that is inside each node.",
            )
        self.seen = f"The loop was given `{describe(result, 70)}`."
        if not all(isinstance(item, Card) for item in result):
            return self.seen
        if Counter(result) == Counter(self.undealt) and self._order in (None, result):
            self._order = result
            return None
        if len(result) > 2 * len(_DECK):
            if len(set(result)) == 1:
                return Mistake(
                    "yields-for-ever",
                    "The loop is given the same card again and again. What moves on to the next "
                    "node after each card?",
                )
            return self.seen
        if len(result) != (right := len(self.undealt)):
            self.seen = f"The loop was given {counted(len(result), 'card')}, and not {right}."
        if self._has_just_looked and len(result) < right:
            return LOOKING_MOVES_THE_HEAD
        if self.dealt and set(result) == _DECK:
            return COUNTS_DEALT
        return STOPS_EARLY if len(result) == right - 1 and not self.dealt else self.seen


def _why_cards_are_amiss(held: list[Any], undealt: set[Card], dealt: list[Card]) -> Mistake | None:
    """Name the mistake of a shuffle after which the chain is no full deck."""
    if not all(isinstance(item, Card) for item in held):
        if all(map(_is_a_node, held)):
            return Mistake(
                "nodes-in-nodes",
                "The new nodes hold the old nodes, where they should hold cards. A node from "
                "your list can be linked in as it is. It needs no `Node(...)` around it.",
            )
        return None
    if dealt and Counter(held) == Counter(undealt):
        return Mistake(
            "dealt-never-come-back",
            "The dealt cards are still missing after the shuffle. The deck is constructed only "
            "once, so it has to keep hold of the cards that it deals, and `shuffle` has to "
            "take them back.",
        )
    if not dealt and Counter(held) == Counter([*_DECK, *_DECK]):
        return Mistake(
            "keeps-the-old-chain",
            "Every card is there twice. The shuffled cards were added to the old chain. Start "
            "them on an empty one.",
        )
    if len(held) == len(_DECK):
        return Mistake(
            "overwrites-a-card",
            "After the shuffle, one card is there twice and another is missing. Can a card be "
            "written over, or be picked twice?",
            advice={r"\bchoices?\(": "`choice` and `choices` can pick the same card again."},
        )
    if len(held) < len(_DECK):
        return Mistake(
            "loses-nodes",
            "Some nodes are no longer in the chain. Can each one still be reached from the head "
            "that the deck keeps?",
        )
    if len(held) < 2 * len(_DECK):
        return Mistake(
            "dealt-come-back-twice",
            "Some cards are in the deck twice. Once all the cards are back in the deck, does it "
            "forget that some were dealt?",
        )
    return None


def _is_a_node(held: Any) -> bool:
    return isinstance(held, Node) or (
        isinstance(held, Opaque | State) and "node" in repr(held).lower()
    )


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
        return Mistake(
            "forgets-self",
            "The deck holds no node after this call. A plain variable is forgotten when a method "
            "ends. Does an attribute, with `self.` in front, receive the head of the chain?",
        )
    if len(held) <= _MAX_SENTINELS:
        return Mistake(
            "nodes-not-linked",
            "The deck leads to one or two nodes only. How is each new node joined to the chain "
            "that the deck keeps?",
        )
    if not all(isinstance(item, Card) for item in held):
        if len(held) in (48, 56):
            return RANK_MISSING if len(held) == 48 else ACE_AND_ONE
        return Mistake(
            "not-cards",
            "The nodes hold something other than cards. The dealer needs each card's `.rank`, so "
            'make real ones, as `card("10" + "H")` does.',
        )
    return _why_not_every_card(held)


def _why_not_every_card(held: list[Card]) -> Mistake | None:
    ranks, suits = {card.rank for card in held}, {card.suit for card in held}
    if len(held) == 56 and sum(card.rank == "A" for card in held) == 8:
        return ACE_AND_ONE
    if len(set(held)) == len(ranks) * len(suits):
        if len(suits) == len(SUITS) and len(RANKS) > len(ranks) > 1:
            return RANK_MISSING
        if len(ranks) == len(RANKS) and len(suits) == len(SUITS) - 1:
            return Mistake("suit-missing", "A deck has four suits: C, D, H and S.")
    return None
