"""Static checks on a function's syntax tree, or on its bytecode where the source is gone."""

import ast
import dis
import hashlib
import inspect
import linecache
import pickle
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import cast

from cardkit.runner.variables import each_function_of, functions_of

_EMPTY_BODY_OPCODES = {"RESUME", "NOP", "RETURN_VALUE"}
_MAX_PARSED = 32
_parsed: dict[str, tuple[list[str], dict[tuple[str, int], ast.FunctionDef]]] = {}


def is_unwritten(answer: object) -> bool:
    """Whether a function is a stub, or a class has nothing but stubs."""
    if not isinstance(answer, type):
        own = next(each_function_of(answer), None)
        return own is not None and _is_stub(own.__code__)
    methods = [item for base in answer.__mro__[:-1] for item in vars(base).values()]
    return all(is_unwritten(item) for item in methods if callable(item))


def is_written(statement: ast.stmt) -> bool:
    """Whether a statement holds more than stubs do."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return any(map(is_written, statement.body))
    return not _is_placeholder(statement)


def _is_stub(code: CodeType) -> bool:
    """Whether the body is only a docstring, `pass`, `...` or `raise NotImplementedError`."""
    if function := shared_definition(code):
        return all(map(_is_placeholder, function.body))
    if code.co_name == "<lambda>":
        return False
    # Without the source, `return None` cannot be told from `pass`. `return 0` still can.
    return code.co_names == ("NotImplementedError",) or all(
        step.opname in _EMPTY_BODY_OPCODES or _is_none(step) for step in dis.get_instructions(code)
    )


def accepts(function: Callable[..., object], count: int) -> bool:
    """Whether the function can be called with so many values."""
    try:
        inspect.signature(function).bind(*range(count))
    except ValueError:  # Some built-in functions keep their parameters to themselves.
        return True
    except TypeError:
        return False
    return True


def fingerprint(answer: object) -> str:
    """Return a short hash of the answer and its helpers, which ignores comments and layout."""
    definitions = [shared_definition(function.__code__) for function in functions_of(answer)]
    texts = sorted(ast.unparse(tree) for tree in definitions if tree)
    if not texts or len(texts) < len(definitions):
        return ""
    return hashlib.sha256("\n".join(texts).encode("utf-8", "replace")).hexdigest()[:12]


@lru_cache(maxsize=512)
def essence(code: CodeType) -> object:
    """Return what is equal for versions of a function that differ only in comments or layout."""
    tree = shared_definition(code)
    return ast.dump(tree) if tree else code


def can_return_a_value(code: CodeType) -> bool:
    """Whether the function has a `return` with something other than None after it."""
    return bool(code.co_flags & inspect.CO_GENERATOR) or any(
        (step.opname == "RETURN_CONST" and not _is_none(step))
        or (step.opname == "RETURN_VALUE" and (step.is_jump_target or not _is_none(before)))
        for before, step in pairwise(dis.get_instructions(code))
    )


def has_loop(code: CodeType) -> bool:
    """Whether the bytecode has a `for`, or jumps back."""
    names = [step.opname for step in dis.get_instructions(code)]
    return any(name == "FOR_ITER" or "BACKWARD" in name for name in names)


def returns_in_first_turn(code: CodeType) -> bool:
    """Whether the bytecode has a `for` loop that nothing jumps back to, and that holds a return."""
    steps = list(dis.get_instructions(code))
    targets = {step.argval for step in steps if "JUMP_BACKWARD" in step.opname}
    for before, loop in pairwise(steps):
        if loop.opname == "FOR_ITER" and not {before.offset, loop.offset} & targets:
            body = [step for step in steps if loop.offset < step.offset < loop.argval]
            if any(step.opname.startswith("RETURN") for step in body):
                return True
    return False


def _is_none(step: dis.Instruction) -> bool:
    """From Python 3.15 on, None is a "common constant"."""
    return step.opname.endswith(("_CONST", "_CONSTANT")) and step.argval is None


def definition(code: CodeType) -> ast.FunctionDef | None:
    """Return a new syntax tree of the function, if Python still has its source."""
    tree = shared_definition(code)
    return pickle.loads(pickle.dumps(tree)) if tree else None


def lambda_definitions(code: CodeType) -> list[ast.FunctionDef]:
    """Return a lambda as a `def`, if Python still has its source. Its line may hold several."""
    if code.co_name != "<lambda>":
        return []
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError):
        return []
    spans = set(code.co_positions())
    return [
        _as_definition(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
        if any(_span(part) in spans for part in ast.walk(node.body) if isinstance(part, ast.expr))
    ]


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def _as_definition(function: ast.Lambda) -> ast.FunctionDef:
    (new,) = cast(list[ast.FunctionDef], ast.parse("def _(): pass").body)
    new.name, new.args = "<lambda>", function.args
    new.body = [ast.copy_location(ast.Return(function.body), function.body)]
    return ast.copy_location(new, function)


def shared_definition(code: CodeType) -> ast.FunctionDef | None:
    """Return the tree that was parsed for the whole file. It must not be changed."""
    lines = linecache.getlines(code.co_filename)
    if _parsed.get(code.co_filename, (None,))[0] is not lines:
        if len(_parsed) >= _MAX_PARSED:
            del _parsed[next(iter(_parsed))]
        _parsed[code.co_filename] = lines, _definitions_in(lines)
    return _parsed[code.co_filename][1].get((code.co_name, code.co_firstlineno))


def _definitions_in(lines: list[str]) -> dict[tuple[str, int], ast.FunctionDef]:
    try:
        tree = ast.parse("".join(lines))
    except (SyntaxError, ValueError):
        return {}
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return {(f.name, min([f.lineno, *(d.lineno for d in f.decorator_list)])): f for f in functions}


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
    return False
