"""Why this value? Follow the wrong part of a result back to the line that made it."""

import ast
import re
from collections.abc import Iterable
from operator import length_hint
from os.path import commonprefix
from typing import Any

from cardkit.checker.search.record import Call, Record, Step, Value
from cardkit.checker.why import arguments, building, contrasts, flow, links, objects, variables
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.pictures import calls, run_around, turns, working
from cardkit.report import Block
from cardkit.runner.values import kind_of, plain, same

_BY_HAND = "If you work this call out by hand, what do you do differently?"
_FROM_SMALLER_ONES = "How does the right result follow from smaller ones?"
_NOT_NOTICED = "What does this call have that the test should notice, and does not?"

_UPDATES = {ast.Add: "adds", ast.Sub: "takes away", ast.Mult: "multiplies it by"}


def wrong_result(
    record: Record, got: Any, wanted: Any, result_in: int | None, may_be_none: bool
) -> Account | None:
    """Explain the last call's result, or the argument at the index `result_in`.

    The right result `may_be_none` in other calls.
    """
    call = record.calls[-1]
    if not call.steps:
        return None
    if result_in is not None:
        return _wrong_argument(record, result_in, got, wanted)
    if not call.result:  # What is wrong may be what it has printed, or what it has stored.
        return _no_result(call, may_be_none) if got is None else None
    part, right = _wrong_part(call.result, got, wanted)
    return (
        _recursive(call.result, wanted)
        or _written_otherwise(part, right)
        or _fixed_piece(part, got, wanted)
        or by_variable(record, part, right)
        or objects.attributes(record, call.result, part)
        or _of_a_chain(record, call.result, got, wanted)
        or _by_origin(record, call.result, got, wanted, part, right)
    )


def _by_origin(
    record: Record, returned: Value, got: Any, wanted: Any, part: Value, right: Any
) -> Account | None:
    """Explain a result by how its wrong `part` was made, when no closer account fits."""
    result = flow.origin(record, part)
    if isinstance(result.node, ast.Constant) and result is result.step.call.result:
        return _fixed_result(result, wanted)
    may_be_any = type(got) is set and record.trial.exercise.has_several_answers
    if not may_be_any and (kind := _other_kind(returned, wanted)):
        return _wrong_kind(record, returned, kind)
    account = building.built(record, returned, got, wanted) or building.filtered(result, right)
    return account or _chosen(result, right) or _made_by(record, result, right)


def _chosen(value: Value, right: Any) -> Account | None:
    """A test has picked one fixed value, where another is needed."""
    step, guard = value.step, flow.guard_of(value.step)
    if say.is_named(value) or say.loop_around(step) or not (guard and guard.test):
        return None
    needed = f", where `{say.shown(right)}` is needed" * (right is not None)
    facts = [say.decision(guard), f"So {say.line_of(step)} takes {say.quoted(value)}{needed}."]
    question = "Is the test at fault, or the value that is taken?"
    return Account(guard, facts, question, other=step, is_a_trace=True)


def _written_otherwise(part: Value, right: Any) -> Account | None:
    """A piece of a text is the right number, with other zeros in front of it."""
    ours = str(part.shot.plain)
    is_a_piece = part is not part.step.call.result
    if not (is_a_piece and type(right) is str and right.isdecimal() and ours.isdecimal()):
        return None
    place = f"{say.quoted(part)} on {say.line_of(part.step)}"
    fact = f'{place} is the right number, but it is not written as `"{right}"`.'
    question = "How many digits does the task want there, and what fills them up?"
    return Account(part.step, [fact], question) if int(ours) == int(right) else None


def _fixed_piece(part: Value, got: Any, wanted: Any) -> Account | None:
    """A text goes astray at a piece that is written out. It may be wrong, or come too soon."""
    is_a_piece = part is not part.step.call.result and isinstance(part.node, ast.Constant)
    if not is_a_piece or {type(got), type(wanted)} != {str}:
        return None
    text, right = str(part.shot.thing), len(commonprefix([got, wanted]))
    start = max(got.rfind(text, 0, right + len(text)), 0)
    facts = [
        f"The text is right as far as `{say.shown(got[:start])}`." * bool(start),
        f"{say.capital(say.line_of(part.step))} puts in `{part.shot}` where this text should",
        f"go on with `{say.shown(wanted[start:])}`." if wanted[start:] else "end.",
    ]
    return Account(part.step, facts, "What belongs at that point, and when?", run_around(part.step))


def _of_a_chain(record: Record, result: Value, got: Any, wanted: Any) -> Account | None:
    call = result.step.call
    if result.shot.is_node and isinstance(wanted, int | float | str):
        return _wrong_kind(record, result, f"That is a whole node, and not {kind_of(wanted)}.")
    has_a_chain = any(shot.is_node for shot in call.arguments.values())
    if has_a_chain and result.shot.thing is None and say.is_named(result) and call.loops:
        fact = f"{say.capital(say.line_of(result.step))} returns {say.text_and_value(result)}."
        question = "Which variable holds what you need, once the loop is over?"
        return Account(result.step, [fact], question, turns(call.loops[0]))
    is_a_chain = result.shot.is_node or (has_a_chain and got == [] and result.shot.thing is None)
    return links.wrong_chain(call, got, wanted) if is_a_chain else None


def by_variable(record: Record, part: Value, right: Any) -> Account | None:
    """Explain a variable that should have been `right`, if its own story tells why it is not."""
    if part.shot.is_node or _other_kind(part, right):
        return None
    return variables.position_for_item(record, part, right) or variables.wrong_variable(
        record, part, right
    )


def _wrong_argument(record: Record, index: int, got: Any, wanted: Any) -> Account | None:
    call = record.calls[-1]
    if len(record.trial.exercise.kind.result_in) > 1:
        got, wanted = got[0], wanted[0]
    for name, shot in [*call.arguments.items()][index : index + 1]:
        if shot.is_node:
            return links.wrong_chain(call, got, wanted)
        return arguments.wrong_argument(record, name, got, wanted)
    return None


def _no_result(call: Call, may_be_none: bool) -> Account:
    last, loop = call.steps[-1], call.loops[-1] if call.loops else None
    tests = [step for step in call.steps if step.test]
    facts = [say.decision(tests[-1])] if tests else []
    if loop and loop.last is last and not isinstance(last.node, ast.Break | ast.Return):
        facts += [
            f"The loop on {say.line_of(loop.start)} then ends without having come to a `return`,",
            "and none follows it. So the call gives `None`.",
        ]
        question = "What should it give when the loop runs out?"
        question = _NOT_NOTICED if may_be_none and tests else question
        return Account(last, facts, question, run_around(last))
    facts.append(f"The call `{call}` ends after {say.line_of(last)}, and returns no value.")
    return Account(last, facts, "Which `return` should it get to?", run_around(last))


def _recursive(result: Value, wanted: Any) -> Account | None:
    """The call is the smallest that goes wrong, so the fault is in this level and not below it."""
    step, call = result.step, result.step.call
    inner = [other for other in call.inner if other.name == call.name]
    if not flow.is_recursive(call):
        return None
    if not inner and not call.loops:
        return _base_case(result, wanted)
    if result.call in inner:
        facts = [
            f"{say.capital(say.line_of(step))} returns what `{result.call}` gives, just as it is.",
            say.early_exit(step),
        ]
        tests = [other for other in call.steps if other.test]
        if len(tests) > 1 and not call.loops:  # The first only looks for the base case.
            question = "Is that the right way for this call to go, and does it lose anything?"
            facts.insert(0, say.decision(tests[-1]))
            return Account(tests[-1], facts, question, calls(call, call), other=step)
        question = "Is anything that this call has seen or gathered still needed?"
        return Account(step, facts, question, calls(call, call))
    return None


def _base_case(result: Value, wanted: Any) -> Account:
    step, call = result.step, result.step.call
    returns = f"{say.capital(say.line_of(step))} returns {say.text_and_value(result)}."
    facts = [f"`{call}` is a base case: it makes no further call.", returns, flow.why_it_ran(step)]
    has_run_out = same(next((shot.plain for shot in call.arguments.values()), None), 0)
    for name, shot in () if has_run_out else call.arguments.items():
        size = shot.whole.count("→") if shot.is_node else length_hint(shot.plain)
        if (
            size > 1
            and name not in flow.names_read(result.node)
            and any(s.test for s in call.steps)
            and not same(plain(shot.plain), wanted)
        ):
            facts[0] = f"`{call}` makes no further call, so it never gets to the rest of `{name}`."
            return Account(step, facts, "Is the result known by then?")
    facts.append(_other_kind(result, wanted) or "That is the wrong value for this call.")
    return Account(step, facts, "Should it end here, and if so, with what value?")


def _other_kind(value: Value, wanted: Any) -> str:
    """Say so if a value is of another kind than the one that is wanted. All numbers are of one."""
    kinds = {type(plain(value.shot.plain)), type(wanted)}
    if len(kinds) == 1 or value.shot.is_node or kinds <= {int, float} or type(None) in kinds:
        return ""
    return f"That is {kind_of(value.shot.thing)}, and not {kind_of(wanted)}."


def _wrong_kind(record: Record, result: Value, kind: str) -> Account:
    returns = f"{say.capital(say.line_of(result.step))} returns {say.quoted(result)}."
    source, other = flow.provenance(record, result)
    is_a_sum = isinstance(result.node, ast.BinOp)
    facts = [returns, kind, source or meaning_in(result.node, result.step) * is_a_sum]
    question = "What kind of value does the task ask for, and where can your code get one?"
    return Account(result.step, facts, question, other=other)


def _wrong_part(result: Value, got: Any, wanted: Any) -> tuple[Value, Any]:
    """Narrow a result that one expression puts together to a wrong piece, and the right one."""
    pieces: Iterable[tuple[Value | None, Any]] = ()
    match result.node, got, wanted:
        case ast.Dict(values=parts), dict(), dict() if got.keys() == wanted.keys():
            pieces = zip(map(result.part, parts), map(wanted.get, got), strict=False)
        case ast.Tuple(elts=parts) | ast.List(elts=parts), list(), list():
            pieces = zip(map(result.part, parts), wanted, strict=False)
        case ast.ListComp(elt=element), list(), list() if len(got) == len(wanted):
            runs = (value for value in result.step.values if value.node is element)
            pieces = zip(runs, wanted, strict=False)
        case ast.DictComp(value=element), dict(), dict() if got.keys() == wanted.keys():
            runs = (value for value in result.step.values if value.node is element)
            pieces = zip(runs, map(wanted.get, got), strict=False)
        case node, str(), str() if _pieces(node) != [node]:
            astray = _wrong_piece_of_text(result, wanted)
            return astray, _in_its_place(astray, got, wanted)
    for piece, right in pieces:
        if piece and not same(plain(piece.shot.plain), right):
            return _wrong_part(piece, plain(piece.shot.plain), right)
    return result, wanted


def _wrong_piece_of_text(result: Value, wanted: str) -> Value:
    """Return the first piece of a joined text with which it goes another way than it should."""
    got, end, previous = result.shot.thing, 0, result
    right = len(commonprefix([got, wanted]))
    for piece in filter(None, map(result.part, _pieces(result.node))):
        text = str(piece.shot.plain)
        start = max(got.find(text, end), end)
        if (end := start + len(text)) > right:
            comes_later = start == right and len(text) > 2 and wanted[right + 1 :].endswith(text)
            if start > right or comes_later:  # What goes before this piece is wrong, or missing.
                return result
            is_cut_short = (
                0 < start == right < len(wanted) and wanted[right - 1 : right + 1].isalnum()
            )
            return previous if is_cut_short and not say.is_named(piece) else piece
        previous = piece
    return result


def _in_its_place(piece: Value, got: str, wanted: str) -> Any:
    """Return the word or number that belongs where a piece stands, if the texts are built alike."""
    ours, theirs = (re.findall(r"\w+|\W", text) for text in (got, wanted))
    pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
    word, right = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    thing = piece.shot.thing
    if type(thing) is int and word.isdecimal() and right.isdecimal() and int(word) == thing:
        return int(right) if int(right) != thing else right
    return right if word and thing == word else None


def _pieces(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return [*_pieces(left), *_pieces(right)]
        case ast.BinOp(ast.Constant(), ast.Mod(), ast.Tuple(elts=parts)):
            return parts
        case ast.Call(func=ast.Attribute(attr="format"), args=parts):
            return parts
        case ast.JoinedStr(values=parts):
            return [part.value if isinstance(part, ast.FormattedValue) else part for part in parts]
    return [node]


def _fixed_result(result: Value, wanted: Any) -> Account:
    """A `return False` is explained by the test that has led to it."""
    step = result.step
    returns = f"{say.line_of(step)} returns {say.quoted(result)}"
    if result.shot.thing == str(wanted):
        facts = [f"{say.capital(returns)}. Its quotes make it text, which `{wanted}` is not."]
        return Account(step, facts, "Which of the two is wanted?")
    return _led_there(result, returns)


def _led_there(result: Value, returns: str) -> Account:
    step = result.step
    if not (tests := [earlier for earlier in step.call.steps if earlier.test]):
        reason = next(filter(None, (flow.empty_loop(loop.start) for loop in step.call.loops)), "")
        facts = [reason, f"So {returns}." if reason else f"{say.capital(returns)}."]
        return Account(step, facts, "Should it, in this call?")
    test = next((earlier for earlier in tests[::-1] if isinstance(earlier.node, ast.If)), tests[-1])
    loop = say.loop_around(test)
    has_nothing = any(shot.plain in (None, [], "", {}) for shot in step.call.arguments.values())
    if has_nothing and step.call.steps == [test, step] and len(step.call.arguments) == 1:
        facts = [say.decision(test), f"So {returns}, which is the wrong value for this case."]
        return Account(step, facts, f"What should `{step.call}` give?")
    if loop and not loop.turn_of(step) and test.node is not loop.node:
        facts = [say.decision(test), f"No other turn ends the call either, so {returns}."]
        question = _NOT_NOTICED
    else:
        facts = [say.decision(test), f"So {returns}.", say.early_exit(step)]
        is_a_flag = isinstance(result.shot.thing, bool)
        question = "Is that test enough to decide the result?"
        question = question if is_a_flag else "Is the test at fault, or the value that is returned?"
    is_a_trace = not say.early_exit(step)
    return Account(test, facts, question, run_around(test), other=step, is_a_trace=is_a_trace)


def _made_by(record: Record, result: Value, right: Any) -> Account:
    step = flow.setter(record, result) if isinstance(result.node, ast.Name) else None
    if step and not step.is_turn:
        return _gathered(record, result, step)
    if step and (account := _last_item(result, step)):
        return account
    step = result.step
    if ast.unparse(result.node) in step.call.arguments:
        facts = [f"{say.capital(say.line_of(step))} takes {say.quoted(result)} just as it came in."]
        changers = flow.changers(step.call.source.tree, ast.unparse(result.node))
        if account := building.skipped(record, step.call.steps, changers, "does not run."):
            return account.after(facts[0])
        if flow.guard_of(step) and result is step.call.result:
            return _led_there(result, f"{say.line_of(step)} returns {say.quoted(result)}")
        facts += [say.loss(step), flow.why_it_ran(step)]
        question, is_stored = "Is that always the right value?", step.call is not record.calls[-1]
        return Account(step, facts, question, run_around(step), is_a_trace=is_stored)
    if type(result.shot.thing) is list and (unchanged := variables.untouched(result)):
        return unchanged
    starts = [flow.origin(record, part) for part in say.operands(result)] or [result]
    unchanged = variables.untouched(starts[0]) if len(starts) == 1 else None
    if unchanged and (unchanged.other or starts[0] is result):
        return unchanged
    return _worked_out(record, result, right)


def _last_item(result: Value, turn: Step) -> Account | None:
    """The result is a loop's own variable, and that loop has run to its end."""
    loop = say.loop_around(turn)
    if not loop or loop.turn_of(result.step) or say.early_exit(loop.last):
        return None
    facts = [
        f"The loop on {say.line_of(turn)} runs to its end, which leaves {say.quoted(result)} at",
        f"its last value, `{result.shot}`. {say.capital(say.line_of(result.step))} takes that.",
    ]
    return Account(result.step, facts, "What is the result when the loop runs out?", other=turn)


def _worked_out(record: Record, result: Value, right: Any) -> Account:
    step = result.step
    if refusal := _later_refusal(step):
        facts = [say.deed(step), say.decision(refusal), "So that value stays, and is the result."]
        question = "Does that test compare what the task asks about?"
        return Account(refusal, facts, question, run_around(refusal), other=step, is_a_trace=True)
    meaning = "" if _is_beside_the_point(result, right) else meaning_in(result.node, step)
    facts = [
        what_it_gives(result, None if record.trial.exercise.has_several_answers else right),
        say.with_operands(result),
        meaning,
    ]
    is_recursive = step.call.inner and flow.is_recursive(step.call)
    if _is_one_item(result, right):
        fact = "Inside square brackets, a whole list counts as one single item."
        return Account(step, [*facts, fact], "How are lists joined into one?", run_around(step))
    if share := _own_share(result, right):
        return Account(step, [*facts, share], _FROM_SMALLER_ONES, run_around(step))
    question = _FROM_SMALLER_ONES if is_recursive else _BY_HAND
    if say.loop_around(step):
        facts += [flow.why_it_ran(step), say.early_exit(step)]
        return Account(step, facts, _BY_HAND, run_around(step), is_a_trace=not meaning)
    if isinstance(result.node, ast.Call) and meaning:  # The call itself is misunderstood.
        return Account(step, facts, _BY_HAND)
    picture = _what_led_to(result)
    source, other = _first_source(record, result)
    # Nothing shows that line to be at fault. Only one in another function is hard to find unmarked.
    other = other if other and other.call is not step.call else None
    is_a_trace = not (meaning or is_recursive)
    facts.append(source or flow.why_it_ran(step))
    return Account(step, facts, question, picture, other=other, is_a_trace=is_a_trace)


def _is_one_item(value: Value, right: Any) -> bool:
    """Whether a list stands among the items of another, where a plain item belongs."""
    is_a_list = type(value.shot.thing) is list and type(right) in (int, float, str)
    result = value.step.call.result
    return is_a_list and value.node in getattr(result and result.node, "elts", ())


def _own_share(result: Value, right: Any) -> str:
    """Say what a call adds to the result of its one further call, and what it should add."""
    call, got = result.step.call, result.shot.thing
    below = [inner.result for inner in call.inner if inner.name == call.name]
    is_a_sum = isinstance(getattr(result.node, "op", None), ast.Add | ast.Sub)
    if len(below) != 1 or not below[0] or not is_a_sum or result is not call.result:
        return ""
    if not type(got) is type(right) is type(rest := below[0].shot.thing) is int:
        return ""
    if _negatives(call.inner[0]) > _negatives(call):  # That call may be the very fault.
        return ""
    wanted, own = say.amount(right - rest), say.amount(got - rest, "s")
    return f"From the `{rest}` of the further call, this one should {wanted}, and it {own}."


def _negatives(call: Call) -> int:
    return sum(type(shot.thing) is int and shot.thing < 0 for shot in call.arguments.values())


def _what_led_to(result: Value) -> list[Block]:
    step = result.step
    loops = [loop for loop in step.call.loops if loop.start.index < step.index]
    return run_around(step) or (turns(loops[0]) if loops else working(result))


def _is_beside_the_point(result: Value, right: Any) -> bool:
    """Whether a division is wrong by more than its decimals."""
    is_a_division = isinstance(getattr(result.node, "op", None), ast.Div)
    are_numbers = {type(result.shot.thing), type(right)} <= {int, float}
    return is_a_division and are_numbers and result.shot.thing // 1 != right


def _first_source(record: Record, result: Value) -> tuple[str, Step | None]:
    sources = (flow.provenance(record, part) for part in say.operands(result) if not part.call)
    return next((pair for pair in sources if pair[1] and not pair[1].is_turn), ("", None))


def what_it_gives(result: Value, right: Any) -> str:
    """Say what an expression gives, and what is `right` there. That is None if it is not known."""
    step = result.step
    place = say.capital(f"{say.when(step)}{say.quoted(result)} on {say.line_of(step)}")
    if right is not None and not say.is_named(result):
        return f"{say.deed(step)} The result needs `{say.shown(right)}` there."
    if right is not None:
        return f"{place} gives `{result.shot}`, where `{say.shown(right)}` is needed."
    gives = f"gives `{result.shot}`" if say.is_named(result) else "is the same in every call"
    is_a_piece = result is not step.call.result
    return f"{place} {gives}." + " With that piece, the result goes wrong." * is_a_piece


def _later_refusal(step: Step) -> Step | None:
    """Return the last test that has kept an assignment in a loop from running again."""
    holder = next(flow.holders(step.call, step.node), None)
    if not isinstance(holder, ast.If) or not isinstance(step.node, ast.Assign):
        return None
    later = (other for other in step.call.steps[::-1] if other.index > step.index)
    return next((other for other in later if other.node is holder and other.test), None)


def _gathered(record: Record, result: Value, step: Step) -> Account:
    """The result is a variable that a line has changed, perhaps many times."""
    name, loop = ast.unparse(result.node), say.loop_around(step)
    value = step.value(getattr(step.node, "value", None))
    deed = _contributions(step) or say.deed(step)
    facts = [f"The result is `{name}`.", deed or f"{say.capital(say.line_of(step))} works it out."]
    head = getattr(loop.node, "iter", None) if loop else None
    meaning = meaning_in(value.node if value else step.node, step) or meaning_in(step.node, step)
    meaning = meaning or (meaning_in(head, loop.start) if loop and head else "")
    still = flow.what_stands_still([value, *say.operands(value)] if value else [])
    still = still or _only_one_counts(record, step)
    facts += [flow.why_it_ran(step), meaning or still]
    question = "Which values belong in it, and how should they be put together?"
    question, is_a_trace = question if loop else _BY_HAND, not (meaning or still)
    return Account(step, facts, question, run_around(step, [name]), is_a_trace=is_a_trace)


def _only_one_counts(record: Record, step: Step) -> str:
    """Say so if a line adds up its values, and the greatest or the least alone would be right."""
    if not isinstance(step.node, ast.AugAssign) or not isinstance(step.node.op, ast.Add):
        return ""
    model = contrasts.reference_for(step.call, record)
    picks = model and {"max", "min"} & flow.names_read(model) - flow.names_read(step.node)
    runs = [other for other in step.call.steps if other.node is step.node]
    values = [runs[0].value(step.node.target), *(run.value(step.node.value) for run in runs)]
    numbers = [value.shot.thing for value in values if value]
    are_numbers = len(numbers) == len(values) > 2 and {*map(type, numbers)} <= {int, float}
    if not (picks and are_numbers and flow.names_read(step.node.value)):
        return ""
    start, *added = numbers
    is_right = record.trial.expected in (start + max(added), start + min(added))
    return "It adds them all up, and the right result takes only one of them." * is_right


def _contributions(step: Step) -> str:
    """Say what a line such as `total += x` has put in, over all of its runs."""
    match step.node:
        case ast.AugAssign(op=sign, value=piece) if type(sign) in _UPDATES:
            pass
        case ast.Assign(value=ast.BinOp(op=sign, right=piece)) if flow.adds_on(step.node):
            pass
        case _:
            return ""
    runs = (other for other in step.call.steps if other.node is step.node)
    values = [value for run in runs if (value := run.value(piece))]
    deed = f"{say.line_of(step)} {_UPDATES[type(sign)]} {say.quoted(values[0])}"
    times, in_turn = (f"{len(values)} times", " in turn") if len(values) > 1 else ("once", "")
    if not say.is_named(values[0]):
        return say.capital(f"{deed}, and runs {times}.")
    return say.capital(f"{deed}, which is{in_turn} {say.some(value.shot for value in values)}.")
