"""The commands that judge one file: `check`, `explain` for how a verdict came, and `advice`."""

import argparse
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import Course
from cardkit.catalogue.own_exercises import find_own, load_course
from cardkit.checker.project import ProjectKind
from cardkit.checker.suites.kind import SuiteKind
from cardkit.cli.arguments import a_path
from cardkit.common.usage import UsageError
from cardkit.marking.course_copies import CourseCopy, set_ups_of
from cardkit.marking.explain_job import ExplainJob
from cardkit.marking.hand_ins.documents import data_beside, document_at
from cardkit.marking.hand_ins.items import UnreadableError
from cardkit.marking.jobs import Limits
from cardkit.marking.pool import run_jobs
from cardkit.marking.worker import Workload
from cardkit.review.report import offer
from cardkit.runner.program import Program
from cardkit.student.advice import advice, count_notes
from cardkit.student.lookup import no_such_exercise
from cardkit.student.program_check import examine_program

_EXIT_STATUSES = {"passed": 0, "failed": 1, "not started": 1, "not checked": 3}


def add_commands(commands: Any) -> None:
    """Add the three commands to the parser."""
    answer = argparse.ArgumentParser(add_help=False)
    answer.add_argument("file", metavar="FILE", type=a_path, help="a Python file or a notebook")
    answer.add_argument("exercise", metavar="NAME", help="a project, a function or a class")
    answer.add_argument("--exercises", metavar="FILE", type=a_path, help="your own exercises")
    answer.add_argument("--seed", type=int, default=0, help="a marker's (default: a notebook's)")

    command = commands.add_parser("check", parents=[answer], help="check a program or an answer")
    command.set_defaults(command=_check)
    command = commands.add_parser("explain", parents=[answer], help="show how a verdict came about")
    command.set_defaults(command=_explain)

    command = commands.add_parser("advice", help="say how a working program could be better")
    command.add_argument("file", metavar="FILE", type=a_path, help="a Python file")
    command.add_argument("--all", action="store_true", help="show every note")
    command.set_defaults(command=_advice)


def _advice(options: argparse.Namespace) -> int:
    if not options.file.is_file():
        raise UsageError(f"There is no file {options.file}.")
    report = advice(options.file, everything=options.all)
    print(report.message)
    return int(report.error is not None)


def _check(options: argparse.Namespace) -> int:
    course, own = _course_for(options)
    if isinstance(course[options.exercise].kind, ProjectKind):
        return _check_program(options, course)
    job = _judged(options, course, own, in_full=False)
    print(job.account or job.absence)
    return _EXIT_STATUSES[job.status]


def _explain(options: argparse.Namespace) -> int:
    course, own = _course_for(options)
    if isinstance(course[options.exercise].kind, ProjectKind | SuiteKind):
        raise UsageError("This has no cases to explain. `cardkit check` gives its verdict.")
    job = _judged(options, course, own, in_full=True)
    if job.absence:
        raise UsageError(f"{options.file} has no answer to try. {job.absence}")
    print(job.account)
    return int(job.has_fault)


def _course_for(options: argparse.Namespace) -> tuple[Course, Path | None]:
    """Return the course that has the exercise, and the instructor's file if there is one."""
    if not options.file.is_file():
        raise UsageError(f"There is no file {options.file}.")
    own = options.exercises or find_own(options.file.resolve().parent) or find_own(Path.cwd())
    if options.exercise not in (course := load_course(own)):
        raise UsageError(no_such_exercise(options.exercise, course))
    return course, own


def _check_program(options: argparse.Namespace, course: Course) -> int:
    program = Program.read(options.file)
    verdict = examine_program(course[options.exercise], program, course, options.seed)
    print(verdict.for_a_page().message)
    if verdict and (count := count_notes(options.file)):
        file = f'"{options.file}"' if " " in str(options.file) else options.file
        print(offer(count, f"`cardkit advice {file}`").text)
    return _EXIT_STATUSES[verdict.status]


def _judged(
    options: argparse.Namespace, course: Course, own: Path | None, in_full: bool
) -> ExplainJob:
    """Find the answer among the file's statements, as marking would, and judge it."""
    path = options.file
    try:
        document = document_at(path)
    except UnreadableError as why:
        raise UsageError(f"{path} {why}.") from None
    copy = CourseCopy(set_ups_of(course), course.tested, own and own.resolve())
    workload = Workload([document], data_beside(path, document), copy)
    job = ExplainJob(workload, options.exercise, options.seed, in_full)
    run_jobs([job], Limits(), workers=1)
    if job.trouble:
        raise UsageError(f"{path} {job.trouble}")
    return job
