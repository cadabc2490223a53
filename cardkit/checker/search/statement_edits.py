"""The small edits of one statement: its indentation, its order, its keyword and its absence."""

import ast
from collections.abc import Iterator
from typing import Any

from cardkit.checker.search.expression_edits import operator_edits
from cardkit.checker.search.kinds import Kind
from cardkit.checker.search.program import Change, Edit, Part

_ALL = slice(None)


def statement_edits(part: Part) -> Iterator[Edit]:
    """Yield the edits of this statement. Those of its expressions are not among them."""
    node = part.node
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Pass | ast.Import | ast.ImportFrom | ast.Global):
        return
    yield from operator_edits(part)
    yield from moves(part)
    yield from _keywords(part)
    if not hasattr(node, "body") or isinstance(node, ast.If) and not node.orelse:
        yield part.becomes(Kind.REMOVAL, "pass")


def moves(part: Part) -> Iterator[Edit]:
    """Yield the edits that put a statement somewhere else nearby."""
    node, block, index = part.node, part.box, part.key
    before, after = block[:index], block[index + 1 :]
    if part.parent:
        if not after:
            yield moved_out(part, part.parent)
        elif not hasattr(node, "body"):
            outer, at = part.parent.box, part.parent.key + 1
            rest = _filled(block, before, node), _put(outer, at, [node, *after])
            yield part.edit(Kind.INDENTATION, *rest)
        if not before and not hasattr(node, "body"):
            ahead = _put(part.parent.box, part.parent.key, [node])
            yield part.edit(Kind.ORDER, _filled(block, after, node), ahead)
    if before:
        for inner in _last_blocks(before[-1]):
            without = (block, _ALL, before + after)
            yield part.edit(Kind.INDENTATION, without, _put(inner, len(inner), [node]))
        yield part.edit(Kind.ORDER, (block, _ALL, [*before[:-1], node, before[-1], *after]))
    if after and isinstance(after[0], ast.For | ast.While) and isinstance(node, ast.Assign):
        yield part.edit(Kind.ORDER, (block, _ALL, before + after), _put(after[0].body, 0, [node]))


def moved_out(part: Part, outer: Part) -> Edit:
    """Return the edit that puts a statement just after one that it is now inside."""
    rest = [one for one in part.box if one is not part.node]
    changes = _filled(part.box, rest, part.node), _put(outer.box, outer.key + 1, [part.node])
    return part.edit(Kind.INDENTATION, *changes)


def _keywords(part: Part) -> Iterator[Edit]:
    node, block, index = part.node, part.box, part.key
    match node:
        case ast.Break() | ast.Continue():
            yield part.becomes(Kind.KEYWORD, "continue" if part.text == "break" else "break")
        case ast.While(test=test, body=body):
            yield part.becomes(Kind.KEYWORD, ast.copy_location(ast.If(test, body, []), node))
        case ast.If(test=test, body=body, orelse=otherwise):
            if not otherwise:
                yield part.becomes(Kind.KEYWORD, ast.copy_location(ast.While(test, body, []), node))
            if index and isinstance(last := _last_branch(block[index - 1]), ast.If):
                without = (block, _ALL, block[:index] + block[index + 1 :])
                if not last.orelse:
                    yield part.edit(Kind.KEYWORD, without, (last.orelse, _ALL, [node]))
            if part.parent and len(block) == 1 and part.box is getattr(part.above, "orelse", 0):
                apart = _put(part.parent.box, part.parent.key + 1, [node])
                yield part.edit(Kind.KEYWORD, (block, _ALL, []), apart)
        case ast.AugAssign(target=target, value=value):
            yield part.becomes(Kind.UPDATE, f"{ast.unparse(target)} = {ast.unparse(value)}")
        case ast.Assign(targets=[ast.Name() | ast.Subscript() | ast.Attribute() as one]):
            name, new = ast.unparse(one), ast.unparse(node.value)
            yield part.becomes(Kind.UPDATE, f"{name} += {new}")
            if isinstance(one, ast.Name) and one.id in part.source.code.co_varnames[:1]:
                yield part.becomes(Kind.COPY, f"{name}[:] = {new}")
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value]) | value):
            if node is block[-1]:
                yield part.becomes(Kind.UNUSED, f"return {ast.unparse(value)}")


def _last_branch(statement: ast.stmt) -> ast.stmt:
    """Follow an `if` to its last `elif`."""
    match statement:
        case ast.If(orelse=[ast.If() as following]):
            return _last_branch(following)
    return statement


def _last_blocks(statement: Any) -> Iterator[list[ast.stmt]]:
    """Yield the blocks that the line after a statement would join, if it were indented."""
    if isinstance(statement := _last_branch(statement), ast.If | ast.For | ast.While):
        yield (block := statement.orelse or statement.body)
        yield from _last_blocks(block[-1])


def _put(block: list[ast.stmt], index: int, statements: list[ast.stmt]) -> Change:
    return block, _ALL, block[:index] + statements + block[index:]


def _filled(block: list[ast.stmt], statements: list[ast.stmt], old: ast.stmt) -> Change:
    return block, _ALL, statements or [ast.copy_location(ast.Pass(), old)]
