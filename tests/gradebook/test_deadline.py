"""A rubric's deadline, late penalty and extensions."""

import csv

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.common.usage import UsageError
from cardkit.gradebook.lateness import Timing
from cardkit.gradebook.rubric import choose_rubric, parse_rubric
from tests.classes import BOARD, DEAL, WRONG_DEAL, page, sheet, write
from tests.commands import run
from tests.marks import RUBRIC, Class

LATE = f"{RUBRIC}[late]\ndeadline = 2026-10-01\npercent_a_day = 10\nmost_percent = 30\n"


def test_a_downloads_own_times_are_held_against_the_deadline(tmp_path, capsys):
    class_ = Class(tmp_path, f"{LATE}[extensions]\ndd = 2\nee = 2026-10-02 12:00\nzz = 1\n")
    times = {"aa": "01-23-59-30", "bb": "02-00-00-05", "cc": "20-09-00-00"}
    times |= {"dd": "03-20-00-00", "ee": "03-20-00-00"}
    class_.grade(
        {f"in/Lab_{who}_attempt_2026-10-{at}_x.py": DEAL + BOARD for who, at in times.items()}
    )
    assert class_.column("total") == {"aa": "10", "bb": "9", "cc": "7", "dd": "10", "ee": "8"}
    assert "these extensions: zz" in capsys.readouterr().out
    assert "That costs 20% of the sum" in page(class_.out, "ee")
    assert "with your extension" in page(class_.out, "dd")
    class_.type("cc", "days late", "0")
    class_.type("bb", "style", "10")
    assert class_.export_without_style("bb", "cc") == {"bb": "18", "cc": "10"}


@pytest.mark.parametrize(("most", "marks"), [(30, {"b": "6"}), (10, {"a": "5.4", "b": "6"})])
def test_late_by_nobody_knows_how_much_is_held_unless_every_day_costs_the_same(
    tmp_path, most, marks
):
    class_ = Class(tmp_path, LATE.replace("= 30", f"= {most}"))
    class_.grade({"in/persona_LATE_1_501_x.py": DEAL, "in/personb_2_502_x.py": DEAL})
    no_policy = ["--no-late-policy"]
    assert class_.export_without_style("a", "b", options=no_policy) == marks
    class_.type("persona", "days late", "1")
    assert class_.export_without_style("a", options=no_policy)["a"] == "5.4"


def test_no_penalty_goes_to_a_canvas_that_may_take_one_too(tmp_path, capsys):
    class_ = Class(tmp_path, LATE.replace("= 30", "= 10"))
    class_.grade({"in/persona_LATE_1_501_x.py": DEAL, "in/personb_2_502_x.py": DEAL})
    assert class_.export_without_style("a", "b") == {"b": "6"}
    assert "add --no-late-policy" in capsys.readouterr().out
    write(class_.out, {"rubric.toml": LATE.replace("percent_a_day = 10", "")})
    assert class_.export_without_style("a", "b") == {"a": "6", "b": "6"}


def test_plain_files_have_no_time_unless_the_class_list_gives_it(tmp_path, capsys):
    class_ = Class(tmp_path, LATE)
    class_.grade({"in/aa.py": DEAL, "in/bb.py": DEAL})
    assert "No time of handing in is known for 2 rows" in capsys.readouterr().out
    assert class_.export_without_style("aa", "bb") == {}
    people = "Username,Handed in\naa,2026-10-01 10:00\nbb,2026-10-03 10:00\n"
    class_.grade({"list.csv": people}, options=["--class-list", tmp_path / "list.csv"])
    assert class_.column("total") == {"aa": "6", "bb": "4.8"}


def test_work_that_came_after_the_class_list_does_not_take_its_time(tmp_path, capsys):
    class_, option = Class(tmp_path, LATE), ["--class-list", tmp_path / "list.csv"]
    people = "Username,Handed in\naa,2026-10-01 10:00\nbb,2026-10-01 10:00\ncc,\n"
    class_.grade({"in/aa.py": DEAL, "in/bb.py": WRONG_DEAL, "list.csv": people}, options=option)
    for options in ([], option):
        class_.grade({"in/bb.py": DEAL, "in/cc.py": DEAL + "\n# cc"}, options=options)
        assert class_.column("days late") == {"aa": "0", "bb": "", "cc": ""}
        assert "decide:\n  bb: days late is not known: type it, or" in capsys.readouterr().out
    newer = "Username,Handed in\naa,2026-10-01 10:00\nbb,2026-10-03 10:00\ncc,2026-10-02 10:00\n"
    class_.grade({"list.csv": newer}, options=option)
    assert class_.column("total") == {"aa": "6", "bb": "4.8", "cc": "5.4"}


@pytest.mark.parametrize(
    ("deadline", "zone", "submitted", "days"),
    [
        ("2026-10-01 17:00", "America/New_York", "2026-10-01T20:00Z", 0),
        ("2026-10-01 17:00", "Asia/Tokyo", "2026-10-01T09:00Z", 1),
        ("2026-10-01 17:00", "", "2026-10-01T20:00Z", None),
        ("2026-10-01 17:00", "", "2026-09-29T20:00Z", 0),
        ("2026-10-01T17:00:00Z", "", "2026-10-01T18:00", None),
        ("2026-10-01T17:00:00+02:00", "", "2026-10-01T16:00", 0),
        ("2026-10-01T17:00:00+02:00", "", "2026-10-01T16:00Z", 1),
        # The clocks go back in this night.
        ("2026-10-31 20:00", "America/New_York", "2026-11-02T00:30Z", 1),
        ("2026-10-31 20:00", "America/New_York", "2026-11-02T01:01Z", 2),
        ("2026-10-31T20:00:00-04:00", "", "2026-11-01T19:30-05:00", 1),
        ("2026-10-24T17:00:00+02:00", "", "2026-10-25T16:30+01:00", 1),
        ("2026-10-24T17:00:00+02:00", "", "2026-10-25T15:30Z", None),
    ],
)
def test_days_are_counted_on_the_courses_clock_and_never_guessed(deadline, zone, submitted, days):
    text = f"{RUBRIC}[late]\ndeadline = {deadline}\n" + (f'timezone = "{zone}"' if zone else "")
    assert parse_rubric(text, "r.toml", KIT).late.days_late(Timing(submitted)) == days


def test_a_row_waits_for_the_courses_zone_if_its_time_has_another(tmp_path):
    class_ = Class(tmp_path, LATE)
    files = {"in/aa.py": DEAL, "list.csv": "Username,Handed in\naa,2026-10-02T02:00:00Z\n"}
    class_.grade(files, options=["--class-list", tmp_path / "list.csv"])
    assert class_.export_without_style("aa") == {} and "timezone" in class_.rows["aa"]["remarks"]
    write(class_.out, {"rubric.toml": f'{LATE}timezone = "America/Chicago"'})
    assert class_.export_without_style("aa") == {"aa": "6"}


ENGLISH = {
    "header": "Identifier,Full name,Email address,Status,Allow submissions from,Due date,"
    "Cut-off date,Grade,Maximum Grade,Grade can be changed,Last modified (submission),"
    "Last modified (grade),Feedback comments",
    "id": "Participant {}",
    "time": "{} October 2026, 11:59 PM",
    "status": "Submitted for grading - 2 days late - ",
    "extension": "Extension granted until: ",
}
GERMAN = {
    "header": "ID,Vollständiger Name,E-Mail-Adresse,Status,Abgabebeginn,Fälligkeitsdatum,"
    "Letzte Abgabemöglichkeit,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
    "id": "Teilnehmer/in{}",
    "time": "Samstag, {}. Oktober 2026, 23:59",
    "status": "Zur Bewertung abgegeben - 2 Tage zu spät - ",
    "extension": "Verlängerung gewährt bis: ",
}
# No heading of a time is known here, so the columns are found by their order.
FRENCH = {
    "header": "Identifiant,Nom complet,Courriel,Statut,Début,Date de remise,Date limite,Note,"
    "Note maximale,Modifiable,Dernière modification (travail),Dernière modification (note),Avis",
    "id": "Participant{}",
    "time": "{} octobre 2026, 23:59",
    "status": "Remis pour évaluation - ",
    "extension": "Prolongation accordée jusqu'au\xa0: ",
}
# Each one's due date and the end of their extension, as days of October.
STUDENTS = {"Aa": (1, None), "Bb": (1, 3), "Cc": (2, None), "Dd": (1, "99")}


def worksheet(top, words, handed_in=3, students=STUDENTS):
    with (top / "w.csv").open("w", encoding="utf-8", newline="") as file:
        writer, time = csv.writer(file), words["time"].format
        writer.writerow(words["header"].split(","))
        for id, (name, (due, extension)) in enumerate(students.items(), start=11):
            status = words["status"] + (words["extension"] + time(extension) if extension else "")
            who = [words["id"].format(id), f"{name} {name}", f"{name}@x.example", status]
            dates = ["", time(due) if due else "", ""]
            writer.writerow([*who, *dates, "", "10.00", "Y", time(handed_in), "-", ""])
    return top / "w.csv"


def moodle_class(top, *options):
    class_ = Class(top, LATE.replace("[by_hand]\nstyle = 10\n", ""))
    folders = (f"{name} {name}_{id}_assignsubmission_file" for id, name in enumerate(STUDENTS, 11))
    class_.grade({f"in/{folder}/x.py": DEAL + BOARD for folder in folders}, options=options)
    return class_


def to_moodle(class_, path):
    assert run("export", "moodle", class_.out, path) == 0
    name, grade = (path.read_text("utf-8").split(",")[n] for n in (1, 7))
    return {who[:2]: row[grade] for who, row in sheet(class_.out, "moodle.csv", name).items()}


@pytest.mark.parametrize("as_class_list", [True, False])
@pytest.mark.parametrize("words", [ENGLISH, GERMAN, FRENCH])
def test_moodles_own_extensions_and_overrides_count(tmp_path, words, as_class_list):
    path = worksheet(tmp_path, words)
    class_ = moodle_class(tmp_path, *(["--class-list", path] if as_class_list else []))
    if as_class_list:
        assert list(class_.column("days late").values()) == ["2", "0", "1", ""]
    assert to_moodle(class_, path) == {"Aa": "8", "Bb": "10", "Cc": "9"}
    assert class_.rows["Cc Cc"]["total"] == "9" and "your extension" in page(class_.out, "Bb Bb")


@pytest.mark.parametrize("words", [ENGLISH, FRENCH])
@pytest.mark.parametrize(
    ("due_dates", "marks"),
    [
        ((3, 3, 3, 3), {"Aa": "10", "Bb": "10", "Cc": "10", "Dd": "10"}),
        ((2, 2, 3, 3), {"Aa": "9", "Bb": "9", "Cc": "10", "Dd": "10"}),
        ((1, 1, 1, None), {"Aa": "8", "Bb": "8", "Cc": "8"}),
        ((None, None, None, 3), {"Aa": "8", "Bb": "8", "Cc": "8", "Dd": "10"}),
    ],
)
def test_an_override_counts_however_many_share_it(tmp_path, words, due_dates, marks):
    students = {name: (due, None) for name, due in zip(STUDENTS, due_dates, strict=True)}
    class_ = moodle_class(tmp_path)
    assert to_moodle(class_, worksheet(tmp_path, words, students=students)) == marks
    assert ("your extension" in page(class_.out, "Aa Aa")) == (marks["Aa"] != "8")


def test_another_systems_gradebook_takes_no_extension_away(tmp_path):
    class_ = moodle_class(tmp_path)
    to_moodle(class_, worksheet(tmp_path, ENGLISH))
    write(tmp_path, {"book.csv": "Student,ID,Section,Lab (7)\nBb Bb,1,S,\n"})
    assert run("export", "canvas", class_.out, tmp_path / "book.csv") == 0
    assert sheet(class_.out, "canvas.csv", "Student")["Bb Bb"]["Lab (7)"] == "10"


def test_a_worksheet_and_a_download_of_different_days_are_not_mixed(tmp_path, capsys):
    class_ = moodle_class(tmp_path)
    assert to_moodle(class_, worksheet(tmp_path, ENGLISH, handed_in=1))["Aa"] == "10"
    assert to_moodle(class_, worksheet(tmp_path, ENGLISH, handed_in=2)) == {}
    assert "the worksheet shows a later hand-in" in capsys.readouterr().out
    class_.grade({"in/Aa Aa_11_assignsubmission_file/x.py": DEAL})
    assert "Aa" not in to_moodle(class_, worksheet(tmp_path, ENGLISH, handed_in=1))
    assert to_moodle(class_, worksheet(tmp_path, ENGLISH, handed_in=2)) == {"Aa": "5.4"}


def test_a_rubric_is_the_same_once_it_has_been_kept(tmp_path):
    text = f'one_bug_costs_once = true\n{LATE}timezone = "asia/tokyo"\n'
    text += '[extensions]\nc = 2\n"a.b" = 2026-10-05T10:00:00+02:00\n'
    rubric = choose_rubric(KIT, None, write(tmp_path, {"r.toml": text}) / "r.toml")
    assert choose_rubric(KIT, None, write(tmp_path, {"r.toml": rubric.toml()}) / "r.toml") == rubric


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{RUBRIC}[extensions]\naa = 1", "with a deadline"),
        (LATE.replace("2026-10-01", '"Friday"'), "deadline must be a date"),
        (LATE.replace("= 10\nmost", "= 110\nmost"), "from 0 to 100"),
        (f'{LATE}timezone = "Berlin"', "Did you mean Europe/Berlin"),
        (f"{LATE}penalty = 3", "penalty is not part of .late."),
        (f"{LATE}[extensions]\na.b = 1", "needs quotes"),
        (f"{LATE}[extensions]\naa = 2025-10-05", "ends before the deadline"),
        (f"{RUBRIC}credit_by_method = true", "belongs at the top"),
        (f'credit_by_method = "yes"\n{RUBRIC}', "true or false"),
    ],
)
def test_a_slip_in_a_rubric_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        choose_rubric(KIT, None, write(tmp_path, {"r.toml": text}) / "r.toml")
