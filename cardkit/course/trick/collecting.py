"""Lesson 03: joining lists, and assembling the whole program."""

from cardkit.course.trick.hand_shuffle import SHUFFLE_HAND
from cardkit.course.trick.picking_up import COLLECT_COLUMNS
from cardkit.course.trick.whole_trick import PLAY_TRICK

EXERCISES = (COLLECT_COLUMNS, PLAY_TRICK, SHUFFLE_HAND)
