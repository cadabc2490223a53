import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.gradebook import gradescope
from cardkit.gradebook.rubric import parse_rubric
from cardkit.marking.result import Result
from tests.classes import BOARD, DEAL, WRONG_DEAL, notebook, sheet, write, zipped
from tests.commands import run

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Dealing (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,2.00,(read only)
"Aa, Ñu",101,0001,aa@x.example,S1,7.50,,75.00
"Bb, Bb",102,0002,bb7,S1,,,
"Cc, Zoë",103,0003,cc,S1,,0.50,
"Dd, Dd",104,0004,dd,S1,,,
"Ee, Ee",105,0005,ee,S1,,1.50,
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,Ff Ff,ff@x.example,Submitted,,2.00,-
Participant 12,Ff Ff,ff2@x.example,Submitted,,2.00,-
Participant 101,=Gg,bb7@x.example,No submission,,2.00,-
"""
GERMAN = {"Identifier": "ID", "Participant ": "Teilnehmer/in", ",Grade,": ",Bewertung,"}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    top = tmp_path_factory.mktemp("export")
    files = {
        "aanu_101_5001_x.py": DEAL + BOARD,
        "bb7_proj2.zip": zipped({"x.py": DEAL, "readme.txt": "Username: bb7\nPartner: ee"}),
        "zoe_cc.py": BOARD,
        "dddd_104_5002_x.ipynb": "{",
        "stranger.py": DEAL,
        "Ff Ff_12_assignsubmission_file/x.py": DEAL + BOARD,
    }
    assert run("grade", write(top / "in", files), "--out", top / "out", "--part", 2) == 0
    return top / "out"


@pytest.fixture
def out(marked, tmp_path):
    return shutil.copytree(marked, tmp_path / "out")


def through_excel(text):
    cells = [line.replace(", ", "\0").split(",") for line in text.splitlines()]
    lines = [";".join(c.replace(".", ",") if c[:1].isdigit() else c for c in row) for row in cells]
    return "\r\n;;;\r\n".join(lines).replace("\0", ", ").replace('"', "") + "\r\n\r\n"


SAVED_AS = {
    "exported": str.encode,
    "excel": lambda text: through_excel(text).encode("utf-8-sig"),
    "windows": lambda text: through_excel(text).encode("cp1252"),
    "titled": lambda text: f"sep=,\nMy class\n{text}".encode("utf-16"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_canvas(out, capsys, saved_as):
    book = write(out.parent, {"book.csv": SAVED_AS[saved_as](CANVAS)}) / "book.csv"
    assert run("export", "canvas", out, book, "--column", "dealing") == 0
    rows = sheet(out, "canvas.csv", key="Student")
    assert {name.strip(): row["Dealing (8)"].replace(",", ".") for name, row in rows.items()} == {
        **{"": "Manual Posting", "Points Possible": "2.00"},
        **{"Aa, Ñu": "2", "Bb, Bb": "1", "Cc, Zoë": "1", "Ee, Ee": "1"},
    }
    assert rows["Aa, Ñu"]["SIS User ID"] == "0001" and book.read_bytes() == SAVED_AS[saved_as](
        CANVAS
    )
    told = capsys.readouterr().out
    for words in (
        "4 of 5",
        "  stranger",
        "  Ff Ff",
        "dddd_104_5002_x (unreadable",
        "Cc, Zoë (0",
        "also counts for partner Ee, Ee",
    ):
        assert words in told


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("words", [{}, GERMAN])
def test_moodle_in_any_language(out, saved_as, words):
    text = MOODLE
    for english, other in words.items():
        text = text.replace(english, other)
    book = write(out.parent, {"book.csv": SAVED_AS[saved_as](text)}) / "book.csv"
    assert run("export", "moodle", out, book) == 0
    rows = [list(row.values()) for row in sheet(out, "moodle.csv", key="Email address").values()]
    assert [(row[1], row[4], row[6]) for row in rows] == [
        ("Ff Ff", "2", "-"),
        ("'=Gg", "1", "-"),
    ]


def test_a_row_that_is_held_back_is_not_in_the_file_and_its_old_mark_is_named(out, capsys):
    write(out, {"book.csv": CANVAS.replace("dd,S1,,,", "dd,S1,,1.75,")})
    assert run("export", "canvas", out, out / "book.csv", "--column", "Dealing") == 0
    assert "104" not in sheet(out, "canvas.csv", key="ID")
    assert "the gradebook already has:\n  Dd, Dd (1.75)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ("[by_hand]\nstyle = 1\n", "not yet marked by hand for style"),
        ("[extra_credit]\nparse_column = 1\n", "parse_column has no mark"),
    ],
)
def test_a_half_marked_row_is_not_exported(out, capsys, added, cause):
    write(out, {"rubric.toml": f"[points]\ndeal_columns = 2\n{added}", "book.csv": CANVAS})
    assert run("export", "canvas", out, out / "book.csv", "--column", "Dealing") == 0
    assert list(sheet(out, "canvas.csv", key="ID")) == [""] and cause in capsys.readouterr().out


def test_moodles_worksheet_is_to_go_before_its_feedback(out, capsys):
    assert run("export", "moodle", out, write(out, {"book.csv": MOODLE}) / "book.csv") == 0
    told = capsys.readouterr().out
    assert told.index("Upload the worksheet FIRST") < told.index("upload the ZIP")


def test_a_typed_mark_is_exported_without_marking_again_and_can_be_scaled(out, capsys):
    text = (out / "grades.csv").read_text(encoding="utf-8")
    write(out, {"grades.csv": text.replace("5002_x,0,0", "5002_x,0.5,0"), "book.csv": CANVAS})
    assert run("export", "canvas", out, out / "book.csv", "--column", "Quiz") == 0
    assert "out of 2, and the file's column is out of 10" in capsys.readouterr().out
    assert run("export", "canvas", out, out / "book.csv", "--column", "Quiz", "--scale") == 0
    assert sheet(out, "canvas.csv", key="ID")["104"]["Quiz (7)"] == "2.5"
    assert (out / "earlier/canvas-1.csv").is_file()


@pytest.mark.parametrize(
    ("system", "book", "options", "cause"),
    [
        ("canvas", CANVAS, [], "one of these: 'Quiz (7)', 'Dealing (8)'"),
        ("canvas", CANVAS, ["--column", "Lab"], "no one column 'Lab'"),
        ("canvas", CANVAS, ["--column", "Quiz", "--out", "book.csv"], "already there"),
        ("canvas", CANVAS.replace('"', ""), ["--column", "Quiz"], "more cells than the header"),
        ("canvas", MOODLE, [], "Canvas gradebook"),
        ("canvas", zipped({"xl/workbook.xml": ""}), [], "Save it as CSV"),
        ("moodle", CANVAS, [], "Moodle grading worksheet"),
        ("moodle", MOODLE.replace("2.00", "1.00"), [], "Add --scale"),
    ],
)
def test_what_cannot_be_filled_in_is_named(out, monkeypatch, capsys, system, book, options, cause):
    monkeypatch.chdir(write(out.parent, {"book.csv": book}))
    assert run("export", system, out, "book.csv", *options) == 2
    assert cause in capsys.readouterr().err and not (out / f"{system}.csv").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts need bash")
def test_the_autograder_runs_in_gradescopes_layout(tmp_path):
    root = tmp_path / "autograder"
    assert run("export", "gradescope", "--part", "trick", "--out", tmp_path / "a.zip") == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert archive.read(script).startswith(b"#!")
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
    Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)
    dies = "import os\ndef parse_column(text): os._exit(0)"
    write(root / "submission", {"a.ipynb": notebook(WRONG_DEAL, BOARD, dies), "b.ipynb": "{"})

    def results():
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
        subprocess.run(["./run_autograder"], cwd=root, env={"PATH": path}, capture_output=True)
        return json.loads((root / "results/results.json").read_bytes())

    whole = results()
    tests = {test["name"]: test for test in whole["tests"]}
    assert {name: test["score"] for name, test in tests.items() if test["score"]} == {
        "format_board": 10
    }
    assert sum(test["max_score"] for test in tests.values()) == 100 and "b.ipynb" in whole["output"]
    assert (tests["deal_columns"]["status"], tests["deal_columns"]["output"][:8]) == (
        "failed",
        "Not yet.",
    )
    assert {test["visibility"] for test in tests.values()} == {"after_published"}
    seed = json.loads((root / "source/settings.json").read_bytes())["seed"]
    assert str(seed) not in json.dumps(whole)
    # It must be the copy inside the ZIP that marks, and its failure must not look like a pass.
    write(root / "source", {"cardkit/common/usage.py": "raise SystemExit(1)"})
    assert results()["score"] == 0


LATE = "[points]\ndeal_columns = 6\nformat_board = 4\n[late]\ndeadline = 2026-10-01 17:00\n"
LATE += "percent_a_day = 10\n"


def test_each_autograder_has_a_seed_of_its_own_and_a_deadline_needs_a_zone(new_student, capsys):
    seeds = {1}
    for name in ("a.zip", "b.zip"):
        assert run("export", "gradescope", "--part", 2, "--out", name) == 0
        seeds.add(json.loads(zipfile.Path(name, "settings.json").read_bytes())["seed"])
    assert len(seeds) == 3
    write(new_student, {"r.toml": LATE})
    assert run("export", "gradescope", "--rubric", "r.toml") == 2
    assert "timezone = " in capsys.readouterr().err


@pytest.mark.parametrize(
    ("came", "user", "score"),
    [
        ("01T07:59", {}, 6),
        ("02T08:01", {}, 4.8),
        ("02T08:01", {"email": "dd@x.example"}, 5.4),
        ("02T08:01", {"assignment": {"due_date": "2026-10-03T08:00:00.000000-07:00"}}, 6),
    ],
)
def test_gradescope_takes_the_penalty_and_gives_an_unchecked_answer_no_score(came, user, score):
    text = f'{LATE}timezone = "Europe/Berlin"\n[extensions]\ndd = 1\n'
    results = {"deal_columns": Result("passed", private_text="CLASSIFIED")}
    results["format_board"] = Result("not checked")
    metadata = {"created_at": f"2026-10-{came}:00.365935-07:00", "users": [user]}
    whole = gradescope.report(parse_rubric(text, "r.toml", KIT), results, [], metadata, "visible")
    assert whole["score"] == score and "CLASSIFIED" not in json.dumps(whole)
    assert not whole["tests"][1].keys() & {"score", "status"}
    assert "not final. Still to be marked by hand: format_board" in whole["output"]
