"""Which code runs when there is both an installed copy and a checkout."""

import subprocess
import sys

import pytest

from tests.classes import write
from tests.students import ROOT

WHICH = "import cardkit; print(ascii(cardkit.__file__))"
# As `cardkit` is installed: the current folder is not on the path.
COMMAND = "import sys, cardkit.cli; sys.prefix = sys.argv.pop(1); sys.exit(cardkit.cli.main())"
CHECKOUT = {
    "pyproject.toml": "",
    ".venv/pyvenv.cfg": "",
    "notebooks/a.ipynb": "",
    "cardkit/__init__.py": "",
    "cardkit/__main__.py": (
        "import subprocess, sys\n"
        f"subprocess.run([sys.executable, '-c', {WHICH!r}], cwd='notebooks')\nsys.exit(7)"
    ),
}


@pytest.mark.parametrize(
    ("command", "own_venv", "used"),
    [("build", False, True), ("site", True, True), ("grade", False, False)],
)
def test_the_command_and_its_kernels_use_a_trusted_checkout(tmp_path, command, own_venv, used):
    top = write(tmp_path / "José Łukasz", CHECKOUT)
    prefix = top / ".venv" if own_venv else sys.prefix
    arguments = [sys.executable, "-P", "-c", COMMAND, prefix, command, "--help"]
    done = subprocess.run(arguments, cwd=top, capture_output=True, encoding="ascii")
    expected = (7, ascii(str(top / "cardkit/__init__.py"))) if used else (0, "usage: cardkit grade")
    assert (done.returncode, done.stdout[: len(expected[1])]) == expected, done.stderr


def test_the_tests_own_processes_use_this_checkout(tmp_path):
    printed = subprocess.check_output([sys.executable, "-c", WHICH], cwd=tmp_path, encoding="ascii")
    assert printed.strip() == ascii(str(ROOT / "cardkit/__init__.py"))
