"""Slips in how a class is put together, which no single line of a failing call would show."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Diagnosis, Pointer, general_cause
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import own_sources
from cardkit.checker.search.program import CodePart
from cardkit.runner.source import Line

MISSPELT_METHOD = general_cause(
    "misspelt-method",
    "Python looks for a method called `{wanted}`, with two underscores at each end. Yours is "
    "called `{name}`, so it is never used. What differs?",
)
HIDDEN_METHOD = general_cause(
    "hidden-method",
    "This line stores a value under the name `{name}`, which is also the name of a method. From "
    "then on, `.{name}` means that value, so the method cannot be called. Could the two have "
    "different names?",
)
SHARED_BY_ALL_OBJECTS = general_cause(
    "shared-by-all-objects",
    "`{name}` belongs to the class itself, so all its objects share the one `{name}`. What one of "
    "them changes, the next one finds. Where can each object be given its own?",
)
SHARED_DEFAULT = SHARED_BY_ALL_OBJECTS.saying(
    "The default value in this `def` line is made only once, so all the objects share it. What "
    "one of them changes, the next one finds. Where can each object be given its own?"
)


@detector(Phase.OBJECTS, for_methods=True)
def misspelt_method(inquiry: Inquiry) -> Diagnosis | None:
    """The class lacks a special method, and has one with other underscores."""
    answer = inquiry.attempt.answer
    needed = [*inquiry.exercise.method[:1], "__init__"] if inquiry.exercise.method else []
    lacking = [name for name in needed if name.startswith("__") and name not in vars(answer)]
    for wanted, (name, method) in product(lacking, vars(answer).items()):
        spellings = (wanted.strip("_"), "int") if wanted == "__init__" else (wanted.strip("_"),)
        is_asked_for = name in vars(inquiry.exercise.reference)
        if (
            name.strip("_").lower() in spellings
            and hasattr(method, "__code__")
            and not is_asked_for
        ):
            line = Line.of(method.__code__, method.__code__.co_firstlineno)
            cause = MISSPELT_METHOD.about(name=name, wanted=wanted)
            found = cause.shown_by(inquiry.attempt.failure, Pointer([line] if line.text else []))
            return replace(found, culprit=wanted if wanted != needed[0] else None)
    return None


@detector(Phase.OBJECTS, for_methods=True)
def hidden_method(inquiry: Inquiry) -> Diagnosis | None:
    """An attribute has a method's name, and calling that method has failed."""
    failure, answer = inquiry.attempt.failure, inquiry.attempt.answer
    if not failure.run.error.endswith("object is not callable"):
        return None
    for part in _attributes(inquiry):
        is_stored = isinstance(part.node.ctx, ast.Store) and part.text.startswith("self.")
        if is_stored and callable(vars(answer).get(part.node.attr)):
            return HIDDEN_METHOD.about(name=part.node.attr).shown_by(failure, Pointer([part.line]))
    return None


@detector(Phase.OBJECTS, for_methods=True)
def shared_by_all_objects(inquiry: Inquiry) -> Diagnosis | None:
    """The failing case, or one before it, changes a value that is kept in the class."""
    attempt = inquiry.attempt
    if not inquiry.exercise.method or not attempt.failure.merely_differs:
        return None
    attempt.outside.restore()
    before, changed = _class_values(attempt.answer), set[tuple[str, str]]()
    for trial in attempt.opening:  # A later case may use up what an earlier one has left.
        attempt.try_case(trial.case)
        changed |= _class_values(attempt.answer).items() - before.items()
    names = {name for name, _ in changed} - vars(inquiry.exercise.reference).keys()
    for part in _attributes(inquiry):
        if part.node.attr in names:
            cause = SHARED_BY_ALL_OBJECTS.about(name=part.node.attr)
            culprit = "__init__" if "__init__" in attempt.failure.case.needs else None
            return replace(cause.shown_by(attempt.failure, Pointer([part.line])), culprit=culprit)
    return None


@detector(Phase.OBJECTS, for_methods=True)
def shared_default(inquiry: Inquiry) -> Diagnosis | None:
    """The cases change a list or a dictionary that is the default value of a parameter."""
    attempt = inquiry.attempt
    sources = own_sources(attempt.answer, ()) if inquiry.exercise.method else []
    sources = [
        s for s in sources if {list, dict, set} & {*map(type, s.function.__defaults__ or ())}
    ]
    if not sources or not attempt.failure.merely_differs:
        return None
    attempt.outside.restore()
    before = [repr(source.function.__defaults__) for source in sources]
    for trial in attempt.opening:
        attempt.try_case(trial.case)
    for source, defaults in zip(sources, before, strict=True):
        if repr(source.function.__defaults__) != defaults:
            line, name = source.line(source.tree.lineno), source.tree.name
            found = SHARED_DEFAULT.shown_by(attempt.failure, Pointer([line]))
            return replace(found, culprit=name if name in attempt.failure.case.needs else None)
    return None


def _class_values(answer: object) -> dict[str, str]:
    values = vars(answer).items()
    return {
        name: repr(value)
        for name, value in values
        if type(value) in (int, float, str, list, dict, set)
    }


def _attributes(inquiry: Inquiry) -> Iterator[CodePart]:
    for source in own_sources(inquiry.attempt.answer, ()) if inquiry.exercise.method else ():
        yield from (part for part in source.parts() if isinstance(part.node, ast.Attribute))
