"""Explain a failure from an edit that adds code: what is missing, and what does it depend on?

The student is told which of their own values the new code looks at, and never the code itself.
"""

import ast
import re
from collections.abc import Collection, Iterable
from itertools import chain, takewhile

from cardkit.checker.search.ingredients import IT, names_in, size_of
from cardkit.checker.search.program import EditKind
from cardkit.checker.search.record import Shot, Step, Value, is_true
from cardkit.checker.why import errors, flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.mended_run import Runs
from cardkit.checker.why.task_text import rules_in
from cardkit.common.wording import listed
from cardkit.runner.values import kind_of

_MOST_NAMES, _LONG_TERM = 3, 9
_BY_HAND = "How do you work the right value out by hand?"
# What is amiss with a value, if this operator and a fixed number mend it.
_OFF = {
    ast.Add: "{} too small",
    ast.Sub: "{} too large",
    ast.Mult: "{} times too small",
    ast.FloorDiv: "{} times too large",
}
# What is amiss with a value that lacks one of these steps.
_STEPS: dict[object, str] = {
    ast.Mod: "can go beyond its range, and nothing brings it back round.",
    "abs": "keeps its sign, where only the size of a number counts.",
    "round": "is not rounded.",
    "int": "is not turned into a whole number.",
    "str": "is not turned into text.",
    "upper": "is not turned into capitals.",
    "lower": "is not turned into small letters.",
    "join": "has nothing put between its pieces.",
    "split": "is not cut into its pieces.",
    "max": "is taken whether or not it is the greater.",
    "min": "is taken whether or not it is the lesser.",
    "sorted": "is taken in the order in which it comes, and nothing sorts it.",
    "values": "stands for its keys here, and not for what is stored under them.",
    "zfill": "is not filled up with zeros.",
}
_STEPS_IN_A_COMPARISON = _STEPS | {
    ast.Mod: "is compared as it is, where only the remainder of a division counts."
}


def overlooked(runs: Runs, old: ast.AST | None = None) -> list[str]:
    """Return what each filling of a hole reads, and the `old` code does not."""
    known, old = runs.steps[0].before.keys() | runs.part.source.variables, old or ast.Pass()
    readings = [_readings(code, known) for code in runs.edit.fillings]
    seen = _readings(old, known)
    # If the fillings differ, at least the variables behind them may be the same.
    bases = [[*map(_base, texts)] for texts in readings]
    fresh = _shared(readings, seen) or _shared(bases, map(_base, seen))
    lengths = [f"len({text})" for text in fresh if f"len({text})" not in seen]
    fresh += [text for text in lengths if text in chain(*readings[:1])]
    wholes = {_base(text) for text in fresh if text != _base(text)} | names_in(old)
    return [text for text in fresh if text not in wholes][:_MOST_NAMES]


def _shared(lists: list[list[str]], unwanted: Iterable[str]) -> list[str]:
    common = set.intersection(*map(set, lists or [[]])) - {*unwanted}
    return [text for text in dict.fromkeys(chain(*lists)) if text in common]


def _readings(node: ast.AST, variables: Collection[str]) -> list[str]:
    """Return the variables in some code, with any length, item or attribute that it takes."""
    whole: ast.AST | None
    match node:
        case ast.Call(func=ast.Name(id="len"), args=[whole]):
            pass
        case (
            ast.Name()
            | ast.Attribute()
            | ast.Subscript(slice=ast.Name() | ast.Constant() | ast.BinOp())
        ):
            whole = node
        case ast.Call(func=ast.Attribute(value=owner), args=given):
            return [text for part in (owner, *given) for text in _readings(part, variables)]
        case _:
            whole = None
    if whole and flow.base_of(whole) in variables and IT not in ast.unparse(node):
        return [ast.unparse(node)]
    return [text for part in ast.iter_child_nodes(node) for text in _readings(part, variables)]


def _base(reading: str) -> str:
    node = ast.parse(reading, mode="eval").body
    return flow.base_of(node.args[0] if isinstance(node, ast.Call) else node)


def in_words(readings: list[str]) -> str:
    """Return words such as "`i` and the length of `row`"."""
    words = [f"the length of `{t[4:-1]}`" if t.startswith("len(") else f"`{t}`" for t in readings]
    return listed(words, "and") if words else ""


def fault_of_a_term(runs: Runs) -> tuple[str, str]:
    """Say how a value differs from the term that mends it, and ask about that."""
    node, new = runs.part.node, runs.edit.fillings[0]
    part = f"`{say.text_of(node, runs.steps[0])}`"
    value = runs.telling_step.value(node) or next(iter(runs.failing.values_of(node)), None)
    is_built_on = bool({IT, ast.unparse(node)} & {*map(ast.unparse, ast.walk(new))})
    match new:
        case ast.Subscript(slice=ast.Name(id=index), value=whole) if index == IT:
            fault = f"{part} only says where to look in `{ast.unparse(whole)}`."
            return f"{fault} What is stored there is needed.", "How do you get at that?"
        case ast.Subscript(ast.Name(whole), key) if whole == IT and not hasattr(key, "step"):
            kind = kind_of(value.shot.thing) if value else "a whole collection"
            return f"{part} is {kind}, and only one item of it is needed.", "Which item is that?"
        case ast.Call(ast.Name("max" | "min" as name), [one, other]) if limit := _fixed(one, other):
            side = "below" if name == "max" else "above"
            return f"Nothing keeps {part} from going {side} `{limit}`.", "What should happen then?"
        case ast.BinOp(ast.Name(it), sign, ast.Constant(int(n))) if it == IT and type(sign) in _OFF:
            if not _number_of_the_task(runs) and value and type(value.shot.thing) is int:
                return f"{part} is always {_OFF[type(sign)].format(n)}.", "What is not allowed for?"
    differences = runs.differences() if names_in(node) else ()
    contrasts = (contrast(ours.shot, right.shot) for ours, right in differences)
    faults = _STEPS_IN_A_COMPARISON if isinstance(runs.part.above, ast.Compare) else _STEPS
    step = _step_left_out(node, new, faults) * (is_built_on or size_of(node) < _LONG_TERM)
    if fault := (step and f"{part} {step}") or next(contrasts, ""):
        return fault, "Which step of the task is still to do?"
    if number := _number_of_the_task(runs):
        fault = f"takes no account of {number}" if names_in(node) else "is not the task's number"
        return f"{part} {fault}.", _BY_HAND
    if _needs_the_old_value(runs):
        if names_in(node) and not is_built_on:  # The old value may be there only by chance.
            return f"{part} works out the wrong thing.", _BY_HAND
        question = "Should this line replace the value, or build on it?"
        return "`=` replaces the old value, so all that was there before is lost.", question
    if not is_built_on:
        return _wrong_thing(runs, part, value), _BY_HAND
    if names := in_words(overlooked(runs, node)):
        return f"{part} takes no account of {names}, and it should.", _BY_HAND
    return f"{part} is used as it is, and one more step is needed.", "Which step is that?"


def _needs_the_old_value(runs: Runs) -> bool:
    """Whether a term is all that a line stores, and the new one adds to what was there."""
    line, new = runs.part.above, runs.edit.fillings[0]
    if not isinstance(line, ast.Assign) or not isinstance(getattr(new, "op", None), ast.Add):
        return False
    target = ast.unparse(line.targets[0])
    is_unread = target not in map(ast.unparse, ast.walk(line.value))
    return is_unread and target in map(ast.unparse, ast.iter_child_nodes(new))


def _fixed(*nodes: ast.expr) -> str:
    return next((ast.unparse(node) for node in nodes if not names_in(node)), "")


def _number_of_the_task(runs: Runs) -> str:
    """Name a number that the task gives and the new code uses, which the student's line lacks."""

    def numbers(code: ast.AST) -> set[str]:
        values = (node.value for node in ast.walk(code) if isinstance(node, ast.Constant))
        return {str(value) for value in values if isinstance(value, int | float) and value > 1}

    rules = " ".join(rules_in(runs.failing.trial.exercise.reference.__doc__ or ""))
    task = re.findall(r"\d+(?:\.\d+)?", rules)
    lacking = numbers(runs.edit.fillings[0]) - numbers(runs.part.statement.node)
    return f"the `{min(lacking)}` in the task" if len(lacking) == 1 and lacking <= {*task} else ""


def _wrong_thing(runs: Runs, part: str, value: Value | None) -> str:
    """The term keeps nothing of the student's expression."""
    names = overlooked(runs, runs.part.node)
    if names == [ast.unparse(runs.edit.fillings[0])]:  # To name that would be to give the answer.
        names = [_base(names[0])]
    need = f"What is needed here depends on {in_words(names)}." if names else ""
    if value and not say.is_named(value):
        return f"{part} is always the same. {need or 'Another value is needed here.'}"
    if not names_in(runs.edit.fillings[0]):
        return f"{part} differs from call to call, and a fixed value is needed in this case."
    source = value and flow.origin(runs.failing, value)
    if source and source is not value and say.is_named(source):
        origin = f"{say.quoted(source)} on {say.line_of(source.step)}"
        return f"{part} comes from {origin}, and stands for something else than is needed here."
    meaning = value and isinstance(value.node, ast.Call) and meaning_in(value.node, value.step)
    return f"{part} works out the wrong thing. {meaning or need}"


def _step_left_out(old: ast.expr, new: ast.expr, faults: dict[object, str]) -> str:
    """Say what comes of it, if the new code takes a well-known step which the old does not."""

    def steps(code: ast.expr) -> set[object]:
        return {*flow.names_read(code), *(type(node) for node in ast.walk(code))}

    return next((fault for step, fault in faults.items() if step in steps(new) - steps(old)), "")


def contrast(ours: Shot, right: Shot) -> str:
    """Say how a text or a collection differs from the right one, if that is easily said."""
    got, wanted = ours.plain, right.plain
    if {type(got), type(wanted)} <= {int, float} and got == -wanted:
        return "It has the wrong sign."
    if not {type(got), type(wanted)} <= {str, list, tuple, set} or not got or not wanted:
        return ""
    if type(got) is type(wanted) is str:
        tidied = {"capitals": got.lower(), "spaces": got.replace(" ", "")}
        tidied["capitals and spaces"] = got.lower().replace(" ", "")
        for words in (words for words, text in tidied.items() if text == wanted):
            return f"The {words} are still in it."
    items, needed = ([*map(repr, whole)] for whole in (got, wanted))
    if items[::-1] == needed != items:
        return "It is back to front."
    if sorted(items) == sorted(needed) and items != needed:
        return "It has the right items, but nothing puts them in order."
    return (
        "The repeats are still in it."
        if sorted({*items}) == sorted(needed) != sorted(items)
        else ""
    )


def fault_of_a_test(runs: Runs, fault: str) -> tuple[str, str]:
    """Add to the `fault` of a test what it would have to look at."""
    node, question = runs.part.node, "In words, when should it be true?"
    whole = runs.part.above if isinstance(runs.part.above, ast.BoolOp) else node
    test, names = f"`{say.text_of(node, runs.steps[0])}`", in_words(overlooked(runs, whole))
    bare = node.operand if isinstance(node, ast.UnaryOp) else node
    things = [value.shot.thing for value in runs.failing.values if value.node is bare]
    if runs.edit.kind is EditKind.TEST and int in map(type, things):
        fault = "{part} compares nothing."
    elif whole is not node and isinstance(runs.edit.fillings[0], ast.BoolOp):
        test = "That test"  # A new test of several parts does not show which old one is wrong.
    return fault.format(part=test) + f" It takes no account of {names}." * bool(names), question


def unguarded(runs: Runs) -> Account | None:
    """The edit puts a line under an `if`. Find the first time that this keeps it from running."""
    node, guard = runs.part.node, runs.edit.changes[0][2]
    tests = [step.test for step in runs.mended.steps if step.node is guard]
    pairs = zip(runs.steps, tests, strict=False)
    skipped = [step for step, test in pairs if test and not is_true(test)]
    if account := before_an_error(runs):
        return account
    if not (step := next((step for step in skipped if say.effect(step)), None)):
        return None
    names = in_words(overlooked(runs))
    facts = [
        say.deed(step),
        say.loss(step) if isinstance(next(iter(flow.targets(node)), None), ast.Subscript) else "",
        flow.why_it_ran(step),
        "It should not run then, and no test keeps it from that.",
        f"One is missing that looks at {names}." if names else "",
    ]
    return Account(
        step, facts, "When should this line run, and when not?", pictures.run_around(step)
    )


def before_an_error(runs: Runs) -> Account | None:
    """A further test would keep a call away from the line on which it breaks."""
    record = runs.failing
    if not (crash := record.trial.run.crash):
        return None
    step, names = record.steps[-1], in_words(overlooked(runs))
    origin = errors.bad_operand(record, crash)
    fact = f"No test looks at {names} first." if names else "No test keeps such a case away."
    facts = [*(origin.facts if origin else ()), fact]
    return Account(step, facts, "", pictures.run_around(step))


def unfiltered(runs: Runs) -> Account | None:
    """The edit gives a comprehension an `if`."""
    step, names = runs.telling_step, in_words(overlooked(runs))
    facts = [
        f"The comprehension on {say.line_of(step)} has no `if`, so it takes every item.",
        "Some must be left out" + (f", depending on {names}." if names else "."),
    ]
    question = "" if runs.failing.trial.run.crash else "Which items belong in the result?"
    return Account(step, facts, question)


def unprepared(runs: Runs) -> Account | None:
    """The edit gives a parameter a new value at the very start."""
    name, start = runs.edit.subject, runs.steps[0]
    mended = next((step for step in runs.mended.steps if step.node is start.node), None)
    old, new = start.before.get(name), mended and mended.before.get(name)
    if not old or not new or old.whole == new.whole:
        return None
    step = next((step for step in runs.failing.steps if flow.reads(step, name)), start)
    is_unlike = type(old.thing) is not type(new.thing) and not contrast(old, new)
    needed = kind_of(new.thing) if is_unlike else f"`{new}`"
    facts = [
        f"Your code works with `{name}` just as it came in, which is `{old}`.",
        contrast(old, new),
        f"All the rest would be right, if it began with {needed}.",
    ]
    return Account(step, facts, f"What must be done to `{name}` first?", place=name)


def missing_step(runs: Runs) -> Account | None:
    """The edit adds a statement. Say what that asks about, and what it changes or returns."""
    own = {part.node for part in runs.part.source.parts()}
    steps = (step for step in runs.mended.steps if step.call.name == runs.steps[0].call.name)
    new = [step for step in steps if step.node not in own]
    effective = next((step for step in new if _acts(step, own)), None)
    if not effective:
        return None
    block = runs.edit.changes[0][2]
    index = next(index for index, statement in enumerate(block) if statement not in own)
    is_before = block[index + 1 : index + 2] == [runs.part.node]
    visits = sum(s.node is runs.part.node for s in runs.mended.steps[: effective.index])
    step = runs.steps[min(max(visits - (not is_before), 0), len(runs.steps) - 1)]
    place = f"{'before' if is_before else 'after'} {say.line_of(step)}"
    asked = _asked_by(effective, new)
    if isinstance(effective.node, ast.Return):
        return _missing_case(runs, step, asked)
    if _only_overrules(effective, runs.part.source.tree):
        return None
    name = effective.changes[0]
    last = [*takewhile(lambda step: step.node not in own, runs.mended.steps[effective.index :])][-1]
    facts = [
        say.capital(f"{say.when(step)}a step is missing {place}."),
        asked and f"No line there {asked}.",
        f"So `{name}` stays `{effective.before[name]}`, where it should become",
        f"`{last.after[name]}`.",
    ]
    question = "What does the task ask for that no line does yet?"
    return Account(step, facts, "" if runs.failing.trial.run.crash else question)


def _only_overrules(step: Step, tree: ast.AST) -> bool:
    """Whether a new step works out afresh an item that the student's own line has just stored."""
    match step.node:
        case ast.Assign([ast.Subscript() as target], value) if say.loss(step):
            earlier = step.call.steps[: step.call.steps.index(step)]
            last = next((other.node for other in earlier[::-1] if other.changes), None)
            return last in flow.changers(tree, flow.base_of(target)) and bool(names_in(value))
    return False


def _missing_case(runs: Runs, step: Step, asked: str) -> Account | None:
    """The new statement is a `return`, for a call that the student's code treats like any other."""
    call, crash = step.call, runs.failing.trial.run.crash
    is_at_once = not (call.inner or call.loops) or (call.result and not say.is_named(call.result))
    if call.result and is_at_once and flow.guard_of(call.result.step):
        return None  # It has a case already, with another result.
    case = "a base case" if flow.is_recursive(call) else "a case"
    facts = [
        f"`{call}` needs {case} of its own, and it has none: no test sets it apart in time.",
        asked and f"What is missing is a line that {asked}.",
    ]
    question = "" if crash else "What tells this call from those that go right?"
    return Account(runs.failing.steps[-1] if crash else step, facts, question)


def _acts(step: Step, own: Collection[ast.AST]) -> bool:
    """Whether a new step returns, or changes something that the student's `own` code can see."""
    if isinstance(step.node, ast.Return | ast.For) or not step.changes:
        return isinstance(step.node, ast.Return)
    name, later = step.changes[0], step.call.steps[step.call.steps.index(step) :]
    is_read = any(other.node in own and flow.reads(other, name) for other in later)
    return name in step.before and (is_read or "." in name or step.before[name].is_mutable)


def _asked_by(step: Step, new: list[Step]) -> str:
    """Say what the new test or loop above a new step looks at, as in "asks about `n`"."""
    earlier = [other for other in new[::-1] if other.index < step.index]
    for holder in sorted(earlier, key=lambda other: not isinstance(other.node, ast.For)):
        head = getattr(holder.node, "test", None) or getattr(holder.node, "iter", None)
        texts = [*dict.fromkeys(_readings(head, new[0].before))] if head else []
        known = [v for v in holder.values if names_in(v.node) <= {*new[0].before, "len", "self"}]
        values = {ast.unparse(value.node): value.shot for value in known}
        for text in sorted((text for text in texts if text in values), key=len)[-1:]:
            verb = "goes over" if isinstance(holder.node, ast.For) else "asks about"
            return f"{verb} {in_words([text])}, which is `{values[text]}`"
    return ""
