"""Call a student's function so that nothing it does by accident harms the notebook.

The checker and the tables both stand on this. It is no security sandbox.
"""

from cardkit.runner.call import Run, run
from cardkit.runner.console import Dialogue, Typist, script
from cardkit.runner.watchdog import FULL, QUICK, Budget, Halt

__all__ = ["FULL", "QUICK", "Budget", "Dialogue", "Halt", "Run", "Typist", "run", "script"]
