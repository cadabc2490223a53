"""Put the totals and comments into the instructor's own gradebook, and pack the feedback."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from cardkit.common.files import replace
from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.gradebook.class_list import add_from_class_list
from cardkit.gradebook.lms import Book, Feedback, read_book, write_feedback
from cardkit.gradebook.people import Person, first_time
from cardkit.gradebook.reports import page_of
from cardkit.gradebook.results_folder import ResultsFolder, about_the_deadline, refused, section
from cardkit.gradebook.rows import Row, typed_remarks
from cardkit.gradebook.rubric import Rubric
from cardkit.gradebook.spreadsheets import figure, number_in
from cardkit.gradebook.store import RUBRIC, Store, digest

_LAST = "last-export"
_HELD = "Held back, and left out of the file"
_OLD_MARKS = "Of those left out, these keep the mark that the gradebook already has"
_PENALTY_TWICE = "Canvas has it as late too, and may take a second penalty"
_ONE_PENALTY = (
    "Canvas's file does not say whether the course has a late policy. If it has none, add "
    f"--no-late-policy. If it has one, delete percent_a_day from {RUBRIC} in the results folder."
)


@dataclass(frozen=True)
class ExportOptions:
    """The options of an export. With `no_late_policy`, the gradebook takes no penalty itself."""

    column: str | None = None
    scale: bool = False
    no_late_policy: bool = False


@dataclass(frozen=True)
class Destination:
    """A gradebook that marks go to. A folder keeps the last, since it knows who is in the class."""

    system: str
    source: Path
    choices: ExportOptions

    @classmethod
    def last_of(cls, store: Store) -> "Destination | None":
        """Return the one that was last chosen for a results folder."""
        if not (path := store.private / f"{_LAST}.json").is_file():
            return None
        stored = json.loads(path.read_bytes())
        source = store.private / _LAST / stored["file"]
        return cls(stored["system"], source, ExportOptions(**stored["choices"]))

    def keep(self, store: Store) -> None:
        """Keep a copy of the file, and these choices, in place of any earlier ones."""
        copy = store.private / _LAST / f"{file_stem(self.source.stem)}.csv"
        earlier = self.last_of(store)
        replace(copy, self.source.read_bytes())
        stored = {"system": self.system, "file": copy.name, "choices": asdict(self.choices)}
        replace(store.private / f"{_LAST}.json", json.dumps(stored))
        if earlier and earlier.source.is_file() and not earlier.source.samefile(copy):
            earlier.source.unlink()

    def open(self, marks: ResultsFolder) -> tuple[Book, dict[str, Row]]:
        """Return the gradebook, and the rows as they are if its people are the class."""
        book = read_book(self.system, self.source, self.choices.column)
        add_from_class_list(book.people, marks.class_list or [])
        return book, marks.rows(book.people, self.system)

    def adopt(self, marks: ResultsFolder) -> None:
        """Make this the folder's gradebook, and learn from it when the work came."""
        book, in_book = self.open(marks)
        _scale_factor(self.system, book, marks.rubric, self.choices.scale)
        self.keep(marks.store)
        if book.has_times:
            owners = {key: row.people for key, row in in_book.items() if not row.doubts}
            marks.learn_times(owners, self.source.name)


def export(
    marks: ResultsFolder, system: str, source: Path, out: Path, choices: ExportOptions
) -> list[str]:
    """Write the marks that are complete and current, and return what the instructor must know."""
    destination, notices = Destination(system, source, choices), marks.take_in().notices
    destination.adopt(marks)
    plan = ExportPlan(marks, destination, marks.publish())
    held = [f"{row.student} ({why})" for row, why in plan.held]
    return [*plan.write(out), *notices, *plan.notices, *section(_HELD, held, None), *plan.summary()]


class SentMark(NamedTuple):
    """What one person gets, and the mark that the gradebook had for them."""

    person: Person
    row: Row
    mark: float
    old_mark: str
    comment: str


class ExportPlan:
    """What an export would send, and what it would hold back. Nothing is written until `write`.

    The marks are those of the `rows`. The gradebook says whose they are.
    """

    def __init__(
        self, marks: ResultsFolder, destination: Destination, rows: dict[str, Row]
    ) -> None:
        self._system, self._folder = destination.system, marks.store.folder
        self.book, in_book = destination.open(marks)
        choices = destination.choices
        self._factor, notices = _scale_factor(self._system, self.book, marks.rubric, choices.scale)
        self.sent: list[SentMark] = []
        self.held: list[tuple[Row, str]] = []
        self._told: dict[str, list[str]] = defaultdict(list)
        self._feedback: list[Feedback] = []
        may_deduct = self.book.may_take_a_late_penalty and not choices.no_late_policy
        for key, row in rows.items():
            owned = in_book[key]
            holds = [*row.holds, *owned.doubts, *_unfinished(row, owned.people, marks.rubric)]
            if may_deduct and row.percent and _is_late_in_canvas(row, marks):
                holds.append(_PENALTY_TWICE)
                notices.append(_ONE_PENALTY)
            if holds:
                self._hold_back(row, owned.people, holds)
            else:
                self._fill_in(row, owned.people, owned.owner_remarks)
        self._note_the_absent(in_book.values(), destination.source)
        self.notices = [*dict.fromkeys(notices), *about_the_deadline(marks, rows), *refused(rows)]

    @property
    def fingerprint(self) -> str:
        """What changes with anything that would be sent."""
        sent = [(person.name, person.id, row.student, *rest) for person, row, *rest in self.sent]
        return digest([self._system, self.book.heading, sent])

    def summary(self) -> list[str]:
        """Return all else that there is to tell, under titles."""
        return [line for title, names in self._told.items() for line in section(title, names, None)]

    def write(self, out: Path) -> list[str]:
        """Write the file to upload and the ZIP of the pages, which must be up to date."""
        self.book.write(out)
        count = f"{len(self.book.filled)} of {len(self.book.people)}"
        return [
            f"Filled in {self.book.heading!r} for {count} students, in {out}",
            *write_feedback(self._system, self._feedback, feedback_beside(out)),
        ]

    def _hold_back(self, row: Row, people: Sequence[Person], reasons: list[str]) -> None:
        unreadable = [f"unreadable: {problem}" for problem in row.entry.record.problems]
        self.held.append((row, "; ".join(dict.fromkeys(unreadable + reasons))))
        for person in people:
            if old_mark := self.book.mark_of(person):
                self._told[_OLD_MARKS].append(f"{person.name} ({old_mark})")

    def _fill_in(self, row: Row, people: Sequence[Person], remarks: list[str]) -> None:
        for person in people:
            self._put(person, row)
        filled = [person for person in people if person in self.book.filled]
        if len(filled) > 1:
            names = ", ".join(person.name for person in filled)
            self._told["One mark for several"].append(f"{row.student}: {names}")
        self._told["Remarks"] += [f"{row.student}: {remark}" for remark in remarks]
        if filled:
            record, page = row.entry.record, self._folder / page_of(row.student)
            self._feedback.append(
                Feedback(filled, record.system, record.id, record.name, record.sources, page)
            )

    def _note_the_absent(self, rows: Iterable[Row], source: Path) -> None:
        claimed = {person for row in rows for person in row.people}
        absent = [person.name for person in self.book.people if person not in claimed]
        self._told[f"Rows of {source.name} with no hand-in, left out"] = absent

    def _put(self, person: Person, row: Row) -> None:
        book, told = self.book, self._told
        if refusal := book.refusal(person):
            told[f"Left out: {refusal}"].append(person.name)
            return
        mark, old_mark = round((row.total.value or 0) * self._factor, 2), book.mark_of(person)
        if book.capped and book.most is not None and mark > book.most:
            told["Brought down to the column's maximum"].append(f"{person.name} ({figure(mark)})")
            mark = book.most
        if old_mark and number_in(old_mark) != mark:
            told["An earlier grade was replaced"].append(f"{person.name} ({old_mark})")
        comment = " ".join(_comments(row))
        book.put(person, mark, comment)
        self.sent.append(SentMark(person, row, mark, old_mark, comment))


def _unfinished(row: Row, people: Sequence[Person], rubric: Rubric) -> Iterator[str]:
    """Yield what keeps a row back, though there is nothing in it to settle."""
    if waiting := row.waiting(rubric):
        yield f"not yet marked by hand for {', '.join(waiting)}"
    known, latest = row.timing.submitted, first_time(people)
    if row.entry.record.system == "moodle" and known and latest > known:
        yield (
            "the worksheet shows a later hand-in, so grade a new download, "
            "with this worksheet as --class-list"
        )


def _is_late_in_canvas(row: Row, marks: ResultsFolder) -> bool:
    """Whether Canvas's download called this hand-in late, or one that it has replaced."""
    return row.entry.record.late or any(
        entry.record.late and (marks.aside(entry) or {}).get("into") == row.entry.key
        for entry in marks.entries.values()
    )


def feedback_beside(out: Path) -> Path:
    """Return the name of the ZIP that goes with a filled-in gradebook."""
    return out.with_name(f"{out.stem}-feedback.zip")


def _comments(row: Row) -> Iterator[str]:
    """Yield the sentences for a gradebook's comment: a marker's own words, and no student's."""
    for name, mark in row.numbers.items():
        if mark.level:
            yield _sentence(f"{name}, {figure(mark.level.points)}: {mark.level.says}")
        elif mark.typed and mark.typed["why"]:
            yield _sentence(f"{name}, {mark.cell}: {mark.typed['why']}")
        for note in (note for note in mark.notes if not note.is_a_repeat):
            cost = f" ({-note.deduction:+g})" if note.deduction else ""
            yield _sentence(f"{name}{cost}: {note.text}")
    if row.penalty and not row.total.typed:
        yield f"Late: {figure(row.percent)}% off."
    if remarks := typed_remarks(row):
        yield remarks


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _scale_factor(system: str, book: Book, rubric: Rubric, scale: bool) -> tuple[float, list[str]]:
    if scale:
        if not book.most or not rubric.out_of:
            lacking = "The rubric" if book.most else "The file's column"
            raise UsageError(f"{lacking} has no one maximum above 0, so --scale cannot convert.")
        return book.most / rubric.out_of, []
    if book.most in (None, rubric.out_of):
        return 1, []
    differs = f"The rubric is out of {figure(rubric.out_of)}, and the file's column is out of "
    differs += f"{figure(book.most or 0)}. Add --scale to convert the totals."
    if book.capped and (book.most or 0) < rubric.out_of:
        raise UsageError(f"{differs} {system.title()} refuses a grade above its maximum.")
    return 1, [differs]
