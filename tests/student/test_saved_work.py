"""Progress follows the saved workbooks."""

import json
import shutil

import pytest

from cardkit import check, progress
from cardkit.student import saved_work
from tests.classes import BOARD, DEAL, notebook, write
from tests.commands import copy_course
from tests.student.test_submit import DEALING, solve
from tests.students import ROOT, define

WRONG = DEAL.replace("2::3", "1::3")


@pytest.fixture
def marked(new_student, monkeypatch):
    """The names that each call of `progress` has had to check."""
    copy_course(new_student, solutions=True)
    calls, mark = [], saved_work.mark_documents

    def noting(documents, terms, each, data):
        calls.append(terms.exercises)
        return mark(documents, terms, each, data=data)

    monkeypatch.setattr(saved_work, "mark_documents", noting)
    return calls


def test_a_new_folder_has_nothing_to_check(marked):
    assert progress().message.startswith("0 of 34") and marked == []


def test_a_workbook_from_elsewhere_counts_and_is_checked_only_once(new_student, marked):
    shutil.copy(ROOT / "solutions/02_dealing_solution.ipynb", new_student / DEALING)
    first = progress().message
    assert "02 Dealing ✓ all passed" in first and progress().message == first and len(marked) == 1


def test_only_a_workbook_whose_code_has_changed_is_checked_again(new_student, marked):
    solve(new_student, DEAL, BOARD)
    assert progress().message.startswith("2 of 34")
    solve(new_student, DEAL, BOARD + "# A comment.\n")
    assert progress().message.startswith("2 of 34") and len(marked) == 1
    solve(new_student, WRONG, BOARD)
    told = progress().message
    assert told.startswith("1 of 34") and "`deal_columns` passed before, but the saved" in told


def test_a_check_since_the_last_save_stands(new_student, marked):
    solve(new_student, WRONG)
    assert check(define(DEAL, "deal_columns"))
    assert progress().message.startswith("1 of 34") and marked == []


def test_a_change_to_a_helper_or_to_a_module_counts(new_student, marked):
    answer = "import mine\ndef deal_columns(hand):\n    return mine.deal(hand)\n"
    for code, passed in ((WRONG, 0), (DEAL, 1)):
        files = {DEALING: notebook(answer), "exercises/mine.py": code.replace("_columns", "")}
        write(new_student, files)
        assert progress().message.startswith(f"{passed} of 34")


def test_the_kits_own_function_earns_nothing(new_student, marked):
    borrowed = "from cardkit import trick\ndef deal_columns(h):\n    return trick.deal_columns(h)"
    write(new_student, {DEALING: notebook(borrowed)})
    assert progress().message.startswith("0 of 34")


def test_stored_progress_outlasts_a_stub_and_a_damaged_workbook(new_student, marked):
    stored = {name: {"status": "passed"} for name in ("parse_column", "deal_columns")}
    files = {".cardkit-progress.json": json.dumps({"format": 1, "exercises": stored})}
    write(new_student, files | {DEALING: '{"cells": [{"cell_'})
    told = progress().message
    assert told.startswith("2 of 34") and "`02_dealing_workbook.ipynb`" in told
