"""Each system's gradebook, and the feedback that it takes back."""

import csv
import io
import re
import zipfile

import nbformat
import pytest

from cardkit.common.usage import UsageError
from cardkit.gradebook.lms import SYSTEMS, Feedback, read_book, write_feedback
from cardkit.gradebook.people import Person
from tests.classes import write
from tests.marks import find_person

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab (8),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Aa, Ñu",101,0001,aa1,S1,,
"Bb, Bo",102,0002,bb2,S1,7.50,75.00
"Cc, Zoë",103,0003,cc3,S1,EX,
"Dd, Di",104,0004,dd4,S1,N/A,
"""
MOODLE = """Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,\
Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ñu Aa,aa1@x.example,Submitted,Red,,10.00,Yes,"Friday, 2 October 2026, 11:59 PM",-,
Participant 12,Bo Bb,bb2@x.example,Submitted,Red,7.50,10.00,Yes,-,-,+1 for style
Participant 13,Zoë Cc,cc3@x.example,No submission,Blue,,10.00,No,-,-,"1,5"
"""
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Lab [Total Pts: 10 Score] |4711","Grading Notes","Notes Format","Feedback to Learner",\
"Feedback Format"
"Aa","Ñu","aa1","0001","","Yes","Needs Grading","","","",""
"Bb","Bo","bb2","0002","","Yes","7.50","","","+1 for style","HTML"
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,\
Lab Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator
#0001,#aa1,Aa,Ñu,,#
#0002,#bb2,Bb,Bo,7.50,#
"""
BOOKS = dict(zip(SYSTEMS, (CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE), strict=True))


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def read(tmp_path, system, data, column=None):
    return read_book(system, write(tmp_path, {"book.csv": data}) / "book.csv", column)


def written(tmp_path, book):
    book.write(tmp_path / "out.csv")
    return (tmp_path / "out.csv").read_text(encoding="utf-8-sig")


def translated(text):
    _, *rows = cells(text.replace("Participant ", "Osallistuja ").replace(",No,", ",Ei,"))
    return as_csv([[f"Otsikko {letter}" for letter in "abcdefghijk"], *rows])


SAVED_AS = {
    "exported": str,
    "excel": lambda text: as_csv(cells(text), ";").replace("7.50", "7,50").encode("cp1252"),
    "tabs": lambda text: f"My class\n\n{as_csv(cells(text), chr(9))}".encode("utf-16"),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_only_the_filled_row_goes_back(tmp_path, system, saved_as):
    book = read(tmp_path, system, SAVED_AS[saved_as](BOOKS[system]), "lab" * (system != "moodle"))
    first, second = book.people[:2]
    assert (find_person("aa1", book.people), find_person("Bo Bb", book.people)) == (first, second)
    assert (book.most, book.capped, book.mark_of(first)) == (10, system == "moodle", "")
    book.put(first, 9.25, "")
    expected = [row for row in cells(BOOKS[system]) if not re.search("Bb|Cc|Dd", "".join(row))]
    expected[-1][expected[0].index(book.heading)] = "9.25"
    if system == "canvas":
        expected = [row[:-1] for row in expected]
    if system == "moodle":
        expected[-1][-2] = "2026-10-02 23:59:00"
    assert cells(written(tmp_path, book)) == expected


@pytest.mark.parametrize(
    ("system", "others"),
    [
        ("canvas", ["Quiz (7)", "Notes", "Override Score"]),
        ("blackboard", ["Quiz [Total Pts: 5 Score] |4712", "Sum [Total Pts: up to 15 Score] |4"]),
        (
            "brightspace",
            ["Quiz Points Grade", "Essay Text Grade", "Adjusted Final Grade Numerator"],
        ),
    ],
)
def test_no_other_assignments_column_goes_back(tmp_path, system, others):
    header, *rows = cells(BOOKS[system])
    wider = [header + others, *(row + ["4.44"] * len(others) for row in rows)]
    book = read(tmp_path, system, as_csv(wider), "lab")
    book.put(book.people[0], 9.25)
    assert "9.25" in (text := written(tmp_path, book)) and "4.44" not in text


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_row_that_was_added_in_a_spreadsheet_does_not_go_back(tmp_path, system):
    header, *rows = cells(BOOKS[system])
    book = read(tmp_path, system, BOOKS[system])
    average = ["4.44" if heading == book.heading else "" for heading in header]
    book = read(tmp_path, system, as_csv([header, *rows, ["Average", *average[1:]]]))
    book.put(book.people[0], 9.25)
    assert "9.25" in (text := written(tmp_path, book)) and "4.44" not in text


@pytest.mark.parametrize("language", [str, translated])
def test_moodle_takes_the_marks_after_the_feedback_but_not_over_a_teachers(tmp_path, language):
    """Moodle skips a row whose time is over a minute before that of the grade that it has."""
    handed_in, marked = "Friday, 2 October 2026, 11:59 PM", "Monday, 5 October 2026, 9:00 AM"
    text = MOODLE.replace("Yes,-,-", f'Yes,"{handed_in}","{marked}"')
    book = read(tmp_path, "moodle", language(text))
    for person in book.people[:2]:
        book.put(person, 9)
    _, unmarked, marked_before = cells(written(tmp_path, book))
    assert (unmarked[-2], marked_before[-2]) == ("2026-10-02 23:59:00", marked)


@pytest.mark.parametrize("system", SYSTEMS)
def test_columns_in_another_order(tmp_path, system):
    book = read(tmp_path, system, as_csv(row[::-1] for row in cells(BOOKS[system])))
    usual = read(tmp_path, system, BOOKS[system])
    assert [vars(one) for one in book.people] == [vars(one) for one in usual.people]
    assert (book.heading, book.most) == (usual.heading, 10)
    if system == "canvas":
        for person in book.people:
            book.put(person, 1)
        assert [row[:5] for row in cells(written(tmp_path, book))] == [r[:5] for r in cells(CANVAS)]


@pytest.mark.parametrize("language", [str, translated])
@pytest.mark.parametrize("second_row", ["", "id,text,text,text,text,points,points,,,,\n"])
def test_moodle_in_any_language_and_with_a_second_row(tmp_path, language, second_row):
    header, rest = language(MOODLE).split("\n", 1)
    book = read(tmp_path, "moodle", f"{header}\n{second_row}{rest}")
    assert book.heading == cells(header)[0][5] and book.most == 10 and book.comments
    assert [
        (one.id, one.name, "Red" in one.groups, bool(book.refusal(one))) for one in book.people
    ] == [
        ("11", "Ñu Aa", True, False),
        ("12", "Bo Bb", True, False),
        ("13", "Zoë Cc", False, True),
    ]
    assert find_person("cc3", book.people).id == "13" and not find_person("Blue", book.people)
    assert cells(written(tmp_path, book))[0] == cells(header)[0]


def test_moodle_says_when_and_may_hold_long_texts(tmp_path):
    book = read(tmp_path, "moodle", MOODLE.replace("+1 for style", "x" * 200_000))
    assert [one.submitted for one in book.people] == ["2026-10-02T23:59:00", "", ""]


def test_rows_that_canvas_would_not_take(tmp_path):
    book = read(tmp_path, "canvas", CANVAS)
    assert list(map(book.refusal, book.people)) == [
        *("", "", "excused", "not assigned to them in Canvas")
    ]


def test_a_canvas_id_goes_back_without_excels_separators(tmp_path):
    book = read(tmp_path, "canvas", CANVAS.replace(",101,", ',"1,001",'))
    book.put(book.people[0], 1)
    assert book.people[0].id == "1001" and ",1001," in written(tmp_path, book)


@pytest.mark.parametrize("system", ["moodle", "blackboard"])
def test_our_comment_follows_the_teachers_and_is_never_doubled(tmp_path, system):
    text = BOOKS[system]
    for comment in ("first", "=a[0] < 2\nsee", "=a[0] < 2\nsee"):
        book = read(tmp_path, system, text)
        for person in book.people[:2]:
            book.put(person, 1, comment)
        text = written(tmp_path, book)
    ours = "[Marking notes: =a(0) &lt; 2<br>see]"
    assert [row[book.comments] for row in cells(text)[1:3]] == [ours, f"+1 for style {ours}"]
    book.put(book.people[1], 1, "")
    assert cells(written(tmp_path, book))[2][book.comments] == "+1 for style"


ANONYMOUS = "Student,ID,Section,Lab (8)\nPoints Possible,,,2\nAa,1,S,N/A\nBb,2,S,N/A\n"


@pytest.mark.parametrize(
    ("system", "text", "column", "cause"),
    [
        ("canvas", ANONYMOUS, None, "anonymous and its grades are not posted"),
        ("canvas", CANVAS, "Current Score", "no one column"),
        ("canvas", CANVAS.replace(",101,", ",1.01E+13,"), None, "row 4, a spreadsheet"),
        ("canvas", CANVAS.replace(",102,", ",101,"), None, "rows 4 and 5 are both for 101"),
        ("canvas", CANVAS.replace(" (8)", ""), None, "no column for an assignment"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale"), None, "with a scale"),
        ("moodle", MOODLE.replace("10.00", "", 1), None, "one number in every row"),
        ("moodle", MOODLE.partition("\n")[2], None, "Moodle grading worksheet"),
        ("blackboard", BLACKBOARD.replace("Score", "Percentage"), None, "shown as Percentage"),
        ("blackboard", BLACKBOARD.replace('"aa1"', '"12-Jan"'), None, "into 12-Jan"),
        *(
            (system, BOOKS[other], None, "does not have")
            for system in SYSTEMS
            for other in SYSTEMS
            if other != system
        ),
    ],
)
def test_what_cannot_be_filled_in_is_named(tmp_path, system, text, column, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, system, text, column)


AA, BB = Person("Ñu_Aa", "101", {"aa1"}, {"team_2"}), Person("Bo Bb", "102", {"bb2"}, {"team_2"})


def sent(tmp_path, system, *returns):
    page = write(tmp_path, {"page.html": "<p>Ñ</p>"}) / "page.html"
    out = tmp_path / "feedback.zip"
    lines = write_feedback(system, (Feedback(*one, page) for one in returns), out)
    with zipfile.ZipFile(out) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return files, [line.strip() for line in lines if line.startswith("  ")]


@pytest.mark.parametrize(
    ("system", "hand_in", "names", "left_out"),
    [
        (
            "canvas",
            ("canvas", "101", "team_2", ["team_2_101_5001_x.zip"]),
            ["user_101_5001_feedback.zip"],
            [],
        ),
        (
            "canvas",
            ("", "", "aa_101_5001_x", ["aa_101_5001_x.ipynb"]),
            ["user_101_5001_feedback.ipynb"],
            [BB],
        ),
        (
            "canvas",
            ("canvas", "anon_a1B2c", "", ["anon_a1B2c_5001_x.zip"]),
            ["anon_a1B2c_5001_feedback.zip"],
            [BB],
        ),
        ("canvas", ("canvas", "999", "zz", ["zz_999_5001_x.zip"]), ["aa1.html", "bb2.html"], []),
        ("canvas", ("canvas", "101", "aa", ["aa_101_5001_x.py"]), ["aa1.html", "bb2.html"], []),
        (
            "moodle",
            ("", "", "aa1", []),
            [f"{who}_assignsubmission_file_/feedback.html" for who in ("Ñu Aa_101", "Bo Bb_102")],
            [],
        ),
        (
            "moodle",
            ("moodle", "7", "team 2", []),
            ["team 2_7_assignsubmission_file_/feedback.html"],
            [],
        ),
        ("blackboard", ("", "", "aa1", []), ["101.html", "102.html"], []),
        (
            "brightspace",
            (
                "brightspace",
                "1",
                "Ñu Aa",
                [f"1-9 - Aa - Oct {day}, 2026 930 AM" for day in (9, 10)],
            ),
            ["1-9 - Aa - Oct 10, 2026 930 AM/feedback.html"],
            [BB],
        ),
        (
            "brightspace",
            ("brightspace", "1", "team_2", ["1-9 - team_2 - Oct 9, 2026 930 AM - x.py"]),
            ["1-9 - team_2 - Oct 9, 2026 930 AM - feedback.html"],
            [],
        ),
    ],
)
def test_feedback_is_named_as_the_system_reads_it(tmp_path, system, hand_in, names, left_out):
    files, told = sent(tmp_path, system, ([AA, BB], *hand_in))
    assert list(files) == names and told == [f"{one.name} (page.html)" for one in left_out]


def test_a_page_for_canvas_opens_as_the_kind_of_file_that_it_will_be_called(tmp_path):
    files, _ = sent(
        tmp_path,
        "canvas",
        ([AA], "canvas", "101", "aa", ["aa_101_5001_x.zip"]),
        ([BB], "canvas", "102", "bb", ["bb_102_5002_x.ipynb"]),
    )
    packed, notebook = files.values()
    assert zipfile.ZipFile(io.BytesIO(packed)).read("feedback.html").decode() == "<p>Ñ</p>"
    nbformat.validate(read := nbformat.reads(notebook.decode(), 4))
    assert read.cells[0].outputs[0].data["text/html"] == "<p>Ñ</p>"


def test_where_teams_hand_in_a_participants_id_is_never_used_for_feedback(tmp_path):
    first, second, third = read(tmp_path, "moodle", MOODLE).people
    late = ([third], "", "", "cc3", [])
    files, told = sent(tmp_path, "moodle", ([first, second], "moodle", "13", "Red", []), late)
    assert list(files) == ["Red_13_assignsubmission_file_/feedback.html"]
    assert told == ["Zoë Cc (page.html)"]
    assert list(sent(tmp_path, "moodle", late)[0]) == ["cc3.html"]


@pytest.mark.parametrize(
    ("system", "source"),
    [("brightspace", "1-9 - Cc Cc - Oct 9, 2026 930 AM"), ("canvas", "cccc_103_5001_x.zip")],
)
def test_work_that_was_given_to_someone_else_does_not_go_back_to_its_sender(
    tmp_path, system, source
):
    files, _ = sent(tmp_path, system, ([BB], system, "103", "Cc Cc", [source]))
    assert list(files) == ["bb2.html"]
