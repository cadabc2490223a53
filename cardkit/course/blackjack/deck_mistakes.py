"""What can go wrong in a `CardDeck`. The referee returns those that have no `when`."""

import inspect
import random
import re
from collections.abc import Iterable
from contextlib import ExitStack

from cardkit.chains.fields import fields
from cardkit.checker import Attempt, Case, Mistake
from cardkit.checker.attempt import crashes
from cardkit.course.blackjack.node import MISSPELT_INIT
from cardkit.runner import Halt
from cardkit.runner.outside import Variable, functions_of, variables_of

_MOST_TO_REPLAY = 10


def _uses_an_outside_deck(attempt: Attempt) -> bool:
    name = attempt.answer.__name__
    outside = any(
        type(variable.get()).__name__ == name for variable in variables_of(attempt.answer)
    )
    return outside or "name 'deck' is not defined" in attempt.failure.run.error


def _set_only_as_a_local(attempt: Attempt) -> bool:
    missing = re.match(
        r"AttributeError: '\w+' object has no attribute '(\w+)'", attempt.failure.run.error
    )
    code = getattr(inspect.getattr_static(attempt.answer, "__init__"), "__code__", None)
    return bool(missing and code and missing[1] in code.co_varnames[code.co_argcount :])


def _names_a_method(attempt: Attempt, names: Iterable[str]) -> bool:
    return any(callable(getattr(attempt.answer, name, None)) for name in names)


def _only_the_tail_is_left(attempt: Attempt) -> bool:
    stage = attempt.failure.stage
    holding = [name for name, node in stage.after.pointers.items() if node is not None]
    return bool(stage.fault and holding) and set(holding) <= set(stage.tails)


def _len_calls_itself(attempt: Attempt) -> bool:
    methods = functions_of(inspect.getattr_static(attempt.answer, "__len__"))
    names = methods[0].__code__.co_names if methods else ()
    return attempt.failure.run.halt is Halt.RECURSION and bool({"len", "list"} & set(names))


def _stuck(attempt: Attempt, on_a_loop: bool) -> bool:
    failure = attempt.failure
    if not failure.run.endless:
        return False
    before, after = failure.stage.before, failure.stage.after
    if on_a_loop:
        return bool(before.closers)
    return not before.closers and before.boxes == after.boxes and bool(before.boxes)


def _cured_by(attempt: Attempt, repair: str, after: bool) -> bool:
    """Whether a repair, next to the last call that adds cards, makes the difference."""
    made = attempt.failure.stage.made[1:]
    adding = [index for index, call in enumerate(made) if call in ("construct", "shuffle")]
    if not adding or len(adding) > _MOST_TO_REPLAY:
        return False
    at = adding[-1] + after
    repaired, as_it_was = (Case(", ".join(c)) for c in ([*made[:at], repair, *made[at:]], made))
    return attempt.retry(repaired).passed and not attempt.retry(as_it_was).passed


def _keeps_the_none(attempt: Attempt) -> bool:
    """Whether the fault goes away once `random.shuffle` returns its list."""
    shuffle = random.shuffle

    def returning(items: list[object]) -> list[object]:
        shuffle(items)
        return items

    if not attempt.failure.run.did_call(random.Random.shuffle):
        return False
    names = [v for v in variables_of(attempt.answer) if v.get() is shuffle]
    with ExitStack() as stack:
        for variable in (Variable("shuffle", vars(random)), *names):
            stack.enter_context(variable.holding(returning))
        return attempt.try_case(attempt.failure.case).passed


def _crashes_by_chance(attempt: Attempt) -> bool:
    made = attempt.failure.stage.made
    if set(made[2:]) != {"shuffle"} or not crashes(r"^IndexError|'NoneType'")(attempt):
        return False
    seen = set()
    for seed_offset in range(1, 200):
        seen.add(attempt.try_case(Case("construct, shuffle"), seed_offset=seed_offset).passed)
        if len(seen) == 2:
            return True
    return False


ANY_METHOD = [
    MISSPELT_INIT,
    Mistake(
        "uses-an-unwritten-method",
        "This method uses another one that is still to write, as the list above shows. That is "
        "fine. Write that one next, and check again.",
        when=lambda attempt: bool(attempt.failure.stage.unwritten_method(attempt.failure)),
    ),
    Mistake(
        "method-without-self",
        "One method calls another through the deck. Put `self.` in front of its name.",
        when=lambda a: _names_a_method(
            a, re.findall(r"^NameError: name '(\w+)'", a.failure.run.error)
        ),
    ),
    Mistake(
        "attribute-hides-a-method",
        "The deck has an attribute with the same name as one of its methods, and that hides the "
        "method. Give the attribute another name.",
        when=lambda a: (
            "not callable" in a.failure.run.error
            and _names_a_method(a, fields(a.failure.stage.deck) or ())
        ),
    ),
    Mistake(
        "uses-one-deck",
        "A method names a deck from outside the class. Inside a method, the deck that it was "
        "called on is `self`, whatever the caller's variable is called.",
        when=_uses_an_outside_deck,
    ),
    Mistake(
        "init-forgets-self",
        "`__init__` gives a value to a plain variable of that name, and a plain variable is "
        "forgotten when the method ends. Put `self.` in front of it there.",
        when=_set_only_as_a_local,
    ),
    Mistake(
        "attribute-never-set",
        "The deck has no attribute of that name yet. Check its spelling, and that `__init__` "
        "gives it a first value, with `self.` in front.",
        when=crashes(r"^AttributeError: 'CardDeck' object has no attribute"),
    ),
    Mistake(
        "top-not-reset",
        "All the cards are in the chain, but the deck does not start dealing at the first one. "
        "Both `construct_deck` and `shuffle` must end by making the first node the top.",
        when=lambda a: a.failure.stage.made[-1] != "other" and _cured_by(a, "top", after=True),
    ),
    Mistake(
        "walks-a-loop",
        "The chain had a loop in it before this call, so a walk along it never reaches `None`. "
        "Look for the arrow that leads backwards. Which earlier call made it?",
        when=lambda attempt: _stuck(attempt, on_a_loop=True),
    ),
]
NEVER_ADVANCES = Mistake(
    "cursor-never-advances",
    "The chain has an end, but your loop never gets there. Does your cursor move on to the next "
    "node in every turn?",
    when=lambda a: a.failure.stage.made[-1] in ("len", "loop") and _stuck(a, on_a_loop=False),
)
STALE_TAIL = Mistake(
    "stale-tail",
    "Your deck keeps an attribute for its last node, and before this call it no longer held the "
    "last node. Every method that relinks the chain, or empties it, must bring that up to date.",
    when=lambda a: bool(a.failure.stage.tails) and _cured_by(a, "tail", after=False),
)
TAIL_NOT_RESET = Mistake(
    "stale-tail",
    "The head is `None`, but the attribute for the last node is not. The new nodes were added "
    "behind the old last node. When you empty the chain, set both to `None`.",
    when=_only_the_tail_is_left,
)
EMPTY_DECK = Mistake(
    "forgets-the-empty-deck",
    "The deck has no cards to deal here, so there is no top node to look at. Does your method "
    "allow for `None`?",
    when=lambda a: "'NoneType'" in a.failure.run.error and not a.failure.stage.referee.undealt,
)

STARTS_FULL = Mistake(
    "starts-full", "A new deck must be empty. Filling it is the job of `construct_deck`."
)
STORES_A_LIST = Mistake(
    "stores-a-list",
    "Your deck keeps its cards in one of Python's own collections. Here they must live in a chain "
    "of nodes, and nowhere else. A list that exists only while `shuffle` runs is fine.",
)
KEEPS_NOTHING = Mistake(
    "forgets-self",
    "The deck holds no node after this call. A plain variable is forgotten when a method ends. "
    "Does an attribute, with `self.` in front, receive the head of the chain?",
)
NOT_LINKED = Mistake(
    "nodes-not-linked",
    "The deck leads to one or two nodes only. Does each new node link to the chain so far, and "
    "does the deck then keep the new head?",
)
RANK_MISSING = Mistake(
    "rank-missing",
    "A deck has 13 ranks: A, 2 to 10, J, Q and K. `range` leaves out its upper limit.",
)
SUIT_MISSING = Mistake("suit-missing", "A deck has four suits: C, D, H and S.")
ACE_AND_ONE = Mistake(
    "ace-and-one",
    "There is no rank 1, because the ace takes its place. The numbers run from 2 to 10.",
    when=crashes(r"^ValueError: '(1 ?[CDHS]?|[CDHS]1)' is not a (card|rank)"),
)
NOT_CARDS = Mistake(
    "not-cards",
    "The nodes hold something other than cards. The dealer needs each card's `.rank`, so make "
    'real ones, as `card("10" + "H")` does.',
)
ADDS_AGAIN = Mistake(
    "adds-to-the-old-cards",
    "The new cards were added to those that the deck already had. `construct_deck` must first "
    "forget everything from before, and that includes any dealt cards.",
)
SHARED = Mistake(
    "shared-between-decks",
    "Using a second deck changed this one. A variable of the class, or a default in a `def` line, "
    "is shared by all decks. Give each deck its own, in `__init__`, with `self.` in front.",
)

DEALS_THE_NODE = Mistake(
    "deals-the-node", "`deal` returns the top node. The caller wants the card inside that node."
)
DEALS_NOTHING = Mistake(
    "no-return", "The caller gets `None`, and no card. Hand the card back with `return`."
)
DOES_NOT_REMOVE = Mistake(
    "does-not-remove",
    "The same card was dealt twice. After a deal, the next node must be the top. Does an "
    "attribute move on, with `self.` in front, and does that happen before the `return`?",
)
SKIPS_THE_TOP = Mistake(
    "skips-the-top",
    "`deal` returns the second card, and the top one is lost. Take the card out of the top node "
    "before you move on.",
)
RUNS_OUT_EARLY = Mistake(
    "runs-out-early",
    "The deck says that it is empty before all 52 cards are dealt. The last node has no next "
    "one, but it does hold a card. And does each deal move on by exactly one node?",
)
NO_INDEX_ERROR = Mistake(
    "no-index-error",
    "There is no card to deal here, so `deal` must stop with an error of its own choosing: "
    "`raise IndexError(...)`. Test for that first. Printing or returning is not enough.",
    when=lambda a: (
        a.failure.stage.made[-1] == "deal"
        and bool(a.failure.run.crash)
        and not a.failure.stage.referee.undealt
    ),
)

LOOKING_MOVES_THE_HEAD = Mistake(
    "moves-the-head",
    "This method should only look, but it changed the deck. Walk along the chain with a cursor "
    "of your own. Moving an attribute of `self` moves the deck's top for good.",
)
SIZE_OUT_OF_STEP = Mistake(
    "size-out-of-step",
    "Your deck keeps its size in an attribute, and that number no longer matches the cards. "
    "Every method that adds, deals or takes back cards must bring it up to date.",
    when=crashes("should return >= 0"),
)
COUNTS_DEALT = Mistake(
    "includes-dealt-cards", "The dealt cards are included. Leave them out: start at the top node."
)
STOPS_EARLY = Mistake(
    "stops-a-node-early",
    "One card is left out. Does your loop start at the top node, and does it stop while the "
    "cursor is still on the last one? That node has no next one, but it counts too.",
)
NO_LENGTH = Mistake(
    "length-not-returned",
    "`__len__` must `return` a whole number, also when the deck is empty.",
    when=crashes(r"^TypeError: '\w+' object cannot be interpreted as an integer"),
)
LEN_CALLS_ITSELF = Mistake(
    "len-calls-itself",
    "`len(self)` calls `__len__`, and so does `list(self)`. Inside `__len__`, count the nodes.",
    when=_len_calls_itself,
)
RETURN_FOR_YIELD = Mistake(
    "return-for-yield",
    "`__iter__` must hand over the cards one at a time. Use `yield` for each card, in place of "
    "`return` or `print`.",
    when=crashes(r"^TypeError: (iter\(\) returned non-|.*__iter__\(\) must return an )iterator"),
)
YIELDS_NODES = Mistake(
    "yields-nodes", "The loop is given nodes. It wants the card that is inside each node."
)
SAME_CARD_FOR_EVER = Mistake(
    "yields-for-ever",
    "The loop is given the same card again and again. Does your cursor move on after `yield`?",
)
OTHER_ORDER = Mistake(
    "top-and-bottom-differ",
    "`deal` takes cards from one end, and a loop starts at the other. The top card comes first "
    "in both.",
)

NEVER_COME_BACK = Mistake(
    "dealt-never-come-back",
    "The dealt cards are still missing after the shuffle. The deck is constructed only once, so "
    "it has to keep hold of the cards that it deals, and `shuffle` has to take them back.",
)
COME_BACK_TWICE = Mistake(
    "dealt-come-back-twice",
    "Some cards are in the deck twice. Once the dealt cards are back, does the deck forget that "
    "they were dealt? And does `construct_deck` forget them too?",
)
LAST_LINK_SET = Mistake(
    "last-link-set",
    "The chain now runs in a loop. The node that ends up last still has the link from its old "
    "place. It must become `None`.",
)
LOOP_INSIDE = Mistake(
    "relinks-into-a-loop",
    "The chain now runs in a loop, and some nodes are outside it. Did a link change while its old "
    "value was still needed? Swapping two nodes is hardest when they are neighbours.",
)
LOSES_NODES = Mistake(
    "loses-nodes",
    "Some nodes are no longer in the chain. Is every node linked in again, from the first to the "
    "last? And does the deck then keep the new first node as its head?",
)
OVERWRITES = Mistake(
    "overwrites-a-card",
    "Does a swap write one card over another before that one is kept somewhere? Or can the same "
    "card be picked twice, as it can with `random.choice` and `random.choices`?",
)
OLD_CHAIN_KEPT = Mistake(
    "keeps-the-old-chain",
    "Every card is there twice. The shuffled cards were added to the old chain. Start them on an "
    "empty one.",
)
NODES_IN_NODES = Mistake(
    "nodes-in-nodes",
    "The new nodes hold the old nodes, where they should hold cards. A node from your list can be "
    "linked in as it is. It needs no `Node(...)` around it.",
)
SHUFFLES_SELF = Mistake(
    "shuffles-the-deck-itself",
    "`random.shuffle` needs indexes, so it cannot work on a chain. Collect the nodes in a Python "
    "list first.",
    when=lambda a: (
        a.failure.run.did_call(random.Random.shuffle)
        and crashes("not subscriptable|item assignment|has no len")(a)
    ),
)
KEEPS_NONE = Mistake(
    "keeps-the-none",
    "`random.shuffle` changes a list in place, and returns `None`. Call it on a line of its own, "
    "and go on with the same list.",
    when=_keeps_the_none,
)
PICKS_TOO_FAR = Mistake(
    "picks-past-the-end",
    "This goes wrong only in some shuffles, so a random pick is likely to be one too large. "
    "`randint(a, b)` can give `b` itself, and the last index is 1 less than the length.",
    when=_crashes_by_chance,
)
