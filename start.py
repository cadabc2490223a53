"""Set cardkit up and open the course: `python start.py`. Run the tests: `python start.py test`.

Python 3.6 must be able to read this file, so that it can say that it is too old.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = (ROOT / ".venv").resolve()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "cardkit-installed.txt"
PIP = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]


def step(doing: str, command: "list[str]", advice: str) -> None:
    """Announce a step and run it. If it fails, say what to try."""
    print(f"{doing} ...", flush=True)
    # pip prints this folder's name, which the encoding of a pipe on Windows may be unable to hold.
    environment = {"PYTHONIOENCODING": ":backslashreplace", **os.environ}
    if subprocess.call(command, cwd=ROOT, env=environment) != 0:
        sys.exit(f"\n{doing} failed, for the reason shown above.\n{advice}")


def fingerprint(sources: "list[str]") -> str:
    """Return a hash of these files and folders, without caches and hidden files."""
    digest = hashlib.sha256()
    for source in sources:
        for path in [ROOT / source, *sorted((ROOT / source).rglob("*"))]:
            name = path.relative_to(ROOT)
            if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in name.parts):
                digest.update(os.fsencode(name) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def environment_works() -> bool:
    """It stops working if the Python that made it is removed or upgraded."""
    try:
        return subprocess.call([str(PYTHON), "-c", "import pip"], stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def make_environment() -> None:
    """Start .venv afresh, unless it is running this script."""
    if VENV.exists() and any(map(VENV.samefile, (sys.prefix, sys.base_prefix))):
        command = [str(PYTHON), "-m", "ensurepip"]
    else:
        command = [os.path.realpath(sys.executable), "-m", "venv", "--clear", str(VENV)]
    step(
        "Preparing a private Python environment in .venv",
        command,
        "Close any other window that runs cardkit. Can you write to this folder?\n"
        "On Debian or Ubuntu, install python3-venv first.",
    )


def record(done: "set[str]") -> None:
    """Note what is in place, one thing a line."""
    STAMP.write_text("\n".join(sorted(done)), encoding="utf-8")


def set_up(testing: bool) -> None:
    """Do whatever the stamp does not list as done. Only new libraries need the internet.

    The install is a copy. An editable one needs a .pth file, which Python 3.11 misreads on Windows
    under a name such as José, and which Python skips once iCloud has hidden it.
    """
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, wheel = settings["project"], settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    extras = project["optional-dependencies"]
    basics = [*settings["build-system"]["requires"], *project["dependencies"]]
    for_tests = [*extras["test"], *extras["site"]]
    libraries = basics + for_tests if testing else basics
    sources = [*wheel["packages"], *wheel["force-include"], *wheel.get("shared-data", ())]
    place, kit = f"in {str(VENV)!a}", f"cardkit {fingerprint(['pyproject.toml', *sources])}"

    stamp = STAMP.read_text(encoding="utf-8", errors="replace") if STAMP.exists() else ""
    done = set(stamp.splitlines()) & {place, kit, *basics, *for_tests}
    if place not in done or not environment_works():
        make_environment()
        done = set()
    if not done.issuperset(libraries):
        step(
            "Installing JupyterLab and other libraries (a few minutes, the first time only)",
            [*PIP, *libraries],
            "Check your internet connection and your free disk space, then run this again.\n"
            "On Windows, a short path such as C:\\cardkit avoids errors about long file names.",
        )
        done |= {place, *libraries}
        record(done)
    if kit not in done:
        record(done)  # The copy that is about to be replaced no longer counts.
        offline = ["--no-index", "--no-deps", "--no-build-isolation"]
        step(
            "Installing cardkit from this folder",
            [*PIP, *offline, "--quiet", "--force-reinstall", "."],
            "Close any other window that runs cardkit, and run this again.\n"
            "If that fails too, delete the folder .venv, which holds none of your work.",
        )
        record(done | {kit})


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
