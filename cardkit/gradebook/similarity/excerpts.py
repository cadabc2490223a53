"""Pick the code to compare out of a hand-in, a worked answer, or what was handed out."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from cardkit.catalogue.courses import KIT, MATERIAL, Course
from cardkit.checker.project import exercise_of
from cardkit.gradebook.similarity.fingerprints import Statement, statements_of
from cardkit.gradebook.similarity.parsing import parse_leniently
from cardkit.gradebook.store import StudentRecord
from cardkit.marking.hand_ins.documents import Document, document_at
from cardkit.marking.hand_ins.items import UnreadableError
from cardkit.marking.hand_ins.projects import with_imports

_FENCED = re.compile(r"^```(?:py\w*)?\n(.*?)^```", re.MULTILINE | re.DOTALL)
_LINE_END = re.compile(r"\r\n?")
_UNSEEN = re.compile(r"#.*|\s")


@dataclass(frozen=True)
class Excerpt:
    """Some `lines` of a cell or a file, whose whole text is `source`."""

    place: str
    source: str
    lines: range
    statements: Sequence[Statement]


Work = dict[str, list[Excerpt]]
"""The code that answers each exercise, or each project."""


def fingerprints_in(excerpts: Iterable[Excerpt]) -> set[int]:
    """Return the fingerprints of all their statements."""
    return set().union(*(line.fingerprints for part in excerpts for line in part.statements))


def lines_in(excerpts: Iterable[Excerpt]) -> set[str]:
    """Return the first line of each statement as it is written, without spaces or a comment."""
    found = set()
    for part in excerpts:
        lines = part.source.split("\n")
        numbers = {statement.lines.start for statement in part.statements}
        found |= {_UNSEEN.sub("", line) for n, line in enumerate(lines, 1) if n in numbers}
    return found


class MarkedExercises:
    """The exercises that are marked, with the code that was handed out, and the worked answers."""

    def __init__(
        self, course: Course, columns: Iterable[str], given: Sequence[str], own: Path | None
    ) -> None:
        names = dict.fromkeys(map(exercise_of, columns))
        self.projects = [name for name in names if name in course.projects]
        self.exercises = [name for name in names if name not in (*self.projects, *course.tested)]
        self._course, self._given, self._own = course, given, own

    def work_in(self, record: StudentRecord) -> Work:
        """Return a hand-in's answers and its programs, each with the helpers that it uses."""
        work = _answers(record.documents, self.exercises)
        for project in self.projects:
            places = {r.place for n, r in record.results.items() if exercise_of(n) == project}
            programs = [file for file in record.documents if file.name in places]
            files = with_imports(programs, record.documents)
            work[project] = [_whole(file.name, file.code) for file in files]
        return work

    @cached_property
    def worked(self) -> Work:
        """The kit's worked answers, and the references of an instructor's exercises."""
        declared = self._course.declared
        own = [name for name in self.exercises if name in declared]
        work = _answers(_readable([self._own] if self._own else []), own)
        for name in self.exercises:
            work.setdefault(name, _kits_answer(name))
        for name in self.projects:
            text = "" if name in declared else KIT.worked_program(name)
            work[name] = [_whole(self._course.project(name).file, text)]
        return work

    @cached_property
    def _handed_out(self) -> frozenset[int]:
        return _kits_lessons() | fingerprints_in(_whole("", code) for code in self._given)

    @cached_property
    def _public_for_a_project(self) -> frozenset[int]:
        """A project may be put together from the workbooks, whose worked answers are public."""
        answers = fingerprints_in(part for name in KIT.in_workbooks for part in _kits_answer(name))
        programs = fingerprints_in(part for name in self.projects for part in self.worked[name])
        return self._handed_out | (answers - programs)

    def evidence(self, work: Work, name: str) -> set[int]:
        """Return the fingerprints of an answer or a program, without those that were given."""
        given = self._public_for_a_project if name in self.projects else self._handed_out
        return fingerprints_in(work[name]) - given


def code_handed_out_in(folder: Path, endings: Sequence[str] = ("ipynb", "py")) -> list[str]:
    """Return the code of a course's lessons and workbooks, and of the files beside them."""
    patterns = [f"{part}/*.{end}" for part in ("notebooks", "exercises") for end in endings]
    return code_in(_readable(path for pattern in patterns for path in sorted(folder.glob(pattern))))


def code_in(documents: Iterable[Document]) -> list[str]:
    """Return each code cell, and each block of code in a text cell."""
    cells = (cell for document in documents for cell in document.cells)
    found = ([text] if kind == "code" else _FENCED.findall(text) for kind, text in cells)
    return list(dict.fromkeys(code for codes in found for code in codes))


def _readable(paths: Iterable[Path]) -> Iterator[Document]:
    for path in paths:
        with suppress(UnreadableError):
            yield document_at(path)


@cache
def _kits_lessons() -> frozenset[int]:
    given = code_handed_out_in(MATERIAL, ["ipynb"])
    return frozenset(fingerprints_in(_whole("", code) for code in given))


def _kits_answer(name: str) -> list[Excerpt]:
    lesson = KIT.lesson_of.get(name)
    return _kits_answers(lesson.solution, tuple(lesson.names))[name] if lesson else []


@cache
def _kits_answers(solution: str, names: tuple[str, ...]) -> Work:
    return _answers(_readable([MATERIAL / solution]), names)


def _whole(place: str, source: str) -> Excerpt:
    lines = range(1, source.count("\n") + 2)
    return Excerpt(place, source, lines, statements_of(parse_leniently(source)))


def _answers(documents: Iterable[Document], names: Collection[str]) -> Work:
    """Return the code of each named answer, with its helpers.

    Every definition of a name counts, since a pasted one may stand beside an own attempt.
    """
    cells: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for document in documents if names else ():
        for number, (kind, text) in enumerate(document.cells):
            source = _LINE_END.sub("\n", text)
            for name in _definitions(source) if kind == "code" else ():
                cells[name].append((document.place(number), source))
    return {name: list(_with_helpers(name, cells, names)) for name in names}


def _with_helpers(
    answer: str, cells: Mapping[str, list[tuple[str, str]]], exercises: Collection[str]
) -> Iterator[Excerpt]:
    needed, seen = [answer], set(exercises)
    for name in needed:  # It grows as it goes.
        for place, source in cells.get(name, ()):
            for node in _definitions(source)[name]:
                statements = _statements_in(node)
                end = max((statement.lines.stop for statement in statements), default=0)
                yield Excerpt(place, source, range(node.lineno, end), statements)
                used = {helper for statement in statements for helper in statement.uses}
                needed += sorted(used - seen)
                seen |= used


@lru_cache(maxsize=256)  # Most of a workbook's cells are the same in every hand-in.
def _definitions(source: str) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = defaultdict(list)
    for node in parse_leniently(source):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                found[name].append(node)
    return found


@lru_cache(maxsize=64)
def _statements_in(definition: ast.stmt) -> list[Statement]:
    return statements_of([definition])
