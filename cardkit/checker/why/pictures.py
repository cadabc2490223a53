"""Show a run: a loop's turns as a table, a recursion's calls, and an expression's working."""

import ast
from collections.abc import Iterator, Sequence

from cardkit.checker.search.record import Call, Loop, Shot, Step, Value, is_true
from cardkit.checker.why.phrases import is_named, loop_around, operands, text_of
from cardkit.report import Block, table, verbatim

_MAX_TURNS, _MAX_COLUMNS, _MAX_CALLS = 6, 4, 8

_Column = tuple[str, list[str]]


def working(value: Value) -> list[Block]:
    """Show in which order an expression of several operators is worked out."""
    rows = [f"{text}  gives  {part.shot}" for part, text in _operations(value)]
    return [verbatim("\n".join(rows[-_MAX_TURNS:]))] if len(rows) > 1 else []


def _operations(value: Value) -> Iterator[tuple[Value, str]]:
    node = value.node
    if isinstance(node, ast.BinOp):
        sides = [node.left, node.right]
    elif isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
    elif isinstance(node, ast.BoolOp):
        sides = node.values
    else:
        return
    parts = [part for side in sides if (part := value.part(side))]
    for part in parts:
        yield from _operations(part)
    names = [ast.Name(str(part.shot)) for part in parts]
    names += [ast.Name("…")] * (len(sides) - len(parts))
    if isinstance(node, ast.BinOp):
        yield value, ast.unparse(ast.BinOp(names[0], node.op, names[1]))
    elif isinstance(node, ast.Compare):
        yield value, ast.unparse(ast.Compare(names[0], node.ops, [*names[1:]]))
    else:
        yield value, ast.unparse(ast.BoolOp(node.op, [*names]))


def turns(
    loop: Loop, step: Step | None = None, names: Sequence[str] = (), most: int = _MAX_TURNS
) -> list[Block]:
    """Show a row for each turn, up to a `step`'s if there are many, with the variables at its end.

    The columns are the loop's own variables, the `names`, a step's test, and whatever changes.
    """
    rows = [turn for turn in loop.turns if turn[-1].after]
    steady, changing = _variables(loop, rows, names)
    columns = [*steady, *_outcomes(loop, rows, step), *changing]
    if len(rows) < 2 or not columns:
        return []
    heads, cells = zip(("Turn", [*map(str, range(1, len(rows) + 1))]), *columns, strict=True)
    marked = (step and loop.turn_of(step)) or 0
    first = max(min(marked + 1, len(rows)) - most, 0)
    shown = [*zip(*cells, strict=True)][first:][:most]
    shown += [("…", *[""] * len(columns))] * (first + most < len(rows))
    return [table(heads, shown, marked - first if marked else None)]


def _variables(
    loop: Loop, rows: list[list[Step]], names: Sequence[str]
) -> tuple[list[_Column], list[_Column]]:
    """Return the columns of the variables that a turn works with, and of those that it changes."""
    own = [
        node.id
        for node in ast.walk(getattr(loop.node, "target", ast.Pass()))
        if hasattr(node, "id")
    ]
    changed = [name for turn in rows for step in turn for name in step.changes if name not in own]
    known = {name for turn in rows[-1:] for name in turn[-1].after}
    steady, changing = list[_Column](), list[_Column]()
    for name in [name for name in dict.fromkeys([*own, *names, *changed]) if name in known][
        :_MAX_COLUMNS
    ]:
        if name in changed:
            changing.append((f"{name} after", [_cell(turn[-1].after.get(name)) for turn in rows]))
        else:
            steady.append((name, [_cell(turn[0].before.get(name)) for turn in rows]))
    return steady, changing


def _outcomes(loop: Loop, rows: list[list[Step]], step: Step | None) -> list[_Column]:
    """Return a column on how the test of an `if` in the loop came out."""
    test = step.test if step and step.node is not loop.node else None
    if not step or not test or isinstance(test.node, ast.Name) or not is_named(test):
        return []
    tests = ([inner.test for inner in turn if inner.node is step.node] for turn in rows)
    cells = [str(is_true(made[-1])) if made and made[-1] else "" for made in tests]
    return [(text_of(test.node, step), cells)]


def _cell(shot: Shot | None) -> str:
    text = "" if shot is None else str(shot)
    return text if len(text) <= 32 else f"{text[:31]}…"


def calls(root: Call, marked: Call | None = None) -> list[Block]:
    """Show the calls that a function makes of itself, each under its caller, with their results."""
    rows = [
        f"{'  ' * depth}{call}{_outcome(call)}{'   ← here' if call is marked else ''}"
        for depth, call in _family(root, 0)
    ]
    at = next((number for number, row in enumerate(rows) if row.endswith("← here")), 0)
    if len(rows) > _MAX_CALLS:
        rows = rows[: _MAX_CALLS - 2] + ["…"] + [rows[at]] * (at >= _MAX_CALLS - 2)
    return [verbatim("\n".join(rows))] if len(rows) > 1 else []


def _family(call: Call, depth: int) -> Iterator[tuple[int, Call]]:
    yield depth, call
    for inner in call.inner if depth < 2 * _MAX_CALLS else ():
        if inner.name == call.name:
            yield from _family(inner, depth + 1)


def _outcome(call: Call) -> str:
    return f"  gives  {call.result.shot if call.result else None}" if call.has_returned else ""


def run_around(step: Step, names: Sequence[str] = ()) -> list[Block]:
    """Show the loop or the recursion in which a step ran."""
    if step.test:
        parts = [value for value in operands(step.test) if isinstance(value.node, ast.Name)]
        names = [*names, *(ast.unparse(part.node) for part in parts if not part.shot.is_mutable)]
    if (loop := loop_around(step)) and (picture := turns(loop, step, names)):
        return picture
    root = step.call
    while root.caller and root.caller.call.name == root.name:
        root = root.caller.call
    return calls(root, step.call)
