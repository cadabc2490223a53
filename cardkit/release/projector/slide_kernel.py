"""What the slides' kernel runs before the notebook."""

import os

from cardkit.student import work_folder


def prepare(scratch: str | None) -> None:
    """Keep verdicts in memory, even in a work folder, and move to any `scratch` folder."""
    work_folder.find_progress_file = lambda here: None
    if scratch:
        os.chdir(scratch)
