"""Run an answer more often than its cases need, or changed, so that no harm can come of it.

Inside `experiment`, each guarded call may only read (`permissions.py`), has its operations
bounded (`bounds.py`), and leaves no variable changed (`snapshot.py`). `is_sealed` tells whether
an answer has no way to reach outside itself in the first place.
"""

import ast
import builtins
import copy
import io
import itertools
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from cardkit.common.references import PURE_MODULES, WATCHED_MODULES
from cardkit.runner.bounds import (
    HOOKS,
    against_any_excess,
    against_self_feeding,
    finite,
    may_feed_itself,
)
from cardkit.runner.permissions import is_always_writable, is_read_only, read_only, refuse
from cardkit.runner.rewriting import can_be_rewritten, rewriting
from cardkit.runner.snapshot import Snapshot
from cardkit.runner.source import is_homemade
from cardkit.runner.variables import UNSET, Variable, functions_of, imported_names, variables_of

_SEQUENCES: list[Any] = [[], (), "", "é", b"", range(0), range(2**70), {}, set()]
_COPYABLE = {type(iter(sample)) for sample in _SEQUENCES} | {type(reversed([])), reversed}
_USES = ("iter", "next", "call", "getitem", "setitem", "delitem", "len", "bool", "enter", "exit")
_QUIET_MODULES = {
    *("bisect", "collections", "copy", "dataclasses", "decimal", "enum", "fractions", "functools"),
    *("heapq", "math", "operator", "random", "re", "statistics", "string", "textwrap", "time"),
    *("itertools", "typing", "secrets", "builtins", "__future__"),
}
_FILE_MODULES = {"csv", "json", "pathlib", "os", "posixpath", "ntpath", "genericpath"}
_WAYS_OUT = {"open", "exec", "eval", "globals", "__import__", "breakpoint", "get_ipython"}
_MAX_VALUES = 20_000
_is_on = ContextVar("is_on", default=False)


class InconclusiveError(Exception):
    """An experiment was kept from doing something, so its outcome shows nothing."""

    def __init__(self, action: str) -> None:
        super().__init__(f"The call would {action}, and so it is not made again.")


def in_experiment() -> bool:
    """Whether a call that is made now is an experiment."""
    return _is_on.get()


@contextmanager
def experiment(outside: Snapshot) -> Iterator[None]:
    """Make each guarded call in the block an experiment on the answer that `outside` is of.

    What it writes to a file is dropped. If it tries any other harm, `run` raises InconclusiveError.
    """
    token = _is_on.set(True)
    try:
        bounded = rewriting(outside.functions, against_any_excess, HOOKS)
        with outside.standing_in(_harmless), bounded:
            yield
    finally:
        _is_on.reset(token)


def is_bounded(outside: Snapshot) -> bool:
    """Whether all of an answer has its operations bounded. Only then may it get larger values."""
    return all(map(can_be_rewritten, outside.functions))


@contextmanager
def ordinary_cases(outside: Snapshot) -> Iterator[None]:
    """Let calls do what they are written to do, and put back afterwards all that can be."""
    at_risk = not in_experiment() and any(map(may_feed_itself, outside.functions))
    bounded = (
        rewriting(outside.functions, against_self_feeding, HOOKS) if at_risk else nullcontext()
    )
    with outside.standing_in(_copy), bounded:
        yield


def precautions(variables: list[Variable]) -> list[tuple[Variable, object]]:
    """Return what to replace during one call. `variables` are those that the answer mentions."""
    opener = _opener(io.open)  # noqa: UP020
    patches: list[tuple[Variable, object]] = [
        *((variable, opener) for variable in open_variables(variables)),
        (Variable("dont_write_bytecode", vars(sys)), True),
        # A new thread would be free of these rules.
        _diverted(threading.Thread, "start", partial(refuse, "start a thread")),
    ]
    if logging := sys.modules.get("logging"):  # Its files are open, so no audit hook sees them.
        patches.append(_diverted(logging.Logger, "handle", lambda: None))
    return patches


@contextmanager
def only_reading() -> Iterator[None]:
    """Let one call only read, and raise afterwards if it has tried anything else."""
    with read_only() as refusals:
        yield
    if refusals:
        raise InconclusiveError(refusals[0])


def open_variables(variables: list[Variable]) -> list[Variable]:
    """Return those that hold `open`, and Python's own two. IPython gives a notebook its own."""

    def is_open(value: object) -> bool:
        inner = getattr(value, "__wrapped__", None) if callable(value) else None
        return value is io.open or inner is io.open

    found = [variable for variable in variables if is_open(variable.get())]
    return [*found, Variable("open", vars(builtins)), Variable("open", vars(io))]


def _opener(real: Callable[..., Any]) -> Callable[..., Any]:
    """Return an `open` that writes to nowhere, so that an answer with a log can still be tried."""
    dropped = set[Path]()

    def stand_in(file: Any, mode: str = "r", *others: Any, **options: Any) -> Any:
        if not is_read_only():  # This is another thread.
            return real(file, mode, *others, **options)
        if isinstance(file, int):
            refuse("use a file that is already open")
        path = Path(os.fsdecode(file)).absolute()
        if is_always_writable(str(path)):
            return real(file, mode, *others, **options)
        if "+" not in mode and {"w", "a", "x"} & set(mode):
            dropped.add(path)
            return real(os.devnull, mode.replace("x", "w"), *others[:4])
        if path in dropped:
            refuse(f"change `{os.fsdecode(file)}`")
        return real(file, mode, *others, **options)

    return stand_in


def _diverted(kind: type, name: str, instead: Callable[[], object]) -> tuple[Variable, object]:
    """Return a method, and a version that does something else on the experiment's thread."""
    method = vars(kind)[name]
    return Variable(name, kind), lambda *given: instead() if is_read_only() else method(*given)


def _copy(thing: Any) -> Any:
    """Return a copy of an iterator that can be copied, and anything else as it is."""
    if type(thing) is itertools.count:
        try:
            return itertools.count(*ast.literal_eval(f"[{repr(thing)[6:-1]}]"))
        except (ValueError, SyntaxError):
            return thing
    return copy.copy(thing) if type(thing) in _COPYABLE else thing


def _harmless(thing: Any) -> Any:
    if (twin := _copy(thing)) is not thing:
        return finite(twin)
    if isinstance(thing, io.TextIOBase) and not thing.closed and not thing.readable():
        return io.StringIO()
    return _OutOfReach(type(thing).__name__)


class _OutOfReach:
    """Takes the place of a generator, a connection or the like, and refuses every use."""

    __slots__ = ("_kind",)

    def __init__(self, kind: str) -> None:
        object.__setattr__(self, "_kind", kind)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        refuse(f"use a `{self._kind}` from outside the function")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__next__", "__call__"):
            raise AttributeError(name)
        return self._refuse() if is_read_only() else self._refuse

    __setattr__ = __delattr__ = _refuse


for _use in _USES:
    setattr(_OutOfReach, f"__{_use}__", _OutOfReach._refuse)


# ---------------------------------------------------------------- what an answer can reach


def is_sealed(things: Iterable[object], with_files: bool = False) -> bool:
    """Whether these functions and values lead only to plain data and to code that just computes.

    Code that runs in a scratch folder may work `with_files` too.
    """
    return _reached(things, _handles_files if with_files else lambda thing: False) is not None


def _handles_files(thing: object) -> bool:
    home = _home_of(thing).partition(".")[0].lstrip("_")
    return home in _FILE_MODULES or (callable(thing) and getattr(thing, "__name__", "") == "open")


def watched_functions(answer: object, outside: Snapshot) -> list[FunctionType] | None:
    """Return all the functions whose steps the guard might count, or None if it is not sealed.

    Some are the kit's, since their loops need not end either.
    """
    if (reached := _reached([answer])) is None:
        return None
    homes = {_home_of(thing) for thing in reached}
    imports = (name for function in outside.functions for name in imported_names(function.__code__))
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


def _reached(
    things: Iterable[object], is_allowed: Callable[[object], bool] = lambda thing: False
) -> list[object] | None:
    waiting, seen = deque(things), dict[int, object]()
    while waiting:
        if id(thing := waiting.popleft()) in seen or isinstance(thing, str | int | float | None):
            continue
        seen[id(thing)] = thing
        inside = () if is_allowed(thing) else _inside(thing)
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
    return _inside_callable(thing) if callable(thing) else _inside_object(thing)


def _inside_callable(thing: Any) -> list[object] | None:
    """Do the same for a class or a function that has none of the student's code."""
    if isinstance(thing, type):
        return [] if is_homemade(thing) or _is_quiet(thing.__module__) else None
    owner = getattr(thing, "__self__", None)
    is_quiet = _is_quiet(getattr(thing, "__module__", None) or type(owner).__module__)
    return [owner] if is_quiet and getattr(thing, "__name__", "") not in _WAYS_OUT else None


def _inside_object(thing: object) -> list[object] | None:
    kind = type(thing)
    if hasattr(kind, "__next__"):  # What is read from it cannot be put back.
        return None
    if is_homemade(kind):
        return [kind, *getattr(thing, "__dict__", {}).values()]
    if kind.__module__.startswith("cardkit."):
        return None if ".views." in kind.__module__ else []
    return [kind]


def _used_by(answer: Any) -> list[object] | None:
    used: list[object] = []
    for function in functions_of(answer):
        used += [function.__defaults__, function.__kwdefaults__]
        imported = imported_names(function.__code__)
        used += [ModuleType(name) for name in imported if not _is_quiet(name)]
    for variable in variables_of(answer):
        if (value := variable.get()) is not UNSET:
            used.append(value)
        elif variable.name == "open":
            used.append(open)
        elif variable.name in _WAYS_OUT:
            return None
    if isinstance(answer, type):
        members = [member for name, member in vars(answer).items() if not name.startswith("_")]
        used += [member for member in members if not hasattr(type(member), "__get__")]
    return used


def _is_quiet(module: str) -> bool:
    package, _, part = module.partition(".")
    if package == "cardkit":
        return not part or module.startswith(PURE_MODULES)
    return package in _QUIET_MODULES or package.lstrip("_") in _QUIET_MODULES
