"""Run any bot in a game of Crazy Eights, under guard, and hold tournaments."""
