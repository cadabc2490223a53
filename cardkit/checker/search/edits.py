"""The small edits that the search tries: first those of an expression, then of a statement."""

import ast
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from numbers import Number
from types import NoneType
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
_MAX_CHOICES, _MAX_CONSTANT_LENGTH = 10, 8
_ALL = slice(None)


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
    if not part.is_the("func"):
        yield from _names(part, words)
        yield from _attributes(part, words)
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
            for other in _OPERATORS if part.may_be(Number, set) else (ast.Add, ast.Mult):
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
    match part.node:
        case ast.Constant(value=value) if _is_editable(value):
            for new in dict.fromkeys(map(repr, _other_constants(value, words))):
                if not _starts_at_the_far_end(part, new):
                    yield part.becomes(EditKind.CONSTANT, new)
        case ast.List(elts=[]):
            yield part.becomes(EditKind.CONVERSION, "()")
        case ast.Tuple(elts=[]):
            yield part.becomes(EditKind.CONVERSION, "[]")
        case _:
            return
    if not isinstance(part.above, ast.JoinedStr | ast.Expr):
        names = (name for name in words.variables[:_MAX_CHOICES] if _could_stand(name, part))
        yield from (part.becomes(EditKind.VALUE, name) for name in names)


def _starts_at_the_far_end(part: CodePart, new: str) -> bool:
    """`range(-1, len(row) - 1)` reaches the last item only because an index of -1 goes round."""
    return new == "-1" and ast.unparse(part.above).startswith("range(0, len(") and part.key == 0


def _is_editable(value: object) -> bool:
    """A long text is a message, which no small edit would put right."""
    if isinstance(value, str | float):
        return len(str(value)) < _MAX_CONSTANT_LENGTH
    return value is None or isinstance(value, int)


def _other_constants(value: object, words: Vocabulary) -> Sequence[object]:
    known = [constant for constant in words.constants if type(constant) is type(value)]
    match value:
        case None:
            return [0, False]
        case bool():
            return [not value]
        case int():
            numbers = (value + 1, value - 1, 0, 1, -1, *known[:_MAX_CHOICES])
            return [number for number in numbers if number != value]
    others = [other for other in known if other != value and _is_editable(other)][:_MAX_CHOICES]
    if isinstance(value, str) and value.isdecimal():
        return [str(int(value) - 1), str(int(value) + 1), *others]
    return others


def _names(part: CodePart, words: Vocabulary) -> Iterator[Edit]:
    if not isinstance(node := part.node, ast.Name):
        return
    kind = EditKind.SPELLING if node.id in words.unknown else EditKind.NAME
    others = (name for name in words.variables if name != node.id and _could_stand(name, part))
    yield from (part.becomes(kind, name) for name in others)
    if isinstance(node.ctx, ast.Store):
        yield from (part.becomes(EditKind.SPELLING, name) for name in words.unknown)
    elif not isinstance(part.above, ast.Attribute):
        yield from (part.becomes(EditKind.VALUE, new) for new in _fixed_values(part))


def _fixed_values(part: CodePart) -> Iterator[str]:
    is_any_value = not part.source.types or isinstance(part.above, ast.Return | ast.Assign)
    if is_any_value or part.may_be(Number):
        yield from ("0", "1")
    if is_any_value or isinstance(part.above, ast.Compare) and not part.may_be(Number):
        yield "None"


def _could_stand(name: str, part: CodePart) -> bool:
    """Whether a variable could take a part's place, as far as a run has shown."""
    types, is_looked_into = part.source.types, part.is_the("value") and hasattr(part.above, "ctx")
    if not (types.get(name) and types.get(part.node)):
        return True
    if name not in part.source.at_hand[part.statement.node]:
        return False
    # In arithmetic and look-ups, a number is no stand-in for a collection, or the reverse.
    is_strict = is_looked_into or isinstance(part.above, ast.BinOp | ast.Slice | ast.AugAssign)
    return not is_strict or part.may_be(Number) == part.source.may_be(name, Number)


def _attributes(part: CodePart, words: Vocabulary) -> Iterator[Edit]:
    """Yield the edits that drop, change or add the name after a dot."""
    if isinstance(node := part.node, ast.Attribute):
        owner = ast.unparse(node.value)
        yield part.becomes(EditKind.ATTRIBUTE, owner)
        for name in words.attributes:
            if name != node.attr:
                yield part.becomes(EditKind.ATTRIBUTE, f"({owner}).{name}")
    seen = part.source.types.get(node, set()) - {NoneType}
    is_an_object = not seen or any(kind.__module__ != "builtins" for kind in seen)
    if isinstance(node, ast.Name | ast.Attribute) and is_an_object:
        for name in words.attributes[:3]:
            yield part.becomes(EditKind.ATTRIBUTE, f"{part.text}.{name}")


def _calls(part: CodePart) -> Iterator[Edit]:
    if not isinstance(node := part.node, ast.Call):
        return
    owner, dot, name = ast.unparse(node.func).rpartition(".")
    alike = next((group for group in _ALIKE if name in group), ())
    for other in (other for other in alike if other != name):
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
    is_test = part.is_the("test") or isinstance(part.above, ast.BoolOp)
    match part.node:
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
    if part.is_the("func") or isinstance(above, ast.Attribute):
        return
    for kind, form, needed in _forms(part):
        if part.may_be(*needed):
            yield part.becomes(kind, form.format(f"({part.text})"))


def _forms(part: CodePart) -> Iterator[tuple[EditKind, str, tuple[type, ...]]]:
    """Yield what may be put around a value, and the kinds of value for which that makes sense."""
    node, above = part.node, part.above
    if part.is_the("iter"):
        yield EditKind.INDEX, "range(len({}))", (Sized,)
        yield EditKind.INDEX, "range({})", (int,)
        for form in ("{}[1:]", "{}[:-1]", "{}[::-1]"):
            yield EditKind.INDEX, form, (Sequence,)
    elif not (isinstance(above, ast.Subscript) and above.value is node):
        yield from ((EditKind.BY_ONE, form, (Number,)) for form in ("{} + 1", "{} - 1"))
        yield EditKind.INDEX, "len({})", (Sized,)
        is_arithmetic = part.source.types.get(above) in ({int}, {float})
        if isinstance(above, ast.BinOp | ast.AugAssign) and not is_arithmetic:
            yield from ((EditKind.CONVERSION, form, (object,)) for form in ("[{}]", "str{}"))
        if isinstance(above, ast.Return | ast.Assign):
            kind = EditKind.COPY if isinstance(node, ast.Name) else EditKind.CONVERSION
            yield kind, "list({})", (Iterable,)
            yield EditKind.CONVERSION, "int({})", (str, float, bool)


def _kernels(node: ast.expr) -> list[ast.expr]:
    """Return what is left of an expression when a part is dropped."""
    match node:
        case ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.BoolOp(values=[left, right]):
            return [left, right]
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


def statement_edits(part: CodePart) -> Iterator[Edit]:
    """Yield the edits of this statement. Those of its expressions are not among them."""
    node = part.node
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom | ast.Global):
        return
    yield from operator_edits(part)
    yield from moves(part)
    yield from _keywords(part)
    yield from _updates(part)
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
    rest = [statement for statement in part.box if statement is not part.node]
    changes = _filled(part.box, rest, part.node), _put(outer.box, outer.key + 1, [part.node])
    return part.edit(EditKind.INDENTATION, *changes)


def _keywords(part: CodePart) -> Iterator[Edit]:
    match node := part.node:
        case ast.Break():
            yield part.becomes(EditKind.KEYWORD, "continue")
        case ast.Continue():
            yield part.becomes(EditKind.KEYWORD, "break")
        case ast.While(test=test, body=body):
            yield part.becomes(EditKind.KEYWORD, ast.copy_location(ast.If(test, body, []), node))
        case ast.If(test=test, body=body, orelse=otherwise):
            if not otherwise:
                loop = ast.copy_location(ast.While(test, body, []), node)
                yield part.becomes(EditKind.KEYWORD, loop)
            yield from _if_or_elif(part)


def _if_or_elif(part: CodePart) -> Iterator[Edit]:
    """Yield the edits that turn an `if` into an `elif`, or the other way."""
    node, block, index = part.node, part.box, part.key
    previous = _last_branch(block[index - 1]) if index else None
    if isinstance(previous, ast.If) and not previous.orelse:
        without = (block, _ALL, block[:index] + block[index + 1 :])
        yield part.edit(EditKind.KEYWORD, without, (previous.orelse, _ALL, [node]))
    if part.parent and len(block) == 1 and block is getattr(part.above, "orelse", None):
        apart = _put(part.parent.box, part.parent.key + 1, [node])
        yield part.edit(EditKind.KEYWORD, (block, _ALL, []), apart)


def _updates(part: CodePart) -> Iterator[Edit]:
    """Yield the edits that change where a statement's value goes."""
    match part.node:
        case ast.AugAssign(target=target, value=value):
            yield part.becomes(EditKind.UPDATE, f"{ast.unparse(target)} = {ast.unparse(value)}")
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            name, new = ast.unparse(target), ast.unparse(value)
            is_given = name in part.source.code.co_varnames[:1]
            if not (is_given and part.node is part.source.tree.body[-1]):
                yield part.becomes(EditKind.UPDATE, f"{name} += {new}")
            if is_given:
                yield part.becomes(EditKind.COPY, f"{name}[:] = {new}")
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value]) | value):
            if part.node is part.box[-1]:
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
