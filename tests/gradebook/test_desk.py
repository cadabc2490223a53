"""What the desk's actions do, and what its server refuses. tests/browser has the page itself."""

import re
import time
import zipfile
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest

from cardkit.common.usage import UsageError
from cardkit.gradebook import sheet as sheet_module
from cardkit.gradebook.desk.actions import OutOfDateError
from cardkit.gradebook.desk.views import VIEWS
from cardkit.gradebook.store import Store
from tests.classes import BOARD, DEAL, WRONG_DEAL, notebook, page, zipped
from tests.commands import run
from tests.marks import Class, Tab, running_desk
from tests.patience import SECONDS


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    class_ = Class(tmp_path_factory.mktemp("desk"))
    signed = f'# By Max Quist\n{DEAL}print("Hi from quist7", max(1, 2))\n'
    files = {"quist7.ipynb": notebook(signed, ("markdown", "I, Max, think so."), BOARD)}
    files["readme.txt"] = "Name: Max Quist\nUsername: quist7\nPartner: Zelda"
    hand_ins = {"in/quist7.zip": zipped(files), "in/cut.ipynb": "{"}
    class_.grade(hand_ins | {f"in/{name}.py": WRONG_DEAL + BOARD for name in ("ann", "bo")})
    return class_.top


def test_a_comment_is_reused_and_changes_for_everyone_who_has_it(class_, tab):
    anchor = re.findall(r'data-comments="(\w+-2)"', tab.of("ann"))[0]
    tab.do("comment", "ann", column="style", text="Say <what> n is", deduction="1,5", anchor=anchor)
    tab.do("mark", "bo", column="style", value=8)
    tab.do("comment", "bo", column="style", comment=1)
    assert [class_.column("style")[who] for who in ("ann", "bo")] == ["8.5", "6.5"]
    assert re.search(
        r"// 3<p class=.note[^>]*><strong>−1.5</strong> Say &lt;", page(class_.out, "ann")
    )
    tab.do("reword", comment=1, text="Name it", deduction=3)
    assert class_.export("ann", "bo") == {"ann": "11", "bo": "9"}
    assert "−3</strong> Name it" in page(class_.out, "bo")
    tab.do("delete", comment=1)
    assert [class_.column("style")[who] for who in ("ann", "bo")] == ["", "8"]


def test_a_mark_typed_over_a_comment_is_the_mark(class_, tab):
    tab.do("comment", "ann", column="style", text="Long lines", deduction=2)
    class_.type("ann", "style", "7")
    assert class_.export("ann") == {"ann": "11"}
    tab.look()
    tab.do("reword", comment=1, text="Long lines", deduction=1)
    assert class_.rows["ann"]["style"] == "8"


def test_all_with_one_mistake_are_treated_at_once_and_undone_at_once(class_, tab):
    assert "Overrule all 2" in tab.look(view="mistakes")
    for _ in range(2):
        tab.do("comment", "ann", "bo", column="deal_columns", text="Close", deduction="+2")
    tab.do("mark", "ann", "bo", column="deal_columns", value=5, why="Our wording misled")
    assert class_.export_without_style("ann", "bo") == {"ann": "9", "bo": "9"}
    with pytest.raises(UsageError, match="changed again"):
        tab.do("undo", action=0)
    tab.do("undo", action=2)
    assert class_.export_without_style("ann", "bo") == {"ann": "6", "bo": "6"}
    tab.do("undo", action=1)
    assert class_.rows["bo"]["total"] == "4" and tab.look(view="history").count(">Undone<") >= 2


def test_undo_is_offered_only_for_the_student_who_is_shown_and_can_be_taken_back(class_, tab):
    def offered(student):
        return re.findall(r'value="(undo|redo)"><[^>]*value="([1-9])"', tab.of(student))

    for student, mark in (("ann", 1), ("ann", 2), ("bo", 3)):
        tab.do("mark", student, column="style", value=mark)
    assert (offered("ann"), offered("quist7")) == ([("undo", "2")], [])
    tab.do("undo", action=2)
    tab.do("undo", action=1)
    assert offered("ann") == [("redo", "1")]
    with pytest.raises(UsageError, match="changed again"):
        tab.do("redo", action=2)
    tab.do("redo", action=1)
    assert offered("ann") == [("undo", "1"), ("redo", "2")]
    tab.do("redo", action=2)
    assert class_.export("ann", "bo") == {"ann": "6", "bo": "7"}


def test_remarks_keep_their_lines_through_the_sheet(class_, tab):
    tab.do("remark", "ann", value="Good start.\r\nBut check it.")
    class_.type("ann", "style", "1")
    assert class_.export("ann") == {"ann": "5"} and len(class_.log()) == 2
    assert "Good start.\nBut check it." in page(class_.out, "ann")


def test_a_comment_that_is_used_again_goes_to_its_own_column(class_, tab):
    tab.do("comment", "ann", column="style", text="Long lines", deduction=2)
    tab.do("comment", "quist7", column="deal_columns", comment=1)
    assert (class_.rows["quist7"]["deal_columns"], class_.rows["quist7"]["style"]) == ("6", "8")
    tab.do("comment", "ann", column="format_board", text="Long lines", deduction=2)
    with pytest.raises(UsageError, match="is for format_board or style"):
        tab.do("comment", "bo", column="deal_columns", comment=1)


@pytest.mark.parametrize(
    ("student", "column", "points"),
    [("ann", "style", ""), ("ann", "style", "+1"), ("cut", "style", 1)],
)
def test_a_comment_alone_gives_no_mark_that_was_not_meant(class_, tab, student, column, points):
    tab.do("comment", student, column=column, text="See me", deduction=points)
    assert class_.export(student) == {}


@pytest.mark.parametrize(("typed", "mark"), [("2", "3"), ("-2", "3"), ("−2", "3"), ("+2", "7")])
def test_points_off_come_off_with_or_without_a_minus(class_, tab, typed, mark):
    tab.do("mark", "ann", column="style", value=5)
    tab.do("comment", "ann", column="style", text="Names", deduction=typed)
    assert class_.rows["ann"]["style"] == mark
    shown = re.search(r'id="deduction-2"[^>]*value="(.*?)"', tab.look(view="rubric"))[1]
    assert tab.do("reword", comment=2, text="Names", deduction=shown) == "Nothing to change"


def test_overruling_a_group_keeps_a_students_own_mark_unless_asked(class_, tab):
    tab.do("mark", "ann", column="deal_columns", value=5, why="Only a slip")
    for more, marks in (({}, ["5", "2"]), ({"replace": "yes"}, ["2", "2"])):
        tab.do("mark", "ann", "bo", column="deal_columns", value=2, why="Ours", **more)
        assert [class_.column("deal_columns")[who] for who in ("ann", "bo")] == marks


def test_a_groups_mark_that_reached_only_one_student_is_not_their_own(class_, tab):
    tab.do("mark", "ann", column="deal_columns", value=5, why="Only a slip")
    for value in (2, 3):
        said = tab.do("mark", "ann", "bo", column="deal_columns", value=value, why="Ours")
    assert [class_.column("deal_columns")[who] for who in ("ann", "bo")] == ["5", "3"]
    assert said.endswith("kept 1 own mark")


def test_an_own_mark_is_still_kept_once_it_has_passed_to_another_row(class_, tab):
    tab.do("mark", "ann", column="deal_columns", value=5, why="Only a slip")
    tab.do("settle", "ann", value="same as bo")
    tab.do("mark", "bo", column="deal_columns", value=2, why="Ours", group="yes")
    assert class_.rows["bo"]["deal_columns"] == "5"


def test_points_that_never_came_off_are_neither_shown_nor_given_back(class_, tab):
    tab.do("comment", "ann", column="deal_columns", text="Blocks", deduction=2)
    assert "had no room" in tab.of("ann") and "−2" not in page(class_.out, "ann")
    tab.do("mark", "ann", "bo", column="deal_columns", value=3, why="Our wording misled")
    assert class_.rows["ann"]["deal_columns"] == "3" and "−2" not in page(class_.out, "ann")
    tab.do("delete", comment=1)
    assert class_.rows["ann"]["deal_columns"] == "3"


def test_feedback_is_headed_with_the_name_of_whom_the_work_was_given_to(class_, tab):
    tab.do("settle", "ann", value="cy + di")
    assert re.findall("<(?:title|h1)>([^:<]*)", page(class_.out, "ann")) == ["cy and di"] * 2


def test_only_the_desk_shows_a_secret_case(class_):
    store = Store(class_.out)
    for key in ("::ann", "::bo"):
        record = store.load(key)
        secret = {"private_text": "CLASSIFIED", "private_html": "<p>CLASSIFIED</p>"}
        record.results["deal_columns"] = replace(record.results["deal_columns"], **secret)
        store.save(record)
    tab = Tab(class_.out)
    assert "CLASSIFIED" in tab.of("ann") and "CLASSIFIED" in tab.look(view="mistakes")
    tab.do("mark", "ann", column="style", value=1)
    assert class_.export("ann") == {"ann": "5"}
    with zipfile.ZipFile(class_.out / "canvas-feedback.zip") as packed:
        packed.extractall(class_.out / "sent")
    shown = [*class_.out.rglob("*.html"), *class_.out.glob("*.csv")]
    assert not [path for path in shown if b"CLASSIFIED" in path.read_bytes()]


def test_undo_takes_nothing_that_was_done_since(class_, tab):
    tab.do("comment", "ann", column="style", text="Close", deduction=1)
    tab.do("comment", "bo", column="style", comment=1)
    tab.do("mark", "bo", column="style", value=1)
    tab.do("mark", "bo", column="style", value=2)
    for action, why in ((1, "Others have that comment"), (3, "changed again")):
        with pytest.raises(UsageError, match=why):
            tab.do("undo", action=action)


@pytest.mark.parametrize(
    ("what", "fields", "cause"),
    [
        ("mark", {"column": "style", "value": 90}, "for style, 90 is above 10"),
        ("mark", {"column": "deal_columns", "value": 3}, "a reason"),
        ("mark", {"column": "nothing", "value": 3}, "no nothing"),
        ("comment", {"column": "style", "text": " "}, "needs some words"),
        ("comment", {"column": "style", "text": "x", "deduction": "nan"}, "must be a number"),
        ("comment", {"column": "style", "text": "x", "anchor": "f-1"}, "not in this hand-in"),
        ("reword", {"comment": "gone", "text": "x"}, "has been deleted"),
        ("remark", {"value": "x" * 2001}, "longer than 2,000"),
        ("settle", {"value": ""}, "the answer must be"),
        ("dance", {}, "no such action"),
    ],
)
def test_a_bad_action_is_named_and_saves_nothing(class_, tab, what, fields, cause):
    with pytest.raises(UsageError, match=cause):
        tab.do(what, "ann", **fields)
    assert Tab(class_.out).seen == 0


@pytest.mark.parametrize("same_server", [True, False])
def test_two_tabs_cannot_overwrite_each_other(class_, tab, same_server):
    other = Tab(class_.out, tab.session if same_server else None)
    tab.do("mark", "ann", column="style", value=3)
    tab.do("comment", "bo", column="style", text="Long lines", deduction=2)
    for student in ("ann", "bo"):
        with pytest.raises(OutOfDateError, match="changed elsewhere"):
            other.do("mark", student, column="style", value=9)
    other.do("mark", "quist7", column="style", value=9)
    assert class_.column("style") == {"ann": "3", "bo": "8", "cut": "", "quist7": "9"}


def test_a_resubmission_under_an_open_desk_is_shown_before_it_is_marked(class_, tab):
    tab.do("comment", "ann", column="deal_columns", text="Blocks", deduction=1)
    class_.grade({"in/ann.py": DEAL + BOARD})
    with pytest.raises(OutOfDateError, match="has changed"):
        tab.do("mark", "ann", column="style", value=3)
    assert "-    n = len(hand) // 3" in tab.of("ann") and class_.export_without_style("ann") == {}
    tab.do("confirm", "ann")
    assert class_.export_without_style("ann") == {"ann": "9"}


def test_a_sheet_that_is_open_in_excel_loses_nothing_on_either_side(class_, tab, monkeypatch):
    def locked(*_):
        raise UsageError("it is open")

    class_.type("ann", "style", "1")
    with monkeypatch.context() as patch:
        patch.setattr(sheet_module, "write_table", locked)
        tab.look()
        tab.do("mark", "ann", column="style", value=2)
        class_.type("bo", "style", "3")
        assert "Your decisions are saved, but it is open" in tab.look()
    assert class_.export("ann", "bo") == {"ann": "6", "bo": "7"}
    assert len(list((class_.out / "earlier").glob("grades*"))) == 1


def test_what_is_set_aside_can_be_brought_back(class_, tab):
    tab.do("settle", "cut", choice="nobody")
    assert "cut" not in class_.rows and "Bring back cut" in tab.look(view="settle")
    tab.do("restore", value=re.search(r'"value" value="(\w+)"', tab.look(view="settle"))[1])
    assert "cut" in class_.rows


def test_hidden_names_are_nowhere_in_any_page(tab):
    tab.do("mark", "quist7", column="style", value=3)
    tab.do("settle", "quist7", value="quist7")
    assert "Max Quist" in tab.of("quist7")
    for view in VIEWS:
        html = tab.of("quist7", view=view, hide="1")
        assert not re.search(r"(?i:quist|zelda)|Max\b|\bann\b", html), view
    assert ">max<" in (html := tab.of("quist7", hide="1", files="1")) and "Quist" not in html


@pytest.mark.slow
def test_the_sheet_follows_in_a_pause(class_, tab):
    fields = {"do": "mark", "student": tab.tickets["ann"], "column": "style", "value": 3}
    with running_desk(class_.out) as address:
        urlopen(address, urlencode(fields).encode()).close()
        end = time.monotonic() + SECONDS
        while "3 of 10" not in page(class_.out, "ann") and time.monotonic() < end:
            time.sleep(0.1)
    assert class_.rows["ann"]["style"] == "3" and "3 of 10" in page(class_.out, "ann")


@pytest.mark.slow
def test_the_server_is_on_loopback_and_answers_only_with_its_token(class_, capsys):
    with running_desk(class_.out) as address:
        parts = urlsplit(address)

        def ask(method, path):
            connection = HTTPConnection(parts.hostname, parts.port)
            connection.request(method, path)
            with connection.getresponse() as response:
                return response.status, b"ann" in response.read()

        assert parts.hostname == "127.0.0.1" and ask("GET", f"/?{parts.query}") == (200, True)
        for path in ("/", "/?token=", "/?token=%C3%A9", "/desk.js"):
            assert ask("GET", path) == (403, False)
        assert ask("POST", "/")[0] == 403 and ask("GET", f"/grades.csv?{parts.query}")[0] == 404
        assert run("review", class_.out, "--port", parts.port, "--no-browser") == 2
    assert run("review", class_.top / "in") == 2
    assert re.search("is not free.*\n.*holds no marks", capsys.readouterr().err)


def test_a_mark_that_the_checker_left_blank_needs_no_reason_and_ends_the_doubt(class_):
    class_.grade({"in/di.py": f"import numpyy\n{DEAL.replace('return', 'return numpyy and')}"})
    tab = Tab(class_.out)
    assert re.search(r'aria-label="deal_columns" data-key="m"', tab.of("di"))
    tab.do("mark", "di", column="deal_columns", value=0)
    assert class_.column("deal_columns")["di"] == "0"
    assert "no mark yet" not in page(class_.out, "di")
