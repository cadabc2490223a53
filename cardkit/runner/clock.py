"""The CPU clock that budgets are measured on."""

import sys
from time import process_time

# Python in a browser is slower, often runs on a slow machine, and has for its processor time
# the time on the wall. Without this allowance, a right answer could be stopped there.
SLOWNESS = 5 if sys.platform == "emscripten" else 1


def seconds_used() -> float:
    """Return the processor time so far, in the seconds of an ordinary Python."""
    return process_time() / SLOWNESS
