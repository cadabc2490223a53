"""Tell whether running an answer again can have an effect that the checker could not undo."""

import dis
from collections import deque
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

from cardkit.runner.outside import UNSET, Snapshot, functions_of, imported_names, variables_of
from cardkit.runner.recompiling import codes_in
from cardkit.runner.source import WATCHED_MODULES, is_homemade

_QUIET_MODULES = {
    *("bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions", "functools"),
    *("heapq", "math", "operator", "random", "re", "statistics", "string", "textwrap", "time"),
    *("itertools", "typing", "secrets", "builtins", "__future__"),
}
_QUIET_PARTS = ("blackjack", "eights", "trick", "playing_cards", "views.common.pictures")
_WAYS_OUT = {"open", "exec", "eval", "globals", "__import__", "breakpoint", "get_ipython"}
_MAX_VALUES = 20_000


def is_sealed(things: Iterable[object]) -> bool:
    """Whether these functions and values lead only to plain data and to code that just computes."""
    return _reached(things) is not None


def watched_functions(answer: object, outside: Snapshot) -> list[FunctionType] | None:
    """Return all the functions whose steps the guard might count, or None if it is not sealed.

    Some are the kit's, since their loops need not end either.
    """
    if (reached := _reached([answer])) is None:
        return None
    homes = {_home_of(thing) for thing in reached}
    imports = (name for one in outside.functions for name in imported_names(one.__code__))
    imports_the_kit = any(name.startswith("cardkit") for name in imports)
    functions = list(outside.functions)
    for name in WATCHED_MODULES:
        package = name.rpartition(".")[0]
        if imports_the_kit or any(home.startswith(package) for home in homes):
            members = vars(import_module(name)).values()
            functions += [f for f in members if type(f) is FunctionType and f.__module__ == name]
    return functions


def _home_of(thing: object) -> str:
    if isinstance(thing, ModuleType):
        return thing.__name__
    return str((thing if isinstance(thing, type | FunctionType) else type(thing)).__module__)


def _reached(things: Iterable[object]) -> list[object] | None:
    waiting, seen = deque(things), dict[int, object]()
    while waiting:
        if id(thing := waiting.popleft()) in seen or isinstance(thing, str | int | float | None):
            continue
        seen[id(thing)] = thing
        inside = _inside(thing)
        if inside is None or len(seen) > _MAX_VALUES:
            return None
        waiting.extend(inside)
    return list(seen.values())


def _inside(thing: Any) -> Iterable[object] | None:
    """Return what something leads to, or None if it may reach outside itself."""
    if isinstance(thing, dict):
        return [*thing, *thing.values()]
    if isinstance(thing, list | tuple | set | frozenset | deque):
        return thing
    if isinstance(thing, ModuleType):
        return () if _is_quiet(thing.__name__) and thing.__name__ != "cardkit" else None
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if functions_of(thing):
        return _used_by(thing)
    if isinstance(thing, type):
        return () if is_homemade(thing) or _is_quiet(thing.__module__) else None
    if callable(thing):
        owner = getattr(thing, "__self__", None)
        is_quiet = _is_quiet(getattr(thing, "__module__", None) or type(owner).__module__)
        return [owner] if is_quiet and getattr(thing, "__name__", "") not in _WAYS_OUT else None
    if hasattr(type(thing), "__next__"):  # What is read from it cannot be put back.
        return None
    if type(thing).__module__.startswith("cardkit.") and not is_homemade(type(thing)):
        return () if ".views." not in type(thing).__module__ else None
    own = getattr(thing, "__dict__", {}) if is_homemade(type(thing)) else {}
    return [type(thing), *own.values()]


def _used_by(answer: Any) -> list[object] | None:
    used: list[object] = []
    for function in functions_of(answer):
        used += [function.__defaults__, function.__kwdefaults__]
        for code in codes_in(function.__code__):
            steps = dis.get_instructions(code)
            if not all(_is_quiet(step.argval) for step in steps if step.opname == "IMPORT_NAME"):
                return None
    for variable in variables_of(answer):
        if (value := variable.get()) is not UNSET:
            used.append(value)
        elif variable.name in _WAYS_OUT:
            return None
    if isinstance(answer, type):
        members = [one for name, one in vars(answer).items() if not name.startswith("_")]
        used += [one for one in members if not hasattr(type(one), "__get__")]
    return used


def _is_quiet(module: str) -> bool:
    package, _, part = module.partition(".")
    if package == "cardkit":
        return not part or part.startswith(_QUIET_PARTS)
    return package in _QUIET_MODULES or package.lstrip("_") in _QUIET_MODULES
