"""Name a slip in the code, once an experiment has shown that it matters."""

from collections.abc import Sequence

from cardkit.checker.case import Case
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
    passes = [trace.trial.case for trace in inquiry.traces if trace.passed]
    for suspect in (one for source in lab.sources if traces for one in suspects_in(source)):
        examples = [trace for trace in traces if suspect.fits(trace)][:_MAX_EXAMPLES]
        for edit in suspect.mends if examples and suspect.overrules >= overruling else ():
            if lab.is_spent:
                break
            cured, changed = _effect(lab, edit, examples)
            if cured and _harms_none(lab, edit, passes):
                if suspect.certain or suspect.overrules or len(cured) == len(examples):
                    return _diagnosis(suspect, edit, cured[0])
                doubtful.append((suspect, edit, cured[0]))
            elif suspect.certain:
                shown = [t for t in cured + changed if t.trial.run.finished or not overruling]
                doubtful += [(suspect, edit, trace) for trace in shown[:1]]
    for suspect, edit, trace in doubtful:
        repair = inquiry.repair(inquiry.failure)
        if not repair or repair.left or edit.place in (one.place for one in repair.edits):
            return _diagnosis(suspect, edit, trace)
    return None


def _effect(lab: Laboratory, edit: Edit, examples: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """Return the examples that the edit cures, and the others whose outcome it changes."""
    cured, changed = [], []
    with lab.editing(edit) as compiles:
        for before in examples if compiles else ():
            try:
                after = lab.run(before.trial.case)
            except Exception:  # A judge may choke on an edit's result.
                continue
            crash = after.trial.run.crash
            if crash and crash.kind == "TypeError" and crash.lines[-1:] == [edit.line]:
                return [], []  # The edit itself makes no sense.
            if after.passed:
                cured.append(before)
            elif not after.ends_like(before):
                changed.append(before)
    return cured, changed


def _harms_none(lab: Laboratory, edit: Edit, passes: list[Case]) -> bool:
    with lab.editing(edit):
        return all(not lab.is_spent and lab.passes(case) for case in passes)


def _diagnosis(suspect: Suspect, edit: Edit, trace: Trace) -> Diagnosis:
    pointer = Pointer([edit.line], hints=hints_on(edit))
    return Diagnosis(suspect.id, suspect.words, trace.trial, pointer)
