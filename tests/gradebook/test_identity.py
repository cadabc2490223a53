"""A hand-in keeps its row from run to run, and no row changes its owner."""

import shutil

import pytest

from tests.classes import BOARD, DEAL, WRONG_DEAL, page, write, zipped
from tests.marks import Class

DECISION = "your decision"


@pytest.fixture
def class_(tmp_path):
    return Class(tmp_path)


def test_names_that_only_look_like_canvass_are_a_row_each_and_reach_no_id(class_):
    names = [f"project_2_2026100{n}_{who}" for n, who in enumerate(("ann", "bo", "cy"), 1)]
    class_.grade({f"in/{name}.py": DEAL for name in [*names, "hw_1_2_ann"]})
    assert sorted(class_.rows) == ["hw_1_2_ann", *names]
    assert class_.export_without_style("x", "y") == {}


def test_the_same_name_from_another_folder_is_a_second_row_until_they_are_joined(class_, capsys):
    class_.grade({"a/alex.py": WRONG_DEAL, "a/bo.py": DEAL}, "a")
    class_.type("alex", "style", "9")
    class_.grade({"b/alex.py": DEAL + BOARD, "b/cy.py": DEAL}, "b")
    assert class_.column("total") == {"alex": "9", "alex (b)": "10", "bo": "6", "cy": "6"}
    assert "alex: may be the same student as alex (b)" in capsys.readouterr().out
    assert class_.export_without_style("alex", "bo") == {"bo": "6"}

    class_.type("alex", DECISION, "same as alex (b)")
    assert (
        class_.export_without_style("alex") == {}
        and not (class_.out / "feedback/alex.html").exists()
    )
    assert class_.rows["alex (b)"]["remarks"] == "the work has changed since you marked style"
    class_.type("alex (b)", DECISION, "OK")
    assert class_.export_without_style("alex") == {"alex": "19"}
    class_.grade({}, "a", "b")
    assert "alex" not in class_.rows
    class_.grade({"a/alex.py": BOARD}, "a")
    assert "alex" in class_.rows and class_.export_without_style("alex") == {}


def test_namesakes_can_be_given_to_two_people(class_):
    class_.grade({"a/alex.py": DEAL, "b/alex.py": BOARD}, "a/alex.py", "b/alex.py")
    class_.type("alex (b)", DECISION, "alex2")
    assert class_.export_without_style("alex", "alex2") == {"alex": "6", "alex2": "4"}
    class_.grade({"c/alex.py": WRONG_DEAL}, "c/alex.py")
    assert class_.export_without_style("alex", "alex2") == {}


@pytest.mark.parametrize("copy", ["pat (1)", "pat(2)", "Pat - Copy", "pat copy 2"])
def test_a_second_copy_holds_the_first_back(class_, copy):
    class_.grade({"in/pat.py": BOARD, f"in/{copy}.py": DEAL})
    assert class_.export_without_style("pat") == {}
    class_.type("pat", DECISION, f"same as {copy}")
    assert class_.export_without_style("pat") == {"pat": "6"}


def test_one_canvas_id_is_one_row_whatever_its_name_and_however_it_comes(class_):
    class_.grade({"a/oldname_1_501_x.py": BOARD, "a/other_2_502_x.py": BOARD}, "a")
    class_.grade({"b/persona_1_503_x.py": DEAL, "b/other_2_502_x.py": BOARD}, "b")
    assert class_.column("total") == {"oldname": "6", "other": "4"}
    class_.grade({"persona_LATE_1_504_x.py": DEAL + BOARD}, "persona_LATE_1_504_x.py")
    assert class_.export_without_style("a", "b") == {"a": "10", "b": "4"} and len(class_.rows) == 2


def test_a_readme_that_names_another_is_held_until_it_is_settled(class_):
    class_.grade({"in/ed/x.py": DEAL, "in/ed/readme.txt": "Username: ff9", "in/bo.py": BOARD})
    assert "ff9" in class_.rows["ed"]["remarks"] and class_.export_without_style("ed", "ff9") == {}
    for answer, marks in (("ok", {"ed": "6"}), ("ff9 + ed", {"ed": "6", "ff9": "6"})):
        class_.type("ed", DECISION, answer)
        assert class_.export_without_style("ed", "ff9") == marks
    class_.type("ed", DECISION, "nobody")
    assert class_.export_without_style("ed", "ff9") == {} and list(class_.rows) == ["bo"]


def test_an_answer_that_names_no_row_is_refused_by_its_place(class_, capsys):
    class_.grade({"in/a.py": DEAL, "in/b.py": DEAL})
    class_.type("b", DECISION, "same as zed")
    class_.grade({})
    assert "Row 3 (b), column your decision: no other row is called zed" in capsys.readouterr().out


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_a_folder_that_is_moved_or_downloaded_again_keeps_its_rows(class_, how):
    class_.grade({f"in/{name}.py": f"# {name}\n{DEAL}" for name in "abcd"})
    class_.type("a", "style", "5")
    how(class_.top / "in", class_.top / "again")
    class_.grade({"again/d.py": BOARD}, "again")
    assert class_.column("total") == {"a": "11", "b": "6", "c": "6", "d": "4"}


def test_two_students_with_one_name_and_the_same_answer_stay_two(class_):
    class_.grade({"a/alex.py": DEAL, "a/bo.py": DEAL}, "a")
    class_.grade({"b/alex.py": DEAL, "b/cy.py": DEAL}, "b")
    assert len(class_.rows) == 4


def test_a_class_list_settles_names_and_shows_who_is_missing(class_, capsys):
    people = "Name,Username,Group\nAa Aa,aa1,\nBb Bb,bb2,Reds\nCc Cc,cc3,Reds\nDd Dd,dd4,\n"
    files = {"in/final/x.py": DEAL, "in/final/readme.txt": "Username: aa1", "in/reds.py": BOARD}
    write(class_.top, {"list.csv": people, "in/who.py": DEAL})
    class_.grade(files, options=["--class-list", class_.top / "list.csv"])
    told = capsys.readouterr().out
    assert "No hand-in from:\n  Dd Dd" in told and "who: nobody in the class matches who" in told
    (class_.top / "list.csv").unlink()
    assert class_.export_without_style("aa1", "bb2", "cc3", "dd4") == {
        "aa1": "6",
        "bb2": "4",
        "cc3": "4",
    }
    assert "Dd Dd" in (class_.out / "report.html").read_text(encoding="utf-8")
    assert "nobody in the class" not in page(class_.out, "who")


def test_canvas_downloads_of_one_student_each_reach_those_students(class_):
    for name, code in (("persona_1_501_x.py", DEAL), ("personb_2_502_x.py", BOARD)):
        class_.grade({"submissions.zip": zipped({name: code})}, "submissions.zip")
    assert class_.export_without_style("a", "b") == {"a": "6", "b": "4"}
