"""Code that does nothing, beyond the unused imports and variables that pyflakes finds."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from cardkit.common.syntax import (
    Definition,
    always_ends_in,
    called,
    is_name,
    is_self_assignment,
    is_test,
    is_text,
    span,
    walk,
)
from cardkit.review.code import Code
from cardkit.review.kinds import Finding, Kind
from cardkit.runner.inspection import is_written

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_MAKE_A_NEW_VALUE = {"strip", "lower", "upper", "split", "sorted", "reversed", "len", "str"}
_LOOKS_LIKE_CODE = re.compile(
    r"[\w.]+\(.*\)|[\w.\[\]]+ ?[-+]?= ?\S*[\[(].*[\])]|(def|for|while|if) .*[(\[=<>].*:"
)


def unreachable(code: Code) -> Iterator[Finding]:
    """The first statement after one from which every path jumps away."""
    for block in code.blocks:
        for before, statement in pairwise(block):
            if always_ends_in([before], _JUMPS) and not _is_filler(statement):
                reason = f"it comes after {code.quote(before)}"
                if isinstance(before, ast.If):
                    reason = f"every branch of the `if` on line {before.lineno} leaves before it"
                words = f"{code.quote(statement)} is never reached, because {reason}."
                yield Kind.UNREACHABLE.at(statement, words, also=span(statement, block[-1]))
                break


def _is_filler(statement: ast.stmt) -> bool:
    return is_text(statement) or isinstance(statement, ast.Pass)


def without_effect(code: Code) -> Iterator[Finding]:
    """A statement that changes nothing, or whose value is replaced before it is read."""
    for block in code.blocks:
        steps = [statement for statement in block if not is_text(statement)]
        for statement in steps:
            is_one_of_several = len(steps) > 1 and not isinstance(
                code.parent[statement], ast.ClassDef
            )
            if isinstance(statement, ast.Pass) and is_one_of_several:
                words = "This `pass` is left over. It is needed only where there is no other line."
                yield Kind.NO_EFFECT.at(statement, words)
            elif is_self_assignment(statement) and is_one_of_several:
                yield Kind.NO_EFFECT.at(statement, f"{code.quote(statement)} changes nothing.")
            elif words := _why_idle(statement, code):
                yield Kind.NO_EFFECT.at(statement, words)
        for statement, following in pairwise(steps):
            if name := _overwritten(statement, following, code):
                words = f"{code.quote(statement)} is never read: the next line sets `{name}` again."
                yield Kind.NO_EFFECT.at(statement, words)


def _why_idle(statement: ast.stmt, code: Code) -> str:
    if code.scope_of[statement].in_test or isinstance(code.parent[statement], ast.Try):
        return ""  # It may be there to see whether it raises.
    match statement:
        case ast.Expr(value=value) if code.whole or code.scope_of[statement] is not code.top:
            is_new_value = called(value) in _MAKE_A_NEW_VALUE and not code.all(ast.ClassDef)
            is_plain = isinstance(value, ast.Compare | ast.BinOp | ast.Name | ast.Subscript)
            if is_new_value or (is_plain and not any(map(called, ast.walk(value)))):
                return f"{code.quote(statement)} gives a value, and nothing keeps it."
    return ""


def _overwritten(statement: ast.stmt, following: ast.stmt, code: Code) -> str:
    """Return the variable that a statement sets to a plain value in vain, or ""."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant() | ast.List(elts=[])):
            scope = code.scope_of[statement]
        case _:
            return ""
    match following:
        case ast.Assign(targets=[ast.Name(id=target)], value=value) if target == name:
            pass
        case ast.For(target=ast.Name(id=target), iter=value) if target == name:
            if scope.next_mention(name, span(following)[-1]):  # The loop may have no turns.
                return ""
        case _:
            return ""
    is_read = any(is_name(part, name) for part in ast.walk(value))
    may_raise = isinstance(code.parent[statement], ast.Try)
    return "" if is_read or may_raise or name in scope.declared else name


def unused_parameters(code: Code) -> Iterator[Finding]:
    """A parameter that is never mentioned. The caller of a method or a callback chooses those."""
    values = [
        node for node in code.all(ast.Name) if getattr(code.parent[node], "func", 0) is not node
    ]
    callbacks = {node.id for node in values}
    for function, scope in code.functions():
        is_free = code.parent[function] is code.tree and function.name not in callbacks
        is_dictated = any([code.is_given(function), function.decorator_list, scope.in_test])
        if is_dictated or not is_free:
            continue
        mentioned = {node.id for node in walk(function.body) if isinstance(node, ast.Name)}
        for name in scope.parameters:
            if name not in mentioned and name[0] != "_" and is_written(function):
                words = f"`{function.name}` never uses its parameter `{name}`."
                yield Kind.UNUSED.at(function, words, name)


def unread_counters(code: Code) -> Iterator[Finding]:
    """A local variable that is only ever added to, which pyflakes counts as a use."""
    for function, scope in code.functions():
        read = _names_read(walk(function.body))
        for name, mentions in scope.assignments.items():
            grows = any(isinstance(code.parent[mention], ast.AugAssign) for mention in mentions)
            starts_plain = isinstance(getattr(code.parent[mentions[0]], "value", 0), ast.Constant)
            is_local = name not in scope.declared and name not in scope.parameters
            if grows and starts_plain and is_local and name not in read:
                words = f"`{name}` is kept up to date, and never read."
                yield Kind.UNUSED.at(mentions[0], words, name)


def unused_in_program(code: Code) -> Iterator[Finding]:
    """A function or variable that a program never mentions. A file that runs nothing is spared."""
    if not (code.whole and _runs_something(code.tree)):
        return
    read = _names_read(code.all(ast.Name))
    for node in (node for node in code.tree.body if isinstance(node, Definition)):
        if not (node.name in read or is_test(node) or node.decorator_list):
            yield Kind.UNUSED.at(node, f"Nothing in this file uses `{node.name}`.", node.name)
    for name, (first, *_) in code.top.assignments.items():
        if name not in read and name[0] != "_" and isinstance(code.parent[first], ast.Assign):
            yield Kind.UNUSED.at(first, f"`{name}` is given a value, and never read.", name)


def _runs_something(program: ast.Module) -> bool:
    steps = [node for node in program.body if isinstance(node, ast.Expr | ast.If | ast.While)]
    return any(map(called, walk(steps)))


def _names_read(nodes: Iterable[ast.AST]) -> set[str]:
    names = (node for node in nodes if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def old_code(code: Code) -> Iterator[Finding]:
    """Comments with a line to themselves that are valid Python. One alone may be an example."""
    lines = [
        line
        for line, text in code.comments.items()
        if code.lines[line - 1].lstrip().startswith("#") and _is_code(text)
    ]
    if len(lines) > 1 or any(code.comments[line].startswith("print(") for line in lines):
        for line in lines:
            yield Kind.OLD_CODE.at(line, f"{code.quote(code.comments[line])} is switched off.")


def _is_code(text: str) -> bool:
    if len(text) > 200 or not _LOOKS_LIKE_CODE.fullmatch(text):
        return False
    try:
        ast.parse(f"{text} pass" if text.endswith(":") else text)
    except SyntaxError:
        return False
    return True


DETECTORS = (
    unreachable,
    without_effect,
    unused_parameters,
    unread_counters,
    unused_in_program,
    old_code,
)
