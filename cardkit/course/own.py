"""An instructor's own exercises, from one Python file."""

import re
import runpy
from functools import lru_cache
from pathlib import Path
from random import Random
from traceback import walk_tb

from cardkit.checker import Attempt, Case, Exercise
from cardkit.course.catalogue import KIT, Course, Lesson
from cardkit.usage import UsageError

OWN_FILE = "cardkit_exercises.py"


def find_own(folder: Path) -> Path | None:
    """Look beside the notebook and one folder up."""
    places = (folder / OWN_FILE, folder.parent / OWN_FILE)
    return next((path for path in places if path.is_file()), None)


def load_course(path: Path | None) -> Course:
    """Return the kit's course, with the lessons of this file after it."""
    if path is None:
        return KIT
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    return _load(path.resolve(), path.read_bytes())


@lru_cache(maxsize=1)
def _load(path: Path, contents: bytes) -> Course:
    """The contents are given so that an edited file is read again."""
    try:
        declared = runpy.run_path(str(path)).values()
        found = [one for value in declared for one in (value if type(value) is list else [value])]
        lessons = list(dict.fromkeys(one for one in found if isinstance(one, Lesson)))
        complaint = _complaint(lessons)
    except Exception as error:
        frames = walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
        complaint = f"has an error{f' in line {lines[-1]}' if lines else ''}. "
        complaint += f"{type(error).__name__}: {error}"
    if complaint:
        raise UsageError(f"{path.name} {complaint}")
    return Course(lessons, path.parent)


def _complaint(lessons: list[Lesson]) -> str:
    if not lessons:
        return "declares no lesson. It needs a line such as LESSON = Lesson(...)."
    numbers = {lesson.number for lesson in KIT.lessons}
    names = {*KIT.exercises, "student", "total", "remarks"}
    for lesson in lessons:
        if not re.fullmatch(r"[\w-]+", lesson.stem) or lesson.number in numbers:
            return f'has a lesson {lesson.stem!r}. It needs a number of its own, as "11_war" has.'
        numbers.add(lesson.number)
        for exercise in lesson.exercises:
            if not isinstance(exercise, Exercise):
                return f"lists {exercise!r} as an exercise. Each must be an Exercise(...)."
            if exercise.name in names or not exercise.name.isidentifier():
                return f"has an exercise called {exercise.name}. That name is not free."
            names.add(exercise.name)
            cases = list(exercise.cases(Random(0)))
            if not cases or not all(isinstance(case, Case) for case in cases):
                return f"must give {exercise.name} one or more cases, each a Case(...)."
            if not exercise.hints or isinstance(exercise.hints, str):
                return f"must give {exercise.name} a list of one or more hints."
            with Attempt(exercise, exercise.reference) as attempt:
                if not attempt.passed:
                    failure = attempt.failure
                    why = failure.run.crash or failure.run.trouble or failure.objection
                    return (
                        f"has a reference for {exercise.name} that fails on {failure.given}. "
                        f"{why or 'It changes its argument, which needs in_place=True.'}"
                    )
    return ""
