"""The job of marking one hand-in: it gives its process orders, and settles the results.

No text is taken from a process once it has been given a secret case or a withheld reference's
results, so the order is: every verdict, then the secret cases, then the tries with stand-ins.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cardkit.catalogue.own_exercises import open_course
from cardkit.checker import Verdict
from cardkit.checker.causes.declared import SLIPS
from cardkit.checker.project import exercise_of, is_a_milestone
from cardkit.checker.suites.kind import FAILS_ON_RIGHT_CODE, MISSES_BUGS
from cardkit.common.wording import listed
from cardkit.marking.course_copies import CourseCopy, course_copies
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.hand_ins.projects import project_files, why_not_counted
from cardkit.marking.jobs import Channel, InTurn, Job, Limits, Message, Mishap, Task
from cardkit.marking.judging import AN_ANSWER
from cardkit.marking.program_run import Casualties
from cardkit.marking.project_job import ProjectEntry, ProjectJob
from cardkit.marking.result import Result, Results, blank, failure
from cardkit.marking.stand_ins import call_reference
from cardkit.marking.worker import Order, Workload, mark
from cardkit.report import prose

DEFAULT_SEED = 1
_MAX_RESTARTS = 60
# Each is a guess at the results of the marking cases.
_MAX_RULINGS = 4
_RANKS = {"passed": 0, "not checked": 1, "failed": 2, "not started": 3}
_SECRET_FAILURE = (
    "`{}` passes the cases of your notebook, but not one that your instructor keeps secret. "
    "Read the task again: which inputs does it allow that you have not tried?"
)
_MORE_METHODS = (
    "Beside right versions of the methods that fail, more of yours work than are listed here. Your "
    "mark counts those too."
)
_IN_A_RETRY = "it could not be tried with a right version of an earlier answer that it uses"

OnResult = Callable[[str, Result], object]
_Plan = Iterator[tuple[CourseCopy, Order]]


@dataclass(frozen=True)
class Terms:
    """What every hand-in is marked on. `own` is an instructor's exercises file.

    A project stands among the `exercises` as the columns of its milestones.
    """

    exercises: tuple[str, ...]
    seed: int = DEFAULT_SEED
    own: Path | None = None


class MarkingJob:
    """The job of marking the answers in one hand-in's workbooks.

    Calls `then` with a result for every exercise, and `each` with one as soon as it is final.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        terms: Terms,
        then: Callable[[Results], None],
        each: OnResult | None = None,
        data: DataFiles | None = None,
    ) -> None:
        self._documents, self._data, self._terms = documents, data or {}, terms
        self._then, self._each = then, each
        self._copies, self._casualties = course_copies(terms.own, terms.seed), Casualties()
        self._results: Results = {}
        self._uses: dict[str, list[str]] = {}
        # The outside names that each answer's code has in it.
        self._mentions: dict[str, set[str]] = {}
        self._reported: set[str] = set()
        self._restarts = 0
        # The order that is under way, with its copy, and what has come of it.
        self._found: Results = {}
        self._rulings: list[str] = []
        self._stopped: set[str] = set()
        self._plan = self._all_orders()
        self._current = next(self._plan, None)
        self._is_given = False

    def task(self) -> Task | None:
        """Return the work on the next order's copy."""
        if not self._current or self._restarts >= _MAX_RESTARTS:
            return None
        self._is_given = False
        workload = Workload(self._documents, self._data, self._current[0], self._casualties)
        return partial(mark, workload, self._terms.seed)

    def on_message(self, message: Message) -> object:
        """Give the next order, take a result, or call a reference that stands in."""
        if "order" in message:
            return self._next_order()
        if not self._current or not self._is_given:
            raise ValueError("No order is under way.")
        order = self._current[1]
        if "uses" in message:
            self._uses |= {name: list(used) for name, used in dict(message["uses"]).items()}
            return None
        if "call" in message and message["call"] in order.stand_ins:
            return call_reference(self._copies.course[message["call"]], *message["with"])
        if (name := message["exercise"]) not in order.exercises:
            raise ValueError(f"{name} was not asked for.")
        result = Result.received(message["result"])
        self._mentions.setdefault(name, set()).update(map(str, message.get("mentions", ())))
        if name in order.inputs and result.status in ("passed", "failed"):
            result = self._refereed(name, result, message.get("observed"), order.secret)
        self._offer(name, result)
        if result.status == "passed" and not (order.secret or self._copies.has_secrets(name)):
            self._report(name, result)
        return result.status == "passed"

    def on_process_lost(self, step: str, why: str) -> None:
        """A statement is left out from now on, and an answer fails, if they are to blame."""
        self._restarts += 1
        if self._casualties.note(step, why):
            return
        if not step.startswith(AN_ANSWER):
            self._restarts = _MAX_RESTARTS
            return
        self._stopped.add(name := step.removeprefix(AN_ANSWER))
        if isinstance(why, Mishap):
            self._offer(name, blank(name, f"it {why}"))
        else:
            words = f"`{name}` {why}. The other answers were marked without it."
            self._offer(name, failure("had-to-be-stopped", words, remark=f"{name} {why}"))

    def finish(self) -> None:
        """Whatever is not settled by now is not checked."""
        results = {}
        for name in self._terms.exercises:
            result = self._results.get(name)
            if self._current and name not in self._reported:
                result = None
            results[name] = result or blank(name, "the hand-in could not be run")
            self._report(name, results[name])
            results[name] = self._in_final_words(name, results[name])
        self._then(results)

    def _in_final_words(self, name: str, result: Result) -> Result:
        """Reword a provisional pass, since the answer has by now passed the other cases too."""
        if result.status != "passed" or not self._copies.may_pass_provisionally(name):
            return result
        praise = self._copies.course[name].praise or f"`{name}` is right in every case."
        return result.with_verdict(Result.of(Verdict("passed", praise)))

    def _report(self, name: str, result: Result) -> None:
        if name in self._terms.exercises and name not in self._reported:
            self._reported.add(name)
            self._results[name] = result
            if self._each:
                self._each(name, self._in_final_words(name, result))

    def _next_order(self) -> Order | None:
        """Return None if the next order needs a process with another copy."""
        if self._current and self._is_given:
            copy, self._current = self._current[0], next(self._plan, None)
            if not self._current or self._current[0] is not copy:
                self._is_given = False
                return None
        if not self._current:
            return None
        order, self._is_given = self._current[1], True
        passed = {name for name, result in self._found.items() if result.status == "passed"}
        left = [name for name in order.exercises if name not in passed | self._stopped]
        return replace(order, exercises=tuple(left))

    def _offer(self, name: str, result: Result) -> None:
        """Keep the better result. One that was not checked may be right."""
        offers = [self._found.get(name, result), result]
        self._found[name] = min(offers, key=lambda result: (_RANKS[result.status], -result.share))

    def _refereed(self, name: str, claim: Result, observed: str | None, secret: bool) -> Result:
        """Return the result that stands once the referee has checked what a process claims.

        The process may say that an answer fails, but not that it passes, nor how well.
        """
        self._rulings += [name] if claim.status == "passed" or claim.share else []
        if observed is None or self._rulings.count(name) > _MAX_RULINGS:
            return replace(claim, status="failed", share=0)
        try:
            ruling = self._copies.referees[name].rule(observed, secret)
        except Exception as fault:
            return claim.with_verdict(
                blank(name, f"its results could not be judged ({fault!r:.100})")
            )
        if ruling.verdict is None:
            return claim
        share = ruling.share if claim.status == "passed" else min(ruling.share, claim.share)
        claim = replace(claim, share=share)
        if ruling.untried:
            claim = replace(claim, remark=f"{name}: {listed(ruling.untried, 'and')} not tried")
        declared = {mistake.id for mistake in self._copies.course[name].mistakes}
        knows_more = ruling.verdict.mistake in declared and claim.mistake not in declared | SLIPS
        is_news = claim.status == "passed" or (knows_more and not share)
        return claim.with_verdict(Result.of(ruling.verdict)) if is_news else claim

    def _all_orders(self) -> _Plan:
        yield from self._settle(self._terms.exercises)
        failed = [name for name in self._terms.exercises if self._status(name) == "failed"]
        earlier = {name: self._earlier(name) for name in failed}
        needed = dict.fromkeys(name for names in earlier.values() for name in names)
        yield from self._settle([name for name in needed if name not in self._results])
        for name in filter(earlier.__contains__, self._copies.course):
            if wrong := [used for used in earlier[name] if self._status(used) != "passed"]:
                yield from self._retry(name, wrong)

    def _status(self, name: str) -> str:
        return self._results[name].status if name in self._results else ""

    def _earlier(self, name: str) -> list[str]:
        names = self._copies.course.in_workbooks
        before = names[: names.index(name)] if name in names else []
        return [used for used in before if used in self._uses.get(name, ())]

    def _orders(
        self, names: Sequence[str], found: Results, order: Order, on: CourseCopy | None = None
    ) -> _Plan:
        """Yield an order for each copy that the exercises need, and gather their results."""
        copies, referees = self._copies, self._copies.referees
        needed = {name: on or copies.copy_for(name, order.secret) for name in names}
        for copy in {id(copy): copy for copy in needed.values()}.values():
            own = tuple(name for name in names if needed[name] is copy)
            refereed = [name for name in own if name in referees and copy is not copies.whole]
            inputs = {name: referees[name].inputs[order.secret] for name in refereed}
            self._found, self._rulings, self._stopped = {}, [], set()
            yield copy, replace(order, exercises=own, inputs=inputs)
            found |= self._found

    def _settle(self, names: Sequence[str]) -> _Plan:
        yield from self._orders(names, self._results, Order(()))
        scoring = [name for name in names if name in self._results and self._results[name].worth]
        secret, found = [name for name in scoring if self._copies.has_secrets(name)], Results()
        yield from self._orders(secret, found, Order((), secret=True))
        for name in secret:
            self._results[name] = _with_secret_cases(name, self._results[name], found.get(name))
        yield from self._credit_by_method(names)
        waiting = [name for name in names if self._status(name) == "not checked"]
        tests = [name for name in waiting if self._copies.tests_a_secret(name)]
        yield from self._orders(tests, found, Order((), secret=True))
        for name in tests:
            self._results[name] = _with_secret_bugs(name, self._results[name], found.get(name))

    def _credit_by_method(self, names: Sequence[str]) -> _Plan:
        """Give part marks to the withheld classes that have failed.

        Only the whole copy has right methods to try a withheld class's others beside.
        """
        copies, found = self._copies, Results()
        failed = [name for name in names if self._status(name) == "failed"]
        classes = [name for name in failed if name in copies.recorded and copies.course[name].parts]
        yield from self._orders(classes, found, Order((), secret=True), on=copies.whole)
        for name, result in found.items():
            if result.share > (shown := self._results[name]).share:
                self._results[name] = replace(_noting(shown, _MORE_METHODS), share=result.share)

    def _retry(self, name: str, wrong: Sequence[str]) -> _Plan:
        """Try a failed answer again, with references in place of the `wrong` ones that it uses."""
        copies, own, found = self._copies, self._results[name], Results()
        copy = copies.copy_for(name, secret=True)
        needed = [used for used in wrong if used in self._mentions.get(name, ())]
        if not all(copies.can_stand_in(copy, used) for used in needed):
            copy = copies.whole
        if usable := [used for used in wrong if copies.can_stand_in(copy, used)]:
            order = Order((), secret=True, stand_ins=tuple(usable))
            yield from self._orders([name], found, order, on=copy)
        if (result := found.get(name)) and result.status == "not checked":
            self._results[name] = own.with_verdict(blank(name, _IN_A_RETRY))
        elif result and result.worth > own.share:
            called = [used for used in usable if used in result.stand_ins]
            self._results[name] = replace(own, stand_ins=called, retried=result.worth)


def _with_secret_cases(name: str, shown: Result, secret: Result | None) -> Result:
    """Return a result as it stands after the secret cases.

    Only the mark is taken from a try on the secret cases. Its verdict is for the marker.
    """
    if secret and secret.worth >= shown.worth:
        return shown
    if not secret or secret.status == "not checked":
        result = shown.with_verdict(blank(name, "it could not be tried on the secret cases"))
    elif shown.status == "passed":
        result = shown.with_verdict(failure(None, _SECRET_FAILURE.format(name)))
    else:
        result = _noting(
            shown, "One more method fails on a case that your instructor keeps secret."
        )
    if not secret:
        return result
    return replace(result, share=secret.share, private_text=secret.text, private_html=secret.html)


def _noting(result: Result, words: str) -> Result:
    note = prose(words, "Note:")
    return replace(result, text=f"{result.text}\n{note.text}", html=result.html + note.html)


def _with_secret_bugs(name: str, shown: Result, secret: Result | None) -> Result:
    """Return the result for a student's tests, as it stands after the secret bugs.

    Only the mark is taken from a run of tests on a withheld exercise, whose results it shows.
    """
    if not secret or secret.status in ("not checked", "not started"):
        result = shown.with_verdict(blank(name, "the tests could not be run on the bugs"))
    elif secret.status == "passed":
        result = shown.with_verdict(Result.of(Verdict("passed", "Your tests catch every bug.")))
    elif secret.mistake == MISSES_BUGS:
        words = f"Your tests pass on right code, and catch {secret.share:.0%} of the bugs."
        result = replace(shown.with_verdict(failure(MISSES_BUGS, words)), share=secret.share)
    else:
        words = "One of your tests fails on right code, so no bug counts. Read the task again."
        result = shown.with_verdict(failure(FAILS_ON_RIGHT_CODE, words))
    return replace(result, private_text=secret.text, private_html=secret.html) if secret else result


def job_for(
    documents: Sequence[Document],
    terms: Terms,
    then: Callable[[Results], None],
    each: OnResult | None = None,
    data: DataFiles | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Job:
    """Return the job of marking a hand-in's workbooks, and then each of its programs."""
    results: Results = {}
    jobs: list[Job] = []
    answers = tuple(name for name in terms.exercises if not is_a_milestone(name))
    course = open_course(terms.own)
    left_out = project_files(documents, course.projects) if answers else []

    def finish() -> None:
        for name in answers:
            if results[name].status == "not started" and (why := why_not_counted(name, left_out)):
                results[name] = replace(results[name], remark=why)
        then({name: results[name] for name in terms.exercises})

    if answers:
        own = [document for document in documents if document not in left_out]
        jobs.append(MarkingJob(own, replace(terms, exercises=answers), results.update, each, data))
    milestones = [name for name in terms.exercises if is_a_milestone(name)]
    for project in dict.fromkeys(map(exercise_of, milestones)):
        columns = [name for name in milestones if exercise_of(name) == project]
        is_alone = len(columns) == len(terms.exercises)
        entry = ProjectEntry(project, columns, documents, data or {}, terms.seed, is_alone)
        jobs.append(ProjectJob(entry, course, results.update, on_progress))
    return InTurn(jobs, finish)


def mark_documents(
    documents: Sequence[Document],
    terms: Terms,
    each: OnResult | None = None,
    limits: Limits | None = None,
    data: DataFiles | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Results:
    """Return the results for one hand-in. `on_progress` follows the long check of a program."""
    results: Results = {}
    job = job_for(documents, terms, results.update, each, data, on_progress)
    run_marking([job], terms, limits or Limits(), workers=1)
    return results


def run_marking(jobs: Iterable[Job], terms: Terms, limits: Limits, workers: int | None) -> None:
    """Run the jobs in processes. A browser's Python has none, and runs them as they are."""
    if sys.platform == "emscripten":
        for job in jobs:
            _run_here(job)
        return
    from cardkit.marking import pool

    exercises = list(dict.fromkeys(map(exercise_of, terms.exercises)))
    pool.run_jobs(jobs, limits, workers or pool.cores(), exercises, terms.seed)


def _run_here(job: Job) -> None:
    def tell(message: Message) -> object:
        return None if "step" in message else job.on_message(message)

    while task := job.task():
        task(Channel(tell, tell, confine=lambda: None))
    job.finish()
