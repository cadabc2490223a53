"""Name the fault in a `play_eights` that goes astray, by the faulty game that it is most like."""

from functools import lru_cache

from cardkit.checker import Attempt, Mistake, Trial
from cardkit.course.eights import stacked_decks as decks
from cardkit.course.eights.game_stage import (
    deal_of,
    model_of,
    outcome_of,
    reaches_the_end,
    shown_in_order,
)
from cardkit.course.reading import cards_in

# The share of the games that a fault must explain before it is named.
_CONVINCING = 0.75

# For each mistake: its explanation, and the switches of `FaultyGame` that act it out.
FAULTS = {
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
    failure, games = attempt.failure, plain_games(attempt)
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
        for id, (_, faults) in FAULTS.items()
    }
    best = [id for id in scores if scores[id] == max(scores.values()) >= _CONVINCING * len(games)]
    return best[0] if len(best) == 1 else None


def _starts_with_an_eight(trial: Trial) -> bool:
    return deal_of(trial).stacked.point == decks.EIGHT_FIRST.point


def _by_luck(trial: Trial) -> bool:
    return trial.passed and _starts_with_an_eight(trial)


def plain_games(attempt: Attempt) -> list[Trial]:
    """The failure, and the other games in which neither odd typing nor luck plays a part."""
    return [
        trial
        for trial in attempt.trials
        if trial is attempt.failure or not (deal_of(trial).slip or _starts_with_an_eight(trial))
    ]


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


def _fault(id: str) -> Mistake:
    return Mistake(id, FAULTS[id][0], when=lambda a: (_likeliest_fault(a) or _overruns(a)) == id)


MISTAKES = [_fault(id) for id in FAULTS]
