"""The simpler opponents, and how a bot's answer becomes moves.

A bot is a function. It is given a `View` whenever it has a card to play, and returns that card.
With an eight it may return the card and a suit; otherwise its commonest suit is named for it.
"""

import random
from collections.abc import Callable

from cardkit.eights.choices import choose_card, choose_suit
from cardkit.eights.game import Game, require_suit
from cardkit.eights.rules import WILD
from cardkit.eights.view import View
from cardkit.playing_cards import SUITS, Card

Choice = Card | tuple[Card, str] | None
Bot = Callable[[View], Choice]


def random_bot(view: View) -> Choice:
    """Make any legal move. An eight makes four, one for each suit."""
    matches = [(card, card.suit) for card in view.playable if card.rank != WILD]
    eights = [(card, suit) for card in view.playable if card.rank == WILD for suit in SUITS]
    return random.choice(matches + eights)


def assignment_bot(view: View) -> Choice:
    """Play the first match, and save the eights for when there is none."""
    return choose_card(view.hand, view.top, view.suit)


def longest_suit_bot(view: View) -> Choice:
    """Save the eights, and play from the suit that the hand has most of."""
    matches = [card for card in view.playable if card.rank != WILD]
    suits = [card.suit for card in view.hand if card.rank != WILD]
    return max(matches or view.playable, key=lambda card: suits.count(card.suit))


def my_bot(view: View) -> Choice:
    """Workbook 10's answer: save the eights, and favour a suit that the others have little of."""

    def score(card: Card) -> int:
        if card.rank == WILD:
            return 0
        held = sum(other.suit == card.suit for other in view.hand)
        gone = sum(other.suit == card.suit for other in view.pile)
        return 2 * held + gone

    return max(view.playable, key=score)


def split(choice: object) -> tuple[object, object]:
    """Return the card in a bot's answer, and its suit or None."""
    if isinstance(choice, tuple | list) and len(choice) == 2 and not isinstance(choice[1], Card):
        return choice[0], choice[1]
    return choice, None


def play_choice(game: Game, choice: object) -> None:
    """Play a bot's card, and name the suit after an eight. An illegal answer changes nothing."""
    card, suit = split(choice)
    if isinstance(card, Card) and card.rank == WILD and suit is not None:
        require_suit(suit)
    game.make("play", card)
    if game.top.rank == WILD and not game.over:
        game.make("name", suit or choose_suit(game.hands[game.seat]))


def move(game: Game, bot: Bot) -> None:
    """Make the move that is due. Drawing needs no decision, so the bot is not asked."""
    due = game.due
    if due == "play":
        play_choice(game, bot(game.view()))
    elif due == "name":
        game.name_suit(choose_suit(game.hands[game.seat]))
    else:
        game.draw()
