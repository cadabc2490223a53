"""Why did that not happen? Find the work that a failing call does in vain, or never does."""

import ast
from collections.abc import Iterator
from itertools import pairwise, takewhile

from cardkit.checker.diagnosis import general_cause
from cardkit.checker.search.laboratory import own_sources
from cardkit.checker.search.record import Loop, Record, Shot, Step, Value, statements_in
from cardkit.checker.why import (
    best_so_far,
    contrasts,
    errors,
    flow,
    links,
    loops,
    objects,
    pictures,
    sharing,
)
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.runner.values import kind_of, same

NEVER_READ = general_cause("never-read")
WORK_IN_VAIN = general_cause("work-in-vain")
LOOP_OVER_NOTHING = general_cause("loop-over-nothing")
NEVER_EQUAL = general_cause("never-equal")
OVERWRITES = general_cause("overwrites")


def plain_omission(record: Record) -> Account | None:
    """Return an omission that can hardly be harmless."""
    finders = [_loop_over_nothing, _attribute_in_vain, _set_afresh, _dropped_result]
    finders += [_never_equal, _half_a_swap, _moves_the_head, _least_as_position]
    finders += [_returns_only_in_a_loop, _loop_takes_a_parameter, _name_in_quotes]
    return next((account for find in finders for account in find(record)), None)


def possible_omission(record: Record, needed: list[bool]) -> Account | None:
    """Return one that may be harmless, so it counts only if no edit mends the call.

    `needed` says of each argument whether it varies from case to case.
    """
    finders = [_variable_in_vain, _copy_in_vain, _replaced_at_once, sharing.shared_lists]
    finders += [best_so_far.faults, objects.restless_question, objects.late_refusal]
    finders += [loops.ill_timed, links.left_behind]
    found = (account for find in finders for account in find(record))
    return next(found, None) or _unread_parameter(record, needed) or objects.idle_method(record)


def _unread_parameter(record: Record, needed: list[bool]) -> Account | None:
    """An earlier call of a method is looked at too. The reference shows what that one needs."""
    for call in (call for call in record.calls[::-1] if call.steps):
        read, model = flow.names_read(call.source.tree), contrasts.reference_for(call, record)
        if record.trial.exercise.method:
            used = flow.names_read(model) - {"self"} if model else set()
            needed = [arg.arg in used for arg in model.args.args] if model else []
        for name, is_needed in zip(call.arguments, needed, strict=False):
            if is_needed and name not in read:
                where = f"the call `{call}`" if "self" in call.arguments else "this call"
                value = call.arguments[name]
                fact = f"`{name}` is `{value}` in {where}, but no line ever reads it."
                question = f"Where should `{name}` make a difference?"
                return Account(call.steps[-1], [fact], question, place=name, cause=NEVER_READ)
    return None


def _loop_over_nothing(record: Record) -> Iterator[Account]:
    """A function's only loop goes over a variable that has just been made empty."""
    for call in (call for call in record.all_calls if len(call.loops) == 1):
        step = call.loops[0].start
        items = step.value(getattr(step.node, "iter", None))
        made = items and flow.origin(record, items)
        if items and made and ast.unparse(made.node) in ("[]", "{}", "''") and made is not items:
            if any(other.test for other in call.steps if other.index < step.index):
                continue
            facts = [
                f"The loop on {say.line_of(step)} goes over {say.quoted(items)}, which",
                f"{say.line_of(made.step)} has just made empty. So it has no turn at all.",
            ]
            read = flow.names_read(call.source.tree)
            facts += [f"`{name}` is never read." for name in call.arguments if name not in read][:1]
            yield Account(step, facts, "What should the loop go over?", cause=LOOP_OVER_NOTHING)


def _attribute_in_vain(record: Record) -> Iterator[Account]:
    """An object is given a new attribute that nothing reads, or a method sets a namesake of one."""
    read = {name for call in record.all_calls for name in flow.names_read(call.source.tree)}
    for step in (step for step in record.steps if isinstance(step.node, ast.Assign)):
        target = step.node.targets[0]
        if isinstance(target, ast.Attribute) and target.attr not in read:
            yield from _new_attribute(step, target)
        elif (own := f"self.{ast.unparse(target)}") in step.after and _misses(step, own):
            facts = [
                say.deed(step),
                f"That is a variable of this one call. `{own}` is another, and stays",
                f"`{step.after[own]}`.",
            ]
            yield Account(step, facts, "Which of the two should change?", cause=WORK_IN_VAIN)


def _misses(step: Step, attribute: str) -> bool:
    """Whether a step sets a variable, where it seems to be meant to set an attribute."""
    owner = step.call.arguments.get("self")
    if owner and isinstance(step.node.value, ast.BinOp) and flow.reads(step, attribute):
        methods = own_sources(type(owner.thing), ())
        if sum(len(flow.changers(method.tree, attribute)) for method in methods) == 1:
            return True  # Only `__init__` ever sets it.
    return _goes_nowhere(step)


def _goes_nowhere(step: Step) -> bool:
    """Whether nothing reads a variable, or its method has no way to pass anything on."""
    outlets = (
        node
        for node in ast.walk(step.call.source.tree)
        if isinstance(node, ast.Return | ast.Call | ast.Attribute | ast.Subscript)
        and not isinstance(getattr(node, "ctx", None), ast.Load)
    )
    return _is_unread(step) or not any(outlets)


def _new_attribute(step: Step, target: ast.Attribute) -> Iterator[Account]:
    owner = step.value(target.value)
    if owner and owner.shot.is_node and step.call.name != "__init__":
        others = owner.shot.attributes
        if target.attr not in others:
            facts = [
                f"{say.capital(say.line_of(step))} gives {say.quoted(owner)} a new attribute,",
                f"`{target.attr}`, which nothing reads. A node has {say.some(others)}.",
            ]
            yield Account(
                step, facts, "Which attribute do you mean?", place=target.attr, cause=NEVER_READ
            )


def _is_unread(step: Step) -> bool:
    """Whether no line can read the variables that an assignment sets, wherever the call goes on."""
    names = {target.id for target in flow.targets(step.node) if isinstance(target, ast.Name)}
    loops = [node for node in flow.holders(step.call, step.node) if not isinstance(node, ast.If)]
    loops = [*takewhile(lambda loop: not names <= {*map(ast.unparse, flow.targets(loop))}, loops)]
    start = loops[-1].lineno if loops else step.node.end_lineno + 1
    return bool(names) and names <= step.after.keys() and not names & _read_from(step, start)


def _read_from(step: Step, line: int) -> set[str]:
    """Return the variables that a step's function reads on some line or below it."""
    heads = (_head(node) for node in statements_in(step.call.source.tree) if node.lineno >= line)
    names = (node for head in heads for node in ast.walk(head) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}


def _variable_in_vain(record: Record) -> Iterator[Account]:
    for step in record.steps:
        name = next(map(ast.unparse, flow.targets(step.node)), "")
        is_an_update = isinstance(step.node, ast.AugAssign)
        is_last = isinstance(step.node, ast.Assign) and _is_unread(step)
        if isinstance(step.node, ast.For) or name not in step.before:
            continue
        if not (
            name in step.changes or is_an_update or is_last
        ):  # A turn's last change does not show.
            continue
        is_a_skip = is_an_update and type(step.before[name].thing) is int
        if _is_a_loop_variable(step, name) and (
            _is_unread(step) or is_a_skip or _returns_items(step)
        ):
            facts = [
                say.deed(step) or say.capital(f"{say.line_of(step)} changes `{name}`."),
                f"But `{name}` belongs to a `for` loop, which gives it its next value regardless.",
                "Neither that loop nor what it goes over notices the change.",
            ]
            question = "What do you really want to change?"
            yield Account(step, facts, question, pictures.run_around(step), cause=WORK_IN_VAIN)
        elif name in step.changes and _is_unread(step):
            yield _never_used(step, name)


def _copy_in_vain(record: Record) -> Iterator[Account]:
    """A call should change its argument, and has changed only a list of its own making."""
    call, trial = record.calls[-1], record.trial
    changed = trial.exercise.kind.result_in
    if not changed or not same(trial.run.arguments, trial.given):
        return
    for step in (step for step in call.steps[::-1] if step.changes):
        is_an_item = any(isinstance(target, ast.Subscript) for target in flow.targets(step.node))
        if is_an_item and (name := step.changes[0]) not in call.arguments:
            given = [*call.arguments][[*trial.exercise.signature].index(changed[0])]
            facts = [say.deed(step), f"But `{name}` is a separate value, and no part of `{given}`."]
            question = "How can the caller's value itself be changed?"
            yield Account(step, facts, question, place=name, cause=WORK_IN_VAIN)


def _is_a_loop_variable(step: Step, name: str) -> bool:
    loops = (node for node in flow.holders(step.call, step.node) if isinstance(node, ast.For))
    return any(name in map(ast.unparse, flow.targets(loop)) for loop in loops)


def _returns_items(step: Step) -> bool:
    """Whether a call returns the very list that a step's loop goes over, and has not changed it."""
    loop, result = say.loop_around(step), step.call.result
    items = loop and loop.start.value(getattr(loop.node, "iter", None))
    if not items or not result:
        return False
    return items.shot.thing is result.shot.thing and items.shot.whole == result.shot.whole


def _never_used(step: Step, name: str) -> Account:
    result = step.call.result
    if no_loop := contrasts.no_loop(step.call) * step.after[name].is_node:
        return Account(step, [say.deed(step), no_loop], "How often should these lines run?")
    if result and name not in _read_from(step, 0):
        returns = f"{say.capital(say.line_of(result.step))} returns {say.text_and_value(result)}."
        facts = [say.deed(step), f"But no line ever reads `{name}`.", returns]
        return Account(step, facts, "Which line needs it?", other=result.step, cause=WORK_IN_VAIN)
    facts = [
        say.deed(step),
        f"That only moves the name `{name}`, and no line reads it afterwards.",
        "No list, node or object is any different for it.",
    ]
    return Account(step, facts, "Where should that value be stored?", cause=WORK_IN_VAIN)


def _replaced_at_once(record: Record) -> Iterator[Account]:
    """Two lines in a row store into one variable, and the second does not read it."""
    for first, second in (pair for call in record.all_calls for pair in pairwise(call.steps)):
        name = next(iter(_sides(first)), "")
        is_worked_out = name in first.changes and flow.names_read(first.node.value)
        is_next = is_worked_out and first.node.col_offset == second.node.col_offset
        if is_next and _sides(second)[:1] == [name] and not flow.reads(second, name):
            facts = [
                say.deed(first),
                f"{say.capital(say.line_of(second))} then replaces that before anything has read",
                "it, so the work is lost.",
            ]
            question = "Should that line replace the value, or build on it?"
            yield Account(second, facts, question, other=first, cause=OVERWRITES)


def _name_in_quotes(record: Record) -> Iterator[Account]:
    """A text that spells a variable's name is a key or is compared, and the variable is unused."""
    for value in record.values:
        step, name = value.step, getattr(value.node, "value", None)
        if not isinstance(name, str) or name not in step.before or step.before[name].thing == name:
            continue
        uses = (n for n in ast.walk(_head(step.node)) if isinstance(n, ast.Subscript | ast.Compare))
        is_used = any(value.node in ast.iter_child_nodes(node) for node in uses)
        if is_used and name not in flow.names_read(step.call.source.tree):
            facts = [
                f"On {say.line_of(step)}, {say.quoted(value)} has quotes, so it is just that word.",
                f"The variable `{name}` is `{step.before[name]}`, and no line reads it.",
            ]
            yield Account(step, facts, "Which of the two do you mean?", cause=NEVER_READ)


def _set_afresh(record: Record) -> Iterator[Account]:
    """Each turn starts a variable again and only adds to it, yet the result is made of it."""
    loops = (loop for call in record.all_calls for loop in call.loops if len(loop.turns) > 1)
    for loop in loops:
        for step in (step for step in loop.turns[1] if step.node in loop.node.body):
            is_a_start = isinstance(step.node, ast.Assign) and not flow.names_read(step.node.value)
            is_a_start = is_a_start and _sides(step)[:1] == step.changes[:1]
            if is_a_start and step.changes and _only_grows(loop, name := step.changes[0]):
                facts = [
                    say.deed(step),
                    "It is inside the loop, so each turn throws away the work of those before.",
                ]
                question = f"How often should `{name}` be started?"
                picture = pictures.turns(loop, step, [name])
                yield Account(step, facts, question, picture, cause=OVERWRITES)


def _only_grows(loop: Loop, name: str) -> bool:
    """Whether a loop uses a variable only to add to it, and a line after the loop reads it."""
    users = [node for node in statements_in(loop.node) if name in flow.names_read(_head(node))]
    is_wanted = name in _read_from(loop.start, loop.node.end_lineno + 1)
    return bool(users) and is_wanted and all(flow.may_change(node, name) for node in users)


def _head(node: ast.stmt) -> ast.AST:
    return getattr(node, "test", None) or getattr(node, "iter", None) or node


def _dropped_result(record: Record) -> Iterator[Account]:
    """A call stands alone on a line, and only gives a value."""
    for step in (step for step in record.steps if isinstance(step.node, ast.Expr)):
        value = step.value(step.node.value)
        if value and (given := _left_as_it_is(value)):
            facts = [
                say.capital(f"{say.line_of(step)} works out {say.text_and_value(value)}."),
                f"That is a new value, and nothing stores it. {say.quoted(given)} stays as it was.",
            ]
            yield Account(step, facts, "Where should that value go?", cause=WORK_IN_VAIN)
        is_dropped = value and value.call and value.call.result and not step.changes
        if value and value.call and is_dropped and _matters(value):
            facts = [
                say.capital(
                    f"{say.line_of(step)} calls `{value.call}`, which gives `{value.shot}`."
                ),
                "Nothing stores that result or returns it, so it is lost.",
                "Each call has variables of its own." * (value.call.name == step.call.name),
            ]
            question = "How should that result get into this call's?"
            yield Account(step, facts, question, pictures.run_around(step), cause=WORK_IN_VAIN)


def _left_as_it_is(value: Value) -> Value | None:
    """Return the text or the list of which a built-in function has only made a changed copy."""
    match value.node:
        case ast.Call(ast.Name("sorted"), [source]) | ast.Call(ast.Attribute(source)):
            given = value.part(source)
            is_a_copy = (
                "sorted" in flow.names_read(value.node.func) or type(value.shot.thing) is str
            )
            is_alike = given and type(given.shot.thing) is type(value.shot.thing)
            if given and is_a_copy and is_alike and given.shot.whole != value.shot.whole:
                return given
    return None


def _matters(value: Value) -> bool:
    """A helper that prints, or that only hands back what it was given, may be called for that."""
    assert value.call
    talks = {"print", "input"} & flow.names_read(value.call.source.tree)
    is_given = any(value.shot.thing is shot.thing for shot in value.call.arguments.values())
    is_recursive = value.call.name == value.step.call.name
    return not talks and (not is_given if value.shot.is_mutable else is_recursive)


def _never_equal(record: Record) -> Iterator[Account]:
    """A test for equality only ever compares two kinds of value that cannot be equal."""
    runs: dict[ast.AST, list[tuple[Value, Value, Value]]] = {}
    for test in record.values:
        match test.node:
            case ast.Compare(left=first, ops=[ast.Eq() | ast.NotEq()], comparators=[second]):
                left, right = test.part(first), test.part(second)
                if left and right and left.shot.thing is not None is not right.shot.thing:
                    runs.setdefault(test.node, []).append((test, left, right))
    for tests in runs.values():
        if all(_are_unlike(left.shot, right.shot) for _, left, right in tests):
            test, *sides = tests[0]
            kinds = ", and ".join(f"{say.quoted(side)} is {_kind(side.shot)}" for side in sides)
            facts = [
                f"On {say.line_of(test.step)}, {kinds}.",
                f"Those can never be equal, so {say.quoted(test)} is always {say.truth(test)}.",
            ]
            question = "Which two things do you mean to compare?"
            yield Account(test.step, facts, question, cause=NEVER_EQUAL)


def _kind(shot: Shot) -> str:
    if isinstance(shot.thing, Iterator):
        return "only something to loop over, and neither a list nor a text"
    if isinstance(shot.thing, type):
        return "a type"
    return "a node" if shot.is_node else kind_of(shot.thing)


def _are_unlike(one: Shot, other: Shot) -> bool:
    """A list beside a text or a number may be meant, in data that is nested or mixed."""

    def family(shot: Shot) -> str:
        families = {bool: "number", int: "number", float: "number", str: "text"}
        return "node" if shot.is_node else families.get(type(shot.thing), "")

    for kind in (Iterator, type):
        if isinstance(one.thing, kind) != isinstance(other.thing, kind):
            return True
    return bool(family(one) and family(other)) and family(one) != family(other)


def _half_a_swap(record: Record) -> Iterator[Account]:
    """`a = b` is followed at once by `b = a`."""
    for first, second in (pair for call in record.all_calls for pair in pairwise(call.steps)):
        is_next = first.changes and first.node.col_offset == second.node.col_offset
        if is_next and (sides := _sides(first)) and sides == _sides(second)[::-1]:
            facts = [
                say.deed(first),
                f"The old `{sides[0]}` is gone by then, so {say.line_of(second)} only",
                "copies the new one back.",
            ]
            question = "Where can the old value wait until it is needed?"
            yield Account(first, facts, question, other=second, cause=OVERWRITES)


def _sides(step: Step) -> list[str]:
    is_assignment = isinstance(step.node, ast.Assign)
    return [*map(ast.unparse, (step.node.targets[0], step.node.value))] if is_assignment else []


def _moves_the_head(record: Record) -> Iterator[Account]:
    """A parameter walks along the chain, and no other variable stays at the first node."""
    call, wanted = record.calls[-1], record.trial.expected
    result = call.result
    if not result or not result.shot.is_node or not isinstance(wanted, list):
        return
    for name, given in ((name, shot) for name, shot in call.arguments.items() if shot.is_node):
        held = [shot.thing for shot in result.step.before.values()]
        held += [item for thing in held if type(thing) is list for item in thing[:1]]
        is_kept = any(thing is given.thing for thing in held)
        first = given.whole.partition(" → ")[0]
        is_lost = first in map(say.shown, wanted) and first not in result.shot.whole.split(" → ")
        for step in call.steps if is_lost and not is_kept else ():
            is_moved = step.changes and name in map(ast.unparse, flow.targets(step.node))
            if is_moved and say.loop_around(step):
                facts = [
                    say.deed(step),
                    f"So `{name}` is no longer the first node when {say.line_of(result.step)}",
                    "returns, and the nodes before it are lost.",
                ]
                question = "How can you walk along the list, and still know where it starts?"
                yield Account(step, facts, question, other=result.step, cause=OVERWRITES)


def _least_as_position(record: Record) -> Iterator[Account]:
    """The least or the greatest item of a list is used as an index into that list."""
    for value in record.values:
        if isinstance(node := value.node, ast.Subscript):
            whole, index = value.part(node.value), value.part(node.slice)
            if not (whole and index and type(whole.shot.thing) is list):
                continue
            is_picked = isinstance(flow.origin(record, index).node, ast.Call)
            if is_picked and errors.is_an_item(record, whole, index):
                yield errors.item_as_position(whole, index)


def _returns_only_in_a_loop(record: Record) -> Iterator[Account]:
    """The call runs off its end, because it was given nothing for its last loop to go over."""
    call = record.calls[-1]
    has_nothing = any(shot.plain in ([], (), "", {}) for shot in call.arguments.values())
    last = call.steps[-1] if call.steps and record.trial.lacks_a_result else None
    returns = last and any(isinstance(node, ast.Return) for node in statements_in(last.node))
    if last and returns and has_nothing and (reason := flow.empty_loop(last)):
        facts = [
            reason,
            "So no test and no `return` inside that loop is ever reached, and none follows it.",
        ]
        yield Account(last, facts, "Where can the case of no turns be dealt with?")


def _loop_takes_a_parameter(record: Record) -> Iterator[Account]:
    """A `for` loop gives its items the name of a parameter that has not been used yet."""
    for step in (step for step in record.steps if step.is_turn):
        call = step.call
        earlier = (
            value for other in call.steps[: call.steps.index(step)] for value in other.values
        )
        names = {*map(ast.unparse, flow.targets(step.node))} & call.arguments.keys()
        for name in sorted(names - {ast.unparse(value.node) for value in earlier}):
            facts = [
                f"The loop on {say.line_of(step)} calls its item `{name}`, which is also a",
                f"parameter. So the `{call.arguments[name]}` that was given is lost at once.",
            ]
            question = "Could the two have different names?"
            yield Account(step, facts, question, place=name, cause=OVERWRITES)
