"""Try the small edits that may mend an answer, the likeliest first."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from math import sqrt
from typing import Any

from cardkit.checker.case import Case
from cardkit.checker.search.edits import Vocabulary, expression_edits, statement_edits
from cardkit.checker.search.further_edits import (
    further_expression_edits,
    repeatable_edits,
    repeated,
    sharpened,
)
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.plausibility import only_feeds, wastes_work
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.search.restructurings import (
    further_statement_edits,
    late_reads,
    mix_ups,
    right_result,
)
from cardkit.checker.search.scoreboard import Scoreboard
from cardkit.runner.chains import fields
from cardkit.runner.rewriting import codes_in, constants_in, original
from cardkit.runner.source import Place, is_homemade
from cardkit.runner.values import flatten, plain

# How many ranks of edit a line that only failing cases run is worth.
_WEIGHT_OF_SUSPICION = 5
# What is spent on finding a second line that would do as well as the first.
_SECOND_LOOK, _RANKS_ALIKE = 30_000, 2


def try_small_edits(board: Scoreboard, suspicion: dict[Place, float], probes: list[Case]) -> None:
    """Weigh each edit after which one of the `probes` passes, until enough mend everything."""
    lab, shown, floor = board.lab, board.shown, 0

    def goes_on(_: Edit) -> bool:
        is_enough = len(board.whole) == (1 if board.is_second else 2)
        return not (is_enough or lab.is_spent or lab.left < floor)

    def is_wanted(edit: Edit) -> bool:
        """Once an edit has mended everything, only a good rival is."""
        return all(
            edit.place in shown.places and _is_a_rival(board, edit, first) for first in board.whole
        )

    ranked = _ranked(lab, shown, suspicion)
    for found in board.promising(filter(is_wanted, takewhile(goes_on, ranked)), probes):
        if goes_on(found) and is_wanted(found):
            edit = _where_it_shows(lab, found, shown)
            left = board.left_by(edit, board.failures_allowed)
            if left is not None and _is_worth_noting(board, edit, left):
                plainer = (other for other in ranked if _is_plainer(board, other, edit))
                as_good = (other for other in plainer if board.left_by(other, len(left)) == left)
                board.note(next(as_good, edit), left)
                floor = floor if left else lab.left - _SECOND_LOOK


def _is_worth_noting(board: Scoreboard, edit: Edit, left: list[Case]) -> bool:
    """An edit that mends everything by itself is kept as a last resort, however roundabout."""
    if not left and not board.is_second:
        return True
    return not (left and wastes_work(edit)) and not board.is_roundabout(edit)


def _is_a_rival(board: Scoreboard, edit: Edit, first: Edit) -> bool:
    """One to the same line, or a far less likely one, is of use only if the first is a dodge."""
    if edit.place == first.place:
        return board.is_roundabout(first)
    return edit.kind.rank <= first.kind.rank + _RANKS_ALIKE or not board.is_direct(first)


def _where_it_shows(lab: Laboratory, edit: Edit, shown: Trace) -> Edit:
    """Return the edit of a repeated slip as that of a place which is enough to mend this call."""
    for single in edit.repeats:
        with lab.editing(single):
            if lab.passes(shown.trial.case):
                return replace(edit, node=single.node)
    return edit


def _is_plainer(board: Scoreboard, other: Edit, edit: Edit) -> bool:
    """An edit may help only by putting some code out of action. To drop that code says more.

    Another operator may likewise fit by chance, where a number is only a little out.
    """
    if edit.kind is EditKind.ORDER and other.kind is EditKind.REMOVAL:
        neighbours = [line for _, _, block in edit.changes for line in block]
        return other.node is edit.node or (edit.node, other.node) in pairwise(neighbours)
    if edit.kind is EditKind.OPERATOR and other.kind in (EditKind.CONSTANT, EditKind.BY_ONE):
        is_a_count = str(other.changes[0][2]) not in ("0", "-1")
        return is_a_count and other.node in (edit.node, *ast.iter_child_nodes(edit.node))
    if edit.kind is other.kind is EditKind.KEYWORD:  # One `elif`, and not a whole chain.
        return 1 < len(other.changes) < len(edit.changes)
    if edit.kind is EditKind.COMPARISON and other.kind is EditKind.CONSTANT:
        is_a_text = isinstance(getattr(other.node, "value", None), str)
        return is_a_text and other.node in ast.iter_child_nodes(edit.node)
    if edit.kind is EditKind.NAME and edit.node in getattr(other.node, "targets", ()):
        return other.kind is EditKind.REMOVAL
    if other.kind is EditKind.REMOVAL and only_feeds(edit, other.node):
        return True
    may_do_nothing = edit.kind in (EditKind.CONSTANT, EditKind.VALUE, EditKind.TOO_FAR)
    return _drops(other, edit.node) and (may_do_nothing or board.is_roundabout(edit))


def _drops(edit: Edit, node: ast.AST) -> bool:
    """Whether an edit takes out a test, or a part of an expression, with a node in it."""
    match edit.kind, edit.node:
        case (EditKind.REMOVAL, ast.If(test=whole)) | (EditKind.NEEDLESS_TEST, whole):
            return node in ast.walk(whole)
        case EditKind.SURPLUS, whole:
            return node in ast.walk(whole) and node not in ast.walk(edit.changes[0][2])
    return False


def suspicion_of(traces: Sequence[Trace]) -> dict[Place, float]:
    """Ochiai's measure, from 0 to 1, of how well running a line goes together with failing."""
    failing = [trace for trace in traces if not trace.passed]
    in_any = Counter(place for trace in traces for place in trace.places)
    in_failing = Counter(place for trace in failing for place in trace.places)
    return {place: n / sqrt(len(failing) * in_any[place]) for place, n in in_failing.items()}


def _ranked(lab: Laboratory, shown: Trace, suspicion: dict[Place, float]) -> list[Edit]:
    """Return the edits, by the rank of their kind and by how suspect their line is."""
    edits = [edit for source in lab.sources for edit in _edits(lab, source, shown)]
    lab.left -= len(edits) * 3

    def lateness(edit: Edit) -> float:
        # To read the wrong variable is a likelier slip than to store into it.
        rank = edit.kind.rank + isinstance(getattr(edit.node, "ctx", None), ast.Store) / 2
        if edit.place not in shown.places:
            return rank + 1
        return rank - _WEIGHT_OF_SUSPICION * suspicion.get(edit.place, 0)

    return sorted(edits, key=lateness)


def _edits(lab: Laboratory, source: Source, shown: Trace) -> Iterator[Edit]:
    """Only what the failing call ran can be to blame, or a statement that it should have run."""
    parts = list(source.parts())
    if not any(part.place in shown.places for part in parts):
        return
    trial = shown.trial
    wanted = [trial.stage.difference(trial)[1]] if trial.merely_differs else []
    for part in (part for part in parts if part.is_statement):
        yield from filter(None, (sharpened(part, edit) for edit in statement_edits(part)))
        yield from further_statement_edits(part)
        yield from right_result(part, wanted)
    yield from _expression_edits(lab, [part for part in parts if not part.is_statement], shown)
    yield from mix_ups(source, parts)
    yield from (edit for edit in late_reads(parts) if edit.place in shown.places)


def _expression_edits(lab: Laboratory, parts: list[CodePart], shown: Trace) -> Iterator[Edit]:
    """A slip that has run may be repeated in code that has not."""
    if not parts:
        return
    words, types = _vocabulary(lab, parts), _input_types(lab)
    has_words = any(" " in text for text in _inputs(lab) if type(text) is str)
    everywhere, ran = list[tuple[CodePart, Edit]](), list[tuple[CodePart, Edit]]()
    for part in parts:
        edits = [*filter(None, (sharpened(part, edit) for edit in expression_edits(part, words)))]
        edits += repeatable_edits(part)
        everywhere += [(part, edit) for edit in edits]
        if {part.place, part.statement.place} & shown.places:
            ran += [(part, edit) for edit in edits]
            yield from edits
            further = further_expression_edits(part, types)
            yield from (edit for edit in further if has_words or edit.kind is not EditKind.PIECES)
    groups = (*repeated(ran, shown.places), *repeated(everywhere, shown.places))
    yield from {edit.repeats: edit for edit in groups}.values()


def _vocabulary(lab: Laboratory, parts: list[CodePart]) -> Vocabulary:
    source = parts[0].source
    attributes = Counter(
        part.node.attr
        for part in parts
        if isinstance(part.node, ast.Attribute) and not part.is_the("func")
    )
    common = [name for name, _ in attributes.most_common(6)]
    common += [name for name in _fields_of_nodes(lab) if name not in common]
    return Vocabulary(source.variables, source.unknown_names, common, _constants(lab, source))


def _constants(lab: Laboratory, source: Source) -> list[object]:
    reference = getattr(lab.attempt.exercise.reference, "__code__", source.code)
    codes = [inner for code in (reference, source.code) for inner in codes_in(original(code))]
    values = flatten(plain(constants_in(codes)))
    # The order of a code's constants differs between versions of Python.
    return sorted({value for value in values if type(value) in (int, float, str)}, key=repr)


def _inputs(lab: Laboratory) -> list[Any]:
    """Return the arguments of all the cases, and the single values inside them."""
    arguments = [plain(value) for case in lab.attempt.cases for value in case.arguments]
    return [*arguments, *flatten(arguments)]


def _input_types(lab: Laboratory) -> list[type]:
    """Return which of these types occur in the cases. Whole numbers count if one is negative."""
    types = {type(value) for value in _inputs(lab) if type(value) is not int or value < 0}
    return [kind for kind in (str, int, dict) if kind in types]


def _fields_of_nodes(lab: Laboratory) -> list[str]:
    arguments = (value for case in lab.attempt.cases for value in case.arguments)
    node = next((value for value in arguments if is_homemade(type(value))), None)
    return [str(name) for name in fields(node) or ()][:2]
