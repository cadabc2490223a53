"""Read an instructor's file: the text of its functions, and which of it gives an answer away."""

import ast
import tokenize
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType

from cardkit.catalogue.statements import DEFINITIONS, reads_and_binds, statements_in
from cardkit.checker import Exercise
from cardkit.runner.variables import functions_of

# A wrong answer gives the reference away if it has this share of the reference's words, in order.
_TELLING_SHARE = 0.5


def free_in(steps: Iterable[str]) -> Iterator[str]:
    """Yield each variable that a step reads before an earlier one has set it."""
    bound: set[str] = set()
    for step in steps:
        reads, binds = reads_and_binds(step)
        yield from sorted(reads - bound)
        bound |= binds


def source_of(path: Path) -> str:
    """Read a Python file in the encoding that Python would take it to have."""
    with tokenize.open(path) as file:
        return file.read()


def definitions_of(function: object, path: Path) -> list[str]:
    """Return the text of a function or a class, and then that of each of its helpers."""
    name = getattr(function, "__name__", "")
    named = [text for bound, text in _definitions(source_of(path)) if bound == name]
    found = [*named[-1:], *(text for helper in functions_of(function) for text in _texts(helper))]
    return list(dict.fromkeys(found))


def telling_wrong_answers(exercise: Exercise, path: Path) -> Iterator[str]:
    """Yield the text of each wrong answer that is much like the reference."""
    right = _words("\n".join(definitions_of(exercise.reference, path)[:1]))
    for wrong in (like for mistake in exercise.mistakes for like in mistake.like):
        for text in definitions_of(wrong, path)[:1]:
            blocks = SequenceMatcher(None, right, _words(text), False).get_matching_blocks()
            if right and sum(block.size for block in blocks) >= _TELLING_SHARE * len(right):
                yield text


def _words(source: str) -> list[str]:
    """The names, constants and kinds of node in the body of a definition."""
    words = []
    waiting: list[ast.AST] = [ast.parse(f"({source})" if source.startswith("lambda") else source)]
    while waiting:
        node = waiting.pop()
        if not isinstance(node, ast.arguments):
            waiting += reversed(list(ast.iter_child_nodes(node)))
        if isinstance(node, ast.Name | ast.Constant):
            words.append(ast.unparse(node))
        elif isinstance(node, ast.Attribute | ast.operator | ast.cmpop | ast.For | ast.While):
            words.append(getattr(node, "attr", type(node).__name__))
    return words


@lru_cache(maxsize=8)
def _definitions(source: str) -> list[tuple[str, str]]:
    found = statements_in(source)
    return [(s.node.name, s.text) for s in found if isinstance(s.node, DEFINITIONS)]


def _texts(function: FunctionType) -> Iterator[str]:
    """A method or an inner function stands for the whole definition that holds it."""
    code = function.__code__
    if not (file := Path(code.co_filename)).is_file():
        return
    source = source_of(file)
    if (outermost := code.co_qualname.partition(".")[0]) != "<lambda>":
        yield from [text for name, text in _definitions(source) if name == outermost][-1:]
        return
    yield from _lambdas(code, source)


def lambda_text(function: FunctionType) -> str:
    """Return the source of a lambda, or "" if it cannot be told from another on its line."""
    code = function.__code__
    if not (file := Path(code.co_filename)).is_file():
        return ""
    texts = set(_lambdas(code, source_of(file)))
    return texts.pop() if len(texts) == 1 else ""


def _lambdas(code: CodeType, source: str) -> Iterator[str]:
    """Yield the lambda that some code was compiled from, and any that are inside it."""
    places = {(line, column) for line, _, column, _ in code.co_positions()}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            starts = (part for part in _outside_lambdas(node.body) if isinstance(part, ast.expr))
            if any((part.lineno, part.col_offset) in places for part in starts):
                yield ast.get_source_segment(source, node) or ""


def _outside_lambdas(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in () if isinstance(node, ast.Lambda) else ast.iter_child_nodes(node):
        yield from _outside_lambdas(child)
