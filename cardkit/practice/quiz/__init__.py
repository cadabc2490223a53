"""Questions about a student's own code.

`probes` puts calls into it, and `collector` turns what they report into `facts`. `wording` makes a
question of a fact, and `selection` picks a few, with one on what a line is for.
"""
