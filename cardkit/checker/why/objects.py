"""Explain a wrong result by what became of an object's attributes."""

import ast
from collections.abc import Iterator
from itertools import takewhile

from cardkit.checker.search.record import Call, Record, Step, Value, statements_in
from cardkit.checker.why import contrasts, flow
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.pictures import run_around
from cardkit.common.wording import listed


def attributes(record: Record, result: Value, wrong_part: Value) -> Account | None:
    """A method's result is made of attributes. Say what the calls before it did to those."""
    if any(step.test or step.changes for step in result.step.call.steps):
        return None  # A method that does work of its own is the first to be looked into.
    names, call = attributes_behind(wrong_part), _last_command(record)
    if not names or not call or not call.steps[-1].after.keys() >= set(names):
        return None
    returned = f"`{result.step.call}` then returns {say.text_and_value(result)}."
    for step in call.steps[::-1]:
        if set(names) & set(step.changes) or any(flow.may_change(step.node, n) for n in names):
            return _kept_by(step, wrong_part, returned)
    return _left_as_it_was(call, names, flow.origin(record, result), returned)


def _last_command(record: Record) -> Call | None:
    """Return the last call before the failing one that has done more than to give a value."""
    earlier = (call for call in record.calls[-2::-1] if call.steps and call.name != "__init__")
    return next((c for c in earlier if not c.result or any(s.changes for s in c.steps)), None)


def idle_method(record: Record) -> Account | None:
    """An earlier call should have changed its object, and its method has no line that could."""
    for call in record.calls[-2::-1]:
        model = contrasts.reference_for(call, record)
        is_idle = call.steps and not _may_change_its_object(call.source.tree)
        if model and is_idle and _may_change_its_object(model) and call.name != "__init__":
            facts = [
                f"No line of `{call.name}` changes what the object holds. So after `{call}`,",
                "it is just as it was before.",
            ]
            return Account(call.steps[-1], facts, "What should be different afterwards?")
    return None


def restless_question(record: Record) -> Iterator[Account]:
    """An earlier call should only have given a value, and has changed what a later one reads."""
    last = record.calls[-1]
    for call in (call for call in record.calls[:-1] if call.result and call.name == last.name):
        model = contrasts.reference_for(call, record)
        if not model or _may_change_its_object(model):
            continue
        for step in call.steps:
            for name in (name for name in step.changes if name.startswith("self.")):
                readers = (later for later in last.steps if flow.reads(later, name))
                if (reader := next(readers, None)) and _is_left_over(name, step, reader):
                    facts = [
                        f"An earlier call of `{call}` has left `{name}` at",
                        f"`{reader.before[name]}`, and this one carries on from there.",
                    ]
                    question = "Should the object be any different for having been asked?"
                    yield Account(reader, facts, question, run_around(reader), name)


def late_refusal(record: Record) -> Iterator[Account]:
    """A method says no, but has changed its object. The reference says so before any change."""
    for call in (call for call in record.calls if call.result and call.result.shot.thing is False):
        model = contrasts.reference_for(call, record)
        lines = [*statements_in(model)] if model else []
        earlier = takewhile(lambda line: ast.unparse(line) != "return False", lines)
        stores = (target for line in earlier for target in flow.targets(line))
        is_clean = not any(flow.base_of(target).startswith("self.") for target in stores)
        if not is_clean or "return False" not in map(ast.unparse, lines):
            continue
        first, last = call.steps[0].before, call.steps[-1].after
        names = [n for n in first if n.startswith("self.") and first[n].whole != last[n].whole]
        for step in (step for step in call.steps if names and names[0] in step.changes):
            facts = [say.deed(step), "That call then returns `False`, but the change stays."]
            yield Account(step, facts, "Should a call that is refused change anything?")


def _is_left_over(name: str, change: Step, reader: Step) -> bool:
    """Whether a reader finds an attribute as the call that has changed it left it."""
    left, found = change.call.steps[-1].after.get(name), reader.before.get(name)
    return bool(left and found and left.whole == found.whole and reader.node is change.node)


def _may_change_its_object(tree: ast.AST) -> bool:
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store()):
                return True
            case ast.Delete() | ast.Expr(value=ast.Call(func=ast.Attribute())):
                return True
            case ast.Call(func=ast.Attribute(value=ast.Name(id="self"))):
                return True
    return bool({"pop", "popleft", "popitem", "setdefault"} & flow.names_read(tree))


def _kept_by(step: Step, result: Value, returned: str) -> Account:
    """If the result is worked out from what a step has left, either of the two may be at fault."""
    stored = step.value(getattr(step.node, "value", None))
    is_idle = stored and not step.changes
    facts = [say.deed(step), say.with_operands(stored) if stored and is_idle else say.loss(step)]
    facts += [flow.why_it_ran(step), returned]
    if meaning := meaning_in(result.node, result.step):
        facts = [say.deed(result.step), say.with_operands(result), meaning]
        return Account(result.step, facts, "Is that what the task asks for?")
    if isinstance(result.node, ast.BinOp | ast.Call):
        question = "Does the object keep all that this result needs, and is it used rightly?"
        facts.append(say.with_operands(result))
        return Account(step, facts, question, other=result.step, is_a_trace=True)
    return Account(
        step, facts, f"Is that what `{step.call}` should leave in the object?", is_a_trace=True
    )


def attributes_behind(result: Value) -> list[str]:
    """Return the attributes in a method's `return`, or else all that it has read."""
    values = [value for step in result.step.call.steps[::-1] for value in step.values]
    read = [ast.unparse(value.node) for value in values if isinstance(value.node, ast.Attribute)]
    names = [name for name in dict.fromkeys(read) if name in result.step.before]
    returned = {
        ast.unparse(node) for node in ast.walk(result.node) if isinstance(node, ast.Attribute)
    }
    return [name for name in names if name in returned] or names


def _left_as_it_was(call: Call, names: list[str], made: Value, returned: str) -> Account:
    last = call.steps[-1]
    state = listed([f"`{name}` at `{last.after[name]}`" for name in names[:3]], "and")
    facts = [f"The call `{call}` leaves {state}, just as before.", returned]
    stores = (node for node in statements_in(call.source.tree) if flow.may_change(node, names[0]))
    if (store := next(stores, None)) and (reason := flow.why_it_did_not_run(call.steps, store)):
        idle = f"{say.capital(say.line_of(last, store))} would change it, but never runs."
        return Account(reason[1], [facts[0], idle, reason[0]], "Should that line run in this call?")
    if not store:
        facts.insert(1, f"No line of `{call.name}` ever changes `{names[0]}`.")
    if made.step.call.name == "__init__" and isinstance(made.node, ast.BinOp | ast.Call):
        facts.append(f"That was worked out only once, on {say.line_of(made.step)}.")
    return Account(last, facts, f"Should `{call}` change that, or is another line to blame?")
