"""The desk and the class as a whole: its table, whose work is whose, exports, and other runs."""

import base64
import re
import zipfile

import pytest

from cardkit.common.usage import UsageError
from cardkit.gradebook import grade, results_folder
from cardkit.gradebook.desk.actions import OutOfDateError
from cardkit.gradebook.store import holding
from tests.classes import BOARD, DEAL, WRONG_DEAL, page, sheet
from tests.marks import Class, Tab

BOOK = """Student,ID,SIS Login ID,Section,Week 3 (7)
"Ames, Ann",1,ann,S,3
"Best, Bo",2,bo,S,
"Lee, Sam",3,sl1,S,
"Lee, Sam",4,sl2,S,
"Young, Cy",5,cy9,S,
"""


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    class_ = Class(tmp_path_factory.mktemp("class"))
    files = {"in/ann/a.py": DEAL + BOARD, "in/ann/readme.txt": "Username: ann\nPartner: Sam Lee"}
    class_.grade(files | {"in/bo/a.py": WRONG_DEAL + BOARD, "in/cy/a.py": BOARD + DEAL})
    tab = Tab(class_.out)
    for student, mark in (("ann", 5), ("cy", 9)):
        tab.do("mark", student, column="style", value=mark)
    return class_.top


def choose(tab, book=BOOK):
    contents = base64.b64encode(book.encode("utf-16")).decode()
    tab.do("choose_gradebook", system="canvas", file="book.csv", contents=contents)
    return tab.look(view="export")


@pytest.mark.parametrize(
    ("query", "students"),
    [
        ({"sort": "-"}, "cy bo ann"),
        ({"sort": "style"}, "ann cy bo"),
        ({"sort": "-style"}, "cy ann bo"),
        ({"sort": "total", "show": "marked"}, "ann cy"),
        ({"show": "waiting"}, "bo"),
        ({"show": "lost:deal_columns"}, "bo"),
        ({"find": "sam lee"}, "ann"),
        ({"find": "sam lee", "hide": "1"}, ""),
    ],
)
def test_the_table_is_sorted_and_filtered(tab, query, students):
    html = tab.look(view="class", **query)
    assert re.findall(r'<th scope="row"><a [^>]*>(.*?)<', html) == students.split()
    assert "2 of 3 marked" in html


def test_the_desk_steps_through_what_the_table_showed_while_its_marks_change(tab):
    tab.look(view="class", show="marked", sort="-style")
    tab.do("mark", "cy", column="style", value="")
    html = tab.of("cy", show="marked", sort="-style")
    following = re.search(r'student=(\w+)" data-key="j"', html)[1]
    assert (
        tab.tickets["ann"].startswith(following) and "1 of 2<" in html and "1 of 3 marked" in html
    )


def test_an_export_is_shown_first_and_is_written_only_as_it_was_shown(class_, tab):
    html = choose(tab)
    held, sent = (re.search(rf'(?s)id="{id}".*?</table>', html)[0] for id in ("held", "sent"))
    assert "not yet marked by hand for style" in held and "nobody in the class matches cy" in held
    assert re.findall(r"(Ames, Ann).*>(3)<.*<b>(15)<", sent) and sent.count("<tr>") == 2
    plan = re.search(r'name="plan" value="(\w+)"', html)[1]
    tab.do("mark", "bo", column="style", value=1)
    with pytest.raises(OutOfDateError, match="marks have changed"):
        tab.do("write_export", plan=plan)
    assert not (class_.out / "canvas.csv").exists()
    tab.do("write_export", plan=re.search(r'"plan" value="(\w+)"', tab.look(view="export"))[1])
    rows = sheet(class_.out, "canvas.csv", "SIS Login ID")
    assert {who: row["Week 3 (7)"] for who, row in rows.items()} == {"ann": "15", "bo": "5"}
    assert zipfile.Path(class_.out / "canvas-feedback.zip", "bo.html").read_text("utf-8") == page(
        class_.out, "bo"
    )
    with pytest.raises(UsageError, match=r"book\.csv"):
        choose(tab, "no,gradebook")
    assert "Ames, Ann" in tab.look(view="export")


def test_without_a_class_list_the_desk_settles_what_an_export_could_not(class_, tab):
    assert "no class list to check" in tab.do("settle", "bo", value="bo")
    assert "cy9" not in class_.export("ann", "bo", "cy9")
    assert "nobody in the class matches cy" in tab.look(view="settle")
    with pytest.raises(UsageError, match="nobody in the class matches cy8"):
        tab.do("settle", "cy", value="cy8")
    assert "not settled yet" in tab.do("settle", "cy", choice="ok")
    assert tab.do("settle", "cy", value="cy9") == "Settled"
    assert class_.export("ann", "bo", "cy9")["cy9"] == "19"


def test_one_of_two_partners_with_the_same_name_can_be_chosen(class_, tab):
    choose(tab)
    offered = re.findall(r'value="([^"]*)">(?:The partner is|It is by) ', tab.look(view="settle"))
    assert offered == ["ann + sl1", "ann + sl2", "cy9"]
    with pytest.raises(UsageError, match="several people match Sam Lee"):
        tab.do("settle", "ann", value="ann + Sam Lee")
    tab.do("settle", "ann", choice=offered[1])
    assert class_.export("ann", "sl1", "sl2") == {"ann": "15", "sl2": "15"}


def test_a_mark_is_saved_while_another_command_has_the_folder(class_, tab):
    with holding(class_.out):
        tab.do("mark", "bo", column="style", value=4)
        assert "3 of 3 marked" in tab.look() and class_.rows["bo"]["style"] == ""
    assert "Another run" not in tab.look() and class_.rows["bo"]["style"] == "4"


def test_marks_that_are_saved_during_grade_reach_its_sheet(class_, tab, monkeypatch):
    def run_marking(*arguments, real=grade.run_marking):
        real(*arguments)
        assert "return [hand[:n]" in re.sub("<[^>]*>", "", tab.of("bo"))
        tab.do("mark", "ann", column="style", value=1)
        tab.do("mark", "bo", column="style", value=2)

    monkeypatch.setattr(grade, "run_marking", run_marking)
    assert class_.grade({"in/bo/a.py": DEAL + BOARD}) == 0
    assert class_.column("style") == {"ann": "1", "bo": "2", "cy": "9"}
    assert "has changed" in class_.rows["bo"]["remarks"]


def test_two_desks_keep_up_with_each_other_one_row_at_a_time(class_, tab, monkeypatch):
    other, built = Tab(class_.out), []
    tab.look()

    def build_row(entry, *more, real=results_folder.build_row):
        built.append(entry.label)
        return real(entry, *more)

    monkeypatch.setattr(results_folder, "build_row", build_row)
    other.do("mark", "bo", column="style", value=4)
    assert "3 of 3 marked" in tab.of("ann")
    tab.do("comment", "cy", column="style", text="Names", deduction=1)
    assert built == ["bo", "bo", "cy"] and class_.column("style") == {
        "ann": "5",
        "bo": "4",
        "cy": "8",
    }
    assert tab.session.rows_by_key() == tab.session.marks.rows()
