"""Find an exercise's answer in a hand-in, and give the verdict on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from operator import attrgetter
from pathlib import Path
from random import Random

from cardkit.checker import Attempt, Examiner, Trial, Verdict
from cardkit.checker.credit import with_credit
from cardkit.checker.verdict import not_checked
from cardkit.course.catalogue import Course
from cardkit.course.declaration import added_in_marking
from cardkit.grading.hand_ins.documents import document_at
from cardkit.grading.marking.absence import explain_absence
from cardkit.grading.marking.libraries import for_want_of
from cardkit.grading.marking.loading import Loaded, Loader
from cardkit.grading.marking.programs import Program
from cardkit.grading.marking.result import Result
from cardkit.runner import Run
from cardkit.runner.structure import fingerprint

SEVERAL_FILES = "the best of several files counts"
_FILES_NAMED = 4


@dataclass
class Judged:
    """One reading of an answer. `runs` are all the calls that decided."""

    loaded: Loaded
    result: Result = field(init=False)
    runs: list[Run] = field(default_factory=list)
    failures: list[Trial] = field(default_factory=list)

    def observe(self, attempt: Attempt, *_: object) -> None:
        """Keep what an attempt has shown."""
        self.runs += [trial.run for trial in attempt.opening]
        self.failures += [] if attempt.passed else [attempt.failure]


def mark_answer(
    loader: Loader, name: str, course: Course, seed: int, begin: Callable[[], object]
) -> tuple[Result, list[Judged]]:
    """Return the best result of any document, and all that was judged, the best first.

    `begin` is called before each check.
    """
    tried = []
    for judged in judge(loader, name, course, seed, begin):
        tried.append(judged)
        if judged.result.status == "passed":
            break
    # One that was not checked may be right.
    rank = {"passed": 0, "not checked": 1}
    tried.sort(key=lambda one: (rank.get(one.result.status, 2), -one.result.share))
    return tried[0].result if tried else explain_absence(loader, name, course), tried


def judge(
    loader: Loader,
    name: str,
    course: Course,
    seed: int,
    begin: Callable[[], object],
    explain: bool = True,
) -> Iterator[Judged]:
    """Judge each reading of each document's answer. Without `explain`, only the mark matters."""
    found = list(definitions(loader, name, course))
    files = ", ".join(program.document.name for program, _ in found[:_FILES_NAMED])
    files += " and more" if len(found) > _FILES_NAMED else ""
    remark = f"{SEVERAL_FILES}: {files}" if len(found) > 1 else ""
    for program, readings in found:
        for number, loaded in enumerate(readings):
            assert loaded.statement
            verdict, share = _examine(name, judged := Judged(loaded), course, seed, begin, explain)
            about = program.about(loaded.statement)
            about |= {"fingerprint": fingerprint(loaded.answer), "reading": number}
            failed = (trial.run for trial in judged.failures)
            if not verdict and (library := loader.lacking.library(failed, loaded.answer)):
                judged.result = for_want_of(library, name, **about)
            else:
                fault = f"the check of {name} is at fault" if verdict._faults else ""
                judged.result = Result.of(verdict, remark=fault or remark, share=share, **about)
            yield judged


def sources_of(loader: Loader, name: str) -> Iterator[tuple[Program, str]]:
    """Yield each document that may have an answer, with each name that it may have there."""
    for program in loader.programs:
        for called in [name, *program.aliases(name)]:
            if called in program.defined:
                yield program, called


def definitions(
    loader: Loader, name: str, course: Course
) -> Iterator[tuple[Program, Iterator[Loaded]]]:
    """Yield each document that has a real answer, with its readings."""
    answered = None
    for program, called in sources_of(loader, name):
        if program is not answered:
            readings = loader.readings(program, called, set_up_of(name, course))
            if (first := next(readings)).statement:
                answered = program
                yield program, chain([first], filter(attrgetter("statement"), readings))


def set_up_of(name: str, course: Course) -> Program | None:
    """Return the imports and constants at the top of an exercise's workbook."""
    lesson = course.lesson_of.get(name)
    return _set_up(course.home_of(name) / lesson.workbook) if lesson else None


@cache
def _set_up(workbook: Path) -> Program | None:
    if not workbook.is_file():
        return None
    document = document_at(workbook)
    first = [cell for cell in document.cells if cell[0] == "code"][:1]
    return Program(replace(document, cells=first), -1)


def _examine(
    name: str, judged: Judged, course: Course, seed: int, begin: Callable[[], object], explain: bool
) -> tuple[Verdict, float]:
    """Give the notebook's own verdict, unless the seed's further cases find a fault."""
    answer, share = judged.loaded.answer, 0.0
    examiner = Examiner(course, observer=judged.observe, search=explain)

    def on_failure(trial: Trial) -> None:
        judged.failures.append(trial)
        begin()

    begin()
    try:
        verdict = examiner.examine(exercise := course[name], answer)
        further = added_in_marking(exercise, seed) if verdict else []
        exercise = exercise.in_marking or exercise
        if further:
            with Attempt(replace(exercise, cases=lambda rng: further), answer, seed) as attempt:
                passed = attempt.passed
            if not passed:  # The diagnoses need the smallest cases too.
                verdict = replace(examiner, seed=seed).examine(exercise, answer)
        if verdict.status == "failed" and exercise.parts and isinstance(answer, type):
            begin()
            verdict, share = with_credit(verdict, exercise, answer, [0, seed], on_failure)
        if explain and exercise.portrait and judged.runs:
            begin()
            cases = [*(one.case for one in judged.failures), *exercise.cases(Random(0))]
            verdict.blocks += exercise.portrait(exercise, answer, cases[0])
        return verdict, share
    except MemoryError:
        raise
    except Exception as fault:
        return not_checked(fault), 0
