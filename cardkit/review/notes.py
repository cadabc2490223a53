"""Run every detector on some source, and sum up the findings of each kind in one note."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Sequence
from operator import attrgetter

from cardkit.common.syntax import Definition, first_line, span
from cardkit.common.usage import UsageError
from cardkit.common.wording import a_few, on_lines
from cardkit.review import complication, design, libraries, naming, repetition, unused
from cardkit.review.code import Code
from cardkit.review.kinds import Finding, Kind, Note

MAX_LINES, MAX_CHARACTERS = 5_000, 250_000
_SUBJECTS = (design, repetition, naming, unused, complication, libraries)
# The findings of these kinds differ so much that one cannot stand for the others.
_VARIED = {
    Kind.REPEATED_CODE,
    Kind.NEEDLESS_BRANCH,
    Kind.LONG_WAY_ROUND,
    Kind.NO_EFFECT,
    Kind.SPACING,
}
_TOO_DEEP = "This code is nested too deeply for advice to read it."


def review(text: str) -> list[Note]:
    """Return the notes on a whole program, most important first.

    It raises SyntaxError if Python cannot read the text, and UsageError if there is too much.
    """
    with warnings.catch_warnings(action="ignore"):
        return _notes(text, True, (), range(MAX_LINES + 2))


def review_definition(text: str, name: str, line: int, given: Collection[str] = ()) -> list[Note]:
    """Return the notes on one function or class of a cell or file, and on its helpers there.

    The definition is the one of that name which holds the line. LookupError means there is none.
    `given` names the functions and classes whose headings and docstrings the course supplied.
    """
    with warnings.catch_warnings(action="ignore"):
        part, lines = _cut_out(text, name, line)
        return _notes(part, False, given, lines)


def _cut_out(text: str, name: str, line: int) -> tuple[str, set[int]]:
    """Return the text with all else blanked, and the lines of the definition and its helpers."""
    tree = _tree(text)
    definitions = _with_helpers(_definition(name, line, tree), tree)
    wanted = {number for node in definitions for number in _with_decorators(node)}
    outermost = [lines for lines in map(_with_decorators, tree.body) if wanted.intersection(lines)]
    kept = {number for lines in outermost for number in lines}
    lines = [
        source if number in kept or source.startswith("#") else ""
        for number, source in enumerate(text.split("\n"), start=1)
    ]
    return "\n".join(lines), wanted


def _definition(name: str, line: int, tree: ast.Module) -> Definition:
    for node in ast.walk(tree):
        if isinstance(node, Definition) and node.name == name and line in _with_decorators(node):
            return node
    raise LookupError(name)


def _with_decorators(node: ast.stmt) -> range:
    return range(first_line(node), span(node).stop)


def _with_helpers(definition: Definition, tree: ast.Module) -> list[Definition]:
    others = {node.name: node for node in tree.body if isinstance(node, Definition)}
    found = [definition]
    for node in found:
        used = [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
        found += [others.pop(name) for name in used if name in others]
    return found


def _tree(text: str) -> ast.Module:
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise UsageError(
            f"This is too long for advice, which reads up to {MAX_LINES:,} lines "
            f"and {MAX_CHARACTERS:,} characters."
        )
    try:
        return ast.parse(text)
    except (RecursionError, MemoryError):
        raise UsageError(_TOO_DEEP) from None


def _notes(text: str, whole: bool, given: Collection[str], lines: Container[int]) -> list[Note]:
    findings = defaultdict(list)
    try:
        code = Code(text, _tree(text), whole, given)
        for detector in (detector for subject in _SUBJECTS for detector in subject.DETECTORS):
            for finding in detector(code):
                if finding.line in lines:
                    findings[finding.kind].append(finding)
    except RecursionError:
        raise UsageError(_TOO_DEEP) from None
    return [_summed_up(findings[kind]) for kind in Kind if kind in findings]


def _summed_up(findings: Sequence[Finding]) -> Note:
    """Return one note that spells out the first finding, or the first few, and lists the rest."""
    first, kind = findings[0], findings[0].kind
    told = _first_of_each(findings, attrgetter("words"))[: 3 if kind in _VARIED else 1]
    sentences = [first.words, kind.why]
    sentences += [f"Line {finding.line} too: {finding.words}" for finding in told[1:]]
    places = _first_of_each([*told, *findings], lambda finding: finding.name or finding.line)
    if rest := [finding for finding in places if finding not in told]:
        sentences.append(f"Look also at {_listing(rest)}.")
    lines = sorted({line for finding in findings for line in finding.lines})
    return Note(kind.id, first.line, tuple(lines), kind.title, " ".join(sentences))


def _first_of_each(findings: Sequence[Finding], key: Callable[[Finding], object]) -> list[Finding]:
    firsts: dict[object, Finding] = {}
    for finding in findings:
        firsts.setdefault(key(finding), finding)
    return list(firsts.values())


def _listing(findings: Sequence[Finding]) -> str:
    places = [f"`{finding.name}` (line {finding.line})" for finding in findings if finding.name]
    if unnamed := [finding.line for finding in findings if not finding.name]:
        places.append(on_lines(unnamed))
    return a_few(places)
