"""The time that budgets are measured in."""

import sys
from time import process_time

# Python in a browser is about three times slower, often on a slow machine, and its processor time
# is the time on the wall. Without this allowance, a right answer could be stopped there.
SLOWNESS = 5 if sys.platform == "emscripten" else 1


def seconds_used() -> float:
    """Return the processor time so far, in the seconds of an ordinary Python."""
    return process_time() / SLOWNESS
