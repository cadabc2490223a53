"""Find a moment of a failing run at which Python quietly does what a beginner does not expect.

Right code has such moments too. So one counts only if the reference, or the answer's own passing
runs, speak against it.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardkit.checker.search.record import Loop, Record, Value, statements_in
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.contrasts import reference_for
from cardkit.checker.why.meanings import Weight, meaning_of, tools_in

_KINDS_OF_CHARACTER = {"isdigit": "a digit", "isupper": "a capital", "isalpha": "a letter"}
_LEAST_WITNESSES = 2


class Surprise(NamedTuple):
    """What an expression has done. It `is_rare` if the reference has no need to do the like."""

    value: Value
    fact: str
    question: str
    is_rare: bool = False
    # Says what the line did, if that is more than to work the expression out.
    opening: str = ""
    # Whether it is so often meant, that it is told only in the place of a mere trace.
    is_faint: bool = False

    @property
    def key(self) -> object:
        """What is the same for each time that this surprise happens, in any run."""
        return self.value.node, self.question, self.is_faint


def surprises_in(record: Record) -> Iterator[Surprise]:
    """Yield each such moment of a run, the earliest first."""
    finders = [_from_the_end, _past_the_end, _missing_key, _of_the_whole_text, _remainder_dropped]
    finders += [_not_found, _sign_dropped, _sum_with_a_signal, _replaced_again, _meant_otherwise]
    for value in record.values:
        if isinstance(value.node, ast.Subscript | ast.Call | ast.BinOp | ast.BoolOp | ast.Compare):
            model = reference_for(value.step.call, record)
            for find in finders:
                yield from find(value, model)
    yield from _zero_for_none(record)
    yield from _letters_added(record)
    for loop in (loop for call in record.all_calls for loop in call.loops):
        yield from _replaced_unread(loop)
        yield from _search_runs_out(loop)


def telling_surprise(
    failing: Record, passes: Sequence[Record], others: Sequence[Record], is_faint: bool
) -> Account | None:
    """Return the first surprise that goes with failing. `others` are further runs that fail."""
    found = (surprise for surprise in surprises_in(failing) if surprise.is_faint == is_faint)
    latest = {surprise.key: surprise for surprise in found}
    keys = {run: {surprise.key for surprise in surprises_in(run)} for run in (*passes, *others)}
    is_a_flag = type(failing.trial.expected) is bool  # That is often right by mere luck.
    for key, surprise in [*latest.items()][:: -1 if is_faint else 1]:
        node = surprise.value.node
        witnesses = sum(any(value.node is node for value in run.values) for run in passes)
        harmless = sum(key in keys[run] for run in passes)
        is_typical = bool(others) and all(key in keys[run] for run in others)
        if is_faint and (harmless or (others and not is_typical)):
            continue
        if surprise.is_rare and (is_a_flag or is_typical or not harmless):
            return _account(surprise, is_new=bool(witnesses and not harmless))
        if witnesses >= _LEAST_WITNESSES and harmless <= is_typical * witnesses / 3:
            return _account(surprise, is_new=not harmless)
    return None


def _account(surprise: Surprise, is_new: bool) -> Account:
    value, step = surprise.value, surprise.value.step
    moment = say.capital(f"{say.when(step)}{say.line_of(step)} works out {say.quoted(value)}.")
    facts = [
        surprise.opening or moment,
        surprise.fact,
        "That happens in none of the calls that pass." * is_new,
    ]
    place = say.text_of(value.node, step)
    return Account(step, facts, surprise.question, pictures.run_around(step), place)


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


def _not_found(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match _method_call(value, "find", "rfind"):
        case name, owner, [item, *_] if value.shot.thing == -1:
            tree = value.step.call.source.tree
            tests = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
            if not any(ast.unparse(test.comparators[0]) in ("0", "-1") for test in tests):
                fact = f"{say.quoted(owner)} has no `{item.shot}`, so `{name}` gives -1. "
                fact += "That counts as true in a test, and as a position it is the far end."
                is_untested = not _has(tree, ast.If, ast.IfExp, ast.While)
                yield Surprise(value, fact, "What should happen when there is none?", is_untested)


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
            remainder = ast.unparse(ast.BinOp(left, ast.Mod(), right))
            is_kept = remainder in ast.unparse(value.step.call.source.tree)
            if type(top) is type(bottom) is int and (rest := top % bottom) and not is_kept:
                fact = (
                    f"`{top} // {bottom}` is `{value.shot}`, and the remainder of {rest} is lost."
                )
                yield Surprise(value, fact, "What should become of that remainder?")


def _sign_dropped(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    match value.node:
        case ast.Call(ast.Name("abs"), [number]) if model and "abs" not in flow.names_read(model):
            given = value.part(number)
            if given and type(given.shot.thing) in (int, float) and given.shot.thing < 0:
                fact = f"{say.holdings([given])}, and `abs` makes that `{value.shot}`."
                yield Surprise(value, fact, "What should happen when it is below 0?")


def _zero_for_none(record: Record) -> Iterator[Surprise]:
    """A test takes a 0 for false, where at other times `None` means that nothing is there."""
    tests = (step.test for step in record.steps if step.test)
    asked = [*filter(None, (value for test in tests for value in _asked_by(test)))]
    for value in (value for value in asked if type(value.shot.thing) is int):
        name, steps = ast.unparse(value.node), value.step.call.steps
        stored = (step.after[name] for step in steps if name in step.changes)
        others = (other.shot for other in asked if other.node is value.node)
        if not value.shot.thing and any(shot.thing is None for shot in (*stored, *others)):
            fact = f"`{name}` is `0`, which Python counts as false, just as it does `None`."
            question = "How can the test tell the two apart?"
            yield Surprise(value, fact, question, True, say.decision(value.step))


def _asked_by(test: Value | None) -> Iterator[Value | None]:
    """Yield the values of which a test asks only whether they are true."""
    match test and test.node:
        case ast.UnaryOp(ast.Not(), inner) if test:
            yield from _asked_by(test.part(inner))
        case ast.BoolOp(values=sides) if test:
            yield from (value for side in sides for value in _asked_by(test.part(side)))
        case _:
            yield test


def _sum_with_a_signal(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    sides = (value.node.left, value.node.right) if isinstance(value.node, ast.BinOp) else ()
    for call in (part.call for part in map(value.part, sides) if part and part.call):
        if call.result and ast.unparse(call.result.node) == "-1":
            fact = f"`{call}` gives the -1 that stands for no answer. This line works with that "
            fact += f"like any other number, and makes `{value.shot}` of it."
            yield Surprise(value, fact, "How can that -1 be passed on as it is?", is_rare=True)


def _meant_otherwise(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    joins_tests = isinstance(value.node, ast.BoolOp) and value.step.test
    meaning = None if joins_tests else meaning_of(value)
    if not meaning or meaning.weight is Weight.ASIDE:
        return
    is_shared = not model or meaning.names in tools_in(model)
    if meaning.weight is Weight.TRAP or not is_shared:
        fact = f"{say.with_operands(value)} {meaning.words}".strip()
        gives = say.quoted(value) if value.shot.thing is None else say.text_and_value(value)
        opening = say.capital(f"{say.when(value.step)}{say.line_of(value.step)} works out {gives}.")
        is_rare = not is_shared and meaning.names != "<"
        is_faint = meaning.weight is Weight.FAINT or _picks_out_the_best(value)
        yield Surprise(value, fact, meaning.question, is_rare, opening, is_faint)


def _picks_out_the_best(value: Value) -> bool:
    """`scores.index(max(scores))` is often meant to give the first of several."""
    given = (getattr(argument, "func", None) for argument in getattr(value.node, "args", ()))
    is_the_best = any(getattr(function, "id", "") in ("max", "min") for function in given)
    return is_the_best and bool(_method_call(value, "index"))


def _replaced_again(value: Value, model: ast.AST | None) -> Iterator[Surprise]:
    """One `replace` changes what another has just put in."""
    if not (old := _swap_made_by(value)[0]):
        return
    earlier = (other for step in value.step.call.steps for other in step.values)
    earlier = (other for other in earlier if other.moment < value.moment)
    if any(other.node is not value.node and _swap_made_by(other)[1] == old for other in earlier):
        fact = f"That also changes each `{old}` that an earlier `replace` has put in."
        yield Surprise(value, fact, "How can each be changed only once?", is_rare=True)


def _swap_made_by(value: Value) -> tuple[str, str]:
    """Return the old text and the new one, if the value is that of a `replace` that found some."""
    match _method_call(value, "replace"):
        case _, text, [old, new] if text.shot.whole != value.shot.whole:
            return old.shot.whole, new.shot.whole
    return "", ""


def _letters_added(record: Record) -> Iterator[Surprise]:
    for step in (step for step in record.steps if isinstance(step.node, ast.AugAssign)):
        whole, text = step.value(step.node.target), step.value(step.node.value)
        if whole and text and type(whole.shot.thing) is list and type(text.shot.thing) is str:
            fact = "`+=` takes a text for a list of its letters, and adds those one by one."
            if len(text.shot.thing) > 1:
                yield Surprise(text, fact, "How can it be added whole?", True, say.deed(step))


def _replaced_unread(loop: Loop) -> Iterator[Surprise]:
    """Every turn stores into a variable, and only the last turn's value is ever read."""
    later = [step for step in loop.start.call.steps if step.index > loop.last.index]
    inside = [step for turn in loop.turns for step in turn]
    for step in (step for turn in loop.turns[1:2] for step in turn if step.node in loop.node.body):
        match step.node:
            case ast.Assign(targets=[ast.Name(id=name)], value=new) if name in step.changes:
                is_wanted = any(flow.reads(other, name) for other in later)
                is_read = any(flow.reads(other, name) for other in inside)
                value = None if isinstance(new, ast.Name) else step.value(new)  # It only trails.
                if value and is_wanted and not is_read:
                    fact = "`=` replaces the old value before any line has read it. So only what"
                    fact += " the last turn has stored is left."
                    question = "Should this line replace the value, or build on it?"
                    yield Surprise(value, fact, question, True, say.deed(step))


def _search_runs_out(loop: Loop) -> Iterator[Surprise]:
    """A `for` that looks for something ends without its `break`, and no line notes that."""
    items = loop.start.value(getattr(loop.node, "iter", None))
    tests = (node for node in loop.node.body if isinstance(node, ast.If))
    finds = [test for test in tests if isinstance(test.body[-1], ast.Break)]
    if not (items and finds and loop.turns) or loop.node.orelse or say.early_exit(loop.last):
        return
    holder = next(flow.holders(loop.start.call, loop.node), None)
    is_followed = not holder or holder.body[-1] is not loop.node
    if is_followed and not any(flow.targets(node) for node in statements_in(finds[0])):
        opening = f"{say.when(loop.start)}the loop on {say.line_of(loop.start)} runs to its end,"
        opening += f" since the test on {say.line_of(loop.start, finds[0])} is never true."
        fact = "The lines after it cannot tell that from a `break`."
        question = "What should happen when it finds nothing?"
        yield Surprise(items, fact, question, opening=say.capital(opening))
