import csv
import json
import re
import shutil
import subprocess
import sys
from random import Random
from urllib.parse import unquote

import nbformat
import pytest

from cardkit import check, progress, solution
from cardkit.catalogue.courses import GAMES, KIT
from cardkit.gradebook import grade
from cardkit.gradebook import sheet as sheet_module
from cardkit.gradebook.rubric import choose_rubric
from cardkit.gradebook.store import Store, draw_seed
from tests.classes import (
    BOARD,
    DEAL,
    WRONG_DEAL,
    make_class,
    notebook,
    page,
    passes_in,
    sheet,
    write,
    zipped,
)
from tests.commands import run
from tests.students import ROOT, define

RUBRIC = "[points]\ndeal_columns = 2.5\n[extra_credit]\nformat_board = 1\n[by_hand]\nstyle = 10\n"
MARKERS = "has the markers of a solution notebook"
NASTY = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    top = tmp_path_factory.mktemp("marked")
    printing = WRONG_DEAL.replace("    n =", f"    print('{NASTY}')\n    n =")
    readme = f"Name: X\nPartner: =HYPERLINK(1)\nNotes: {NASTY}"
    files = {"007.py": DEAL + BOARD, "李雷.py": WRONG_DEAL, "cut.ipynb": "{"}
    files["=1+1.zip"] = zipped(
        {f"{NASTY[:8]}.ipynb": notebook(printing, BOARD), "readme.txt": readme}
    )
    files["bb.py"] = DEAL + "### BEGIN SOLUTION\n"
    write(top / "in", files)
    write(top, {"mine.toml": RUBRIC})
    assert run("grade", top / "in", "--out", top / "out", "--rubric", top / "mine.toml") == 0
    return top


@pytest.fixture
def top(marked, tmp_path):
    return shutil.copytree(marked, tmp_path / "copy")


def again(top, *options):
    return run("grade", top / "in", "--out", top / "out", *options)


def edit(out, changes, delimiter=",", encoding="utf-8-sig"):
    """Change cells as Excel would, which also drops the zeros of 007."""
    rows = sheet(out)
    for (student, column), cell in changes.items():
        rows.setdefault(student, {"student": student})[column] = cell
    rows["007"]["student"] = "7"
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    with (out / "grades.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, columns, delimiter=delimiter)
        writer.writeheader()
        for row in [*rows.values(), {}]:
            comma = delimiter == ";"
            writer.writerow(
                {k: re.sub(r"(?<=\d)\.(?=\d)", ",", v) if comma else v for k, v in row.items()}
            )


def test_the_sheet(marked):
    text = (marked / "out/grades.csv").read_bytes().decode()
    assert re.sub(r",k[0-9a-f]{10}\r", "\r", text).split("\r\n") == [
        "\ufeffstudent,deal_columns,format_board,style,total,remarks,your decision,row key",
        "007,2.5,1,,3.5,,",
        "'=1+1,0,1,,1,partner: =HYPERLINK(1),",
        f"bb,2.5,0,,2.5,{MARKERS},",
        "cut,0,0,,0,unreadable: cut.ipynb is cut off or damaged; it needs a mark by hand,",
        "李雷,0,0,,0,,",
        "",
    ]


def test_the_pages_stand_alone_and_escape_everything(marked):
    out = marked / "out"
    for path in out.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert "<script" not in text and not re.search(r'(src|href)="(http|//)', text)
    assert page(out, "=1+1").count("&lt;script&gt;alert(1)") >= 3
    assert "3.5 of 12.5</strong>, before the marks for style" in page(out, "007")
    report = (out / "report.html").read_text(encoding="utf-8")
    assert re.search(r"deal_columns</a></td>\s*<td[^>]*>50%", report) and "2 students" in report
    assert "hand[:n]" in report and "lessons/02_dealing.html" in report
    assert all((out / unquote(link)).is_file() for link in re.findall('href="(.*?)"', report))


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252")])
def test_what_is_typed_into_the_sheet_outlives_further_runs(top, delimiter, encoding):
    out = top / "out"
    changes = {("007", "style"): "7.5", ("李雷", "deal_columns"): "1", ("李雷", "style"): "3"}
    changes |= {
        ("bb", "remarks"): f"{MARKERS}; had a note",
        ("bb", "seen by"): "TA",
        ("cut", "total"): "2",
    }
    edit(out, changes | {("by e-mail", "style"): "4"}, delimiter, encoding)
    write(top / "in", {"李雷.py": WRONG_DEAL + BOARD, "new.py": BOARD})
    for _ in range(2):
        assert again(top) == 0
        rows = sheet(out, delimiter=delimiter)
        totals = {name: row["total"].replace(",", ".") for name, row in rows.items()}
        assert totals == {
            **{"007": "11", "'=1+1": "1", "bb": "2.5", "cut": "2", "new": "1"},
            **{"李雷": "5", "by e-mail": "4"},
        }
        assert (rows["bb"]["remarks"], rows["bb"]["seen by"]) == (f"{MARKERS}; had a note", "TA")
        assert rows["李雷"]["remarks"] == (
            "changed by hand: deal_columns; the work has changed since you marked style"
        )
    assert "11 of 12.5" in page(out, "007") and (out / "earlier/grades-1.csv").is_file()


def test_a_cleared_cell_is_marked_again_and_a_word_is_no_mark(top):
    out = top / "out"
    edit(out, {("007", "deal_columns"): "", ("bb", "style"): "good", ("李雷", "style"): "11"})
    assert again(top) == 0
    rows = sheet(out)
    assert (rows["007"]["total"], rows["bb"]["style"]) == ("3.5", "good")
    assert (
        "style is not a number" in rows["bb"]["remarks"] and "above 10" in rows["李雷"]["remarks"]
    )


def test_an_edited_rubric_holds_and_another_part_loses_no_typed_mark(top):
    out = top / "out"
    edit(out, {("007", "style"): "7"})
    (out / "rubric.toml").write_text(RUBRIC.replace("2.5", "4"), encoding="utf-8")
    assert again(top) == 0 and sheet(out)["007"]["total"] == "12"
    assert again(top, "--part", "02") == 0
    assert (sheet(out)["007"]["total"], sheet(out)["007"]["style"]) == ("2", "7")
    assert "= 4" in (out / "earlier/rubric-1.toml").read_text(encoding="utf-8")


def test_a_late_hand_in_joins_the_others(top):
    assert run("grade", write(top, {"zz.py": DEAL}) / "zz.py", "--out", top / "out") == 0
    assert len(sheet(top / "out")) == 6 and sheet(top / "out")["zz"]["total"] == "2.5"


def test_what_may_be_two_students_in_one_row_is_pointed_out(top, capsys):
    write(top, {"b/007.py": WRONG_DEAL, "two.zip": zipped({"a.py": DEAL, "b.py": WRONG_DEAL})})
    assert run("grade", top / "b/007.py", top / "two.zip", "--out", top / "out") == 0
    rows = sheet(top / "out")
    assert rows["007"]["remarks"] == "may be the same student as 007 (b)"
    assert rows["two"]["remarks"] == "the best of several files counts: a.py, b.py"
    assert "add --each class" in capsys.readouterr().out


def test_a_student_leaves_the_sheet_once_both_the_row_and_the_file_are_gone(top):
    (top / "in/cut.ipynb").unlink()
    assert again(top) == 0 and "cut" in sheet(top / "out")
    text = (top / "out/grades.csv").read_text(encoding="utf-8")
    write(top / "out", {"grades.csv": re.sub(r"(?m)^(cut|bb),.*\n", "", text)})
    assert again(top) == 0 and list(sheet(top / "out")) == ["007", "'=1+1", "bb", "李雷"]


def test_an_interrupted_run_goes_on_where_it_stopped(tmp_path, monkeypatch, capsys):
    folder = write(tmp_path / "in", {f"{name}.py": DEAL for name in "abcd"})
    started, job = [], grade.job_for

    def counted(documents, *rest, **named):
        started.append(documents[0].name)
        if len(started) == 3:
            raise KeyboardInterrupt
        return job(documents, *rest, **named)

    monkeypatch.setattr(grade, "job_for", counted)
    command = ["grade", folder, "--out", tmp_path / "out", "--part", 2, "--jobs", 1]
    assert run(*command) == 130 and "Run the same command again" in capsys.readouterr().out
    assert run(*command) == 0 and started == ["a.py", "b.py", "c.py", "c.py", "d.py"]
    assert [row["total"] for row in sheet(tmp_path / "out").values()] == ["1"] * 4


def test_a_sheet_that_is_open_in_excel_turns_no_old_mark_into_a_typed_one(top, monkeypatch):
    def locked(*_):
        raise PermissionError("in use")

    write(top / "in", {"李雷.py": DEAL})
    with monkeypatch.context() as patch:
        patch.setattr(sheet_module, "write_table", locked)
        assert again(top) == again(top) == 2
    assert again(top) == 0 and sheet(top / "out")["李雷"]["total"] == "2.5"


def test_a_new_folder_draws_a_seed_keeps_it_and_shows_it_to_no_student(tmp_path, monkeypatch):
    monkeypatch.setattr(grade, "draw_seed", draw_seed)
    cases = [case for seed in (0, 1) for case in KIT["deal_columns"].cases(Random(seed))]
    hands = [str(case.arguments[0]) for case in cases]
    learnt = DEAL.replace("    return", f"    if str(hand) in {hands}:\n        return")
    folder, seeds = write(tmp_path / "in", {"a.py": learnt}), []
    for out in (tmp_path / "first", tmp_path / "first", tmp_path / "second"):
        assert run("grade", folder, "--out", out, "--part", 2) == 0
        assert sheet(out)["a"]["deal_columns"] == "0"
        seeds.append(str(Store(out).state.seed))
        assert not any(seeds[-1] in path.read_text("utf-8") for path in out.rglob("*.html"))
    assert seeds[0] == seeds[1] != seeds[2]
    # A new seed also reaches the work that is not among the run's paths.
    assert run("grade", write(tmp_path, {"b.py": DEAL}) / "b.py", "--out", out, "--seed", 1) == 0
    assert sheet(out)["a"]["deal_columns"] == "1"


def test_the_seed_brings_cases_that_the_notebook_did_not(tmp_path):
    hands = [str(case.arguments[0]) for case in KIT["deal_columns"].cases(Random(0))]
    learnt = DEAL.replace("    return", f"    if str(hand) in {hands}:\n        return")
    folder = write(tmp_path / "in", {"a.py": learnt})
    for seed, mark in ((0, "1"), (5, "0")):
        assert run("grade", folder, "--out", tmp_path / "out", "--part", 2, "--seed", seed) == 0
        assert sheet(tmp_path / "out")["a"]["deal_columns"] == mark


def test_a_generated_class_is_marked_as_it_was_made(tmp_path):
    passes = make_class(tmp_path / "in", 6)
    assert run("grade", tmp_path / "in", "--out", tmp_path / "out", "--part", "trick") == 0
    assert passes_in(tmp_path / "out") == passes and 40 < sum(map(len, passes.values())) < 70


def test_marking_works_without_fork_as_on_windows(tmp_path, monkeypatch):
    monkeypatch.setattr("multiprocessing.get_all_start_methods", lambda: ["spawn"])
    monkeypatch.setenv("SECRET", "1")
    dies = "import os\nN = 3 - len(os.getenv('SECRET', ''))\ndef deal_columns(hand): os._exit(0)\n"
    folder = write(tmp_path / "in", {"a.py": dies + BOARD.replace("columns))", "columns[:N]))")})
    assert run("grade", folder, "--out", tmp_path / "out", "--part", 2) == 0
    assert list(sheet(tmp_path / "out")["a"].values())[1:3] == ["0", "1"]


def test_a_script_that_calls_the_command_is_run_only_once(tmp_path):
    script = "from cardkit.cli import main\nprint(main('grade a.py --out out --part 2'.split()))"
    write(tmp_path, {"a.py": DEAL, "script.py": script, "random.py": "raise SystemExit"})
    command = [sys.executable, "-P", "script.py"]
    assert subprocess.check_output(command, cwd=tmp_path).split()[-1] == b"0"
    assert sheet(tmp_path / "out")["a"]["total"] == "1"


def test_the_classs_bots_meet_and_one_that_kills_its_process_is_left_out(tmp_path, capsys):
    bots = {
        "saver": "return sorted(view.playable, key=lambda c: c.rank == '8')[0]",
        "spender": "return sorted(view.playable, key=lambda c: c.rank != '8')[0]",
        "illegal": "return view.top",
    }
    files = {f"{name}.py": f"def my_bot(view):\n    {body}\n" for name, body in bots.items()}
    files["tires.py"] = (
        "import os\ndef my_bot(view):\n    if view.moves and view.moves[-1].seat == view.seat == 3"
        " and len(view.hand) == SIZE:\n        os._exit(0)\n    return view.playable[0]\n"
    )
    files["saver.py"] = f"EIGHT = '8'\n{files['saver.py'].replace(repr('8'), 'EIGHT[0]')}EIGHT = 8"
    # It dies only in a position that the checker happens not to try.
    views = [c.arguments[0] for s in (0, 1) for c in KIT["my_bot"].cases(Random(s))]
    seen = {len(v.hand) for v in views if v.moves and v.moves[-1].seat == v.seat == 3}
    files["tires.py"] += f"SIZE = {min(set(range(2, 30)) - seen)}\n"
    folder, out = write(tmp_path / "in", files), tmp_path / "out"
    assert run("grade", folder, "--out", out, "--part", 10, "--tournament", 600) == 0
    board = sheet(out, "leaderboard.csv")
    assert "tires was left out" in capsys.readouterr().out
    assert len(board) == 6 and {row["games"] for row in board.values()} == {"600"}
    assert float(board["saver"]["percent"]) > float(board["spender"]["high"])
    assert "saver" in (out / "leaderboard.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("game", GAMES)
def test_a_games_rubric_covers_it_and_is_out_of_100(game):
    rubric = choose_rubric(KIT, game, None)
    names = [name for lesson in GAMES[game].lessons for name in lesson.names]
    exercises = [KIT[name] for name in names if name not in KIT.tested]
    assert set(rubric.exercises) == {e.name for e in exercises} and rubric.out_of == 100
    assert set(rubric.extra_credit) == {e.name for e in exercises if e.optional}
    if game == "blackjack":
        assert rubric.by_hand == {"design": 20, "code": 10, "style": 10}
        assert rubric.points["plot_results"] == 10


@pytest.mark.parametrize(
    ("rubric", "options", "cause"),
    [
        ("[points]\ndeal_colums = 1", [], "Did you mean deal_columns?"),
        ("[points]\ndeal_columns = '1'", [], "must be a number"),
        ("[points]\ndeal_columns = nan", [], "must be a number"),
        ("[points]\ndeal_columns = 1,5", [], "line 2"),
        ("[marks]\ndeal_columns = 1", [], "marks is not part of a rubric"),
        ("points = 3", [], "must be a table"),
        (RUBRIC + "Total = 1", [], "two columns would be called 'total'"),
        (RUBRIC, ["--part", "eights"], "no exercise of part eights"),
        (RUBRIC, ["--part", "poker"], "The parts are trick, blackjack, eights"),
        (RUBRIC, ["--tournament"], "needs my_bot"),
        (RUBRIC, ["--jobs", 0], "from 1"),
        (RUBRIC, ["--out", "in"], "a folder of their own"),
        (RUBRIC, ["--out", "r.toml"], "needs a folder"),
        (RUBRIC, ["--out", "theirs"], "has a grades.csv"),
    ],
)
def test_bad_options_are_named_and_nothing_is_written(new_student, capsys, rubric, options, cause):
    files = {"in/a.py": DEAL, "r.toml": rubric, "theirs/grades.csv": "mine"}
    write(new_student, files)
    assert run("grade", "in", "--out", "out", "--rubric", "r.toml", *options) == 2
    assert cause in capsys.readouterr().err
    assert len([path for path in new_student.rglob("*") if path.is_file()]) == len(files)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("grades.csv", "name,mark\na,1\n", "a student column"),
        ("grades.csv", "student,style\nbb,1\nbb,2\n", "two rows for bb"),
        (".cardkit/state.json", "{", "is damaged"),
        (".cardkit/state.json", json.dumps({"format": 4}), "newer cardkit"),
    ],
)
def test_a_folder_that_cannot_be_read_is_left_alone(top, capsys, name, text, cause):
    write(top / "out", {name: text})
    assert again(top) == 2 and cause in capsys.readouterr().err
    assert (top / "out" / name).read_text(encoding="utf-8") == text


def test_the_how_to_for_ones_own_exercises_works(new_student, capsys):
    """Its first two blocks of Python are the exercises file and the solution's cell."""
    how_to = (ROOT / "docs/own-exercises.md").read_text(encoding="utf-8")
    declared, worked = re.findall(r"```python\n(.*?)```", how_to, flags=re.S)[:2]
    cells = map(
        nbformat.v4.new_code_cell, ["from cardkit import check", worked, "check(count_red)"]
    )
    stored = nbformat.writes(nbformat.v4.new_notebook(cells=list(cells)))
    write(
        new_student,
        {"cardkit_exercises.py": declared, "solutions/11_colours_solution.ipynb": stored},
    )
    assert run("build") == 0
    workbook = (new_student / "exercises/11_colours_workbook.ipynb").read_bytes()
    assert b"Not started" in workbook and b"+= 1" not in workbook

    hearts = "def count_red(hand):\n    return sum(c.suit == 'H' for c in hand)\n"
    assert check(define(hearts, "count_red")).mistake == "hearts-only"
    assert "✗ count_red" in progress().message and "+= 1" in solution("count_red").message

    files = {
        "a.py": worked,
        "b.py": hearts,
        "c.ipynb": workbook,
        "d/cardkit_exercises.py": declared,
    }
    command = ["grade", write(new_student / "in", files), "--out", "out", "--part", 11]
    assert run(*command, "--exercises", "cardkit_exercises.py") == 0 == run(*command)
    assert [row["count_red"] for row in sheet(new_student / "out").values()] == list("1000")
    assert "hearts-only" in (new_student / "out/report.html").read_text(encoding="utf-8")

    for old, new, cause in [
        ("count_red", "deal_columns", "not free"),
        ("11_colours", "02_colours", "number of its own"),
        ("LESSON = ", "", "declares no lesson"),
        ("hints=", "hint=", "has an error in line"),
        ("card.suit in", "card.colour in", "The reference for count_red fails"),
    ]:
        write(new_student, {"bad.py": declared.replace(old, new)})
        assert run(*command, "--exercises", "bad.py") == 2 and cause in capsys.readouterr().err


def test_a_limit_that_was_raised_holds_for_later_runs(tmp_path, monkeypatch):
    used, real = [], grade.run_marking

    def noting(jobs, terms, limits, workers):
        used.append((len(jobs := list(jobs)), limits.seconds, limits.megabytes))
        real(jobs, terms, limits, workers)

    monkeypatch.setattr(grade, "run_marking", noting)
    write(tmp_path, {"in/ann.py": DEAL, "rubric.toml": RUBRIC})
    command = ["grade", tmp_path / "in", "--each", "class", "--out", tmp_path / "out"]
    assert run(*command, "--rubric", tmp_path / "rubric.toml", "--time-limit", 60) == 0
    assert run(*command) == 0 and run(*command, "--memory-limit", 2000) == 0
    assert used == [(1, 60, 1000), (0, 60, 1000), (1, 60, 2000)]
