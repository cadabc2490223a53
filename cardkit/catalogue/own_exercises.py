"""An instructor's own exercises, from one Python file."""

import re
import runpy
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import KIT, LESSONS, PRACTICE, Course
from cardkit.catalogue.edition import VARIABLE, Edition
from cardkit.catalogue.lesson import Lesson
from cardkit.checker import CheckError, Exercise
from cardkit.checker.faults import describe_fault
from cardkit.common.usage import UsageError

OWN_FILE, PLAN_FILE = "cardkit_exercises.py", "course.toml"
_COLUMNS = ("student", "total", "remarks")
# These never grow. A number or a name that the kit takes later may be an instructor's already.
_RESERVED_NUMBERS = {f"{number:02}" for number in range(1, 11)}
_RESERVED_NAMES = """
    print_welcome parse_column ask_column ask_three_times
    deal_columns format_board collect_columns play_trick shuffle_hand next_position possible_cards
    steer_to Node push length node_at append remove reverse CardDeck hand_value play_dealer simulate
    percentages plot_results is_playable deal_hands first_card draw_until_playable winners
    choose_suit choose_card ask_suit ask_card take_turn play_eights my_bot
"""


def find_own(folder: Path) -> Path | None:
    """Look beside the notebook and one folder up."""
    places = (folder / OWN_FILE, folder.parent / OWN_FILE)
    return next((path for path in places if path.is_file()), None)


def open_course(path: Path | None) -> Course:
    """Return the kit's course with this file's lessons after it. A fault in them raises later."""
    if path is None:
        return KIT
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    return _open(path.resolve(), path.read_bytes())


def load_course(path: Path | None) -> Course:
    """Return the course as `open_course` does, but refuse a file with a fault at once."""
    course = open_course(path)
    if course.fault:
        raise CheckError(course.fault)
    for name in course.declared:
        try:
            course[name]
        except Exception as error:
            raise CheckError(f"{name} is at fault. {describe_fault(error)}") from None
    return course


def course_in(folder: Path) -> Course:
    """Load the course that is built in this folder. A file one folder up is another course's."""
    return load_course(folder / OWN_FILE if (folder / OWN_FILE).is_file() else None)


@lru_cache(maxsize=1)
def _open(path: Path, contents: bytes) -> Course:
    """Run an instructor's file. The `contents` are part of the cache's key, so an edit counts."""
    try:
        variables = runpy.run_path(str(path))
        edition = Edition.stored(variables[VARIABLE]) if VARIABLE in variables else None
        lessons = lessons_in(variables)
        has_a_plan = bool(edition) or path.with_name(PLAN_FILE).is_file()
        complaint = (
            _complaint(lessons, () if has_a_plan else LESSONS) if lessons or not edition else ""
        )
    except (Exception, SystemExit) as error:
        complaint = f"has an error in {describe_fault(error, path.name)}"
    if complaint:
        return Course(fault=f"{path.name} {complaint}")
    return Course(lessons, path.parent, edition=edition)


def lessons_in(variables: dict[str, Any]) -> list[Lesson]:
    """Return the lessons of a file, given its variables."""
    if "CARDKIT_LESSONS" in variables:  # A release has recorded them.
        from cardkit.catalogue.withheld.loading import lessons_from

        return lessons_from(variables)
    found = [item for v in variables.values() for item in (v if type(v) is list else [v])]
    return list(dict.fromkeys(item for item in found if isinstance(item, Lesson)))


def _complaint(lessons: list[Lesson], of_the_kit: Sequence[Lesson]) -> str:
    """Say what is wrong with a file's lessons, or return "".

    An edition's plan says which lessons `of_the_kit` it has, and so which names are taken.
    """
    if not lessons:
        return "declares no lesson. It needs a line such as LESSON = Lesson(...)."
    numbers, names = set(_RESERVED_NUMBERS), {PRACTICE}
    for lesson in lessons:
        if not re.fullmatch(r"[\w-]+", lesson.stem) or lesson.number in numbers:
            return f'has a lesson {lesson.stem!r}. It needs a number of its own, as "11_war" has.'
        numbers.add(lesson.number)
        for exercise in lesson.exercises:
            if not isinstance(exercise, Exercise):
                return f"lists a {type(exercise).__name__} where an Exercise(...) belongs."
            if exercise.program and len(lesson.exercises) > 1:
                return f"lists {exercise.name} among others. A program needs a lesson to itself."
            if why := _why_not_free(exercise.name, names, of_the_kit):
                return f"has an exercise called {exercise.name}. That name is not free: {why}."
            names.add(exercise.name)
    return ""


def _why_not_free(name: str, taken: Collection[str], of_the_kit: Sequence[Lesson]) -> str:
    if not name.isidentifier():
        return "a reference needs a `def` of its own"
    if name in _COLUMNS:
        return "the sheet of marks has a column of that name"
    if lesson := lesson_that_has(name, of_the_kit):
        return f"lesson {lesson.number} has it. An edition without that lesson may use it"
    return "another exercise has it" if name in taken else ""


def lesson_that_has(name: str, of_the_kit: Iterable[Lesson]) -> Lesson | None:
    """Return the lesson whose exercise of this name an instructor's may not replace."""
    is_reserved = name in _RESERVED_NAMES.split()
    return next((lesson for lesson in of_the_kit if is_reserved and name in lesson.names), None)
