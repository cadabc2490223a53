"""The small edits of one expression."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cardkit.checker.search.program import Change, CodePart, Edit, EditKind

_BOUNDARIES = [{ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}]
_COMPARISONS: list[list[type[ast.cmpop]]] = [
    [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE],
    [ast.In, ast.NotIn],
    [ast.Is, ast.IsNot],
]
_OPERATORS: list[type[ast.operator]] = [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.Div]
_ALIKE = [
    ("min", "max"),
    ("any", "all"),
    ("len", "sum"),
    ("int", "float", "str", "round"),
    ("sorted", "reversed", "list"),
    ("append", "extend"),
    ("pop", "remove"),
    ("sort", "reverse"),
    ("index", "count"),
    ("upper", "lower"),
    ("strip", "lstrip", "rstrip"),
    ("startswith", "endswith"),
    ("keys", "values", "items"),
    ("randint", "randrange"),
]
_MAX_CHOICES = 10


@dataclass(frozen=True)
class Vocabulary:
    """What an edit may put in: names of the student's, and constants of the reference's too."""

    variables: Sequence[str]
    unknown: Sequence[str]
    attributes: Sequence[str]
    constants: Sequence[object]


def expression_edits(part: CodePart, words: Vocabulary) -> Iterator[Edit]:
    """Yield the edits of this node. Those of the nodes inside it are not among them."""
    if isinstance(getattr(part.node, "ctx", None), ast.Del) or isinstance(part.above, ast.Expr):
        yield from _calls(part)
        return
    yield from operator_edits(part)
    yield from _constants(part, words)
    yield from _names(part, words)
    yield from _calls(part)
    if not isinstance(getattr(part.node, "ctx", None), ast.Store):
        yield from _tests(part)
        yield from _by_position(part)
        yield from (part.becomes(EditKind.SURPLUS, inner) for inner in _kernels(part.node))


def operator_edits(part: CodePart) -> Iterator[Edit]:
    """Yield the edits of a sign, in an expression or in a statement such as `total += 1`."""
    match node := part.node:
        case ast.Compare(ops=signs):
            for index, old in enumerate(map(type, signs)):
                for new in next(group for group in _COMPARISONS if old in group):
                    kind = EditKind.BOUNDARY if {old, new} in _BOUNDARIES else EditKind.COMPARISON
                    if new is not old:
                        yield part.edit(kind, (signs, index, new()))
        case ast.BinOp(op=sign) | ast.AugAssign(op=sign):
            for other in _OPERATORS:
                if not isinstance(sign, other):
                    yield part.edit(EditKind.OPERATOR, (vars(node), "op", other()))
        case ast.BoolOp(op=word):
            opposite = ast.Or() if isinstance(word, ast.And) else ast.And()
            yield part.edit(EditKind.CONNECTIVE, (vars(node), "op", opposite))
            yield part.edit(EditKind.ARGUMENTS, (vars(node), "values", node.values[::-1]))
    if isinstance(node, ast.BinOp):
        swapped = (vars(node), "left", node.right), (vars(node), "right", node.left)
        yield part.edit(EditKind.ARGUMENTS, *swapped)


def _constants(part: CodePart, words: Vocabulary) -> Iterator[Edit]:
    others: Sequence[object] = ()
    match part.node:
        case ast.Constant(value=bool(value)):
            others = [not value]
        case ast.Constant(value=int(value)):
            known = [one for one in words.constants if type(one) is int][:_MAX_CHOICES]
            others = [one for one in (value + 1, value - 1, 0, 1, -1, *known) if one != value]
        case ast.Constant(value=str(value) | float(value)) if len(str(value)) < 8:
            alike = [one for one in words.constants if type(one) is type(value) and one != value]
            others = [one for one in alike if len(str(one)) < 8][:_MAX_CHOICES]
            if isinstance(value, str) and value.isdecimal():
                others = [str(int(value) - 1), str(int(value) + 1), *others]
        case ast.Constant(value=None):
            others = [0, False]
        case ast.List(elts=[]) | ast.Tuple(elts=[]):
            yield part.becomes(EditKind.CONVERSION, "()" if part.text == "[]" else "[]")
        case _:
            return
    yield from (part.becomes(EditKind.CONSTANT, new) for new in dict.fromkeys(map(repr, others)))
    if not isinstance(part.above, ast.JoinedStr | ast.Expr):
        yield from (part.becomes(EditKind.VALUE, name) for name in words.variables[:_MAX_CHOICES])


def _names(part: CodePart, words: Vocabulary) -> Iterator[Edit]:
    node = part.node
    if isinstance(part.above, ast.Call) and part.above.func is node:
        return
    if isinstance(node, ast.Name):
        for name in words.variables:
            if name != node.id:
                yield part.becomes(
                    EditKind.SPELLING if node.id in words.unknown else EditKind.NAME, name
                )
        if isinstance(node.ctx, ast.Store):
            yield from (part.becomes(EditKind.SPELLING, name) for name in words.unknown)
        elif not isinstance(part.above, ast.Attribute):
            yield from (part.becomes(EditKind.VALUE, new) for new in ("0", "1", "None"))
    if isinstance(node, ast.Attribute):
        owner = ast.unparse(node.value)
        yield part.becomes(EditKind.ATTRIBUTE, owner)
        for name in words.attributes:
            if name != node.attr:
                yield part.becomes(EditKind.ATTRIBUTE, f"({owner}).{name}")
    if isinstance(node, ast.Name | ast.Attribute):
        for name in words.attributes[:3]:
            yield part.becomes(EditKind.ATTRIBUTE, f"{part.text}.{name}")


def _calls(part: CodePart) -> Iterator[Edit]:
    if not isinstance(node := part.node, ast.Call):
        return
    owner, dot, name = ast.unparse(node.func).rpartition(".")
    for other in (one for group in _ALIKE if name in group for one in group if one != name):
        yield part.edit(EditKind.FUNCTION, (vars(node), "func", f"{owner}{dot}{other}"))
    given = node.args
    if len(given) == 2:
        yield part.edit(EditKind.ARGUMENTS, (vars(node), "args", given[::-1]))
    for index in range(len(given) if name != "print" else 0):
        yield part.edit(
            EditKind.ARGUMENTS, (vars(node), "args", given[:index] + given[index + 1 :])
        )
    if node.keywords:
        yield part.edit(EditKind.ARGUMENTS, (vars(node), "keywords", node.keywords[:-1]))
    text = part.text
    if name in ("sort", "sorted"):
        yield part.becomes(
            EditKind.ARGUMENTS, f"{text[:-1]}{', ' * (text[-2] != '(')}reverse=True)"
        )
    if (name, len(given)) in (("pop", 0), ("range", 1)):
        first = "0" if name == "pop" else "1, "
        yield part.becomes(EditKind.ARGUMENTS, text.replace(f"{name}(", f"{name}({first}", 1))


def _tests(part: CodePart) -> Iterator[Edit]:
    node, above = part.node, part.above
    is_test = getattr(above, "test", None) is node or isinstance(above, ast.BoolOp)
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            yield part.becomes(EditKind.NEGATION, inner)
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            if ast.unparse(right) in ("[]", "()", "None", "''", "False", "0"):
                yield part.becomes(EditKind.EMPTY, f"not ({ast.unparse(left)})")
        case ast.Compare():
            pass
        case _ if is_test:
            yield part.becomes(EditKind.NEGATION, f"not ({part.text})")


def _by_position(part: CodePart) -> Iterator[Edit]:
    """Yield what may be wrong with a value, going by the use that is made of it."""
    node, above = part.node, part.above
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute):
        return
    if node is getattr(above, "func", None) or isinstance(above, ast.Attribute):
        return
    text = f"({part.text})"
    if node is getattr(above, "iter", None):
        for new in ("range(len({}))", "range({})", "{}[1:]", "{}[:-1]", "{}[::-1]"):
            yield part.becomes(EditKind.INDEX, new.format(text))
    elif not (isinstance(above, ast.Subscript) and above.value is node):
        yield from (part.becomes(EditKind.BY_ONE, f"{text} {sign} 1") for sign in "+-")
        yield part.becomes(EditKind.INDEX, f"len({text})")
        if isinstance(above, ast.BinOp | ast.AugAssign):
            yield from (
                part.becomes(EditKind.CONVERSION, new) for new in (f"[{text}]", f"str{text}")
            )
        if isinstance(above, ast.Return | ast.Assign):
            kind = EditKind.COPY if isinstance(node, ast.Name) else EditKind.CONVERSION
            yield part.becomes(kind, f"list({text})")
            yield part.becomes(EditKind.CONVERSION, f"int({text})")


def _kernels(node: ast.expr) -> list[ast.expr]:
    """Return what is left of an expression when a part is dropped."""
    match node:
        case ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.BoolOp(values=[one, other]):
            return [one, other]
        case ast.BoolOp(op=word, values=tests):
            fewer = ([test for test in tests if test is not dropped] for dropped in tests)
            return [ast.copy_location(ast.BoolOp(word, rest), node) for rest in fewer]
        case ast.Call(func=ast.Attribute(value=only), args=[]):
            return [only]
        case ast.Call(args=[only]) | ast.List(elts=[only]) | ast.Subscript(value=only):
            return [only]
        case ast.UnaryOp(op=ast.USub(), operand=only):
            return [only]
    return []


_ALL = slice(None)


def statement_edits(part: CodePart) -> Iterator[Edit]:
    """Yield the edits of this statement. Those of its expressions are not among them."""
    node = part.node
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom | ast.Global):
        return
    yield from operator_edits(part)
    yield from moves(part)
    yield from _keywords(part)
    if not hasattr(node, "body") or isinstance(node, ast.If) and not node.orelse:
        yield part.becomes(EditKind.REMOVAL, "pass")


def moves(part: CodePart) -> Iterator[Edit]:
    """Yield the edits that put a statement somewhere else nearby."""
    node, block, index = part.node, part.box, part.key
    before, after = block[:index], block[index + 1 :]
    if part.parent:
        if not after:
            yield moved_out(part, part.parent)
        elif not hasattr(node, "body"):
            outer, at = part.parent.box, part.parent.key + 1
            rest = _filled(block, before, node), _put(outer, at, [node, *after])
            yield part.edit(EditKind.INDENTATION, *rest)
        if not before and not hasattr(node, "body"):
            ahead = _put(part.parent.box, part.parent.key, [node])
            yield part.edit(EditKind.ORDER, _filled(block, after, node), ahead)
    if before:
        for inner in _last_blocks(before[-1]):
            without = (block, _ALL, before + after)
            yield part.edit(EditKind.INDENTATION, without, _put(inner, len(inner), [node]))
        yield part.edit(EditKind.ORDER, (block, _ALL, [*before[:-1], node, before[-1], *after]))
    if after and isinstance(after[0], ast.For | ast.While) and isinstance(node, ast.Assign):
        yield part.edit(
            EditKind.ORDER, (block, _ALL, before + after), _put(after[0].body, 0, [node])
        )


def moved_out(part: CodePart, outer: CodePart) -> Edit:
    """Return the edit that puts a statement just after one that it is now inside."""
    rest = [one for one in part.box if one is not part.node]
    changes = _filled(part.box, rest, part.node), _put(outer.box, outer.key + 1, [part.node])
    return part.edit(EditKind.INDENTATION, *changes)


def _keywords(part: CodePart) -> Iterator[Edit]:
    node, block, index = part.node, part.box, part.key
    match node:
        case ast.Break() | ast.Continue():
            yield part.becomes(EditKind.KEYWORD, "continue" if part.text == "break" else "break")
        case ast.While(test=test, body=body):
            yield part.becomes(EditKind.KEYWORD, ast.copy_location(ast.If(test, body, []), node))
        case ast.If(test=test, body=body, orelse=otherwise):
            if not otherwise:
                yield part.becomes(
                    EditKind.KEYWORD, ast.copy_location(ast.While(test, body, []), node)
                )
            if index and isinstance(last := _last_branch(block[index - 1]), ast.If):
                without = (block, _ALL, block[:index] + block[index + 1 :])
                if not last.orelse:
                    yield part.edit(EditKind.KEYWORD, without, (last.orelse, _ALL, [node]))
            if part.parent and len(block) == 1 and part.box is getattr(part.above, "orelse", 0):
                apart = _put(part.parent.box, part.parent.key + 1, [node])
                yield part.edit(EditKind.KEYWORD, (block, _ALL, []), apart)
        case ast.AugAssign(target=target, value=value):
            yield part.becomes(EditKind.UPDATE, f"{ast.unparse(target)} = {ast.unparse(value)}")
        case ast.Assign(targets=[ast.Name() | ast.Subscript() | ast.Attribute() as one]):
            name, new = ast.unparse(one), ast.unparse(node.value)
            yield part.becomes(EditKind.UPDATE, f"{name} += {new}")
            if isinstance(one, ast.Name) and one.id in part.source.code.co_varnames[:1]:
                yield part.becomes(EditKind.COPY, f"{name}[:] = {new}")
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value]) | value):
            if node is block[-1]:
                yield part.becomes(EditKind.UNUSED, f"return {ast.unparse(value)}")


def _last_branch(statement: ast.stmt) -> ast.stmt:
    """Follow an `if` to its last `elif`."""
    match statement:
        case ast.If(orelse=[ast.If() as following]):
            return _last_branch(following)
    return statement


def _last_blocks(statement: Any) -> Iterator[list[ast.stmt]]:
    """Yield the blocks that the line after a statement would join, if it were indented."""
    if isinstance(statement := _last_branch(statement), ast.If | ast.For | ast.While):
        yield (block := statement.orelse or statement.body)
        yield from _last_blocks(block[-1])


def _put(block: list[ast.stmt], index: int, statements: list[ast.stmt]) -> Change:
    return block, _ALL, block[:index] + statements + block[index:]


def _filled(block: list[ast.stmt], statements: list[ast.stmt], old: ast.stmt) -> Change:
    return block, _ALL, statements or [ast.copy_location(ast.Pass(), old)]
