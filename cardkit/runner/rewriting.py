"""Compile one function anew, from a syntax tree that may be changed."""

import ast
import dis
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from operator import is_not
from types import CodeType, FunctionType
from typing import Any, Self

from cardkit.runner.inspection import definition, lambda_definitions, shared_definition
from cardkit.runner.source import is_generated

MAX_NODES = 4_000
_MAX_KEPT = 256
_INLINE = dis.opmap.keys() & {"LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT"}
_SIGNS = {dis.opmap[name] for name in ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "IS_OP")}
_LEAVES = {ast.Name, ast.Constant, ast.Load, ast.Store, ast.arg}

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
        return source if source.size <= MAX_NODES and _under(function, ()) else None

    @cached_property
    def size(self) -> int:
        """The number of nodes in the tree."""
        return sum(1 for _ in ast.walk(self.tree))

    def compiled(self) -> CodeType | None:
        """Return the code of the tree as it now stands, if it can take the function's place.

        The rules that are in force are applied to it.
        """
        code = self.compiled_by(_in_force.get({}))
        return code and _with_hooks(code)

    def compiled_by(self, rules: Iterable[Rule]) -> CodeType | None:
        """Return the same under these rules, with their markers still in it."""
        try:
            self._body[-1] = self.tree
            for rule in rules:
                self._body[-1] = _rewritten(self._body[-1], rule)
            with warnings.catch_warnings(action="ignore"):
                code = compile(self._module, self.code.co_filename, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            return None
        found = (one for one in codes_in(code) if one.co_name == self.code.co_name)
        own = next((one for one in found if one.co_firstlineno == self.code.co_firstlineno), None)
        return own if own and own.co_freevars == self.code.co_freevars else None


@dataclass(frozen=True)
class _Original:
    """The last constant of rewritten code."""

    code: CodeType


def original(code: CodeType) -> CodeType:
    """Return the student's own code, if this is what `rewriting` has put in its place."""
    last = code.co_consts[-1] if code.co_consts else None
    return last.code if type(last) is _Original else code


@contextmanager
def rewriting(functions: Iterable[FunctionType], rule: Rule, hooks: Hooks) -> Iterator[None]:
    """Apply a rule to the functions during the block, after the rules that are in force already.

    It also holds for whatever is compiled in the block. A function without source stays as it is.
    """
    before = [(function, function.__code__) for function in functions]
    token = _in_force.set(rules := {**_in_force.get({}), rule: hooks})
    try:
        for function, code in before:
            if new := _under(function, tuple(rules)):
                constants = (*(new := _with_hooks(new)).co_consts, _Original(original(code)))
                function.__code__ = new.replace(co_consts=constants)
        yield
    finally:
        _in_force.reset(token)
        for function, code in before:
            function.__code__ = code


def is_rewriting() -> bool:
    """Whether any rule is in force."""
    return bool(_in_force.get({}))


def can_be_rewritten(function: FunctionType) -> bool:
    """Whether Python has a function's source, or the function is a dataclass's and needs none."""
    return is_generated(function) or _under(function, ()) is not None


def _under(function: FunctionType, rules: tuple[Rule, ...]) -> CodeType | None:
    """Compile a function's source under some rules, if that is the source of what it runs."""
    code = original(function.__code__)
    if (key := (code, code.co_filename, rules)) not in _compiled:
        if len(_compiled) >= _MAX_KEPT:
            del _compiled[next(iter(_compiled))]
        trees = [tree] if (tree := shared_definition(code)) else lambda_definitions(code)
        sources = (Recompilable(function, tree) for tree in trees)
        if rules and len(trees) == 1:
            _compiled[key] = _under(function, ()) and next(sources).compiled_by(rules)
        else:
            own = (one for one in sources if _is_alike(one.compiled_by(()), code))
            _compiled[key] = next((one.compiled_by(rules) if rules else code for one in own), None)
    return _compiled[key]


def _is_alike(again: CodeType | None, code: CodeType) -> bool:
    """A file may have been edited since it was run. Equal sources need not give equal code."""
    return again is not None and _marks(again) == _marks(code)


def _marks(whole: CodeType) -> list[object]:
    codes = list(codes_in(whole))
    steps = (zip(one.co_code[::2], one.co_code[1::2], strict=True) for one in codes)
    return [
        [(one.co_names, one.co_varnames) for one in codes],
        {one for one in constants_in(codes) if type(one) is not CodeType},
        [step for each in steps for step in each if step[0] in _SIGNS],
    ]


def _rewritten(node: Any, rule: Rule) -> Any:
    """Return a tree with the rule applied to each node. The old tree stays as it is."""
    changes = {}
    for name in node._fields:
        old = getattr(node, name, None)
        if type(old) is list:
            new = [_rewritten(one, rule) if _has_parts(one) else one for one in old]
            if any(map(is_not, new, old)):
                changes[name] = new
        elif _has_parts(old) and (new := _rewritten(old, rule)) is not old:
            changes[name] = new
    return rule(with_fields(node, **changes) if changes else node)


def _has_parts(node: Any) -> bool:
    return type(node) not in _LEAVES and isinstance(node, ast.AST) and bool(node._fields)


def with_fields(node: Any, **fields: object) -> Any:
    """Return a copy of a node in which some fields are different."""
    new = ast.AST.__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def marker(name: str, place: ast.AST) -> ast.expr:
    """Return a constant that is to become the hook of that name."""
    return ast.copy_location(ast.Constant(f"\0{name}"), place)


def hook_call(name: str, place: ast.AST, *arguments: ast.expr, keywords: Any = ()) -> ast.Call:
    """Return a call of the hook of that name."""
    return ast.copy_location(ast.Call(marker(name, place), [*arguments], [*keywords]), place)


def _with_hooks(code: CodeType) -> CodeType:
    hooks = _in_force.get({}).values()
    values = {f"\0{name}": value for each in hooks for name, value in each.items()}
    return with_constants(code, values) if values else code


def with_constants(code: CodeType, values: Mapping[str, object]) -> CodeType:
    """Put values in the place of text constants, so that no variable is needed to reach them."""
    inside = (with_constants(c, values) if type(c) is CodeType else c for c in code.co_consts)
    return code.replace(co_consts=tuple(values.get(c, c) if type(c) is str else c for c in inside))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield a code object, and those of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def constants_in(codes: Iterable[CodeType]) -> list[object]:
    """Return each code's constants. From Python 3.14, the commonest are in its instructions."""
    found: list[object] = []
    for code in codes:
        steps = dis.get_instructions(code) if _INLINE else ()
        inline = (one.argval for one in steps if one.opname in _INLINE)
        values = [*code.co_consts, *(one for one in inline if isinstance(one, int | str))]
        found += {(type(one), one): one for one in values}.values()
    return found
