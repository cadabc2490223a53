"""Work out how much of a failed class works, so that one wrong method costs only its own share.

A case that fails beside a broken method is tried again with a right one grafted in. A pass is
proof. A failure may only show that the graft does not fit, and then the case is left out.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import ESSENTIAL, SHOWS_NOTHING, Case
from cardkit.checker.causes import diagnose
from cardkit.checker.exercise import Exercise
from cardkit.checker.grafts import Graft, grafts
from cardkit.checker.methods import is_written, method_of
from cardkit.checker.parameters import wrong_method_parameters
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import ALLOWANCE
from cardkit.checker.trial import Trial
from cardkit.checker.verdict import USES_REFERENCE, MethodState, MethodStatus, Verdict, refusal
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.inspection import is_unwritten

_INIT = "__init__"
# The work is counted in short trials, and not in seconds: a mark must not depend on the machine.
_MAX_TRIALS = 1_500
_STEPS_A_TRIAL, _TRIALS_A_RUNAWAY = 5_000, 200
_MAX_RUNAWAYS = 2


def with_credit(
    verdict: Verdict,
    exercise: Exercise,
    answer: type,
    seeds: Sequence[int],
    observer: Callable[[Trial], object] = lambda trial: None,
) -> tuple[Verdict, float]:
    """Return a failed class's verdict with every method settled, and the share that works.

    The cases are those of all the `seeds`. `observer` is shown each trial that fails.
    """
    if verdict.mistake == USES_REFERENCE.id:
        return verdict, 0
    assessor = _Assessor(exercise, answer, seeds, observer)
    for part in exercise.parts:
        assessor.assess(part)
    if assessor.uses_reference:
        return refusal(USES_REFERENCE), 0
    standing = assessor.standing()
    if set(standing.values()) == {MethodState.WORKS}:  # It fails only now and then.
        standing[verdict.culprit if verdict.culprit in standing else _INIT] = MethodState.FAILS
    methods = {name: MethodStatus(state) for name, state in standing.items()}
    working = sum(status.works for status in methods.values())
    return replace(verdict, methods=methods), working / len(methods)


class _Assessor:
    def __init__(
        self,
        exercise: Exercise,
        answer: type,
        seeds: Sequence[int],
        observer: Callable[[Trial], object],
    ) -> None:
        self._exercise, self._answer, self._seeds = exercise, answer, seeds
        self._observer = observer
        self._parts = {part.method[0]: part for part in exercise.parts}
        self._unwritten = {name for name in self._parts if not self._is_written(name)}
        self._broken = self._unwritten - {_INIT} | {
            name
            for name, part in self._parts.items()
            if wrong_method_parameters(part, method_of(answer, part))
        }
        self._proven: set[str] = set()
        self._unseen: set[str] = set()  # The harm that these do shows only in a later call.
        self._grafts: dict[frozenset[str], list[Graft]] = {}
        self._trials_left = _MAX_TRIALS
        self.uses_reference = exercise.reference in answer.__mro__

    def _is_written(self, name: str) -> bool:
        if name != _INIT:
            return is_written(self._answer, self._parts[name])
        members = [one for base in self._answer.__mro__[:-1] for one in vars(base).items()]
        has_defaults = any(name[:2] != "__" and not callable(one) for name, one in members)
        return has_defaults or not is_unwritten(inspect.getattr_static(self._answer, _INIT))

    def standing(self) -> dict[str, MethodState]:
        """Return the state of each method."""
        ranked = (
            (self._unwritten, MethodState.UNWRITTEN),
            (self._broken, MethodState.FAILS),
            (self._proven, MethodState.WORKS),
        )
        return {
            name: next((state for names, state in ranked if name in names), MethodState.UNTRIED)
            for name in self._parts
        }

    def assess(self, part: Exercise) -> None:
        """Find a method broken or proven, or leave it for later ones to show."""
        name, cases = part.method[0], self._cases(part)
        passed, shown = list[Case](), set[str]()
        for case in cases if name not in self._broken else ():
            replaced = self._replaced_for_a_pass(part, case, passed)
            if name in self._broken:
                return
            if replaced is not None:
                passed.append(case)
                shown |= set(case.needs) - replaced if case.kind != SHOWS_NOTHING else set()
        if name != _INIT and self._is_enough(passed, cases):
            self._proven |= {name, *filter(self._shows_nothing, shown)}

    def _is_enough(self, passed: list[Case], cases: list[Case]) -> bool:
        """Even `return 0` is right for a new object, and now and then beside a graft."""
        if any(case.kind == ESSENTIAL and case not in passed for case in cases):
            return False
        telling = [case for case in cases if case.kind != SHOWS_NOTHING]
        in_use = [case for case in telling if {*case.needs} - {_INIT}]
        unaided = [case for case in in_use if self._broken.isdisjoint(case.needs)]
        return any(case in passed for case in [*unaided, *(in_use or telling)[:1]])

    def _shows_nothing(self, name: str) -> bool:
        cases = self._cases(self._parts[name])
        return name == _INIT or all(case.kind == SHOWS_NOTHING for case in cases)

    def _cases(self, part: Exercise) -> list[Case]:
        cases: dict[str, Case] = {}
        for case in (one for seed in self._seeds for one in part.cases(Random(seed))):
            cases.setdefault(repr((case.arguments, case.steps, case.replies)), case)
        return list(cases.values())

    def _replaced_for_a_pass(
        self, part: Exercise, case: Case, passed: list[Case]
    ) -> frozenset[str] | None:
        """Return the methods that had to be replaced. If that is no help, settle who is broken."""
        name = part.method[0]
        with self._attempt(part, self._answer, case) as attempt:
            if self._only_trial(attempt).passed:
                return frozenset()
            self._observer(trial := attempt.failure)
            culprit = diagnose(Inquiry(attempt, {}, search=False)).culprit
        involved = {*case.needs, *self._called_in(trial)} - {name}
        broken = frozenset(involved & self._broken)
        suspects = involved - broken - (self._proven - (set() if trial.run.endless else {_INIT}))
        for more in [set(), *({one} for one in self._parts if one in suspects)]:
            if (names := broken | more) and self._is_cured(part, case, names):
                self._broken |= more
                self._unseen |= more
                return names
        if culprit and culprit != name:
            self._broken.add(culprit)
            self._unseen.add(culprit)
            return None
        is_excused = broken & self._unseen or trial.stage.failed_in(trial) in broken
        if not is_excused or self._fails_anyway(part, case, broken, passed):
            self._broken.add(name)
        return None

    def _called_in(self, trial: Trial) -> Iterator[str]:
        for name, part in self._parts.items():
            if any(trial.run.did_call(getattr(self._answer, one, len)) for one in part.method):
                yield name

    def _attempt(self, part: Exercise, kind: type, case: Case) -> Attempt:
        return Attempt(replace(part, cases=lambda rng: [case]), kind)

    def _only_trial(self, attempt: Attempt) -> Trial:
        (trial,) = attempt.opening
        self.uses_reference |= trial.run.did_call(self._exercise.reference)
        return trial

    def _try(self, part: Exercise, graft: Graft, case: Case) -> Trial:
        self._trials_left -= 1
        with self._attempt(part, graft.kind, case) as attempt, experiment(attempt.outside):
            trial = self._only_trial(attempt)
        work = (trial.run.steps + trial.stage.effort) // _STEPS_A_TRIAL
        self._trials_left -= _TRIALS_A_RUNAWAY if trial.run.endless else work
        return trial

    def _each_graft(self, names: frozenset[str]) -> Iterator[Graft]:
        if names not in self._grafts:
            self._grafts[names] = list(grafts(self._exercise, self._answer, names))
        return (one for one in list(self._grafts[names]) if self._trials_left > 0)

    def _is_cured(self, part: Exercise, case: Case, names: frozenset[str]) -> bool:
        runaways = 0
        for graft in self._each_graft(names):
            try:
                trial = self._try(part, graft, case)
            except InconclusiveError:
                continue
            if trial.passed:
                self._grafts[names].sort(key=lambda one: one is not graft)
                return True
            runaways += trial.run.endless
            if runaways == _MAX_RUNAWAYS or trial.stage.effort >= ALLOWANCE:
                break  # The first is the one that fitted last.
        return False

    def _fails_anyway(
        self, part: Exercise, case: Case, names: frozenset[str], passed: list[Case]
    ) -> bool:
        """Whether the method fails beside a graft that has been seen to fit."""
        controls = [(part, one) for one in passed if names & {*one.needs}]
        if not controls:
            return False
        for other in (self._parts[name] for name in names):
            own = [one for one in self._cases(other) if not self._broken - names & {*one.needs}]
            controls += [(other, one) for one in own]
        for graft in self._each_graft(names):
            with suppress(InconclusiveError):
                if graft.faithful and all(self._try(one, graft, c).passed for one, c in controls):
                    trial = self._try(part, graft, case)
                    return trial.stage.failed_in(trial) not in names
        return False
