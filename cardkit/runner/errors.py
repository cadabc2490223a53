"""Record an exception as the student's lines, Python's message and its meaning."""

import ast
import inspect
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from opcode import opname
from traceback import walk_tb
from types import FrameType, ModuleType, TracebackType
from typing import Any

from cardkit.common.wording import counted
from cardkit.runner.error_meanings import meaning_of
from cardkit.runner.inspection import definition
from cardkit.runner.name_errors import lost_name
from cardkit.runner.source import Line, failing_text, is_students, students_tracebacks
from cardkit.runner.values import describe, kind_of, plain, printable

# An object's address, and the module before the name of one of the kit's classes.
_NOISE = re.compile(r" at 0x[0-9a-fA-F]+|\bcardkit(?:\.[a-z_]+)+\.(?=[A-Z])")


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
    cause: str | None = None
    on_purpose: bool = False

    @classmethod
    def of(cls, error: BaseException, brief: bool = False) -> "Crash":
        """Record an exception, while its frames still hold their variables."""
        lines = [
            Line.of(frame.f_code, number)
            for frame, number in walk_tb(error.__traceback__)
            if is_students(frame.f_code.co_filename)
        ]
        last_in_each = list({line.function: line for line in lines}.values())[-3:]
        kind, message = type(error).__name__, _NOISE.sub("", printable(str(error)[:300]))
        made = partial(cls, kind, message, last_in_each, on_purpose=_is_on_purpose(error))
        if brief:
            return made("")
        code = last_in_each[-1].text if lines else ""
        expression = "".join(map(failing_text, students_tracebacks(error)[-1:]))
        if hidden := lost_name(error):
            return made(hidden, expression, "hidden-name")
        fact = fact_behind(error)
        usual = "" if fact and fact.enough else meaning_of(_last_line(kind, message), code)
        meaning = f"{fact.words} {usual}".strip() if fact else usual
        return made(meaning, expression, fact.id if fact else None)

    def __str__(self) -> str:
        return _last_line(self.kind, self.message)


def _is_on_purpose(error: BaseException) -> bool:
    innermost = students_tracebacks(error)[-1:]
    steps = (one.tb_frame.f_code.co_code[one.tb_lasti] for one in innermost if not one.tb_next)
    return any(opname[step] == "RAISE_VARARGS" for step in steps)


def _last_line(kind: str, message: str) -> str:
    return f"{kind}: {message}" if message else kind


_UNKNOWN = object()
_SEQUENCES: dict[type, str] = {list: "item", tuple: "item", range: "item", str: "character"}
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


@dataclass(frozen=True)
class Fact:
    """What was so when an error came. If it is `enough`, the error's usual meaning is left out."""

    id: str
    words: str
    enough: bool = True


def fact_behind(error: BaseException) -> Fact | None:
    """Return what the variables show about an error, if they show more than its message does."""
    if not (tracebacks := students_tracebacks(error)):
        return None
    place = tracebacks[-1]
    try:
        (statement,) = ast.parse(failing_text(place)).body
    except (SyntaxError, ValueError):
        return None
    node = statement.value if isinstance(statement, ast.Expr) else statement
    if isinstance(error, NameError) and isinstance(node, ast.Name):
        return _without_a_value(node.id, error, place.tb_frame)
    if not place.tb_next:
        return next(_facts(error, node, place), None)
    if not re.search("has no attribute|not supported between|unsupported operand", str(error)):
        return None
    words = "The error comes from inside a function that this line calls. One of the values that "
    return Fact("wrong-kind-of-value", f"{words}you give it is not of the kind that it needs.")


def _facts(error: BaseException, node: ast.AST, place: TracebackType) -> Iterator[Fact]:
    frame = place.tb_frame
    if isinstance(node, ast.AugAssign) and not isinstance(error, TypeError):
        node = node.target
    match error, node:
        case IndexError(), ast.Subscript(value=whole, slice=index):
            for fact in _no_such_item(whole, index, frame):
                yield replace(fact, enough="assignment" not in str(error))
        case IndexError(), ast.Call(func=ast.Attribute(value=whole, attr="pop"), args=[index]):
            yield from _no_such_item(whole, index, frame)
        case KeyError(args=[key]), ast.Subscript(value=whole):
            words = f"`{ast.unparse(whole)}` has no key `{describe(plain(key), 40)}` here."
            yield Fact("missing-key", f"{words} A key must be put in before it is read.")
        case AttributeError(), ast.Attribute() | ast.Call(func=ast.Attribute()):
            yield from _no_such_attribute(error, node, frame)
        case TypeError(), ast.Subscript(value=whole) if inspect.isroutine(_peek(whole, frame)):
            words = f"`{ast.unparse(whole)}` is a function, and square brackets pick an item."
            yield Fact("wrong-brackets", f"{words} A call needs round brackets.")
        case TypeError(), ast.Call(func=whole) if type(_peek(whole, frame)) in (*_SEQUENCES, dict):
            words = f"{_said(whole, frame)}, and round brackets call a function."
            yield Fact("wrong-brackets", f"{words} To pick an item, use square brackets.")
        case TypeError(), _ if "'type' object" in str(error):
            words = "A name on this line stands for a kind of value, as `list` and `str` do, and "
            yield Fact("wrong-kind-of-value", f"{words}not for a value. Did you mean a variable?")
        case TypeError(), _:
            if said := [words for one in _operands(node) if (words := _said(one, frame))]:
                yield Fact(
                    "wrong-kind-of-value",
                    f"Here {', and '.join(dict.fromkeys(said))}.",
                    enough=False,
                )


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left=one, right=other) | ast.Compare(left=one, comparators=[other]):
            return [one, other]
        case ast.AugAssign(target=one, value=other) | ast.Subscript(value=one, slice=other):
            return [one, other]
        case ast.Call(func=ast.Name() | ast.Attribute(attr="extend" | "pop"), args=[only]):
            return [only]
    return []


def _no_such_item(whole: ast.expr, index: ast.expr, frame: FrameType) -> Iterator[Fact]:
    items, number, name = _peek(whole, frame), _peek(index, frame), ast.unparse(whole)
    if type(items) not in _SEQUENCES:
        return
    if not items:
        words = f"`{name}` is empty here, so it has no item at any index."
        advice = "What should happen when there is nothing in it?"
        if isinstance(frame.f_locals.get(name), list) and not _is_parameter(name, frame):
            advice = "Should something have been put into it by now?"
        yield Fact("index-into-empty", f"{words} {advice}")
    elif type(number) is int:
        size = f"`{name}` has {counted(len(items), _SEQUENCES[type(items)])} here"
        last = f"last index is {len(items) - 1}" if number > 0 else f"lowest index is {-len(items)}"
        asked = "" if ast.unparse(index) == str(number) else f"`{ast.unparse(index)}`, which is "
        words = f"{size}, so its {last}. This line asks for index {asked}{number}."
        yield Fact("index-past-the-end", words)


def _is_parameter(name: str, frame: FrameType) -> bool:
    return name in frame.f_code.co_varnames[: frame.f_code.co_argcount]


def _no_such_attribute(error: Any, node: ast.AST, frame: FrameType) -> Iterator[Fact]:
    node = node.func if isinstance(node, ast.Call) else node
    if not isinstance(node, ast.Attribute) or "has no attribute" not in str(error):
        return
    owner, name = ast.unparse(node.value), node.attr
    value = error.obj if error.name else _peek(node.value, frame)
    if value is None:
        words = f"`{owner}` is `None` here, and `None` has no `.{name}`."
        # If a list was meant, the usual meaning says where a None comes from.
        yield Fact("uses-none", words, enough=not hasattr(list, name))
    elif type(value) in (*_SEQUENCES, int, float, bool, dict, set):
        close = _closest(name, dir(value))
        advice = f"Did you mean `.{close}`?" if close else f"Is that what `{owner}` should hold?"
        words = f"`{owner}` is {kind_of(value)} here, which has no `.{name}`. {advice}"
        yield Fact("no-such-attribute", words)


def _without_a_value(name: str, error: NameError, frame: FrameType) -> Fact | None:
    function = definition(frame.f_code)
    if function is None:
        return None
    if not isinstance(error, UnboundLocalError):
        own = [*frame.f_code.co_varnames, *frame.f_code.co_cellvars]
        if name.capitalize() in ("True", "False", "None") or not own:
            return None
        words = f"Nothing in `{function.name}` has the name `{name}`."
        close = _closest(name, own)
        names = ", ".join(f"`{one}`" for one in dict.fromkeys(own[:8]))
        if close:
            words += f" Is it a misspelling of `{close}`, or should an earlier line set it?"
        elif name in (*dir(list), *dir(str)):
            words += f" There is a method `{name}`, but that needs a value and a dot before it."
        else:
            return Fact("unknown-name", f"{words} Its own names are {names}.", enough=False)
        return Fact("unknown-name", words)
    stores = [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
        if node.lineno < frame.f_lineno
    ]
    loops = {one for loop in ast.walk(function) if isinstance(loop, ast.For) for one in _own(loop)}
    if stores and loops.issuperset(stores):
        words = f"`{name}` gets its value from a `for` loop, which had no turn in this call."
        return Fact("no-value-yet", f"{words} What should happen when there is nothing to go over?")
    if stores:
        words = (
            f"`{name}` has no value yet, because no line that gives it one has run in this call."
        )
        return Fact("no-value-yet", f"{words} What kept this call away from those lines?")
    return Fact("no-value-yet", "", enough=False)


def _own(loop: ast.For) -> Iterator[ast.AST]:
    """Yield the nodes of what a loop assigns in every turn."""
    yield from ast.walk(loop.target)
    for statement in loop.body:
        if isinstance(statement, ast.Assign):
            yield from ast.walk(statement)


def _closest(name: str, names: list[str]) -> str:
    import difflib  # It is slow to load.

    return "".join(difflib.get_close_matches(name, names, n=1, cutoff=0.66))


def _said(node: ast.expr, frame: FrameType) -> str:
    """Such as "`total` is the number `3`". Empty for a literal, which speaks for itself."""
    value = _peek(node, frame)
    if value is _UNKNOWN or isinstance(node, ast.Constant):
        return ""
    return f"`{ast.unparse(node)}` is {kind_of(value)}"


def _peek(node: ast.AST, frame: FrameType) -> Any:
    """Return the value of an expression, if finding it can have no effect."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            scopes = (frame.f_locals, frame.f_globals, frame.f_builtins)
            return next((scope[name] for scope in scopes if name in scope), _UNKNOWN)
        case ast.Attribute(value=whole, attr=name) if (
            owner := _peek(whole, frame)
        ) is not _UNKNOWN:
            found = inspect.getattr_static(owner, name, _UNKNOWN)
            if inspect.ismemberdescriptor(found):
                return getattr(owner, name, _UNKNOWN)
            is_computed = hasattr(type(found), "__get__") and not callable(found)
            return _UNKNOWN if is_computed and not isinstance(owner, ModuleType) else found
        case ast.UnaryOp(op=ast.USub(), operand=one) if type(value := _peek(one, frame)) is int:
            return -value
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _ARITHMETIC:
            pair = _peek(left, frame), _peek(right, frame)
            if all(type(one) is int for one in pair):
                return _ARITHMETIC[type(sign)](*pair)
        case ast.Call(func=function, args=[one]) if _peek(function, frame) is len:
            if type(items := _peek(one, frame)) in _SEQUENCES:
                return len(items)
        case ast.Subscript(value=whole, slice=index):
            items, number = _peek(whole, frame), _peek(index, frame)
            if type(items) in _SEQUENCES and type(number) is int:
                return items[number] if -len(items) <= number < len(items) else _UNKNOWN
    return _UNKNOWN
