"""Explain a failure from an edit to an expression: what did that give, and what was needed?"""

import ast
import re

from cardkit.checker.search.program import Edit, EditKind
from cardkit.checker.search.record import (
    Step,
    Value,
    is_true,
)
from cardkit.checker.why import flow, gaps, pictures
from cardkit.checker.why import phrases as say
from cardkit.checker.why.account import Account
from cardkit.checker.why.meanings import meaning_in
from cardkit.checker.why.mended_run import Runs
from cardkit.common.wording import counted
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
    EditKind.INDEX: (
        "`{part}` stands for the items themselves, and not for their positions or their number.",
        "Which of those is needed here?",
    ),
    EditKind.DIRECTION: ("It starts from the wrong end.", "Which end does the task begin with?"),
    EditKind.ATTRIBUTE: (
        "`{part}` is not the part of the object that is needed here.",
        "Which part do you mean?",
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
    EditKind.NEEDLESS_TEST: (
        "The task has no case that this test should keep out.",
        "What is it meant to prevent?",
    ),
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
    EditKind.END: (
        "Each new piece goes to the wrong end, so they come out back to front.",
        "At which end does a new piece belong?",
    ),
    EditKind.MIXED_UP: (
        "Your code has `{part}` and `{subject}` the wrong way round, wherever it uses them.",
        "What does each stand for?",
    ),
    EditKind.SWAPPED: (
        "Two of the values in `{part}` have changed places.",
        "Which belongs where?",
    ),
    EditKind.RECURSION: (
        "`{part}` is used just as it is, and no further call works on it.",
        "What if that piece needs the same work as the whole?",
    ),
    EditKind.ROUNDING: (
        "`{part}` does not round in the way that the task needs.",
        "What should become of a remainder, and what if there is none?",
    ),
    EditKind.QUOTES: (
        "In quotes, a digit is a text, and without them a number. The two are never equal.",
        "Which of the two do you need here?",
    ),
    EditKind.NOT_PASSED_ON: (
        "That call is not given `{subject}`, which therefore starts again from its default.",
        "How does what has been gathered so far get into that call?",
    ),
    EditKind.UNTIDY: ("`{part}` is used just as it is.", "What must be done to it first?"),
    EditKind.OWNER: (
        "`{part}` alone is a variable of this one call, and no part of the object.",
        "How does a method reach what its object holds?",
    ),
}
_FAULTS_OF_A_TEST = {
    EditKind.TEST: "{part} asks the wrong question.",
    EditKind.TOO_WIDE: "{part} is not enough: it also lets through cases such as this one.",
    EditKind.TOO_NARROW: "{part} misses cases such as this one.",
}
# With these, the student may take an operator or a function for something else.
_MISUNDERSTANDINGS = {EditKind.OPERATOR, EditKind.FUNCTION, EditKind.ARGUMENTS}
_MISUNDERSTANDINGS |= {EditKind.COMPARISON, EditKind.ROUNDING}


def _fault(runs: Runs) -> tuple[str, str]:
    """Return what is amiss with the edited part, and the question about it."""
    kind = runs.edit.kind
    if kind is EditKind.TERM:
        return gaps.fault_of_a_term(runs)
    if kind in _FAULTS_OF_A_TEST:
        return gaps.fault_of_a_test(runs, _FAULTS_OF_A_TEST[kind])
    return _fixed_or_varying(runs) if kind is EditKind.VALUE else _small_fault(runs)


def _small_fault(runs: Runs) -> tuple[str, str]:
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
    names = {"function": function, "surplus": surplus, "subject": runs.edit.subject}
    fault = fault.format(part=say.text_of(node, step), **names)
    looks_inside = kind is not EditKind.OPERATOR
    meaning = meaning_in(node, step, looks_inside) if kind in _MISUNDERSTANDINGS else ""
    return f"{fault} {meaning}".strip(), question


def _fixed_or_varying(runs: Runs) -> tuple[str, str]:
    """The edit puts a variable in the place of a constant, or the reverse."""
    node, new = runs.part.node, runs.edit.changes[0][2]
    part = f"`{say.text_of(node, runs.steps[0])}`"
    if isinstance(node, ast.Name):
        fault = f"{part} differs from call to call, and a fixed value is needed here."
        return fault, "Which value is that?"
    fault = f"{part} is always the same, and what is needed here depends on the call."
    is_unread = new in runs.steps[0].call.arguments.keys() - flow.names_read(runs.part.source.tree)
    return fault + f" No line reads `{new}`." * is_unread, "Where should that value come from?"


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
    is_the_broken_one = runs.edit.kind is EditKind.TEST and runs.steps[-1] is runs.failing.steps[-1]
    if (
        runs.edit.kind in _FAULTS_OF_A_TEST
        and not is_the_broken_one
        and (account := gaps.before_an_error(runs))
    ):
        return account
    if isinstance(statement, ast.For) and outermost is statement.iter:
        return _turns(runs)
    differences = list(runs.differences())
    is_stored = isinstance(getattr(outermost, "ctx", None), ast.Store)
    if not differences or is_stored or runs.edit.kind in (EditKind.COPY, EditKind.END):
        return _statement(runs)
    bare = (ast.Name, ast.Constant, ast.UnaryOp)
    value, wanted = min(differences, key=lambda pair: isinstance(pair[0].node, bare))
    if isinstance(
        value.node, ast.Constant | ast.UnaryOp | ast.List | ast.Dict
    ) and not say.is_named(value):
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
    change = flow.setter(runs.failing, value) if isinstance(value.node, ast.Name) else None
    old = (
        change.before.get(ast.unparse(value.node))
        if change and not say.loop_around(change)
        else None
    )
    if change and old and old.whole == wanted.shot.whole:
        facts = [needed, f"It was `{old}` until {say.line_of(change)} changed it."]
        question = "How can the old value be kept, or be used sooner?"
        return Account(value.step, facts, question, other=change)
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
            facts = [say.decision(step), outcome and f"{outcome}, which is wrong here."]
            facts += [_needed_in(step, runs) * (runs.edit.kind is EditKind.TERM), fault]
            is_nested = runs.edit.kind in (EditKind.CONNECTIVE, EditKind.BRACKETS)
            picture = pictures.working(step.test) if is_nested else pictures.run_around(step)
            return Account(step, facts, question, picture)
    return None


def _needed_in(step: Step, runs: Runs) -> str:
    for value, wanted in (pair for pair in runs.differences() if pair[0].node is runs.part.node):
        if value.step is step:
            return f"There {say.holdings([value])}, where `{wanted.shot}` is needed."
    return ""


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
    is_about_its_ends = runs.edit.kind is not EditKind.NAME or runs.part.node is not node.iter
    fault, question = (is_about_its_ends and _other_items(ours, theirs)) or _fault(runs)
    is_a_count = flow.counts(node) and target not in flow.names_read(node)
    if is_a_count and ours and theirs is not None and len(ours) != len(theirs):
        fact = f"{opening} has {counted(len(ours), 'turn')}, since it goes over `{source}`."
        fault, question = f"It needs {len(theirs)}.", "What does each turn stand for?"
    reason = _fault(runs)[0] if runs.edit.kind in (EditKind.TERM, EditKind.MIXED_UP) else fault
    return Account(step, [*dict.fromkeys([fact, fault, reason])], question)


def _taken(turn: Step) -> str:
    return ", ".join(str(turn.before.get(ast.unparse(name))) for name in flow.targets(turn.node))


def _other_items(ours: list[str] | None, theirs: list[str] | None) -> tuple[str, str] | None:
    """Say how a loop's items differ from those that it needs, if that is easily said."""
    if ours is None or theirs is None:
        return None
    lacking = [item for item in theirs if item not in ours]
    extra = [item for item in ours if item not in theirs]
    if sorted(ours) == sorted(theirs):
        return "That is the wrong order.", "In which order should it go?"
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
            _only_the_quotes(value, runs.edit) or _only_yes_or_no(value, runs),
            "The calls above it build on that." if step.call.caller else "",
        ]
        question = f"What should `{step.call}` give?"
        return Account(step, facts, question, pictures.run_around((tests or [step])[-1]))
    if isinstance(step.node, ast.Assign) and step.node.value is value.node:
        name = ast.unparse(step.node.targets[0])
        later = [loop for loop in step.call.loops if loop.start.index > step.index]
        if name not in step.before:
            facts = [
                f"{say.capital(say.line_of(step))} starts `{name}` at `{value.shot}`, and what "
                "follows builds on that. This starting value is the cause.",
                "No item beats it." * _is_never_changed(step, name, runs),
            ]
            picture = pictures.turns(later[0], names=[name]) if later else []
            return Account(step, facts, f"What should `{name}` be at the start?", picture)
    return _statement(runs)


def _is_never_changed(start: Step, name: str, runs: Runs) -> bool:
    """Whether a best so far has to start beyond every item, and keeps the start that it has."""
    later = (step for step in start.call.steps if step.node is not start.node)
    is_a_limit = str(runs.edit.changes[0][2]).endswith("1e999")
    return is_a_limit and not any(name in step.changes for step in later)


def _only_yes_or_no(value: Value, runs: Runs) -> str:
    got, wanted = value.shot.thing, runs.failing.trial.expected
    is_the_result = not value.step.call.caller and not runs.failing.trial.case.steps
    is_unlike = is_the_result and type(got) is bool and type(wanted) in (str, list)
    return f"It answers yes or no, and the task asks for {kind_of(wanted)}." * is_unlike


def _only_the_quotes(value: Value, edit: Edit) -> str:
    is_spelt_out = value.shot.thing == edit.changes[0][2] and not value.shot.thing.isspace()
    return f"Its quotes make it text, which `{value.shot.thing}` is not." * is_spelt_out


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
