"""What `cardkit release` writes, what it refuses, and how start.py takes a release in."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

import start
from tests.classes import write
from tests.commands import run, snapshot
from tests.release.editions.folders import (
    HEARTS,
    RIGHT,
    SOLUTION,
    everything_in,
    plan_of,
    reword,
    write_notebook,
)
from tests.test_start import Computer, place

REFERENCE = 'return sum(card.suit in "DH" for card in hand)'
STUDENT = f"""
from cardkit import check, hint, progress, puzzle, solution
import cardkit
print(cardkit.__file__)
{HEARTS}
print(check(count_red).message)
{RIGHT}
for report in check(count_red), progress(), solution(count_red), solution("ask_column"):
    print(report.message)
print(type(puzzle("ask_column")).__name__, type(puzzle(count_red)).__name__)
"""


def test_a_whole_release_withholds_the_answers_and_works_by_itself(edition, tmp_path):
    reword(
        edition / "cardkit_exercises.py", REFERENCE, "return (tell_tale := 0) + " + REFERENCE[7:]
    )
    reword(edition / SOLUTION, "    count = 0", "    count = give_away = 0")
    write_notebook(edition / "notebooks/11_colours.ipynb", "![](red.png)", ">>> print(6 * 7)")
    write(edition, {"notebooks/red.png": b"red", "notebooks/answers.txt": "secret_notes"})
    reword(
        edition / "colours.toml",
        "[by_hand]",
        "[late]\ndeadline = 2027-01-01T12:00\n[extensions]\ns0417 = 2027-02-01T12:00\n[by_hand]",
    )
    assert run("release", "--week", 2, "--out", "a.zip") == 0

    files = dict(everything_in((edition / "a.zip").read_bytes(), "a.zip"))
    assert any(name.endswith(".whl/cardkit/checker/case.py") for name in files)
    secrets = [b"tell_tale", b"give_away", b"secret_notes", b"s0417", b"03_collecting.ipynb)"]
    assert [(name, one) for name, data in files.items() for one in secrets if one in data] == []
    assert [name.partition("course/")[2] for name in files if name.endswith(".ipynb")] == [
        "notebooks/00_welcome.ipynb",
        "notebooks/01_input_loop.ipynb",
        "exercises/01_input_loop_workbook.ipynb",
        "notebooks/02_dealing.ipynb",
        "exercises/02_dealing_workbook.ipynb",
        "notebooks/11_colours.ipynb",
        "exercises/11_colours_workbook.ipynb",
    ]
    top = "a.zip/programming-with-cards/"
    assert b'"42\\n"' in files[f"{top}course/notebooks/11_colours.ipynb"]

    zipfile.ZipFile(edition / "a.zip").extractall(tmp_path)
    zipfile.ZipFile(next(tmp_path.glob("*/kit/*.whl"))).extractall(kit := tmp_path / "wheel")

    def python(*arguments, cwd):
        environment = os.environ | {"PYTHONPATH": str(kit), "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=cwd, env=environment, encoding="utf-8")

    python("-m", "cardkit", "init", "work", "--from", "programming-with-cards", cwd=tmp_path)
    assert (tmp_path / "work/notebooks/red.png").read_bytes() == b"red"
    said = python(write(tmp_path, {"student.py": STUDENT}) / "student.py", cwd=tmp_path / "work")
    for words in (str(kit), "only the hearts", "1 of 7 exercises", "not handed out", "def ask_col"):
        assert words in said
    assert said.endswith("Puzzle Report\n") and "03 Collecting" not in said


@pytest.mark.parametrize(
    "cell",
    [
        "```python\nfor card in hand:  # Each.\n```\n```\n" + REFERENCE.replace('"', "'") + "\n```",
        ">>> def f(hand):\n  count = 0\n  for card in hand:\n    if card.suit in ['D', 'H']:\n"
        "      count += 1\n  return count",
        f">>> print({REFERENCE[::-1]!r}[::-1])",
    ],
    ids=["text", "worked answer", "output"],
)
def test_a_lesson_that_shows_a_withheld_answer_is_refused(edition, capsys, cell):
    write_notebook(edition / "notebooks/11_colours.ipynb", cell)
    plan_of(edition, "weeks = [11]")
    assert run("release") == 2 and not (edition / "releases").exists()
    assert "notebooks/11_colours.ipynb would give away the" in capsys.readouterr().err
    plan_of(edition, 'weeks = [11]\npublic = ["count_red"]')
    assert run("init", "work") == 0


def test_a_helper_of_the_reference_may_be_given_to_students(edition):
    helper = 'def is_red(card):\n    return card.suit == "D" or card.suit == "H"\n'
    reword(own := edition / "cardkit_exercises.py", REFERENCE, "return sum(map(is_red, hand))")
    reword(own, "def hands(", f"{helper}\n\ndef hands(")
    write_notebook(edition / "notebooks/11_colours.ipynb", f">>> {helper}")
    assert run("init", "work") == 0


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (SOLUTION, "count += 1", "count += 2", "The worked answer for count_red in"),
        (SOLUTION, "progress()", "1 / 0", "does not run to its end"),
        ("cardkit_exercises.py", '== "H"', 'in "HD"', "hearts-only of count_red is never"),
        (SOLUTION, "    return count", "    return 0 if len(hand) == 30 else count", "not marking"),
    ],
)
def test_an_edition_at_fault_is_not_released(edition, capsys, file, old, new, cause):
    secret = "    yield Case(new_hand(30, seed=1), secret=True)\n    for size in"
    reword(edition / "cardkit_exercises.py", "    for size in", secret)
    reword(edition / file, old, new)
    assert run("release", "--week", 2) == 2 and cause in capsys.readouterr().err
    assert not (edition / "releases").exists()


def test_a_later_week_need_not_be_ready(edition, capsys):
    (edition / SOLUTION).unlink()
    assert run("release", "--week", 1) == 0
    assert run("release", "--week", 2) == 2 and f"no {SOLUTION}" in capsys.readouterr().err


def test_only_a_release_is_written_over(edition, capsys):
    plan_of(edition, "weeks = [1, 2]")
    write(edition, {"mine.zip": "mine"})
    for options in (["--out", "mine.zip"], ["--as", "folder", "--out", "."], ["--week", 3]):
        before = snapshot(edition)
        assert run("release", *options) == 2 and snapshot(edition) == before
    assert run("site", "site") == 2 and "release --as site" in capsys.readouterr().err

    write(edition, {"git/.gitignore": "*.bak"})
    assert run("release", "--as", "folder", "--out", "git") == 0
    assert (edition / "git/.gitignore").read_bytes().startswith(b"*.bak\n.venv/\nmy-work/\n")
    first = snapshot(write(edition / "git", {".git/HEAD": "x", "syllabus.md": "x"}))
    assert run("release", "--as", "folder", "--out", "git") == 0
    assert snapshot(edition / "git") == first
    assert run("release", "--as", "folder", "--out", "git", "--week", 1) == 0
    assert {path.name for path in first.keys() - snapshot(edition / "git").keys()} == {
        "02_dealing.ipynb",
        "02_dealing_workbook.ipynb",
    }
    assert "the last release went up to week 2" in capsys.readouterr().out
    reword(edition / "course.toml", "CS 1", "CS 2")
    assert run("release") == 0 and 'the title was "CS 1"' in capsys.readouterr().out


def test_start_py_takes_in_a_newer_release_of_the_same_course(edition, tmp_path, monkeypatch):
    def released(week, day, title="CS 1"):
        monkeypatch.setattr(
            "cardkit.release.editions.staging.History.now", lambda: f"2027-01-0{day}"
        )
        write(edition, {"course.toml": f'title = "{title}"\nweeks = [1, 2]'})
        assert run("release", "--week", week, "--out", path := edition / f"{day}.zip") == 0
        return str(path)

    first, second, other = released(1, 1), released(2, 2), released(2, 3, "CS 2")
    back = released(1, 4)
    assert run("init", work := tmp_path / "work", "--from", second) == 0
    assert run("init", work, "--from", back, "--update") == 2
    zipfile.ZipFile(first).extractall(tmp_path)
    place(monkeypatch, root := tmp_path / "cs-1")
    monkeypatch.setattr(start.subprocess, "call", (computer := Computer()).call)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    assert computer.start() == ["venv", "libraries", "kit", lab := f"cardkit lab --from {root}"]

    write(root, {"course/notebooks/mine.ipynb": "worked here", "cut.zip": b"PK"})
    assert computer.start("--update", second) == [f"{lab} --update"]
    assert json.loads((root / start.ABOUT).read_bytes())["week"] == 2
    assert (root / "course/notebooks/02_dealing.ipynb").exists()
    assert len(list(root.glob("earlier/*/course/notebooks/mine.ipynb"))) == 1

    zipfile.ZipFile(released(2, 5)).extractall(unpacked := tmp_path / "downloads")
    downloaded = snapshot(unpacked)
    assert computer.start("--update", str(unpacked / "cs-1")) == [f"{lab} --update"]
    assert json.loads((root / start.ABOUT).read_bytes())["made"] == "2027-01-05"
    assert computer.start("--update", str(work)) == [f"{lab} --update {work}"]
    assert snapshot(unpacked) == downloaded

    before = snapshot(root)
    computer.start("--update", str(unpacked))
    refused = {
        first: "is older",
        back: "is older",
        other: "is of 'CS 2'",
        "none.zip": "There is no file",
        "my-wrok": "neither a release nor a folder with your work",
        str(root / "kit"): "neither a release nor",
    }
    for path, cause in (refused | {str(root / "cut.zip"): "cannot be unpacked"}).items():
        with pytest.raises(SystemExit, match=cause):
            computer.start("--update", path)
    assert snapshot(root) == before
