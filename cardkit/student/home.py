"""Find the folder of the student's notebook, even after their code has called `os.chdir`."""

from pathlib import Path

from cardkit.catalogue.own_exercises import find_own
from cardkit.runner.kernel import notebook_shell
from cardkit.runner.shared_state import current_folder
from cardkit.student.progress_file import SOLUTIONS, find_progress_file

_AT_IMPORT = current_folder()


def home() -> Path:
    """Return the first that belongs to a course: where the kernel began, here, or at the import."""
    began = getattr(notebook_shell(), "starting_dir", "")
    places = [Path(place) for place in (began, current_folder(), _AT_IMPORT) if place]
    in_a_course = (
        place
        for place in places
        if place.name == SOLUTIONS or find_progress_file(place) or find_own(place)
    )
    return next(in_a_course, Path(current_folder() or _AT_IMPORT))
