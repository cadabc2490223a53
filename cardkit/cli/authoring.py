"""The commands for whoever writes or shows lessons: `demo`, `site` and `build`."""

import argparse
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.own_exercises import course_in
from cardkit.cli import editions
from cardkit.cli.arguments import a_path, add_server_options
from cardkit.common.usage import UsageError
from cardkit.release.editions.plan import read_plan
from cardkit.release.self_test import summary_of


def add_commands(commands: Any) -> None:
    """Add the three commands to the parser."""
    command = commands.add_parser(
        "demo", help="show the demos, or a lesson's slides, on a projector"
    )
    add_server_options(command)
    command.add_argument(
        "notebook",
        metavar="LESSON",
        nargs="?",
        type=a_path,
        help="a lesson's number, or any notebook, such as your own copy of demos.ipynb",
    )
    command.set_defaults(command=_demo)

    command = commands.add_parser("site", help="build the course as a static web site")
    command.add_argument("folder", metavar="DIR", type=a_path, help="a new folder, or your site's")
    command.add_argument("--solutions", action="store_true", help="put the solutions on it too")
    command.add_argument("--exercises", metavar="FILE", type=a_path, help="add your own exercises")
    command.add_argument(
        "--pyodide", metavar="DIR", type=a_path, help="host Python too, from this Pyodide release"
    )
    command.set_defaults(command=_site)

    command = commands.add_parser("build", help="test the exercises, and regenerate the notebooks")
    command.add_argument("lesson", nargs="?", default="", help="a number, to build only that one")
    command.add_argument("--check", action="store_true", help="only report what is out of date")
    command.set_defaults(command=_build)


def _demo(options: argparse.Namespace) -> int:
    from cardkit.release.projector import open_projector  # Voila is slow to load.

    with editions.exercises_for(None, with_worked=True) as own:
        home = own.parent if own else MATERIAL

        def refresh() -> None:
            """An edition is shown from a copy, which its instructor's edits have not reached."""
            with editions.exercises_for(None, with_worked=True) as latest:
                if own and latest:
                    shutil.copytree(latest.parent, home, dirs_exist_ok=True)

        open_projector(options.notebook, options.port, not options.no_browser, home, refresh)
    return 0


def _site(options: argparse.Namespace) -> int:
    from cardkit.release.website.build import as_published, build_site

    if editions.edition_near(options.exercises):
        raise UsageError(
            "This is an edition, and `cardkit site` would publish the kit's own course. Run "
            f'`cardkit release --as site --out "{options.folder}"`.'
        )
    with as_published(options.exercises, options.solutions) as (own, notes):
        print(*notes, build_site(options.folder, options.solutions, own, options.pyodide), sep="\n")
    return 0


def _build(options: argparse.Namespace) -> int:
    from cardkit.release.build import build
    from cardkit.release.editions.leaks import leaks_in_notebooks  # nbclient is slow to load.

    drift = build(Path.cwd(), check=options.check, lesson=options.lesson)
    course = course_in(Path.cwd())
    for name in course.declared:
        print(summary_of(name, course))
    withheld = course.withheld
    with suppress(UsageError):  # There may be no edition, or one that is not ready for a release.
        withheld = read_plan(Path()).withheld
    for leak in leaks_in_notebooks(course, Path.cwd(), withheld):
        print(f"Warning: {leak}")
    print("\n".join(drift) or "Everything is up to date.")
    if drift and options.check:
        print("Run `cardkit build` to bring these up to date.")
        return 1
    return 0
