"""Check a class method by method, from cases that are lines of Python."""

import ast
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import FrameType, FunctionType
from typing import Any, cast

from cardkit.checker import Case, CheckError, Exercise, Objection, Stage, Trial
from cardkit.checker.case import SHOWS_NOTHING
from cardkit.checker.comparison import hidden_difference
from cardkit.checker.exercise import ClassKind, MethodKind
from cardkit.checker.faults import as_student
from cardkit.checker.kinds.linked_lists import in_words, with_chains_in_words
from cardkit.checker.kinds.own_objects import (
    SUBJECT,
    copy_of,
    questions_for,
    questions_in,
    replacing,
    replies_of,
)
from cardkit.common.nodes import link
from cardkit.playing_cards import card, cards
from cardkit.report import Block, prose, side_by_side, verbatim
from cardkit.runner import Renew, Run, run
from cardkit.runner.inspection import can_return_a_value
from cardkit.runner.source import is_generated
from cardkit.runner.states import OPTIONAL
from cardkit.runner.values import Opaque, State, describe, incomparable_part, plain, same

# A name inside the kit, so that a step is never quoted as a line of the student's.
_FILE = f"{__file__}<step>"
_ALSO_SERVES = {"__str__": ["__repr__"], "__iter__": ["__getitem__"], "__bool__": ["__len__"]}


@dataclass
class Step:
    """The reference decides what counts: what it `prints`, and otherwise any `value`.

    If the value holds objects of the exercise's class, `questions` are asked of each.
    """

    source: str
    raises: type[Exception] | None = None
    value: bool = True
    prints: bool = False
    calls: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()


class _StepsStage(Stage):
    """Takes the steps with the answer in the class's place. The result has an item for each."""

    def __init__(self, reference: type, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self.outcomes: list[Any] = []
        self.printed: list[str] = []
        self.keeps_objects = False
        self.objects: list[list[Any]] = []  # Those of the class that each step gave, if kept.
        self._class_name = reference.__name__
        self._names = names_for_steps(reference) | {reference.__name__: answer}

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        console: Any = sys.stdout
        for step in self.case.steps:
            renew()
            shown = len(console.dialogue().shown)
            self.objects.append([])
            value = self._take(step)
            self.printed.append(console.dialogue().shown[shown:].strip())
            outcome = self._outcome(value, step)
            text = in_words("prints", self.printed[-1])
            self.outcomes.append(text if step.prints else outcome if step.value else None)
        return self.outcomes

    def _take(self, step: Step) -> Any:
        """Return the value of an expression, or the one that is given to a variable."""
        try:
            match ast.parse(step.source).body:
                case [ast.Expr()]:
                    value = as_student(eval, compile(step.source, _FILE, "eval"), self._names)
                case body:
                    as_student(exec, compile(step.source, _FILE, "exec"), self._names)
                    targets = getattr(body[-1], "targets", [None])
                    value = self._names.get(getattr(targets[0], "id", ""))
        except Exception as error:
            if not (step.raises and isinstance(error, step.raises)):
                raise
            return Opaque(f"raises {step.raises.__name__}")
        return value

    def _outcome(self, value: Any, step: Step) -> Any:
        """Return a step's value as plain data. An object of the class is known by its replies."""

        def replies(own: Any) -> Any:
            if self.keeps_objects:
                self.objects[-1].append(copy_of(own))
            if not step.questions:
                return None
            return replies_of(own, self._class_name, step.questions, self.evaluate)

        names = {self._class_name, self.answer.__name__}
        return plain(with_chains_in_words(replacing(value, names, replies)))

    def evaluate(self, question: str, subject: Any) -> Any:
        """Return an object's reply to a question about it."""
        code = compile(question, _FILE, "eval")
        return with_chains_in_words(as_student(eval, code, self._names | {SUBJECT: subject}))

    def _last(self, trial: Trial) -> int:
        """The index of the first step that went wrong."""
        wanted = trial.expected if trial.run.finished else self.outcomes
        differing = (n for n, one in enumerate(self.outcomes) if not same(one, wanted[n]))
        return next(differing, min(len(self.outcomes), len(self.case.steps) - 1))

    def objection(self, trial: Trial) -> Objection:
        for step, outcome in zip(self.case.steps, self.outcomes, strict=True):
            if step.raises and outcome != Opaque(f"raises {step.raises.__name__}"):
                return f"`{step.source}` must stop with `raise {step.raises.__name__}(...)` here."
        return None

    def failed_in(self, trial: Trial) -> str | None:
        return next(reversed(self.case.steps[self._last(trial)].calls), None)

    def call(self, trial: Trial) -> str:
        return f"`{self.case.steps[self._last(trial)].source}`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        last = self._last(trial)
        yield prose("The steps:")
        yield verbatim("\n".join(step.source for step in self.case.steps[: last + 1]))
        if self.case.steps[last].questions and not trial.run.finished:
            asked = [f"`{one}`" for one in self.case.steps[last].questions if OPTIONAL not in one]
            yield prose(
                f"What the last step gives is called `it`, and read with {', '.join(asked)}."
            )
        if trial.run.finished:
            sides = {"Expected": trial.expected, "Yours": trial.value}
            yield side_by_side(
                *((title, describe(one[last]), None) for title, one in sides.items())
            )
            yield from hidden_difference(trial.expected[last], trial.value[last])


def names_for_steps(reference: type) -> dict[str, Any]:
    """Return the variables that a step may use: those of the class's file, and three of ours."""
    first = min(methods_of(reference).values(), key=is_generated, default=None)
    return {"card": card, "cards": cards, "link": link} | (first.__globals__ if first else {})


def methods_of(kind: type) -> dict[str, FunctionType]:
    """Return a class's methods by name. A property counts as one."""
    members = {name: one for base in kind.__mro__[::-1] for name, one in vars(base).items()}
    members.pop("__annotate_func__", None)  # Python 3.14 keeps a class's annotations in this.
    members = {name: getattr(one, "fget", None) or one for name, one in members.items()}
    return {name: one for name, one in members.items() if isinstance(one, FunctionType)}


def _planned(reference: type, case: Case, candidates: list[str] | None) -> tuple[list[Step], Run]:
    """Take the steps on the reference, to learn what each calls and what it gives.

    `candidates` are the questions that may be asked of an object of the class, if any are to be.
    """
    if not case.steps or isinstance(case.steps, str):
        raise CheckError(f"Each case of {reference.__name__} needs steps=[...], a list of lines.")
    steps = [Step(one) if isinstance(one, str) else Step(*one) for one in case.steps]
    stage, result = _rehearse(reference, steps, case)
    methods = methods_of(reference)
    for step, outcome, text in zip(steps, stage.outcomes, stage.printed, strict=True):
        is_assignment = not isinstance(ast.parse(step.source).body[-1], ast.Expr)
        is_function = isinstance(outcome, Opaque) and outcome.description.startswith("the function")
        if is_function and incomparable_part(outcome):
            raise CheckError(f"The step `{step.source}` names a method. A call needs brackets.")
        may_be_none = any(can_return_a_value(methods[name].__code__) for name in step.calls)
        step.prints = bool(text) and outcome is None
        step.value = outcome is not None or may_be_none or step.prints
        is_iterator = "__iter__" in step.calls and isinstance(outcome, State)
        if is_assignment and (is_iterator or incomparable_part(outcome)):
            step.value = False  # Only the steps that use the variable can show what it holds.
    if candidates is not None:
        _add_questions(reference, steps, stage, candidates)
    return steps, result


def _rehearse(reference: type, steps: list[Step], case: Case) -> tuple[_StepsStage, Run]:
    """Take the steps on the reference, and note in each which methods it calls."""
    stage = _StepsStage(reference, reference, Case(steps=steps, typed=case.typed))
    stage.keeps_objects = True

    def observe(frame: FrameType) -> None:
        if name := _method_called(reference, frame):
            step = steps[len(stage.outcomes)]
            step.calls = tuple(dict.fromkeys([*step.calls, name]))

    result = run(reference, typist=stage.typist(), through=stage.perform, observer=observe)
    if not result.finished:
        raise CheckError(
            f"The reference for {reference.__name__} fails at `{steps[len(stage.outcomes)].source}`"
            f". {result.error or 'It does not end'}. If it should, write (step, the error's class)."
        )
    return stage, result


def _method_called(reference: type, frame: FrameType) -> str | None:
    """Name the method whose frame this is, if a step or a question has called it directly."""
    if not frame.f_back or frame.f_back.f_code.co_filename != _FILE:
        return None
    methods = methods_of(reference).items()
    return next((name for name, method in methods if method.__code__ is frame.f_code), None)


def _add_questions(
    reference: type, steps: list[Step], stage: _StepsStage, candidates: list[str]
) -> None:
    """Give questions to each step in which a method has made an object of the class."""
    for step, objects in zip(steps, stage.objects, strict=True):
        if objects and step.calls != ("__init__",) and not step.prints:
            step.questions, calls = _questions(reference, objects, stage, candidates)
            if not step.questions:
                raise CheckError(
                    f"The step `{step.source}` gives an object that cannot be compared, since its "
                    "attributes are private and no step reads such an object. Add a step that "
                    "gets a value out of one."
                )
            step.value = True
            step.calls = (*(name for name in calls if name not in step.calls), *step.calls)


def _questions(
    reference: type, objects: list[Any], stage: _StepsStage, candidates: list[str]
) -> tuple[tuple[str, ...], list[str]]:
    """Return the questions for these objects, and the methods that those call."""
    questions: list[str] = []
    calls: dict[str | None, None] = {}

    def choose(*_: object) -> None:
        questions.extend(questions_for(objects, candidates, stage.evaluate))

    def ask(*_: object) -> None:
        replies_of(objects[0], reference.__name__, questions, stage.evaluate)

    run(reference, through=choose)
    run(reference, through=ask, observer=lambda at: calls.setdefault(_method_called(reference, at)))
    return tuple(questions), [name for name in calls if name]


def _cuts(
    reference: type, case: Case, order: list[str], questions: list[str]
) -> Iterator[list[Step]]:
    """Yield the steps up to each one that tests something.

    They come first without the calls of later methods, if the reference then gives the same.
    """

    def outcomes(steps: list[Step]) -> list[Any]:
        stage = _StepsStage(reference, reference, Case(steps=steps, typed=case.typed))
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


def split_into_methods(exercise: Exercise, cases: list[Case]) -> Exercise:
    """Cut each case off after each step, and give that to the last method that it has called.

    The methods that give no result come first, since only the others can show what they did.
    Those that give an object of the class come last, since the others are used to read it.
    """
    reference = exercise.reference
    if not isinstance(reference, type):
        raise CheckError(f"{exercise.name} is no class, so its cases take arguments and no steps.")
    steps = [step for case in cases for step in _planned(reference, case, None)[0]]
    called = sorted({name for step in steps for name in step.calls})
    questions = questions_in((step.source for step in steps), called)
    plans, runs = zip(*(_planned(reference, case, questions) for case in cases), strict=True)
    steps, methods = [step for plan in plans for step in plan], methods_of(reference)
    names = [name for name in methods if any(name in step.calls for step in steps)]
    names.sort(key=lambda name: any(step.value for step in steps if step.calls[-1:] == (name,)))
    names.sort(key=lambda name: any(step.questions for step in steps if step.calls[-1:] == (name,)))
    seen = {
        name
        for plan in plans
        for index, step in enumerate(plan)
        for name in step.calls
        if any(later.value for later in plan[index:])
    }
    for name, method in methods.items():
        helper = name not in names and any(one.did_call(method) for one in runs)
        if name not in seen and not helper and not is_generated(method) and name != "__repr__":
            raise CheckError(
                f"No case shows whether {exercise.name}.{name} works. A step must call it, and "
                "that step or a later one must give a value."
            )

    def cases_of(method: str | None, rng: Random) -> Iterator[Case]:
        known = set()
        for case in exercise.cases(rng):
            for cut in _cuts(reference, case, names, questions):
                called = [name for name in names if any(name in step.calls for step in cut)]
                *needs, owner = called or names[:1]
                if method in (None, owner) and (key := repr((cut, case.replies))) not in known:
                    known.add(key)
                    kind = "" if cut[-1].value else SHOWS_NOTHING
                    yield Case(steps=cut, typed=case.typed, note=case.note, needs=needs, kind=kind)

    return with_parts(exercise, names, cases_of)


def with_parts(
    exercise: Exercise, names: list[str], cases_of: Callable[[str | None, Random], Iterable[Case]]
) -> Exercise:
    """Return the exercise with a part for each method. `cases_of` None are those of them all."""
    stage = partial(_StepsStage, cast(type, exercise.reference))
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
