"""Near copies of a function's lines, with the slips that beginners make."""

import ast
import re
from collections.abc import Iterator, Mapping
from random import Random
from types import FunctionType
from typing import Any

from cardkit.checker.search.edits import Vocabulary, expression_edits
from cardkit.checker.search.program import CodePart, EditKind, Source
from cardkit.practice.puzzle.lines import Outline

# The likeliest come first.
_SLIPS = [
    {EditKind.BOUNDARY, EditKind.CONNECTIVE, EditKind.FUNCTION, EditKind.ATTRIBUTE},
    {EditKind.OPERATOR, EditKind.CONSTANT, EditKind.ARGUMENTS, EditKind.SURPLUS, EditKind.NEGATION},
    {EditKind.COMPARISON, EditKind.BY_ONE, EditKind.NAME},
]
# These are sought in the new part, which is followed by its whole line.
_NONSENSE = re.compile(
    r"\A(round|reversed|float|sum|str)\(|\A\w+\(\)$|^while (False|not True)|^raise [\"']"
    r"|is (not )?(False|0)|= -1$|\+= 0$|^(?P<same>\S+) = (?P=same)$",
    re.MULTILINE,
)
_NEAR_SIGNS = [{ast.Add, ast.Sub}, {ast.Div, ast.FloorDiv, ast.Mod}]


def slips(
    outline: Outline, function: FunctionType, found: Mapping[str, int], rng: Random
) -> Iterator[tuple[int, str]]:
    """Yield the index of a line and a changed copy of it, for lines that have none yet."""
    right = {text for text, _ in outline.body}
    if not (source := Source.of(function)) or any("\n" in text for text in right):
        return
    parts = [part for part in source.parts() if isinstance(part.node, ast.expr)]
    links = ["next"] if "next" in source.code.co_names else []
    words = Vocabulary(source.variables, [], links, [])
    edits = [(part, edit) for part in parts for edit in expression_edits(part, words)]
    rng.shuffle(edits)
    for part, edit in [one for kinds in _SLIPS for one in edits if one[1].kind in kinds]:
        index = part.node.lineno - len(outline.heading) - 1
        is_new = index not in found.values() or len(outline.body) == 1
        if is_new and _is_plausible(part, edit.kind):
            with edit.applied() as compiles:
                new = ast.unparse(part.box[part.key]) if compiles else ""
                if edit.kind is EditKind.OPERATOR and not _is_a_near_sign(part, source):
                    continue
            text = _spliced(outline.source(outline.body), part.node, new)
            if new and text not in (*right, *found) and not _NONSENSE.search(f"{new}\n{text}"):
                yield index, text


def _is_plausible(part: CodePart, kind: EditKind) -> bool:
    """Nobody writes `count.next` or `hand + 1`, and columns inside an f-string are unreliable."""
    outer: CodePart | None = part
    while outer:
        if isinstance(outer.node, ast.JoinedStr):
            return False
        outer = outer.parent
    if kind is EditKind.ATTRIBUTE:
        return isinstance(part.node, ast.Attribute) and part.node.attr == "next"
    if kind is EditKind.CONSTANT:
        return not isinstance(part.above, ast.Dict) and part.text != "None"
    if kind is EditKind.BY_ONE:
        return part.key == "slice" or part.text.startswith("len(")
    return not (kind is EditKind.SURPLUS and isinstance(part.above, ast.Expr))


def _is_a_near_sign(edited: CodePart, source: Source) -> bool:
    signs = ast.parse(source.quote(edited.node), mode="eval").body, edited.node
    return any({type(getattr(one, "op", None)) for one in signs} <= near for near in _NEAR_SIGNS)


def _spliced(source: str, old: Any, new: str) -> str:
    line: bytes = source.splitlines()[old.lineno - 1].encode("utf-8")
    before, after = (
        line[: old.col_offset].decode("utf-8"),
        line[old.end_col_offset :].decode("utf-8"),
    )
    is_double = '"' not in new and (b'"' in line or b"'" not in line)
    return (before + (new.replace("'", '"') if is_double else new) + after).strip()
