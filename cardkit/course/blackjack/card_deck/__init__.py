"""The class `CardDeck`, method by method. `referee.py` has the mistakes in a call that ends."""

import inspect
import random
from collections.abc import Callable, Iterable
from random import Random

from cardkit import blackjack
from cardkit.authoring import Attempt, Case, Exercise, Mistake, Objection, Trial
from cardkit.checker.case import ESSENTIAL
from cardkit.checker.exercise import ClassKind, MethodKind
from cardkit.course.blackjack.card_deck.any_method import ANY_METHOD, cured_by, stuck
from cardkit.course.blackjack.card_deck.fairness import ShuffleStage, judge_shuffles
from cardkit.course.blackjack.card_deck.mending import completing, dealing_a_copy
from cardkit.course.blackjack.card_deck.referee import (
    ACE_AND_ONE,
    ANOTHER_ERROR,
    NO_INDEX_ERROR,
    SIZE_OUT_OF_STEP,
)
from cardkit.course.blackjack.card_deck.stage import METHODS, DeckStage, calls_in, judge_script
from cardkit.runner import LONG, Budget, Halt
from cardkit.runner.variables import Variable as Variable
from cardkit.runner.variables import functions_of
from cardkit.runner.variables import variables_of as variables_of


def _only_the_tail_is_left(trial: Trial) -> bool:
    stage = trial.stage
    holding = [name for name, node in stage.after.pointers.items() if node is not None]
    return bool(stage.fault and holding) and set(holding) <= set(stage.tails)


def _len_calls_itself(attempt: Attempt) -> bool:
    methods = functions_of(inspect.getattr_static(attempt.answer, "__len__"))
    names = methods[0].__code__.co_names if methods else ()
    return attempt.failure.run.halt is Halt.RECURSION and bool({"len", "list"} & set(names))


def _crashes_by_chance(attempt: Attempt) -> bool:
    made = attempt.failure.stage.made
    if set(made[2:]) != {"shuffle"}:
        return False
    seen = set()
    for seed_offset in range(1, 200):
        seen.add(attempt.try_case(Case("construct, shuffle"), seed_offset=seed_offset).passed)
        if len(seen) == 2:
            return True
    return False


NEVER_ADVANCES = Mistake(
    "cursor-never-advances",
    "The chain has an end, but your loop never gets there. Does your cursor move on to the next "
    "node in every turn?",
    in_first_failure=lambda t: t.stage.made[-1] in ("len", "loop") and stuck(t, on_a_loop=False),
)
STALE_TAIL = Mistake(
    "stale-tail",
    "Your deck keeps an attribute for its last node, and before this call it no longer held the "
    "last node. Every method that relinks the chain, or empties it, must bring that up to date.",
    when=lambda a: bool(a.failure.stage.tails) and cured_by(a, "tail", after=False),
)
TAIL_NOT_RESET = Mistake(
    "stale-tail",
    "The head is `None`, but the attribute for the last node is not. The new nodes were added "
    "behind the old last node. When you empty the chain, set both to `None`.",
    in_first_failure=_only_the_tail_is_left,
)
EMPTY_DECK = Mistake(
    "forgets-the-empty-deck",
    "The deck has no cards to deal here, so there is no top node to look at. Does your method "
    "allow for `None`?",
    in_first_failure=lambda t: "'NoneType'" in t.error and not t.stage.referee.undealt,
)

_FAIRNESS = ("construct, shuffle, loop", 2400)
_REPLAY = Budget(steps=300_000, seconds=0.4, stride=LONG.stride)


def _part(
    *method: str,
    scripts: Callable[[Random], Iterable[str | tuple[str, int]]],
    hints: list[str],
    mistakes: Iterable[Mistake] = (),
    stage: type[DeckStage] = DeckStage,
    judge: Callable[[Trial], Objection] = judge_script,
    mend: Callable[[type], Callable[..., object]] | None = None,
) -> Exercise:
    """Declare a method's check. A script waits until the other methods in it have passed."""

    def cases(rng: Random) -> Iterable[Case]:
        for script in scripts(rng):
            arguments = (script,) if isinstance(script, str) else script
            used = dict.fromkeys(METHODS[call][0] for call in ["new", *calls_in(arguments[0])])
            needs = [name for name in used if name != method[0]]
            yield Case(*arguments, needs=needs, kind=ESSENTIAL if script == _FAIRNESS else "")

    return Exercise(
        reference=blackjack.CardDeck,
        kind=MethodKind(
            spellings=method, stage=stage, budget=LONG, small_budget=_REPLAY, mend=mend
        ),
        cases=cases,
        hints=hints,
        mistakes=[*ANY_METHOD, *mistakes],
        expect=lambda trial: None,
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
)
_CONSTRUCT = _part(
    "construct_deck",
    "constructDeck",
    mend=completing,
    scripts=lambda rng: ["construct, other", "construct 2"],
    hints=[
        "Every suit has every rank. That is one loop inside another.",
        '`card("10" + "H")` makes a card. Put each one in a new node at the front of the chain.',
        "Outline: make the chain empty. For each suit and each rank, link a new node in at the "
        "front. After the loops, make the first node the next one to deal.",
    ],
    mistakes=[STALE_TAIL, TAIL_NOT_RESET, ACE_AND_ONE],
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
    mistakes=[ANOTHER_ERROR, NO_INDEX_ERROR],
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
        "This is the loop of `length`, on a chain. At which node does the count start?",
        "Outline: start a cursor at the top node. Count, and move the cursor, until it is `None`.",
    ],
    mistakes=[
        NEVER_ADVANCES,
        Mistake(
            "length-not-returned",
            "`__len__` must `return` a whole number, also when the deck is empty.",
            error=r"^TypeError: '\w+' object cannot be interpreted as an integer",
        ),
        Mistake(
            "len-calls-itself",
            "`len(self)` calls `__len__`, and so does `list(self)`. Inside `__len__`, count the "
            "nodes.",
            when=_len_calls_itself,
        ),
        EMPTY_DECK,
        SIZE_OUT_OF_STEP,
    ],
)
_ITER = _part(
    "__iter__",
    "__getitem__",
    mend=dealing_a_copy,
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
        Mistake(
            "return-for-yield",
            "`__iter__` must hand over the cards one at a time. Use `yield` for each card, in "
            "place of `return` or `print`.",
            error=r"^TypeError: (iter\(\) returned non-|.*__iter__\(\) must return an )iterator",
        ),
        NEVER_ADVANCES,
        EMPTY_DECK,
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
        _FAIRNESS,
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
        Mistake(
            "shuffles-the-deck-itself",
            "`random.shuffle` needs indexes, so it cannot work on a chain. Collect the nodes in a "
            "Python list first.",
            error="not subscriptable|item assignment|has no len",
            in_first_failure=lambda t: t.run.did_call(random.Random.shuffle),
        ),
        STALE_TAIL,
        TAIL_NOT_RESET,
        Mistake(
            "picks-past-the-end",
            "This goes wrong only in some shuffles, so a random pick is likely to be one too "
            "large. `randint(a, b)` can give `b` itself, and the last index is 1 less than the "
            "length.",
            error=r"^IndexError|'NoneType'",
            when=_crashes_by_chance,
        ),
    ],
)

EXERCISE = Exercise(
    reference=blackjack.CardDeck,
    kind=ClassKind(parts=(_INIT, _CONSTRUCT, _DEAL, _LEN, _ITER, _SHUFFLE)),
    praise="Your deck is a real chain of nodes, and its shuffle showed no bias.",
    hints=[
        "Write one method at a time, from the top down, and run `check(CardDeck)` after each.",
        "Draw three nodes. Deal two of them on paper. How will the deck find those two again?",
        'Each method has hints of its own. Name it in quotes, as in `hint("CardDeck.deal")`.',
    ],
)
