"""The 21-card trick: a reference version of every exercise in lessons 01 to 04."""

from cardkit.trick.moves import collect_columns, deal_columns, new_hand, shuffle_hand
from cardkit.trick.positions import next_position, possible_cards, steer_to
from cardkit.trick.program import (
    ask_column,
    ask_three_times,
    format_board,
    parse_column,
    play_trick,
    print_welcome,
)

__all__ = [
    "ask_column",
    "ask_three_times",
    "collect_columns",
    "deal_columns",
    "format_board",
    "new_hand",
    "next_position",
    "parse_column",
    "play_trick",
    "possible_cards",
    "print_welcome",
    "shuffle_hand",
    "steer_to",
]
