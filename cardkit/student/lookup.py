"""Find the course that a notebook belongs to, and the exercise or file that a student means."""

from pathlib import Path

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import find_own, open_course
from cardkit.checker import CheckError, Exercise
from cardkit.checker.faults import describe_fault
from cardkit.common.usage import UsageError
from cardkit.student.work_folder import home


def current_course() -> Course:
    """Return the kit's course, with an instructor's lessons if their file is near."""
    return open_course(find_own(home()))


def find_exercise(answer: object, caller: str) -> Exercise:
    """Return the exercise, or the part of a class, that has this name or this function's."""
    course = current_course()
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
    try:
        if exercise := _named(str(name), course):
            return exercise
    except Exception as fault:
        raise CheckError(f"The check of {name} cannot be used. {describe_fault(fault)}") from fault
    if name and course.fault:
        raise CheckError(f"{name} is not one of the kit's exercises, and {course.fault}")
    if name is None and not callable(answer):
        raise UsageError(
            f"{caller} needs the function's name alone, with no brackets after it, "
            f"as in {caller}({course.example})."
        )
    given = "my_function, " if caller == "check" else ""
    raise UsageError(
        f"{no_such_exercise(name, course)}\nTo keep a name of your own, say which exercise you "
        f'mean: {caller}({given}"{_closest(name, course) or course.example}").'
    )


def find_file(name: str | Path) -> tuple[Path | None, str]:
    """Return a student's Python file, or else the words that say where it may have gone."""
    path = Path(name)
    if path.is_file():
        return path, ""
    absence = f"There is no file `{path}` in this folder."
    stem, folder = path.stem.lower(), path.resolve().parent
    nearby = [*folder.parent.glob(path.name), *sorted(folder.parent.glob(f"*/{path.name}"))]
    for other in [*sorted(folder.glob("*")), *(o for o in nearby if o.parent.name != "solutions")]:
        words = other.name.lower().split(".")
        if other.is_file() and words[0] in (stem, "untitled") and words[-1] in ("py", "txt", stem):
            if other.parent == folder.parent:
                return None, f"{absence} There is one in the folder above. Move it here."
            if other.parent != folder:
                return None, (
                    f"{absence} There is one in `{other.parent.name}`. If that is your program, "
                    f"move it into `{folder.name}`: right-click it to cut it, and paste it there."
                )
            return None, f"{absence} If `{other.name}` is your program, rename it."
    return None, f"{absence} In JupyterLab, choose File, New, Python File, and rename that."


def _named(name: str, course: Course) -> Exercise | None:
    """Return the exercise or the method of this name. A method may be "Stack.push" or "push"."""
    if name in course:
        return course[name]
    owner, _, method = name.rpartition(".")
    for candidate in course:
        if candidate == owner or (not owner and candidate[0].isupper()):
            for part in course[candidate].parts:
                if method in part.method:
                    return part
    return None


def no_such_exercise(name: str | None, course: Course) -> str:
    """Say that no exercise has this name, and which one may be meant."""
    close = _closest(name, course)
    advice = f"Did you mean {close}?" if close else f"The exercises are {', '.join(course)}."
    return f"No exercise is called {name or 'that'}. {advice}"


def _closest(name: str | None, course: Course) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(str(name).lower(), course, n=1)), None)
