"""The code that a slide shows: a cell's own, and the earlier lines that its question needs."""

import ast
import re
import warnings
from collections import deque
from collections.abc import Iterator, Sequence

_MAX_REMINDER = 14
_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def statements(source: str) -> list[ast.stmt]:
    """Return a cell's statements, without IPython's own. A cell that is not Python has none."""
    for text in (source, re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text).body
        except (SyntaxError, ValueError):
            continue
    return []


def only_prepares(source: str) -> bool:
    """Return whether a cell ends by giving something a name, and so has nothing to show yet."""
    last = statements(source)[-1:]
    return all(isinstance(one, _DEFINITION | ast.Assign) for one in last) and not _asks(source)


def listing(source: str) -> str:
    """Return a cell without its `predict`, whose arguments may hold the answer."""
    lines = [line.encode() for line in source.split("\n")]  # The parser counts columns in bytes.
    for call in reversed(_asks(source)):
        first, last = call.lineno - 1, (call.end_lineno or call.lineno) - 1
        before, after = lines[first][: call.col_offset], lines[last][call.end_col_offset :]
        rest = (before + after.lstrip(b"; ")).rstrip(b"; \r")
        lines[first : last + 1] = [rest] if rest else []
    return b"\n".join(lines).decode().strip("\n")


def reminder(source: str, earlier: Sequence[str], in_sight: int) -> str:
    """Return the statements that made what a prediction uses, if they are short enough.

    The last `in_sight` of the `earlier` cells are on the same slide, and are not repeated.
    """
    if not _asks(source):
        return ""
    history = [(index, one) for index, cell in enumerate(earlier) for one in statements(cell)]
    chosen: dict[int, list[str]] = {}
    wanted = deque((name, len(history)) for name in _needed(statements(listing(source))))
    while wanted:  # What the cell itself uses comes first, and then what that was made from.
        name, before = wanted.popleft()
        places = _makers(name, [statement for _, statement in history[:before]])
        found = {
            place: _lines(earlier[history[place][0]], history[place][1])
            for place in places
            if place not in chosen and history[place][0] < len(earlier) - in_sight
        }
        if sum(map(len, (chosen | found).values())) <= _MAX_REMINDER:
            chosen |= found
            for place in found:
                if not isinstance(statement := history[place][1], _DEFINITION):
                    wanted.extend((used, place) for used in _needed([statement]))
    return "\n".join(line for place in sorted(chosen) for line in chosen[place])


def _makers(name: str, history: Sequence[ast.stmt]) -> list[int]:
    """Return where a name was last bound, and changed since. An imported one needs no reminder."""
    places: list[int] = []
    for place, statement in reversed(list(enumerate(history))):
        if name in _bound(statement):
            return [] if isinstance(statement, ast.Import | ast.ImportFrom) else [place, *places]
        if name in _changed(statement):
            places.append(place)
    return []


def _asks(source: str) -> list[ast.Expr]:
    return [
        one
        for one in statements(source)
        if isinstance(one, ast.Expr)
        and isinstance(one.value, ast.Call)
        and ast.unparse(one.value.func) in ("predict", "cardkit.predict")
    ]


def _needed(code: Sequence[ast.stmt]) -> list[str]:
    """Return the names that these statements read before they have bound them."""
    needed, bound = list[str](), set[str]()
    for statement in code:
        if not isinstance(statement, ast.Assign):
            bound |= _bound(statement)
        own = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        own |= set(_names(statement, ast.Store)) if isinstance(statement, _DEFINITION) else set()
        needed += [name for name in _names(statement, ast.Load) if name not in bound | own]
        bound |= _bound(statement)
    return list(dict.fromkeys(needed))


def _names(tree: ast.AST, use: type[ast.expr_context]) -> Iterator[str]:
    return (n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use))


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, _DEFINITION):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    return set() if isinstance(statement, ast.AugAssign) else set(_names(statement, ast.Store))


def _changed(statement: ast.stmt) -> set[str]:
    """Return the names whose values a statement may alter: `a.b()`, `a[0] = b` and `a += b`."""
    targets: list[ast.expr] = []
    for node in () if isinstance(statement, _DEFINITION) else ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(target))) | ast.AugAssign(target):
                targets.append(target)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                targets.append(node.value)
    return {re.split(r"\W", ast.unparse(target))[0] for target in targets}


def _lines(source: str, statement: ast.stmt) -> list[str]:
    lines = source.split("\n")[statement.lineno - 1 : statement.end_lineno]
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
