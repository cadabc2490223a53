"""The small edits of one expression."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardkit.checker.search.kinds import Kind
from cardkit.checker.search.program import Edit, Part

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


def expression_edits(part: Part, words: Vocabulary) -> Iterator[Edit]:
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
        yield from (part.becomes(Kind.SURPLUS, inner) for inner in _kernels(part.node))


def operator_edits(part: Part) -> Iterator[Edit]:
    """Yield the edits of a sign, in an expression or in a statement such as `total += 1`."""
    match node := part.node:
        case ast.Compare(ops=signs):
            for index, old in enumerate(map(type, signs)):
                for new in next(group for group in _COMPARISONS if old in group):
                    kind = Kind.BOUNDARY if {old, new} in _BOUNDARIES else Kind.COMPARISON
                    if new is not old:
                        yield part.edit(kind, (signs, index, new()))
        case ast.BinOp(op=sign) | ast.AugAssign(op=sign):
            for other in _OPERATORS:
                if not isinstance(sign, other):
                    yield part.edit(Kind.OPERATOR, (vars(node), "op", other()))
        case ast.BoolOp(op=word):
            opposite = ast.Or() if isinstance(word, ast.And) else ast.And()
            yield part.edit(Kind.CONNECTIVE, (vars(node), "op", opposite))
            yield part.edit(Kind.ARGUMENTS, (vars(node), "values", node.values[::-1]))
    if isinstance(node, ast.BinOp):
        swapped = (vars(node), "left", node.right), (vars(node), "right", node.left)
        yield part.edit(Kind.ARGUMENTS, *swapped)


def _constants(part: Part, words: Vocabulary) -> Iterator[Edit]:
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
            yield part.becomes(Kind.CONVERSION, "()" if part.text == "[]" else "[]")
        case _:
            return
    yield from (part.becomes(Kind.CONSTANT, new) for new in dict.fromkeys(map(repr, others)))
    if not isinstance(part.above, ast.JoinedStr | ast.Expr):
        yield from (part.becomes(Kind.VALUE, name) for name in words.variables[:_MAX_CHOICES])


def _names(part: Part, words: Vocabulary) -> Iterator[Edit]:
    node = part.node
    if isinstance(part.above, ast.Call) and part.above.func is node:
        return
    if isinstance(node, ast.Name):
        for name in words.variables:
            if name != node.id:
                yield part.becomes(Kind.SPELLING if node.id in words.unknown else Kind.NAME, name)
        if isinstance(node.ctx, ast.Store):
            yield from (part.becomes(Kind.SPELLING, name) for name in words.unknown)
        elif not isinstance(part.above, ast.Attribute):
            yield from (part.becomes(Kind.VALUE, new) for new in ("0", "1", "None"))
    if isinstance(node, ast.Attribute):
        owner = ast.unparse(node.value)
        yield part.becomes(Kind.ATTRIBUTE, owner)
        for name in words.attributes:
            if name != node.attr:
                yield part.becomes(Kind.ATTRIBUTE, f"({owner}).{name}")
    if isinstance(node, ast.Name | ast.Attribute):
        for name in words.attributes[:3]:
            yield part.becomes(Kind.ATTRIBUTE, f"{part.text}.{name}")


def _calls(part: Part) -> Iterator[Edit]:
    if not isinstance(node := part.node, ast.Call):
        return
    owner, dot, name = ast.unparse(node.func).rpartition(".")
    for other in (one for group in _ALIKE if name in group for one in group if one != name):
        yield part.edit(Kind.FUNCTION, (vars(node), "func", f"{owner}{dot}{other}"))
    given = node.args
    if len(given) == 2:
        yield part.edit(Kind.ARGUMENTS, (vars(node), "args", given[::-1]))
    for index in range(len(given) if name != "print" else 0):
        yield part.edit(Kind.ARGUMENTS, (vars(node), "args", given[:index] + given[index + 1 :]))
    if node.keywords:
        yield part.edit(Kind.ARGUMENTS, (vars(node), "keywords", node.keywords[:-1]))
    text = part.text
    if name in ("sort", "sorted"):
        yield part.becomes(Kind.ARGUMENTS, f"{text[:-1]}{', ' * (text[-2] != '(')}reverse=True)")
    if (name, len(given)) in (("pop", 0), ("range", 1)):
        first = "0" if name == "pop" else "1, "
        yield part.becomes(Kind.ARGUMENTS, text.replace(f"{name}(", f"{name}({first}", 1))


def _tests(part: Part) -> Iterator[Edit]:
    node, above = part.node, part.above
    is_test = getattr(above, "test", None) is node or isinstance(above, ast.BoolOp)
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            yield part.becomes(Kind.NEGATION, inner)
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            if ast.unparse(right) in ("[]", "()", "None", "''", "False", "0"):
                yield part.becomes(Kind.EMPTY, f"not ({ast.unparse(left)})")
        case ast.Compare():
            pass
        case _ if is_test:
            yield part.becomes(Kind.NEGATION, f"not ({part.text})")


def _by_position(part: Part) -> Iterator[Edit]:
    """Yield what may be wrong with a value, going by the use that is made of it."""
    node, above = part.node, part.above
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute):
        return
    if node is getattr(above, "func", None) or isinstance(above, ast.Attribute):
        return
    text = f"({part.text})"
    if node is getattr(above, "iter", None):
        for new in ("range(len({}))", "range({})", "{}[1:]", "{}[:-1]", "{}[::-1]"):
            yield part.becomes(Kind.INDEX, new.format(text))
    elif not (isinstance(above, ast.Subscript) and above.value is node):
        yield from (part.becomes(Kind.BY_ONE, f"{text} {sign} 1") for sign in "+-")
        yield part.becomes(Kind.INDEX, f"len({text})")
        if isinstance(above, ast.BinOp | ast.AugAssign):
            yield from (part.becomes(Kind.CONVERSION, new) for new in (f"[{text}]", f"str{text}"))
        if isinstance(above, ast.Return | ast.Assign):
            kind = Kind.COPY if isinstance(node, ast.Name) else Kind.CONVERSION
            yield part.becomes(kind, f"list({text})")
            yield part.becomes(Kind.CONVERSION, f"int({text})")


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
