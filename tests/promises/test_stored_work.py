"""What students and instructors stored with a release opens whole."""

import re
import zipfile

import pytest

from cardkit import progress
from cardkit.catalogue.courses import KIT
from cardkit.gradebook.pages import printed
from cardkit.gradebook.rubric import choose_rubric
from cardkit.gradebook.student_text import CourseText, digests
from cardkit.marking.hand_ins.documents import document_at
from cardkit.marking.hand_ins.items import file_item
from cardkit.marking.hand_ins.notebooks import read_notebook
from tests.classes import page, sheet, write
from tests.commands import run, snapshot
from tests.marks import Tab
from tests.promises.release import FIRST, SECOND, unpack

TYPED = {
    "s1": {"deal_columns": "4", "format_board": "0", "style": "9", "total": "13"},
    "s2": {"count_red": "1", "style": "7.5", "total": "15", "seen by": "TA"},
    "s3": {"deal_columns": "2", "total": "4.5", "private remarks": "nearly"},
    "s4": {"total": "3"},
}
# The marks in the second release's sheet: deal_columns, format_board, style, days late and total.
DECIDED = {
    "s1": ["2", "4", "8", "0", "14"],
    "s2": ["2", "4", "6", "0", "12"],
    "s3 (1)": ["6", "4", "10", "0", "20"],
    "s4": ["6", "4", "10", "1", "18"],
    "s6": ["6", "4", "4", "", "14"],
    "scan": ["0", "4", "3", "0", "7"],
}
WORKBOOKS = pytest.mark.parametrize(
    ("release", "name"), [(FIRST, "work-folder.zip"), (SECOND, "workbooks.zip")]
)


def test_a_work_folder_keeps_its_files_and_its_progress_and_can_be_handed_in(new_student):
    before = snapshot(unpack("work-folder.zip", new_student))
    assert run("init", ".") == 0 and before.items() <= snapshot(new_student).items()
    message = progress().message
    assert "✓ deal_columns passed" in message and "✗ format_board" in message
    assert run("submit", ".", "--part", "trick", "--name", "S", "--username", "s1") == 0
    with zipfile.ZipFile(new_student / "s1_proj2.zip") as packed:
        assert b"hand[0::3]" in packed.read("02_dealing_workbook.ipynb")
    kept = (new_student / "earlier/s1_proj2-1.zip").read_bytes()
    assert kept == before[new_student / "s1_proj2.zip"]


def test_a_games_rubric_asks_for_nothing_that_its_released_workbooks_lack(new_student):
    worked = unpack("worked-workbooks.zip", new_student).rglob("*.ipynb")
    defined = re.findall(
        r"(?:def|class) (\w+)", "".join(path.read_text("utf-8") for path in worked)
    )
    for game in ("trick", "blackjack", "eights"):
        assert choose_rubric(KIT, game, None).points.keys() <= set(defined)


def test_a_results_folder_keeps_what_was_typed_when_it_is_marked_again(new_student):
    marks = unpack("results-folder.zip", new_student) / "marks"
    assert run("grade", "in", "--out", marks) == 0
    rows = sheet(marks)
    assert {who: {key: rows[who][key] for key in cells} for who, cells in TYPED.items()} == TYPED
    assert len(rows) == len(TYPED) and "15 of 16.5" in page(marks, "s2")


def test_a_results_folder_is_exported_and_added_to_without_its_hand_ins(new_student):
    marks = unpack("results-folder.zip", new_student) / "marks"
    canvas = "Student,ID,SIS Login ID,Section,Week 3 (7)\nPoints Possible,,,,16.5\n"
    canvas += "A,1,s1,X,\nB,2,s2,X,\n"
    write(new_student, {"canvas.csv": canvas, "s5.py": "def deal_columns(hand): return 0"})
    assert run("export", "canvas", marks, "canvas.csv") == 0
    exported = sheet(marks, "canvas.csv", "Student")
    assert [exported[who]["Week 3 (7)"] for who in "AB"] == ["13", "15"]
    assert run("grade", "s5.py", "--out", marks) == 0
    assert [row["total"] for row in sheet(marks).values()] == ["13", "15", "4.5", "3", "0"]
    assert "fills column 1 before" in page(marks, "s3")


@pytest.mark.parametrize("is_marked_again", [False, True])
def test_the_decisions_of_a_desk_in_format_2_all_stand(new_student, is_marked_again):
    marks = unpack("results-folder.zip", new_student, SECOND) / "marks"
    log = (marks / ".cardkit/decisions.jsonl").read_bytes()
    if is_marked_again:
        assert run("grade", "in", "--out", marks) == 0
    tab, rows = Tab(marks), sheet(marks)
    assert {who: list(row.values())[1:6] for who, row in rows.items()} == DECIDED
    assert rows["s2"]["seen by"] == "TA"
    assert (marks / ".cardkit/decisions.jsonl").read_bytes() == log
    for words in ("Our wording misled", "Name this better", "n = len(hand)", "Come and see us."):
        assert words in page(marks, "s1")
    assert "+1</strong> Good notes" in page(marks, "s2") and "found this hard" in page(marks, "s2")
    assert "+def format_board" in tab.of("s6") and "Undo: Set format" in tab.look(view="history")

    people = "".join(f"S,{n},s{n},X,\n" for n in range(1, 7))
    write(new_student, {"canvas.csv": f"Student,ID,SIS Login ID,Section,Lab (7)\n{people}"})
    assert run("export", "canvas", marks, "canvas.csv") == 0
    exported = {id: row["Lab (7)"] for id, row in sheet(marks, "canvas.csv", "ID").items()}
    assert exported == {"1": "14", "2": "12", "3": "20", "4": "18", "5": "7"}


def test_remarks_of_format_1_that_the_second_release_showed_are_private_again(new_student):
    marks = unpack("converted-folder.zip", new_student, SECOND) / "marks"
    assert "nearly" in page(marks, "s3")
    header = "Identifier,Full name,Username,Grade,Maximum Grade,Feedback comments\n"
    write(new_student, {"w.csv": f"{header}Participant 3,S,s3,4.5,16.5,[Marking notes: nearly]\n"})
    Tab(marks).do("mark", "s3", column="style", value=0)
    assert run("export", "moodle", marks, "w.csv") == 0
    rows = sheet(marks)
    assert {who: {key: rows[who][key] for key in cells} for who, cells in TYPED.items()} == TYPED
    with zipfile.ZipFile(marks / "moodle-feedback.zip") as packed:
        (sent,) = (packed.read(name).decode() for name in packed.namelist())
    worksheet = (marks / "moodle.csv").read_text("utf-8")
    assert "Participant 3" in worksheet and "nearly" not in page(marks, "s3") + sent + worksheet


@WORKBOOKS
def test_no_output_of_a_released_workbook_is_printed_as_a_students(tmp_path, release, name):
    """On a failure, add the rows that it prints to cardkit/course/former_text.txt."""
    paths = list(unpack(name, tmp_path, release).glob("exercises/*.ipynb"))
    text, rows = CourseText(KIT), set()
    for notebook in (read_notebook(file_item(path)) for path in paths):
        shown = [piece for kind, piece in printed(notebook, text) if kind in ("output", "png")]
        rows |= {" ".join(sorted(digests(output))) for output in shown}
    print("\n".join(sorted(rows)))
    assert len(paths) == 10 and not rows


@WORKBOOKS
def test_no_text_of_a_released_notebook_is_taken_for_a_students_writing(tmp_path, release, name):
    """On a failure, add the rows that it prints to cardkit/course/former_text.txt."""
    notebooks = unpack(name, tmp_path, release).rglob("*.ipynb")
    paths = [path for path in notebooks if "solution" not in path.name]
    text, rows = CourseText(KIT), set()
    for document in map(document_at, paths):
        cells = (document.cells[writing.cell][1] for writing in text.writing_in(document))
        rows |= {" ".join(sorted(digests(cell))) for cell in cells}
    print("\n".join(sorted(rows)))
    assert len(paths) >= 10 and not rows
