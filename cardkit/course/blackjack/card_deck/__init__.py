"""The class `CardDeck`, method by method. `referee.py` has the mistakes in a call that ends."""

import inspect
import random
from collections.abc import Callable, Iterable, Iterator
from random import Random

from cardkit import blackjack
from cardkit.authoring import Attempt, Case, Exercise, Mistake, Trial
from cardkit.checker.case import ESSENTIAL
from cardkit.checker.exercise import ClassKind, MethodKind
from cardkit.checker.kinds.steps import Step
from cardkit.course.blackjack.card_deck.common_mistakes import ANY_METHOD, cured_by, stuck
from cardkit.course.blackjack.card_deck.fairness import SHUFFLES, ShuffleStage
from cardkit.course.blackjack.card_deck.referee import (
    ACE_AND_ONE,
    ANOTHER_ERROR,
    CONSTRUCT,
    DEAL,
    LEN,
    LOOP,
    MEND_TAILS,
    NEW,
    NO_INDEX_ERROR,
    OTHER,
    OTHER_DEALS,
    SHUFFLE,
    SIZE_OUT_OF_STEP,
)
from cardkit.course.blackjack.card_deck.stage import DeckStage
from cardkit.course.blackjack.card_deck.stand_ins import completing, dealing_a_copy
from cardkit.playing_cards import full_deck
from cardkit.runner import LONG, Budget, Halt
from cardkit.runner.variables import functions_of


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
    if set(made[2:]) != {SHUFFLE}:
        return False
    case, seen = Case(steps=[NEW, CONSTRUCT, SHUFFLE]), set()
    for seed_offset in range(1, 200):
        seen.add(attempt.try_case(case, seed_offset=seed_offset).passed)
        if len(seen) == 2:
            return True
    return False


NEVER_ADVANCES = Mistake(
    "cursor-never-advances",
    "The chain has an end, but your method never gets there. Does it move on to the next node in "
    "every turn?",
    in_first_failure=lambda t: t.stage.made[-1] in (LEN, LOOP) and stuck(t, on_a_loop=False),
)
STALE_TAIL = Mistake(
    "stale-tail",
    "Your deck keeps an attribute for its last node, and before this call it no longer held the "
    "last node. Every method that relinks the chain, or empties it, must bring that up to date.",
    when=lambda a: bool(a.failure.stage.tails) and cured_by(a, MEND_TAILS, after=False),
)
TAIL_NOT_RESET = Mistake(
    "stale-tail",
    "The head is `None`, but the attribute for the last node is not. The new nodes were added "
    "behind the old last node. When you empty the chain, set both to `None`.",
    in_first_failure=_only_the_tail_is_left,
)
EMPTY_DECK = Mistake(
    "forgets-the-empty-deck",
    "The deck has no cards to deal here, and your method uses `None` as if it were a value. What "
    "should it do when there is no top node?",
    in_first_failure=lambda t: "'NoneType'" in t.error and not t.stage.referee.undealt,
)

_REPLAY = Budget(steps=300_000, seconds=0.4, stride=LONG.stride)


def _case(method: str, steps: list[Step], *shuffles: int) -> Case:
    """Return a case on a new deck. It waits until the other methods in it have passed."""
    steps = [NEW, *steps]
    needs = list(dict.fromkeys(name for step in steps for name in step.calls if name != method))
    kind = ESSENTIAL if SHUFFLES in shuffles else ""
    return Case(*shuffles, steps=steps, needs=needs, kind=kind)


def _part(
    *spellings: str,
    scripts: Callable[[Random], Iterable[list[Step]]],
    repeated: Iterable[tuple[list[Step], int]] = (),
    hints: list[str],
    mistakes: Iterable[Mistake] = (),
    mend: Callable[[type], Callable[..., object]] | None = None,
) -> Exercise:
    """Declare a method's check. Each of the `repeated` scripts comes with a number of shuffles."""

    def cases(rng: Random) -> Iterator[Case]:
        yield from (_case(spellings[0], steps) for steps in scripts(rng))
        yield from (_case(spellings[0], steps, shuffles) for steps, shuffles in repeated)

    stage = ShuffleStage if repeated else DeckStage
    return Exercise(
        reference=blackjack.CardDeck,
        kind=MethodKind(
            spellings=spellings, stage=stage, budget=LONG, small_budget=_REPLAY, mend=mend
        ),
        cases=cases,
        hints=hints,
        mistakes=[*ANY_METHOD, *mistakes],
        # The stage makes every objection, so nothing is compared.
        expect=lambda trial: None,
        judge=lambda trial: None,
    )


_INIT_PART = _part(
    "__init__",
    scripts=lambda rng: [[]],
    hints=[
        "A new deck has no cards. What does a variable hold when its linked list is empty?",
        "Decide now how the deck will find its dealt cards again. Each link that it needs for "
        "that is an attribute.",
        "Outline: one attribute for the first node of all, and one for the next node to deal. "
        "Both start as `None`.",
    ],
)
_CONSTRUCT_PART = _part(
    "construct_deck",
    "constructDeck",
    mend=completing,
    scripts=lambda rng: [[CONSTRUCT, OTHER], [CONSTRUCT, CONSTRUCT]],
    hints=[
        "Every suit has every rank. That is one loop inside another.",
        '`card("10" + "H")` makes a card. Put each one in a new node at the front of the chain.',
        "Outline: make the chain empty. For each suit and each rank, link a new node in at the "
        "front. After the loops, make the first node the next one to deal.",
    ],
    mistakes=[STALE_TAIL, TAIL_NOT_RESET, ACE_AND_ONE],
)
_DEAL_PART = _part(
    "deal",
    scripts=lambda rng: [
        [CONSTRUCT, DEAL, DEAL, OTHER_DEALS, DEAL],
        [DEAL],
        [CONSTRUCT, *[DEAL] * 54],
        [CONSTRUCT, *[DEAL] * 3, CONSTRUCT, *[DEAL] * 53],
    ],
    hints=[
        "`deal` has two jobs: it gives back the top card, and it makes the next card the top.",
        "Nothing after `return` runs. Keep the card in a variable while you move on.",
        "Outline: if there is no top node, raise `IndexError`. Keep the top node's card, move "
        "the top to the next node, and return the card.",
    ],
    mistakes=[ANOTHER_ERROR, NO_INDEX_ERROR],
)
_LEN_PART = _part(
    "__len__",
    scripts=lambda rng: [
        [CONSTRUCT, LEN, LEN],
        [LEN],
        [CONSTRUCT, CONSTRUCT, LEN],
        [CONSTRUCT, DEAL, LEN, LEN, DEAL, LEN],
        [CONSTRUCT, *[DEAL] * rng.randint(2, 9), LEN, CONSTRUCT, LEN],
        [CONSTRUCT, *[DEAL] * 52, LEN, DEAL, LEN],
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
_ITER_PART = _part(
    "__iter__",
    "__getitem__",
    mend=dealing_a_copy,
    scripts=lambda rng: [
        [CONSTRUCT, LOOP, LOOP],
        [LOOP],
        [CONSTRUCT, LOOP, LEN],
        [CONSTRUCT, LOOP, DEAL, LOOP, LOOP, DEAL, LOOP],
        [CONSTRUCT, *[DEAL] * 52, LOOP],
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
            "`__iter__` must hand over the cards one at a time, and yours does not. Use `yield` "
            "for each card.",
            error=r"^TypeError: (iter\(\) returned non-|.*__iter__\(\) must return an )iterator",
        ),
        NEVER_ADVANCES,
        EMPTY_DECK,
    ],
)
_SHUFFLE_PART = _part(
    "shuffle",
    scripts=lambda rng: [
        [CONSTRUCT, SHUFFLE],
        [CONSTRUCT, *[SHUFFLE] * 4, LOOP],
        [CONSTRUCT, *[DEAL] * 3, SHUFFLE, DEAL, DEAL, SHUFFLE, SHUFFLE],
        [CONSTRUCT, *[DEAL] * 3, SHUFFLE, LEN],
        [CONSTRUCT, *[DEAL] * rng.randint(1, 9), SHUFFLE, LOOP, DEAL, DEAL, LOOP],
        [CONSTRUCT, *[DEAL] * 3, CONSTRUCT, SHUFFLE],
        [CONSTRUCT, *[DEAL] * 52, SHUFFLE, *[DEAL] * 53],
    ],
    repeated=[
        ([CONSTRUCT, SHUFFLE, LOOP], SHUFFLES),
        ([CONSTRUCT, *[DEAL] * 5, SHUFFLE, LOOP], 150),
        ([CONSTRUCT, *[DEAL] * 52, SHUFFLE, LOOP], 40),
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
            "large. The last index is 1 less than the length.",
            error=r"^IndexError|'NoneType'",
            when=_crashes_by_chance,
            advice={r"\brandint\(": "`randint(a, b)` can give `b` itself."},
        ),
    ],
)


class _InAnotherOrder(blackjack.CardDeck):
    """The order of a new deck is the student's to choose."""

    def construct_deck(self) -> None:
        self.head = self.top = blackjack.link(sorted(full_deck()))

    constructDeck = construct_deck


EXERCISE = Exercise(
    reference=blackjack.CardDeck,
    kind=ClassKind(
        parts=(_INIT_PART, _CONSTRUCT_PART, _DEAL_PART, _LEN_PART, _ITER_PART, _SHUFFLE_PART)
    ),
    praise="Your deck is a real chain of nodes, and its shuffle showed no bias.",
    also_right=[_InAnotherOrder],
    hints=[
        "Write one method at a time, from the top down, and run `check(CardDeck)` after each.",
        "Draw three nodes. Deal two of them on paper. How will the deck find those two again?",
        'Each method has hints of its own. Name it in quotes, as in `hint("CardDeck.deal")`.',
    ],
)
