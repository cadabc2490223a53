"""Write the pages of a results folder: the feedback for each student, and the class report."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace as replace_fields
from functools import cached_property
from math import inf
from statistics import fmean, median
from time import monotonic
from typing import NamedTuple

from cardkit.catalogue.courses import Course
from cardkit.catalogue.lesson import Lesson
from cardkit.common.files import replace
from cardkit.common.text import file_stem
from cardkit.gradebook.anonymity import Anonymiser, without_comments, without_quoted_comments
from cardkit.gradebook.listings import Listings
from cardkit.gradebook.pages import lesson_page, render
from cardkit.gradebook.people import Person
from cardkit.gradebook.rows import Note, Row, typed_remarks
from cardkit.gradebook.rubric import Rubric
from cardkit.gradebook.store import Store, StudentRecord
from cardkit.gradebook.student_text import CourseText, Writing
from cardkit.marking.result import Result

EARLIER = "earlier-answer"
_TITLES = {EARLIER: "fails because of an earlier answer", "": "no mistake named"}

REPORT = "report.html"


class ExerciseSummary(NamedTuple):
    """A line of the class report's table, for which templates/report.html lists the columns.

    `rows` are those of the hand-ins that could be read, and `marks` those that they have so far.
    """

    name: str
    most: float
    rows: Sequence[Row]
    marks: Sequence[float]

    @classmethod
    def of(cls, name: str, most: float, rows: Sequence[Row]) -> "ExerciseSummary":
        """Summarise one column."""
        marks = (row.marks[name].value for row in rows)
        return cls(name, most, rows, [mark for mark in marks if mark is not None])

    def students(self, status: str) -> int:
        """Count the answers to which the checker gave this status."""
        results = (row.entry.record.results.get(self.name) for row in self.rows)
        return sum((result.status if result else "not checked") == status for result in results)

    @property
    def full(self) -> float:
        """The share of the marks that are full, out of 100. A column of no worth goes by passes."""
        if not self.most:
            return 100 * self.students("passed") / len(self.rows)
        return 100 * self.marks.count(self.most) / len(self.marks)

    @property
    def partial(self) -> float:
        """The share of the marks that are neither full nor 0, out of 100."""
        return 100 * sum(0 < mark < self.most for mark in self.marks) / len(self.marks)

    @property
    def mean(self) -> float:
        """The mean of the marks."""
        return fmean(self.marks)


class FailureGroup(NamedTuple):
    """The students whose answers to one exercise have one mistake, which may have no name."""

    exercise: str
    mistake: str
    rows: list[Row]

    @property
    def title(self) -> str:
        """The mistake in words."""
        return _TITLES.get(self.mistake) or self.mistake.replace("-", " ")

    @property
    def notes(self) -> list[Note]:
        """The comments that these answers have been given."""
        return [note for row in self.rows for note in row.marks[self.exercise].notes]

    @property
    def is_named(self) -> bool:
        """Whether there is something particular to teach again."""
        return self.mistake not in _TITLES


def group_failures(rows: Iterable[Row], rubric: Rubric) -> list[FailureGroup]:
    """Return the groups, the commonest first."""
    groups = defaultdict(list)
    for row in rows:
        for name, result in row.entry.record.results.items():
            if result.status == "failed" and name in rubric.exercises:
                groups[name, EARLIER if result.retried == 1 else result.mistake or ""].append(row)
    failures = [FailureGroup(*which, rows) for which, rows in groups.items()]
    return sorted(failures, key=lambda group: (-len(group.rows), group.exercise, group.mistake))


def page_of(label: str) -> str:
    """Return where a student's page is, inside the results folder."""
    return f"feedback/{file_stem(label)}.html"


class Reports:
    """The writer of the feedback pages and the class report.

    It writes only what has changed since it last wrote, with one record in memory at a time.
    """

    def __init__(self, store: Store, rubric: Rubric, course: Course) -> None:
        self._store, self._rubric, self._course = store, rubric, course
        self._pages: dict[str, Row | None] = {}
        self._reported: Mapping[str, Row] | None = None
        self._examples: dict[tuple[str, str], tuple[Result, Result]] = {}

    def write(self, rows: Mapping[str, Row], missing: Sequence[Person], until: float = inf) -> bool:
        """Bring the pages into line with the rows. Say if that was done by a monotonic time."""
        store = self._store
        for key, label in store.state.labels.items():
            row = rows.get(key)
            if key in self._pages and (self._pages[key] is row or self._pages[key] == row):
                continue
            if row:
                replace(store.folder / page_of(label), self.page(row))
            else:
                (store.folder / page_of(label)).unlink(missing_ok=True)
            self._pages[key] = row
            if monotonic() > until:
                return False
        if rows != self._reported:
            replace(store.folder / REPORT, self._report(list(rows.values()), missing))
            self._reported = dict(rows)
        return True

    def writings(self, record: StudentRecord) -> list[tuple[str, Writing]]:
        """Return what the student wrote or pasted in text cells, each with its place."""
        return [
            (document.place(writing.cell), writing)
            for document in record.documents
            for writing in self._course_text.writing_in(document)
        ]

    def example(self, failure: FailureGroup, in_public: bool = False) -> tuple[Row, Result]:
        """Return the shortest of the answers that fail in one way, and whose it is.

        One that is shown `in_public` has no comments, and none of its owner's names.
        """
        name = failure.exercise
        row = min(failure.rows, key=lambda row: (row.entry.lengths[name], row.entry.key))
        if (which := (row.entry.key, name)) not in self._examples:
            record = self._store.record_of(row.entry)
            result = record.results[name]
            code, html = without_comments(result.code), without_quoted_comments(result.html, record)
            self._examples[which] = result, replace_fields(result, code=code, html=html)
        whole, bare = self._examples[which]
        if not in_public:
            return row, whole
        anonymiser = Anonymiser(row)
        return row, replace_fields(
            bare, code=anonymiser.code(bare.code), html=anonymiser.html(bare.html)
        )

    def page(self, row: Row) -> str:
        """Return a student's feedback."""
        record = self._store.record_of(row.entry)
        listings = Listings(record)
        notes_at = listings.notes_by_spot(row)
        return render(
            "student",
            row=row,
            record=record,
            rubric=self._rubric,
            remarks=typed_remarks(row),
            writings=self.writings(record),
            listings=listings,
            notes_at=notes_at,
            spots={note.id: spot for spot, notes in notes_at.items() for note in notes},
        )

    def _report(self, rows: Sequence[Row], missing: Sequence[Person]) -> str:
        readable, rubric = [row for row in rows if row.entry.readable], self._rubric
        groups = group_failures(rows, rubric)
        marked = [row for row in readable if not row.waiting(rubric)]
        return render(
            "report",
            rubric=rubric,
            rows=[(row, page_of(row.student)) for row in rows],
            hand_ins=sum(not row.entry.is_added for row in rows),
            readable=len(readable),
            marked=len(marked),
            median=median([row.total.value or 0 for row in marked or readable] or [0]),
            exercises=[ExerciseSummary.of(*column, readable) for column in rubric.columns.items()],
            failures=[(group, self.example(group, in_public=True)[1]) for group in groups],
            missing=missing,
            lessons=self._lessons,
            links=self._links,
        )

    @cached_property
    def _course_text(self) -> CourseText:
        return CourseText(self._course)

    @cached_property
    def _lessons(self) -> dict[str, Lesson]:
        lessons = {name: self._course.lesson_for(name) for name in self._rubric.exercises}
        return {name: lesson for name, lesson in lessons.items() if lesson}

    @cached_property
    def _links(self) -> dict[str, str]:
        """Put the lessons beside the report, so that its links work wherever the folder goes."""
        links: dict[str, str] = {}
        folder = self._store.folder
        for name, lesson in self._lessons.items():
            source = self._course.home_of(name) / lesson.notebook
            page = f"lessons/{lesson.stem}.html"
            if source.is_file() and page not in links.values():
                replace(folder / page, lesson_page(lesson.title, source))
            links[name] = page if (folder / page).is_file() else ""
        return links
