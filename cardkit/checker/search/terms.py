"""The expressions that may fill a hole in an answer.

An atom is a piece of code in the student's own names: a variable, a part of the answer, or a part
of the reference. A term is one atom, or two that a form joins. Which forms make sense depends on
the values, so terms are made only once the hole has been reached.
"""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from types import CodeType
from typing import Any, NamedTuple

from cardkit.checker.search.ingredients import IT, Ingredient
from cardkit.runner.rewriting import compiled_expression

_MOST_PARTNERS = 10
_KEPT = [(ast.Return, "value"), (ast.Assign, "value"), (ast.AugAssign, "value")]
_RESULT, _ITEMS = (ast.Return, "value"), (ast.For, "iter")
_NUMBERS, _SEQUENCES = (int, float), (str, list, tuple)
_COLLECTIONS = (*_SEQUENCES, dict, set)


@dataclass(frozen=True, eq=False)
class Form:
    """A way to make a value of two atoms. It may ignore the second."""

    text: str
    function: Callable[[Any, Any], Any]
    cost: float = 1


Term = tuple[Form, str, str]


def _difference(one: Any, other: Any) -> Any:
    """A number that is negative for no reason would too often fit by chance."""
    if 0 <= one < other:
        raise ArithmeticError("the difference is negative")
    return one - other


_ALONE = Form("{0}", lambda one, _: one, 0)
_NOT = Form("not {0}", lambda one, _: not one)
_PLUS, _MINUS = Form("{0} + {1}", operator.add), Form("{0} - {1}", _difference)
_ITEM = Form("{0}[{1}]", operator.getitem)
# Any other operation is tried only if the reference has it, since it would too often fit by chance.
_LIMITS = [Form("max({0}, {1})", max, 3), Form("min({0}, {1})", min, 3)]
_CONVERSIONS = {
    int: Form("str({0})", lambda number, _: str(number), 2),
    str: Form("int({0})", lambda text, _: int(text), 2),
}
_OF_A_SEQUENCE = [
    Form("{0}[::-1]", lambda whole, _: whole[::-1]),
    Form("{0}[-1]", lambda whole, _: whole[-1], 2),
    Form("''.join({0})", lambda whole, _: "".join(whole), 2),
]
_EQUALITIES = [Form("{0} == {1}", operator.eq), Form("{0} != {1}", operator.ne)]
_ORDERS = [Form("{0} < {1}", operator.lt), Form("{0} <= {1}", operator.le)]
_MEMBERSHIPS = [
    Form("{1} in {0}", operator.contains),
    Form("{1} not in {0}", lambda whole, item: item not in whole),
]
_IDENTITIES = [Form("{0} is {1}", operator.is_), Form("{0} is not {1}", operator.is_not)]


class Scene(dict[str, Any]):
    """The value of each atom at one visit to a hole. To look one up may raise any error."""

    def __init__(self, pool: "Pool", variables: Mapping[str, Any]) -> None:
        self._pool, self.variables = pool, variables

    def __missing__(self, atom: str) -> Any:
        self[atom] = value = eval(self._pool.code_of(atom), self._pool.outside, self.variables)
        return value

    def has(self, atom: str) -> bool:
        """Whether an atom has a value here."""
        try:
            return not callable(self[atom])
        except Exception:
            return False


class _Choice(NamedTuple):
    """An atom, and the kind of value that it has."""

    atom: str
    kind: type


class Pool:
    """The atoms for one function, whose global variables are `outside`."""

    def __init__(self, ingredients: Sequence[Ingredient], outside: dict[str, Any]) -> None:
        self.outside = outside
        self._atoms = {ingredient.text: ingredient for ingredient in ingredients[::-1]}
        self._in_order = sorted(self._atoms.values(), key=lambda atom: (atom.cost, atom.text))
        self._codes: dict[str, CodeType] = {}

    def code_of(self, atom: str) -> CodeType:
        """Return an atom as code whose operations are bounded."""
        if atom not in self._codes:
            self._codes[atom] = compiled_expression(atom)
        return self._codes[atom]

    def cost_of(self, term: Term) -> float:
        """Return how far-fetched a term is."""
        form, *atoms = term
        return form.cost + sum(self._atoms[atom].cost for atom in {*atoms} - {IT})

    def _at_hand(self, scene: Scene) -> list[Ingredient]:
        atoms = (atom for atom in self._in_order if atom.names <= scene.variables.keys())
        return [atom for atom in atoms if scene.has(atom.text)]

    def values(self, scene: Scene, original: ast.expr, role: object) -> list[Term]:
        """Return what may take the place of the student's value, or be made of it."""
        atoms = self._at_hand(scene)
        kind, own = _kind_of(scene[IT]), ast.unparse(original)
        is_fixed = isinstance(original, ast.Constant) or own in ("[]", "{}")
        atoms = [atom for atom in atoms if atom.text != own and not (is_fixed and IT in atom.names)]
        alike = [atom.text for atom in atoms if _may_stand_for(atom, scene, role)]
        grown = () if is_fixed else _grown(kind, _partners(scene, atoms), role in _KEPT)
        return [*((_ALONE, atom, atom) for atom in alike), *grown]

    def conditions(self, scene: Scene) -> list[Term]:
        """Return the tests that can be made at a place."""
        atoms = self._at_hand(scene)
        varying = [atom.text for atom in atoms if atom.names]
        tests = [atom for atom in varying if type(scene[atom]) not in _NUMBERS]
        terms = [(form, atom, atom) for atom in tests for form in (_ALONE, _NOT)]
        optional = [atom for atom in tests if _kind_of(scene[atom]) is object]
        terms += [(form, atom, "None") for atom in optional for form in _IDENTITIES]
        for one, other in combinations(_partners(scene, atoms), 2):
            if one.atom in varying or other.atom in varying:
                terms += _comparisons(one, other)
        return terms


def _kind_of(value: object) -> type:
    """Count a `float` as `int`, and all but numbers, truths and collections as `object`."""
    kind = type(value)
    return int if kind is float else kind if kind in (int, bool, *_COLLECTIONS) else object


def _may_stand_for(atom: Ingredient, scene: Scene, role: object) -> bool:
    """Whether an atom is worth trying in the place of the student's value."""
    kind, own_kind = _kind_of(scene[atom.text]), _kind_of(scene[IT])
    if role == _ITEMS and kind is set is not own_kind:  # Its order would be right only by chance.
        return False
    return kind is own_kind or IT in atom.names or role in (atom.role, _RESULT)


def _partners(scene: Scene, atoms: list[Ingredient]) -> list[_Choice]:
    """Return the plainest few atoms of each kind."""
    chosen: dict[type, list[_Choice]] = {}
    for atom in (atom for atom in atoms if atom.is_plain):
        kind = _kind_of(scene[atom.text])
        chosen.setdefault(kind, []).append(_Choice(atom.text, kind))
    plainest = (choice for choices in chosen.values() for choice in choices[:_MOST_PARTNERS])
    return [*dict.fromkeys([*plainest, _Choice("0", int)])]


def _grown(kind: type, partners: list[_Choice], is_kept: bool) -> Iterator[Term]:
    """Yield the terms that build on a value of some kind. It `is_kept` if stored or returned."""
    forms = [*_OF_A_SEQUENCE * (kind in _SEQUENCES), *filter(None, [_CONVERSIONS.get(kind)])]
    yield from ((form, IT, IT) for form in forms)
    for partner, other in partners:
        if kind is other is int:
            yield from ((form, IT, partner) for form in (_PLUS, _MINUS, *_LIMITS * is_kept))
            yield _MINUS, partner, IT
        elif kind is other and kind in _SEQUENCES and is_kept:
            yield from ((_PLUS, IT, partner), (_PLUS, partner, IT))
        elif _is_a_key(other, kind):
            yield _ITEM, IT, partner
        elif _is_a_key(kind, other):
            yield _ITEM, partner, IT


def _is_a_key(kind: type, whole: type) -> bool:
    return kind in (int, str) if whole is dict else kind is int and whole in _SEQUENCES


def _comparisons(one: _Choice, other: _Choice) -> Iterator[Term]:
    pairs = [(one.atom, other.atom), (other.atom, one.atom)]
    if one.kind is other.kind and one.kind is not bool:
        yield from ((form, *pairs[0]) for form in _EQUALITIES)
    if one.kind is other.kind is int:
        yield from ((form, *pair) for form, pair in product(_ORDERS, pairs))
    for whole, item in ((one, other), (other, one)):
        if whole.kind in _COLLECTIONS and item.kind in (
            (str,) if whole.kind is str else (int, str)
        ):
            yield from ((form, whole.atom, item.atom) for form in _MEMBERSHIPS)


def code_for(term: Term, original: ast.expr | None = None) -> ast.expr:
    """Return a term as a tree, with the student's own expression in the place of `IT`."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            return original if original and name.id == IT else name

    form, one, other = term
    return Filler().visit(ast.parse(form.text.format(f"({one})", f"({other})"), mode="eval")).body  # type: ignore[no-any-return]
