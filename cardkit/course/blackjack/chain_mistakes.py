"""What can go wrong in any function on a linked list."""

import re
from collections.abc import Callable
from typing import Any

from cardkit.checker import Mistake, Trial
from cardkit.checker.attempt import Test
from cardkit.checker.exercise import Objection, matches_expected
from cardkit.course.blackjack.chain_stage import BROKEN_LINK, LOOP, PYTHON_LIST
from cardkit.course.symptoms import fails_only
from cardkit.playing_cards import Card


def at_least(size: int) -> Test:
    """Pick the trials whose chain has that many nodes or more."""
    return lambda trial: len(trial.given[0]) >= size


def gives(id: str, explanation: str, wrong: Callable[..., Any], among: Test) -> Mistake:
    """A mistake that turns the cards, and the other arguments, into `wrong(...)`."""

    def symptom(trial: Trial) -> bool:
        result = wrong(*trial.given)
        return trial.run.finished and trial.value == (None if result == [] else result)

    return Mistake(id, explanation, when=lambda attempt: attempt.always(symptom, among))


def is_empty(trial: Trial) -> bool:
    """Whether the trial is on the empty list."""
    return not trial.given[0]


def trips_on_none(trial: Trial) -> bool:
    """Whether the answer asked None for a card or a link."""
    return trial.run.error.startswith("AttributeError: 'NoneType'")


def _treats_it_as_a_list(trial: Trial) -> bool:
    pattern = r"not (iterable|subscriptable|reversible)|no len|concatenate list|attribute '"
    methods = r"(append|insert|remove|reverse|index|pop)'"
    return bool(re.search(rf"Node.*({pattern}{methods})", trial.run.error))


def _stuck(trial: Trial) -> bool:
    return trial.run.endless and trial.stage.untouched


NOT_A_PYTHON_LIST = Mistake(
    "treats-it-as-a-list",
    "`head` is one node, and not a Python list. It has no `len`, no `[...]` and no list methods, "
    "and `for` cannot go through it. All that it has is `.card` and `.next`.",
    when=lambda attempt: attempt.always(_treats_it_as_a_list, at_least(2)),
)
NEVER_ADVANCES = Mistake(
    "cursor-never-advances",
    "The chain has an end, but your loop never gets there. Does your cursor move on in every "
    "turn? `cursor.next` alone only looks at the next node, and `head.next` is the same node "
    "each time. It takes an `=` to move a variable.",
    when=lambda attempt: next(filter(_stuck, attempt.trials), None),
)
EMPTY_LIST = Mistake(
    "forgets-the-empty-list",
    "Your function works except on the empty list. There `head` is `None`, and there is no node "
    "to look at. What should happen then? Deal with that case first.",
    when=lambda attempt: fails_only(attempt, is_empty),
)
CARD_AS_LINK = Mistake(
    "card-as-link",
    "A link holds something that is not a node. A card has no `.next`, so it cannot be part of a "
    "chain by itself. It goes inside a node, and the card comes first: `Node(card, ...)`.",
)
NO_HEAD = Mistake(
    "returns-no-node",
    "The result must be the head of the list: a node, or `None` for the empty list. It is not "
    "a card, and not a Python list.",
)
CHANGES_THE_CHAIN = Mistake(
    "changes-the-chain",
    "This function should only look, but it changed the caller's chain. `cursor = ...` moves a "
    "variable, which is harmless. `cursor.next = ...` moves an arrow inside the list.",
)


def judge_chain(trial: Trial) -> Objection:
    """The result must be the head of a chain of the expected cards."""
    if trial.value == BROKEN_LINK:
        return CARD_AS_LINK
    if trial.value == PYTHON_LIST or isinstance(trial.value, Card):
        return NO_HEAD
    if trial.value == LOOP:
        return "The chain that you return never ends: one of its links leads back into it."
    return matches_expected(trial)


def judge_looking(trial: Trial) -> Objection:
    """The result must be the expected one, and the chain as it was."""
    return matches_expected(trial) if trial.stage.untouched else CHANGES_THE_CHAIN
