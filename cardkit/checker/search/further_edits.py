"""The edits that only a repair needs: they add what a beginner has left out.

Those of `edits.py` also plant bugs, for puzzles and for judging tests. These would make poor bugs.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, permutations

from cardkit.checker.search.program import Change, CodePart, Edit, EditKind, Source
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

    Return None if another edit does the same more plainly, as where `x * 1` only drops a 1.
    """
    new = edit.changes[0][2]
    match edit.kind, edit.node:
        case EditKind.ARGUMENTS, ast.BinOp() | ast.BoolOp():
            return replace(edit, kind=EditKind.SIDES)
        case EditKind.OPERATOR, _ if isinstance(new, ast.FloorDiv) and _is_rounded(part):
            return None
        case EditKind.SURPLUS, ast.Subscript(whole) if part.source.types.get(whole) == {dict}:
            return None
        case EditKind.SURPLUS, ast.Call(ast.Name(called)) if called == part.source.tree.name:
            return None
        case EditKind.OPERATOR, old if "1" in map(ast.unparse, _sides(old)):
            return edit if isinstance(new, ast.Add | ast.Sub) else None
        case EditKind.BY_ONE, _ if part.is_the("test") or isinstance(part.above, ast.BoolOp):
            return None  # A number that stands for a test needs a comparison.
        case EditKind.CONSTANT, _ if new == "-1" and _is_added_or_taken(part):
            return None
        case EditKind.CONSTANT, ast.Constant(None) if isinstance(part.above, ast.Compare):
            return None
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
        case EditKind.INDENTATION | EditKind.ORDER, _ if _lands_after_a_jump(edit):
            return None
        case EditKind.CONVERSION, ast.Subscript() if new.startswith("list("):
            return replace(edit, kind=EditKind.COPY)
    return edit


def _is_rounded(part: CodePart) -> bool:
    return getattr(getattr(part.above, "func", None), "id", "") == "round"


def _is_added_or_taken(part: CodePart) -> bool:
    return isinstance(getattr(part.above, "op", None), ast.Add | ast.Sub) and part.is_the("right")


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
    yield from _subscripts(part)
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        yield from _operators(part)
        yield from _rounded_up(part)
        yield from _preparations(part, input_types)
        yield from _first_item(part, variables)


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
    """Yield the further edits of this node that its like may need in other places too."""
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
        if type(part.node.value) in (int, float):
            yield from (part.becomes(EditKind.CONSTANT, limit) for limit in ("1e999", "-1e999"))


def further_statement_edits(part: CodePart) -> Iterator[Edit]:
    """Yield the edits that rebuild this statement, or put a new line just after it."""
    if isinstance(part.node, ast.For | ast.While):
        yield from _once_more(part)
    yield from _restructurings(part)
    loop = part.parent
    while loop and not isinstance(loop.node, ast.For | ast.While):
        loop = loop.parent
    if not loop:
        yield from _counts(part)
        return
    yield from _starts_once(part, loop)
    yield from _resets(part, loop)
    if part.node is part.box[-1] and not isinstance(part.node, ast.Return | ast.Break):
        yield from _updates(part, loop)
        if isinstance(part.above, ast.If):
            yield _followed_by(part, EditKind.NO_BREAK, "break")


def _restructurings(part: CodePart) -> Iterator[Edit]:
    match node := part.node:
        case ast.If(orelse=[]) if isinstance(part.above, ast.For | ast.While):
            block, rest = part.box[: part.key + 1], part.box[part.key + 1 :]
            leave = ast.copy_location(ast.Break(), node)
            yield part.edit(EditKind.NO_EXIT, (node.orelse, slice(None), [leave]))
            if rest:
                changes = (part.box, slice(None), block), (node.orelse, slice(None), rest)
                yield Edit(part.source, rest[0], EditKind.NO_ELSE, changes)
        case ast.AugAssign(target, ast.Add(), value) if part.source.may_be(target, str, list):
            name = ast.unparse(target)
            yield part.becomes(EditKind.END, f"{name} = ({ast.unparse(value)}) + {name}")
        case ast.If(orelse=[ast.If(orelse=[ast.If()])]) if part.box != getattr(
            part.above, "orelse", 0
        ):
            yield _taken_apart(part)
        case ast.For(body=[ast.For() as inner]):
            pairs = ((one, other) for one, other in permutations((node, inner)))
            heads = [(vars(a), key, vars(b)[key]) for a, b in pairs for key in ("target", "iter")]
            yield part.edit(EditKind.NESTING, *heads)


def _taken_apart(first: CodePart) -> Edit:
    """Return the edit that makes an `if` of every `elif` in a chain."""
    tests = [first.node]
    while [*map(type, tests[-1].orelse)] == [ast.If]:
        tests.append(tests[-1].orelse[0])
    block = [*first.box[: first.key], *tests, *first.box[first.key + 1 :]]
    changes: list[Change] = [(test.orelse, slice(None), []) for test in tests[:-1]]
    return Edit(
        first.source, tests[1], EditKind.KEYWORD, (*changes, (first.box, slice(None), block))
    )


def mix_ups(source: Source, parts: Sequence[CodePart]) -> Iterator[Edit]:
    """Yield the edits that swap two parameters wherever they are used."""
    parameters = [parameter.arg for parameter in source.tree.args.args if parameter.arg != "self"]
    for one, other in combinations(parameters[:_MAX_CHOICES], 2):
        partner = {one: other, other: one}
        uses = [part for part in parts if getattr(part.node, "id", "") in partner]
        changes = [(part.box, part.key, partner[part.node.id]) for part in uses]
        if {part.node.id for part in uses} == {one, other} and len(uses) > 2:
            yield replace(uses[0].edit(EditKind.MIXED_UP, *changes), subject=changes[0][2])


def late_reads(parts: Sequence[CodePart]) -> Iterator[Edit]:
    """Yield the edits that give a statement a variable as it was before an earlier one ran."""
    reads: dict[CodePart, list[CodePart]] = defaultdict(list)
    statements = (part.node for part in parts if isinstance(part.node, ast.Assign))
    # What a loop builds up from a fixed value is of no use as it was before that loop.
    fixed = {ast.unparse(node.targets[0]) for node in statements if not _names(node, ast.Load)}
    for part in parts:
        match part.node:
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ast.Name("self"), ctx=ast.Load()):
                reads[part.statement].append(part)
    for statement, values in reads.items():
        for earlier in _statements_before(statement):
            names = _stored_by(earlier.node) - _stored_by(statement.node)
            if isinstance(earlier.node, ast.For | ast.While):
                names -= {name for name in fixed if "." not in name}
            names &= earlier.source.at_hand[earlier.node]
            if late := [value for value in values if value.text in names]:
                yield _as_before(earlier, late)


def _statements_before(part: CodePart | None) -> Iterator[CodePart]:
    while part:
        earlier = enumerate(part.box[: part.key] if part.is_statement else ())
        yield from (CodePart(part.source, node, part.box, at, part.parent) for at, node in earlier)
        part = part.parent


def _stored_by(statement: ast.stmt) -> set[str]:
    """Return the variables to which a statement gives a new value, or whose items it changes."""
    found = set()
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(whole))) | ast.Subscript(whole, ctx=ast.Store()):
                found.add(ast.unparse(whole))
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                found.add(ast.unparse(node))
    return found


def _as_before(earlier: CodePart, reads: list[CodePart]) -> Edit:
    spares = {read.text: f"_old_{read.text.replace('.', '_')}" for read in reads}
    is_mutable = {name: earlier.source.types[name] & {list, dict, set} for name in spares}
    lines = (f"{spares[name]} = {name}{'.copy()' * bool(is_mutable[name])}" for name in spares)
    block, at = earlier.box, earlier.key
    block = [*block[:at], *(_copied_to(line, earlier.node) for line in lines), *block[at:]]
    changes = [(read.box, read.key, spares[read.text]) for read in reads]
    return reads[0].edit(EditKind.TOO_LATE, *changes, (earlier.box, slice(None), block))


def right_result(part: CodePart, wanted: Sequence[object]) -> Iterator[Edit]:
    """A `return` of a fixed value may only need another: one of the results that are `wanted`."""
    if isinstance(part.node, ast.Return) and part.node.value and not _names(part.node, ast.Load):
        value = CodePart(part.source, part.node.value, vars(part.node), "value", part)
        fixed = (right for right in wanted if type(right) in (int, bool) or not right)
        yield from (value.becomes(EditKind.CONSTANT, repr(right)) for right in fixed)


def _copied_to(line: str, place: ast.AST) -> ast.stmt:
    new = ast.parse(line).body[0]
    for node in ast.walk(new):
        ast.copy_location(node, place)
    return new


def _followed_by(part: CodePart, kind: EditKind, line: str, subject: str = "") -> Edit:
    new = _copied_to(line, part.node)
    block = [*part.box[: part.key + 1], new, *part.box[part.key + 1 :]]
    return replace(part.edit(kind, (part.box, slice(None), block)), subject=subject)


def _names(node: ast.AST, context: type[ast.expr_context]) -> list[str]:
    names = (inner for inner in ast.walk(node) if isinstance(inner, ast.Name))
    return [*dict.fromkeys(name.id for name in names if isinstance(name.ctx, context))]


def _updates(part: CodePart, loop: CodePart) -> Iterator[Edit]:
    """A variable that is set before a loop may have to move on in it, or to start again."""
    used = [*_names(loop.node, ast.Store), *_names(loop.node, ast.Load)]
    others = [name for name in dict.fromkeys(used) if name in part.source.variables]
    gone_over = _names(getattr(loop.node, "iter", ast.Pass()), ast.Load)
    used = [name for name in used if name not in gone_over]
    for statement in loop.box[: loop.key]:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=start) if name in used:
                values = [f"{name} + 1", f"{name}.next", *others[:_MAX_CHOICES]]
                if name in _changed_in(loop.node):
                    values = [] if _names(start, ast.Load) else [ast.unparse(start)]
                for value in (value for value in values if value != name):
                    yield _followed_by(part, EditKind.NO_UPDATE, f"{name} = {value}", name)


def _starts_once(part: CodePart, loop: CodePart) -> Iterator[Edit]:
    """A fixed value that each turn stores may belong before the loop. `moves` tries the first."""
    is_a_start = isinstance(part.node, ast.Assign) and not _names(part.node, ast.Load)
    if is_a_start and part.parent is loop and part.key:
        rest = [statement for statement in part.box if statement is not part.node]
        outer = [*loop.box[: loop.key], part.node, *loop.box[loop.key :]]
        yield part.edit(
            EditKind.ORDER, (part.box, slice(None), rest), (loop.box, slice(None), outer)
        )


def _resets(part: CodePart, loop: CodePart) -> Iterator[Edit]:
    """What an `if` gathers in a run of turns may have to start again when its test is false."""
    if not isinstance(part.node, ast.If) or part.node.orelse:
        return
    for start in (line for line in loop.box[: loop.key] if isinstance(line, ast.Assign)):
        name = ast.unparse(start.targets[0])
        if name in _changed_in(part.node) and not _names(start, ast.Load):
            again = _copied_to(ast.unparse(start), part.node)
            edit = part.edit(EditKind.NO_RESET, (part.node.orelse, slice(None), [again]))
            yield replace(edit, subject=name)


def _changed_in(loop: ast.AST) -> list[str]:
    growing = (node for node in ast.walk(loop) if getattr(node, "attr", "") in ("append", "add"))
    return _names(loop, ast.Store) + [name for node in growing for name in _names(node, ast.Load)]


def _once_more(loop: CodePart) -> Iterator[Edit]:
    """What a branch of a loop does with a finished piece may be needed for the last piece too."""
    tests = [node for node in loop.node.body if isinstance(node, ast.If)]
    for first, *rest in (block for test in tests for block in (test.body, test.orelse) if block):
        started_again = [name for line in rest for name in _names(line, ast.Store)]
        for name in [name for name in _names(first, ast.Load) if name in started_again][-1:]:
            yield _followed_by(loop, EditKind.LEFT_OVER, ast.unparse(first), name)


def _counts(part: CodePart) -> Iterator[Edit]:
    """A method that adds or removes something may have to count that."""
    source = part.source
    owner = source.function.__globals__.get(source.code.co_qualname.split(".")[0])
    start = getattr(getattr(owner, "__init__", None), "__code__", None)
    if not isinstance(part.node, ast.Assign | ast.Expr) or "self." not in part.text:
        return
    stored = {getattr(node, "attr", "") for node in ast.walk(source.tree) if _is_stored(node)}
    for name in [name for name in getattr(start, "co_names", ()) if name not in stored][
        :_MAX_CHOICES
    ]:
        for sign in "+-":
            yield _followed_by(part, EditKind.NO_UPDATE, f"self.{name} {sign}= 1", f"self.{name}")


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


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
