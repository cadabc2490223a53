"""Set cardkit up and open the course: `python start.py`. Run the tests: `python start.py test`.

In a release from an instructor, `python start.py --update NEW.zip` takes the next release.
The folder that the ZIP unpacks to will do as well.
Python 3.6 must be able to read this file, so that it can say that it is too old.
"""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = (ROOT / ".venv").resolve()
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "cardkit-installed.txt"
ABOUT = "kit/release.json"  # Only a release has it.
PROGRESS = ".cardkit-progress.json"  # Only a work folder has it.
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


def needs() -> "tuple[list[str], list[str], str, list[str]]":
    """Return the libraries, those for the tests, what pip makes the kit from, and its files."""
    if (ROOT / ABOUT).exists():
        about = json.loads((ROOT / ABOUT).read_bytes())
        return about["libraries"], [], about["wheel"], [about["wheel"]]
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, wheel = settings["project"], settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    extras = project["optional-dependencies"]
    basics = [*settings["build-system"]["requires"], *project["dependencies"]]
    sources = [*wheel["packages"], *wheel["force-include"], *wheel.get("shared-data", ())]
    return basics, [*extras["test"], *extras["site"]], ".", ["pyproject.toml", *sources]


def set_up(testing: bool) -> None:
    """Do whatever the stamp does not list as done. Only new libraries need the internet.

    The install is a copy. An editable one needs a .pth file, which Python 3.11 misreads on Windows
    under a name such as José, and which Python skips once iCloud has hidden it.
    """
    basics, for_tests, package, sources = needs()
    libraries = basics + for_tests if testing else basics
    place, kit = f"in {str(VENV)!a}", f"cardkit {fingerprint(sources)}"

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
            [*PIP, *offline, "--quiet", "--force-reinstall", package],
            "Close any other window that runs cardkit, and run this again.\n"
            "If that fails too, delete the folder .venv, which holds none of your work.",
        )
        record(done | {kit})


def releases_in(folder: Path) -> "list[Path]":
    """Return the top of the release that a folder is. Unpacking may put it one level down."""
    found = [*folder.glob(ABOUT)] or [*folder.glob(f"*/{ABOUT}")]
    return [about.parents[1] for about in found]


def unpack(path: Path, scratch: Path) -> Path:
    """Put a release's ZIP, or a copy of its folder, into `scratch`. Return the release's top."""
    if path.is_dir():
        top, *others = releases_in(path)
        if others:
            sys.exit(f"{path} holds several releases. Name the folder of the newest.")
        not_the_course = shutil.ignore_patterns(".*", "my-work", "earlier")
        return Path(shutil.copytree(top, scratch / "release", ignore=not_the_course))
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(scratch)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        sys.exit(f"{path} cannot be unpacked: {error}. Download it again.")
    found = releases_in(scratch)
    if not found:
        sys.exit(f"{path} is not a release of a course: it has no {ABOUT}.")
    return found[0]


def take_release(path: Path) -> None:
    """Put a newer release over this one. The old `course` is kept, lest anyone worked in it."""
    with tempfile.TemporaryDirectory(prefix=".new-", dir=ROOT) as scratch:
        top = unpack(path, Path(scratch))
        old, new = (json.loads(one.read_bytes()) for one in (ROOT / ABOUT, top / ABOUT))
        if new["title"] != old["title"]:
            sys.exit(f"{path} is of {new['title']!a}, and this folder is for {old['title']!a}.")
        if new["made"] < old["made"] or new["week"] < old["week"]:
            sys.exit(f"{path} is older than the release in this folder. Nothing was changed.")
        if new == old and (ROOT / "course").exists():
            return
        if (ROOT / "course").exists():
            (ROOT / "earlier").mkdir(exist_ok=True)
            kept = tempfile.mkdtemp(prefix=f"{old['made'][:10]}-", dir=ROOT / "earlier")
            (ROOT / "course").rename(Path(kept, "course"))
        # The last is the one that says that the release is in place.
        for name in ("course", new["wheel"], "requirements.txt", "README.md", "start.py", ABOUT):
            (top / name).replace(ROOT / name)


def paths_among(arguments: "list[str]") -> "list[str]":
    """Return the arguments that are neither options nor their values."""
    return [
        argument
        for before, argument in zip(["", *arguments], arguments)  # noqa: B905
        if not argument.startswith("-") and before not in ("--from", "--fresh", "--port")
    ]


def is_a_release(argument: str) -> bool:
    """Whether it names a ZIP, or a folder that one was unpacked into, as Safari does unasked."""
    path = Path(argument)
    is_unpacked = not (path / PROGRESS).exists() and bool(releases_in(path))
    return argument.lower().endswith(".zip") or is_unpacked


def require_work_to_update(arguments: "list[str]") -> None:
    """Refuse to "update" any other folder, which would only start a blank course in it."""
    for argument in paths_among(arguments) if "--update" in arguments else ():
        if is_a_release(argument):
            sys.exit(f"To take the course from that release, write: --update --from {argument}")
        if not (ROOT / argument / PROGRESS).exists():
            sys.exit(
                f"{argument} is neither a release nor a folder with your work in it, so nothing "
                "was changed.\nTo update my-work, give --update alone."
            )


def for_this_release(arguments: "list[str]") -> "list[str]":
    """Take in a release that the arguments name, and return those for `cardkit lab`."""
    named = list(filter(is_a_release, paths_among(arguments)))
    if named and "--update" not in arguments:
        sys.exit("To take in a new release, put --update before its name.")
    for path in map(Path, named):
        if not path.exists():
            sys.exit(f"There is no file {path}. Drag the ZIP into this window to get its path.")
        try:
            take_release(path)
        except OSError as error:
            sys.exit(f"{path.name} was not taken in: {error}\nYour work is as it was.")
    if not (ROOT / "my-work").exists() and json.loads((ROOT / ABOUT).read_bytes())["week"] > 1:
        print("If you have begun this course in another folder, README.md says how to go on there.")
    return ["--from", str(ROOT), *(one for one in arguments if one not in named)]


def main(arguments: "list[str]") -> int:
    """Set up, then hand the other arguments to pytest or to `cardkit lab`."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"cardkit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if (ROOT / ABOUT).exists():
        arguments = for_this_release(arguments)
    elif not (ROOT / "pyproject.toml").exists():
        sys.exit("start.py needs the rest of the cardkit folder. If it is a ZIP, unpack it first.")
    testing = arguments[:1] == ["test"]
    if not testing:
        require_work_to_update(arguments)
    try:
        set_up(testing)
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to finish setting up.")
    command = ["pytest", *arguments[1:]] if testing else ["cardkit", "lab", *arguments]
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program started here.
    return subprocess.call([str(PYTHON), "-m", *command], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
