"""The job of marking one hand-in. When its process dies, another takes up what is left."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from cardkit.checker import CheckError
from cardkit.checker.verdict import not_checked
from cardkit.course.own import open_course
from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.answers import mark_answer
from cardkit.grading.marking.limits import Limits
from cardkit.grading.marking.loading import Loader
from cardkit.grading.marking.result import Result, failure
from cardkit.report import prose

DEFAULT_SEED = 1
_MAX_RESTARTS = 60
A_STATEMENT = "statement "

OnResult = Callable[[str, Result], object]


@dataclass(frozen=True)
class Terms:
    """What every hand-in is marked on. `own` is an instructor's exercises file."""

    exercises: tuple[str, ...]
    seed: int = DEFAULT_SEED
    own: Path | None = None


class MarkingJob:
    """Calls `then` with a result for every exercise, and `each` with one as soon as it comes."""

    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        then: Callable[[dict[str, Result]], None],
        each: OnResult | None = None,
    ) -> None:
        self._documents, self._terms, self._then, self._each = documents, terms, then, each
        self._results: dict[str, Result] = {}
        self._fatal: list[str] = []
        self._restarts = 0

    def task(self) -> Callable[[Any], None]:
        """Return the marking of the exercises that have no result yet."""
        left = tuple(name for name in self._terms.exercises if name not in self._results)
        return partial(_mark, self._documents, replace(self._terms, exercises=left), self._fatal)

    def on_message(self, message: dict[str, Any]) -> None:
        """Keep a result."""
        self._keep(message["exercise"], Result(**message["result"]))

    def _keep(self, name: str, result: Result) -> None:
        self._results[name] = result
        if self._each:
            self._each(name, result)

    def on_process_lost(self, step: str, why: str) -> bool:
        """A statement is left out from now on. An answer fails."""
        self._restarts += 1
        if step.startswith(A_STATEMENT):
            self._fatal.append(step)
        elif step in self._terms.exercises and why.startswith("could not"):
            verdict = not_checked(CheckError(f"{step} {why}"))
            self._keep(step, Result.of(verdict, remark=f"{step} {why}"))
        elif step in self._terms.exercises:
            words = prose(f"`{step}` {why}. The other answers were marked without it.", "Not yet.")
            self._keep(step, failure("had-to-be-stopped", words, remark=f"{step} {why}"))
        else:
            return False
        return self._restarts < _MAX_RESTARTS

    def finish(self) -> None:
        """Whatever has no result by now has failed."""
        words = "This hand-in could not be run, so this answer was not marked."
        missing = failure(None, prose(words, "Not marked."), remark="could not be run")
        self._then({name: self._results.get(name, missing) for name in self._terms.exercises})


def loader_for(
    documents: Sequence[Document], fatal: Sequence[str], send: Callable[[Any], None]
) -> Loader:
    """Return a loader that announces each statement, and leaves out the fatal ones."""

    def watch(statement: str) -> bool:
        send({"step": A_STATEMENT + statement})
        return A_STATEMENT + statement not in fatal

    return Loader(documents, watch)


def _mark(
    documents: Sequence[Document], terms: Terms, fatal: Sequence[str], send: Callable[[Any], None]
) -> None:
    course = open_course(terms.own)
    send({"step": "reading"})
    loader = loader_for(documents, fatal, send)
    for name in terms.exercises:
        begin = partial(send, {"step": name})
        begin()
        result = mark_answer(loader, name, course, terms.seed, begin)
        send({"exercise": name, "result": asdict(result)})


def mark_documents(
    documents: Sequence[Document], terms: Terms, each: OnResult | None = None
) -> dict[str, Result]:
    """Return the results for one hand-in."""
    results: dict[str, Result] = {}
    run_marking([MarkingJob(documents, terms, results.update, each)], terms, Limits(), workers=1)
    return results


def run_marking(jobs: Iterable[Any], terms: Terms, limits: Limits, workers: int | None) -> None:
    """Run the jobs in processes. A browser's Python has none, and runs them as they are."""
    if sys.platform == "emscripten":
        for job in jobs:
            job.task()(lambda message, job=job: "step" in message or job.on_message(message))
            job.finish()
        return
    from cardkit.grading.marking import pool

    extra = {}
    if "plot_results" in terms.exercises:  # Or each process would list the fonts again.
        import matplotlib.font_manager

        extra["MPLCONFIGDIR"] = matplotlib.get_cachedir()
    pool.run_jobs(jobs, limits, workers or pool.cores(), extra)
