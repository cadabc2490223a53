"""The commands from hand-in to gradebook: submit, grade, review, quiz and export."""

import argparse
import dataclasses
import glob
import sys
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import PARTS
from cardkit.catalogue.own_exercises import find_own, load_course, open_course
from cardkit.cli.arguments import a_path, add_server_options, at_least_one
from cardkit.cli.editions import exercises_for
from cardkit.common.files import replace
from cardkit.common.text import keep_a_copy
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.gradebook import grade, gradescope
from cardkit.gradebook.export import ExportOptions, export, feedback_beside
from cardkit.gradebook.lms import SYSTEMS
from cardkit.gradebook.results_folder import kept_exercises, opened
from cardkit.gradebook.rubric import choose_rubric
from cardkit.gradebook.similarity.report import read_starters
from cardkit.gradebook.store import Store, draw_seed
from cardkit.marking.confinement import kernel_enforces
from cardkit.marking.hand_ins.contents import LABELS, Readme
from cardkit.marking.jobs import Limits
from cardkit.release import workspace
from cardkit.student import submit
from cardkit.student.work_folder import top_of_work_folder

_PART = f"{', '.join(PARTS)}, a rubric of your edition, or a lesson's number"
_WEAKER_CONFINEMENT = (
    "On this system only Python itself confines the students' code, and code that is written to "
    "attack it can get out. Linux 5.13 and later enforce the confinement too."
)


def add_commands(commands: Any) -> None:
    """Add the commands to the parser."""
    command = commands.add_parser("submit", help="pack your saved work for handing in")
    command.add_argument("folder", metavar="DIR", nargs="?", type=a_path, help="the work folder")
    command.add_argument("--part", help=_PART)
    for field, label in LABELS.items():
        command.add_argument(f"--{field.replace('_', '-')}", metavar="TEXT", help=label.lower())
    command.set_defaults(command=_submit)

    terms = argparse.ArgumentParser(add_help=False)
    terms.add_argument("--part", help=f"{_PART} (default: the whole course)")
    terms.add_argument("--rubric", metavar="FILE", type=a_path, help="your own points, in TOML")
    terms.add_argument("--exercises", metavar="FILE", type=a_path, help="your own exercises")
    terms.add_argument(
        "--seed", type=int, help="picks the further random cases (default: a new, secret one)"
    )

    limits = argparse.ArgumentParser(add_help=False)
    for flag, unit, words in (
        ("--time-limit", "SECONDS", f"for each answer (default: {Limits.seconds})"),
        ("--memory-limit", "MB", f"for a hand-in (default: {Limits.megabytes})"),
        ("--jobs", "N", "hand-ins at a time (default: one for each core)"),
    ):
        limits.add_argument(flag, metavar=unit, type=at_least_one, help=words)

    command = commands.add_parser("grade", parents=[terms, limits], help="mark a class")
    command.add_argument(
        "paths", metavar="PATH", nargs="+", type=a_path, help="file, ZIP or folder"
    )
    command.add_argument("--out", metavar="DIR", required=True, type=a_path, help="for the results")
    command.add_argument(
        "--each", choices=["class", "student"], help="what each folder or ZIP given as a PATH holds"
    )
    command.add_argument(
        "--tournament",
        metavar="GAMES",
        nargs="?",
        const=1000,
        type=at_least_one,
        help="let the my_bot answers meet, for so many games each (default: 1,000)",
    )
    command.add_argument(
        "--class-list", metavar="FILE", type=a_path, help="settles names, and shows who is missing"
    )
    command.add_argument(
        "--starter", metavar="FILE", type=a_path, action="append", help="code that you handed out"
    )
    command.set_defaults(command=_grade)

    command = commands.add_parser("review", help="mark by hand, at a desk in the browser")
    command.add_argument("results", metavar="MARKS", type=a_path, help="grade's results folder")
    command.add_argument("--marker", metavar="NAME", default="", help="who signs the decisions")
    add_server_options(command)
    command.set_defaults(command=_review)

    command = commands.add_parser(
        "quiz",
        parents=[limits],
        help="print questions about each student's code",
    )
    command.add_argument("results", metavar="MARKS", type=a_path, help="grade's results folder")
    command.add_argument("--out", metavar="DIR", required=True, type=a_path, help="a new folder")
    command.add_argument(
        "--exercise",
        metavar="NAME",
        action="append",
        default=[],
        help="ask about this (repeatable)",
    )
    command.add_argument("--seed", type=int, default=1, help="picks the questions")
    command.set_defaults(command=_quiz)

    command = commands.add_parser("export", help="carry marks to a gradebook, or to Gradescope")
    systems = command.add_subparsers(
        title="systems", required=True, metavar="SYSTEM", dest="system"
    )
    for system, file in SYSTEMS.items():
        command = systems.add_parser(system, help=f"fill in the {file} that you downloaded")
        command.add_argument("results", metavar="DIR", type=a_path, help="grade's results folder")
        command.add_argument("file", metavar="CSV", type=a_path, help=f"your {file}")
        command.add_argument(
            "--out", metavar="FILE", type=a_path, help=f"default: DIR/{system}.csv"
        )
        command.add_argument("--column", metavar="NAME", help="the column to fill in")
        command.add_argument("--scale", action="store_true", help="convert to the column's maximum")
        if system == "canvas":
            command.add_argument(
                "--no-late-policy",
                action="store_true",
                help="the course takes no late penalty in Canvas, so export the rubric's",
            )
        command.set_defaults(command=_fill_in, no_late_policy=False)
    command = systems.add_parser("gradescope", parents=[terms], help="write an autograder")
    command.add_argument("--out", metavar="FILE", type=a_path, default=Path("autograder.zip"))
    command.add_argument(
        "--visibility",
        choices=gradescope.VISIBILITIES,
        default=gradescope.VISIBILITIES[0],
        help="when students see marks and verdicts (default: %(default)s)",
    )
    command.set_defaults(command=_autograder)


def _submit(options: argparse.Namespace) -> int:
    folder = top_of_work_folder(options.folder or _nearest_work())
    asking = None in (options.part, options.name, options.username)
    course = open_course(find_own(folder))
    choices = listed([*course.parts, "a lesson's number"], "or")
    course.part(part := options.part or _ask(f"Which part ({choices})", "--part"))
    answers = {field: getattr(options, field) for field in LABELS}
    for field, label in LABELS.items():
        needed = field in ("name", "username")
        if answers[field] is None:
            question, flag = (label, f"--{field}") if needed else (f"{label} (Enter for none)", "")
            answers[field] = _ask(question, flag) if asking else ""
        if field == "username":
            submit.require_identity(answers["name"], answers["username"])
    print("Marking your saved files…", file=sys.stderr)
    packed = submit.submit(folder, part, Readme(**answers))
    print(f"{packed.report.message}\nThe ZIP is {packed.path}")
    return 0


def _nearest_work() -> Path:
    usual = workspace.default_folder()
    return usual if usual.is_dir() else Path()


def _ask(question: str, flag: str) -> str:
    try:
        return input(f"{question}: ").strip()
    except EOFError:
        if flag:
            raise UsageError(f"No answer came. Give it with {flag}.") from None
        return ""


def _grade(options: argparse.Namespace) -> int:
    paths = [  # A Windows console leaves *.zip as it is.
        Path(found)
        for path in options.paths
        for found in (sorted(glob.glob(str(path))) if not path.exists() else []) or [path]  # noqa: PTH207
    ]
    chosen = grade.GradeOptions(
        part=options.part,
        rubric=options.rubric,
        seed=options.seed,
        layout=options.each,
        tournament=options.tournament,
        limits=_limits(options),
        workers=options.jobs,
        class_list=options.class_list,
        starters=read_starters(options.starter or ()),
    )
    with exercises_for(options.exercises, follow=_may_follow_an_edition(options)) as own:
        _say_how_it_is_confined()
        summary = grade.grade(paths, options.out, dataclasses.replace(chosen, exercises=own))
        print("\n".join(summary))
    return 0


def _may_follow_an_edition(options: argparse.Namespace) -> bool:
    """A results folder that was begun without one goes on without one."""
    store = Store(options.out)
    return not store.exists or bool(open_course(kept_exercises(store)).edition)


def _limits(options: argparse.Namespace) -> dict[str, int]:
    """Return those fields of `Limits` that the command gives."""
    if options.memory_limit and options.memory_limit < 300:
        raise UsageError(
            "--memory-limit must be at least 300 MB, which the checker itself may need."
        )
    limits = {"seconds": options.time_limit, "megabytes": options.memory_limit}
    return {name: most for name, most in limits.items() if most}


def _review(options: argparse.Namespace) -> int:
    from cardkit.gradebook.desk.server import open_desk

    open_desk(options.results, options.marker, options.port, browser=not options.no_browser)
    return 0


def _quiz(options: argparse.Namespace) -> int:
    from cardkit.gradebook.quizzes import write_quizzes

    given = _limits(options)
    with opened(options.results) as marks:
        limits = dataclasses.replace(marks.store.limits, **given)
        summary = write_quizzes(
            marks, options.out, options.exercise, options.seed, limits, options.jobs
        )
        print("\n".join(summary))
    return 0


def _fill_in(options: argparse.Namespace) -> int:
    with opened(options.results) as marks:
        out = options.out or options.results / f"{options.system}.csv"
        if options.out or out.resolve() == options.file.resolve():
            _require_new(out)
            _require_new(feedback_beside(out))
        elif out.exists():
            keep_a_copy(out, marks.store.earlier)
        choices = ExportOptions(options.column, options.scale, options.no_late_policy)
        notes = export(marks, options.system, options.file, out, choices)
    print("\n".join(notes))
    return 0


def _autograder(options: argparse.Namespace) -> int:
    seed = draw_seed() if options.seed is None else options.seed
    with exercises_for(options.exercises) as own:
        rubric = choose_rubric(load_course(own), options.part, options.rubric)
        _require_new(options.out)
        replace(options.out, gradescope.autograder(rubric, seed, own, options.visibility))
    points = sum(rubric.points.values())
    print(f"Upload {options.out} to Gradescope, and set its autograder points to {points:g}.")
    print(f"Its seed is {seed}. Give that as --seed to build it again with the same cases.")
    return 0


def _require_new(path: Path) -> None:
    if path.exists():
        raise UsageError(f"{path} is already there. Give --out another name, or delete it first.")


def _say_how_it_is_confined() -> None:
    if not kernel_enforces():
        print(_WEAKER_CONFINEMENT, file=sys.stderr)
