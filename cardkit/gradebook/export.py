"""Put the totals and comments into the instructor's own gradebook, and pack the feedback."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.class_list import add_from_class_list
from cardkit.gradebook.lms import Book, Feedback, read_book, write_feedback
from cardkit.gradebook.people import Person, first_time
from cardkit.gradebook.reports import page_of
from cardkit.gradebook.results_folder import ResultsFolder, about_the_deadline, refused, section
from cardkit.gradebook.rows import Row, typed_remarks
from cardkit.gradebook.rubric import Rubric
from cardkit.gradebook.spreadsheets import figure, number_in
from cardkit.gradebook.store import RUBRIC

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


def export(
    marks: ResultsFolder, system: str, source: Path, out: Path, choices: ExportOptions
) -> list[str]:
    """Write the marks that are complete and current, and return what the instructor must know."""
    book = read_book(system, source, choices.column)
    factor, notices = _scale_factor(system, book, marks.rubric, choices.scale)
    notices += marks.take_in().notices
    add_from_class_list(book.people, marks.class_list or [])
    # The marks are the sheet's. The gradebook says whose they are, and when the work came.
    in_book = marks.rows(book.people, system)
    if book.has_times:
        owners = {key: row.people for key, row in in_book.items() if not row.doubts}
        marks.learn_times(owners, source.name)
    rows = marks.publish()
    may_deduct = book.may_take_a_late_penalty and not choices.no_late_policy
    filling = _Filling(book, factor, marks.store.folder)
    for key, row in rows.items():
        owned = in_book[key]
        holds = [*row.holds, *owned.doubts, *_unfinished(row, owned.people, marks.rubric)]
        if may_deduct and row.percent and _is_late_in_canvas(row, marks):
            holds.append(_PENALTY_TWICE)
            notices.append(_ONE_PENALTY)
        if holds:
            filling.hold_back(row, owned.people, holds)
        else:
            filling.fill_in(row, owned.people, owned.owner_remarks)
    filling.note_the_absent(in_book.values(), source)
    book.write(out)
    count = f"{len(book.filled)} of {len(book.people)}"
    return [
        f"Filled in {book.heading!r} for {count} students, in {out}",
        *write_feedback(system, filling.feedback, feedback_beside(out)),
        *dict.fromkeys(notices),
        *about_the_deadline(marks, rows),
        *refused(rows),
        *filling.summary(),
    ]


class _Filling:
    """Fills in a gradebook row by row. It gathers the feedback, and what to tell the instructor."""

    def __init__(self, book: Book, factor: float, folder: Path) -> None:
        self._book, self._factor, self._folder = book, factor, folder
        self._told: dict[str, list[str]] = defaultdict(list)
        self.feedback: list[Feedback] = []

    def hold_back(self, row: Row, people: Sequence[Person], reasons: list[str]) -> None:
        """Leave a row out, and say why."""
        unreadable = [f"unreadable: {problem}" for problem in row.entry.record.problems]
        why = "; ".join(dict.fromkeys(unreadable + reasons))
        self._told[_HELD].append(f"{row.student} ({why})")
        for person in people:
            if old_mark := self._book.mark_of(person):
                self._told[_OLD_MARKS].append(f"{person.name} ({old_mark})")

    def fill_in(self, row: Row, people: Sequence[Person], remarks: list[str]) -> None:
        """Give a row's total to each of its people."""
        for person in people:
            self._put(person, row)
        filled = [person for person in people if person in self._book.filled]
        if len(filled) > 1:
            names = ", ".join(person.name for person in filled)
            self._told["One mark for several"].append(f"{row.student}: {names}")
        self._told["Remarks"] += [f"{row.student}: {remark}" for remark in remarks]
        if filled:
            record, page = row.entry.record, self._folder / page_of(row.student)
            self.feedback.append(
                Feedback(filled, record.system, record.id, record.name, record.sources, page)
            )

    def note_the_absent(self, rows: Iterable[Row], source: Path) -> None:
        """List the gradebook's people to whom none of these rows belongs."""
        claimed = {person for row in rows for person in row.people}
        absent = [person.name for person in self._book.people if person not in claimed]
        self._told[f"Rows of {source.name} with no hand-in, left out"] = absent

    def summary(self) -> list[str]:
        """Return all that there is to tell, under titles."""
        return [line for title, names in self._told.items() for line in section(title, names, None)]

    def _put(self, person: Person, row: Row) -> None:
        book, told = self._book, self._told
        if refusal := book.refusal(person):
            told[f"Left out: {refusal}"].append(person.name)
            return
        mark, old_mark = round((row.total.value or 0) * self._factor, 2), book.mark_of(person)
        if book.capped and book.most is not None and mark > book.most:
            told["Brought down to the column's maximum"].append(f"{person.name} ({figure(mark)})")
            mark = book.most
        if old_mark and number_in(old_mark) != mark:
            told["An earlier grade was replaced"].append(f"{person.name} ({old_mark})")
        book.put(person, mark, " ".join(_comments(row)))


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
    """Only a marker's own words go into the sheet, and none of a student's."""
    for name, mark in row.numbers.items():
        if mark.typed and mark.typed["why"]:
            yield _sentence(f"{name}, {mark.cell}: {mark.typed['why']}")
        for note in mark.notes:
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
