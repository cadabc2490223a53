"""What the slides' kernel runs before the notebook."""

import os

from cardkit.student import progress_file


def prepare(scratch: str | None) -> None:
    """Keep verdicts in memory, even in a work folder, and move to any `scratch` folder."""
    progress_file.find_progress_file = lambda here: None
    if scratch:
        os.chdir(scratch)
