"""Find work that is too alike. It is evidence for a person, and never changes a mark.

copydetect would find disguised copies too, but it compares every pair, which takes six minutes for
3,000 hand-ins. compare50 needs an older `attrs` than Jupyter allows.
"""
