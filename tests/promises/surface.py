"""Describe the public names and commands. `python -m tests.promises.surface` prints them."""

import argparse
import inspect
import json
from importlib import import_module

from cardkit import cli

MODULES = ["", ".trick", ".blackjack", ".eights", ".views", ".hand_in", ".authoring"]
# The manual gives only some of these classes' arguments.
DOCUMENTED = {
    "Exercise": {"reference", "cases", "hints", "mistakes", "in_place", "optional"},
    "Case": {"arguments", "typed", "note"},
    "Mistake": {"id", "explanation", "like"},
}


def parameters(function, only=None):
    """Each is a name, a kind and a default. A default that is code stands as "optional"."""
    found = []
    for one in inspect.signature(function).parameters.values():
        default = "optional" if callable(one.default) else repr(one.default)
        if only is None or one.name in only:
            found.append([one.name, one.kind.name, None if one.default is one.empty else default])
    return found


def names():
    found = {}
    for module in (import_module(f"cardkit{name}") for name in MODULES):
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            is_error = isinstance(thing, type) and issubclass(thing, Exception)
            has_none = is_error or not (inspect.isclass(thing) or inspect.isroutine(thing))
            found[path] = [] if has_none else parameters(thing, DOCUMENTED.get(name))
            if isinstance(thing, type) and name not in DOCUMENTED:
                ours = [base for base in thing.__mro__ if base.__module__.startswith("cardkit")]
                for member in (key for base in ours for key in vars(base) if key[0] != "_"):
                    method = getattr(thing, member)
                    found[f"{path}.{member}"] = parameters(method) if callable(method) else []
    return found


def commands(parser=None, path="cardkit"):
    """Each command's flags and their choices, and its arguments by their place."""
    actions = (parser or cli._parser())._actions
    found = {path: []}
    for place, action in enumerate(sorted(actions, key=lambda one: bool(one.option_strings))):
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                found |= commands(inner, f"{path} {name}")
            continue
        for flag in action.option_strings or [f"argument {place}"]:
            found[path] += [flag, *(f"{flag} {choice}" for choice in action.choices or ())]
    return found


if __name__ == "__main__":
    parts = [
        f'"{title}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in found.items())
        + "\n}"
        for title, found in (("names", names()), ("commands", commands()))
    ]
    print("{" + ",\n".join(parts) + "}")
