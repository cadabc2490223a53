"""Effigies, which take the place of objects whose class is itself a withheld exercise.

An effigy has the object's attributes, and knows what its methods give when they need no values and
change nothing. Any other use of a method leaves the case for marking.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from typing import Any

from cardkit.checker.faults import NotHandedOutError
from cardkit.checker.kinds.steps import methods_of
from cardkit.runner import QUICK, run
from cardkit.runner.values import describe, plain, same

# Python or the kit calls these on any object.
_LEFT_OUT = {"__init__", "__post_init__", "__getattr__", "__getattribute__", "__setattr__"}
_LEFT_OUT |= {"__delattr__", "__deepcopy__", "__getstate__", "__setstate__", "__del__"}

Replies = Mapping[str, tuple[bool, list[Any]]]
"""For each method: whether it is a property, and its reply if that is known."""


def replies_of(subject: Any) -> Replies:
    """Ask each method of an object."""
    kind = type(subject)
    return {
        name: (isinstance(getattr(kind, name), property), [*_steady_reply(subject, name)])
        for name in sorted(methods_of(kind).keys() - _LEFT_OUT)
    }


def _steady_reply(subject: Any, name: str) -> Iterator[Any]:
    method, replies = methods_of(type(subject))[name], list[Any]()

    def ask(function: Callable[..., Any], arguments: list[Any], *_: object) -> None:
        replies.extend(function(*arguments) for _ in range(8))

    outcome = run(method, [subject], budget=QUICK, through=ask)
    is_quiet = outcome.finished and not outcome.dialogue.shown and name != "__hash__"
    is_harmless = is_quiet and same(outcome.arguments, [plain(subject)], lenient=True)
    if is_harmless and all(same(plain(reply), plain(replies[0])) for reply in replies):
        yield replies[0]


def effigy_class(name: str, replies: Replies, attributes: Mapping[str, Any]) -> type:
    """Return a class for one object. Its replies hold while it has these attributes."""

    def method(label: str, known: list[Any]) -> Callable[..., Any]:
        def reply(self: Any, *given: Any, **named: Any) -> Any:
            is_unchanged = same(plain(vars(self)), plain(attributes), lenient=True)
            if known and is_unchanged and not (given or named):
                return deepcopy(known[0])
            if label == "__repr__":
                return describe(plain(self))
            raise NotHandedOutError(f"`{name}.{label}` has not been handed out.")

        return reply

    members = {
        label: property(method(label, known)) if is_a_property else method(label, known)
        for label, (is_a_property, known) in replies.items()
    }
    return type(name, (), {**members, "__init__": method("__init__", []), "__module__": __name__})
