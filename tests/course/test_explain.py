"""`cardkit explain`, and what marking makes of a check that is at fault."""

import pytest

from cardkit.catalogue.own_exercises import OWN_FILE
from tests.classes import DEAL, WRONG_DEAL, notebook, page, sheet, write
from tests.commands import run
from tests.students import samples

FAULTY = """
from cardkit.authoring import Case, Exercise, Lesson, Mistake
def double(n): return 2 * n
LESSON = Lesson("11_twice", "11 Twice", [Exercise(
    reference=double, cases=lambda rng: [Case(1), Case(2)], hints=["Add."],
    accept=lambda t: t.value == t.expected or (t.value < 0 and t.befor.n),
    mistakes=[Mistake("large", "Too large.", symptom=lambda t: t.valeu > 9)],
)])
"""


@pytest.fixture
def explain(new_student, capsys):
    def explained(source, name, file="a.py"):
        status = run("explain", write(new_student, {file: source}) / file, name)
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return explained


def test_the_cases_the_mistakes_and_the_winner_are_shown(explain):
    status, text = explain(notebook("x = 1", WRONG_DEAL), "deal_columns", "a.ipynb")
    assert status == 0 and "deal_columns, from a.ipynb, cell 2" in text
    assert "1  pass  [1, 2, 3]" in text and "3  FAIL  [1, 2, 3, 4, 5, 6]" in text
    assert "gave [[1, 2], [3, 4], [5, 6]]; expected [[1, 4], [2, 5], [3, 6]]" in text
    assert "FITS   declared: deals-blocks" in text and "no     declared: returns-rows" in text
    assert "deals-blocks wins" in text and "VERDICT: failed, mistake deals-blocks" in text


def test_the_loser_of_two_that_fit_is_named(explain):
    stuck = "def choose_suit(hand): return 'H'"
    text = explain(stuck, "choose_suit")[1]
    rivals = "hard-coded, always-the-same"
    assert f"always-one-suit wins, as the first that fits. It is tried before {rivals}." in text


@pytest.mark.parametrize("name", ["CardDeck", "remove", "ask_card", "play_eights", "cards_left"])
def test_the_winner_is_the_verdicts_mistake_for_any_kind_of_exercise(explain, name):
    sample = [one for one in samples() if one.exercise == name and "-" in one.verdict][-1]
    status, text = explain(sample.source, name)
    assert status == 0 and f"{sample.verdict} wins" in text and f"mistake {sample.verdict}" in text


@pytest.mark.parametrize(
    ("source", "name", "status", "words"),
    [
        (DEAL, "deal_columns", 0, "Every case passes."),
        ("def deal_columns(): return 1", "deal_columns", 0, "No case was tried"),
        (DEAL, "deal", 2, "No exercise is called deal."),
        (DEAL, "format_board", 2, "No file defines `format_board`"),
        ("def deal_columns(hand)\n  return 1", "deal_columns", 2, "Python cannot read"),
        ("", "deal_columns", 2, "is empty"),
    ],
)
def test_other_outcomes(explain, source, name, status, words):
    found, text = explain(source, name)
    assert found == status and words in text


@pytest.mark.parametrize(("body", "typo"), [("3 * n", "valeu"), ("-n", "befor")])
def test_a_fault_in_a_check_is_traced(explain, new_student, body, typo):
    write(new_student, {OWN_FILE: FAULTY})
    status, text = explain(f"def double(n): return {body}", "double")
    assert status == 1 and "FAULT IN THE CHECK\nTraceback" in text and f"t.{typo}" in text


def test_a_fault_in_a_check_is_never_a_mark(new_student):
    bodies = {"right": "n + n", "wrong": "3 * n", "unsure": "-n"}
    files = {f"in/{who}.py": f"def double(n): return {body}" for who, body in bodies.items()}
    book = "Student,ID,SIS Login ID,Section,Twice (1)\nR,1,right,S,\nU,2,unsure,S,\n"
    write(new_student, {OWN_FILE: FAULTY, "book.csv": book} | files)
    assert run("grade", "in", "--out", "out", "--part", 11, "--exercises", OWN_FILE) == 0
    rows = sheet(out := new_student / "out")
    assert [rows[who]["double"] for who in bodies] == ["1", "0", ""]
    assert ["is at fault" in rows[who]["remarks"] for who in bodies] == [False, True, True]
    assert "Not checked" in page(out, "unsure") and "Not yet" not in page(out, "unsure")

    def exported():
        assert run("export", "canvas", "out", "book.csv") == 0
        return [row["Twice (1)"] for row in sheet(out, "canvas.csv", "Student").values()][-2:]

    assert exported() == ["1"]
    typed = (out / "grades.csv").read_bytes().replace(b"unsure,,", b"unsure,0.5,")
    (out / "grades.csv").write_bytes(typed)
    assert exported() == ["1", "0.5"]


def test_the_files_code_is_confined(explain, new_student):
    mine = write(new_student, {OWN_FILE: FAULTY}) / "mine.txt"
    status, text = explain(f"open({str(mine)!r}, 'w')\ndef double(n): return 2 * n", "double")
    assert (status, mine.exists()) == (0, False) and "VERDICT: passed" in text
