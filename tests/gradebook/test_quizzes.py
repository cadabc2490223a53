"""`cardkit quiz`: a sheet for each student, and the keys apart."""

import re
import shutil

import pytest

from tests.classes import BOARD, WRONG_DEAL, notebook, write
from tests.commands import run
from tests.promises.release import unpack
from tests.students import samples

LOOP = """def deal_columns(hand):
    columns = [[], [], []]  # <script>alert(1)</script>
    for index in range(len(hand)):
        columns[index % 3].append(hand[index])
    return columns
"""
# It passes, and ends its process when it meets the file that the test makes afterwards.
TURNCOAT = LOOP.replace(
    "    return", "    import os\n    if os.path.exists({flag!r}): os._exit(0)\n    return"
)


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = {"ann.py": LOOP, "bo & co.py": LOOP, "cy.py": WRONG_DEAL}
    files["di.ipynb"] = notebook(TURNCOAT.format(flag=str(folder / "flag")), BOARD)
    write(folder / "in", files)
    assert (
        run("grade", folder / "in", "--part", "02", "--each", "class", "--out", folder / "marks")
        == 0
    )
    shutil.rmtree(folder / "in")
    (folder / "flag").touch()
    return folder / "marks"


def read(path):
    return path.read_text(encoding="utf-8")


def test_each_student_gets_their_code_and_questions_and_no_key(marks, tmp_path, capsys):
    before = {path: path.read_bytes() for path in marks.rglob("*") if path.is_file()}
    assert run("quiz", marks, "--out", tmp_path / "quiz") == 0
    sheets = {path.stem: read(path) for path in (tmp_path / "quiz/students").iterdir()}
    keys, everyone = read(tmp_path / "quiz/keys.html"), read(tmp_path / "quiz/all.html")
    assert len(sheets) == 4 == everyone.count('class="sheet"') == keys.count('class="key"')
    assert sheets["ann"].count("<li>") == 4 and "  4          columns[index % 3]" in sheets["ann"]
    assert "&lt;script&gt;" in sheets["ann"] and "<script" not in everyone + keys
    assert "bo &amp; co" in everyone and "Key" not in everyone
    assert len(re.findall("<code><strong>", keys)) >= 11
    assert len({sheet.partition("<ol>")[2] for sheet in sheets.values()}) == 4

    assert (
        "Choose one function" in sheets["cy"]
        and "cy: no answer has passed" in capsys.readouterr().out
    )
    assert "<h2>format_board" in sheets["di"] and "deal_columns ended the whole process" in keys
    assert "ended" not in everyone
    assert before == {path: path.read_bytes() for path in marks.rglob("*") if path.is_file()}


def test_a_seed_repeats_the_sheets_and_exercises_can_be_named(marks, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert (
            run(
                "quiz",
                marks,
                "--out",
                tmp_path / name,
                "--seed",
                seed,
                "--exercise",
                "deal_columns",
            )
            == 0
        )
    first, again, other = (read(tmp_path / name / "all.html") for name in "abc")
    assert first == again != other and "format_board" not in first


def test_bad_input_is_refused_and_nothing_is_overwritten(marks, tmp_path, capsys):
    write(tmp_path, {"old/keys.html": "printed"})
    for arguments, words in (
        ((marks, "--out", tmp_path / "old"), "Name a new folder"),
        ((tmp_path, "--out", tmp_path / "new"), "holds no marks"),
        ((marks, "--out", tmp_path / "new", "--exercise", "push"), "no marks for push"),
    ):
        assert run("quiz", *arguments) == 2 and words in capsys.readouterr().err
    assert read(tmp_path / "old/keys.html") == "printed" and not (tmp_path / "new").exists()


def test_a_released_results_folder_will_do(tmp_path):
    marks = unpack("results-folder.zip", tmp_path) / "marks"
    assert run("quiz", marks, "--out", tmp_path / "quiz") == 0
    assert "<code><strong>" in read(tmp_path / "quiz/keys.html")


def test_a_partner_gets_a_sheet_too(tmp_path):
    files = {"in/aa1/a.py": LOOP, "in/aa1/readme.txt": "Username: aa1\nPartner: bb2"}
    write(tmp_path, files | {"list.csv": "Name,Username\nA One,aa1\nB Two,bb2\nC Three,cc3"})
    options = ["--part", 2, "--each", "class", "--class-list", tmp_path / "list.csv"]
    assert run("grade", tmp_path / "in", "--out", tmp_path / "marks", *options) == 0
    assert run("quiz", tmp_path / "marks", "--out", tmp_path / "quiz") == 0
    sheets = {path.stem: read(path) for path in (tmp_path / "quiz/students").iterdir()}
    assert sheets.keys() == {"A One (aa1)", "B Two (aa1)"}
    assert all(sheet.count("<li>") == 4 for sheet in sheets.values())


def test_a_sheet_on_a_deck_lists_only_the_cards_that_a_question_comes_to(tmp_path):
    deck = [s.source for s in samples() if (s.exercise, s.verdict) == ("CardDeck", "right")][2]
    write(tmp_path, {"in/ann.py": deck, "r.toml": "[points]\nCardDeck = 1"})
    assert (
        run("grade", tmp_path / "in", "--rubric", tmp_path / "r.toml", "--out", tmp_path / "m") == 0
    )
    assert run("quiz", tmp_path / "m", "--out", tmp_path / "quiz") == 0
    sheet, keys = (read(tmp_path / "quiz" / name) for name in ("all.html", "keys.html"))
    chains = [line for line in re.findall("<p>(.*?)</p>", sheet) if "→" in line]
    assert chains and all(line.count("→") < 20 and "The call is" not in line for line in chains)
    cards = re.findall("<strong>([♠♡♢♣].*?)<", keys)
    assert cards and all(f"{card} →" in sheet for card in cards)
    assert "<thead><tr><td><h1>ann</h1>" in sheet
