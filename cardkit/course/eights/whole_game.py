"""Workbook 09's `play_eights`, and the mistakes that its games bring to light."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from cardkit import eights
from cardkit.checker import Attempt, Exercise, Mistake, Trial
from cardkit.checker.attempt import crashes
from cardkit.course.eights import game_judge
from cardkit.course.eights import stacked_decks as decks
from cardkit.course.eights.game_stage import (
    GameStage,
    bots_plays,
    cases,
    deal_of,
    ends_rightly,
    model_of,
    outcome_of,
    reaches_the_end,
    shown_in_order,
)
from cardkit.course.eights.matching import seats_in
from cardkit.course.reading import cards_in
from cardkit.eights.game import Game

# The share of the games that a fault must explain before it is named.
_CONVINCING = 0.75

_FAULTS = {
    "stock-never-ends-it": (
        "The stock ran out, and your game went on. It ends after the turn in which the last card "
        "of the stock is drawn. Test for that after every turn. Either ending is enough alone.",
        ["stock unchecked", "both needed", "dry after a failed draw"],
    ),
    "plays-on-after-a-win": (
        "A player had no cards left, and your game went on. It ends at once when any hand is "
        "empty. Test for that after every turn, and not only after every round.",
        ["hands unchecked", "only the person wins", "win late"],
    ),
    "finishes-the-round": (
        "Your game ends only when a whole round is over. It must end straight after the turn that "
        "empties a hand or the stock. A `break` leaves only the innermost loop, so one loop that "
        "plays one turn is easier than two.",
        ["by rounds", "dry late"],
    ),
    "one-round-only": (
        "Your game ends after one round. Go on until a hand or the stock is empty.",
        ["one round"],
    ),
    "ends-too-soon": (
        "Your game ends while every hand, and the stock, still has a card. Look at the test that "
        "ends the loop. When is it first true?",
        ["one turn", "one card left", "one in the stock"],
    ),
    "two-turns-each": (
        "A player has two turns in a row. Is `take_turn` called twice? Call it once, and keep what "
        "it returns.",
        ["two turns"],
    ),
    "seat-never-changes": (
        "Player 0 has every turn. Move on to the next seat inside the loop.",
        ["one seat"],
    ),
    "wrong-order-of-play": (
        "The turns do not go 0, 1, 2, 3 and then 0 again. Start at 0. `% 4` turns 4 back into 0.",
        ["three seats", "backwards", "seat 1 starts", "no seat 0"],
    ),
    "suit-never-changes": (
        "The suit in force stays as it was, although a card of another suit has been played. "
        "Does your `suit` change after every turn? If you use `take_turn`, keep what it returns.",
        ["suit dropped", "only eights change it"],
    ),
    "no-suit-at-first": (
        "On the first turn, a card of the first card's suit does not count as playable. Does "
        "`suit` start as the letter of that card's suit?",
        ["no suit at first"],
    ),
    "top-never-changes": (
        "Every player is matched against the first card. The card that was played last is the "
        "one to match.",
        ["top stays"],
    ),
    "ignores-the-named-suit": (
        "A suit is named, and the next player follows the suit printed on the eight. After an "
        "eight, the top card does not tell the suit in force. Does the next turn get the "
        "named one?",
        ["naming ignored"],
    ),
    "named-suit-outlives-its-eight": (
        "A named suit stays in force after other cards have covered its eight. It lasts for one "
        "card only. After any card but an eight, that card's own suit is in force.",
        ["named for good"],
    ),
    "drawn-eight-names-no-suit": (
        "An eight from the hand names a suit, but a drawn one does not. Let both kinds of card go "
        "through the same lines once the card is known.",
        [
            "drawn eight plain",
            "drawn eight idle",
            "bot's drawn eight plain",
            "person's drawn eight plain",
        ],
    ),
    "draws-once": (
        "A player who cannot play draws only one card. They must draw until one is playable.",
        ["one draw"],
    ),
    "draws-from-the-bottom": (
        "A player draws the last card of the list. The top of the stock is its first, `stock[0]`.",
        ["from the bottom"],
    ),
    "spends-an-eight": (
        "A bot plays an eight although another card matches. `choose_card` saves the eight.",
        ["first that fits", "eight first"],
    ),
    "drawn-card-not-played": (
        "A player draws a playable card, and keeps it. They must play it in the same turn.",
        ["drawn card kept"],
    ),
    "two-first-cards": (
        "Two cards leave the stock before the first turn. Each call of `first_card` takes one, so "
        "call it once and keep the card.",
        ["second card's suit", "second card on top"],
    ),
    "first-card-stays-in-the-stock": (
        "The card that starts the pile is still in the stock, and someone draws it. "
        "`first_card(stock)` takes it off.",
        ["first card stays"],
    ),
    "eight-starts-the-pile": (
        "An eight has started the pile, or has been thrown away. It must go back into the stock, "
        "as often as it comes up. `first_card(stock)` sees to that.",
        ["eight starts", "eight lost"],
    ),
}


def _goes_like(trial: Trial, fault: str) -> bool:
    """Whether the game matches a faulty one, for as long as that one's bots have no choice."""
    model, seen, dialogue = model_of(trial, fault), outcome_of(trial), trial.run.dialogue
    if not shown_in_order(model.shown, trial):
        return False
    if not model.forced:
        return True
    hidden = {one for hand in deal_of(trial).stacked.dealt()[1:] for one in hand}
    told = {one for screen in dialogue.screens for one in cards_in(screen)} & hidden
    # Unless the hands were put on show, a bot's card that was printed was played.
    return seen == model.outcome and (told == hidden or told <= set(model.shown))


@lru_cache(maxsize=1)
def _likeliest_fault(attempt: Attempt) -> str | None:
    """Of the faults that explain every game up to the failure, the one that fits the most others.

    The fault must be sure to cause that very failure. A poor fit, or a tie, names nothing.
    """
    failure, games = attempt.failure, _plain_games(attempt)
    if not failure.stage.habits.legible or _goes_like(failure, ""):
        return None
    scores = {
        id: max(
            (
                sum(_goes_like(trial, fault) for trial in games)
                for fault in faults
                if model_of(failure, fault).forced
                and all(_goes_like(trial, fault) or _by_luck(trial) for trial in attempt.opening)
            ),
            default=0,
        )
        for id, (_, faults) in _FAULTS.items()
    }
    best = [id for id in scores if scores[id] == max(scores.values()) >= _CONVINCING * len(games)]
    return best[0] if len(best) == 1 else None


def _starts_with_an_eight(trial: Trial) -> bool:
    return deal_of(trial).stacked.point == decks.EIGHT_FIRST.point


def _by_luck(trial: Trial) -> bool:
    return trial.passed and _starts_with_an_eight(trial)


def _plain_games(attempt: Attempt) -> list[Trial]:
    """The failure, and the other games in which neither odd typing nor luck plays a part."""
    return [
        trial
        for trial in attempt.trials
        if trial is attempt.failure or not (deal_of(trial).slip or _starts_with_an_eight(trial))
    ]


def _fault(id: str) -> Mistake:
    return Mistake(id, _FAULTS[id][0], when=lambda a: (_likeliest_fault(a) or _overruns(a)) == id)


def _overruns(attempt: Attempt) -> str | None:
    """The right game is played to its last card, and then goes on in a way that cannot be told."""
    trial = attempt.failure
    game, went_on = deal_of(trial).game, trial.run.halt or trial.run.finished
    if not (went_on and trial.stage.habits.legible and reaches_the_end(trial)):
        return None
    if all(game.hands):
        emptied = trial.run.halt and trial.run.arguments == [[]] and trial is attempt.opening[0]
        return "stock-never-ends-it" if emptied else None
    return None if _goes_like(trial, "") else "plays-on-after-a-win"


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
        *map(_fault, _FAULTS),
        Mistake(
            "other-winners",
            "When the stock runs out, the fewest cards win. Does your function return "
            "`winners(hands)`?",
            when=lambda attempt: (
                attempt.failure.objection == game_judge.OTHER_WINNERS
                and all(t.run.finished and reaches_the_end(t) for t in _plain_games(attempt))
            ),
        ),
        Mistake(
            "silent-play",
            "The right players win, but the person cannot follow the game. Print every card that "
            "the bots play.",
            when=lambda attempt: (
                attempt.failure.objection == game_judge.PLAY_NOT_SHOWN
                and all(ends_rightly(trial) for trial in _plain_games(attempt))
            ),
        ),
        game_judge.NO_FINAL_HANDS,
        game_judge.NO_PEEK,
        game_judge.SILENT_DRAW,
        game_judge.SILENT_NAMING,
        game_judge.SILENT_WINNERS,
    ],
)
