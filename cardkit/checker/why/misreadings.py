"""Say what an answer does in place of the task, by making the reference go wrong in the same way.

The student is told of the behaviour, or of the task's own words, and never of the reference's code.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardkit.checker.search.edits import statement_edits
from cardkit.checker.search.imitation import imitation
from cardkit.checker.search.ingredients import names_in
from cardkit.checker.search.inquiry import Inquiry
from cardkit.checker.search.laboratory import own_sources
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.search.record import Record, statements_in
from cardkit.checker.why import flow, task_text
from cardkit.checker.why.account import Account


class Words(NamedTuple):
    """A behaviour, in words that follow "Your code", and a question about it."""

    fact: str
    question: str


_ONLY_THE_LAST = Words(
    "lets each candidate take the place of the one before, so the last wins and not the best",
    "What must a new candidate beat, and is that kept up to date?",
)
_NO_SUM = Words(
    "keeps only the latest amount, where the task needs all the amounts so far added up",
    "Where should the earlier ones be kept?",
)
_TIE = Words(
    "picks the wrong one when two are equally good", "Which should win a tie, and which does here?"
)
_WRONG_END = Words(
    "picks from the wrong end: it mixes up the greatest and the least",
    "Which of the two does the task ask for?",
)
_OPPOSITE = Words(
    "has a test the wrong way round: it takes just the cases that should be passed over",
    "Which of the two groups does the task ask about?",
)
_ONE_OR_ALL = Words(
    'mixes up "at least one" and "every one"', "Is one item enough to decide, or must all agree?"
)
_NOT_REPEATED = Words(
    "takes a step only once, where the task needs it again and again",
    "What should be repeated, and until when?",
)
_FIRST_ONLY = Words(
    "deals with the first match only, and then stops", "What should become of the later ones?"
)
_EVERY_MATCH = Words(
    "acts on every match, where only the first should count",
    "Is there anything left to do once one is found?",
)
_STAYS = Words(
    "never moves on along the list, so every turn works at the same node",
    "When should it go on to the next node?",
)
_FLAT = Words(
    "spills the items of an inner list into the outer one, where they should stay together",
    "How is a list added as one single item?",
)
_NESTED = Words(
    "puts a whole list inside the result, where its items belong there one by one",
    "How are two lists joined into one?",
)
_SHALLOW = Words(
    "does not work its way into the inner lists, so what is deep inside stays as it is",
    "What should happen when an item is itself a list?",
)
_NO_PLACES = Words(
    "just adds the digits up, and gives no weight to the place where each stands",
    "What becomes of the number so far, when one more digit joins it?",
)
_REPEATS = Words("takes the same thing twice, where once is enough", "How can it tell a repeat?")
_ONE_WAY = Words(
    "always goes on in one way, where the task needs two to be tried",
    "Which other choice is there at each step?",
)
_ONE_RULE = Words(
    "follows only one of two rules, when both apply at once", "What should happen in that case?"
)
_NO_REST = Words(
    "does not put its own piece together with the result of the further call, so one is lost",
    "How does the right result follow from smaller ones?",
)
_STEPS = {
    "sorted": Words("never puts things in the order that the task needs", "What order is that?"),
    "abs": Words("keeps a minus sign, where only the size of a number counts", "Which number?"),
    "set": _REPEATS,
    "lower": Words("makes no allowance for capitals", "Should they make a difference?"),
}
_ADDERS = ("append", "add")
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_BOUNDARIES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


class _Misreading(NamedTuple):
    """An edit of the reference. It has `words`, or else the code that is `lost` may tell of it."""

    edit: Edit
    words: Words | None = None
    lost: Sequence[ast.AST] = ()


def with_misreading(
    inquiry: Inquiry, record: Record, account: Account, is_mended: bool = False
) -> Account | None:
    """Put what an answer does instead before an account, which then serves as the evidence.

    If the answer `is_mended` by an edit, the account tells already of any call that is left out.
    """
    is_idle = all(trial.value in trial.given for trial in inquiry.attempt.trials)
    if inquiry.exercise.is_withheld or is_idle or not record.trial.merely_differs:
        return None
    sources = own_sources(inquiry.exercise.reference, ())
    found = [found for source in sources for part in source.parts() for found in _misreadings(part)]
    unfit = [*_belied_by(record)]
    behaviours = {edit: words for edit, words, _ in found if words and words not in unfit}
    quotations = dict(_quotations(inquiry, sources, found))
    if not (match := imitation(inquiry.lab, record.trial.case, [*behaviours | quotations])):
        return None
    if words := behaviours.get(match.edit):
        is_told = is_mended and isinstance(match.edit.node, ast.Call) and words in _STEPS.values()
        fact, is_borne_out = f"Your code {words.fact}.", match.results > 1 and not is_told
    else:
        fact = f"Your code acts as if the task did not say “{quotations[match.edit]}”"
        is_borne_out = match.is_exact and match.is_often_right
    question = words.question if words else "Which of your lines should see to that?"
    told = replace(account.after(fact), question=question, is_a_trace=False)
    return told if is_borne_out else None


def _quotations(
    inquiry: Inquiry, sources: list[Source], found: list[_Misreading]
) -> Iterator[tuple[Edit, str]]:
    """Yield each edit that undoes a clause of the task. A sentence on another method has none."""
    rules = task_text.rules_in(inquiry.exercise.reference.__doc__ or "")
    for edit, _, lost in found:
        others = tuple(f"{source.tree.name}(" for source in sources if source is not edit.source)
        clause = task_text.clause_for(lost, [rule for rule in rules if not rule.startswith(others)])
        if clause and inquiry.may_quote(clause.strip("… ")):
            yield edit, clause if clause[-1] in ".…" else f"{clause}."


def _belied_by(record: Record) -> Iterator[Words]:
    """Quite another fault may have the same results. Yield what the code itself speaks against."""
    lines = {step.node for step in record.steps}
    extremes = {"min", "max"} & {name for line in lines for name in flow.names_read(line)}
    yield from [_NOT_REPEATED] * any(isinstance(line, ast.While) for line in lines)
    yield from [_NO_SUM] * any(map(flow.adds_on, lines))
    yield from [_ONLY_THE_LAST, _WRONG_END][: len(extremes)]


def _misreadings(part: CodePart) -> Iterator[_Misreading]:
    if part.is_statement:
        yield from _of_a_statement(part)
    elif part.is_a_test:
        yield from _of_a_test(part)
    if isinstance(part.node, ast.Call):
        yield from _of_a_call(part)
    yield from _of_an_operator(part)


def _becoming(
    part: CodePart, new: str | ast.AST, words: Words | None, *lost: ast.AST
) -> _Misreading:
    return _Misreading(part.becomes(EditKind.TERM, new), words, lost)


def _depth(part: CodePart) -> int:
    """Count the loops around a part's statement."""
    return sum(isinstance(outer.above, ast.For | ast.While) for outer in part.statement.outwards())


def _keeps_the_best(part: CodePart) -> bool:
    """Whether a part is an `if` that keeps the best so far, or the test of one."""
    test = getattr(part.statement.node, "test", ast.Pass())
    return any(_is_the_contest(part, node) for node in ast.walk(test))


def _is_the_contest(part: CodePart, code: ast.AST) -> bool:
    """Whether some code in the test of a part's `if` holds a candidate against the best so far."""
    holder = part.statement.node
    if not (isinstance(holder, ast.If) and _depth(part) and flow.is_an_order(code)):
        return False
    stores = (line for line in holder.body if type(line) is ast.Assign and not flow.adds_on(line))
    stored = {
        flow.base_of(target).removeprefix("self.")
        for line in stores
        for target in flow.targets(line)
        if (read := flow.names_read(line.value)) and flow.base_of(target) not in read
    }
    return not stored.isdisjoint(flow.names_read(code))


def _of_a_test(part: CodePart) -> Iterator[_Misreading]:
    node, holder = part.node, part.above
    if isinstance(holder, ast.While):
        return
    if _keeps_the_best(part):
        is_all = not isinstance(getattr(node, "op", None), ast.And)
        yield from [_becoming(part, "True", _ONLY_THE_LAST)] * is_all
        return
    body, otherwise = (_as_list(getattr(holder, name, [])) for name in ("body", "orelse"))
    is_about_lists = {"isinstance", "type"} & (read := flow.names_read(node)) and "list" in read
    yield _becoming(part, "False", _SHALLOW if is_about_lists else None, node, *body[:2])
    yield _becoming(part, "True", _REPEATS if _keeps_out_repeats(part) else None, node, *otherwise)
    gathers = (flow.adds_on(line) or isinstance(line, ast.Expr) for line in body)
    is_a_filter = not otherwise and all(gathers)
    if is_a_filter and (_depth(part) or not isinstance(holder, ast.If)):
        yield _becoming(part, f"not ({part.text})", _OPPOSITE)


def _as_list(code: list[ast.AST] | ast.AST) -> list[ast.AST]:
    return code if isinstance(code, list) else [code]


def _keeps_out_repeats(part: CodePart) -> bool:
    match part.node, getattr(part.above, "body", None):
        case ast.Compare(item, [ast.NotIn()], [whole]), [*lines]:
            adding = (f"{ast.unparse(whole)}.{verb}({ast.unparse(item)})" for verb in _ADDERS)
            return not {*adding}.isdisjoint(map(ast.unparse, lines))
    return False


def _of_a_statement(part: CodePart) -> Iterator[_Misreading]:
    match node := part.node:
        case ast.While(test, body):
            yield _becoming(part, ast.copy_location(ast.If(test, body, []), node), _NOT_REPEATED)
        case ast.Break():
            yield _becoming(part, "pass", _EVERY_MATCH)
        case ast.AugAssign(target, ast.Add(), value) if flow.names_read(value):
            yield _becoming(part, f"{ast.unparse(target)} = {ast.unparse(value)}", _NO_SUM)
        case ast.Assign([ast.Name(name)], ast.Attribute(ast.Name(owner))) if name == owner:
            yield from [_becoming(part, "pass", _STAYS)] * bool(_depth(part))
        case ast.If(body=[*_, last]):
            leaves = any(isinstance(line, ast.Return | ast.Break) for line in statements_in(node))
            if _depth(part) == 1 and not leaves and not _keeps_the_best(part):
                stop = ast.copy_location(ast.Break(), last)
                edit = part.edit(EditKind.TERM, (vars(node), "body", [*node.body, stop]))
                yield _Misreading(edit, _FIRST_ONLY)
            for edit in statement_edits(part):
                if edit.kind is EditKind.KEYWORD and edit.changes[-1][2] == [node]:
                    yield _Misreading(edit, _ONE_RULE)
        case ast.Assign() | ast.AugAssign() | ast.Expr(ast.Call()) if part.parent:
            yield _becoming(part, "pass", None, node)


def _of_a_call(part: CodePart) -> Iterator[_Misreading]:
    node = part.node
    owner, dot, name = ast.unparse(node.func).rpartition(".")
    if other := _OPPOSITES.get(name):
        edit = part.edit(EditKind.TERM, (vars(node), "func", other))
        if name in ("any", "all"):
            yield _Misreading(edit, _ONE_OR_ALL)
        elif len(node.args) == 1 or _is_updated(part):
            yield _Misreading(edit, _WRONG_END)
    if name in ("min", "max") and len(node.args) == 2:
        yield from _one_side_of(part, node.args)
    elif name in ("append", "extend") and node.args and _may_be_a_list(part, node.args[0]):
        other, words = ("extend", _FLAT) if name == "append" else ("append", _NESTED)
        yield _Misreading(part.edit(EditKind.TERM, (vars(node), "func", f"{owner}.{other}")), words)
    elif name == part.source.tree.name and not dot and node.args:
        yield from [_becoming(part, node.args[0], _SHALLOW)] * bool(_depth(part))
    elif dot and name in dir(str) and name not in ("split", "join"):
        yield _becoming(part, node.func.value, _STEPS.get(name), node)
    elif name in ("sorted", "abs", "set", "round") and node.args:
        given = ast.unparse(node.args[0])
        kept = f"list({given})" if name in ("sorted", "set") else given
        yield _becoming(part, kept, _STEPS.get(name), node)


def _may_be_a_list(part: CodePart, item: ast.expr) -> bool:
    """Whether the reference's code shows that it has made a list of something."""
    tree = part.source.tree
    starts = [getattr(line, "value", None) for line in flow.changers(tree, ast.unparse(item))]
    is_made = any(isinstance(start, ast.List | ast.ListComp) for start in (item, *starts))
    return is_made or _recurs(part, item)


def _recurs(part: CodePart, code: ast.AST) -> bool:
    return part.source.tree.name in names_in(code)


def _is_updated(part: CodePart) -> bool:
    """Whether a part is all of `max(best, x)` in `best = max(best, x)`."""
    stored = {*map(ast.unparse, flow.targets(part.above))}
    return not stored.isdisjoint(map(ast.unparse, getattr(part.node, "args", ())))


def _one_side_of(part: CodePart, sides: Sequence[ast.expr]) -> Iterator[_Misreading]:
    """Yield a `min`, a `max`, an `and` or an `or` without each of its sides in turn."""
    for lost in sides:
        rest = [side for side in sides if side is not lost]
        kept = ast.copy_location(ast.BoolOp(part.node.op, rest), lost) if rest[1:] else rest[0]
        if all(_recurs(part, side) for side in sides):
            yield _becoming(part, kept, _ONE_WAY)
        elif (_is_updated(part) and _depth(part)) or _is_the_contest(part, lost):
            yield _becoming(part, kept, _ONLY_THE_LAST)
        elif isinstance(lost, ast.BoolOp) and _is_the_contest(part, lost.values[-1]):
            yield _becoming(part, kept, _TIE)
        elif isinstance(part.node, ast.Call):
            yield _becoming(part, kept, None, ast.Call(part.node.func, [lost], []))
        else:
            yield _becoming(part, kept, None, lost)


def _of_an_operator(part: CodePart) -> Iterator[_Misreading]:
    match node := part.node:
        case ast.BoolOp(values=sides):
            yield from _one_side_of(part, sides)
        case ast.Compare(left, [sign], [right]) if _is_the_contest(part, node):
            other = ast.unparse(ast.Compare(left, [_BOUNDARIES[type(sign)]()], [right]))
            yield _becoming(part, other, _TIE)
            yield _becoming(part, ast.unparse(ast.Compare(right, [sign], [left])), _WRONG_END)
        case ast.BinOp(ast.Call(ast.Attribute(attr="get")), ast.Add(), amount):
            yield from [_becoming(part, amount, _NO_SUM)] * bool(flow.names_read(amount))
        case ast.BinOp(left, ast.Mult(), ast.Constant(10 | 26 | 2)) if _is_shifted(part, left):
            yield _becoming(part, left, _NO_PLACES)
        case ast.BinOp(left, ast.Add(), right) if _recurs(part, left) != _recurs(part, right):
            yield from (_becoming(part, side, _NO_REST) for side in (left, right))
            if isinstance(left, ast.List):
                yield _becoming(part, f"{ast.unparse(left)} + [{ast.unparse(right)}]", _NESTED)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mod(), right):
            yield _becoming(part, left, None, right)


def _is_shifted(part: CodePart, number: ast.expr) -> bool:
    """Whether a product moves the digits of a number so far along, for the next to be added."""
    stored = map(ast.unparse, flow.targets(part.statement.node))
    is_added_to = isinstance(getattr(part.above, "op", None), ast.Add)
    return is_added_to and (_recurs(part, number) or ast.unparse(number) in stored)
