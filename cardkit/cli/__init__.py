"""The `cardkit` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from cardkit.cli import authoring, checking, editions, games, marking, working
from cardkit.cli.checkout import prefer_checkout
from cardkit.cli.values import a_port
from cardkit.common.usage import UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if arguments is None:
        with suppress(PermissionError):  # The current folder may be someone else's.
            prefer_checkout(sys.argv[1:])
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cardkit", description="First-year programming, taught through card games."
    )
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    serving = argparse.ArgumentParser(add_help=False)
    serving.add_argument("--no-browser", action="store_true", help="only print the address")
    serving.add_argument("--port", type=a_port, help="listen on this port")

    working.add_commands(commands, serving)
    checking.add_commands(commands)
    games.add_commands(commands)
    authoring.add_commands(commands, serving)
    editions.add_commands(commands)
    marking.add_commands(commands)
    return parser
