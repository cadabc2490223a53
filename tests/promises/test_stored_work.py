"""What students and instructors stored with the release opens whole."""

import re
import zipfile

from cardkit import progress
from cardkit.course.catalogue import KIT
from cardkit.grading.gradebook.pages import printed
from cardkit.grading.gradebook.rubric import choose_rubric
from cardkit.grading.gradebook.writing import CourseText, digests
from cardkit.grading.hand_ins.documents import document_at
from cardkit.grading.hand_ins.items import file_item
from cardkit.grading.hand_ins.notebooks import read_notebook
from tests.classes import page, sheet, write
from tests.commands import run, snapshot
from tests.promises.release import unpack

TYPED = {
    "s1": {"deal_columns": "4", "format_board": "0", "style": "9", "total": "13"},
    "s2": {"count_red": "1", "style": "7.5", "total": "15", "seen by": "TA"},
    "s3": {"deal_columns": "2", "total": "4.5", "private remarks": "nearly"},
    "s4": {"total": "3"},
}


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


def test_no_output_of_a_released_workbook_is_printed_as_a_students(tmp_path):
    paths = list(unpack("work-folder.zip", tmp_path).glob("exercises/*.ipynb"))
    notebooks, text = (read_notebook(file_item(path)) for path in paths), CourseText(KIT)
    kinds = {kind for notebook in notebooks for kind, _ in printed(notebook, text)}
    assert kinds == {"heading", "code"}


def test_no_text_of_a_released_notebook_is_taken_for_a_students_writing(tmp_path):
    """On a failure, add the rows that it prints to cardkit/course/former_text.txt."""
    paths = [
        p for p in unpack("work-folder.zip", tmp_path).rglob("*.ipynb") if "solution" not in p.name
    ]
    text, rows = CourseText(KIT), set()
    for document in map(document_at, paths):
        cells = (document.cells[writing.cell][1] for writing in text.writing_in(document))
        rows |= {" ".join(sorted(digests(cell))) for cell in cells}
    print("\n".join(sorted(rows)))
    assert len(paths) > 20 and not rows
