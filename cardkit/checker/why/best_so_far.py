"""Find what goes wrong with a variable that is to hold the greatest or the least so far."""

import ast
from collections.abc import Iterator

from cardkit.checker.search.record import Loop, Record, Step, Value, is_true, statements_in
from cardkit.checker.why import flow
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.conditions import pairs_of_items
from cardkit.checker.why.contrasts import reference_for
from cardkit.checker.why.pictures import run_around


def faults(record: Record) -> Iterator[Account]:
    """Yield an account of each such fault. Any of them may be harmless."""
    yield from forgotten(record)
    for loop in record.calls[-1].loops:
        for start in _fixed_starts(loop):
            yield from _stuck(record, loop, start)


def forgotten(record: Record) -> Iterator[Account]:
    """An item becomes the best so far by beating its neighbour, and never meets that best."""
    for step in (step for step in record.steps[::-1] if step.test and is_true(step.test)):
        match step.node:
            case ast.If(test=ast.Compare(ops=[sign])) if type(sign) in flow.ORDERS:
                pass
            case _:
                continue
        pairs = pairs_of_items(record, step.test) if step.test else ()
        texts = [ast.unparse(item.node) for *items, gap in pairs if gap for item in items]
        match step.node.body:
            case [ast.Assign(targets=[ast.Name(id=best)], value=kept)]:
                is_one_of_them = any(ast.unparse(kept) in text for text in texts)
                loop = say.loop_around(step)
                if is_one_of_them and loop and best not in flow.names_read(loop.node):
                    fact = f"That test compares two neighbours, and never looks at `{best}`."
                    question = f"What must an item beat, to become the new `{best}`?"
                    yield Account(step, [say.decision(step), fact], question, run_around(step))


def _fixed_starts(loop: Loop) -> Iterator[Step]:
    """Yield the steps before a loop that start a variable at a number, which it then keeps."""
    steps = loop.start.call.steps
    for step in (step for step in steps if step.index < loop.start.index):
        match step.node:
            case ast.Assign([ast.Name(name)], ast.Constant() | ast.UnaryOp()) if (
                name in step.changes
            ):
                is_kept = not any(name in other.changes for other in steps if other is not step)
                if is_kept and type(step.after[name].thing) in (int, float):
                    yield step


def _stuck(record: Record, loop: Loop, start: Step) -> Iterator[Account]:
    name, number = start.changes[0], start.after[start.changes[0]].thing
    values = (value for turn in loop.turns for step in turn for value in step.values)
    contests = [contest for value in values if (contest := _contest(value, name))]
    if not contests:
        return
    test, rival, side = contests[-1]
    step, starts = test.step, f"`{name}` starts as `{number}` on {say.line_of(start)}"
    if flow.changers(step.call.source.tree, name) == [start.node]:
        winners = [test for test, _, _ in contests if is_true(test) and test is test.step.test]
        stores = any(type(line) is ast.Assign for line in getattr(step.node, "body", ()))
        if (
            number in (0, -1)
            and len(winners) > 1
            and stores
            and not flow.adds_on(step.node.body[0])
        ):
            facts = [f"{starts}, and no line ever changes it.", say.decision(winners[-1].step)]
            facts.append("So each candidate is measured against that, and not against the best.")
            question = f"When should `{name}` change, and to what?"
            yield Account(step, facts, question, run_around(step, [name]), name, other=start)
    elif rival != number and (side < 0 or rival < 0) and not _is_the_usual_start(record, start):
        way = "below" if side < 0 else "above"
        facts = [f"{starts}. No candidate gets {way} that, so it stays to the end."]
        facts.append(f"On {say.line_of(step)}, the last is `{rival}`.")
        question = f"What could `{name}` start as, so that any candidate beats it?"
        yield Account(start, facts, question, run_around(step, [name]), name, other=step)


def _is_the_usual_start(record: Record, start: Step) -> bool:
    """Whether the reference too has a best so far that starts at this number."""
    model = reference_for(start.call, record) or ast.Pass()
    lines = [line for line in statements_in(model) if isinstance(line, ast.Assign)]
    alike = (line for line in lines if ast.dump(line.value) == ast.dump(start.node.value))
    names = {ast.unparse(line.targets[0]) for line in alike}
    contests = (node for node in ast.walk(model) if isinstance(node, ast.Compare | ast.Call))
    sides = (side for node in contests for side in ast.iter_child_nodes(node))
    is_kept = any(getattr(side, "id", "") in names for side in sides)
    return is_kept or record.trial.expected == start.after[start.changes[0]].thing


def _contest(value: Value, name: str) -> tuple[Value, float, int] | None:
    """Return a comparison with a variable, its rival, and 1 or -1 if the greater or lesser wins."""
    match value.node:
        case ast.Compare(left, [sign], [right]) if type(sign) in flow.ORDERS:
            side = flow.ORDERS[type(sign)] * (1 if ast.unparse(right) == name else -1)
            holder = value.step.node
            if not any(flow.targets(line) for line in getattr(holder, "body", ())):
                return None
            changers = flow.changers(value.step.call.source.tree, name)[1:]
            if not isinstance(holder, ast.If) or any(line not in holder.body for line in changers):
                return None
        case ast.Call(ast.Name("max" | "min" as function), [left, right]):
            side = 1 if function == "max" else -1
            if not flow.may_change(value.step.node, name):
                return None
        case _:
            return None
    others = [value.part(node) for node in (left, right) if ast.unparse(node) != name]
    rival = others[0].shot.thing if len(others) == 1 and others[0] else None
    return (value, rival, side) if isinstance(rival, int | float) else None
