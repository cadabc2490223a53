"""Turn the cases of a class into an exercise on each method, by trying them on the reference."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from types import FrameType
from typing import Any, cast

from cardkit.checker import Case, CheckError, Exercise
from cardkit.checker.case import SHOWS_NOTHING
from cardkit.checker.exercise import ClassKind, MethodKind
from cardkit.checker.kinds.own_objects import (
    questions_for,
    questions_in,
    replies_of,
)
from cardkit.checker.kinds.steps import Step, StepsStage, method_called, methods_of
from cardkit.runner import Run, run
from cardkit.runner.inspection import can_return_a_value
from cardkit.runner.source import is_generated
from cardkit.runner.values import Opaque, State, incomparable_part, same

_ALSO_SERVES = {"__str__": ["__repr__"], "__iter__": ["__getitem__"], "__bool__": ["__len__"]}


def split_into_methods(exercise: Exercise, cases: list[Case]) -> Exercise:
    """Cut each case off after each step, and give that to the last method that it has called."""
    reference = exercise.reference
    if not isinstance(reference, type):
        raise CheckError(f"{exercise.name} is no class, so its cases take arguments and no steps.")
    steps = [step for case in cases for step in _planned(reference, case, None)[0]]
    questions = questions_in((step.source for step in steps), sorted(_calls_in(steps)))
    plans, runs = zip(*(_planned(reference, case, questions) for case in cases), strict=True)
    names = _in_order_of_trial(reference, [step for plan in plans for step in plan])
    _require_every_method_shown(reference, plans, runs)

    def cases_of(method: str | None, rng: Random) -> Iterator[Case]:
        known = set()
        for case in exercise.cases(rng):
            for cut in _cuts(reference, case, names, questions):
                called = _calls_in(cut)
                *needs, owner = [name for name in names if name in called] or names[:1]
                if (
                    method in (None, owner)
                    and (key := repr((cut, case.replies, case.files))) not in known
                ):
                    known.add(key)
                    kind = "" if cut[-1].value else SHOWS_NOTHING
                    yield _with_steps(case, cut).but(note=case.note, needs=needs, kind=kind)

    return with_parts(exercise, names, cases_of)


def _with_steps(case: Case, steps: list[Step]) -> Case:
    return Case(steps=steps, typed=case.typed, files=case.files)


def with_parts(
    exercise: Exercise, names: list[str], cases_of: Callable[[str | None, Random], Iterable[Case]]
) -> Exercise:
    """Return the exercise with a part for each method. `cases_of` None are those of them all."""
    stage = partial(StepsStage, cast(type, exercise.reference))
    parts = [
        replace(
            exercise,
            kind=MethodKind(stage=stage, spellings=[name, *_ALSO_SERVES.get(name, ())]),
            cases=partial(cases_of, name),
        )
        for name in names
    ]
    return replace(
        exercise,
        kind=ClassKind(stage=stage, parts=parts),
        cases=partial(cases_of, None),
        praise=exercise.praise or "Every method works.",
    )


def _calls_in(steps: Iterable[Step]) -> set[str]:
    return {name for step in steps for name in step.calls}


def _in_order_of_trial(reference: type, steps: list[Step]) -> list[str]:
    """Name the methods that the steps call, in the order in which they are tried.

    The methods that give no result come first, since only the others can show what they did.
    Those that give an object of the class come last, since the others are used to read it.
    """

    def rank(name: str) -> tuple[bool, bool]:
        own = [step for step in steps if step.calls[-1:] == (name,)]
        return any(step.questions for step in own), any(step.value for step in own)

    called = _calls_in(steps)
    return sorted((name for name in methods_of(reference) if name in called), key=rank)


def _require_every_method_shown(
    reference: type, plans: Sequence[list[Step]], runs: Sequence[Run]
) -> None:
    """Raise if no case shows whether one of the reference's methods works."""
    called = _calls_in(step for plan in plans for step in plan)
    shown = _calls_in(step for plan in plans for step in _up_to_the_last_value(plan))
    for name, method in methods_of(reference).items():
        is_helper = name not in called and any(result.did_call(method) for result in runs)
        if not (name in shown or is_helper or is_generated(method) or name == "__repr__"):
            raise CheckError(
                f"No case shows whether {reference.__name__}.{name} works. A step must call it, "
                "and that step or a later one must give a value."
            )


def _up_to_the_last_value(plan: list[Step]) -> list[Step]:
    return plan[: max((end for end, step in enumerate(plan, start=1) if step.value), default=0)]


def _planned(reference: type, case: Case, candidates: list[str] | None) -> tuple[list[Step], Run]:
    """Take the steps on the reference, to learn what each calls and what it gives.

    `candidates` are the questions that may be asked of an object of the class, if any are to be.
    """
    if not case.steps or isinstance(case.steps, str):
        raise CheckError(f"Each case of {reference.__name__} needs steps=[...], a list of lines.")
    declared = [Step(line) if isinstance(line, str) else Step(*line) for line in case.steps]
    steps, stage, result = _rehearse(reference, declared, case)
    steps = [*map(partial(_with_what_counts, reference), steps, stage.outcomes, stage.printed)]
    if candidates is not None:
        steps = [*map(partial(_with_questions, reference, stage, candidates), steps, stage.objects)]
    return steps, result


def _rehearse(reference: type, steps: list[Step], case: Case) -> tuple[list[Step], StepsStage, Run]:
    """Take the steps on the reference. They come back with the methods that each calls."""
    stage = StepsStage(reference, reference, _with_steps(case, steps))
    stage.keeps_objects = True
    calls: list[dict[str, None]] = [{} for _ in steps]

    def observe(frame: FrameType) -> None:
        if name := method_called(reference, frame):
            calls[len(stage.outcomes)].setdefault(name)

    with stage.setting():
        result = run(reference, typist=stage.typist(), through=stage.perform, observer=observe)
    if not result.finished:
        raise CheckError(
            f"The reference for {reference.__name__} fails at `{steps[len(stage.outcomes)].source}`"
            f". {result.error or 'It does not end'}. If it should, write (step, the error's class)."
        )
    noted = [replace(step, calls=tuple(names)) for step, names in zip(steps, calls, strict=True)]
    return noted, stage, result


def _with_what_counts(reference: type, step: Step, outcome: Any, printed: str) -> Step:
    """Decide from what the reference did whether a step's value counts, or what it prints."""
    if isinstance(outcome, Opaque) and outcome.is_function and incomparable_part(outcome):
        raise CheckError(f"The step `{step.source}` names a method. A call needs brackets.")
    is_assignment = not isinstance(ast.parse(step.source).body[-1], ast.Expr)
    is_iterator = "__iter__" in step.calls and isinstance(outcome, State)
    if is_assignment and (is_iterator or incomparable_part(outcome)):
        return replace(step, value=False)  # Only the steps that use the variable can show it.
    methods = methods_of(reference)
    may_be_none = any(can_return_a_value(methods[name].__code__) for name in step.calls)
    prints = bool(printed) and outcome is None
    return replace(step, prints=prints, value=outcome is not None or may_be_none or prints)


def _with_questions(
    reference: type, stage: StepsStage, candidates: list[str], step: Step, objects: list[Any]
) -> Step:
    """Give questions to a step in which a method has made objects of the class."""
    if not objects or step.calls == ("__init__",) or step.prints:
        return step
    questions, calls = _questions(reference, objects, stage, candidates)
    if not questions:
        raise CheckError(
            f"The step `{step.source}` gives an object that cannot be compared, since its "
            "attributes are private and no step reads such an object. Add a step that "
            "gets a value out of one."
        )
    readers = [name for name in calls if name not in step.calls]
    return replace(step, questions=questions, value=True, calls=(*readers, *step.calls))


def _questions(
    reference: type, objects: list[Any], stage: StepsStage, candidates: list[str]
) -> tuple[tuple[str, ...], list[str]]:
    """Return the questions for these objects, and the methods that those call."""
    questions: list[str] = []
    calls: dict[str | None, None] = {}

    def choose(*_: object) -> None:
        questions.extend(questions_for(objects, candidates, stage.evaluate))

    def ask(*_: object) -> None:
        replies_of(objects[0], reference.__name__, questions, stage.evaluate)

    run(reference, through=choose)
    run(reference, through=ask, observer=lambda at: calls.setdefault(method_called(reference, at)))
    return tuple(questions), [name for name in calls if name]


def _cuts(
    reference: type, case: Case, order: list[str], questions: list[str]
) -> Iterator[list[Step]]:
    """Yield the steps up to each one that tests something.

    They come first without the calls of later methods, if the reference then gives the same.
    """

    def outcomes(steps: list[Step]) -> list[Any]:
        stage = StepsStage(reference, reference, _with_steps(case, steps))
        with stage.setting():
            run(reference, typist=stage.typist(), through=stage.perform)
        return stage.outcomes

    plan = _planned(reference, case, questions)[0]
    wanted = outcomes(plan)
    for end, last in enumerate(plan, start=1):
        places = [order.index(name) for name in last.calls if name in order]
        later = set(order[max(places) + 1 :] if places else [])
        alone = [step for step in plan[:end] if later.isdisjoint(step.calls)]
        if len(alone) < end and same(outcomes(alone)[len(alone) - 1 :], wanted[end - 1 : end]):
            yield alone
        if last.calls or last.value:
            yield plan[:end]
