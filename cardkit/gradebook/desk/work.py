"""The page of one student's work."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from cardkit.gradebook.anonymity import Hider
from cardkit.gradebook.criteria import Criterion
from cardkit.gradebook.decisions import CELL, NOTE
from cardkit.gradebook.desk.listings import OutlineEntry, changes_between, coloured, outline_of
from cardkit.gradebook.desk.suggestions import Suggestion, open_suggestions
from cardkit.gradebook.listings import Line, Listing, Listings, Spot
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.rows import Row, criterion_in_force
from cardkit.gradebook.rubric import REMARKS
from cardkit.gradebook.student_text import Writing
from cardkit.gradebook.students_tests import evidence_on
from cardkit.marking.hand_ins.projects import tests_of
from cardkit.marking.planted_bugs_job import SuiteEvidence

# No other key of the desk is among these.
_DIGITS, _LETTERS = "1234567890", "qwetydfzvbiQWETYDFZVBI"


class KeyedCriterion(NamedTuple):
    """A level or an item, and the key that applies it. Beyond the 32nd there is none."""

    criterion: Criterion
    key: str


def keyed_criteria(marks: ResultsFolder) -> dict[str, list[KeyedCriterion]]:
    """Return each column's levels and items. All the levels get their keys first."""
    rubric = marks.rubric
    ids = sorted(rubric.criteria, key=lambda id: not rubric.criteria[id].is_level)
    keys, columns = dict(zip(ids, _DIGITS + _LETTERS, strict=False)), defaultdict(list)
    for id in rubric.criteria:
        if criterion := criterion_in_force(rubric, marks.decisions, id):
            columns[criterion.column].append(KeyedCriterion(criterion, keys.get(id, "")))
    return dict(columns)


class Work:
    """A hand-in as templates/work.html shows it. With a `focus`, that is one column's part."""

    def __init__(self, marks: ResultsFolder, row: Row, hider: Hider, focus: str) -> None:
        self._marks, self._row, self._hider = marks, row, hider
        self.record = record = marks.store.record_of(row.entry)
        self.listings = Listings(record)
        self.notes_at = self.listings.notes_by_spot(row)
        self.spots = {note.id: spot for spot, notes in self.notes_at.items() for note in notes}
        self.is_one_exercise = focus in marks.rubric.exercises
        names = [focus] if self.is_one_exercise else marks.rubric.exercises
        self.results = {name: record.results[name] for name in names if name in record.results}
        places = {result.place for result in self.results.values()}
        self.programs = [pair for pair in record.programs if pair[0].name in places]
        self._suggestions: dict[Spot, list[Suggestion]] = defaultdict(list)
        for suggestion in open_suggestions(marks, row, self.listings):
            if self.is_one_exercise or focus in ("", suggestion.column):
                self._suggestions[suggestion.line.spot].append(suggestion)

    @cached_property
    def tests(self) -> list[str]:
        """The names of the files that test its programs."""
        files = self.record.documents
        tests = (test for program, _ in self.programs for test in tests_of(program, files))
        return list(dict.fromkeys(test.name for test in tests))

    @cached_property
    def evidence(self) -> list[SuiteEvidence | None]:
        """What each program's tests caught, if they were tried."""
        return [evidence_on(self._marks.store, self.record, file) for file, _ in self.programs]

    def lines(self, listing: Listing) -> list[tuple[Line, Markup]]:
        """Return as many lines as the desk shows, each with its HTML."""
        return list(zip(listing.lines, coloured(self._hider.code(listing.source)), strict=False))

    def take_suggestions(self, spot: Spot) -> list[Suggestion]:
        """Return the suggestions on a line, only the first time that it is listed."""
        return self._suggestions.pop(spot, [])

    def outline(self, program: str) -> list[OutlineEntry]:
        """Return a program's functions and classes, with their lengths."""
        return outline_of(program)

    def changes(self) -> str:
        """Return what has changed since the work was marked, if a decision is about other work."""
        row, decisions = self._row, self._marks.decisions
        cells, notes = (decisions.of(row.entry.key, kind) for kind in (CELL, NOTE))
        outdated = [cells[name] for name, mark in row.numbers.items() if mark.typed_is_outdated]
        outdated += [notes[note.id] for note in row.notes if note.outdated]
        outdated += [cells[REMARKS]] if row.has_outdated_remarks else []
        earlier = outdated and self._marks.store.load(row.entry.key, outdated[0]["work"])
        return self._hider.text(changes_between(earlier, self.record)) if earlier else ""

    def facts(self, is_anonymous: bool) -> list[str]:
        """Return the remarks that need no decision. Those about the owner may hold a name."""
        row = self._row
        left_out = [*row.holds, *(row.owner_remarks if is_anonymous else ())]
        return [self._hider.text(remark) for remark in row.remarks if remark not in left_out]

    def writings(self) -> list[tuple[str, Writing]]:
        """Return what the student wrote or pasted in text cells, each with its place."""
        hide = self._hider.text
        found = [] if self.is_one_exercise else self._marks.reports.writings(self.record)
        return [
            (hide(place), replace(cell, text=hide(cell.text), heading=hide(cell.heading)))
            for place, cell in found
        ]
