import io
import json
import re
import time
import zipfile

import nbformat
import pytest

from cardkit import check, progress
from cardkit.catalogue.courses import KIT
from cardkit.catalogue.worked import worked_answer
from cardkit.hand_in import HandInForm
from tests.classes import BOARD, DEAL, notebook, page, sheet, write
from tests.commands import copy_course, run
from tests.students import ROOT, define

WHO = ["--name", "Zoë <b>", "--username", "z7"]
DEALING = "exercises/02_dealing_workbook.ipynb"


@pytest.fixture
def work(new_student):
    copy_course(new_student, solutions=True)
    return new_student


def solve(work, *answers):
    workbook = json.loads((ROOT / DEALING).read_bytes())
    for cell in workbook["cells"]:
        for answer in answers:
            if "".join(cell["source"]).startswith(answer[:14]):
                cell["source"] = answer
    write(work, {DEALING: json.dumps(workbook)})


def test_the_zip_is_what_the_assignment_asks_for_and_is_marked_as_shown(
    work, capsys, tmp_path_factory
):
    solve(
        work,
        f"{DEAL[:24]}    import mine\n    print('<script>')\n    return mine.deal(hand)\n",
        BOARD,
    )
    write(work, {"exercises/mine.py": DEAL.replace("deal_columns", "deal"), "diary.py": "x = 1"})
    before = (work / DEALING).read_bytes()
    assert run("submit", "--part", "trick", *WHO, "--partner", "p8", "--notes", "a\nName: b") == 0
    told = capsys.readouterr().out
    assert (
        "24 of 100." in told
        and "Check this" not in told
        and (work / DEALING).read_bytes() == before
    )
    with zipfile.ZipFile(work / "z7_proj2.zip") as archive:
        names = sorted(archive.namelist())
        assert [name[:2] for name in names[:4]] == ["01", "02", "03", "04"]
        assert names[4:] == ["mine.py", "printout.html", "readme.txt"]
        assert archive.read("readme.txt").decode().splitlines() == [
            *("Name: Zoë <b>", "Username: z7", "Partner: p8", "What does not work: -"),
            *("Extra credit: -", "Notes: a", "    Name: b"),
        ]
        signed = nbformat.reads(archive.read(names[1]).decode(), 4)
        nbformat.validate(signed)
        assert signed.cells[0].source.startswith("# Name: Zoë <b>\n# Username: z7")
        assert archive.read("mine.py").decode().startswith("# Name: Zoë")
        printout = archive.read("printout.html").decode()
        assert "mine.deal(hand)" in printout and "Not started." not in printout
        assert "<script" not in printout and "<b>" not in printout
    out = tmp_path_factory.mktemp("out")
    assert run("grade", work / "z7_proj2.zip", "--out", out, "--part", "trick") == 0
    assert (sheet(out)["z7"]["total"], sheet(out)["z7"]["remarks"]) == ("24", "partner: p8")


@pytest.mark.parametrize(
    ("saved", "warning"),
    [
        ([], "`deal_columns` passed in your notebook, but not in the saved files"),
        ([DEAL.replace("0::3", "::3")], "The saved `deal_columns` is not the code"),
        ([DEAL.replace("]]", "]]  # A comment.")], None),
    ],
)
def test_work_that_was_checked_but_not_saved_is_pointed_out(work, capsys, saved, warning):
    solve(work, *saved)
    assert check(define(DEAL, "deal_columns"))
    assert run("submit", "--part", 2, *WHO) == 0
    told = capsys.readouterr().out
    assert warning in told if warning else "Check this" not in told


def test_an_answer_with_all_its_marks_is_not_called_not_yet(work, capsys):
    deal = "def deal_columns(hand):\n    return [hand[:7], hand[7:14], hand[14:]]\n"
    play = worked_answer(ROOT / KIT.lesson_of["play_trick"].solution, "play_trick")[0]
    others = "from cardkit.trick import ask_column, collect_columns, format_board, print_welcome"
    write(work, {"exercises/03_collecting_workbook.ipynb": notebook(others, deal, play)})
    assert run("submit", "--part", "trick", *WHO) == 0
    assert re.search(r"play_trick +✓ Full marks +(\d+) of \1\n", capsys.readouterr().out)


def test_it_asks_for_what_is_missing_and_keeps_an_earlier_zip(work, monkeypatch):
    for notes in ("first", "second"):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"2\nZoë\nz7\n\nall\n\n{notes}\n"))
        assert run("submit") == 0
    for path, notes in (("earlier/z7_lesson02-1.zip", "first"), ("z7_lesson02.zip", "second")):
        readme = zipfile.Path(work / path, "readme.txt").read_text(encoding="utf-8")
        assert f"Notes: {notes}" in readme and "What does not work: all" in readme


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--part", 2, "--name", "Z", "--username", "../z"], "no spaces"),
        (["--part", 2, "--name", " ", "--username", "z"], "your name"),
        (["--part", 2], "Give it with --name"),
        (["--part", "poker", *WHO], "The parts are"),
        (["nowhere", "--part", 2, *WHO], "no folder nowhere"),
        (["--part", 2, *WHO], "02_dealing_workbook.ipynb` is cut off"),
    ],
)
def test_what_cannot_be_packed_is_named(work, capsys, monkeypatch, options, cause):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    write(work, {DEALING: "{"})
    assert run("submit", *options) == 2 and cause in capsys.readouterr().err
    assert not list(work.glob("*.zip"))


@pytest.mark.parametrize("platform", ["", "emscripten"])
def test_the_form_packs_from_inside_the_exercises_folder(work, monkeypatch, platform):
    solve(work, DEAL)
    monkeypatch.chdir(work / "exercises")
    form = HandInForm(2)
    form.press("Pack my hand-in")
    assert "Nothing was packed. Please give your name." in repr(form)
    form._fields["name"].value, form._fields["username"].value = "Zoë", "z7"
    if platform:  # A browser's Python has no processes.
        monkeypatch.setattr("sys.platform", platform)
    form.press("Pack my hand-in")
    assert "1 of 2." in repr(form) and (work / "z7_lesson02.zip").is_file()


def test_feedback_counts_cells_as_the_students_own_copy_does(work, capsys, tmp_path_factory):
    solve(work, DEAL)
    cells = json.loads((work / DEALING).read_bytes())["cells"]
    number = [cell["source"] for cell in cells].index(DEAL) + 1
    assert run("submit", "--part", "trick", *WHO) == 0
    assert run("grade", work / "z7_proj2.zip", "--out", out := tmp_path_factory.mktemp("out")) == 0
    assert f"02_dealing_workbook.ipynb, cell {number}" in page(out, "z7")
    assert "add --part trick" in capsys.readouterr().out
    assert run("grade", work / "z7_proj2.zip", "--out", out, "--part", "trick") == 0
    assert "add --part" not in capsys.readouterr().out


def test_an_answer_that_was_broken_and_saved_after_it_passed_is_to_be_checked_again(work, capsys):
    assert check(define(DEAL, "deal_columns"))
    time.sleep(0.05)  # A file's time is coarser than the clock's.
    solve(work, DEAL.replace("2::3", "1::3"))
    assert run("submit", "--part", 2, *WHO) == 0
    told = capsys.readouterr().out
    assert "Check it again" in told and "Save every workbook" not in told


def test_the_form_opens_with_the_last_values(work):
    def values(part):
        return [field.value for field in HandInForm(part)._fields.values()]

    assert run("submit", "--part", "trick", *WHO, "--partner", "p8", "--notes", "a\nName: b") == 0
    assert values("trick") == ["Zoë <b>", "z7", "p8", "", "", "a\nName: b"]
    assert values("blackjack") == ["Zoë <b>", "z7", "", "", "", ""]
    HandInForm("trick")._fields["partner"].value = "typed, and not packed"
    assert values("trick")[2] == "typed, and not packed"


READS = """def deal_columns(hand):
    n = int(open({!r}).read())
    return [hand[i::n] for i in range(n)]"""


@pytest.mark.parametrize(
    ("quoted", "path", "packed_as"),
    [
        ("n.txt", "exercises/n.txt", "n.txt"),
        ("data/n", "exercises/data/n", "data/n"),
        ("../n.txt", "n.txt", "n.txt"),
    ],
)
def test_a_data_file_is_packed_and_counts_everywhere(
    work, capsys, tmp_path_factory, quoted, path, packed_as
):
    solve(work, READS.format(quoted))
    write(work, {path: "3", "exercises/diary.txt": "Dear diary"})
    assert progress().message.startswith("1 of 34")
    assert run("submit", "--part", "2", *WHO) == 0 and "1 of 2." in capsys.readouterr().out
    with zipfile.ZipFile(work / "z7_lesson02.zip") as archive:
        assert archive.read(packed_as) == b"3" and len(archive.namelist()) == 4
    out = tmp_path_factory.mktemp("out")
    assert run("grade", work / "z7_lesson02.zip", "--out", out, "--part", "2") == 0
    assert sheet(out)["z7"]["deal_columns"] == "1"


def test_a_data_file_that_is_too_large_is_named(work, capsys):
    solve(work, READS.format("n.txt"))
    write(work, {"exercises/n.txt": b"3".ljust(20_000_001)})
    assert run("submit", "--part", "2", *WHO) == 0
    told = capsys.readouterr().out
    assert "`n.txt` is not packed" in told and "`n.txt` is not in the hand-in" in told
