"""The `cardkit` command. Each module beside this one adds a group of subcommands."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from cardkit.cli import authoring, checking, editions, games, marking, work_folder
from cardkit.common.usage import UsageError

_PACKAGE = Path(__file__).parents[1]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if arguments is None:
        with suppress(PermissionError):  # The current folder may be someone else's.
            _prefer_checkout(sys.argv[1:])
    games.prepare_console()
    options = _parser().parse_args(arguments)
    try:
        status: int = options.command(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("\nStopped. Goodbye!")
        return games.INTERRUPTED
    except BrokenPipeError:  # The reader has left. Keep Python from writing to it on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UsageError, OSError) as error:
        print(f"cardkit: {error}", file=sys.stderr)
        return 2


@cache
def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cardkit", description="First-year programming, taught through card games."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    for group in (work_folder, checking, games, authoring, editions, marking):
        group.add_commands(commands)
    return parser


def _prefer_checkout(arguments: list[str]) -> None:
    """In the top folder of a checkout, run its code, since the installed copy may be older.

    This returns only if it is already the code to run. The kernels that it starts import the same.
    A hand-in can hold a whole checkout, so only the one whose .venv this is will do. `build`
    takes any, since it runs the folder's notebooks anyway.
    """
    package, venv = Path("cardkit"), Path(".venv")
    if not (Path("pyproject.toml").is_file() and (package / "__main__.py").is_file()):
        return
    running = package.samefile(_PACKAGE)
    if not (running or arguments[:1] == ["build"] or (venv.exists() and venv.samefile(sys.prefix))):
        return
    paths = [str(Path.cwd()), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    if running:
        return
    command = [sys.executable, "-m", "cardkit", *arguments]
    if sys.platform == "win32":  # There, exec would hand the console back to the shell at once.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)
