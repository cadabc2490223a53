"""A rubric's deadline, late penalty and extensions."""

from datetime import datetime

import pytest

from cardkit.course.catalogue import KIT
from cardkit.grading.gradebook.lateness import days_late
from cardkit.grading.gradebook.rubric import choose_rubric
from cardkit.usage import UsageError
from tests.classes import BOARD, DEAL, WRONG_DEAL, page, write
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
    assert class_.export("bb", "cc") == {"bb": "18", "cc": "10"}


@pytest.mark.parametrize(("most", "marks"), [(30, {"b": "6"}), (10, {"a": "5.4", "b": "6"})])
def test_late_by_nobody_knows_how_much_is_held_unless_every_day_costs_the_same(
    tmp_path, most, marks
):
    class_ = Class(tmp_path, LATE.replace("= 30", f"= {most}"))
    class_.grade({"in/persona_LATE_1_501_x.py": DEAL, "in/personb_2_502_x.py": DEAL})
    assert class_.export("a", "b") == marks
    class_.type("persona", "days late", "1")
    assert class_.export("a")["a"] == "5.4"


def test_plain_files_have_no_time_unless_the_class_list_gives_it(tmp_path, capsys):
    class_ = Class(tmp_path, LATE)
    class_.grade({"in/aa.py": DEAL, "in/bb.py": DEAL})
    assert "No time of handing in is known for 2 rows" in capsys.readouterr().out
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


def test_zones_count_only_when_both_times_have_one():
    due = datetime.fromisoformat("2026-10-01T17:00+02:00")
    assert [days_late(f"2026-10-01T16:00{zone}", due) for zone in ("", "+00:00")] == [0, 1]


def test_a_rubric_is_the_same_once_it_has_been_kept(tmp_path):
    text = f'one_bug_costs_once = true\n{LATE}[extensions]\n"a.b" = 2026-10-05T10:00:00+02:00\n'
    rubric = choose_rubric(KIT, None, write(tmp_path, {"r.toml": text}) / "r.toml")
    assert choose_rubric(KIT, None, write(tmp_path, {"r.toml": rubric.toml()}) / "r.toml") == rubric


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{RUBRIC}[extensions]\naa = 1", "with a deadline"),
        (LATE.replace("2026-10-01", '"Friday"'), "deadline must be a date"),
        (LATE.replace("= 10\nmost", "= 110\nmost"), "from 0 to 100"),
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
