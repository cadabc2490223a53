"""Compare an answer's `def` line with the reference's."""

import inspect
from types import FunctionType

from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.mistake import Mistake
from cardkit.runner.inspection import accepts


def wrong_method_parameters(part: Exercise, method: Function | None) -> Mistake | None:
    """Object to a method that cannot be called as the reference's is."""
    model = inspect.getattr_static(part.reference, part.method[0])
    if not isinstance(method, FunctionType) or not isinstance(model, FunctionType):
        return None
    name, signature = method.__name__, inspect.signature(model).parameters
    wanted = [name for name, one in signature.items() if one.default is one.empty]
    takes_an_index = name == "__getitem__" != model.__name__  # It stands for `__iter__`.
    if takes_an_index or accepts(method, len(wanted)):
        return None
    rest = "nothing else" if len(wanted) == 1 else f"then `{', '.join(wanted[1:])}`"
    words = f"`{name}` is given the object itself, and {rest}. Its first line should read"
    return Mistake("wrong-parameters", f"{words} `def {name}({', '.join(wanted)}):`")


def wrong_parameters(exercise: Exercise, answer: Function) -> Mistake | None:
    """Object to a function or a class that cannot be called with the values that it must take."""
    wanted, name = exercise.parameters, exercise.name
    if isinstance(answer, type):
        method = inspect.getattr_static(answer, "__init__")
        if not isinstance(method, FunctionType) or accepts(method, len(wanted) + 1):
            return None
        signature = exercise.signature.values()
        listed = [p.name if p.name in wanted else f"{p.name}={p.default}" for p in signature]
        listed = listed if wanted else []
        return Mistake(
            "wrong-parameters",
            f"`{name}({', '.join(wanted)})` must be enough to make one. `__init__` is given the "
            f"new object first, so write `def __init__({', '.join(['self', *listed])}):`",
        )
    if accepts(answer, len(wanted)):
        return None
    given = {0: "no values", 1: "one value"}.get(len(wanted), f"{len(wanted)} values")
    return Mistake(
        "wrong-parameters",
        f"`{name}` is called with {given}, and your `def` line has "
        f"`({', '.join(inspect.signature(answer).parameters)})`. "
        f"It should read `def {name}({', '.join(wanted)}):`",
    )
