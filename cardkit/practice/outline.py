"""Cut a function's source into the lines of a puzzle, and join an arrangement of them."""

import ast
import io
import tokenize
from collections.abc import Sequence
from dataclasses import dataclass

MAX_LINES = 25
_NO_CODE = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)

Arrangement = Sequence[tuple[str, int]]
"""Lines, each with how many levels it is indented inside the function."""


@dataclass(frozen=True)
class Outline:
    """A function's fixed `heading`, with its class if it has one, and its `body` as it was."""

    name: str
    owner: str
    heading: Sequence[str]
    task: str
    body: Arrangement

    def source(self, arrangement: Arrangement) -> str:
        """Return the function with these lines for its body."""
        least = 2 if self.owner else 1
        lines = ("    " * (least + depth) + text for text, depth in arrangement)
        return "\n".join([*self.heading, *lines]) + "\n"


def outlines(source: str, name: str) -> list[Outline]:
    """Return the outline of the function with this name, or of each method of such a class."""
    found = [one for one in ast.parse(source).body if getattr(one, "name", "") == name]
    if not found:
        return []
    if isinstance(found[-1], ast.FunctionDef):
        return [_outline(source, found[-1], "")]
    members = getattr(found[-1], "body", ())
    return [_outline(source, one, name) for one in members if isinstance(one, ast.FunctionDef)]


def _outline(source: str, function: ast.FunctionDef, owner: str) -> Outline:
    task = ast.get_docstring(function) or ""
    statements = function.body[bool(task) :]
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    heading = [f"@{ast.unparse(one)}" for one in function.decorator_list]
    heading.append(f"def {function.name}({ast.unparse(function.args)}):")
    if owner:
        heading = [f"class {owner}:", *(f"    {line}" for line in heading)]
    lines = source.splitlines(keepends=True)[: function.end_lineno]
    if statements and not lines[statements[0].lineno - 1][: statements[0].col_offset].strip():
        body = logical_lines("".join(lines[statements[0].lineno - 1 :]))
    else:  # All of it follows the `def`, on one line.
        body = [(ast.unparse(one), 0) for one in statements]
    return Outline(function.name, owner, heading, " ".join(task.split("\n\n")[0].split()), body)


def logical_lines(block: str) -> list[tuple[str, int]]:
    """Return a block's statements and heads without their comments, each on one line."""
    found, text, depth, end = list[tuple[str, int]](), "", -block[:1].isspace(), (0, 0)
    rows = block.splitlines(keepends=True)
    for token in tokenize.generate_tokens(io.StringIO(block).readline):
        depth += (token.type == tokenize.INDENT) - (token.type == tokenize.DEDENT)
        if token.type == tokenize.NEWLINE:
            found, text = [*found, (text, depth)], ""
        elif token.type not in _NO_CODE:
            (row, column), word = token.start, token.string
            if text and row == end[0]:
                text += rows[row - 1][end[1] : column]
            elif text and word in ")]}":
                text = text.removesuffix(",") if word != ")" else text
            elif text and text[-1] not in "([{":
                text += " "
            # The source is quoted, since a token of an f-string may differ from its spelling.
            text += rows[row - 1][column : token.end[1]] if token.end[0] == row else word
            end = token.end
    return found
