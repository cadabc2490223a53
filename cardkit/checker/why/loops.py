"""Find a loop whose turns do not fit together: it starts, adds or ends at the wrong moment."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from cardkit.checker.search.record import Loop, Record, statements_in
from cardkit.checker.why import flow, pictures, variables
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account


def ill_timed(record: Record) -> Iterator[Account]:
    """Yield an account of each such loop. Any of them may be harmless."""
    for find in (_inner_loop_used_up, _last_piece, _for_each_miss):
        yield from find(record)


def _inner_loop_used_up(record: Record) -> Iterator[Account]:
    """An inner `while` runs in the first turn of its outer loop only, as its counter stays put."""
    for call in record.all_calls:
        for first, second in pairwise(loop for loop in call.loops if loop.start.test):
            is_used_up = second.node is first.node and not second.turns
            for name in _counters(first) if is_used_up else ():
                if account := variables.left_from_before(second.start, name):
                    idle = f"So the loop on {say.line_of(second.start)} has no turn this time."
                    yield replace(account, facts=[*account.facts, idle])


def _counters(loop: Loop) -> Iterator[str]:
    """Yield the numbers that a `while` tests and alone changes, if they start outside any loop."""
    call = loop.start.call
    moved = {name for turn in loop.turns for step in turn for name in step.changes}
    for name in sorted(moved & flow.names_read(loop.node.test) & loop.start.before.keys()):
        stores = flow.changers(call.source.tree, name)
        is_counted = len(stores) == 2 and type(loop.start.before[name].thing) is int
        if is_counted and not any(flow.holders(call, stores[0])):
            yield name


def _last_piece(record: Record) -> Iterator[Account]:
    """A loop gathers one piece after another in a variable, and nothing reads the last of them."""
    for loop in (
        loop for call in record.all_calls for loop in call.loops if loop.start.test is None
    ):
        lines = [*statements_in(loop.node)]
        for name, shot in loop.last.after.items():
            starts = (n.value for n in lines if type(n) is ast.Assign and flow.may_change(n, name))
            is_emptied = any(ast.unparse(start) in ("''", "[]") for start in starts)
            grown = [step for turn in loop.turns for step in turn if name in step.changes]
            if is_emptied and shot.plain and grown and name in loop.start.before:
                later = (step for step in loop.start.call.steps if step.index > grown[-1].index)
                if not any(flow.reads(step, name) for step in later):
                    yield variables.left_over(loop, name)


def _for_each_miss(record: Record) -> Iterator[Account]:
    """An inner loop adds one and the same piece again and again, as if one test settled it."""
    got, wanted = record.trial.value, record.trial.expected
    if not (type(got) is type(wanted) in (list, str) and len(got) > len(wanted)):
        return
    for loop in (loop for loop in record.calls[-1].loops if say.loop_around(loop.start)):
        items = {*map(ast.unparse, flow.targets(loop.node))}
        steps = [step for turn in loop.turns for step in turn if step.changes and not step.is_turn]
        for first, again in pairwise(steps):
            guard = flow.guard_of(again)
            is_tested = guard and items & flow.names_read(guard.node.test)
            is_same = first.node is again.node and not items & flow.names_read(again.node)
            if is_tested and is_same and type(again.after[again.changes[0]].thing) is type(got):
                facts = [
                    say.deed(again),
                    f"It stands inside the loop on {say.line_of(loop.start)}, so it runs for each",
                    f"`{min(items)}` that gets there, and not once when all have been tried.",
                ]
                question = "When is it first known whether this belongs in the result?"
                yield Account(again, facts, question, pictures.run_around(again))
