"""The edits of a repair that add a line, or that change how the lines are put together."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, permutations, takewhile

from cardkit.checker.search.program import Change, CodePart, Edit, EditKind, Source

_MAX_CHOICES = 4


def further_statement_edits(part: CodePart) -> Iterator[Edit]:
    """Yield the edits that rebuild this statement, or put a new line just after it."""
    if isinstance(part.node, ast.For | ast.While):
        yield from _once_more(part)
        yield from _all_afresh(part)
    yield from _restructurings(part)
    yield from _chained(part)
    yield from _added_under_a_key(part)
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


def _chained(first: CodePart) -> Iterator[Edit]:
    """Yield the edit that makes one chain of three or more bare `if`s in a row."""
    tests = [*takewhile(lambda n: type(n) is ast.If and not n.orelse, first.box[first.key :])]
    if len(tests) > 2:
        block = [line for line in first.box if line not in tests[1:]]
        changes: list[Change] = [(a.orelse, slice(None), [b]) for a, b in pairwise(tests)]
        changes.append((first.box, slice(None), block))
        yield Edit(first.source, tests[1], EditKind.KEYWORD, tuple(changes))


def _added_under_a_key(part: CodePart) -> Iterator[Edit]:
    """Yield the edit that adds to a dictionary's entry, even if its key is new."""
    match part.node:
        case ast.Assign([ast.Subscript(whole, key) as target], value):
            if part.source.types.get(whole) == {dict} and part.source.may_be(value, int, float):
                place, old = ast.unparse(target), f"{ast.unparse(whole)}.get({ast.unparse(key)}, 0)"
                yield part.becomes(EditKind.UPDATE, f"{place} = {old} + ({ast.unparse(value)})")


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
                elif part.key and {*_names(start, ast.Load)} & {*_names(part.node, ast.Store)}:
                    # It trails behind a variable, so it has to be set before that moves on.
                    before = replace(part, node=part.box[part.key - 1], key=part.key - 1)
                    yield _followed_by(before, EditKind.NO_UPDATE, ast.unparse(statement), name)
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


def _all_afresh(loop: CodePart) -> Iterator[Edit]:
    """Several variables that are started just before a loop may all have to start in each turn."""
    earlier = loop.box[: loop.key][::-1]
    starts = [*takewhile(lambda n: type(n) is ast.Assign and not _names(n, ast.Load), earlier)]
    if len(starts) > 1:
        again = [_copied_to(ast.unparse(start), loop.node.body[0]) for start in starts]
        changes = ((loop.node.body, slice(None), [*again, *loop.node.body]),)
        name = ast.unparse(starts[-1].targets[0])
        yield Edit(loop.source, loop.node.body[0], EditKind.NO_UPDATE, changes, subject=name)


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
