"""The notes of `advice` on a hand-in, as comments that a marker may accept."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cardkit.gradebook.criteria import Criterion
from cardkit.gradebook.decisions import DISMISSED, NOTE
from cardkit.gradebook.listings import Line, Listings
from cardkit.gradebook.results_folder import ResultsFolder
from cardkit.gradebook.rows import Row, criterion_in_force
from cardkit.gradebook.store import digest
from cardkit.review.kinds import Note as Advice
from cardkit.review.notes import review, review_definition


class Suggestion(NamedTuple):
    """A note from `advice` that a marker may accept or dismiss.

    Accepting it puts a comment on its `line`, and applies its `item` if the rubric gives it one.

    Its id stays the same while its line does, through any resubmission.
    """

    id: str
    advice: Advice
    line: Line
    column: str
    item: Criterion | None


def open_suggestions(marks: ResultsFolder, row: Row, listings: Listings) -> list[Suggestion]:
    """Return those that have been neither accepted nor dismissed."""
    key, decisions = row.entry.key, marks.decisions
    decided = decisions.of(key, NOTE).keys() | decisions.of(key, DISMISSED).keys()
    return [
        Suggestion(id, note, line, *_place_in_the_rubric(marks, note.id, exercise))
        for exercise, note, line in _advice_on(marks, row, listings)
        if (id := digest([exercise, note.id, line.spot.quote])) not in decided
    ]


def _advice_on(
    marks: ResultsFolder, row: Row, listings: Listings
) -> Iterator[tuple[str, Advice, Line]]:
    """Yield each note with its line, and the first column that is about that code."""
    programs, given = dict(listings.programs), frozenset(marks.course)
    for name in marks.rubric.exercises:
        result = row.entry.record.results.get(name)
        if result and (listing := programs.pop(result.place, None)):
            notes = _notes(listing.source, "", 1, frozenset())
        elif result and result.status != "not started" and (listing := listings.answers.get(name)):
            notes = _notes(listing.source, name, listing.first_line, given)
        else:
            continue
        lines = {line.spot.number: line for line in listing.lines}
        yield from ((name, note, lines[note.line]) for note in notes if note.line in lines)


@lru_cache(maxsize=200)
def _notes(source: str, name: str, first_line: int, given: frozenset[str]) -> list[Advice]:
    """Review the definition of this name, or without one a whole program."""
    with suppress(Exception):  # Code that advice cannot read must still be marked.
        if name:
            return review_definition("\n" * (first_line - 1) + source, name, first_line, given)
        return review(source)
    return []


def _place_in_the_rubric(
    marks: ResultsFolder, kind: str, exercise: str
) -> tuple[str, Criterion | None]:
    """Return the column for a kind of note, and the item that lists it if one does."""
    rubric = marks.rubric
    for item in rubric.criteria.values():
        if kind in item.advice:
            return item.column, criterion_in_force(rubric, marks.decisions, item.id)
    listing = (column for column, scheme in rubric.schemes.items() if kind in scheme.advice)
    return next(listing, next(iter(rubric.by_hand), exercise)), None
