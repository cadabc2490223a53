"""A project, from the work folder to the sheet, the pages and Gradescope."""

import json
import re
import zipfile

import pytest

from cardkit import check, progress
from cardkit.catalogue.courses import KIT
from cardkit.gradebook.desk.views import VIEWS
from cardkit.gradebook.gradescope import mark_submission
from tests.classes import DEAL, notebook, page, sheet, write, zipped
from tests.commands import copy_course, run
from tests.marks import Class, Tab
from tests.students import ROOT

WORKED = (ROOT / "solutions/trick.py").read_text(encoding="utf-8")
RIGHT = "\n# Name: Zoë\n" + WORKED.replace("Think of one", "<b>Pick</b> one")
ON_TOP = RIGHT.replace("top + table[chosen - 1] + bottom", "table[chosen - 1] + top + bottom")
ASKS = (
    "for _ in range(3):\n    while input('Column? ') not in ('1', '2', '3'):\n        print('No')"
)
ASKS = f"print('Welcome')\n{ASKS}"
WHO = ["--name", "Zoë", "--username", "z7"]


def marks(row):
    return [cell for column, cell in row.items() if column.startswith("trick_program.")]


@pytest.fixture
def work(new_student):
    copy_course(new_student, solutions=True)
    return new_student


def test_the_hand_in_is_the_assignments_and_is_marked_as_shown(work, capsys, tmp_path_factory):
    program = ON_TOP.replace("import random", "import random\nfrom words import HELLO")
    own = {
        "trick.py": program.replace("\n", "\r\n").encode("utf-8-sig"),
        "words.py": b"HELLO = open('hello.txt').read()",
        "hello.txt": b"Hello",
        "test_trick.py": b"from trick import deal\ndef test_it(): assert deal([])",
    }
    others = {"guess.py": "print(1)", "test_guess.py": "import guess", "trick (2).py": ASKS}
    write(work / "exercises", own | others)
    assert run("submit", "--part", "p1", *WHO) == 0
    told = capsys.readouterr().out
    assert "41 of 100 so far." in told and "Check this" not in told
    assert "trick_program." not in told and KIT.project("trick_program").milestones[0].title in told
    with zipfile.ZipFile(path := work / "z7_trick_project.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    printout = packed.pop("printout.html").decode()
    assert b"Username: z7" in packed.pop("readme.txt") and packed == own
    assert '<ol class="listing"><li></li><li># Name: Zoë</li>' in printout
    assert printout.count("Which column is your card in?") == 4 and "<b>" not in printout

    assert run("grade", path, "--out", out := tmp_path_factory.mktemp("out"), "--part", "P1") == 0
    assert marks(row := sheet(out)["z7"]) == ["18", "18", "0", "5"] and not row["remarks"]
    assert "<li></li><li># Name: Zoë</li>" in page(out, "z7") and "Its output" in page(out, "z7")


def test_the_paper_quiz_asks_about_one_of_a_programs_functions(tmp_path):
    write(tmp_path / "class", {"ann.py": (ROOT / "solutions/trick.py").read_text("utf-8")})
    assert run("grade", tmp_path / "class", "--out", tmp_path / "m", "--part", "P1") == 0
    assert run("quiz", tmp_path / "m", "--out", tmp_path / "q", "--exercise", "trick_program") == 0
    asked = (tmp_path / "q/students/ann.html").read_text("utf-8")
    assert asked.count("<li><p>") >= 3 and "The call is <code" in asked and "def " in asked


def test_the_form_says_that_the_tests_are_missing(work, capsys):
    write(work / "exercises", {"trick.py": ASKS, "test_guess.py": "import guess"})
    assert run("submit", "--part", "p1", *WHO) == 0
    assert "Your tests are missing. Save them as `test_trick.py`" in capsys.readouterr().out


def test_a_program_beside_the_workbooks_answers_none_of_them(work, capsys, tmp_path_factory):
    assert run("submit", "--part", "trick_project", *WHO) == 2
    assert "There is no `trick.py`" in capsys.readouterr().err
    write(work, {"exercises/trick.py": DEAL + ASKS})
    assert "0 of" in (before := progress().message) and "P1" not in before
    assert not check("exercises/trick.py") and "Next: `trick_program`" in progress().message
    assert run("submit", "--part", "trick", *WHO) == 0
    assert "0 of 100." in (told := capsys.readouterr().out) and "belongs to a project" in told
    assert "trick.py" not in zipfile.ZipFile(work / "z7_proj2.zip").namelist()

    out = tmp_path_factory.mktemp("out")
    assert run("grade", work, "--out", out / "workbooks", "--part", "trick") == 0
    assert "give --part trick_project" in capsys.readouterr().out
    assert [row["total"] for row in sheet(out / "workbooks").values()] == ["0"]
    (work / "exercises/trick.py").unlink()  # Now the only program is the kit's own solution.
    assert run("grade", work, "--out", out / "project", "--part", "trick_project") == 0
    assert [marks(row) for row in sheet(out / "project").values()] == [[""] * 4]


def test_a_messy_class(tmp_path):
    hand_ins = {
        "ann_101_50011_Trick.PY": ASKS.encode("utf-16"),
        "bob_102_50021_trick-1.py": "from asks import *",
        "bob_102_50022_asks-1.py": ASKS,
        "cy_103_50031_work.zip": zipped({"My work/a.py": ASKS, "My work/b.py": RIGHT}),
        "di_104_50041_trick.py.txt": f"# Di Núñez\n{ASKS}".encode("cp1252"),
        "ed_105_50051_P1_trick_project_workbook.ipynb": notebook("progress()"),
        "flo_106_50061_trick.py": f"{ASKS}\nimport os\nos._exit(0)",
        "gil_107_50071_trick.py": WORKED,
    }
    download = write(tmp_path, {"submissions.zip": zipped(hand_ins)}) / "submissions.zip"
    assert run("grade", download, "--out", out := tmp_path / "out", "--part", "trick_program") == 0
    rows = {name.split()[0]: row for name, row in sheet(out).items()}
    asks, blank = ["18", "0", "0", "0"], [""] * 4
    assert {name: marks(row) for name, row in rows.items()} == {
        **dict.fromkeys(["ann", "bob", "di"], asks),
        **dict.fromkeys(["cy", "ed", "flo"], blank),
        "gil": ["18", "18", "24", "5"],
    }
    assert "could be My work/a.py or My work/b.py" in rows["cy"]["remarks"]
    assert "trick.py is not among the files" in rows["ed"]["remarks"]
    assert "worked answer" in rows["gil"]["remarks"]


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"ann/trick.py": "print(1)", "bob/lab.py": "print(2)"}, ["ann", "bob"]),
        ({"trick.py": "print(1)", "guess.py": "print(2)", "hello.py": "print(3)"}, ["given"]),
    ],
)
def test_a_zip_of_programs_is_a_class_or_one_students(tmp_path, files, students):
    path = write(tmp_path, {"given.zip": zipped(files)}) / "given.zip"
    assert run("grade", path, "--out", tmp_path / "out", "--part", "P1") == 0
    assert list(sheet(tmp_path / "out")) == students


def test_gradescope_marks_a_project_and_a_workbook_by_one_rubric(tmp_path):
    write(tmp_path, {"r.toml": "[points]\ndeal_columns = 7\ntrick_program = 30"})
    options = ["--rubric", tmp_path / "r.toml", "--out", tmp_path / "a.zip"]
    assert run("export", "gradescope", *options) == 0
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "source")
    write(tmp_path, {"submission/02.ipynb": notebook(DEAL), "results/x": ""})

    def results():
        mark_submission(tmp_path)
        whole = json.loads((tmp_path / "results/results.json").read_bytes())
        return [test["score"] for test in whole["tests"]], whole["output"]

    scores, output = results()
    assert scores == [7, 0, 0, 0] and "No answer was found for: trick_program." in output
    write(tmp_path, {"submission/trick.py": ASKS})
    assert results() == ([7, 10, 0, 0], "Your hand-in has been received.")


def test_the_desk_comments_on_a_programs_line_and_settles_a_blank(tmp_path):
    class_ = Class(tmp_path, "[points]\ntrick_program = 30")
    class_.grade({"in/ann.py": ON_TOP, "in/bo.py": "import lacking"})
    tab, column = Tab(class_.out), "trick_program.collecting"
    anchor = re.findall(r'data-comments="(\w+-2)"', tab.of("ann", focus=column))[0]
    tab.do("comment", "ann", column=column, text="Nearly", deduction="+4", anchor=anchor)
    assert '<li># Name: Zoë<p class="note"' in page(class_.out, "ann")
    assert "Nearly" in tab.look(view="mistakes") and all(tab.look(view=view) for view in VIEWS)
    assert class_.export("ann", "bo") == {"ann": "24"}
    for blank in ("asking", "dealing", "collecting"):
        class_.type("bo", f"trick_program.{blank}", "5")
    assert class_.export("ann", "bo") == {"ann": "24", "bo": "15"}
    class_.grade({"in/ann.py": f"{ON_TOP}\nprint()"})
    assert class_.export("ann", "bo") == {"bo": "15"}
