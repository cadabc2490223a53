"""The edits of expressions that only a repair needs: they add what a beginner has left out.

Those of `edits.py` also plant bugs, for puzzles and for judging tests. These would make poor bugs.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from cardkit.checker.search.program import CodePart, Edit, EditKind
from cardkit.runner.source import Place

_MAX_CHOICES = 4
_MIRRORS = {"1:": ":-1", ":-1": "1:"}
# What may have to be done to a value first, by a type that occurs in the exercise's inputs.
_PREPARATIONS: dict[type, list[tuple[EditKind, str]]] = {
    str: [
        (EditKind.CAPITALS, "{}.lower()"),
        (EditKind.PIECES, "{}.split()"),
        (EditKind.UNTIDY, "{}.strip()"),
        (EditKind.CONVERSION, "int{}"),
    ],
    int: [(EditKind.UNTIDY, "abs{}")],
    dict: [(EditKind.UNTIDY, "{}.values()"), (EditKind.COPY, "{}.copy()")],
}


def sharpened(part: CodePart, edit: Edit) -> Edit | None:
    """Return an ordinary edit under a kind that says more exactly what was amiss.

    Return None if it could help only by chance, or another edit does the same more plainly.
    """
    if _is_pointless(part, edit):
        return None
    new = edit.changes[0][2]
    match edit.kind, edit.node:
        case EditKind.ARGUMENTS, ast.BinOp() | ast.BoolOp():
            return replace(edit, kind=EditKind.SIDES)
        case EditKind.SURPLUS, ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)):
            return replace(edit, kind=EditKind.BY_ONE) if new is left else edit
        case EditKind.COMPARISON, ast.Compare(
            ops=[ast.In() | ast.NotIn() | ast.Is() | ast.IsNot()]
        ):
            return replace(edit, kind=EditKind.NEGATION)
        case EditKind.ATTRIBUTE, old if ast.unparse(old).startswith(f"{new}."):
            return replace(edit, kind=EditKind.TOO_FAR)
        case EditKind.ATTRIBUTE, old if new.startswith(f"{ast.unparse(old)}."):
            return replace(edit, kind=EditKind.TOO_NEAR)
        case EditKind.INDEX, _ if new.endswith("[::-1]"):
            return replace(edit, kind=EditKind.DIRECTION)
        case EditKind.CONVERSION, ast.Subscript() if new.startswith("list("):
            return replace(edit, kind=EditKind.COPY)
    return edit


def _is_pointless(part: CodePart, edit: Edit) -> bool:
    new, above = edit.changes[0][2], part.above
    called_with = getattr(getattr(above, "func", None), "id", "")
    match edit.kind, edit.node:
        case EditKind.OPERATOR, old if "1" in map(ast.unparse, _sides(old)):
            return not isinstance(new, ast.Add | ast.Sub)  # `x * 1` would only drop the 1.
        case EditKind.OPERATOR, _ if isinstance(new, ast.FloorDiv):
            return called_with == "round"
        case EditKind.FUNCTION, _ if new == "reversed":  # What that gives can only be gone over.
            return not (part.is_the("iter") or isinstance(above, ast.Call))
        case EditKind.SURPLUS, ast.Subscript(whole):
            return part.source.types.get(whole) == {dict}
        case EditKind.SURPLUS, ast.Call(ast.Name(called)):
            return called == part.source.tree.name
        case EditKind.ATTRIBUTE, ast.Attribute(ast.Name(name)) if new == name:
            return called_with == part.source.tree.name
        case EditKind.BY_ONE, _:  # A number that stands for a test needs a comparison.
            return part.is_the("test") or isinstance(above, ast.BoolOp)
        case EditKind.NAME, _:
            return _compares_with_itself(part, edit)
        case EditKind.CONSTANT, ast.Constant(None):
            return isinstance(above, ast.Compare)
        case EditKind.CONSTANT, _ if new == "-1":  # `x - -1` is `x + 1`.
            return part.is_the("right") and type(getattr(above, "op", 0)) in (ast.Add, ast.Sub)
        case EditKind.INDENTATION | EditKind.ORDER, _:
            return _lands_after_a_jump(edit)
    return False


def _compares_with_itself(part: CodePart, edit: Edit) -> bool:
    while part.parent and isinstance(part.above, ast.Attribute | ast.Subscript):
        part = part.parent
    if not isinstance(test := part.above, ast.Compare):
        return False
    with edit.in_the_tree():
        return ast.dump(test.left) == ast.dump(test.comparators[0])


def _lands_after_a_jump(edit: Edit) -> bool:
    pairs = (pair for _, _, block in edit.changes for pair in pairwise(block))
    jumps = (ast.Return, ast.Break, ast.Continue)
    return any(isinstance(first, jumps) and second is edit.node for first, second in pairs)


def _sides(node: ast.AST) -> list[ast.expr]:
    return [side for side in ast.iter_child_nodes(node) if isinstance(side, ast.expr)]


def further_expression_edits(part: CodePart, input_types: Iterable[type]) -> Iterator[Edit]:
    """Yield the further edits of this node. Those of the nodes inside it are not among them."""
    node, variables = part.node, part.source.variables
    yield from _other_end(part)
    yield from _swaps(part)
    if part.is_the("func") or isinstance(part.above, ast.Expr | ast.AnnAssign | ast.Delete):
        return
    if isinstance(node, ast.Name) and "self" in variables and node.id != "self":
        yield part.becomes(EditKind.OWNER, f"self.{node.id}")
    if part.is_the("test") and isinstance(part.above, ast.If) and not part.above.orelse:
        yield part.becomes(EditKind.NEEDLESS_TEST, "True")
    yield from _subscripts(part)
    yield from _quotes(part)
    yield from _not_passed_on(part)
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        yield from _operators(part)
        yield from _rounded_up(part)
        yield from _preparations(part, input_types)
        yield from _first_item(part, variables)


def _quotes(part: CodePart) -> Iterator[Edit]:
    """A digit may have been written as a text, where a number is meant, or the reverse."""
    if isinstance(part.above, ast.Compare | ast.Call) and isinstance(part.node, ast.Constant):
        if re.fullmatch("'[0-9]'", part.text):
            yield part.becomes(EditKind.QUOTES, part.text[1])
        elif re.fullmatch("[0-9]", part.text):
            yield part.becomes(EditKind.QUOTES, repr(part.text))


def _not_passed_on(part: CodePart) -> Iterator[Edit]:
    """A function that calls itself may leave out a parameter which has a default."""
    tree = part.source.tree
    optional = range(len(tree.args.args) - len(tree.args.defaults), len(tree.args.args))
    match part.node:
        case ast.Call(ast.Name(tree.name), [_, *_] as given, []) if len(given) in optional:
            name = tree.args.args[len(given)].arg
            edit = part.becomes(EditKind.NOT_PASSED_ON, f"{part.text[:-1]}, {name})")
            yield replace(edit, subject=name)


def _other_end(part: CodePart) -> Iterator[Edit]:
    match part.node:
        case ast.Call(func=ast.Attribute(items, "append"), args=[item]):
            new = f"{ast.unparse(items)}.insert(0, {ast.unparse(item)})"
            yield part.becomes(EditKind.END, new)
        case ast.Call(func=ast.Attribute(items, "insert"), args=[ast.Constant(0), item]):
            yield part.becomes(EditKind.END, f"{ast.unparse(items)}.append({ast.unparse(item)})")


def _swaps(part: CodePart) -> Iterator[Edit]:
    """Yield the edits that have two values change places, where `edits.py` does not."""
    match node := part.node:
        case ast.Call(args=[_, _, _, *_] as values) | ast.Tuple(elts=values, ctx=ast.Load()):
            for one, other in combinations(range(min(len(values), _MAX_CHOICES)), 2):
                changes = (values, one, values[other]), (values, other, values[one])
                yield part.edit(EditKind.SWAPPED, *changes)
        case ast.Call(func=ast.Attribute(owner) as method, args=[given]):
            if part.source.types.get(owner) == part.source.types.get(given) == {str}:
                yield part.edit(
                    EditKind.SIDES, (vars(method), "value", given), (node.args, 0, owner)
                )
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            if part.source.types.get(left) == part.source.types.get(right) == {str}:
                sides = (vars(node), "left", right), (node.comparators, 0, left)
                yield part.edit(EditKind.SIDES, *sides)


def repeatable_edits(part: CodePart) -> Iterator[Edit]:
    """Yield the further edits of this node that `repeated` may make in several places at once."""
    yield from _powers(part)
    yield from _without_a_call(part)


def _without_a_call(part: CodePart) -> Iterator[Edit]:
    """A recursive function may use a piece of its argument, where it needs the result for that."""
    tree = part.source.tree
    is_a_piece = isinstance(part.node, ast.Name | ast.Subscript) and type(part.above) is ast.BinOp
    if is_a_piece and len(tree.args.args) == 1 and tree.name in part.source.code.co_names:
        yield part.becomes(EditKind.RECURSION, f"{tree.name}({part.text})")


def _subscripts(part: CodePart) -> Iterator[Edit]:
    match part.node:
        case ast.Subscript(slice=ast.Slice() as cut):
            for end, number in (("lower", 1), ("upper", -1)):
                other = None if getattr(cut, end) else ast.copy_location(ast.Constant(number), cut)
                yield part.edit(EditKind.SLICE, (vars(cut), end, other))
            if mirror := _MIRRORS.get(ast.unparse(cut)):
                yield part.becomes(EditKind.SLICE, f"({ast.unparse(part.node.value)})[{mirror}]")
        case ast.Subscript(value=ast.Subscript(slice=row) as inner, slice=column) as outer:
            swapped = (vars(inner), "slice", column), (vars(outer), "slice", row)
            yield part.edit(EditKind.INDEXES, *swapped)
        case ast.Subscript(slice=ast.Name(id=key), ctx=ast.Load()):
            yield part.becomes(EditKind.LOOKUP, key)


def _operators(part: CodePart) -> Iterator[Edit]:
    """Yield the expression as it would be with brackets around its other operator."""
    new: ast.expr
    match part.node:
        case ast.BinOp(left=first, op=sign, right=ast.BinOp(left=second, op=other, right=third)):
            new = ast.BinOp(ast.BinOp(first, sign, second), other, third)
        case ast.BinOp(left=ast.BinOp(left=first, op=sign, right=second), op=other, right=third):
            new = ast.BinOp(first, sign, ast.BinOp(second, other, third))
        case ast.BoolOp(op=word, values=[first, ast.BoolOp(op=joint, values=[second, third])]):
            new = ast.BoolOp(joint, [ast.BoolOp(word, [first, second]), third])
        case ast.BoolOp(op=word, values=[ast.BoolOp(op=joint, values=[first, second]), third]):
            new = ast.BoolOp(joint, [first, ast.BoolOp(word, [second, third])])
        case _:
            return
    yield part.becomes(EditKind.BRACKETS, ast.unparse(new))


def _powers(part: CodePart) -> Iterator[Edit]:
    match part.node:
        case ast.BinOp(op=ast.BitXor()) | ast.BinOp(op=ast.Mult(), right=ast.Constant(2 | 3)):
            yield part.edit(EditKind.OPERATOR, (vars(part.node), "op", ast.Pow()))


def _rounded_up(part: CodePart) -> Iterator[Edit]:
    match part.node:
        case (
            ast.BinOp(top, ast.FloorDiv(), bottom)
            | ast.BinOp(ast.BinOp(top, ast.FloorDiv(), bottom), ast.Add(), ast.Constant(1))
            | ast.Call(ast.Name("int" | "round"), [ast.BinOp(top, ast.Div(), bottom)])
        ):
            new = f"-int(-({ast.unparse(top)}) // ({ast.unparse(bottom)}))"
            yield part.becomes(EditKind.ROUNDING, new)


def _preparations(part: CodePart, input_types: Iterable[type]) -> Iterator[Edit]:
    is_indexed = isinstance(part.above, ast.Subscript) and part.is_the("value")
    if not isinstance(part.node, ast.Name | ast.Subscript) or is_indexed or part.text == "self":
        return
    for kind, form in (
        pair for key in filter(part.may_be, input_types) for pair in _PREPARATIONS[key]
    ):
        is_gone_through = part.is_the("iter") or isinstance(part.above, ast.Attribute | ast.Compare)
        if is_gone_through or kind is not EditKind.PIECES:
            yield part.becomes(kind, form.format(f"({part.text})"))
    if isinstance(part.above, ast.Assign | ast.Return):
        yield part.becomes(EditKind.CONVERSION, f"[{part.text}]")
    if isinstance(part.above, ast.Call) and getattr(part.above.func, "attr", "") == "append":
        yield part.becomes(EditKind.COPY, f"list({part.text})")


def _first_item(part: CodePart, variables: Sequence[str]) -> Iterator[Edit]:
    """A least or a greatest so far may have to start as the first item, and not as a number."""
    if isinstance(part.node, ast.Constant) and isinstance(part.above, ast.Assign):
        if variables and not part.statement.parent:
            yield part.becomes(EditKind.VALUE, f"{variables[0]}[0]")
        sums = (node.target for node in ast.walk(part.source.tree) if type(node) is ast.AugAssign)
        is_a_sum = ast.unparse(part.above.targets[0]) in map(ast.unparse, sums)
        if type(part.node.value) in (int, float) and not is_a_sum:
            yield from (part.becomes(EditKind.CONSTANT, limit) for limit in ("1e999", "-1e999"))


def repeated(edits: Iterable[tuple[CodePart, Edit]], ran: set[Place]) -> Iterator[Edit]:
    """Yield, as one edit each, those that mend one slip in a few places, of which one has run."""
    groups: dict[object, list[Edit]] = defaultdict(list)
    for part, edit in edits:
        if slip := _slip_of(part, edit):
            groups[edit.kind, slip].append(edit)
            groups[edit.kind, slip, part.text].append(edit)
    for group in dict.fromkeys(map(tuple, groups.values())):
        first = next((edit for edit in group if edit.place in ran), None)
        if first and 1 < len(group) <= _MAX_CHOICES:
            changes = [change for edit in group for change in edit.changes]
            yield replace(first, changes=tuple(changes), repeats=group)


def _slip_of(part: CodePart, edit: Edit) -> object:
    """Return what the edits of one slip have in common, if it is of a kind that gets repeated."""
    box, key, new = edit.changes[0]
    match edit.kind, part.node:
        case EditKind.NAME, ast.Name(id=name, ctx=ast.Load()):
            is_looked_into = isinstance(part.above, ast.Attribute) and part.above.attr != "next"
            return ast.unparse(part.above) if is_looked_into else part.statement.node, name, new
        case EditKind.BY_ONE, _ if part.box is getattr(part.above, "comparators", None):
            return part.statement.node, new[-3:] if isinstance(new, str) else None
        case EditKind.BY_ONE, _ if isinstance(part.above, ast.Tuple | ast.BinOp):
            return part.above, new[-3:] if isinstance(new, str) else None
        case EditKind.OPERATOR | EditKind.FUNCTION, _:
            old = box[key]
            return (ast.unparse(old), new) if isinstance(new, str) else (type(old), type(new))
        case EditKind.BOUNDARY, _:
            return "takes in the limit" if isinstance(box[key], ast.LtE | ast.GtE) else "omits it"
        case EditKind.RECURSION, ast.Name(id=name):
            return name
        case EditKind.CONSTANT, ast.Constant(int(number)):
            return type(getattr(part.above, "op", part.above)), number, new
    return None
