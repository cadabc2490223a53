"""Cut a function's source into the lines of a puzzle, and join an arrangement of them."""

import ast
import io
import tokenize
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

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


def without_block(arrangement: Arrangement, index: int) -> Arrangement:
    """Return the lines with `pass` in place of one, and of all that is indented under it."""
    depth = arrangement[index][1]
    rest = dropwhile(lambda line: line[1] > depth, arrangement[index + 1 :])
    return [*arrangement[:index], ("pass", depth), *rest]


def outlines(source: str, name: str) -> list[Outline]:
    """Return the outline of the function with this name, or of each method of such a class."""
    definitions = [node for node in ast.parse(source).body if getattr(node, "name", "") == name]
    if not definitions:
        return []
    if isinstance(definitions[-1], ast.FunctionDef):
        return [_outline(source, definitions[-1], "")]
    members = getattr(definitions[-1], "body", ())
    return [_outline(source, node, name) for node in members if isinstance(node, ast.FunctionDef)]


def _outline(source: str, function: ast.FunctionDef, owner: str) -> Outline:
    task = ast.get_docstring(function) or ""
    statements = function.body[bool(task) :]
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    heading = [f"@{ast.unparse(node)}" for node in function.decorator_list]
    heading.append(f"def {function.name}({ast.unparse(function.args)}):")
    if owner:
        heading = [f"class {owner}:", *(f"    {line}" for line in heading)]
    lines = source.splitlines(keepends=True)[: function.end_lineno]
    if statements and not lines[statements[0].lineno - 1][: statements[0].col_offset].strip():
        body = logical_lines("".join(lines[statements[0].lineno - 1 :]))
    else:  # All of it follows the `def`, on one line.
        body = [(ast.unparse(node), 0) for node in statements]
    return Outline(function.name, owner, heading, " ".join(task.split("\n\n")[0].split()), body)


def logical_lines(block: str) -> list[tuple[str, int]]:
    """Return a block's statements and heads without their comments, each on one line."""
    lines: list[tuple[str, int]] = []
    text, end = "", (0, 0)
    depth = -1 if block[:1].isspace() else 0  # The block's own indentation does not count.
    rows = block.splitlines(keepends=True)
    for token in tokenize.generate_tokens(io.StringIO(block).readline):
        depth += (token.type == tokenize.INDENT) - (token.type == tokenize.DEDENT)
        if token.type == tokenize.NEWLINE:
            lines.append((text, depth))
            text = ""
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
    return lines
