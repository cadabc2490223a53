"""Name a slip in the code, once an experiment has shown that it matters."""

from collections.abc import Sequence

from cardkit.checker.causes.patterns import FIRST_TURN, Suspect, suspects_in
from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.pointing import hints_on
from cardkit.checker.search.program import Edit
from cardkit.checker.trial import Trial
from cardkit.runner.outside import functions_of
from cardkit.runner.structure import returns_in_first_turn

_MAX_EXAMPLES = 8
_MAX_PASSES = 6


def overruling_slip(inquiry: Inquiry) -> Diagnosis | None:
    """The code shows what the student meant, so advice that goes by its results would be false."""
    if inquiry.traces:
        return slip_in(inquiry, inquiry.failures, overruling=True)
    failures = [trial for trial in inquiry.attempt.failures if trial.objection is not None]
    for function in functions_of(inquiry.attempt.answer):
        running = [trial for trial in failures if trial.run.did_call(function)]
        if running and returns_in_first_turn(function.__code__):
            shown = next((one for one in running if one.value is not None), running[0])
            return Diagnosis("return-in-loop", FIRST_TURN["return"], shown)
    return None


def slip(inquiry: Inquiry) -> Diagnosis | None:
    """A line does not do what it seems to."""
    return slip_in(inquiry, inquiry.failures)


def slip_in(
    inquiry: Inquiry, trials: Sequence[Trial], overruling: bool = False
) -> Diagnosis | None:
    """Return a slip that one of these trials shows. One whose mending cures a case comes first."""
    lab, doubtful = inquiry.lab, list[tuple[Suspect, Edit, Trace]]()
    traces = [trace for trace in inquiry.traces if trace.trial in trials]
    passes = [trace for trace in inquiry.traces if trace.passed][:_MAX_PASSES]
    for suspect in (one for source in lab.sources if traces for one in suspects_in(source)):
        examples = [trace for trace in traces if suspect.fits(trace)][:_MAX_EXAMPLES]
        for edit in suspect.mends if examples and suspect.overrules >= overruling else ():
            if lab.is_spent:
                break
            cured, changed = _effect(lab, edit, examples, [] if suspect.certain else passes)
            if cured:
                return _diagnosis(suspect, edit, cured)
            if changed and suspect.certain and (changed.trial.run.finished or not overruling):
                doubtful.append((suspect, edit, changed))
    for suspect, edit, trace in doubtful:
        repair = inquiry.repair(inquiry.failure)
        if not repair or repair.left or edit.place in (one.place for one in repair.edits):
            return _diagnosis(suspect, edit, trace)
    return None


def _effect(
    lab: Laboratory, edit: Edit, examples: list[Trace], passes: list[Trace]
) -> tuple[Trace | None, Trace | None]:
    """Return the first example that the edit cures without harm, and the first that it changes."""
    changed = None
    with lab.editing(edit) as compiles:
        for before in examples if compiles else ():
            try:
                after = lab.run(before.trial.case)
            except Exception:  # A judge may choke on an edit's result.
                continue
            if after.passed:
                return (before if all(lab.passes(t.trial.case) for t in passes) else None), None
            crash = after.trial.run.crash
            if crash and crash.kind == "TypeError" and crash.lines[-1:] == [edit.line]:
                return None, None  # The edit itself makes no sense.
            if not after.ends_like(before):
                changed = changed or before
    return None, changed


def _diagnosis(suspect: Suspect, edit: Edit, trace: Trace) -> Diagnosis:
    pointer = Pointer([edit.line], hints=hints_on(edit))
    return Diagnosis(suspect.id, suspect.words, trace.trial, pointer)
