"""Run the `cardkit` command, and see what it does to a folder."""

import os
import subprocess
import sys

from cardkit.catalogue.courses import MATERIAL
from cardkit.cli import main
from cardkit.release.workspace import prepare


def run(*arguments):
    """Return the exit status, also when the arguments are refused."""
    try:
        return main(list(map(str, arguments)))
    except SystemExit as refusal:
        return refusal.code


def play_on_a_console(game, seed, typed, encoding):
    """Play in a process of its own, which must end cleanly. Return what it printed."""
    done = subprocess.run(
        [sys.executable, "-m", "cardkit", "play", game, "--seed", str(seed)],
        input=typed,
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": encoding},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode(encoding)


def snapshot(folder):
    """Every path under a folder, with the bytes of each file."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def copy_course(folder, solutions=False):
    """Add the files that a work folder lacks, as `cardkit init` does, and return those."""
    return [folder / name for name in prepare(folder, MATERIAL, solutions=solutions).added]
