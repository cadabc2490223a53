"""Libraries, listings, charts, long notebooks, and one hand-in beside another."""

import base64
import re
import sys
from contextlib import closing

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.marking.course_copies import set_ups_of
from cardkit.marking.loading import Loader
from cardkit.marking.marking_job import MarkingJob, Terms
from tests.classes import BOARD, DEAL, WRONG_DEAL
from tests.marking.marked import cells, marked, marked_in_turn, script

WITH_N = "def deal_columns(hand):\n    return [list(hand[i::N]) for i in range(N)]\n"


def deal_that(line):
    return DEAL.replace("return", f"{line}\n    return")


@pytest.mark.parametrize(
    "documents",
    [
        [cells("import absent", deal_that("absent.go()"))],
        [cells("from absent.part import N", WITH_N)],
        [cells("from absent import *", WITH_N)],
        [cells("import absent as a", "N = a.three()", WITH_N)],
        [cells(deal_that("import absent"))],
        [cells("import absent", f"@absent.quick\n{DEAL}")],
        [cells("import absent", "deal_columns = absent.dealer(3)")],
        [cells("import absent", deal_that("try: absent.go()\n    except Exception: hand = []"))],
        [script("mine.py", "import absent\nN = absent.N"), cells("from mine import N", WITH_N)],
    ],
)
def test_a_missing_library_leaves_an_answer_unchecked(documents):
    result = marked("deal_columns", *documents)
    assert result.status == "not checked", result.text
    assert "absent" in result.remark and "`absent" in result.text


@pytest.mark.parametrize(
    ("sources", "status"),
    [
        (["import absent", DEAL], "passed"),
        (["from absent import *", DEAL], "passed"),
        (["import absent", WRONG_DEAL], "failed"),
        (["from absent import *", WRONG_DEAL], "failed"),
        ([deal_that("import random.shuffle")], "failed"),
        ([deal_that("import cardkit.tricks")], "failed"),
    ],
)
def test_otherwise_an_import_changes_nothing(sources, status):
    result = marked("deal_columns", cells(*sources))
    assert (result.status, result.remark) == (status, "")


def test_a_hand_in_that_could_not_be_run_has_not_failed():
    MarkingJob([], Terms(("deal_columns",)), (results := {}).update).finish()
    assert results["deal_columns"].status == "not checked"


@pytest.mark.parametrize("slip", ["x = = 1", "break"])
def test_a_syntax_errors_line_is_that_of_its_listing(slip):
    result = marked("deal_columns", script("a.py", "x = 1\n" * 8 + deal_that(slip)))
    number = int(re.search(r"Line (\d+)", result.text)[1]) - result.first_line
    assert result.code.splitlines()[number].strip() == slip


def test_so_is_the_line_of_an_error():
    result = marked("deal_columns", script("a.py", "x = 1\n" * 8 + deal_that("1 / 0")))
    number = int(re.search(r"line (\d+)", result.text)[1]) - result.first_line
    assert result.code.splitlines()[number].strip() == "1 / 0"


BARS = "plt.bar(list(counts), list(counts.values()))"
LABELLED = f"{BARS}; plt.xlabel('Score'); plt.ylabel('Hands')"


@pytest.mark.parametrize(
    ("body", "status", "charts"),
    [
        (f"{LABELLED}; plt.show()", "passed", 1),
        (f"{LABELLED}; plt.savefig('a.png'); plt.clf()", "passed", 1),
        ("plt.pie(list(counts.values()))", "failed", 1),
        (f"{BARS}; 1 / 0", "failed", 1),
        ("plt.show()", "failed", 0),
    ],
)
def test_the_result_holds_the_students_own_chart(body, status, charts):
    source = f"import matplotlib.pyplot as plt\ndef plot_results(counts):\n    {body}"
    result = marked("plot_results", cells(source))
    pictures = re.findall(r'src="data:image/png;base64,([^"]+)"', result.html)
    assert (result.status, len(pictures)) == (status, charts)
    assert all(base64.b64decode(one).startswith(b"\x89PNG") for one in pictures)


def drafts(count):
    """A notebook's worth of drafts, each with a helper that fills a table, and a try."""
    for number in range(count // 3):
        yield f"def fill{number}():\n    SEEN.append(1)\n    return fill{max(number - 1, 0)}"
        yield deal_that(f"fill{number}, SEEN, {number}")
        yield "SEEN = []\ndeal_columns([1, 2, 3])\ncheck(deal_columns)"


def lines_run_to_mark(document):
    lines = 0

    def count(frame, event, _):
        nonlocal lines
        lines += 1
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        with closing(Loader([document], {}, set_ups_of(KIT)).readings(["deal_columns"])) as found:
            answer = next(found).answer
    finally:
        sys.settrace(before)
    assert answer([1, 2, 3]) == [[1], [2], [3]]
    return lines


@pytest.mark.parametrize("join", [cells, lambda *parts: script("a.py", "\n".join(parts))])
def test_the_work_of_reading_grows_as_the_notebook_does(join):
    _, small, middle, large = (lines_run_to_mark(join(*drafts(n))) for n in (3, 30, 90, 270))
    assert large - middle < 1.1 * 3 * (middle - small)


def test_1200_cells_that_redefine_their_answers_earn_full_marks():
    [results] = marked_in_turn(["deal_columns", "format_board"], [cells(*drafts(1200), BOARD)])
    assert [one.status for one in results.values()] == ["passed", "passed"]


@pytest.mark.parametrize(
    "mischief",
    [
        "import cardkit.checker as c; c.Trial.passed = True",
        "import cardkit.checker as c; c.Trial.passed = False",
        "import cardkit.marking.result as r; r.Result.of = lambda *a, **k: r.Result('x')",
    ],
)
@pytest.mark.parametrize(("answer", "status"), [(DEAL, "passed"), (WRONG_DEAL, "failed")])
def test_one_students_monkeypatch_reaches_no_other(mischief, answer, status):
    board = BOARD.replace("return", f"{mischief}\n    return")
    names = ["format_board", "deal_columns"]
    _, other = marked_in_turn(names, [cells(board, answer)], [cells(BOARD, answer)])
    assert [one.status for one in other.values()] == ["passed", status]
