"""The commands that give a student a work folder: `init` and `lab`."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardkit.catalogue.courses import MATERIAL, WELCOME_NOTEBOOK
from cardkit.cli.arguments import a_path, add_server_options
from cardkit.cli.editions import about_an_edited_copy, as_students_get_it, edition_near
from cardkit.common.usage import UsageError
from cardkit.release import workspace
from cardkit.release.source import opened


def add_commands(commands: Any) -> None:
    """Add the two commands to the parser."""
    copying = argparse.ArgumentParser(add_help=False)
    copying.add_argument(
        "--from",
        dest="release",
        metavar="PATH",
        type=a_path,
        help="take the course from this release: a folder or its ZIP",
    )
    copying.add_argument(
        "--update", action="store_true", help="take corrections into the notebooks that you have"
    )
    copying.add_argument("--solutions", action="store_true", help="copy the solutions too")
    copying.add_argument(
        "--fresh", metavar="NUMBER", help="put a clean copy of this workbook beside your own"
    )

    command = commands.add_parser("lab", parents=[copying], help="copy the course and open it")
    add_server_options(command)
    command.add_argument(
        "folder", metavar="DIR", nargs="?", type=a_path, help="the work folder (default: my-work)"
    )
    command.set_defaults(command=_lab)

    command = commands.add_parser("init", parents=[copying], help="copy the course into a folder")
    command.add_argument("folder", metavar="DIR", type=a_path, help="the work folder")
    command.set_defaults(command=_init)


@contextmanager
def source_for(options: argparse.Namespace) -> Iterator[Path]:
    """Yield the folder from which the notebooks come: --from, an edition here, or the last."""
    release = options.release or workspace.last_release(options.folder)
    if not options.release and (edition := edition_near(None)):
        with as_students_get_it(edition) as source:
            yield source
    elif release is None:
        if advice := about_an_edited_copy():
            print(advice, file=sys.stderr)
        yield MATERIAL
    else:
        with opened(release) as source:
            yield source


def _copy(options: argparse.Namespace) -> tuple[str, int]:
    """Prepare the work folder. Return the notebook to open first, and an exit status."""
    folder: Path = options.folder
    with source_for(options) as source:
        # Without these options, a student can get at their work whatever has become of the release.
        if options.release and (why := workspace.other_course(folder, source)):
            raise UsageError(f"{why} Name another work folder for it.")
        if (options.update or options.fresh) and (why := workspace.objection(folder, source)):
            raise UsageError(why)
        clean = None if options.fresh is None else workspace.find_notebook(options.fresh, source)
        news = workspace.prepare(folder, source, options.release, options.solutions, options.update)
        print(f"Your work folder is {folder.resolve()}", *news.done(), sep="\n")
        if offer := news.offer():
            print(f"{offer} To take it, add --update to this command.")
        if news.changed:
            print("If a corrected notebook is open in JupyterLab, close it and open it again.")
        status = 1 if options.update and news.failed else 0
        if clean is None:
            return WELCOME_NOTEBOOK, status
        if clean.relative_to(source).as_posix() in news.held_back:
            raise UsageError(f"{clean.name} comes with the update.")
        notebook = workspace.fresh_copy(folder, clean).relative_to(folder).as_posix()
    print(f"The clean copy is {notebook}")
    return notebook, status


def _init(options: argparse.Namespace) -> int:
    return _copy(options)[1]


def _lab(options: argparse.Namespace) -> int:
    options.folder = options.folder or workspace.default_folder()
    notebook, _ = _copy(options)
    print("Starting JupyterLab. Keep this window open, and press Ctrl-C here to stop.", flush=True)
    from cardkit.release.jupyter import open_lab  # Jupyter is slow to load.

    open_lab(options.folder, notebook, options.port, browser=not options.no_browser)
    return 0
