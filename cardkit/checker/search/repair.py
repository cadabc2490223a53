"""Look for one small edit, or two, after which every case passes."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse, pairwise, takewhile
from math import sqrt

from cardkit.checker.case import Case
from cardkit.checker.search.edits import Vocabulary, expression_edits, statement_edits
from cardkit.checker.search.further_edits import (
    further_expression_edits,
    further_statement_edits,
    repeated,
    sharpened,
)
from cardkit.checker.search.laboratory import Laboratory, Trace
from cardkit.checker.search.program import CodePart, Edit, EditKind, Source
from cardkit.checker.search.screening import promising
from cardkit.runner.chains import fields
from cardkit.runner.rewriting import codes_in, constants_in, original
from cardkit.runner.source import Place, is_homemade
from cardkit.runner.values import flatten, plain

# What is spent on finding a second line that would do as well as the first.
_SECOND_LOOK = 30_000
_OVERDRAFT = 40_000
# Without further cases, two edits can fit fewer than these by chance.
_ENOUGH_CASES = 10
# Any edit that mends so many cases, and most of those that fail, is on the right track.
_ENOUGH_CURES = 6
# How many ranks of edit a line that only failing cases run is worth.
_WEIGHT_OF_SUSPICION = 5
# Another edit, such as adding 1 somewhere, mends a few cases by chance too often to be trusted.
_SELDOM_LUCKY = {
    *(EditKind.BOUNDARY, EditKind.BRACKETS, EditKind.CAPITALS, EditKind.CONNECTIVE),
    *(EditKind.CONVERSION, EditKind.INDEXES, EditKind.OWNER, EditKind.PIECES, EditKind.SIDES),
    *(EditKind.SPELLING, EditKind.UNUSED, EditKind.UPDATE, EditKind.LEFT_OVER, EditKind.NEGATION),
    *(EditKind.TOO_NEAR, EditKind.TOO_FAR, EditKind.ARGUMENTS),
}


@dataclass(frozen=True)
class Repair:
    """Edits that mend an answer. Each is enough, unless they work only `together`.

    `left` is the number of cases that still fail.
    """

    edits: Sequence[Edit]
    together: bool = False
    left: int = 0
    tried_on_all: bool = True
    # Whether it mends so few cases that this may be by chance.
    may_be_luck: bool = False


def find_repair(
    lab: Laboratory, shown: Trace, traces: Sequence[Trace], untried: list[Case]
) -> Repair | None:
    """Return the best repair. It mends the case that is shown, and breaks none."""
    outcomes = {trace.trial.case: trace.passed for trace in (shown, *traces)}
    failing, sound = [*filterfalse(outcomes.get, outcomes)], [*filter(outcomes.get, outcomes)]
    suspicion = _suspicion(traces)
    search = _Search(lab, failing, sound, untried)
    search.through(shown, suspicion)
    if search.whole or not search.best:
        return Repair(search.most_direct(shown)) if search.whole else None
    first, rest = search.best
    mended = [case for case in failing if case not in rest]
    gained, lost, missed = _on_further_cases(lab, first)
    if lost:
        return Repair([first], left=len(rest), may_be_luck=True)
    with lab.editing(first):
        second = _Search(lab, rest, mended + sound, untried + gained, enough=1)
        second.through(lab.run(rest[0]), suspicion)
    if second.whole and _are_borne_out(lab, edits := [first, *second.whole]):
        return Repair(edits, together=True)
    cured = len(mended + gained)
    is_likely = first.kind in _SELDOM_LUCKY and cured > 1 and len(rest) <= 2 * len(mended)
    is_likely = is_likely or cured >= max(_ENOUGH_CURES, 2 * (len(rest) + missed))
    return Repair([first], left=len(rest), may_be_luck=not is_likely)


def _are_borne_out(lab: Laboratory, edits: list[Edit]) -> bool:
    has_enough = lab.variations.further_cases or len(lab.attempt.cases) >= _ENOUGH_CASES
    return bool(has_enough) or {edit.kind for edit in edits} <= _SELDOM_LUCKY


def _on_further_cases(lab: Laboratory, edit: Edit) -> tuple[list[Case], int, int]:
    """Return the further cases that an edit mends, how many it breaks, and how many still fail."""
    cases, allowance = lab.variations.further_cases, lab.left
    before = [*filter(lab.passes, cases)]
    with lab.editing(edit):
        after = [*filter(lab.passes, cases)]
    lab.left = allowance  # This is done only once, and must not cut the search short.
    gained = [case for case in after if case not in before]
    return gained, len({*before} - {*after}), len(cases) - len(after)


class _Search:
    """Tries edits in turn, until `enough` of them have each mended everything."""

    def __init__(
        self,
        lab: Laboratory,
        failing: list[Case],
        sound: list[Case],
        untried: list[Case],
        enough: int = 2,
    ) -> None:
        # The edits that mend everything.
        self.whole: list[Edit] = []
        # Of the others, the one that leaves the fewest cases failing, and those cases.
        self.best: tuple[Edit, list[Case]] | None = None
        self._lab, self._enough, self._floor = lab, enough, 0
        self._failing, self._sound, self._untried = failing, list(sound), untried
        self._places_run: dict[Edit, set[Place]] = {}

    def through(self, shown: Trace, suspicion: dict[Place, float]) -> None:
        lab, ran = self._lab, shown.places
        ranked = _ranked(lab, shown, suspicion)
        edits = (edit for edit in takewhile(self._goes_on, ranked) if self._is_wanted(edit, ran))
        for found in promising(lab, edits, shown.trial):
            if not self._goes_on(found) or not self._is_wanted(found, ran):
                continue
            edit = _where_it_shows(lab, found, shown)
            if (rest := self._left_by(edit)) == []:
                plainer = (other for other in ranked if _drops_what_is_changed(other, edit))
                self.whole.append(next((e for e in plainer if self._left_by(e) == []), edit))
                self._floor = lab.left - _SECOND_LOOK
            elif rest and not self.whole:
                self.best = edit, rest

    def _left_by(self, edit: Edit) -> list[Case] | None:
        """Return the cases that still fail, or None if the edit is of no use or only lucky."""
        self._lab.places_run = self._places_run[edit] = set()
        with self._lab.editing(edit) as compiles:
            rest = self._still_failing() if compiles else None
            further = self._lab.variations.further_cases if rest == [] else []
            is_sound = all(self._passes(case, patient=True) for case in further)
        self._lab.places_run = set()
        return rest if is_sound else None

    def most_direct(self, shown: Trace) -> list[Edit]:
        """Return the edits that mend everything, without any that only dodges the fault."""
        return [edit for edit in self.whole if not self._disables_lines(edit, shown)] or self.whole

    def _disables_lines(self, edit: Edit, shown: Trace) -> bool:
        """Whether an edit mends everything only by keeping all cases away from some other lines."""
        own = range(edit.node.lineno, (edit.node.end_lineno or 0) + 1)
        return any(line not in own for _, line in shown.places - self._places_run[edit])

    def _goes_on(self, _: Edit) -> bool:
        has_room = not self._lab.is_spent and self._lab.left >= self._floor
        return has_room and len(self.whole) < self._enough

    def _is_wanted(self, edit: Edit, ran: set[Place]) -> bool:
        """Once an edit has mended everything, only one to another line that has run is."""
        return not self.whole or (edit.place != self.whole[0].place and edit.place in ran)

    def _passes(self, case: Case, patient: bool = False) -> bool:
        """An edit that looks good may overdraw the allowance, but not without end."""
        return self._lab.left > -_OVERDRAFT and self._lab.passes(case, patient)

    def _still_failing(self) -> list[Case] | None:
        """Return None as soon as the edit is seen to be no better than the best."""
        lab, (first, *others) = self._lab, self._failing
        if not lab.passes(first):
            return None
        for case in self._sound:
            if not self._passes(case):  # It is likely to catch the next edit too.
                self._sound.insert(0, self._sound.pop(self._sound.index(case)))
                return None
        rest: list[Case] = []
        room = self._failures_allowed()
        for case in others:
            if not self._passes(case, patient=not rest):
                rest.append(case)
                if len(rest) > room or lab.is_spent:
                    return None
        is_sound = rest or all(self._passes(case, patient=True) for case in self._untried)
        return rest if is_sound else None

    def _failures_allowed(self) -> int:
        """Return how many cases an edit may leave failing, and still be better than the best."""
        if self.whole:
            return 0
        return len(self.best[1] if self.best else self._failing) - 1


def _where_it_shows(lab: Laboratory, edit: Edit, shown: Trace) -> Edit:
    """Return the edit of a repeated slip as that of a place which is enough to mend this call."""
    for single in edit.repeats:
        with lab.editing(single):
            if lab.passes(shown.trial.case):
                return replace(edit, node=single.node)
    return edit


def _drops_what_is_changed(other: Edit, edit: Edit) -> bool:
    """An edit may help only by putting some code out of action. To drop that code says more."""
    if edit.kind is EditKind.ORDER and other.kind is EditKind.REMOVAL:
        neighbours = [line for _, _, block in edit.changes for line in block]
        return (edit.node, other.node) in pairwise(neighbours)
    if edit.kind not in (EditKind.CONSTANT, EditKind.OPERATOR, EditKind.VALUE):
        return False
    if other.kind is EditKind.REMOVAL:
        return isinstance(other.node, ast.If) and edit.node in ast.walk(other.node.test)
    is_around = other.kind is EditKind.SURPLUS and edit.node in ast.walk(other.node)
    return is_around and edit.node not in ast.walk(other.changes[0][2])


def _suspicion(traces: Sequence[Trace]) -> dict[Place, float]:
    """Ochiai's measure, from 0 to 1, of how well running a line goes together with failing."""
    failing = [trace for trace in traces if not trace.passed]
    in_any = Counter(place for trace in traces for place in trace.places)
    in_failing = Counter(place for trace in failing for place in trace.places)
    return {place: n / sqrt(len(failing) * in_any[place]) for place, n in in_failing.items()}


def _ranked(lab: Laboratory, shown: Trace, suspicion: dict[Place, float]) -> list[Edit]:
    edits = [edit for source in lab.sources for edit in _edits(lab, source, shown)]
    lab.left -= len(edits) * 3

    def lateness(edit: Edit) -> float:
        if edit.place not in shown.places:
            return edit.kind.rank + 1
        return edit.kind.rank - _WEIGHT_OF_SUSPICION * suspicion.get(edit.place, 0)

    return sorted(edits, key=lateness)


def _edits(lab: Laboratory, source: Source, shown: Trace) -> Iterator[Edit]:
    """Only what the failing call ran can be to blame, or a statement that it should have run."""
    parts = list(source.parts())
    if not any(part.place in shown.places for part in parts):
        return
    attributes = Counter(
        part.node.attr
        for part in parts
        if isinstance(part.node, ast.Attribute) and not part.is_the("func")
    )
    common = [name for name, _ in attributes.most_common(6)]
    common += [name for name in _fields_of_nodes(lab) if name not in common]
    words = Vocabulary(source.variables, source.unknown_names, common, _constants(lab, source))
    types, small = _input_types(lab), list[tuple[CodePart, Edit]]()
    for part in parts:
        if part.is_statement:
            yield from filter(None, (sharpened(part, edit) for edit in statement_edits(part)))
            yield from further_statement_edits(part)
        elif {part.place, part.statement.place} & shown.places:
            edits = [*filter(None, (sharpened(part, e) for e in expression_edits(part, words)))]
            small += [(part, edit) for edit in edits]
            yield from edits
            yield from further_expression_edits(part, types)
    yield from repeated(small)


def _constants(lab: Laboratory, source: Source) -> list[object]:
    reference = getattr(lab.attempt.exercise.reference, "__code__", source.code)
    codes = [inner for code in (reference, source.code) for inner in codes_in(original(code))]
    values = flatten(plain(constants_in(codes)))
    # The order of a code's constants differs between versions of Python.
    return sorted({value for value in values if type(value) in (int, float, str)}, key=repr)


def _input_types(lab: Laboratory) -> list[type]:
    """Return which of these types occur in the cases. Whole numbers count if one is negative."""
    arguments = [plain(value) for case in lab.attempt.cases for value in case.arguments]
    items = flatten(arguments)
    types = {type(value) for value in (*arguments, *items) if type(value) is not int or value < 0}
    return [kind for kind in (str, int, dict) if kind in types]


def _fields_of_nodes(lab: Laboratory) -> list[str]:
    arguments = (value for case in lab.attempt.cases for value in case.arguments)
    node = next((value for value in arguments if is_homemade(type(value))), None)
    return [str(name) for name in fields(node) or ()][:2]
