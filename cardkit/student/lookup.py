"""Find the course that a notebook belongs to, and the exercise that a student means."""

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import find_own, open_course
from cardkit.checker import CheckError, Exercise
from cardkit.checker.faults import describe_fault
from cardkit.common.usage import UsageError
from cardkit.student.home import home


def current_course() -> Course:
    """Return the kit's course, with an instructor's lessons if their file is near."""
    return open_course(find_own(home()))


def find_exercise(answer: object, caller: str) -> Exercise:
    """Return the exercise, or the part of a class, that has this name or this function's."""
    exercises = current_course()
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
    owner, _, method = str(name).rpartition(".")
    try:
        if name in exercises:
            return exercises[str(name)]
        for kind in [one for one in exercises if one == owner or (not owner and one[0].isupper())]:
            if parts := [part for part in exercises[kind].parts if method in part.method]:
                return parts[0]
    except Exception as fault:
        raise CheckError(f"The check of {name} cannot be used. {describe_fault(fault)}") from fault
    if name and exercises.fault:
        raise CheckError(f"{name} is not one of the kit's exercises, and {exercises.fault}")
    if name is None and not callable(answer):
        raise UsageError(
            f"{caller} needs the function's name alone, with no brackets after it, "
            f"as in {caller}({exercises.example})."
        )
    import difflib

    close = difflib.get_close_matches(str(name).lower(), exercises, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The exercises are {', '.join(exercises)}."
    given = "my_function, " if caller == "check" else ""
    raise UsageError(
        f"No exercise is called {name or 'that'}. {advice}\nTo keep a name of your own, say which "
        f'exercise you mean: {caller}({given}"{close[0] if close else exercises.example}").'
    )
