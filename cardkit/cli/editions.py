"""The commands for an edition, which are new, copy and release, and how the others find one."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.own_exercises import OWN_FILE, PLAN_FILE, open_course
from cardkit.cli.arguments import a_path, at_least_one
from cardkit.common.usage import UsageError
from cardkit.common.wording import listed
from cardkit.release.editions import starter
from cardkit.release.editions.plan import read_plan
from cardkit.student.work_folder import FILE_NAME


def add_commands(commands: Any) -> None:
    """Add the three commands to the parser."""
    command = commands.add_parser("new", help="start your own edition of the course")
    command.add_argument("folder", metavar="DIR", type=a_path, help="a folder for it")
    command.set_defaults(command=_new)

    command = commands.add_parser("copy", help="copy a lesson into your edition, to change it")
    command.add_argument(
        "name", metavar="LESSON", help="a number, welcome or demos, or a game for its rubric"
    )
    command.set_defaults(command=_copy)

    command = commands.add_parser("release", help="test your edition, and write what students get")
    command.add_argument(
        "--week", metavar="N", type=at_least_one, help="up to this week (default: the last)"
    )
    command.add_argument(
        "--as",
        dest="form",
        choices=["zip", "folder", "site", "colab"],
        default="zip",
        help="default: zip",
    )
    command.add_argument("--out", metavar="PATH", type=a_path, help="default: in releases/")
    command.add_argument(
        "--pyodide", metavar="DIR", type=a_path, help="for a site: host this Pyodide release too"
    )
    command.add_argument("--at", metavar="URL", help="for Colab: where you will put the folder")
    command.set_defaults(command=_release)


def edition_near(exercises: Path | None) -> Path | None:
    """Return the folder of this file, or else the current one, if it is an edition's."""
    folder = Path() if exercises is None else exercises.parent
    is_its_own = exercises is None or exercises.name in (PLAN_FILE, OWN_FILE)
    return folder if is_its_own and (folder / PLAN_FILE).is_file() else None


@contextmanager
def exercises_for(
    given: Path | None, follow: bool = True, with_worked: bool = False
) -> Iterator[Path | None]:
    """Yield the file that was given, or if there is an edition, a file that follows it."""
    if not ((follow or given) and (folder := edition_near(given))):
        course = open_course(given)
        if any(exercise.is_withheld for exercise in course.declared.values()):
            raise UsageError(
                f"{given} is the students' file, which lacks your references and further cases. "
                f"Give --exercises your edition's {PLAN_FILE}."
            )
        yield given
        return
    from cardkit.release.editions.staging import for_the_instructor  # nbclient is slow to load.

    with for_the_instructor(read_plan(folder), with_worked=with_worked) as own:
        yield own


@contextmanager
def as_students_get_it(folder: Path) -> Iterator[Path]:
    """Yield a folder with an edition's notebooks, untested."""
    from cardkit.release.editions.staging import for_students, written

    with written(for_students(read_plan(folder)).contents()) as source:
        yield source


def about_an_edited_copy() -> str:
    """Say so if the current folder has notebooks or exercises that students would not get."""
    here = Path()
    if here.samefile(MATERIAL) or (here / FILE_NAME).exists() or not starter.has_material(here):
        return ""
    return (
        f"This folder has course material but no {PLAN_FILE}, so you are getting the kit's own "
        "course. To hand out yours, run `cardkit new .` first."
    )


def _new(options: argparse.Namespace) -> int:
    names = starter.start_edition(options.folder)
    print(f"Wrote {listed(names, 'and')} in {options.folder.resolve()}")
    if PLAN_FILE in names:
        print(f"Edit {PLAN_FILE}. Then, in that folder, run `cardkit release --week 1`.")
    if starter.lacks_the_plugin(options.folder):
        print(f"To test the edition, add `-p {starter.PLUGIN}` to addopts in your pytest.ini.")
    else:
        print("To test the edition, run `pytest` there.")
    return 0


def _copy(options: argparse.Namespace) -> int:
    if not edition_near(None):
        read_plan(Path())  # It says what is missing.
    if not (names := starter.copy_to_change(Path(), options.name)):
        print("You have your own copy already. It has not been changed.")
    elif names[0].endswith(".toml"):
        print(f"Copied {names[0]}. Name it under [rubrics] in {PLAN_FILE}.")
    else:
        print(f"Copied {listed(names, 'and')}. To edit, run `jupyter lab` here.")
    return 0


def _release(options: argparse.Namespace) -> int:
    from cardkit.release.editions.release import release

    def announce(name: str) -> None:
        print(f"Running {name}", file=sys.stderr, flush=True)

    terms = options.week, options.form, options.out, options.pyodide
    print("\n".join(release(read_plan(Path()), *terms, announce, options.at)))
    return 0
