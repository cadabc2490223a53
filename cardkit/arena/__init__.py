"""Seat anyone's code at a game of Crazy Eights, under guard, and hold tournaments."""
