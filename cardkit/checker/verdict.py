"""The outcome of a check, as data, and the one place where that data is put into words.

To add something to a verdict, give `Verdict` a field, and `_wording` a section that shows it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import Enum
from typing import Literal, NamedTuple, Self

from cardkit.checker.causes.outside import EARLIER_ANSWER
from cardkit.checker.causes.raising import ABOUT_THE_ERROR
from cardkit.checker.causes.runs import CHANGES_ARGUMENT
from cardkit.checker.comparison import compared_values, given_files
from cardkit.checker.diagnosis import Diagnosis, Telling, general_cause
from cardkit.checker.faults import describe_fault
from cardkit.checker.headway import Headway, Marks, Measure, Score, score_of_cases
from cardkit.checker.mistake import Mistake
from cardkit.checker.project import Finding, Standing, State, next_to_mend
from cardkit.checker.replay import Replay
from cardkit.checker.trial import Trial
from cardkit.report import (
    BAD,
    GOOD,
    NEUTRAL,
    Block,
    Report,
    breakdown,
    checklist,
    folded,
    notes,
    prose,
    tip,
    transcript,
    transcript_of,
    verbatim,
)
from cardkit.runner import Halt, Run
from cardkit.runner.console import Moment
from cardkit.runner.source import Line

Status = Literal["passed", "failed", "not started", "not checked"]

_USES_REFERENCE = general_cause(
    "uses-reference",
    "This is the kit's own version of the exercise, or it hands the work to that version. "
    "Write your own. If you have, an `import` has replaced it: run the cell with your code again.",
)
USES_REFERENCE = Mistake(_USES_REFERENCE.id, _USES_REFERENCE.words)
_COLOURS = {"passed": GOOD, "failed": BAD, "not started": NEUTRAL, "not checked": NEUTRAL}
_LEADS = {
    "passed": "✓ Passed.",
    "failed": "Not yet.",
    "not started": "Not started.",
    "not checked": "Not checked.",
}
_SO_FAR = (
    "Nothing is wrong in what could be tried here. Some of the tests would give the answer away, "
    "so your instructor has kept them, and marking will try more. Test your code on examples of "
    "your own."
)
_SHORT_DIALOGUE, _DIALOGUE_UP_TO_A_MOMENT, _LONG_DIALOGUE = 12, 30, 60


class MethodState(Enum):
    """How one method of a class stands. The value is its line in the verdict's list."""

    WORKS = "✓ `{name}` works"
    WORKS_SO_FAR = "✓ `{name}` works so far, and will be tried further once `{other}` works"
    FAILS = "✗ `{name}` does not work yet"
    SUSPECTED = "? `{name}` may be the cause, since it is tried together with `{other}`"
    IN_DOUBT = "? `{name}` gives a wrong result, though the cause may be in `{other}`"
    UNWRITTEN = "○ `{name}` is still to write"
    WAITS = "○ `{name}` will be tried once `{other}` works"
    TRIED_LATER = "○ `{name}` will be tried together with a later method"
    UNTRIED = "○ `{name}` could not be tried without the methods that do not work yet"


class MethodStatus(NamedTuple):
    """A method's state, and the `other` method that some states refer to."""

    state: MethodState
    other: str = ""

    @property
    def works(self) -> bool:
        """Whether the method has passed all that it could be tried on."""
        return self.state in (MethodState.WORKS, MethodState.WORKS_SO_FAR)


@dataclass(frozen=True, repr=False, eq=False)
class Verdict(Report):
    """The outcome of a check. It is true only if the answer passed.

    A verdict is immutable. `dataclasses.replace` gives another, which is worded afresh.
    """

    status: Status
    # The first sentence: the praise, the call that failed, or why nothing was tried.
    summary: str = ""
    _: KW_ONLY

    # The cause: its id, what it means, and for a class the method to blame.
    mistake: str | None = None
    explanation: str = ""
    culprit: str | None = None

    # The evidence: the failing trial, and the student's lines at which it broke off.
    trial: Trial | None = None
    traceback: Sequence[Line] = ()
    # The expected values beside the answer's, and pictures too large to stand before the cause.
    values: Sequence[Block] = ()
    exhibits: Sequence[Block] = ()
    # Passing trials whose dialogue is worth seeing.
    showcases: Sequence[Trial] = ()
    methods: Mapping[str, MethodStatus] = field(default_factory=dict)
    # How each milestone of a whole program stands.
    milestones: Sequence[Standing] = ()

    # Whether it has passed only as far as a release could tell.
    is_provisional: bool = False

    # What a record of the failing call shows.
    telling: Telling = Telling()

    # Where to look: the lines, a question about them, and what `hint` can add.
    code_lines: Sequence[Line] = ()
    # Whether the fault is known to be in those lines, and not only to show in them.
    is_located: bool = False
    question: str = ""
    hints: Sequence[str] = ()
    # What to write next, in a class that is right as far as it goes.
    next_step: str = ""
    # The exercise of the method that this is about.
    next_part: str = ""
    replay: Replay | None = None
    # How it has got further than the student's check before it.
    headway: Headway | None = None

    # Exceptions in the check itself.
    faults: Sequence[BaseException] = ()
    notes: Sequence[str] = ()
    # Whatever a caller adds at the very end, such as a picture for the marker.
    appendix: Sequence[Block] = ()
    # Identifies the code that was checked.
    fingerprint: str = ""
    # Whether the reader can run another cell, as the tips suggest.
    in_notebook: bool = True
    # Whether buttons will follow it, which hide the tips that they stand for.
    has_buttons: bool = False

    def __post_init__(self) -> None:
        # Wording cannot wait until display, when a student's own `len` may be back in force.
        blocks = [block for block in _wording(self) if self.in_notebook or not block.is_tip]
        object.__setattr__(self, "blocks", blocks)
        object.__setattr__(self, "colour", _COLOURS[self.status])

    @classmethod
    def from_diagnosis(cls, diagnosis: Diagnosis) -> Self:
        """Return the verdict on a failing trial. This may run the reference."""
        trial, pointer = diagnosis.trial, diagnosis.pointer
        return cls(
            "failed",
            str(trial),
            mistake=diagnosis.id,
            explanation=diagnosis.explanation,
            culprit=diagnosis.culprit,
            trial=trial,
            traceback=trial.run.lines,
            values=list(trial.stage.outcome(trial, compared_values(trial))),
            exhibits=list(trial.stage.exhibits(trial)),
            telling=diagnosis.telling,
            code_lines=pointer.lines,
            is_located=pointer.is_proven,
            question=pointer.question,
            hints=pointer.hints,
        )

    @classmethod
    def from_milestones(cls, standings: Sequence[Standing], praise: str) -> Self:
        """Return the verdict on a whole program. Extra credit has no say in whether it passes."""
        standing = next_to_mend(standings)
        if not standing or not standing.is_required:
            return cls("passed", praise, milestones=standings)
        finding, hint = standing.finding, standing.milestone.hint
        return cls(
            "not checked" if finding.state is State.UNREAD else "failed",
            mistake=finding.mistake,
            milestones=standings,
            code_lines=(finding.run and finding.run.lines) or finding.lines,
            hints=[hint] if hint and finding.state is State.FAILS else (),
        )

    @property
    def lines(self) -> list[int]:
        """The numbers of the lines that it points at, as their cell counts them."""
        return [line.number for line in self.code_lines]

    @property
    def hint_topic(self) -> str:
        """The name of the exercise or method whose hints bear on a failing or missing call."""
        if not self.trial or self.mistake == EARLIER_ANSWER.id:
            return self.next_part
        exercise = self.trial.exercise
        return f"{exercise.reference.__name__}.{self.culprit}" if self.culprit else exercise.name

    def score(self) -> Score:
        """Return how far a failing answer has got. It is empty if that cannot be told."""
        if self.status != "failed" or self.faults:
            return {}
        if self.milestones:
            reached: Marks = {
                milestone.id: None
                if finding.state is State.UNREAD
                else finding.state is State.REACHED
                for milestone, finding in self.milestones
                if not milestone.is_extra
            }
            return {Measure.MILESTONES: reached}
        working: Marks = {name: status.works for name, status in self.methods.items()}
        cases = score_of_cases(self.replay.attempt) if self.trial and self.replay else {}
        return {Measure.METHODS: working, **cases}

    def step_through(self) -> object:
        """Run the call that went wrong line by line. After a pass, run one that went right."""
        if self.replay:
            return self.replay.open()
        return Report([prose("This verdict has no call to step through.")])

    def with_notes(self, *more: str) -> Self:
        """Return the verdict with further notes. Empty ones are not shown."""
        return replace(self, notes=[*self.notes, *more]) if any(more) else self

    def for_a_page(self) -> Self:
        """Return the verdict without the tips to run another cell."""
        return replace(self, in_notebook=False)

    def _repr_mimebundle_(self, **options: object) -> tuple[dict[str, str], dict[str, object]]:
        """A saved pass says which code it was for, so that marking can tell if that has changed."""
        return {}, {"cardkit": {"code": self.fingerprint}} if self and self.fingerprint else {}

    def __bool__(self) -> bool:
        return self.status == "passed"


def refusal(mistake: Mistake) -> Verdict:
    """Return the verdict on an answer whose results do not matter."""
    return Verdict("failed", mistake.explanation, mistake=mistake.id)


def not_checked(fault: BaseException) -> Verdict:
    """Return the verdict of a check that could not tell whether the answer is right."""
    return Verdict("not checked", faults=[fault])


def _wording(verdict: Verdict) -> Iterator[Block]:
    """Yield the sections of a verdict, from top to bottom. Each is left out if it has no data."""
    yield from _opening(verdict)
    yield from _showcases(verdict)
    if verdict.trial:
        yield from _what_happened(verdict, verdict.trial)
        yield from map(prose, _findings(verdict, verdict.trial))
    yield from _milestones(verdict) if verdict.milestones else _cause_and_lines(verdict)
    if verdict.headway:
        yield prose(str(verdict.headway))
    if verdict.trial:
        yield from _tips(verdict, verdict.trial)
    if verdict.next_step:
        yield prose(verdict.next_step, "Next:")
    yield from verdict.exhibits
    yield from _first_fault(verdict)
    yield from notes(verdict.notes)
    yield from verdict.appendix


def _opening(verdict: Verdict) -> list[Block]:
    """A class's methods are listed after the praise, or before what failed."""
    summary = [prose(verdict.summary, _LEADS[verdict.status])] if verdict.summary else []
    if verdict.is_provisional:
        summary = [prose(_SO_FAR, "✓ Passed so far.")]
    if not verdict.methods:
        return summary
    listing = checklist(
        [
            status.state.value.format(name=name, other=status.other)
            for name, status in verdict.methods.items()
        ]
    )
    if verdict:
        return [*summary, listing]
    working = sum(status.works for status in verdict.methods.values())
    return [prose("", f"{working} of {len(verdict.methods)} methods work."), listing, *summary]


def _milestones(verdict: Verdict) -> Iterator[Block]:
    """List the milestones of a whole program, and then speak of the one that comes next."""
    standings = verdict.milestones
    if not verdict.summary:
        states = [finding.state for milestone, finding in standings if not milestone.is_extra]
        count = f"{states.count(State.REACHED)} of {len(states)} milestones are reached."
        yield prose(count, _LEADS[verdict.status])
    yield checklist(
        [
            finding.state.value.format(title=milestone.title)
            + (" (extra credit)" if milestone.is_extra else "")
            for milestone, finding in standings
        ]
    )
    if standing := next_to_mend(standings):
        milestone, finding = standing
        if finding.state is State.UNWRITTEN:
            yield prose(milestone.task, "Next:")
        else:
            yield prose(finding.note, f"{milestone.title}.")
        yield from blocks_of(finding)
    if verdict:
        reached = (finding for _, finding in standings if finding.state is State.REACHED)
        yield from (exhibit for finding in reached for exhibit in finding.exhibits)


def blocks_of(finding: Finding) -> Iterator[Block]:
    """Show the dialogue up to the wrong moment, or to its end, and then what is wrong there."""
    run = finding.run
    if run and (run.dialogue.shown.strip() or run.dialogue.replies):
        yield _dialogue_up_to(run, finding.moment)
    yield from finding.exhibits
    broke_off = run and not run.finished and run.halt is not Halt.INPUT
    if run and broke_off:
        yield from breakdown(run)
    if finding.words:
        yield prose(finding.words)
    if not broke_off:
        yield from (verbatim(str(line)) for line in finding.lines)


def _dialogue_up_to(run: Run, moment: Moment | None) -> Block:
    if run.endless and not moment:
        return transcript_of(run)
    moment = moment or (Moment(-1) if run.crash else None)
    return transcript(run.dialogue, _DIALOGUE_UP_TO_A_MOMENT if moment else _LONG_DIALOGUE, moment)


def _showcases(verdict: Verdict) -> Iterator[Block]:
    for trial in verdict.showcases:
        dialogue = transcript(trial.run.dialogue)
        blocks = [prose(trial.case.note), dialogue] if trial.case.note else [dialogue]
        if dialogue.text.count("\n") < _SHORT_DIALOGUE:
            yield from blocks
        else:
            yield folded("See one of the runs", blocks)


def _what_happened(verdict: Verdict, trial: Trial) -> Iterator[Block]:
    run = trial.run
    if trial.case.note:
        yield prose(trial.case.note)
    yield from given_files(trial.case)
    output_is_the_result = trial.exercise.kind.prints and run.finished and not trial.case.raises
    if trial.asked or (trial.printed.strip() and not output_is_the_result):
        yield prose("The dialogue:" if trial.asked else "Your code printed:")
        yield transcript_of(run, _LONG_DIALOGUE if trial.case.typed else _SHORT_DIALOGUE)
    yield from verdict.values
    if error := [str(part) for part in (*verdict.traceback, run.crash) if part]:
        yield verbatim("\n".join(error))


def _findings(verdict: Verdict, trial: Trial) -> list[str]:
    """A cause replaces the general words, but not an exception's meaning or a judge's finding."""
    run, is_told = trial.run, bool(verdict.telling.facts)
    if run.halt and is_told:
        return ["Your code did not finish, so it was stopped."]
    if run.crash:
        is_explained = (is_told and verdict.question) or verdict.mistake in ABOUT_THE_ERROR
        return [] if is_explained else [run.trouble]
    if run.halt and not verdict.mistake:
        return [run.trouble]
    return [] if trial.merely_differs and (verdict.mistake or is_told) else _objection(trial)


def _objection(trial: Trial) -> list[str]:
    if trial.merely_differs and trial.exercise.accept and trial.exercise.has_several_answers:
        return ["Your result is none of the right ones."]
    return [str(trial.objection)] if isinstance(trial.objection, str) else []


def _cause_and_lines(verdict: Verdict) -> Iterator[Block]:
    """The lines stand before their question. Without one, the explanation is about them."""
    trial = verdict.trial
    lines = [verbatim(str(line)) for line in verdict.code_lines if line not in verdict.traceback]
    lines_come_last = bool(verdict.question or verdict.telling.facts)
    if not lines_come_last:
        yield from lines
    already_said = _findings(verdict, trial) if trial else []
    if verdict.explanation and verdict.explanation not in already_said:
        yield prose(verdict.explanation)
    changes_argument = trial and trial.changed_argument and not trial.run.halt
    if changes_argument and verdict.mistake != CHANGES_ARGUMENT.id:
        yield prose("This call also changes what it was given, which the caller still needs.")
    if lines_come_last:
        yield from lines
        yield from _evidence_and_question(verdict)


def _evidence_and_question(verdict: Verdict) -> Iterator[Block]:
    telling = verdict.telling
    if telling.facts:
        yield prose(telling.facts)
        yield from telling.picture
    if verdict.question:
        yield prose(verdict.question)
    if telling.has_more:
        yield prose("After this, there seems to be more to mend, so check again.")


def _tips(verdict: Verdict, trial: Trial) -> Iterator[Block]:
    if name := verdict.hint_topic:
        call = f'hint("{name}")' if trial.exercise.method else f"hint({name})"
        yield tip("For a nudge", call, verdict.has_buttons)
    call = f"check({trial.exercise.reference.__name__}).step_through()"
    yield tip("To watch this call line by line", call, verdict.has_buttons)


def _first_fault(verdict: Verdict) -> Iterator[Block]:
    if not verdict.faults:
        return
    lead, cost = "Note:", "The result above stands, but a cause may have been missed."
    if verdict.status == "not checked":
        lead = _LEADS[verdict.status]
        cost = "Your answer may be right or wrong, and the other exercises still work."
    words = f"The check is at fault, and not your code. {cost} Show your instructor this:"
    yield prose(words, lead)
    yield verbatim(describe_fault(verdict.faults[0]))
