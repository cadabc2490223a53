"""Explain a wrong sum, or a wrong state of an object, by the one item or step that spoils it.

The case has been shrunk until it comes out right without that piece. So the two right results show
what the piece should do, and the two records show what the student's code does with it.
"""

import ast
from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import Any

from cardkit.checker.search.record import Record, Step
from cardkit.checker.search.variations import Piece
from cardkit.checker.why import building, flow, objects, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.runner.values import same

_MOST_DEEDS = 2


def gatherers(record: Record) -> list[str]:
    """Return the attributes that a method only reads off, or else a result's running total."""
    result, trial = record.calls[-1].result, record.trial
    if not result:
        return []
    if trial.case.steps:
        steps = result.step.call.steps
        if any(step.changes for step in steps if not step.is_turn):
            return []
        values = (result, *(step.test for step in steps if step.test))
        return [*dict.fromkeys(chain.from_iterable(map(objects.attributes_behind, values)))]
    if {*map(type, trial.stage.difference(trial))} != {int}:
        return []
    named = (value for value in result.step.values if value.shot.whole == result.shot.whole)
    names = (ast.unparse(value.node) for value in named)
    tree = result.step.call.source.tree
    return [name for name in names if any(map(flow.adds_on, flow.changers(tree, name)))][:1]


def account_of_piece(record: Record, without: Record, piece: Piece) -> Account | None:
    """`without` is the record of the smaller case, which passes."""
    before, names = without.trial.stage.difference(without.trial)[1], gatherers(record)
    fault = _what_it_should_do(before, *record.trial.stage.difference(record.trial))
    account = _what_it_does(record, _further_steps(record, without), names) if names else None
    if not (fault and account):
        return None
    opening = f"Without {piece.words}, your result is right: `{say.shown(before)}`. That"
    opening = say.capital(piece.words) if piece.is_the_only_one else f"{opening} {piece.unit}"
    account = replace(account, facts=[opening, fault, *account.facts], is_a_trace=False)
    if not record.trial.case.steps:
        return replace(account, question=f"When should `{names[0]}` change, and by how much?")
    result = record.calls[-1].result
    assert result
    if ast.unparse(result.node) in names:
        return replace(account, question="What should that step leave in the object?")
    returned = f"`{result.step.call}` then returns {say.text_and_value(result)}."
    facts = [*account.facts, returned, meaning_in(result.node, result.step)]
    question = "Does the object keep all that this result needs, and is it used rightly?"
    return replace(account, facts=facts, question=question, other=result.step)


def _what_it_should_do(before: Any, got: Any, wanted: Any) -> str:
    if -1 in (before, wanted):  # That may stand for no answer.
        return ""
    if type(before) is type(got) is type(wanted) is int:
        right, own = say.amount(wanted - before), say.amount(got - before, "s")
        return f"should {right}, and in your code it {own}."
    if same(got, before):
        return "should change the result, and in your code it does not."
    return "should make no difference to the result." * same(wanted, before)


def _what_it_does(record: Record, steps: list[Step], names: list[str]) -> Account | None:
    """Tell what the further `steps` of a run do to some variables, or why they do nothing."""
    deeds = [step for step in steps if any(flow.may_change(step.node, name) for name in names)]
    if deeds:
        shown = deeds if len(deeds) <= _MOST_DEEDS else deeds[-1:]
        facts = [words for step in shown for words in (say.deed(step), flow.why_it_ran(step))]
        facts.insert(0, f"Your code makes {len(deeds)} changes for it." * (shown != deeds))
        picture = pictures.run_around(deeds[-1], names)
        return Account(deeds[-1], [*dict.fromkeys(facts)], "", picture, other=shown[0])
    if not steps:
        return _no_further_turn(record)
    call = steps[0].call
    own = [step for step in steps if step.call is call]
    changers = [node for name in names for node in flow.changers(call.source.tree, name)]
    unrun = [node for node in changers if node.lineno > own[0].node.lineno]
    if changers or not record.trial.case.steps:
        return building.skipped(record, own, unrun, "does not run.")
    return Account(own[-1], [f"No line of `{call.name}` changes {say.some(names)}."], "")


def _no_further_turn(record: Record) -> Account | None:
    for loop in record.calls[-1].loops[:1]:
        if items := loop.start.value(getattr(loop.node, "iter", None)):
            fact = f"The loop on {say.line_of(loop.start)} goes over {say.quoted(items)}, and"
            return Account(loop.start, [fact, "has no more turns than without it."], "")
    return None


def _further_steps(record: Record, without: Record) -> list[Step]:
    """Return the steps of a run that the smaller one lacks, leaving out a last call of a method."""
    known, further = Counter(map(_signature, without.steps)), list[Step]()
    end = record.calls[-1].steps[0].index if record.trial.case.steps else None
    for step in record.steps[:end]:
        known[signature := _signature(step)] -= 1
        further += [step] * (known[signature] < 0)
    return further


def _signature(step: Step) -> object:
    """Return a step's statement, its method's call, its test's outcome, and its loops' items."""
    loops = (loop for loop in step.call.loops if loop.turn_of(step))
    names = (ast.unparse(target) for loop in loops for target in flow.targets(loop.node))
    items = (step.before[name] for name in names if name in step.before)
    call = str(step.call) if "self" in step.call.arguments else ""
    outcome = step.test and say.truth(step.test)
    return step.node, call, outcome, *(shot.whole for shot in items if not shot.is_mutable)
