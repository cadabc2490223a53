"""Explain an error by the value that it stumbled on, and by where that value came from."""

import ast
import re

from cardkit.checker.diagnosis import general_cause
from cardkit.checker.search.record import Record, Step, Value
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.common.wording import counted
from cardkit.runner.error_meanings import WRONG_NUMBER_OF_VALUES
from cardkit.runner.errors import Crash
from cardkit.runner.values import kind_of

ITEM_AS_POSITION = general_cause("item-as-position")
UNPACKS_A_KEY = general_cause("unpacks-a-key")
MISSING_SELF = general_cause("missing-self")
_OF_SPECIAL_CASES = ("IndexError", "ValueError", "ZeroDivisionError")
_NO_TEST = (
    "This line works in other calls, and no test keeps a case like this one away from it. "
    "What should happen in such a case?"
)


def misuse(record: Record, crash: Crash) -> Account | None:
    """Return an account of an error that can have only one cause."""
    step = _failing_step(record)
    if not step:
        return None
    if account := _without_self(step, crash) or _never_stored(record, step, crash):
        return account
    operands = _failed_operands(step, crash)
    if crash.kind == "IndexError" and len(operands) == 2 and is_an_item(record, *operands):
        return item_as_position(*operands)
    if crash.kind == "KeyError" and len(operands) == 2:
        return _other_capitals(*operands)
    if crash.kind == "ValueError" and isinstance(step.node, ast.For) and len(step.values) == 1:
        items = step.values[0]
        if isinstance(items.shot.thing, dict):
            facts = [
                f"{say.quoted(items)} is a dictionary, and a loop over one gets only its keys."
            ]
            return Account(
                step, facts, "How do you get each key with its value?", cause=UNPACKS_A_KEY
            )
    return _too_many_or_few(step) if "values to unpack" in crash.message else None


def _other_capitals(entries: Value, key: Value) -> Account | None:
    keys = entries.shot.plain if type(entries.shot.plain) is dict else ()
    wanted = str(key.shot.plain).lower()
    for other in (other for other in keys if type(other) is str and other.lower() == wanted):
        facts = [
            f"{say.quoted(entries)} has the key `{say.shown(other)}`, but {say.holdings([key])}.",
            "To Python, a capital is another letter than a small one.",
        ]
        if type(key.shot.plain) is str:
            return Account(key.step, facts, "Should capitals make a difference here?")
    return None


def _too_many_or_few(step: Step) -> Account | None:
    names, items = flow.targets(step.node), step.value(getattr(step.node, "value", None))
    if not items or not say.is_named(items) or not isinstance(items.shot.plain, list | tuple):
        return None
    size = counted(len(items.shot.plain), "item")
    facts = [
        f"{say.quoted(items)} is `{items.shot}` here, which has {size}.",
        f"This line works only when there are exactly {len(names)}.",
    ]
    return Account(step, facts, "Must there always be that many?")


def _without_self(step: Step, crash: Crash) -> Account | None:
    """A method uses a bare name for an attribute of its object, or for another method."""
    name, owner = crash.expression, step.call.arguments.get("self")
    if crash.kind not in ("NameError", "UnboundLocalError") or not owner:
        return None
    if held := step.before.get(f"self.{name}"):
        facts = [
            f"`{name}` alone would be a variable of this one call. The object does hold a",
            f"`{name}`, which is `{held}`.",
        ]
        question = "How does a method reach what its object holds?"
    elif name in vars(type(owner.thing)):
        facts = [f"`{name}` belongs to the class, so Python does not find it by that name alone."]
        question = "How does a method reach the other parts of its object?"
    else:
        return None
    return Account(step, facts, question, cause=MISSING_SELF)


def _never_stored(record: Record, step: Step, crash: Crash) -> Account | None:
    """An attribute is missing, because a line has stored into a variable of the same name."""
    owner, _, name = crash.expression.partition(".")
    if crash.kind != "AttributeError" or owner != "self":
        return None
    for other in (other for other in record.steps if other.call.name == "__init__"):
        if name in map(ast.unparse, flow.targets(other.node)):
            facts = [
                f"Nothing has been stored in `self.{name}`. {say.capital(say.line_of(other))}",
                f"stores into `{name}`, which is a variable of that one call.",
            ]
            question = "What must stand on the left of `=`, if the object is to keep a value?"
            return Account(other, facts, question, other=step, cause=MISSING_SELF)
    return None


def bad_operand(
    record: Record, crash: Crash, works_otherwise: bool = False, is_asked: bool = False
) -> Account | None:
    """Say where the likeliest culprit has come from, and the operands if the error has not.

    If the line `works_otherwise`, its fault is only that this case gets to it. The verdict may
    have said so already, and what should happen then `is_asked`.
    """
    step = _failing_step(record)
    named = [v for v in _failed_operands(step, crash) if say.is_named(v)] if step else []
    if not step or not named or re.search(WRONG_NUMBER_OF_VALUES, crash.message):
        return None
    for made in (flow.origin(record, value) for value in named if value.shot.thing is None):
        if not made.call and (meaning := meaning_in(made.node, made.step)):
            facts = [f"{say.quoted(made)} on {say.line_of(made.step)} gives `None`.", meaning]
            return Account(made.step, facts, "What should happen in that case?", other=step)
    source, earlier = _origin_of(record, _suspects(record, named, crash), crash)
    facts = [_unsaid(named, crash), source]
    if works_otherwise and crash.kind in _OF_SPECIAL_CASES:
        if earlier and not flow.names_read(earlier.node):  # A fixed start is no cause.
            facts, earlier = facts[:1], None
        facts.append(_NO_TEST * (not is_asked and "?" not in crash.meaning))
    if not any(facts):
        return None
    return Account(step, facts, "", pictures.run_around(step), other=earlier)


def _origin_of(record: Record, suspects: list[Value], crash: Crash) -> tuple[str, Step | None]:
    """Say where the first suspect comes from. That a list has started empty is no fault."""
    for words, step in (_used_up(record, v) or flow.provenance(record, v) for v in suspects):
        is_a_start = step and ast.unparse(getattr(step.node, "value", None) or step.node) == "[]"
        if words and not (is_a_start and crash.kind == "IndexError"):
            return words, step
    return "", None


def _used_up(record: Record, value: Value) -> tuple[str, Step] | None:
    """Say so if a variable is `None` because an earlier loop has walked it to the end."""
    step = flow.setter(record, value) if value.shot.thing is None else None
    loop = step and say.loop_around(step)
    if not step or not loop or loop.last.index >= value.step.index or loop.turn_of(value.step):
        return None
    if not loop.last.test or not flow.reads(loop.last, ast.unparse(value.node)):
        return None
    moved = f"The loop on {say.line_of(loop.start)} has moved {say.quoted(value)} on until it was"
    return f"{moved} `None`, and nothing has put it back since.", step


def _unsaid(operands: list[Value], crash: Crash) -> str:
    """Give the operands that the meaning of the error does not."""
    unsaid = [value for value in operands if say.quoted(value) not in crash.meaning]
    if not unsaid or (crash.cause and crash.kind in ("IndexError", "KeyError")):
        return ""
    state = ", and ".join(f"{say.quoted(value)} is {_kind_and_value(value)}" for value in unsaid)
    return say.capital(f"{say.when(unsaid[0].step)}{state}.")


def _suspects(record: Record, operands: list[Value], crash: Crash) -> list[Value]:
    """Return the values whose origin may explain an error, the likeliest first."""
    if nothing := [value for value in operands if value.shot.thing is None]:
        return nothing
    if crash.kind == "KeyError" or re.search("argument|item assignment|function", crash.message):
        return []
    if crash.kind == "IndexError":
        index = operands[-1]
        return [index, *say.operands(index)] if operands[0].shot.plain else operands[:1]
    is_joining, wanted = "concatenate" in crash.message, type(record.trial.expected)
    return sorted(operands[:: -1 if is_joining else 1], key=lambda v: type(v.shot.thing) is wanted)


def _kind_and_value(value: Value) -> str:
    kind = kind_of(value.shot.thing)
    return kind if "`" in kind else f"`{value.shot}`"


def _failing_step(record: Record) -> Step | None:
    broken = [call for call in record.all_calls if not call.has_returned]
    return broken[-1].steps[-1] if broken else None


def _failed_operands(step: Step, crash: Crash) -> list[Value]:
    """Return the values that the failing expression was given."""
    nodes = [node for node in ast.walk(step.node) if isinstance(node, ast.expr | ast.stmt)]
    quote = step.call.source.quote
    node = next((node for node in nodes[::-1] if quote(node) == crash.expression), None)
    parts: list[ast.AST | None] = list(ast.iter_child_nodes(node)) if node else []
    if isinstance(node, ast.Call):
        is_about_the_owner = re.search("has no attribute", crash.message)
        parts = [getattr(node.func, "value", None), *([] if is_about_the_owner else node.args)]
    values = (step.value(part) for part in parts)
    return [value for value in values if value and not callable(value.shot.thing)]


def is_an_item(record: Record, whole: Value, index: Value) -> bool:
    """Whether an index has been picked from among the items of the very list that it is used on."""
    source = flow.origin(record, index)
    step = flow.setter(record, source)
    match source.node:
        case ast.Name() if step and step.is_turn:
            return ast.unparse(step.node.iter) == ast.unparse(whole.node)
        case ast.Call(func=ast.Name(id="min" | "max"), args=[items]):
            return flow.base_of(items) == flow.base_of(whole.node)
    return False


def item_as_position(whole: Value, index: Value) -> Account:
    """Return the account of an item that is used as an index."""
    facts = [
        f"{say.quoted(index)} is `{index.shot}`, which is an item of {say.quoted(whole)}.",
        f"{say.capital(say.line_of(index.step))} uses it as a position.",
    ]
    return Account(
        index.step, facts, "Do you have an item here, or its position?", cause=ITEM_AS_POSITION
    )
