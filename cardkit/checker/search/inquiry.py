"""Gather the evidence on one failing attempt, and choose the lines that its verdict points at."""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import Case
from cardkit.checker.diagnosis import Pointer
from cardkit.checker.exercise import Exercise
from cardkit.checker.search.laboratory import ALLOWANCE, Laboratory, Trace
from cardkit.checker.search.program import Edit
from cardkit.checker.search.record import MAX_STEPS, Record, recording
from cardkit.checker.search.repair import Repair, find_repair
from cardkit.checker.search.shrinking import shrunk
from cardkit.checker.trial import Trial
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.source import Line
from cardkit.runner.variables import functions_of

_MAX_LINES, _MAX_QUOTE = 2, 70
_STEPS_OF_AN_ENDLESS_RUN = 120


class Inquiry:
    """What a cause may ask about a failing attempt. Each piece is gathered when first needed.

    `course` holds the exercises that the answer may build on. `search` allows edits. If the
    course `has_secrets`, the student may never have seen the reference's docstring.
    """

    def __init__(
        self,
        attempt: Attempt,
        course: Mapping[str, Exercise],
        search: bool = True,
        has_secrets: bool = False,
    ) -> None:
        self._has_secrets = has_secrets
        self.attempt, self.course, self.exercise = attempt, course, attempt.exercise
        self.lab = Laboratory(attempt, set(course) - {self.exercise.reference.__name__}, search)
        self._repairs: dict[Trial, Repair | None] = {}
        self._records: dict[Trial, Record] = {}
        self._is_thorough = False

    def go_further(self) -> None:
        """From now on, look for larger repairs too. That is worth it only if no cause is known."""
        self._is_thorough = True
        found = self._repairs.items()
        self._repairs = {trial: repair for trial, repair in found if repair and not repair.left}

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
        """The trials that a verdict may show, the best first.

        That is the smallest of those that fail as most do, and it may have been shrunk.
        """
        failures = self.attempt.failures
        shares = Counter(trial.manner for trial in failures)
        failures.sort(key=lambda trial: -shares[trial.manner])
        smaller = shrunk(self.lab, failures[0])
        return [smaller, *failures] if smaller else failures

    @property
    def failure(self) -> Trial:
        """The trial to show, unless a cause is seen better in another."""
        return self.failures[0]

    @cached_property
    def passes(self) -> list[Trial]:
        """The trials that pass."""
        return [trial for trial in self.attempt.trials if trial.passed]

    @property
    def parameter_names(self) -> list[str]:
        """The reference's parameters, under the student's own names as far as there are any."""
        names = list(self.exercise.signature)
        for function in functions_of(self.attempt.answer)[:1]:
            own = function.__code__.co_varnames[: function.__code__.co_argcount]
            names[: len(own)] = own
        return names

    def may_quote(self, words: str) -> bool:
        """Whether a verdict may quote words. Secret ones must be in the answer's docstring."""
        answer = self.attempt.answer
        own = (thing.__doc__ for thing in (answer, *functions_of(answer)))
        known = " ".join(" ".join(text for text in own if type(text) is str).split())
        return not self._has_secrets or words in known

    @cached_property
    def traces(self) -> list[Trace]:
        """The traces of the failures and then of the passes, as far as half the allowance goes.

        There are none if the answer cannot be edited, or does not do the same again.
        """
        lab, traces = self.lab, list[Trace]()
        trials = [*self.failures[:3], *self.passes, *self.failures[3:]]
        if self.failure.case in self._too_dear or not lab.sources:
            return []
        for trial in (trial for trial in trials if trial.case not in self._too_dear):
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

    def record(self, trial: Trial) -> Record | None:
        """Return None if the call is too long to follow, or does not do the same again."""
        made = self._recorded(trial)
        if not made or not made.steps or made.is_cut != bool(trial.run.halt):
            return None
        return replace(made, trial=trial) if made.is_cut or made.trial.ends_like(trial) else None

    def _recorded(self, trial: Trial) -> Record | None:
        if not trial.run.halt and len(self.lab.trace(trial).path) > MAX_STEPS:
            return None
        if trial not in self._records:
            with recording(self.lab) as record:
                most = _STEPS_OF_AN_ENDLESS_RUN if trial.run.halt else MAX_STEPS
                self._records[trial] = record(trial.case, most)
        return self._records[trial]

    def known_repair(self, shown: Trial) -> Repair | None:
        """Return the repair of a trial, if one has been found already."""
        repairs = filter(None, self._repairs.values())
        whole = (repair for repair in repairs if not repair.left or repair.case is shown.case)
        return self._repairs.get(shown) or next(whole, None)

    def repair(self, shown: Trial) -> Repair | None:
        """Return a repair that mends this trial too."""
        if (known := self.known_repair(shown)) or shown in self._repairs:
            return known
        if not self.traces or self.lab.is_spent or shown.case in self._too_dear:
            return None
        seen = self._too_dear | {shown.case, *(trace.trial.case for trace in self.traces)}
        untried = [case for case in self.attempt.cases if case not in seen]
        if record := self._recorded(shown):
            record.note_types()
        repair = find_repair(
            self.lab, self.lab.trace(shown), self.traces, untried, self._is_thorough
        )
        self._repairs[shown] = repair and replace(repair, tried_on_all=not self._too_dear)
        return self._repairs[shown]


def point(inquiry: Inquiry, trial: Trial) -> Pointer:
    """Return the best evidence on where this trial goes wrong. It may have no lines."""
    repair = inquiry.repair(trial)
    sightings = [seen for seen in (_harm(inquiry, trial), _where_it_stopped(trial)) if seen]
    if sightings and (not repair or repair.left or repair.edits[0].kind.is_large):
        return sightings[0]
    if not repair or repair.may_be_luck:
        return _run_only_by_failures(inquiry, trial)
    pointer = _at_repair(repair, inquiry.lab.trace(trial))
    for seen in sightings:
        if len(pointer.lines) < _MAX_LINES and seen.lines[0] not in pointer.lines:
            question = f"{seen.question} {pointer.question}".strip()
            pointer = Pointer([*pointer.lines, seen.lines[0]], question, pointer.hints)
    return pointer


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
    if len(lines) == 1 and repair.edits[0].place not in shown.places:
        question = f"The call above never gets to line {lines[0].number}."
        question += " Should it? What keeps it away?"
    else:
        subject = "it" if len(lines) == 1 else "each"
        question = _effect_of(repair, lines)
        question += f" What does {subject} do in the call above, and what should it do?"
    edits = repair.edits if repair.together else repair.edits[:1]
    return Pointer(lines, question, [hint for edit in edits for hint in hints_on(edit)])


def _effect_of(repair: Repair, lines: list[Line]) -> str:
    first, last = f"line {lines[0].number}", f"line {lines[-1].number}"
    effect = "make every case pass" if repair.tried_on_all else "mend this call"
    if repair.left:
        return f"A small change to {first} would mend this call, though not all the others."
    if len(lines) == 1:
        change = "Two small changes" if repair.together else "A small change"
        return f"{change} to {first} would {effect}."
    if repair.together:
        return f"Small changes to both {first} and {last} would {effect}."
    return f"A small change to {first} would {effect}. So would one to {last} instead."


def _where_it_stopped(trial: Trial) -> Pointer | None:
    """The verdict shows this line in any case, so it needs no question."""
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
    line, harm = inquiry.lab.harmful_line(trial)
    return Pointer([line], f"Line {line.number} {harm}.") if line else None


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
