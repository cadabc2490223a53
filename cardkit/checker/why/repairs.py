"""Explain a failure from an edit that mends it: where do the two runs part, and with what values?

The student is told what their own code did there, and never what the edit was. This file speaks of
statements that are wrong or misplaced, `wrong_expressions.py` of their parts, and `gaps.py` of new
code.
"""

import ast
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, product

from cardkit.checker.search.laboratory import Laboratory
from cardkit.checker.search.program import Edit, EditKind
from cardkit.checker.search.record import (
    Record,
    Step,
    is_true,
    statements_in,
)
from cardkit.checker.why import conditions, flow, gaps, pictures, variables
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.mended_run import Runs, both_runs
from cardkit.checker.why.wrong_expressions import account_of_expression
from cardkit.common.wording import counted


def account_of_edit(lab: Laboratory, edit: Edit, failing: Record) -> Account | None:
    """Return None if the failing call never runs the code that the edit changes."""
    runs = both_runs(lab, edit, failing)
    explain = _EXPLAINERS.get(edit.kind, account_of_expression)
    account = (_overwriting(runs) or explain(runs)) if runs.steps else None
    if not account and edit.kind in (EditKind.INDENTATION, EditKind.ORDER, EditKind.KEYWORD):
        account = _skipped_line(runs) or _never_reached(runs)
    if not account:
        return None
    if (edit.kind.is_large or edit.kind is EditKind.SURPLUS) and account.step.test:
        account = conditions.with_remark(failing, account, only_if_odd=not edit.kind.is_large)
    place = "" if runs.part.is_statement else edit.source.quote(edit.node)
    facts = [*account.facts, "Your code has that slip more than once." * bool(edit.repeats)]
    return replace(account, facts=facts, place=account.place or place, idea=edit.kind.words)


def _simply(fault: str, question: str) -> Callable[[Runs], Account | None]:
    def explain(runs: Runs) -> Account | None:
        if not runs.part.is_statement:
            return account_of_expression(runs)
        step = runs.telling_step
        opening = f"{say.decision(step)} {say.consequence(step)}" if step.test else say.deed(step)
        opening = opening or say.capital(f"{say.when(step)}{say.line_of(step)} runs.")
        return Account(step, [opening, fault], question, pictures.run_around(step))

    return explain


def _overwriting(runs: Runs) -> Account | None:
    """An edit that drops an assignment, or sends it elsewhere, shows that it destroys a value."""
    node, kind = runs.part.statement.node, runs.edit.kind
    if not isinstance(node, ast.Assign):
        return None
    is_diverted = kind is EditKind.NAME and runs.part.node in ast.walk(node.targets[0])
    if not is_diverted and kind is not EditKind.REMOVAL:
        return None
    for step in runs.steps:
        is_a_flag = isinstance(node.value, ast.Constant) and isinstance(node.value.value, bool)
        if is_a_flag and step.changes and step.changes[0] in step.before and say.loop_around(step):
            fact = "So what an earlier turn has found is forgotten."
            question = "Once that has been found, may a later turn undo it?"
        elif isinstance(node.targets[0], ast.Subscript) and (fact := say.loss(step)):
            question = "Should this line replace the value, or build on it?"
        elif kind is EditKind.REMOVAL and (fact := say.loss(step)):
            question = "Does a later line still need that value?"
        else:
            continue
        return Account(step, [say.deed(step), fact], question, pictures.run_around(step))
    return None


def _removed(runs: Runs) -> Account | None:
    step = runs.telling_step
    if runs.part.is_statement and (leaves := say.early_exit(step)):
        facts = [say.deed(step), leaves, flow.why_it_ran(step)]
        return Account(step, facts, "Is the result known by then?", pictures.run_around(step))
    return _simply("That is what spoils the result.", "Why is this line needed?")(runs)


def _update(runs: Runs) -> Account | None:
    step = runs.telling_step
    if not step.call.has_returned and step is step.call.steps[-1]:  # It has updated nothing.
        return None
    if isinstance(step.node, ast.AugAssign):
        fault, question = "It adds to the old value, and does not replace it.", "Should it?"
    elif ast.unparse(step.node.value) in ("0", "''", "[]"):
        fault, question = "The old value is gone from then on.", "Does a later line still need it?"
    else:
        fault = "`=` replaces the old value, so all that was there before is lost."
        question = "Should this line replace the value, or build on it?"
    return Account(step, [say.deed(step), fault], question, pictures.run_around(step))


def _unused(runs: Runs) -> Account:
    step = runs.telling_step
    call = step.node.value
    is_printed = isinstance(call, ast.Call) and ast.unparse(call.func) == "print"
    value = step.value(call.args[0] if is_printed else call)
    fate = "prints" if is_printed else "works out"
    facts = [
        say.capital(f"{say.when(step)}{say.line_of(step)} {fate} `{value and value.shot}`,"),
        "but nothing returns that value or stores it.",
    ]
    return Account(step, facts, "Who needs it?", pictures.run_around(step))


def _keyword(runs: Runs) -> Account:
    step, node = runs.telling_step, runs.part.node
    if isinstance(node, ast.Break | ast.Continue):
        fault = "`break` leaves the whole loop, and `continue` only the present turn."
        question = "Should the loop go on from here?"
    elif len(runs.edit.changes) == 1:
        fault = "An `if` makes its test once. A `while` makes it again and again."
        question = "How often should this be tested?"
    elif runs.part.line.text.startswith("elif"):
        fault = "An `elif` is tried only when every test above it was false."
        question = "May more than one of these branches be needed?"
    else:
        fault = "This `if` starts afresh, so it is tried even after the branch above it has run."
        question = "May more than one of these branches run?"
    opening = f"{say.decision(step)} {say.consequence(step)}" if step.test else say.deed(step)
    return Account(step, [opening, fault], question, pictures.run_around(step))


def _moved(runs: Runs) -> Account | None:
    """Say under which loop or test a line stands, or does not, and what comes of that."""
    before = [outer.node for outer in runs.part.outwards()][1:]
    left = next((node for node in before if node not in runs.holders), None)
    joined = next((node for node in runs.holders if node not in before), None)
    step = runs.telling_step
    here = say.capital(say.line_of(step))
    if isinstance(left, ast.For | ast.While):
        facts = [
            f"{here} is inside the loop on {say.line_of(step, left)}, so it runs in every turn."
        ]
        repeated = [later for later in runs.steps[1:] if later.changes]
        step, question = (repeated or [step])[0], "How often should it run, and when?"
    elif isinstance(joined, ast.For | ast.While):
        return _outside_the_loop(runs, step, joined)
    elif isinstance(joined, ast.If):
        facts = [f"{here} is not under the `if` on {say.line_of(step, joined)}, so it runs however"]
        facts, question = [*facts, "that test comes out."], "When should it run?"
    elif left:
        return _skipped_line(runs)
    else:
        return _out_of_order(runs, step)
    facts += [] if step.test or isinstance(step.node, ast.For) else [say.deed(step)]
    return Account(step, facts, question, pictures.run_around(step))


def _outside_the_loop(runs: Runs, step: Step, node: ast.For | ast.While) -> Account:
    loops = [loop for loop in step.call.loops if loop.node is node]
    side = "before its first turn" if step.node.lineno < node.lineno else "after its last turn"
    facts = [
        f"{say.capital(say.line_of(step))} is outside the loop on {say.line_of(step, node)}, so it "
        f"runs only {side}, and not in each."
    ]
    if step.node.lineno < node.lineno and isinstance(step.node, ast.Assign):
        facts.append(f"`{ast.unparse(step.node.targets[0])}` is never set afresh.")
    picture = pictures.turns(loops[0], names=step.changes) if loops else []
    return Account(step, facts, "How often should this line run?", picture)


def _skipped_line(runs: Runs) -> Account | None:
    """The line stands under a test, and is needed also when that test keeps it from running."""
    holder, node = runs.part.above, runs.part.node
    if not isinstance(holder, ast.If):
        return None
    is_in_body = node in holder.body
    for step in runs.failing.steps:
        if step.node is holder and step.test and is_true(step.test) != is_in_body:
            line = say.line_of(step, node)
            branch = "this `if`" if is_in_body else "the other branch of this `if`"
            skipped = f"{say.capital(line)} belongs to {branch}, so it is skipped."
            question = f"Should {line} depend on that test?"
            facts = [say.decision(step), skipped]
            return Account(step, facts, question, pictures.run_around(step))
    return None


def _never_reached(runs: Runs) -> Account | None:
    """The edit puts a statement before one with which the call has ended."""
    part = runs.part
    earlier = [*statements_in(part.box[part.key - 1])] if part.is_statement and part.key else []
    ends = (call.steps[-1] for call in runs.failing.all_calls if call.has_returned)
    last = next((step for step in ends if step.node in earlier), None)
    if not last or runs.edit.kind is not EditKind.ORDER or not isinstance(last.node, ast.Return):
        return None
    line = say.line_of(last, part.node)
    facts = [
        say.deed(last),
        flow.why_it_ran(last),
        f"So {line} is never reached, and it is needed.",
    ]
    return Account(last, facts, "Which of the two should come first?", other=part.line)


def _out_of_order(runs: Runs, step: Step) -> Account | None:
    """Two neighbours are the wrong way round, so one works with a value too new or too old."""
    neighbour = runs.part.box[runs.part.key - 1]
    step = _first_true(runs, step)
    earlier = [other for other in step.call.steps if other.node is neighbour]
    first = next((other for other in earlier[::-1] if other.index < step.index), step)
    if not (first.changes or step.changes or (first.test and step.test)):
        return None
    is_unseen = first.changes and not any(flow.reads(step, name) for name in first.changes)
    if is_unseen and _is_turned_away(step):
        facts = [say.deed(first), say.decision(step), "That ends the call, but the change stays."]
        question = "Should such a call change anything?"
        return Account(first, facts, question, pictures.run_around(first), other=step)
    opening = say.decision(first) if first.test else say.deed(first)
    facts = [
        opening or say.capital(f"{say.line_of(step, neighbour)} comes first."),
        f"Only then does {say.line_of(step)} run, which {say.effect(step)}."
        if step.changes
        else f"Only then does {say.line_of(step)} run.",
        f"The order of {say.line_of(step, neighbour)} and {say.line_of(step)} is the cause.",
    ]
    question = "Which of the two needs a value that the other one changes?"
    return Account(step, facts, question, pictures.run_around(step), other=first)


def _is_turned_away(step: Step) -> bool:
    is_taken = step.test and is_true(step.test) and "self" in step.call.arguments
    return bool(is_taken) and isinstance(step.node.body[0], ast.Return)


def _first_true(runs: Runs, step: Step) -> Step:
    """The place of an `if` shows only when its branch runs."""
    if not step.test or is_true(step.test):
        return step
    return next((later for later in runs.steps if later.test and is_true(later.test)), step)


def _never_updated(runs: Runs) -> Account | None:
    """The edit adds a line that changes a variable."""
    name, step = runs.edit.subject, runs.steps[-1]
    loop = say.loop_around(step)
    if name not in step.before:
        return None
    if not loop:
        facts = [f"`{name}` is `{step.before[name]}` before the call `{step.call}`, and after it."]
        facts.append(f"No line that this call runs changes `{name}`.")
        return Account(step, facts, f"What should become of `{name}` here?", place=name)
    changers = flow.changers(loop.node, name)
    stored = {ast.unparse(target) for node in changers for target in flow.targets(node)}
    if step.before[name].is_node and name not in stored:
        fact = f"No line of the loop on {say.line_of(loop.start)} moves `{name}` to another node."
        facts = [fact, "So every turn works on the same one."]
        picture = pictures.turns(loop, step, [name])
        return Account(loop.start, facts, f"When should `{name}` move on?", picture, place=name)
    if changers:
        return _never_reset(runs, name)
    readers = (inner for turn in loop.turns[::-1] for inner in turn if flow.reads(inner, name))
    step = next(readers, step)
    facts = [
        f"`{name}` is `{loop.start.before.get(name)}` in every turn, since nothing in the loop on",
        f"{say.line_of(loop.start)} changes it.",
        say.decision(step) if step.test else "",
    ]
    question = f"When should `{name}` change, and to what?"
    return Account(step, facts, question, pictures.turns(loop, step, [name]), place=name)


def _never_reset(runs: Runs, name: str) -> Account | None:
    """Find the first step that works with a value which the mended run has set back."""
    nodes = {step.node for step in runs.failing.steps}
    mended = [step for step in runs.mended.steps if step.node in nodes]
    for step, other in zip(runs.failing.steps, mended, strict=False):
        old, new = step.before.get(name), other.before.get(name)
        if (
            old
            and new
            and old.whole != new.whole
            and (flow.reads(step, name) or name in step.changes)
        ):
            return variables.left_from_before(step, name) or _out_of_date(runs, step, name)
    return None


def _out_of_date(runs: Runs, reader: Step, name: str) -> Account | None:
    """A variable keeps what an earlier turn has stored, past the step that should set it back."""
    due = next((step for step in runs.steps[::-1] if step.index < reader.index), None)
    earlier = flow.steps_before(runs.failing, due, name)[::-1] if due else []
    if not due or not (store := next((step for step in earlier if name in step.changes), None)):
        return None
    facts = [
        say.deed(store),
        f"Nothing sets that back when {say.line_of(due)} runs later, so it is out of date by the",
        f"time that {say.line_of(reader)} reads it.",
    ]
    question = f"When should `{name}` be set back?"
    return Account(due, facts, question, pictures.run_around(due, [name]), name, other=store)


def _left_over(runs: Runs) -> Account | None:
    """The edit repeats some work of a loop after its end."""
    loop = next(loop for loop in runs.steps[0].call.loops if loop.node is runs.part.node)
    name = runs.edit.subject
    return variables.left_over(loop, name) if name in loop.last.after else None


def _goes_on(runs: Runs) -> Account | None:
    """The edit ends a loop. Show a turn before the last, if possible one whose line runs again."""
    loops = {step: loop for step in runs.steps if (loop := say.loop_around(step))}
    later = {step: loop.turns[loop.turn_of(step) :] for step, loop in loops.items()}
    steps = [step for step in later if later[step]]
    again = (step for step in steps if any({*turn} & {*loops} for turn in later[step]))
    if not (step := next(chain(again, steps), None)):
        return None
    facts = [
        say.deed(step) or (say.decision(step) if step.test else ""),
        f"The loop does not stop there. It goes on for {counted(len(later[step]), 'more turn')},",
        "and so spoils the result.",
    ]
    question = "Is there anything left to do by then?"
    return Account(step, facts, question, pictures.run_around(step))


def _also_after_the_if(runs: Runs) -> Account | None:
    """The edit puts the rest of a turn under an `else`."""
    test = runs.part.box[runs.part.key - 1]
    for step in runs.steps:
        earlier = (other for other in step.call.steps[::-1] if other.index < step.index)
        asked = next(other for other in earlier if other.node is test)
        if asked.test and is_true(asked.test):
            facts = [
                say.decision(asked),
                f"But {say.line_of(step)} is under no `else`, so it runs in that turn too, and",
                f"{say.effect(step)}." if say.effect(step) else "it should not.",
            ]
            question = "Should that happen in every turn?"
            return Account(step, facts, question, pictures.run_around(step))
    return None


def _past_the_test(runs: Runs) -> Account | None:
    """The edit ends the loop once a test is false."""
    for step in (step for step in runs.steps if step.test and not is_true(step.test)):
        facts = [
            say.decision(step),
            "The loop does not stop there, so later turns spoil the result.",
        ]
        question = "Is there anything left to do by then?"
        return Account(step, facts, question, pictures.run_around(step))
    return None


def _not_started_again(runs: Runs) -> Account | None:
    """The edit gives an `if` an `else`, which sets a variable back."""
    name = runs.edit.subject
    for step in (step for step in runs.steps if step.test and not is_true(step.test)):
        if name in step.before and step.before[name].plain:
            facts = [
                say.decision(step),
                f"`{name}` then stays `{step.before[name]}`, so it carries on across that turn.",
            ]
            question = f"What should become of `{name}` in such a turn?"
            return Account(step, facts, question, pictures.run_around(step, [name]))
    return None


def _read_too_late(runs: Runs) -> Account | None:
    """The edit gives a line some variables as they were before an earlier line changed them."""
    spares = {ast.unparse(box[key]): spare for box, key, spare in runs.edit.changes[:-1]}
    theirs = (step for step in runs.mended.steps if step.node is runs.steps[0].node)
    for (step, mended), name in product(zip(runs.steps, theirs, strict=False), spares):
        old, now = mended.before.get(spares[name]), step.before.get(name)
        if not old or not now or old.whole == now.whole:
            continue
        earlier = flow.steps_before(runs.failing, step, name)[::-1]
        changes = (other for other in earlier if name in other.changes and name in other.before)
        if change := next((s for s in changes if s.before[name].whole == old.whole), None):
            facts = [
                say.capital(f"{say.when(step)}{say.line_of(step)} reads `{name}` when it is"),
                f"already `{now}`. It needs the `{old}` that was there before",
                f"{say.line_of(change)} changed it.",
            ]
            question = "How can the old value be kept, or be used sooner?"
            return Account(step, facts, question, other=change)
    return None


def _nesting(runs: Runs) -> Account:
    step, inner = runs.steps[0], runs.part.node.body[0]
    facts = [
        f"The loops on {say.line_of(step)} and {say.line_of(step, inner)} are the wrong way round.",
        f"The one over `{say.text_of(inner.iter, step)}` has all its turns in each turn of the",
        f"one over `{say.text_of(step.node.iter, step)}`.",
    ]
    return Account(step, facts, "Which of the two should move on more slowly?")


_EXPLAINERS: dict[EditKind, Callable[[Runs], Account | None]] = {
    EditKind.INDENTATION: _moved,
    EditKind.ORDER: _moved,
    EditKind.KEYWORD: _keyword,
    EditKind.UPDATE: _update,
    EditKind.UNUSED: _unused,
    EditKind.REMOVAL: _removed,
    EditKind.COPY: _simply(
        "That only moves the name to a new value. The caller's own stays as it was.",
        "How can the caller's value itself be changed?",
    ),
    EditKind.NO_UPDATE: _never_updated,
    EditKind.LEFT_OVER: _left_over,
    EditKind.NO_BREAK: _goes_on,
    EditKind.NO_ELSE: _also_after_the_if,
    EditKind.NO_EXIT: _past_the_test,
    EditKind.NO_RESET: _not_started_again,
    EditKind.NESTING: _nesting,
    EditKind.TOO_LATE: _read_too_late,
    EditKind.NO_GUARD: gaps.unguarded,
    EditKind.NO_FILTER: gaps.unfiltered,
    EditKind.UNPREPARED: gaps.unprepared,
    EditKind.NO_CASE: gaps.missing_step,
    EditKind.NO_STEP: gaps.missing_step,
}
