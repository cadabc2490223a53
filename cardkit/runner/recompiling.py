"""Compile one function anew, from a syntax tree that may be changed."""

import ast
import dis
import warnings
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any, Self

from cardkit.runner.structure import definition

MAX_NODES = 4_000
_INLINE = ("LOAD_SMALL_INT", "LOAD_COMMON_CONSTANT")


class Recompilable:
    """A function with its syntax tree. `code` is what it had at first."""

    def __init__(self, function: FunctionType, tree: ast.FunctionDef) -> None:
        self.function, self.tree, self.code = function, tree, function.__code__
        self.size = sum(1 for _ in ast.walk(tree))
        # A method needs its class for private names and `super`, and a closure its variables.
        *outer, _ = self.code.co_qualname.split(".")
        owner = outer[-1] if outer and outer[-1].isidentifier() else ""
        name, free = owner or tree.name, self.code.co_freevars
        opening = "pass" if name in free else f"global {name}"
        self._module = ast.parse(f"def _({', '.join(free)}):\n {opening}\n class {name}: pass")
        wrapper: Any = self._module.body[0]
        (wrapper.body[-1] if owner else wrapper).body[-1] = tree

    @classmethod
    def of(cls, function: FunctionType) -> Self | None:
        """Return None if Python has no source for the function, or another than it runs."""
        if (tree := definition(code := function.__code__)) is None:
            return None
        source = cls(function, tree)
        again = source.compiled() if source.size <= MAX_NODES else None
        is_same = again and (again.co_names, again.co_varnames) == (code.co_names, code.co_varnames)
        return source if is_same else None

    def compiled(self) -> CodeType | None:
        """Return the code of the tree as it now stands, if it can take the function's place."""
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(self._module, self.code.co_filename, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):
            return None
        found = (one for one in codes_in(code) if one.co_name == self.code.co_name)
        own = next((one for one in found if one.co_firstlineno == self.code.co_firstlineno), None)
        return own if own and own.co_freevars == self.code.co_freevars else None


def with_constant(code: CodeType, marker: str, value: object) -> CodeType:
    """Put a value in the place of a text constant, so that no variable is needed to reach it."""
    inside = (with_constant(c, marker, value) if type(c) is CodeType else c for c in code.co_consts)
    return code.replace(co_consts=tuple(value if one == marker else one for one in inside))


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
        inline = (one.argval for one in dis.get_instructions(code) if one.opname in _INLINE)
        values = [*code.co_consts, *(one for one in inline if isinstance(one, int | str))]
        found += {(type(one), one): one for one in values}.values()
    return found
