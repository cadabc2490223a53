"""Protect what the kit shares with a student's code: library functions and the current folder.

`random.seed = 42` is an easy slip, and it replaces the function for the whole process.
"""

import builtins
import copy
import json
import math
import os
import random
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

# The builtins may be among what has been replaced, so the functions below get a copy.
globals()["__builtins__"] = dict(vars(builtins))

GLOBAL_RANDOM: random.Random = vars(random)["_inst"]
"""The generator behind the functions of `random`."""

_MODULES = (builtins, random, math, time, copy, re, json, os, sys)
# Kernels, debuggers and test tools put functions of their own in these modules and names.
_OFTEN_WRAPPED = {"os", "sys", "input", "open", "sleep", "__import__"}
_SET_BY_A_SHELL = {"_", "display", "get_ipython", "exit", "quit", "help", "last_type"}
_DELETED = object()
TO_UNDO = "Change that line, and then restart the kernel."
_chdir, _getcwd = os.chdir, os.getcwd


def _functions_in(module: ModuleType) -> dict[str, Any]:
    functions = {name: value for name, value in vars(module).items() if callable(value)}
    if module is random:  # That slip may well come before the kit is imported.
        lost = {*random.__all__} - functions.keys()
        functions |= {name: getattr(GLOBAL_RANDOM, name) for name in lost & {*dir(GLOBAL_RANDOM)}}
    return {name: functions[name] for name in functions if name not in _SET_BY_A_SHELL}


_NAMESPACES = [vars(module) for module in _MODULES]
_ORIGINALS = {module: _functions_in(module) for module in _MODULES}


@dataclass(frozen=True)
class Replacement:
    """A library's function, and the value that now has its name."""

    module: ModuleType
    name: str
    original: Any
    value: Any

    def set(self, value: Any) -> None:
        """Put the original or the other value in the module."""
        setattr(self.module, self.name, value)
        if value is _DELETED:
            delattr(self.module, self.name)

    def __str__(self) -> str:
        name = f"{self.module.__name__}.{self.name}"
        if self.value is _DELETED:
            return f"Your code has deleted the function `{name}`."
        if callable(self.value):
            return f"Your code has replaced `{name}` with another function."
        return assigned_in_place_of_a_call(name)


def assigned_in_place_of_a_call(name: str) -> str:
    """Explain the slip in `random.seed = 42`, given "random.seed"."""
    return f"`{name} = ...` replaces that function with a value. To call it, write `{name}(...)`."


def is_protected(module: str, name: str) -> bool:
    """Whether this is one of the library functions that are looked after here."""
    return any(known.__name__ == module and name in _ORIGINALS[known] for known in _MODULES)


def _differences(module: ModuleType, before: dict[str, Any]) -> Iterator[Replacement]:
    for name in _ORIGINALS[module]:
        old, new = before.get(name), vars(module).get(name, _DELETED)
        if new is not old and name in before:
            yield Replacement(module, name, old, new)


def _replacements() -> list[Replacement]:
    """Return the library functions that have been replaced since the kit was imported."""
    return [
        replacement
        for module, functions in _ORIGINALS.items()
        for replacement in _differences(module, functions)
        if not (
            callable(replacement.value) and _OFTEN_WRAPPED & {module.__name__, replacement.name}
        )
    ]


@contextmanager
def originals() -> Iterator[list[Replacement]]:
    """Put the replaced functions back for the time of the block, and yield which they are."""
    replacements = _replacements()
    try:
        for replacement in replacements:
            replacement.set(replacement.original)
        yield replacements
    finally:
        for replacement in replacements:
            replacement.set(replacement.value)


def current_folder() -> str:
    """Return the current folder, or "" if it has been deleted."""
    try:
        return _getcwd()
    except OSError:
        return ""


@contextmanager
def in_folder(folder: str) -> Iterator[None]:
    """Make a folder the current one for the time of the block."""
    before = current_folder()
    _chdir(folder)
    try:
        yield
    finally:
        with suppress(OSError):
            _chdir(before)


def _are_unchanged(before: list[dict[str, Any]]) -> bool:
    """Values compare by identity first, so only what has been replaced is asked about `==`."""
    try:
        return before == _NAMESPACES
    except Exception:
        return False


class SharedState:
    """The libraries and the current folder as they are before a call."""

    def __init__(self) -> None:
        self.replaced: list[Replacement] = []
        self._before = [*map(dict.copy, _NAMESPACES)]
        self._folder = current_folder()

    def restore(self) -> None:
        """Undo what the call did to them, and add that to `replaced`."""
        if not _are_unchanged(self._before):
            for module, before in zip(_MODULES, self._before, strict=True):
                for replacement in _differences(module, before):
                    replacement.set(replacement.original)
                    self.replaced.append(replacement)
        if current_folder() != self._folder:
            with suppress(OSError):
                _chdir(self._folder)
