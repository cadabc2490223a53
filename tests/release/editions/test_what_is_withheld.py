"""Each command and call that reaches a student, held against a reference and a secret case."""

import json
import shutil
import zipfile

import pytest

from cardkit import check, hint, progress, puzzle, quiz, solution
from cardkit.catalogue.courses import MATERIAL
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.gradebook.gradescope import mark_submission
from cardkit.release import source, wheels
from cardkit.student.practice import outlines_for
from tests.classes import page, write
from tests.commands import run
from tests.release.editions.folders import everything_in, plan_of, write_notebook
from tests.students import define

# The first stands in the reference and the worked answer, and the second is the secret case.
MARKS = ("tell_tale", "424242")
OWN = """
from cardkit.authoring import Case, Exercise, Lesson
def add_up(numbers):
    tell_tale = 0
    for number in numbers:
        tell_tale += number
    return tell_tale
def double(number):
    return number + number
def lists(rng):
    return [Case([1]), Case([]), Case([1, 2]), Case([4, 2, 3]), Case([-424242], secret=True)]
ADD_UP = Exercise(reference=add_up, cases=lists, hints=["Add."])
DOUBLE = Exercise(reference=double, cases=lambda rng: [Case(3)], hints=["Add."], public=True)
LESSON = Lesson("11_sums", "11 Sums", [ADD_UP, DOUBLE])
"""
SET_UP = "from cardkit import check, solution"
ADD_UP = """def add_up(numbers):
    ### BEGIN SOLUTION
    tell_tale = sum(numbers)
    return tell_tale
    ### END SOLUTION"""
DOUBLE = "def double(number):\n    ### BEGIN SOLUTION\n    return 2 * number\n    ### END SOLUTION"
SOLUTION = "solutions/11_sums_solution.ipynb"
RIGHT = """def add_up(numbers):
    result = 0
    for number in numbers:
        result = result + number
    return result"""
ONLY_THE_SECRET_FAILS = RIGHT.replace("+ number", "+ abs(number)")
WRONG = RIGHT.replace("= 0", "= 1")


def write_solution(folder, *code):
    write_notebook(folder / SOLUTION, *(f">>> {one}" for one in code))


@pytest.fixture
def sums(edition):
    """An edition with one exercise that is withheld, and one that is public."""
    shutil.rmtree(edition / "solutions")
    write_solution(write(edition, {OWN_FILE: OWN}), SET_UP, ADD_UP, DOUBLE)
    plan_of(edition, "weeks = [11]")
    return edition


def giveaways(path):
    paths = [one for one in (path, *path.rglob("*")) if one.is_file()]
    files = [file for one in paths for file in everything_in(one.read_bytes(), one.name)]
    assert files
    return [(name, mark) for name, data in files for mark in MARKS if mark.encode() in data]


def test_the_search_finds_both_in_the_instructors_file(sums):
    assert giveaways(sums / OWN_FILE) == [(OWN_FILE, mark) for mark in MARKS]


@pytest.mark.parametrize("command", ["init out --solutions", "release --as folder --out out"])
def test_what_an_edition_hands_out(sums, command):
    assert run(*command.split()) == 0 and giveaways(sums / "out") == []
    course = load_course(next((sums / "out").rglob(OWN_FILE)))
    assert course.withheld == ["add_up"] and outlines_for(course["double"], course)


@pytest.mark.parametrize(
    "cells", [(f"{SET_UP}\n{ADD_UP}", DOUBLE), (SET_UP, f"{ADD_UP}\n{DOUBLE}")]
)
def test_a_short_answer_does_not_go_out_in_another_answers_cell(sums, capsys, cells):
    write_solution(sums, *(one.replace("tell_tale = sum(numbers)\n    ", "") for one in cells))
    assert run("init", "out") == 2 and "give it its own cell" in capsys.readouterr().err


def test_a_site_without_an_edition(sums):
    pytest.importorskip("jupyterlite_pyodide_kernel", reason="The `site` extra is not installed")
    (sums / "course.toml").unlink()
    assert run("build") == run("site", "out", "--solutions", "--exercises", OWN_FILE) == 0
    assert (sums / "out/files" / OWN_FILE).is_file()
    assert giveaways(sums / "out/files") == giveaways(sums / "out/kit") == []


def test_a_solution_among_the_kits_own_is_not_taken_for_one_of_them(sums, monkeypatch):
    checkout = sums.parent / "checkout"
    shutil.copytree(MATERIAL / "solutions", checkout / "solutions")
    shutil.copy(sums / SOLUTION, checkout / SOLUTION)
    for module in (source, wheels):
        monkeypatch.setattr(module, "MATERIAL", checkout)
    for names in (source.files_of(checkout, solutions=True), dict(wheels._material(None))):
        assert len(names) == 19 and not any("11_sums" in name for name in names)


def test_build_warns_of_a_workbook_that_shows_a_withheld_answer(sums, capsys):
    write_solution(sums, SET_UP, ADD_UP, DOUBLE, "solution(add_up)")
    assert run("build") == 0
    assert "workbook.ipynb would give away the worked answer for add_up" in capsys.readouterr().out
    plan_of(sums, 'weeks = [11]\npublic = ["add_up"]')
    assert run("build") == 0 and "Warning" not in capsys.readouterr().out


def assert_that_help_gives_nothing_away():
    answers = [define(one, "add_up") for one in (WRONG, ONLY_THE_SECRET_FAILS, RIGHT)]
    verdicts = [*map(check, answers)]
    assert [*map(bool, verdicts)] == [False, True, True]
    shown = [*verdicts, hint("add_up"), hint("add_up"), solution("add_up"), puzzle("add_up")]
    text = "\n".join(map(repr, [*shown, quiz(answers[-1]), progress()]))
    assert not any(mark in text for mark in MARKS) and "import puzzle" not in text
    assert "return" in repr(puzzle("double"))


def test_a_student_who_has_the_whole_file(new_student):
    write(new_student, {OWN_FILE: OWN})
    assert_that_help_gives_nothing_away()


def test_an_editions_slides(sums, monkeypatch):
    shown = []

    def open_projector(lesson, port, browser, home, refresh):
        with monkeypatch.context() as patch:
            patch.chdir(home)
            assert_that_help_gives_nothing_away()
            shown.append(solution("double").message)

    monkeypatch.setattr("cardkit.release.projector.open_projector", open_projector)
    assert run("demo") == 0 and "2 * number" in shown[0]


@pytest.mark.parametrize("has_an_edition", [True, False])
def test_feedback_and_printed_quizzes(sums, has_an_edition):
    if not has_an_edition:
        (sums / "course.toml").unlink()
    write(sums, {"in/ann.py": RIGHT, "in/bo.py": ONLY_THE_SECRET_FAILS, "in/cy.py": WRONG})
    assert run("grade", "in", "--out", "marks", "--part", 11, "--exercises", OWN_FILE) == 0
    assert "keeps secret" in page(sums / "marks", "bo")
    assert run("quiz", "marks", "--out", "quizzes") == 0
    assert "result + number" in (sums / "quizzes/students/ann.html").read_text("utf-8")
    assert giveaways(sums / "marks/feedback") == giveaways(sums / "quizzes") == []


def test_a_hand_in_that_was_packed_beside_the_whole_file(new_student, capsys):
    assert run("init", work := new_student / "work") == 0
    write_notebook(work / "exercises/11_sums_workbook.ipynb", f">>> {ONLY_THE_SECRET_FAILS}")
    write(work, {OWN_FILE: OWN})
    assert run("submit", work, "--part", 11, "--name", "Bo", "--username", "bo") == 0
    assert MARKS[1] not in capsys.readouterr().out and giveaways(next(work.glob("*.zip"))) == []


def test_the_autograders_results(sums):
    assert run("export", "gradescope", "--part", 11) == 0
    with zipfile.ZipFile(sums / "autograder.zip") as archive:
        archive.extractall(sums / "root/source")
    root = write(sums / "root", {"submission/a.py": ONLY_THE_SECRET_FAILS, "results/x": ""})
    mark_submission(root)
    results = json.loads((root / "results/results.json").read_bytes())
    assert results["tests"][0]["score"] == 0 and giveaways(root / "results") == []
