"""Put the totals and comments into the instructor's own gradebook, and pack the feedback."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardkit.common.usage import UsageError
from cardkit.gradebook.books import Book, Return, read_book, write_feedback
from cardkit.gradebook.marks import Marks
from cardkit.gradebook.notices import about_the_deadline, refused, section
from cardkit.gradebook.people import Person, enriched, first_time
from cardkit.gradebook.results import page_of
from cardkit.gradebook.rows import Row, typed_remarks
from cardkit.gradebook.rubric import Rubric
from cardkit.gradebook.store import RUBRIC
from cardkit.gradebook.tables import figure, number_in

_HELD = "Held back, and left out of the file"
_OLD_MARKS = "Of those left out, these keep the mark that the gradebook already has"
_PENALTY_TWICE = "Canvas has it as late too, and may take a second penalty"
_ONE_PENALTY = (
    "Canvas's file does not say whether the course has a late policy. If it has none, add "
    f"--no-late-policy. If it has one, delete percent_a_day from {RUBRIC} in the results folder."
)


@dataclass(frozen=True)
class Choices:
    """The options of an export. With `no_late_policy`, the gradebook takes no penalty itself."""

    column: str | None = None
    scale: bool = False
    no_late_policy: bool = False


def export(marks: Marks, system: str, source: Path, out: Path, choices: Choices) -> list[str]:
    """Write the marks that are complete and current, and return what the instructor must know."""
    book = read_book(system, source, choices.column)
    factor, notices = _scale_factor(system, book, marks.rubric, choices.scale)
    notices += marks.take_in().notices
    enriched(book.people, marks.class_list or [])
    # The marks are the sheet's. The gradebook says whose they are, and when the work came.
    in_book = marks.rows(book.people, system)
    if book.has_times:
        owners = {key: row.people for key, row in in_book.items() if not row.doubts}
        marks.learn_times(owners, source.name)
    rows = marks.publish()
    told: dict[str, list[str]] = defaultdict(list)
    returns = []
    may_deduct = book.may_take_a_late_penalty and not choices.no_late_policy
    for key, row in rows.items():
        people = in_book[key].people
        holds = [*row.holds, *in_book[key].doubts, *_unfinished(row, people, marks.rubric)]
        if may_deduct and row.percent and _is_late_in_canvas(row, marks):
            holds.append(_PENALTY_TWICE)
            notices.append(_ONE_PENALTY)
        if holds:
            unreadable = [f"unreadable: {problem}" for problem in row.entry.record.problems]
            told[_HELD].append(f"{row.student} ({'; '.join(dict.fromkeys(unreadable + holds))})")
            marked = filter(book.mark_of, people)
            told[_OLD_MARKS] += [f"{person.name} ({book.mark_of(person)})" for person in marked]
            continue
        for person in people:
            for title, who in _put(book, person, row, factor):
                told[title].append(who)
        filled = [person for person in people if person in book.filled]
        if len(filled) > 1:
            names = ", ".join(person.name for person in filled)
            told["One mark for several"].append(f"{row.student}: {names}")
        told["Remarks"] += [f"{row.student}: {one}" for one in in_book[key].owner_remarks]
        record, page = row.entry.record, marks.store.folder / page_of(row.student)
        facts = record.system, record.id, record.name, record.sources
        returns += [Return(filled, *facts, page)] if filled else []
    claimed = {person for row in in_book.values() for person in row.people}
    absent = [person.name for person in book.people if person not in claimed]
    told[f"Rows of {source.name} with no hand-in, left out"] = absent
    book.write(out)
    count = f"{len(book.filled)} of {len(book.people)}"
    return [
        f"Filled in {book.heading!r} for {count} students, in {out}",
        *write_feedback(system, returns, feedback_beside(out)),
        *dict.fromkeys(notices),
        *about_the_deadline(marks, rows),
        *refused(rows),
        *(line for title, names in told.items() for line in section(title, names, None)),
    ]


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


def _is_late_in_canvas(row: Row, marks: Marks) -> bool:
    """Whether Canvas's download called this hand-in late, or one that it has replaced."""
    return row.entry.record.late or any(
        entry.record.late and (marks.aside(entry) or {}).get("into") == row.entry.key
        for entry in marks.entries.values()
    )


def feedback_beside(out: Path) -> Path:
    """Return the name of the ZIP that goes with a filled-in gradebook."""
    return out.with_name(f"{out.stem}-feedback.zip")


def _put(book: Book, person: Person, row: Row, factor: float) -> Iterator[tuple[str, str]]:
    """Fill in one person's row if it may be, and yield each thing to tell, with its title."""
    if refusal := book.refusal(person):
        yield f"Left out: {refusal}", person.name
        return
    mark, old = round((row.total.value or 0) * factor, 2), book.mark_of(person).strip()
    if book.capped and book.most is not None and mark > book.most:
        yield "Brought down to the column's maximum", f"{person.name} ({figure(mark)})"
        mark = book.most
    if old and number_in(old) != mark:
        yield "An earlier grade was replaced", f"{person.name} ({old})"
    book.put(person, mark, " ".join(_comments(row)))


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
