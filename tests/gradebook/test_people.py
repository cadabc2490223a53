"""Class lists, as instructors have them."""

import pytest

from cardkit.common.usage import UsageError
from cardkit.gradebook.class_list import add_from_class_list, read_class_list
from cardkit.gradebook.people import Person
from cardkit.gradebook.spreadsheets import read_table
from tests.classes import write, zipped
from tests.marks import find_person

LISTS = {
    "own": "Group,E-mail,Last name,First name\nRed,aa1@x.example,Aa,Ñu\n,bb2@x.example,Bb,Bo\n",
    "titled": "My class\n\nname;username;team\nAa, Ñu;aa1;Red\nBb, Bo;bb2;\n;;\n",
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Team,Group work (7)\n,,,,,,Manual Posting\n"
        '    Points Possible,,,,,,5\n"Aa, Ñu",101,1,aa1,S,Red,4\n"Bb, Bo",102,2,bb2,S,,3\n'
        '"Student, Test",103,,f00,S,,\n'
    ),
    "canvas groups": (
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Aa, Ñu",101,1,aa1,S,Red,77,\n"Aa, Ñu",101,1,aa1,T,Red,77,\n"Bb, Bo",102,2,bb2,S,,,\n'
    ),
    "moodle worksheet": (
        "Identifier,Full name,Email address,Status,Group,Grade\n"
        "Participant 11,Ñu Aa,aa1@x.example,Submitted,Red,\nParticipant 12,Bo Bb,bb2@x.example,,,\n"
    ),
    "moodle participants": (
        "Vorname,Nachname,E-Mail-Adresse,Gruppen\nÑu,Aa,aa1@x.example,Red\nBo,Bb,bb2@x.example,\n"
    ),
    "blackboard": (
        "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tGroup Code\n"
        "Aa\tÑu\taa1\t1\t\tRed\nBb\tBo\tbb2\t2\t\t\n"
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Project Groups,End-of-Line Indicator\n"
        "#1,#aa1,Aa,Ñu,Red,#\n#2,#bb2,Bb,Bo,,#\n"
    ),
}


def read(tmp_path, data):
    return read_class_list(write(tmp_path, {"class.csv": data}) / "class.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("kind", LISTS)
def test_a_list_from_anywhere(tmp_path, kind, encoding):
    people = read(tmp_path, LISTS[kind].encode(encoding))
    assert [one.groups for one in people] == [{"Red"}, set()]
    for person, texts in zip(people, (["AA1", "nu aa", "aanu"], ["bb2", "Bb, Bo"]), strict=True):
        assert {find_person(text, people) for text in texts} == {person}


@pytest.mark.parametrize("top", ["", "Name\n", "My class\n\nUsername,,\n"])
def test_one_a_line(tmp_path, top):
    people = read(tmp_path, f'{top}aa1\nbb2@x.example,,\n\n"Cc, Zoë"\nDd, Di\nEd Ee\n')
    assert [
        find_person(text, people) for text in ("aa1", "bb2", "zoe cc", "di dd", "eeed")
    ] == people


def test_namesakes_are_two_people_whom_the_name_does_not_find(tmp_path):
    people = read(tmp_path, "name,id\nAa Aa,0012345\nAa Aa,2.0\n")
    assert [find_person(text, people) for text in ("Aa Aa", "12345", "2", "")] == [
        None,
        *people,
        None,
    ]


def test_what_a_spreadsheet_leaves_in_a_list(tmp_path):
    rows = 'Aa,２０２６\nBb,2.0261E+04\nCc,#N/A\nDd,n/a\nEe,"1,001"\nFf,="007"\nTotal,9\n'
    people = read(tmp_path, f"name,id\n{rows}")
    assert [one.id for one in people] == ["2026", "20261", "", "", "1001", "007"]


def test_the_other_rows_tell_whether_the_day_is_first(tmp_path):
    people = read(tmp_path, "name,submitted\nA,02/10/2026 09:00\nB,13/10/2026 09:00\nC,-\n")
    assert [one.submitted for one in people] == ["2026-10-02T09:00:00", "2026-10-13T09:00:00", ""]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,student number\n\nAa,2.026E+11\n", r"row 3, .* into 2\.026E\+11"),
        ("name;id\nAa;2,026E+11\n", "row 2, a spreadsheet"),
        ("aa1\n12-Jan\n", "row 2, .* into 12-Jan"),
        ("name,id\nAa,202600000000\nBb,202600000000\n", "row 3, Bb has the id or username of Aa"),
        ("Aa Aa,aa1\nBb Bb,bb2\n", "no headings"),
        ("name,handed in\nAa,02/10/2026 09:00\n", "row 2, .* the day or the month first"),
        ("name,handed in\nAa,week 3\n", "row 2, 'week 3' is not a time"),
        ("name,id\n", "lists nobody"),
        ("", "lists nobody"),
        (zipped({"xl/workbook.xml": ""}), "Save it as CSV"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, text)


def test_a_gradebook_learns_logins_and_groups_only_where_it_is_plain_who_is_who():
    book = [Person("Aa, Robert", "1", {"aa1"}), Person("Bb, Bo", "2")]
    book += [Person("Cc Cc", "3"), Person("Cc Cc", "4"), Person("Dd Dd", "5", {"5"})]
    listed = [Person("Bob Aa", "", {"aa1"}, {"Red"}), Person("Bo Bb", "5", {"bb2"}, {"Blue"})]
    add_from_class_list(book, [*listed, Person("Cc Cc", "", {"cc3"}, {"Red"})])
    assert [one.groups for one in book] == [{"Red"}, {"Blue"}, set(), set(), set()]
    assert [find_person(text, book) for text in ("Bob Aa", "bb2", "cc3")] == [*book[:2], None]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    path = write(tmp_path, {"a.csv": 'sep=;\nTitle\na;b\n"1\n1";2\n;\n3;4\n'}) / "a.csv"
    assert read_table(path, lambda row, _: row == ["a", "b"], "").numbers == [3, 5]
