"""Compile a function anew from a changed syntax tree, and swap its code for the length of a block.

`rewriting` applies a rule to functions. The search and the quiz change a `Recompilable`'s tree
themselves. All of them put the new code in place with `swapped_code`.
"""

import ast
import dis
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from types import CodeType, FunctionType
from typing import Any, Self

from cardkit.runner.inspection import definition, lambda_definitions, shared_definition
from cardkit.runner.source import is_generated

MAX_NODES = 4_000
_MAX_KEPT = 256
_MARKER = "\0"  # Begins a text constant that stands for a hook.
_INLINE = dis.opmap.keys() & {"LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT"}
_SIGNS = {dis.opmap[name] for name in ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "IS_OP")}
_WITHOUT_PARTS = {"ctx", "op", "ops", "attr", "type_comment", "conversion", "is_async"}
_BRANCHES = {
    kind: [name for name in kind._fields if name not in _WITHOUT_PARTS]
    for kind in vars(ast).values()
    if isinstance(kind, type) and issubclass(kind, ast.AST)
    if kind._fields and kind not in (ast.Name, ast.Constant, ast.arg)
}
"""The kinds of node that a rule is shown, each with the fields that may hold further ones."""

Rule = Callable[[Any], Any]
"""Given a node, returns it or a new one to take its place. It may put in a `marker`."""
Hooks = Mapping[str, object]
"""The value that each marker stands for."""

_in_force = ContextVar[Mapping[Rule, Hooks]]("in_force")
_compiled: dict[tuple[CodeType, str, tuple[Rule, ...]], CodeType | None] = {}


class Recompilable:
    """A function with its syntax tree. `code` is what it had at first."""

    def __init__(self, function: FunctionType, tree: ast.FunctionDef) -> None:
        self.function, self.tree, self.code = function, tree, function.__code__
        # A method needs its class for private names and `super`, and a closure its variables.
        *outer, _ = self.code.co_qualname.split(".")
        owner = outer[-1] if outer and outer[-1].isidentifier() else ""
        name = owner or (tree.name if tree.name.isidentifier() else "_")
        free = self.code.co_freevars
        opening = "pass" if name in free else f"global {name}"
        self._module = ast.parse(f"def _({', '.join(free)}):\n {opening}\n class {name}: pass")
        wrapper: Any = self._module.body[0]
        self._body = (wrapper.body[-1] if owner else wrapper).body

    @classmethod
    def of(cls, function: FunctionType) -> Self | None:
        """Return None if Python has no source for the function, or another than it runs."""
        if (tree := definition(function.__code__)) is None:
            return None
        source = cls(function, tree)
        return source if source.size <= MAX_NODES and _compiled_under(function, ()) else None

    @cached_property
    def size(self) -> int:
        """The number of nodes in the tree."""
        return sum(1 for _ in ast.walk(self.tree))

    def compiled(self) -> CodeType | None:
        """Return the code of the tree as it now stands, if it can take the function's place.

        The rules that are in force are applied to it.
        """
        code = self.compiled_by(_in_force.get({}))
        return code and with_hooks(code, _hooks_in_force())

    def compiled_by(self, rules: Iterable[Rule]) -> CodeType | None:
        """Return the same under these rules, with their markers still in it."""
        try:
            self._body[-1] = self.tree
            for rule in rules:
                self._body[-1] = rewritten(self._body[-1], rule)
            with warnings.catch_warnings(action="ignore"):
                code = compile(self._module, self.code.co_filename, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            return None
        for inner in codes_in(code):
            if (inner.co_name, inner.co_firstlineno) == (
                self.code.co_name,
                self.code.co_firstlineno,
            ):
                return inner if inner.co_freevars == self.code.co_freevars else None
        return None


def compiled_expression(text: str) -> CodeType:
    """Compile an expression for `eval`, under the rules that are in force."""
    tree = ast.parse(text, mode="eval")
    for rule in _in_force.get({}):
        tree = rewritten(tree, rule)
    with warnings.catch_warnings(action="ignore"):
        return with_hooks(compile(tree, __file__, "eval", dont_inherit=True), _hooks_in_force())


@dataclass(frozen=True)
class _Original:
    """The last constant of rewritten code."""

    code: CodeType


def original(code: CodeType) -> CodeType:
    """Return the student's own code, if this is what `rewriting` has put in its place."""
    last = code.co_consts[-1] if code.co_consts else None
    return last.code if type(last) is _Original else code


@contextmanager
def swapped_code(codes: Mapping[FunctionType, CodeType | None]) -> Iterator[None]:
    """Give each function its new code during the block. With None, it keeps its own."""
    before = {function: function.__code__ for function in codes}
    try:
        for function, code in codes.items():
            function.__code__ = code or function.__code__
        yield
    finally:
        for function, code in before.items():
            function.__code__ = code


@contextmanager
def rewriting(functions: Iterable[FunctionType], rule: Rule, hooks: Hooks) -> Iterator[bool]:
    """Apply a rule to the functions during the block, after the rules that are in force already.

    It also holds for whatever is compiled in the block. A function without source stays as it is,
    so yield whether all of them have been rewritten. Those that a dataclass supplies do not count.
    """
    token = _in_force.set({**_in_force.get({}), rule: hooks})
    try:
        codes = {function: _code_in_force(function) for function in functions}
        with swapped_code(codes):
            yield all(code or is_generated(function) for function, code in codes.items())
    finally:
        _in_force.reset(token)


def _code_in_force(function: FunctionType) -> CodeType | None:
    """Return a function's code under the rules in force, with its original as the last constant."""
    if not (code := _compiled_under(function, tuple(_in_force.get()))):
        return None
    code = with_hooks(code, _hooks_in_force())
    return code.replace(co_consts=(*code.co_consts, _Original(original(function.__code__))))


def _hooks_in_force() -> Hooks:
    return {name: hook for hooks in _in_force.get({}).values() for name, hook in hooks.items()}


def is_rewriting() -> bool:
    """Whether any rule is in force."""
    return bool(_in_force.get({}))


def can_be_rewritten(function: FunctionType) -> bool:
    """Whether Python has a function's source, or the function is a dataclass's and needs none."""
    return is_generated(function) or _compiled_under(function, ()) is not None


def _compiled_under(function: FunctionType, rules: tuple[Rule, ...]) -> CodeType | None:
    """Compile a function's source under some rules, if that is the source of what it runs."""
    code = original(function.__code__)
    if (key := (code, code.co_filename, rules)) not in _compiled:
        if len(_compiled) >= _MAX_KEPT:
            del _compiled[next(iter(_compiled))]
        _compiled[key] = _compile(function, code, rules)
    return _compiled[key]


def _compile(function: FunctionType, code: CodeType, rules: tuple[Rule, ...]) -> CodeType | None:
    tree = shared_definition(code)
    if tree and rules:  # Whether the source is current is worked out once, for all the rules.
        return _compiled_under(function, ()) and Recompilable(function, tree).compiled_by(rules)
    for candidate in [tree] if tree else lambda_definitions(code):
        source = Recompilable(function, candidate)
        if _is_alike(source.compiled_by(()), code):
            return source.compiled_by(rules) if rules else code
    return None


def _is_alike(again: CodeType | None, code: CodeType) -> bool:
    """A file may have been edited since it was run. Equal sources need not give equal code."""
    return again is not None and _traits(again) == _traits(code)


def _traits(whole: CodeType) -> list[object]:
    """Return the names, constants and operators of some code, which one source always gives."""
    codes = list(codes_in(whole))
    steps = [
        step for code in codes for step in zip(code.co_code[::2], code.co_code[1::2], strict=True)
    ]
    return [
        [(code.co_names, code.co_varnames) for code in codes],
        {constant for constant in constants_in(codes) if type(constant) is not CodeType},
        [(opcode, argument) for opcode, argument in steps if opcode in _SIGNS],
    ]


def rewritten(node: Any, rule: Rule) -> Any:
    """Return a tree with the rule applied to each node. The old tree stays as it is."""
    fields, changes = node.__dict__, {}
    for name in _BRANCHES.get(type(node), ()):  # The search does this for every edit.
        old = fields.get(name)
        if type(old) is list:
            new = [rewritten(part, rule) if type(part) in _BRANCHES else part for part in old]
            if new != old:
                changes[name] = new
        elif type(old) in _BRANCHES and (new := rewritten(old, rule)) is not old:
            changes[name] = new
    return rule(with_fields(node, **changes) if changes else node)


def with_fields(node: Any, **fields: object) -> Any:
    """Return a copy of a node in which some fields are different."""
    new = ast.AST.__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def marker(name: str, place: ast.AST) -> ast.expr:
    """Return a constant that is to become the hook of that name."""
    return ast.copy_location(ast.Constant(_MARKER + name), place)


def hook_call(name: str, place: ast.AST, *arguments: ast.expr, keywords: Any = ()) -> ast.Call:
    """Return a call of the hook of that name."""
    return ast.copy_location(ast.Call(marker(name, place), [*arguments], [*keywords]), place)


def with_hooks(code: CodeType, hooks: Hooks) -> CodeType:
    """Put each hook in the place of its marker. As a constant, it needs no variable to reach it."""

    def filled_in(constant: object) -> object:
        if type(constant) is CodeType:
            return with_hooks(constant, hooks)
        if type(constant) is str and constant[:1] == _MARKER:
            return hooks.get(constant[1:], constant)
        return constant

    return code.replace(co_consts=tuple(map(filled_in, code.co_consts))) if hooks else code


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield a code object, and those of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def constants_in(codes: Iterable[CodeType]) -> list[object]:
    """Return each code's constants. From Python 3.14, the commonest are in its instructions."""
    constants: list[object] = []
    for code in codes:
        steps = dis.get_instructions(code) if _INLINE else ()
        inline = (step.argval for step in steps if step.opname in _INLINE)
        values = [*code.co_consts, *(value for value in inline if isinstance(value, int | str))]
        constants += {(type(value), value): value for value in values}.values()
    return constants
