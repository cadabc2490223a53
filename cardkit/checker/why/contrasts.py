"""What does the right result depend on that the student's does not?"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from cardkit.checker.search.ingredients import reference_definition
from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.record import Call, Loop, Record, Shot, Value
from cardkit.checker.search.variations import Path, items_in
from cardkit.checker.why import flow, pictures, regularities, twins
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.runner.values import same

_MOST_ITEMS, _MOST_VALUES = 4, 6
_LOOPS = (ast.For, ast.While, ast.comprehension)
_DECIDERS = {"min", "max", "abs", "filter", "sorted", "sort", "count", "index", "replace"}


def finding(lab: Laboratory, record: Record, account: Account | None) -> Account | None:
    """Add to an account what the answer overlooks. A loop that stops short takes its place."""
    if not record.trial.merely_differs:
        return None
    call, path = record.calls[-1], _ignored_item(lab, record)
    if path and (reason := _cut_short(record, path)):
        return reason.after(f"Your code never looks at {_named(record, path)}, and it needs to.")
    if not account:
        return None
    clue = twins.needless_trouble(lab, record)
    if not path:
        clue = no_loop(call) or _too_shallow(call) or clue or _unread_in_this_call(lab, record)
    elif not clue and not _is_handed_on_whole(record, path[0]):
        clue = f"Your code never looks at {_named(record, path)}, and it needs to."
    return _with(lab, record, replace(account, is_a_trace=False), clue) if clue else None


def with_clue(lab: Laboratory, record: Record, account: Account) -> Account:
    """Add what is true of the whole answer, though it need not be why this call fails."""
    if not record.trial.merely_differs:
        return account
    clue = twins.blindness(lab, record) if account.is_a_trace else ""
    if not clue and (path := _ignored_item(lab, record)):
        clue = f"Some changes to {_named(record, path)} alter the right result, but not yours."
    is_of_the_kind = type(record.trial.value) is type(record.trial.expected)
    if account.is_a_trace or (is_of_the_kind and not record.trial.exercise.method):
        clue = clue or _no_test(account.step.call, record)
    rule = regularities.broken_rule(lab, record) if account.is_a_trace and not clue else ""
    is_borne_out = clue or (rule and account.step.test)
    account = replace(account, is_a_trace=account.is_a_trace and not is_borne_out)
    return _with(lab, record, account, rule or clue)


def _with(lab: Laboratory, record: Record, account: Account, clue: str) -> Account:
    return replace(account, facts=[clue, *account.facts, _right_below(lab, record)])


def _ignored_item(lab: Laboratory, record: Record) -> Path | None:
    return next((path for path in _unseen(record) if _is_ignored(lab, record, path)), None)


def _is_handed_on_whole(record: Record, index: int) -> bool:
    """Whether an argument goes to something like `update`, which looks at all of its items."""
    whole = [*record.calls[-1].arguments.values()][index].thing
    for value in record.values:
        match value.node:
            case ast.Call(func, args) if not value.call and ast.unparse(func) != "len":
                parts = map(value.part, [*args, getattr(func, "value", None)])
                if any(part and _is_or_is_in(part, whole) for part in parts):
                    return True
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[items]):
                if (part := value.part(items)) and _is_or_is_in(part, whole):
                    return True
    return False


def _is_or_is_in(value: Value, whole: object) -> bool:
    """Whether a value is an argument, one of its rows, or a slice of either."""
    if isinstance(getattr(value.node, "slice", None), ast.Slice):
        value = value.part(getattr(value.node, "value", None)) or value
    rows = [row for row in whole if type(row) is list] if type(whole) is list else []
    return any(value.shot.thing is thing for thing in (whole, *rows))


def _right_below(lab: Laboratory, record: Record) -> str:
    """Say so if a recursion goes wrong only in its last step."""
    call = record.calls[-1]
    inner = [other for other in call.inner if other.name == call.name]
    calls = ([shot.plain for shot in other.arguments.values()] for other in inner)
    cases = [lab.variations.case_like(record.trial, arguments) for arguments in calls]
    if not cases or not all(case and lab.passes(case) for case in cases):
        return ""
    return "Each further call is right by itself, so the fault is in what this one does."


def _unread_in_this_call(lab: Laboratory, record: Record) -> str:
    """Name a number that the right result depends on, and that this call ends without reading."""
    call, arguments = record.calls[-1], record.trial.stage.arguments
    for index, (name, given) in enumerate(zip(call.arguments, arguments, strict=False)):
        is_unread = isinstance(given, int) and not any(
            flow.reads(step, name) for step in call.steps
        )
        if is_unread and _is_ignored(lab, record, (index,)):
            return f"This call ends without having looked at `{name}`, and it needs to."
    return ""


def no_loop(call: Call) -> str:
    """Say so if a function is given a long chain, and has no way to go along it."""
    is_long = any(shot.is_node and shot.whole.count("→") > 1 for shot in call.arguments.values())
    repeats = call.inner or any(isinstance(node, _LOOPS) for node in ast.walk(call.source.tree))
    if not is_long or repeats or flow.is_recursive(call) or "self" in call.arguments:
        return ""
    return "Your code has no loop, so it never gets further along the list than its dots reach."


def _too_shallow(call: Call) -> str:
    """Lists lie deeper inside an argument than nested `for` loops can follow them."""

    def depth(value: Any) -> int:
        return 1 + max(map(depth, value), default=0) if type(value) is list else 0

    nodes = [*ast.walk(call.source.tree)]
    loops = sum(isinstance(node, ast.For | ast.comprehension) for node in nodes)
    deepest = max((depth(shot.plain) for shot in call.arguments.values()), default=0)
    may_go_on = call.inner or any(isinstance(node, ast.While) for node in nodes)
    if may_go_on or flow.is_recursive(call) or not 0 < loops < deepest or deepest < 3:
        return ""
    return f"The lists are {deepest} deep here, and without recursion your loops open only {loops}."


def reference_for(call: Call, record: Record) -> ast.FunctionDef | None:
    """Return the function or method of the reference that does the job of a call, if known."""
    exercise = record.trial.exercise
    return reference_definition(exercise, call.name if exercise.method else "")


def _no_test(call: Call, record: Record) -> str:
    """The reference tells items or cases apart, and the answer has no way to."""
    model, tree = call in record.calls and reference_for(call, record), call.source.tree
    tests = (ast.If, ast.IfExp, ast.Compare, ast.BoolOp, ast.Try, ast.Match)
    if not model or call.inner or any(isinstance(node, tests) for node in ast.walk(tree)):
        return ""
    if not _DECIDERS.isdisjoint(flow.names_read(tree)):
        return ""
    # To look whether a key is among those that were given is a test too, unless `get` does that.
    given = set() if "get" in flow.names_read(tree) else {arg.arg for arg in model.args.args}
    if "self" in call.arguments and _tells_apart(model, given):
        return f"`{call.name}` has no test, so it treats every case alike."
    loops = (node for node in ast.walk(model) if isinstance(node, ast.For | ast.comprehension))
    if call.loops and any(_tells_apart(loop, given) for loop in loops):
        return "Your code has no test, so it treats every turn of its loop alike."
    return ""


def _tells_apart(tree: ast.AST, given: set[str]) -> bool:
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[whole]):
                if ast.unparse(whole) in given or isinstance(whole, ast.Constant):
                    return True
            case ast.If(test=ast.Call() | ast.Name()):
                return True
            case ast.Compare() | ast.Call(func=ast.Name(id="min" | "max"), args=[_, _]):
                return True
    return False


def _picks(record: Record) -> Iterator[Value]:
    """Yield the values that may be single items of an argument."""
    for value in record.values:
        is_picked = isinstance(value.node, ast.Subscript | ast.Attribute | ast.Call)
        if isinstance(value.node, ast.Name) and (step := flow.setter(record, value)):
            is_picked = "range" not in flow.names_read(getattr(step.node, "iter", ast.Pass()))
            is_picked = is_picked and (step.is_turn or len(flow.targets(step.node)) > 1)
        if is_picked and not ast.unparse(value.node).startswith("len("):
            yield value


def _items_given(record: Record) -> list[tuple[Path, Any]]:
    """Return the items inside the arguments. A call that moves nodes need not read them."""
    shots, arguments = record.calls[-1].arguments.values(), record.trial.stage.arguments
    relinks = any(shot.is_node for shot in shots) and isinstance(record.trial.expected, list)
    if relinks or len(shots) < len(arguments):
        return []
    return [(path, item) for path, item in items_in(arguments) if len(path) > 1]


def _unseen(record: Record) -> list[Path]:
    """Return the places of some items that the call has never had in hand by themselves."""
    places = _places_picked(record)
    picked = {value.shot.whole for value in _picks(record) if value not in places}
    turns = (step for step in record.steps if step.is_turn and not flow.counts(step.node))
    taken = (step.before.get(ast.unparse(step.node.target)) for step in turns)
    picked |= {shot.whole for shot in taken if shot and _is_a_single_thing(shot.thing)}
    paths = [path for path, item in _items_given(record) if say.shown(item) not in picked]
    unseen = (path for path in paths if path not in places.values())
    return [path for path in unseen if _is_taken_apart(record, path[0])][:_MOST_ITEMS]


def _is_a_single_thing(item: object) -> bool:
    return type(item) is int or (type(item) is str and len(item) == 1)


def _is_taken_apart(record: Record, index: int) -> bool:
    """Whether it makes sense to speak of an argument's items. A base case has its own words."""
    call = record.calls[-1]
    shot, size = [*call.arguments.values()][index], len(_item_at(record, (index,)))
    if flow.is_recursive(call) and not call.inner:
        return size == 1 and type(shot.thing) is not str
    if flow.is_recursive(call) and size <= 1:
        return False
    return type(shot.thing) is not str or _is_cut_up(record, shot, flow.is_recursive(call))


def _places_picked(record: Record) -> dict[Value, Path]:
    """Return the place of each value that square brackets have taken from an argument."""
    things = [shot.thing for shot in record.calls[-1].arguments.values()]
    wholes: dict[int, Path] = {id(thing): (index,) for index, thing in enumerate(things)}
    for index, thing in enumerate(things):
        inside = dict(enumerate(thing)) if type(thing) is list else thing
        rows = inside.items() if type(inside) is dict else ()
        wholes |= {id(row): (index, key) for key, row in rows if type(row) is list}
    places = {}
    for value in record.values:
        if isinstance(node := value.node, ast.Subscript):
            whole, key = value.part(node.value), value.part(node.slice)
            if whole and key and id(whole.shot.thing) in wholes and not _counts_back(key):
                places[value] = (*wholes[id(whole.shot.thing)], key.shot.plain)
    return places


def _counts_back(key: Value) -> bool:
    return type(key.shot.thing) is int and key.shot.thing < 0


def _is_cut_up(record: Record, text: Shot, slices_count: bool) -> bool:
    """Whether a call picks single characters out of a text, or perhaps slices."""
    for value in record.values:
        node = value.node
        if isinstance(node, ast.Subscript) and (slices_count or type(node.slice) is not ast.Slice):
            whole = value.part(node.value)
            if whole and whole.shot.thing is text.thing:
                return True
    return False


def _is_ignored(lab: Laboratory, record: Record, path: Path) -> bool:
    """Whether other values in an item's place change the right result, and never the answer's."""
    trial, matters = record.trial, False
    if trial.exercise.has_several_answers:  # Another right one may do without the item.
        return False
    for case in islice(lab.variations.with_another_item(trial, path), _MOST_VALUES):
        if right := lab.variations.right_trial(case):
            if not same(lab.attempt.retry(case).value, trial.value):
                return False
            matters = matters or not same(right.value, trial.expected)
    return matters


def _item_at(record: Record, path: Path) -> Any:
    item = record.trial.stage.arguments
    for key in path:
        item = item[key]
    return item


def _named(record: Record, path: Path) -> str:
    name, shot = [*record.calls[-1].arguments.items()][path[0]]
    item = f"the `{say.shown(_item_at(record, path))}`"
    if not shot.is_node:
        return f"{item} at `{name}{''.join(f'[{say.shown(key)}]' for key in path[1:])}`"
    last = len(_item_at(record, path[:1])) - 1
    nodes = {0: "the first node", last: "the last node" if last else "the only node"}
    return f"{item} in {nodes.get(path[1], f'node number {path[1] + 1}')}"


def _cut_short(record: Record, path: Path) -> Account | None:
    """Say which loop has not got to an item, though it has had those beside it, or has no turn."""
    siblings, is_first = _item_at(record, path[:-1]), path[-1] == 0
    loop = _loop_over(record, siblings)
    if not loop or (len(record.all_calls) > 1 and not say.early_exit(loop.last)):
        return None
    has_enough_turns = not is_first and loop.start.test and len(loop.turns) >= len(siblings)
    runs = (other for other in record.calls[-1].loops if other.node is loop.node)
    if (
        has_enough_turns
        or _has_other_ends(record, loop, path)
        or any(_has_passed_over(run, path) for run in runs)
    ):
        return None
    return short_loop(loop, is_first)


def _has_other_ends(record: Record, loop: Loop, path: Path) -> bool:
    """Whether to move the ends of a loop with some turns could not be the way to reach an item."""
    head, whole = getattr(loop.node, "iter", None), _item_at(record, path[:-1])
    if not head or not loop.turns or say.early_exit(loop.last):
        return False
    earlier = (other for other in loop.start.call.loops if other.last.index < loop.start.index)
    steps = (step for other in earlier for turn in other.turns for step in turn)
    names = product(filter(flow.guard_of, steps), flow.names_read(head))
    is_worked_out = any(flow.may_change(step.node, name) for step, name in names)
    is_a_record = type(whole) is tuple and len(path) > 2
    is_by_name = type(whole) is dict and type(path[-1]) is str and flow.counts(loop.node)
    return is_a_record or is_by_name or is_worked_out


def _loop_over(record: Record, items: Any) -> Loop | None:
    """Return the loop that is meant to go over these items: it picks some, or never has a turn."""
    texts = {*map(say.shown, items.values() if isinstance(items, dict) else items)}
    picks = [value for value in _picks(record) if value.shot.whole in texts]
    readers, all_loops = [value.step for value in picks], record.calls[-1].loops
    busy = {loop.node for loop in all_loops if loop.turns}
    loops = [loop for loop in all_loops if loop.node not in busy or any(map(loop.turn_of, readers))]
    return _giving_the_index(loops, picks) if loops else None


def _giving_the_index(loops: list[Loop], picks: list[Value]) -> Loop:
    indexes = {name for value in picks for name in flow.names_read(_index_of(value))}
    counting = [loop for loop in loops if indexes & {*map(ast.unparse, flow.targets(loop.node))}]
    return (counting or loops)[-1]


def _index_of(value: Value) -> ast.AST:
    return getattr(value.node, "slice", ast.Pass())


def _has_passed_over(loop: Loop, path: Path) -> bool:
    """Whether a loop over positions has had a turn for an item's, and a test has skipped it."""
    name = ast.unparse(loop.node.target) if isinstance(loop.node, ast.For) else ""
    turns = (turn for turn in loop.turns if name in turn[0].after)
    own = (turn for turn in turns if same(turn[0].after[name].plain, path[-1]))
    return any(step.test and not step.test.shot.plain for turn in own for step in turn)


def short_loop(loop: Loop, is_first: bool) -> Account | None:
    """Say why a loop has not come to some item, which may be the first."""
    start, last = loop.start, loop.last
    question = "Where should this loop start, and where should it stop?"
    if leaves := say.early_exit(last):
        facts = [say.deed(last), flow.why_it_ran(last), leaves]
        return Account(last, facts, "Is the result known by then?", pictures.run_around(last))
    if items := start.value(getattr(loop.node, "iter", None)):
        facts = [f"The loop on {say.line_of(start)} goes over {say.text_and_value(items)}."]
        has_ends = "range" in flow.names_read(items.node) or isinstance(items.node, ast.Subscript)
        return Account(start, facts, question, pictures.turns(loop)) if has_ends else None
    tested = flow.names_read(loop.node.test)
    moves = [step for turn in loop.turns[:1] for step in turn if tested & {*step.changes}]
    if is_first and moves:
        facts = [say.deed(moves[0]), "So the loop has moved on before that item is read."]
        return Account(moves[0], facts, question, pictures.turns(loop))
    return (
        Account(start, [say.decision(last), say.consequence(last)], question) if last.test else None
    )
