"""Explain a failure from an edit to an expression: what did that give, and what was needed?"""

import ast
import re

from cardkit.checker.search.program import Edit, EditKind
from cardkit.checker.search.record import (
    Step,
    Value,
    is_true,
)
from cardkit.checker.why import flow, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.mended_run import Runs
from cardkit.runner.values import kind_of

# What is amiss with the part that an edit changes, and the question that follows.
_FAULTS = {
    EditKind.BOUNDARY: (
        "The two sides of `{part}` are equal.",
        "What should happen when they are?",
    ),
    EditKind.COMPARISON: (
        "The comparison sign in `{part}` is the cause.",
        "In words, when should this be true?",
    ),
    EditKind.OPERATOR: ("The operator in `{part}` is the cause.", "What do you mean to work out?"),
    EditKind.CONNECTIVE: (
        "With `or`, one true side is enough. With `and`, both must be true.",
        "Which do you need here?",
    ),
    EditKind.NEGATION: ("This test is the wrong way round.", "When do you want it to be true?"),
    EditKind.CONSTANT: (
        "The fixed value `{part}` is the cause.",
        "What does that value stand for?",
    ),
    EditKind.BY_ONE: ("`{part}` is out by one.", "Which is the first or last that you need?"),
    EditKind.NAME: ("`{part}` is not the variable that is needed here.", "Which one is?"),
    EditKind.SPELLING: ("`{part}` is not the name that you use elsewhere.", "Which is meant?"),
    EditKind.VALUE: ("`{part}` is not the value that is needed here.", "What do you need?"),
    EditKind.INDEX: (
        "`{part}` stands for the items themselves, and not for their positions or their number.",
        "Which of those is needed here?",
    ),
    EditKind.ATTRIBUTE: (
        "`{part}` is not the part of the object that is needed here.",
        "Which node or value do you mean?",
    ),
    EditKind.TOO_FAR: (
        "`{part}` looks one step further along than is needed here.",
        "Which node or value do you mean?",
    ),
    EditKind.TOO_NEAR: (
        "`{part}` is the node or object itself, and something inside it is needed here.",
        "Which part of it do you mean?",
    ),
    EditKind.LOOKUP: (
        "`{part}` is what is stored under that key or index, and not the key or index itself.",
        "Which of the two do you need?",
    ),
    EditKind.SLICE: (
        "The slice `{part}` takes the wrong stretch.",
        "Where should it start and stop?",
    ),
    EditKind.INDEXES: (
        "The two indexes in `{part}` are the wrong way round.",
        "Which one picks the row, and which the place in that row?",
    ),
    EditKind.SIDES: ("The two sides of `{part}` are the wrong way round.", "Which belongs first?"),
    EditKind.PIECES: (
        "`{part}` is one whole text here, whose pieces are single characters.",
        "Which pieces do you want to work with?",
    ),
    EditKind.FUNCTION: (
        "`{function}` does another job than the one needed.",
        "What do you need done?",
    ),
    EditKind.ARGUMENTS: (
        "The cause is in the values that `{function}` is given.",
        "Is one missing, too many, or in the wrong place?",
    ),
    EditKind.CONVERSION: ("`{part}` is the wrong kind of value.", "What kind is needed here?"),
    EditKind.COPY: (
        "`{part}` is the very same object and no copy, so a change shows under each of its names.",
        "Do you need one object here, or two?",
    ),
    EditKind.SURPLUS: ("The part `{surplus}` is what spoils it.", "What is that meant to do?"),
    EditKind.EMPTY: (
        "`{part}` does not catch every empty value.",
        "What else may be empty?",
    ),
    EditKind.BRACKETS: (
        "Python works `{part}` out in another order than you need.",
        "Which part should be worked out first?",
    ),
    EditKind.CAPITALS: (
        "`{part}` is used as it is, and to Python a capital is another letter than a small one.",
        "Should capitals make a difference here?",
    ),
    EditKind.UNTIDY: ("`{part}` is used just as it is.", "What must be done to it first?"),
    EditKind.OWNER: (
        "`{part}` alone is a variable of this one call, and no part of the object.",
        "How does a method reach what its object holds?",
    ),
}
# With these, the student may take an operator or a function for something else.
_MISUNDERSTANDINGS = (EditKind.OPERATOR, EditKind.FUNCTION, EditKind.ARGUMENTS, EditKind.COMPARISON)


def _fault(runs: Runs) -> tuple[str, str]:
    """Return what is amiss with the edited part, and the question about it."""
    node, kind, step = runs.part.node, runs.edit.kind, runs.steps[0]
    fault, question = _FAULTS.get(kind, ("", "What should this line do?"))
    wanted = [new.shot for _, new in runs.differences()][:1] if kind is EditKind.TOO_NEAR else []
    if wanted and (wanted[0].is_node or wanted[0].thing is None):
        fault = "`{part}` is one node short of the one that matters here."
        question = "Which node is that?"
    if kind is EditKind.CONSTANT and isinstance(runs.part.above, ast.JoinedStr):
        fault = "The values are right. The cause is in how they are written out."
        question = "Where does that text first differ from the one that is needed?"
    is_a_position = any(isinstance(old, ast.Subscript) for old, _ in runs.expressions[1:])
    if kind is EditKind.BY_ONE and not is_a_position and not isinstance(step.node, ast.For):
        question = "What is counted once too often here, or once too seldom?"
    function = ast.unparse(getattr(node, "func", node)).rpartition(".")[2]
    surplus = _surplus(runs.edit, step) if kind is EditKind.SURPLUS else ""
    fault = fault.format(part=say.text_of(node, step), function=function, surplus=surplus)
    looks_inside = kind is not EditKind.OPERATOR
    meaning = meaning_in(node, step, looks_inside) if kind in _MISUNDERSTANDINGS else ""
    return f"{fault} {meaning}".strip(), question


def _surplus(edit: Edit, step: Step) -> str:
    """Return an expression with "…" in the place of all that an edit keeps of it."""
    text, kernel = say.text_of(edit.node, step), edit.changes[0][2]
    is_a_few_tests = isinstance(kernel, ast.BoolOp) and kernel not in ast.walk(edit.node)
    for kept in kernel.values if is_a_few_tests else [kernel]:
        inner = re.escape(say.text_of(kept, step))
        text = re.sub(rf"(?<![\w.]){inner}(?!\w)", "…", text, count=1)
    return text


def account_of_expression(runs: Runs) -> Account | None:
    """Speak of the smallest expression around the edit that has a meaning of its own."""
    statement = runs.part.statement.node
    outermost = runs.expressions[-1][0] if runs.expressions else None
    if isinstance(statement, ast.If | ast.While) and (account := _test(runs)):
        return account
    if isinstance(statement, ast.For) and outermost is statement.iter:
        return _turns(runs)
    differences = list(runs.differences())
    is_stored = isinstance(getattr(outermost, "ctx", None), ast.Store)
    if not differences or is_stored or runs.edit.kind is EditKind.COPY:
        return _statement(runs)
    bare = (ast.Name, ast.Constant, ast.UnaryOp)
    value, wanted = min(differences, key=lambda pair: isinstance(pair[0].node, bare))
    if isinstance(value.node, ast.Constant | ast.UnaryOp) and not say.is_named(value):
        return _fixed_value(runs, value)
    return _other_value(runs, value, wanted)


def _other_value(runs: Runs, value: Value, wanted: Value) -> Account:
    fault, question = _fault(runs)
    found = say.capital(f"{say.when(value.step)}{say.quoted(value)} on {say.line_of(value.step)}")
    needed = f"{found} gives `{value.shot}`, where `{wanted.shot}` is needed."
    facts = [needed, say.with_operands(value), fault]
    kinds = [kind_of(value.shot.thing), kind_of(wanted.shot.thing)]
    is_unlike = type(value.shot.thing) is not type(wanted.shot.thing)
    if runs.edit.kind in (EditKind.CONVERSION, EditKind.INDEX) and is_unlike:
        question = "What kind of value is needed here, and where can your code get one?"
        source, _ = flow.provenance(runs.failing, value)
        facts = [f"{found} is {kinds[0]}, where {kinds[1]} is needed.", source]
    run, working = pictures.run_around(value.step), pictures.working(value)
    picture = (run or working) if value.step.call.inner else (working or run)
    return Account(value.step, facts, question, picture)


def _test(runs: Runs) -> Account | None:
    theirs = [step for step in runs.mended.steps if step.node is runs.steps[0].node]
    for step, mended in zip(runs.steps, theirs, strict=False):
        outcome_then = mended.values[-1] if mended.values else None  # The test may be a new node.
        if step.test and outcome_then and is_true(step.test) != is_true(outcome_then):
            fault, question = _fault(runs)
            outcome = say.consequence(step).removesuffix(".")
            facts = [say.decision(step), outcome and f"{outcome}, which is wrong here.", fault]
            is_nested = runs.edit.kind in (EditKind.CONNECTIVE, EditKind.BRACKETS)
            picture = pictures.working(step.test) if is_nested else pictures.run_around(step)
            return Account(step, facts, question, picture)
    return None


def _turns(runs: Runs) -> Account | None:
    """Compare what a `for` goes through with what it should."""
    node = runs.steps[0].node
    pair = next((pair for pair in runs.differences() if pair[0].node is node.iter), None)
    step = pair[0].step if pair else runs.steps[0]
    if not step.value(node.iter):
        return None
    if runs.failing.trial.run.crash and step is runs.failing.steps[-1]:  # It cannot even begin.
        return _statement(runs)
    source, target = say.text_of(node.iter, step), say.text_of(node.target, step)
    loop = next(loop for loop in step.call.loops if loop.start is step)
    ours, theirs = map(_items, pair) if pair else (None, None)
    items = [_taken(turn[0]) for turn in loop.turns] if ours is None else ours
    opening = say.capital(f"{say.when(step)}the loop on {say.line_of(step)}")
    if items:
        fact = f"{opening} goes over `{source}`, so `{target}` is {say.some(items)}."
    else:
        fact = f"{opening} has no turn at all, since `{source}` is empty."
    fault, question = _other_items(ours, theirs) or _fault(runs)
    return Account(step, [fact, fault], question)


def _taken(turn: Step) -> str:
    return ", ".join(str(turn.before.get(ast.unparse(name))) for name in flow.targets(turn.node))


def _other_items(ours: list[str] | None, theirs: list[str] | None) -> tuple[str, str] | None:
    """Say how a loop's items differ from those that it needs, if that is easily said."""
    if ours is None or theirs is None:
        return None
    lacking = [item for item in theirs if item not in ours]
    extra = [item for item in ours if item not in theirs]
    if sorted(ours) == sorted(theirs):
        return "That is the wrong order.", "From which end should it go?"
    if bool(lacking) == bool(extra):
        return None
    fault = f"It {'never gets' if lacking else 'should not get'} {say.some(lacking or extra)}."
    return fault, "Where should this loop start, and where should it stop?"


def _items(value: Value) -> list[str] | None:
    items = value.shot.plain
    return [*map(say.shown, items)] if isinstance(items, list | tuple | str | dict) else None


def _fixed_value(runs: Runs, value: Value) -> Account:
    step = value.step
    if isinstance(step.node, ast.Return):
        tests = [earlier for earlier in step.call.steps if earlier.test]
        facts = [
            f"`{step.call}` ends on {say.line_of(step)}, which returns the fixed value "
            f"{say.quoted(value)}. That is the wrong value for this case.",
            "The calls above it build on that." if step.call.caller else "",
        ]
        question = f"What should `{step.call}` give?"
        return Account(step, facts, question, pictures.run_around((tests or [step])[-1]))
    if isinstance(step.node, ast.Assign) and step.node.value is value.node:
        name = ast.unparse(step.node.targets[0])
        later = [loop for loop in step.call.loops if loop.start.index > step.index]
        if not say.loop_around(step):
            facts = [
                f"{say.capital(say.line_of(step))} starts `{name}` at `{value.shot}`, and what "
                "follows builds on that. This starting value is the cause."
            ]
            picture = pictures.turns(later[0], names=[name]) if later else []
            return Account(step, facts, f"What should `{name}` be at the start?", picture)
    return _statement(runs)


def _statement(runs: Runs) -> Account:
    """Say what the statement did at the moment when the runs part."""
    step = runs.telling_step
    fault, question = _fault(runs)
    parts = [value for value in step.values if isinstance(value.node, ast.Name | ast.Subscript)]
    parts = [value for value in parts if ast.unparse(value.node) not in (*step.changes, "self")]
    parts = [*{say.quoted(value): value for value in parts}.values()][-3:]
    broke_off = step is step.call.steps[-1] and not step.call.has_returned
    opening = "" if broke_off else say.deed(step)
    facts = [opening, f"There {say.holdings(parts)}." if parts else "", fault]
    return Account(step, facts, question, pictures.run_around(step))
