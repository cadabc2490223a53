"""Explain a result in which one list stands in two places, or changes after it was put there."""

import ast
from collections.abc import Iterator

from cardkit.checker.search.record import Record, Step, Value
from cardkit.checker.why import flow
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.pictures import run_around
from cardkit.runner.values import plain, same


def shared_lists(record: Record) -> Iterator[Account]:
    """To fill a list that is in its place is harmless. To empty it, or to use it again, is not."""
    stores: dict[int, Value] = {}
    for step in record.calls[-1].steps:
        for first in stores.values():
            name = ast.unparse(first.node)
            is_emptied = name in step.changes and not step.after[name].plain
            if is_emptied and step.after[name].thing is first.shot.thing:
                yield _account(first, step, f"{say.deed(step)} So it is emptied there too.")
        yield from _one_for_all_keys(step)
        yield from _one_for_two_names(step)
        if value := _stored_list(step):
            first = stores.setdefault(id(value.shot.thing), value)
            is_again = first is not value and _place(first.step) != _place(step)
            if is_again and not same(plain(first.shot.plain), plain(first.shot.thing)):
                again = say.capital(
                    f"{say.when(step)}{say.line_of(step)} stores the same list again."
                )
                yield _account(first, step, f"{again} So both places show every change to it.")


def _one_for_all_keys(step: Step) -> Iterator[Account]:
    for value in step.values:
        match value.node:
            case ast.Call(ast.Attribute(attr="fromkeys"), [_, ast.List() | ast.Dict() as shared]):
                facts = [
                    f"On {say.line_of(step)}, `fromkeys` stores one and the same",
                    f"`{say.text_of(shared, step)}` under every key. So they all show each change.",
                ]
                yield Account(step, facts, "How can each key get one of its own?")


def _one_for_two_names(step: Step) -> Iterator[Account]:
    """`a = b = []` makes one list, and later lines change it under both names."""
    names = [ast.unparse(target) for target in getattr(step.node, "targets", ())]
    value = step.value(getattr(step.node, "value", None)) if len(names) == 2 else None
    later = (other for other in step.call.steps if other.index > step.index)
    is_shared = any({*names} <= {*other.changes} for other in later)
    if value and type(value.shot.thing) in (list, dict) and is_shared:
        facts = [
            f"{say.capital(say.line_of(step))} gives one and the same value two names. So each",
            f"change to `{names[0]}` is a change to `{names[1]}` as well.",
        ]
        yield Account(step, facts, "How can each get one of its own?")


def _stored_list(step: Step) -> Value | None:
    """Return a variable's list, if a step puts that inside another list or a dictionary."""
    match step.node:
        case ast.Assign(targets=[ast.Subscript()], value=ast.Name() as name):
            pass
        case ast.Expr(ast.Call(func=ast.Attribute(attr="append"), args=[ast.Name() as name])):
            pass
        case _:
            return None
    value = step.value(name)
    return value if value and type(value.shot.thing) is list else None


def _place(step: Step) -> object:
    key = step.value(getattr(next(iter(flow.targets(step.node)), None), "slice", None))
    return key.shot.whole if key else step


def _account(first: Value, step: Step, sequel: str) -> Account:
    stores = f"{say.line_of(first.step)} stores {say.quoted(first)} itself, and no copy of it."
    question = "How can each place get a list of its own?"
    return Account(
        step, [say.capital(stores), sequel], question, run_around(step), other=first.step
    )
