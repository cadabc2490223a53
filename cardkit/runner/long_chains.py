"""Keep Python in a browser alive after an endless loop has made a very long chain of nodes.

Freeing a chain is recursive. Pyodide does not notice its stack running out, and dies.
"""

import gc
import sys

from cardkit.runner.source import is_homemade

_HARMLESS = 300
_kept: list[list[object]] = []


def keep_long_chains() -> None:
    """Hold on to the nodes of the call that is being stopped, if there are many."""
    if sys.platform == "emscripten":
        # The collector is off during a call, so all that the call has made is still young.
        made = [one for one in gc.get_objects(generation=0) if is_homemade(type(one))]
        if len(made) > _HARMLESS:
            _kept.append(made)
