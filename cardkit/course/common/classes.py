"""Check a class method by method, from cases that are lines of Python."""

import ast
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import FrameType, FunctionType
from typing import Any

from cardkit.blackjack import link
from cardkit.checker import Case, CheckError, Exercise, Objection, Stage, Trial
from cardkit.checker.faults import as_student
from cardkit.course.common.linked_lists import with_chains_in_words
from cardkit.playing_cards import card, cards
from cardkit.report import Block, side_by_side, verbatim
from cardkit.runner import Renew, run
from cardkit.runner.structure import can_return_a_value
from cardkit.runner.values import Opaque, describe, plain, same

# A name inside the kit, so that a step is never quoted as a line of the student's.
_FILE = f"{__file__}<step>"


@dataclass
class _Step:
    """The reference decides what counts: what it `prints`, and otherwise any `value`."""

    source: str
    raises: type[Exception] | None = None
    value: bool = True
    prints: bool = False


class _StepsStage(Stage):
    """Takes the steps with the answer in the class's place. The result has an item for each."""

    def __init__(self, reference: type, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self.outcomes: list[Any] = []
        self.printed: list[str] = []
        self._names = {"card": card, "cards": cards, "link": link}
        for method in list(_methods(reference).values())[:1]:
            self._names |= method.__globals__
        self._names[reference.__name__] = answer

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        console: Any = sys.stdout
        for step in self.case.steps:
            renew()
            shown = len(console.dialogue().shown)
            outcome = self._take(step)
            self.printed.append(console.dialogue().shown[shown:].strip())
            self.outcomes.append(Opaque(f"prints: {self.printed[-1]}") if step.prints else outcome)
        return self.outcomes

    def _take(self, step: _Step) -> Any:
        match ast.parse(step.source).body:
            case [ast.Expr()] if step.value:
                code = compile(step.source, _FILE, "eval")
            case _:
                code = compile(step.source, _FILE, "exec")
        try:
            return plain(with_chains_in_words(as_student(eval, code, self._names)))
        except Exception as error:
            if not (step.raises and isinstance(error, step.raises)):
                raise
            return Opaque(f"raises {step.raises.__name__}")

    def _last(self, trial: Trial) -> int:
        """The index of the first step that went wrong."""
        wanted = trial.reference.stage.outcomes if trial.run.finished else self.outcomes
        differing = (n for n, one in enumerate(self.outcomes) if not same(one, wanted[n]))
        return next(differing, min(len(self.outcomes), len(self.case.steps) - 1))

    def objection(self, trial: Trial) -> Objection:
        for step, outcome in zip(self.case.steps, self.outcomes, strict=True):
            if step.raises and outcome != Opaque(f"raises {step.raises.__name__}"):
                return f"`{step.source}` must stop with `raise {step.raises.__name__}(...)` here."
        return None

    def call(self, trial: Trial) -> str:
        return f"`{self.case.steps[self._last(trial)].source}`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        last = self._last(trial)
        yield verbatim("\n".join(step.source for step in self.case.steps[: last + 1]))
        if trial.run.finished:
            sides = {"Expected": trial.expected, "Yours": trial.value}
            yield side_by_side(
                *((title, describe(one[last]), None) for title, one in sides.items())
            )


def _methods(kind: type) -> dict[str, FunctionType]:
    members = {name: one for base in kind.__mro__[::-1] for name, one in vars(base).items()}
    return {name: one for name, one in members.items() if isinstance(one, FunctionType)}


def _planned(reference: type, case: Case) -> Case:
    """Take the steps on the reference, to learn what each gives. `needs` gets all that it calls."""
    if not case.steps or isinstance(case.steps, str):
        raise CheckError(f"Each case of {reference.__name__} needs steps=[...], a list of lines.")
    steps = [_Step(one) if isinstance(one, str) else _Step(*one) for one in case.steps]
    planned = Case(steps=steps, typed=case.typed, note=case.note)
    stage, methods = _StepsStage(reference, reference, planned), _methods(reference)
    called: list[set[str]] = [set() for _ in steps]

    def observe(frame: FrameType) -> None:
        if frame.f_back and frame.f_back.f_code.co_filename == _FILE:
            names = (name for name, one in methods.items() if one.__code__ is frame.f_code)
            called[len(stage.outcomes)].update(names)

    result = run(reference, typist=stage.typist(), through=stage.perform, observer=observe)
    if not result.finished:
        raise CheckError(
            f"The reference for {reference.__name__} fails at `{steps[len(stage.outcomes)].source}`"
            f". {result.error or result.trouble}. If it should, write (step, the error's class)."
        )
    for step, names, outcome, text in zip(
        steps, called, stage.outcomes, stage.printed, strict=True
    ):
        void = names and not any(can_return_a_value(methods[name].__code__) for name in names)
        step.value, step.prints = outcome is not None or not void, bool(text) and outcome is None
    planned.needs = [name for name in methods if any(name in names for names in called)]
    return planned


def split_into_methods(exercise: Exercise, cases: list[Case]) -> Exercise:
    """Give each case to the last method of the class that it calls. It waits for the others."""
    reference = exercise.reference
    if not isinstance(reference, type):
        raise CheckError(f"{exercise.name} is no class, so its cases take arguments and no steps.")
    used = {name for case in cases for name in _planned(reference, case).needs}
    if not (names := [name for name in _methods(reference) if name in used]):
        raise CheckError(f"No step calls a method of {exercise.name}.")

    def cases_of(method: str | None, rng: Random) -> Iterator[Case]:
        for case in map(partial(_planned, reference), exercise.cases(rng)):
            *case.needs, owner = [name for name in case.needs if name in names] or names[:1]
            if method in (None, owner):
                yield case

    whole = replace(exercise, stage=partial(_StepsStage, reference), cases=partial(cases_of, None))
    parts = [replace(whole, method=[name], cases=partial(cases_of, name)) for name in names]
    return replace(whole, parts=parts, praise=exercise.praise or "Every method works.")
