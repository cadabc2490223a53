"""Work out a student's row from the verdicts, the rubric and the decisions.

The sheet, the pages, the desk and the exports all show these rows, and so cannot disagree.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from cardkit.checker.project import exercise_of, is_a_milestone
from cardkit.common.wording import counted, listed
from cardkit.gradebook.criteria import Criterion
from cardkit.gradebook.decisions import CELL, COMMENT, CRITERION, NOTE, Decisions, Subject, Value
from cardkit.gradebook.lateness import MOST_DAYS, NAME_THE_ZONE, UNKNOWN_END, Timing
from cardkit.gradebook.owners import Ownership
from cardkit.gradebook.people import Person
from cardkit.gradebook.rubric import DAYS_LATE, REMARKS, TOTAL, Rubric
from cardkit.gradebook.spreadsheets import figure, number_in
from cardkit.gradebook.store import WHOLE, Entry

NO_HAND_IN = "no hand-in has this name"


@dataclass(frozen=True)
class Note:
    """A comment on one student's column. `line` quotes the line of theirs that it is about.

    `points` are the comment's own, and `deduction` is as much of them as the mark has room for.
    `comment` is the id of a comment or an item, and `name` an item's name. An item that is on
    several lines counts once, and each of the others `is_a_repeat`. An accepted suggestion has
    the `advice`, which may quote the student's code.
    """

    id: str
    comment: str
    text: str
    points: float
    deduction: float
    anchor: str
    line: str
    outdated: bool
    context: Sequence[str] = ()
    name: str = ""
    advice: str = ""
    is_a_repeat: bool = False


@dataclass
class Mark:
    """One number of a row. `given` is what the kit gives, and `typed` a marker's replacement.

    Choosing a `level` is like typing its points. `lost` are the ids of the levels and items that
    it was given, and that the rubric no longer has.
    """

    column: str
    most: float
    given: float | None
    typed: Value | None = None
    notes: list[Note] = field(default_factory=list)
    typed_is_outdated: bool = False
    is_by_hand: bool = False
    has_levels: bool = False
    level: Criterion | None = None
    lost: list[str] = field(default_factory=list)

    @property
    def deductions(self) -> float:
        """What the comments take off."""
        return math.fsum(note.deduction for note in self.notes)

    @property
    def refusal(self) -> str:
        """Why what was typed cannot count, if it cannot."""
        return refusal_of(self.typed["text"], self.most) if self.typed else ""

    @property
    def start(self) -> float | None:
        """What the comments come off. A typed mark already allows for those that were there."""
        if self.refusal:
            return None
        if self.typed:
            return float((number_in(self.typed["text"]) or 0) + self.typed["less"])
        if self.is_by_hand and not self.has_levels and any(note.points > 0 for note in self.notes):
            return self.most
        return self.given

    @property
    def value(self) -> float | None:
        """The mark, if there is one yet."""
        start = self.start
        return None if start is None else min(max(start - self.deductions, 0), self.most)

    def limit_deductions(self) -> None:
        """Cut each note's deduction down to what it really does to the mark.

        Points that had not come off when a mark was typed stay out of that mark.
        """
        limits = self.typed.get("limits", {}) if self.typed else {}
        for n, note in enumerate(self.notes):
            if note.id in limits and abs(limits[note.id]) < abs(note.points):
                self.notes[n] = replace(note, deduction=limits[note.id])
        if self.value is None or self.start is None:
            self.notes = [replace(note, deduction=0) for note in self.notes]
            return
        excess = round(self.deductions - (self.start - self.value), 6)
        for n, note in reversed(list(enumerate(self.notes))):
            if excess * note.deduction > 0:
                unused = min(excess, note.deduction, key=abs)
                self.notes[n] = replace(note, deduction=note.deduction - unused)
                excess -= unused

    @property
    def cell(self) -> str:
        """As the sheet shows it."""
        if self.typed and self.refusal:
            return str(self.typed["text"])
        return "" if self.value is None else figure(self.value)

    @property
    def is_full(self) -> bool:
        """Whether it is all that there is to get."""
        return bool(self.most) and self.value == self.most

    @property
    def outdated(self) -> bool:
        """Whether a decision here was about other work than now stands."""
        return self.typed_is_outdated or any(note.outdated for note in self.notes)


@dataclass
class Row:
    """One hand-in's marks.

    `holds` are what keeps it from being exported. `texts` are the cells that are not marks.
    `given_to` are the names of those to whom a marker has given it. `strangers` are the partners
    in its readme who match no one person.
    """

    entry: Entry
    marks: dict[str, Mark]
    days: Mark
    due: datetime | None
    percent: float
    total: Mark
    texts: dict[str, str]
    people: list[Person]
    doubts: list[str]
    owner_remarks: list[str]
    timing: Timing
    given_to: Sequence[str] = ()
    strangers: Sequence[str] = ()
    has_outdated_remarks: bool = False
    # Whether a run of `grade` has yet to get to it.
    is_unfinished: bool = False
    remarks: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)

    @property
    def student(self) -> str:
        """Its name in the sheet."""
        return self.entry.label

    @property
    def heading(self) -> str:
        """Whom its feedback is addressed to."""
        if not self.given_to:
            return self.student
        return listed([person.name for person in self.people] or self.given_to, "and")

    @property
    def numbers(self) -> dict[str, Mark]:
        """Every cell that takes a number."""
        return self.marks | ({DAYS_LATE: self.days} if self.due else {}) | {TOTAL: self.total}

    @property
    def sum(self) -> float:
        """The marks added up, before any late penalty."""
        return math.fsum(mark.value or 0 for mark in self.marks.values())

    @property
    def penalty(self) -> float:
        """What being late costs."""
        return round(self.sum * self.percent / 100, 2)

    @property
    def outdated(self) -> list[str]:
        """The columns that were decided on other work."""
        columns = [column for column, mark in self.numbers.items() if mark.outdated]
        return [*columns, REMARKS] if self.has_outdated_remarks else columns

    @property
    def lost(self) -> list[str]:
        """The ids of its levels and items that the rubric no longer has."""
        return [id for mark in self.marks.values() for id in mark.lost]

    @property
    def notes(self) -> list[Note]:
        """The comments in all of its columns."""
        return [note for mark in self.marks.values() for note in mark.notes]

    def hold(self, why: str) -> None:
        """Keep the row from being exported, and say why among its remarks."""
        self.holds.append(why)
        self.remarks.append(why)

    def waiting(self, rubric: Rubric) -> list[str]:
        """Return the columns that a marker has yet to fill in."""
        blank = [name for name in rubric.by_hand if not self.marks[name].cell]
        return [] if self.total.typed else blank


def criterion_in_force(rubric: Rubric, decisions: Decisions, id: str) -> Criterion | None:
    """Return a level or an item. A change at the desk holds until the rubric's own is changed."""
    criterion, change = rubric.criteria.get(id), decisions.get(Subject("", CRITERION, id))
    if criterion and change and change["was"] == [criterion.points, criterion.says]:
        return replace(criterion, points=change["points"], says=change["text"])
    return criterion


def refusal_of(text: str, most: float) -> str:
    """Say why a text is no mark from 0 to `most`, as in "is above 10", or return nothing."""
    if (number := number_in(text)) is None:
        return "is not a number"
    if number < 0:
        return "is below 0"
    return f"is above {figure(most)}" if number > round(most, 4) else ""


def version_of(versions: dict[str, str], column: str) -> str:
    """Return what a decision in a column is about: its answer, or else the whole work."""
    return versions.get(column, versions[WHOLE])


def lacks_results(entry: Entry, rubric: Rubric) -> bool:
    """Whether the rubric needs a verdict, or part marks, that a stored hand-in does not have."""
    missing = entry.record.unchecked or rubric.exercises.keys() - entry.record.results.keys()
    return (entry.readable and bool(missing)) or _lacks_part_marks(entry, rubric)


def _lacks_part_marks(entry: Entry, rubric: Rubric) -> bool:
    wanted = rubric.credit_by_method or rubric.one_bug_costs_once
    return wanted and entry.readable and not entry.record.has_part_marks


def build_row(
    entry: Entry,
    rubric: Rubric,
    decisions: Decisions,
    owner: Ownership,
    timing: Timing,
) -> Row:
    """Return a hand-in's row: its marks, its late penalty, its total and its remarks."""
    marks = _marks(entry, rubric, decisions)
    days = _mark(entry, decisions, DAYS_LATE, MOST_DAYS, _days_late(entry, rubric, timing))
    total = _mark(entry, decisions, TOTAL, math.fsum(rubric.columns.values()), None)
    row = Row(
        entry=entry,
        marks=marks,
        days=days,
        due=rubric.late.due(timing) if rubric.late else None,
        percent=_percent_off(entry, rubric, timing, days),
        total=total,
        texts={},
        people=owner.people,
        doubts=owner.doubts,
        owner_remarks=owner.remarks,
        timing=timing,
        strangers=owner.strangers,
    )
    for column, typed in decisions.of(entry.key, CELL).items():
        if column not in row.numbers:
            row.texts[column] = typed["text"]
            row.has_outdated_remarks |= column == REMARKS and _is_outdated(typed, entry, column)
    if not any(mark.refusal for mark in row.numbers.values() if mark is not total):
        total.given = row.sum - row.penalty
    row.holds = [*owner.doubts, *_holds(row, rubric)]
    remarks = [*_lateness_remarks(row), *_remarks(row, rubric), *owner.remarks, *row.holds]
    row.remarks = list(dict.fromkeys(remarks))
    return row


def _marks(entry: Entry, rubric: Rubric, decisions: Decisions) -> dict[str, Mark]:
    """Return the mark for each column of the rubric, with its comments."""
    marks = {
        column: _mark(entry, decisions, column, most, _checkers_mark(entry, rubric, column))
        for column, most in rubric.columns.items()
    }
    for column in rubric.by_hand:
        marks[column].is_by_hand = True
        marks[column].has_levels = column in rubric.schemes and bool(
            rubric.schemes[column].criteria
        )
        _put_at_its_level(marks[column], rubric, decisions)
    for note_id, stored in decisions.of(entry.key, NOTE).items():
        if mark := marks.get(stored["column"]):
            _add_note(mark, _bare_note(note_id, stored, entry), rubric, decisions)
    for mark in marks.values():
        mark.limit_deductions()
    return marks


def _put_at_its_level(mark: Mark, rubric: Rubric, decisions: Decisions) -> None:
    if mark.typed and (id := mark.typed.get("level")):
        if (level := criterion_in_force(rubric, decisions, id)) and level.is_level:
            mark.level = level
            mark.typed = mark.typed | {"text": figure(level.points)}
        else:
            mark.lost.append(id)


def _bare_note(id: str, stored: Value, entry: Entry) -> Note:
    """Return a note without the words and points of its comment or item."""
    return Note(
        id=id,
        comment=stored["comment"],
        text=stored.get("text", ""),
        points=0,
        deduction=0,
        anchor=stored["anchor"],
        line=stored["line"],
        outdated=_is_outdated(stored, entry, stored["column"]),
        context=stored.get("context", ()),
        advice=stored.get("advice", ""),
    )


def _add_note(mark: Mark, note: Note, rubric: Rubric, decisions: Decisions) -> None:
    if not note.comment:
        mark.notes.append(note)
    elif comment := decisions.get(Subject("", COMMENT, note.comment)):
        points = comment["deduction"]
        mark.notes.append(replace(note, text=comment["text"], points=points, deduction=points))
    elif (item := criterion_in_force(rubric, decisions, note.comment)) and not item.is_level:
        is_a_repeat = any(earlier.comment == item.id for earlier in mark.notes)
        points = 0 if is_a_repeat else item.points
        note = replace(note, text=item.says, name=item.name, is_a_repeat=is_a_repeat)
        mark.notes.append(replace(note, points=points, deduction=points))
    elif not note.comment.isdecimal() and note.comment not in mark.lost:
        mark.lost.append(note.comment)


def _mark(
    entry: Entry, decisions: Decisions, column: str, most: float, given: float | None
) -> Mark:
    typed = decisions.get(Subject(entry.key, CELL, column))
    is_outdated = bool(typed and _is_outdated(typed, entry, column))
    return Mark(column, most, given, typed, typed_is_outdated=is_outdated)


def _is_outdated(decision: Value, entry: Entry, column: str) -> bool:
    return decision["about"] not in (version_of(entry.versions, column), entry.versions[WHOLE])


def _checkers_mark(entry: Entry, rubric: Rubric, column: str) -> float | None:
    """Return what the verdict earns, or None for a marker's column or a missing verdict."""
    record = entry.record
    if column not in rubric.exercises or column in record.unchecked:
        return None
    if column in record.results:
        return rubric.earned(column, record.results[column])
    has_no_code = entry.is_added or not (entry.readable or record.is_placeholder)
    return 0 if has_no_code else None


def _percent_off(entry: Entry, rubric: Rubric, timing: Timing, days: Mark) -> float:
    if not (late := rubric.late):
        return 0
    is_late_by_unknown_days = entry.record.late and not days.cell and not timing.is_extended
    if is_late_by_unknown_days and late.percent(1) == late.percent(MOST_DAYS):
        return late.percent(1)  # Every day costs the same, so it is enough to know "late".
    return late.percent(days.value or 0)


def typed_remarks(row: Row) -> str:
    """Return what a marker has written to the student."""
    return row.texts.get(REMARKS, "")


def _days_late(entry: Entry, rubric: Rubric, timing: Timing) -> int | None:
    """None if it may have been late, and nothing says by how much."""
    if rubric.late and timing.submitted:
        return rubric.late.days_late(timing)
    # Canvas's download has no times, but it does say who was late.
    is_on_time = entry.record.system == "canvas" and not entry.record.late
    return 0 if is_on_time or entry.is_added else None


def _how_to_learn_the_days(row: Row) -> str:
    if UNKNOWN_END in row.timing.granted:
        return ", as the end of its extension is not: type it"
    if row.timing.submitted:
        return f": {NAME_THE_ZONE}"
    return "" if row.entry.record.late else ": type it, or give a newer --class-list"


def _holds(row: Row, rubric: Rubric) -> Iterator[str]:
    yield from (f"{name} {mark.refusal}" for name, mark in row.numbers.items() if mark.refusal)
    yield from map("it was given {}, which is no longer in the rubric".format, row.lost)
    if row.outdated:
        yield f"the work has changed since you marked {', '.join(row.outdated)}"
    if row.total.typed:
        return
    yield from (f"{name} has no mark" for name in _unmarked(row, rubric))
    if _lacks_part_marks(row.entry, rubric):
        yield "it was marked without the rubric's part marks, so run grade again"
    if rubric.late and rubric.late.has_a_penalty and not (row.days.cell or row.percent):
        yield f"{DAYS_LATE} is not known{_how_to_learn_the_days(row)}"
    if not row.entry.readable and not any(mark.typed for mark in row.marks.values()):
        yield "it needs a mark by hand"


def _unmarked(row: Row, rubric: Rubric) -> list[str]:
    """Name the checked columns that are blank. A project is named once, if all of its are."""
    blank = [name for name in rubric.exercises if not row.marks[name].cell]
    begun = {exercise_of(name) for name in rubric.exercises.keys() - blank}
    return list(dict.fromkeys(n if exercise_of(n) in begun else exercise_of(n) for n in blank))


def _lateness_remarks(row: Row) -> Iterator[str]:
    if row.due and row.days.value:
        yield f"{counted(math.ceil(row.days.value), 'day')} late"
    elif row.entry.record.late:
        yield "late"
    if row.due and row.timing.granted:
        yield "has an extension in the gradebook"


def _checkers_remarks(entry: Entry, rubric: Rubric) -> Iterator[str]:
    stored = entry.record.results
    results = {name: stored[name] for name in rubric.exercises if name in stored}
    has_a_program = any(is_a_milestone(name) and results[name].place for name in results)
    if {result.status for result in results.values()} == {"not started"} and not has_a_program:
        yield "no answers found"
    yield from (result.remark for result in results.values() if result.remark)


def _remarks(row: Row, rubric: Rubric) -> Iterator[str]:
    entry, record = row.entry, row.entry.record
    if entry.is_added:
        yield NO_HAND_IN
    if entry.readme.partner:
        yield f"partner: {entry.readme.partner}"
    yield from (f"unreadable: {problem}" for problem in record.problems)
    yield from _checkers_remarks(entry, rubric)
    if entry.from_a_solution:
        yield "has the markers of a solution notebook"
    changed = [name for name, mark in row.numbers.items() if mark.typed and not mark.is_by_hand]
    if changed:
        yield f"changed by hand: {', '.join(changed)}"
