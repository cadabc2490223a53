"""What a marking process is given of the course: never an instructor's withheld reference.

It gets the file that a release would hand out. Whatever cannot be tried without the instructor's
whole file is tried in a further process, which decides nothing else and writes no feedback.
"""

import linecache
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import mkdtemp

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import OWN_FILE, open_course
from cardkit.catalogue.withheld.hand_out import students_source, try_out
from cardkit.catalogue.withheld.literals import NotDataError, OwnCode
from cardkit.catalogue.withheld.loading import Record
from cardkit.catalogue.withheld.public_code import CodeCollector
from cardkit.catalogue.withheld.recording import record_of
from cardkit.common.usage import UsageError
from cardkit.marking.hand_ins.documents import document_at
from cardkit.marking.referee import Referee
from cardkit.marking.stand_ins import can_be_called_outside


@dataclass(frozen=True)
class CourseCopy:
    """An instructor's file is given by its `path`, or as the `source` that students would get.

    `set_ups` has every exercise in the course's order, with the first cell of its workbook.
    `tested` is the course's own.
    """

    set_ups: Mapping[str, str]
    tested: Mapping[str, str]
    path: Path | None = None
    source: str = ""

    def course(self) -> Course:
        """Return the course that it describes. Call this before the process is confined."""
        path = self.path
        if self.source:
            (path := Path(mkdtemp(), OWN_FILE)).write_text(self.source, "utf-8")
        if path:  # A method is grafted from its source.
            linecache.getlines(str(path.resolve()))
        return open_course(path)


class CourseCopies:
    """The copies of a course. `recorded` has the record of each exercise that is withheld.

    Those that have one of the `referees` are decided outside the hand-in's process. The `whole`
    copy has every reference, so only marks are taken from it for what is withheld.
    """

    def __init__(self, own: Path | None, seed: int) -> None:
        self.course = open_course(own)
        self.whole = self._released = CourseCopy(set_ups_of(self.course), self.course.tested, own)
        self._left_out: set[str] = set()
        self.recorded: dict[str, Record] = {}
        self.referees: dict[str, Referee] = {}
        names = list(filter(self._is_withheld, self.course.declared))
        if not (own and names):
            return
        code = OwnCode(CodeCollector(own, lambda exercise: not exercise.public).can_carry)
        for name in names:
            with suppress(Exception):  # A fault in it is reported when it is marked.
                self._record(name, seed, code)
        if self.recorded:
            self._release(own, code.names)

    def _record(self, name: str, seed: int, code: OwnCode) -> None:
        """Record a withheld exercise. If students have the reference, it must lose nothing."""
        declared, exercise = self.course.declared[name], self.course[name]
        record, needs = record_of(declared, exercise, code.may_go_out), OwnCode(code.may_go_out)
        is_open = declared.public or not self.course.edition
        if is_open and (record["needs"] or _is_partial(record)):
            return
        with suppress(NotDataError):
            referee = Referee(exercise, seed, needs)
            if not (record["kept_back"] or needs.has_effigies):
                self.referees[name] = referee
                code.names |= needs.names
        if name in self.referees or not is_open:
            self.recorded[name] = record
            code.names.update(record["needs"])

    def copy_for(self, name: str, secret: bool = False) -> CourseCopy:
        """Return the copy on which an exercise is marked. Tests need their subject's reference."""
        subject = self.course.tested.get(name)
        needs_it = subject in self.recorded and (secret or not self.tests_a_secret(name))
        needs_it |= secret and self._needs_the_whole(name)
        return self.whole if needs_it or (subject or name) in self._left_out else self._released

    def tests_a_secret(self, name: str) -> bool:
        """Whether these are the tests of an exercise whose reference no student may learn of."""
        subject = self.course.tested.get(name, "")
        return subject in self.recorded and not self.course.is_public(subject)

    def copy_for_all(self, names: Iterable[str]) -> CourseCopy:
        """Return the copy that has all of these exercises."""
        return self._released if self._left_out.isdisjoint(names) else self.whole

    def can_stand_in(self, copy: CourseCopy, name: str) -> bool:
        """Whether a process with this copy can call an exercise's reference, there or outside."""
        if name in self.course.declared and self.course.declared[name].is_withheld:
            return False
        is_on_it = copy is self.whole or name not in {*self._left_out, *self.recorded}
        return is_on_it or can_be_called_outside(self.course[name])

    def has_secrets(self, name: str) -> bool:
        """Whether an exercise has cases that no student may see."""
        is_partly_secret = name in self.course.declared and bool(self.course[name].in_marking)
        return is_partly_secret or self._needs_the_whole(name)

    def may_pass_provisionally(self, name: str) -> bool:
        """Whether a process may only be able to say that an answer has passed so far."""
        return name in self.recorded and _is_partial(self.recorded[name])

    def _needs_the_whole(self, name: str) -> bool:
        return name in self.recorded and name not in self.referees

    def _is_withheld(self, name: str) -> bool:
        """Whether an exercise's reference is to be kept out of the marking process.

        Without an edition students have the whole file, and a class keeps its part marks.
        """
        declared = self.course.declared[name]
        is_class = isinstance(declared.reference, type)
        return not (declared.is_withheld or declared.program) and bool(
            self.course.edition or not is_class
        )

    def _release(self, own: Path, needs: set[str]) -> None:
        records = self.recorded
        collector, public = CodeCollector(own, lambda exercise: exercise.name in records), {}
        lessons, declared = collector.lessons, collector.declared
        collector.carry_variables(needs)
        for_the_cases = collector.texts
        for name in (name for name in declared if name not in records):
            with suppress(UsageError):
                if not declared[name].program:  # `ProjectJob` needs no copy.
                    public[name] = collector.carry(declared[name])

        def source_with(code: list[str], public: dict[str, str]) -> str:
            self._left_out = declared.keys() - records.keys() - public.keys()
            kept = [
                [name for name in lesson.names if name not in self._left_out] for lesson in lessons
            ]
            pairs = zip(lessons, kept, strict=True)
            shortened = [replace(lesson, exercises=names, questions={}) for lesson, names in pairs]
            return students_source(shortened, records, code, public)

        try:
            try_out(source := source_with(collector.texts, public), self.course, list(public))
        except UsageError:
            source = source_with(for_the_cases, {})
        self._released = replace(self.whole, path=None, source=source)


def _is_partial(record: Record) -> bool:
    return bool(record["test"] or record["kept_back"] or record["has_effigies"])


def course_copies(own: Path | None, seed: int) -> CourseCopies:
    """Return the copies of a course. They are made once for a whole class."""
    return _copies(own, own and own.read_bytes(), seed)


@lru_cache(maxsize=1)
def _copies(own: Path | None, contents: bytes | None, seed: int) -> CourseCopies:
    return CourseCopies(own, seed)


def set_ups_of(course: Course) -> dict[str, str]:
    """Return the first code cell of each exercise's workbook, or "" where there is none."""
    lessons = {name: course.lesson_of.get(name) for name in course}
    return {
        name: _first_cell(course.home_of(name) / lesson.workbook) if lesson else ""
        for name, lesson in lessons.items()
    }


@cache
def _first_cell(workbook: Path) -> str:
    cells = document_at(workbook).cells if workbook.is_file() else []
    return next((source for kind, source in cells if kind == "code"), "")
