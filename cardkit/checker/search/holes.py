"""The places in an answer at which new code may be needed: a value, a test, or a statement."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cardkit.checker.search.ingredients import IT, Model, names_in, size_of
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.search.terms import Pool, Term, code_for
from cardkit.runner.rewriting import with_fields
from cardkit.runner.source import Place
from cardkit.runner.values import same

_MOST_REPLACED, _MOST_BORROWED = 14, 5
_LOOPS = (ast.For, ast.While, ast.comprehension)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)


@dataclass(frozen=True, eq=False)
class Hole:
    """A place for new code. `edit` puts an expression there, and `cost` is how far-fetched that is.

    A hole with an `original` takes a value in the place of that. Any other takes a test.
    """

    part: CodePart
    edit: Callable[[ast.expr], Edit]
    cost: float
    original: ast.expr | None = None

    def filled(self, term: Term) -> Edit:
        """Return the edit that puts a term in the hole."""
        return self.edit(placed(code_for(term, self.original), self.part.node))

    def is_a_rewrite(self, term: Term) -> bool:
        """Whether a term puts a whole calculation of the reference's in the place of another."""
        old, new = self.original, code_for(term, self.original)
        if not old or ast.unparse(old) in map(ast.unparse, ast.walk(new)):
            return False
        is_a_job = isinstance(new, ast.Call) and not ast.unparse(new).startswith("len(")
        is_other = size_of(new) > _MOST_BORROWED and not names_in(old) <= names_in(new)
        is_a_parameter = old not in ast.walk(self.part.node)
        return is_a_job or is_other or is_a_parameter

    def cost_with(self, term: Term, pool: Pool) -> float:
        """Return how far-fetched the edit is. To throw the student's code away adds to that."""
        drops_it = self.original and IT not in term[1] + term[2]
        lost = size_of(self.original) / 2 if self.original and drops_it else 0
        return self.cost + pool.cost_of(term) + lost


def placed(new: Any, old: ast.AST) -> Any:
    """Put new code on the line of the old. The student's own parts of it stay where they are."""
    own = {*ast.walk(old)}
    for node in ast.walk(new):
        if node not in own:
            ast.copy_location(node, old)
    return new


def holes_in(source: Source, ran: set[Place], broken: Place | None) -> Iterator[Hole]:
    """Yield the holes on the lines that have run. The line of an error is `broken`."""
    yield from _preparations(next(source.parts()))
    for part in (part for part in source.parts() if part.statement.place in ran):
        is_broken = part.statement.place == broken
        yield from _filters(part)
        if part.is_statement:
            yield from _guards(part)
        elif part.is_a_test:
            yield from _tests(part, is_broken)
        elif isinstance(part.node, ast.Compare) or isinstance(part.above, ast.BoolOp):
            is_kept = isinstance(part.above, ast.Return | ast.Assign)
            yield from _tests(part, is_broken, may_grow=is_kept)
        elif _is_a_value(part):
            yield Hole(part, partial(part.becomes, EditKind.TERM), 0, part.node)


def _is_a_value(part: CodePart) -> bool:
    """To look into some other list or text would only work round a wrong index."""
    is_looked_into = isinstance(part.above, ast.Attribute | ast.Subscript) and part.is_the("value")
    is_unsigned = isinstance(part.above, ast.UnaryOp) and isinstance(part.node, ast.Constant)
    return part.gives_a_value and not (is_looked_into or is_unsigned)


def _tests(part: CodePart, is_broken: bool, may_grow: bool = True) -> Iterator[Hole]:
    def joined(word: ast.boolop, kind: EditKind) -> Callable[[ast.expr], Edit]:
        def edit(new: ast.expr) -> Edit:
            both = ast.BoolOp(word, [new, part.node] if is_broken else [part.node, new])
            return part.becomes(kind, ast.copy_location(both, part.node))

        return edit

    if may_grow:
        yield Hole(part, joined(ast.And(), EditKind.TOO_WIDE), 1)
        yield Hole(part, joined(ast.Or(), EditKind.TOO_NARROW), 1)
    if (size := size_of(part.node)) <= _MOST_REPLACED:
        yield Hole(part, partial(part.becomes, EditKind.TEST), size / 2)


def _guards(part: CodePart) -> Iterator[Hole]:
    """A line may need an `if`. One that is alone under an `if` has that of its test."""

    def guarded(test: ast.expr) -> Edit:
        new = ast.copy_location(ast.If(test, [part.node], []), part.node)
        return part.becomes(EditKind.NO_GUARD, new)

    is_alone = getattr(part.above, "body", None) == [part.node] and isinstance(part.above, ast.If)
    is_last = not part.parent and isinstance(part.node, ast.Return)
    if isinstance(part.node, _SIMPLE) and not (is_alone or is_last):
        yield Hole(part, guarded, 2)


def _preparations(first: CodePart) -> Iterator[Hole]:
    """A parameter may need a new value before the first line."""

    def hole_for(name: str) -> Hole:
        line = placed(ast.parse(f"{name} = {name}").body[0], first.node)

        def edit(value: ast.expr) -> Edit:
            return _inserted(first, 0, with_fields(line, value=value), EditKind.UNPREPARED, name)

        return Hole(first, edit, 3, original=line.value)

    names = (parameter.arg for parameter in first.source.tree.args.args)
    return (hole_for(name) for name in names if name != "self")


def _filters(part: CodePart) -> Iterator[Hole]:
    """A comprehension may need an `if`."""
    for loop in (loop for loop in getattr(part.node, "generators", ())[-1:] if not loop.ifs):

        def filtered(test: ast.expr, tests: list[ast.expr] = loop.ifs) -> Edit:
            return part.edit(EditKind.NO_FILTER, (tests, slice(None), [test]))

        yield Hole(part, filtered, 2)


def _inserted(part: CodePart, index: int, line: ast.stmt, kind: EditKind, name: str = "") -> Edit:
    """Return the edit that puts a new statement into a part's block."""
    block = [*part.box[:index], line, *part.box[index:]]
    return Edit(part.source, part.node, kind, ((part.box, slice(None), block),), subject=name)


def special_case(source: Source, result: object, given: Sequence[object]) -> Iterator[Hole]:
    """Yield the hole for a test at the very start, which returns a fixed result or an argument."""
    first = next(source.parts())
    pairs = zip(source.tree.args.args, given, strict=False)
    choices = [parameter.arg for parameter, value in pairs if same(value, result)]
    if type(result) in (int, bool, type(None)) or result in ([], {}, "", "0"):
        choices = [repr(result)]

    def edit(test: ast.expr) -> Edit:
        line = placed(ast.parse(f"if 0: return {choices[0]}").body[0], first.node)
        line.test = test
        return _inserted(first, 0, line, EditKind.NO_CASE)

    if choices:
        yield Hole(first, edit, 3.5)


def missing_steps(model: Model, ran: set[Place]) -> Iterator[Edit]:
    """Yield the edits that put one of the reference's statements in, at some place that has run."""
    source = model.source
    parts = [part for part in source.parts() if part.is_statement and part.place in ran]
    own = {part.text for part in parts}
    for statement in model.tree.body:
        for step, is_outermost in _steps(statement):
            if not _is_missing(step, is_outermost, model):
                continue
            for text, names in model.namings(step):
                for part in parts if text not in own else ():
                    if (not part.parent) == is_outermost or "self" in names:
                        yield from _beside(part, text, names)


def _is_missing(step: ast.stmt, is_outermost: bool, model: Model) -> bool:
    """A large step could do the whole job, and then the student's own code would not have to."""
    trees = model.source.tree, model.tree, step
    own, right, new = (sum(isinstance(node, _LOOPS) for node in ast.walk(tree)) for tree in trees)
    if new:
        return is_outermost and 0 < own <= right - new
    return size_of(step) <= (_MOST_REPLACED if isinstance(step, ast.If) else _MOST_BORROWED + 1)


def _steps(statement: ast.stmt, is_outermost: bool = True) -> Iterator[tuple[ast.stmt, bool]]:
    is_docstring = isinstance(getattr(statement, "value", None), ast.Constant)
    if not isinstance(statement, ast.Return) and not (is_docstring and type(statement) is ast.Expr):
        yield statement, is_outermost
    for inner in (*getattr(statement, "body", ()), *getattr(statement, "orelse", ())):
        yield from _steps(inner, False)


def _beside(part: CodePart, text: str, names: frozenset[str]) -> Iterator[Edit]:
    """A new step goes before a `return`, at the end of a block, or at the very start."""
    at_hand = {name.partition(".")[0] for name in part.source.at_hand[part.node]}
    is_a_jump = isinstance(part.node, ast.Return | ast.Break | ast.Continue)
    is_first = part.node is part.source.tree.body[0]
    places = [part.key] * (is_a_jump or is_first or isinstance(part.node, ast.For | ast.While))
    places += [part.key + 1] * (part.node is part.box[-1] and not is_a_jump)
    for index in places if names <= at_hand else ():
        line = placed(ast.parse(text).body[0], part.node)
        yield _inserted(part, index, line, EditKind.NO_STEP)
