"""Explain a loop or a recursion that does not end, by what stays the same and what does not."""

import ast
from collections.abc import Sequence
from itertools import groupby, pairwise

from cardkit.checker.diagnosis import Depth, general_cause
from cardkit.checker.search.record import Call, Loop, Record, Step, statements_in
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.runner.source import Line

ENDLESS_LOOP = general_cause("endless-loop", depth=Depth.SYMPTOM)
ENDLESS_RECURSION = general_cause("endless-recursion", depth=Depth.SYMPTOM)
_LEAST_TURNS, _SHOWN = 4, 4


def endless_loop(record: Record) -> Account | None:
    """Speak of the loop that is still running, and has had the most turns."""
    waiting = (call for call in record.all_calls if not call.has_returned)
    running = [loop for call in waiting for loop in call.loops if loop.last is call.steps[-1]]
    loop = max(running, key=lambda loop: len(loop.turns), default=None)
    # The record may be cut short in an earlier loop, which is only long.
    is_reached = any(other.start.line in record.trial.run.lines for other in running)
    if not loop or len(loop.turns) < _LEAST_TURNS or (record.trial.run.lines and not is_reached):
        return None
    if isinstance(loop.node, ast.For):
        facts = [f"The loop on {say.line_of(loop.start)} never runs out of items."]
        return _account(loop, facts, "Does it add to what it goes over?")
    tested = flow.names_read(loop.node.test)
    names = [name for name in loop.turns[-2][0].before if name.rpartition(".")[2] in tested]
    if not names:
        facts = [say.decision(step) for step in loop.turns[-2][1:] if step.test][:1]
        facts.append("Only a `break` or a `return` can end this loop, and none is ever reached.")
        return _account(loop, facts, "What should end it?")
    settled = _settled_from(loop, names)
    return _on_the_move(loop, names) if settled is None else _stuck(loop, names, settled)


def _account(
    loop: Loop,
    facts: list[str],
    question: str,
    names: Sequence[str] = (),
    other: Line | None = None,
    settled: int = 0,
) -> Account:
    picture = pictures.turns(loop, names=names, most=min(settled, 3) + 3)
    return Account(loop.start, facts, question, picture, other=other, cause=ENDLESS_LOOP)


def _on_the_move(loop: Loop, names: list[str]) -> Account | None:
    """The test's variables change, but never so as to end the loop."""
    for step in (step for turn in loop.turns[-2::-1] for step in turn):
        for name in (name for name in names if name in step.changes):
            values = groupby(str(turn[0].before.get(name)) for turn in loop.turns)
            course = say.some((value for value, _ in values), _SHOWN)
            facts = [f"From turn to turn, `{name}` is {course}. The test {_test(loop)} stays true."]
            question = f"Does {say.line_of(step)} bring `{name}` to a value that ends the loop?"
            return _account(loop, facts, question, names, step.line)
    return None


def _stuck(loop: Loop, names: list[str], settled: int) -> Account:
    test = loop.turns[-2][0].test
    assert test
    since = f"From turn {settled + 1} on" if settled else "In every turn"
    state = say.holdings(say.operands(test) or [test])
    reason, line = _why_stuck(loop, names)
    facts = [f"{since}, {state}. So the test {_test(loop)} stays true.", reason]
    question = "What must change for the loop to end, and which line should change it?"
    return _account(loop, facts, question, names, line, settled)


def _test(loop: Loop) -> str:
    return f"`{say.text_of(loop.node.test, loop.start)}`"


def _settled_from(loop: Loop, names: list[str]) -> int | None:
    """Return the index of the turn from which some variables stay as they are, if they do."""
    states = [[str(turn[0].before.get(name)) for name in names] for turn in loop.turns]
    moves = [index for index, (one, other) in enumerate(pairwise(states), 1) if one != other]
    settled = moves[-1] if moves else 0
    return settled if settled < len(states) - 2 else None


def _why_stuck(loop: Loop, names: list[str]) -> tuple[str, Line | None]:
    """Find the line that was meant to change one of the test's variables."""
    turn, source = loop.turns[-2], loop.start.call.source
    later = (node for node in statements_in(source.tree) if node.lineno > loop.node.lineno)
    updates = [node for node in later if set(names) & set(_targets(node))]
    for step in turn[::-1]:
        if step.node in updates:
            return _in_vain(loop, step, names), step.line
    if updates:
        line = source.line(updates[0].lineno)
        return f"Line {line.number} would change that, but {_obstacle(loop, updates[0])}.", line
    changed = [*dict.fromkeys(name for step in turn for name in _targets(step.node) + step.changes)]
    return f"The loop changes {f'only {say.some(changed)}' if changed else 'nothing'}.", None


def _in_vain(loop: Loop, step: Step, names: list[str]) -> str:
    name = next(name for name in _targets(step.node) if name in names)
    value = step.value(step.node.value)
    origin = f", from {say.quoted(value)}" if value and say.is_named(value) else ""
    sets = f"{say.line_of(step)} sets `{name}` to `{step.after[name]}` each time{origin}."
    reason = "" if step.node in loop.node.body else flow.why_it_ran(step)
    return f"{say.capital(sets)} {reason}".strip()


def _obstacle(loop: Loop, update: ast.stmt) -> str:
    """Say what keeps each turn from a statement."""
    turn = loop.turns[-2]
    if update.lineno > loop.node.end_lineno:
        return "it is outside the loop"
    if isinstance(turn[-1].node, ast.Continue):
        return f"`continue` on {say.line_of(turn[-1])} jumps past it"
    reason = flow.why_it_did_not_run(turn[1:], update) if turn[1:] else None
    if reason and (test := reason[1].test):
        return f"the test on {say.line_of(test.step)} is {say.truth(test)} each time"
    return "it never runs"


def _targets(node: ast.AST) -> list[str]:
    return [] if isinstance(node, ast.For) else [*map(ast.unparse, flow.targets(node))]


def endless_recursion(record: Record) -> Account | None:
    """Speak of the chain of calls that wait for each other."""
    waiting = [call for call in record.all_calls if not call.has_returned]
    chain = [call for call in waiting if call.name == waiting[-1].name]
    if len(chain) < _LEAST_TURNS or not (step := chain[-2].caller):
        return None
    test, line = next((step for step in chain[-2].steps if step.test), None), say.line_of(step)
    if not test and any(isinstance(node, ast.IfExp) for node in ast.walk(step.node)):
        return None
    if not test:
        fault = f"No `if` stands before the call on {line}, so no base case can stop them."
        question = "For which values is the answer known without another call?"
    elif str(chain[-1]) == str(chain[-2]):
        fault, test = f"{say.capital(line)} passes on the very values that it was given.", None
        question = "Should something be smaller each time, or is this a case to end the calls at?"
    else:
        fault = _never_stops(chain, test)
        question = "Do the calls come closer to a case that ends them, and do they hit it?"
    facts = [f"The calls are {say.some(chain, _SHOWN)}.", fault]
    return Account(step, facts, question, other=test, cause=ENDLESS_RECURSION)


def _never_stops(chain: list[Call], test: Step) -> str:
    tests = [step.test for call in chain for step in call.steps if step.node is test.node]
    outcomes = {say.truth(value) for value in tests if value}
    about = f"The test `{say.text_of(test.node.test, test)}` on {say.line_of(test)}"
    if len(outcomes) > 1:
        return f"{about} changes, but the call goes on to make another all the same."
    return f"{about} is {outcomes.pop()} in every one of them."
