"""Explain a wrong linked list by what a call did to its links, or left undone."""

import ast
from collections.abc import Iterator
from typing import Any, cast

from cardkit.checker.search.record import Call, Record, Step, statements_in
from cardkit.checker.why import flow
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.pictures import run_around
from cardkit.runner.values import same


def wrong_chain(call: Call, got: Any, wanted: Any) -> Account:
    """Say what a call did to the links of a chain, or why it did nothing."""
    stores = [node for node in statements_in(call.source.tree) if _attribute_set_by(node)]
    last = call.steps[-1]
    if done := [step for step in call.steps if step.node in stores]:
        cuts = (_cut_off(step, got, wanted) for step in done[::-1])
        account = next(filter(None, cuts), None) or _first_wrong_link(call, done, got, wanted)
        return account or _last_store(done[-1], last)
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


def _first_wrong_link(call: Call, done: list[Step], got: Any, wanted: Any) -> Account | None:
    """Follow the result to where it goes astray, and say which line has set that link, if any."""
    start = call.result.shot if call.result else next(iter(call.arguments.values()))
    link = start.attributes[-1] if start.is_node else ""
    are_links = all(getattr(_attribute_set_by(step.node), "attr", "") == link for step in done)
    if not are_links or call.inner or type(got) is not list or type(wanted) is not list:
        return None
    pairs = enumerate(zip(got, wanted, strict=False))
    at = next((at for at, pair in pairs if not same(*pair)), min(len(got), len(wanted)))
    goal = f"a node that holds `{say.shown(wanted[at])}`" if wanted[at:] else "`None`"
    if not at and call.result:
        fact = f"{say.capital(say.line_of(call.steps[-1]))} returns the node that holds"
        facts = [fact, f"`{say.shown(got[0])}`, but the list should now start with {goal}."]
        question = "How does your code keep track of the node that comes first?"
        return Account(call.steps[-1], facts, question) if len(got) < len(wanted) else None
    if not at:
        return None
    node = start.thing
    for _ in range(at - 1):
        node = vars(node).get(link) if hasattr(node, "__dict__") else None
    step = next((step for step in done[::-1] if _stores_into(step, node)), None)
    fact = f"The link out of the node that holds `{say.shown(got[at - 1])}` should lead to {goal}."
    if step:
        facts = [fact, *_what_it_stores(step)[:1], "No later line changes that link."]
        return Account(step, facts, "Draw the nodes. Where should it lead?", run_around(step))
    facts = [fact, "No line ever changes that link."]
    return Account(done[-1], facts, "Draw the nodes. Which line should set it?")


def _stores_into(step: Step, node: object) -> bool:
    owner = step.value(getattr(_attribute_set_by(step.node), "value", None))
    return bool(owner and owner.shot.thing is node)


def left_behind(record: Record) -> Iterator[Account]:
    """Two variables start at one node. A loop moves one on, and stores through the other."""
    for loop in (loop for loop in record.calls[-1].loops if len(loop.turns) > 2):
        tree, first = loop.start.call.source.tree, loop.start.before
        for step in (step for turn in loop.turns[2:] for step in turn):
            target = _attribute_set_by(step.node)
            name = ast.unparse(target.value) if target else ""
            stores = [
                line for line in statements_in(tree) if name in map(ast.unparse, flow.targets(line))
            ]
            if len(stores) != 1 or name not in first or not first[name].is_node:
                continue
            walkers = (own for own, shot in first.items() if shot.thing is first[name].thing)
            if walker := next(
                (w for w in walkers if step.before[w].thing is not first[w].thing), ""
            ):
                facts = [
                    f"The loop on {say.line_of(loop.start)} moves `{walker}` along, but no line",
                    f"moves `{name}`. So it is still at the same node when {say.line_of(step)}",
                    "uses it.",
                ]
                question = f"When should `{name}` move on?"
                yield Account(step, facts, question, run_around(step, [name]), place=name)
