"""Read one level of any value, without running any of the student's code.

A value is either a leaf, such as a number, or it has `Contents`. Those are read through Python's
own types, so a class cannot mislead with `__eq__`, `__iter__`, `__repr__` or `__getattribute__`.
"""

import hashlib
import re
import sys
from array import array
from collections import OrderedDict, UserDict, UserList, UserString, deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property
from pathlib import PosixPath, PurePosixPath, PureWindowsPath, WindowsPath
from types import (
    BuiltinFunctionType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, Literal, NamedTuple

from cardkit.runner.source import is_students

MAX_ITEMS = 300_000
_MAX_BITS = 4_000  # Python refuses to print a number that is much longer.
SIMPLE: set[type] = {bool, float, type(None)}
"""The types that are plain data as they are. A card's joins them when one is first met."""
EXACT: set[type] = {bool, int, str, type(None)}
"""The types that cannot change, and for which `==` tells all. A card's joins these too."""

_LIBRARY_VALUES = {
    *(bytes, complex, Decimal, Fraction, re.Pattern, date, datetime, time, timedelta, timezone),
    *(PosixPath, WindowsPath, PurePosixPath, PureWindowsPath),
}
_KEYS: type = type({}.keys())
_VALUES: type = type({}.values())
_ITEMS: type = type({}.items())
Container = Literal["", "list", "set", "dict"]
_CONTAINERS: dict[Any, Container] = {
    **dict.fromkeys((list, tuple, deque, range, array, bytearray, _VALUES), "list"),
    **dict.fromkeys((set, frozenset, _KEYS, _ITEMS), "set"),
    **dict.fromkeys((dict, OrderedDict), "dict"),
}
# These can be read as containers, but they do not pass for a list or a set.
_KEEP_THEIR_NAME = (array, bytearray, _KEYS, _VALUES, _ITEMS)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


@dataclass(frozen=True, repr=False)
class Opaque:
    """Words that stand for a value, such as "the node at index 2" or "the function f".

    `digest` holds whatever else tells two such values apart. It is None if nothing can, as with
    two functions, and then the value is the same as no other.
    """

    description: str
    digest: str | None = ""
    is_function: bool = field(default=False, compare=False)

    @classmethod
    def function(cls, name: str, digest: str | None = None) -> "Opaque":
        """Return what stands for a function, or for anything else that can be called."""
        return cls(f"the function {name}", digest, is_function=True)

    def __repr__(self) -> str:
        return f"<{self.description}>"


TOO_MUCH = Opaque("too much to show", digest=None)


class Contents(NamedTuple):
    """What an object or a container holds. A dictionary's `items` are its keys and values in turn.

    `name` is that of the class. It is empty for a container that is no more than its items.
    """

    name: str
    attributes: dict[str, Any]
    container: Container
    items: list[Any]


def read(value: Any) -> Any:
    """Return a value's `Contents`, or else the plain data that stands for it."""
    kind = type(value)
    if kind in SIMPLE or kind in _LIBRARY_VALUES:
        return value
    if issubclass(kind, str):
        return _with_attributes(value, printable(str.__str__(value)))
    if issubclass(kind, int):
        return _with_attributes(value, _whole_number(int.__int__(value)))
    if _is_from_numpy(kind):
        return _read_numpy(value)
    if issubclass(kind, float):
        return _with_attributes(value, float.__float__(value))
    if issubclass(kind, type | FunctionType | BuiltinFunctionType | MethodType):
        return _function(value)
    if issubclass(kind, Enum):
        member = _attributes(value)
        return Opaque(f"{kind.__name__}.{member['_name_'] or member['_value_']}")
    if kind is Opaque:
        return value
    if _is_kits_constant(kind):
        SIMPLE.add(kind)
        EXACT.add(kind)
        return value
    if base := next((base for base in kind.__mro__ if base in _CONTAINERS), None):
        return _read_container(value, base)
    return _read_object(value)


def _with_attributes(value: Any, leaf: Any) -> Any:
    """An object of a subclass of `int`, `float` or `str` may hold more than its number or text."""
    kind = type(value)
    if not kind.__dictoffset__ or issubclass(kind, Enum) or not (attributes := _attributes(value)):
        return leaf
    return Contents(kind.__name__, attributes, "list", [leaf])


def _whole_number(number: int) -> int | Opaque:
    if number.bit_length() < _MAX_BITS:
        return number
    digest = hashlib.sha256(hex(number).encode("ascii")).hexdigest()
    return Opaque(f"a huge number that ends in {abs(number) % 10**9:09}", digest)


def _is_from_numpy(kind: type) -> bool:
    numpy = sys.modules.get("numpy")
    return hasattr(numpy, "generic") and issubclass(kind, (numpy.ndarray, numpy.generic))  # type: ignore[union-attr]


def _read_numpy(value: Any) -> Any:
    base: Any = next(kind for kind in type(value).__mro__ if kind.__module__.startswith("numpy"))
    if base.size.__get__(value) > MAX_ITEMS:
        return TOO_MUCH
    converted = base.tolist(value)
    return float(converted) if type(converted) is base else read(converted)  # As a long double is.


def _function(function: Any) -> Opaque:
    """A class, or a function of a library, is known by its name. Any other may do anything."""
    if type(function) is MethodType:
        return Opaque.function(getattr(function.__func__, "__name__", ""))
    if type(function) is FunctionType:
        is_known = not function.__closure__ and not is_students(function.__code__.co_filename)
    elif isinstance(function, type):  # One that a call has made may hold that call's values.
        is_known = "<locals>" not in function.__qualname__
    else:
        is_known = type(function.__self__) is ModuleType
    return Opaque.function(function.__name__, digest="" if is_known else None)


def _is_kits_constant(kind: type) -> bool:
    """Whether this is a class of the kit's whose objects cannot change, as a card cannot."""
    is_closed = not kind.__dictoffset__ and kind.__hash__ is not None
    return str(kind.__module__).startswith("cardkit.") and is_closed and not issubclass(kind, tuple)


def _read_container(value: Any, base: Any) -> Contents | Opaque:
    if base.__len__(value[: MAX_ITEMS + 1] if base is range else value) > MAX_ITEMS:
        return TOO_MUCH
    if _CONTAINERS[base] == "dict":
        items = [half for pair in base.items(value) for half in pair]
    else:
        items = list(base.__iter__(value))
    attributes = {} if type(value) is base else _attributes(value)
    name = type(value).__name__ if attributes or base in _KEEP_THEIR_NAME else ""
    return Contents(name, attributes, _CONTAINERS[base], items)


def _read_object(value: Any) -> Any:
    kind = type(value)
    if issubclass(kind, BaseException):
        arguments = vars(BaseException)["args"].__get__(value)
        return Contents(kind.__name__, _attributes(value), "list", list(arguments))
    if any(map(_hides_its_state, kind.__mro__)):
        name = kind.__name__ + (" object" if hasattr(kind, "__next__") else "")
        return Opaque.function(name) if callable(value) else Opaque(with_article(name), digest=None)
    attributes = _attributes(value)
    is_wrapper = not {UserList, UserDict, UserString}.isdisjoint(kind.__mro__)
    if is_wrapper and attributes.keys() == {"data"}:
        return read(attributes["data"])
    return Contents(kind.__name__, attributes, "", [])


def _hides_its_state(kind: type) -> bool:
    """Whether a class is written in C, so that its objects hold more than their attributes."""
    if kind in (object, SimpleNamespace) or kind.__module__ == "typing":
        return False
    is_made_by_python = kind.__flags__ & _HEAP_TYPE and not kind.__flags__ & _IMMUTABLE_TYPE
    return not is_made_by_python or type(vars(kind).get("__new__")) is BuiltinFunctionType


def _attributes(value: Any) -> dict[str, Any]:
    """Return an object's attributes and slots, less those that its class says are not state."""
    stored: dict[Any, Any] = {}
    not_state = {"__orig_class__"}
    for base in reversed(type(value).__mro__[:-1]):
        members = vars(base)
        if type(members.get("__dict__")).__name__ in ("getset_descriptor", "member_descriptor"):
            stored |= members["__dict__"].__get__(value)
        for name, member in members.items():
            if type(member) is cached_property:
                not_state.add(name)
            elif type(member) is MemberDescriptorType and "__slots__" in members:
                with suppress(AttributeError):  # The slot is empty.
                    stored[name] = member.__get__(value)
        declared = members.get("__dataclass_fields__", {})
        not_state.update(name for name, field in declared.items() if not field.compare)
    return {
        name: held for name, held in stored.items() if type(name) is str and name not in not_state
    }


def with_article(noun: str) -> str:
    """Put "a" or "an" before the name of a class."""
    return f"{'an' if noun[0] in 'AEIOaeio' else 'a'} {noun}"


def printable(text: str) -> str:
    """Drop terminal colour codes, and escape what no notebook could store."""
    if text.isascii() and "\x1b" not in text and type(text) is str:
        return text
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    return text.encode("utf-8", "backslashreplace").decode("utf-8")
