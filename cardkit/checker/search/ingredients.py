"""Gather the pieces of code from which a larger repair is made.

They come from the answer itself, and from the reference. Each of the reference's variables is
given, in turn, the name of each of the student's that has held the same type of value.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product
from types import FrameType
from typing import Any

from cardkit.checker.attempt import Attempt, run_trial
from cardkit.checker.exercise import Exercise
from cardkit.checker.search.program import Source
from cardkit.runner import QUICK
from cardkit.runner.chains import fields
from cardkit.runner.inspection import shared_definition
from cardkit.runner.rewriting import with_fields
from cardkit.runner.source import is_homemade
from cardkit.runner.tracing import locals_of

IT = "_it_"
"""In an ingredient, this stands for the value that the student's own code gives at a hole."""

_PURE = {
    *("abs", "all", "any", "bool", "chr", "dict", "enumerate", "float", "int", "isinstance", "len"),
    *("list", "max", "min", "ord", "range", "reversed", "round", "set", "sorted", "str", "sum"),
    *("tuple", "zip", "copy", "get", "items", "keys", "values"),
    *(name for name in dir(str) if not name.startswith("_")),
}
_NOT_AT_ONCE = (ast.comprehension, ast.Lambda, ast.NamedExpr, ast.Yield, ast.Await, ast.Starred)
_PLAIN = (ast.Name, ast.Constant, ast.Attribute, ast.Subscript)
_MOST_NAMINGS, _MOST_NODES, _CASES_WATCHED = 12, 24, 2
_SMALL = 4
_SLOT = re.compile(r"_v(\d+)_")


@dataclass(frozen=True)
class Ingredient:
    """An expression, the variables that it needs, and how far-fetched it is.

    `role` is the kind of place in which the reference has it. One that `is_plain` may be joined
    with another.
    """

    text: str
    names: frozenset[str]
    cost: float
    is_plain: bool
    role: object = None


def role_of(node: ast.AST, above: ast.AST) -> object:
    """Return the kind of place in which an expression stands, such as that of a loop's items."""
    places = (name for name, part in ast.iter_fields(above) if part is node)
    return ast.For if isinstance(above, ast.comprehension) else type(above), next(places, "")


def size_of(node: ast.AST) -> int:
    """Count the expressions in some code."""
    return sum(isinstance(inner, ast.expr) for inner in ast.walk(node))


def own_ingredients(source: Source) -> Iterator[Ingredient]:
    """Yield an answer's variables, their lengths, the parts of its code, and a few constants."""
    variables = {*source.variables}
    texts = ["0", "1", "None", "''", "[]"]
    for name, types in source.types.items():
        if isinstance(name, str):
            texts += [name, *[f"len({name})"] * bool(types & {list, str, dict, set, tuple})]
    nodes = [ast.parse(text, mode="eval").body for text in texts]
    for node in (*nodes, *(node for node, _ in _expressions(source.tree))):
        cost = min(size_of(node), 3) / 2 + 0.5 + isinstance(node, ast.Constant)
        yield Ingredient(ast.unparse(node), names_in(node) & variables, cost, _is_plain(node))


def names_in(node: ast.AST) -> frozenset[str]:
    """Return the names of the variables and functions in some code."""
    return frozenset(inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name))


def _is_plain(node: ast.expr) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="len"), args=[whole]):
            return _is_plain(whole)
        case ast.BinOp(left, ast.Sub(), ast.Constant(1)):
            return isinstance(left, ast.Call) and _is_plain(left)
    return isinstance(node, _PLAIN)


def _expressions(tree: ast.FunctionDef) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Yield each expression that only works a value out, with the node that holds it."""
    for above in (node for statement in tree.body for node in ast.walk(statement)):
        if isinstance(above, ast.AugAssign):
            target = with_fields(above.target, ctx=ast.Load())
            whole = ast.BinOp(target, above.op, above.value)
            yield from [(whole, ast.Assign([target], whole))] * _only_computes(whole)
        if not isinstance(above, ast.Expr | ast.JoinedStr | ast.FormattedValue | ast.AnnAssign):
            parts = (node for node in ast.iter_child_nodes(above) if isinstance(node, ast.expr))
            values = (node for node in parts if node is not getattr(above, "func", None))
            yield from ((node, above) for node in values if _only_computes(node))


def _only_computes(node: ast.expr) -> bool:
    if isinstance(node, ast.Slice) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return False
    for inner in ast.walk(node):
        called = getattr(inner, "func", None)
        name = getattr(called, "id", None) or getattr(called, "attr", None)
        if isinstance(inner, _NOT_AT_ONCE) or (called and name not in _PURE):
            return False
    return size_of(node) <= _MOST_NODES


def types_in_the_reference(attempt: Attempt) -> dict[str, set[type]]:
    """Return the types that the reference's variables have in its largest cases."""
    types: dict[str, set[type]] = defaultdict(set)

    def note(frame: FrameType) -> None:
        for name, value in locals_of(frame).items():
            inside = (fields(value) or {}) if name == "self" else {}
            for key, item in ({f"self.{key}": item for key, item in inside.items()}).items():
                types[key].add(type(item))
            types[name].add(type(value))

    exercise = attempt.exercise
    for case in () if exercise.is_withheld else attempt.cases[-_CASES_WATCHED:]:
        run_trial(exercise, exercise.reference, case, QUICK, observer=lambda _: note)
    return types


def reference_tree(attempt: Attempt, source: Source) -> ast.FunctionDef | None:
    """Return the function or method of the reference that does the job of one of the student's."""
    exercise, function = attempt.exercise, source.function
    if isinstance(exercise.reference, type):
        return reference_definition(exercise, function.__name__)
    return reference_definition(exercise) if function is attempt.answer else None


def reference_definition(exercise: Exercise, method: str = "") -> ast.FunctionDef | None:
    """Return the `def` of the reference, or of one of its methods. A withheld one has none."""
    model = getattr(exercise.reference, method, None) if method else exercise.reference
    code = getattr(model, "__code__", None)
    return shared_definition(code) if code and not exercise.is_withheld else None


class Model:
    """A function of the reference, from which code is borrowed for the student's `source`."""

    def __init__(
        self, tree: ast.FunctionDef, types: Mapping[str, set[type]], source: Source
    ) -> None:
        self.tree, self._types, self.source = tree, types, source
        ours, theirs = ([arg.arg for arg in node.args.args] for node in (source.tree, tree))
        self._parameters = dict(zip(theirs, ours, strict=False))
        stored = (node for node in ast.walk(tree) if type(getattr(node, "ctx", 0)) is ast.Store)
        self._locals = {node.id for node in stored if isinstance(node, ast.Name)} | {*theirs}

    @classmethod
    def of(cls, attempt: Attempt, types: Mapping[str, set[type]], source: Source) -> "Model | None":
        """Return None if the reference has no such function."""
        tree = reference_tree(attempt, source)
        return cls(tree, types, source) if tree else None

    def ingredients(self) -> Iterator[Ingredient]:
        """Yield its expressions. Each comes once more for each operand, with `IT` in that place."""
        for node, above in _expressions(self.tree):
            # The whole result would mend any answer, and so would tell nothing about this one.
            is_the_result = above is self.tree.body[-1] and not self._only_reads_off(node)
            cost = min(size_of(node), 4) / 2 + isinstance(node, ast.Constant)
            role, is_plain = role_of(node, above), _is_plain(node)
            for text, names in () if is_the_result else self.namings(node):
                yield Ingredient(text, names, cost, is_plain, role)
            for wrapper in _wrappers(node):
                for text, names in self.namings(wrapper):
                    yield Ingredient(text, names | {IT}, 1.5, False)

    def _only_reads_off(self, node: ast.expr) -> bool:
        """Whether a result is short, and rests on variables that the student has to supply."""
        return size_of(node) <= _SMALL and not names_in(node) & self._parameters.keys() - {"self"}

    def namings(self, node: ast.AST) -> Iterator[tuple[str, frozenset[str]]]:
        """Yield some code in the student's names, with the variables that it then uses."""
        slots: dict[str, int] = {}
        pattern = ast.unparse(self._with_slots(node, slots))
        own = _loop_variables(node)
        choices = ([f"{name}_"] if name in own else self._stand_ins(name) for name in slots)
        distinct = (names for names in product(*choices) if len({*names}) == len(names))
        for names in islice(distinct, _MOST_NAMINGS):
            used = (name.partition(".")[0] for name in names if name[:-1] not in own)
            yield _SLOT.sub(lambda slot: names[int(slot[1])], pattern), frozenset(used)  # noqa: B023

    def _with_slots(self, node: Any, slots: dict[str, int]) -> Any:
        if isinstance(node, list):
            return [self._with_slots(inner, slots) for inner in node]
        match node:
            case ast.Attribute(ast.Name("self"), attribute) if f"self.{attribute}" in self._types:
                name = f"self.{attribute}"
            case ast.Name(name) if name in self._locals:
                pass
            case ast.AST():
                parts = {key: self._with_slots(old, slots) for key, old in ast.iter_fields(node)}
                return with_fields(node, **parts)
            case _:
                return node
        return ast.Name(f"_v{slots.setdefault(name, len(slots))}_")

    def _stand_ins(self, name: str) -> list[str]:
        """Return the student's variables that may play the part of one of the reference's."""
        if name in self._parameters:
            return [self._parameters[name]]
        wanted = _kinds(self._types.get(name, set()))
        return [
            own
            for own, types in self.source.types.items()
            if isinstance(own, str) and ("." in own) == ("." in name)
            if not wanted or wanted & _kinds(types)
        ]


def _kinds(types: set[type]) -> set[type]:
    """Count `float` as `int`, and count `None` and all homemade classes as `object`."""
    objects = {kind for kind in types if kind is type(None) or is_homemade(kind)}
    return {object if kind in objects else int if kind is float else kind for kind in types}


def _loop_variables(node: ast.AST) -> set[str]:
    loops = (inner for inner in ast.walk(node) if isinstance(inner, ast.For | ast.comprehension))
    return {name for loop in loops for name in names_in(loop.target)}


def _wrappers(node: ast.expr) -> Iterator[ast.expr]:
    """Yield what an expression does to its first operand, or to either side of its operator."""
    it = ast.Name(IT, ast.Load())
    match node:
        case ast.Call(func=ast.Attribute() as method):
            yield with_fields(node, func=with_fields(method, value=it))
            yield from (with_fields(node, args=[it]) for _ in node.args[:1] if len(node.args) == 1)
        case ast.Call(args=[_, *others]):
            yield with_fields(node, args=[it, *others])
        case ast.BinOp():
            yield from (with_fields(node, left=it), with_fields(node, right=it))
        case ast.Subscript() | ast.Attribute():
            yield with_fields(node, value=it)
