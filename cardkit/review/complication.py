"""Tests, loops and expressions that are harder than they need be."""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cardkit.common.syntax import (
    Loop,
    always_ends_in,
    branches,
    called,
    is_elif,
    is_name,
    is_self_assignment,
    may_change,
    root_name,
    same,
    span,
    walk,
)
from cardkit.review.code import Code
from cardkit.review.kinds import Finding, Kind

_LEAVES_A_LOOP = (ast.Return, ast.Raise, ast.Break)
_PAIRS = [(ast.Eq, ast.NotEq), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.In, ast.NotIn)]
_PAIRS += [(ast.Is, ast.IsNot)]
_OPPOSITE: dict[type, type] = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_LONGEST_JOINED_TEST = 60


# ------------------------------------------------------------ tests


def needless_ifs(code: Code) -> Iterator[Finding]:
    """An `if` that only turns its test into True or False."""
    for block in code.blocks:
        for index, node in enumerate(block):
            if not isinstance(node, ast.If) or not _is_true_or_false(node.test):
                continue
            # The last of several tests reads best in the form of the others.
            is_one_of_several = is_elif(node, code.parent[node]) or (
                index and isinstance(block[index - 1], ast.If) and not node.orelse
            )
            otherwise = node.orelse or block[index + 1 : index + 2]
            if not is_one_of_several and (line := _in_one_line(node, otherwise, code)):
                words = f"These lines can be one: {code.quote(line)}."
                yield Kind.NEEDLESS_IF.at(node, words, also=span(node, otherwise[-1]))


def _is_true_or_false(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp):
        return all(map(_is_true_or_false, test.values))
    is_negation = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    return is_negation or isinstance(test, ast.Compare) or called(test).startswith(("is", "has"))


def _in_one_line(node: ast.If, otherwise: Sequence[ast.stmt], code: Code) -> str:
    match node.body, otherwise:
        case [ast.Return(ast.Constant(bool(yes)))], [ast.Return(ast.Constant(bool(no)))]:
            start = "return"
        case (
            [ast.Assign([target], ast.Constant(bool(yes)))],
            [ast.Assign([other], ast.Constant(bool(no)))],
        ) if node.orelse and same(target, other):
            start = f"{code.text_of(target)} ="
        case _:
            return ""
    test = code.text_of(node.test) if yes else _negated(node.test, code)
    return f"{start} {test}" if yes != no else ""


def _negated(test: ast.expr, code: Code) -> str:
    match test:
        case ast.Compare(left, [operator], [right]) if type(operator) in _OPPOSITE:
            return ast.unparse(ast.Compare(left, [_OPPOSITE[type(operator)]()], [right]))
        case ast.UnaryOp(ast.Not(), operand) if _is_true_or_false(operand):
            return code.text_of(operand)
    return ast.unparse(ast.UnaryOp(ast.Not(), test))


def needless_branches(code: Code) -> Iterator[Finding]:
    """A branch that does nothing, a test whose result is known, and two `if`s that can be one."""
    last_in_loops = {node.body[-1] for node in code.nodes if isinstance(node, Loop)}
    for first in code.first_ifs():
        chain = branches(first)
        idle = (ast.Pass, ast.Continue) if first in last_in_loops else (ast.Pass,)
        finding = _idle_branch(chain, idle, code) or _known_test(chain, code)
        if finding := finding or _nested_if(chain, code):
            yield finding
    for last in code.all(ast.Continue):
        owner = code.parent[last]
        paths = (owner.body, owner.orelse) if isinstance(owner, ast.If) else ()
        ends_a_branch = any(last in path[1:] for path in paths)
        if last in last_in_loops or (ends_a_branch and owner in last_in_loops):
            words = "This `continue` skips nothing: the loop goes round again from here anyway."
            yield Kind.NO_EFFECT.at(last, words)


def _idle_branch(chain: list[ast.If], idle: tuple[type, ...], code: Code) -> Finding | None:
    def does_nothing(block: Sequence[ast.stmt]) -> bool:
        return len(block) == 1 and (isinstance(block[0], idle) or is_self_assignment(block[0]))

    last = chain[-1]
    if does_nothing(last.orelse):
        only = last.orelse[0]
        anyway = ", and the loop goes on anyway" if isinstance(only, ast.Continue) else ""
        words = f"The `else` has only {code.quote(only)}{anyway}. You can delete both."
        return Kind.NEEDLESS_BRANCH.at(only, words)
    if does_nothing(last.body) and last.orelse:
        keyword = "if" if len(chain) == 1 else "elif"
        better = code.quote(f"{keyword} {_negated(last.test, code)}:")
        words = (
            f"This branch has only {code.quote(last.body[0])}. Turn the test round, to {better}, "
        )
        return Kind.NEEDLESS_BRANCH.at(last, words + "and move the lines of the `else` under it.")
    return None


def _known_test(chain: list[ast.If], code: Code) -> Finding | None:
    """The last `elif` asks the opposite of the test before it."""
    if len(chain) < 2 or chain[-1].orelse:
        return None
    before, last = chain[-2:]
    asks_again = _negated(before.test, code) == ast.unparse(last.test)
    if not asks_again or may_change([last.test]) or called(last.test):
        return None
    words = f"{code.quote(last.test)} is always true here, since the test on line {before.lineno} "
    return Kind.NEEDLESS_BRANCH.at(last, words + "was false. A plain `else` will do.")


def _nested_if(chain: list[ast.If], code: Code) -> Finding | None:
    match chain[-1]:
        case ast.If(orelse=[ast.If() as inner]) if inner.lineno - 1 not in code.comments:
            # An inner `if` that mirrors one in the first branch is clearer as it is.
            if not isinstance(chain[-1].body[-1], ast.If):
                words = "This `if` is all that its `else` holds. Write the two as one `elif`."
                return Kind.NEEDLESS_BRANCH.at(inner, words)
        case ast.If(test=outer, body=[ast.If(orelse=[]) as inner], orelse=[]):
            joined = ast.unparse(ast.BoolOp(ast.And(), [outer, inner.test]))
            is_simple = not any(isinstance(test, ast.BoolOp) for test in (outer, inner.test))
            if is_simple and len(joined) <= _LONGEST_JOINED_TEST:
                joined = f"{code.text_of(outer)} and {code.text_of(inner.test)}"
                words = f"This test and the next can be one: {code.quote(joined)}."
                return Kind.NEEDLESS_BRANCH.at(chain[-1], words, also=[inner.lineno])
    return None


def chains_of_or(code: Code) -> Iterator[Finding]:
    """One value that is compared with several, in a way that is long or wrong."""
    for node in code.all(ast.BoolOp):
        match node:
            case ast.BoolOp(ast.Or(), [ast.Compare(subject, [ast.Eq()], [first]), *others]):
                values = [first, *(_compared_with(subject, other) for other in others)]
            case _:
                continue
        texts = [code.text_of(value) for value in values if value]
        better = code.quote(f"{code.text_of(subject)} in [{', '.join(texts)}]")
        if len(texts) < len(values):
            continue
        if any(isinstance(other, ast.Constant) and other.value for other in others):
            yield Kind.ALWAYS_TRUE.at(node, f"{code.quote(node)} is never false. Write {better}.")
        elif len(values) >= 3:
            yield Kind.LONG_WAY_ROUND.at(node, f"These {len(values)} tests can be one: {better}.")


def _compared_with(subject: ast.expr, test: ast.expr) -> ast.expr | None:
    match test:
        case ast.Compare(left, [ast.Eq()], [value]) if same(left, subject):
            return value
    return test if isinstance(test, ast.Constant) else None


# ------------------------------------------------------------ loops


def odd_loops(code: Code) -> Iterator[Finding]:
    """A loop that always leaves in its first turn, or has an `else` and no `break`."""
    jumps: dict[type, set[ast.AST | None]] = {
        kind: {_loop_of(jump, code) for jump in code.all(kind)}
        for kind in (ast.Break, ast.Continue)
    }
    loops: list[Loop] = [*code.all(ast.For), *code.all(ast.While)]
    for loop in loops:
        if always_ends_in(loop.body, _LEAVES_A_LOOP) and loop not in jumps[ast.Continue]:
            last = loop.body[-1]
            cause = "every branch of the `if`" if isinstance(last, ast.If) else code.quote(last)
            words = f"This loop has one turn at most: {cause} on line {last.lineno} leaves it."
            yield Kind.ONE_TURN_LOOP.at(loop, words, also=[last.lineno])
        elif loop.orelse and loop not in jumps[ast.Break]:
            words = "This loop has no `break`, so its `else` is not needed. Those lines can simply "
            yield Kind.NEEDLESS_BRANCH.at(loop, words + "follow the loop.")


def _loop_of(jump: ast.AST, code: Code) -> ast.AST | None:
    for inner, outer in pairwise([jump, *code.around(jump)]):
        if isinstance(outer, Loop) and inner not in outer.orelse:
            return outer
    return None


def changed_lists(code: Code) -> Iterator[Finding]:
    """A `for` loop that takes from its own list, or inserts into it, and then goes on."""
    for loop in code.all(ast.For):
        if not isinstance(loop.iter, ast.Name | ast.Attribute):
            continue
        exits = [node.lineno for node in walk(loop.body) if isinstance(node, _LEAVES_A_LOOP)]
        last_exit = max(exits, default=0)
        for node in walk(loop.body):
            match node:
                case ast.Call(ast.Attribute(items, "remove" | "pop" | "insert" | "clear")):
                    if same(items, loop.iter) and node.lineno > last_exit:
                        words = f"{code.quote(node)} changes {code.quote(items)} while the loop on "
                        words += f"line {loop.lineno} is going through it."
                        yield Kind.CHANGES_LOOPED_LIST.at(node, words, also=[loop.lineno])


def needless_indexes(code: Code) -> Iterator[Finding]:
    """A loop over the indexes of a list that only ever reads the item at each."""
    for loop in code.all(ast.For):
        match loop:
            case ast.For(
                target=ast.Name(index),
                iter=ast.Call(ast.Name("range"), [size] | [ast.Constant(0), size]),
            ) if items := _only_items(index, size, loop.body, loop, code):
                words = f"`{index}` is used only in `{items}[{index}]`. "
                words += f"`for item in {items}:` gives you each item itself."
                yield Kind.NEEDLESS_INDEX.at(loop, words)


def _only_items(index: str, size: ast.expr, body: list[ast.stmt], loop: Loop, code: Code) -> str:
    """Return the list of that size, if the index serves only to read from it. Otherwise ""."""
    match size:
        case ast.Call(ast.Name("len"), [items]) if root_name(items) not in may_change(body):
            uses = [code.parent[node] for node in walk(body) if is_name(node, index)]
        case _:
            return ""
    reads = [use for use in uses if isinstance(use, ast.Subscript) and same(use.value, items)]
    is_all = uses and len(reads) == len(uses) and not _is_read_after(index, loop, code)
    return code.text_of(items) if is_all and root_name(items) else ""


def _is_read_after(name: str, loop: Loop, code: Code) -> bool:
    mention = code.scope_of[loop].next_mention(name, span(loop)[-1])
    if mention is None:
        return False
    starts_afresh = isinstance(getattr(code.parent[mention], "value", None), ast.Constant)
    is_set = isinstance(mention.ctx, ast.Store) and not isinstance(
        code.parent[mention], ast.AugAssign
    )
    return not (is_set and (starts_afresh or isinstance(code.parent[mention], ast.For)))


def counting_whiles(code: Code) -> Iterator[Finding]:
    """A `while` that adds 1 to its counter at the end of every turn, up to a fixed limit."""
    for block in code.blocks:
        for index, loop in enumerate(block):
            match loop:
                case ast.While(ast.Compare(ast.Name(name), [ast.Lt() | ast.LtE()], [limit])):
                    start = _start_of(name, block[max(index - 3, 0) : index])
                    if start is not None and _only_counts(name, limit, loop, code):
                        header = code.quote(_as_for(name, start, loop, code))
                        words = f"{header} can replace this line, and those that set `{name}`."
                        yield Kind.COUNTING_WHILE.at(loop, words, also=[loop.body[-1].lineno])


def _start_of(name: str, before: Sequence[ast.stmt]) -> int | None:
    for statement in reversed(before):
        match statement:
            case ast.Assign([target], ast.Constant(int(start))) if is_name(target, name):
                return start
        if any(is_name(node, name) for node in ast.walk(statement)):
            break
    return None


def _only_counts(name: str, limit: ast.expr, loop: ast.While, code: Code) -> bool:
    *body, step = loop.body
    if not body or ast.unparse(step) not in (f"{name} += 1", f"{name} = {name} + 1"):
        return False
    is_set = any(
        is_name(node, name) and isinstance(vars(node)["ctx"], ast.Store) for node in walk(body)
    )
    skips = any(isinstance(node, ast.Continue) for node in walk(body))
    calls = {called(node) for node in ast.walk(limit)} - {"", "len"}
    bounds = {root_name(node) for node in ast.walk(limit)}
    is_fixed = not calls and bounds.isdisjoint(may_change(loop.body))
    is_local = name not in code.scope_of[loop].declared
    return is_fixed and is_local and not (is_set or skips or _is_read_after(name, loop, code))


def _as_for(name: str, start: int, loop: ast.While, code: Code) -> str:
    assert isinstance(loop.test, ast.Compare)
    limit, is_included = loop.test.comparators[0], isinstance(loop.test.ops[0], ast.LtE)
    if not (start or is_included) and (
        items := _only_items(name, limit, loop.body[:-1], loop, code)
    ):
        return f"for item in {items}:"
    stop = code.text_of(limit) + (" + 1" if is_included else "")
    return f"for {name} in range({start}, {stop}):" if start else f"for {name} in range({stop}):"


# ------------------------------------------------------------ expressions


def long_ways_round(code: Code) -> Iterator[Finding]:
    """A statement or expression that has a plainer equal."""
    for node in code.nodes:
        better = _as_append(node, code) or _plainer(node, code)
        if better and isinstance(node, ast.stmt | ast.expr) and not _is_asserted(node, code):
            yield Kind.LONG_WAY_ROUND.at(node, f"{code.quote(node)} can be {code.quote(better)}.")


def _is_asserted(node: ast.AST, code: Code) -> bool:
    """A test may mean to compare with exactly True, and `__ne__` has to say `not ==`."""
    in_ne = getattr(code.scope_of[node].node, "name", "") == "__ne__"
    return in_ne or any(isinstance(outer, ast.Assert) for outer in code.around(node))


def _as_append(node: ast.AST, code: Code) -> str:
    match node:
        case ast.Assign([ast.Name() as items], ast.BinOp(left, ast.Add(), ast.List([item]))):
            # Any other list may have a second name, whose owner does not expect it to change.
            scope = code.scope_of[node]
            first = code.parent[scope.assignments[items.id][0]]
            is_fresh = isinstance(getattr(first, "value", None), ast.List)
            if not (is_fresh and same(left, items)) or items.id in scope.parameters:
                return ""
        case ast.Call(
            ast.Attribute(ast.Name() as items, "insert"), [ast.Call(ast.Name("len"), [sized]), item]
        ) if same(sized, items):
            pass
        case _:
            return ""
    return "" if isinstance(item, ast.Starred) else f"{items.id}.append({code.text_of(item)})"


def _plainer(node: ast.AST, code: Code) -> str:
    match node:
        case ast.ListComp(ast.Name(item), [ast.comprehension(ast.Name(target), items, [])]):
            # `list(self)` calls `__len__`, which may be the very method that this is in.
            is_a_copy = item == target and not is_name(items, "self")
            return f"list({code.text_of(items)})" if is_a_copy else ""
        case ast.Compare(
            ast.Call(ast.Attribute(items, "count"), [item]),
            [ast.Eq() | ast.Gt() | ast.NotEq() as operator],
            [ast.Constant(0)],
        ):
            link = "not in" if isinstance(operator, ast.Eq) else "in"
            return f"{code.text_of(item)} {link} {code.text_of(items)}"
        case ast.Compare(test, [ast.Eq()], [ast.Constant(bool(wanted))]):
            return code.text_of(test) if wanted else _negated(test, code)
        case ast.Compare(value, [ast.Eq() | ast.NotEq() as operator], [ast.Constant(None)]):
            return (
                f"{code.text_of(value)} is {'None' if isinstance(operator, ast.Eq) else 'not None'}"
            )
        case ast.UnaryOp(ast.Not(), ast.Compare(ops=[ast.In() | ast.Eq() | ast.Is()]) as test):
            return _negated(test, code)
        case ast.Call(ast.Name("str"), [ast.Call(ast.Name("input")) as asking]):
            return code.text_of(asking)
    return ""


DETECTORS = (
    needless_ifs,
    needless_branches,
    chains_of_or,
    odd_loops,
    changed_lists,
    needless_indexes,
    counting_whiles,
    long_ways_round,
)
