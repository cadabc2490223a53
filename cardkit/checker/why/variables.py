"""Why has this variable a wrong value? Tell its story: how it started, and what changed it."""

import ast
from typing import Any

from cardkit.checker.search.record import Loop, Record, Step, Value, statements_in
from cardkit.checker.why import flow
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.pictures import run_around, turns
from cardkit.runner.values import plain, same


def wrong_variable(record: Record, value: Value, wanted: Any) -> Account | None:
    """Explain a variable that is read for the result, and should then have been `wanted`."""
    if not isinstance(value.node, ast.Name | ast.Attribute):
        return None
    name = ast.unparse(value.node)
    earlier = flow.steps_before(record, value.step, name)
    changes = [
        step for step in earlier if name in step.changes and flow.may_change(step.node, name)
    ]
    if not changes or isinstance(value.shot.thing, list | dict):
        return None
    if late := _comes_too_late(value, wanted):
        return late
    if len(changes) == 1:
        return None if isinstance(wanted, str) else _never_changed(changes[0], name, wanted)
    # A method that is called in between may be the one that should bring the value back.
    is_the_last_word = changes[-1].call not in record.calls[:-2]
    return (
        _from_an_earlier_turn(value, changes, wanted)
        or _overshoot(record, changes[-1], name, wanted)
        or (_right_value_lost(changes, name, wanted) if is_the_last_word else None)
    )


def first_find_lost(record: Record) -> Account | None:
    """A loop has stored the right result, and a later turn has replaced it."""
    call = record.calls[-1]
    name = ast.unparse(call.result.node) if call.result else ""
    changes = [step for step in call.steps if name in step.changes]
    is_replaced = len(changes) > 2 and not flow.reads(changes[-1], name)
    return _right_value_lost(changes, name, record.trial.expected) if is_replaced else None


def position_for_item(record: Record, value: Value, wanted: Any) -> Account | None:
    """The result takes a variable that is a position, where it wants the item in that position."""
    step, at = value.step, value.shot.thing
    if not isinstance(value.node, ast.Name) or type(at) is not int or type(wanted) is bool:
        return None
    found = f"{say.capital(say.line_of(step))} takes {say.text_and_value(value)}."
    question = "Does the task ask for an item, or for its position?"
    for other in record.values:
        match other.node:
            case ast.Subscript(value=items, slice=ast.Name(id=index)) if index == value.node.id:
                whole = other.part(items)
                held = whole.shot.plain if whole else None
                if whole and type(held) is list and [wanted] == held[at:][:1]:
                    fault = f"That is a position in {say.quoted(whole)}, and not the item there."
                    return Account(step, [found, fault], question)
    return None


def _comes_too_late(value: Value, wanted: Any) -> Account | None:
    """A turn puts a variable into the result, and gives it the right value only afterwards."""
    step, name, loop = value.step, ast.unparse(value.node), say.loop_around(value.step)
    turn = next((turn for turn in loop.turns if step in turn), []) if loop else []
    if wanted in (0, 1):  # A value that only flips is bound to be right a little later.
        return None
    for later in (later for later in turn if later.index > step.index and name in later.changes):
        if same(plain(later.after[name].plain), wanted):
            facts = [
                say.capital(f"{say.when(step)}{say.line_of(step)} uses `{name}` while it is still"),
                f"`{value.shot}`. Only afterwards does {say.line_of(later)} make it",
                f"`{later.after[name]}`, which is too late.",
            ]
            return Account(step, facts, "Which should come first?", run_around(step), other=later)
    return None


def _never_changed(start: Step, name: str, wanted: Any = None) -> Account | None:
    """The variable has its starting value, since the line that would change it does not run."""
    call = start.call
    changers = flow.changers(call.source.tree, name)
    if changers[:1] != [start.node] or name.startswith("self."):
        return None
    steps = [step for step in call.steps if step.index >= start.index]
    stays = f"`{name}` starts as `{start.after[name]}` on {say.line_of(start)}, and stays so."
    for node in changers[1:]:
        is_idle = all(step.node is not node for step in steps)
        if is_idle and (reason := flow.why_it_did_not_run(steps, node)):
            words, obstacle = reason
            idle = f"{say.capital(say.line_of(start, node))} would change it, but never runs."
            return _kept_away(start, obstacle, name, wanted, [stays, idle, words])
    return None


def _kept_away(start: Step, obstacle: Step, name: str, wanted: Any, facts: list[str]) -> Account:
    """Choose between a starting value and the `obstacle` that has kept a variable at it."""
    picture = run_around(obstacle, [name])
    if flow.counts(obstacle.node) and not say.loop_around(obstacle):
        return Account(obstacle, facts, "Where should this loop start, and where should it stop?")
    tests = (step.test for step in start.call.steps if step.node is obstacle.node and step.test)
    rivals = (part.shot.plain for test in tests for part in say.operands(test))
    is_fixed = isinstance(getattr(start.node, "value", None), ast.Constant | ast.UnaryOp)
    if is_fixed and flow.reads(obstacle, name) and any(same(rival, wanted) for rival in rivals):
        fault = f"So even the right result, `{say.shown(wanted)}`, cannot beat that starting value."
        question = f"What should `{name}` be at the start?"
        return Account(start, [*facts, fault], question, picture, other=obstacle)
    question = "Should it run in this call, or is this a case that no line covers yet?"
    return Account(obstacle, facts, question, picture, other=start, is_a_trace=True)


def untouched(made: Value) -> Account | None:
    """Explain a result that is still the value which a variable has started with."""
    step = made.step
    name = next(map(flow.base_of, flow.targets(step.node)), "")
    if name not in step.after or any(flow.holders(step.call, step.node)):
        return None
    if sum(flow.may_change(node, name) for node in statements_in(step.call.source.tree)) > 1:
        return _never_changed(step, name)
    if say.operands(made) or "." in name:  # Another method may store into an attribute.
        return None
    facts = [
        f"`{name}` starts as `{made.shot}` on {say.line_of(step)}, and stays so.",
        "No line ever stores anything in it.",
    ]
    return Account(step, facts, f"Which line should change `{name}`?")


def _from_an_earlier_turn(value: Value, changes: list[Step], wanted: Any) -> Account | None:
    """What a turn puts into the result has been worked out, wholly or in part, for another."""
    loop, name = say.loop_around(value.step), ast.unparse(value.node)
    if not loop or changes[0].index > loop.start.index or not (now := loop.turn_of(value.step)):
        return None
    is_started_again = any(node in loop.node.body for node in (step.node for step in changes))
    carried, total = loop.turns[now - 1][0].before[name].thing, value.shot.thing
    if {type(carried), type(total), type(wanted)} == {int} and total - carried == wanted:
        is_started_again = False  # The turn only adds to it, and its own share would be right.
    is_old = any((loop.turn_of(step) or now) < now for step in changes)
    return left_from_before(value.step, name) if is_old and not is_started_again else None


def left_from_before(step: Step, name: str) -> Account | None:
    """Return the account of a variable that the outer loop around a step never starts afresh."""
    start = next((earlier for earlier in step.call.steps if name in earlier.changes), None)
    loops = (loop for loop in step.call.loops if not (start and loop.turn_of(start)))
    loop = next((loop for loop in loops if loop.turn_of(step)), None)
    if not start or not loop or not (turn := loop.turn_of(step)):
        return None
    facts = [
        f"In turn {turn} of the loop on {say.line_of(loop.start)}, `{name}` is still",
        f"`{loop.turns[turn - 1][0].before.get(name)}`, left over from before.",
        f"{say.capital(say.line_of(start))} sets it to `{start.after[name]}` only at the start.",
    ]
    picture = turns(loop, step, [name])
    return Account(start, facts, f"When should `{name}` start afresh?", picture, name, other=step)


def left_over(loop: Loop, name: str) -> Account:
    """Return the account of a last piece of work that stays in a variable when a loop ends."""
    facts = [
        f"When the loop on {say.line_of(loop.start)} ends, `{name}` is `{loop.last.after[name]}`,",
        "and nothing uses it again. It is used only inside the loop, when a later turn comes to",
        "that.",
    ]
    question = f"What should become of the last `{name}`?"
    return Account(loop.start, facts, question, turns(loop, names=[name]), name)


def _right_value_lost(changes: list[Step], name: str, wanted: Any) -> Account | None:
    """A count that merely passes the right number on its way is not meant, unless it starts so."""
    losses = [
        step
        for step in changes
        if name in step.before and same(plain(step.before[name].plain), wanted)
    ]
    if not losses:
        return None
    step = losses[-1]
    if step.call is not changes[-1].call:  # It has only passed that value, in an earlier call.
        return None
    if flow.reads(step, name) and say.loop_around(step) and step is not changes[1]:
        return None
    if flow.reads(step, name) and (account := _head_start(changes[0], step, name)):
        return account
    facts = [
        f"`{name}` is `{step.before[name]}`, which would be right.",
        f"But {say.when(step)}{say.line_of(step)} changes it to `{step.after[name]}`.",
        flow.why_it_ran(step) or say.loss(step) or flow.why_nothing_stopped_it(step),
    ]
    question = f"When should `{name}` change, and when should it stay as it is?"
    guard = flow.guard_of(step)
    if guard and isinstance(guard.node, ast.If) and not flow.reads(step, name):
        fact, question = _why_it_got_past(guard, step)
        facts.append(fact)
    # A count is right at its start whenever 0 is, and that shows nothing about this line.
    is_a_trace = flow.reads(step, name) and step is changes[1] and bool(guard)
    return Account(step, facts, question, run_around(step, [name]), is_a_trace=is_a_trace)


def _why_it_got_past(guard: Step, step: Step) -> tuple[str, str]:
    """Return a fact about the test that has let a step replace a right value, and a question."""
    if fixed := _fixed_in(guard):
        question = "Should one, or does the test ask the wrong thing?"
        return never_changed(fixed), question
    stored = flow.names_read(getattr(step.node, "value", ast.Pass()))
    if stored & flow.names_read(guard.node.test):
        return "", f"Should {say.line_of(step)} always replace what is there by then?"
    question = "Should it be, and does a later line still need it?"
    return "The old value is gone by the time that the result is made.", question


def never_changed(name: str) -> str:
    """Say that a variable in a loop's test keeps its starting value."""
    return f"No turn of the loop changes `{name}`."


def _head_start(start: Step, step: Step, name: str) -> Account | None:
    """A sum starts as an item, and the first turn takes in that very value again."""
    item = start.value(getattr(start.node, "value", None))
    if not item or not isinstance(item.node, ast.Subscript) or not say.loop_around(step):
        return None
    others = (value for value in step.values if name not in flow.names_read(value.node))
    if not any(same(value.shot.plain, item.shot.plain) for value in others):
        return None
    facts = [
        f"{say.capital(say.line_of(start))} starts `{name}` at {say.text_and_value(item)}.",
        say.deed(step),
        f"So `{item.shot}` counts twice.",
    ]
    question = f"What should `{name}` start as, and where should the loop start?"
    return Account(start, facts, question, run_around(step, [name]), other=step)


def _fixed_in(guard: Step) -> str:
    """Name a variable in a loop's test that is given a constant, and is never changed again."""
    statements = [*statements_in(guard.call.source.tree)]
    names = flow.names_read(guard.node.test) if say.loop_around(guard) else set()
    for name in sorted(names - {*guard.call.arguments}):
        match [node for node in statements if flow.may_change(node, name)]:
            case [ast.Assign(value=value)] if not flow.names_read(value) - {"float"}:
                return name
    return ""


def _limit(record: Record, step: Step, name: str, wanted: float) -> str:
    """Name a limit that an attribute has gone beyond: 0 below it, or a given number above."""
    new = step.after[name].thing
    if new < wanted == 0:
        return "`0`"
    others = (other for other in step.before if other != name and other.startswith("self."))
    tops = (other for other in others if step.before[other].thing == wanted and new > wanted > 0)
    if top := next(tops, None):
        return f"`{top}`, which is `{wanted}`"
    given = record.calls[0].arguments.items() if new > wanted > 0 else ()
    return next((f"the `{top}` of `{wanted}`" for top, shot in given if shot.thing == wanted), "")


def _overshoot(record: Record, step: Step, name: str, wanted: Any) -> Account | None:
    """An attribute goes past the very limit at which it should have stopped."""
    old, new = (name in side and side[name].thing for side in (step.before, step.after))
    if not name.startswith("self.") or {type(old), type(new), type(wanted)} - {int, float}:
        return None
    limit = _limit(record, step, name, wanted)
    if not limit or not min(old, new) <= wanted <= max(old, new):
        return None
    guard = flow.guard_of(step)
    is_blind = guard and guard.test and not flow.reads(guard, name)
    facts = [
        say.deed(step),
        f"That takes it past {limit}, and nothing stops it there.",
        flow.why_nothing_stopped_it(step),
        f"That test takes no account of `{name}` itself." if is_blind else "",
    ]
    return Account(step, facts, "What should happen when a step would go too far?")
