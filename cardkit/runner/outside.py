"""Find an answer's helper functions and outside variables, and save and restore their state."""

import dis
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from operator import is_not
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from cardkit.runner.holders import METHODS, Holder, holders_in, namespace, parts_of
from cardkit.runner.holders import UNSET as UNSET
from cardkit.runner.shared import GLOBAL_RANDOM
from cardkit.runner.source import is_homemade, is_students

_MAX_HOLDERS = 20_000
_ATOMS = {int, float, complex, bool, str, bytes, type(None), object}
_ANY_GLOBAL = {"globals", "exec", "eval"}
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
    found: set[FunctionType] = set()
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


StandIn = Callable[[Any], Any]
"""Given an object whose state cannot be put back, returns it or something to use in its place."""


class Snapshot:
    """The state that an answer can change outside itself, kept so that it can be put back.

    It covers all that the answer's variables, default arguments and attributes lead to:
    containers, the student's objects, classes and modules, and random number generators.
    """

    def __init__(self, answer: Callable[..., Any]) -> None:
        self.functions: list[FunctionType] = []
        self._holders: list[Holder] = []
        self._generators: list[tuple[Any, Any]] = [(GLOBAL_RANDOM, GLOBAL_RANDOM.getstate())]
        self._irreversible: dict[int, object] = {}
        self._stand_in: StandIn | None = None
        seen: dict[int, object] = {id(GLOBAL_RANDOM): GLOBAL_RANDOM}
        waiting = deque[object]([answer])
        while waiting:
            if type(thing := waiting.popleft()) not in _ATOMS and id(thing) not in seen:
                seen[id(thing)] = thing
                waiting.extend(self._record(thing))

    def _record(self, thing: Any) -> list[object]:
        """Keep one object's state, and return what it leads to."""
        holders = holders_in(thing)
        if holders is None or (holders and len(self._holders) > _MAX_HOLDERS):
            self._irreversible[id(thing)] = thing
            return []
        reached = parts_of(thing)
        if issubclass(type(thing), random.Random) and type(thing) is not random.SystemRandom:
            self._generators.append((thing, random.Random.getstate(thing)))
        elif type(thing) is FunctionType and is_students(thing.__code__.co_filename):
            self.functions.append(thing)
            holders += _holders_of_variables(thing)
            reached += map(sys.modules.get, imported_names(thing.__code__))
        self._holders += holders
        return [*(one for holder in holders for one in holder.references), *reached]

    def seed(self, seed: int) -> None:
        """Make the answer's random numbers repeatable."""
        for offset, (generator, _) in enumerate(self._generators):
            random.Random.seed(generator, seed + offset)

    def chance(self) -> list[object]:
        """Return the states of the generators, which tell whether any has been drawn on."""
        return [random.Random.getstate(generator) for generator, _ in self._generators]

    def changed(self) -> bool:
        """Whether a variable or an object differs from how it was."""
        return any(holder.changed() for holder in self._holders)

    def restore(self) -> None:
        """Restore the variables, the objects and the generators."""
        for holder in self._holders:
            holder.restore()
        for generator, state in self._generators:
            random.Random.setstate(generator, state)
        if self._irreversible and self._stand_in:
            self._put_in(self._stand_in)

    @contextmanager
    def standing_in(self, stand_in: StandIn) -> Iterator[None]:
        """Keep what cannot be put back out of the answer's reach, and restore all afterwards."""
        outer, self._stand_in = self._stand_in, stand_in
        try:
            if self._irreversible:
                self.restore()
            yield
        finally:
            self._stand_in = outer
            self.restore()

    def _put_in(self, stand_in: StandIn) -> None:
        made = {key: stand_in(thing) for key, thing in self._irreversible.items()}

        def replaced(value: Any) -> Any:
            if type(value) in METHODS and (owner := replaced(value.__self__)) is not value.__self__:
                return getattr(owner, value.__name__)
            if type(value) is partial and (new := replaced(parts := (value.func, *value.args))):
                return value if new is parts else partial(*new, **value.keywords)
            if type(value) is tuple and any(map(is_not, new := tuple(map(replaced, value)), value)):
                return new
            return made.get(id(value), value)

        for holder in self._holders:
            if any(map(is_not, values := list(map(replaced, holder.references)), holder.saved)):
                holder.write(values)


def _holders_of_variables(function: FunctionType) -> list[Holder]:
    holders = [_holder_of(variable) for variable in _variables_in(function)]
    if not _ANY_GLOBAL.isdisjoint(_global_names(function.__code__)):
        holders.append(namespace(function.__globals__))
    return holders


def _holder_of(variable: Variable) -> Holder:
    return Holder(lambda: [variable.get()], lambda values: variable.set(values[0]))


@lru_cache(maxsize=256)
def imported_names(code: CodeType) -> tuple[str, ...]:
    """Return the modules that some code imports."""
    inside = (imported_names(one) for one in code.co_consts if isinstance(one, CodeType))
    return (*names_in(code, ["IMPORT_NAME"]), *(name for names in inside for name in names))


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
