"""`play_eights`, and the mistakes that its games bring to light."""

from cardkit import eights
from cardkit.authoring import Exercise, Mistake, Symptom, Trial
from cardkit.checker.exercise import CustomKind
from cardkit.course.common.mistakes import tested_on
from cardkit.course.eights.matching import seats_in
from cardkit.course.eights.play_eights.judge import NO_HAND, OTHER_WINNERS, PLAY_NOT_SHOWN, judge
from cardkit.course.eights.play_eights.rule_mistakes import RULE_MISTAKES, plain_games
from cardkit.course.eights.play_eights.stage import (
    GameStage,
    bots_plays,
    cases,
    deal_of,
    ends_rightly,
    reaches_the_end,
    shown_in_order,
)
from cardkit.eights.game import Game


def _put_off_by(*slips: str) -> Symptom:
    """The person types oddly in one of these ways, on a deck that has already passed."""
    return lambda t: deal_of(t).slip in slips and not ends_rightly(t)


def _played_out(trial: Trial) -> bool:
    return trial.finished and reaches_the_end(trial)


def _shows_the_first_plays(trial: Trial, count: int) -> bool:
    return shown_in_order([*bots_plays(deal_of(trial).game)][:count], trial)


USES_THE_ENGINE = Mistake(
    "uses-reference", "This hands the work to the kit's own game. Write your own."
)

_MISTAKES = [
    Mistake(
        "shuffles-the-stock",
        "Your program shuffles the stock, or makes a deck of its own. Deal from the list that "
        "arrives in the parameter, as it is. Whoever calls your function has shuffled it.",
        in_first_failure=lambda t: (
            t.stage.conventions.hides_the_hand and t.stage.conventions.deals_at_random
        ),
    ),
    NO_HAND,
    Mistake(
        "dealt-cards-stay-in-the-stock",
        "The pile starts with a card that the person holds. Are the dealt cards still in the "
        "stock? Dealing must take them off the list that the game goes on with.",
        when=lambda a: a.failure.stage.conventions.deals_twice and len(a.opening) == 1,
    ),
    Mistake(
        "plays-for-the-person",
        "Your program plays the whole game without a question. Seat 0 is the person.",
        in_first_failure=lambda t: _shows_the_first_plays(t, 1),
        in_every_trial=lambda t: not t.typist.typed and len(seats_in(t.value) or ()) > 0,
    ),
    Mistake(
        "pile-is-not-a-list",
        "The pile must be a list, so that cards can go on it. Put the first card in square "
        "brackets.",
        error="'Card' object is not subscriptable",
    ),
    Mistake(
        "seat-past-the-end",
        "After player 3 your program goes on to a seat 4. `% 4` turns 4 back into 0.",
        error="index out of range",
        in_first_failure=lambda t: t.typist.typed == 1 and _shows_the_first_plays(t, 3),
        when=lambda attempt: attempt.failure is attempt.opening[0],
    ),
    Mistake(
        "draws-from-an-empty-stock",
        "A player tries to draw, and the stock is empty. Drawing stops there, and the game "
        "ends after that turn.",
        error="IndexError",
        in_first_failure=lambda t: (
            (t.after.stock == [] or "pop from empty" in t.error)
            and not deal_of(t).game.stock
            and not deal_of(t).slip
        ),
    ),
    Mistake(
        "returns-no-winners",
        "The game goes as it should, but your function returns nothing. Return the list of "
        "the winners' seats, as well as printing it.",
        in_every_trial=lambda t: _played_out(t) and t.value is None,
    ),
    Mistake(
        "not-a-list-of-seats",
        "The game goes as it should, but your function must return a list of the winners' "
        "seats, even when there is only one. `winners(hands)` gives that.",
        in_every_trial=lambda t: (
            _played_out(t) and t.value is not None and seats_in(t.value) is None
        ),
    ),
    Mistake(
        "seats-from-1",
        "Your winners are counted from 1. Print them as you like, but return seats from 0.",
        in_every_trial=lambda t: (
            _played_out(t) and seats_in(t.value) == [seat + 1 for seat in t.expected]
        ),
    ),
    Mistake(
        "misses-ties",
        "Two players have the fewest cards, and your function returns only one of them. "
        "`winners(hands)` finds them all.",
        in_every_trial=lambda t: (
            _played_out(t) and seats_in(t.value) in [[seat] for seat in t.expected]
        ),
    ),
    Mistake(
        "question-mark-costs-the-turn",
        "Your game works until the person types `?`. That must show the other hands, and then "
        "bring the same question again. `ask_card` does that.",
        in_first_failure=_put_off_by("peek"),
    ),
    Mistake(
        "legality-not-checked",
        "Your game works until the person picks a card that does not fit the pile. That must "
        "bring the same question again. `ask_card` does that.",
        in_first_failure=_put_off_by("unfit"),
    ),
    Mistake(
        "ownership-not-checked",
        "Your game works until the person names a card that they do not hold. That must bring "
        "the same question again. `ask_card` does that.",
        in_first_failure=_put_off_by("foreign"),
    ),
    Mistake(
        "suit-not-checked",
        "Your game works until the person names a suit that does not exist. That must bring "
        "the same question again. `ask_suit` does that.",
        in_first_failure=_put_off_by("no suit"),
    ),
    Mistake(
        "put-off-by-typing",
        "Your game works only while the person types names in capitals. Nonsense must bring "
        "the question again, and small letters and indexes are good answers. `ask_card` and "
        "`ask_suit` see to that.",
        in_first_failure=_put_off_by("nonsense", "small", "index"),
    ),
    *RULE_MISTAKES,
    Mistake(
        "other-winners",
        "When the stock runs out, the fewest cards win. Does your function return "
        "`winners(hands)`?",
        in_first_failure=lambda t: t.objection == OTHER_WINNERS,
        when=lambda a: all(map(_played_out, plain_games(a))),
    ),
    Mistake(
        "silent-play",
        "The right players win, but the person cannot follow the game. Print every card that "
        "the bots play.",
        in_first_failure=lambda t: t.objection == PLAY_NOT_SHOWN,
        when=lambda a: all(map(ends_rightly, plain_games(a))),
    ),
]

EXERCISE = Exercise(
    reference=eights.play_eights,
    cases=cases,
    judge=judge,
    expect=lambda trial: deal_of(trial).game.winners,
    kind=CustomKind(stage=GameStage),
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
    mistakes=tested_on(lambda trial: not deal_of(trial).slip, _MISTAKES),
)
