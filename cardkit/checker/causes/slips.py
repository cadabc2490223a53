"""Slips that show in the code. One is named only once an experiment has shown that it matters."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardkit.checker.case import Case
from cardkit.checker.causes.order import Phase, detector
from cardkit.checker.diagnosis import Cause, Diagnosis, Pointer, general_cause
from cardkit.checker.search.edits import moved_out, moves
from cardkit.checker.search.inquiry import Inquiry, hints_on
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.trial import Trial
from cardkit.runner.inspection import returns_in_first_turn
from cardkit.runner.values import Opaque
from cardkit.runner.variables import functions_of

_MAX_EXAMPLES = 8


@dataclass(frozen=True)
class Suspect:
    """A possible slip, and the edits that would undo it."""

    cause: Cause
    # A call can show the slip if it runs this line, or with `crashes` if it stops there.
    at: CodePart
    mends: Sequence[Edit]
    # If the slip is certain, a mend need only change an outcome. Otherwise it must cure a case.
    certain: bool = True
    # Whether it is tried before the exercise's declared mistakes.
    overrules: bool = False
    crashes: bool = False
    # Whether its mend often cures a case by chance, so that it must cure all that could show it.
    is_often_lucky: bool = False

    def fits(self, trace: Trace) -> bool:
        """Whether the traced call could show this slip."""
        if self.crashes:
            return bool(trace.trial.run.crash) and self.at.line in trace.trial.run.lines
        return self.at.place in trace.places


class _Evidence(NamedTuple):
    """A slip, a mend for it, and a failing call to which that mend makes a difference."""

    suspect: Suspect
    mend: Edit
    trace: Trace

    def diagnosis(self) -> Diagnosis:
        pointer = Pointer([self.mend.line], hints=hints_on(self.mend))
        return self.suspect.cause.shown_by(self.trace.trial, pointer)


@detector(Phase.MISLEADING_CODE, for_methods=True)
def overruling_slip(inquiry: Inquiry) -> Diagnosis | None:
    """The code shows what the student meant, so advice that goes by its results would be false."""
    if inquiry.traces:
        return slip_in(inquiry, inquiry.failures, overruling=True)
    # Nothing can be edited, but the bytecode still shows the commonest slip.
    failures = [trial for trial in inquiry.attempt.failures if trial.objection is not None]
    for function in functions_of(inquiry.attempt.answer):
        running = [trial for trial in failures if trial.run.did_call(function)]
        if running and returns_in_first_turn(function.__code__):
            shown = next((trial for trial in running if trial.value is not None), running[0])
            return RETURN_IN_LOOP.shown_by(shown)
    return None


RETURNS_A_FUNCTION = general_cause(
    "returns-a-function",
    "Your function returns a function itself, and not its result. A call needs round brackets "
    "after the name, with any values inside them.",
)


@detector(Phase.MISLEADING_CODE)
def returns_a_function(inquiry: Inquiry) -> Diagnosis | None:
    """The result is a function, so nothing can be read from comparing it with the right one."""
    for failure in inquiry.failures:
        if type(failure.value) is Opaque and failure.value.is_function and not failure.case.raises:
            return slip_in(inquiry, [failure]) or RETURNS_A_FUNCTION.shown_by(failure)
    return None


@detector(Phase.SLIPS, for_methods=True)
def slip(inquiry: Inquiry) -> Diagnosis | None:
    """A line does not do what it seems to."""
    return slip_in(inquiry, inquiry.failures)


def slip_in(
    inquiry: Inquiry, trials: Sequence[Trial], overruling: bool = False
) -> Diagnosis | None:
    """Return a slip that one of these trials shows. One whose mending cures a case comes first."""
    lab, doubtful = inquiry.lab, list[_Evidence]()
    passes = [trace.trial.case for trace in inquiry.traces if trace.passed]
    for suspect, mend, examples in _mends_to_try(inquiry, trials, overruling):
        cured, changed = _effect(lab, mend, examples)
        if cured and _harms_none(lab, mend, passes):
            evidence = _Evidence(suspect, mend, cured[0])
            if suspect.certain or suspect.overrules or len(cured) == len(examples):
                return evidence.diagnosis()
            doubtful += [] if suspect.is_often_lucky else [evidence]
        elif suspect.certain:
            shown = [
                trace for trace in cured + changed if trace.trial.run.finished or not overruling
            ]
            doubtful += [_Evidence(suspect, mend, trace) for trace in shown[:1]]
    return _first_unrefuted(inquiry, doubtful)


def _mends_to_try(
    inquiry: Inquiry, trials: Sequence[Trial], overruling: bool
) -> Iterator[tuple[Suspect, Edit, list[Trace]]]:
    """Yield each mend of each suspect, with the calls that could show it, while steps are left."""
    traces = [trace for trace in inquiry.traces if trace.trial in trials]
    if not traces:
        return
    for source in inquiry.lab.sources:
        for suspect in _suspects_in(source):
            examples = list(filter(suspect.fits, traces))[:_MAX_EXAMPLES]
            if not examples or (overruling and not suspect.overrules):
                continue
            for mend in suspect.mends:
                if inquiry.lab.is_spent:
                    return
                yield suspect, mend, examples


def _effect(lab: Laboratory, edit: Edit, examples: list[Trace]) -> tuple[list[Trace], list[Trace]]:
    """Return the examples that the edit cures, and the others whose outcome it changes."""
    cured, changed = [], []
    with lab.editing(edit) as compiles:
        for before in examples if compiles else ():
            try:
                after = lab.run(before.trial.case)
            except Exception:  # A judge may choke on an edit's result.
                continue
            crash = after.trial.run.crash
            if crash and crash.kind == "TypeError" and crash.lines[-1:] == [edit.line]:
                return [], []  # The edit itself makes no sense.
            if after.passed:
                cured.append(before)
            elif not after.ends_like(before):
                changed.append(before)
    return cured, changed


def _harms_none(lab: Laboratory, edit: Edit, passes: list[Case]) -> bool:
    with lab.editing(edit):
        return all(not lab.is_spent and lab.passes(case) for case in passes)


def _first_unrefuted(inquiry: Inquiry, doubtful: list[_Evidence]) -> Diagnosis | None:
    """A doubtful slip is not the cause if an edit to some other line mends every case."""
    for evidence in doubtful:
        repair = inquiry.repair(inquiry.failure)
        if not repair or repair.left or evidence.mend.place in {e.place for e in repair.edits}:
            return evidence.diagnosis()
    return None


# The patterns. Each is shown every part of the code, and they are tried from top to bottom.

_Pattern = Callable[[CodePart], Iterator[Suspect]]
_PATTERNS: list[_Pattern] = []

_IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "clear", "update", "add")
_RESIZING = ("append", "extend", "insert", "remove", "pop", "clear")
_PURE = {"sorted", "reversed", "int", "float", "str", "list", "tuple", "abs", "round", "copy"}
_PURE |= {"len", "min", "max", "sum", *(name for name in dir(str) if name[0] != "_")}
_MERE_VALUES = (ast.BinOp, ast.Attribute, ast.Subscript, ast.Name, ast.Tuple, ast.List)
_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def _pattern(find: _Pattern) -> _Pattern:
    _PATTERNS.append(find)
    return find


def _suspects_in(source: Source) -> Iterator[Suspect]:
    parts = list(source.parts())
    return (suspect for find in _PATTERNS for part in parts for suspect in find(part))


PRINT_FAILS = general_cause(
    "print-fails",
    "The error comes from a `print` that this call does not need. Without that line, the call is "
    "right. Did you put it in to see what goes on?",
)


@_pattern
def _print_that_fails(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            mends = [part.becomes(EditKind.REMOVAL, "pass")]
            yield Suspect(PRINT_FAILS, part, mends, certain=False, overrules=True, crashes=True)


RETURN_IN_LOOP = general_cause(
    "return-in-loop",
    "This loop never gets a second turn, because a `return` inside it ends the whole function. "
    "Does each `return` belong there? One that should wait until the loop is over must not be "
    "indented under it.",
)
BREAK_IN_LOOP = general_cause(
    "break-in-loop",
    "This loop never gets a second turn, because every way through it comes to a `break`. When do "
    "you mean to leave the loop? A `break` for that moment must be indented under the test for it.",
)


@_pattern
def _leaves_at_once(part: CodePart) -> Iterator[Suspect]:
    loop = part.node
    exits = _exits(loop.body) if isinstance(loop, ast.For | ast.While) else []
    if not exits or any(isinstance(node, ast.Continue) for node in _reachable(loop.body)):
        return
    for way_out in [other for other in part.source.parts() if other.node in exits][::-1]:
        if isinstance(way_out.node, ast.Return):
            yield Suspect(RETURN_IN_LOOP, way_out, [moved_out(way_out, part)], overrules=True)
        else:
            mend = way_out.becomes(EditKind.INDENTATION, "pass")
            yield Suspect(BREAK_IN_LOOP, way_out, [mend], overrules=True)


def _exits(block: list[ast.stmt]) -> list[ast.stmt]:
    """If every way through a block leaves the loop, return the statements that do."""
    for statement in block:
        if isinstance(statement, ast.Return | ast.Break):
            return [statement]
        if isinstance(statement, ast.If):
            branches = _exits(statement.body), _exits(statement.orelse)
            if all(branches):
                return [*branches[0], *branches[1]]
    return []


def _reachable(block: list[ast.stmt]) -> Iterator[ast.AST]:
    for statement in block:
        yield from ast.walk(statement)
        if isinstance(statement, _JUMPS):
            return


UNREACHABLE_LINE = general_cause(
    "unreachable-line",
    "Nothing can ever get to this line, because the `{keyword}` just before it always jumps away. "
    "When do you mean it to run?",
)


@_pattern
def _after_a_jump(part: CodePart) -> Iterator[Suspect]:
    block, index = part.box, part.key
    if not isinstance(part.node, _JUMPS) or index + 1 == len(block):
        return
    lost = CodePart(part.source, block[index + 1], block, index + 1, part.parent)
    jump_last = [*block[:index], *block[index + 1 :], part.node]
    mends = [lost.edit(EditKind.ORDER, (block, slice(None), jump_last)), *moves(lost)]
    cause = UNREACHABLE_LINE.about(keyword=part.text.split()[0])
    yield Suspect(cause, part, mends, certain=False, overrules=True)


COMPARES_INSTEAD_OF_ASSIGNING = general_cause(
    "compares-instead-of-assigning",
    "This line changes nothing. `==` only asks whether two values are equal, and nothing here uses "
    "the answer. What did you want the line to do?",
)


@_pattern
def _comparison_alone(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            mend = part.becomes(EditKind.ASSIGNMENT, f"{ast.unparse(left)} = {ast.unparse(right)}")
            yield Suspect(COMPARES_INSTEAD_OF_ASSIGNING, part, [mend])


OR_WITHOUT_COMPARISON = general_cause(
    "or-without-comparison",
    "`{joint}` joins whole tests, and does not share a comparison out. Here `{alone}` stands by "
    "itself, and Python takes any value that is not zero or empty as true. What is it meant to be "
    "compared with?",
)


@_pattern
def _test_without_a_subject(part: CodePart) -> Iterator[Suspect]:
    bare: list[ast.expr]
    match part.node:
        # a == 1 or 2
        case ast.BoolOp(op=word, values=[ast.Compare(left=left, ops=[sign]) as first, *rest]):
            bare = [x for x in rest if isinstance(x, ast.Constant | ast.Name | ast.Tuple)]
            tests = [first, *(ast.Compare(left, [sign], [x]) if x in bare else x for x in rest)]
        # a or b == 1
        case ast.BoolOp(
            op=word, values=[*rest, ast.Compare(ops=[sign], comparators=right) as last]
        ):
            bare = [x for x in rest if isinstance(x, ast.Name | ast.Attribute | ast.Subscript)]
            tests = [*(ast.Compare(x, [sign], right) if x in bare else x for x in rest), last]
        # a == (1 or 2)
        case ast.Compare(left=left, ops=[sign], comparators=[ast.BoolOp(op=word, values=bare)]):
            tests = [ast.Compare(left, [sign], [x]) for x in bare]
        case _:
            return
    if bare:
        joint = "or" if isinstance(word, ast.Or) else "and"
        cause = OR_WITHOUT_COMPARISON.about(joint=joint, alone=part.source.quote(bare[-1]))
        mend = part.becomes(EditKind.WHOLE_TESTS, ast.unparse(ast.BoolOp(word, tests)))
        yield Suspect(cause, part, [mend], certain=isinstance(bare[-1], ast.Constant))


CHAINED_COMPARISON = general_cause(
    "chained-comparison",
    "Python reads two comparisons in a row as a chain, so this test also compares `{middle}` "
    "itself with `{truth}`. Do you need the second comparison?",
)


@_pattern
def _chained_to_a_truth(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Compare(left, [first, second], [middle, ast.Constant(value=bool()) as truth]):
            bracketed = ast.Compare(ast.Compare(left, [first], [middle]), [second], [truth])
            cause = CHAINED_COMPARISON.about(middle=ast.unparse(middle), truth=truth.value)
            yield Suspect(cause, part, [part.becomes(EditKind.SURPLUS, ast.unparse(bracketed))])


KEEPS_THE_NONE = general_cause(
    "keeps-the-none",
    "`{method}` changes `{owner}` itself, and its result is `None`. This line uses that result, so "
    "it gets `None` in place of `{owner}`. Does it need the result at all?",
)


@_pattern
def _uses_the_none(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Call(func=ast.Attribute(value=changed, attr=method)) if method in _IN_PLACE:
            pass
        case ast.Call(func=ast.Attribute(attr="shuffle") | ast.Name(id="shuffle"), args=[changed]):
            method = "shuffle"  # That of the `random` module.
        case _:
            return
    if not isinstance(part.above, ast.Expr):
        owner = ast.unparse(changed)
        mend = part.becomes(EditKind.TWO_STEPS, f"{part.text} or {owner}")
        yield Suspect(KEEPS_THE_NONE.about(method=method, owner=owner), part, [mend])


METHOD_NOT_CALLED = general_cause(
    "method-not-called",
    "`{method}` names a method, but does not call it, so its work is never done. What does a call "
    "need after the name?",
)


@_pattern
def _not_called(part: CodePart) -> Iterator[Suspect]:
    is_read = isinstance(part.node, ast.Attribute) and isinstance(part.node.ctx, ast.Load)
    if is_read and not part.is_the("func") and not isinstance(part.above, ast.Subscript):
        mend = part.becomes(EditKind.CALL, f"{part.text}()")
        yield Suspect(METHOD_NOT_CALLED.about(method=part.text), part, [mend])


RESULT_THROWN_AWAY = general_cause(
    "result-thrown-away",
    "This line works out a value, and then throws it away: nothing stores it or returns it. Where "
    "should that value go?",
)


@_pattern
def _thrown_away(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Expr(value=ast.Call(func=function)):
            name = ast.unparse(function).rpartition(".")[2]
            certain = name in _PURE
            if not certain and name in ("print", "pop", *_IN_PLACE):
                return
        case ast.Expr(value=value) if isinstance(value, _MERE_VALUES):
            certain = True
        case _:
            return
    targets = _likely_targets(part.node.value, part.source.variables)
    stored = [part.becomes(EditKind.UNUSED, f"{target} = {part.text}") for target in targets]
    yield Suspect(RESULT_THROWN_AWAY, part, stored, certain)
    if part.node is part.box[-1]:
        returned = [part.becomes(EditKind.UNUSED, f"return {part.text}")]
        yield Suspect(RESULT_THROWN_AWAY, part, returned, certain=False)


def _likely_targets(value: ast.expr, variables: Sequence[str]) -> list[str]:
    """Return a few places in which a value may have been meant to be stored."""
    left = [ast.unparse(value.left)] if isinstance(value, ast.BinOp) else []
    names = [node.id for node in ast.walk(value) if isinstance(node, ast.Name)]
    return list(dict.fromkeys(left + [name for name in names if name in variables]))[:3]


CHANGES_LIST_IN_LOOP = general_cause(
    "changes-list-in-loop",
    "This loop goes over `{name}`, and its body changes the length of `{name}` itself. The loop "
    "then loses its place, so it skips items or breaks off. Could the loop and the changes work "
    "on two separate copies?",
)


@_pattern
def _changed_under_the_loop(part: CodePart) -> Iterator[Suspect]:
    if not isinstance(loop := part.above, ast.For) or not part.is_the("iter"):
        return
    resizes = [node for line in loop.body for node in ast.walk(line) if _resizes(node)]
    if not resizes:
        return
    match part.node:
        case ast.Name() | ast.Attribute() | ast.Subscript():
            name, new = part.text, f"list({part.text})"
        case ast.Call(func=ast.Name(id="enumerate"), args=[whole, *_]):
            name, new = ast.unparse(whole), f"list({part.text})"
        case ast.Call(func=ast.Name(id="range")) if lengths := _measured(part.node):
            name = lengths[0]
            if not any(name in map(ast.unparse, ast.walk(node)) for node in resizes):
                return  # The edit would also cut short a range that is merely too long.
            new = f"(_index for _index in {part.text} if _index < len({name}))"
        case _:
            return
    yield Suspect(CHANGES_LIST_IN_LOOP.about(name=name), part, [part.becomes(EditKind.COPY, new)])


def _resizes(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr in _RESIZING
    return isinstance(node, ast.Delete)


def _measured(expression: ast.AST) -> list[str]:
    """Return whatever an expression takes the `len` of."""
    calls = (node for node in ast.walk(expression) if isinstance(node, ast.Call) and node.args)
    return [ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func) == "len"]


SHARED_LIST = general_cause(
    "shared-list",
    "`*` repeats the inner list without copying it, so every place holds one and the same list. "
    "What is added to one shows in all. How can each get its own?",
)


@_pattern
def _one_list_repeated(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.BinOp(left=ast.List(elts=[inner]), op=ast.Mult(), right=times):
            if isinstance(inner, ast.List | ast.Dict | ast.BinOp):
                new = f"[{ast.unparse(inner)} for _each in range({ast.unparse(times)})]"
                yield Suspect(SHARED_LIST, part, [part.becomes(EditKind.COPY, new)])


ITEM_AS_INDEX = general_cause(
    "item-as-index",
    "This loop gives `{item}` each item of `{items}` in turn, but `{items}[{item}]` uses it as an "
    "index. Do you want the items, or their positions?",
)


@_pattern
def _item_as_index(part: CodePart) -> Iterator[Suspect]:
    if not isinstance(loop := part.above, ast.For) or not part.is_the("iter"):
        return
    item, items = ast.unparse(loop.target), part.text
    indexed = (node for node in ast.walk(loop) if isinstance(node, ast.Subscript))
    if f"{items}[{item}]" in map(ast.unparse, indexed):
        mend = part.becomes(
            EditKind.INDEX, f"{items} if type({items}) is dict else range(len({items}))"
        )
        yield Suspect(ITEM_AS_INDEX.about(item=item, items=items), part, [mend], certain=False)


FALLS_THROUGH = general_cause(
    "falls-through",
    "This line deals with a special case. But the call does not end here: it goes on with the "
    "lines below, which are meant for the other cases. Should it?",
)


@_pattern
def _falls_through(part: CodePart) -> Iterator[Suspect]:
    node = part.node
    if part.parent or not isinstance(node, ast.If) or node.orelse or node is part.box[-1]:
        return
    match node.body[-1]:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.Expr(ast.Call(ast.Name(name))):
            last = CodePart(part.source, node.body[-1], node.body, len(node.body) - 1, part)
            result = name if isinstance(last.node, ast.Assign) else ""
            mend = last.becomes(EditKind.ENDING, f"if True: {last.text}; return {result}")
            yield Suspect(FALLS_THROUGH, last, [mend], certain=False, is_often_lucky=True)
