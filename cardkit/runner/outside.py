"""Find an answer's helper functions and outside variables, and save and restore their state."""

import dis
import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from cardkit.runner.shared import GLOBAL_RANDOM
from cardkit.runner.source import is_homemade, is_students

UNSET = object()
_MAX_CONTAINERS = 5_000
_USES_OF_GLOBALS = ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL")


@dataclass(frozen=True, eq=False)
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


def functions_of(answer: object) -> list[FunctionType]:
    """Return the student's functions that the answer is made of, its own first."""
    return list(each_function_of(answer))


def each_function_of(answer: object) -> Iterator[FunctionType]:
    """Yield the same, looking no further than is asked for."""
    found: set[FunctionType] = set()
    classes: list[type] = []
    waiting = deque([answer])
    while waiting:
        item = waiting.popleft()
        if isinstance(item, partial):
            waiting.append(item.func)
        elif isinstance(item, MethodType | staticmethod | classmethod):
            waiting.append(item.__func__)
        elif isinstance(item, property):
            waiting.extend([item.fget, item.fset])
        elif isinstance(item, type):
            if is_homemade(item) and item not in classes:
                classes.append(item)
                waiting.extend([vars(item).get("__init__"), *vars(item).values(), *item.__bases__])
        elif isinstance(item, FunctionType) and is_students(item.__code__.co_filename):
            if item not in found:
                found.add(item)
                yield item
                waiting.extend(variable.get() for variable in _variables_in(item))
        elif callable(item) and "__wrapped__" in getattr(item, "__dict__", ()):
            waiting.append(vars(item)["__wrapped__"])


def variables_of(answer: object) -> list[Variable]:
    """Return the outside variables that the answer or its helpers mention."""
    unique = {
        (variable.name, id(variable.home)): variable
        for function in functions_of(answer)
        for variable in _variables_in(function)
    }
    return list(unique.values())


def _variables_in(function: FunctionType) -> Iterator[Variable]:
    for name in _global_names(function.__code__):
        yield Variable(name, function.__globals__)
    yield from map(Variable, function.__code__.co_freevars, function.__closure__ or ())


def names_in(code: CodeType, operations: Sequence[str]) -> list[str]:
    """Return the names that these operations are given. `dis` would take far longer."""
    # The lowest bit of the argument of LOAD_GLOBAL is a flag.
    shifts = {dis.opmap[one]: int(one == "LOAD_GLOBAL") for one in operations}
    names, high = [], 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in shifts:
            names.append(code.co_names[(high | low) >> shifts[operation]])
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0
    return names


@lru_cache(maxsize=256)
def _global_names(code: CodeType) -> tuple[str, ...]:
    names = names_in(code, _USES_OF_GLOBALS)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names.extend(_global_names(constant))
    return tuple(dict.fromkeys(names))


class Snapshot:
    """The state that an answer can change outside itself, kept so that it can be put back.

    It covers the variables that the answer mentions, its default arguments, the lists, sets,
    dictionaries and home-made objects inside those, and random number generators.
    """

    def __init__(self, answer: Callable[..., Any]) -> None:
        variables = variables_of(answer)
        for kind in (answer, *(variable.get() for variable in variables)):
            if isinstance(kind, type) and is_homemade(kind):
                variables += [Variable(name, kind) for name in vars(kind) if name[:2] != "__"]
        self._variables = [(variable, variable.get()) for variable in variables]
        self._containers: dict[int, tuple[Any, Any]] = {}
        self._generators: list[tuple[Any, Any]] = [(GLOBAL_RANDOM, GLOBAL_RANDOM.getstate())]
        waiting = deque(value for _, value in self._variables)
        for function in functions_of(answer):
            waiting.extend([function.__defaults__, function.__kwdefaults__, vars(function)])
        while waiting and len(self._containers) < _MAX_CONTAINERS:
            item = waiting.popleft()
            if type(item) is random.Random:
                self._generators.append((item, item.getstate()))
            elif type(item) is tuple:
                waiting.extend(item[:_MAX_CONTAINERS])
            elif isinstance(item, list | dict | set | deque) and id(item) not in self._containers:
                self._containers[id(item)] = (item, item.copy())
                waiting.extend(_contents(item)[:_MAX_CONTAINERS])
            elif is_homemade(type(item)) and type(item).__dictoffset__ and not callable(item):
                waiting.append(vars(item))

    def seed(self, seed: int) -> None:
        """Make the answer's random numbers repeatable."""
        for offset, (generator, _) in enumerate(self._generators):
            generator.seed(seed + offset)

    def changed(self) -> bool:
        """Whether a variable or a container differs from how it was."""
        return any(variable.get() is not value for variable, value in self._variables) or any(
            _differs(*pair) for pair in self._containers.values()
        )

    def restore(self) -> None:
        """Restore the variables, the containers and the generators."""
        for variable, value in self._variables:
            variable.set(value)
        for container, contents in self._containers.values():
            if _differs(container, contents):
                container.clear()
                refill = "extend" if isinstance(container, list | deque) else "update"
                getattr(container, refill)(contents)
        for generator, state in self._generators:
            generator.setstate(state)


@contextmanager
def undone(answer: Callable[..., Any], seed: int | None = None) -> Iterator[None]:
    """Undo, after the block, what the answer changed outside itself. `seed` seeds `random`."""
    outside = Snapshot(answer)
    try:
        if seed is not None:
            outside.seed(seed)
        yield
    finally:
        outside.restore()


def _contents(container: Any) -> list[Any]:
    return [*container, *container.values()] if isinstance(container, dict) else list(container)


def _differs(container: Any, before: Any) -> bool:
    return len(container) != len(before) or any(
        now is not then for now, then in zip(_contents(container), _contents(before), strict=True)
    )
