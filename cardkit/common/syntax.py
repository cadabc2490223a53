"""Small questions about syntax trees, and source text that is in no file."""

import ast
import linecache
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import TypeGuard

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Loop = ast.For | ast.While
Jump = ast.Return | ast.Raise | ast.Break | ast.Continue

_CHANGING_METHODS = {"append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"}
_CHANGING_METHODS |= {"add", "discard", "update"}
_HARMLESS_CALLS = {"len", "min", "max", "sum", "abs", "int", "str", "range", "index", "count"}
_sources_registered: Counter[str] = Counter()


def register_source(kind: str, text: str) -> str:
    """Return a new file name, such as "<puzzle 3>", under which Python will find this text."""
    _sources_registered[kind] += 1
    filename = f"<{kind} {_sources_registered[kind]}>"
    # Not `splitlines`, which also breaks at characters that do not end a line of Python.
    lines = [f"{line}\n" for line in text.split("\n")]
    linecache.cache[filename] = (len(text), None, lines, filename)
    return filename


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield these nodes and all that is inside them."""
    for node in nodes:
        yield from ast.walk(node)


def span(first: ast.stmt, last: ast.stmt | None = None) -> range:
    """Return the numbers of the lines of a statement, or from one statement to another."""
    return range(first.lineno, ((last or first).end_lineno or first.lineno) + 1)


def first_line(statement: ast.stmt) -> int:
    """Return the number of a statement's first line, which may be that of a decorator."""
    return min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))


def same(left: ast.AST | Sequence[ast.AST], right: ast.AST | Sequence[ast.AST]) -> bool:
    """Whether two nodes or two blocks are the same code."""
    if isinstance(left, ast.AST) and isinstance(right, ast.AST):
        return type(left) is type(right) and ast.unparse(left) == ast.unparse(right)
    assert isinstance(left, Sequence) and isinstance(right, Sequence)
    return len(left) == len(right) and all(map(same, left, right))


def called(node: ast.AST | None) -> str:
    """Return the name of the function or method that a node calls, or "" if it is no call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_name(node: ast.AST | None, name: str) -> bool:
    """Whether a node is this variable."""
    return isinstance(node, ast.Name) and node.id == name


def is_text(statement: ast.AST) -> bool:
    """Whether a statement is only a string, as a docstring is."""
    match statement:
        case ast.Expr(value=ast.Constant(value=str())):
            return True
    return False


def is_self_assignment(statement: ast.stmt) -> bool:
    """Whether a statement is such as `hand = hand`."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return is_name(value, name)
    return False


def is_test(node: ast.AST) -> bool:
    """Whether a node defines a test. Tests spell things out, and are excused much."""
    return isinstance(node, Definition) and node.name.lower().startswith("test")


def is_elif(node: ast.AST, parent: ast.AST) -> TypeGuard[ast.If]:
    """Whether a node is written as `elif`. The tree is the same for an `if` inside an `else`."""
    if not (isinstance(node, ast.If) and isinstance(parent, ast.If)):
        return False
    return parent.orelse == [node] and node.col_offset == parent.col_offset


def branches(first: ast.If) -> list[ast.If]:
    """Return an `if` and each of its `elif`s."""
    chain = [first]
    while chain[-1].orelse and is_elif(following := chain[-1].orelse[0], chain[-1]):
        chain.append(following)
    return chain


def always_ends_in(block: Sequence[ast.stmt], jumps: tuple[type, ...]) -> bool:
    """Whether every path through a block finishes with one of these statements."""
    if block and isinstance(last := block[-1], ast.If):
        chain = branches(last)
        paths = [*(branch.body for branch in chain), chain[-1].orelse]
        return all(always_ends_in(path, jumps) for path in paths)
    return bool(block) and isinstance(block[-1], jumps)


def changed_by(node: ast.AST) -> ast.expr | None:
    """Return the object that a node changes in place, such as `hand` for `hand[0].append(x)`."""
    match node:
        case ast.Call(args=[changed]) if called(node) == "shuffle":
            pass
        case ast.Call(func=ast.Attribute(value=changed, attr=method)):
            if method not in _CHANGING_METHODS:
                return None
        case ast.Subscript(value=changed) | ast.Attribute(value=changed):
            if isinstance(node.ctx, ast.Load):
                return None
        case _:
            return None
    while isinstance(changed, ast.Subscript):
        changed = changed.value
    return changed


def root_name(node: ast.AST | None) -> str:
    """Return the variable that an expression such as `game.hands[0]` starts from, or ""."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_harmless(call: ast.Call) -> bool:
    """Whether a call is known to change nothing, and to give the same result each time."""
    return called(call) in _HARMLESS_CALLS


def may_change(nodes: Iterable[ast.AST]) -> set[str]:
    """Return each variable that this code sets, changes, or hands to a call that might."""
    names = set()
    for node in walk(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif changed := changed_by(node):
            names.add(root_name(changed))
        elif isinstance(node, ast.Call) and not is_harmless(node) and called(node) != "print":
            owner = [node.func.value] if isinstance(node.func, ast.Attribute) else []
            whole = [part for part in (*owner, *node.args) if not isinstance(part, ast.Subscript)]
            names.update(map(root_name, whole))
    return names - {""}


def with_packages(module: str) -> Iterator[str]:
    """Yield "a", "a.b" and "a.b.c" for the module "a.b.c"."""
    return accumulate(module.split("."), "{}.{}".format)
