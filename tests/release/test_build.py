import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardkit.cli import main
from cardkit.common.usage import UsageError
from cardkit.release.build import build, workbook_from
from tests.commands import copy_course, snapshot

ANSWER = "def f():\n    ### BEGIN SOLUTION\n    return 'secret'\n    ### END SOLUTION"
PICTURES = "from cardkit.views import *\ndisplay(plot_positions())\nTrickTable(seed=1)"


def course(root, *sources):
    (root / "solutions").mkdir()
    explanation = new_markdown_cell("secret", metadata={"tags": ["solution-only"]})
    notebook = new_notebook(cells=[*map(new_code_cell, sources), explanation])
    nbformat.write(notebook, root / "solutions/a_solution.ipynb")
    return root


def test_a_build_is_repeatable_and_drift_is_reported_but_not_mended(new_student, capsys):
    root = course(new_student, ANSWER, "print(f())", PICTURES)
    assert len(build(root)) == 2
    workbook = root / "exercises/a_workbook.ipynb"
    assert b"secret" not in workbook.read_bytes() and b"image/png" in workbook.read_bytes()
    assert build(root) == []

    workbook.write_bytes(workbook.read_bytes().replace(b"None", b"Some"))
    before = snapshot(root)
    assert main(["build", "--check"]) == 1
    assert capsys.readouterr().out.startswith("exercises/a_workbook.ipynb: cell 2 is out of date")
    assert snapshot(root) == before


def test_a_chart_that_another_machine_drew_is_no_drift(tmp_path):
    drawing = "HTML(f'<img src=\"data:image/png;base64,{uuid4().hex}\"> 52 cards')"
    root = course(tmp_path, f"from uuid import uuid4\nfrom IPython.display import HTML\n{drawing}")
    assert len(build(root)) == 2 and build(root, check=True) == []
    solution = root / "solutions/a_solution.ipynb"
    solution.write_bytes(solution.read_bytes().replace(b'52 cards"', b'51 cards"'))
    assert build(root, check=True) == ["solutions/a_solution.ipynb: cell 1 is out of date"]


def test_one_lesson_can_be_built_alone(tmp_path):
    solutions = course(tmp_path, "1 / 0") / "solutions"
    nbformat.write(new_notebook(cells=[new_code_cell(ANSWER)]), solutions / "02_b_solution.ipynb")
    assert build(tmp_path, lesson="2")[-1] == "exercises/02_b_workbook.ipynb: rebuilt"
    with pytest.raises(UsageError, match="No notebook here is of lesson 3"):
        build(tmp_path, lesson="3")


def test_a_failing_cell_is_named_and_nothing_is_written(tmp_path):
    before = snapshot(course(tmp_path, "1 / 0"))
    with pytest.raises(UsageError, match=r"(?s)a_solution.ipynb does not run.*ZeroDivisionError"):
        build(tmp_path)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("damage", [b"", b'{"cells": [', b"[]", b"{}"])
def test_an_unreadable_notebook_is_named(tmp_path, damage):
    (course(tmp_path) / "solutions/a_solution.ipynb").write_bytes(damage)
    with pytest.raises(UsageError, match="a_solution.ipynb is not a readable notebook"):
        build(tmp_path)


def test_a_students_folder_is_never_built(tmp_path):
    copy_course(tmp_path, solutions=True)
    with pytest.raises(UsageError, match="student's work folder"):
        build(tmp_path)


@pytest.mark.parametrize(
    "source",
    [
        "### BEGIN SOLUTION\nx",
        "x\n### END SOLUTION",
        "### BEGIN SOLUTION\n### BEGIN SOLUTION",
        "## begin solution\nx\n## end solution",
    ],
)
def test_a_bad_marker_cannot_leak_an_answer(source):
    with pytest.raises(UsageError, match="a.ipynb, cell 1"):
        workbook_from(new_notebook(cells=[new_code_cell(source)]), "a.ipynb")


@pytest.mark.parametrize("new_cell", [new_markdown_cell, nbformat.v4.new_raw_cell])
def test_an_answer_in_words_gets_a_stub_in_words(new_cell):
    cell = new_cell("Why?\n### BEGIN SOLUTION\nsecret\n### END SOLUTION")
    [stub] = workbook_from(new_notebook(cells=[cell]), "a.ipynb").cells
    assert stub.source == "Why?\nReplace this line with your answer."


DECLARED = """
from cardkit.authoring import Case, Exercise, Lesson, Mistake
def f(): return "secret"
MISTAKE = Mistake("open", "That is no secret.", like=[lambda: "open"])
F = Exercise(reference=f, cases=lambda rng: [Case()], hints=["Hush."], mistakes=[MISTAKE])
LESSON = Lesson("a", "A", [F])
"""


@pytest.mark.parametrize(
    ("declared", "worked", "cause"),
    [
        (DECLARED, ANSWER.replace("secret", "open"), "a_solution.ipynb does not pass.\nNot yet."),
        (DECLARED, ANSWER.replace("def f", "def g"), "No cell defines f."),
        (DECLARED, "def f(): return 'secret'", "The stub for f in a_workbook.ipynb passes."),
        (DECLARED.replace('return "secret"', "1 / 0"), ANSWER, "The reference for f fails"),
        (DECLARED.replace(': "open"', ': "secret"'), ANSWER, "open of f is never recognised"),
    ],
    ids=["worked", "absent", "stub", "reference", "mistake"],
)
def test_a_faulty_declaration_fails_the_build(new_student, capsys, declared, worked, cause):
    (course(new_student, worked) / "cardkit_exercises.py").write_text(declared, encoding="utf-8")
    before = snapshot(new_student)
    assert main(["build"]) == 2 and cause in capsys.readouterr().err
    assert snapshot(new_student) == before


def test_windows_line_ends_in_a_cell_are_understood():
    notebook = new_notebook(cells=[new_code_cell(ANSWER.replace("\n", "\r\n"))])
    assert "secret" not in workbook_from(notebook, "a.ipynb").cells[0].source
