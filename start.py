"""Set cardkit up and open the course: `python start.py`. Run the tests: `python start.py test`."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "cardkit-installed.txt"


def step(doing: str, command: "list[str | Path]", advice: str) -> None:
    """Announce a step and run it. If it fails, say what to try."""
    print(f"{doing} ...", flush=True)
    if subprocess.call([str(part) for part in command], cwd=ROOT) != 0:
        sys.exit(f"\n{doing} failed, for the reason shown above.\n{advice}")


def set_up(testing: bool) -> None:
    """Install once, and again only if the requirements change or this folder moves."""
    needs = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    installed = STAMP.read_text(encoding="utf-8").split() if STAMP.exists() else []
    if PYTHON.exists() and needs in installed and (not testing or "test" in installed):
        return
    if not (PYTHON.exists() and needs in installed):
        step(
            "Making a private Python environment in .venv",
            [sys.executable, "-m", "venv", "--clear", VENV],
            "Can you write to this folder? On Debian or Ubuntu, install python3-venv first.",
        )
    step(
        "Installing JupyterLab and cardkit (a few minutes, the first time only)",
        [PYTHON, "-m", "pip", "install", "-e", ".[test,site]" if testing else "."],
        "Check your internet connection and your free disk space, then run this again.\n"
        "On Windows, a short path such as C:\\cardkit avoids errors about long file names.",
    )
    STAMP.write_text(f"{needs} test" if testing else needs, encoding="utf-8")


def main(arguments: "list[str]") -> int:
    """Set up, then hand the other arguments to pytest or to `cardkit lab`."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"cardkit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not (ROOT / "pyproject.toml").exists():
        sys.exit("start.py needs the rest of the cardkit folder. If it is a ZIP, unpack it first.")
    testing = arguments[:1] == ["test"]
    try:
        set_up(testing)
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to finish setting up.")
    command = ["pytest", *arguments[1:]] if testing else ["cardkit", "lab", *arguments]
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program started here.
    return subprocess.call([str(PYTHON), "-m", *command], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
