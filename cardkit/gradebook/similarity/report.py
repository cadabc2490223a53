"""Write `similar.csv`, and keep what the desk needs to show its pairs."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from cardkit.common.files import replace
from cardkit.common.text import keep_a_copy
from cardkit.common.usage import NewerFormatError, UsageError, require_known_format
from cardkit.common.wording import counted
from cardkit.gradebook.results_folder import ResultsFolder, kept_exercises
from cardkit.gradebook.rows import Row
from cardkit.gradebook.similarity.excerpts import MarkedExercises, code_handed_out_in, code_in
from cardkit.gradebook.similarity.pairs import Pair, groups_of, pairs_among, worth_a_look
from cardkit.gradebook.spreadsheets import write_table
from cardkit.gradebook.store import Store, digest
from cardkit.marking.hand_ins.documents import document_at
from cardkit.marking.hand_ins.items import UnreadableError

SIMILAR = "similar.csv"
WORKED_ANSWER = "(the worked answer)"
_HEADING = ("student", "alike with", "percent shared", "in", "group")
_FILE, _FORMAT = "similar.json", 1
# A group of at least so many, and of over half the class, may have had a starter file.
_SUSPECT_A_STARTER = 5


@dataclass
class Comparison:
    """The last comparison of a class: the code that the instructor handed out, and the pairs."""

    course: list[str] = field(default_factory=list)
    starters: list[str] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    # The digest of the table as it was written.
    table: str = ""

    @classmethod
    def read(cls, store: Store) -> Self:
        """Return the one that a results folder keeps, or an empty one."""
        if not (path := store.private / _FILE).is_file():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            require_known_format(stored.pop("format"), _FORMAT, path)
            return cls(**stored | {"pairs": [Pair(**fields) for fields in stored["pairs"]]})
        except NewerFormatError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UsageError(f"{path} is damaged. Delete it, and run grade again.") from None

    def save(self, store: Store) -> None:
        """Keep it in a results folder."""
        replace(store.private / _FILE, json.dumps({"format": _FORMAT} | asdict(self)))

    def marked_exercises(self, marks: ResultsFolder) -> MarkedExercises:
        """Return what the hand-ins are compared on."""
        given = [*self.course, *self.starters]
        return MarkedExercises(
            marks.course, marks.rubric.exercises, given, kept_exercises(marks.store)
        )


def read_starters(paths: Iterable[Path]) -> list[str]:
    """Return the code in the files that an instructor says were handed out."""
    code = []
    for path in paths:
        try:
            code += code_in([document_at(path)])
        except UnreadableError as why:
            raise UsageError(f"The starter file {path} {why}.") from None
    return code


def write_similar(
    marks: ResultsFolder, rows: Mapping[str, Row], exercises: Path | None, starters: Sequence[str]
) -> list[str]:
    """Compare all the hand-ins that have a row, write the pairs, and return a summary.

    The `exercises` have the instructor's notebooks beside them. Those and the code of the
    `starters` are remembered until others are given.
    """
    store, path = marks.store, marks.store.folder / SIMILAR
    try:
        comparison = Comparison.read(store)
        comparison.course = code_handed_out_in(exercises.parent) if exercises else comparison.course
        comparison.starters = list(starters) or comparison.starters
        marked_exercises = comparison.marked_exercises(marks)
        works = (
            (key, marked_exercises.work_in(record)) for key in rows if (record := store.load(key))
        )
        comparison.pairs = pairs_among(works, marked_exercises)
        comparison.save(store)
        if path.is_file() and digest(path.read_bytes()) != comparison.table:
            keep_a_copy(path, store.earlier)  # Someone has typed into it.
        pairs = worth_a_look(comparison.pairs, rows)
        write_table(path, _table(pairs, rows), store.state.delimiter)
        comparison.table = digest(path.read_bytes())
        comparison.save(store)
    except UsageError as why:  # The marks are written, and their summary must not be lost.
        return [str(why)]
    return list(_summary(pairs, len(rows), path))


def _table(pairs: Sequence[Pair], rows: Mapping[str, Row]) -> Iterator[Sequence[str]]:
    yield _HEADING
    groups = groups_of(pairs)
    for pair in pairs:
        yield (
            rows[pair.first].student,
            rows[pair.second].student if pair.second else WORKED_ANSWER,
            f"{100 * pair.share:.0f}",
            ", ".join(pair.names),
            str(groups[pair.first]) if pair.second else "",
        )


def _summary(pairs: Sequence[Pair], size: int, path: Path) -> Iterator[str]:
    if not pairs:
        return
    worked = sum(not pair.second for pair in pairs)
    found = [f"{counted(len(pairs) - worked, 'pair')} of hand-ins"] if worked < len(pairs) else []
    found += [f"{counted(worked, 'hand-in')} like the worked answer"] if worked else []
    yield f"Too alike, and worth a look: {' and '.join(found)}. See {path}, or the desk."
    largest = max(Counter(groups_of(pairs).values()).values(), default=0)
    if largest >= _SUSPECT_A_STARTER and 2 * largest > size:
        yield "Most of the class shares some code. If you handed that out, add --starter FILE."
