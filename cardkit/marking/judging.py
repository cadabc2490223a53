"""Give the result for one exercise in a hand-in's process: a verdict, or why there is no answer."""

import difflib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from random import Random

from cardkit.catalogue.courses import Course
from cardkit.checker import Attempt, Examiner, Exercise, Trial, Verdict
from cardkit.checker.attempt import prepare
from cardkit.checker.credit import with_credit
from cardkit.checker.exercise import CustomKind
from cardkit.checker.kinds.declaration import added_in_marking
from cardkit.checker.rules import BREACHES, Rules
from cardkit.checker.suites.examination import obstacle_to_testing
from cardkit.checker.suites.kind import SuiteKind
from cardkit.checker.suites.verdict import SuiteVerdict
from cardkit.checker.verdict import not_checked
from cardkit.marking.doubts import Doubt, doubt_in, refused
from cardkit.marking.loading import Loader, Reading
from cardkit.marking.program_run import Guard
from cardkit.marking.programs import MAX_STATEMENTS, BrokenCode, Program, defines
from cardkit.marking.result import MAX_TEXT, Result, blank, failure
from cardkit.report import breakdown, verbatim
from cardkit.runner import Run
from cardkit.runner.inspection import fingerprint

AN_ANSWER = "answer "
_SAVED_PASS = Doubt(
    "the saved output shows that this code passed, but it does not when the cells run in order"
)

_MAX_LINE = 200
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


@dataclass
class Judged:
    """The result for one reading of an answer, with the evidence behind it.

    `runs` are all the calls that decided. `passes_check` is a notebook's own verdict.
    """

    result: Result = field(init=False)
    runs: list[Run] = field(default_factory=list)
    failures: list[Trial] = field(default_factory=list)
    passes_check: bool = False
    # The run of a student's own test that has failed on right code.
    broken_test: Run | None = None

    def observe(self, attempt: Attempt, *_: object) -> None:
        """Keep what an attempt has shown."""
        self.runs += [trial.run for trial in attempt.opening]
        self.failures += [] if attempt.passed else [attempt.failure]


class Judge:
    """Judges the answers of one hand-in, on a notebook's cases and then on those of the seed."""

    def __init__(self, course: Course, seed: int, guard: Guard) -> None:
        self._course, self._seed, self._guard = course, seed, guard
        self._failures: dict[str, tuple[object, Trial]] = {}

    def judge(self, reading: Reading, secret: bool, explain: bool) -> Judged | None:
        """Return None if the answer still fails the case on which an earlier reading failed.

        With `secret`, the secret cases are tried too. Without `explain`, only the mark matters.
        """
        name, judged = reading.exercise, Judged()
        begin = partial(self._guard.announce, AN_ANSWER + name)
        begin()
        try:
            if self._fails_as_before(reading):
                return None
            exercise = self._course[name]
            if not secret:
                exercise = exercise.without_secrets()
            verdict, share = self._examine(exercise, reading, judged, begin, explain)
            doubt = (
                self._guess_in(reading) if verdict else next(self._doubts(reading, judged), None)
            )
        except MemoryError:
            raise
        except Exception as fault:
            verdict, share, doubt = not_checked(fault), 0, None
        about = reading.origin.program.about(reading.origin.statement)
        about |= {"fingerprint": fingerprint(reading.answer), "reading": reading.number}
        if doubt and verdict.status == "failed":
            judged.result = blank(name, doubt.reason, *verdict.for_a_page().blocks, **about)
        elif doubt and verdict:
            judged.result = blank(name, doubt.reason, **about)
        else:
            remark = f"the check of {name} is at fault" if verdict.faults else ""
            judged.result = Result.of(verdict, remark=remark, share=share, **about)
        # A class is spared only if it is the very same, so the latest is the one to remember.
        is_needed = name not in self._failures or isinstance(reading.answer, type)
        if judged.failures and not verdict and is_needed:
            self._failures[name] = reading.answer, judged.failures[0]
        return judged

    def _fails_as_before(self, reading: Reading) -> bool:
        """Whether a reading still fails the case on which an earlier one failed.

        Another version of a class is judged afresh, since it may have more methods that work.
        """
        if reading.doubts or reading.exercise not in self._failures:
            return False
        answer, failure = self._failures[reading.exercise]
        is_same = answer is reading.answer
        if not is_same and (failure.exercise.method or self._has_passed_before(reading)):
            return False
        trial = _again(failure, reading.answer, briefly=is_same and failure.run.endless)
        return not trial.passed and not _doubt_about(trial)

    def _has_passed_before(self, reading: Reading) -> bool:
        passes = reading.program.saved_passes(reading.exercise)
        return any(passes) and fingerprint(reading.answer) in filter(None, passes)

    def _examine(
        self,
        exercise: Exercise,
        reading: Reading,
        judged: Judged,
        begin: Callable[[], object],
        explain: bool,
    ) -> tuple[Verdict, float]:
        """Give the notebook's own verdict, unless the seed's further cases find a fault."""
        answer, seed, share = reading.answer, self._seed, 0.0
        examiner = Examiner(self._course, observer=judged.observe, search=explain, has_secrets=True)

        def on_failure(trial: Trial) -> None:
            judged.failures.append(trial)
            begin()

        verdict = examiner.examine(exercise, answer)
        judged.passes_check = bool(verdict)
        if isinstance(verdict, SuiteVerdict):
            judged.broken_test = verdict.failure.run if verdict.failure else None
            return verdict, verdict.share
        further = _further(exercise, seed) if verdict else None
        exercise = exercise.in_marking or exercise
        if further:
            with Attempt(further, answer, seed) as attempt:
                passed = attempt.passed
            if not passed:  # The diagnoses need the smallest cases too.
                verdict = replace(examiner, seed=seed).examine(exercise, answer)
        if verdict.status == "failed" and exercise.parts and isinstance(answer, type):
            begin()
            verdict, share = self._with_credit(verdict, exercise, answer, on_failure)
        portrait = exercise.kind.portrait if isinstance(exercise.kind, CustomKind) else None
        if explain and portrait and judged.runs:
            begin()
            cases = [*(trial.case for trial in judged.failures), *exercise.cases(Random(0))]
            verdict = replace(verdict, appendix=[*portrait(exercise, answer, cases[0])])
        return verdict, share

    def _with_credit(
        self,
        verdict: Verdict,
        exercise: Exercise,
        answer: type,
        on_failure: Callable[[Trial], None],
    ) -> tuple[Verdict, float]:
        """Return a failed class's verdict and share. One that breaks a rule earns nothing."""
        if verdict.mistake in BREACHES:
            return verdict, 0
        if (breach := Rules(exercise, answer, self._course).broken()) is not None:
            return breach, 0
        return with_credit(verdict, exercise, answer, [0, self._seed], on_failure)

    def _guess_in(self, reading: Reading) -> Doubt | None:
        """Return a guess on which a pass may rest, unless the student's own check passed too."""
        if "" in reading.program.saved_passes(reading.exercise) or self._has_passed_before(reading):
            return None
        return next((doubt for doubt in reading.doubts if doubt.is_a_guess), None)

    def _doubts(self, reading: Reading, judged: Judged) -> Iterator[Doubt]:
        """Yield the reasons why an answer that fails here may not have failed for its student."""
        refusals = self._guard.refusals
        if refusals and judged.failures:  # They may have come from some other code.
            before = len(refusals)
            _again(judged.failures[0], reading.answer, briefly=True)
            yield from map(refused, refusals[before:])
        yield from filter(None, map(_doubt_about, judged.failures))
        yield from filter(None, [judged.broken_test and doubt_in(judged.broken_test)])
        yield from reading.doubts
        lacks_a_name = any(trial.run.error.startswith("NameError") for trial in judged.failures)
        may_have_passed = lacks_a_name and "" in reading.program.saved_passes(reading.exercise)
        if not judged.passes_check and (may_have_passed or self._has_passed_before(reading)):
            yield _SAVED_PASS


def _doubt_about(trial: Trial) -> Doubt | None:
    """Return any doubt that a trial raises. If its case gives the files, none can be missing."""
    return doubt_in(trial.run, files_may_differ=trial.case.files is None)


def prepare_for(exercise: Exercise, seed: int) -> None:
    """Work out the cases and their results once, before the hand-ins' processes are forked."""
    prepare(exercise)
    if isinstance(exercise.kind, SuiteKind):
        obstacle_to_testing(exercise.kind.subject)  # It makes the versions.
    if further := _further(exercise, seed):
        prepare(further, seed)


@lru_cache
def _further(exercise: Exercise, seed: int) -> Exercise | None:
    """Return the exercise with only the cases that marking adds, if it adds any.

    It is the same object each time, since that is what `prepare` knows it by.
    """
    cases = added_in_marking(exercise, seed)
    return replace(exercise.in_marking or exercise, cases=lambda rng: cases) if cases else None


def _again(failure: Trial, answer: object, briefly: bool) -> Trial:
    exercise = replace(failure.exercise, cases=lambda rng: [failure.case])
    budget = exercise.small_budget if briefly else exercise.budget
    with Attempt(exercise, answer, budget=budget) as attempt:  # type: ignore[arg-type]
        return attempt.opening[-1]


def unread_files(loader: Loader, name: str) -> Iterator[Result]:
    """Yield a result for each file that may hold the answer, and is too long to be run."""
    for program in loader.programs:
        if program.is_too_long and name in program.words:
            yield blank(
                name, f"{program.document.name} has more than {MAX_STATEMENTS:,} statements"
            )


def explain_absence(loader: Loader, name: str, course: Course) -> Result:
    """Return the result for an exercise that no document really defines."""
    for program in loader.programs:
        if part := program.unreadable(name):
            return _unreadable(name, program, part)
    if miss := loader.misses.get(name):
        why = breakdown(miss.failure) if miss.failure else []
        if miss.doubts:
            return blank(name, miss.doubts[0].reason, *why, **miss.about)
        words = f"The lines that define `{name}` do not run to their end."
        return failure(None, words, *why, **miss.about)
    for place, reason in _text_that_is_not_run(loader, name):
        return Result.of(Verdict("not started", reason), place=place)
    reason = next(_code_that_does_not_count(loader, name, course), f"No file defines `{name}`.")
    return Result.of(Verdict("not started", reason))


def _unreadable(name: str, program: Program, part: BrokenCode) -> Result:
    about = {"place": program.document.place(part.cell), "code": part.source[:MAX_TEXT]}
    line = part.source.split("\n")[part.line - 1].strip()[:_MAX_LINE]
    evidence = verbatim(f"Line {part.line}:\n    {line}\n{part.complaint}")
    saved = program.outputs.get(part.cell)
    if saved and not saved.error and program.saved_passes(name):  # A newer Python may read it.
        reason = f"the saved output shows a pass, but Python {_VERSION} cannot read the code"
        return blank(name, reason, evidence, **about)
    words = f"Python cannot read `{name}`, so it could not be run."
    return failure("syntax-error", words, evidence, **about)


def _text_that_is_not_run(loader: Loader, name: str) -> Iterator[tuple[str, str]]:
    """Yield the place and the words for each cell that holds the answer, but not as code."""
    for program in loader.programs:
        for cell, (kind, source) in enumerate(program.document.cells):
            place = program.document.place(cell)
            if kind != "code" and defines(name).search(source):
                sort = "Markdown" if kind == "markdown" else "raw"
                words = f"`{name}` is in a {sort} cell ({place}), which is text and is never run."
                yield place, f"{words} Change that cell to Code."
            elif defines(name, before="#+").search(source):
                yield place, f"`{name}` is only in a comment or a Markdown cell ({place})."


def _code_that_does_not_count(loader: Loader, name: str, course: Course) -> Iterator[str]:
    statements = [statement for program in loader.programs for statement in program.statements]
    defined = {
        name for statement in statements if statement.is_definition for name in statement.binds
    }
    if name in defined:
        yield f"The body of `{name}` has not been written."
    if any(defines(name).search(statement.source) for statement in statements):
        yield f"`{name}` is inside something else, such as a function or a text in quotes."
    others = {other.lower(): other for other in defined - course.keys()}
    for close in difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.85):
        yield f"Nothing is called `{name}`. There is a `{others[close]}`, but names must be exact."
    if any(name in statement.binds and statement.is_import for statement in statements):
        yield f"`{name}` is only imported. The kit's own version earns no marks."
