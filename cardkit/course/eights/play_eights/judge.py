"""Judge one game of `play_eights`: how it ends, and what the person is told.

Any wording will do. What cannot be read counts as told if the words change with it, so the program
is played again on a twin of the deck that differs in just that.
"""

from collections.abc import Iterable

from cardkit.authoring import Mistake, Objection, Trial
from cardkit.course.common.hands import stand_ins, swapped
from cardkit.course.common.reading import cards_in
from cardkit.course.eights.play_eights import stacked_decks as decks
from cardkit.course.eights.play_eights.model_game import ModelGame
from cardkit.course.eights.play_eights.stacked_decks import Stacked
from cardkit.course.eights.play_eights.stage import (
    Deal,
    bots_plays,
    deal_of,
    ends_rightly,
    reaches_the_end,
    shown_in_order,
)
from cardkit.eights.rules import PLAYERS
from cardkit.playing_cards import Card

NO_HAND = Mistake(
    "hand-not-shown",
    "The person is asked for a card before they have seen the hand that this stock deals to "
    "player 0. Is the hand printed? And does `deal_hands(stock)` come before the first card?",
    in_first_failure=lambda t: t.stage.conventions.hides_the_hand and not t.run.crash,
)
PLAY_NOT_SHOWN = "A card that a bot should play is not shown."
OTHER_WINNERS = "The winners are not right. `winners(hands)` finds them."
_GOES_ASTRAY = "Your game goes another way than it should. Find the first move that differs."


def judge(trial: Trial) -> Objection:
    """Return the first thing that is wrong with a game that came to an end."""
    deal = deal_of(trial)
    if trial.stage.conventions.hides_the_hand and trial.typist.typed:
        return NO_HAND
    if not ends_rightly(trial):
        return OTHER_WINNERS if reaches_the_end(trial) else _GOES_ASTRAY
    if deal.slip == "peek" and not _shows(trial, deal.stacked.dealt()[1:], slice(1, 2)):
        return Mistake(
            "question-mark-shows-nothing",
            "After `?` the person must see every card of the other three hands.",
        )
    return None if deal.slip else _about_cards(trial) or _about_other_news(trial)


def _about_cards(trial: Trial) -> Objection:
    game, ending = deal_of(trial).game, slice(len(trial.stage.replies), None)
    plays = bots_plays(game)
    if trial.stage.conventions.legible_throughout:
        read = cards_in("".join(trial.typist.screens(trial.run)[ending]))
        if not shown_in_order(plays, trial):
            return PLAY_NOT_SHOWN
        final_hands = all(one in read for hand in game.hands for one in hand)
    else:
        by_seat = [[one for one in plays if plays[one] == seat] for seat in range(PLAYERS)]
        if not _shows(trial, by_seat, slice(None)):
            return PLAY_NOT_SHOWN
        final_hands = _shows(trial, game.hands, ending)
    if not (final_hands):
        return Mistake(
            "no-final-hands",
            "The game goes as it should, but your program does not print all four hands at the "
            "end.",
        )
    return None


def _about_other_news(trial: Trial) -> Objection:
    deal = deal_of(trial)
    if deal.stacked not in decks.TWINS:
        return None
    ours, twins = (trial.stage.screens(d, deal) for d in (deal.stacked, decks.TWINS[deal.stacked]))
    if ours[:-1] == twins[:-1]:
        if deal.stacked is decks.EXTRA_DRAW:
            return Mistake(
                "silent-draw",
                "The game goes as it should, but your program does not say that player 1 drew.",
            )
        return Mistake(
            "silent-naming",
            "The game goes as it should, but your program does not say which suit player 1 named.",
        )
    endings = [[word for word in s[-1].split() if not cards_in(word)] for s in (ours, twins)]
    if deal.stacked is decks.EXTRA_DRAW and endings[0] == endings[1]:
        return Mistake(
            "winners-not-printed",
            "Your function returns the right winners, but its last words are the same whoever "
            "wins. Print the winners too.",
        )
    return None


def _shows(trial: Trial, hands: Iterable[Iterable[Card]], part: slice) -> bool:
    """Whether these screens show the hands. Of each hand's unread cards, one is put to the test."""
    deal, stage = deal_of(trial), trial.stage
    read = cards_in("".join(trial.typist.screens(trial.run)[part]))
    ours = None
    for hand in hands:
        twins = (_with_a_stand_in(deal, one) for one in hand if one not in read)
        if twin := next(filter(None, twins), None):
            ours = ours or stage.screens(deal.stacked, deal)
            if stage.screens(twin, deal)[part] == ours[part]:
                return False
    return True


def _with_a_stand_in(deal: Deal, one: Card) -> Stacked | None:
    """Return a deck that gives the same game, with an idle card in the place of this one."""
    game, replies = deal.game, deal.typing(confirms=False)
    in_use = set(deal.stacked.deck()) - set(game.stock)
    for other in stand_ins(one, in_use):
        twin = deal.stacked.swapping(one, other)
        model = ModelGame(twin, replies)
        hands = [swapped(hand, one, other) for hand in model.hands]
        if model.forced and hands == game.hands:
            return twin
    return None
