"""Each way in which a hand-in goes wrong. One class holds them all, and is marked once."""

import os

import pytest

from cardkit.marking import pool
from tests.classes import BOARD, DEAL, WRONG_DEAL, notebook, page, sheet, write, zipped
from tests.commands import run, snapshot
from tests.students import ROOT

CLOCK_FACTOR = pool._CLOCK_FACTOR
GOOD = notebook(DEAL, BOARD)
STUB = "def deal_columns(hand):\n    pass\n"
WITH_N = "def deal_columns(hand):\n    return [list(hand[i::N]) for i in range(N)]\n"
WORKBOOK = (ROOT / "exercises/02_dealing_workbook.ipynb").read_bytes()
SOLUTION = (ROOT / "solutions/02_dealing_solution.ipynb").read_bytes()


def deal_that(body):
    return notebook(f"import os, sys, threading\ndef deal_columns(hand):\n    {body}\n", BOARD)


FULL_MARKS = {
    "copied.ipynb": notebook(WRONG_DEAL, BOARD, "x = 1", DEAL, BOARD),
    "stub-left-below.ipynb": notebook(DEAL, BOARD, STUB),
    "moved.ipynb": notebook(
        "N = math.floor(three())", WITH_N, "def three(): return 3", BOARD, "import math"
    ),
    "set-up-deleted.ipynb": notebook(DEAL.replace("return", "new_hand(3)\n    return"), BOARD),
    "scratch.ipynb": notebook("1 / 0", DEAL, "print(nothing)\ndel deal_columns", BOARD),
    "syntax-in-another-cell.ipynb": notebook("def (:", DEAL, "x = 'open", BOARD),
    "syntax-in-the-same-cell.ipynb": notebook(f"print('a'\n{DEAL}for x in\n  y\n{BOARD}else:"),
    "syntax-in-a-later-draft.ipynb": notebook(DEAL, BOARD, "def deal_columns(hand)\n    pass"),
    "own-name.ipynb": notebook(
        DEAL.replace("deal_columns", "mine"), BOARD, "check(mine, 'deal_columns')"
    ),
    "a-lambda.py": f"deal_columns = lambda h: [h[0::3], h[1::3], h[2::3]]\n{BOARD}",
    "annotated.py": DEAL.replace("(hand)", "(hand: List[Card])") + BOARD,
    "lab1 (2).ipynb": GOOD,
    "Lab2.IPYNB": GOOD,
    "lab3.ipynb.json": GOOD,
    "no-ending": GOOD,
    "notebook-called.py": GOOD,
    "python-called.ipynb": DEAL + BOARD,
    "pasted.txt": DEAL + BOARD,
    "exported.py": f"# In[1]:\nget_ipython().system('pip install x')\n{DEAL}\n# In[2]:\n{BOARD}",
    "main-guard.py": f"{DEAL}if __name__ == '__main__':\n    input()\n    def format_board(c):\n"
    "        return '\\n'.join(map(str, zip(*c)))\n",
    "mac.zip": zipped(
        {
            "work/lab.ipynb": GOOD,
            "__MACOSX/work/._lab.ipynb": b"\0\5\26\7",
            "work/.DS_Store": b"\0",
            "work/.ipynb_checkpoints/lab-checkpoint.ipynb": notebook(WRONG_DEAL),
        }
    ),
    "zip-in-a-zip.zip": zipped({"inner.zip": zipped({"a.ipynb": GOOD})}),
    "climbs-out.zip": zipped({"../../escaped.py": DEAL, "/tmp/escaped.py": BOARD}),
    "two-files/a.py": DEAL,
    "two-files/deep/b.ipynb": notebook(BOARD),
    "own-module/helpers.py": "print(input())\nwhile True: pass\nN = 3\n",
    "own-module/main.py": f"from helpers import N\n{WITH_N}{BOARD}",
    "later-import.ipynb": notebook(
        DEAL, BOARD, "from cardkit.trick import deal_columns", "from cardkit.trick import *"
    ),
    "later-workbook/02.ipynb": GOOD,
    "later-workbook/03.ipynb": (ROOT / "exercises/03_collecting_workbook.ipynb").read_bytes(),
    "input.ipynb": notebook(
        "name = input('Name? ')\n" + DEAL, "hands = int(input())\nN = 3", WITH_N, BOARD
    ),
    "magics.ipynb": notebook(
        f"%pip install x\n!echo hi\nlen?\n{DEAL}", f"%%time\n{BOARD}", "pip install x"
    ),
    "magic-and-syntax.ipynb": notebook(
        f"%matplotlib inline\n{DEAL}print('a'", "%%bash\nls\n", BOARD
    ),
    "simulation.ipynb": notebook(
        f"{DEAL}for i in range(10**12):\n    deal_columns([1, 2, 3])\n{BOARD}"
    ),
    "needed-statement-hangs.ipynb": notebook("N = 3", "while True:\n    N = 3", WITH_N, BOARD),
    "needed-statement-hangs-in-c.ipynb": notebook("N = 3\nN = sum(range(10**13))", WITH_N, BOARD),
    "needed-statement-exits.ipynb": notebook("import os\nN = 3\nN = os._exit(0)", WITH_N, BOARD),
    "table-filled-by-a-call.ipynb": notebook(
        "STARTS = []\ndef fill():\n    STARTS.extend([0, 1, 2])\nfill()",
        "def deal_columns(hand):\n    return [hand[i::3] for i in STARTS]",
        BOARD,
    ),
    "reused-hand.ipynb": notebook("hand = [1]", DEAL, BOARD, "hand = None\ncolumns = 5"),
    "reused-constant.ipynb": notebook("N = 3", WITH_N, BOARD, "N = 'later'"),
    "reused-built-in.ipynb": notebook(
        "list = [1]\nN = 3", WITH_N, BOARD, "for zip in range(3): pass"
    ),
    "reused-own-name.ipynb": notebook(DEAL, BOARD, "deal_columns = deal_columns([1, 2, 3])"),
    "built-in-as-a-constant.ipynb": notebook("max = 3", WITH_N.replace("N", "max"), BOARD),
    "constant-below-and-reused.ipynb": notebook(WITH_N, "N = 3", BOARD, "for N in range(9): pass"),
    "constant-mended-and-reused.ipynb": notebook(
        "N = 2", WITH_N, "N = 3", "check(deal_columns)", "N = 9", BOARD
    ),
    "exported-magic.py": f"get_ipython().run_cell_magic('time', '', {DEAL!r})\n{BOARD}",
    "exported-junk.py": f"# In[1]:\n{DEAL}\n# In[2]:\n#hm\n    else:\n# In[3]:\n{BOARD}",
    "stray-lines.ipynb": notebook(f"{DEAL})", f"{BOARD} check(format_board)"),
    "timed-constant.ipynb": notebook("%time N = 3", WITH_N, BOARD),
    "runs-a-file/01 lab.ipynb": notebook("%run 00_set_up.ipynb", WITH_N, BOARD),
    "runs-a-file/00_set_up.ipynb": notebook("N = 3", "input()"),
    "writes-a-file.ipynb": notebook("%%writefile a.py\nN = 3", "import a\nN = a.N", WITH_N, BOARD),
    "package/lib/__init__.py": "",
    "package/lib/helpers-1.py": "N = 3",
    "package/main.py": f"from lib import helpers\nfrom lib.helpers import N\n{WITH_N}{BOARD}",
    "numpy.py": f"import numpy\nN = int(numpy.sqrt(9))\n{WITH_N}{BOARD}",
    "bom-crlf.py": "\ufeff" + (DEAL + BOARD).replace("\n", "\r\n"),
    "bom.ipynb": b"\xef\xbb\xbf" + GOOD,
    "cp1252.py": f"# José’s\n{DEAL}{BOARD}".encode("cp1252"),
    "cp1252-notebook.ipynb": notebook("# José", DEAL, BOARD).decode().encode("cp1252"),
    "utf16.py": (DEAL + BOARD).encode("utf-16"),
    "Zoë Ångström.ipynb": GOOD,
    "李雷.zip": zipped({"作业.ipynb": GOOD}),
    "no-secrets.ipynb": notebook(
        "import os\nN = 3 + len(os.environ.get('SECRET', '')) + len(os.listdir())", WITH_N, BOARD
    ),
}
ONLY_THE_BOARD = {
    "last-is-wrong.ipynb": (notebook(DEAL, BOARD, WRONG_DEAL), "Not yet."),
    "markdown.ipynb": (notebook(("markdown", DEAL), BOARD), "is in a Markdown cell"),
    "commented.py": (f"# def deal_columns(hand):\n{BOARD}", "only in a comment"),
    "misspelt.ipynb": (notebook(DEAL.replace("columns", "colums"), BOARD), "deal_colums"),
    "syntax.ipynb": (notebook(DEAL.replace("):", ")"), BOARD), "SyntaxError: expected"),
    "bad-indent.ipynb": (
        notebook(WRONG_DEAL.replace("    return", "   return"), BOARD),
        "unindent",
    ),
    "bad-default.ipynb": (notebook(DEAL.replace("hand)", "hand, n=X)"), BOARD), "NameError"),
    "loops.ipynb": (deal_that("while True: pass"), "did not finish"),
    "loops-in-c.ipynb": (deal_that("sum(range(10**13))"), "still running after 3 seconds"),
    "waits.ipynb": (deal_that("threading.Event().wait()"), "still waiting"),
    "eats.ipynb": (deal_that("return b'x' * 1_500_000_000"), "more than 400 MB"),
    "gulps.ipynb": (deal_that("return [0] * 10**11"), "memory"),
    "floods.ipynb": (deal_that("while True: os.write(1, b'x' * 10**6)"), "did not finish"),
    "exits.ipynb": (deal_that("sys.exit()"), "ends the whole program"),
    "dies.ipynb": (deal_that("os._exit(0)"), "ended the whole process"),
    "interrupts.ipynb": (deal_that("raise KeyboardInterrupt"), "ended the whole process"),
    "imported.py": (f"from cardkit.trick import deal_columns\n{BOARD}", "only imported"),
    "wraps-the-kit.py": (
        f"from cardkit import trick\ndef deal_columns(h): return trick.deal_columns(h)\n{BOARD}",
        "own version",
    ),
    "import-hides-no-fault.py": (f"{WRONG_DEAL}{BOARD}from cardkit.trick import *", "Not yet."),
}
NOTHING = {
    "untouched.ipynb": (WORKBOOK, "no answers found"),
    "star.py": ("from cardkit.trick import *", "no answers found"),
    "work-folder.zip": (
        zipped({"w/exercises/02.ipynb": WORKBOOK, "w/solutions/02_solution.ipynb": SOLUTION}),
        "no answers found",
    ),
    "whole-kit.zip": (
        zipped({"k/cardkit/__init__.py": "#", "k/cardkit/a/b.py": DEAL, "k/w/02.ipynb": WORKBOOK}),
        "no answers found",
    ),
    "library.py": (f"from no_such_thing import N\n{WITH_N}", "no_such_thing is not installed"),
    "empty.ipynb": (b"", "unreadable: empty.ipynb is empty"),
    "empty-zip.zip": (zipped({}), "unreadable: it holds no files"),
    "cut.ipynb": (GOOD[:-40], "unreadable: cut.ipynb is cut off"),
    "cut-zip.zip": (zipped({"a.ipynb": GOOD})[:-30], "unreadable: cut-zip.zip is cut off"),
    "essay.pdf": (b"%PDF-1.7\n\0", "unreadable: essay.pdf is neither"),
    "essay2.docx": (zipped({"word/document.xml": "<w/>"}), "unreadable: essay2.docx is neither"),
    "web-page.ipynb": ("<!DOCTYPE html>\ndef deal_columns(hand):", "is neither"),
    "other-json.ipynb": ('{"a": [1]}', "is not a notebook"),
    "nested-json.ipynb": ('{"cells":' + "[" * 100_000, "cut off or damaged"),
    "bomb.zip": (zipped({"a.py": bytes(60_000_000)}), "larger than 50 MB"),
    "long.py": ("x = 1\n" * 200_000, "more than 1 MB of code"),
    "dolls.zip": (
        zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})})}),
        "inside more than 3 other ZIPs",
    ),
    "only-clutter/.DS_Store": (b"", "unreadable: it holds no files"),
}


def student(name):
    return name.partition("/")[0].partition(".")[0]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    top = tmp_path_factory.mktemp("arrivals")
    files = FULL_MARKS | {name: data for name, (data, _) in (ONLY_THE_BOARD | NOTHING).items()}
    waits = write(top / "in" / "late", {"waits.ipynb": files["waits.ipynb"]})
    others = {name: data for name, data in files.items() if name != "waits.ipynb"}
    before = snapshot(folder := write(top / "in" / "class", others))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET", "the instructor's")
        limits = ["--time-limit", 3, "--memory-limit", 400]
        assert run("grade", folder, "--out", top / "out", "--part", 2, *limits) == 0
        assert os.environ["SECRET"]
        # Only this one is marked with the kit's own patience, which `patient_kit` has raised.
        patch.setattr(pool, "_CLOCK_FACTOR", CLOCK_FACTOR)
        assert run("grade", waits, "--out", top / "out", "--part", 2, *limits) == 0
    assert snapshot(folder) == before and not list(top.rglob("escaped*"))
    assert set(sheet(top / "out")) == set(map(student, files))
    return top / "out"


@pytest.mark.parametrize("name", dict.fromkeys(map(student, FULL_MARKS)))
def test_right_answers_lose_nothing(out, name):
    assert (sheet(out)[name]["total"], sheet(out)[name]["remarks"]) == ("2", ""), page(out, name)


@pytest.mark.parametrize("name", ONLY_THE_BOARD)
def test_one_answer_fails_with_its_reason_and_the_other_scores(out, name):
    row = sheet(out)[student(name)]
    assert (row["deal_columns"], row["format_board"]) == ("0", "1")
    assert ONLY_THE_BOARD[name][1] in page(out, student(name))


@pytest.mark.parametrize("name", NOTHING)
def test_a_zero_says_why(out, name):
    row = sheet(out)[student(name)]
    assert row["total"] == "0" and NOTHING[name][1] in row["remarks"]


def test_the_whole_course_is_worth_nothing_untouched_and_everything_solved(tmp_path):
    """The worked workbooks of each release earn full marks in every later one."""
    released = sorted(ROOT.glob("tests/promises/*/worked-workbooks.zip"))
    files = {f"{path.parent.name}.zip": path.read_bytes() for path in released}
    for part in ("notebooks", "exercises"):
        files |= {f"{part}-only/{path.name}": path.read_bytes() for path in (ROOT / part).iterdir()}
    assert run("grade", write(tmp_path / "in", files), "--out", tmp_path / "out") == 0
    rows = sheet(tmp_path / "out")
    assert {name: row["total"] for name, row in rows.items()} == {
        "fa02a46": "37",
        "exercises-only": "0",
        "notebooks-only": "0",
    }
    assert rows["fa02a46"]["remarks"] == "has the markers of a solution notebook"
