"""Put a reference in the place of an earlier answer, so that one bug costs once.

A withheld reference stays outside the hand-in's process, which sends each call of it there.
"""

import ast
import builtins
import sys
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from cardkit.catalogue.withheld.literals import decoded, encoded
from cardkit.checker import Exercise, Stage
from cardkit.marking.loading import Reading
from cardkit.runner import Halt, run, script

StandIns = Mapping[str, Callable[..., object]]


def can_be_called_outside(exercise: Exercise) -> bool:
    """Whether the reference is a function of plain data. A class or a chain cannot be sent.

    One that opens files would open the marker's.
    """
    is_plain = not exercise.is_withheld and not exercise.parts and exercise.kind.stage is Stage
    return is_plain and all(case.files is None for case in exercise.cases(Random(0)))


def call_reference(exercise: Exercise, given: str, replies: list[str]) -> Any:
    """Make a call for `remote_reference`, and return what it did as a literal."""
    arguments, named = decoded(ast.literal_eval(given), may_import=False)
    returned = []

    def through(reference: Callable[..., Any], *_: object) -> None:
        returned.append(reference(*arguments, **named))

    outcome = run(exercise.reference, typist=script(*replies), through=through)
    asks = outcome.halt is Halt.INPUT
    error = [outcome.crash.kind, outcome.crash.message] if outcome.crash else ["", ""]
    return encoded([returned, arguments, outcome.dialogue.screens[-1], asks, error])


def remote_reference(ask: Callable[[str, list[str]], Any]) -> Callable[..., Any]:
    """Return a function that has `call_reference` do its work, by way of `ask`."""

    def reference(*arguments: Any, **named: Any) -> Any:
        given, replies = ascii(encoded([list(arguments), named])), list[str]()
        while True:  # The call is made again from its start, with one more reply each time.
            returned, after, screen, asks, error = decoded(ask(given, replies))
            if not asks:
                break
            shown, end, prompt = screen.rpartition("\n")
            print(shown, end=end)
            replies.append(input(prompt))
        print(screen, end="")
        if not returned:
            raise _error_class(error[0], sys._getframe(1).f_globals)(error[1])
        result = returned[0]
        for argument, changed in zip(arguments, after, strict=True):
            result = argument if result is changed else result
            if isinstance(argument, list):
                argument[:] = changed
            elif isinstance(argument, dict | set):
                argument.clear()
                argument.update(changed)
        return result

    return reference


def _error_class(name: str, variables: Mapping[str, Any]) -> type[Exception]:
    """Return the class that the caller's `except` would know by this name."""
    kind = variables.get(name, getattr(builtins, name, None))
    return kind if isinstance(kind, type) and issubclass(kind, Exception) else ValueError


def hands_over(reading: Reading, stand_ins: StandIns) -> bool:
    """Whether the answer is a stand-in, or does nothing but pass its arguments on to one."""
    if any(reading.answer is stand_in for stand_in in stand_ins.values()):
        return True
    match reading.origin.statement.node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            doing = [node for node in body if not isinstance(node, ast.Pass)]
            values = [getattr(node, "value", node) for node in doing]
        case ast.Assign(value=ast.Lambda(body=value)):
            values = [value]
        case _:
            return False
    match [value for value in values if not isinstance(value, ast.Constant | ast.Name)]:
        case []:
            return True
        case [ast.Call(ast.Name(callee) | ast.Attribute(attr=callee), given, keywords)]:
            passed = [*given, *(keyword.value for keyword in keywords)]
            as_they_came = all(isinstance(node, ast.Name | ast.Starred) for node in passed)
            return callee in stand_ins and as_they_came
    return False
