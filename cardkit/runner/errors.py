"""Record an exception as the student's lines, Python's message and its meaning.

Where it can, the meaning quotes the values that the failing expression had. None of the student's
code is run to find those.
"""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from opcode import opname
from types import FrameType, ModuleType, TracebackType
from typing import Any

from cardkit.common.wording import counted
from cardkit.runner.error_meanings import ErrorCause, ErrorFact, meaning_of
from cardkit.runner.name_errors import closest, fact_about_name
from cardkit.runner.source import Line, failing_text, students_tracebacks
from cardkit.runner.tracing import locals_of
from cardkit.runner.values import describe, kind_of, plain, printable

# An object's address, and the module before the name of one of the kit's classes.
_NOISE = re.compile(r" at 0x[0-9a-fA-F]+|\bcardkit(?:\.[a-z_]+)+\.(?=[A-Z])")
_MAX_LINES = 3
_NO_FACT = ErrorFact(None, "", is_enough=False)
_UNKNOWN = object()
_SEQUENCES: dict[type, str] = {list: "item", tuple: "item", range: "item", str: "character"}
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


@dataclass(frozen=True)
class Crash:
    """An exception, the line in each of the student's functions that led to it, and its meaning.

    `expression` is the part of the last line that failed. `cause` is an id, if the values show one.
    It is `on_purpose` if it comes from the student's own `raise` or `assert`.
    """

    kind: str
    message: str
    lines: list[Line]
    meaning: str
    expression: str = ""
    cause: ErrorCause | None = None
    on_purpose: bool = False

    @classmethod
    def of(cls, error: BaseException, brief: bool = False, shell: Any = None) -> "Crash":
        """Record an exception, while its frames still hold their variables.

        With `brief`, it is not explained. For an error in a notebook's cell, give the `shell`.
        """
        steps = students_tracebacks(error)
        every_line = (Line.of(step.tb_frame.f_code, step.tb_lineno) for step in steps)
        lines = list({line.function: line for line in every_line}.values())[-_MAX_LINES:]
        kind, message = type(error).__name__, _NOISE.sub("", printable(str(error)[:300]))
        on_purpose = bool(steps) and _is_a_raise(steps[-1])
        if brief:
            return cls(kind, message, lines, "", on_purpose=on_purpose)
        code = lines[-1].text if lines else ""
        fact = fact_about_name(error, code, shell) or _fact_about_values(error) or _NO_FACT
        usual = "" if fact.is_enough else meaning_of(_last_line(kind, message), code)
        expression = failing_text(steps[-1]) if steps else ""
        meaning = f"{fact.words} {usual}".strip()
        return cls(kind, message, lines, meaning, expression, fact.cause, on_purpose)

    def __str__(self) -> str:
        return _last_line(self.kind, self.message)


def _is_a_raise(step: TracebackType) -> bool:
    instruction = step.tb_frame.f_code.co_code[step.tb_lasti]
    return not step.tb_next and opname[instruction] == "RAISE_VARARGS"


def _last_line(kind: str, message: str) -> str:
    return f"{kind}: {message}" if message else kind


def _fact_about_values(error: BaseException) -> ErrorFact | None:
    """Return what the variables show about an error, if they show more than its message does."""
    if not (tracebacks := students_tracebacks(error)):
        return None
    place = tracebacks[-1]
    try:
        (statement,) = ast.parse(failing_text(place)).body
    except (SyntaxError, ValueError):
        return None
    node = statement.value if isinstance(statement, ast.Expr) else statement
    if not place.tb_next:
        return next(_facts(error, node, place), None)
    if not re.search("has no attribute|not supported between|unsupported operand", str(error)):
        return None
    words = "The error comes from inside a function that this line calls. One of the values that "
    return ErrorFact(
        ErrorCause.WRONG_KIND_OF_VALUE, f"{words}you give it is not of the kind that it needs."
    )


def _facts(error: BaseException, node: ast.AST, place: TracebackType) -> Iterator[ErrorFact]:
    frame = place.tb_frame
    if isinstance(node, ast.AugAssign) and not isinstance(error, TypeError):
        node = node.target
    match error, node:
        case IndexError(), ast.Subscript(value=whole, slice=index):
            for fact in _no_such_item(whole, index, frame):
                yield replace(fact, is_enough="assignment" not in str(error))
        case IndexError(), ast.Call(func=ast.Attribute(value=whole, attr="pop"), args=[index]):
            yield from _no_such_item(whole, index, frame)
        case KeyError(args=[key]), ast.Subscript(value=whole):
            words = f"`{ast.unparse(whole)}` has no key `{describe(plain(key), 40)}` here."
            yield ErrorFact(
                ErrorCause.MISSING_KEY,
                f"{words} Test whether a key is there before you read it.",
            )
        case AttributeError(), ast.Attribute() | ast.Call(func=ast.Attribute()):
            yield from _no_such_attribute(error, node, frame)
        case TypeError(), ast.Subscript(value=whole) if inspect.isroutine(_peek(whole, frame)):
            words = f"`{ast.unparse(whole)}` is a function, and square brackets pick an item."
            yield ErrorFact(ErrorCause.WRONG_BRACKETS, f"{words} A call needs round brackets.")
        case TypeError(), ast.Call(func=whole) if type(_peek(whole, frame)) in (*_SEQUENCES, dict):
            words = f"{_kind_in_words(whole, frame)}, and round brackets call a function."
            yield ErrorFact(
                ErrorCause.WRONG_BRACKETS, f"{words} To pick an item, use square brackets."
            )
        case TypeError(), _ if "'type' object" in str(error):
            words = "A name on this line stands for a kind of value, as `list` and `str` do, and "
            yield ErrorFact(
                ErrorCause.WRONG_KIND_OF_VALUE, f"{words}not for a value. Did you mean a variable?"
            )
        case TypeError(), _:
            kinds = dict.fromkeys(_kind_in_words(operand, frame) for operand in _operands(node))
            if words := ", and ".join(filter(None, kinds)):
                yield ErrorFact(ErrorCause.WRONG_KIND_OF_VALUE, f"Here {words}.", is_enough=False)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left=first, right=second) | ast.Compare(left=first, comparators=[second]):
            return [first, second]
        case ast.AugAssign(target=first, value=second) | ast.Subscript(value=first, slice=second):
            return [first, second]
        case ast.Call(func=ast.Name() | ast.Attribute(attr="extend" | "pop"), args=[only]):
            return [only]
    return []


def _no_such_item(whole: ast.expr, index: ast.expr, frame: FrameType) -> Iterator[ErrorFact]:
    items, number, name = _peek(whole, frame), _peek(index, frame), ast.unparse(whole)
    if type(items) not in _SEQUENCES:
        return
    if not items:
        words = f"`{name}` is empty here, so it has no item at any index."
        advice = "What should happen when there is nothing in it?"
        if isinstance(locals_of(frame).get(name), list) and not _is_parameter(name, frame):
            advice = "Should something have been put into it by now?"
        yield ErrorFact(ErrorCause.INDEX_INTO_EMPTY, f"{words} {advice}")
    elif type(number) is int:
        size = f"`{name}` has {counted(len(items), _SEQUENCES[type(items)])} here"
        last = f"last index is {len(items) - 1}" if number > 0 else f"lowest index is {-len(items)}"
        asked = "" if ast.unparse(index) == str(number) else f"`{ast.unparse(index)}`, which is "
        words = f"{size}, so its {last}. This line asks for index {asked}{number}."
        yield ErrorFact(ErrorCause.INDEX_PAST_THE_END, words)


def _is_parameter(name: str, frame: FrameType) -> bool:
    return name in frame.f_code.co_varnames[: frame.f_code.co_argcount]


def _no_such_attribute(error: Any, node: ast.AST, frame: FrameType) -> Iterator[ErrorFact]:
    node = node.func if isinstance(node, ast.Call) else node
    if not isinstance(node, ast.Attribute) or "has no attribute" not in str(error):
        return
    owner, name = ast.unparse(node.value), node.attr
    value = error.obj if error.name else _peek(node.value, frame)
    if value is None:
        words = f"`{owner}` is `None` here, and `None` has no `.{name}`."
        # If a list was meant, the usual meaning says where a None comes from.
        yield ErrorFact(
            ErrorCause.USES_NONE, words, is_enough=name not in ("append", "extend", "pop", "remove")
        )
    elif type(value) in (*_SEQUENCES, int, float, bool, dict, set):
        close = closest(name, dir(value))
        advice = f"Did you mean `.{close}`?" if close else f"Is that what `{owner}` should hold?"
        if type(value) is str and name in ("append", "extend", "insert"):
            advice = "A text cannot be changed. `+` makes a longer one."
        words = f"`{owner}` is {kind_of(value)} here, which has no `.{name}`. {advice}"
        yield ErrorFact(ErrorCause.NO_SUCH_ATTRIBUTE, words)


def _kind_in_words(node: ast.expr, frame: FrameType) -> str:
    """Such as "`total` is the number `3`". Empty for a literal, which speaks for itself."""
    value = _peek(node, frame)
    if value is _UNKNOWN or isinstance(node, ast.Constant):
        return ""
    return f"`{ast.unparse(node)}` is {kind_of(value)}"


def _peek(node: ast.AST, frame: FrameType) -> Any:
    """Return the value of an expression if finding it can have no effect, and else _UNKNOWN."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            scopes = (locals_of(frame), frame.f_globals, frame.f_builtins)
            return next((scope[name] for scope in scopes if name in scope), _UNKNOWN)
        case ast.Attribute(value=owner, attr=name):
            return _stored_attribute(_peek(owner, frame), name)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return _calculated(operator.neg, _peek(operand, frame))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _ARITHMETIC:
            return _calculated(_ARITHMETIC[type(sign)], _peek(left, frame), _peek(right, frame))
        case ast.Call(func=function, args=[argument]) if _peek(function, frame) is len:
            items = _peek(argument, frame)
            return len(items) if type(items) in _SEQUENCES else _UNKNOWN
        case ast.Subscript(value=whole, slice=index):
            return _item(_peek(whole, frame), _peek(index, frame))
    return _UNKNOWN


def _stored_attribute(owner: Any, name: str) -> Any:
    if owner is _UNKNOWN:
        return _UNKNOWN
    attribute = inspect.getattr_static(owner, name, _UNKNOWN)
    if inspect.ismemberdescriptor(attribute):
        return getattr(owner, name, _UNKNOWN)
    is_computed = hasattr(type(attribute), "__get__") and not callable(attribute)
    return _UNKNOWN if is_computed and not isinstance(owner, ModuleType) else attribute


def _calculated(operation: Callable[..., Any], *operands: Any) -> Any:
    return operation(*operands) if {*map(type, operands)} == {int} else _UNKNOWN


def _item(items: Any, index: Any) -> Any:
    is_there = (
        type(items) in _SEQUENCES and type(index) is int and -len(items) <= index < len(items)
    )
    return items[index] if is_there else _UNKNOWN
