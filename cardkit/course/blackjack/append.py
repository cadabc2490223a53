from dataclasses import replace

from cardkit import blackjack
from cardkit.authoring import Exercise, Mistake
from cardkit.course.blackjack.chain_cases import (
    NO_HEAD_RETURNED,
    RETURNS_CURSOR,
    additions,
    at_least,
    trips_on_none,
)
from cardkit.course.common.mistakes import tested_on

_MISTAKES = [
    Mistake(
        "walks-off-the-end",
        "No node of the list gets a new link. Does your cursor go on until it holds `None`? "
        "Then it has left the list, and nothing that you do to it changes a node. Stop on the "
        "last node, and set that node's `.next`.",
        in_every_trial=lambda t: (
            t.after.head == t.before.head and (trips_on_none(t) or t.value == t.before.head)
        ),
    ),
    NO_HEAD_RETURNED,
    replace(RETURNS_CURSOR, among=at_least(2)),
    Mistake(
        "adds-at-the-front",
        "Your function puts the card first, as `push` does. It belongs at the end.",
        in_every_trial=lambda t: t.value == [t.before.card, *t.before.head],
    ),
    Mistake(
        "cuts-off-the-rest",
        "Your function links the first node to the new one, and so cuts off all that came "
        "after it. Walk to the last node first.",
        in_every_trial=lambda t: t.value == [*t.before.head[:1], t.before.card],
    ),
    Mistake(
        "takes-one-step-only",
        "Your cursor moves on once, and then the rest is cut off. `if` asks once. `while` "
        "keeps asking until the last node is reached.",
        in_every_trial=lambda t: t.value == [*t.before.head[:2], t.before.card],
    ),
]

EXERCISE = Exercise(
    reference=blackjack.append,
    cases=additions,
    hints=[
        "Only one arrow has to change. Which node does it start from?",
        "Stop the cursor on the last node, and not after it. The last node is the one whose "
        "`.next` is `None`.",
        "The empty list has no last node. There the new node is the whole list.",
        "Outline: if the list is empty, return a new node. Otherwise walk to the last node, link "
        "it to a new node, and return `head`.",
    ],
    mistakes=tested_on(at_least(1), _MISTAKES),
)
