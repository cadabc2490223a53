"""The marker sees what a student wrote and pasted, and none of it can act."""

import json
import zipfile

import pytest
from bs4 import BeautifulSoup

from cardkit.catalogue.courses import KIT
from cardkit.gradebook.pages import printed
from cardkit.gradebook.student_text import CourseText
from cardkit.marking.hand_ins import json_stream
from cardkit.marking.hand_ins.documents import Document, document_at
from cardkit.marking.hand_ins.items import file_item
from cardkit.marking.hand_ins.notebooks import read_notebook
from cardkit.views import rehearse
from tests.classes import DEAL, notebook, page, write
from tests.commands import copy_course, run
from tests.release.test_website import OWN
from tests.students import ROOT

DEALING = "exercises/02_dealing_workbook.ipynb"
PNG, JPEG = "iVBORw0KGgo" + "A" * 30_001, "/9j/4AAQ"
ACTIVE = '<script>alert(1)</script><img src="https://example.invalid/a.png" onerror="alert(2)">'


def text_cell(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": source, **more}


def workbook():
    stored = json.loads((ROOT / DEALING).read_bytes())
    stored["cells"][0]["source"].append("\n\nMy answer: a column gets every third card.")
    attachments = {
        "my chart.png": {"image/png": [PNG[:50] + "\n", PNG[50:]]},
        "deleted.png": {"image/png": "REVMRVRFRA=="},
        "drawing.svg": {"image/svg+xml": "PHN2Zz4="},
        "odd.png": {'image/png" onload="alert(3)': "AAAA"},
    }
    links = "![](attachment:my%20chart.png) ![](attachment:drawing.svg) ![](attachment:odd.png)"
    stored["cells"] += [
        text_cell(f"## Mine\n{links}", attachments=attachments),
        text_cell(f"![](data:image/png;base64,{PNG})\nBelow a picture.\n{ACTIVE}"),
        text_cell(f'<img src="data:image/jpeg;base64,{JPEG[:4]}\n{JPEG[4:]}">'),
    ]
    return json.dumps(stored)


def test_the_printout_and_the_feedback_show_it_and_not_the_workbooks_text(
    new_student, tmp_path_factory
):
    copy_course(new_student)
    write(new_student, {DEALING: workbook()})
    assert run("submit", "--part", 2, "--name", "Z", "--username", "z") == 0
    assert run("grade", "z_lesson02.zip", "--out", out := tmp_path_factory.mktemp("out")) == 0
    printout = zipfile.Path("z_lesson02.zip", "printout.html").read_text(encoding="utf-8")
    for html in (printout, page(out, "z")):
        soup = BeautifulSoup(html, "html.parser")
        texts = [one.text for one in soup.select(".writing p:not(.aside)")]
        assert len(texts) == 4 and texts[0] == "My answer: a column gets every third card."
        assert texts[2] == f"![](picture)\nBelow a picture.\n{ACTIVE}"
        assert [one["src"] for one in soup.select(".writing img")] == [
            *[f"data:image/png;base64,{PNG}"] * 2,
            f"data:image/jpeg;base64,{JPEG}",
        ]
        assert "image/svg+xml is not shown" in soup.text
        assert not soup.select("script, [onerror], [onload], [src^=http], [src*=svg]")


def test_an_untouched_notebook_has_no_writing():
    course_text = CourseText(KIT)
    paths = [*ROOT.glob("exercises/*.ipynb"), *ROOT.glob("notebooks/*.ipynb")]
    assert [one for path in paths for one in course_text.writing_in(document_at(path))] == []


def test_a_printout_has_only_the_output_of_the_students_own_code(tmp_path):
    def outputs(path):
        pieces = printed(read_notebook(file_item(path)), CourseText(KIT))
        return [text for kind, text in pieces if kind in ("output", "png")]

    assert [text for path in ROOT.glob("exercises/*.ipynb") for text in outputs(path)] == []
    stored = json.loads(notebook("show(deal())", "rehearse(play, typed=[])", "plot()"))
    rehearsal = rehearse(lambda: print("A transcript\n\n  of a game"), typed=["unused"])
    shown = [{"text/html": "", "text/plain": text} for text in ("The kit's table", repr(rehearsal))]
    for cell, data in zip(stored["cells"], [*shown, {"image/png": "AAAA"}], strict=True):
        cell["outputs"] = [{"output_type": "display_data", "data": data}]
    stored["cells"][0]["outputs"].append({"output_type": "stream", "text": "Dealing now"})
    path = write(tmp_path, {"a.ipynb": json.dumps(stored)}) / "a.ipynb"
    assert outputs(path) == ["Dealing now", "A transcript\n\n  of a game", "AAAA"]


def test_a_new_cell_keeps_a_line_that_the_course_has_too():
    text = "I tried\n```python\nx = 1\n```"
    (found,) = CourseText(KIT).writing_in(Document("a", [("markdown", text)], notebook=True))
    assert found.text == text


def test_an_instructors_text_is_known_in_a_later_run_too(new_student):
    question = "Why does doubling keep the order of the numbers?"
    given, answered = (
        notebook(("markdown", f"{question}\n\n{line}"), DEAL) for line in ("Answer.", "Because!")
    )
    files = {
        "own/mine.py": OWN,
        "own/exercises/11_twice_workbook.ipynb": given,
        "z.ipynb": answered,
    }
    write(new_student, files)
    for options in (["--exercises", "own/mine.py", "--part", 11], []):
        assert run("grade", "z.ipynb", "--out", "out", *options) == 0
        shown = BeautifulSoup(page(new_student / "out", "z"), "html.parser").select(".writing p")
        assert [one.text for one in shown] == [question, "Because!"]


@pytest.mark.parametrize("attached", [True, False])
def test_a_picture_that_is_too_large_costs_no_answer_and_is_named(
    new_student, monkeypatch, capsys, attached
):
    monkeypatch.setattr(json_stream, "LONGEST_STRING", 100_000)
    giant, stored = "A" * 1_000_000, json.loads(notebook(DEAL))
    stored["cells"].append(
        text_cell("![](attachment:a.png) Mine.", attachments={"a.png": {"image/png": giant}})
        if attached
        else text_cell(f"![](data:image/png;base64,{giant}) Mine.")
    )
    write(new_student, {DEALING: json.dumps(stored)})
    assert run("submit", "--part", 2, "--name", "Z", "--username", "z") == 0
    told = capsys.readouterr().out
    assert "too large to pack" in told and "1 of 2." in told
    printout = zipfile.Path("z_lesson02.zip", "printout.html").read_text(encoding="utf-8")
    assert "too large to keep" in printout and ") Mine." in printout
