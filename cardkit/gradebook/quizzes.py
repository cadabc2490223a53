"""Turn a results folder into a sheet of questions for each student, and the keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from cardkit.checker import Exercise
from cardkit.checker.kinds.samples import Sample
from cardkit.checker.project import exercise_of
from cardkit.common.files import replace
from cardkit.common.text import file_stem
from cardkit.common.usage import UsageError
from cardkit.common.wording import counted
from cardkit.gradebook.pages import render
from cardkit.gradebook.results_folder import ResultsFolder, kept_exercises, section
from cardkit.gradebook.rows import Row
from cardkit.marking.course_copies import course_copies
from cardkit.marking.jobs import Limits
from cardkit.marking.marking_job import Terms, run_marking
from cardkit.marking.quiz_job import QuizJob, QuizSection
from cardkit.marking.worker import Workload
from cardkit.views.progress import progress_bar

ALL, KEYS, SHEETS = "all.html", "keys.html", "students"
_NOTHING_TO_ASK = "no function of theirs does different things in different calls"


@dataclass(frozen=True)
class QuizSheet:
    """One student's questions on paper.

    `troubles` say why an answer could not be used. They are for the instructor alone.
    """

    student: str
    sections: list[QuizSection]
    troubles: list[str]


def write_quizzes(
    marks: ResultsFolder,
    out: Path,
    wanted: Sequence[str],
    seed: int,
    limits: Limits,
    workers: int | None,
) -> list[str]:
    """Return a summary. Without `wanted` exercises, each student gets one, by its points."""
    store, rubric = marks.store, marks.rubric
    rows = [row for row in marks.rows().values() if not row.entry.is_added]
    students = [(row.entry, *pair) for row in rows for pair in enumerate(_students(row, marks))]
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(
            f"{out} is already there, and may hold the keys of printed sheets. Name a new folder."
        )
    columns = _columns_to_ask_about(wanted, marks)
    names = list(dict.fromkeys(map(exercise_of, columns)))
    projects = [name for name in names if name in marks.course.projects]
    dialogues = {project: _dialogues_for(marks.course[project]) for project in projects}
    if not students:
        raise UsageError(f"{store.folder} holds no hand-ins.")
    own = kept_exercises(store)
    own, sheets = own and own.resolve(), list[QuizSheet]()

    def keep(label: str, sections: list[QuizSection], troubles: list[str]) -> None:
        sheets.append(QuizSheet(label, sections, troubles))
        reached(next(done))

    def jobs() -> Iterator[QuizJob]:
        for entry, number, label in students:
            record = store.load(entry.key) or entry.record
            passed = {
                exercise_of(column): result
                for column in columns
                if (result := record.results.get(column)) and result.status == "passed"
            }
            theirs = Random(f"{seed} {record.key}").randrange(1_000_000) + number
            if passed:
                then = partial(keep, label)
                copy = course_copies(own, seed).copy_for_all(passed.keys() - projects)
                workload = Workload(record.documents, store.data_of(record), copy)
                yield QuizJob(workload, passed, theirs, bool(wanted), then, dialogues)
            else:
                keep(label, [], ["no answer has passed"])

    with progress_bar(len(students), "students") as reached:
        done = count(1)
        run_marking(jobs(), Terms(tuple(names), seed, own), limits, workers)
    sheets.sort(key=lambda sheet: sheet.student.casefold())
    for sheet in sheets:
        page = render("quiz", title=rubric.title, sheets=[sheet])
        replace(out / SHEETS / f"{file_stem(sheet.student)}.html", page)
    replace(out / ALL, render("quiz", title=rubric.title, sheets=sheets))
    replace(out / KEYS, render("keys", title=rubric.title, sheets=sheets, seed=seed))
    return _summary(sheets, out, seed)


def _columns_to_ask_about(wanted: Sequence[str], marks: ResultsFolder) -> list[str]:
    """Return the columns of the `wanted` exercises, or else all, the most valuable first.

    A project is asked about if any of its milestones is reached.
    """
    worths = marks.rubric.exercises
    known = list(dict.fromkeys(map(exercise_of, worths)))
    if unknown := [name for name in wanted if name not in known]:
        raise UsageError(
            f"{marks.store.folder} has no marks for {unknown[0]}. It has: {', '.join(known)}."
        )
    chosen = [column for name in wanted for column in worths if exercise_of(column) == name]
    return chosen or sorted(worths, key=lambda column: -worths[column])


def _dialogues_for(project: Exercise) -> list[Sequence[str]]:
    """Return the replies of a project's samples, or for the kit's games some small numbers."""
    samples = [Sample.read(case.dialogue).dialogue.replies for case in project.cases(Random(0))]
    return [*samples] or [["1", "2", "3"] * 10, ["2", "1", "1", "3", "4", "5"] * 5]


def _students(row: Row, marks: ResultsFolder) -> list[str]:
    """Return the names of all who get a row's mark. The row's own name tells namesakes apart."""
    names = [person.name for person in row.people] or marks.given_to(row.entry) or [row.student]
    return [name if name == row.student else f"{name} ({row.student})" for name in names]


def _summary(sheets: Sequence[QuizSheet], out: Path, seed: int) -> list[str]:
    lines = [
        f"Made {counted(len(sheets), 'sheet')}, seed {seed}.",
        f"To print: {out / ALL}\nOne by one: {out / SHEETS}\nKeys, for you alone: {out / KEYS}",
    ]
    without = [
        f"{sheet.student}: {'; '.join(sheet.troubles) or _NOTHING_TO_ASK}"
        for sheet in sheets
        if not sheet.sections
    ]
    return lines + section("These get one open question, with no key", without)
