"""Questions about a student's own code.

`probes` puts calls into it, `recorder` turns those into facts, `wording` words a fact as a
question, `deletions` asks what a line is for, and `choosing` picks a few.
"""
