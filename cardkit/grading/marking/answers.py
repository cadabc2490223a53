"""Find an exercise's answer in a hand-in, and give the verdict on it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import Any

from cardkit.checker import Attempt, Case, Exercise, Verdict, examine
from cardkit.checker.verdict import not_checked
from cardkit.course.catalogue import Course
from cardkit.course.common.linked_lists import with_chains_in_words
from cardkit.grading.hand_ins.documents import document_at
from cardkit.grading.marking.absence import explain_absence
from cardkit.grading.marking.loading import Loaded, Loader
from cardkit.grading.marking.programs import Program
from cardkit.grading.marking.result import MAX_TEXT, Result
from cardkit.runner.structure import fingerprint

SEVERAL_FILES = "the best of several files counts"
LACKING = "an answer needs what is not here"
_FILES_NAMED = 4


def mark_answer(
    loader: Loader, name: str, course: Course, seed: int, begin: Callable[[], object]
) -> Result:
    """Return the best result of any document. `begin` is called before each check."""
    found, results = list(definitions(loader, name, course)), list[Result]()
    files = ", ".join(program.document.name for program, _ in found[:_FILES_NAMED])
    files += " and more" if len(found) > _FILES_NAMED else ""
    remark = f"{SEVERAL_FILES}: {files}" if len(found) > 1 else ""
    for program, readings in found:
        for number, loaded in enumerate(readings):
            assert loaded.statement
            begin()
            result = Result.of(
                verdict := _examine(name, loaded.answer, course, seed),
                place=program.document.place(loaded.statement.cell),
                code=loaded.statement.source[:MAX_TEXT],
                fingerprint=fingerprint(loaded.answer),
                remark=remark,
                reading=number,
            )
            if result.status == "passed":
                return result
            fault = f"the check of {name} is at fault" if verdict._faults else ""
            results.append(replace(result, remark=fault or _lacking(loaded) or remark))
    results.sort(key=lambda result: result.status != "not checked")  # That one may be right.
    return results[0] if results else explain_absence(loader, name, course)


def _lacking(loaded: Loaded) -> str:
    """A library that is missing here may be no fault of the student's, so the marker must know."""
    crashes = [run.crash for run in loaded.failures.values() if run and run.crash]
    missing = [crash.message for crash in crashes if crash.kind == "ModuleNotFoundError"]
    return f"{LACKING} ({missing[0]})" if missing else ""


def definitions(
    loader: Loader, name: str, course: Course
) -> Iterator[tuple[Program, Iterator[Loaded]]]:
    """Yield each document that has a real answer, with its readings."""
    lesson = course.lesson_of.get(name)
    set_up = _set_up(course.home_of(name) / lesson.workbook) if lesson else None
    for program in loader.programs:
        for called in [name, *program.aliases(name)]:
            if any(called in one.binds and one.kind != "import" for one in program.statements):
                readings = loader.readings(program, called, set_up)
                if (first := next(readings)).statement:
                    yield program, chain([first], filter(attrgetter("statement"), readings))
                    break


@cache
def _set_up(workbook: Path) -> Program | None:
    """The imports and constants at the top of the workbook."""
    if not workbook.is_file():
        return None
    document = document_at(workbook)
    first = [cell for cell in document.cells if cell[0] == "code"][:1]
    return Program(replace(document, cells=first), -1)


def _examine(name: str, answer: Any, course: Course, seed: int) -> Verdict:
    """Give the notebook's own verdict, unless the seed's further cases find a fault."""
    try:
        verdict = examine(exercise := course[name], answer, course)
        if verdict and (further := _further_cases(exercise, seed)):
            with Attempt(replace(exercise, cases=lambda rng: further), answer, seed) as attempt:
                passed = attempt.passed
            if not passed:  # The diagnoses need the smallest cases too.
                return examine(exercise, answer, course, seed)
        return verdict
    except MemoryError:
        raise
    except Exception as fault:
        return not_checked(fault)


def _further_cases(exercise: Exercise, seed: int) -> list[Case]:
    """A test of fairness is not made twice, which would double its false alarms."""
    known = {_likeness(case) for case in exercise.cases(Random(0))}
    cases = exercise.cases(Random(seed))
    return [case for case in cases if not case.repeat and _likeness(case) not in known]


def _likeness(case: Case) -> str:
    return repr((with_chains_in_words(case.arguments), case.steps, case.note, case.replies))
