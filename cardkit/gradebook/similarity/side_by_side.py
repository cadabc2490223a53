"""The two sides of a pair for the desk, with the lines that they share."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise, product

from cardkit.checker.project import exercise_of
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.rows import Row
from cardkit.gradebook.similarity.excerpts import Excerpt, Work, fingerprints_in
from cardkit.gradebook.similarity.pairs import Pair, groups_of, worth_a_look
from cardkit.gradebook.similarity.report import Comparison
from cardkit.gradebook.store import digest


@dataclass(frozen=True)
class Passage:
    """Some code, whose first line has the number `start`, and the numbers of its shared lines."""

    place: str
    code: str
    start: int
    shared: Set[int]
    fingerprints: Set[int]


Facing = tuple[Passage | None, Passage | None]
"""Two passages that stand side by side, or one that is like none on the other side."""

_DEFINITION = re.compile(r" {0,4}def |class ")


def id_of(pair: Pair) -> str:
    """Return what stands for a pair in a page, where names may be hidden."""
    return digest([pair.first, pair.second])


class SideBySide:
    """All the pairs of a class, and the one that is shown.

    That is the pair with the `wanted` id, or else the first that the `chosen` row is in, or else
    the first of all.
    """

    def __init__(
        self, marks: ResultsFolder, rows: Mapping[str, Row], wanted: str, chosen: Row | None
    ) -> None:
        self._marks, self._rows = marks, rows
        comparison = Comparison.read(marks.store)
        self.has_been_compared = bool(comparison.table)
        self._marked_exercises = comparison.marked_exercises(marks)
        self.pairs = {id_of(pair): pair for pair in worth_a_look(comparison.pairs, rows)}
        key = chosen.entry.key if chosen else None
        theirs = (id for id, pair in self.pairs.items() if key in (pair.first, pair.second))
        self.id = wanted if wanted in self.pairs else next(theirs, next(iter(self.pairs), ""))

    @property
    def pair(self) -> Pair:
        """The pair that is shown."""
        return self.pairs[self.id]

    @property
    def rows(self) -> list[Row]:
        """Its two rows, or its one."""
        return [self._rows[key] for key in (self.pair.first, self.pair.second) if key]

    @property
    def group_size(self) -> int:
        """How many hand-ins are linked with these by other pairs, counting these."""
        groups = groups_of(self.pairs.values())
        return list(groups.values()).count(groups[self.pair.first]) if self.pair.second else 0

    @property
    def to_ask_about(self) -> str:
        """The shared answer for a quiz on paper, which needs some part of it to have passed."""
        passed = [
            {
                exercise_of(column)
                for column, result in row.entry.record.results.items()
                if result.status == "passed"
            }
            for row in self.rows
        ]
        return next((name for name in self.pair.names if all(name in own for own in passed)), "")

    def row_of(self, id: str) -> Row:
        """Return the first row of a pair."""
        return self._rows[self.pairs[id].first]

    def neighbour(self, step: int) -> str:
        """Return the id of the pair that is so many places on."""
        ids = list(self.pairs)
        return ids[(ids.index(self.id) + step) % len(ids)]

    def sections(self) -> Iterator[tuple[str, list[Facing]]]:
        """Yield the name of each exercise or project that is alike, and its passages in pairs."""
        first, second = self._work(self.pair.first), self._work(self.pair.second)
        for name in filter(first.__contains__, self.pair.names):
            shared = fingerprints_in(first[name]) & fingerprints_in(second[name])
            own = self._marked_exercises.evidence(first, name) if self.pair.second else shared
            left, right = (_passages(work[name], shared, shared & own) for work in (first, second))
            yield name, _lined_up(left, right)

    def _work(self, key: str) -> Work:
        if not key:
            return self._marked_exercises.worked
        return self._marked_exercises.work_in(
            self._marks.store.load(key) or self._rows[key].entry.record
        )


def _passages(excerpts: Sequence[Excerpt], shared: Set[int], evidence: Set[int]) -> list[Passage]:
    """Return the excerpts as passages, with their shared lines marked.

    A statement is marked if half of its fingerprints are shared, and not all were handed out.
    """
    passages: list[Passage] = []
    for part in excerpts:
        marked: set[int] = set()
        for statement in part.statements:
            found = statement.fingerprints
            if 2 * len(found & shared) >= len(found) and found & evidence:
                marked.update(statement.lines)
        passages += _by_function(part, marked)
    return passages


def _by_function(part: Excerpt, marked: Set[int]) -> Iterator[Passage]:
    lines = part.source.split("\n")
    starts = [number for number in part.lines[1:] if _DEFINITION.match(lines[number - 1])]
    for start, stop in pairwise([part.lines.start, *starts, part.lines.stop]):
        inside = (line for line in part.statements if start <= line.lines.start < stop)
        fingerprints = set().union(*(line.fingerprints for line in inside))
        code = "\n".join(lines[start - 1 : stop - 1]).rstrip()
        yield Passage(part.place, code, start, marked, fingerprints)


def _lined_up(left: list[Passage], right: list[Passage]) -> list[Facing]:
    """Put each passage beside the one that it is most like, in the order of the left side."""

    def likeness(pair: tuple[int, int]) -> float:
        ours, theirs = left[pair[0]].fingerprints, right[pair[1]].fingerprints
        return len(ours & theirs) / (len(ours | theirs) or 1)

    partners: dict[int, int] = {}
    pairs = filter(likeness, product(range(len(left)), range(len(right))))
    for ours, theirs in sorted(pairs, key=likeness, reverse=True):
        if ours not in partners and theirs not in partners.values():
            partners[ours] = theirs
    facing: list[Facing] = [
        (passage, right[partners[index]] if index in partners else None)
        for index, passage in enumerate(left)
    ]
    unmatched = [passage for index, passage in enumerate(right) if index not in partners.values()]
    return facing + [(None, passage) for passage in unmatched]
