"""Experiments on a failing answer: record it, edit it, and vary or shrink its input.

They never decide whether an answer passes. Their cost is counted in steps, and not in seconds.
`inquiry.py` is what the rest of the checker asks, and `record.py` follows one call.

`repair.py` looks for an edit after which every case passes:

    small_edits.py   Tries what a slip can do, as `edits.py`, `further_edits.py` and
                     `restructurings.py` list it
    larger_edits.py  Tries new code. `holes.py` says where, `ingredients.py` and `terms.py` say
                     what, and `sieve.py` tries all the terms for one hole at once
    scoreboard.py    Weighs an edit against the cases, and those that `variations.py` adds
    plausibility.py  Tells an edit that mends a fault from one that only works round it
    laboratory.py    Runs the edited answer, on the quick `bench.py` if the exercise allows that

If there is no such edit, `counterparts.py` looks for an expression that should give other values,
and `shrinking.py` for a piece of the input without which the call passes. `taps.py` notes the
values of expressions in many runs, and can replace them.
"""
