"""What the student's page and the class report say, and how comments stay on their lines."""

import re

import pytest

from cardkit.gradebook.anonymity import without_comments
from cardkit.gradebook.desk.work_page import outline_of
from tests.classes import BOARD, DEAL, WRONG_DEAL, page
from tests.marks import Class, Tab

ABOVE = "import random\n" + "\n" * 143
CRASHES = '''def deal_columns(hand):
    """By Priya Patel."""
    cards = list(hand)
    print("Dealt by ann")
    return cards[99]  # Thanks to Olu Okafor
'''


@pytest.fixture
def class_(tmp_path):
    return Class(tmp_path)


def comment_on(tab, student, number, text):
    anchor = re.search(rf'data-comments="([\w-]+)"[^>]*>{number}<', tab.of(student))[1]
    tab.do("comment", student, column="style", text=text, deduction=1, anchor=anchor)


def commented_lines(html):
    """Return the number of the line that each comment stands under, in the first listing."""
    start, lines = re.search(r'<ol class="listing"(?: start="(\d+)")?>(.*)</ol>', html).groups()
    numbered = enumerate(lines.split("<li>")[1:], start=int(start or 1))
    return {text: n for n, line in numbered for text in re.findall(r"</strong> (\w+)</p>", line)}


def test_comments_keep_the_files_numbers_and_follow_their_lines(class_):
    class_.grade({"in/ann.py": ABOVE + CRASHES, "in/bo.py": BOARD})
    tab = Tab(class_.out)
    assert "line 149" in tab.of("ann")
    comment_on(tab, "ann", 147, "Copy")
    comment_on(tab, "ann", 149, "Index")
    tab.do("remark", "ann", value="It crashes.")
    assert commented_lines(page(class_.out, "ann")) == {"Copy": 147, "Index": 149}

    twin = "def other(hand):\n    cards = list(hand)\n    return 0\n"
    class_.grade({"in/ann.py": twin + CRASHES.replace("cards[99]", "cards")})
    assert commented_lines(page(class_.out, "ann")) == {"Copy": 6}
    assert "earlier hand-in: <code>return cards[99]" in page(class_.out, "ann")
    assert tab.of("ann").count("Its line is gone") == 1
    assert "since you marked style, remarks" in class_.rows["ann"]["remarks"]

    tab.do("delete", comment=1)
    tab.do("delete", comment=2)
    tab.do("mark", "ann", column="style", value=5)
    assert "about an earlier hand-in" in tab.of("ann") and class_.export("ann") == {}
    tab.do("confirm", "ann")
    assert class_.export("ann") == {"ann": "5"}

    report = (class_.out / "report.html").read_text(encoding="utf-8")
    assert "cards = list(hand)" in report and not re.search("Priya|Okafor|by ann", report)


def test_the_pages_go_by_marks_and_show_no_name_from_a_verdict(class_):
    class_.grade({"in/ann.py": CRASHES, "in/bo.py": WRONG_DEAL, "in/cy.py": DEAL, "in/di.py": DEAL})
    tab = Tab(class_.out)
    tab.do("mark", "bo", column="deal_columns", value=6, why="Our wording misled")
    tab.do("mark", "cy", column="style", value=4)
    in_view = re.sub("(?s)<details>.*?</details>", "", page(class_.out, "bo"))
    assert "6 of 6" in in_view and "Not yet" not in in_view and "Not yet" in page(class_.out, "bo")
    report = (class_.out / "report.html").read_text(encoding="utf-8")
    cells = re.search(r"(?s)>deal_columns</a></td>(.*?)</tr>", report)[1]
    assert re.findall(r'"number">(.*?)<', cells) == ["75%", "4.5 of 6", "2", "2", "0"]
    assert "The median of the 1 marked is 10 of 20" in report
    assert "Okafor" in page(class_.out, "ann") and not re.search("Priya|Okafor|by ann", report)


def test_every_row_of_the_report_is_as_wide_as_its_heading(class_):
    class_.grade({"in/ann.py": DEAL})
    report = (class_.out / "report.html").read_text(encoding="utf-8")
    table = re.search("(?s)<table>.*?</table>", report)[0]
    rows = [re.findall(r'<t[dh](?: colspan="(\d+)")?', row) for row in table.split("<tr>")[1:]]
    assert "No marks yet" in table and "marked by hand" in table
    assert len({sum(int(span or 1) for span in row) for row in rows}) == 1


def test_blanking_comments_keeps_the_lines_and_the_texts():
    code = 'def f():\n    """Pat\n    Lee"""\n    return "#1", """a"""  # Pat\n'
    assert without_comments(code) == 'def f():\n    """…"""\n\n    return "#1", """a"""  \n'


def test_an_outline_counts_lines_of_code():
    program = (
        'import os\nSIZE = 3\nclass Deck:\n    def deal(self):\n        """Deal."""\n\n'
        "        # One.\n        return 1\ndeck = Deck()\nprint(deck)\n"
        'if __name__ == "__main__":\n    main()\n'
    )
    assert outline_of(program) == [("Deck", 3, 0, False), ("deal", 4, 2, True), ("", 9, 2, False)]
    assert outline_of("def (") == []


def test_the_desk_shows_what_a_programs_own_tests_catch(tmp_path):
    program = "def double(n):\n    return 2 * n\ndef half(n):\n    return n / 2\ndef idle(): pass\n"
    tests = (
        "from trick import *\n"
        "def test_sharp(): assert [double(5), double(7)] == [10, 14]\n"
        "def test_blunt(): assert half(8) is not None\n"
        "def test_wrong(): assert double(1) == 3\n"
        "def test_empty(): idle()\n"
        "def test_fixture(capsys): assert capsys\n"
    )
    class_ = Class(tmp_path, "[points]\ntrick_program = 30\n[by_hand]\ndesign = 5")
    files = {"ann/trick.py": program, "bo/trick.py": f"{program}input()", "cy/trick.py": program}
    files |= {"ann/test_trick.py": tests, "bo/test_trick.py": tests}
    class_.grade({f"in/{name}": text for name, text in files.items()})
    tab = Tab(class_.out)
    words = " ".join(re.sub("<[^>]*>", " ", tab.of("ann")).split())
    for fact in ("double 3 of 3", "half 0 of 3 Line 4 as", "program: test_wrong", "caught 3 of 6"):
        assert fact in words
    assert "nothing: test_empty" in words and "test_fixture" in words and "calls idle" in words
    assert "importing trick fails" in tab.of("bo") and "No file of tests" in tab.of("cy")
