"""Slips in how a class is put together, which no single line of a failing call would show."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Cause, Diagnosis, Pointer, general_cause
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import own_sources
from cardkit.checker.search.program import CodePart, Source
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
    """The failing case, or one before it, changes a value of the class or a parameter's default."""
    attempt = inquiry.attempt
    if not inquiry.exercise.method or not attempt.failure.merely_differs:
        return None
    attempt.outside.restore()
    sources = own_sources(attempt.answer, ())
    before, changed = _shared_values(attempt.answer, sources), set[object]()
    for trial in attempt.opening:  # A later case may use up what an earlier one has left.
        attempt.try_case(trial.case)
        changed |= dict(_shared_values(attempt.answer, sources).items() - before.items()).keys()
    changed -= vars(inquiry.exercise.reference).keys()

    def shown(cause: Cause, line: Line, method: str) -> Diagnosis:
        culprit = method if method in attempt.failure.case.needs else None
        return replace(cause.shown_by(attempt.failure, Pointer([line])), culprit=culprit)

    for part in (part for part in _attributes(inquiry) if part.node.attr in changed):
        return shown(SHARED_BY_ALL_OBJECTS.about(name=part.node.attr), part.line, "__init__")
    for source in (source for source in sources if source in changed):
        return shown(SHARED_DEFAULT, source.line(source.tree.lineno), source.tree.name)
    return None


def _shared_values(answer: object, sources: list[Source]) -> dict[object, str]:
    """Describe the plain values of a class by their names, and the defaults by their methods."""
    kinds, values = (int, float, str, list, dict, set), dict[object, str]()
    values |= {name: repr(value) for name, value in vars(answer).items() if type(value) in kinds}
    for source in sources:
        defaults = source.function.__defaults__ or ()
        values[source] = repr([value for value in defaults if type(value) in kinds])
    return values


def _attributes(inquiry: Inquiry) -> Iterator[CodePart]:
    for source in own_sources(inquiry.attempt.answer, ()) if inquiry.exercise.method else ():
        yield from (part for part in source.parts() if isinstance(part.node, ast.Attribute))
