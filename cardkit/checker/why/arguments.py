"""Explain an argument that the function was to change, by the first item that ends up wrong."""

import ast
from typing import Any

from cardkit.checker.search.record import Call, Record, Step, statements_in
from cardkit.checker.why import building, contrasts, flow
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.pictures import run_around
from cardkit.runner.values import plain, same

Place = tuple[Any, ...]
"""The indexes or keys that lead to an item."""
_ABSENT = object()


def wrong_argument(record: Record, name: str, got: Any, wanted: Any) -> Account | None:
    """Find the step that has left an item wrong, or say why no step has changed it."""
    call = record.calls[-1]
    given = plain(call.arguments[name].plain)
    changes = [step for step in call.steps if name in step.changes and name in step.before]
    if type(got) is type(wanted) is list and not len(given) == len(got) == len(wanted):
        return _wrong_length(record, name, changes, got, wanted)
    if not (place := _first_wrong_place(got, wanted)):
        return None
    for step in changes[::-1]:
        old, new = (_at(plain(side[name].plain), place) for side in (step.before, step.after))
        if not _are_alike(old, new):
            return _spoilt(step, name, place, _at(wanted, place), changes)
    label = f"`{_written(name, place)}`"
    return _untouched(record, name, label, place[-1], _at(given, place))


def _are_alike(one: Any, other: Any) -> bool:
    return one is other or (_ABSENT not in (one, other) and same(one, other))


def _at(whole: Any, place: Place) -> Any:
    for key in place:
        whole = _entries(whole).get(key, _ABSENT)
    return whole


def _entries(whole: Any) -> dict[Any, Any]:
    if type(whole) is list:
        return dict(enumerate(whole))
    return whole if type(whole) is dict else {}


def _first_wrong_place(got: Any, wanted: Any) -> Place:
    ours, right = _entries(got), _entries(wanted)
    for key in ours | right if type(got) is type(wanted) else ():
        pair = ours.get(key, _ABSENT), right.get(key, _ABSENT)
        if not _are_alike(*pair):
            return key, *_first_wrong_place(*pair)
    return ()


def _written(name: str, place: Place) -> str:
    return name + "".join(f"[{say.shown(key)}]" for key in place)


def _spoilt(step: Step, name: str, place: Place, right: Any, changes: list[Step]) -> Account:
    """`step` is the last to have changed what is in a place."""
    label = f"`{_written(name, place)}`"
    old, new = (_at(plain(side[name].plain), place) for side in (step.before, step.after))
    if right is _ABSENT:
        fault = f"The key `{say.shown(place[-1])}` is then in it, whatever is stored there, and"
        facts = [say.deed(step), fault, "the task wants no such key.", flow.why_it_ran(step)]
        return Account(step, facts, "What should become of that key?", run_around(step))
    if new is _ABSENT:
        return _taken_out(step, label)
    facts = [say.deed(step), f"So {label} is `{say.shown(new)}`, and not `{say.shown(right)}`."]
    earlier = (other for other in changes[::-1] if other.index < step.index)
    mender = next((s for s in earlier if not _are_alike(_before(s, name, place), old)), None)
    if mender and _are_alike(old, right):
        facts.append(f"{say.capital(say.when(mender) + say.line_of(mender))} had put that right,")
        facts += ["and this undoes it.", meaning_in(step.node, step)]
        question = "Does this line allow for what has changed already?"
        return Account(step, facts, question, run_around(step, [name]), other=mender)
    meaning = meaning_in(step.node, step)
    facts += [flow.why_it_ran(step), meaning]
    question = "Which place should change there, and to what?"
    return Account(step, facts, question, run_around(step, [name]), is_a_trace=not meaning)


def _before(step: Step, name: str, place: Place) -> Any:
    return _at(plain(step.before[name].plain), place)


def _taken_out(step: Step, label: str) -> Account:
    facts = [
        say.deed(step),
        f"That takes out {label}, which should stay.",
        flow.why_nothing_stopped_it(step),
        meaning_in(step.node, step),
    ]
    return Account(step, facts, "When should this line run, and when not?", run_around(step))


def _wrong_length(
    record: Record, name: str, changes: list[Step], got: list[Any], wanted: list[Any]
) -> Account | None:
    """Items move when a list shrinks or grows, so go by their values and not by their places."""
    for item in building.lacking(got, wanted)[:1]:
        for step in changes[::-1]:
            before, after = (_count(item, side[name].plain) for side in (step.before, step.after))
            if after < before:
                return _taken_out(step, f"`{say.shown(item)}`")
    for item in building.lacking(wanted, got)[:1]:
        if _count(item, record.calls[-1].arguments[name].plain) >= _count(item, got):
            return _untouched(record, name, f"`{say.shown(item)}`", _ABSENT, item)
    if not changes:
        return None
    facts = [say.deed(changes[-1]), flow.why_it_ran(changes[-1]), "That is its last change."]
    question = "After which step is it first not as you planned?"
    return Account(changes[-1], facts, question, run_around(changes[-1], [name]), is_a_trace=True)


def _count(item: Any, items: Any) -> int:
    return sum(same(item, other) for other in _entries(plain(items)).values())


def _untouched(record: Record, name: str, label: str, key: Any, item: Any) -> Account | None:
    """Say why no line has changed an item."""
    call = record.calls[-1]
    changers = [
        node for own in _names_for(call, name) for node in flow.changers(call.source.tree, own)
    ]
    if not changers:
        return _no_changer(call, name)
    at_hand = [turn for loop in call.loops for turn in loop.turns if _deals_with(turn, key, item)]
    is_in_a_loop = any(node in statements_in(loop.node) for loop in call.loops for node in changers)
    if is_in_a_loop and not at_hand:
        first = next(iter(_entries(plain(call.arguments[name].plain))), None)
        if account := contrasts.short_loop(call.loops[-1], is_first=_are_alike(key, first)):
            return account.after(f"No turn ever comes to {label}.")
    outcome = f"does not run, and {label} stays as it is."
    accounts = (building.skipped(record, run, changers, outcome) for run in (*at_hand, call.steps))
    return next(filter(None, accounts), None) or _passed_by(call, changers, label, item)


def _names_for(call: Call, name: str) -> list[str]:
    """Return the variables that have stood for an argument, or for one of its rows."""
    whole = call.arguments[name].thing
    things = [whole, *(row for row in _entries(whole).values() if type(row) in (list, dict))]
    pairs = (pair for step in call.steps for pair in step.before.items())
    return [*dict.fromkeys(own for own, shot in pairs if any(shot.thing is t for t in things))]


def _passed_by(call: Call, changers: list[ast.stmt], label: str, item: Any) -> Account | None:
    """The lines that change an argument have run, and left one of its items as it was."""
    if not (done := [step for step in call.steps if step.node in changers]):
        return None
    facts = [say.deed(done[-1]), f"That is the last change, and {label} is still what it was"]
    facts.append(f"at the start, `{say.shown(item)}`. Nothing ever deals with it.")
    return Account(done[-1], facts, "What is still to do by then?", run_around(done[-1]))


def _deals_with(turn: list[Step], key: Any, item: Any) -> bool:
    """Whether a turn looks up a key, or has that key or its item from its loop."""
    values = [value for step in turn for value in step.values]
    lookups = [value for value in values if isinstance(value.node, ast.Subscript)]
    keys = [value.part(getattr(value.node, "slice", None)) for value in lookups]
    own = [turn[0].before.get(ast.unparse(target)) for target in flow.targets(turn[0].node)]
    if any(shot and _are_alike(shot.plain, key) for shot in (*own, *(k and k.shot for k in keys))):
        return True
    looked_up = [value.shot for value in lookups] if key is _ABSENT else []
    items = [] if flow.counts(turn[0].node) else own
    return any(shot and _are_alike(shot.plain, item) for shot in (*looked_up, *items))


def _no_changer(call: Call, name: str) -> Account | None:
    for step in (step for step in call.steps if isinstance(step.node, ast.Delete)):
        if isinstance(target := step.node.targets[0], ast.Name):
            facts = [
                f"{say.capital(say.line_of(step))} deletes only the variable `{target.id}`.",
                f"That takes nothing out of `{name}`.",
            ]
            return Account(step, facts, f"How do you speak of one entry of `{name}`?")
    return None
