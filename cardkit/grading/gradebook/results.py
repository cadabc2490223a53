"""Write a results folder from its records: the sheet, a page a student, and the class report."""

from collections import Counter
from statistics import median

from cardkit.course.catalogue import Course
from cardkit.files import replace
from cardkit.grading.gradebook.pages import WORDS, lesson_page, render
from cardkit.grading.gradebook.rubric import Rubric
from cardkit.grading.gradebook.sheet import Row, Sheet
from cardkit.grading.gradebook.store import Store, StudentRecord
from cardkit.grading.gradebook.tables import number_in
from cardkit.grading.gradebook.writing import CourseText
from cardkit.grading.marking.result import Result
from cardkit.grading.text import file_stem

REPORT = "report.html"
_MISTAKES_SHOWN = 12
# Such an answer fails because of another, and that one's mistake is counted.
_NOT_ITS_OWN = "earlier-answer"


def write_results(store: Store, rubric: Rubric, course: Course) -> list[Row]:
    """Return the sheet's rows. Only one student's record is in memory at a time."""
    sheet, tally, rows = Sheet(store, rubric), _Tally(rubric), []
    course_text = CourseText(course)
    for label, record in store.records():
        row, page = sheet.row(label, record), f"feedback/{file_stem(label)}.html"
        waiting = [name for name in rubric.by_hand if name not in row.typed]
        writings = [
            (document.place(writing.cell), writing)
            for document in record.documents
            for writing in course_text.writing_in(document)
        ]
        html = render(
            "student", row=row, record=record, rubric=rubric, waiting=waiting, writings=writings
        )
        replace(store.folder / page, html)
        tally.add(record)
        rows.append((row, page))
    everyone = [*(row for row, _ in rows), *sheet.strays()]
    sheet.write(everyone)
    totals = [number_in(row.cells["total"]) or 0 for row, _ in rows if not row.unreadable]
    commonest = tally.mistakes.most_common(_MISTAKES_SHOWN)
    report = render(
        "report",
        rubric=rubric,
        rows=rows,
        readable=len(totals),
        median=median(totals or [0]),
        statuses=tally.statuses,
        mistakes=[(which, count, tally.examples[which]) for which, count in commonest],
        unnamed=tally.unnamed,
        lessons=course.lesson_of,
        links=_write_lessons(store, rubric, course),
    )
    replace(store.folder / REPORT, report)
    return everyone


class _Tally:
    def __init__(self, rubric: Rubric) -> None:
        self.statuses = {name: dict.fromkeys(WORDS, 0) for name in rubric.exercises}
        self.mistakes: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], Result] = {}
        self.unnamed = 0

    def add(self, record: StudentRecord) -> None:
        for name, result in record.results.items():
            if name not in self.statuses:
                continue
            self.statuses[name][result.status] += 1
            self.unnamed += result.status == "failed" and not result.mistake
            if result.mistake and result.mistake != _NOT_ITS_OWN:
                self.mistakes[which := (name, result.mistake)] += 1
                shortest = self.examples.setdefault(which, result)
                self.examples[which] = min(shortest, result, key=lambda one: len(one.code))


def _write_lessons(store: Store, rubric: Rubric, course: Course) -> dict[str, str]:
    """Put the lessons beside the report, so that its links work wherever the folder goes."""
    links: dict[str, str] = {}
    for name in rubric.exercises:
        lesson = course.lesson_of[name]
        source = course.home_of(name) / "notebooks" / f"{lesson.stem}.ipynb"
        page = f"lessons/{lesson.stem}.html"
        if source.is_file() and page not in links.values():
            replace(store.folder / page, lesson_page(lesson.title, source))
        links[name] = page if (store.folder / page).is_file() else ""
    return links
