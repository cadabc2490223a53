"""Examine a class one method at a time."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from random import Random

from cardkit.checker.case import SHOWS_NOTHING, Case
from cardkit.checker.exercise import Exercise, Function, MethodKind
from cardkit.checker.parameters import wrong_method_parameters
from cardkit.checker.verdict import USES_REFERENCE, MethodState, MethodStatus, Verdict, refusal
from cardkit.runner.inspection import is_unwritten
from cardkit.runner.variables import functions_of

TryCases = Callable[[Exercise, Function, bool], Verdict]
"""Gives the verdict on one part. The flag says whether a failure there will be the one shown."""


def method_by_method(
    exercise: Exercise, answer: Function, seed: int, try_cases: TryCases
) -> Verdict:
    """List how each method stands, and explain the first that fails."""
    survey = _Survey(answer, try_cases)
    cases = {part: list(part.cases(Random(seed))) for part in exercise.parts}
    for part, own in cases.items():
        others = [case for other in cases if other is not part for case in cases[other]]
        assert isinstance(part.kind, MethodKind)
        survey.examine(replace(part, kind=replace(part.kind, other_cases=others)), own)
    for verdict in survey.verdicts:
        if verdict.mistake == USES_REFERENCE.id:
            return verdict
    if len(survey.usable) == len(exercise.parts):
        verdict = survey.passed(exercise.praise)
    else:
        verdict = survey.next_to_write() if all(survey.verdicts) else survey.first_failure()
    # A list of one method would tell the student nothing.
    return verdict if len(exercise.parts) > 1 else replace(verdict, methods={})


class _Survey:
    """Keeps track of how the methods stand, while they are examined in the order of the parts."""

    def __init__(self, answer: Function, try_cases: TryCases) -> None:
        self._answer, self._try_cases = answer, try_cases
        self.verdicts: list[Verdict] = []
        # The methods that later cases may call.
        self.usable: set[str] = set()
        self._standing: dict[str, MethodStatus] = {}
        self._unwritten: list[Exercise] = []
        # Those that have run to their end, though no case has yet shown what they did.
        self._unproven: set[str] = set()
        # Those whose work only ever shows through other methods.
        self._indirect: set[str] = set()
        # For each of these two kinds, the first method that has failed beside it.
        self._failed_beside: dict[str, str] = {}

    def examine(self, part: Exercise, cases: list[Case]) -> None:
        """Try a method on those of its cases that need only usable methods."""
        name, method = part.method[0], method_of(self._answer, part)
        ready = [case for case in cases if self.usable.issuperset(case.needs)]
        lacking = [need for case in cases for need in case.needs if need not in self.usable]
        if name != "__init__" and not is_written(self._answer, part):
            self._unwritten.append(part)
            self._standing[name] = MethodStatus(MethodState.UNWRITTEN)
        elif cases and not ready:
            self._standing[name] = MethodStatus(MethodState.WAITS, lacking[0])
        elif ready and (mistake := wrong_method_parameters(part, method)):
            self.verdicts.append(refusal(mistake))
            self._standing[name] = MethodStatus(MethodState.FAILS)
        else:
            self._try(part, ready, lacking)

    def _try(self, part: Exercise, ready: list[Case], lacking: list[str]) -> None:
        assert isinstance(part.kind, MethodKind)
        name = part.method[0]
        suspects = self._doubtful & {need for case in ready for need in case.needs}
        part = replace(part, cases=lambda rng: ready, kind=replace(part.kind, suspects=suspects))
        is_first = all(self.verdicts)
        verdict = self._try_cases(part, self._answer, is_first) if ready else Verdict("passed")
        if not verdict:
            self._note_failure(name, verdict, suspects)
            return
        self.verdicts.append(verdict)
        self.usable.add(name)
        if all(case.kind == SHOWS_NOTHING for case in ready):
            self._unproven.add(name)
            self._indirect |= {name} - {"__init__"}
            self._standing[name] = MethodStatus(MethodState.TRIED_LATER)
            return
        self._unproven -= suspects
        self._standing |= dict.fromkeys([name, *suspects], MethodStatus(MethodState.WORKS))
        if lacking:
            self._standing[name] = MethodStatus(MethodState.WORKS_SO_FAR, lacking[0])

    def _note_failure(self, name: str, verdict: Verdict, suspects: set[str]) -> None:
        culprit = verdict.culprit or name
        self.verdicts.append(replace(verdict, culprit=culprit))
        if culprit == name and _is_located_in(name, verdict):
            self._standing[name] = MethodStatus(MethodState.FAILS)
            for other in suspects & self._unproven:
                self._standing[other] = MethodStatus(MethodState.WAITS, name)
            return
        if culprit == name:
            others = self._also_in_doubt(verdict, suspects)
            self._failed_beside = dict.fromkeys(others, name) | self._failed_beside
            self._standing[name] = MethodStatus(MethodState.FAILS)
            if others and _may_be_blameless(name, verdict):
                self._standing[name] = MethodStatus(MethodState.IN_DOUBT, others[-1])
            return
        self._standing[name] = MethodStatus(MethodState.WAITS, culprit)
        for other in suspects & self._indirect - {culprit}:  # Only this method could show more.
            if self._standing[other].works:
                self._standing[other] = MethodStatus(MethodState.WORKS_SO_FAR, culprit)
        if culprit in self.usable:
            self.usable.remove(culprit)
            self._standing[culprit] = MethodStatus(MethodState.FAILS)

    def _also_in_doubt(self, verdict: Verdict, suspects: set[str]) -> list[str]:
        """Return the other methods that may be behind a failure, in the order of the parts."""
        if not verdict.trial:
            return [name for name in self._standing if name in suspects]
        shown = {line.function for line in verdict.code_lines} if verdict.trial.finished else set()
        self._unproven |= shown & self.usable
        return [name for name in verdict.trial.case.needs if name in suspects | shown]

    @property
    def _doubtful(self) -> set[str]:
        return self._unproven | self._indirect

    def _methods(self) -> dict[str, MethodStatus]:
        return self._standing | {
            name: MethodStatus(MethodState.SUSPECTED, other)
            for name, other in self._failed_beside.items()
            if name in self._doubtful
        }

    def passed(self, praise: str) -> Verdict:
        """Return the verdict on a class in which every method works."""
        return Verdict(
            "passed",
            praise,
            methods=dict.fromkeys(self._standing, MethodStatus(MethodState.WORKS)),
            showcases=[trial for verdict in self.verdicts for trial in verdict.showcases],
            notes=[note for verdict in self.verdicts for note in verdict.notes],
            replay=self.verdicts[-1].replay,
            is_provisional=any(verdict.is_provisional for verdict in self.verdicts),
        )

    def first_failure(self) -> Verdict:
        """Return the verdict on the first method that fails, with the list of them all."""
        failures = [verdict for verdict in self.verdicts if not verdict]
        faults = [fault for verdict in failures for fault in verdict.faults]
        return replace(failures[0], methods=self._methods(), faults=faults)

    def next_to_write(self) -> Verdict:
        """Return the verdict on a class that is right as far as it goes."""
        part = self._unwritten[0]
        name = part.method[0]
        words = f'Write `{name}`. For a nudge, run `hint("{part.name}")`.'
        if any(functions_of(f.__globals__.get(name)) for f in functions_of(self._answer)):
            words = f"`{name}` is outside the class. If it is your method, indent it."
        replay = self.verdicts[-1].replay if self.verdicts else None
        return Verdict(
            "failed", methods=self._methods(), next_step=words, next_part=part.name, replay=replay
        )


def _is_located_in(name: str, verdict: Verdict) -> bool:
    return verdict.is_located and {line.function for line in verdict.code_lines} == {name}


def _may_be_blameless(name: str, verdict: Verdict) -> bool:
    """Whether a method gives a wrong result, and nothing shows a fault in its own lines."""
    if not verdict.trial or not verdict.trial.merely_differs:
        return False
    is_at_a_test = all(line.text.startswith(("if ", "elif ")) for line in verdict.code_lines)
    trials = verdict.replay.attempt.trials_so_far if verdict.replay else []
    may_give_none = any(_ends_in_none(trial.expected) for trial in trials)
    if is_at_a_test and may_give_none and _ends_in_none(verdict.trial.value):
        return True  # It may give None rightly, for an object that another method has spoilt.
    return {line.function for line in verdict.code_lines} != {name}


def _ends_in_none(steps: object) -> bool:
    return isinstance(steps, list) and steps[-1:] == [None]


def is_written(answer: Function, part: Exercise) -> bool:
    """Whether the class has the part's method or property, and that is no stub."""
    return bool(method_of(answer, part)) or _has_property(answer, part)


def method_of(answer: Function, part: Exercise) -> Function | None:
    """Return the part's method, under any of its spellings, if it has been written."""
    for name in part.method:
        method = getattr(answer, name, None)
        if callable(method) and not is_unwritten(method) and method != getattr(object, name, None):
            return method  # type: ignore[no-any-return]
    return None


def _has_property(answer: Function, part: Exercise) -> bool:
    """Whether the part is a property that has been written. A plain attribute may stand for it."""
    name = part.method[0]
    if not isinstance(inspect.getattr_static(part.reference, name), property):
        return False
    if isinstance(own := inspect.getattr_static(answer, name, None), property):
        return not is_unwritten(own.fget)
    return any(name in function.__code__.co_names for function in functions_of(answer))
