"""Explain a wrong result by what became of an object's attributes, or of a chain's links."""

import ast
from collections.abc import Iterator
from typing import Any, cast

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


def links(call: Call, got: Any, wanted: Any) -> Account:
    """Say what a call did to the links of a chain, or why it did nothing."""
    stores = [node for node in statements_in(call.source.tree) if _attribute_set_by(node)]
    last = call.steps[-1]
    if done := [step for step in call.steps if step.node in stores]:
        cuts = (_cut_off(step, got, wanted) for step in done[::-1])
        return next(filter(None, cuts), None) or _last_store(done[-1], last)
    if call.inner or (call.result and call.result.shot.is_node and not _was_given(call)):
        facts = [say.deed(last), flow.why_it_ran(last)]
        return Account(last, facts, "Draw the nodes. Which should come first?", run_around(last))
    facts = ["No node is changed in this call."]
    if stores and (reason := flow.why_it_did_not_run(call.steps, stores[0])):
        words, step = reason
        facts += [f"{say.capital(say.line_of(last, stores[0]))} is never reached.", words]
        question = "Which node has this call not dealt with?"
        return Account(step, [*facts, say.early_exit(step)], question, is_a_trace=True)
    if not stores:
        facts.append("Moving a variable from node to node leaves the list as it is.")
    return Account(last, facts, "Which node's link must lead somewhere else?")


def _was_given(call: Call) -> bool:
    """Whether a call's result is a part of a chain that it was given."""
    assert call.result
    return any(shot.whole.endswith(call.result.shot.whole) for shot in call.arguments.values())


def _attribute_set_by(node: ast.stmt) -> ast.Attribute | None:
    return next((part for part in flow.targets(node) if isinstance(part, ast.Attribute)), None)


def _stored_in(target: ast.expr, statement: Any) -> ast.expr:
    """Return the value of an assignment, or the one of several that goes to a target."""
    for whole in getattr(statement, "targets", ()):
        parts = zip(getattr(whole, "elts", ()), getattr(statement.value, "elts", ()), strict=False)
        if own := dict(parts).get(target):
            return cast(ast.expr, own)
    return cast(ast.expr, statement.value)


def _replaced_by(step: Step) -> tuple[str, str] | None:
    """Return what the node held into which a step stores, and the value or chain that it loses."""
    target = _attribute_set_by(step.node)
    owner = target and step.value(target.value)
    if not (target and owner and owner.shot.is_node):
        return None
    first, _, rest = owner.shot.whole.partition(" → ")
    return first, rest if target.attr in owner.shot.attributes[-1:] else first


def _what_it_stores(step: Step) -> list[str]:
    if isinstance(step.node, ast.AugAssign):
        return [say.deed(step)]
    target = _attribute_set_by(step.node)
    assert target
    value = step.value(_stored_in(target, step.node))
    stored = f"{say.line_of(step)} sets `{ast.unparse(target)}` to `{value and value.shot}`"
    facts = [say.capital(f"{say.when(step)}{stored}.")]
    if replaced := _replaced_by(step):
        facts.append(f"That replaces `{replaced[1]}`, in the node that held `{replaced[0]}`.")
    return facts


def _cut_off(step: Step, got: Any, wanted: Any) -> Account | None:
    """A step replaces the only way to some nodes, and the result lacks the first of those."""
    _, old = _replaced_by(step) or ("", "")
    if " → " not in old or type(got) is not list or type(wanted) is not list:
        return None
    first = old.partition(" → ")[0]
    ours, right = ([*map(say.shown, items)].count(first) for items in (got, wanted))
    is_held = any(shot.whole.endswith(old) for shot in step.after.values() if shot.is_node)
    if ours >= right or is_held:
        return None
    facts = [*_what_it_stores(step), "No variable or link leads there any more, so that is lost."]
    question = "What must hold on to those nodes before this link changes?"
    return Account(step, facts, question, run_around(step))


def _last_store(step: Step, last: Step) -> Account:
    facts = [*_what_it_stores(step), flow.why_it_ran(step)]
    if leaves := say.early_exit(last):
        facts += [say.deed(last), leaves]
    value = step.value(getattr(step.node, "value", None))
    is_a_link = not value or value.shot.is_node or value.shot.thing is None
    question = "Which arrow should change, and to where?" if is_a_link else "What should each hold?"
    question = f"Draw the nodes. {question}"
    return Account(step, facts, question, run_around(step), is_a_trace=not leaves)
