"""Notice when the student's code that a widget was given has been written anew."""

from collections.abc import Iterable, Iterator, Mapping
from types import MethodType

from cardkit.common.wording import listed
from cardkit.runner.inspection import essence
from cardkit.runner.variables import functions_of

_NAMES_SHOWN = 3


class CodeInUse:
    """Takes functions, methods, classes and objects, or lists and dictionaries of them."""

    def __init__(self, given: Iterable[object]) -> None:
        self._named = [_Named(thing) for thing in _flattened(given)]

    def warning(self) -> str:
        """Say what has changed since, if anything has. Comments and layout do not count."""
        changes = {one: one.changes() for one in self._named}
        if not (names := list(dict.fromkeys(name for each in changes.values() for name in each))):
            return ""
        shown = listed([f"`{name}`" for name in names[:_NAMES_SHOWN]], "and")
        kinds = [one.name for one in changes if changes[one] and one.is_an_object]
        first = f"Run the cell that makes your `{kinds[0]}`, and then" if kinds else "Run"
        return f"You have changed {shown}, and this is about the old code. {first} this cell again."


class _Named:
    """A piece of code, and the global name that its new version would take."""

    def __init__(self, thing: object) -> None:
        owner = thing.__self__ if isinstance(thing, MethodType) else thing
        self.is_an_object = not hasattr(owner, "__qualname__") and bool(functions_of(type(owner)))
        self._code = type(owner) if self.is_an_object else owner
        functions = functions_of(self._code)
        self._home = functions[0].__globals__ if functions else {}
        own_name = getattr(self._code, "__qualname__", functions and functions[0].__qualname__)
        self.name = str(own_name).partition(".")[0]
        # An object keeps the class that it was made from, which may be old already.
        self._then = _versions(self._code) if self.is_an_object else self._now()

    def changes(self) -> list[str]:
        now = self._now()
        return [name for name in self._then | now if self._then.get(name) != now.get(name)]

    def _now(self) -> dict[str, object]:
        return _versions(self._code) | _versions(self._home.get(self.name))


def _versions(code: object) -> dict[str, object]:
    return {function.__qualname__: essence(function.__code__) for function in functions_of(code)}


def _flattened(given: Iterable[object]) -> Iterator[object]:
    for thing in given:
        if isinstance(thing, Mapping):
            yield from thing.values()
        else:
            yield from thing if type(thing) in (list, tuple) else [thing]  # type: ignore[misc]
