"""Outputs never cost an answer."""

import io
import json
import tracemalloc
import zipfile

import ijson
import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit.marking.hand_ins import contents, json_stream
from cardkit.marking.hand_ins.contents import read_contents
from cardkit.marking.hand_ins.documents import document_at
from cardkit.marking.hand_ins.items import Item, UnreadableError, file_item, folder_items
from cardkit.marking.hand_ins.json_stream import GAP, JsonStream, Room
from cardkit.marking.hand_ins.notebooks import CUT_NOTE, read_notebook
from tests.classes import BOARD, DEAL, notebook, sheet, write, zipped
from tests.commands import copy_course, run
from tests.students import ROOT

DEALING = "exercises/02_dealing_workbook.ipynb"
LINE = 'Please type "1", \\ or ♡ 🂡.\n'


def stream(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def display(**data):
    data = {kind.replace("_", "/"): value for kind, value in data.items()}
    return {"output_type": "display_data", "metadata": {}, "data": data}


CHART = display(image_png="iVBORw0KGgo" + "A" * 80_001, text_plain="A chart")
FLOODS = {
    "lines": lambda size: [stream([LINE] * (size // len(LINE)))],
    "one line": lambda size: [stream(LINE[:-1] * (size // len(LINE)))],
    "a value": lambda size: [display(text_plain="7" * size)],
    "a page": lambda size: [display(text_html=["<p>" + "x" * 97] * (size // 100))],
    "displays": lambda size: [display(text_plain="x" * 1000)] * (size // 1000),
    "charts": lambda size: [CHART] * (size // 80_000),
}


def flooded(outputs, **style):
    cells = [("while True: print()", outputs), (DEAL, [stream("small\n"), CHART]), (BOARD, [])]
    stored = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code, _ in cells])
    for cell, (_, shown) in zip(stored.cells, cells, strict=True):
        dict.__setitem__(cell, "outputs", shown)
    return json.dumps(stored, **style)


def item(data):
    return Item(("a.ipynb",), len(data), lambda: io.BytesIO(data))


@pytest.fixture(params=["default", "python"])
def backend(request, monkeypatch):
    """The web edition has only the second."""
    if request.param == "python":
        monkeypatch.setattr(ijson, "basic_parse_coro", ijson.get_backend("python").basic_parse_coro)


@pytest.mark.parametrize("kind", FLOODS)
@pytest.mark.parametrize(
    ("style", "encoding"), [({"indent": 1, "ensure_ascii": False}, "utf-8-sig"), ({}, "utf-16")]
)
def test_a_flood_is_cut_with_a_note_and_the_rest_stays(backend, kind, style, encoding):
    read = read_notebook(item(flooded(FLOODS[kind](2_500_000), **style).encode(encoding)))
    nbformat.validate(json.loads(read.to_json()))
    assert read.outputs_cut and CUT_NOTE in json.dumps(read.cells[0]["outputs"][-1])
    assert len(read.to_json()) < 2_200_000
    assert read.cells[1]["source"] == DEAL
    assert read.cells[1]["outputs"] == [stream("small\n"), CHART]


def test_the_courses_own_notebooks_lose_nothing():
    for path in [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("solutions/*.ipynb")]:
        read = read_notebook(file_item(path))
        assert json.loads(read.to_json()) == json.loads(path.read_bytes()), path
        assert not read.outputs_cut


@given(st.text('"\\u\n🂡é', min_size=150, max_size=300), st.booleans())
def test_a_giant_string_keeps_its_ends_wherever_the_cuts_fall(text, ascii_only):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"LONGEST_STRING": 90, "_ENDS_KEPT": 24, "_BLOCK": 17}.items():
            patch.setattr(json_stream, name, value)
        source = io.StringIO(json.dumps([text + text, '"\\'], ensure_ascii=ascii_only))
        giant, after = JsonStream(source).read(Room(10_000))
    head, tail = giant.split(GAP)
    assert text.startswith(head) and text.endswith(tail) and after == '"\\'


@pytest.mark.parametrize(
    "odd", ["NaN", '"a\tb"', '"\\udc00"', "1" * 30, "1" * 5000, "1e999"], ids=range(6)
)
def test_what_only_pythons_json_allows_is_still_read(backend, odd):
    data = notebook(DEAL).replace(b'"metadata": {}', f'"metadata": {{"a": {odd}}}'.encode())
    assert read_notebook(item(data)).cells[0]["source"] == DEAL


def test_a_flood_in_the_saved_state_of_widgets_is_left_out():
    stored = json.loads(notebook(DEAL))
    stored["metadata"] = {"widgets": {"state": [LINE] * 100_000}, "kernelspec": {"name": "python3"}}
    read = read_notebook(item(json.dumps(stored).encode()))
    assert json.loads(read.to_json())["metadata"] == {"kernelspec": {"name": "python3"}}


@pytest.mark.parametrize(
    "data",
    [
        b'{"cells": [{"outputs": [{"text": "' + b"x" * 3_000_000,
        b'{"cells": [{"outputs": [{"text": [' + b'"x", ' * 50_000,
        b'{"cells": [], "a": ' + b"1" * 3_000_000,
        b'{"cells": [], "a": [0, ' + b"[" * 100_000,
        b'{"cells": []} {}',
    ],
    ids=range(5),
)
def test_a_damaged_notebook_is_called_so(backend, data):
    with pytest.raises(UnreadableError, match="cut off or damaged"):
        read_notebook(item(data))


def test_a_missing_file_is_unreadable(tmp_path):
    with pytest.raises(UnreadableError, match="cannot be opened"):
        document_at(tmp_path / "gone.ipynb")


def test_what_is_beyond_the_limits_is_refused_after_its_first_bytes():
    def claiming(name, size):
        return Item((name,), size, lambda: io.BytesIO(notebook(DEAL)))

    one = read_contents([claiming("a.ipynb", 500_000_001), claiming("b.ipynb", 100)])
    assert one.problems == ["a.ipynb is larger than 500 MB"] and len(one.documents) == 1
    large = [claiming(f"{n}.ipynb", 450_000_000) for n in range(5)]
    assert len(read_contents(large[:4]).documents) == 4
    many = read_contents([*large, claiming("b.ipynb", 100)])
    assert "more than 2,000 MB" in many.problems[0] and len(many.documents) == 1


def test_floods_are_marked_however_they_arrive_and_are_never_held_whole(tmp_path):
    data = flooded([stream("x" * 120_000_000)]).encode()
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("a.ipynb", data)
    files = {"loose.ipynb": data, "two.zip": zipped({"a.ipynb": data, "b.ipynb": data})}
    folder = write(tmp_path / "in", files | {"nested.zip": zipped({"in.zip": stored.getvalue()})})
    tracemalloc.start()
    try:
        found = read_contents(list(folder_items(folder, None)))  # As on Gradescope.
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (len(found.documents), found.problems) == (4, []) and peak < len(data)
    assert 2 * len(data) > contents.MAX_TOTAL
    assert run("grade", folder, "--out", tmp_path / "out", "--part", 2, "--each", "class") == 0
    assert [row["total"] for row in sheet(tmp_path / "out").values()] == ["2"] * 3


@pytest.mark.parametrize("size", [5_000_000, pytest.param(60_000_000, marks=pytest.mark.slow)])
def test_submit_packs_without_the_flood_and_says_so(new_student, capsys, size):
    copy_course(new_student, solutions=False)
    write(new_student, {DEALING: (data := flooded(FLOODS["lines"](size)).encode())})
    assert run("submit", "--part", 2, "--name", "Z", "--username", "z") == 0
    told = capsys.readouterr().out
    assert "2 of 2." in told and "output was cut" in told and "Check this" not in told
    assert (new_student / DEALING).read_bytes() == data
    with zipfile.ZipFile(new_student / "z_lesson02.zip") as archive:
        assert sum(entry.file_size for entry in archive.infolist()) < 300_000
        for name in ("02_dealing_workbook.ipynb", "printout.html"):
            text = archive.read(name).decode()
            assert CUT_NOTE in text and CHART["data"]["image/png"] in text
