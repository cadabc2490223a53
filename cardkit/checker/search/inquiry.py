"""All the evidence on one failing attempt. Each piece is gathered when it is first asked for."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.diagnosis import MAX_LINES, Pointer
from cardkit.checker.exercise import Exercise
from cardkit.checker.search.laboratory import ALLOWANCE, Laboratory, Trace
from cardkit.checker.search.program import Edit
from cardkit.checker.search.repair import Repair, find_repair
from cardkit.checker.search.shrinking import shrunk
from cardkit.checker.trial import Trial
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.source import Line


class Inquiry:
    """`course` holds the exercises that the answer may build on. `search` allows edits."""

    def __init__(
        self, attempt: Attempt, course: Mapping[str, Exercise], search: bool = True
    ) -> None:
        self.attempt, self.course, self.exercise = attempt, course, attempt.exercise
        self.lab = Laboratory(attempt, set(course) - {self.exercise.reference.__name__}, search)
        self._repairs: dict[Trial, Repair | None] = {}

    @contextmanager
    def experimenting(self) -> Iterator[None]:
        """Finish the cases themselves. Every call in the block is then an experiment."""
        try:
            self.attempt.failures  # noqa: B018
        except Exception as fault:
            self.attempt.faults.append(fault)
        with experiment(self.attempt.outside):
            yield

    @cached_property
    def failures(self) -> list[Trial]:
        """The trials that a verdict may show, the best first. That one may have been shrunk."""
        failures = self.attempt.failures
        smaller = shrunk(self.lab, failures[0])
        return [smaller, *failures] if smaller else failures

    @property
    def failure(self) -> Trial:
        """The trial to show, unless a cause is seen better in another."""
        return self.failures[0]

    @cached_property
    def traces(self) -> list[Trace]:
        """The traces of the failures and then of the passes, as far as half the allowance goes.

        There are none if the answer cannot be edited, or does not do the same again.
        """
        lab, traces = self.lab, list[Trace]()
        passes = [trial for trial in self.attempt.trials if trial.passed]
        trials = [*self.failures[:3], *passes, *self.failures[3:]]
        if self.failure.case in self._too_dear or not lab.sources:
            return []
        for trial in (one for one in trials if one.case not in self._too_dear):
            if traces and (lab.left < ALLOWANCE // 2 or lab.is_spent):
                break
            try:
                trace = lab.trace(trial)
            except InconclusiveError:
                return []
            if trace.passed == trial.passed:
                traces.append(trace)
            elif trace.passed:
                return []
        return traces

    @cached_property
    def _too_dear(self) -> set[Case]:
        return {trial.case for trial in self.attempt.trials if trial.stage.effort >= ALLOWANCE}

    @property
    def saw_every_case(self) -> bool:
        """Whether there is a trace of each case."""
        return {trace.trial.case for trace in self.traces}.issuperset(self.attempt.cases)

    def repair(self, shown: Trial) -> Repair | None:
        """Return a repair that mends this trial too."""
        if shown not in self._repairs:
            whole = [one for one in self._repairs.values() if one and not one.left]
            if whole or not self.traces or self.lab.is_spent or shown.case in self._too_dear:
                return whole[0] if whole else None
            known = self._too_dear | {shown.case, *(trace.trial.case for trace in self.traces)}
            untried = [case for case in self.attempt.cases if case not in known]
            found = find_repair(self.lab, self.lab.trace(shown), self.traces, untried)
            self._repairs[shown] = found and replace(found, tried_on_all=not self._too_dear)
        return self._repairs[shown]


_QUESTION = "What does it do in the call above, and what should it do?"
_MAX_QUOTE = 70


def point(inquiry: Inquiry, trial: Trial) -> Pointer:
    """Return the best evidence on where this trial goes wrong. It may have no lines."""
    repair = inquiry.repair(trial)
    harm = _harm(inquiry, trial)
    stop = _where_it_stopped(trial)
    if repair and not repair.left:
        pointer = _at_repair(repair, inquiry.lab.trace(trial))
    elif harm or stop:
        return harm or stop or Pointer()
    else:
        trace = inquiry.lab.trace(trial) if repair else None
        pointer = (
            _at_repair(repair, trace) if repair and trace else _run_only_by_failures(inquiry, trial)
        )
    lines = list(pointer.lines)
    for other in (harm, stop):
        if other and len(lines) < MAX_LINES and other.lines[0] not in lines:
            lines.append(other.lines[0])
            pointer = replace(pointer, question=f"{other.question} {pointer.question}".strip())
    return replace(pointer, lines=lines)


def hints_on(edit: Edit) -> list[str]:
    """Narrow a line down to the expression, and then to the kind of change."""
    line = edit.line
    place = f"line {line.number} of `{line.function}`"
    if isinstance(edit.node, ast.stmt):
        return [f"On {place}, look at the statement as a whole: `{line.text}`", edit.kind.words]
    return [f"On {place}, look at `{_quoted(edit, line)}`.", edit.kind.words]


def _quoted(edit: Edit, line: Line) -> str:
    text = edit.source.quote(edit.node) or line.text
    return text if len(text) <= _MAX_QUOTE else f"{text[:_MAX_QUOTE]} …"


def _at_repair(repair: Repair, shown: Trace) -> Pointer:
    lines = list(dict.fromkeys(edit.line for edit in repair.edits))
    if repair.together:
        lines.sort(key=lambda line: line.number)
    first, last = (f"line {line.number}" for line in (lines[0], lines[-1]))
    effect = "make every case pass" if repair.tried_on_all else "mend this call"
    if repair.left:
        words = f"A small change to {first} would mend this call, though not all the others."
    elif len(lines) == 1:
        change = "Two small changes" if repair.together else "A small change"
        words = f"{change} to {first} would {effect}."
    elif repair.together:
        words = f"Small changes to both {first} and {last} would {effect}."
    else:
        words = f"A small change to {first} would {effect}. So would one to {last} instead."
    question = _QUESTION if len(lines) == 1 else _QUESTION.replace("does it", "does each")
    if len(lines) == 1 and repair.edits[0].place not in shown.places:
        words, question = f"The call above never gets to {first}.", "Should it? What keeps it away?"
    edits = repair.edits if repair.together else repair.edits[:1]
    return Pointer(lines, f"{words} {question}", [one for edit in edits for one in hints_on(edit)])


def _where_it_stopped(trial: Trial) -> Pointer | None:
    """The account of the failure shows this line in any case, so it needs no question."""
    lines, crash = [line for line in trial.run.lines[-1:] if line.text], trial.run.crash
    if not lines:
        return None
    if not crash or crash.expression in ("", lines[0].text):
        return Pointer(lines)
    hint = f"On line {lines[0].number}, the error comes from `{crash.expression}`."
    return Pointer(lines, hints=[f"{hint} What does each name in it hold at that moment?"])


def _harm(inquiry: Inquiry, trial: Trial) -> Pointer | None:
    if not inquiry.traces or not trial.stage.harm(trial, {}):
        return None
    found = inquiry.lab.harmful_line(trial)
    return Pointer([found[0]], f"Line {found[0].number} {found[1]}.") if found else None


def _run_only_by_failures(inquiry: Inquiry, trial: Trial) -> Pointer:
    """Point at where the failing calls leave the path of the passing ones, if they all do."""
    passes = [trace for trace in inquiry.traces if trace.passed]
    failures = [trace for trace in inquiry.traces if not trace.passed]
    if len(passes) < max(2, len(failures) / 2) or not inquiry.saw_every_case:
        return Pointer()
    innocent = {place for trace in passes for place in trace.places}
    for place in inquiry.lab.trace(trial).path:
        most = 2 * sum(place in trace.places for trace in failures) > len(failures)
        if most and place not in innocent and (line := inquiry.lab.line_at(place)):
            words = f"Every call that gets to line {line.number} goes wrong."
            return Pointer([line], f"{words} Should this call get there? If so, is the line right?")
    return Pointer()
