"""Explain a list, a text or a dictionary that was built wrongly, by the turn where that began."""

import ast
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from cardkit.checker.search.record import Call, Loop, Record, Step, Value, is_true, statements_in
from cardkit.checker.why import contrasts, flow, variables
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.pictures import run_around, turns
from cardkit.runner.values import kind_of, plain, same

_NOTHING = object()
"""Stands for what is wanted in a place where nothing belongs."""


def built(record: Record, result: Value, got: Any, wanted: Any) -> Account | None:
    """Find the step that put a wrong item into a result, or left one out."""
    call, name = result.step.call, _growing(result)
    if not name or type(got) is not type(wanted) or not isinstance(got, list | str | dict):
        return None
    changes = [step for step in call.steps if name in step.changes and name in step.before]
    held = (side[name].plain for step in changes for side in (step.before, step.after))
    if not all(isinstance(value, list | str | dict) for value in held):
        return None
    got, wanted = _before_joining(result, got, wanted)
    if changes and (account := _out_of_order(record, changes[-1], got, wanted)):
        return account
    if account := _there_from_the_start(call, name, got, wanted):
        return account
    wrong = (step for step in changes if not _is_on_the_way(step, name, wanted, got))
    return _first_fault(record, call, name, next(wrong, None), got, wanted)


def filtered(result: Value, wanted: Any) -> Account | None:
    """The test of a comprehension leaves out an item that belongs, or lets in one that does not."""
    got, step = plain(result.shot.plain), result.step
    if not isinstance(result.node, ast.ListComp) or not type(got) is type(wanted) is list:
        return None
    tests = [value for value in step.values if value.node in result.node.generators[-1].ifs]
    for is_kept, items in ((False, lacking(got, wanted)), (True, lacking(wanted, got))):
        for test in (test for test in tests if items and is_true(test) == is_kept):
            if any(same(plain(part.shot.plain), items[0]) for part in say.operands(test)):
                facts = [
                    f"The test {say.quoted(test)} on {say.line_of(step)} is {say.truth(test)} when",
                    f"{say.holdings(say.operands(test))}. So every such item is",
                    "taken, though this one does not belong." if is_kept else "left out.",
                ]
                return Account(step, facts, "Which items belong in the result?")
    return None


def _before_joining(result: Value, got: Any, wanted: Any) -> tuple[Any, Any]:
    """Return both texts as lists of their pieces, if the result is a list joined by something."""
    match result.node:
        case ast.Call(ast.Attribute(ast.Constant(str(gap)), "join"), [ast.Name() as name]) if gap:
            pieces = result.part(name)
            if pieces and type(pieces.shot.plain) is list:
                return pieces.shot.plain, wanted.split(gap) if wanted else []
    return got, wanted


def _first_fault(
    record: Record, call: Call, name: str, step: Step | None, got: Any, wanted: Any
) -> Account | None:
    """`step` is the first after which the result is wrong. It may only have skipped something."""
    missing = [] if step and isinstance(got, dict) and say.loss(step) else lacking(got, wanted)
    if missing and (account := _left_out(record, call, name, missing[0], step)):
        return account
    return _stored_wrongly(record, step, name, got, wanted) if step else None


def _there_from_the_start(call: Call, name: str, got: Any, wanted: Any) -> Account | None:
    """A result has too much in it, and the line that starts it has written the surplus out."""
    start = next((step for step in call.steps if name in step.changes), None)
    if not start or not isinstance(getattr(start.node, "value", None), ast.List | ast.Dict):
        return None
    first, surplus = [*plain(start.after[name].plain)], lacking(wanted, got)
    if not surplus or not all(any(same(item, other) for other in first) for item in surplus):
        return None
    facts = [
        f"{say.capital(say.line_of(start))} starts `{name}` with",
        say.some(map(say.shown, surplus)),
        "in it. That does not belong in the result, and nothing takes it out again.",
    ]
    return Account(start, facts, f"What should `{name}` hold at the start?")


def _out_of_order(record: Record, last: Step, got: Any, wanted: Any) -> Account | None:
    """All the right pieces are there. `last` is the step that has put in the last of them."""
    if isinstance(got, dict):
        pairs = ((got[key], wanted[key]) for key in got if got.keys() == wanted.keys())
        got, wanted = next((pair for pair in pairs if not same(*pair)), (None, None))
    if not isinstance(got, list | str) or type(got) is not type(wanted):
        return None
    if sorted(map(repr, got)) != sorted(map(repr, wanted)) or not _what_is_stored(last.node):
        return None
    model = contrasts.reference_for(last.call, record)
    if model and _sorts(model) and not _sorts(last.call.source.tree):
        fault = "The pieces stay in the order in which they come, since no line sorts them."
        question = "In what order does the task want them?"
    elif same(got[::-1], wanted) and _adds_every_piece(last):
        fault = "Each new piece goes to that end, so they come out in the reverse order."
        question = "At which end does each new piece belong?"
    else:
        return None
    return Account(last, [say.deed(last), fault], question, run_around(last))


def _adds_every_piece(step: Step) -> bool:
    """Whether a step lengthens a variable, and no other line in a loop does."""
    name = step.changes[0]
    grows = name in step.before and len(step.before[name].whole) < len(step.after[name].whole)
    return grows and {*_adders(step.call, name)} <= {step.node}


def _sorts(tree: ast.AST) -> bool:
    return bool({"sort", "sorted"} & flow.names_read(tree))


def _growing(result: Value) -> str:
    """Return the variable in which a result has been gathered, as `parts` in `"".join(parts)`."""
    is_joined = "join" in flow.names_read(result.node)
    for value in (*say.operands(result)[::-1], result):
        if isinstance(value.node, ast.Name) and isinstance(value.shot.thing, list | str | dict):
            name = value.node.id
            is_kept = type(value.shot.thing) is type(result.shot.thing) or is_joined
            if value is result or (
                is_kept and _leads(value, result) and _adders(result.step.call, name)
            ):
                return name
    return ""


def _leads(part: Value, whole: Value) -> bool:
    """A text that comes later in the result cannot be held against the start of the right one."""
    return type(part.shot.thing) is not str or str(whole.shot.thing).startswith(part.shot.thing)


def _adders(call: Call, name: str) -> list[ast.stmt]:
    """Return the statements inside loops that may change a variable."""
    statements = statements_in(call.source.tree)
    loops = (loop for loop in statements if isinstance(loop, ast.For | ast.While))
    return [node for loop in loops for node in statements_in(loop) if flow.may_change(node, name)]


def lacking(got: Any, wanted: Any) -> list[Any]:
    """Return what a result is short of, if all that it has is right and in order."""
    if isinstance(got, dict) and got.keys() == wanted.keys():
        lists = [key for key in got if type(got[key]) is type(wanted[key]) is list]
        return [item for key in lists for item in lacking(got[key], wanted[key])]
    if isinstance(got, dict):
        return [key for key in wanted if key not in got] if got.keys() < wanted.keys() else []
    return _lacking_in_rows(got, wanted) or _lacking_in_order(got, wanted)


def _lacking_in_rows(got: Any, wanted: Any) -> list[Any]:
    """Return what the rows of a nested list lack, if that is all that is wrong with any row."""
    if len(got) != len(wanted) or any(type(row) is not list for row in (*got, *wanted)):
        return []
    gaps = [lacking(*rows) for rows in zip(got, wanted, strict=True) if not same(*rows)]
    return [item for gap in gaps for item in gap] if all(gaps) else []


def _lacking_in_order(got: Any, wanted: Any) -> list[Any]:
    rest, missing = list(got), []
    for item in wanted:
        if rest and same(rest[0], item):
            rest.pop(0)
        else:
            missing.append(item)
    return [] if rest else missing


def _left_out(
    record: Record, call: Call, name: str, item: Any, first_wrong: Step | None
) -> Account | None:
    """Say why a line that adds to a variable did not run for an item."""
    if loss := next((step for step in call.steps if _loses(step, name, item)), None):
        facts = [say.deed(loss), f"So `{say.shown(item)}`, which it had, is lost."]
        return Account(loss, facts, "How can it keep what it already has?", run_around(loss))
    adders = [node for node in _adders(call, name) if _may_add(node, item)]
    never = f"`{name}` never gets {_one_more(call, name, item)}"
    is_gathered = isinstance(item, list) or (isinstance(item, str) and len(item) > 1)
    for loop in call.loops[:1] if is_gathered else ():
        if last := _left_in(loop, item):
            return variables.left_over(loop, last)
    for steps in _missed_chances(call, adders, item, first_wrong):
        likely = _adders_of(item, name, steps, adders) or adders
        if account := skipped(record, steps, likely, f"does not run, and {never}."):
            return account
    return _never_added(call, name, item) if call.loops and _adders(call, name) else None


def _may_add(statement: ast.stmt, item: Any) -> bool:
    """A line that always adds some other text is not the one that should have added this."""
    stored = getattr(_what_is_stored(statement), "value", None)
    return not type(stored) is type(item) is str or item in stored


def _one_more(call: Call, name: str, item: Any) -> str:
    held = call.steps[-1].after[name].plain
    return "another " * (isinstance(held, list | str) and item in [*held]) + f"`{say.shown(item)}`"


def _adders_of(key: Any, name: str, steps: list[Step], adders: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements that would start a dictionary's entry for this very key."""
    holders = (other for step in steps for other, s in step.before.items() if same(s.plain, key))
    places = {f"{name}[{holder}]" for holder in holders}
    stores = (node for node in adders if isinstance(node, ast.Assign))
    starts = (node for node in stores if name not in flow.names_read(node.value))
    return [node for node in starts if ast.unparse(node.targets[0]) in places]


def _loses(step: Step, name: str, item: Any) -> bool:
    """Whether a step gives a variable a new list or dictionary, without an item of the old one."""
    if not isinstance(step.node, ast.Assign) or name not in step.before.keys() & step.changes:
        return False
    old, new = step.before[name].plain, step.after[name].plain
    are_alike = type(old) is type(new) and type(old) in (list, dict)
    return are_alike and any(same(item, x) for x in old) and not any(same(item, x) for x in new)


def _never_added(call: Call, name: str, item: Any) -> Account | None:
    loop, never = call.loops[0], f"no line ever adds {_one_more(call, name, item)}."
    if not (items := loop.start.value(getattr(loop.node, "iter", None))):
        return None
    facts = [f"The loop on {say.line_of(loop.start)} goes over {say.text_and_value(items)}."]
    runs = (step for step in call.steps if step.node in _adders(call, name))
    added = next((step.value(_what_is_stored(step.node)) for step in runs), None)
    only = added and f"{say.line_of(added.step)} adds only {say.quoted(added)}, and {never}"
    facts.append(say.capital(only or never))
    picture, other = turns(loop, names=[name]), added.step if added else None
    return Account(loop.start, facts, "Where should that be added?", picture, other=other)


def _left_in(loop: Loop, item: Any) -> str | None:
    """Name a variable in which a loop has gathered an item, if no later line reads it."""
    changed = {name for turn in loop.turns for step in turn for name in step.changes}
    later = [step for step in loop.start.call.steps if step.index > loop.last.index]
    holders = (name for name, shot in loop.last.after.items() if _makes(plain(shot.plain), item))
    unread = (name for name in holders if not any(flow.reads(step, name) for step in later))
    return next((name for name in unread if name in changed and name in loop.start.before), None)


def _makes(held: Any, item: Any) -> bool:
    """Whether a value is an item, or the pieces from which that would be joined."""
    are_pieces = type(held) is list and {*map(type, held)} == {str}
    return same(held, item) or (are_pieces and item in ("".join(held), " ".join(held)))


def skipped(
    record: Record, steps: list[Step], adders: list[ast.stmt], outcome: str
) -> Account | None:
    """Say why one of some statements did not run in these steps, with this `outcome`."""
    for adder in (adder for adder in adders[::-1] if all(s.node is not adder for s in steps)):
        if reason := flow.why_it_did_not_run(steps, adder):
            words, step = reason
            facts = [words, f"So {say.line_of(step, adder)} {outcome}"]
            if _lacks_an_else(record, step):
                facts.append("That `if` has no `else`, so such a turn adds nothing at all.")
                return Account(step, facts, "What should it add?", run_around(step))
            if flow.counts(step.node) and not say.loop_around(step):
                return Account(step, facts, "Which items does this loop leave out?")
            question = "Should it run then, or is this a case that no line covers yet?"
            return Account(step, facts, question, run_around(step), is_a_trace=True)
    return None


def _lacks_an_else(record: Record, step: Step) -> bool:
    """Whether a loop ends in a bare `if`, where the reference's does something in every turn."""
    loop, model = say.loop_around(step), contrasts.reference_for(step.call, record)
    if not (loop and model and loop.node.body[-1] is step.node) or step.node.orelse:
        return False
    tests = [node for node in statements_in(model) if isinstance(node, ast.If)]
    wanted = record.trial.expected
    has_one_a_turn = not isinstance(wanted, list | str) or len(wanted) >= len(loop.turns)
    is_over_items = not any(isinstance(node, ast.While) for node in statements_in(model))
    is_needed = has_one_a_turn and is_over_items and all(test.orelse for test in tests)
    return isinstance(step.node, ast.If) and is_needed


def _missed_chances(
    call: Call, adders: list[ast.stmt], item: Any, first_wrong: Step | None
) -> Iterator[list[Step]]:
    """Yield the turns in which an item may have been due, the likeliest first, or the idle call."""
    all_turns = [turn for loop in call.loops for turn in loop.turns]
    at_hand = [turn for turn in all_turns if _has_at_hand(turn, item)]
    yield from (turn for turn in at_hand if not any(step.node in adders for step in turn))
    if not any(step.node in adders for step in call.steps):
        yield call.steps
    yield from (turn for turn in all_turns[::-1] if first_wrong in turn)
    yield from at_hand
    if first_wrong:  # The item may be a piece of what an idle turn just before it had at hand.
        yield from (turn for turn in all_turns[::-1] if turn[-1].index < first_wrong.index)


def _has_at_hand(turn: list[Step], item: Any) -> bool:
    """Whether an item is in one of the loop's own variables, or is picked out by an index."""
    own = [turn[0].before.get(ast.unparse(target)) for target in flow.targets(turn[0].node)]
    values = (value for step in turn for value in step.values)
    picked = [value.shot for value in values if isinstance(value.node, ast.Subscript)]
    made = [step.after[name] for step in turn for name in step.changes]
    return any(shot and same(plain(shot.plain), item) for shot in (*own, *picked, *made))


def _is_on_the_way(step: Step, name: str, wanted: Any, got: Any) -> bool:
    """Whether all that a step adds to a result, and that stays there, is right."""
    before, now = plain(step.before[name].plain), plain(step.after[name].plain)
    match now, wanted:
        case list(), str():
            return wanted.startswith("".join(map(str, now)))
        case str(), str():
            return wanted.startswith(now)
        case list(), list():
            lists = (before if type(before) is list else [], now, wanted, got)
            before, now, wanted, got = (dict(enumerate(items)) for items in lists)
        case dict(), dict():
            pass
        case _:
            return False
    old = before if type(before) is dict else {}
    changed = [key for key in now if not same(now[key], old.get(key, _NOTHING))]
    return all(_may_become(now[key], got.get(key), wanted.get(key, _NOTHING)) for key in changed)


def _may_become(item: Any, final: Any, right: Any) -> bool:
    """Whether an item is right, is still to be replaced, or is a row that is right so far."""
    if type(item) is type(final) is type(right) is list and same(item, final[: len(item)]):
        return same(item, right[: len(item)])
    return not same(item, final) or same(item, right)


def _stored_wrongly(record: Record, step: Step, name: str, got: Any, wanted: Any) -> Account:
    """Say what a step has put into the result, and what belongs in that place."""
    value, before, now = step.value(_what_is_stored(step.node)), step.before[name], step.after[name]
    if value and (account := _within_the_row(record, value, before.plain, wanted)):
        return account
    ours, right = _first_difference(plain(before.plain), plain(now.plain), got, wanted) or (
        _NOTHING,
        None,
    )
    is_a_gap = right is _NOTHING and type(ours) is type(wanted) is str and not ours.isalnum()
    if is_a_gap and got == wanted + ours:
        facts = [say.deed(step), f"Each piece has a `{say.shown(ours)}` after it, even the last."]
        return Account(step, facts, "How can that stand only between two pieces?", run_around(step))
    if right is _NOTHING:
        facts = [say.deed(step), f"That `{say.shown(ours)}` does not belong there."]
        is_alien = type(ours) is not list or not any(type(item) is list for item in wanted)
        facts += [
            meaning_in(step.node, step) * (is_alien and bool(ours or wanted)),
            flow.why_it_ran(step) or "No later line takes it out again.",
        ]
        return Account(step, facts, "What should keep it out of the result?", run_around(step))
    is_stored = value and same(plain(value.shot.plain), ours) and not say.loss(step)
    if value and is_stored and (account := _wrong_item(record, value, name, right)):
        return account
    fault = say.loss(step) or _in_place_of(ours, right, got, wanted)
    if kinds := _other_kinds(step, ours, right):
        return Account(
            step, [say.deed(step), fault, kinds], "What belongs there?", run_around(step)
        )
    has_rows = isinstance(right, list) or (type(wanted) is list and list in map(type, wanted))
    return _wrong_piece(step, value, name, fault, has_rows)


def _within_the_row(record: Record, row: Value, before: Any, wanted: Any) -> Account | None:
    """A wrong row is added to a list of rows. Look into the lines that have filled it."""
    if not (isinstance(row.node, ast.Name) and type(before) is type(wanted) is list):
        return None
    got, right, name = plain(row.shot.plain), wanted[len(before) :][:1], row.node.id
    if type(got) is not list or [*map(type, right)] != [list] or same(got, right[0]):
        return None
    earlier = flow.steps_before(record, row.step, name)[::-1]
    own = takewhile(lambda step: step.after.get(name, row.shot).thing is row.shot.thing, earlier)
    fillers = [step for step in own if name in step.changes and _what_is_stored(step.node)][::-1]
    fillers = [step for step in fillers if step.before.get(name, row.shot).thing is row.shot.thing]
    for step in (step for step in fillers if name in step.before):
        if not lacking(got, right[0]) and not _is_on_the_way(step, name, right[0], got):
            return _stored_wrongly(record, step, name, got, right[0])
    return None


def _other_kinds(step: Step, ours: Any, right: Any) -> str:
    """Say so if what a step has put in is not even of the right kind."""
    if type(right) is list and isinstance(step.node, ast.AugAssign) and ours is not _NOTHING:
        return "`+=` adds the items of a list one by one." * (type(ours) is not list)
    is_unlike = {type(ours), type(right)} == {int, str} and str(ours) != str(right)
    return f"It stores {kind_of(ours)}, and the task wants another kind of thing there." * is_unlike


def _wrong_piece(step: Step, value: Value | None, name: str, fault: str, is_a_row: bool) -> Account:
    facts = [say.deed(step), fault]
    facts += [f"There {say.holdings(parts)}." for parts in [_ingredients(value, name)] if parts]
    code = value.node if value and is_a_row else step.node
    still = flow.what_stands_still([value, *say.operands(value)] if value else [])
    finding = meaning_in(code, step) or still
    facts += [finding, flow.why_it_ran(step)]
    if finding or say.loss(step):
        return Account(step, facts, "What should this line do, and when?", run_around(step))
    question = "How do you get the right piece by hand?"
    return Account(step, facts, question, run_around(step), is_a_trace=True)


def _wrong_item(record: Record, value: Value, name: str, right: Any) -> Account | None:
    """Explain an item by the variable that it comes from, or as a start that nothing follows."""
    step, loop = value.step, say.loop_around(value.step)
    if isinstance(value.node, ast.Constant) and loop:
        return _only_started(record, value, name, loop.turns[(loop.turn_of(step) or 1) - 1])
    if isinstance(value.node, ast.Name) and value.shot.plain == [] and right:
        return (
            _left_out(record, step.call, value.node.id, right[0], None)
            if type(right) is list
            else None
        )
    return variables.position_for_item(record, value, right) or variables.wrong_variable(
        record, value, right
    )


def _only_started(record: Record, start: Value, name: str, turn: list[Step]) -> Account | None:
    """A turn stores a fixed value, and no line goes on to add to it."""
    step, adders = start.step, _adders(start.step.call, name)
    outcome = f"does not run, and the `{start.shot}` from {say.line_of(step)} stays."
    later = [adder for adder in adders if adder.lineno > step.node.lineno]
    if (account := skipped(record, turn, later, outcome)) or start.shot.thing != 0:
        return account
    if not (account := skipped(record, turn, [*filter(flow.adds_on, adders)], outcome)):
        return None
    facts = [*account.facts, "The amount of that turn is never counted."]
    question = "What should a new entry start with?"
    return Account(step, facts, question, account.picture, other=account.step)


def _first_difference(before: Any, now: Any, got: Any, wanted: Any) -> tuple[Any, Any] | None:
    """Return a wrong piece that a step has added or changed, and what belongs in its place."""
    if isinstance(wanted, str):
        before, now = ("".join(map(str, text)) for text in (before, now))
        if not (now.startswith(before) and wanted.startswith(before)):
            return None
    elif {type(before), type(now)} not in ({list}, {dict}) or len(now) < len(before):
        return None
    if not isinstance(wanted, dict) and (extra := lacking(wanted, got)):
        is_new = len(now) > len(before) and any(same(item, extra[0]) for item in now[len(before) :])
        return (extra[0], _NOTHING) if is_new else None
    if isinstance(wanted, str):
        return now[len(before) :], wanted[len(before) : len(now)] or _NOTHING
    return _changed_item(before, now, wanted)


def _changed_item(before: Any, now: Any, wanted: Any) -> tuple[Any, Any] | None:
    old, new, right = (
        whole if isinstance(whole, dict) else dict(enumerate(whole))
        for whole in (before, now, wanted)
    )
    for key in (key for key in new if not same(new[key], old.get(key, _NOTHING))):
        if key not in right and isinstance(wanted, dict):
            return None if right.keys() - new.keys() else (key, _NOTHING)
        if type(old.get(key)) is type(new[key]) is type(right.get(key)) is list:
            return _changed_item(old[key], new[key], right[key])
        if not same(new[key], right.get(key, _NOTHING)):
            return new[key], right.get(key, _NOTHING)
    return None


def _in_place_of(ours: Any, right: Any, got: Any, wanted: Any) -> str:
    if ours is _NOTHING and isinstance(got, dict) and (keys := [k for k in got if k not in wanted]):
        return f"`{say.shown(keys[0])}` is not one of the keys that the task asks for."
    if ours is _NOTHING:
        return "From there on, the result is wrong."
    if not isinstance(got, dict) and sorted(map(repr, got)) == sorted(map(repr, wanted)):
        return (
            f"That `{say.shown(ours)}` comes too soon: `{say.shown(right)}` belongs in its place."
        )
    if type(ours) is not type(right) and list in (type(ours), type(right)):
        return f"That puts in {kind_of(ours)}, where {kind_of(right)} belongs."
    is_padded = type(ours) is str and ours.strip() == right != ""
    padding = " Nothing takes the space off its end." * is_padded
    return f"That puts in `{say.shown(ours)}`, where `{say.shown(right)}` belongs.{padding}"


def _ingredients(value: Value | None, name: str) -> list[Value]:
    """Return what a stored value is made of, apart from the variable in which it is gathered."""
    parts = (say.operands(value) or [value]) if value else []
    return [part for part in parts if say.is_named(part) and ast.unparse(part.node) != name]


def _what_is_stored(statement: ast.stmt) -> ast.expr | None:
    match statement:
        case ast.Expr(value=ast.Call(args=[*_, last])):
            return last
    return getattr(statement, "value", None)
