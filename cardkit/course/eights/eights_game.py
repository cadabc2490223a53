"""Lesson 09: the bots' choices, the person's, one turn, and the whole game."""

from cardkit.course.eights.bot_choices import CHOOSE_CARD, CHOOSE_SUIT
from cardkit.course.eights.card_question import ASK_CARD
from cardkit.course.eights.suit_question import ASK_SUIT
from cardkit.course.eights.turns import TAKE_TURN
from cardkit.course.eights.whole_game import PLAY_EIGHTS

EXERCISES = (CHOOSE_SUIT, CHOOSE_CARD, ASK_SUIT, ASK_CARD, TAKE_TURN, PLAY_EIGHTS)
