"""Code that beginners often write by mistake, each with the edits that would undo the slip."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from cardkit.checker.case import Case
from cardkit.checker.diagnosis import Diagnosis, Pointer
from cardkit.checker.search.edits import moved_out, moves
from cardkit.checker.search.inquiry import Inquiry, hints_on
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.trial import Trial
from cardkit.runner.inspection import returns_in_first_turn
from cardkit.runner.variables import functions_of

FIRST_TURN = {
    "return": "This loop never gets a second turn, because a `return` inside it ends the whole "
    "function. Does each `return` belong there? One that should wait until the loop is over must "
    "not be indented under it.",
    "break": "This loop never gets a second turn, because every way through it comes to a "
    "`break`. When do you mean to leave the loop? A `break` for that moment must be indented "
    "under the test for it.",
}
_IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "clear", "update", "add")
_RESIZING = ("append", "extend", "insert", "remove", "pop", "clear")
_PURE = {"sorted", "reversed", "int", "float", "str", "list", "tuple", "abs", "round", "copy"}
_PURE |= {"len", "min", "max", "sum", *(name for name in dir(str) if name[0] != "_")}
_MERE_VALUES = (ast.BinOp, ast.Attribute, ast.Subscript, ast.Name, ast.Tuple, ast.List)
_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)


@dataclass(frozen=True)
class Suspect:
    """A possible slip. A call shows it if it runs the line `at`, or with `crashes` stops there.

    If it is `certain`, a mend need only change an outcome, and else it must cure a case.
    """

    id: str
    words: str
    at: CodePart
    mends: Sequence[Edit]
    certain: bool = True
    overrules: bool = False
    crashes: bool = False

    def fits(self, trace: Trace) -> bool:
        """Whether the traced call could show this slip."""
        place, run = self.at.source.place(self.at.node), trace.trial.run
        if self.crashes:
            return bool(run.crash) and self.at.source.line(place[1]) in run.lines
        return place in trace.places


def suspects_in(source: Source) -> Iterator[Suspect]:
    """Yield whatever looks like a slip, one kind after another."""
    parts = list(source.parts())
    return (suspect for find in _PATTERNS for part in parts for suspect in find(part))


def _leaves_at_once(part: CodePart) -> Iterator[Suspect]:
    loop = part.node
    if not isinstance(loop, ast.For | ast.While) or not (last := _last_exit(loop.body)):
        return
    if any(isinstance(node, ast.Continue) for node in _reachable(loop.body)):
        return
    way_out = next(one for one in part.source.parts() if one.node is last)
    word = "return" if isinstance(last, ast.Return) else "break"
    mend = (
        moved_out(way_out, part)
        if word == "return"
        else way_out.becomes(EditKind.INDENTATION, "pass")
    )
    yield Suspect(f"{word}-in-loop", FIRST_TURN[word], way_out, [mend], overrules=True)


def _last_exit(block: list[ast.stmt]) -> ast.stmt | None:
    """If every way through a block leaves the loop, return the last statement that does."""
    for statement in block:
        if isinstance(statement, ast.Return | ast.Break):
            return statement
        leaves = isinstance(statement, ast.If) and _last_exit(statement.body)
        if leaves and (last := _last_exit(getattr(statement, "orelse", []))):
            return last
    return None


def _reachable(block: list[ast.stmt]) -> Iterator[ast.AST]:
    for statement in block:
        yield from ast.walk(statement)
        if isinstance(statement, _JUMPS):
            return


def _after_a_jump(part: CodePart) -> Iterator[Suspect]:
    if not isinstance(part.node, _JUMPS) or part.key + 1 == len(part.box):
        return
    lost = CodePart(part.source, part.box[part.key + 1], part.box, part.key + 1, part.parent)
    words = (
        f"Nothing can ever get to this line, because the `{part.text.split()[0]}` just before it "
        "always jumps away. When do you mean it to run?"
    )
    all_first = [*part.box[: part.key], *part.box[part.key + 1 :], part.node]
    mends = [lost.edit(EditKind.ORDER, (part.box, slice(None), all_first)), *moves(lost)]
    yield Suspect("unreachable-line", words, part, mends, certain=False, overrules=True)


def _print_that_fails(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            words = "The error comes from a `print` that this call does not need. Without that "
            words += "line, the call is right. Did you put it in to see what goes on?"
            mends = [part.becomes(EditKind.REMOVAL, "pass")]
            yield Suspect("print-fails", words, part, mends, False, overrules=True, crashes=True)


def _comparison_alone(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Expr(value=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            words = "This line changes nothing. `==` only asks whether two values are equal, and "
            words += "nothing here uses the answer. What did you want the line to do?"
            mend = part.becomes(EditKind.ASSIGNMENT, f"{ast.unparse(left)} = {ast.unparse(right)}")
            yield Suspect("compares-instead-of-assigning", words, part, [mend])


def _test_without_a_subject(part: CodePart) -> Iterator[Suspect]:
    bare: list[ast.expr]
    match part.node:
        case ast.BoolOp(op=word, values=[ast.Compare(left=left, ops=[sign]) as first, *rest]):
            bare = [one for one in rest if isinstance(one, ast.Constant | ast.Name | ast.Tuple)]
            tests = [first, *(ast.Compare(left, [sign], [x]) if x in bare else x for x in rest)]
        case ast.BoolOp(
            op=word, values=[*rest, ast.Compare(ops=[sign], comparators=other) as last]
        ):
            bare = [x for x in rest if isinstance(x, ast.Name | ast.Attribute | ast.Subscript)]
            tests = [*(ast.Compare(x, [sign], other) if x in bare else x for x in rest), last]
        case ast.Compare(left=left, ops=[sign], comparators=[ast.BoolOp(op=word, values=bare)]):
            tests = [ast.Compare(left, [sign], [one]) for one in bare]
        case _:
            return
    if bare:
        joint = "or" if isinstance(word, ast.Or) else "and"
        alone = part.source.quote(bare[-1])
        words = (
            f"`{joint}` joins whole tests, and does not share a comparison out. Here `{alone}` "
            "stands by itself, and Python takes any value that is not zero or empty as true. "
            "What is it meant to be compared with?"
        )
        mend = part.becomes(EditKind.WHOLE_TESTS, ast.unparse(ast.BoolOp(word, tests)))
        certain = isinstance(bare[-1], ast.Constant)
        yield Suspect("or-without-comparison", words, part, [mend], certain)


def _chained_to_a_truth(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Compare(left=a, ops=[one, two], comparators=[b, ast.Constant(value=bool()) as c]):
            inner = ast.Compare(a, [one], [b])
            words = (
                f"Python reads two comparisons in a row as a chain, so this test also compares "
                f"`{ast.unparse(b)}` itself with `{c.value!r}`. Do you need the second comparison?"
            )
            mend = part.becomes(EditKind.SURPLUS, ast.unparse(ast.Compare(inner, [two], [c])))
            yield Suspect("chained-comparison", words, part, [mend])


def _not_called(part: CodePart) -> Iterator[Suspect]:
    node, above = part.node, part.above
    if not isinstance(node, ast.Attribute) or not isinstance(node.ctx, ast.Load):
        return
    if node is not getattr(above, "func", None) and not isinstance(above, ast.Subscript):
        words = (
            f"`{part.text}` names a method, but does not call it, so its work is never done. "
            "What does a call need after the name?"
        )
        mend = part.becomes(EditKind.CALL, f"{part.text}()")
        yield Suspect("method-not-called", words, part, [mend])


def _thrown_away(part: CodePart) -> Iterator[Suspect]:
    if not isinstance(part.node, ast.Expr) or isinstance(value := part.node.value, ast.Constant):
        return
    if isinstance(value, ast.Call):
        name = ast.unparse(value.func).rpartition(".")[2]
        certain = name in _PURE
        if not certain and (name == "print" or name in (*_IN_PLACE, "pop")):
            return
    elif not (certain := isinstance(value, _MERE_VALUES)):
        return
    own = part.source.variables
    names = [one.id for one in ast.walk(value) if isinstance(one, ast.Name) and one.id in own]
    targets = [ast.unparse(value.left)] if isinstance(value, ast.BinOp) else []
    starts = [f"{name} =" for name in dict.fromkeys(targets + names)][:3]
    mends = [part.becomes(EditKind.UNUSED, f"{start} {part.text}") for start in starts]
    words = (
        "This line works out a value, and then throws it away: nothing stores it or returns it. "
        "Where should that value go?"
    )
    yield Suspect("result-thrown-away", words, part, mends, certain)
    if part.node is part.box[-1]:
        returned = [part.becomes(EditKind.UNUSED, f"return {part.text}")]
        yield Suspect("result-thrown-away", words, part, returned, certain=False)


def _uses_the_none(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.Call(func=ast.Attribute(value=changed, attr=name)) if name in _IN_PLACE:
            pass
        case ast.Call(func=ast.Attribute(attr="shuffle") | ast.Name(id="shuffle"), args=[changed]):
            name = "shuffle"
        case _:
            return
    if not isinstance(part.above, ast.Expr):
        owner = ast.unparse(changed)
        words = (
            f"`{name}` changes `{owner}` itself, and its result is `None`. This line uses that "
            f"result, so it gets `None` in place of `{owner}`. Does it need the result at all?"
        )
        mend = part.becomes(EditKind.TWO_STEPS, f"{part.text} or {owner}")
        yield Suspect("keeps-the-none", words, part, [mend])


def _changed_under_the_loop(part: CodePart) -> Iterator[Suspect]:
    if part.node is not getattr(loop := part.above, "iter", None) or not isinstance(loop, ast.For):
        return
    if not any(_resizes(node) for statement in loop.body for node in ast.walk(statement)):
        return
    match part.node:
        case ast.Name() | ast.Attribute() | ast.Subscript():
            name, new = part.text, f"list({part.text})"
        case ast.Call(func=ast.Name(id="enumerate"), args=[whole, *_]):
            name, new = ast.unparse(whole), f"list({part.text})"
        case ast.Call(func=ast.Name(id="range")) if lengths := _measured(part.node):
            name = lengths[0]
            new = f"(_index for _index in {part.text} if _index < len({name}))"
        case _:
            return
    words = (
        f"This loop goes over `{name}`, and its body changes the length of that very list. The "
        "items shift, but the loop just counts on, so it skips some or runs past the end. Could "
        "the loop and the changes work on two different lists?"
    )
    yield Suspect("changes-list-in-loop", words, part, [part.becomes(EditKind.COPY, new)])


def _resizes(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Delete) or isinstance(node, ast.Attribute) and node.attr in _RESIZING
    )


def _measured(node: ast.AST) -> list[str]:
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call) and one.args)
    return [ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func) == "len"]


def _falls_through(part: CodePart) -> Iterator[Suspect]:
    node = part.node
    if part.parent or not isinstance(node, ast.If) or node.orelse or node is part.box[-1]:
        return
    match node.body[-1]:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.Expr(ast.Call(ast.Name(name))):
            last = CodePart(part.source, node.body[-1], node.body, len(node.body) - 1, part)
            result = name if isinstance(last.node, ast.Assign) else ""
            words = (
                "This line deals with a special case. But the call does not end here: it goes on "
                "with the lines below, which are meant for the other cases. Should it?"
            )
            mend = last.becomes(EditKind.ENDING, f"if True: {last.text}; return {result}")
            yield Suspect("falls-through", words, last, [mend], certain=False)


def _one_list_repeated(part: CodePart) -> Iterator[Suspect]:
    match part.node:
        case ast.BinOp(left=ast.List(elts=[inner]), op=ast.Mult(), right=times):
            if isinstance(inner, ast.List | ast.Dict | ast.BinOp):
                words = (
                    "`*` repeats the inner list without copying it, so every place holds one and "
                    "the same list. What is added to one shows in all. How can each get its own?"
                )
                new = f"[{ast.unparse(inner)} for _each in range({ast.unparse(times)})]"
                yield Suspect("shared-list", words, part, [part.becomes(EditKind.COPY, new)])


def _item_as_index(part: CodePart) -> Iterator[Suspect]:
    loop = part.above
    if not isinstance(loop, ast.For) or part.node is not loop.iter:
        return
    item = ast.unparse(loop.target)
    indexed = (node for node in ast.walk(loop) if isinstance(node, ast.Subscript))
    if f"{part.text}[{item}]" in map(ast.unparse, indexed):
        words = (
            f"This loop gives `{item}` each item of `{part.text}` in turn, but `{part.text}"
            f"[{item}]` uses it as an index. Do you want the items, or their positions?"
        )
        mend = part.becomes(EditKind.INDEX, f"range(len({part.text}))")
        yield Suspect("item-as-index", words, part, [mend], certain=False)


_PATTERNS: list[Callable[[CodePart], Iterator[Suspect]]] = [
    _print_that_fails,
    _leaves_at_once,
    _after_a_jump,
    _comparison_alone,
    _test_without_a_subject,
    _chained_to_a_truth,
    _uses_the_none,
    _not_called,
    _thrown_away,
    _changed_under_the_loop,
    _one_list_repeated,
    _item_as_index,
    _falls_through,
]


_MAX_EXAMPLES = 8


def overruling_slip(inquiry: Inquiry) -> Diagnosis | None:
    """The code shows what the student meant, so advice that goes by its results would be false."""
    if inquiry.traces:
        return slip_in(inquiry, inquiry.failures, overruling=True)
    failures = [trial for trial in inquiry.attempt.failures if trial.objection is not None]
    for function in functions_of(inquiry.attempt.answer):
        running = [trial for trial in failures if trial.run.did_call(function)]
        if running and returns_in_first_turn(function.__code__):
            shown = next((one for one in running if one.value is not None), running[0])
            return Diagnosis("return-in-loop", FIRST_TURN["return"], shown)
    return None


def slip(inquiry: Inquiry) -> Diagnosis | None:
    """A line does not do what it seems to."""
    return slip_in(inquiry, inquiry.failures)


def slip_in(
    inquiry: Inquiry, trials: Sequence[Trial], overruling: bool = False
) -> Diagnosis | None:
    """Return a slip that one of these trials shows. One whose mending cures a case comes first."""
    lab, doubtful = inquiry.lab, list[tuple[Suspect, Edit, Trace]]()
    traces = [trace for trace in inquiry.traces if trace.trial in trials]
    passes = [trace.trial.case for trace in inquiry.traces if trace.passed]
    for suspect in (one for source in lab.sources if traces for one in suspects_in(source)):
        examples = [trace for trace in traces if suspect.fits(trace)][:_MAX_EXAMPLES]
        for edit in suspect.mends if examples and suspect.overrules >= overruling else ():
            if lab.is_spent:
                break
            cured, changed = _effect(lab, edit, examples)
            if cured and _harms_none(lab, edit, passes):
                if suspect.certain or suspect.overrules or len(cured) == len(examples):
                    return _diagnosis(suspect, edit, cured[0])
                doubtful.append((suspect, edit, cured[0]))
            elif suspect.certain:
                shown = [t for t in cured + changed if t.trial.run.finished or not overruling]
                doubtful += [(suspect, edit, trace) for trace in shown[:1]]
    for suspect, edit, trace in doubtful:
        repair = inquiry.repair(inquiry.failure)
        if not repair or repair.left or edit.place in (one.place for one in repair.edits):
            return _diagnosis(suspect, edit, trace)
    return None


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


def _diagnosis(suspect: Suspect, edit: Edit, trace: Trace) -> Diagnosis:
    pointer = Pointer([edit.line], hints=hints_on(edit))
    return Diagnosis(suspect.id, suspect.words, trace.trial, pointer)
