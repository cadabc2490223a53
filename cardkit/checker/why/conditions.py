"""Why did a test come out that way? Find what is odd about the values that it works with."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from cardkit.checker.search.record import Record, Step, Value, is_true, statements_in
from cardkit.checker.why import flow, variables
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.contrasts import reference_for
from cardkit.checker.why.meanings import meaning_in


class _Remark(NamedTuple):
    """A fact about a test, and perhaps a better question than that of the account."""

    fact: str
    question: str = ""


def with_remark(record: Record, account: Account, only_if_odd: bool = False) -> Account:
    """Add to an account what stands out in its test, or in the one that has let its line run."""
    step = account.step if account.step.test else flow.guard_of(account.step)
    if not step or not step.test or step is not account.step and isinstance(step.node, ast.While):
        return account
    test = _deciding_part(step.test)
    finders = [_two_items, _never_updated, _number_as_a_test, _changed_beforehand, _misunderstood]
    finders += [_same_in_every_turn, _stale_flag, _side_by_side]
    remarks = [remark for find in finders for remark in find(record, test)]
    for fact, question in remarks[:1]:
        facts = [*account.facts, "" if fact in account.facts else fact]
        return replace(
            account, facts=facts, question=question or account.question, is_a_trace=False
        )
    if only_if_odd:
        return account
    if account_of_a_call := _by_a_helper(account, test):
        return account_of_a_call
    if step is not account.step:
        return account
    part = f"It is the part {say.quoted(test)} that decides." * (test is not step.test)
    source = _source(record, test) if account.is_a_trace else ""
    return replace(account, facts=[*account.facts, part, source])


def _source(record: Record, test: Value) -> str:
    """Name the line that has worked out a variable of a test, since the fault may be there."""
    for part in (part for part in say.operands(test)[::-1] if isinstance(part.node, ast.Name)):
        made = flow.origin(record, part)
        if made.step is not part.step and say.operands(made) and made.step.call is part.step.call:
            return f"{say.quoted(part)} comes from {say.quoted(made)} on {say.line_of(made.step)}."
    return ""


def _by_a_helper(account: Account, test: Value) -> Account | None:
    """The test goes by what another of the student's functions says, so look into that too."""
    calls = (part.call for part in (test, *say.operands(test)) if part.call)
    call = next((call for call in calls if call.name != test.step.call.name), None)
    if not call or not call.result or account.other:
        return None
    step = call.result.step
    returns = f"That comes from {say.line_of(step)}, in `{call.name}`."
    facts = [*account.facts, returns, flow.why_it_ran(step)]
    return replace(account, facts=facts, question=f"Is `{call}` right there?", other=step)


def _deciding_part(test: Value) -> Value:
    """One false side decides an `and`, and one true side an `or`."""
    node = test.node
    if not isinstance(node, ast.BoolOp) or is_true(test) != isinstance(node.op, ast.Or):
        return test
    return _deciding_part([*filter(None, map(test.part, node.values))][-1])


def _two_items(record: Record, test: Value) -> Iterator[_Remark]:
    """The test works with one item twice over, or with two that stand side by side."""
    for one, other, gap in pairs_of_items(record, test):
        both = f"{say.quoted(one)} and {say.quoted(other)}"
        if gap == 0 and is_true(test):
            fact = f"{both} are one and the same item there, so it is paired with itself."
            yield _Remark(fact, "Which items should each one be paired with?")
        needs_all_pairs = _has_nested_loops(reference_for(test.step.call, record))
        if gap == 1 and needs_all_pairs and len(test.step.call.loops) == 1:
            fact = f"{both} always stand side by side, so items further apart never meet."
            yield _Remark(fact, "Which items must be tried together?")


def _side_by_side(record: Record, test: Value) -> Iterator[_Remark]:
    loop, model = say.loop_around(test.step), reference_for(test.step.call, record)
    is_zipped = loop and "zip" in flow.names_read(getattr(loop.node, "iter", ast.Pass()))
    if is_zipped and len(test.step.call.loops) == 1 and _has_nested_loops(model):
        fact = "`zip` pairs only items that stand at the same position, so others never meet."
        yield _Remark(fact, "Which items must be tried together?")


def pairs_of_items(record: Record, test: Value) -> Iterator[tuple[Value, Value, int]]:
    """Yield two operands that are one item of a list or neighbours in it, and their distance."""
    stores = (target for node in test.step.node.body for target in flow.targets(node))
    swaps_them = any(isinstance(target, ast.Subscript) for target in stores)
    places = [(part, place) for part in say.operands(test) if (place := _place_of(record, part))]
    for (one, (whole, at)), (other, (other_whole, other_at)) in combinations(places, 2):
        gap = abs(at - other_at)
        moves = flow.names_read(getattr(one.node, "slice", one.node))
        are_neighbours = gap == 1 and moves and _variables_in(one) == _variables_in(other)
        if whole is other_whole and (gap == 0 or (are_neighbours and not swaps_them)):
            yield one, other, gap


def _variables_in(value: Value) -> set[str]:
    return {node.id for node in ast.walk(value.node) if isinstance(node, ast.Name)}


def _has_nested_loops(tree: ast.AST | None) -> bool:
    loops = [node for node in statements_in(tree or ast.Pass()) if isinstance(node, ast.For)]
    return any(inner in statements_in(outer) for outer, inner in combinations(loops, 2))


def _place_of(record: Record, value: Value | None) -> tuple[object, int] | None:
    """Return the list that a value has been taken from, and its position there."""
    match value and value.node:
        case ast.Call(func=ast.Name(id="len" | "abs"), args=[item]) if value:
            return _place_of(record, value.part(item))
        case ast.Subscript(value=items, slice=index) if value:
            whole, at = value.part(items), value.part(index)
            if whole and at and type(at.shot.thing) is int:
                return whole.shot.thing, at.shot.thing
        case ast.Name() if value and (turn := flow.setter(record, value)):
            return _place_in_a_loop(turn) if turn.is_turn else None
    return None


def _place_in_a_loop(turn: Step) -> tuple[object, int] | None:
    loop = say.loop_around(turn)
    whole = loop.start.value(turn.node.iter) if loop else None
    if not loop or not whole or not isinstance(turn.node.target, ast.Name):
        return None
    is_a_sequence = isinstance(whole.shot.thing, list | tuple | str)
    return (whole.shot.thing, (loop.turn_of(turn) or 0) - 1) if is_a_sequence else None


def _never_updated(record: Record, test: Value) -> Iterator[_Remark]:
    """Each turn is measured against a variable that only ever has an empty starting value."""
    tree = test.step.call.source.tree
    for part in say.operands(test) if say.loop_around(test.step) else ():
        name, start = ast.unparse(part.node), flow.setter(record, part)
        changers = flow.changers(tree, name)
        if (
            start
            and changers == [start.node]
            and not part.shot.plain
            and not say.loop_around(start)
        ):
            yield _Remark(
                variables.never_changed(name), f"When should `{name}` change, and to what?"
            )


def _same_in_every_turn(record: Record, test: Value) -> Iterator[_Remark]:
    """To compare each item with a fixed one is usual, but the outcome then varies."""
    runs = (step.test for step in test.step.call.steps if step.node is test.step.node)
    outcomes = {is_true(run) for run in runs if run}
    if len(outcomes) == 1 and (fact := flow.what_stands_still(say.operands(test))):
        yield _Remark(fact, "What should be different from turn to turn?")
    loop = say.loop_around(test.step)
    names = [*map(ast.unparse, flow.targets(loop.node))] if loop and len(loop.turns) > 1 else []
    read = {name for line in loop.node.body for name in flow.names_read(line)} if loop else set()
    moving = {name for turn in loop.turns for step in turn for name in step.changes} if loop else ()
    is_fixed = not any(ast.unparse(part.node) in moving for part in say.operands(test))
    if len(outcomes) == 1 and is_fixed and names and read.isdisjoint(names) and names != ["_"]:
        fact = (
            f"No line in the loop reads `{names[0]}`, and this test comes out alike in every turn."
        )
        yield _Remark(fact, "What should be different from turn to turn?")


def _stale_flag(record: Record, test: Value) -> Iterator[_Remark]:
    """An inner loop sets a flag that its outer loop tests in each turn, and never sets back."""
    loop, tree = say.loop_around(test.step), test.step.call.source.tree
    flags = (part for part in (test, *say.operands(test)) if isinstance(part.node, ast.Name))
    for name in (ast.unparse(flag.node) for flag in flags if type(flag.shot.thing) is bool):
        stores = flow.changers(tree, name)
        if loop and len(stores) == 2 and stores[0].lineno < loop.node.lineno:
            holders = [*flow.holders(test.step.call, stores[1])]
            inner = holders[: holders.index(loop.node)] if loop.node in holders else []
            if any(isinstance(node, ast.For | ast.While) for node in inner):
                fact = f"`{name}` is started only once, on {say.line_of(test.step, stores[0])}, so"
                fact += " what one turn makes of it stays for all the later ones."
                yield _Remark(fact, f"When should `{name}` start afresh?")


def _number_as_a_test(record: Record, test: Value) -> Iterator[_Remark]:
    value = test.part(test.node.operand) if isinstance(test.node, ast.UnaryOp) else test
    is_bare = value and isinstance(value.node, ast.Name | ast.Attribute | ast.Subscript)
    if not (value and is_bare and type(value.shot.thing) is int):
        return
    if value.shot.thing and test is not test.step.test:
        fact = f"{say.quoted(value)} stands by itself, and Python counts any number but 0 as true."
        yield _Remark(fact, "What is it meant to be compared with?")
    elif not value.shot.thing:
        fact = "Python counts `0` as false, just as it does `None`."
        yield _Remark(fact, "How can the test tell the two apart?")


def _changed_beforehand(record: Record, test: Value) -> Iterator[_Remark]:
    """The test is never true, and works on items of a parameter that has been given a new value."""
    step, loop = test.step, say.loop_around(test.step)
    runs = (other.test for other in step.call.steps if other.node is step.node)
    if not loop or any(is_true(run) for run in runs if run):
        return
    read = flow.names_read(getattr(loop.node, "iter", test.node)) | flow.names_read(test.node)
    for other in step.call.steps[: step.call.steps.index(loop.start)]:
        for name in read & {*other.changes} & step.call.arguments.keys():
            fact = f"{say.deed(other)} That comes first, and the test is then true in no turn."
            yield _Remark(fact, f"Does the test need `{name}` as it came in?")


def _misunderstood(record: Record, test: Value) -> Iterator[_Remark]:
    parts = (node for node in ast.walk(test.node) if isinstance(node, ast.BinOp))
    is_exact = isinstance(next(iter(getattr(test.node, "ops", ())), None), ast.Eq | ast.NotEq)
    signs = (ast.FloorDiv, *[ast.Div] * is_exact)
    divisions = (node for node in parts if isinstance(node.op, signs))
    for node in (test.node, *divisions):
        if meaning := meaning_in(node, test.step):
            value = test.part(node)
            yield _Remark(f"{say.holdings([value])}. {meaning}" if value else meaning)
