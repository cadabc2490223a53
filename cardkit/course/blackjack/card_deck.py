"""Workbook 06: the class `CardDeck`, method by method."""

from collections.abc import Callable, Iterable
from random import Random

from cardkit import blackjack
from cardkit.checker import Case, Exercise, Mistake, Trial
from cardkit.checker.exercise import Objection
from cardkit.course.blackjack import deck_mistakes as known
from cardkit.course.blackjack.deck_fairness import BIASES, ShuffleStage, judge_shuffles
from cardkit.course.blackjack.deck_stage import METHODS, DeckStage, calls_in, judge_script
from cardkit.runner import LONG, Budget

_REPLAY = Budget(steps=300_000, seconds=0.4, stride=LONG.stride)


def _part(
    *method: str,
    scripts: Callable[[Random], Iterable[str | tuple[str, int]]],
    hints: list[str],
    mistakes: list[Mistake],
    stage: type[DeckStage] = DeckStage,
    judge: Callable[[Trial], Objection] = judge_script,
) -> Exercise:
    """Declare a method's check. A script waits until the other methods in it have passed."""

    def cases(rng: Random) -> Iterable[Case]:
        for script in scripts(rng):
            arguments = (script,) if isinstance(script, str) else script
            used = dict.fromkeys(METHODS[call][0] for call in ["new", *calls_in(arguments[0])])
            yield Case(*arguments, needs=[name for name in used if name != method[0]])

    return Exercise(
        reference=blackjack.CardDeck,
        method=method,
        cases=cases,
        hints=hints,
        mistakes=[*known.ANY_METHOD, *mistakes],
        expect=lambda trial: None,
        budget=LONG,
        small_budget=_REPLAY,
        stage=stage,
        judge=judge,
    )


_INIT = _part(
    "__init__",
    scripts=lambda rng: [""],
    hints=[
        "A new deck has no cards. What does a variable hold when its linked list is empty?",
        "Decide now how the deck will find its dealt cards again. Each link that it needs for "
        "that is an attribute.",
        "Outline: one attribute for the first node of all, and one for the next node to deal. "
        "Both start as `None`.",
    ],
    mistakes=[known.STARTS_FULL],
)
_CONSTRUCT = _part(
    "construct_deck",
    "constructDeck",
    scripts=lambda rng: ["construct, other", "construct 2"],
    hints=[
        "Every suit has every rank. That is one loop inside another.",
        '`card("10" + "H")` makes a card. Put each one in a new node at the front of the chain.',
        "Outline: make the chain empty. For each suit and each rank, link a new node in at the "
        "front. After the loops, make the first node the next one to deal.",
    ],
    mistakes=[
        known.STALE_TAIL,
        known.TAIL_NOT_RESET,
        known.STORES_A_LIST,
        known.KEEPS_NOTHING,
        known.NOT_LINKED,
        known.RANK_MISSING,
        known.SUIT_MISSING,
        known.ACE_AND_ONE,
        known.NOT_CARDS,
        known.ADDS_AGAIN,
        known.SHARED,
    ],
)
_DEAL = _part(
    "deal",
    scripts=lambda rng: [
        "construct, deal 2, other, deal",
        "deal",
        "construct, deal 54",
        "construct, deal 3, construct, deal 53",
    ],
    hints=[
        "`deal` has two jobs: it gives back the top card, and it makes the next card the top.",
        "Nothing after `return` runs. Keep the card in a variable while you move on.",
        "Outline: if there is no top node, raise `IndexError`. Keep the top node's card, move "
        "the top to the next node, and return the card.",
    ],
    mistakes=[
        known.NO_INDEX_ERROR,
        known.DEALS_THE_NODE,
        known.DEALS_NOTHING,
        known.DOES_NOT_REMOVE,
        known.SKIPS_THE_TOP,
        known.RUNS_OUT_EARLY,
    ],
)
_LEN = _part(
    "__len__",
    scripts=lambda rng: [
        "construct, len 2",
        "len",
        "construct 2, len",
        "construct, deal, len 2, deal, len",
        f"construct, deal {rng.randint(2, 9)}, len, construct, len",
        "construct, deal 52, len, deal, len",
    ],
    hints=[
        "Python calls this method when someone writes `len(deck)`. It counts the undealt cards.",
        "You wrote this loop in workbook 05. At which node does the count start?",
        "Outline: start a cursor at the top node. Count, and move the cursor, until it is `None`.",
    ],
    mistakes=[
        known.NEVER_ADVANCES,
        known.NO_LENGTH,
        known.LEN_CALLS_ITSELF,
        known.EMPTY_DECK,
        known.LOOKING_MOVES_THE_HEAD,
        known.SIZE_OUT_OF_STEP,
        known.COUNTS_DEALT,
        known.STOPS_EARLY,
    ],
)
_ITER = _part(
    "__iter__",
    "__getitem__",
    scripts=lambda rng: [
        "construct, loop 2",
        "loop",
        "construct, loop, len",
        "construct, loop, deal, loop 2, deal, loop",
        "construct, deal 52, loop",
    ],
    hints=[
        "Python calls this method when someone writes `for card in deck`.",
        "`yield` hands over one value, and the method carries on from there at the next turn.",
        "Outline: start a cursor at the top node. While it is not `None`, yield its card and "
        "move it on.",
    ],
    mistakes=[
        known.RETURN_FOR_YIELD,
        known.NEVER_ADVANCES,
        known.EMPTY_DECK,
        known.YIELDS_NODES,
        known.SAME_CARD_FOR_EVER,
        known.OTHER_ORDER,
    ],
)
_SHUFFLE = _part(
    "shuffle",
    stage=ShuffleStage,
    judge=judge_shuffles,
    scripts=lambda rng: [
        "construct, shuffle",
        "construct, shuffle 4, loop",
        "construct, deal 3, shuffle, deal 2, shuffle 2",
        "construct, deal 3, shuffle, len",
        f"construct, deal {rng.randint(1, 9)}, shuffle, loop, deal 2, loop",
        "construct, deal 3, construct, shuffle",
        "construct, deal 52, shuffle, deal 53",
        ("construct, shuffle, loop", 2400),
        ("construct, deal 5, shuffle, loop", 150),
        ("construct, deal 52, shuffle, loop", 40),
    ],
    hints=[
        "There are three steps: get hold of all 52 nodes, put them in a random order, and link "
        "them up in that order.",
        "A Python list is allowed while `shuffle` runs. Walk the chain once, and append each "
        "node to a list. Then any node is one index away.",
        "For each index, swap in a node picked from that index up to the last. That is the fair "
        "shuffle from the lesson.",
        "Outline: collect the nodes, and shuffle the list. Start an empty chain, and link each "
        "node in at its front. Store the new first node in every attribute that needs it.",
    ],
    mistakes=[
        known.KEEPS_NONE,
        known.SHUFFLES_SELF,
        known.STALE_TAIL,
        known.TAIL_NOT_RESET,
        known.PICKS_TOO_FAR,
        known.NEVER_COME_BACK,
        known.COME_BACK_TWICE,
        known.LAST_LINK_SET,
        known.LOOP_INSIDE,
        known.LOSES_NODES,
        known.OVERWRITES,
        known.OLD_CHAIN_KEPT,
        known.NODES_IN_NODES,
        *BIASES,
    ],
)

CARD_DECK = Exercise(
    reference=blackjack.CardDeck,
    parts=(_INIT, _CONSTRUCT, _DEAL, _LEN, _ITER, _SHUFFLE),
    praise="Your deck is a real chain of nodes, and its shuffle showed no bias.",
    hints=[
        "Write one method at a time, from the top down, and run `check(CardDeck)` after each.",
        "Draw three nodes. Deal two of them on paper. How will the deck find those two again?",
        'Each method has hints of its own. Name it in quotes, as in `hint("CardDeck.deal")`.',
    ],
)

EXERCISES = (CARD_DECK,)
