"""Outside an edition too, a reference is published only if it is public."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cardkit import check, puzzle
from cardkit.cli import main
from cardkit.common.usage import UsageError
from cardkit.release.website.build import as_published
from tests.classes import write
from tests.students import define

SECRET, OPEN = "return (number * 7919 + 104729) % 1000", "return number + number"
OWN = f"""
from cardkit.authoring import Case, Exercise, Lesson
def scramble(number):
    {SECRET}
def double(number):
    {OPEN}
SCRAMBLE = Exercise(reference=scramble, cases=lambda rng: [Case(1), Case(2)], hints=["Think."])
DOUBLE = Exercise(reference=double, cases=lambda rng: [Case(3)], hints=["Add."], public=True)
LESSONS = [Lesson("11_a", "11 A", [SCRAMBLE]), Lesson("12_b", "12 B", [DOUBLE])]
"""


def notebook(source=""):
    return json.dumps(new_notebook(cells=[new_code_cell(source)]))


@pytest.fixture
def own(tmp_path):
    files = {f"exercises/{stem}_workbook.ipynb": notebook() for stem in ("11_a", "12_b")}
    files["solutions/11_a_solution.ipynb"] = notebook(SECRET)
    files["solutions/12_b_solution.ipynb"] = notebook(OPEN)
    return write(tmp_path / "own", files | {"mine.py": OWN}) / "mine.py"


def test_students_can_check_their_answers_and_see_only_what_is_public(own, new_student):
    with as_published(own, solutions=True) as (folder, notes):
        paths = filter(lambda path: path.is_file(), folder.rglob("*"))
        files = {one.relative_to(folder).as_posix(): one.read_text("utf-8") for one in paths}
    assert not any("7919" in text for text in files.values())
    assert [name for name in files if "solution" in name] == ["solutions/12_b_solution.ipynb"]
    assert any("11_a_solution.ipynb is left out" in note for note in notes)
    write(new_student, {"cardkit_exercises.py": files["cardkit_exercises.py"]})
    assert check(define(f"def scramble(number): {SECRET}", "scramble"))
    assert not check(define(f"def scramble(number): {OPEN}", "scramble"))
    assert "not handed out" in puzzle("scramble").message and OPEN in repr(puzzle("double"))


def test_a_notebook_that_gives_the_answer_away_is_refused(own):
    write(own.parent, {"notebooks/11_a.ipynb": notebook(SECRET)})
    with pytest.raises(UsageError, match="would give away the reference"), as_published(own, False):
        pass


def test_an_editions_own_folder_is_not_taken_for_a_release(own, tmp_path, capsys):
    write(own.parent, {"course.toml": "", "notebooks/00_welcome.ipynb": notebook()})
    assert main(["init", str(tmp_path / "work"), "--from", str(own.parent)]) == 2
    assert "cardkit release" in capsys.readouterr().err and not (tmp_path / "work").exists()
