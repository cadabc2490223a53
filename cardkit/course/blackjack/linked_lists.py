"""Workbook 05: linked lists."""

from collections.abc import Iterator
from random import Random

from cardkit import blackjack
from cardkit.checker import Case, Exercise, Mistake, Trial
from cardkit.course.blackjack import chain_mistakes as common
from cardkit.course.blackjack.chain_mistakes import at_least, gives, is_empty, trips_on_none
from cardkit.course.blackjack.chain_stage import LOOP, ChainStage, PlaceStage, place
from cardkit.course.blackjack.node import NODE
from cardkit.course.hands import some_cards
from cardkit.course.symptoms import fails_only
from cardkit.playing_cards import Card, card, cards

_SMALL = cards("AS 7H KD 4C")


def _chains(rng: Random) -> Iterator[list[Card]]:
    yield from (_SMALL[:size] for size in range(5))
    yield cards("7H 7H AS 7H")
    yield from (some_cards(size, rng) for size in (5, rng.randint(6, 12), 52))


def _whole_lists(rng: Random) -> list[Case]:
    return [Case(held, showcase=held == _SMALL[:3]) for held in _chains(rng)]


def _additions(rng: Random) -> Iterator[Case]:
    for held in _chains(rng):
        new = card("QH") if len(held) < 5 else rng.choice(held)
        yield Case(held, new, showcase=held == _SMALL[:3])


PUSH = Exercise(
    reference=blackjack.push,
    stage=ChainStage,
    cases=_additions,
    judge=common.judge_chain,
    hints=[
        "Draw a chain of two boxes, and a new box to the left of it. Which one arrow is missing?",
        "No node that is already there has to change. The new node links to the old head.",
        "Outline: make a node from the card, with `head` as its link, and return that node.",
    ],
    mistakes=[
        common.NOT_A_PYTHON_LIST,
        Mistake(
            "links-to-itself",
            "The new node links to itself, and nothing leads from it to the old cards. Did `head` "
            "move to the new node before the link was made? Link first, and move afterwards.",
            when=lambda a: a.always(lambda t: t.value == LOOP and t.stage.untouched, at_least(1)),
        ),
        gives(
            "drops-the-rest",
            "Your new node does not link to the old head, so the other cards are lost.",
            lambda held, new: [new],
            at_least(1),
        ),
        gives(
            "returns-the-old-head",
            "Your function returns the old head. Links only lead forwards, so nobody can find the "
            "new node from there. Which node is first now?",
            lambda held, new: held,
            at_least(1),
        ),
        gives(
            "adds-behind-the-head",
            "The new card comes second. It must come first: the new node links to the old head, "
            "and not the other way round.",
            lambda held, new: [held[0], new, *held[1:]],
            at_least(1),
        ),
        gives(
            "skips-the-old-head",
            "The card that was first has gone. The new card needs a node of its own, which links "
            "to `head` itself, and not to the node after it.",
            lambda held, new: [new, *held[1:]],
            at_least(1),
        ),
        common.EMPTY_LIST,
        common.CARD_AS_LINK,
        common.NO_HEAD,
    ],
)

LENGTH = Exercise(
    reference=blackjack.length,
    stage=ChainStage,
    cases=_whole_lists,
    judge=common.judge_looking,
    hints=[
        "A chain does not know its length. You have to visit every node, and count as you go.",
        "Start a cursor at `head`. You have seen every node when the cursor holds `None`.",
        "Outline: set a count to 0. While the cursor is not `None`, add 1 and move the cursor to "
        "the next node. After the loop, return the count.",
    ],
    mistakes=[
        common.NOT_A_PYTHON_LIST,
        common.NEVER_ADVANCES,
        gives(
            "stops-a-node-early",
            "Your count is always 1 too small. Does the loop stop while the cursor is still on "
            "the last node? That node has no next one, but it counts too.",
            lambda held: len(held) - 1,
            at_least(1),
        ),
        gives(
            "counts-one-too-many",
            "Your count is always 1 too large. How many nodes have been counted before the loop "
            "starts? `None` at the end is not a node.",
            lambda held: len(held) + 1,
            at_least(1),
        ),
        common.EMPTY_LIST,
        common.CHANGES_THE_CHAIN,
    ],
)

NODE_AT = Exercise(
    reference=blackjack.node_at,
    stage=PlaceStage,
    cases=lambda rng: [
        Case(held, index, showcase=(len(held), index) == (3, 2))
        for held in _chains(rng)
        for index in (range(len(held)) if len(held) < 13 else (rng.randrange(51), 51))
    ],
    judge=common.judge_looking,
    hints=[
        "The node at index 0 is `head`. How many links do you follow to get to index 2?",
        "You know beforehand how many links to follow, so a `for` loop with `range` fits.",
        "Outline: start a cursor at `head`. Move it on `index` times. Return the cursor.",
    ],
    mistakes=[
        common.NOT_A_PYTHON_LIST,
        common.NEVER_ADVANCES,
        gives(
            "returns-the-card",
            "You found the right place, but you return its card. Return the node itself, so that "
            "the caller can use its link too.",
            lambda held, index: held[index],
            at_least(1),
        ),
        gives(
            "counts-from-1",
            "Your function stops one node too soon. Indexes count from 0, so index 2 is two links "
            "away from the head.",
            lambda held, index: place(index - 1),
            lambda t: t.given[1] >= 1,
        ),
        gives(
            "goes-one-too-far",
            "Your function follows one link too many. For index 0 it should follow none.",
            lambda held, index: place(index + 1),
            lambda t: t.given[1] + 1 < len(t.given[0]),
        ),
        Mistake(
            "misses-the-last-node",
            "Your function finds any node but the last. Does the loop stop before it has looked "
            "at that one?",
            when=lambda a: fails_only(a, lambda t: t.given[1] == len(t.given[0]) - 1),
        ),
        Mistake(
            "result-is-dropped",
            "Index 0 works, and every other index gives `None`. If your function calls itself, "
            "does it `return` what that call gives back?",
            when=lambda a: fails_only(
                a, lambda t: t.given[1] > 0, lambda t: t.run.finished and t.value is None
            ),
        ),
        Mistake(
            "never-gets-further",
            "However large the index is, your function stays at the front of the chain. Each step "
            "must start from where the cursor is now, and must be stored in the cursor.",
            when=lambda a: a.always(
                lambda t: t.value in (place(0), place(1)), lambda t: t.given[1] >= 2
            ),
        ),
        common.CHANGES_THE_CHAIN,
    ],
)


def _mended_but_not_returned(trial: Trial) -> bool:
    return bool(trial.run.finished and trial.stage.from_head == trial.expected)


def _gives_none(trial: Trial) -> bool:
    return _mended_but_not_returned(trial) and trial.value is None


_NO_HEAD_RETURNED = (
    "The links are right, but the caller gets `None`, which means the empty list. Every way "
    "through your function must end by returning the head."
)
_RETURNS_CURSOR = (
    "The links are right, but what you return is a node further along. Walk with a variable of "
    "its own, so that `head` still holds the first node at the end."
)

APPEND = Exercise(
    reference=blackjack.append,
    stage=ChainStage,
    cases=_additions,
    judge=common.judge_chain,
    hints=[
        "Only one arrow has to change. Which node does it start from?",
        "Stop the cursor on the last node, and not after it. The last node is the one whose "
        "`.next` is `None`.",
        "The empty list has no last node. There the new node is the whole list.",
        "Outline: if the list is empty, return a new node. Otherwise walk to the last node, link "
        "it to a new node, and return `head`.",
    ],
    mistakes=[
        common.NOT_A_PYTHON_LIST,
        common.NEVER_ADVANCES,
        Mistake(
            "falls-through",
            "On the empty list your function makes the first node, and then goes on to add the "
            "card again. Once that case is dealt with, `return` at once.",
            when=lambda a: fails_only(a, is_empty, lambda t: t.value in (LOOP, [t.given[1]] * 2)),
        ),
        common.EMPTY_LIST,
        Mistake(
            "walks-off-the-end",
            "No node of the list gets a new link. Does your cursor go on until it holds `None`? "
            "Then it has left the list, and nothing that you do to it changes a node. Stop on the "
            "last node, and set that node's `.next`.",
            when=lambda a: a.always(
                lambda t: t.stage.untouched and (trips_on_none(t) or t.value == t.given[0]),
                at_least(1),
            ),
        ),
        Mistake(
            "returns-no-head",
            _NO_HEAD_RETURNED,
            when=lambda a: a.always(_gives_none, at_least(1)),
        ),
        Mistake(
            "returns-the-cursor",
            _RETURNS_CURSOR,
            when=lambda a: a.always(
                lambda t: _mended_but_not_returned(t) and len(t.value) <= 2, at_least(2)
            ),
        ),
        gives(
            "adds-at-the-front",
            "Your function puts the card first, as `push` does. It belongs at the end.",
            lambda held, new: [new, *held],
            at_least(1),
        ),
        gives(
            "cuts-off-the-rest",
            "Your function links the first node to the new one, and so cuts off all that came "
            "after it. Walk to the last node first.",
            lambda held, new: [held[0], new],
            at_least(1),
        ),
        gives(
            "takes-one-step-only",
            "Your cursor moves on once, and then the rest is cut off. `if` asks once. `while` "
            "keeps asking until the last node is reached.",
            lambda held, new: [*held[:2], new],
            at_least(1),
        ),
        common.CARD_AS_LINK,
        common.NO_HEAD,
    ],
)


def _removals(rng: Random) -> Iterator[Case]:
    for held in _chains(rng):
        present = dict.fromkeys(held if len(held) < 13 else [rng.choice(held), held[-1]])
        for unwanted in (*present, *({card("7S")} - set(held))):
            yield Case(held, unwanted, showcase=(held, unwanted) == (_SMALL[:3], _SMALL[2]))
    yield Case(cards("AS 7H KD 7H"), card("7H"))
    yield Case(cards("7S AH 7H"), card("7H"))


def _index(trial: Trial) -> int:
    """Where the card to remove is, or -1."""
    held, unwanted = trial.given
    return int(held.index(unwanted)) if unwanted in held else -1


def _behind_the_head(trial: Trial) -> bool:
    return _index(trial) > 0


def _missing(trial: Trial) -> bool:
    return _index(trial) < 0 and not is_empty(trial)


def _head_stays(trial: Trial) -> bool:
    return trips_on_none(trial) or trial.value[0] == trial.given[1]


REMOVE = Exercise(
    reference=blackjack.remove,
    stage=ChainStage,
    cases=_removals,
    judge=common.judge_chain,
    hints=[
        "Draw three boxes, and cross out the middle one. Which arrow must move, and to where?",
        "That arrow belongs to the node before the unwanted one. So look one node ahead: compare "
        "`cursor.next.card` with the card.",
        "The first node has no node before it. If it holds the card, which node is the new head?",
        "Outline: deal with the empty list, and then with a match at the head. Otherwise walk "
        "while there is a next node. If that one matches, link past it and stop. Return `head`.",
    ],
    mistakes=[
        common.NOT_A_PYTHON_LIST,
        common.NEVER_ADVANCES,
        gives(
            "removes-nothing",
            "The list comes back as it was. Is the card ever found? A node is never equal to a "
            "card, so compare its `.card`. And `cursor = ...` moves only a variable. To change the "
            "list, give some node's `.next` a new value.",
            lambda held, unwanted: held,
            _behind_the_head,
        ),
        Mistake(
            "cannot-remove-the-head",
            "Your function can remove any card but the first. No node comes before that one, so "
            "there is no arrow to move. Which node should be returned as the new head?",
            when=lambda a: (
                all(t.passed for t in a.trials if _behind_the_head(t))
                and a.always(_head_stays, lambda t: _index(t) == 0)
            ),
        ),
        Mistake(
            "crashes-on-a-missing-card",
            "When the card is not in the list, your cursor goes past the last node. Make the loop "
            "stop at the end of the chain as well. The list then stays as it was.",
            when=lambda a: (
                all(t.passed for t in a.trials if _index(t) >= 0)
                and a.always(trips_on_none, _missing)
            ),
        ),
        common.EMPTY_LIST,
        Mistake(
            "returns-no-head",
            _NO_HEAD_RETURNED,
            when=lambda a: (
                a.always(_gives_none, _missing) or a.always(_gives_none, _behind_the_head)
            ),
        ),
        Mistake(
            "returns-the-cursor",
            _RETURNS_CURSOR,
            when=lambda a: a.always(
                lambda t: _mended_but_not_returned(t) and len(t.value) < len(t.expected),
                lambda t: 2 <= _index(t) < len(t.given[0]) - 1,
            ),
        ),
        gives(
            "removes-every-match",
            "Your function goes on after it has removed the card, and removes it again further "
            "on. Stop at the first match.",
            lambda held, unwanted: [each for each in held if each != unwanted],
            lambda t: 0 < _index(t) < len(t.given[0]) - 1,
        ),
        gives(
            "cuts-off-the-rest",
            "The cards after the unwanted one are lost too. The node before it must link to the "
            "node after it, and not to `None`.",
            lambda held, unwanted: held[: held.index(unwanted)],
            _behind_the_head,
        ),
        gives(
            "previous-never-advances",
            "All the cards between the head and the unwanted one are lost too. If you keep a "
            "variable for the node before the cursor, does it move on in every turn?",
            lambda held, unwanted: [held[0], *held[held.index(unwanted) + 1 :]],
            _behind_the_head,
        ),
        gives(
            "removes-the-next-one",
            "Your function removes the node after the unwanted one. By the time that the cursor is "
            "on the card, it is too late. The arrow to move belongs to the node before.",
            lambda held, unwanted: [c for i, c in enumerate(held) if i != held.index(unwanted) + 1],
            lambda t: 0 < _index(t) < len(t.given[0]) - 1,
        ),
        Mistake(
            "misses-the-last-node",
            "Your function can remove any card but the last. When does the loop stop, and has it "
            "looked at the last node by then? Once it is gone, is there a next one to go to?",
            when=lambda a: (
                all(t.passed for t in a.trials if 0 <= _index(t) < len(t.given[0]) - 1)
                and a.always(lambda t: not t.passed, lambda t: 0 < _index(t) == len(t.given[0]) - 1)
            ),
        ),
        common.NO_HEAD,
    ],
)


def _all_turned(trial: Trial) -> bool:
    return bool(trial.stage.after.cards(len(trial.given[0]) - 1) == trial.expected)


REVERSE = Exercise(
    reference=blackjack.reverse,
    stage=ChainStage,
    cases=_whole_lists,
    judge=common.judge_chain,
    optional="challenge",
    hints=[
        "Think of two chains: the nodes that are done, and those that are left. In each turn, one "
        "node moves from the front of the second to the front of the first.",
        "Turning a node's arrow loses the way to the rest. Keep the rest in a variable first.",
        "Outline: `done` starts as `None`. While the cursor is on a node: keep its `.next`, link "
        "it to `done`, move `done` to it, and move the cursor to what you kept. Return `done`.",
    ],
    mistakes=[
        common.NOT_A_PYTHON_LIST,
        common.NEVER_ADVANCES,
        Mistake(
            "returns-the-wrong-end",
            "Every arrow is turned, but what you return is not the new first node. Which of your "
            "variables holds that node when the loop ends?",
            when=lambda a: a.always(
                lambda t: t.run.finished and _all_turned(t) and t.value in (None, t.given[0][:1]),
                at_least(2),
            ),
        ),
        gives(
            "loses-the-rest",
            "Only the first node is left. Once its arrow is turned, it no longer leads to the "
            "second node. Keep the next node in a variable before you turn the arrow.",
            lambda held: held[:1],
            at_least(2),
        ),
        gives(
            "stops-a-node-early",
            "The last card is missing. Does the loop stop while the cursor is still on that node?",
            lambda held: held[-2::-1],
            at_least(2),
        ),
        Mistake(
            "leaves-a-loop",
            "The old first node is now the last, so its link must become `None`. Does it still "
            "lead to the node that used to follow it?",
            when=lambda a: a.always(
                lambda t: t.value == LOOP and t.stage.after.boxes[0].next == 1, at_least(2)
            ),
        ),
        common.EMPTY_LIST,
        common.NO_HEAD,
    ],
)

EXERCISES = (NODE, PUSH, LENGTH, NODE_AT, APPEND, REMOVE, REVERSE)
