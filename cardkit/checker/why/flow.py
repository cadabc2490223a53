"""Follow a record backwards: where did a value come from, and why did a line run, or not run?"""

import ast
from collections.abc import Iterator, Sequence

from cardkit.checker.search.record import Call, Record, Step, Value, is_true, statements_in
from cardkit.checker.why import phrases as say

_MOST_LINKS = 12
# The signs that put two values in order: 1 if the left must be the greater, and else -1.
ORDERS: dict[type, int] = {ast.Lt: -1, ast.LtE: -1, ast.Gt: 1, ast.GtE: 1}
_JUMPS = (ast.Return, ast.Break, ast.Continue)


def targets(node: ast.AST) -> list[ast.expr]:
    """Return what a statement stores into."""
    wholes = getattr(node, "targets", None) or [getattr(node, "target", None)]
    return [part for whole in wholes if whole for part in getattr(whole, "elts", [whole])]


def base_of(node: ast.AST) -> str:
    """Return the variable that an expression such as `self.rows[0]` or `node.next` starts from."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
            break
        node = node.value
    return ast.unparse(node)


def may_change(node: ast.AST, name: str) -> bool:
    """Whether a simple statement stores into a variable, or calls one of its methods."""
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            return base_of(owner) == name
    return not isinstance(node, ast.For) and name in map(base_of, targets(node))


def changers(tree: ast.AST, name: str) -> list[ast.stmt]:
    """Return the statements in some code that may change a variable."""
    return [node for node in statements_in(tree) if may_change(node, name)]


def adds_on(node: ast.AST) -> bool:
    """Whether a statement is like `total += x`, or like `total = total + x`."""
    match node:
        case ast.AugAssign(op=ast.Add()):
            return True
        case ast.Assign([target], ast.BinOp(left, ast.Add())):
            return ast.unparse(left) == ast.unparse(target)
    return False


def counts(node: ast.AST) -> bool:
    """Whether a statement is a `for` loop over a `range`."""
    return isinstance(node, ast.For) and "range" in names_read(node.iter)


def names_read(node: ast.AST) -> set[str]:
    """Return the names of the variables and attributes that some code reads."""
    reads = [inner for inner in ast.walk(node) if isinstance(getattr(inner, "ctx", 0), ast.Load)]
    reads += [inner.target for inner in ast.walk(node) if isinstance(inner, ast.AugAssign)]
    return {getattr(inner, "id", None) or getattr(inner, "attr", "") for inner in reads}


def reads(step: Step, name: str) -> bool:
    """Whether a step has read a variable."""
    return any(ast.unparse(value.node) == name for value in step.values)


def setter(record: Record, value: Value) -> Step | None:
    """Return the step that last gave a variable its value, or changed that value."""
    if not isinstance(value.node, ast.Name | ast.Attribute | ast.Subscript):
        return None
    name = base_of(value.node)
    for step in steps_before(record, value.step, name)[::-1]:
        is_item = step.is_turn and name in map(base_of, targets(step.node))
        is_changed = may_change(step.node, name) and (name in step.changes or targets(step.node))
        if is_item or is_changed:
            return step
    return None


def steps_before(record: Record, step: Step, name: str) -> list[Step]:
    """Return the earlier steps in which a name stands for the same variable as in this one."""
    earlier = record.steps[: step.index]
    if not name.startswith("self.") or not (owner := step.call.arguments.get("self")):
        return [other for other in earlier if other.call is step.call]
    selves = ((other, other.call.arguments.get("self")) for other in earlier)
    return [other for other, own in selves if own and own.thing is owner.thing]


def origin(record: Record, value: Value) -> Value:
    """Follow a value back through names and helpers, to the expression that made it."""
    for _ in range(_MOST_LINKS):
        is_a_helpers = value.call and value.call.name != value.step.call.name
        earlier = value.call.result if value.call and is_a_helpers else _stored(record, value)
        if not earlier:
            break
        value = earlier
    return value


def _stored(record: Record, value: Value) -> Value | None:
    step = setter(record, value)
    if not step or not isinstance(step.node, ast.Assign):
        return None
    if adds_on(step.node) and type(value.shot.thing) is int and say.loop_around(step):
        return None  # All the turns have made it.
    stored = step.value(step.node.value)
    return stored if stored and stored.shot.whole == value.shot.whole else None


def provenance(record: Record, value: Value) -> tuple[str, Step | None]:
    """Say where a value has come from, and give that step, if it is some other line's work."""
    source = origin(record, value)
    if source.call and source.call.has_returned and not source.call.result:
        last = source.call.steps[-1]
        reason = f"{say.decision(last)} " if last.test else ""
        return f"{reason}The call `{source.call}` then ends without returning a value.", last
    if source.call and (result := source.call.result):
        returns = f"{say.line_of(result.step)} returns {say.text_and_value(result)}."
        return f"In the call `{source.call}`, {returns}", result.step
    return _within_the_call(record, value, source)


def _within_the_call(record: Record, value: Value, source: Value) -> tuple[str, Step | None]:
    name = say.quoted(value)
    is_a_slice = isinstance(getattr(source.node, "slice", None), ast.Slice)
    step = None if is_a_slice and source is not value else setter(record, source)
    if step and step.is_turn:
        items = f"`{say.text_of(step.node.iter, step)}`"
        return f"The loop on {say.line_of(step)} takes {say.quoted(source)} from {items}.", step
    if step and isinstance(step.node, ast.Assign) and len(targets(step.node)) > 1:
        whole = f"`{say.text_of(step.node.value, step)}` on {say.line_of(step)}"
        return f"{name} is a part of what {whole} gives.", step
    if step:
        return say.deed(step), step
    if source.step is value.step:
        return "", None
    if not say.is_named(source):
        return say.deed(source.step), source.step
    place = f"{say.quoted(source)} on {say.line_of(source.step)}"
    return f"{name} comes from {place}. {say.with_operands(source)}".strip(), source.step


def holders(call: Call, node: ast.stmt) -> Iterator[ast.If | ast.For | ast.While]:
    """Yield the tests and loops that a statement stands under, from the inside out."""
    outer = statements_in(call.source.tree)
    kinds = (ast.If, ast.For, ast.While)
    found = [
        h for h in outer if isinstance(h, kinds) and h is not node and node in statements_in(h)
    ]
    return reversed(found)


def is_an_order(code: ast.AST) -> bool:
    """Whether some code asks which of two values is the greater."""
    return isinstance(code, ast.Compare) and type(code.ops[0]) in ORDERS


def guard_of(step: Step) -> Step | None:
    """Return the step whose test has let a statement run, if one has."""
    holder = next(holders(step.call, step.node), None)
    earlier = (other for other in step.call.steps[::-1] if other.index < step.index)
    return next((other for other in earlier if other.node is holder and other.test), None)


def why_it_ran(step: Step) -> str:
    """Say which `if` has let a statement run, if one has."""
    guard = guard_of(step)
    if not guard or not isinstance(guard.node, ast.If) or not (test := guard.test):
        return ""
    reason = f", as {say.holdings(parts)}" if (parts := say.operands(test)) else ""
    return f"It runs because {say.quoted(test)} is {say.truth(test)}{reason}."


def why_nothing_stopped_it(step: Step) -> str:
    """Say which `if` has let a statement run that should not have, or that none stands over it."""
    loop = say.loop_around(step)
    items = loop and loop.start.value(getattr(loop.node, "iter", None))
    over = f" over {say.quoted(items)}" if items else ""
    always = f"in every turn of the loop{over}" if loop else "whatever the values are"
    earlier = [other for other in step.call.steps if other.index < step.index]
    could_leave = any(_may_leave(other.node) for other in earlier if isinstance(other.node, ast.If))
    unguarded = f"No `if` stands over that line, so it runs {always}."
    return why_it_ran(step) or ("" if could_leave else unguarded)


def _may_leave(node: ast.stmt) -> bool:
    return any(isinstance(inner, (*_JUMPS, ast.Raise)) for inner in statements_in(node))


def why_it_did_not_run(steps: Sequence[Step], node: ast.stmt) -> tuple[str, Step] | None:
    """Say what kept some steps of a call away from a statement, and give the step that did."""
    for holder in holders(steps[0].call, node):
        is_in_body = any(node in statements_in(part) for part in holder.body)
        for step in (step for step in steps if step.node is holder and not step.is_turn):
            if step.test and is_true(step.test) != is_in_body:
                return say.decision(step), step
            if words := empty_loop(step):
                return words, step
    last = steps[-1]
    if isinstance(last.node, _JUMPS) and last.node.lineno < node.lineno:
        return f"{say.deed(last)} {why_it_ran(last)}".strip(), last
    return None


def empty_loop(start: Step) -> str:
    """Say so if a step begins a `for` loop that has nothing to go over."""
    items = start.value(getattr(start.node, "iter", None))
    if not items or any(loop.turns for loop in start.call.loops if loop.start is start):
        return ""
    empty = f"the loop on {say.line_of(start)} has no turn, since {say.quoted(items)} is empty."
    return f"{say.capital(say.when(start) + empty)} {say.with_operands(items)}".strip()


def what_stands_still(values: Sequence[Value]) -> str:
    """Say so if a loop takes one fixed value from what it goes over, or from a node that stays."""
    for value in values:
        loop, names = say.loop_around(value.step), names_read(value.node)
        is_worked_out = isinstance(value.node, ast.Subscript | ast.Attribute | ast.Call)
        if not loop or not is_worked_out or isinstance(value.shot.plain, list | dict):
            continue
        owner = value.part(getattr(value.node, "value", None))
        gone_over = names_read(getattr(loop.node, "iter", ast.Pass())) & value.step.before.keys()
        is_a_part = names & gone_over or (owner and owner.shot.is_node)
        changed = _changed_in([loop.node, *holders(value.step.call, loop.node)][-1])
        if is_a_part and names.isdisjoint([*changed, "len", "pop", "random"]):
            return f"{say.quoted(value)} is the same in every turn, since nothing in it changes."
    return ""


def _changed_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Call(func=changed)):
                yield base_of(changed)
            case ast.Name() | ast.Subscript() | ast.Attribute() if type(node.ctx) is not ast.Load:
                yield base_of(node)


def is_recursive(call: Call) -> bool:
    """Whether the function of a call has a call of itself in it."""
    callees = (node.func for node in ast.walk(call.source.tree) if isinstance(node, ast.Call))
    return any(ast.unparse(callee) in (call.name, f"self.{call.name}") for callee in callees)
