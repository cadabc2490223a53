"""Object to an answer that cannot be called as the reference is."""

import inspect
from types import FunctionType

from cardkit.checker.diagnosis import general_cause
from cardkit.checker.exercise import Exercise, Function
from cardkit.checker.mistake import Mistake
from cardkit.runner.inspection import accepts
from cardkit.runner.values import describe, plain

NOT_A_FUNCTION = general_cause(
    "not-a-function", "`{name}` must be a {kind}, not `{value}`. Run the cell with its `{keyword}`."
)
WRONG_PARAMETERS = general_cause("wrong-parameters")


def not_a_function(exercise: Exercise, answer: object) -> Mistake:
    """Object to an answer that is no function, or no class where one is needed."""
    is_class = isinstance(exercise.reference, type)
    kind, keyword = ("class", "class") if is_class else ("function", "def")
    value = describe(plain(answer), 60)
    cause = NOT_A_FUNCTION.about(name=exercise.name, kind=kind, value=value, keyword=keyword)
    return Mistake(cause.id, cause.words)


def wrong_parameters(exercise: Exercise, answer: Function) -> Mistake | None:
    """Object to a function or a class that cannot be called with the values that it must take."""
    if isinstance(answer, type):
        return _wrong_constructor(exercise, answer)
    wanted, name = exercise.parameters, exercise.name
    if accepts(answer, len(wanted)):
        return None
    given = {0: "no values", 1: "one value"}.get(len(wanted), f"{len(wanted)} values")
    return Mistake(
        WRONG_PARAMETERS.id,
        f"`{name}` is called with {given}, and your `def` line has "
        f"`({', '.join(inspect.signature(answer).parameters)})`. "
        f"It should read `def {name}({', '.join(wanted)}):`",
    )


def _wrong_constructor(exercise: Exercise, answer: type) -> Mistake | None:
    wanted, method = exercise.parameters, inspect.getattr_static(answer, "__init__")
    if not isinstance(method, FunctionType) or accepts(method, len(wanted) + 1):
        return None
    listed = [
        name if name in wanted else f"{name}={parameter.default}"
        for name, parameter in exercise.signature.items()
    ]
    heading = ", ".join(["self", *listed]) if wanted else "self"
    return Mistake(
        WRONG_PARAMETERS.id,
        f"`{exercise.name}({', '.join(wanted)})` must be enough to make one. `__init__` is given "
        f"the new object first, so write `def __init__({heading}):`",
    )


def wrong_method_parameters(part: Exercise, method: Function | None) -> Mistake | None:
    """Object to a method that cannot be called as the reference's is."""
    model = inspect.getattr_static(part.reference, part.method[0])
    if isinstance(method, FunctionType) and isinstance(model, property):
        words = f"`{part.method[0]}` is read without brackets, so it must be a property."
        return Mistake(WRONG_PARAMETERS.id, f"{words} Put `@property` on the line above its `def`.")
    if not isinstance(method, FunctionType) or not isinstance(model, FunctionType):
        return None
    name, parameters = method.__name__, inspect.signature(model).parameters.values()
    wanted = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
    takes_an_index = name == "__getitem__" != model.__name__  # It stands for `__iter__`.
    if takes_an_index or accepts(method, len(wanted)):
        return None
    rest = "nothing else" if len(wanted) == 1 else f"then `{', '.join(wanted[1:])}`"
    words = f"`{name}` is given the object itself, and {rest}. Its first line should read"
    return Mistake(WRONG_PARAMETERS.id, f"{words} `def {name}({', '.join(wanted)}):`")
