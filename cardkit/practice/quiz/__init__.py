"""Questions about a student's own code.

`probes` puts calls into it. `recorder` turns those into `facts`, with the `situation` and the
`givens` that they follow from. `wording` makes a question of a fact, `deletions` asks what a line
is for, and `choosing` picks a few.
"""
