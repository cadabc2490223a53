"""The job of marking one hand-in. When its process dies, another takes up what is left."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cardkit.checker import Verdict
from cardkit.grading.hand_ins.documents import Document
from cardkit.grading.marking.limits import Limits
from cardkit.grading.marking.marker import A_STATEMENT, AGAIN, mark
from cardkit.grading.marking.marker import DEFAULT_SEED as DEFAULT_SEED
from cardkit.grading.marking.marker import Terms as Terms
from cardkit.grading.marking.result import Result, failure
from cardkit.grading.marking.sharing import Entry, Known, SharedResults
from cardkit.report import prose

_MAX_RESTARTS = 60

OnResult = Callable[[str, Result], object]


class MarkingJob:
    """Calls `then` with a result for every exercise, and `each` with one as soon as it comes."""

    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        then: Callable[[dict[str, Result]], None],
        each: OnResult | None = None,
    ) -> None:
        self._documents, self.terms, self._then, self._each = documents, terms, then, each
        self.shared = SharedResults()
        self._offered: dict[str, Entry] = {}
        self._results: dict[str, Result] = {}
        self._left = list(terms.exercises)
        self._fatal: list[str] = []
        self._current, self._again = "", False
        self._restarts = 0

    def task(self) -> Callable[[Any], None]:
        """Return the marking of the exercises that are not settled yet."""
        self._offered, self._current = dict(self.shared.entries), ""
        marked = {name: Known(one.status, one.share) for name, one in self._results.items()}
        shared = {key: known for key, (known, _) in self._offered.items()}
        terms = replace(self.terms, exercises=tuple(self._left))
        return partial(mark, self._documents, terms, self._fatal, marked, shared)

    def on_message(self, message: dict[str, Any]) -> None:
        """Keep a result."""
        name = message["exercise"]
        if "begun" in message:
            self._current, self._again = name, message["begun"] == AGAIN
        elif "settled" in message:
            self._settle(name, **message["settled"])
        elif key := message.get("same_as"):
            self._results[name] = self.shared.use(key, self._offered[key], message["place"])
        else:
            self._results[name] = Result(**message["result"])
            if "key" in message:
                self.shared.add(message["key"], self._results[name], message["statement"])

    def _settle(self, name: str, **changes: Any) -> None:
        self._results[name], self._current = replace(self._results[name], **changes), ""
        self._left.remove(name)
        if self._each:
            self._each(name, self._results[name])

    def on_process_lost(self, step: str, why: str) -> bool:
        """A statement is left out from now on, and an answer fails, if they are to blame."""
        self._restarts += 1
        if not (name := self._current):
            return False
        if why.startswith("could not"):
            words = f"`{name}` {why}. It may be right or wrong."
            self._results[name] = _unmarked(words, f"{name} {why}")
        elif step.startswith(A_STATEMENT):
            self._fatal.append(step)
        elif self._again:
            self._settle(name)
        else:
            stopped = prose(
                f"`{name}` {why}. The other answers were marked without it.", "Not yet."
            )
            self._results[name] = failure("had-to-be-stopped", stopped, remark=f"{name} {why}")
        return self._restarts < _MAX_RESTARTS

    def finish(self) -> None:
        """Whatever has no result by now is not checked."""
        words = "This hand-in could not be run, so this answer was not marked."
        missing = _unmarked(words, "could not be run")
        self._then({name: self._results.get(name, missing) for name in self.terms.exercises})


def _unmarked(words: str, remark: str) -> Result:
    return Result.of(Verdict("not checked", [prose(words, "Not checked.")]), remark=remark)


def mark_documents(
    documents: Sequence[Document],
    terms: Terms,
    each: OnResult | None = None,
    limits: Limits | None = None,
) -> dict[str, Result]:
    """Return the results for one hand-in."""
    results: dict[str, Result] = {}
    job = MarkingJob(documents, terms, results.update, each)
    run_marking([job], terms, limits or Limits(), workers=1)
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
    pool.run_jobs(_sharing(jobs), limits, workers or pool.cores(), extra)


def _sharing(jobs: Iterable[Any]) -> Iterator[Any]:
    """Let the jobs of one run that have the same seed and exercises file share their results."""
    tables = defaultdict[object, SharedResults](SharedResults)
    for job in jobs:
        if isinstance(job, MarkingJob):
            job.shared = tables[job.terms.seed, job.terms.own]
        yield job
