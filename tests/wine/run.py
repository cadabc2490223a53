"""Set cardkit up on a Windows Python under Wine, and try it as students and markers would.

    python3 tests/wine/run.py FOLDER [PYTEST ARGUMENTS]

Needs Linux, git, wine and micromamba. FOLDER keeps the set-up for the next run. With further
arguments, it runs `start.py test` with those instead.
"""

import csv
import json
import os
import pty
import shutil
import subprocess
import sys
import termios
import tomllib
import zipfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath

ROOT = Path(__file__).resolve().parents[2]
# Python 3.11 reads a .pth file as cp1252 here, which garbles the é and cannot decode the Ł.
PYTHON, KIT = "python=3.11", "José Łukasz"
# A newer rpds needs a DLL that Wine 8 lacks.
CONSTRAINTS = "rpds-py==0.18.0\njsonschema==4.22.0\nreferencing==0.35.1\n"

RIGHT = "def deal_columns(hand):\n    print('♠')\n    return [hand[0::3], hand[1::3], hand[2::3]]\n"
WRONG = "def deal_columns(hand):\n    return [hand, [], []]\n"
ENDLESS = "def deal_columns(hand):\n    while True:\n        pass\n"
FATAL = "import os\ndef deal_columns(hand):\n    os._exit(0)\n"
STUCK_IN_C = "import itertools\ndef deal_columns(hand):\n    return sum(itertools.count())\n"
OWN_ANSWER = "def count_red(hand):\n    return sum(card.suit in 'DH' for card in hand)\n"
OWN_EXERCISES = f"""
import sys
from cardkit import cards
from cardkit.authoring import Case, Exercise, Lesson

print("Loading ♥")
print("Loading ♦", file=sys.stderr)

{OWN_ANSWER}

def hands(rng):
    return [Case(cards(text)) for text in ["2H", "2S", "", "2H 3D 4C"]]

COUNT_RED = Exercise(reference=count_red, cases=hands, hints=["Keep a count."])
LESSON = Lesson("91_colours", "91 Colours", [COUNT_RED])
"""
IN_A_KERNEL = """
import json
from nbclient import execute
from nbformat.v4 import new_code_cell, new_notebook

notebook = new_notebook(cells=[new_code_cell(text) for text in json.load(open("cells.json"))])
execute(notebook, cwd="exercises", allow_errors=True, startup_timeout=300, timeout=600)
json.dump([cell.outputs for cell in notebook.cells], open("outputs.json", "w"))
"""


class Windows:
    """A Wine prefix, a Python and a copy of this checkout, all in one folder."""

    def __init__(self, folder):
        self.folder, self.kit = folder, folder / KIT
        self.base = folder / "python/python.exe"
        self.python = self.kit / ".venv/Scripts/python.exe"
        self.cardkit = self.python.with_name("cardkit.exe")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")} | {
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d",
            "LC_ALL": "C.UTF-8",
            "PIP_CONSTRAINT": PureWindowsPath("Z:", folder, "constraints.txt").as_uri(),
        }

    def install(self):
        write(self.folder, {"constraints.txt": CONSTRAINTS})
        if (ready := self.folder / "ready").exists():
            return
        print("Installing Python for Windows ...", flush=True)
        options = ["--yes", "--quiet", "--platform", "win-64", "--channel", "conda-forge"]
        subprocess.run(
            ["micromamba", "create", "-p", self.base.parent, *options, PYTHON], check=True
        )
        shutil.rmtree(self.base.parent / "lib", ignore_errors=True)  # It would hide Lib.
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        ready.touch()

    def copy_checkout(self):
        for old in set(self.kit.glob("*")) - {self.kit / ".venv"}:
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in os.fsdecode(subprocess.check_output(command, cwd=ROOT)).split("\0"):
            if (source := ROOT / name).is_file() and not source.is_relative_to(self.folder):
                (self.kit / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, self.kit / name)

    def launch(self, command, cwd, keyboard, screen):
        return subprocess.Popen(
            ["wine", *command],
            cwd=cwd or self.folder,
            env=self.environment,
            stdin=keyboard,
            stdout=screen,
            stderr=subprocess.STDOUT,
        )

    def run(self, *command, cwd=None, console=False):
        """Return what a command printed. Wine turns a terminal into a Windows console."""
        ours, theirs = pty.openpty() if console else os.pipe()
        if console:
            termios.tcsetwinsize(theirs, (50, 200))
        process = self.launch(command, cwd, theirs if console else subprocess.DEVNULL, theirs)
        os.close(theirs)
        printed = b""
        with suppress(OSError):  # A terminal ends with an error.
            while chunk := os.read(ours, 65536):
                printed += chunk
        os.close(ours)
        text = printed.decode("utf-8" if console else "cp1252", "replace").strip()
        expect(f"the exit status of {command}, which printed\n{text}\n", process.wait(), 0)
        return text

    def start(self, *arguments):
        """Run start.py, showing what it prints, and return its exit status."""
        command = [self.base, "start.py", *arguments]
        with self.launch(command, self.kit, subprocess.DEVNULL, subprocess.PIPE) as process:
            for line in process.stdout:
                print(line.decode("cp1252", "replace").rstrip(), flush=True)
        return process.returncode


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def expect(what, got, wanted):
    if got != wanted:
        sys.exit(f"FAILED: {what}: got {got!r}, and not {wanted!r}")


def marks(results, column):
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row[column] for row in csv.DictReader(file)}


def the_install(windows, work):
    code = (
        "import cardkit, locale; print(locale.getencoding(), 'site-packages' in cardkit.__file__)"
    )
    expect("the install", windows.run(windows.python, "-c", code, cwd=work), "cp1252 True")
    expect(
        "a second start", "Installing" in windows.run(windows.base, f"{KIT}/start.py", "-h"), False
    )
    windows.run(windows.cardkit, "init", ".", cwd=work)
    copied = sorted(path.name for path in work.glob("exercises/*"))
    expect("the workbooks", copied, sorted(path.name for path in ROOT.glob("exercises/*.ipynb")))


def a_stale_environment_that_runs_start(windows, work):
    venv = windows.kit / ".venv"
    write(venv, {"cardkit-installed.txt": "stale", "kept.txt": ""})
    printed = windows.run(windows.python, windows.kit / "start.py", "test", "--version", cwd=work)
    expect("tracebacks from pip", printed.count("Traceback"), 0)
    expect("a file in .venv", (venv / "kept.txt").exists(), True)
    expect("the command", windows.run(windows.cardkit, "-h", cwd=work)[:14], "usage: cardkit")


def the_checker(windows, work):
    verdict = "print(check(deal_columns).status)\n"
    script = "from cardkit import check\n" + verdict.join([RIGHT, WRONG, ENDLESS, ""])
    write(work, {"try.py": script})
    printed = windows.run(windows.python, "try.py", cwd=work)
    expect("the verdicts", printed.splitlines(), ["passed", "failed", "failed"])


def fill_in(windows, work, lessons):
    windows.run(windows.cardkit, "init", ".", cwd=work)
    for path in ROOT.glob(f"solutions/{lessons}.ipynb"):
        shutil.copy(path, work / "exercises" / path.name.replace("_solution", "_workbook"))


def progress_and_accidents_in_a_kernel(windows, work):
    fill_in(windows, work, "01_*")
    cells = {
        "from cardkit import check, progress\nprogress()": "✓ all passed",
        f"{WRONG}check(deal_columns)": "Not yet",
        "progress()": "✗ deal_columns does not pass yet",
        "for number in range(200_000):\n    print('♠', number)": "♠ 199999",
        "prnt('♠')": "NameError",
    }
    write(work, {"cells.json": json.dumps(list(cells)), "kernel.py": IN_A_KERNEL})
    windows.run(windows.python, "kernel.py", cwd=work)
    outputs = json.loads((work / "outputs.json").read_bytes())
    for wanted, output in zip(cells.values(), map(str, outputs), strict=True):
        expect(f"{wanted!r} in {output:.2000}", wanted in output, True)
        expect(f"a short output for {wanted!r}", len(output) < 200_000, True)


def progress_at_a_console(windows, work):
    fill_in(windows, work, "*")
    write(work, {"try.py": "from cardkit import progress\nprint(progress())\n"})
    windows.run(windows.python, "try.py", cwd=work, console=True)
    printed = windows.run(windows.python, "-X", "utf8", "try.py", cwd=work)
    expect(f"the end of\n{printed}\n", printed.endswith("Well played!"), True)


def the_worked_answers_from_submit_to_grade(windows, work):
    fill_in(windows, work, "*")
    for game in ("trick", "blackjack", "eights"):
        who = ["--name", "Łukasz Żak", "--username", game]
        windows.run(windows.cardkit, "submit", "--part", game, *who, cwd=work)
        [packed] = work.glob(f"{game}_*.zip")
        with zipfile.ZipFile(packed) as archive:
            expect(
                "the name in the readme", "Łukasz Żak".encode() in archive.read("readme.txt"), True
            )
        windows.run(windows.cardkit, "grade", packed.name, "--part", game, "--out", game, cwd=work)
        rubric = tomllib.loads((work / game / "rubric.toml").read_text(encoding="utf-8"))
        for name, points in rubric["points"].items():
            expect(f"the mark for {name}", [*marks(work / game, name).values()], [f"{points:g}"])


def a_class_with_accidents(windows, work):
    answers = {"José": RIGHT, "李雷": WRONG, "ann": ENDLESS, "bo": FATAL, "cy": STUCK_IN_C}
    write(work / "class", {f"{name}.py": answer for name, answer in answers.items()})
    options = ["--part", "2", "--out", "marks", "--time-limit", "10"]
    windows.run(windows.cardkit, "grade", "class", *options, cwd=work)
    wanted = dict.fromkeys(answers, "0") | {"José": "1"}
    expect("the marks", marks(work / "marks", "deal_columns"), wanted)


def exercises_that_print_at_a_console(windows, work):
    code = "import sys; print(type(sys.stdout.buffer.raw).__name__)"
    stream = windows.run(windows.python, "-c", code, console=True)
    expect("a console", "_WindowsConsoleIO" in stream, True)
    write(work, {"cardkit_exercises.py": OWN_EXERCISES, "answer.py": OWN_ANSWER})
    submit = ["submit", "--part", "91", "--name", "Ann", "--username", "ann"]
    windows.run(windows.cardkit, *submit, cwd=work, console=True)
    grade = ["grade", "*.zip", "--part", "91", "--exercises", "cardkit_exercises.py"]
    windows.run(windows.cardkit, *grade, "--out", "marks", cwd=work, console=True)
    expect("the marks", marks(work / "marks", "count_red"), {"ann": "1"})


def an_edition_from_release_to_marks(windows, work):
    """The release's start.py sets up a Python of its own, from the release's wheel."""
    windows.run(windows.cardkit, "new", ".", cwd=work)
    for week in "12":
        windows.run(windows.cardkit, "release", "--week", week, "--out", f"{week}.zip", cwd=work)
    zipfile.ZipFile(work / "1.zip").extractall(work / "ann")
    [top] = work.glob("ann/*")
    cardkit = top / windows.cardkit.relative_to(windows.kit)
    windows.run(windows.base, "start.py", "-h", cwd=top)
    windows.run(cardkit, "init", "my-work", "--from", ".", cwd=top)
    windows.run(windows.base, "start.py", "--update", r"..\..\2.zip", "-h", cwd=top)
    printed = windows.run(cardkit, "init", "my-work", "--update", cwd=top)
    expect(f"a correction in\n{printed}\n", "00_welcome" in printed, True)
    write(top, {"my-work/answer.py": OWN_ANSWER})
    windows.run(cardkit, "submit", "--part", "colours", "--name", "A", "--username", "a", cwd=top)
    [packed] = top.glob("my-work/*.zip")
    grade = ["grade", packed.relative_to(work).as_posix(), "--part", "colours", "--out", "marks"]
    windows.run(windows.cardkit, *grade, cwd=work)
    expect("the marks", marks(work / "marks", "count_red"), {"a": "8"})


CHECKS = (
    the_install,
    a_stale_environment_that_runs_start,
    the_checker,
    progress_and_accidents_in_a_kernel,
    progress_at_a_console,
    exercises_that_print_at_a_console,
    a_class_with_accidents,
    the_worked_answers_from_submit_to_grade,
    an_edition_from_release_to_marks,
)


def main(arguments):
    if not arguments or arguments[0].startswith("-"):
        sys.exit(__doc__)
    if missing := [name for name in ("git", "wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"This needs {' and '.join(missing)} on the PATH.")
    windows = Windows(Path(arguments[0]).resolve())
    if any(windows.folder.glob("*")) and not (windows.folder / "constraints.txt").exists():
        sys.exit(f"{windows.folder} holds other files. Name a new folder.")
    windows.install()
    windows.copy_checkout()
    if arguments[1:]:
        sys.exit(windows.start("test", *arguments[1:]))
    expect("the exit status of start.py", windows.start("test", "--version"), 0)
    for check in CHECKS:
        (work := windows.kit / "Zoë's work 李" / check.__name__).mkdir(parents=True)
        check(windows, work)
        print("ok:", check.__name__.replace("_", " "), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
