"""What a student calls to practise: puzzle and quiz."""

import inspect
from collections.abc import Iterable, Sequence
from contextlib import suppress
from textwrap import dedent
from typing import Any

from cardkit.catalogue.courses import Course
from cardkit.catalogue.worked import WORKED, worked_answer, worked_variables
from cardkit.checker import Case, Exercise, examine
from cardkit.checker.attempt import run_trial
from cardkit.common.usage import UsageError, require_seed
from cardkit.practice.outline import MAX_LINES, Outline, outlines
from cardkit.report import Block, Report, breakdown, prose, stack, verbatim
from cardkit.runner.cloning import cloned
from cardkit.runner.inspection import accepts
from cardkit.runner.shared_state import originals
from cardkit.runner.snapshot import undone
from cardkit.runner.source import is_generated
from cardkit.runner.variables import functions_of
from cardkit.student.lookup import current_course, find_exercise

_MAX_INPUTS = 100


@originals()
def puzzle(exercise: object, *, seed: int = 1) -> object:
    """Show the worked answer as lines to put in order, given your function or the exercise's name.

    Solving it does not count as passing the exercise.
    """
    require_seed(seed)
    course, part = current_course(), find_exercise(exercise, "puzzle")
    whole = course[part.reference.__name__]
    if whole.name in course.projects:
        words = f'The design of a project is yours. `hint("{whole.name}")` helps you to plan it.'
        return Report([prose(words, "There is no puzzle.")])
    if not _has_a_puzzle(whole, course):
        return Report([prose("Your instructor has not handed out a puzzle for this.")])
    if not (puzzles := outlines_for(part, course)):
        words = f"A puzzle needs a worked answer of 1 to {MAX_LINES} lines, and this has none such."
        return Report([prose(words, "There is no puzzle.")])
    from cardkit.practice.puzzle import Board  # These are slow to load.
    from cardkit.views.puzzle import Puzzle

    if notebook := course.solution_of(whole.name):
        variables = worked_variables(notebook, whole.name)
    else:
        variables = _variables_of(whole)
    return Puzzle([Board(whole, course, outline, variables, seed or 0) for outline in puzzles])


def _has_a_puzzle(exercise: Exercise, course: Course) -> bool:
    return exercise.puzzle and course.offers("puzzle") and course.is_public(exercise.name)


def outlines_for(part: Exercise, course: Course) -> list[Outline]:
    """Return the functions of an exercise, or of one of its parts, that make a puzzle."""
    whole = course[part.reference.__name__]
    if not _has_a_puzzle(whole, course):
        return []
    with suppress(OSError, TypeError, LookupError, SyntaxError):  # There may be no source.
        notebook = course.solution_of(whole.name)
        source = worked_answer(notebook, whole.name)[0] if notebook else _source_of(whole)
        return [
            outline
            for outline in outlines(source, whole.name)
            if not part.method or outline.name in part.method
            if 1 <= len(outline.body) <= MAX_LINES
        ]
    return []


def _source_of(exercise: Exercise) -> str:
    """Return the source of an exercise's reference.

    A class from a file that was only run cannot be found by `inspect`, but its methods can.
    """
    if not isinstance(exercise.reference, type):
        return dedent(inspect.getsource(exercise.reference))
    members = (getattr(member, "fget", member) for member in vars(exercise.reference).values())
    written = [member for member in filter(inspect.isfunction, members) if not is_generated(member)]
    return f"class {exercise.name}:\n" + "\n".join(map(inspect.getsource, written))


def _variables_of(exercise: Exercise) -> dict[str, Any]:
    """Return the global variables among which a puzzle's answer is defined.

    A class is copied, since the checker refuses an answer that runs the reference's code.
    """
    reference = exercise.reference
    if isinstance(reference, type):
        return cloned(reference, WORKED)
    return dict(next(iter(functions_of(reference)), reference).__globals__)


@originals()
def quiz(
    answer: object, name: str | None = None, *, seed: int = 1, inputs: Iterable[Any] | None = None
) -> object:
    """Ask three or four questions about your own function, once it passes its check.

    For a function that is no exercise, give a few `inputs` to call it with.
    """
    require_seed(seed)
    course = current_course()
    if name in course.projects or answer in course.projects or str(answer).endswith(".py"):
        words = (
            "A quiz is about one function. Import one from your program, and give a few values to "
            "call it with, as in `quiz(my_function, inputs=[3, 10, 25])`."
        )
        return Report([prose(words, "There is no quiz on a whole program.")])
    if not callable(answer):
        raise UsageError(
            "quiz needs your function's name alone, with no quotes and no brackets after it, "
            f"as in quiz({course.example})."
        )
    if inputs is None:
        exercise = _exercise_named(name, answer, course)
        obstacle = _failed_check(exercise, answer, course)
    else:
        cases = _cases_from(list(inputs), answer)
        exercise = Exercise(reference=answer, cases=lambda _: cases, hints=[], in_place=True)
        obstacle = _unfinished_call(exercise, cases)
    if obstacle:
        return Report(obstacle)
    from cardkit.practice.quiz.selection import make_quiz  # These are slow to load.
    from cardkit.views.questions import Quiz, QuizPage

    if not (items := make_quiz(exercise, answer, course, seed or 0)):
        words = "A question needs a line of your own that does different things in different calls."
        return Report([prose(words, "There is nothing to ask about this code.")])
    return Quiz(answer, [QuizPage(_setting(item), item.question, item.stepper) for item in items])


def _exercise_named(name: str | None, answer: object, course: Course) -> Exercise:
    own_name = getattr(answer, "__name__", "my_function")
    if name is None and own_name not in course and not course.fault:
        raise UsageError(
            f"No exercise is called {own_name}. Say which you mean, as in quiz({own_name}, "
            f'"{course.example}"), or give values to call it with: '
            f"quiz({own_name}, inputs=[3, 10, 25])."
        )
    if (whole := find_exercise(name or answer, "quiz").reference.__name__) in course.tested:
        raise UsageError(f"A quiz is not about tests. Try quiz({course.tested[whole]}).")
    return course[whole]


def _failed_check(exercise: Exercise, answer: object, course: Course) -> list[Block]:
    if examine(exercise, answer, course):
        return []
    words = f"A quiz is about code that works. `check({exercise.name})` says what is left."
    return [prose(words, "No quiz yet.")]


def _cases_from(inputs: Sequence[Any], answer: Any) -> list[Case]:
    """Return a case for each input, which is one value or a group of all a call's values."""
    if not 2 <= len(inputs) <= _MAX_INPUTS or isinstance(answer, type):
        raise UsageError(f"`inputs` needs a list of 2 to {_MAX_INPUTS} values, for a function.")
    if accepts(answer, 1):
        takes_more = len(inspect.signature(answer).parameters) > 1
        return [
            Case(*given) if takes_more and isinstance(given, tuple) else Case(given)
            for given in inputs
        ]
    if not all(isinstance(given, tuple | list) for given in inputs):
        raise UsageError("Put the values of each call in round brackets: inputs=[(1, 2), (5, 3)].")
    return [Case(*given) for given in inputs]


def _unfinished_call(exercise: Exercise, cases: list[Case]) -> list[Block]:
    """Describe the first call of the student's own function that does not finish, if any."""
    with undone(exercise.reference):
        for case in cases:
            trial = run_trial(exercise, exercise.reference, case)
            if not trial.run.finished:
                return [prose(f"{trial} {trial.run.ending}", "No quiz yet."), *breakdown(trial.run)]
    return []


def _setting(item: Any) -> Block:
    return stack([verbatim(item.listing), *map(prose, item.setting)])
