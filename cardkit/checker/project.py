"""A project is an exercise whose answer is a whole program, and whose verdict lists milestones.

A project declares its milestones, and a function that uses the program as a person would. That
function returns a `Finding` for each milestone that it could try.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import NamedTuple

from cardkit.checker.exercise import Exercise, Kind, only_a_name
from cardkit.report import Block
from cardkit.runner import Run
from cardkit.runner.console import Moment
from cardkit.runner.program import Program
from cardkit.runner.source import Line


@dataclass(frozen=True)
class Milestone:
    """One thing that a finished program does.

    A rubric knows it by its `id`. `title` says it in a few words, such as "Shows three columns",
    and `task` tells a student who has got this far what to write.
    """

    id: str
    title: str
    task: str
    # A way to find the fault, for a program that tries this and gets it wrong.
    hint: str = ""
    is_extra: bool = False
    # A program passes without this one, but not with a wrong one. It earns ordinary points.
    is_optional: bool = False


class State(Enum):
    """How a milestone stands. The value is its line in the verdict's list."""

    REACHED = "✓ {title}"
    FAILS = "✗ {title}: not right yet"
    # The program shows no sign of trying this.
    UNWRITTEN = "○ {title}: still to write"
    # An earlier milestone fails or is unwritten, so this one could not be tried.
    WAITS = "○ {title}: will be tried later"
    # The program may be right, but the check could not read it. This earns no mark, not even 0.
    UNREAD = "? {title}: not checked"


_FAULTS = (State.FAILS, State.UNWRITTEN)


@dataclass(frozen=True)
class Finding:
    """What the check has found about one milestone.

    `words` state what happened and then ask a question, or say what could not be found.
    `mistake` is an id for the cause. If the `run` broke off, its error is shown as well.
    """

    state: State
    words: str = ""
    _: KW_ONLY
    mistake: str | None = None
    # The run whose dialogue is shown, after this `note`, with the `moment` marked. That of a
    # milestone which is reached goes into the printout of a hand-in.
    run: Run | None = None
    note: str = ""
    moment: Moment | None = None
    # The student's lines to look at. `Dialogue.origin` gives the one that printed something.
    lines: Sequence[Line] = ()
    # Tables or pictures. Those of a milestone that is reached are shown with a pass.
    exhibits: Sequence[Block] = ()


REACHED = Finding(State.REACHED)
Findings = Mapping[str, Finding]


class Standing(NamedTuple):
    """A milestone, and what has been found about it."""

    milestone: Milestone
    finding: Finding

    @property
    def is_required(self) -> bool:
        """Whether the program passes only once this is reached."""
        is_left_out = self.milestone.is_optional and self.finding.state is not State.FAILS
        return not (self.milestone.is_extra or is_left_out)


@dataclass(frozen=True)
class Inspection:
    """What a project's check is given. The program has no syntax error, and is not empty."""

    program: Program
    seed: int = 0
    # A long check calls this now and then, with its findings so far and the share that is done.
    report_progress: Callable[[Findings, float], None] = lambda findings, share: None
    # Whether a long check may end at the first failure. Marking needs the later milestones too.
    stops_early: bool = False


@dataclass(frozen=True, kw_only=True)
class ProjectKind(Kind):
    """A whole program, which the task asks to be called `file`."""

    file: str
    milestones: Sequence[Milestone]
    inspect: Callable[[Inspection], Findings]
    # The processor time that marking allows the check, afresh each time that it reports progress.
    seconds: float = 60

    def standings(self, findings: Findings) -> list[Standing]:
        """Pair each milestone with its finding.

        One that has none shares the fate of the last that was missed. It only waits if the
        program is known to be at fault somewhere.
        """
        found = [findings.get(milestone.id) for milestone in self.milestones]
        tried = [
            Standing(step, findings[step.id]) for step in self.milestones if step.id in findings
        ]
        is_at_fault = any(step.is_required and step.finding.state in _FAULTS for step in tried)
        untried, standings = State.WAITS if is_at_fault else State.UNREAD, []
        for milestone, finding in zip(self.milestones, found, strict=True):
            standings.append(Standing(milestone, finding or Finding(untried)))
            if finding and finding.state is State.UNREAD:
                untried = State.UNREAD
            elif finding and finding.state in _FAULTS:
                untried = State.WAITS
        return standings


def project(name: str, kind: ProjectKind, hints: Sequence[str], praise: str) -> Exercise:
    """Declare one of the kit's projects."""
    reference = only_a_name(name)
    return Exercise(reference=reference, hints=hints, praise=praise, puzzle=False, kind=kind)


def column_of(project: str, milestone: Milestone) -> str:
    """Return the name by which a rubric and a sheet of marks know a milestone."""
    return f"{project}.{milestone.id}"


def exercise_of(column: str) -> str:
    """Return the project that a milestone's column belongs to. An exercise's column is its name."""
    return column.partition(".")[0]


def is_a_milestone(column: str) -> bool:
    """Whether one of a rubric's exercises is a milestone of a project."""
    return "." in column


def next_to_mend(standings: Sequence[Standing]) -> Standing | None:
    """Return the milestone that a verdict speaks of. Extra credit matters only if it is tried."""
    required = [standing for standing in standings if standing.is_required]
    missed = [standing for standing in standings if standing.finding.state is not State.REACHED]
    candidates = [
        *(standing for standing in required if standing.finding.state in _FAULTS),
        *(standing for standing in missed if standing.is_required),
        *(standing for standing in missed if standing.milestone.is_optional),
        *(
            standing
            for standing in standings
            if standing.finding.state in _FAULTS
            and (standing.finding.words or standing.finding.run)
        ),
    ]
    return next(iter(candidates), None)
