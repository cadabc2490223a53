"""Take the steps of a case on a class: lines of Python, with the answer in the class's place."""

import ast
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any

from cardkit.checker import Case, Objection, Stage, Trial
from cardkit.checker.case import Errors, is_wanted, names_of, raised
from cardkit.checker.comparison import hidden_difference
from cardkit.checker.faults import as_student
from cardkit.checker.kinds.linked_lists import in_words, with_chains_in_words
from cardkit.checker.kinds.own_objects import (
    SUBJECT,
    copy_of,
    replacing,
    replies_of,
)
from cardkit.common.nodes import link
from cardkit.playing_cards import card, cards
from cardkit.report import Block, prose, side_by_side, verbatim
from cardkit.runner import Renew
from cardkit.runner.given_classes import bases_of, is_an_authors
from cardkit.runner.source import is_generated
from cardkit.runner.states import OPTIONAL
from cardkit.runner.values import describe, plain, same

# A name inside the kit, so that a step is never quoted as a line of the student's.
_FILE = f"{__file__}<step>"


@dataclass(frozen=True)
class Step:
    """A line of Python. The reference decides what counts: what it `prints`, or else any `value`.

    If the value holds objects of the exercise's class, `questions` are asked of each.
    """

    source: str
    raises: Errors | None = None
    value: bool = True
    prints: bool = False
    calls: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()


class StepsStage(Stage):
    """Takes a case's steps. The result has an item for each, to compare with the reference's."""

    def __init__(self, reference: type, answer: Callable[..., Any], case: Case) -> None:
        super().__init__(answer, case)
        self._own_classes = _classes_like(reference, answer)
        self.variables = names_for_steps(reference) | self._own_classes
        self.outcomes: list[Any] = []
        self.printed: list[str] = []
        self.tuples: set[int] = set()  # The steps whose outcome was one, before it became a list.
        self.keeps_objects = False
        self.objects: list[list[Any]] = []  # Those of the class that each step gave, if kept.
        self._class_name = reference.__name__

    def given_classes(self) -> list[type]:
        names = (name for step in self.case.steps for name in _compiled(step.source)[0].co_names)
        values = (self.variables.get(name) for name in names if name not in self._own_classes)
        return [value for value in values if is_an_authors(value)]  # type: ignore[misc]

    def perform(self, function: Callable[..., Any], arguments: list[Any], renew: Renew) -> Any:
        console: Any = sys.stdout
        for step in self.case.steps:
            renew()
            shown = len(console.dialogue().shown)
            self.objects.append([])
            value = self.take(step)
            self.printed.append(console.dialogue().shown[shown:].strip())
            outcome = self._outcome(value, step)
            if type(value) is tuple:
                self.tuples.add(len(self.outcomes))
            text = in_words("prints", self.printed[-1])
            self.outcomes.append(text if step.prints else outcome if step.value else None)
        return self.outcomes

    @property
    def has_a_sketch(self) -> bool:
        names = (name for step in self.case.steps for name in _compiled(step.source)[0].co_names)
        has_helpers = any(type(self.variables.get(name)) is FunctionType for name in names)
        has_questions = any(step.questions for step in self.case.steps)
        return type(self) is StepsStage and not (has_helpers or has_questions)

    def sketch(self) -> tuple[Any, Any]:
        console: Any = sys.stdout
        outcomes = []
        for step in self.case.steps:
            value, printed = self.take(step), console.taken().strip()
            is_compared = step.value and step.calls != ("__init__",)
            outcomes.append(printed if step.prints else plain(value) if is_compared else None)
        return outcomes, None

    def take(self, step: Step) -> Any:
        """Return the value of an expression, or the one that is given to a variable."""
        code, target = _compiled(step.source)
        try:
            value = as_student(eval, code, self.variables)
        except Exception as error:
            if not (step.raises and is_wanted(error, step.raises)):
                raise
            return raised(step.raises)
        return self.variables.get(target) if target else value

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
        code = _compiled(question)[0]
        return with_chains_in_words(as_student(eval, code, self.variables | {SUBJECT: subject}))

    def _last(self, trial: Trial) -> int:
        """The index of the first step that went wrong."""
        wanted = trial.expected if trial.run.finished else self.outcomes
        differing = (n for n, outcome in enumerate(self.outcomes) if not same(outcome, wanted[n]))
        return next(differing, min(len(self.outcomes), len(self.case.steps) - 1))

    def objection(self, trial: Trial) -> Objection:
        for step, outcome in zip(self.case.steps, self.outcomes, strict=True):
            if step.raises and outcome != raised(step.raises):
                return f"`{step.source}` must stop with `raise {names_of(step.raises)}(...)` here."
        return None

    def difference(self, trial: Trial) -> tuple[Any, Any]:
        return trial.value[self._last(trial)], trial.expected[self._last(trial)]

    def failed_in(self, trial: Trial) -> str | None:
        return next(reversed(self.case.steps[self._last(trial)].calls), None)

    def call(self, trial: Trial) -> str:
        return f"`{self.case.steps[self._last(trial)].source}`"

    def outcome(self, trial: Trial, comparison: list[Block]) -> Iterator[Block]:
        last = self._last(trial)
        yield prose("The steps:")
        yield verbatim("\n".join(step.source for step in self.case.steps[: last + 1]))
        if self.case.steps[last].questions and not trial.run.finished:
            asked = [
                f"`{text}`" for text in self.case.steps[last].questions if OPTIONAL not in text
            ]
            yield prose(
                f"What the last step gives is called `it`, and read with {', '.join(asked)}."
            )
        if trial.run.finished:
            wanted, got = trial.expected[last], trial.value[last]
            are_tuples = last in self.tuples and type(wanted) is type(got) is list
            shown = [describe(tuple(side) if are_tuples else side) for side in (wanted, got)]
            yield side_by_side(("Expected", shown[0], None), ("Yours", shown[1], None))
            yield from hidden_difference(wanted, got)


@lru_cache(maxsize=1024)
def _compiled(source: str) -> tuple[CodeType, str]:
    """Return a step's code, and the variable to which it gives a value last, if there is one."""
    match ast.parse(source).body:
        case [ast.Expr()]:
            return compile(source, _FILE, "eval"), ""
        case [*_, ast.Assign(targets=[ast.Name(id=target), *_])]:
            return compile(source, _FILE, "exec"), target
    return compile(source, _FILE, "exec"), ""


def _classes_like(reference: type, answer: Any) -> dict[str, Any]:
    """In a step, the name of the class and those of its bases stand for the student's classes."""
    own = {base.__name__: base for base in getattr(answer, "__mro__", ())}
    bases = {base.__name__: own.get(base.__name__, base) for base in bases_of(reference)}
    return bases | {reference.__name__: answer}


def names_for_steps(reference: type) -> dict[str, Any]:
    """Return the variables that a step may use: those of the class's file, and three of ours."""
    first = min(methods_of(reference).values(), key=is_generated, default=None)
    return {"card": card, "cards": cards, "link": link} | (first.__globals__ if first else {})


def methods_of(kind: type) -> dict[str, FunctionType]:
    """Return a class's methods by name. A property counts as one."""
    members = {name: value for base in kind.__mro__[::-1] for name, value in vars(base).items()}
    members.pop("__annotate_func__", None)  # Python 3.14 keeps a class's annotations in this.
    members = {name: getattr(value, "fget", None) or value for name, value in members.items()}
    return {name: value for name, value in members.items() if isinstance(value, FunctionType)}


def method_called(reference: type, frame: FrameType) -> str | None:
    """Name the method whose frame this is, if a step or a question has called it directly."""
    if not frame.f_back or frame.f_back.f_code.co_filename != _FILE:
        return None
    methods = methods_of(reference).items()
    return next((name for name, method in methods if method.__code__ is frame.f_code), None)
