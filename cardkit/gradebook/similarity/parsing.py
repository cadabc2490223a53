"""Read as much of a student's code as can be read, since a copy may not compile."""

import ast
import re
import warnings

_MOST_LINES_A_STATEMENT = 20
_HEADER = re.compile(r"(def|class|if|for|while|with)\b")
_BRANCH = re.compile(r"(else|try|except|finally)\b")
_STRING_OR_COMMENT = re.compile(
    r"""(?s:\"\"\".*?\"\"\"|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*"""
)


def parse_leniently(source: str) -> list[ast.stmt]:
    """Return the statements of some code, without those that Python cannot read."""
    whole = parse_strictly(source)
    return _line_by_line(source) if whole is None else whole


def parse_strictly(source: str) -> list[ast.stmt] | None:
    """Return the statements of some code, or None if Python cannot read all of it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _line_by_line(source: str) -> list[ast.stmt]:
    """Read each statement by itself, and nest them by their indentation."""
    lines = _STRING_OR_COMMENT.sub(_emptied, source).expandtabs(4).split("\n")
    top: list[ast.stmt] = []
    blocks, number = [(-1, top)], 0
    while number < len(lines):
        line, length = lines[number], 1
        if line.strip():
            depth = len(line) - len(line.lstrip())
            while depth <= blocks[-1][0]:
                blocks.pop()
            block = blocks[-1][1]
            if _BRANCH.match(line.lstrip()):
                is_else = block and line.lstrip().startswith("else")
                blocks.append((depth, getattr(block[-1], "body", block) if is_else else block))
            else:
                found, length = _statements_at(lines[number : number + _MOST_LINES_A_STATEMENT])
                block += [ast.increment_lineno(statement, number) for statement in found]
                blocks.append((depth, getattr(found[-1], "body", block) if found else block))
        number += length
    return top


def _emptied(found: re.Match[str]) -> str:
    """Drop a comment and the words of a string, which may hold brackets, but keep the lines."""
    text = found[0]
    if text.startswith("#"):
        return ""
    fields = "".join(re.findall(r"\{[^{}'\"\n\\]*\}", text))
    return f'"{fields}"' if "\n" not in text else '"""' + "\n" * text.count("\n") + '"""'


def _statements_at(lines: list[str]) -> tuple[list[ast.stmt], int]:
    """Return what begins on the first line, and how many lines it takes."""
    text = ""
    for length, line in enumerate(lines, start=1):
        text += line + "\n"
        is_open = sum(map(text.count, "([{")) > sum(map(text.count, ")]}"))
        if is_open or text.count('"""') % 2 or line.endswith("\\"):
            continue
        text = re.sub(r"^elif\b", "if", text.strip())
        found = parse_strictly(text)
        if found is None and _HEADER.match(text):
            found = parse_strictly(f"{text.removesuffix(':')}: pass")
        return (found, length) if found else ([], 1)
    return [], 1
