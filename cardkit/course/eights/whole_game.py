"""Workbook 09's `play_eights`, and the mistakes that its games bring to light."""

from collections.abc import Callable
from typing import Any

from cardkit import eights
from cardkit.checker import Exercise, Mistake, Trial
from cardkit.checker.attempt import crashes
from cardkit.course.eights import game_diagnosis, game_judge
from cardkit.course.eights.game_stage import (
    GameStage,
    bots_plays,
    cases,
    deal_of,
    ends_rightly,
    reaches_the_end,
    shown_in_order,
)
from cardkit.course.eights.matching import seats_in
from cardkit.eights.game import Game


def _slip(id: str, explanation: str, *slips: str) -> Mistake:
    """A mistake that shows when the person types oddly, on a deck that has already passed."""
    return Mistake(
        id,
        explanation,
        when=lambda a: deal_of(a.failure).slip in slips and not ends_rightly(a.failure),
    )


def _returned(id: str, explanation: str, symptom: Callable[[Any, list[int]], object]) -> Mistake:
    """A mistake in what is returned, after games that all go as they should."""
    return Mistake(
        id,
        explanation,
        when=lambda attempt: attempt.always(
            lambda trial: (
                trial.run.finished
                and reaches_the_end(trial)
                and symptom(trial.value, trial.expected)
            ),
            among=lambda trial: not deal_of(trial).slip,
        ),
    )


def _shows_the_first_plays(trial: Trial, count: int) -> bool:
    return shown_in_order([*bots_plays(deal_of(trial).game)][:count], trial)


USES_THE_ENGINE = Mistake(
    "uses-reference", "This hands the work to the kit's own game. Write your own."
)

PLAY_EIGHTS = Exercise(
    reference=eights.play_eights,
    cases=cases,
    judge=game_judge.judge,
    expect=lambda trial: deal_of(trial).game.winners,
    stage=GameStage,
    in_place=True,
    off_limits={Game.play: USES_THE_ENGINE},
    praise="Your game kept to the rules on every stacked deck, whatever the person typed.",
    hints=[
        "The game has three parts: set up, a loop that plays one turn each time round, and the "
        "report at the end.",
        "Five things change during a game: the hands, the stock, the pile, the suit and the seat. "
        "`take_turn` changes the three lists. The other two are yours to keep up to date.",
        "Go on while the stock has cards and no hand is empty. `(seat + 1) % 4` is the next seat.",
        "Outline: deal, start the pile with `first_card`, and take its suit. Loop: store what "
        "`take_turn` returns in `suit`, leave if that hand or the stock is empty, and move to the "
        "next seat. Afterwards print the hands and the winners, and return the winners.",
    ],
    mistakes=[
        Mistake(
            "shuffles-the-stock",
            "Your program shuffles the stock, or makes a deck of its own. Deal from the list that "
            "arrives in the parameter, as it is. Whoever calls your function has shuffled it.",
            when=lambda a: (
                a.failure.stage.habits.hides_the_hand and a.failure.stage.habits.deals_by_luck
            ),
        ),
        game_judge.NO_HAND,
        Mistake(
            "dealt-cards-stay-in-the-stock",
            "The pile starts with a card that the person holds. Are the dealt cards still in the "
            "stock? Dealing must take them off the list that the game goes on with.",
            when=lambda a: a.failure.stage.habits.deals_twice and len(a.opening) == 1,
        ),
        Mistake(
            "plays-for-the-person",
            "Your program plays the whole game without a question. Seat 0 is the person.",
            when=lambda attempt: (
                attempt.always(
                    lambda trial: not trial.typist.typed and len(seats_in(trial.value) or ()) > 0
                )
                and _shows_the_first_plays(attempt.failure, 1)
            ),
        ),
        Mistake(
            "pile-is-not-a-list",
            "The pile must be a list, so that cards can go on it. Put the first card in square "
            "brackets.",
            when=crashes("'Card' object is not subscriptable"),
        ),
        Mistake(
            "seat-past-the-end",
            "After player 3 your program goes on to a seat 4. `% 4` turns 4 back into 0.",
            when=lambda attempt: (
                crashes("index out of range")(attempt)
                and attempt.failure is attempt.opening[0]
                and attempt.failure.typist.typed == 1
                and _shows_the_first_plays(attempt.failure, 3)
            ),
        ),
        Mistake(
            "draws-from-an-empty-stock",
            "A player tries to draw, and the stock is empty. Drawing stops there, and the game "
            "ends after that turn.",
            when=lambda attempt: (
                crashes("IndexError")(attempt)
                and (attempt.failure.run.arguments == [[]] or crashes("pop from empty")(attempt))
                and not deal_of(attempt.failure).game.stock
                and not deal_of(attempt.failure).slip
            ),
        ),
        _returned(
            "returns-no-winners",
            "The game goes as it should, but your function returns nothing. Return the list of "
            "the winners' seats, as well as printing it.",
            lambda value, right: value is None,
        ),
        _returned(
            "not-a-list-of-seats",
            "The game goes as it should, but your function must return a list of the winners' "
            "seats, even when there is only one. `winners(hands)` gives that.",
            lambda value, right: value is not None and seats_in(value) is None,
        ),
        _returned(
            "seats-from-1",
            "Your winners are counted from 1. Print them as you like, but return seats from 0.",
            lambda value, right: seats_in(value) == [seat + 1 for seat in right],
        ),
        _returned(
            "misses-ties",
            "Two players have the fewest cards, and your function returns only one of them. "
            "`winners(hands)` finds them all.",
            lambda value, right: len(value) == 1 and set(value) <= set(right),
        ),
        _slip(
            "question-mark-costs-the-turn",
            "Your game works until the person types `?`. That must show the other hands, and then "
            "bring the same question again. `ask_card` does that.",
            "peek",
        ),
        _slip(
            "legality-not-checked",
            "Your game works until the person picks a card that does not fit the pile. That must "
            "bring the same question again. `ask_card` does that.",
            "unfit",
        ),
        _slip(
            "ownership-not-checked",
            "Your game works until the person names a card that they do not hold. That must bring "
            "the same question again. `ask_card` does that.",
            "foreign",
        ),
        _slip(
            "suit-not-checked",
            "Your game works until the person names a suit that does not exist. That must bring "
            "the same question again. `ask_suit` does that.",
            "no suit",
        ),
        _slip(
            "put-off-by-typing",
            "Your game works only while the person types names in capitals. Nonsense must bring "
            "the question again, and small letters and indexes are good answers. `ask_card` and "
            "`ask_suit` see to that.",
            "nonsense",
            "small",
            "index",
        ),
        *game_diagnosis.MISTAKES,
        Mistake(
            "other-winners",
            "When the stock runs out, the fewest cards win. Does your function return "
            "`winners(hands)`?",
            when=lambda attempt: (
                attempt.failure.objection == game_judge.OTHER_WINNERS
                and all(
                    t.run.finished and reaches_the_end(t)
                    for t in game_diagnosis.plain_games(attempt)
                )
            ),
        ),
        Mistake(
            "silent-play",
            "The right players win, but the person cannot follow the game. Print every card that "
            "the bots play.",
            when=lambda attempt: (
                attempt.failure.objection == game_judge.PLAY_NOT_SHOWN
                and all(ends_rightly(trial) for trial in game_diagnosis.plain_games(attempt))
            ),
        ),
        game_judge.NO_FINAL_HANDS,
        game_judge.NO_PEEK,
        game_judge.SILENT_DRAW,
        game_judge.SILENT_NAMING,
        game_judge.SILENT_WINNERS,
    ],
)
