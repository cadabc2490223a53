"""Call a student's function so that nothing it does by accident harms the notebook.

The checker and the tables both stand on this. It is no security sandbox.
"""

from cardkit.runner.call import Renew, Run, run
from cardkit.runner.console import Dialogue, Typist, script
from cardkit.runner.watchdog import FULL, LONG, QUICK, Budget, Halt

__all__ = [
    "FULL",
    "LONG",
    "QUICK",
    "Budget",
    "Dialogue",
    "Halt",
    "Renew",
    "Run",
    "Typist",
    "run",
    "script",
]
