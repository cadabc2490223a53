"""Prepare an instructor's lessons for `cardkit site`, where there is no edition."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.catalogue.withheld.hand_out import HandOut, hand_out
from cardkit.common.usage import UsageError
from cardkit.release.editions.leaks import require_no_leak
from cardkit.release.editions.staging import written


@contextmanager
def as_published(own: Path | None, solutions: bool) -> Iterator[tuple[Path | None, list[str]]]:
    """Yield a folder with the students' file of exercises and the notebooks, and some notes.

    Only a public exercise keeps its reference, and only a wholly public lesson its solution.
    """
    if own is None:
        yield None, []
        return
    course = load_course(own)
    withheld = course.withheld
    names, notes = _notebooks(course, own.parent, solutions)
    if any(one.is_withheld for one in course.declared.values()):  # A release has written it.
        given = HandOut(own.read_text("utf-8"), [], [])
    else:
        public = course.declared.keys() - withheld
        given = hand_out(own, [lesson.stem for lesson in course.own], public)
    contents = {name: (own.parent / name).read_bytes() for name in names}
    contents[OWN_FILE] = given.source.encode()
    require_no_leak(contents, course, own.parent, withheld, given.secrets)
    with written(contents) as folder:
        yield folder, [*given.notes, *notes]


def _notebooks(course: Course, folder: Path, solutions: bool) -> tuple[list[str], list[str]]:
    """Return the names of the notebooks to publish, and a note on each solution that stays."""
    names, notes = [], []
    for lesson in course.own:
        if not (folder / lesson.workbook).is_file():
            raise UsageError(f"{folder / lesson.workbook} is missing. Run `cardkit build`.")
        names += [lesson.notebook, lesson.workbook]
        if solutions and all(map(course.is_public, lesson.names)):
            names.append(lesson.solution)
        elif solutions:
            notes.append(f"{lesson.solution} is left out, since it has answers that are withheld.")
    return [name for name in names if (folder / name).is_file()], notes
