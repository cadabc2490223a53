"""Put the totals and comments into the instructor's own gradebook, and pack the feedback."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cardkit.grading.gradebook.books import Book, Return, read_book, write_feedback
from cardkit.grading.gradebook.marks import Marks
from cardkit.grading.gradebook.notices import about_the_deadline, refused, section
from cardkit.grading.gradebook.people import Person, enriched
from cardkit.grading.gradebook.results import page_of
from cardkit.grading.gradebook.rows import Row, typed_remarks
from cardkit.grading.gradebook.rubric import ANSWER, Rubric
from cardkit.grading.gradebook.store import SHEET
from cardkit.grading.gradebook.tables import figure, number_in
from cardkit.usage import UsageError

_HELD = f"Left blank until you decide, in `cardkit review` or under {ANSWER!r} in {SHEET}"


def export(
    marks: Marks, system: str, source: Path, out: Path, column: str | None, scale: bool
) -> list[str]:
    """Write a filled-in copy of the file, and return what the instructor needs to know."""
    book, rubric = read_book(system, source, column), marks.rubric
    factor, notices = _scale_factor(system, book, rubric, scale)
    notices += marks.take_in().notices
    # The marks are the sheet's. The gradebook is asked only whose they are.
    rows = marks.publish()
    enriched(book.people, marks.class_list or [])
    in_book = marks.rows(book.people, system)
    told: dict[str, list[str]] = defaultdict(list)
    returns = []
    for key, row in rows.items():
        if holds := dict.fromkeys([*row.holds, *in_book[key].doubts]):
            why = [*(f"unreadable: {one}" for one in row.entry.record.problems), *holds]
            told[_HELD].append(f"{row.student} ({'; '.join(why)})")
            continue
        filled = []
        for person in in_book[key].people:
            if refusal := book.refusal(person):
                told[f"Left as they were: {refusal}"].append(person.name)
                continue
            for title, who in _put(book, person, row, factor, rubric):
                told[title].append(who)
            filled.append(person)
        if len(filled) > 1:
            told["One mark for several"].append(
                f"{row.student}: {', '.join(p.name for p in filled)}"
            )
        told["Remarks"] += [f"{row.student}: {one}" for one in in_book[key].owner_remarks]
        record, page = row.entry.record, marks.store.folder / page_of(row.student)
        facts = record.system, record.id, record.name, record.sources
        returns += [Return(filled, *facts, page)] if filled else []
    claimed = {person for row in in_book.values() for person in row.people}
    absent = [person.name for person in book.people if person not in claimed]
    told[f"Rows of {source.name} with no hand-in, left as they were"] = absent
    book.write(out)
    count = sum(len(one.people) for one in returns)
    return [
        f"Filled in {book.heading!r} for {count} of {len(book.people)} students, in {out}",
        *write_feedback(system, returns, feedback_beside(out)),
        *notices,
        *about_the_deadline(marks, rows),
        *refused(rows),
        *(line for title, names in told.items() for line in section(title, names, None)),
    ]


def feedback_beside(out: Path) -> Path:
    """Return the name of the ZIP that goes with a filled-in gradebook."""
    return out.with_name(f"{out.stem}-feedback.zip")


def _put(
    book: Book, person: Person, row: Row, factor: float, rubric: Rubric
) -> Iterator[tuple[str, str]]:
    """Fill in one person's row, and yield each thing to tell, with its title."""
    mark, old = round((row.total.value or 0) * factor, 2), book.mark_of(person).strip()
    if book.capped and book.most is not None and mark > book.most:
        yield "Brought down to the column's maximum", f"{person.name} ({figure(mark)})"
        mark = book.most
    if old and number_in(old) != mark:
        yield "An earlier grade was replaced", f"{person.name} ({old})"
    if waiting := row.waiting(rubric):
        yield f"Filled in, but not yet marked by hand for {', '.join(waiting)}", row.student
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
