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
        "No node of the list gets a new link, so the card is not added. Which node's `.next` has "
        "to change?",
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
        "The new card comes straight after the first, and all the others are cut off. Which node "
        "should link to the new one?",
        in_every_trial=lambda t: t.value == [*t.before.head[:1], t.before.card],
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
