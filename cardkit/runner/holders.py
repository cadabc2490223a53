"""Read and write the state of one object, without running any of the student's code."""

import io
import random
import sys
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, MappingView
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from operator import eq, is_
from types import (
    BuiltinMethodType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

from cardkit.runner.source import is_homemade, is_students

UNSET = object()
METHODS = (MethodType, BuiltinMethodType, MethodWrapperType)
_CACHED_FUNCTION = type(lru_cache(len))
# The objects of these modules keep their state in attributes, as a student's own do.
_TRANSPARENT = {"types", "collections", "argparse", "cardkit"}
# Those of these have no state that an answer's results depend on.
_INERT = {"builtins", "typing", "logging", "__future__", "enum", "dataclasses"}


class Holder:
    """A place that holds values, and the values that it held at first."""

    def __init__(
        self,
        read: Callable[[], list[Any]],
        write: Callable[[list[Any]], object],
        same: Callable[[Any, Any], object] = is_,
    ) -> None:
        self._read, self.write, self._same = read, write, same
        self.saved = read()

    @property
    def references(self) -> list[Any]:
        """The objects that it held. A state that is compared by value has none."""
        return self.saved if self._same is is_ else []

    def changed(self) -> bool:
        """Whether it holds something else now."""
        now = self._read()
        return len(now) != len(self.saved) or not all(map(self._same, now, self.saved))

    def restore(self) -> None:
        """Put the first values back."""
        if self.changed():
            self.write(self.saved)


def holders_in(thing: Any) -> list[Holder] | None:
    """Return the places in which an object keeps its state, or None if it cannot be put back."""
    kind = type(thing)
    if kind is FunctionType:
        if not is_students(thing.__code__.co_filename):
            return []
        defaults = [_attribute(thing, name) for name in ("__defaults__", "__kwdefaults__")]
        return [*defaults, namespace(vars(thing))]
    if issubclass(kind, type):
        return [_class_attributes(thing)] if is_homemade(thing) else []
    if issubclass(kind, ModuleType):
        return _module(thing)
    contents = _contents(thing)
    package = str(kind.__module__).partition(".")[0]
    if is_homemade(kind) or (package in _TRANSPARENT and ".views." not in kind.__module__):
        is_wrapper = not contents and issubclass(kind, io.IOBase)
        return None if is_wrapper else [*contents, *_fields(thing)]
    if contents or not issubclass(kind, Iterator) and _is_inert(thing, package):
        return contents
    return None


def parts_of(thing: Any) -> list[Any]:
    """Return what an object leads to by links that cannot be changed."""
    kind = type(thing)
    if issubclass(kind, tuple | frozenset):
        parts = list(tuple.__iter__(thing) if issubclass(kind, tuple) else thing)
        return [*parts, kind]
    if issubclass(kind, type):
        members = vars(thing).items() if is_homemade(thing) else ()
        special = [one for name, one in members if _is_special(name) and callable(one)]
        return [*special, *thing.__bases__]
    if kind in METHODS:
        return [thing.__self__, getattr(thing, "__func__", None)]
    if kind is partial:
        return [thing.func, thing.args, thing.keywords]
    if kind is property:
        return [thing.fget, thing.fset, thing.fdel]
    if kind is cached_property:
        return [thing.func]
    if kind in (staticmethod, classmethod, _CACHED_FUNCTION, FunctionType):
        return [getattr(thing, "__wrapped__", None)]
    return [kind]


def namespace(variables: dict[str, Any]) -> Holder:
    """Return a holder of variables. It is never emptied, since running code may depend on it."""
    return _named(variables.items, variables.__setitem__, variables.__delitem__)


def _class_attributes(kind: type) -> Holder:
    return _named(
        vars(kind).items, partial(type.__setattr__, kind), partial(type.__delattr__, kind)
    )


def _named(
    items: Callable[[], Any], put: Callable[[str, Any], object], remove: Callable[[str], object]
) -> Holder:
    def read() -> list[Any]:
        return [part for pair in list(items()) if not _is_special(pair[0]) for part in pair]

    def write(flat: list[Any]) -> None:
        now, wanted = (dict(_pairs(one)) for one in (read(), flat))
        for name in now.keys() - wanted.keys():
            remove(name)
        for name, value in wanted.items():
            if now.get(name, UNSET) is not value:
                put(name, value)

    return Holder(read, write)


def _is_special(name: object) -> bool:
    """Python and its library keep their own records under such names."""
    return type(name) is str and (name[:1] == name[-1:] == "_" or name == "_abc_impl")


def _pairs(flat: list[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(flat[::2], flat[1::2], strict=True)


def _attribute(owner: object, name: str) -> Holder:
    return Holder(lambda: [getattr(owner, name)], lambda values: setattr(owner, name, values[0]))


def _by_value(get: Callable[[], Any], put: Callable[[Any], object]) -> Holder:
    return Holder(lambda: [get()], lambda values: put(values[0]), eq)


def _module(module: ModuleType) -> list[Holder]:
    file = vars(module).get("__file__")
    if module.__name__ == "__main__" or (file and is_students(file)):
        return [namespace(vars(module))]
    if module.__name__ in ("numpy", "numpy.random") and (chance := sys.modules.get("numpy.random")):
        return [Holder(lambda: [chance.get_state()], lambda one: chance.set_state(*one), _alike)]
    return []


def _alike(one: object, other: object) -> bool:
    """Compare the states of numpy's generators, which hold arrays."""
    import pickle

    return pickle.dumps(one) == pickle.dumps(other)


def _contents(thing: Any) -> list[Holder]:
    """Return the holder of a container or a buffer. Its base class does the work."""
    kind = type(thing)
    for base in (list, OrderedDict, dict, set, deque):
        if issubclass(kind, base):
            return [_container(thing, base)]
    if kind in (bytearray, array):
        return [_by_value(lambda: thing[:], partial(thing.__setitem__, slice(None)))]
    if kind in (io.StringIO, io.BytesIO) and not thing.closed:
        return [_by_value(lambda: thing.closed or thing.__getstate__(), partial(_rewind, thing))]
    if kind is _CACHED_FUNCTION:  # An edit's results must not stay in it.
        return [_by_value(lambda: thing.cache_info().misses, lambda _: thing.cache_clear())]
    return _in_numpy(thing) if str(kind.__module__).startswith("numpy") else []


def _container(thing: Any, base: Any) -> Holder:
    is_mapping = issubclass(base, dict)

    def read() -> list[Any]:
        return [*base.keys(thing), *base.values(thing)] if is_mapping else [*base.__iter__(thing)]

    def write(values: list[Any]) -> None:
        base.clear(thing)
        if is_mapping:
            for key, value in zip(values, values[len(values) // 2 :], strict=False):
                base.__setitem__(thing, key, value)
        else:
            (set.update if base is set else base.extend)(thing, values)

    return Holder(read, write)


def _rewind(stream: Any, state: Any) -> None:
    with suppress(ValueError):  # It has been closed.
        stream.__setstate__(state)


def _in_numpy(thing: Any) -> list[Holder]:
    if type(thing).__name__ == "ndarray" and thing.flags.writeable:
        return [Holder(lambda: [thing.copy()], lambda one: thing.__setitem__(..., *one), _alike)]
    if bits := getattr(thing, "bit_generator", None):
        return [Holder(lambda: [bits.state], lambda one: setattr(bits, "state", *one), _alike)]
    return []


def _fields(thing: Any) -> Iterator[Holder]:
    """Yield the holders of an object's attributes, those in `__slots__` too."""
    if type(thing).__dictoffset__:
        yield _container(object.__getattribute__(thing, "__dict__"), dict)
    for base in type(thing).__mro__:
        for slot in vars(base).values() if "__slots__" in vars(base) else ():
            if type(slot) is MemberDescriptorType:
                yield _slot(thing, slot)


def _slot(thing: object, slot: Any) -> Holder:
    def read() -> list[Any]:
        try:
            return [slot.__get__(thing)]
        except AttributeError:
            return []

    return Holder(
        read, lambda values: (slot.__set__ if values else slot.__delete__)(thing, *values)
    )


def _is_inert(thing: Any, package: str) -> bool:
    """What has a hash of its own does not change. `Snapshot` looks after `random` by itself."""
    kind: Any = type(thing)
    is_value = kind.__hash__ not in (None, object.__hash__)
    is_code = hasattr(kind, "__get__") or kind is partial or kind.__name__ == "ufunc"
    is_code = is_code or (package == "operator" or hasattr(thing, "__wrapped__"))
    return is_value or is_code or package in _INERT or issubclass(kind, random.Random | MappingView)
