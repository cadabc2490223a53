"""Let an answer's name for a class mean the class of the objects that it is given.

A workbook gives a student `class Point`, and the cases hold objects of the instructor's `Point`.
Those are two classes, so `isinstance`, `==` and the members of an enumeration would go wrong.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from types import FunctionType
from typing import Any

from cardkit.runner.contents import EXACT, Contents, read
from cardkit.runner.source import is_homemade
from cardkit.runner.variables import all_holding, variables_of

_MAX_OBJECTS = 200


def is_an_authors(kind: Any) -> bool:
    """Whether something is a class that is neither Python's, a library's nor the kit's."""
    return (
        isinstance(kind, type) and is_homemade(kind) and not kind.__module__.startswith("cardkit")
    )


def bases_of(kind: type) -> list[type]:
    """Return the classes that a class inherits from, apart from the built-in ones."""
    return [base for base in kind.__mro__[1:] if base.__module__ != "builtins"]


def classes_among(values: Iterable[Any]) -> set[type]:
    """Return the classes of an author's that these values, or the first parts of them, are of."""
    classes, waiting = set(), [value for value in values if type(value) not in EXACT]
    for value in waiting:  # It grows as it goes.
        if is_an_authors(type(value)):
            classes.add(type(value))
        if len(waiting) < _MAX_OBJECTS and type(contents := read(value)) is Contents:
            inside = (*contents.items, *contents.attributes.values())
            waiting += [part for part in inside if type(part) not in EXACT]
    return classes


def sharing(classes: Iterable[type], answer: object) -> AbstractContextManager[None]:
    """In the block, each class takes the place of the answer's own of that name.

    It does not if the student has given theirs further methods, which their code may need.
    """
    given = {kind.__name__: kind for kind in classes}
    if not given:
        return nullcontext()
    return all_holding(
        [
            (variable, given[variable.name])
            for variable in variables_of(answer)
            if variable.name in given and is_an_authors(own := variable.get()) and own is not answer
            if _methods(own) <= _methods(given[variable.name])
        ]
    )


def _methods(kind: type) -> set[str]:
    members = (pair for base in kind.__mro__ for pair in vars(base).items())
    kinds = (FunctionType, property, staticmethod, classmethod)
    return {name for name, member in members if isinstance(member, kinds)}
