"""The commands that give a student a work folder: `init` and `lab`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cardkit.cli.values import a_path
from cardkit.course.catalogue import MATERIAL, WELCOME_NOTEBOOK
from cardkit.publishing import workspace
from cardkit.publishing.source import opened
from cardkit.wording import counted


def add_commands(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
    serving: argparse.ArgumentParser,
) -> None:
    """Add `lab`, which takes the options of `serving` too, and `init`."""
    copying = argparse.ArgumentParser(add_help=False)
    copying.add_argument(
        "--from",
        dest="release",
        metavar="PATH",
        type=a_path,
        help="take the course from this release: a folder or its ZIP",
    )
    copying.add_argument("--solutions", action="store_true", help="copy the solutions too")
    copying.add_argument(
        "--fresh", metavar="NUMBER", help="put a clean copy of this workbook beside your own"
    )

    command = commands.add_parser(
        "lab", parents=[copying, serving], help="copy the course and open it"
    )
    command.add_argument(
        "folder", metavar="DIR", nargs="?", type=a_path, help="the work folder (default: my-work)"
    )
    command.set_defaults(command=_lab)

    command = commands.add_parser("init", parents=[copying], help="copy the course into a folder")
    command.add_argument("folder", metavar="DIR", type=a_path, help="the work folder")
    command.set_defaults(command=_init)


@contextmanager
def source_for(options: argparse.Namespace) -> Iterator[Path]:
    """Yield the folder from which the notebooks come."""
    if options.release is None:
        yield MATERIAL
    else:
        with opened(options.release) as source:
            yield source


def _copy(folder: Path, options: argparse.Namespace) -> str:
    """Bring the work folder up to date, and return the notebook to open first."""
    with source_for(options) as source:
        return _copy_from(source, folder, options)


def _copy_from(source: Path, folder: Path, options: argparse.Namespace) -> str:
    # A wrong number is refused before any copying.
    clean = None if options.fresh is None else workspace.find_notebook(options.fresh, source)
    added = len(workspace.copy_course(folder, options.solutions, source))
    news = f"Added {counted(added, 'notebook')}." if added else "Nothing new to add."
    print(f"Your work folder is {folder.resolve()}\n{news} No file of yours was changed.")
    if clean is None:
        return WELCOME_NOTEBOOK
    notebook = workspace.fresh_copy(folder, clean).relative_to(folder).as_posix()
    print(f"The clean copy is {notebook}")
    return notebook


def _init(options: argparse.Namespace) -> int:
    _copy(options.folder, options)
    return 0


def _lab(options: argparse.Namespace) -> int:
    folder = options.folder or workspace.default_folder()
    notebook = _copy(folder, options)
    print("Starting JupyterLab. Keep this window open, and press Ctrl-C here to stop.", flush=True)
    from cardkit.publishing.lab import open_lab  # JupyterLab is slow to load.

    open_lab(folder, notebook, options.port, browser=not options.no_browser)
    return 0
