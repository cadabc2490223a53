"""The job of marking a whole program. It is examined once, and each milestone gets a result.

The kit's own projects are examined in the hand-in's process. For an instructor's, that process only
runs the program, and what the samples require stays here.
"""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, cast

from cardkit.catalogue.courses import KIT, Course
from cardkit.catalogue.withheld.literals import decoded, encoded
from cardkit.checker import Examiner, Exercise, Verdict
from cardkit.checker.kinds.programs import Audition, Script, perform
from cardkit.checker.project import (
    Finding,
    Findings,
    Inspection,
    Milestone,
    ProjectKind,
    Standing,
    State,
    column_of,
    project,
)
from cardkit.checker.verdict import blocks_of
from cardkit.common.wording import listed
from cardkit.marking.doubts import Doubt, doubt_in, refused
from cardkit.marking.hand_ins.documents import DataFiles, Document
from cardkit.marking.hand_ins.projects import candidates_for, stem_of
from cardkit.marking.jobs import Channel, Message, Task
from cardkit.marking.program_run import write_files
from cardkit.marking.referee import run_as_data, run_from
from cardkit.marking.result import MAX_HTML, Result, Results, blank
from cardkit.report import Block, prose, stack, transcript
from cardkit.runner import Run
from cardkit.runner.program import Program

_STEP = "program"
_LINES_OF_OUTPUT = 400
_A_CHART = "data:image/png"  # The kit's own drawings are SVG.
_WAITS = "This could not be tried, since an earlier milestone is not reached."
_SECRET_FAILURE = (
    "Your program does what your notebook's samples show, but fails one that your instructor keeps "
    "secret. Read the task again: which replies does it allow that you have not tried?"
)


@dataclass(frozen=True)
class ProjectEntry:
    """A hand-in, and the `columns` of one project's milestones for which it is to be marked."""

    project: str
    columns: Sequence[str]
    documents: Sequence[Document]
    data: DataFiles
    seed: int
    # If nothing else was to be handed in, a missing program means that the upload went wrong.
    is_alone: bool


class ProjectJob:
    """The job of marking one hand-in's program.

    Calls `then` with a result for each column, and `on_progress` with the share that is done.
    """

    def __init__(
        self,
        entry: ProjectEntry,
        course: Course,
        then: Callable[[Results], object],
        on_progress: Callable[[float], object],
    ) -> None:
        self._project, self._columns = project, columns = entry.project, entry.columns
        self._then, self._on_progress = then, on_progress
        self._results: Results = {}
        self._task: Task | None = None
        self._file: Document | None = None
        exercise, wanted = course[project], course.project(project).file
        self._exercise = exercise.in_marking or exercise
        self._exercise_has_secrets = bool(exercise.in_marking)
        self._audition = Audition(self._exercise, entry.seed) if exercise.program else None
        files = candidates_for(project, entry.documents, course.projects)
        if len(files) == 1:
            self._file = files[0]
            contents = contents_of(entry.documents, entry.data)
            own = course.project(project).milestones if self._audition else None
            self._task = partial(_mark, project, own, self._file, contents, entry.seed)
        elif files:
            names = listed([f"`{file.name}`" for file in files[:5]], "or")
            self._leave_blank(f"the program could be {names}")
        elif entry.is_alone:
            self._leave_blank(f"`{wanted}` is not among the files handed in")
        else:
            words = f"`{wanted}` was not handed in."
            self._results = dict.fromkeys(columns, Result.of(Verdict("not started", words)))

    def task(self) -> Task | None:
        """Return the work, which is tried once."""
        task, self._task = self._task, None
        return task

    def on_message(self, message: Message) -> object:
        """Take a milestone's result or the share that is done, or else go on with the samples."""
        if "share" in message:
            return self._on_progress(float(message["share"]))
        if "column" not in message and self._audition:
            return self._on_audition(self._audition, message)
        result = Result.received(message["result"])
        if self._audition and (result.worth or self._audition.findings):
            raise ValueError("This is not for the process to say.")
        self._results[message["column"]] = result
        return None

    def _on_audition(self, audition: Audition, message: Message) -> object:
        if "run" in message:
            seen = decoded(ast.literal_eval(message["run"]), may_import=False)
            return audition.consider(run_from(seen))
        if not (script := audition.next_script()):
            self._results = self._judged(audition, [*map(str, message["refusals"])])
        return script

    def _judged(self, audition: Audition, refusals: Sequence[str]) -> Results:
        """Return each milestone's result. Feedback says of a secret sample only that it fails."""
        assert isinstance(self._exercise.kind, ProjectKind)
        standings = self._exercise.kind.standings(audition.findings)
        shown = [
            Standing(milestone, Finding(State.FAILS, _SECRET_FAILURE))
            if milestone.id in audition.secret
            else Standing(milestone, finding)
            for milestone, finding in standings
        ]
        # A refusal may quote what a secret sample has typed.
        refusals = ["do something"] if refusals and self._exercise_has_secrets else refusals
        whole = _by_milestone(self._project, standings, refusals, not audition.has_files)
        public = _by_milestone(self._project, shown, refusals, not audition.has_files)
        results = [
            replace(result, private_text=private.text, private_html=private.html)
            if private != result
            else result
            for result, private in zip(public, whole, strict=True)
        ]
        results[0] = replace(results[0], output=_own_output(shown, [f.run for _, f in shown]))
        columns = (column_of(self._project, milestone) for milestone, _ in standings)
        return dict(zip(columns, results, strict=True))

    def on_process_lost(self, step: str, why: str) -> None:
        """Leave the marks blank.

        The guard stops what is plainly wrong, so a program that gets this far may be right.
        """
        self._leave_blank(f"the program {why}")

    def finish(self) -> None:
        """Say which file was marked. The first milestone carries the program's own output."""
        if not self._results.keys() >= set(self._columns):
            self._leave_blank("the program could not be run")
        output = "".join(result.output for result in self._results.values())
        place = self._file.name if self._file else ""
        results = {
            column: replace(self._results[column], place=place, output="")
            for column in self._columns
        }
        first = results[self._columns[0]]
        remark = "it is the kit's worked answer" if self._is_the_worked_answer() else first.remark
        results[self._columns[0]] = replace(first, output=output, remark=remark)
        self._then(results)

    def _leave_blank(self, reason: str) -> None:
        self._results = dict.fromkeys(self._columns, blank(self._project, reason))

    def _is_the_worked_answer(self) -> bool:
        """Whether the program is the kit's own, but for comments and layout."""
        if self._audition or not (self._file and (worked := KIT.worked_program(self._project))):
            return False
        squeezed = partial(re.compile(r"#.*|\s").sub, "")
        return squeezed(self._file.code) == squeezed(worked)


def contents_of(documents: Sequence[Document], data: DataFiles) -> dict[str, bytes]:
    """Return the contents of a project's Python files and data files, by their paths.

    A module that a download has renamed, as to `cards (1).py`, gets its own name back too.
    """
    scripts = [file for file in documents if not file.notebook]
    renamed = {str(PurePosixPath(f.name).parent / f"{stem_of(f)}.py"): f.code for f in scripts}
    texts = renamed | {file.name: file.code for file in scripts}
    return {name: text.encode("utf-8", "replace") for name, text in texts.items()} | dict(data)


# ------------------------------------------------------------ inside the hand-in's process


@contextmanager
def in_a_copy_of(contents: Mapping[str, bytes], program: str) -> Iterator[Path]:
    """Write a project's files to a temporary folder, and work beside its program in the block."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as top:
        folder = write_files(contents, Path(top).resolve(), program)
        with chdir(folder):
            yield folder


@dataclass(frozen=True)
class _WatchedProgram(Program):
    """Keeps the first run that ended by itself, and the first of any kind, as `samples`."""

    samples: dict[bool, Run] = field(default_factory=dict, compare=False)

    def run(self, *arguments: Any, **options: Any) -> Run:
        run = super().run(*arguments, **options)
        if run.dialogue.shown.strip():
            self.samples.setdefault(run.finished, run)
        return run


def _mark(
    project: str,
    own_milestones: Sequence[Milestone] | None,
    file: Document,
    contents: Mapping[str, bytes],
    seed: int,
    channel: Channel,
) -> None:
    exercise = KIT[project] if own_milestones is None else _relay(project, own_milestones, channel)
    assert isinstance(kind := exercise.kind, ProjectKind)

    def on_progress(verdict: Verdict, share: float) -> None:
        channel.announce(_STEP, kind.seconds)
        channel.tell({"share": share})

    channel.confine()
    channel.announce(_STEP, kind.seconds)
    with in_a_copy_of(contents, file.name) as folder:
        program = _WatchedProgram(PurePosixPath(file.name).name, file.code, folder)
        verdict = Examiner(KIT, seed, progress=on_progress).examine(exercise, program)
    if verdict.milestones and own_milestones:
        return
    if verdict.milestones:
        results = list(_by_milestone(project, verdict.milestones, channel.refusals))
    else:
        results = _as_a_whole(project, verdict, program, len(kind.milestones))
    samples = [*map(program.samples.get, (True, False))]
    results[0] = replace(results[0], output=_own_output(verdict.milestones, samples))
    for milestone, result in zip(kind.milestones, results, strict=True):
        channel.tell({"column": column_of(project, milestone), "result": vars(result)})


def _relay(name: str, milestones: Sequence[Milestone], channel: Channel) -> Exercise:
    """Return a project whose check runs the job's scripts, and sends it the runs."""

    def next_script() -> Script | None:
        channel.announce(_STEP, kind.seconds)
        return cast(Script | None, channel.ask({"refusals": channel.refusals}))

    def consider(run: Run) -> bool:
        return bool(channel.ask({"run": ascii(encoded(run_as_data(run)))}))

    def inspect(inspection: Inspection) -> Findings:
        perform(inspection.program, next_script, consider)
        return {}

    kind = ProjectKind(file="", milestones=milestones, inspect=inspect)
    return project(name, kind, hints=[], praise="")


def _as_a_whole(project: str, verdict: Verdict, program: Program, count: int) -> list[Result]:
    """Return the results for a program of which no milestone was tried."""
    error = program.syntax_error
    if error and "f-string" in error.message and sys.version_info < (3, 12):
        reason = "it has an f-string that only a newer Python than the marker's may be able to read"
        return [blank(project, reason, *verdict.blocks)] * count
    if verdict.status == "not checked":
        return [Result.of(verdict, remark=f"the check of {project} is at fault")] * count
    return [Result.of(verdict), *[Result.of(Verdict("not started", _WAITS))] * (count - 1)]


def _by_milestone(
    project: str,
    standings: Sequence[Standing],
    refusals: Sequence[str],
    files_may_differ: bool = True,
) -> Iterator[Result]:
    """Yield each milestone's result. It is 0 only if the student's own fault accounts for it."""
    runs = [finding.run for _, finding in standings if finding.run]
    in_runs = (doubt_in(run, files_may_differ) for run in runs)
    doubts: list[Doubt] = [*map(refused, refusals), *filter(None, in_runs)]
    states = {standing.finding.state for standing in standings if standing.is_required}
    has_a_fault = bool(states & {State.FAILS, State.UNWRITTEN})
    for milestone, finding in standings:
        goal = f"The milestone is “{milestone.title}”."
        found = [*([prose(finding.note)] if finding.note else []), *blocks_of(finding)]
        if finding.state is State.REACHED:
            yield Result.of(Verdict("passed", f"{milestone.title}."))
        elif doubts:
            yield blank(project, doubts[0].reason, *found)
        elif finding.state is State.FAILS:
            yield Result.of(Verdict("failed", goal, mistake=finding.mistake, appendix=found))
        elif finding.state is State.UNWRITTEN:
            yield Result.of(Verdict("not started", milestone.task, appendix=found))
        elif finding.state is State.WAITS and has_a_fault:
            yield Result.of(Verdict("not started", _WAITS))
        else:
            words = f"{goal} The program may be right or wrong, so a person will mark it."
            remark = f"the check could not read the program for {column_of(project, milestone)}"
            yield Result.of(Verdict("not checked", words, appendix=found), remark=remark)


def _own_output(standings: Sequence[Standing], others: Sequence[Run | None]) -> str:
    """Return the HTML of a real run's dialogue, and of any chart that the program drew.

    The run is that of the last milestone that is reached and has one, or else the first other.
    """
    reached = [finding for _, finding in standings if finding.state is State.REACHED]
    runs = [*(finding.run for finding in reversed(reached)), *others]
    run = next((run for run in runs if run and run.dialogue.shown.strip()), None)
    blocks: list[Block] = [transcript(run.dialogue, _LINES_OF_OUTPUT)] if run else []
    exhibits = (exhibit for _, finding in standings for exhibit in finding.exhibits)
    blocks += dict.fromkeys(exhibit for exhibit in exhibits if _A_CHART in exhibit.html)
    return stack(blocks if len(stack(blocks).html) <= MAX_HTML else blocks[:1]).html
