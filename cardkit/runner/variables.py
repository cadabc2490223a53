"""Find an answer's helper functions and outside variables, and set a variable for a while."""

import dis
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from cardkit.runner.source import is_homemade, is_students

UNSET = object()
"""Stands for the value of a variable that has none."""
_USES_OF_GLOBALS = ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL")


@dataclass(slots=True, eq=False)
class Variable:
    """A global variable, or one of an enclosing function or of a class."""

    name: str
    home: dict[str, Any] | CellType | type

    def get(self) -> Any:
        """Return the value, or UNSET."""
        if isinstance(self.home, dict):
            return self.home.get(self.name, UNSET)
        if isinstance(self.home, type):
            return vars(self.home).get(self.name, UNSET)
        try:
            return self.home.cell_contents
        except ValueError:
            return UNSET

    def set(self, value: Any) -> None:
        """Give the variable a value. UNSET removes it."""
        if isinstance(self.home, dict):
            if value is UNSET:
                self.home.pop(self.name, None)
            else:
                self.home[self.name] = value
        elif isinstance(self.home, type):
            if self.get() is not value:
                setattr(self.home, self.name, value)
        elif value is UNSET:
            with suppress(ValueError):
                del self.home.cell_contents
        else:
            self.home.cell_contents = value

    @contextmanager
    def holding(self, value: Any) -> Iterator[None]:
        """Set the variable to `value` during the block, and then restore it."""
        before = self.get()
        self.set(value)
        try:
            yield
        finally:
            self.set(before)


@contextmanager
def all_holding(values: Sequence[tuple[Variable, object]]) -> Iterator[None]:
    """Give each variable its value during the block, and then restore them all."""
    before = [(variable, variable.get()) for variable, _ in values]
    try:
        for variable, value in values:
            variable.set(value)
        yield
    finally:
        for variable, value in before:
            variable.set(value)


def functions_of(answer: object) -> list[FunctionType]:
    """Return the student's functions that the answer is made of, its own first."""
    return list(each_function_of(answer))


def each_function_of(answer: object) -> Iterator[FunctionType]:
    """Yield the same, looking no further than is asked for."""
    seen: set[FunctionType] = set()
    classes: list[type] = []
    waiting = deque([answer])
    while waiting:
        item = waiting.popleft()
        if item is UNSET:
            continue
        if isinstance(item, partial):
            waiting.append(item.func)
        elif isinstance(item, (MethodType, staticmethod, classmethod)):
            waiting.append(item.__func__)
        elif isinstance(item, property):
            waiting.extend([item.fget, item.fset])
        elif isinstance(item, type):
            if is_homemade(item) and item not in classes:
                classes.append(item)
                waiting.extend([vars(item).get("__init__"), *vars(item).values(), *item.__bases__])
        elif isinstance(item, FunctionType) and is_students(item.__code__.co_filename):
            if item not in seen:
                seen.add(item)
                yield item
                waiting.extend(variable.get() for variable in variables_in(item))
        elif callable(item) and "__wrapped__" in getattr(item, "__dict__", ()):
            waiting.append(vars(item)["__wrapped__"])


def variables_of(answer: object) -> list[Variable]:
    """Return the outside variables that the answer or its helpers mention."""
    unique = {
        (variable.name, id(variable.home)): variable
        for function in functions_of(answer)
        for variable in variables_in(function)
    }
    return list(unique.values())


def variables_in(function: FunctionType) -> Iterator[Variable]:
    """Yield the global and enclosing variables that one function mentions."""
    for name in global_names(function.__code__):
        yield Variable(name, function.__globals__)
    yield from map(Variable, function.__code__.co_freevars, function.__closure__ or ())


def names_in(code: CodeType, operations: Sequence[str]) -> list[str]:
    """Return the names that these operations are given. `dis` would take far longer."""
    # The lowest bit of the argument of LOAD_GLOBAL is a flag.
    shifts = {dis.opmap[name]: int(name == "LOAD_GLOBAL") for name in operations}
    names, high = [], 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in shifts:
            names.append(code.co_names[(high | low) >> shifts[operation]])
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0
    return names


@lru_cache(maxsize=256)
def global_names(code: CodeType) -> tuple[str, ...]:
    """Return the global names that some code uses, with those of the functions inside it."""
    names = names_in(code, _USES_OF_GLOBALS)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names.extend(global_names(constant))
    return tuple(dict.fromkeys(names))


@lru_cache(maxsize=256)
def imported_names(code: CodeType) -> tuple[str, ...]:
    """Return the modules that some code imports."""
    inside = (imported_names(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    return (*names_in(code, ["IMPORT_NAME"]), *(name for names in inside for name in names))
