"""Find a moment of a failing run at which Python quietly does what a beginner does not expect.

Right code has such moments too. So one counts only if the reference, or the answer's own passing
runs, speak against it.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardkit.checker.search.record import Record, Value
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.contrasts import reference_for

_KINDS_OF_CHARACTER = {"isdigit": "a digit", "isupper": "a capital", "isalpha": "a letter"}
_LEAST_WITNESSES = 2


class Surprise(NamedTuple):
    """What an expression has done. It `is_rare` if the reference has no need to do the like."""

    value: Value
    fact: str
    question: str
    is_rare: bool = False


def surprises_in(record: Record) -> Iterator[Surprise]:
    """Yield each such moment of a run, the earliest first."""
    finders = [_from_the_end, _past_the_end, _only_the_first, _missing_key, _of_the_whole_text]
    finders += [_remainder_dropped, _not_found]
    for value in record.values:
        if isinstance(value.node, ast.Subscript | ast.Call | ast.BinOp):
            model = reference_for(value.step.call, record)
            for find in finders:
                yield from find(value, model)


def telling_surprise(
    surprises: Sequence[Surprise], passes: Sequence[Record], is_a_flag: bool
) -> Account | None:
    """Return the first that no passing run shares. A flag is often right by mere luck."""
    harmless = {surprise.value.node for run in passes for surprise in surprises_in(run)}
    latest = {surprise.value.node: surprise for surprise in surprises}
    for value, fact, question, is_rare in latest.values():
        witnesses = sum(any(other.node is value.node for other in run.values) for run in passes)
        is_new = value.node not in harmless
        if (is_rare and (is_new or is_a_flag)) or (is_new and witnesses >= _LEAST_WITNESSES):
            step = value.step
            moment = say.capital(
                f"{say.when(step)}{say.line_of(step)} works out {say.quoted(value)}."
            )
            facts = [
                moment,
                fact,
                "That happens in none of the calls that pass." * bool(witnesses * is_new),
            ]
            return Account(
                step, facts, question, pictures.run_around(step), say.quoted(value)[1:-1]
            )
    return None


def _positions(value: Value) -> Iterator[tuple[Value, Value]]:
    """Yield the list or text of a look-up with its index, or with each end of its slice."""
    if isinstance(node := value.node, ast.Subscript) and (whole := value.part(node.value)):
        cut = node.slice
        ends = (cut.lower, cut.upper) if isinstance(cut, ast.Slice) else (cut,)
        for index in filter(None, map(value.part, ends)):
            is_a_position = type(index.shot.thing) is int and say.is_named(index)
            if is_a_position and isinstance(whole.shot.plain, list | str):
                yield whole, index


def _has(tree: ast.AST, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in ast.walk(tree))


def _from_the_end(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    for _, index in _positions(value):
        if index.shot.thing < 0 and not _has(index.node, ast.USub):
            fact = f"{say.holdings([index])}, and a negative index goes round to the far end."
            is_rare = bool(model and not _has(model, ast.Mod))
            yield Surprise(value, fact, "What should happen at the edge?", is_rare)


def _past_the_end(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    for whole, index in _positions(value):
        if abs(index.shot.thing) > (size := len(whole.shot.plain)) > 0:
            fact = f"{say.holdings([index])}, but the length of {say.quoted(whole)} is only {size}."
            fact += " A slice just stops at the end."
            yield Surprise(value, fact, "What should a position beyond the length stand for?")


def _method_call(value: Value, *names: str) -> tuple[str, Value, list[Value]] | None:
    """Return the name, the owner and the arguments of a call of one of these methods."""
    match value.node:
        case ast.Call(func=ast.Attribute(value=left, attr=name), args=given) if name in names:
            owner = value.part(left)
            return (name, owner, [*filter(None, map(value.part, given))]) if owner else None
    return None


def _is_an_argument(value: Value) -> bool:
    return any(value.shot.thing is shot.thing for shot in value.step.call.arguments.values())


def _only_the_first(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match _method_call(value, "index", "find"):
        case name, owner, [item] if type(owner.shot.plain) in (list, str):
            if owner.shot.plain.count(item.shot.plain) > 1:
                fact = f"{say.quoted(owner)} holds `{item.shot}` more than once, "
                fact += f"and `{name}` finds only the first."
                is_rare = bool(model and name not in flow.names_read(model))
                yield Surprise(value, fact, "What becomes of the later ones?", is_rare)


def _not_found(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match _method_call(value, "find", "rfind"):
        case name, owner, [item, *_] if value.shot.thing == -1:
            fact = f"{say.quoted(owner)} has no `{item.shot}`, so `{name}` gives -1. "
            fact += "Used as a position, that counts from the far end."
            yield Surprise(value, fact, "What should happen when there is none?")


def _missing_key(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match _method_call(value, "get"):
        case _, owner, [key, *_] if type(owner.shot.plain) is dict and _is_an_argument(owner):
            if key.shot.plain not in [*owner.shot.plain]:
                fact = f"{say.quoted(owner)} has no key `{key.shot}`, so that is `{value.shot}`."
                yield Surprise(value, fact, "What should happen to a key that is missing?")


def _of_the_whole_text(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match _method_call(value, *_KINDS_OF_CHARACTER):
        case name, owner, [] if type(owner.shot.thing) is str and _is_an_argument(owner):
            if not value.shot.thing and any(map(getattr(str, name), owner.shot.thing)):
                fact = f"That is false, though `{owner.shot}` has {_KINDS_OF_CHARACTER[name]} in "
                fact += f"it, because `{name}` asks about the whole text at once."
                is_rare = bool(model and _has(model, ast.For, ast.comprehension))
                yield Surprise(value, fact, "How can each character be asked by itself?", is_rare)


def _remainder_dropped(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match value.node:
        case ast.BinOp(left, ast.FloorDiv(), right) if model and not _has(model, ast.FloorDiv):
            top, bottom = (part and part.shot.thing for part in map(value.part, (left, right)))
            if type(top) is type(bottom) is int and (rest := top % bottom):
                fact = (
                    f"`{top} // {bottom}` is `{value.shot}`, and the remainder of {rest} is lost."
                )
                yield Surprise(value, fact, "What should become of that remainder?")
