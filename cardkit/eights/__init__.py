"""Crazy Eights: the engine, four opponents, and the references for lessons 08 to 10."""

from cardkit.eights.bots import assignment_bot, longest_suit_bot, my_bot, random_bot
from cardkit.eights.champion import champion_bot
from cardkit.eights.choices import choose_card, choose_suit
from cardkit.eights.fast import play_bots
from cardkit.eights.game import Game, IllegalMoveError
from cardkit.eights.program import ask_card, ask_suit, play_eights, take_turn
from cardkit.eights.rules import deal_hands, draw_until_playable, first_card, is_playable, winners
from cardkit.eights.view import Move, View

__all__ = [
    "Game",
    "IllegalMoveError",
    "Move",
    "View",
    "ask_card",
    "ask_suit",
    "assignment_bot",
    "champion_bot",
    "choose_card",
    "choose_suit",
    "deal_hands",
    "draw_until_playable",
    "first_card",
    "is_playable",
    "longest_suit_bot",
    "my_bot",
    "play_bots",
    "play_eights",
    "random_bot",
    "take_turn",
    "winners",
]
