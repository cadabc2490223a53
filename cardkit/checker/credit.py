"""Work out how much of a failed class works, so that one wrong method costs only its own share.

A case that fails beside a broken method is tried again with a right one grafted in. A pass is
proof. A failure may only show that the graft does not fit, and then the case is left out.
"""

import ast
import inspect
import linecache
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice, product
from random import Random
from typing import Any

from cardkit.checker.attempt import Attempt
from cardkit.checker.case import ESSENTIAL, SHOWS_NOTHING, Case
from cardkit.checker.causes import diagnose
from cardkit.checker.exercise import Exercise, MethodKind
from cardkit.checker.methods import is_written, method_of
from cardkit.checker.parameters import wrong_method_parameters
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import ALLOWANCE
from cardkit.checker.trial import Trial
from cardkit.checker.verdict import USES_REFERENCE, MethodState, MethodStatus, Verdict, refusal
from cardkit.runner.experiments import InconclusiveError, experiment
from cardkit.runner.inspection import definition, is_unwritten
from cardkit.runner.variables import functions_of

_INIT, _ANSWER = "__init__", "_the_answer"
# The work is counted in short trials, and not in seconds: a mark must not depend on the machine.
_MAX_TRIALS = 1_500
_STEPS_A_TRIAL, _TRIALS_A_RUNAWAY = 5_000, 200
_MAX_RUNAWAYS = 2
_MAX_RENAMINGS = 30
_graft_numbers = count()


@dataclass(frozen=True, eq=False)
class Graft:
    """A subclass of the answer, with right methods in the place of some of its own.

    It is `faithful` if those set every attribute that the replaced methods did.
    """

    subclass: type
    faithful: bool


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
    """Settles, one part after another, which methods are broken and which are proven."""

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
        members = [item for base in self._answer.__mro__[:-1] for item in vars(base).items()]
        has_defaults = any(name[:2] != "__" and not callable(value) for name, value in members)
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
        for seed in self._seeds:
            for case in part.cases(Random(seed)):
                cases.setdefault(repr((case.arguments, case.steps, case.replies, case.files)), case)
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
        for more in [set(), *({other} for other in self._parts if other in suspects)]:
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
            if any(trial.run.did_call(getattr(self._answer, word, len)) for word in part.method):
                yield name

    def _attempt(self, part: Exercise, kind: type, case: Case) -> Attempt:
        return Attempt(replace(part, cases=lambda rng: [case]), kind)

    def _only_trial(self, attempt: Attempt) -> Trial:
        (trial,) = attempt.opening
        self.uses_reference |= trial.run.did_call(self._exercise.reference)
        return trial

    def _try(self, part: Exercise, graft: Graft, case: Case) -> Trial:
        self._trials_left -= 1
        with self._attempt(part, graft.subclass, case) as attempt, experiment(attempt.outside):
            trial = self._only_trial(attempt)
        work = (trial.run.steps + trial.stage.effort) // _STEPS_A_TRIAL
        self._trials_left -= _TRIALS_A_RUNAWAY if trial.run.endless else work
        return trial

    def _each_graft(self, names: frozenset[str]) -> Iterator[Graft]:
        if names not in self._grafts:
            self._grafts[names] = list(grafts(self._exercise, self._answer, names))
        return (graft for graft in list(self._grafts[names]) if self._trials_left > 0)

    def _is_cured(self, part: Exercise, case: Case, names: frozenset[str]) -> bool:
        runaways = 0
        for graft in self._each_graft(names):
            try:
                trial = self._try(part, graft, case)
            except InconclusiveError:
                continue
            if trial.passed:
                self._grafts[names].sort(key=lambda other: other is not graft)
                return True
            runaways += trial.run.endless
            if runaways == _MAX_RUNAWAYS or trial.stage.effort >= ALLOWANCE:
                break  # The first is the one that fitted last.
        return False

    def _fails_anyway(
        self, part: Exercise, case: Case, names: frozenset[str], passed: list[Case]
    ) -> bool:
        """Whether the method fails beside a graft that has been seen to fit."""
        controls = [(part, control) for control in passed if names & {*control.needs}]
        if not controls:
            return False
        for other in (self._parts[name] for name in names):
            still_broken = self._broken - names
            controls += [(other, c) for c in self._cases(other) if still_broken.isdisjoint(c.needs)]
        for graft in self._each_graft(names):
            with suppress(InconclusiveError):
                if graft.faithful and all(self._try(p, graft, c).passed for p, c in controls):
                    trial = self._try(part, graft, case)
                    return trial.stage.failed_in(trial) not in names
        return False


def grafts(exercise: Exercise, answer: type, names: Collection[str]) -> Iterator[Graft]:
    """Yield the answer with these methods replaced, in each way that might fit its attributes."""
    kinds = [part.kind for part in exercise.parts if isinstance(part.kind, MethodKind)]
    replaced = {kind.spellings[0]: kind for kind in kinds if kind.spellings[0] in names}
    mended = {name: kind.mend(answer) for name, kind in replaced.items() if kind.mend}
    if mended:
        yield from _grafts_with(mended, exercise.reference, answer, replaced)
    yield from _grafts_with({}, exercise.reference, answer, replaced)


def _grafts_with(
    mended: Mapping[str, Any], reference: Any, answer: type, replaced: Mapping[str, MethodKind]
) -> Iterator[Graft]:
    """Yield the grafts that have the `mended` methods, and borrow the others from the reference."""
    borrowed = [name for name in replaced if name not in mended]
    theirs = _attributes_set_by(inspect.getattr_static(answer, name, None) for name in borrowed)
    for methods, stored in _borrowed(reference, answer, borrowed):
        members = {**_constants(reference, answer), **methods, **mended}
        for name, kind in replaced.items():  # The class may call it by another spelling.
            if not name.startswith("__"):
                members |= dict.fromkeys(kind.spellings, members[name])
        members["__module__"] = answer.__module__
        yield Graft(type(answer.__name__, (answer,), members), faithful=theirs <= stored)


def _borrowed(
    reference: Any, answer: type, names: list[str]
) -> Iterator[tuple[dict[str, Any], set[str]]]:
    """Yield the reference's methods under each renaming, and the attributes that they then set."""
    methods = {name: inspect.getattr_static(reference, name) for name in names}
    if not all(map(_tree, methods.values())):
        return
    members = (member for base in reference.__mro__ for member in vars(base).values())
    state = _attributes_set_by(members) - _constants(reference, answer).keys()
    used = {node.attr for method in methods.values() for node in _on_self(_tree(method))}
    stored = _attributes_set_by(methods.values())
    own = _attributes_set_by(functions_of(answer))
    for renaming in islice(_renamings(sorted(used & state), sorted(own)), _MAX_RENAMINGS):
        renamed = {name: _renamed(method, renaming, answer) for name, method in methods.items()}
        yield renamed, {renaming.get(old, old) for old in stored}


def _renamings(old: list[str], own: list[str]) -> Iterator[dict[str, str]]:
    """Yield each way to give the reference's attributes their own names, or the student's."""
    for new in product(*(dict.fromkeys([name, *own]) for name in old)):
        if len(set(new)) == len(new):
            yield dict(zip(old, new, strict=True))


def _constants(reference: Any, answer: type) -> dict[str, Any]:
    """Return the functions that a new object of the reference keeps, as a source of chance."""
    with suppress(TypeError):
        kept = vars(reference())
        return {k: staticmethod(v) for k, v in kept.items() if callable(v) and k not in dir(answer)}
    return {}


def _tree(method: Any) -> ast.FunctionDef | None:
    code = getattr(getattr(method, "fget", method), "__code__", None)
    return definition(code) if code else None


def _on_self(tree: ast.FunctionDef | None) -> Iterator[ast.Attribute]:
    if tree and tree.args.args:
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == tree.args.args[0].arg:
                yield node


def _attributes_set_by(methods: Iterable[Any]) -> set[str]:
    nodes = (node for method in methods for node in _on_self(_tree(method)))
    return {node.attr for node in nodes if isinstance(node.ctx, ast.Store)}


def _renamed(method: Any, renaming: Mapping[str, str], answer: type) -> Any:
    """The copy gets a file name like a cell's, so that the guard watches it.

    Its `super()` means what the answer inherits from.
    """
    tree = _tree(method)
    assert tree
    for node in _on_self(tree):
        node.attr = renaming.get(node.attr, node.attr)
    own = f"super({_ANSWER}, {tree.args.args[0].arg})" if tree.args.args else "super()"
    text = ast.unparse(tree).replace("super()", own) + "\n"
    filename = f"<graft {next(_graft_numbers)}>"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    space = dict(getattr(method, "fget", method).__globals__) | {_ANSWER: answer}
    exec(compile(text, filename, "exec"), space)
    return space[tree.name]
