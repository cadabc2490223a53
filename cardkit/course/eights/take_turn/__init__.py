"""`take_turn`. `judge.py` has the mistakes in a turn that finishes."""

import re
from typing import Any

from cardkit import eights
from cardkit.authoring import Exercise, Mistake, Trial
from cardkit.checker.exercise import CustomKind
from cardkit.checker.kinds.dialogue import still_asks
from cardkit.course.eights.take_turn.judge import WRONG_RESULT, judge
from cardkit.course.eights.take_turn.stage import TurnStage, card_played, cases, turn_of
from cardkit.playing_cards import SUIT_NAMES, Card


def _asks_too_much(trial: Trial, person: bool, draws: bool | None = None) -> bool:
    turn = turn_of(trial)
    return still_asks(trial) and (turn.table.seat == 0) == person and draws in (None, turn.draws)


def _returns(failure: Trial) -> Any:
    """What a failure returned, if its cards are all in place."""
    return failure.value if failure.objection == WRONG_RESULT else False


EXERCISE = Exercise(
    reference=eights.take_turn,
    cases=cases,
    judge=judge,
    expect=lambda trial: turn_of(trial).after(card_played(trial)).suit,
    kind=CustomKind(stage=TurnStage),
    in_place=True,
    praise="Your `take_turn` played, drew and named suits rightly, for the bots and the person.",
    hints=[
        "A turn has three steps: find the card, move it, and work out the suit. Write them one "
        "after another, and not inside each other.",
        "`choose_card` returns `None` when nothing is playable, so it can tell you for any seat "
        "whether to draw. If it finds a card and the seat is 0, ask the person instead.",
        "`draw_until_playable` leaves the card in the hand, so from there on a drawn card is like "
        "any other. It may also return `None`, and then the turn is over.",
        "Outline: find the card by drawing, asking or choosing. If there is none, return `suit`. "
        "Remove it from the hand, append it to the pile, and print it. For an eight get a suit, "
        "print it and return it. Otherwise return the card's own suit.",
    ],
    mistakes=[
        Mistake(
            "asks-for-a-bot",
            "This seat is a bot's, and your function asks the person. Only seat 0 is asked, both "
            "for a card and for a suit.",
            in_first_failure=lambda t: _asks_too_much(t, person=False),
        ),
        Mistake(
            "asks-with-nothing-to-play",
            "The person has no playable card, and your function asks for one. No answer can be "
            "right. Find out first whether they must draw.",
            in_first_failure=lambda t: _asks_too_much(t, person=True, draws=True),
        ),
        Mistake(
            "asks-twice",
            "Your function asks again after a good answer. Call `ask_card` once and keep the "
            "result, and ask for a suit only after an eight.",
            in_first_failure=lambda t: _asks_too_much(t, person=True, draws=False),
        ),
        Mistake(
            "hand-or-hands",
            "Is one hand given where all four are needed, or the other way round? `ask_card` takes "
            "`hands`. `choose_card`, `choose_suit` and `draw_until_playable` take one hand.",
            error=r"'list' object has no attribute '(suit|rank)'|'Card' has no len"
            r"|'Card' object is not iterable",
        ),
        Mistake(
            "plays-none",
            "The stock ran out, so `draw_until_playable` returned `None`. Your code goes on as if "
            "that were a card. Test for `None`, and end the turn there.",
            in_first_failure=lambda t: (
                not turn_of(t).plays
                and (None in t.after.pile or re.search("None|not in list", t.error))
            ),
        ),
        Mistake(
            "returns-the-card",
            "Your function returns the card. The next turn needs the suit in force, as a letter.",
            in_first_failure=lambda t: isinstance(_returns(t), Card),
        ),
        Mistake(
            "returns-the-name",
            'Your function returns the suit\'s name. The game needs its letter, such as "H".',
            in_first_failure=lambda t: str(_returns(t)).lower() in SUIT_NAMES.values(),
        ),
        Mistake(
            "a-path-without-return",
            "In this case your function ends without returning a suit. Every way through it needs "
            "a `return`, because the next turn needs the suit in force.",
            when=lambda a: _returns(a.failure) is None and any(t.value for t in a.trials),
        ),
    ],
)
