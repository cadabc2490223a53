"""Code that is written more than once: blocks, lines, branches and expressions.

Two pieces have the same *shape* if they differ only in their variables and constants, which are
their *leaves*. Shapes are numbered in one pass, so only pieces of one shape are ever compared.
"""

import ast
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from cardkit.common.syntax import (
    Definition,
    Jump,
    branches,
    is_harmless,
    is_text,
    may_change,
    root_name,
    same,
    span,
)
from cardkit.common.wording import a_few, line_range, on_lines
from cardkit.review.code import Code, Scope
from cardkit.review.kinds import Finding, Kind

# What a copy must have at least, and what writing it once must save: statements, and nodes.
_SMALLEST_COPY, _SMALLEST_SAVING = (2, 12), (4, 16)
_MOST_DIFFERENCES = 5
# A block is compared with only so many later ones, which keeps the time in step with the file.
_MOST_COMPARED = 12
_LONGEST_CHAIN = 4
_EXPRESSION_SIZES = range(8, 41)
_Value = ast.Subscript | ast.BinOp | ast.Call


@dataclass(frozen=True)
class _Start:
    """A place in a block, from which a copy may run."""

    block: Sequence[ast.stmt]
    index: int

    def take(self, count: int) -> Sequence[ast.stmt]:
        return self.block[self.index : self.index + count]

    def lines(self, count: int) -> range:
        return span(self.block[self.index], self.block[self.index + count - 1])

    def onwards(self) -> Iterator[ast.stmt]:
        return (self.block[index] for index in range(self.index, len(self.block)))


class _Shapes:
    """The shape and size of every node, and the leaves of any statement."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.of: dict[ast.AST, int] = {}
        self.size: dict[ast.AST, int] = defaultdict(lambda: 1)
        self._leaves: dict[ast.AST, list[str]] = {}
        numbers: dict[object, int] = {}
        for node in reversed(code.nodes):
            self.of[node] = numbers.setdefault(self._outline(node), len(numbers))
            self.size[code.parent[node]] += self.size[node]

    def _outline(self, node: ast.AST) -> object:
        if isinstance(node, ast.Constant):
            return type(node.value)
        if isinstance(node, ast.Name):
            return node.id if getattr(self.code.parent[node], "func", None) is node else ast.Name
        return type(node), *(self._part(value) for _, value in ast.iter_fields(node))

    def _part(self, value: object) -> object:
        if isinstance(value, list):
            return tuple(map(self._part, value))
        return self.of.get(value, type(value)) if isinstance(value, ast.AST) else value

    def leaves(self, node: ast.AST) -> list[str]:
        if node not in self._leaves:
            self._leaves[node] = [
                part.id if isinstance(part, ast.Name) else repr(part.value)
                for part in ast.walk(node)
                if isinstance(part, ast.Name | ast.Constant)
            ]
        return self._leaves[node]

    def differences(self, left: ast.AST, right: ast.AST) -> set[tuple[str, str]]:
        """Return the leaves that differ between two nodes of one shape, in pairs."""
        pairs = zip(self.leaves(left), self.leaves(right), strict=True)
        return {(old, new) for old, new in pairs if old != new}

    def weight(self, statements: Sequence[ast.stmt]) -> tuple[int, int]:
        """Return how many statements and how many nodes a piece of code has."""
        count = sum(self.code.statement_count[statement] for statement in statements)
        return count, sum(self.size[statement] for statement in statements)


def repetition(code: Code) -> Iterator[Finding]:
    """All that is found by shape. Lines that one note covers get no second."""
    shapes = _Shapes(code)
    blocks = [block for block in code.blocks if not code.scope_of[block[0]].in_test]
    small = [*_long_chains(shapes), *(run for block in blocks for run in _runs(block, shapes))]
    copies = _copies(blocks, shapes, {line for finding in small for line in finding.lines})
    copied = {line for finding in copies for line in finding.lines}
    yield from sorted(copies, key=lambda finding: -len(finding.lines))
    yield from small
    rest = [*_repeated_branches(code), *_repeated_expressions(shapes)]
    covered = copied.union(*(finding.lines for finding in small))
    yield from (finding for finding in rest if finding.line not in covered)


# ------------------------------------------------------------ copied blocks


def _copies(blocks: list[list[ast.stmt]], shapes: _Shapes, noted: set[int]) -> list[Finding]:
    starts = [_Start(block, index) for block in blocks for index in range(len(block))]
    starts.sort(key=lambda start: start.block[start.index].lineno)
    alike: dict[tuple[int, ...], deque[_Start]] = defaultdict(deque)
    openings = []
    for start in starts:
        if (opening := _opening(start, shapes)) and not noted.issuperset(start.lines(len(opening))):
            alike[opening].append(start)
            openings.append(opening)
    findings: list[Finding] = []
    taken: set[int] = set()
    for opening in openings:
        first = alike[opening].popleft()
        if first.lines(1)[0] in taken:
            continue
        others = islice(alike[opening], _MOST_COMPARED)
        lengths = [(other, _shared_length(first, other, shapes, taken)) for other in others]
        if finding := _best_copy(first, lengths, shapes):
            findings.append(finding)
            taken |= finding.lines
    return findings


def _opening(start: _Start, shapes: _Shapes) -> tuple[int, ...]:
    """Return the shapes of the fewest statements from here that are enough for a copy."""
    for count, statement in enumerate(start.onwards(), start=1):
        if _is_no_step(statement):
            break
        if _reaches(shapes.weight(start.take(count)), _SMALLEST_COPY):
            return tuple(shapes.of[statement] for statement in start.take(count))
    return ()


def _is_no_step(statement: ast.stmt) -> bool:
    is_set_up = isinstance(statement, Definition | ast.Import | ast.ImportFrom | ast.Assert)
    return is_set_up or is_text(statement)


def _reaches(weight: tuple[int, int], least: tuple[int, int], times: int = 1) -> bool:
    return weight[0] * times >= least[0] and weight[1] * times >= least[1]


def _shared_length(first: _Start, other: _Start, shapes: _Shapes, taken: set[int]) -> int:
    """Return for how many statements two places are alike. Longer copies may differ more."""
    differences: set[tuple[str, str]] = set()
    length = statements = 0
    other_line = other.lines(1)[0]
    for count, (left, right) in enumerate(zip(first.onwards(), other.onwards(), strict=False), 1):
        overlaps = span(left)[-1] >= other_line or {left.lineno, right.lineno} & taken
        if overlaps or shapes.of[left] != shapes.of[right] or _is_no_step(left):
            break
        differences |= shapes.differences(left, right)
        statements += shapes.code.statement_count[left]
        if len(differences) > _MOST_DIFFERENCES:
            break
        if len(differences) <= 1 + statements // 2:
            length = count
    return length


def _best_copy(first: _Start, lengths: list[tuple[_Start, int]], shapes: _Shapes) -> Finding | None:
    """Choose the length of copy that saves the most, and word it."""
    options = []
    for length in {length for _, length in lengths if length}:
        copies = [first]
        for other, shared in lengths:
            if shared >= length and other.lines(1)[0] > copies[-1].lines(length)[-1]:
                copies.append(other)
        weight, repeats = shapes.weight(first.take(length)), len(copies) - 1
        if _reaches(weight, _SMALLEST_COPY) and _reaches(weight, _SMALLEST_SAVING, repeats):
            options.append((weight[1] * repeats, length, copies))
    if not options:
        return None
    _, length, copies = max(options, key=lambda option: option[:2])
    is_exact = all(same(first.take(length), copy.take(length)) for copy in copies[1:])
    again = on_lines(copy.lines(1)[0] for copy in copies[1:])
    words = f"The code of {line_range(first.lines(length))} comes again at {again}"
    words += "." if is_exact else ", with only a few names or values changed."
    lines = [line for copy in copies for line in copy.lines(length)]
    return Kind.REPEATED_CODE.at(first.lines(1)[0], words, also=lines)


# ------------------------------------------------------------ lines, branches and expressions


def _runs(block: list[ast.stmt], shapes: _Shapes) -> Iterator[Finding]:
    """Short statements in a row that are the same, or differ only in numbers that count."""

    def pattern(statement: ast.stmt) -> object:
        if shapes.code.statement_count[statement] > 2 or _is_no_step(statement):
            return statement
        return shapes.of[statement], [
            re.sub(r"\d+", "#", leaf) for leaf in shapes.leaves(statement)
        ]

    for _, group in groupby(block, pattern):
        first, *others = run = list(group)
        size = shapes.size[first]
        if len(run) >= 3 and size > 4 and size * len(run) >= 24 and _count_evenly(run, shapes):
            is_exact = same(run[:-1], others)
            change = "" if is_exact else ", and only the numbers change"
            words = f"{shapes.code.quote(first)} is written {len(run)} times in a row{change}."
            yield Kind.REPEATED_LINES.at(first, words, also=span(first, run[-1]))


def _count_evenly(run: Sequence[ast.stmt], shapes: _Shapes) -> bool:
    """Whether each number grows by the same step from one statement to the next."""
    rows = [re.findall(r"\d{1,9}", " ".join(shapes.leaves(statement))) for statement in run]
    return all(
        len({int(later) - int(earlier) for earlier, later in pairwise(column)}) == 1
        for column in zip(*rows, strict=False)
    )


def _long_chains(shapes: _Shapes) -> Iterator[Finding]:
    """Many branches that compare one value with a constant, and then do one like thing."""

    def pattern(branch: ast.If) -> object:
        match branch:
            case ast.If(
                test=ast.Compare(left=subject, ops=[ast.Eq()], comparators=[ast.Constant()]),
                body=[action],
            ):
                return ast.unparse(subject), shapes.of[action]
        return branch

    chains = [branches(first) for first in shapes.code.first_ifs()]
    for block in shapes.code.blocks:
        for is_lone, group in groupby(block, lambda s: isinstance(s, ast.If) and not s.orelse):
            chains += [[node for node in group if isinstance(node, ast.If)]] if is_lone else []
    for chain in chains:
        for _, alike in groupby(chain, pattern):
            if len(run := list(alike)) > _LONGEST_CHAIN and isinstance(run[0].test, ast.Compare):
                subject = shapes.code.quote(run[0].test.left)
                words = f"{subject} is compared with {len(run)} values, one after another."
                yield Kind.LONG_CHAIN.at(run[0], words, also=span(run[0], run[-1].body[0]))


def _repeated_branches(code: Code) -> Iterator[Finding]:
    for first in code.first_ifs():
        chain = branches(first)
        paths = [*(branch.body for branch in chain), chain[-1].orelse]
        if all(same(path, first.body) for path in paths[1:]):
            words = "Every branch of this `if` does the same, so the test is not needed."
            yield Kind.REPEATED_BRANCH.at(first, words)
        elif all(same(path[-1:], first.body[-1:]) for path in paths[1:]):
            if not isinstance(last := first.body[-1], Jump) and min(map(len, paths)) > 1:
                words = f"Every branch ends with {code.quote(last)}. It can go after the `if`."
                yield Kind.REPEATED_BRANCH.at(last, words, also=[path[-1].lineno for path in paths])
        else:
            yield from _twin_branches(chain)


def _twin_branches(chain: Sequence[ast.If]) -> Iterator[Finding]:
    """Two cases with one short answer are often clearer apart, unless they test the same value."""
    for _, group in groupby(chain, lambda branch: list(map(ast.dump, branch.body))):
        twins = list(group)
        subjects = {ast.dump(getattr(twin.test, "left", twin.test)) for twin in twins}
        if len(twins) > 1 and (len(twins) > 2 or len(twins[0].body) > 1 or len(subjects) == 1):
            lines = [twin.lineno for twin in twins]
            words = f"The tests on lines {a_few(lines)} lead to the same code. One test will do."
            yield Kind.REPEATED_BRANCH.at(twins[0], words, also=lines)


def _repeated_expressions(shapes: _Shapes) -> Iterator[Finding]:
    """A long expression that one function works out three times, from values that stay put."""
    for function, scope in shapes.code.functions():
        uses = defaultdict(list)
        for node in scope.nodes:
            if isinstance(node, _Value) and shapes.size[node] in _EXPRESSION_SIZES:
                uses[shapes.of[node], *shapes.leaves(node)].append(node)
        repeated = [nodes for nodes in uses.values() if len(nodes) >= 3 and not scope.in_test]
        if not repeated:
            continue
        first, *_ = nodes = max(repeated, key=lambda nodes: shapes.size[nodes[0]])
        lines = [node.lineno for node in nodes]
        if _stays_put(first, range(min(lines), max(lines) + 1), scope):
            words = f"`{function.name}` works out {shapes.code.quote(first)} {len(nodes)} times."
            yield Kind.REPEATED_EXPRESSION.at(first, words, also=lines)


def _stays_put(value: ast.expr, lines: range, scope: Scope) -> bool:
    """Whether an expression has the same value all through these lines."""
    between = [node for node in scope.nodes if isinstance(node, ast.expr) and node.lineno in lines]
    parts = list(ast.walk(value))
    is_pure = all(is_harmless(part) for part in parts if isinstance(part, ast.Call))
    return is_pure and may_change(between).isdisjoint(map(root_name, parts))


DETECTORS = (repetition,)
