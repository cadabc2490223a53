"""What is typed into grades.csv becomes a decision, and the sheet, pages and export agree."""

import re
import shutil
import zipfile

import pytest

from cardkit.gradebook import store
from cardkit.gradebook.spreadsheets import could_become
from tests.classes import BOARD, DEAL, WRONG_DEAL, page, sheet, write
from tests.commands import run
from tests.marks import Class, Tab
from tests.promises.release import unpack

NAMES = ["jan12", "202600012345", "202600012346", "ann", "bo"]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    class_ = Class(tmp_path_factory.mktemp("decisions"))
    class_.grade(
        {f"in/{name}.py": (WRONG_DEAL if name == "bo" else DEAL) + BOARD for name in NAMES}
    )
    return class_.top


@pytest.fixture
def class_(marked, tmp_path):
    return Class(shutil.copytree(marked, tmp_path / "copy"))


def test_a_decision_says_who_what_why_and_about_which_work(class_):
    class_.type("bo", "style", "7")
    Tab(class_.out).do("mark", "bo", column="deal_columns", value=3, why="Nearly")
    typed, overruled = class_.log()
    assert (typed["via"], overruled["by"], overruled["at"][:2]) == ("grades.csv", "TA", "20")
    [[key, _, column, value]] = overruled["changes"]
    assert (column, value["text"], value["why"]) == ("deal_columns", "3", "Nearly")
    class_.grade({"in/bo.py": DEAL})
    assert "hand[:n]" in store.Store(class_.out).load(key, value["work"]).results[column].code


def test_rows_survive_what_excel_does_to_names(class_):
    rows = class_.rows
    for number, (name, shown) in enumerate(
        zip(NAMES, ["12-Jan", "2.026E+11", "2.026E+11"], strict=False)
    ):
        rows[name] |= {"student": shown, "style": str(number + 1)}
    class_.save(list(rows.values())[::-1])
    assert class_.export_without_style(*NAMES) == dict(
        zip(NAMES, ["11", "12", "13", "10", "4"], strict=True)
    )
    assert sorted(class_.rows) == sorted(NAMES)


def test_without_row_keys_a_date_is_still_known_and_two_alike_are_refused(class_, capsys):
    rows = {
        name: {k: v for k, v in row.items() if k != "row key"} for name, row in class_.rows.items()
    }
    rows["jan12"] |= {"student": "12-Jan", "style": "1"}
    class_.save(rows.values())
    assert class_.export("jan12") == {"jan12": "11"}
    for name in NAMES[1:3]:
        rows[name]["student"] = "2.026E+11"
    class_.save(rows.values())
    assert class_.grade({}) == 2 and "202600012345, 202600012346" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "cell", "could"),
    [
        ("jan12", "Jan-12", True),
        ("MAR3", "03.03.2026", True),
        ("sept2", "2-Sep", True),
        ("1-2", "02-Jan", True),
        ("007", "7", True),
        ("true", "TRUE", True),
        ("12e3", "1.20E+04", True),
        ("202612345678", "2,02612E+11", True),
        ("1234567890123456789", "1234567890123450000", True),
        ("202712345678", "2.026E+11", False),
        ("jan12", "13-Jan", False),
        ("jan12", "jan1", False),
        ("mar3", "mar4", False),
        ("mar3", "mar3-2", False),
        ("jan12", "jan12 (2)", False),
        ("s1", "s01", False),
    ],
)
def test_what_excel_may_make_of_a_name(name, cell, could):
    assert could_become(name, cell) is could


def test_columns_that_were_sorted_apart_are_refused(class_, capsys):
    rows = class_.rows
    rows["ann"]["row key"], rows["bo"]["row key"] = rows["bo"]["row key"], rows["ann"]["row key"]
    class_.save(rows.values())
    assert class_.grade({}) == 2 and "name of ann and the row key of bo" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("column", "cell", "why"),
    [
        ("style", "90", "is above 10"),
        ("deal_columns", "-1", "is below 0"),
        ("total", "21", "is above 20"),
        ("style", "7/10", "is not a number"),
    ],
)
def test_a_mark_outside_its_range_is_refused_by_row_and_column(class_, capsys, column, cell, why):
    class_.type("ann", column, cell)
    assert class_.export_without_style("ann", "bo") == {"bo": "4"}
    assert f"row 4 (ann), column {column}: {cell} {why}" in capsys.readouterr().out
    assert class_.rows["ann"][column] == cell and "no total yet" in page(class_.out, "ann")
    class_.type("ann", column, "")
    assert class_.export_without_style("ann") == {"ann": "10"}


@pytest.mark.parametrize("with_its_key", [True, False])
def test_a_row_copied_for_a_partner_is_added_up_afresh(class_, with_its_key):
    rows = class_.rows
    copy = rows["bo"] | {"student": "cy", "style": "8"} | ({} if with_its_key else {"row key": ""})
    for _ in range(2):  # Excel still has the sheet open, and saves it again.
        class_.save([copy, *rows.values()])
        assert class_.export_without_style("bo", "cy") == {"bo": "4", "cy": "12"}
    class_.type("cy", "style", "9")
    assert class_.export_without_style("cy") == {"cy": "13"} and "13 of 20" in page(
        class_.out, "cy"
    )


def test_an_export_brings_the_sheet_and_the_page_along_and_the_page_says_why(class_):
    class_.type("bo", "style", "8")
    class_.type("bo", "total", "15")
    class_.type("bo", "remarks", "See me <b>soon</b>")
    class_.type("bo", "private", "suspect")
    assert class_.export("bo") == {"bo": "15"} and class_.rows["bo"]["total"] == "15"
    text = page(class_.out, "bo")
    assert "15 of 20" in text and "See me &lt;b&gt;soon" in text and "suspect" not in text
    assert re.search(r"Sum</td>.*>12<", text) and "gave 15 in place of 12" in text
    with zipfile.ZipFile(class_.out / "canvas-feedback.zip") as packed:
        assert [packed.read(name).decode() for name in packed.namelist()] == [text]


def test_a_resubmission_flags_only_the_decisions_that_it_outdates(class_):
    class_.type("bo", "deal_columns", "2")
    class_.type("bo", "format_board", "3")
    class_.grade({"in/bo.py": DEAL + BOARD})
    assert class_.rows["bo"]["remarks"].endswith("has changed since you marked deal_columns")
    assert class_.export_without_style("bo") == {} and "may still change" in page(class_.out, "bo")
    class_.type("bo", "deal_columns", "")
    assert class_.export_without_style("bo") == {"bo": "9"}


def test_what_is_typed_into_an_old_copy_is_about_the_old_work(class_):
    old = class_.rows
    class_.grade({"in/bo.py": DEAL + BOARD})
    old["bo"]["style"] = "1"
    class_.save(old.values())
    assert class_.export("bo") == {}
    assert (class_.rows["bo"]["deal_columns"], class_.rows["bo"]["style"]) == ("6", "1")


def test_two_markers_copies_of_one_sheet_are_both_taken_in(class_):
    for student, copy in zip(("ann", "bo"), (class_.rows, class_.rows), strict=True):
        copy[student]["style"] = "5"
        class_.save(copy.values())
        marks = class_.export("ann", "bo")
    assert marks == {"ann": "15", "bo": "9"}


@pytest.mark.parametrize("title", ["Format Board", "FORMAT-BOARD", "Board"])
def test_an_overrule_outlives_a_new_title(class_, title):
    class_.type("ann", "format_board", "1")
    class_.export_without_style()
    rows = class_.rows.values()
    class_.save([{title if k == "format_board" else k: v for k, v in row.items()} for row in rows])
    assert class_.export_without_style("ann") == {"ann": "7"}


def test_a_typed_total_is_not_forgotten_when_the_row_once_adds_up_to_it(class_):
    for column, cell in (("total", "15"), ("style", "5"), ("style", "1")):
        class_.type("ann", column, cell)
        assert class_.export("ann") == {"ann": "15"}


def test_a_total_that_was_added_up_along_with_the_marks_decides_nothing(class_):
    class_.type("ann", "style", "5")
    class_.type("ann", "total", "15")
    class_.export()
    class_.type("ann", "style", "1")
    assert class_.export("ann") == {"ann": "11"}


def test_one_run_at_a_time_holds_the_folder(class_, capsys, monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_TO_WAIT", 0)
    before = class_.rows
    with store.holding(class_.out):
        assert class_.grade({"in/bo.py": DEAL}) == 2 == run("export", "canvas", class_.out, "x.csv")
    assert capsys.readouterr().err.count("Another run of cardkit is using") == 2
    assert class_.rows == before and class_.grade({}) == 0


def test_an_action_that_was_cut_off_as_it_was_saved_harms_no_other(class_):
    Tab(class_.out).do("mark", "ann", column="style", value=3)
    with (class_.out / ".cardkit/decisions.jsonl").open("ab") as log:
        log.write(b'{"at": "20')
    Tab(class_.out).do("mark", "bo", column="style", value=4)
    assert class_.export("ann", "bo") == {"ann": "13", "bo": "8"}


def test_a_deleted_sheet_comes_back_whole(class_):
    class_.type("ann", "style", "3")
    class_.export()
    (class_.out / "grades.csv").unlink()
    assert class_.export("ann") == {"ann": "13"} and class_.rows["ann"]["style"] == "3"


def test_moodle_gets_the_markers_words_and_no_students(class_):
    tab = Tab(class_.out)
    tab.do("comment", "bo", column="style", text="Name things", deduction=2)
    tab.do("remark", "bo", value="Good start.")
    tab.do("mark", "ann", column="style", value=9)
    header = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)"
    book = f"{header},Feedback comments\nParticipant 1,B B,bo@x.example,,20.00,-,\n"
    book += "Participant 2,A A,ann@x.example,,20.00,-,+1 for style\n"
    assert run("export", "moodle", class_.out, write(class_.top, {"m.csv": book}) / "m.csv") == 0
    bo, ann = sheet(class_.out, "moodle.csv", "Identifier").values()
    assert bo["Grade"] == "12" and "style (-2): Name things. Good start." in bo["Feedback comments"]
    assert ann["Feedback comments"] == "+1 for style"


def test_the_report_counts_every_failure_once(tmp_path):
    class_ = Class(tmp_path, "[points]\ndeal_columns = 1\nformat_board = 1\n")
    wrong = ["None", "[]", "hand", "hand[99]", "1 / 0", "nope", "print(hand)", "[hand] * 3"]
    both = "def deal_columns(hand): return {0}\ndef format_board(hand): return {0}\n"
    class_.grade({f"in/s{n}.py": both.format(body) for n, body in enumerate(wrong)})
    report = (class_.out / "report.html").read_text(encoding="utf-8")
    counts = re.findall(r'class="aside">(\d+) student', report)
    assert sum(map(int, counts)) == 16 and "16 answers failed" in report


def test_a_released_folder_turns_what_was_typed_into_decisions_once(new_student):
    out = unpack("results-folder.zip", new_student) / "marks"
    for _ in range(2):
        tab = Tab(out)
    assert tab.seen == 4 and sheet(out)["s3"]["private remarks"] == "nearly"
    assert run("grade", "in", "--out", out) == 0 and Tab(out).seen == 4
    assert not any("has changed" in row["remarks"] for row in sheet(out).values())


def test_the_remarks_of_a_format_1_sheet_reach_no_student_even_from_an_old_copy(new_student):
    out = unpack("results-folder.zip", new_student) / "marks"
    old = (out / "grades.csv").read_bytes()
    for text in (old, old + b"by mail,4,0,0,1,5,copied from s1,\r\n"):
        write(out, {"grades.csv": text})
        tab = Tab(out)
        assert "nearly" not in page(out, "s3") and sheet(out)["s3"]["private remarks"] == "nearly"
    assert (
        "copied" not in page(out, "by mail")
        and "copied" in sheet(out)["by mail"]["private remarks"]
    )
    tab.do("remark", "s3", value="nearly")
    Tab(out)
    assert "nearly" in page(out, "s3")


@pytest.mark.parametrize("added", ["", "Well done."])
def test_remarks_that_format_2_has_shown_become_private_again(new_student, monkeypatch, added):
    out = unpack("results-folder.zip", new_student) / "marks"
    with monkeypatch.context() as as_released:
        as_released.setattr(store, "FORMAT", 2)
        as_released.setattr("cardkit.gradebook.results_folder.withdraw_from_pages", lambda *_: None)
        as_released.setattr("cardkit.gradebook.old_formats.kept_private", lambda typed, _: typed)
        Tab(out).do("remark", "s3", value=f"nearly. {added}")
    assert "nearly" in page(out, "s3")
    Tab(out)
    assert "nearly" not in page(out, "s3") and added in page(out, "s3")
    assert sheet(out)["s3"]["private remarks"] == "nearly"
