"""Track where the marker's run of a notebook may differ from the student's own.

A doubt begins at a statement that could not be run as the student ran it, and spreads to whatever
is made from its variables. It never gives a mark. It turns a failure into a blank, and so it does a
pass that rests on a guess.
"""

import builtins
import gc
import inspect
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any

from cardkit.marking.programs import Statement
from cardkit.marking.shell import Shell
from cardkit.runner import Run
from cardkit.runner.rewriting import codes_in
from cardkit.runner.source import is_homemade, is_students
from cardkit.runner.variables import UNSET, names_in

_MAX_OBJECTS = 5_000
_NO_MODULE = re.compile(r"No module named '(([^'.]+)[^']*)'")
_NO_FILE = re.compile(r"""(?:: ['"](.+)['"]|^(.+) not found\.)$""")
_LOADS = ("LOAD_NAME", "LOAD_GLOBAL")

Space = dict[str, Any]
Name = tuple[int, str]
"""A global variable: the id of its namespace, and its name."""


@dataclass(frozen=True)
class Doubt:
    """A way in which marking may have differed from the student's own run.

    `reason` is a clause. `slow` labels a statement that might finish if it had more time.
    """

    reason: str
    slow: str = ""
    # Whether the marker made a value up, with which a wrong answer might pass.
    is_a_guess: bool = False


def doubt_in(run: Run, files_may_differ: bool = True) -> Doubt | None:
    """Return a doubt if a call ended in an error that the student's own machine need not give."""
    if not run.crash:
        return None
    kind, message = run.crash.kind, run.crash.message
    if kind == "ModuleNotFoundError" and (module := _NO_MODULE.fullmatch(message)):
        # A part that an installed library does not have is the student's slip.
        if not getattr(sys.modules.get(module[2]), "__file__", None):
            return Doubt(f"the library `{module[1]}` is not installed where it was marked")
    elif kind == "FileNotFoundError" and files_may_differ:
        file = _NO_FILE.search(message)
        return missing_file(file[1] or file[2]) if file else Doubt("a file was not handed in")
    elif kind == "PermissionError" or (kind == "UnicodeDecodeError" and files_may_differ):
        return Doubt(f"a file cannot be read where it was marked ({run.error})")
    return None


def missing_file(name: str) -> Doubt:
    """Return the doubt about a file that the code asks for in vain."""
    return Doubt(f"the file `{name}` is not in the hand-in")


def refused(action: str) -> Doubt:
    """Return the doubt about something that the marker's confinement does not allow."""
    return Doubt(f"the code tries to {action}, which marking does not allow")


@dataclass
class _Reach:
    """The variables and the changeable objects that some code can get at.

    What only the `avoided` functions and classes lead to is left out.
    """

    avoided: Collection[str] = ()
    names: set[Name] = field(default_factory=set)
    unbound: set[Name] = field(default_factory=set)
    stored: set[Name] = field(default_factory=set)
    spaces: set[int] = field(default_factory=set)
    objects: dict[int, object] = field(default_factory=dict)
    _seen: dict[int, object] = field(default_factory=dict)

    def add_code(self, codes: Iterable[CodeType], space: Space) -> list[object]:
        """Add the global variables of some code, and return their values."""
        values = []
        for code in codes:
            self.stored.update((id(space), name) for name in names_in(code, ("STORE_GLOBAL",)))
            for name in names_in(code, _LOADS):
                self.names.add((id(space), name))
                values.append(space.get(name))
                if name not in space and name not in vars(builtins):
                    self.unbound.add((id(space), name))
        return values

    def follow(self, values: Iterable[object]) -> None:
        """Add all that these values lead to."""
        waiting = list(values)
        while waiting and len(self._seen) < _MAX_OBJECTS:
            value = waiting.pop()
            if id(value) not in self._seen and not isinstance(value, str | int | float | None):
                self._seen[id(value)] = value
                waiting += self._inside(value)

    def _inside(self, value: Any) -> Iterable[object]:
        if isinstance(value, FunctionType | type) and value.__name__ in self.avoided:
            return ()
        if isinstance(value, Shell):  # `check` leads here, and from here to every variable.
            return ()
        if isinstance(value, FunctionType):
            held = [
                value.__closure__,
                value.__defaults__,
                value.__kwdefaults__,
                *vars(value).values(),
            ]
            if not is_students(value.__code__.co_filename):
                return vars(value).values()
            return [*held, *self.add_code(codes_in(value.__code__), value.__globals__)]
        if isinstance(value, ModuleType):
            if not is_students(getattr(value, "__file__", None) or "<frozen"):
                return ()
            self.spaces.add(id(vars(value)))
            return [member for name, member in vars(value).items() if not name.startswith("__")]
        if isinstance(value, type):
            if not is_homemade(value):
                return ()
            self.objects[id(value)] = value
            return [*vars(value).values(), *value.__bases__]
        hashing: object = type(value).__hash__  # What hashes by its value cannot change.
        if hashing in (None, object.__hash__) and not callable(value):
            self.objects[id(value)] = value
        return gc.get_referents(value)[:_MAX_OBJECTS]


class Doubts:
    """The doubts about each variable and object. `exercises` are the names of answers."""

    def __init__(self, exercises: Collection[str]) -> None:
        self._exercises = exercises
        self._names: dict[Name, list[Doubt]] = {}
        self._objects: dict[int, tuple[object, list[Doubt]]] = {}
        # A `*` import, a magic or an `exec` may have been meant to set any name.
        self._missing_names: list[Doubt] = []
        # These hold for every answer that is read from now on.
        self.general: list[Doubt] = []

    def __bool__(self) -> bool:
        return bool(self._names or self._objects or self._missing_names)

    def about(self, space: Space, name: str, value: object = UNSET) -> list[Doubt]:
        """Return the doubts about a variable, and about all that its value can use."""
        if not self:
            return [*self.general]
        own = {(id(space), name)}
        reach = _Reach(names=own, unbound=set() if name in space else own.copy())
        reach.follow([value])
        return [*self._within(reach), *self.general]

    def behind(self, statement: Statement, space: Space, modules: list[object]) -> list[Doubt]:
        """Return the doubts about what a statement uses. `modules` are those that it imports."""
        if not self:
            return []
        reach = _Reach()
        reach.follow([*modules, *reach.add_code(_run_by(statement), space)])
        return self._within(reach)

    def spread(self, statement: Statement, space: Space, doubts: list[Doubt]) -> None:
        """Attach doubts to all that a statement may change.

        Trying an answer out sets nothing up, so what the answers themselves use is left alone.
        """
        reach = _Reach(avoided=self._exercises)
        reach.follow(reach.add_code(_run_by(statement), space))
        names = {(id(space), name) for name in statement.binds} | reach.stored
        self._names |= dict.fromkeys(names, doubts)
        self._objects |= {key: (value, doubts) for key, value in reach.objects.items()}
        sets_any_name = any(name in ("exec", "globals") for _, name in reach.names)
        if statement.is_star_import or statement.magic or sets_any_name:
            self._missing_names = list(dict.fromkeys([*self._missing_names, *doubts]))

    def settle(self, statement: Statement, space: Space) -> None:
        """End the doubts about the variables that a statement has just given a sure value."""
        for name in statement.binds if self._names else ():
            self._names.pop((id(space), name), None)

    def _within(self, reach: _Reach) -> list[Doubt]:
        names = reach.names | {name for name in self._names if name[0] in reach.spaces}
        found = [self._names[name] for name in sorted(names & self._names.keys())]
        found += [self._objects[key][1] for key in reach.objects if key in self._objects]
        found += [self._missing_names] if reach.unbound else []
        return list(dict.fromkeys(doubt for doubts in found for doubt in doubts))


def _run_by(statement: Statement) -> list[CodeType]:
    """The body of a class runs with its statement, and that of a function does not."""
    codes = list(codes_in(statement.code))
    if statement.is_definition:
        return [code for code in codes if not code.co_flags & inspect.CO_NEWLOCALS]
    return codes
