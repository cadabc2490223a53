"""The `cardkit` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from cardkit.catalogue.courses import MATERIAL
from cardkit.cli import authoring, editions, marking, terminal, working
from cardkit.cli.checkout import prefer_checkout
from cardkit.cli.dealer_terminal import report_on_the_dealer
from cardkit.cli.values import a_count, a_path, a_port
from cardkit.common.usage import UsageError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if arguments is None:
        with suppress(PermissionError):  # The current folder may be someone else's.
            prefer_checkout(sys.argv[1:])
    terminal.prepare_console()
    options = _parser().parse_args(arguments)
    try:
        status: int = options.command(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("\nStopped. Goodbye!")
        return _INTERRUPTED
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

    command = commands.add_parser("play", help="play a game in the terminal")
    command.add_argument("game", choices=["trick", "eights"])
    command.add_argument("--seed", type=int, help="the same seed deals the same cards")
    command.add_argument(
        "--first-eight",
        choices=["reshuffle", "name"],
        help="for eights: put back an eight that starts the pile (default), or name its suit",
    )
    command.set_defaults(command=_play)

    command = commands.add_parser("dealer", help="count how a blackjack dealer's hands end")
    command.add_argument(
        "--hands", metavar="N", type=a_count, default=100_000, help="how many (default: 100,000)"
    )
    command.add_argument("--seed", type=int, help="the same seed deals the same cards")
    command.add_argument("--chart", metavar="FILE", type=a_path, help="save a .png, .svg or .pdf")
    command.add_argument("--fast", action="store_true", help="deal with NumPy, for millions")
    command.set_defaults(command=_dealer)

    command = commands.add_parser(
        "demo", parents=[serving], help="show the demos, or a lesson's slides, on a projector"
    )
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

    marking.add_commands(commands)
    authoring.add_commands(commands)
    editions.add_commands(commands)
    return parser


def _demo(options: argparse.Namespace) -> int:
    from cardkit.release.projector import open_projector  # Voila is slow to load.

    with editions.exercises_for(None, with_worked=True) as own:
        home = own.parent if own else MATERIAL
        open_projector(options.notebook, options.port, not options.no_browser, home)
    return 0


def _site(options: argparse.Namespace) -> int:
    from cardkit.release.editions.own_site import as_published
    from cardkit.release.website.build import build_site

    if editions.edition_near(options.exercises):
        raise UsageError(
            "This is an edition, and `cardkit site` would publish the kit's own course. Run "
            f'`cardkit release --as site --out "{options.folder}"`.'
        )
    with as_published(options.exercises, options.solutions) as (own, notes):
        print(*notes, build_site(options.folder, options.solutions, own, options.pyodide), sep="\n")
    return 0


def _play(options: argparse.Namespace) -> int:
    if options.first_eight and options.game != "eights":
        raise UsageError("--first-eight is a rule of Crazy Eights, and the trick has no such rule.")
    try:
        if options.game == "eights":
            terminal.perform_eights(options.seed, options.first_eight or "reshuffle")
        else:
            terminal.perform_trick(options.seed)
    except EOFError:
        print("\nNo more answers are coming, so the game ends here. Goodbye!")
    return 0


def _dealer(options: argparse.Namespace) -> int:
    finished = report_on_the_dealer(options.hands, options.seed, options.fast, options.chart)
    return 0 if finished else _INTERRUPTED
