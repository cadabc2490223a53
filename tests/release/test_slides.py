"""Which notebook `cardkit demo` shows, and how it is cut into slides."""

import copy
import os
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_notebook, new_output

from cardkit.cli import main
from cardkit.release.projector import find_lesson, shows_a_projector
from cardkit.release.slides import as_slides, listing, reminder, slide_type
from tests.promises.release import unpack
from tests.students import ROOT


def types(*cells):
    return [slide_type(cell) for cell in as_slides(new_notebook(cells=list(cells))).cells]


def marked(cell, kind):
    cell.metadata.slideshow = {"slide_type": kind}
    return cell


@pytest.mark.parametrize("name", ["2", "02", "02_dealing", "02_Dealing.ipynb"])
def test_a_lesson_has_several_names(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_lesson(Path(name)).samefile(ROOT / "notebooks/02_dealing.ipynb")


def test_a_file_comes_before_the_kits_lesson_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (own := Path("00_welcome.ipynb")).touch()
    assert find_lesson(own) == own
    assert find_lesson(Path("00")).samefile(ROOT / "notebooks" / own)


@pytest.mark.parametrize("name", ["11", "dealing", "de", "elsewhere/02_dealing.ipynb", "."])
def test_an_unknown_lesson_is_answered_with_the_choices(name, capsys):
    assert main(["demo", name]) == 2
    assert "The lessons are 00_welcome, 01_input_loop, 02_dealing," in capsys.readouterr().err


def test_a_notebook_under_another_ending_is_refused(tmp_path, capsys):
    nbformat.write(new_notebook(), tmp_path / "mine.txt")
    assert main(["demo", str(tmp_path / "mine.txt")]) == 2
    assert "must end in .ipynb" in capsys.readouterr().err


def test_only_the_demos_are_a_projector_page_in_any_release(tmp_path):
    released = unpack("work-folder.zip", tmp_path)
    paths = [*ROOT.glob("notebooks/*.ipynb"), *released.glob("notebooks/*.ipynb")]
    pages = [path for path in paths if shows_a_projector(nbformat.read(path, 4))]
    assert pages == [folder / "notebooks/demos.ipynb" for folder in (ROOT, released)]


@pytest.mark.parametrize(
    ("source", "is_one"),
    [
        ("%matplotlib inline\npage = views.Projector(one)", True),
        ("from cardkit.views import Projector as Page\nPage(one)", True),
        ("from cardkit.views import Projector\n# Projector(one)\n'Projector(one)'", False),
        ("def broken(:", False),
    ],
)
def test_a_projector_is_known_by_its_call(source, is_one):
    assert shows_a_projector(new_notebook(cells=[code(source)])) == is_one


def test_headings_and_results_break_a_notebook_without_metadata():
    cells_and_types = [
        (text("# Title\nWords.\n\n## Part\n```\n# a comment\n```"), ["", "slide"]),
        (code("def f(): pass"), [""]),
        (text("Now call it."), [""]),
        (code("f()"), [""]),
        (text("<details>\n\n### Answer\n\n</details>"), [""]),
        (marked(code("print('unseen')"), "skip"), ["skip"]),
        (code("predict('What?')\nx = f()"), ["subslide"]),
        (code("  "), []),
        (text("## Only a heading"), ["slide"]),
        (text("### And another"), [""]),
    ]
    cells, expected = zip(*cells_and_types, strict=True)
    assert types(*cells) == [kind for kinds in expected for kind in kinds]


def test_a_notebooks_own_breaks_are_the_only_ones_and_it_is_not_changed():
    cells = [marked(text("# A\n## B"), "slide"), code("1"), marked(text("## C"), "nonsense")]
    before = copy.deepcopy(cells)
    assert types(*cells) == ["slide", "", ""]
    assert cells == before


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("predict(\n    'What?',\n    why='It is 2.',\n)\n1 + 1", "1 + 1"),
        ("x = '♠'; predict('♠?')\nx", "x = '♠'\nx"),
        ("%time 1\ncardkit.predict('What?'); x", "%time 1\nx"),
        ("model.predict(x)", "model.predict(x)"),
    ],
)
def test_a_listing_leaves_the_question_out(source, shown):
    assert listing(source) == shown


def test_a_question_is_reminded_of_what_it_uses():
    earlier = [
        "import random\nhand = [0]\nother = 1",
        "def top(cards):\n    # The first.\n    return cards[0]",
        "first = 5\nhand = [first]\nhand.append(random.random())\nprint(hand)",
    ]
    asked, function = "predict('What?')\ntop(hand)", "def top(cards):\n    return cards[0]"
    made = "first = 5\nhand = [first]\nhand.append(random.random())"
    assert reminder(asked, earlier, 0) == f"{function}\n{made}"
    assert reminder(asked, earlier, 1) == function
    assert reminder("predict('What?')\nhand = []\ntop(hand)", earlier, 0) == function
    assert reminder("top(hand)", earlier, 0) == ""
    assert reminder(asked, ["def top(cards):" + "\n    pass" * 14], 0) == ""


def test_each_cell_has_its_own_key_and_no_stored_output():
    asking = code("predict('What?')\n2", outputs=[new_output("stream", text="2")])
    cells = as_slides(new_notebook(cells=[text("# A\n# B"), asking])).cells
    assert len({cell.metadata.key for cell in cells}) == 3
    assert cells[-1].outputs == [] and cells[-1].metadata.asks


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*_*.ipynb"))[1:], ids=os.path.basename)
def test_each_part_of_a_lesson_starts_a_slide(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    assert {slide_type(one) for one in cells if one.source.startswith(("# ", "## "))} == {"slide"}


def test_an_editions_lesson_is_read_again_for_each_page(new_student, monkeypatch):
    def open_projector(lesson, port, browser, home, refresh):
        shown, own = find_lesson(lesson, home), Path("notebooks/02_dealing.ipynb")
        notebook = nbformat.read(own, 4)
        notebook.cells[0].source += "\n\nA late thought."
        nbformat.write(notebook, own)
        assert "A late thought." not in shown.read_text(encoding="utf-8")
        refresh()
        seen.append(nbformat.read(shown, 4).cells[0].source)

    monkeypatch.setattr("cardkit.release.projector.open_projector", open_projector)
    seen = []
    assert main(["new", str(new_student / "edition")]) == 0
    monkeypatch.chdir(new_student / "edition")
    assert main(["copy", "02"]) == main(["demo", "02"]) == 0
    assert "A late thought." in seen[0]
