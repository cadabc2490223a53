"""Tell an edit that mends a fault from one that only works round it."""

import ast
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from cardkit.checker.search.ingredients import reference_tree, size_of
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.program import Edit, EditKind
from cardkit.checker.trial import Trial
from cardkit.runner.values import describe

_TELLING = (ast.BinOp, ast.BoolOp, ast.Call, ast.Compare, ast.Subscript, ast.Attribute)
_RESULTS_COMPARED, _LONGEST_TEXT = 4, 200


def wastes_work(edit: Edit) -> bool:
    """Whether, after an edit, a variable that the student has built up no longer has any use."""
    tree = edit.source.tree
    before = _used_in(tree)
    with edit.in_the_tree():
        return bool((before - _used_in(tree)) & _built_up_in(tree))


def keeps_a_zero(edit: Edit) -> bool:
    """Whether an edit makes a line multiply or divide a variable that has started at 0."""
    match edit.node, edit.changes[0][2]:
        case ast.AugAssign(target), ast.Mult() | ast.Div() | ast.FloorDiv() | ast.Mod():
            lines = (node for node in ast.walk(edit.source.tree) if isinstance(node, ast.Assign))
            return f"{ast.unparse(target)} = 0" in map(ast.unparse, lines)
    return False


def cancels_a_side(edit: Edit) -> bool:
    """Whether an edit works one side of a comparison into the other, as in `a > b + a`."""
    if not edit.fillings or not isinstance(new := edit.fillings[0], ast.BinOp):
        return False
    for test in (node for node in ast.walk(edit.source.tree) if isinstance(node, ast.Compare)):
        if edit.node in (sides := [test.left, *test.comparators]):
            others = {*map(ast.unparse, sides)} - {ast.unparse(edit.node)}
            return ast.unparse(new.left) in others or ast.unparse(new.right) in others
    return False


def only_feeds(edit: Edit, statement: ast.AST) -> bool:
    """Whether an edit changes the value of a variable that just one other statement reads."""
    tree = edit.source.tree
    lines = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
    names = {
        name for line in lines if edit.node in ast.walk(line.value) for name in _changed_by(line)
    }
    reads = {
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id in names and isinstance(node.ctx, ast.Load)
    }
    return bool(reads) and reads <= {*ast.walk(statement)} and edit.node not in ast.walk(statement)


def _used_in(tree: ast.AST) -> set[str]:
    """Return the variables that are read, other than to change those very variables."""
    used: set[str] = set()
    for statement in (node for node in ast.walk(tree) if isinstance(node, ast.stmt)):
        parts = (part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr))
        names = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
        used |= names - _changed_by(statement)
    return used


def _changed_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target) | ast.For(target):
            while isinstance(target, ast.Subscript):
                target = target.value
            return {node.id for node in getattr(target, "elts", [target]) if hasattr(node, "id")}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
    return set()


def _built_up_in(tree: ast.AST) -> set[str]:
    """Return the variables that are changed in a loop, or that a call is used to work out."""
    loops = [node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While)]
    looped = (node for loop in loops for line in loop.body for node in ast.walk(line))
    worked = (n for n in ast.walk(tree) if isinstance(n, ast.Assign) and size_of(n.value) > 5)
    statements = (node for node in (*looped, *worked) if isinstance(node, ast.stmt))
    return {name for statement in statements for name in _changed_by(statement)}


def brings_results_nearer(lab: Laboratory, edit: Edit, trials: Sequence[Trial]) -> bool:
    """Whether an edit leaves most of some wrong results more like the right ones, and none less."""
    trials = [trial for trial in trials if trial.merely_differs][-_RESULTS_COMPARED:]
    with lab.editing(edit):
        edited = [lab.run(trial.case).trial for trial in trials]
    gains = [_likeness(new) - _likeness(old) for old, new in zip(trials, edited, strict=True)]
    return (
        len(gains) > 1 and min(gains) >= 0 and 3 * sum(gain > 0 for gain in gains) >= 2 * len(gains)
    )


def _likeness(trial: Trial) -> float:
    """Return how much of a text or a collection is right, from 0 to 1."""
    sides = trial.stage.difference(trial) if trial.finished else (None, None)
    if not isinstance(sides[1], list | dict | str):
        return 0
    got, wanted = (describe(side, _LONGEST_TEXT) for side in sides)
    return SequenceMatcher(None, got, wanted, autojunk=False).ratio()


def resembles_the_reference(lab: Laboratory, edit: Edit) -> bool:
    """Whether an edit brings in an expression that, but for its names, the reference has too."""
    if not (model := reference_tree(lab.attempt, edit.source)):
        return False
    if edit.fillings and _shape(edit.fillings[0]) in _shapes(model):
        return True
    if edit.fillings and edit.kind is not EditKind.TERM:
        return False
    parts = _constants if edit.fillings else lambda tree: _shapes(tree) + _constants(tree)
    lacking = parts(model) - parts(edit.source.tree)
    with edit.in_the_tree():
        return bool(parts(edit.source.tree) & lacking)


def strays_from_the_reference(lab: Laboratory, edit: Edit) -> bool:
    """Whether an edit leaves the code with fewer of the reference's expressions than it had."""
    if not (model := reference_tree(lab.attempt, edit.source)):
        return False
    before = _shapes(model) & _shapes(edit.source.tree)
    with edit.in_the_tree():
        return _shapes(model) & _shapes(edit.source.tree) < before


def _constants(tree: ast.AST) -> Counter[object]:
    """Return the numbers and texts in some code that are too particular to be there by chance.

    One that something is compared with comes once more, with its sign.
    """
    values = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    telling = {value for value in values if type(value) in (int, str) and len(str(value)) > 1}
    tests = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
    limits = {(type(test.ops[0]), getattr(test.comparators[0], "value", 0)) for test in tests}
    return Counter([*telling, *(limit for limit in limits if limit[1] in telling)])


def _shapes(tree: ast.AST) -> Counter[object]:
    """Count the shapes of the expressions in some code that are more than a name or a constant."""
    found = list[object]()
    _shape(tree, found)
    return Counter(found)


def _shape(node: Any, found: list[object] | None = None) -> object:
    """Return what is left of some code without the names of its variables, and note its parts."""
    match node:
        case ast.Name() | ast.Attribute(value=ast.Name("self")):
            return None
        case ast.Constant(value):
            return repr(value)
        case ast.AugAssign(target, sign, value):
            return _shape(ast.BinOp(target, sign, value), found)
        case list():
            return (*(_shape(inner, found) for inner in node),)
        case ast.AST():
            called = getattr(getattr(node, "func", None), "id", "")
            parts = (_shape(part, found) for _, part in ast.iter_fields(node))
            shape = type(node), called, *parts
            if found is not None and isinstance(node, _TELLING):
                found.append(shape)
            return shape
    return node
